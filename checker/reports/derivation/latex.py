"""Write a derivation in LaTeX with amsmath. It uses only `$` and `$$`, so it can also be checked in Markdown."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from checker.derive.derivation import MAX_PRINTED_SIZE, Derivation, Regime
from checker.derive.questions.answers import NO_ANSWERS, Answers
from checker.derive.questions.plot import SampledCurve
from checker.derive.settings import domain_text
from checker.derive.solve import Solution
from checker.derive.steps import Step
from checker.derive.subject import Subject
from checker.reports.derivation import wording
from checker.reports.derivation.sections import Line, Phrase, Table, sections, set_phrase
from checker.reports.derivation.wording import equation, premise, written
from checker.reports.harmless import harmless
from checker.terms.expr import FALSE, TRUE, Expr
from checker.terms.printing.latex import Latex, escape

_LATEX = Latex(MAX_PRINTED_SIZE)
_SIGNS = str.maketrans({"×": r"$\times$", "→": r"$\to$", "≈": r"$\approx$", "·": r"$\cdot$", "<": "$<$", ">": "$>$"})


def render(derivation: Derivation, answers: Answers = NO_ANSWERS) -> str:
    return "\n\n".join("\n".join(map(harmless, it.split("\n"))) for it in _paragraphs(derivation, answers) if it) + "\n"


def _paragraphs(derivation: Derivation, answers: Answers) -> Iterator[str]:
    subject = derivation.subject
    yield _prose(f"Derivation of {subject.name}, {wording.origin(subject)}. {wording.numbers_mean(derivation)}".strip())
    yield "\n".join(_prose(f"Input {it.name} takes {domain_text(it)}.") for it in derivation.inputs)
    yield from (f"Assumed in {_prose(str(it.at))}: ${written(it.expr, _LATEX)}$." for it in derivation.assumptions)
    if settings := wording.settings_text(subject):
        yield _prose(f"Set: {settings}.")
    yield from _steps(subject, [*derivation.constants, *derivation.steps])
    for number, regime in enumerate(derivation.regimes, 1):
        yield from _regime(subject, number, regime)
    if derivation.solution:
        yield from _solution(subject, derivation.solution)
    yield from (_prose(f"Note: {it}") for it in wording.notes(derivation))
    for section in sections(subject, answers):
        yield rf"\paragraph{{{_prose(section.title)}}}"
        yield from map(_block, section.blocks)
    if answers.curve:
        yield "\n".join(_plot(derivation, answers.curve))


def _block(block: Line | Table) -> str:
    if isinstance(block, Line):
        return _phrase(block.phrase)
    rows = [
        " & ".join(map(_prose, block.header)) + r" \\ \hline",
        *(" & ".join(map(_phrase, row)) + r" \\" for row in block.rows),
    ]
    return "\n".join([rf"\begin{{tabular}}{{{'l' * len(block.header)}}}", *rows, r"\end{tabular}"])


def _phrase(phrase: Phrase) -> str:
    return set_phrase(phrase, _LATEX, _prose, "${}$".format)


def _plot(derivation: Derivation, curve: SampledCurve) -> Iterator[str]:
    """For pgfplots, with one line for each stretch of a regime."""
    from checker.reports.derivation.svg import axes, jump_text, labels, setting

    samples, x, y = axes(curve, (0, 1), (0, 1))
    x_label, y_label = map(_prose, labels(derivation, curve))
    modes = "".join(f", {name}mode=log" for name, it in (("x", x), ("y", y)) if it.logarithmic)
    options = f"xlabel={{{x_label}}}, ylabel={{{y_label}}}{modes}, legend pos=outer north east"
    yield rf"\begin{{tikzpicture}}\begin{{axis}}[{options}]"
    for regime, run in groupby(samples, key=lambda it: it.y is not None and (it.regime or "?")):
        if regime:
            points = " ".join(f"({float(it.x):.9g},{float(it.y or 0):.9g})" for it in run)
            yield rf"\addplot+[no marks] coordinates {{{points}}}; \addlegendentry{{regime {regime}}}"
    yield r"\end{axis}\end{tikzpicture}"
    jumps = (jump_text(curve, it) for it in curve.boundaries if it.size)
    yield _prose("; ".join(filter(None, (setting(derivation, curve), *jumps))))


def _steps(subject: Subject, steps: list[Step]) -> Iterator[str]:
    """The formulas, and then the set values. In the other order, `check` would find cases that never apply."""
    written_rows, set_rows = [], []
    for step in steps:
        name, formula, *substituted = wording.step_equation(step, _LATEX)
        formula = _LATEX.cases(wording.case_arms(step, _LATEX)) if step.cases else formula
        remark = ", ".join(filter(None, (step.unit, str(step.at or ""))))
        written_rows.append(f"{name} &= {formula}" + (rf" && \text{{({escape(remark)})}}" if remark else ""))
        if subject.settings:
            set_rows += [f"{name} &= {value}" for value in substituted]
        else:
            written_rows += [f"&= {value}" for value in substituted]
    for condition, rows in ((subject.when, written_rows), (premise(subject), set_rows)):
        if rows:
            yield _if(condition, "\n".join([r"\begin{aligned}", " \\\\\n".join(rows), r"\end{aligned}"]))


def _regime(subject: Subject, number: int, regime: Regime) -> Iterator[str]:
    formula = " = ".join(equation(subject.name, regime.formula, notation=_LATEX))
    yield f"Regime {number}. {_if(premise(subject, regime.condition), formula)}"
    if regime.sample:
        yield _prose(f"Sample: {wording.sample_value(subject, regime)} at {wording.point(subject, regime.sample)}.")
    if regime.edge:
        yield _prose(f"Edge: {wording.edge_text(subject, regime.edge)}.")


def _solution(subject: Subject, solution: Solution) -> Iterator[str]:
    lead = _prose(f"Solved for {solution.unknown}.")
    if solution.answer is FALSE:
        yield f"{lead} No {'such' if solution.doubt else 'allowed'} value meets the condition."
    else:
        yield f"{lead} {_if(premise(subject, solution.answer), written(solution.where, _LATEX))}"
        yield "" if solution.doubt else "No other allowed value meets the condition."
    yield from map(_prose, wording.solution_remarks(solution))


def _if(condition: Expr, display: str) -> str:
    lead = "For every input," if condition is TRUE else f"If ${written(condition, _LATEX)}$,"
    return f"{lead}\n$$\n{display}\n$$"


def _prose(text: str) -> str:
    return escape(text).translate(_SIGNS)
