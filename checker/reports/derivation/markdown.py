"""Write a derivation as Markdown, in which each formula is a statement that `specproof check` can prove."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence

from checker.derive.derivation import Derivation, Regime
from checker.derive.questions.answers import NO_ANSWERS, Answers
from checker.derive.settings import domain_text
from checker.derive.solve import Solution
from checker.derive.steps import Step
from checker.derive.subject import Subject
from checker.reports.derivation import wording
from checker.reports.derivation.sections import Line, Table, sections, set_phrase
from checker.reports.derivation.wording import TEXT, equation, premise, written
from checker.reports.harmless import harmless
from checker.reports.markdown import code, prose
from checker.terms.expr import FALSE, TRUE, Expr


def render(derivation: Derivation, answers: Answers = NO_ANSWERS) -> str:
    return "\n\n".join(filter(None, _blocks(derivation, answers))) + "\n"


def _blocks(derivation: Derivation, answers: Answers) -> Iterator[str]:
    subject = derivation.subject
    yield f"### Derivation of {code(subject.name)}"
    yield prose(f"Derived {wording.origin(subject)}. {wording.numbers_mean(derivation)}".strip())
    yield "\n".join(f"- Input {code(it.name)} takes {prose(domain_text(it))}." for it in derivation.inputs)
    yield from (f"Assumed in {code(str(it.at))}: {code(written(it.expr))}." for it in derivation.assumptions)
    if settings := wording.settings_text(subject):
        yield f"All that follows is for {prose(settings)}."
    if steps := [*derivation.constants, *derivation.steps]:
        # Saves saying "if …" in every row.
        given = premise(subject)
        when = "" if given is TRUE else f"<!-- specproof: when {harmless(written(given)).replace('--', '- -')} -->\n"
        yield when + _table(("Step", "Unit", "Source"), map(_step, steps))
    rows = (_regime(subject, number, regime) for number, regime in enumerate(derivation.regimes, 1))
    yield _table(("Regime", "Closed form", "Sample", "At the edge"), rows)
    if derivation.solution:
        yield _solution(subject, derivation.solution)
    yield from (f"Note: {prose(it)}" for it in wording.notes(derivation))
    for section in sections(subject, answers):
        yield f"#### {prose(section.title)}"
        # These hold in a limit, at a best point or once rounding is smoothed, and `check` would take them as exact.
        yield from (f"<!-- specproof: ignore -->\n{_block(it)}" for it in section.blocks)
    if answers.curve:
        from checker.reports.derivation.svg import picture

        encoded = b64encode(
            picture(derivation, answers.curve, answers.best_along(answers.curve.along)).encode()
        ).decode()
        yield f"![{prose(subject.name)} along {prose(answers.curve.along)}](data:image/svg+xml;base64,{encoded})"


def _block(block: Line | Table) -> str:
    if isinstance(block, Line):
        return set_phrase(block.phrase, TEXT, prose, code)
    return _table(block.header, ([set_phrase(cell, TEXT, prose, code) for cell in row] for row in block.rows))


def _step(step: Step) -> Sequence[str]:
    return code(" = ".join(wording.step_equation(step))), prose(step.unit), code(str(step.at or ""))


def _regime(subject: Subject, number: int, regime: Regime) -> Sequence[str]:
    statement = _if(premise(subject, regime.condition), code(" = ".join(equation(subject.name, regime.formula))))
    sample = "none found"
    if regime.sample is not None:
        at = wording.point(subject, regime.sample)
        sample = prose(wording.sample_value(subject, regime) + (f" at {at}" if at else ""))
    return str(number), statement, sample, prose(wording.edge_text(subject, regime.edge))


def _solution(subject: Subject, solution: Solution) -> str:
    name, where = code(solution.unknown), code(written(solution.where))
    if solution.answer is FALSE:
        said = [f"Solved for {name}: no {'such' if solution.doubt else 'allowed'} value meets the condition."]
    else:
        said = [f"Solved for {name}: {_if(premise(subject, solution.answer), where)}."]
        said += [] if solution.doubt else ["No other allowed value meets the condition."]
    return " ".join([*said, *map(prose, wording.solution_remarks(solution))])


def _if(condition: Expr, statement: str) -> str:
    return statement if condition is TRUE else f"if {code(written(condition))}, {statement}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(text: str) -> str:
    return text.replace("\\|", "|").replace("|", "\\|")
