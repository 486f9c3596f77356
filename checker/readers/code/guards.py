"""Handle checks whose test cannot be read, such as `if not lib.ok(x): raise`.

A reading assumes that such a check passes, and lists that assumption.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from checker.design.claims import Failure
from checker.readers.code.executor import Executor
from checker.terms.expr import FALSE, Expr, Op, all_of, negate
from checker.terms.location import Location
from checker.terms.walk import operands, postorder

UNREAD_RAISE = "raises"  # the reason of an exception that unread code may raise, which is no guard


def certain_failures(run: Executor) -> Iterator[Failure]:
    """Each failure, on the inputs for which it happens whatever the unknowns are."""
    unknowns = run.unknowns
    for failure in run.failures:
        if (condition := unknowns.certainly(failure.condition)) is not FALSE:
            culprit = failure.culprit and (None if unknowns.within(failure.culprit) else failure.culprit)
            yield replace(failure, condition=condition, culprit=culprit)


def note_unread_guards(run: Executor) -> None:
    """List each such check under `assumes`. One that reads an input may reject allowed inputs, so it also warns."""
    unknowns = run.unknowns
    warned: set[Location] = set()
    listed: set[Location] = set()
    guarded = [it for it in run.failures if it.reason != UNREAD_RAISE and unknowns.any_written(it.condition)]
    lines = _failing_lines(guarded)
    for failure in guarded:
        if failure.at in warned:
            continue
        test = _own_test(run, failure, lines)
        reads_input = unknowns.reads_input(test)
        if failure.at in listed and not reads_input:
            continue
        if run.surely(negate(failure.condition)):
            continue
        why = unknowns.reason(unknowns.written(test)[-1])
        if failure.at not in listed:
            run.assume(failure.at, f"no unread test leads to where the code {failure.reason}")
            listed.add(failure.at)
        if reads_input:
            reason = f"cannot tell whether the code {failure.reason} for an allowed input: {why.reason}"
            run.warnings.append(replace(why, at=failure.at, reason=reason))
            warned.add(failure.at)


def _failing_lines(failures: Sequence[Failure]) -> dict[Expr, frozenset[Location]]:
    """For each part of their conditions, those of their lines on which any of it stands. They share most parts."""
    wanted, lines = {it.at for it in failures}, dict[Expr, frozenset[Location]]()
    for node in postorder(*(it.condition for it in failures), children=operands):
        found = frozenset([node.at] if node.at and node.at in wanted else ())
        for theirs in map(lines.__getitem__, operands(node)):
            found = theirs if found <= theirs else found | theirs
        lines[node] = found
    return lines


def _own_test(run: Executor, failure: Failure, lines: Mapping[Expr, frozenset[Location]]) -> Expr:
    """The tests that guard a failure: the last on its path, the last unread one, and any on the failing line."""

    def parts(node: Expr) -> tuple[Expr, ...]:
        return node.args if node.op is Op.AND and node.at is None else ()

    tests = [node for node in postorder(failure.condition, children=parts) if not parts(node)]
    unread = next(test for test in reversed(tests) if run.unknowns.any_written(test))
    return all_of(*(test for test in tests if failure.at in lines[test]), tests[-1], unread)
