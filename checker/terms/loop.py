"""A loop as an expression: `Op.LOOP` is the value that one of its variables has when it ends.

    while lo < hi:              states:  lo, hi
        mid = (lo + hi) // 2    starts:  their values before the loop
        if fits(mid): hi = mid  steps:   lo if fits(mid) else mid + 1,  mid if fits(mid) else hi
        else: lo = mid + 1      test:    lo < hi

The node is exact, so it can be evaluated at a point (`routine.py`). The prover reasons about it by invariants.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import Enum
from functools import partial
from typing import NamedTuple

from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import Expr, Op, Variable, all_of
from checker.terms.location import Location
from checker.terms.memo import per_run
from checker.terms.walk import operands, postorder, rewrite, unwrapped


class Ending(Enum):
    """The `data` of a node that says how the loop ends, where others have the place of a variable."""

    HAS_VALUE = "ends"
    ENDLESS = "never ends"


class LoopForm(NamedTuple):
    """`while test and completes: states = steps`, from `starts`.

    `completes` says that the body neither fails nor jumps out. The states are `Op.STATE` leaves, bound by identity.
    `context` is what held where the loop was read. It is only where the prover looks for invariants, and has no part in
    the value.
    """

    states: tuple[Expr, ...]
    starts: tuple[Expr, ...]
    steps: tuple[Expr, ...]
    test: Expr
    completes: Expr
    context: Expr

    @staticmethod
    def of(node: Expr) -> LoopForm:
        args, count = node.args, len(node.args) // 3 - 1
        return LoopForm(args[:count], args[count : 2 * count], args[2 * count : -3], *args[-3:])

    def result(self, which: int | Ending, at: Location | None = None) -> Expr:
        args = (*self.states, *self.starts, *self.steps, self.test, self.completes, self.context)
        return Expr(Op.LOOP, args, which, at)

    @property
    def goes_on(self) -> Expr:
        return all_of(self.test, self.completes)

    def read_by(self, *exprs: Expr) -> set[int]:
        """The places of the variables that the expressions read."""
        free = frozenset().union(*map(free_states, exprs))
        return {place for place, each in enumerate(self.states) if each in free}

    def needed_for(self, places: Iterable[int]) -> tuple[int, ...]:
        """The variables that must be followed to get the final values of these."""
        needed, pending = set(), {*places, *self.read_by(self.test, self.completes)}
        while pending:
            needed |= pending
            pending = self.read_by(*(self.steps[place] for place in pending)) - needed
        return tuple(sorted(needed))

    def with_variable(self, variable: Expr, start: Expr, step: Expr) -> LoopForm:
        return self._replace(states=(*self.states, variable), starts=(*self.starts, start), steps=(*self.steps, step))

    def is_kept(self, place: int) -> bool:
        """Whether some iterations leave the variable as it is, as they do the best candidate of a search."""
        return self.states[place] in postorder(self.steps[place], children=_passed_on)


def _passed_on(node: Expr) -> tuple[Expr, ...]:
    """The operands whose value the node may have."""
    if node.op is Op.LOOP and isinstance(node.data, int) and (form := LoopForm.of(node)).is_kept(node.data):
        return (form.starts[node.data],)
    if node.op.is_wrapper or node.op.is_extremum or node.op in (Op.AND, Op.OR):
        return operands(node)
    return node.args[1:] if node.op is Op.ITE else ()


def state(name: str, domain: Domain) -> Expr:
    """A loop's variable. It keeps only the domain's sort, since a rewrite of the loop may change its range."""
    sort = BOOLEANS if domain == BOOLEANS else Domain(step=None if domain.is_real else 1)
    return Expr(Op.STATE, data=Variable(name, sort))


class _Contents(NamedTuple):
    free: frozenset[Expr]
    has_loops: bool


_PLAIN = _Contents(frozenset(), False)


@per_run
def _surveyed() -> dict[Expr, _Contents]:
    return {}


def _contents(expr: Expr) -> _Contents:
    known = _surveyed()
    if expr in known:
        return known[expr]
    for node in postorder(expr, children=lambda it: () if it in known else it.args):
        if node in known:
            continue
        inner = [found for arg in node.args if (found := known[arg]) is not _PLAIN]
        if node.op is Op.STATE:
            known[node] = _Contents(frozenset([node]), False)
        elif inner or node.op is Op.LOOP:
            free = frozenset().union(*(it.free for it in inner))
            bound = LoopForm.of(node).states if node.op is Op.LOOP else ()
            known[node] = _Contents(free.difference(bound), node.op is Op.LOOP or any(it.has_loops for it in inner))
        else:
            known[node] = _PLAIN
    return known[expr]


def free_states(expr: Expr) -> frozenset[Expr]:
    """The variables of enclosing loops that it reads. With any, it has no value on its own."""
    return _contents(expr).free


def has_loops(*exprs: Expr) -> bool:
    return any(_contents(expr).has_loops for expr in exprs)


def loops_in(*exprs: Expr) -> list[Expr]:
    """The `Op.LOOP` nodes that the values are computed from, inner ones first."""
    nodes = postorder(*exprs, children=lambda it: operands(it) if has_loops(it) else ())
    return [node for node in nodes if node.op is Op.LOOP]


def has_inner_loops(*exprs: Expr) -> bool:
    """Whether these parts of a loop's body run a loop themselves, and do not only read what an earlier one left."""
    return any(map(free_states, loops_in(*exprs)))


class AtState:
    """Puts values in place of a loop's variables. Expressions that share parts still do afterwards."""

    def __init__(self, values: Mapping[Expr, Expr]) -> None:
        self._replace = partial(self._replacement, values)
        self._done: dict[Expr, Expr] = {}

    def __call__(self, expr: Expr) -> Expr:
        return rewrite(expr, self._replace, done=self._done)

    @staticmethod
    def _replacement(values: Mapping[Expr, Expr], node: Expr) -> Expr | None:
        return node if free_states(node).isdisjoint(values) else values.get(node)


def conjuncts_of(condition: Expr) -> list[Expr]:
    """The conditions that are joined by `and`, in the order of their evaluation."""

    def parts(node: Expr) -> tuple[Expr, ...]:
        if node.op is Op.NOT and (inner := unwrapped(node.args[0])).op is Op.NOT:
            return inner.args
        return operands(node) if node.op is Op.AND or node.op.is_wrapper else ()

    return [node for node in postorder(condition, children=parts) if not parts(node)]
