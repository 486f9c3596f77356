"""Draft a rule file from a function's summary. Only the formulas and rules that pass `check` are kept."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from checker.checks.run import check_design
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, SpecproofError
from checker.design.findings import Kind, Report, Severity
from checker.design.model import Model
from checker.project.draft.examples import examples
from checker.project.draft.formulas import Writer
from checker.project.draft.naming import choose_names
from checker.project.draft.preconditions import assumptions_for
from checker.project.draft.restate import Restater
from checker.project.draft.sheet import Doubt, Sheet
from checker.project.draft.suggest import suggest
from checker.prover.portfolio import is_unsat
from checker.readers.code.allowance import Allowance
from checker.readers.code.catalogue import Listed, list_file
from checker.readers.code.frontend import Frontend, FunctionRef, is_source_code
from checker.readers.code.summaries.discovery import summarise
from checker.readers.code.summaries.excerpts import ExcerptSummariser, not_among
from checker.readers.code.summaries.keys import inputs_of
from checker.readers.code.summaries.ranges import Guess, GuessedRanges
from checker.readers.code.summaries.summary import InputOrigin, Summary
from checker.readers.code.summaries.survey import Excerpt, Survey
from checker.reports.wording import listed
from checker.terms.branches import unrolled_iterations
from checker.terms.expr import ExpressionError, all_of
from checker.terms.location import Location
from checker.terms.walk import postorder

MAX_RESTATED_ITERATIONS = 64  # A longer loop is left for the code to define.
_USUAL = GuessedRanges(1, 4096)
# A loop with no closed form can be read only if it is short.
_SMALL = GuessedRanges(1, 32, grow=False)
_BY_HAND = "; write its rule file by hand"


class Draft(NamedTuple):
    """`report` is what `check` will say of the `text`. `remarks` say what the draft does not cover.

    `rules` has the words of each suggested rule, and `lines` are those of the code that its values come from.
    """

    text: str
    report: Report
    remarks: list[str]
    rules: list[str]
    doubts: list[Doubt]
    lines: frozenset[tuple[str, int]]


class _Checked(NamedTuple):
    sheet: Sheet
    report: Report


def make_draft(function: FunctionRef, frontend: Frontend) -> Draft:
    """What a call of the function gives, and on their own the formulas of it that are no part of that."""
    survey, context = frontend.survey(function), frontend.context
    try:
        call = _of_the_call(function, survey, context)
    except InvalidProject:
        raise
    except SpecproofError as refusal:
        if not (parts := _of_the_formulas(function, survey, context, None)):
            raise
        remarks = [str(refusal).removesuffix(_BY_HAND)]
    else:
        parts, remarks = [call, *_of_the_formulas(function, survey, context, call.sheet)], []
    first, *others = sheets = [it.sheet for it in parts]
    reports = [it.report for it in parts]
    report = Report([row for it in reports for row in it.findings], [row for it in reports for row in it.checks])
    nodes = postorder(*first.summary.reading.values.values())
    lines = frozenset((node.at.path, node.at.line) for node in nodes if node.at)
    remarks += [remark for it in sheets for remark in _remarks(it)]
    return Draft(first.text(*others), report, remarks, [it.says for it in first.rules if it.says], first.doubts, lines)


def _of_the_call(function: FunctionRef, survey: Survey, context: RunContext) -> _Checked:
    """The sheet over the usual ranges, unless small ones let it pass or cover more."""
    drafts, refusals, allowance = [], [], Allowance()
    allowance.is_enforced = bool(survey.excerpts)
    for ranges in (_USUAL, _SMALL):
        summary = summarise(function, survey, ranges, context, allowance)
        try:
            drafts.append(_checked_sheet(summary, context))
        except SpecproofError as refusal:
            refusals.append(refusal)
        has_a_loop = any("loop" in why.reason for why in summary.unread.values())
        if not has_a_loop and (drafts[-1].report.passes() if drafts else not summary.outputs):
            break
        if allowance.is_spent and allowance.is_enforced:
            break
    if not drafts:
        raise refusals[0]
    return max(drafts, key=lambda it: (it.report.passes(), -len(it.sheet.summary.unread)))


def _of_the_formulas(function: FunctionRef, survey: Survey, context: RunContext, call: Sheet | None) -> list[_Checked]:
    """A sheet of the formulas that the call's sheet does not state, if there are any."""
    wanted = _not_stated(survey.excerpts, call) if call else survey.excerpts
    summariser = ExcerptSummariser(function, survey, _USUAL, context, *(_names_of(call) if call else ((), {})))
    with suppress(SpecproofError):
        while wanted:
            checked = _checked_sheet(summary := summariser.summarise(wanted), context)
            # The call's examples already cover one that has no formula here either.
            unstated = {it.path for it in summary.outputs.values() if it.name not in checked.sheet.formulas}
            unseen = not_among(wanted, call.summary.reading.values.values()) if call else wanted
            if wanted == (wanted := [it for it in wanted if it.source not in unstated or it in unseen]):
                return [checked] if checked.report.passes() else []
    return []


def _not_stated(excerpts: list[Excerpt], call: Sheet) -> list[Excerpt]:
    summary = call.summary
    stated = [summary.reading.returns, *(it for name, it in summary.reading.values.items() if name in call.formulas)]
    is_partial, keys = bool(summary.unread), summary.harness.given_texts
    return [
        it
        for it in not_among(excerpts, stated)
        if is_partial or not it.is_indirect or any(it.text in key for key in keys)
    ]


def _names_of(call: Sheet) -> tuple[set[str], dict[str, tuple[str, Guess]]]:
    """All its names, and by their paths those of its inputs that nothing is assumed about."""
    summary, assumed = call.summary, set(re.findall(r"\w+", " ".join(call.assumptions)))
    free = (it for it in summary.inputs.values() if it.name not in assumed and summary.harness.ranges == _USUAL)
    return call.names, {it.path: (it.name, summary.harness.inputs[it.name]) for it in free}


def _always_fails(summary: Summary, why: str) -> SpecproofError:
    name = summary.function.short_name
    return SpecproofError(f"`{name}` fails for every input that was guessed, as {why}{_BY_HAND}")


def _require_a_value(summary: Summary) -> None:
    name = summary.function.short_name
    if not summary.outputs:
        why = next((f": {source} is left out, as {why}" for source, why in summary.left_out.items()), "")
        raise SpecproofError(f"`{name}` gives no number, Boolean or string that can be read{why}")
    if is_unsat(summary.reading.returns):
        last = summary.failures[-1]
        raise _always_fails(summary, f"the code {last.reason} ({last.at})")


def _checked_sheet(summary: Summary, context: RunContext) -> _Checked:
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
    while True:
        sheet = Sheet(summary, reasons)
        writer = Writer(sheet, names)
        for condition, assumption in zip(conditions, assumptions, strict=True):
            writer.assume(condition, assumption.why)
        for name, value in values.items():
            writer.define(name, value)
        _add_rules(sheet, context)
        report = check_design(sheet.design(context), context)
        faulty = {finding.subject for finding in report.findings if finding.severity is Severity.ERROR}
        faulty |= {check.subject for check in report.checks if check.verdict not in ("proved", "tested")}
        if faulty.isdisjoint(values):
            return _Checked(sheet, _without_unproved_rules(sheet, report))
        values = {name: value for name, value in values.items() if name not in faulty}
        for finding in (it for it in report.findings if it.subject in faulty and it.kind is Kind.ROUNDING):
            reasons[finding.subject] = f"the rounding of floats changes it (line {finding.sides[0].at.line})"


def _add_rules(sheet: Sheet, context: RunContext) -> None:
    summary, model = sheet.summary, Model(sheet.design(context))
    model.add_reading(summary.reading)
    # A call that is not looked into may well depend on what it is handed.
    handed = {word for source in summary.harness.given for word in re.findall(r"\w+", source)}
    parameters = [it.name for it in summary.inputs.values() if it.origin is InputOrigin.ARGUMENT]
    with suppress(ExpressionError):
        if not summary.entries:  # A lone formula says nothing of how the function's result moves.
            sheet.rules, sheet.doubts = suggest(model, summary.outputs, (it for it in parameters if it not in handed))
    with suppress(ExpressionError):
        unstated = [name for name in summary.outputs if name not in sheet.formulas]
        sheet.rules += examples(model.in_ieee, unstated, "formula-example" if summary.entries else "example")


def _without_unproved_rules(sheet: Sheet, report: Report) -> Report:
    """Takes them off the sheet, and returns the report without them."""
    doubtful = {it.subject for it in report.findings} | {it.subject for it in report.checks if it.verdict != "proved"}
    dropped = {rule.name for rule in sheet.rules} & doubtful
    sheet.rules = [rule for rule in sheet.rules if rule.name not in dropped]
    findings, checks = report.findings, report.checks
    return Report(
        [it for it in findings if it.subject not in dropped], [it for it in checks if it.subject not in dropped]
    )


def _function_at(context: RunContext, at: Location) -> Listed | None:
    with suppress(InvalidProject):
        functions = context.once(list_file, at.path) if is_source_code(at.path) else []
        return next((it for it in functions if it.line <= at.line <= it.last_line), None)
    return None


def _remarks(sheet: Sheet) -> Iterator[str]:
    summary, used = sheet.summary, inputs_of(sheet.summary.reading)
    yield from sheet.left_out("`")
    yield from summary.remarks
    if summary.entries:
        names = listed([f"`{it}`" for it in summary.outputs], "and")
        verb = "are each" if len(summary.outputs) > 1 else "is"
        yield f"{names} {verb} checked as a lone formula, without the code that leads to it or uses it"
    yield from (f"`{test}` is assumed, {why}" for test, why in sheet.assumptions.items())
    for it in summary.inputs.values() if not summary.entries else ():
        if it.origin is not InputOrigin.ARGUMENT and it.name not in used:
            yield f"`{it.path}` is taken to have no effect on the values"
        elif it.origin is InputOrigin.CALL:
            yield f"`{it.path}` is not looked into: its value is the input `{it.name}`"
    for name in summary.outputs:
        if name not in sheet.formulas:
            why = sheet.no_formula.get(name, "a rule file cannot state it")
            yield f"`{name}` has no formula, as {why}; the code defines it"
