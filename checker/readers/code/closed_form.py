"""Replace a loop by a closed form: given what one iteration does, work out the state after any number of them.

    while left > 0:
        left -= tile        runs max(0, ceil(left / tile)) times, if tile > 0,
        cost += 3           and so adds 3 times that count to cost

`loops.py` runs the body once, with a symbol standing in for each cell that it writes. `Recurrence` solves the resulting
equations. A cell with no closed form becomes unread.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

from checker.design.claims import Failure, Unread
from checker.readers.code.executor import Executor
from checker.readers.code.floats import ROUNDS, as_real, precision_of
from checker.readers.code.store import Cell
from checker.readers.code.values import Opaque, Primitive, Value, choose
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import (
    Expr,
    Op,
    all_of,
    any_of,
    apply,
    index,
    ite,
    literal,
    named,
    negate,
    wrap,
)
from checker.terms.facts import bounds, is_integer, same
from checker.terms.floats import DOUBLE, Precision
from checker.terms.loop import loops_in
from checker.terms.walk import operands, postorder, rewrite, unwrapped, written_inputs

ClosedForm: TypeAlias = Callable[[Expr], Expr]  # a cell's value after a number of iterations

_ZERO = literal(0)


class Recurrence:
    """The equations of one iteration.

    `starts` has a symbol for each cell that the iteration writes. `ends`, `test` and `failures` are written in those
    symbols.
    """

    def __init__(
        self,
        run: Executor,
        why: Unread,
        test: Expr,
        starts: Mapping[Cell, Value],
        ends: Mapping[Cell, Value],
        failures: list[Failure],
        first: int,
    ) -> None:
        """Unknowns from the order `first` on were made in the loop."""
        self._first = first
        self._run, self._why, self._test, self._ends, self._failures = run, why, test, ends, failures
        self._stand_ins = {start.expr: cell for cell, start in starts.items() if isinstance(start, Primitive)}
        self._iteration = run.unknowns.new(why, Domain(low=0))
        self._solutions: dict[Expr, ClosedForm] = {}
        self._floats = [node for node in self._stand_ins if node.data.domain.is_real]
        while self._solve_more():
            pass

    @property
    def solved(self) -> bool:
        """Whether the closed form covers everything that unrolling could read."""
        return all(
            self._after(cell, self._iteration) is not None or (isinstance(end, Opaque) and end.why is not self._why)
            for cell, end in self._ends.items()
        )

    @property
    def may_hide_failure(self) -> bool:
        """Whether an iteration can fail on a test that has no closed form."""
        return any(self._at(failure.condition, self._iteration) is None for failure in self._failures)

    def count(self, few: int) -> Expr | None:
        """The number of iterations, if the test compares something that moves at a steady pace.

        A float that rounds in each iteration is not quite steady. Only unrolling follows it into a decision, so
        there is no
        count if the body decides by it, or if the test does and there are only a `few` iterations.
        """
        count = self._count()
        drifting = {node for node in self._floats if count and self._drifts(node, count)}
        if count is None or not drifting:
            return count
        ends = [end.expr for end in self._ends.values() if isinstance(end, Primitive)]
        body = Expr(Op.MAX, (*ends, *(failure.condition for failure in self._failures)))
        if any(node.op.is_decision for node in _depending_on(body, drifting)):
            return None
        if not _depending_on(self._test, drifting):
            return count
        precision = precision_of(_depending_on(body, drifting)) or DOUBLE
        return None if self._surely(Op.LE, count, few) else self._count_in_floats(count, drifting, precision)

    def _count_in_floats(self, count: Expr, drifting: set[Expr], precision: Precision) -> Expr | None:
        """The loop may end an iteration early or late. Further off than that, its count is not known."""
        floats, test = self._run.floats, unwrapped(self._test)
        of_floats = all(_depending_on(it, drifting) or floats.is_computed(it) for it in test.args)

        def sides(iteration: Expr) -> list[Expr]:
            return [self._at(side, iteration) or side for side in test.args]

        if not test.at or not test.op.is_comparison:
            return None
        left, right = sides(literal(1))
        if floats.takes_as_real(left, right, test.at, of_floats=of_floats):
            self._test = test.with_args(tuple(map(as_real, test.args)))
            return self._count()

        def goes_on(iteration: Expr) -> Expr:
            return any_of(
                apply(Op.LT, iteration, 0), apply(test.op, *floats.held(test.op, *sides(iteration)), at=test.at)
            )

        result = apply(Op.FLOOR, *floats.held(Op.FLOOR, floats.accumulated(count, [count], precision)))
        for iterations in (count - 1, count + 1, count):
            result = ite(all_of(goes_on(iterations - 1), negate(goes_on(iterations))), iterations, result)
        return ite(ROUNDS, result, count)

    def _drifts(self, stand_in: Expr, count: Expr) -> bool:
        most = bounds(count).high
        iteration = self._run.unknowns.new(self._why, Domain(0, None if isinstance(most, float) else max(int(most), 1)))
        return stand_in in self._solutions and not self._run.floats.is_exact(self._solutions[stand_in](iteration))

    def _count(self) -> Expr | None:
        test = self._at(self._test, self._iteration)
        if test is None:
            return None
        moving = _depending_on(test, {self._iteration})
        wraps = [node for node in moving if node.op is Op.WRAP]
        test = unwrapped(rewrite(test, finish=lambda node, copy: copy.args[0] if node in wraps else copy))
        count = self._count_to_multiple(test) or self._count_to_limit(test)
        return count if count and all(self._never_wraps(node, count) for node in wraps) else None

    def _count_to_multiple(self, test: Expr) -> Expr | None:
        """For `while n % unit: n += 1`, also downwards, and by a step that divides both."""
        remainders = [it for it in _depending_on(test, {self._iteration}) if it.op.is_remainder]
        if len(remainders) != 1 or not self._run.surely(apply(Op.EQ, negate(test), apply(Op.EQ, remainders[0], 0))):
            return None
        moved, unit = remainders[0].args
        start, pace = self._line(moved)
        if pace is None or _depending_on(unit, {self._iteration}) or not all(map(is_integer, (start, pace, unit))):
            return None
        is_falling = self._surely(Op.GT, pace, 0)
        step = pace if is_falling else self._simplified(-pace)
        is_even = all(self._surely(Op.EQ, apply(Op.MOD, it, step), 0) for it in (start, unit))
        if not (self._surely(Op.GT, step, 0) and self._surely(Op.GT, unit, 0) and is_even):
            return None
        distance = apply(Op.MOD, start if is_falling else -start, unit, at=remainders[0].at)
        return distance if same(step, literal(1)) else apply(Op.FLOOR_DIV, distance, step)

    def _count_to_limit(self, test: Expr) -> Expr | None:
        if test.op not in (Op.LT, Op.LE, Op.GT, Op.GE, Op.NE):
            return None
        low, high = reversed(test.args) if test.op in (Op.GT, Op.GE) else test.args
        if test.op in (Op.LT, Op.GT):
            low, high = _unclamped(low, Op.MIN, high), _unclamped(high, Op.MAX, low)
        room, pace = self._line(high - low)
        if pace is None:
            return None
        if test.op is Op.NE and same(pace, literal(-1)):
            room, pace = self._simplified(-room), literal(1)
        if test.op is Op.NE and not (same(pace, literal(1)) and is_integer(room) and self._surely(Op.GE, room, 0)):
            return None
        if not self._surely(Op.GT, pace, 0):
            return None
        return self._iterations_to_cross(room, pace, inclusive=test.op in (Op.LE, Op.GE))

    def values(self, count: Expr) -> dict[Cell, Value]:
        """What the cells that have a closed form hold after that many iterations."""
        return {cell: value for cell in self._ends if (value := self._after(cell, count))}

    def apply(self, count: Expr) -> None:
        """Set each cell to its value after that many iterations."""
        run = self._run
        failures = [replace(failure, condition=self._ever(failure.condition, count)) for failure in self._failures]
        values = {cell: self._after(cell, count) for cell in self._ends}
        run.failures += failures
        for cell, value in values.items():
            end = self._ends[cell]
            why = end.why if isinstance(end, Opaque) else self._why
            run.write(*cell, value or Opaque(why, (run.read(*cell), end), havocked=True))

    def _simplified(self, expr: Expr) -> Expr:
        """A decision on a float stays as it is written, as its normal form has lost the operation and its line."""
        simple = self._run.unknowns.simplified(expr)
        return expr if ROUNDS.data.name in written_inputs(simple) else simple

    def _surely(self, op: Op, left: Expr, right: int) -> bool:
        return self._run.surely(apply(op, left, right))

    def _line(self, expr: Expr) -> tuple[Expr, Expr | None]:
        """The expression's value at the start, and by how much it falls in each iteration if that is steady."""
        start = _put(expr, {self._iteration: _ZERO})
        pace = start - _put(expr, {self._iteration: literal(1)})
        return self._simplified(start), self._simplified(pace) if same(expr, start - pace * self._iteration) else None

    def _iterations_to_cross(self, room: Expr, pace: Expr, inclusive: bool) -> Expr:
        if is_integer(room) and same(pace, literal(1)):
            count = self._simplified(room + 1) if inclusive else room
        else:
            count = apply(Op.FLOOR, room / pace) + 1 if inclusive else apply(Op.CEIL, room / pace)
        return count if self._surely(Op.GE, count, 0) else apply(Op.MAX, count, 0)

    def _never_wraps(self, node: Expr, count: Expr) -> bool:
        moving = _depending_on(node, {self._iteration})
        exact = rewrite(node, finish=lambda old, copy: copy.args[0] if old.op is Op.WRAP and old in moving else copy)
        ends = [_put(exact, {self._iteration: iteration}) for iteration in (_ZERO, count)]
        return self._line(exact)[1] is not None and all(
            self._surely(Op.GE, end, node.data.low) and self._surely(Op.LE, end, node.data.high) for end in ends
        )

    def _solve_more(self) -> bool:
        known = len(self._solutions)
        for stand_in, cell in self._stand_ins.items():
            before, end = self._run.read(*cell), self._ends[cell]
            solvable = stand_in not in self._solutions and isinstance(before, Primitive) and isinstance(end, Primitive)
            if solvable and (solution := self._solve(stand_in, before.expr, end.expr)):  # type: ignore[attr-defined]
                self._solutions[stand_in] = solution
        return len(self._solutions) > known

    def _solve(self, stand_in: Expr, before: Expr, end: Expr) -> ClosedForm | None:
        if (assigned := self._at(end, self._iteration)) is not None:
            return lambda iterations: ite(
                apply(Op.GT, iterations, 0), _put(assigned, {self._iteration: iterations - 1}), before
            )
        if stand_in.data.domain == BOOLEANS:
            return None
        if (factor := _factor(end, stand_in)) is not None and self._at(factor, self._iteration) is factor:
            return self._with_rounding(
                lambda iterations: apply(Op.MUL, before, apply(Op.POW, factor, iterations, at=end.at), at=end.at),
                stand_in,
                (before, factor),
            )
        increment, wraps = _increment(end, stand_in)
        if increment is None or (term := self._at(increment, self._iteration)) is None:
            return self._solve_clamped(stand_in, before, end)
        if wraps and not (is_integer(term) and _wraps_once(end, stand_in, wraps)):
            return None

        def after(iterations: Expr) -> Expr:
            total = _plus(before, self._sum(term, iterations))
            return wrap(total, wraps[-1].data, wraps[-1].at) if wraps else total

        step = unwrapped(end)
        only_adds = step.op in (Op.ADD, Op.SUB) and stand_in in map(unwrapped, step.args) and term is increment
        is_one_precision = len({it.data for it in _depending_on(end, {stand_in}) if precision_of([it])}) == 1
        return self._with_rounding(after, stand_in, (before, term), replayable=only_adds and is_one_precision)

    def _with_rounding(
        self, solution: ClosedForm, stand_in: Expr, parts: tuple[Expr, ...], *, replayable: bool = False
    ) -> ClosedForm:
        """Mark the solution of a float. It is `replayable` if its parts are a start and a constant step."""
        end = self._ends[self._stand_ins[stand_in]]
        precision = precision_of(_depending_on(end.expr, {stand_in})) if isinstance(end, Primitive) else None
        if precision is None:
            return solution

        def marked(iterations: Expr) -> Expr:
            additions = (*parts, iterations) if replayable else ()
            return self._run.floats.accumulated(solution(iterations), (*parts, iterations), precision, *additions)

        return marked

    def _solve_clamped(self, stand_in: Expr, before: Expr, end: Expr) -> ClosedForm | None:
        """Solve a cell that moves by a constant step until it reaches a limit, as in `left -= min(left, tile)`."""
        moving = _depending_on(end, {stand_in})
        clamps = [node for node in moving if node.op.is_extremum and len(node.args) == 2]
        if len(clamps) != 1 or any(node.op is Op.WRAP for node in moving):
            return None
        arms = [self._simplified(_put(end, {clamps[0]: operand})) for operand in clamps[0].args]
        stop, free = sorted(arms, key=lambda arm: bool(_depending_on(arm, {stand_in})))
        pace = self._simplified(free - stand_in)
        if self._at(stop, self._iteration) is not stop or self._at(pace, self._iteration) is not pace:
            return None
        for op, towards in ((Op.MAX, Op.LE), (Op.MIN, Op.GE)):
            fits = apply(towards, pace, 0), apply(towards, stop, before), apply(Op.EQ, end, apply(op, free, stop))
            if all(map(self._run.surely, fits)):
                return self._with_rounding(
                    lambda iterations, op=op: apply(op, before + iterations * pace, stop, at=end.at),  # type: ignore[misc]
                    stand_in,
                    (before, pace, stop),
                )
        return None

    def _sum(self, term: Expr, iterations: Expr) -> Expr:
        if not _depending_on(term, {self._iteration}):
            return (
                iterations if term.op is Op.LITERAL and term.data == 1 else apply(Op.MUL, iterations, term, at=term.at)
            )
        used = {node.data for node in postorder(term, iterations) if node.op is Op.INDEX}
        counter = index(next(name for n in range(len(used) + 1) if (name := f"iteration{n or ''}") not in used))
        return apply(Op.SUM, _put(term, {self._iteration: counter}), counter, 0, iterations - 1, at=term.at)

    def _at(self, expr: Expr, iteration: Expr) -> Expr | None:
        """The expression in that iteration. None if it rests on an unsolved cell, or on something unread."""
        unknowns = self._run.unknowns
        solved = {node.data.name for node in self._solutions}
        if any(name not in solved and unknowns.order(name) >= self._first for name in unknowns.written(expr)):
            return None
        if any(unknowns.order(it) >= self._first for loop in loops_in(expr) for it in unknowns.written(loop)):
            return None  # A sum over an inner loop's results is better read as a loop itself.
        needed = [node for node in postorder(expr, children=operands) if node in self._solutions]
        return _put(expr, {node: self._solutions[node](iteration) for node in needed})

    def _after(self, cell: Cell, count: Expr) -> Value | None:
        end = self._ends[cell]
        if not isinstance(end, Primitive):
            return None
        stand_in = next((node for node in self._solutions if self._stand_ins[node] == cell), None)
        if stand_in is not None:
            total = self._solutions[stand_in](count)
            return end.with_expr(named(end.expr.data, total, end.expr.at) if end.expr.op is Op.NAMED else total)
        if (last := self._at(end.expr, count - 1)) is None:
            return None
        return choose(self._run.decide(apply(Op.GT, count, 0)), end.with_expr(last), self._run.read(*cell))

    def _ever(self, condition: Expr, count: Expr) -> Expr:
        """The condition that a failure happens in some iteration. It is an unknown if the test has no closed form."""
        run = self._run
        during = self._at(condition, self._iteration)
        if during is None:
            return literal(False) if run.surely(negate(condition)) else all_of(apply(Op.GT, count, 0), condition)
        if run.surely(negate(all_of(apply(Op.LT, self._iteration, count), during))):
            return literal(False)
        if not _depending_on(during, {self._iteration}):
            return all_of(apply(Op.GT, count, 0), during)
        return apply(Op.GT, self._sum(ite(during, literal(1), _ZERO), count), 0)


def _depending_on(expr: Expr, leaves: set[Expr]) -> dict[Expr, None]:
    """The nodes whose value is computed from those leaves, each after its operands."""
    found: dict[Expr, None] = {}
    for node in postorder(expr, children=operands):
        if node in leaves or any(arg in found for arg in operands(node)):
            found[node] = None
    return found


def _put(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Put values in for stand-ins. What then varies between iterations is no longer one variable or one branch."""

    def finish(node: Expr, copy: Expr) -> Expr:
        return copy.args[0] if copy is not node and node.op in (Op.NAMED, Op.BRANCH) else copy

    return rewrite(expr, values.get, finish)


def _plus(left: Expr, right: Expr) -> Expr:
    bare = unwrapped(left)
    return right if bare.op is Op.LITERAL and bare.data == 0 else apply(Op.ADD, left, right, at=right.at)


def _unclamped(side: Expr, op: Op, other_side: Expr) -> Expr:
    """Simplify `max(x, c) > c` to `x > c`."""
    clamp = unwrapped(side)
    return clamp.args[0] if clamp.op is op and len(clamp.args) == 2 and same(clamp.args[1], other_side) else side


def _factor(end: Expr, start: Expr) -> Expr | None:
    """What `start` is multiplied by to give `end`."""
    product = unwrapped(end)
    if product.op is not Op.MUL or len(product.args) != 2:
        return None
    left, right = product.args
    return right if unwrapped(left) is start else left if unwrapped(right) is start else None


def _increment(end: Expr, start: Expr) -> tuple[Expr | None, list[Expr]]:
    """What is added to `start` to give `end`, and the `WRAP` nodes on the way, the outermost last."""
    moving = _depending_on(end, {start})
    added: dict[Expr, Expr] = {start: _ZERO}
    for node in moving:
        if node is start:
            continue
        args = node.args
        carried = [arg for arg in operands(node) if arg in moving]
        if any(arg not in added for arg in carried):
            return None, []
        if node.op in (Op.NAMED, Op.WRAP, Op.TO_FLOAT):
            added[node] = added[args[0]]
        elif node.op is Op.ADD and len(carried) == 1 and len(args) == 2:
            other = args[1] if args[0] in moving else args[0]
            added[node] = other if added[carried[0]] is _ZERO else apply(Op.ADD, added[carried[0]], other, at=node.at)
        elif node.op is Op.SUB and args[1] not in moving:
            added[node] = apply(Op.SUB, added[args[0]], args[1], at=node.at)
        elif node.op is Op.ITE and len(carried) == 2 and args[0] not in moving:
            added[node] = ite(args[0], added[args[1]], added[args[2]], node.at)
    return added.get(end), [node for node in moving if node.op is Op.WRAP]


def _wraps_once(end: Expr, start: Expr, wraps: list[Expr]) -> bool:
    """Whether wrapping the total is the same: the cell starts within the last width, and stays within it."""
    width, ends = wraps[-1].data, bounds(start)
    if ends.low < width.low or ends.high > width.high or any(node.data.bits < width.bits for node in wraps):
        return False

    def arms(node: Expr) -> tuple[Expr, ...]:
        return node.args[1:] if node.op is Op.ITE else node.args[:1] if node.op is Op.NAMED else ()

    last = (node for node in postorder(end, children=arms) if not arms(node))
    return all(node is start or (node.op is Op.WRAP and node.data == width) for node in last)
