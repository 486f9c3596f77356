"""Recognises the idioms of code, so that they can be written as a design would write them.

    (n + b - 1) // b          ceil(n / b)
    (n + 15) & ~15            align_up(n, 16)
    a if a < b else b         min(a, b)

`plainer` applies identities, which hold for all operands. The printers use it, since they must keep what the author
wrote. Most idioms hold only for some operands, such as positive integers. For those, a rule only guesses from the
shape of a node, and `recognised` keeps the guesses that its caller can confirm. So a rule cannot change a value.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from checker.terms.domain import Number
from checker.terms.expr import Expr, Op, apply, literal
from checker.terms.facts import Sort, constant_value, sort_of
from checker.terms.walk import breadth_first, operands, unwrapped

Rule = Callable[[Expr], Iterator[Expr]]
_Summands = list[tuple[Expr, int]]  # each with its sign

_MAX_NODES_AROUND_A_DIVISION = 16
_MAX_SUMMANDS = 32


def plainer(node: Expr, visible: Callable[[Expr], Expr] = lambda it: it) -> Expr | None:
    """A more familiar spelling of the node, if there is one. `visible` looks through an operand's wrappers."""
    match node.op:
        case Op.NOT:
            inner = visible(node.args[0])
            if inner.op is Op.NOT and visible(inner.args[0]).op.is_condition:
                return inner.args[0]
            return apply(inner.op.negated, *inner.args) if inner.op.is_comparison else None
        case Op.NEG:
            inner = visible(node.args[0])
            if inner.op is Op.FLOOR_DIV and (top := visible(inner.args[0])).op is Op.NEG:
                return apply(Op.CEIL, top.args[0] / inner.args[1])
        case Op.FLOOR_DIV:
            return apply(Op.FLOOR, node.args[0] / node.args[1])
        case Op.TRUNC_DIV:
            return apply(Op.TRUNC, node.args[0] / node.args[1])
        case Op.TRUNC_MOD:
            return node.args[0] - node.args[1] * apply(Op.TRUNC_DIV, *node.args)
        case Op.SHIFT_LEFT:
            return node.args[0] * apply(Op.POW, 2, node.args[1])
        case Op.SHIFT_RIGHT:
            return apply(Op.FLOOR_DIV, node.args[0], apply(Op.POW, 2, node.args[1]))
        case Op.ADD:
            right = visible(node.args[1])
            return node.args[0] - literal(-right.data) if _is_number(right) and right.data < 0 else None
        case Op.ITE:
            condition, then, otherwise = map(visible, node.args)
            return condition if then.data is True and otherwise.data is False and condition.op.is_comparison else None
    return None


def recognised(node: Expr, rules: Iterable[Rule], is_equal: Callable[[Expr, Expr], bool]) -> Iterator[Expr]:
    """The rules' guesses that `is_equal` confirms to have the node's value, in the order of the rules."""
    return (guess for rule in rules for guess in rule(node) if is_equal(guess, node))


def ceilings(node: Expr) -> Iterator[Expr]:
    """`ceil(n / b)` or a multiple of `b`, for `(n + b - 1) // b`, `(n - 1) // b + 1`, `n // b + (n % b != 0)` etc."""
    if node.op not in (Op.FLOOR, Op.FLOOR_DIV, Op.NEG, Op.ADD, Op.SUB, Op.ITE) or sort_of(node) is not Sort.NUMBER:
        return

    def nearby(part: Expr) -> tuple[Expr, ...]:
        is_around = part.op in (Op.ADD, Op.SUB, Op.NEG, Op.ITE, Op.BRANCH) or part.op.is_comparison
        return operands(part) if is_around else ()

    for part in islice(breadth_first(node, nearby), _MAX_NODES_AROUND_A_DIVISION):
        if part.op is Op.FLOOR_DIV or part.op is Op.MOD:
            top, bottom = part.args
        elif part.op is Op.FLOOR and part.args[0].op is Op.DIV:
            top, bottom = part.args[0].args
        else:
            continue
        for dividend in _dividends(top, bottom, must_shrink=part is node):
            yield (ceiling := apply(Op.CEIL, dividend / bottom))
            if part is not node:
                yield ceiling * bottom


def alignments(node: Expr) -> Iterator[Expr]:
    """`align_up` and `align_down`, for a rounded quotient times its divisor, or a padded value that is aligned down."""
    match node.op, node.args:
        case Op.ALIGN_DOWN, [top, step]:
            yield from (apply(Op.ALIGN_UP, value, step) for value in _dividends(top, step, must_shrink=True))
        case Op.MUL, [count, _] if count.op is Op.CEIL and count.args[0].op is Op.DIV:
            yield apply(Op.ALIGN_UP, *count.args[0].args)
        case Op.MUL, [count, _] if count.op is Op.FLOOR_DIV:
            yield apply(Op.ALIGN_DOWN, *count.args)


def floored_divisions(node: Expr) -> Iterator[Expr]:
    """Python's `//` and `%`, for C's `/` and `%`. They agree if no operand is negative."""
    if node.op is Op.TRUNC_DIV or node.op is Op.TRUNC_MOD:
        yield apply(Op.FLOOR_DIV if node.op is Op.TRUNC_DIV else Op.MOD, *node.args)


def bit_tricks(node: Expr) -> Iterator[Expr]:
    """`n % 16` for `n & 15`, `align_down(n, 16)` for `n & ~15`, and `2^k` for `1 << k`."""
    match node.op, node.args:
        case Op.BIT_AND, [value, mask] if isinstance(bits := constant_value(mask), int) and bits:
            yield apply(Op.MOD, value, bits + 1) if bits & 1 else apply(Op.ALIGN_DOWN, value, bits & -bits)
        case Op.SHIFT_LEFT, [value, count] if value.op is Op.LITERAL and value.data == 1:
            yield apply(Op.POW, 2, count)


def extrema(node: Expr) -> Iterator[Expr]:
    """`min(a, b)` or `max(a, b)`, for a choice between the two values that its test compares."""
    if node.op is Op.ITE:
        test, *arms = node.args
        compares_arms = {*map(unwrapped, unwrapped(test).args)} == {*map(unwrapped, arms)}
        if compares_arms and all(sort_of(arm) is Sort.NUMBER for arm in arms):
            yield from (apply(op, *arms) for op in (Op.MIN, Op.MAX))


def reversed_equalities(node: Expr) -> Iterator[Expr]:
    """`n == 0`, for `0 == n`."""
    if node.op.is_equality and node.args[0].op is Op.LITERAL and node.args[1].op is not Op.LITERAL:
        yield apply(node.op, *reversed(node.args))


RULES: tuple[Rule, ...] = (floored_divisions, ceilings, alignments, bit_tricks, extrema, reversed_equalities)


def _dividends(top: Expr, bottom: Expr, *, must_shrink: bool) -> Iterator[Expr]:
    """What `top` may have been before it was padded or negated to round up: `n`, for `n + b - 1`, `n - 1` or `-n`.

    None is longer than `top`, since every floor is the ceiling of something: `n // b` is `ceil((n - b + 1) / b)`.
    """
    head = top
    for _ in range(2):
        if head.op is Op.ADD or head.op is Op.SUB:
            yield (head := head.args[0])
    if not must_shrink:
        yield top
    written, one = _summands(top, 1), [(literal(1), 1)]
    for parts in (written + _summands(bottom, -1) + one, written + one, _summands(top, -1)):
        left = _cancelled(parts)
        if left and _length(left) + must_shrink <= _length(written):
            yield _total(left)


def _summands(total: Expr, sign: int) -> _Summands:
    found: _Summands = []
    pending = [(total, sign)]
    while pending:
        part, sign = pending.pop()
        if part.op is Op.NEG:
            pending.append((part.args[0], -sign))
        elif part.op in (Op.ADD, Op.SUB) and len(found) + len(pending) < _MAX_SUMMANDS:
            pending += [(part.args[1], sign if part.op is Op.ADD else -sign), (part.args[0], sign)]
        else:
            found.append((part, sign))
    return found


def _cancelled(parts: _Summands) -> _Summands:
    """The summands without opposite pairs, and with their numbers added up at the end."""
    left: _Summands = []
    number: Number = 0
    for part, sign in parts:
        if _is_number(part):
            number += sign * part.data
        elif (part, -sign) in left:
            left.remove((part, -sign))
        else:
            left.append((part, sign))
    return left + ([(literal(number), 1) if number > 0 else (literal(-number), -1)] if number else [])


def _length(parts: _Summands) -> int:
    """A leading minus sign counts as one more summand."""
    return len(parts) + all(sign < 0 for _, sign in parts)


def _total(parts: _Summands) -> Expr:
    lead = next((place for place, (_, sign) in enumerate(parts) if sign > 0), 0)
    total = parts[lead][0] if parts[lead][1] > 0 else -parts[lead][0]
    for part, sign in parts[:lead] + parts[lead + 1 :]:
        total = total + part if sign > 0 else total - part
    return total


def _is_number(node: Expr) -> bool:
    return node.op is Op.LITERAL and not isinstance(node.data, str)
