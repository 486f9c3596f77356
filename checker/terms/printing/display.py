"""Write an expression for people to read, leaving out its deepest parts if it is very large."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from checker.terms.expr import Expr, Op
from checker.terms.memo import per_run
from checker.terms.printing.layout import Level, Notation, Piece
from checker.terms.printing.view import Expand, View
from checker.terms.routine import compiled_loop
from checker.terms.walk import operands, postorder

MAX_SHOWN_NODES = 400


class _Place(NamedTuple):
    """A node, and how many more levels are shown below it."""

    node: Expr
    depth: int


class Display(Notation):
    ellipsis: ClassVar[str]

    def __init__(self, limit: int = MAX_SHOWN_NODES) -> None:
        self._limit = limit

    def write(self, expr: Expr, expand: Expand | None = None, marked: Expr | None = None) -> Piece:
        view = View(expand)
        shown_mark = marked and view(marked)

        def below(place: _Place) -> list[_Place]:
            return [_Place(view(arg), place.depth - 1) for arg in _shown_args(place.node)] if place.depth else []

        pieces: dict[_Place, Piece] = {}
        root = _Place(view(expr), _fitting_depth(expr, view, self._limit)[0])
        for place in postorder(root, children=below):  # type: ignore[type-var]
            if not place.depth and _shown_args(place.node):
                piece = Piece(self.ellipsis)
            else:
                piece = self.piece(place.node, [pieces[part] for part in below(place)])
            if place.node.op is Op.MEASURED:
                piece = self._measured(piece, view(place.node.args[0]), place.node.data.spelling)
            pieces[place] = self.mark(piece) if place.node is shown_mark else piece
        return pieces[root]

    def piece(self, node: Expr, parts: Sequence[Piece]) -> Piece:
        return parts[0] if node.op is Op.MEASURED else super().piece(node, parts)

    def _measured(self, piece: Piece, number: Expr, unit: str) -> Piece:
        if number.op is Op.LITERAL and piece.level >= Level.PRODUCT:
            return Piece(self.amount(piece.text, unit), Level.AMOUNT)
        return self.operation(Op.MUL, [piece, Piece(self.amount(self.scalar(1).text, unit), Level.AMOUNT)])

    def mark(self, piece: Piece) -> Piece:
        return piece

    @abstractmethod
    def amount(self, number: str, unit: str) -> str: ...


class Typeset(Display):
    """A notation in two dimensions, where a fraction, an exponent or a sum needs no brackets inside."""

    def operation(self, op: Op, parts: Sequence[Piece]) -> Piece:
        match op, parts:
            case Op.DIV, [top, bottom]:
                return Piece(self.fraction(top.text, bottom.text), Level.POWER)
            case Op.POW, [base, exponent]:
                return Piece(self.power(self.at_least(Level.ATOM, base), exponent.text), Level.POWER)
            case Op.SUM, [term, index, first, last]:
                return Piece(
                    self.series(self.at_least(Level.POWER, term), index.text, first.text, last.text), Level.BITS
                )
        return super().operation(op, parts)

    @abstractmethod
    def fraction(self, top: str, bottom: str) -> str: ...

    @abstractmethod
    def power(self, base: str, exponent: str) -> str: ...

    @abstractmethod
    def series(self, term: str, index: str, first: str, last: str) -> str: ...


def fits(expr: Expr, expand: Expand | None = None, limit: int = MAX_SHOWN_NODES) -> bool:
    """Whether the expression is shown whole."""
    return _fitting_depth(expr, View(expand), limit)[1]


def _shown_args(node: Expr) -> tuple[Expr, ...]:
    if node.op is Op.LOOP:
        return _loop_inputs(node)
    return () if node.op is Op.NAMED else node.args


@per_run
def _loop_inputs(loop: Expr) -> tuple[Expr, ...]:
    """A loop is shown as a function of the inputs that it reads."""
    nodes = postorder(*compiled_loop(loop)[1], children=operands)
    return tuple({node.data.name: node for node in nodes if node.op is Op.INPUT}.values())


def _fitting_depth(expr: Expr, view: View, limit: int) -> tuple[int, bool]:
    """How many levels below the root fit, counting a shared part each time, and whether that is all of them."""
    level, size, depth = Counter([view(expr)]), 1, 0
    while True:
        below: Counter[Expr] = Counter()
        for node, times in level.items():
            for arg in _shown_args(node):
                below[view(arg)] += times
        size += below.total()
        if not below or size > limit:
            return depth, not below
        level, depth = below, depth + 1
