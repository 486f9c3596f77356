"""Record a few values of each result that has no formula, as after a search loop, so that a slip still shows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from checker.design.model import Model
from checker.project.draft.formulas import is_writable, typed
from checker.project.draft.samples import Samples
from checker.project.draft.sheet import DraftedRule
from checker.terms.domain import Point, Scalar
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, all_of, apply, ref
from checker.terms.loop import free_states
from checker.terms.walk import operands, postorder, written_inputs

MAX_EXAMPLES = 4
_MAX_TRIED = 16
_MAX_DIGITS = 40


def examples(model: Model, names: Sequence[str], stem: str) -> Iterator[DraftedRule]:
    """Each example is one rule with the values of all these results at one point."""
    values = {name: value for name in names if (value := model.value(name))}
    if not values:
        return
    used = written_inputs(*values.values())
    for count, (point, seen) in enumerate(islice(_varied(model, values), MAX_EXAMPLES if used else 1), 1):
        when = all_of(*(_equals(name, it) for name, it in point.items() if name in used))
        holds = all_of(*(_equals(name, it) for name, it in seen.items()))
        keys: dict[str, str | list[str]] = {"when": typed(when)} if used else {}
        yield DraftedRule(f"{stem}-{count}", "", keys | {"holds": typed(holds)})


def _varied(model: Model, values: dict[str, Expr]) -> Iterator[tuple[Point, Point]]:
    """Points with their values. One that takes a branch that no earlier one took comes before the others."""
    tests = [it for it in postorder(*values.values(), children=operands) if it.op is Op.BRANCH and not free_states(it)][
        -_MAX_TRIED:
    ]
    taken: set[tuple[Expr, object]] = set()
    results: list[Point] = []
    later = []
    for point in Samples(model).points[:_MAX_TRIED]:
        seen = {name: value for name, it in values.items() if (value := _exact(it, point)) is not None}
        if seen and seen not in results:
            results.append(seen)
            sides = {(test, value_at(test.args[0], point)) for test in tests}
            if sides <= taken and taken:
                later.append((point, seen))
            else:
                taken |= sides
                yield point, seen
    yield from later


def _exact(value: Expr, point: Point) -> Scalar | None:
    found = value_at(value, point)
    if isinstance(found, str):
        return found if is_writable(found) else None
    return found if isinstance(found, int | Fraction) and abs(found.numerator) < 10**_MAX_DIGITS else None


def _equals(name: str, value: Scalar) -> Expr:
    if isinstance(value, bool):
        return ref(name) if value else apply(Op.NOT, ref(name))
    return apply(Op.EQ, ref(name), value)
