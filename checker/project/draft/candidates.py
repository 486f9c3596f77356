"""List the rules that an engineer might write for a draft's results, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import combinations
from operator import add

from checker.design.model import Model
from checker.project.draft.formulas import typed
from checker.project.draft.properties import Along, Relation, Trend
from checker.project.draft.samples import Samples, number_at
from checker.reports.wording import listed
from checker.terms.domain import Number, Point
from checker.terms.expr import Expr, Op, apply, literal
from checker.terms.facts import Sort, inputs_of, is_integer, sort_of
from checker.terms.walk import operands, postorder, unwrapped

MAX_INPUTS = 8  # for each result


def trends(model: Model, result: str, value: Expr) -> Iterator[list[Along]]:
    """For each number that the result depends on, its possible trends, the strongest first."""
    for name in _numbers_in(model, value)[:MAX_INPUTS]:
        shared: list[tuple[Point, Point, Number, Number]] = []
        yield [Along(model, result, name, trend, shared) for trend in Trend]


def bounds(model: Model, result: str, results: Mapping[str, Expr], samples: Samples) -> Iterator[Relation]:
    """A bound is worth stating if the result can just meet it, or if it says that a share or a difference is sane."""
    value = results[result]
    ops = {node.op for node in postorder(value, children=operands)}

    def bound(op: Op, left: Expr, right: Expr) -> Relation:
        words = "at most" if op is Op.LE else "at least"
        other = typed(right)
        slug = f"{words.replace(' ', '-')}-{other}" if left is value else "is-enough" if op is Op.GE else "fits"
        return Relation(
            model,
            result,
            slug,
            f"`{typed(left)}` is {words} {other if right.op is Op.LITERAL else f'`{other}`'}",
            apply(op, left, right),
        )

    formula = unwrapped(value)
    has_formula = model.design.names[result].formula is not None
    if has_formula and formula.op in (Op.CEIL, Op.FLOOR) and formula.args[0].op is Op.DIV:
        total, each = formula.args[0].args
        yield bound(Op.GE if formula.op is Op.CEIL else Op.LE, value * each, total)
    if not is_integer(value):
        yield bound(Op.LE, value, literal(1))
    others = [*(it for it in results.values() if it is not value), *map(model.inputs.get, _numbers_in(model, value))]
    for other in (*filter(None, others[: 2 * MAX_INPUTS]), literal(1)):
        if any(number_at(value, point) == number_at(other, point) != 0 for point in samples.typical):
            yield from (bound(op, value, other) for op in (Op.LE, Op.GE))
    if Op.SUB in ops:
        yield bound(Op.GE, value, literal(0))


def sums(model: Model, results: Mapping[str, Expr], samples: Samples) -> Iterator[Relation]:
    """Results that add up to another result or to an input, at two points at least."""
    inputs = {name: it for name, it in model.inputs.items() if it.data.domain.is_range}
    wholes = {**results, **inputs}
    rows = [{name: number_at(it, point) or 0 for name, it in wholes.items()} for point in samples.points]
    for count in range(2, len(results) + 1):
        for parts in combinations(results, count):
            telling = [(sum(row[it] for it in parts), row) for row in rows if all(row[it] for it in parts)]
            for whole in (it for it in wholes if it not in parts):
                if len({total for total, row in telling if total == row[whole]}) > 1:
                    values = [results[it] for it in parts]
                    words = f"{listed([f'`{it}`' for it in parts], 'and')} add up to `{whole}`"
                    condition = apply(Op.EQ, reduce(add, values), wholes[whole])
                    subject, slug = (whole, "adds-up") if whole in results else (parts[0], f"adds-up-to-{whole}")
                    yield Relation(model, subject, slug, words, condition, values)


def _numbers_in(model: Model, value: Expr) -> list[str]:
    used = inputs_of(value)
    return [name for name, it in model.inputs.items() if name in used and sort_of(it) is Sort.NUMBER]
