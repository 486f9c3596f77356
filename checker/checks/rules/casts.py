"""Python turns conditions into numbers, and numbers into conditions, unasked. Either can hide a branch."""

from checker.checks.jumps.branches import is_flag
from checker.checks.jumps.rounding import plain
from checker.terms.expr import COMPARISONS, Expr, Op, apply
from checker.terms.walk import postorder, rewrite, written_inputs

_WRAPPERS = frozenset({Op.NAMED, Op.BRANCH, Op.GUARD, Op.WRAP, Op.MEASURED, Op.BARE})
_ON_TRUTHS = frozenset({Op.BRANCH, Op.NOT, Op.AND, Op.OR})
_NOT_ON_NUMBERS = _WRAPPERS | _ON_TRUTHS | COMPARISONS | {Op.ITE, Op.ENUM}
# The search for branches finds the conditions among these operations' own operands.
_SEARCHED = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.NEG, Op.POW, Op.FLOOR_DIV, Op.MIN, Op.MAX, Op.SHIFT_LEFT})


def with_casts(value: Expr) -> Expr:
    """The same value, with `+ 0` on each condition that is counted and `!= 0` on each real number that is tested."""
    counted: dict[Expr, Expr] = {}

    def finish(node: Expr, copy: Expr) -> Expr:
        if node.op in _ON_TRUTHS:
            return copy.with_args(tuple(map(_tested, copy.args)))
        if node.op in _NOT_ON_NUMBERS:
            return copy
        found = node.op in _SEARCHED
        return copy.with_args(tuple(arg if found and is_flag(arg) else _counted(arg, counted) for arg in copy.args))

    return _counted(rewrite(value, finish=finish), counted)


def _counted(value: Expr, done: dict[Expr, Expr]) -> Expr:
    def outcomes(node: Expr) -> tuple[Expr, ...]:
        if node in done or is_flag(node):
            return ()
        return node.args[1:] if node.op is Op.ITE else node.args[:1] if node.op in _WRAPPERS else ()

    for node in postorder(value, children=outcomes):
        if node not in done:
            inner = outcomes(node)
            first = int(node.op is Op.ITE)
            args = (*node.args[:first], *(done[arg] for arg in inner), *node.args[first + len(inner) :])
            done[node] = node + 0 if is_flag(node) else node.with_args(args)
    return done[value]


def _tested(value: Expr) -> Expr:
    """A limit along a real input is taken at each comparison."""
    if _may_be_no_number(value) or not any(domain.is_real for domain in written_inputs(value).values()):
        return value
    return apply(Op.NE, value, 0, at=value.at)


def _may_be_no_number(value: Expr) -> bool:
    if is_flag(value):
        return True
    ends = postorder(plain(value), children=lambda node: map(plain, node.args[1:]) if node.op is Op.ITE else ())
    return any(_is_word(node) for node in ends)


def _is_word(node: Expr) -> bool:
    written = node.data.domain.smallest if node.op is Op.INPUT else node.data if node.op is Op.LITERAL else None
    return node.op is Op.ENUM or isinstance(written, str)
