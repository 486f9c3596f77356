"""Fit guessed ranges to the limits that a function's guards set, and widen them until each live branch is reached.

    def scratch(rows, width):               # 1..4096 never gives a product above 2^30,
        if rows * width > 2**30: ...        # so both ranges grow.
        if width == 0: ...                  # And this one starts at 0.

The arms of `min` and `max` count as branches. So does a quotient, which should get past 0 and 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from checker.design.claims import Reading
from checker.prover import sampling
from checker.prover.portfolio import find, surely
from checker.prover.search import Effort
from checker.readers.code.allowance import current_allowance
from checker.readers.code.summaries.harness import Harness
from checker.readers.code.summaries.ranges import LARGEST, WIDEST, Guess, InputShape, domain_of, round_above
from checker.readers.code.summaries.thresholds import Limits, guarded_limits, tested_values
from checker.terms.conditions import is_met
from checker.terms.domain import Domain, Point
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of, any_of, apply, negate, variable
from checker.terms.facts import constant_value
from checker.terms.loop import free_states, has_loops
from checker.terms.normal.lower import lower_condition
from checker.terms.walk import operands, postorder, rewrite, written_inputs

MAX_GOALS = 160
_MAX_SEARCHES = 40
_SAMPLES = 60
_HIGHS = (2**16, 2**24, 2**32, LARGEST)


class _Goal(NamedTuple):
    """`test` should be true at some input for which the code gets to it, which is where `reached` is."""

    test: Expr
    reached: Expr = TRUE


def fit_ranges(harness: Harness, wide: Reading, *, grow: bool) -> list[str]:
    """Settles the harness's ranges from a reading over `WIDEST`, and says which of them a guard of the code limits.

    Without `grow`, no upper end is raised.
    """
    room = {name: domain_of(guess, WIDEST) for name, guess in harness.inputs.items()}
    if not grow:
        room |= {name: replace(it, high=harness.domain(name).high) for name, it in room.items() if it.is_range}
    remarks = []
    for name, limits in guarded_limits(wide).items():
        guess, guessed = harness.inputs[name], harness.domain(name)
        if not guessed.is_range:
            continue
        harness.inputs[name], room[name] = _limited(guess, guessed, room[name], limits)
        if harness.domain(name) == guessed:
            harness.inputs[name] = guess
        else:
            failure = limits.failure
            remarks.append(f"`{limits.text(name)}` is assumed, or the code {failure.reason} (line {failure.at.line})")
    search = _Search(wide, {name: harness.domain(name) for name in harness.inputs}, room)
    for goal in islice(_goals(wide), MAX_GOALS):
        with suppress(ExpressionError):
            search.reach(goal)
    for name, domain in search.domains.items():
        if domain != harness.domain(name) and domain.low is not None and domain.high is not None:
            harness.inputs[name] = harness.inputs[name].citing("its branches")._replace(span=(domain.low, domain.high))
    return remarks


def _limited(guess: Guess, guessed: Domain, room: Domain, limits: Limits) -> tuple[Guess, Domain]:
    """The guess and its room within the limits. A limit that is stated is a better end than a guessed one."""
    guess = guess.citing("its guards")
    if limits.values:
        return guess._replace(shape=InputShape.CHOICE, values=limits.values), Domain(values=limits.values)
    low = guessed.low or 0 if limits.low is None or limits.low < 0 else limits.low
    high = max(guessed.high or 0, round_above(low, is_real=False)) if limits.high is None else limits.high
    if high < low:
        low = min(0, high) - (guessed.high or 0) * (high < 0) if limits.low is None else limits.low
    high = min(high, max(room.high or 0, low))
    room = Domain(room.low if limits.low is None else limits.low, room.high if limits.high is None else high)
    return guess._replace(span=(low, high)), room


def _goals(reading: Reading) -> Iterator[_Goal]:
    yield _Goal(TRUE)
    parts = (part for claim in reading.claims.values() for part in (claim.value, claim.assigned))
    nodes = [it for it in postorder(*parts, children=operands) if not has_loops(it) and not free_states(it)]
    for node in nodes:
        if node.op is Op.BRANCH:
            yield from (_Goal(test, node.args[1]) for test in (node.args[0], negate(node.args[0])))
    for node in nodes:
        if node.op.is_extremum and len(node.args) <= 3:
            beats = Op.LT if node.op is Op.MIN else Op.GT
            for arm in node.args:
                yield _Goal(all_of(*(apply(beats, arm, other) for other in node.args if other is not arm)))
        quotient = node.args[0] if node.op.is_rounding else node
        if quotient.op.is_division and (quotient.op is not Op.DIV or quotient is not node):
            dividend, divisor = quotient.args
            if isinstance(constant_value(divisor), int):
                yield _Goal(apply(Op.GT, dividend, divisor * 2))
        elif node.op is Op.SHIFT_RIGHT:
            yield _Goal(apply(Op.GT, node, 1))


class _Search:
    def __init__(self, reading: Reading, guessed: Mapping[str, Domain], room: Mapping[str, Domain]) -> None:
        self.domains = dict(guessed)
        self._room = room
        self._returns = negate(any_of(*(it.condition for it in reading.failures if not has_loops(it.condition))))
        self._tested = tested_values(reading)
        self._branches = {node.args[0] for node in postorder(*reading.values.values()) if node.op is Op.BRANCH}
        self._searches = _MAX_SEARCHES
        self._placed: dict[tuple[Domain, ...], dict[Expr, Expr]] = {}

    def reach(self, goal: _Goal) -> None:
        condition = all_of(self._returns, goal.reached, is_met(goal.test))
        if self._sample(condition, self.domains) or self._searches <= 0:
            return
        if surely(negate(self._within(condition, self._room))) or self._find(condition, self.domains) is not None:
            return
        test = self._returns if goal.test is TRUE else goal.test
        own, others = ([it for it in written_inputs(part) if self._is_range(it)] for part in (test, condition))
        is_branch = goal.test is TRUE or not self._branches.isdisjoint((goal.test, *goal.test.args))
        # Nobody would go below 1 only to see the first arm of `max(1, n)`.
        lowered = list(self._lowered(own)) if is_branch else []
        for wider in (*lowered, *self._raised(own), *(self._raised(others) if others != own else ())):
            if (point := self._find(condition, wider)) is not None:
                self.domains = {name: self._taking(name, wider[name], point) for name in self.domains}
                return

    def _is_range(self, name: str) -> bool:
        return name in self.domains and self.domains[name].is_range and self._room[name].is_range

    def _lowered(self, names: list[str]) -> Iterator[dict[str, Domain]]:
        """Each input at 0, and then all. One goes below 0 only if the code compares it with such a number itself."""

        def down_to(low: int, *moved: str) -> dict[str, Domain]:
            ends = {it: max(min(low, self.domains[it].low or 0), self._room[it].low or 0) for it in moved}
            return self.domains | {it: replace(self.domains[it], low=end) for it, end in ends.items()}

        options = [down_to(0, name) for name in names[:4]] + [down_to(0, *names)]
        for name in names:
            limits = [it for it in self._tested.get(name, ()) if isinstance(it, int) and it <= 0]
            options += [down_to(min(limits) - less, name) for less in (0, 1) if limits]
        yield from (it for place, it in enumerate(options) if it != self.domains and it not in options[:place])

    def _raised(self, names: list[str]) -> Iterator[dict[str, Domain]]:
        last = self.domains
        for high in _HIGHS:
            ends = {it: min(max(high, self.domains[it].high or 0), self._room[it].high or high) for it in names}
            if last != (last := last | {it: replace(last[it], high=end) for it, end in ends.items()}):
                yield last

    def _taking(self, name: str, wider: Domain, point: Point) -> Domain:
        """The range with the lower end that was tried, and an upper end well above the point."""
        domain, value = self.domains[name], point.get(name, 0)
        if wider == domain or isinstance(value, str) or domain.high is None:
            return domain
        above = min(round_above(value, is_real=domain.is_real), self._room[name].high or LARGEST)
        return replace(wider, high=above if value > domain.high else domain.high)

    def _sample(self, condition: Expr, domains: Mapping[str, Domain]) -> bool:
        return sampling.sample(lower_condition(self._within(condition, domains)), _SAMPLES) is not None

    def _find(self, condition: Expr, domains: Mapping[str, Domain]) -> Point | None:
        placed = self._within(condition, domains)
        if surely(negate(placed)) or self._searches <= 0:
            return None
        self._searches -= 1
        current_allowance().charge_search(placed)
        return find(placed, Effort.HUNT).witness

    def _within(self, condition: Expr, domains: Mapping[str, Domain]) -> Expr:
        """The condition over these ranges. Nothing wraps in it, as a draft assumes that nothing does."""

        def place(node: Expr) -> Expr | None:
            is_placed = node.op is Op.INPUT and node.data.name in domains
            return variable(node.data.name, domains[node.data.name]) if is_placed else None

        done = self._placed.setdefault(tuple(domains.values()), {})
        return rewrite(condition, place, lambda _, node: node.args[0] if node.op is Op.WRAP else node, done)
