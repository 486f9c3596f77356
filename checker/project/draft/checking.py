"""Turn a summary into a sheet. Only the formulas and rules that pass `check` are kept."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from checker.checks.run import check_design
from checker.design.claims import Reading
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, SpecproofError
from checker.design.findings import Kind, Report, Severity
from checker.design.model import Model
from checker.project.draft.examples import examples
from checker.project.draft.formulas import Writer
from checker.project.draft.naming import choose_names
from checker.project.draft.preconditions import assumptions_for
from checker.project.draft.restate import Restater
from checker.project.draft.sheet import Sheet
from checker.project.draft.suggest import suggest
from checker.prover.portfolio import is_unsat
from checker.readers.code.catalogue import Listed, list_file
from checker.readers.code.frontend import is_source_code
from checker.readers.code.summaries.summary import InputOrigin, Summary
from checker.terms.branches import unrolled_iterations
from checker.terms.expr import ExpressionError, all_of
from checker.terms.location import Location

MAX_RESTATED_ITERATIONS = 64  # A longer loop is left for the code to define.


class Checked(NamedTuple):
    """A sheet, and what `check` says of it."""

    sheet: Sheet
    report: Report


class Refusal(SpecproofError):
    """A summary has nothing to draft. `why` is a clause that says so."""

    def __init__(self, message: str, why: str) -> None:
        super().__init__(message)
        self.why = why


def _always_fails(summary: Summary, why: str) -> Refusal:
    why = f"fails for every input that was guessed, as {why}"
    return Refusal(f"`{summary.function.short_name}` {why}; write its rule file by hand", f"it {why}")


def _require_a_value(summary: Summary) -> None:
    if not summary.outputs:
        why = next((f"{source} is left out, as {why}" for source, why in summary.left_out.items()), "")
        nothing = "gives no number, Boolean or string that can be read"
        raise Refusal(f"`{summary.function.short_name}` {nothing}{why and ': '}{why}", why or f"it {nothing}")
    if is_unsat(summary.reading.returns):
        last = summary.failures[-1]
        raise _always_fails(summary, f"the code {last.reason} ({last.at})")


def checked_sheet(summary: Summary, context: RunContext) -> Checked:
    """A formula that fails its check is taken out again, and the code then defines that name."""
    _require_a_value(summary)
    assumptions = assumptions_for(summary.reading)
    allowed = all_of(*(each.condition for each in assumptions))
    if is_unsat(allowed):
        raise _always_fails(summary, "it overflows")
    restate = Restater(allowed)
    values = {
        name: restate(output.claim.value)
        for name, output in summary.outputs.items()
        if unrolled_iterations(output.claim.value) <= MAX_RESTATED_ITERATIONS
    }
    conditions = [restate(each.condition) for each in assumptions]
    names = choose_names(summary, values, conditions, allowed, partial(_function_at, context))
    reasons: dict[str, str] = {}
    # A rule about a value that floats round is slow to decide, so it waits until the value's formula is proved.
    rounded = _rounded(summary.reading)
    untried = rounded & values.keys()
    while True:
        sheet = Sheet(summary, reasons)
        writer = Writer(sheet, names)
        for condition, assumption in zip(conditions, assumptions, strict=True):
            writer.assume(condition, assumption.why)
        for name, value in values.items():
            writer.define(name, value)
        if not untried:
            _add_rules(sheet, context, rounded)
        report = check_design(sheet.design(context), context)
        faulty = {finding.subject for finding in report.findings if finding.severity is Severity.ERROR}
        faulty |= {check.subject for check in report.checks if check.verdict not in ("proved", "tested")}
        if faulty.isdisjoint(values) and not untried:
            return Checked(sheet, _without_unproved_rules(sheet, report, context))
        rounded -= untried - {check.subject for check in report.checks if check.verdict != "proved"} - faulty
        untried = set()
        values = {name: value for name, value in values.items() if name not in faulty}
        for finding in (it for it in report.findings if it.subject in faulty and it.kind is Kind.ROUNDING):
            reasons[finding.subject] = f"the rounding of floats changes it (line {finding.sides[0].at.line})"


def _rounded(reading: Reading) -> set[str]:
    in_floats = reading.ieee.claims if reading.ieee else {}
    return {name for name, it in reading.values.items() if name in in_floats and in_floats[name].value is not it}


def _add_rules(sheet: Sheet, context: RunContext, spared: set[str]) -> None:
    """The `spared` outputs get only examples."""
    summary, model = sheet.summary, Model(sheet.design(context))
    model.add_reading(summary.reading)
    # A call that is not looked into may well depend on what it is handed.
    handed = {word for source in summary.harness.given for word in re.findall(r"\w+", source)}
    parameters = [it.name for it in summary.inputs.values() if it.origin is InputOrigin.ARGUMENT]
    with suppress(ExpressionError):
        if not summary.entries:  # A lone formula says nothing of how the function's result moves.
            outputs = (it for it in summary.outputs if it not in spared)
            sheet.rules, sheet.doubts = suggest(model, outputs, (it for it in parameters if it not in handed))
    with suppress(ExpressionError):
        unstated = [name for name in summary.outputs if name not in sheet.formulas]
        sheet.rules += examples(model.in_ieee, unstated, "formula-example" if summary.entries else "example")


def _without_unproved_rules(sheet: Sheet, report: Report, context: RunContext) -> Report:
    """Takes them off the sheet, and returns the report without them."""
    doubtful = {it.subject for it in report.findings} | {it.subject for it in report.checks if it.verdict != "proved"}
    dropped = {rule.name for rule in sheet.rules} & doubtful
    sheet.rules = [rule for rule in sheet.rules if rule.name not in dropped]
    findings, checks = report.findings, report.checks
    if dropped and any(it.kind is Kind.ROUNDING for it in findings):
        return check_design(sheet.design(context), context)  # Such a finding goes by the value, and not by the rule.
    return Report(
        [it for it in findings if it.subject not in dropped], [it for it in checks if it.subject not in dropped]
    )


def _function_at(context: RunContext, at: Location) -> Listed | None:
    with suppress(InvalidProject):
        functions = context.once(list_file, at.path) if is_source_code(at.path) else []
        return next((it for it in functions if it.line <= at.line <= it.last_line), None)
    return None
