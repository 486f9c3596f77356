"""Rewrites what code computes for a drafted rule file: without casts and guards, and with its idioms spelled out.

For example, `(n + 15) / 16 * 16` in C++ becomes `align_up(n, 16)`. The idioms are those of `terms/idioms.py`.
"""

from collections.abc import Iterator

from checker.prover.portfolio import surely
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, apply
from checker.terms.facts import Sort, inputs_of, sort_of
from checker.terms.idioms import RULES, recognised
from checker.terms.walk import operands, postorder, rewrite


class Restater:
    """Restates expressions for the inputs where `allowed` holds, which must rule out overflow.

    Parts that are written alike become one node, so that they can share a name.
    """

    def __init__(self, allowed: Expr) -> None:
        self._allowed = allowed
        self._done: dict[Expr, Expr] = {}
        self._alike: dict[int, Expr] = {}
        self._keys: dict[Expr, int] = {}
        self._numbers: dict[tuple[object, ...], int] = {}

    def __call__(self, expr: Expr) -> Expr:
        return rewrite(expr, self._without_conditions, self._finish, self._done)

    def _without_conditions(self, node: Expr) -> Expr | None:
        if node.op is Op.LOOP:
            return node
        if node.op is Op.BRANCH:
            return node.with_args((self(node.args[0]), TRUE))
        return self(node.args[0]) if node.op is Op.GUARD else None

    def _finish(self, original: Expr, node: Expr) -> Expr:
        try:
            plain = self._plain(node)
        except ExpressionError:
            return node  # It reads the index of a sum around it, and has no value on its own.
        if plain.at is None and plain.args:
            plain = Expr(plain.op, plain.args, plain.data, original.at)
        if not plain.args or plain.op.is_wrapper or not _varies(plain):
            return plain
        return self._alike.setdefault(self._key(plain), plain)

    def _key(self, value: Expr) -> int:
        """Equal for parts that differ only in the names of variables. Two constants keep their own names."""
        for node in postorder(value, children=lambda it: () if it in self._keys else operands(it)):
            if node not in self._keys:
                parts = tuple(self._keys[arg] for arg in operands(node))
                is_hidden = node.op.is_wrapper and (node.op is not Op.NAMED or _varies(node))
                key = node.op, node.data, type(node.data), parts
                self._keys[node] = parts[0] if is_hidden else self._numbers.setdefault(key, len(self._numbers))
        return self._keys[value]

    def _plain(self, node: Expr) -> Expr:
        if node.op is Op.WRAP:
            return node.args[0]
        # A sum or a product that a loop builds up starts from nothing.
        if node.op in (Op.ADD, Op.MUL) and _is_plain_number(node.args[0], int(node.op is Op.MUL)):
            return node.args[1]
        node = _without_enums(node)
        if node.op in (Op.AND, Op.OR):
            # Not under `allowed`, which would make every part of an assumption equal to the whole.
            return next((part for part in node.args if surely(apply(Op.EQ, part, node))), node)
        while better := next(recognised(node, (*RULES, _negated_quotient), self._is_equal), None):
            node = better
        return node

    def _is_equal(self, guess: Expr, node: Expr) -> bool:
        return surely(apply(Op.EQ, guess, node), self._allowed)


def _varies(value: Expr) -> bool:
    try:
        return bool(inputs_of(value))
    except ExpressionError:
        return True  # with the index of a sum


def _is_plain_number(value: Expr, number: int) -> bool:
    while value.op is Op.NAMED and not value.data.isupper():
        value = value.args[0]
    return value.op is Op.LITERAL and type(value.data) is int and value.data == number


def _negated_quotient(node: Expr) -> Iterator[Expr]:
    """`ceil(a * b / c)` for `-(-a * b // c)` and `-(a * b // -c)`."""
    if node.op is Op.NEG and node.args[0].op is Op.FLOOR_DIV:
        top, bottom = node.args[0].args
        yield apply(Op.CEIL, _unsigned(top) / _unsigned(bottom))


def _unsigned(product: Expr) -> Expr:
    if product.op is Op.MUL and product.args[0].op in (Op.MUL, Op.NEG):
        return product.with_args((_unsigned(product.args[0]), product.args[1]))
    return product.args[0] if product.op is Op.NEG else product


def _without_enums(node: Expr) -> Expr:
    """Writes an enum's member as its name where the other operand is a string, and otherwise as its number."""
    if node.op in (Op.ITE, Op.NAMED) or not any(it.op is Op.ENUM for arg in node.args for it in _outcomes(arg)):
        return node
    outcomes = [it for arg in node.args for it in _outcomes(arg) if it.op not in (Op.ITE, Op.NAMED, Op.ENUM)]
    by_name = any(sort_of(outcome) is Sort.TEXT for outcome in outcomes)

    def replace(part: Expr) -> Expr | None:
        return part.args[by_name] if part.op is Op.ENUM else None if part.op in (Op.ITE, Op.NAMED) else part

    return node.with_args(tuple(_without_cast(rewrite(arg, replace)) for arg in node.args))


def _outcomes(value: Expr) -> Iterator[Expr]:
    return postorder(value, children=lambda it: {Op.ITE: it.args[1:], Op.NAMED: it.args}.get(it.op, ()))


def _without_cast(value: Expr) -> Expr:
    """The input that was cast to an enum, in place of the choice between members that the cast was read as."""
    *_, last = (it for it in _outcomes(value) if it.op not in (Op.ITE, Op.NAMED))
    return last if last.op is Op.INPUT and surely(apply(Op.EQ, value, last)) else value
