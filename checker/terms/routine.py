"""Compile a loop to a flat list of operations, and run it on numbers.

What the loop reads from outside becomes the routine's arguments. So two loops that do the same have one routine,
whatever their variables are called and wherever they stand.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from checker.terms.domain import INTEGERS, REALS, Domain
from checker.terms.expr import TRUE, Expr, Op, apply, literal
from checker.terms.floats import Accuracy
from checker.terms.interval import Interval
from checker.terms.loop import Ending, LoopForm, free_states, state
from checker.terms.memo import per_run
from checker.terms.operations import operation, operation_on_integers
from checker.terms.values import NoValue, Undecidable, truth
from checker.terms.walk import bind_index, postorder, unwrapped

MAX_WORK = 300_000  # operations in one run, those of inner loops included
_MAX_STATE = 2**2048
_REMEMBERED_RUNS = 64


class Instruction(NamedTuple):
    """One operation, on the values in those slots. An inner loop is one step, and each of its results another."""

    op: Op
    data: Any
    slots: tuple[int, ...]


class RoutineResult(NamedTuple):
    """One result of a routine: a variable by its place among those that the routine follows, or how it ends."""

    routine: Routine
    which: int | Ending


class RoutineRun(NamedTuple):
    """`finals` is None if the loop has no value. It is not `decided` if it took too long to tell."""

    finals: tuple[Any, ...] | None
    work: int
    endless: bool = False
    decided: bool = True

    def get(self, which: int | Ending) -> Any:
        if not self.decided:
            raise Undecidable("the loop is too long to run")
        if isinstance(which, Ending):
            return self.endless if which is Ending.ENDLESS else self.finals is not None
        if self.finals is None or self.finals[which] is None:
            raise NoValue("the loop has no value")
        return self.finals[which]


class Routine:
    """The slots hold the variables, then the arguments, whose first are the starts, and then the value of each step.

    The steps of the test come first, and then those that decide whether the body completes.
    """

    def __init__(
        self, sorts: Sequence[Domain], arguments: int, steps: Sequence[Instruction], ends: Sequence[int]
    ) -> None:
        self.sorts, self.arguments, self.steps = tuple(sorts), arguments, tuple(steps)
        self.test, self.completes, *self.following = ends
        self.key = blake2b(repr((self.sorts, arguments, self.steps, tuple(ends))).encode(), digest_size=16).hexdigest()
        self.inner: list[Routine] = [step.data for step in steps if isinstance(step.data, Routine)]
        self.size: int = len(steps) + 1 + sum(it.size for it in self.inner)
        self.is_replay: bool = any(it.is_replay for it in self.inner) or any(
            step.op is Op.ROUNDED and step.data.accuracy is not Accuracy.NEAREST for step in steps
        )
        self._runs: dict[tuple[Any, ...], RoutineRun] = {}
        actions = [self._action(step) for step in steps]
        tested, decided = (max(0, max(ends[:n]) + 1 - len(sorts) - arguments) for n in (1, 2))
        self._stages = actions[:tested], actions[tested:decided], actions[decided:]
        self._work_left = 0
        self._is_doubtful = False

    def __repr__(self) -> str:
        return self.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Routine) and other.key == self.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __call__(self, *arguments: Any) -> RoutineRun:
        """An argument that has no value is None, and harms only what reads it."""
        if arguments not in self._runs:
            if len(self._runs) >= _REMEMBERED_RUNS:
                self._runs.clear()
            self._runs[arguments] = self._run(arguments, MAX_WORK)
        return self._runs[arguments]

    def _run(self, arguments: tuple[Any, ...], limit: int) -> RoutineRun:
        self._work_left, self._is_doubtful = limit, any(it is UNDECIDED for it in arguments)
        arguments = tuple(None if it is UNDECIDED else it for it in arguments)
        testing, completing, stepping = self._stages
        now, seen, iterations = arguments[: len(self.sorts)], None, 0
        while self._work_left > 0 and self._can_hold(now):
            slots = [*now, *arguments]
            for action in testing:
                slots.append(action(slots))
            if goes_on := self._joined(Op.AND, [slots[self.test]]):
                for action in completing:
                    slots.append(action(slots))
                goes_on = self._joined(Op.AND, [slots[self.completes]])
            self._work_left -= len(self.steps) + 4
            if not goes_on:
                decided = not self._is_doubtful or (goes_on is not None and None not in now)
                return RoutineRun(None if goes_on is None else now, limit - self._work_left, decided=decided)
            for action in stepping:
                slots.append(action(slots))
            now = tuple([slots[slot] for slot in self.following])
            if now == seen and None not in now and Interval not in map(type, now):
                return RoutineRun(None, limit - self._work_left, endless=True)
            iterations += 1
            if not iterations & (iterations - 1):
                seen = now  # Brent's way to find a cycle
        return RoutineRun(None, limit - self._work_left, decided=False)

    def _can_hold(self, values: tuple[Any, ...]) -> bool:
        for value, sort in zip(values, self.sorts, strict=True):
            if type(value) is int:
                if not -_MAX_STATE < value < _MAX_STATE:
                    return False
            elif value is None or type(value) is bool:
                continue
            elif not sort.is_real or getattr(value, "denominator", 1) > _MAX_STATE:
                return False
        return True

    def _action(self, step: Instruction) -> Callable[[list[Any]], Any]:
        op, data, slots = step
        if op is Op.LOOP:
            return lambda done: self._inner(data, [done[slot] for slot in slots])
        if op is Op.ITE:
            test, then, otherwise = slots

            def chosen(done: list[Any]) -> Any:
                taken = done[test] if type(done[test]) is bool else self._apply(truth, [done[test]])
                return None if taken is None else done[then if taken else otherwise]

            return chosen
        if op is Op.AND or op is Op.OR:
            return lambda done: self._joined(op, [done[slot] for slot in slots])
        general, quick = operation(op, data), operation_on_integers(op, data)
        if quick is None or len(slots) > 2:
            return lambda done: self._apply(general, [done[slot] for slot in slots])
        first, last = slots[0], slots[-1]

        def on_integers(done: list[Any]) -> Any:
            a, b = done[first], done[last]
            if type(a) is int and type(b) is int and (result := quick(a, b)) is not None:
                return result
            return self._apply(general, [done[slot] for slot in slots])

        return on_integers

    def _apply(self, function: Callable[..., Any], values: list[Any]) -> Any:
        if None in values:
            return None
        self._work_left -= 4  # Fractions are that much slower.
        try:
            return function(*values)
        except Undecidable:
            self._is_doubtful = True
        except NoValue:
            pass
        return None

    def _joined(self, op: Op, values: list[Any]) -> bool | None:
        decisive = op is Op.OR
        for value in values:
            if type(value) is not bool and (value := self._apply(truth, [value])) is None:
                return None
            if value is decisive:
                return decisive
        return not decisive

    def _inner(self, data: Routine | int | Ending, values: list[Any]) -> Any:
        if not isinstance(data, Routine):
            return self._apply(lambda run: run.get(data), values)
        run = data._run(tuple(UNDECIDED if it is None and self._is_doubtful else it for it in values), self._work_left)
        self._work_left -= run.work
        return run


UNDECIDED = object()  # an argument that may have a value, which could not be worked out


def compiled_loop(node: Expr) -> tuple[RoutineResult, tuple[Expr, ...]]:
    """The result that an `Op.LOOP` stands for, and the arguments of its routine."""
    form = LoopForm.of(node)
    places = form.needed_for([] if isinstance(node.data, Ending) else [node.data])
    routine, arguments = compiled_form(form, places)
    return RoutineResult(routine, node.data if isinstance(node.data, Ending) else places.index(node.data)), arguments


@per_run
def compiled_form(form: LoopForm, places: tuple[int, ...]) -> tuple[Routine, tuple[Expr, ...]]:
    """The routine that follows those variables, and its arguments."""
    return _Compiler(form, places).compiled()


def loop_of(part: RoutineResult, arguments: Sequence[Expr]) -> Expr:
    """The `Op.LOOP` that a routine computes on those arguments."""
    return _form_of(part.routine, tuple(arguments)).result(part.which)


def _form_of(routine: Routine, arguments: tuple[Expr, ...]) -> LoopForm:
    states = tuple(state(f"@{routine.key[:8]}.{place}", sort) for place, sort in enumerate(routine.sorts))
    slots: list[Any] = [*states, *arguments]
    for op, data, used in routine.steps:
        args = tuple(slots[slot] for slot in used)
        if op is Op.LOOP:
            slots.append(_form_of(data, args) if isinstance(data, Routine) else args[0].result(data))
        else:
            slots.append(Expr(op, args, data))
    steps = tuple(slots[slot] for slot in routine.following)
    return LoopForm(states, arguments[: len(states)], steps, slots[routine.test], slots[routine.completes], TRUE)


@per_run
def _as_loop(total: Expr) -> Expr:
    term, index, first, last = total.args
    counter, so_far = state(f"@{index.data}", INTEGERS), state(f"@{index.data}+", REALS)
    steps = counter + 1, so_far + bind_index(term, index.data, counter)
    return LoopForm((counter, so_far), (first, literal(0)), steps, apply(Op.LE, counter, last), TRUE, TRUE).result(1)


def _plain(node: Expr) -> Expr:
    node = unwrapped(node)
    return _as_loop(node) if node.op is Op.SUM and free_states(node) else node


class _Compiler:
    def __init__(self, form: LoopForm, places: tuple[int, ...]) -> None:
        self._form, self._places = form, places
        self._states = [form.states[place] for place in places]
        self._arguments = [form.starts[place] for place in places]
        self._roots = [form.test, form.completes, *(form.steps[place] for place in places)]
        self._wanted: dict[LoopForm, set[int]] = {}

    def compiled(self) -> tuple[Routine, tuple[Expr, ...]]:
        roots = list(map(_plain, self._roots))
        for node in postorder(*roots, children=self._inputs_of_one):
            if node.op is Op.LOOP and self._moves(node):
                self._wanted.setdefault(LoopForm.of(node), set()).update({node.data} - set(Ending))
        # Until the arguments are counted, a step's slot is given by its place from the end, as a negative number.
        slots: dict[object, int] = {each: slot for slot, each in enumerate(self._states)}
        steps: list[Instruction] = []

        def slot_of(node: Expr) -> int:
            if self._moves(node):
                return slots[node]
            self._arguments.append(node)
            return len(self._states) + len(self._arguments) - 1

        for node in postorder(*roots, children=self._inputs):
            if node.op is Op.STATE or not self._moves(node):
                continue
            if node.op is Op.LOOP:
                form = LoopForm.of(node)
                places = form.needed_for(self._wanted[form])
                if form not in slots:
                    steps.append(
                        Instruction(Op.LOOP, compiled_form(form, places)[0], tuple(map(slot_of, self._inputs(node))))
                    )
                    slots[form] = -len(steps)
                which = node.data if isinstance(node.data, Ending) else places.index(node.data)
                steps.append(Instruction(Op.LOOP, which, (slots[form],)))
            else:
                steps.append(Instruction(node.op, node.data, tuple(map(slot_of, self._inputs(node)))))
            slots[node] = -len(steps)
        ends = list(map(slot_of, roots))
        before = len(self._states) + len(self._arguments) - 1

        def placed(found: Sequence[int]) -> tuple[int, ...]:
            return tuple(before - slot if slot < 0 else slot for slot in found)

        sorts = [each.data.domain for each in self._states]
        steps = [step._replace(slots=placed(step.slots)) for step in steps]
        return Routine(sorts, len(self._arguments), steps, placed(ends)), tuple(self._arguments)

    def _moves(self, node: Expr) -> bool:
        return not free_states(node).isdisjoint(self._form.states)

    def _inputs(self, node: Expr) -> list[Expr]:
        if not self._moves(node):
            return []
        if node.op is not Op.LOOP:
            return list(map(_plain, node.args))
        form = LoopForm.of(node)
        return list(map(_plain, compiled_form(form, form.needed_for(self._wanted[form]))[1]))

    def _inputs_of_one(self, node: Expr) -> list[Expr]:
        """Before it is known which results of an inner loop are wanted together."""
        is_inner = node.op is Op.LOOP and self._moves(node)
        return list(map(_plain, compiled_loop(node)[1])) if is_inner else self._inputs(node)
