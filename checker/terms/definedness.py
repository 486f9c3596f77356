"""Builds definedness conditions, which say where an expression has a value.

For `a / b if c else 0`, the condition is that `c` is false or `b != 0`. The normal form cancels `x / x` to 1 and so
loses such conditions. The prover therefore takes them from here, from the expression as written.
"""

from typing import NamedTuple

from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, all_of, any_of, apply, ite, negate
from checker.terms.loop import Ending, LoopForm
from checker.terms.normal.lower import lower_condition
from checker.terms.normal.term import NO
from checker.terms.walk import operands, postorder


class Undefinedness(NamedTuple):
    """One way to have no value: `node` fails where `condition` holds. `reason` completes "the formula …"."""

    condition: Expr
    node: Expr
    reason: str


def own_undefinedness(node: Expr) -> Undefinedness | None:
    """When this operation fails on operands that have values. None if their ranges rule that out."""
    failure = _failure_of(node)
    return None if failure is None or _is_never(failure.condition) else failure


def _failure_of(node: Expr) -> Undefinedness | None:
    op, args = node.op, node.args
    if op.is_division or op.is_alignment:
        return Undefinedness(apply(Op.EQ, args[1], 0), node, "divides by zero")
    if op is Op.SQRT:
        return Undefinedness(apply(Op.LT, args[0], 0), node, "takes the square root of a negative number")
    if op is Op.LOG or op is Op.LOG2:
        failing = any_of(*(apply(Op.LE, arg, 0) for arg in args), *(apply(Op.EQ, base, 1) for base in args[1:]))
        return Undefinedness(failing, node, "takes a logarithm outside its domain")
    if op.is_shift:
        return Undefinedness(apply(Op.LT, args[1], 0), node, "shifts by a negative count")
    if op is Op.POW:
        base, exponent = args
        inverts_zero = all_of(apply(Op.EQ, base, 0), apply(Op.LT, exponent, 0))
        has_no_root = all_of(apply(Op.LT, base, 0), apply(Op.NE, apply(Op.FLOOR, exponent), exponent))
        reason = "raises 0 to a negative power, or a negative number to a fractional one"
        return Undefinedness(any_of(inverts_zero, has_no_root), node, reason)
    return None


def _is_never(condition: Expr) -> bool:
    try:
        return lower_condition(condition) is NO
    except ExpressionError:
        # A sum's index, or a name that is not resolved yet, has no range.
        return False


def defined(expr: Expr) -> Expr:
    """The condition under which the expression has a value. It has a value itself at every point."""
    for node in postorder(expr, children=_pending):
        if node.defined is None:
            node.defined = _defined(node)
    return expr.defined or TRUE


def _pending(node: Expr) -> tuple[Expr, ...]:
    if node.defined is not None or node.op is Op.LOOP:
        return ()
    return node.args if node.op is Op.GUARD else operands(node)


def _defined(node: Expr) -> Expr:
    op, args = node.op, node.args
    if op is Op.LOOP:
        return TRUE if isinstance(node.data, Ending) else LoopForm.of(node).result(Ending.HAS_VALUE, node.at)
    inner = [arg.defined or TRUE for arg in args]
    if op.is_wrapper and op is not Op.GUARD:
        return inner[0]
    if op is Op.GUARD:
        return all_of(inner[1], _unless_certain(args[1]), inner[0])
    if op is Op.ITE:
        return all_of(inner[0], inner[1] if inner[1] is inner[2] else ite(args[0], inner[1], inner[2]))
    if op is Op.AND or op is Op.OR:
        result = TRUE
        for arg, has_value in zip(reversed(args), reversed(inner), strict=True):
            result = all_of(has_value, any_of(negate(arg) if op is Op.AND else arg, result))
        return result
    if op is Op.SUM:
        return all_of(*inner[2:], negate(_for_some_index(node, negate(inner[0]))))
    failure = own_undefinedness(node)
    return all_of(*inner, negate(failure.condition) if failure else TRUE)


def _unless_certain(condition: Expr) -> Expr:
    # The normal form of a condition is trusted only where it has a value, which the caller has asked for.
    return TRUE if _is_never(negate(condition)) else apply(Op.AND, condition)


def _for_some_index(total: Expr, condition: Expr) -> Expr:
    if condition is FALSE:
        return FALSE
    some = apply(Op.GT, apply(Op.SUM, apply(Op.ITE, condition, 1, 0), *total.args[1:]), 0)
    return FALSE if _is_never(some) else some


def undefinedness_in(expr: Expr) -> list[Undefinedness]:
    """Each way in which the expression can fail, under the condition that the failing node is reached.

    Named parts are skipped, since their failures are reported under their own names.
    """

    def children(node: Expr) -> tuple[Expr, ...]:
        return () if node.op is Op.LOOP or (node.op is Op.NAMED and node is not expr) else operands(node)

    found: dict[Expr, dict[Expr, Undefinedness]] = {}
    for node in postorder(expr, children=children):
        here: dict[Expr, Undefinedness] = {}
        for place, child in enumerate(children(node)):
            for culprit, failure in found[child].items():
                condition = _on_path(node, place, failure.condition)
                earlier = here[culprit].condition if culprit in here else FALSE
                here[culprit] = failure._replace(condition=any_of(earlier, condition))
        if own := own_undefinedness(node):
            here[node] = own._replace(condition=all_of(*map(defined, node.args), own.condition))
        found[node] = here
    return [failure for failure in found[expr].values() if not _is_never(failure.condition)]


def _on_path(node: Expr, place: int, condition: Expr) -> Expr:
    """The condition, joined with the condition that the node evaluates its operand at this place."""
    if node.op is Op.SUM and place == 0:
        return _for_some_index(node, condition)
    path = path_to_operand(node, place)
    return all_of(defined(path), path, condition)


def path_to_operand(node: Expr, place: int) -> Expr:
    """The condition under which the node, once reached, evaluates its operand at this place."""
    if node.op is Op.ITE and place:
        return negate(negate(node.args[0])) if place == 1 else negate(node.args[0])
    if node.op is Op.AND and place:
        return Expr(Op.AND, node.args[:place])
    if node.op is Op.OR and place:
        return negate(Expr(Op.OR, node.args[:place]))
    return node.args[1] if node.op is Op.GUARD else TRUE
