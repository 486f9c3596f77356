"""Tell whether one small slip separates two formulas that should mean the same.

A writer who errs changes one thing: a constant, an operator, a sign, a name, or a factor or term that is left out.
Sides that differ by more were more likely misread, or rest on a fact that the text gives in words. `2·(a + b) + a` is
one slip from `3·a + b`, and `(1 + j)·(3 + 4·j)` is none from `7·j - 1`.

Each edit is tried at a few points. This proves nothing, and only decides how grave a refutation is.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from checker.terms.domain import Number
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op, literal
from checker.terms.walk import postorder, rewrite, substitute, written_inputs

_MAX_NODES = 120
_MAX_NAMES = 10
_POINTS = 6
_FAMILIES = (
    (Op.ADD, Op.SUB, Op.MUL, Op.DIV),
    (Op.FLOOR, Op.CEIL),
    (Op.MIN, Op.MAX),
    (Op.ALIGN_UP, Op.ALIGN_DOWN),
)

_Point = Mapping[str, Number]


def differ_by_a_slip(one: Expr, other: Expr) -> bool:
    """For two formulas, or two inequalities, over inputs."""
    names = list(written_inputs(one, other))
    if len(names) > _MAX_NAMES or sum(1 for _ in postorder(one, other)) > _MAX_NODES:
        return False
    rng = random.Random(0)
    points = [{name: rng.randrange(3, 1000) for name in names} for _ in range(_POINTS)]
    if not one.op.is_condition:
        return _has_mend(one, other, points) or _has_mend(other, one, points)
    if not (one.op.is_comparison and other.op.is_comparison):
        return False
    # Inequalities that mean the same have equal sides at the same points. If these do, one faces the wrong way.
    gaps = [it.args[0] - it.args[1] for it in (one, other)]
    for right, wrong in (gaps, gaps[::-1]):
        borders = [it for point in points if (it := _on_border(right, point))]
        if len(borders) == _POINTS and _has_mend(wrong, right, borders):
            return True
    return False


def _has_mend(wrong: Expr, right: Expr, points: Sequence[_Point]) -> bool:
    trials = [Evaluator(point) for point in points]
    wanted = [trial.get(right) for trial in trials]
    return None not in wanted and any(
        all(trial.get(edited) == value for trial, value in zip(trials, wanted, strict=True))
        for edited in _edits(wrong, right, trials[0])
    )


def _edits(wrong: Expr, right: Expr, trial: Evaluator) -> Iterator[Expr]:
    leaves = list(postorder(wrong, right))
    inputs = {it.data.name: it for it in leaves if it.op is Op.INPUT}
    names, numbers = list(inputs.values()), [it for it in leaves if it.op is Op.LITERAL]
    yield wrong
    for first, second in combinations(written_inputs(wrong), 2):
        yield substitute(wrong, {first: inputs[second], second: inputs[first]})
    for whole, node in _places(wrong):
        value = _number(trial.get(node))
        needed = _root(lambda x, whole=whole: _number(trial.get(whole(literal(x)) - right)))  # type: ignore[misc]
        options = [*_other_operations(node), *(it for name in names for it in (node * name, node / name))]
        if node.op is Op.INPUT:
            options += names
        if needed is None:
            options += [node * 2, node / 2, node + 1, node - 1, *(numbers if node.op is Op.LITERAL else ())]
            yield from map(whole, options)
        elif value:
            terms = [literal(1), *names, *(a * b for a, b in combinations_with_replacement(names, 2))]
            terms += (it for it in leaves if it.op in (Op.MUL, Op.DIV))
            sizes = ((term, _number(trial.get(term))) for term in terms)
            yield from (whole(node + term * ((needed - value) / size)) for term, size in sizes if size)
            yield from (whole(it) for it in (node * (needed / value), *options) if trial.get(it) == needed)


def _places(expr: Expr) -> Iterator[tuple[Callable[[Expr], Expr], Expr]]:
    """Each part, with a function that builds the whole around what replaces it."""
    # A name is one node wherever it is written, but a slip is in one place.
    apart = rewrite(expr, finish=lambda _, copy: copy.with_args(tuple(map(_unshared, copy.args))))
    for node in postorder(apart):
        yield (lambda new, node=node: rewrite(apart, {node: new}.get)), node  # type: ignore[misc]


def _unshared(node: Expr) -> Expr:
    return Expr(node.op, data=node.data) if node.op is Op.INPUT else node


def _other_operations(node: Expr) -> Iterator[Expr]:
    yield from node.args
    yield from (Expr(op, node.args) for family in _FAMILIES if node.op in family for op in family)
    if node.op is Op.DIV:
        yield from (Expr(Op.DIV, node.args[::-1]), Expr(Op.CEIL, (node,)), Expr(Op.FLOOR, (node,)))
    if node.op is Op.FLOOR_DIV:
        yield Expr(Op.CEIL, (node.args[0] / node.args[1],))


def _on_border(gap: Expr, point: _Point) -> _Point | None:
    """The point with one input moved to where the gap is 0."""
    for name in point:
        if root := _root(lambda x, name=name: _number(Evaluator({**point, name: x}).get(gap))):  # type: ignore[misc]
            return {**point, name: root}
    return None


def _root(function: Callable[[Number], Fraction | None]) -> Fraction | None:
    """Where a function of the form (a·x + b) / (c·x + d) is 0. Such a function keeps cross-ratios."""
    x0, x1, x2 = 1009, 2003, 5003
    y0, y1, y2 = function(x0), function(x1), function(x2)
    if not (y0 and y1 and y2):
        return None
    near, far = (x1 - x2) * y2 * (y1 - y0), (x1 - x0) * y0 * (y1 - y2)
    root = (x0 * near - x2 * far) / (near - far) if near != far else None
    return root if root is not None and function(root) == 0 else None


def _number(value: object) -> Fraction | None:
    return Fraction(value) if isinstance(value, (int, Fraction)) else None
