"""The two behaviours of a function over common variables, and the regions of inputs in which they are compared."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

from checker.checks.revisions.functions.domains import NEW, OLD, Usages
from checker.checks.revisions.functions.evidence import SharedNames
from checker.checks.revisions.functions.matching import Matching
from checker.checks.revisions.functions.parts import unguarded
from checker.checks.revisions.functions.queries import mark_queries
from checker.checks.revisions.functions.switches import mark_switches
from checker.checks.revisions.functions.witnesses import as_passed
from checker.checks.revisions.revision import Revision
from checker.design.claims import Failure
from checker.design.declarations import Design, Name, Role
from checker.readers.code.behaviour.result import Behaviour, Channel
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.readers.code.summaries.harness import NO_FILE
from checker.terms.conditions import normal_form, plainly_equal
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, guard, negate
from checker.terms.location import Location
from checker.terms.walk import postorder, rewrite, written_inputs

EXACT_IN_FLOATS = 2**53
_GUARD = re.compile(r"assert|abort|exit|^throws|^ends|^raises$")


class PairView:
    """`outputs` and `failures` have a list for each side. One view serves proofs, and another serves witnesses."""

    def __init__(
        self,
        sides: Sequence[Behaviour],
        usages: Usages,
        revisions: Sequence[Revision],
        *,
        for_proof: bool,
        aligns: bool = False,
    ) -> None:
        self.matching = matching = Matching(sides, usages, for_proof=for_proof, aligns=aligns)
        self._sides, self._revisions = sides, revisions
        self.outputs = [
            [it.rewritten(partial(matching.restated, side)) for it in sides[side].outputs] for side in (OLD, NEW)
        ]
        if not for_proof:
            mark_switches(matching, self.outputs)
            mark_queries(matching, self.outputs)
        failures = [self._failures(side) for side in (OLD, NEW)]
        # A test of something that only one side calls is taken to pass.
        self.unread_guards = [[it for it in each if self._is_unread(it.condition)] for each in failures]
        self.failures = [
            [it for it in each if it not in unread] for each, unread in zip(failures, self.unread_guards, strict=True)
        ]
        for side, unread in enumerate(self.unread_guards):  # and so is one that is presumed to pass
            unread += [
                it
                for it in map(partial(self._restated, side), sides[side].failures)
                if it.condition is FALSE and it.reason.startswith("ends in")
            ]
        self.returns = [negate(any_of(*(it.condition for it in each))) for each in self.failures]
        self._unknown: dict[Expr, Expr] = {}
        self._safe: dict[Expr, Expr] = {}

    def _is_unread(self, condition: Expr) -> bool:
        """What a new query gives may show a change, but is not known to be able to make the code fail."""
        owners = (self.matching.shared[name] for name in written_inputs(condition))
        return any(not it.is_known or (it.is_switch and it.symbol.is_query) for it in owners)

    def _restated(self, side: int, failure: Failure) -> Failure:
        return replace(failure, condition=self.matching.restated(side, failure.condition))

    def _failures(self, side: int) -> list[Failure]:
        restated = partial(self.matching.restated, side)
        behaviour = self._sides[side]
        of_none = {(is_none, it.at): it for test, it in behaviour.needed if (is_none := restated(test)) is not FALSE}
        failures = [self._restated(side, it) for it in behaviour.failures]
        failures += [
            replace(it, condition=all_of(restated(test), restated(it.condition)))
            for test, it in (behaviour.needed if of_none else ())
            if restated(test) is not FALSE
        ]
        for has, part, reader in unguarded(list(dict.fromkeys(self.matching.shared.values()))):
            for it in (it for it in part.members[side] if reader == side and it.is_required):
                failures.append(Failure(negate(has.node), it.at, f"needs `{it.label}`, which may be missing"))
        return [it for it in failures if it.condition is not FALSE]

    def is_guard(self, side: int, failure: Failure) -> bool:
        """Whether the code fails on purpose there."""
        line = self._revisions[side].line(failure.at) if failure.reason.startswith("raises ") else ""
        return failure.culprit is None and bool(_GUARD.search(failure.reason) or re.search(r"\braise\b", line))

    def own_failures(self, side: int, as_old: Callable[[Expr], Expr]) -> list[Failure]:
        """Those that the other side does not plainly have too."""
        theirs = {normal_form(as_old(it.condition)) for it in self.failures[1 - side]}
        unread = {(it.reason, self._revisions[1 - side].line(it.at)) for it in self.unread_guards[1 - side]}
        own = (it for it in self.failures[side] if normal_form(as_old(it.condition)) not in theirs)
        return [it for it in own if not unread or (it.reason, self._revisions[side].line(it.at)) not in unread]

    def fails_by(self, side: int, wanted: Sequence[Failure]) -> Expr:
        """The condition that the first failure is one of these."""
        condition = FALSE
        for failure in reversed(self.failures[side]):
            if failure in wanted:
                condition = any_of(failure.condition, condition)
            else:
                condition = all_of(negate(failure.condition), condition)
        return condition

    def declines(self, side: int) -> Expr:
        """The condition that this side gives another result and stores nothing, where the other stores."""
        stores = [
            any_of(*(it.written for it in each), *(it.given for it in each if it.channel is Channel.HANDED))
            for each in self.outputs
        ]
        results = [
            next((it for it in each if it.path == "result" and it.channel is Channel.RETURNED), None)
            for each in self.outputs
        ]
        ours, theirs = results[side], results[1 - side]
        if FALSE in stores or not ours or not theirs or plainly_equal(*stores) or ours.is_text != theirs.is_text:
            return FALSE
        differs = any_of(
            apply(Op.NE, ours.given, theirs.given), all_of(ours.given, apply(Op.NE, ours.value, theirs.value))
        )
        return all_of(stores[1 - side], negate(stores[side]), differs)

    @cached_property
    def finishing(self) -> Expr:
        return all_of(self.matching.allowed, negate(any_of(*self.going_on)))

    @cached_property
    def going_on(self) -> list[Expr]:
        """A loop whose test is unknown is presumed to end. One that is known to go on must lie on no likely path."""
        cases = (
            [self.matching.restated(side, it) for it in case]
            for side in (OLD, NEW)
            for case in self._sides[side].unfinished
        )
        found = (all_of(self._possibly(path), self.known(test, FALSE)) for path, test in cases)
        return [it for it in found if it is not FALSE]

    def _possibly(self, path: Expr) -> Expr:
        """The path without its tests of what is unknown."""
        if not self.matching.unknown_in(path):
            return path
        tests = postorder(path, children=lambda it: it.args if it.op is Op.AND else ())
        return all_of(*(self.known(it, TRUE) for it in tests if it.op is not Op.AND))

    @cached_property
    def both_return(self) -> Expr:
        returns = self.returns[:1] if plainly_equal(*self.returns) else self.returns
        return all_of(self.finishing, *returns)

    @cached_property
    def compared(self) -> Expr:
        return all_of(self.both_return, *(negate(self.known(self.declines(side), FALSE)) for side in (OLD, NEW)))

    def known(self, condition: Expr, otherwise: Expr) -> Expr:
        return otherwise if self.matching.unknown_in(condition) else condition

    def without_unknowns(self, value: Expr) -> Expr:
        return self.matching.without_unknowns(value, self._unknown)

    def ordinary(self, *exprs: Expr) -> Expr:
        """The condition that no input in the expressions is 0, that nothing overflows, and that floats are exact."""

        def safe(node: Expr, copy: Expr) -> Expr:
            if node.op is Op.WRAP:
                return guard(copy.args[0], _between(copy.args[0], node.data.low, node.data.high))
            if node.op is not Op.ROUNDED:
                return copy
            # A small quotient is inexact too if its dividend is too large for a float.
            largest = [copy.args[0], *copy.args[0].args[: copy.args[0].op is Op.DIV]]
            return guard(copy, all_of(*(_between(it, -EXACT_IN_FLOATS, EXACT_IN_FLOATS) for it in largest)))

        safely = [it for expr in exprs if (it := rewrite(expr, finish=safe, done=self._safe)) is not expr]
        return all_of(self.above_zero(*exprs), *map(defined, safely))

    def above_zero(self, *exprs: Expr) -> Expr:
        owners = ((name, self.matching.shared[name]) for name in written_inputs(*exprs))
        numbers = [it.node for name, it in owners if it.node.data.name == name and it.node.data.domain.is_range]
        return all_of(*(apply(Op.GT if it.data.domain.low == 0 else Op.NE, it, 0) for it in numbers))

    @cached_property
    def model(self) -> SharedNames:
        """A model with the variables as its inputs, for the code that words findings."""
        nodes = (
            node
            for it in self.matching.shared.values()
            for node in (it.node, it.text, it.is_none)
            if node and node.op is Op.INPUT
        )
        names = {
            it.data.name: Name(it.data.name, Role.INPUT, Location(NO_FILE, 1), domain=it.data.domain) for it in nodes
        }
        return SharedNames(Design(NO_FILE, names))

    def shown(self, witness: Point) -> Point:
        """The witness as a user would pass it."""
        return as_passed(witness, self.matching.shared)

    def rests_on_loops(self, *exprs: Expr) -> bool:
        return bool(self.loop_results(*exprs))

    def loop_results(self, *exprs: Expr) -> set[str]:
        return {it for it in written_inputs(*exprs) if self.matching.shared[it].symbol.origin is SymbolKind.STATE}


def _between(value: Expr, low: int, high: int) -> Expr:
    return all_of(apply(Op.GE, value, low), apply(Op.LE, value, high))
