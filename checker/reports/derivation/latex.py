"""A derivation in LaTeX with amsmath. It uses only `$` and `$$`, so it can also be pasted into Markdown and checked."""

from __future__ import annotations

from collections.abc import Iterator

from checker.derive.derivation import Derivation, Regime
from checker.derive.settings import domain_text
from checker.derive.solve import Solution
from checker.derive.steps import MAX_PRINTED_SIZE, Step
from checker.derive.subject import Subject
from checker.reports.derivation import wording
from checker.reports.derivation.wording import equation, premise, written
from checker.reports.harmless import harmless
from checker.terms.expr import FALSE, TRUE, Expr
from checker.terms.printing.latex import Latex, escape

_LATEX = Latex(MAX_PRINTED_SIZE)
_SIGNS = str.maketrans({"×": r"$\times$", "→": r"$\to$", "≈": r"$\approx$", "·": r"$\cdot$", "<": "$<$", ">": "$>$"})


def render(derivation: Derivation) -> str:
    return "\n\n".join("\n".join(map(harmless, it.split("\n"))) for it in _paragraphs(derivation) if it) + "\n"


def _paragraphs(derivation: Derivation) -> Iterator[str]:
    subject = derivation.subject
    yield _prose(f"Derivation of {subject.name}, {wording.origin(subject)}. {wording.numbers_mean(derivation)}".strip())
    yield "\n".join(_prose(f"Input {it.name} takes {domain_text(it)}.") for it in derivation.inputs)
    yield from (f"Assumed in {_prose(str(it.at))}: ${written(it.expr, _LATEX)}$." for it in derivation.assumptions)
    if rows := [row for step in (*derivation.constants, *derivation.steps) for row in _step(step)]:
        steps = "\n".join([r"\begin{aligned}", " \\\\\n".join(rows), r"\end{aligned}"])
        yield _if(premise(subject), steps)
    for number, regime in enumerate(derivation.regimes, 1):
        yield from _regime(subject, number, regime)
    if derivation.solution:
        yield from _solution(subject, derivation.solution)
    yield from (_prose(f"Note: {it}") for it in derivation.caveats)


def _step(step: Step) -> Iterator[str]:
    name, formula, *substituted = wording.step_equation(step, _LATEX)
    remark = ", ".join(filter(None, (step.unit, str(step.at or ""))))
    yield f"{name} &= {formula}" + (rf" && \text{{({escape(remark)})}}" if remark else "")
    yield from (f"&= {value}" for value in substituted)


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
