"""Locate a fault by searching for the smallest edit to the code's expression that makes it agree with the formula.

For `n // 16 * m` against `m * ceil(n / 16)`, the edit makes the division round up, so the division is the fault. Code
and its formula seldom have the same shape, so their trees cannot simply be compared node by node.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from checker.checks.cause.passing_slice import PassingSlice, site
from checker.checks.cause.wording import ROUNDS_DOWN, before_rounding, rounding_of
from checker.prover.portfolio import prove, scattered_points
from checker.terms.domain import Number, Point, magnitude
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, ExpressionError, Op, apply, literal, negate
from checker.terms.facts import constant_value, same, sort_of
from checker.terms.loop import has_loops
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Sort, Term
from checker.terms.values import NoValue, Undecidable, equal
from checker.terms.walk import breadth_first, operands, postorder, rewrite, unwrapped, written_inputs

MAX_PARTS = 400  # of each side, nearest to its result
MAX_REPLACEMENTS = 60
MAX_WORK = 150_000  # nodes rebuilt, in all
MAX_PROOFS = 3
TRIAL_POINTS = 12
_LOOP_WORK = 500  # for each run of an edited loop
_ENDLESS_WORK = 20_000  # for one that is run to the limit

_FAMILIES = (
    (Op.LE, Op.LT, Op.GE, Op.GT, Op.EQ, Op.NE),
    (Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.FLOOR_DIV, Op.MOD),
    (Op.ADD, Op.SUB, Op.MUL, Op.TRUNC_DIV, Op.TRUNC_MOD),
    (Op.FLOOR, Op.CEIL, Op.ROUND, Op.TRUNC),
    (Op.MIN, Op.MAX),
    (Op.ALIGN_UP, Op.ALIGN_DOWN),
    (Op.AND, Op.OR),
    (Op.SHIFT_LEFT, Op.SHIFT_RIGHT),
    (Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR),
)
_DROPPABLE = frozenset(
    {Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.FLOOR_DIV, Op.TRUNC_DIV, Op.NEG, Op.POW, Op.MIN, Op.MAX, Op.ABS, Op.NOT}
    | {Op.AND, Op.OR, Op.FLOOR, Op.CEIL, Op.TRUNC, Op.ROUND, Op.ALIGN_UP, Op.ALIGN_DOWN}
)


class Mutation(NamedTuple):
    """`node` becomes `mended`, which differs from it as `right` does from `wrong`."""

    node: Expr
    mended: Expr
    wrong: Expr
    right: Expr


class Repair:
    """`suspects` are the operations of `actual` that `expected` does not have, each after its operands.

    A faulty part may equal some part of `expected` by chance, so a `wary` repair trusts only variables that equal
    one of its names.
    """

    def __init__(
        self,
        actual: Expr,
        expected: Expr,
        witness: Point,
        given: Expr,
        passing_slice: PassingSlice,
        *,
        wary: bool = False,
    ) -> None:
        self._wary = wary
        self._actual, self._expected, self._given, self._passing_slice = actual, expected, given, passing_slice
        self.parts = list(islice(breadth_first(expected), MAX_PARTS))
        self._sound = {lower(part) for part in self.parts if _has_form(part) and self._is_telling(part)}
        self._top = set(postorder(actual, children=lambda node: node.args[:1] if node.op.is_transparent else ()))
        near = set(islice(breadth_first(actual, children=self._opened), MAX_PARTS))
        nodes = postorder(actual, children=lambda node: self._opened(node) if node in near else ())
        self.suspects = [node for node in nodes if node in near and self._opened(node)]
        self._runs: dict[Hashable, list[Expr]] = {}
        for node in self.suspects:
            self._runs.setdefault(site(node), []).append(node)
        self._above: dict[tuple[Expr, ...], list[Expr]] = {}
        self._work = 0
        self._proofs = 0
        self._defaults = {name: domain.smallest for name, domain in written_inputs(actual, expected, given).items()}
        self._trials = [Evaluator(self._defaults | witness)]
        for point in scattered_points(apply(Op.NE, actual, expected), given, TRIAL_POINTS):
            self._trials.append(Evaluator(self._defaults | point))

    def find(self) -> Mutation | None:
        """The first edit after which the sides agree, or None if there is none within the budget."""
        for edit in self._edits():
            if self._work > MAX_WORK:
                break
            if self._mends(self._apply(edit, (edit.node,))):
                return edit
            # A line in a helper or a loop that ran several times has to be mended in each of them.
            runs = self._runs.get(site(edit.node), [])
            if len(runs) > 1 and edit.node is runs[0] and self._mends(self._apply(edit, tuple(runs))):
                return edit
        return None

    def may_be_faulty(self, node: Expr) -> bool:
        """Whether the fault may be on this node's own line."""
        return node.op is Op.LITERAL or (node in self.suspects and not self._is_sound(node))

    def _is_telling(self, part: Expr) -> bool:
        """Whether a part of the same value on the other side is likely the same thing, as a stray 2 is not."""
        return part.op is Op.NAMED or not (self._wary or constant_value(part) is not None)

    def _is_sound(self, node: Expr) -> bool:
        """Whether the node counts as right: the other side or a right value has it too, or it is an enum's member."""
        is_shared = _has_form(node) and lower(node) in self._sound and (node.op is Op.NAMED or not self._wary)
        return is_shared or self._passing_slice.is_sound(node) or unwrapped(node).op is Op.ENUM

    def _opened(self, node: Expr) -> tuple[Expr, ...]:
        return () if node not in self._top and self._is_sound(node) else operands(node)

    def _edits(self) -> Iterator[Mutation]:
        """Small edits come first, and among those of one size, the one furthest from the result."""
        replacements = self._replacements()
        constants = [part for part in replacements if constant_value(part) is not None]
        for node in self.suspects:
            # `x <= LIMIT` with a limit that the other side lacks has a wrong limit, though `<` would mend it too.
            if node.op is Op.NAMED and node.args[0].op is Op.LITERAL and not any(same(node, it) for it in constants):
                yield from _with_operand(node, 0, sorted(constants, key=partial(_distance, node)))
        for node in self.suspects:
            yield from (Mutation(node, mended, node, mended) for mended in _other_operations(node))
        for node in self.suspects:
            for place, arg in enumerate(operands(node)):
                if _has_form(arg) and not self._opened(arg):
                    yield from _with_operand(node, place, [*replacements, *_neighbours(arg)])
        # A number that is passed to a helper has to be mended wherever the helper uses it.
        uses = Counter(arg for node in self.suspects for arg in operands(node) if arg.op is Op.LITERAL)
        for number in [arg for arg, count in uses.items() if count > 1 and _has_form(arg)]:
            others = [it for it in constants if sort_of(it) is sort_of(number) and not same(it, number)]
            yield from (Mutation(number, other, number, other) for other in others)
        for node in self.suspects:
            for place, arg in enumerate(operands(node)):
                if _has_form(arg):
                    options = replacements if self._opened(arg) else []
                    yield from _with_operand(node, place, [*options, *_shifted(node, arg)])

    def _replacements(self) -> list[Expr]:
        distinct: dict[Term, Expr] = {}
        for part in self.parts:
            if _has_form(part):
                distinct.setdefault(lower(part), part)
        # The whole of the other side mends whatever it is rounded or clamped by, and explains nothing.
        whole = lower(self._expected)
        present = {node.normal for suspect in self.suspects for node in operands(suspect)}
        absent_first = sorted((form for form in distinct if form is not whole), key=present.__contains__)
        chosen = [distinct[form] for form in absent_first[:MAX_REPLACEMENTS]]
        return [*chosen, *(negate(part) for part in chosen if part.op.is_comparison or part.op is Op.BRANCH)]

    def _apply(self, edit: Mutation, targets: tuple[Expr, ...]) -> Expr:
        if targets not in self._above:
            reached = set(targets)
            self._above[targets] = above = []
            for node in self.suspects:
                if node in reached or not reached.isdisjoint(operands(node)):
                    reached.add(node)
                    above.append(node)
        copies: dict[Expr, Expr] = {} if edit.node.args else {edit.node: edit.mended}
        for node in self._above[targets]:
            args = tuple(copies.get(arg, arg) for arg in node.args)
            copies[node] = _with_operands_of(edit, args) if node in targets else node.with_args(args)
        self._work += len(copies) + 2
        return copies[self._actual]

    def _mends(self, candidate: Expr) -> bool:
        if not all(self._agrees(trial, candidate) for trial in self._trials):
            return False
        try:
            if same(candidate, self._expected):
                return True
        except ExpressionError:
            return False
        if self._proofs >= MAX_PROOFS:
            return False
        self._proofs += 1
        witness = prove(apply(Op.EQ, candidate, self._expected), self._given).witness
        if witness is not None:
            self._trials.insert(1, Evaluator(self._defaults | witness))
        return witness is None

    def _agrees(self, trial: Evaluator, candidate: Expr) -> bool:
        wanted = trial.get(self._expected)
        self._work += _LOOP_WORK * has_loops(candidate)
        try:
            return wanted is None or equal(trial(candidate), wanted)
        except Undecidable:
            self._work += _ENDLESS_WORK * has_loops(candidate)
            return not has_loops(candidate)  # An edit can make a loop endless.
        except NoValue:
            return False


def _has_form(node: Expr) -> bool:
    """A sum's term has no normal form of its own."""
    return node.normal is not None


def _with_operands_of(edit: Mutation, args: tuple[Expr, ...]) -> Expr:
    """The edited operation, as it is where it runs on these operands."""
    if args == edit.node.args:
        return edit.mended
    return rewrite(edit.mended, dict(zip(edit.node.args, args, strict=False)).get)


def _other_operations(node: Expr) -> Iterator[Expr]:
    if node.op in _DROPPABLE:
        yield from node.args
    for op in dict.fromkeys(op for family in _FAMILIES if node.op in family for op in family):
        if op is not node.op:
            yield Expr(op, node.args)
    if node.op.is_quotient:
        yield apply(Op.CEIL, node.args[0] / node.args[1])
    if node.op is Op.ADD:
        rounded = (part for part in map(unwrapped, node.args) if rounding_of(part) == ROUNDS_DOWN)
        yield from (apply(Op.CEIL, before_rounding(part)) for part in rounded)
    if node.op.is_quotient or node.op is Op.SUB:
        yield Expr(node.op, node.args[::-1])


def _with_operand(node: Expr, place: int, options: list[Expr]) -> Iterator[Mutation]:
    arg = node.args[place]
    sort = Sort.TEXT if unwrapped(arg).op is Op.ENUM else sort_of(arg)
    for option in options:
        if sort_of(option) is sort and not same(option, arg):
            yield Mutation(node, node.with_args((*node.args[:place], option, *node.args[place + 1 :])), arg, option)


def _distance(one: Expr, other: Expr) -> Number:
    ours, theirs = constant_value(one), constant_value(other)
    return magnitude(ours - theirs) if isinstance(ours, Number) and isinstance(theirs, Number) else 0


def _neighbours(arg: Expr) -> list[Expr]:
    if arg.op is not Op.LITERAL or isinstance(arg.data, (bool, str)):
        return []
    near = (arg.data - 1, arg.data + 1, arg.data * 2, arg.data // 2, arg.data * 10, arg.data // 10)
    return [literal(value) for value in dict.fromkeys(near)]


def _shifted(node: Expr, arg: Expr) -> list[Expr]:
    is_number = sort_of(arg) is sort_of(literal(0))
    return [arg - 1, arg + 1] if is_number and arg.op is not Op.LITERAL and not node.op.is_transparent else []
