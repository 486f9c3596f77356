"""Turn two expressions and an input at which they differ into a cause and a line.

`repair.py` looks for a small edit that makes them agree, which gives the line, and `wording.py` describes that edit. If
there is no such edit, the cause is the point at which the two expressions part.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from checker.checks.cause.passing_slice import PassingSlice
from checker.checks.cause.repair import Mutation, Repair
from checker.checks.cause.wording import Wording
from checker.checks.execution_path import evaluated
from checker.terms.domain import Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import TRUE, Expr, ExpressionError, Op
from checker.terms.facts import constant_value, same
from checker.terms.location import Location
from checker.terms.printing.view import Expand
from checker.terms.walk import operands, postorder, rewrite, unwrapped


class Explanation(NamedTuple):
    """`at` is the likeliest line of `actual`. `trail` are the assignments that carry the fault to its result."""

    cause: str
    at: Location | None
    actual_part: Expr | None
    expected_part: Expr | None
    trail: tuple[Location, ...] = ()


def explain(
    actual: Expr,
    expected: Expr,
    point: Point,
    given: Expr = TRUE,
    *,
    other: str = "the rule",
    expand: Expand = lambda _: False,
    sound: Iterable[Expr] = (),
) -> Explanation:
    """The two differ at the point. `other` names the expected side, and `expand` opens the names not to be quoted.

    `sound` are values that the source of `actual` gets right.
    """
    passing_slice = PassingSlice(sound)
    try:
        repair, edit = _finest_repair(partial(Repair, actual, expected, point, given, passing_slice))
    except ExpressionError:
        return Explanation("", None, None, None)
    wording = Wording(other, {part.op for part in repair.parts}, expand)
    if edit is None or (edit.node.op.is_transparent and unwrapped(edit.wrong) is unwrapped(actual)):
        wrong, right, path = _where_they_part(actual, expected, Evaluator(point))
        cause, surplus = wording.difference(wrong, right)
        # A part that the other side has too is used wrongly, and not computed wrongly.
        at = _first_line(reversed(list(takewhile(repair.may_be_faulty, path))), passing_slice)
        return Explanation(cause, at, *(surplus or (wrong, right)))
    ran = set(evaluated(actual, point))
    route = list(_route(edit, [node for node in repair.suspects if node in ran or edit.node not in ran]))
    # Had a variable been computed wrongly, an edit inside it would have come first.
    is_own_fault = repair.may_be_faulty(edit.wrong) and edit.wrong.op is not Op.NAMED
    at = _first_line([edit.wrong, *route] if is_own_fault else route, passing_slice)
    edit = _whole_constant(edit, route, repair)
    cause, surplus = wording.difference(edit.wrong, edit.right, divides=_divides(edit, route))
    twin = next((part for part in reversed(repair.parts) if _matches(part, edit)), None)
    trail = tuple(
        node.at for node in route if node.op is Op.NAMED and node.at and not passing_slice.ran_right_elsewhere(node)
    )
    return Explanation(cause, at, *(surplus or (edit.wrong, twin)), trail)


def _first_line(nodes: Iterable[Expr], passing_slice: PassingSlice) -> Location | None:
    return next((node.at for node in nodes if node.at and not passing_slice.ran_right_elsewhere(node)), None)


def _finest_repair(start: Callable[..., Repair]) -> tuple[Repair, Mutation | None]:
    """The repair and its edit. If the edit replaces a whole part that looked right, look in it for a smaller one."""
    repair = start()
    edit = repair.find()
    if edit is None or (edit.wrong.args and not repair.may_be_faulty(edit.wrong)):
        wary = start(wary=True)
        finer = wary.find() if wary.suspects != repair.suspects else None
        if finer and (edit is None or finer.node in postorder(edit.wrong, children=operands)):
            return wary, finer
    return repair, edit


def _whole_constant(edit: Mutation, route: list[Expr], repair: Repair) -> Mutation:
    """Widen an edit to the whole constant around it, so that `6 * 1024` is quoted against the other side's spelling."""
    constants = list(takewhile(_is_constant, route))
    if not constants:
        return edit
    mended = rewrite(constants[-1], {edit.node: edit.mended}.get)
    theirs = next((part for part in repair.parts if part.normal is not None and same(part, mended)), None)
    return edit._replace(wrong=constants[-1], right=theirs) if theirs else edit


def _is_constant(node: Expr) -> bool:
    try:
        return constant_value(node) is not None
    except ExpressionError:
        return False  # It reads the index of a sum around it.


def _matches(part: Expr, edit: Mutation) -> bool:
    return part.normal is not None and part.normal is edit.right.normal


def _route(edit: Mutation, suspects: list[Expr]) -> Iterator[Expr]:
    """The edited node, and one chain of its users up to the result."""
    node = edit.node
    yield node
    for user in suspects:
        if node in operands(user):
            yield (node := user)


def _divides(edit: Mutation, route: list[Expr]) -> bool:
    part, inverted = edit.wrong, False
    for node in route[route.index(part) + 1 if part in route else 0 :]:
        if node.op.is_quotient:
            inverted ^= node.args[1] is part
        elif not node.op.is_transparent and not (node.op.is_unit_conversion or node.op is Op.MUL):
            break
        part = node
    return inverted


def _where_they_part(actual: Expr, expected: Expr, evaluator: Evaluator) -> tuple[Expr, Expr, list[Expr]]:
    """Follow the arms that the witness takes, and go down while the two have one shape and differ in one operand.

    The last result is the path through `actual`.
    """
    path: list[Expr] = []
    while True:
        path += _taken(actual, evaluator)
        actual, expected = path[-1], list(_taken(expected, evaluator))[-1]
        if actual.op is not expected.op or len(actual.args) != len(expected.args) or actual.op is Op.SUM:
            return actual, expected, path
        pairs = [pair for pair in zip(operands(actual), operands(expected), strict=True) if not same(*pair)]
        if len(pairs) != 1 or actual.op is Op.MUL or actual.op is Op.ADD:
            return actual, expected, path
        actual, expected = pairs[0]


def _taken(node: Expr, evaluator: Evaluator) -> Iterator[Expr]:
    while True:
        yield node
        if node.op is Op.ITE:
            node = node.args[1 if evaluator.get(node.args[0]) else 2]
        elif node.op.is_transparent or (node.op.is_unit_conversion and node.data.scale == 1):
            node = node.args[0]
        else:
            return
