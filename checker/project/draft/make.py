"""Draft a rule file for a function: what its call gives, and on their own the formulas that this does not cover."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.design.findings import Report, Severity
from checker.project.draft.checking import Checked, Refusal, checked_sheet
from checker.project.draft.sheet import Doubt, Sheet
from checker.readers.code.allowance import Allowance
from checker.readers.code.frontend import Frontend, FunctionRef
from checker.readers.code.summaries.discovery import summarise
from checker.readers.code.summaries.excerpts import ExcerptSummariser, not_among
from checker.readers.code.summaries.keys import inputs_of
from checker.readers.code.summaries.ranges import Guess, GuessedRanges
from checker.readers.code.summaries.summary import InputOrigin, Summary
from checker.readers.code.summaries.survey import Excerpt, Survey
from checker.reports.wording import headline, listed
from checker.terms.expr import ExpressionError
from checker.terms.walk import postorder, written_inputs

_USUAL = GuessedRanges(1, 4096)
# A loop with no closed form can be read only if it is short.
_SMALL = GuessedRanges(1, 32, grow=False)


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


def make_draft(function: FunctionRef, frontend: Frontend) -> Draft:
    survey, context = frontend.survey(function), frontend.context
    try:
        call = _of_the_call(function, survey, context)
        lone, remarks = _of_the_formulas(function, survey, context, call.sheet)
        if lone and _is_idle(call.sheet.summary):
            why = "nothing that can be read of it depends on an input"
            raise Refusal(f"`{function.short_name}` is not drafted: {why}", why)
        parts = [call, *lone]
    except (SpecproofError, ExpressionError) as error:
        parts, remarks = _of_the_formulas(function, survey, context, None)
        if not parts:
            raise
        remarks.insert(0, f"a call of `{function.short_name}` is not drafted: {_why(error)}")
    first, *others = sheets = [it.sheet for it in parts]
    reports = [it.report for it in parts]
    report = Report([row for it in reports for row in it.findings], [row for it in reports for row in it.checks])
    nodes = postorder(*first.summary.reading.values.values())
    lines = frozenset((node.at.path, node.at.line) for node in nodes if node.at)
    remarks += [remark for it in sheets for remark in _remarks(it)]
    remarks += [f"line {it} has no lone formulas, as it does not parse or starts a class" for it in survey.unparsed]
    return Draft(first.text(*others), report, remarks, [it.says for it in first.rules if it.says], first.doubts, lines)


def _why(error: Exception) -> str:
    return error.why if isinstance(error, Refusal) else str(error).partition("\n")[0]


def _of_the_call(function: FunctionRef, survey: Survey, context: RunContext) -> Checked:
    """The sheet over the usual ranges, unless small ones let it pass or cover more."""
    drafts, refusals, allowance = [], [], Allowance()
    if survey.excerpts:
        # There is a draft even with no call, so it need not make do with variables that the function does not compute.
        survey = replace(survey, locals=[it for it in survey.locals if it.source in survey.computed])
        allowance.is_enforced = True
    for ranges in (_USUAL, _SMALL):
        summary = summarise(function, survey, ranges, context, allowance)
        try:
            drafts.append(checked_sheet(summary, context))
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


def _of_the_formulas(
    function: FunctionRef, survey: Survey, context: RunContext, call: Sheet | None
) -> tuple[list[Checked], list[str]]:
    """A sheet of the formulas that the call's sheet does not state, if there are any, and remarks on those left out."""
    wanted, remarks = _not_stated(survey.excerpts, call) if call else survey.excerpts, list[str]()
    unseen = not_among(wanted, call.summary.reading.values.values()) if call else wanted
    summariser = ExcerptSummariser(function, survey, _USUAL, context, *(_names_of(call) if call else ((), {})))
    while wanted:
        try:
            checked = checked_sheet(summary := summariser.summarise(wanted), context)
        except (SpecproofError, ExpressionError) as error:
            return [], [*remarks, f"no lone formula is drafted: {_why(error)}"]
        errors = {it.subject: it for it in checked.report.findings if it.severity is Severity.ERROR}
        faulty = {it.path: errors[name] for name, it in summary.outputs.items() if name in errors}
        remarks += [f"`{source}` is left out: {headline(finding)}" for source, finding in faulty.items()]
        # The call's examples already cover one that has no formula here either.
        unstated = {it.path for name, it in summary.outputs.items() if name not in checked.sheet.formulas}
        kept = [it for it in wanted if it.source not in faulty and (it.source not in unstated or it in unseen)]
        if kept == wanted:
            return [checked], remarks
        wanted = kept
    return [], remarks


def _not_stated(excerpts: list[Excerpt], call: Sheet) -> list[Excerpt]:
    summary = call.summary
    stated = [summary.reading.returns, *(it for name, it in summary.reading.values.items() if name in call.formulas)]
    keys = summary.harness.given_texts
    # A formula that no value has shows a path that the call does not take, on which an index or a count may lie too.
    unseen = not_among(excerpts, [summary.reading.returns, *summary.reading.values.values()])
    is_partial = bool(summary.unread) or not all(it.is_indirect for it in unseen)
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


def _is_idle(summary: Summary) -> bool:
    """Whether it has inputs, and yet gives only constants. Then the guesses missed what the function is about."""
    has_inputs = summary.inputs or summary.function.parameters
    return bool(has_inputs) and not written_inputs(*summary.reading.values.values())


def _remarks(sheet: Sheet) -> Iterator[str]:
    summary, used = sheet.summary, inputs_of(sheet.summary.reading)
    yield from sheet.left_out("`")
    yield from summary.remarks
    if lone := [name for it in summary.entries if it.inside for name in it.gives]:
        names = listed([f"`{it}`" for it in lone], "and")
        verb = "are each" if lone[1:] else "is"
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
