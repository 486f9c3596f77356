"""Write a derivation as plain text, for a terminal or a review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from checker.derive.derivation import Derivation
from checker.derive.questions.answers import NO_ANSWERS, Answers
from checker.derive.settings import domain_text
from checker.derive.steps import Step
from checker.reports.derivation import wording
from checker.reports.derivation.sections import Line, Phrase, Section, Table, sections, set_phrase
from checker.reports.derivation.wording import TEXT, equation, written
from checker.reports.harmless import harmless
from checker.terms.expr import TRUE

MAX_TABLE_WIDTH = 140  # a wider table is printed one regime to a block
MAX_ALIGNED_WIDTH = 72

Row = Sequence[str]


def render(derivation: Derivation, answers: Answers = NO_ANSWERS) -> str:
    subject = derivation.subject
    unit = wording.unit(subject)
    heading = [f"{subject.name}{f' ({unit})' if unit else ''}, {wording.origin(subject)}"]
    heading += [f"with {settings}"] if (settings := wording.settings_text(subject)) else []
    heading += [] if subject.when is TRUE else [f"when {written(subject.when)}"]
    parts = {
        "Inputs": _aligned([(it.name, domain_text(it), wording.path_of(subject, it)) for it in derivation.inputs]),
        "Assumed": _aligned([(written(it.expr), str(it.at)) for it in derivation.assumptions]),
        "Constants": _aligned([row for it in derivation.constants for row in _step(it)]),
        "Steps": _aligned([row for it in derivation.steps for row in _step(it)]),
        "Closed form" if len(derivation.regimes) == 1 else "Regimes": _regimes(derivation),
        "Solution": wording.solution_lines(derivation.solution) if derivation.solution else [],
        **{it.title: list(section_lines(it)) for it in sections(subject, answers)},
    }
    if answers.curve:
        from checker.reports.derivation.sketch import sketch

        parts["Plot"] = list(sketch(derivation, answers.curve))
    blocks = [heading]
    blocks += [[title, *(f"  {line}".rstrip() for line in lines)] for title, lines in parts.items() if lines]
    blocks += [[f"note: {it}"] for it in (wording.numbers_mean(derivation), *wording.notes(derivation)) if it]
    return "\n\n".join("\n".join(map(harmless, block)) for block in blocks) + "\n"


def _step(step: Step) -> Iterator[Row]:
    name, *values = wording.step_equation(step)
    if arms := wording.case_arms(step) or TEXT.write(step.formula).arms:
        words = ["if", *["if" if step.cases else "else if"] * (len(arms) - 1)]
        rows = zip(words, arms, strict=True)
        cases = _aligned([(value.text, f"{word} {test.text}" if test else "otherwise") for word, (value, test) in rows])
    else:
        cases = values[:1]
    unit, indent = step.unit, " " * cell_len(name)
    yield f"{name} = {cases[0]}", " ".join(filter(None, (str(step.at or ""), unit and f"({unit})")))
    yield from ((f"{indent}   {case}", "") for case in cases[1:])
    yield from ((f"{indent} = {value}", "") for value in values[1:])


def _regimes(derivation: Derivation) -> list[str]:
    subject, rows = derivation.subject, []
    for number, regime in enumerate(derivation.regimes, 1):
        sample = "none found"
        if regime.sample is not None:
            sample = f"{wording.point(subject, regime.sample)} → {wording.sample_value(subject, regime)}"
        formula = equation(subject.name, regime.formula)[1]
        if len(derivation.regimes) == 1:
            return _only_regime(derivation, formula, sample)
        rows.append((str(number), written(regime.condition), formula, sample, wording.edge_text(subject, regime.edge)))
    header = ("#", "when", subject.name, "sample", "at the edge")
    table = _aligned([header, *rows], limit=MAX_TABLE_WIDTH)
    if max(map(cell_len, table)) <= MAX_TABLE_WIDTH:
        return table
    lines = []
    for number_text, condition, formula, sample, edge in rows:
        details = [f"{subject.name} = {formula}", f"sample: {sample}", *([f"edge: {edge}"] if edge else [])]
        lines += ["", f"{number_text}. if {condition}", *(f"   {it}" for it in details)]
    return lines[1:]


def _only_regime(derivation: Derivation, formula: str, sample: str) -> list[str]:
    subject, (regime,) = derivation.subject, derivation.regimes
    if regime.sample == {}:
        return [f"{subject.name} = {wording.sample_value(subject, regime)}"]
    condition = "" if regime.condition is TRUE else f"   if {written(regime.condition)}"
    return [f"{subject.name} = {formula}{condition}", f"sample: {sample}"]


def section_lines(section: Section) -> Iterator[str]:
    """With a table, a blank line comes before each further heading, and before the remarks."""
    has_table = any(isinstance(it, Table) for it in section.blocks)
    for earlier, block in zip([None, *section.blocks], section.blocks, strict=False):
        is_after_answer = earlier is not None and not (isinstance(earlier, Line) and earlier.is_remark)
        if has_table and is_after_answer and isinstance(block, Line) and (block.is_remark or block.phrase[-1] == ":"):
            yield ""
        if isinstance(block, Table):
            yield from _aligned([block.header, *([_phrase(cell) for cell in row] for row in block.rows)])
        else:
            yield _phrase(block.phrase)


def _phrase(phrase: Phrase) -> str:
    return set_phrase(phrase, TEXT, str, str)


def _aligned(rows: Sequence[Row], limit: int = MAX_ALIGNED_WIDTH) -> list[str]:
    """Pads the rows into columns. A cell that is wider than the limit shifts only its own row."""
    widths = [max((it for it in map(cell_len, column) if it <= limit), default=0) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return ["   ".join(cells).rstrip() for cells in padded]
