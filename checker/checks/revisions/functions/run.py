"""Review every function that a change touches, and report each change once, at the function that has it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from checker.checks.revisions.functions.notes import MORE_EFFORT, listed
from checker.checks.revisions.functions.renames import Pairing
from checker.checks.revisions.functions.review import Review, Reviewer
from checker.checks.revisions.functions.selection import Selection, Touched
from checker.checks.revisions.functions.shares import Mapper, review_briefly, review_edited
from checker.checks.revisions.functions.unfollowed import doubt_unfollowed
from checker.checks.revisions.functions.users import Users
from checker.checks.revisions.revision import Revision
from checker.checks.run import finished
from checker.design.findings import Finding, Kind, Report, Severity, Side
from checker.prover.verdict import Verdict
from checker.terms.location import Location


def compared_functions(selection: Selection, is_wanted: Callable[[str], bool]) -> list[Touched]:
    """Those that compute a number on either side, themselves or by handing on what a touched one gives.

    An edited function that multiplies is tried too, as its products may leave it in a way that syntax does not show.
    """
    wanted = [it for it in selection.functions if is_wanted(it.new.path)]
    found = [it for it in wanted if _computes_number(it) or _sets_up_a_model(it, selection)]
    while True:
        helpers = {_word(it) for it in found} - {"__init__"}
        more = [
            it for it in wanted if it not in found and it.new.useful and it.is_reached and helpers & it.new.mentions
        ]
        if not more:
            found += [
                it for it in wanted if it not in found and it.is_edited and (it.old.multiplies or it.new.multiplies)
            ]
            return sorted(found, key=lambda it: (it.new.path, it.new.function and it.new.function.lines.start))
        found += more


def review_functions(
    old: Revision, new: Revision, selection: Selection, tasks: Sequence[Touched], each: Mapper
) -> tuple[Report, list[Touched]]:
    """The report, and the callers that were left out for the work that they would take."""
    reviewer, users = Reviewer(old, new, Pairing(selection)), Users(tasks, selection)
    edited = [it for it in tasks if it.is_edited or not it.is_reached]
    done, has_room = review_edited(edited, reviewer, each, lambda it: _computes_number(it) or _is_constructor(it))
    done |= users.reviewed(reviewer, each, done, with_callers=has_room)
    left_out = [it for it in users.all if it not in done and _computes_number(it)]
    # A function that is not known to compute a number need not be readable.
    reviews = {
        it: found
        for it in tasks
        if (found := done.get(it)) and found.row
        if (_computes_number(it) or found.row.verdict is not Verdict.UNKNOWN)
    }
    doubt_unfollowed(reviews, selection)
    _soften_hidden_changes(reviews, selection)
    _group_inherited(reviews, reviewer, each)
    callers = {it: found for it, found in reviews.items() if it in users.all and it not in users.direct}
    undecided = [it for it, found in callers.items() if found.row and found.row.verdict is Verdict.UNKNOWN]
    report = Report(
        [finding for it, found in reviews.items() if it not in undecided for finding in found.findings],
        [it.row for it in reviews.values() if it.row],
    )
    report.findings += _undecided_callers([reviews[it] for it in undecided])
    report.findings += _unparsed(selection)
    report.findings += _not_reviewed([it for it in left_out if it in users.direct])
    return replace(finished(report, new.context), is_review=True), [it for it in left_out if it not in users.direct]


def _undecided_callers(callers: Sequence[Review]) -> Iterator[Finding]:
    """What they call has rows of its own, so one note speaks for them all."""
    first = next((it for review in callers for it in review.findings), None)
    if first and len(callers) > 1:
        names = listed([f"`{it.row.subject}`" for it in callers if it.row])
        message = f"cannot tell whether the change reaches these callers, whose own code is as it was: {names}"
        first = replace(first, message=message, cause=f"in `{first.subject}`, {first.cause or first.message}")
    if first:
        yield replace(first, severity=Severity.NOTE)


def _not_reviewed(users: Sequence[Touched]) -> Iterator[Finding]:
    if functions := [it.new.function for it in users if it.new.function]:
        first = functions[0]
        message = f"the limit on work left no room to compare {listed([f'`{it.name}`' for it in functions])}"
        side = Side("code", Location(first.path, first.lines.start))
        cause = "the code is as it was, but uses something that has changed"
        yield Finding(Kind.UNCHECKED, Severity.WARNING, first.name, message, (side,), cause, MORE_EFFORT)


def _computes_number(touched: Touched) -> bool:
    return any(it.function and it.function.computes_number for it in (touched.old, touched.new))


def _sets_up_a_model(touched: Touched, selection: Selection) -> bool:
    """Whether it is a constructor, in a file that computes numbers. What it stores is an input of the methods."""
    if not _is_constructor(touched):
        return False
    outline = selection.new.get(touched.new.path) or selection.others[touched.new.path]
    return any(it.function and it.function.computes_number for it in outline.definitions)


def _is_constructor(touched: Touched) -> bool:
    return _word(touched) in ("__init__", "__post_init__")


def _word(touched: Touched) -> str:
    return touched.new.function.short_name if touched.new.function else ""


def _changes(review: Review) -> list[Finding]:
    return [it for it in review.findings if it.kind is Kind.MISMATCH]


def _soften_hidden_changes(reviews: dict[Touched, Review], selection: Selection) -> None:
    """A change in a helper is only a note if all its callers are proved unchanged."""
    definitions = [it for outline in (selection.new | selection.others).values() for it in outline.definitions]
    by_definition = {touched.new: review for touched, review in reviews.items()}

    def is_hidden(touched: Touched, around: tuple[Touched, ...] = ()) -> bool:
        callers = [it for it in definitions if _word(touched) in it.mentions - it.words and it is not touched.new]
        # Callers are known by words, so they may be those of a namesake in another class.
        if len({it.scope for it in definitions if it.function and it.function.short_name == _word(touched)}) > 1:
            return False
        found = [by_definition.get(it) for it in callers]
        return bool(found) and all(
            it and it.row and _word(touched) in it.helpers and it.row.verdict is Verdict.PROVED for it in found
        )

    for touched, review in reviews.items():
        if _changes(review) and not selection.not_searched and is_hidden(touched):
            hint = "All its callers are proved unchanged."
            review.findings = [
                replace(it, severity=Severity.NOTE, hint=hint) if it.kind is Kind.MISMATCH else it
                for it in review.findings
            ]


def _group_inherited(reviews: dict[Touched, Review], reviewer: Reviewer, each: Mapper) -> None:
    """Put each function that only inherits a change under the `affects` of that change."""
    changed = {it: review for it, review in reviews.items() if _changes(review)}

    def sources(touched: Touched) -> list[Touched]:
        used = (it for it in changed if it is not touched and _word(it) in changed[touched].helpers)
        return [it for it in used if _word(touched) not in changed[it].helpers]

    # With its changed helpers taken as unread, a function shows whether it has a change of its own.
    callers = [it for it in changed if sources(it)]
    doubtful = [
        it for it in callers if it.is_edited or not all(map(_is_in_helper(sources(it), changed), _changes(changed[it])))
    ]
    alone = dict(
        zip(
            doubtful,
            each(lambda it: review_briefly(reviewer, it, frozenset(map(_word, sources(it)))), doubtful),
            strict=True,
        )
    )
    kept: dict[Touched, list[Finding]] = {}
    for touched in callers:
        own = alone.get(touched)
        if own is None or not (
            _changes(own) or (touched.is_edited and own.row and own.row.verdict is not Verdict.PROVED)
        ):
            kept[touched] = []
            continue
        # A witness that needs no unread call is the better one, so the first review's finding on a line is kept.
        first = [it for it in _changes(changed[touched]) if not _is_in_helper(sources(touched), changed)(it)]
        by_line = {(it.sides[0].at, it.severity): it for it in first}
        kept[touched] = [by_line.get((it.sides[0].at, it.severity), it) for it in _changes(own)] or first
    for touched, findings in kept.items():
        changed[touched].findings = [
            *findings,
            *(it for it in changed[touched].findings if it.kind is not Kind.MISMATCH),
        ]
    for touched in callers:
        for source in sources(touched):
            _add_heir(changed[source], changed[touched])
    _merge_by_line(list(changed.values()))


def _is_in_helper(helpers: Sequence[Touched], changed: dict[Touched, Review]) -> Callable[[Finding], bool]:
    lines = {it.sides[0].at for helper in helpers for it in _changes(changed[helper])}
    functions = [it.new.function for it in helpers if it.new.function]
    return lambda finding: (
        finding.sides[0].at in lines
        or any(finding.sides[0].at.path == it.path and finding.sides[0].at.line in it.lines for it in functions)
    )


def _add_heir(source: Review, heir: Review) -> None:
    name = heir.row.subject if heir.row else ""
    source.findings = [
        replace(it, affects=tuple(dict.fromkeys([*it.affects, name]))) if it.kind is Kind.MISMATCH else it
        for it in source.findings
    ]


def _merge_by_line(reviews: Sequence[Review]) -> None:
    """A changed constant, or a helper that is not compared itself, is reported for the first function that uses it."""
    first: dict[object, tuple[Review, Finding]] = {}
    for review in reviews:
        for finding in _changes(review):
            owner, earlier = first.setdefault((finding.sides[0].at, finding.severity), (review, finding))
            if owner is not review:
                merged = replace(
                    earlier, affects=tuple(dict.fromkeys([*earlier.affects, finding.subject, *finding.affects]))
                )
                owner.findings[owner.findings.index(earlier)] = merged
                first[finding.sides[0].at, finding.severity] = owner, merged
                review.findings.remove(finding)


def _unparsed(selection: Selection) -> Iterator[Finding]:
    for revision, problem in selection.unparsed:
        message = f"the functions of {problem.at.path} were not compared: {problem.message}"
        side = Side("code", revision.place(problem.at), revision=revision.name, source=" ")
        yield Finding(Kind.UNCHECKED, Severity.WARNING, problem.at.path, message, (side,))
