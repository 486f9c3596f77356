"""Draft a rule file from a function's summary. Only the formulas that `check` proves against the code are kept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from checker.checks.run import check_design
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.design.findings import Report, Severity
from checker.project.draft.formulas import Writer
from checker.project.draft.naming import choose_names
from checker.project.draft.preconditions import assumptions_for
from checker.project.draft.restate import Restater
from checker.project.draft.sheet import Sheet
from checker.prover.portfolio import is_unsat
from checker.readers.code.frontend import Frontend, Function
from checker.readers.code.summaries.keys import inputs_of
from checker.readers.code.summaries.ranges import GuessedRanges
from checker.readers.code.summaries.summary import InputOrigin, Summary
from checker.terms.branches import unrolled_iterations
from checker.terms.expr import all_of
from checker.terms.facts import Sort, sort_of

MAX_RESTATED_ITERATIONS = 64  # A longer loop is left for the code to define.
# First the ranges that suit most code, then those for code that needs large numbers, and small ones.
_RANGES = (GuessedRanges(1, 4096), GuessedRanges(0, 2**24), GuessedRanges(1, 32))


class Draft(NamedTuple):
    """`report` is what `check` will say of the `text`. `remarks` say what the draft does not cover."""

    text: str
    report: Report
    remarks: list[str]


def make_draft(function: Function, frontend: Frontend) -> Draft:
    """The first draft that passes, or else the first that could be made."""
    drafts, refusals = [], []
    for ranges in _RANGES:
        try:
            sheet, report = _checked_sheet(frontend.summarise(function, ranges, concise=True), frontend.context)
        except _AlwaysFails as refusal:
            refusals.append(refusal)
            continue
        drafts.append((sheet, report))
        if report.passes():
            break
    if not drafts:
        raise refusals[0]
    sheet, report = drafts[-1] if drafts[-1][1].passes() else drafts[0]
    return Draft(sheet.text(), report, list(_remarks(sheet)))


class _AlwaysFails(SpecproofError):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"`{name}` fails for every input that was guessed, as {why}; write its rule file by hand")


def _require_a_value(summary: Summary) -> None:
    name = summary.function.short_name
    if not summary.outputs:
        why = next((f": {source} is left out, as {why}" for source, why in summary.left_out.items()), "")
        raise SpecproofError(f"`{name}` gives no number, Boolean or string that can be read{why}")
    if is_unsat(summary.reading.returns):
        last = summary.failures[-1]
        raise _AlwaysFails(name, f"the code {last.reason} ({last.at})")


def _checked_sheet(summary: Summary, context: RunContext) -> tuple[Sheet, Report]:
    """A formula that is not proved is taken out again, and the code then defines that name."""
    _require_a_value(summary)
    assumptions = assumptions_for(summary.reading)
    allowed = all_of(*(each.condition for each in assumptions))
    if is_unsat(allowed):
        raise _AlwaysFails(summary.function.short_name, "it overflows")
    restate = Restater(allowed)
    values = {
        name: restate(output.claim.value)
        for name, output in summary.outputs.items()
        if unrolled_iterations(output.claim.value) <= MAX_RESTATED_ITERATIONS
    }
    conditions = [restate(each.condition) for each in assumptions]
    example = next((name for name, value in values.items() if sort_of(value) is Sort.NUMBER), "")
    names = choose_names(summary, values, conditions, allowed)
    while True:
        sheet = Sheet(summary, example)
        writer = Writer(sheet, names)
        for condition, assumption in zip(conditions, assumptions, strict=True):
            writer.assume(condition, assumption.why)
        for name, value in values.items():
            writer.define(name, value)
        report = check_design(sheet.design(), context)
        faulty = {finding.subject for finding in report.findings if finding.severity is Severity.ERROR}
        faulty |= {check.subject for check in report.checks if check.verdict != "proved"}
        if faulty.isdisjoint(values):
            return sheet, report
        values = {name: value for name, value in values.items() if name not in faulty}


def _remarks(sheet: Sheet) -> Iterator[str]:
    summary, used = sheet.summary, inputs_of(sheet.summary.reading)
    yield from (f"`{source}` is left out: {why}" for source, why in summary.left_out.items())
    yield from summary.remarks
    yield from (f"`{test}` is assumed, {why}" for test, why in sheet.assumptions.items())
    for it in summary.inputs.values():
        if it.origin is not InputOrigin.ARGUMENT and it.name not in used:
            yield f"`{it.path}` is taken to have no effect on the values"
        elif it.origin is InputOrigin.CALL:
            yield f"`{it.path}` is not looked into: its value is the input `{it.name}`"
