"""Decides precedence and brackets for every output notation. A subclass only says how each construct is spelled."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from typing import ClassVar, NamedTuple

from checker.terms.domain import Number, Scalar
from checker.terms.expr import Expr, Op


class Level(IntEnum):
    """How tightly a piece holds together, loosest first."""

    CHOICE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    BITS = auto()
    SUM = auto()
    AMOUNT = auto()  # `128 MiB`: next to `/` or `·`, what follows could be taken for more of the unit
    QUOTIENT = auto()  # `a/b·c` is correct, but easily misread
    PRODUCT = auto()
    SIGN = auto()
    POWER = auto()
    ATOM = auto()


class Piece(NamedTuple):
    """`arms` are the (value, condition) pairs of a choice; `chain`, the operands and signs of a rising comparison."""

    text: str
    level: Level = Level.ATOM
    arms: tuple[tuple["Piece", "Piece | None"], ...] = ()
    chain: tuple[str, ...] = ()


Arms = Sequence[tuple[Piece, Piece | None]]

_BITS = (Level.BITS, Level.PRODUCT, Level.PRODUCT)
# The level of the result, and the least that the first and the later operands need to go without brackets.
_INFIX: dict[Op, tuple[Level, Level, Level]] = {
    Op.OR: (Level.OR, Level.NOT, Level.NOT),
    Op.AND: (Level.AND, Level.AND, Level.AND),
    **{op: (Level.COMPARISON, Level.SUM, Level.SUM) for op in Op if op.is_comparison},
    **{op: _BITS for op in Op if op.is_bitwise or op.is_shift},
    Op.ADD: (Level.SUM, Level.SUM, Level.SUM),
    Op.SUB: (Level.SUM, Level.SUM, Level.AMOUNT),
    Op.MUL: (Level.PRODUCT, Level.PRODUCT, Level.PRODUCT),
    Op.DIV: (Level.QUOTIENT, Level.PRODUCT, Level.POWER),
    Op.FLOOR_DIV: (Level.QUOTIENT, Level.PRODUCT, Level.POWER),
    Op.MOD: (Level.QUOTIENT, Level.SIGN, Level.POWER),
    Op.POW: (Level.POWER, Level.ATOM, Level.ATOM),
}
_PREFIX = {Op.NEG: (Level.SIGN, Level.POWER), Op.NOT: (Level.NOT, Level.ATOM)}


class Notation(ABC):
    """Spells one node, given its operands."""

    signs: ClassVar[Mapping[Op, str]]
    brackets: ClassVar[tuple[str, str]] = ("(", ")")
    fences: ClassVar[Mapping[Op, tuple[str, str]]] = {}

    def piece(self, node: Expr, parts: Sequence[Piece]) -> Piece:
        match node.op:
            case Op.LITERAL:
                return self.scalar(node.data)
            case Op.PI:
                return Piece(self.signs[Op.PI])
            case Op.INPUT | Op.UNKNOWN:
                return Piece(self.name(node.data.name))
            case Op.STATE:
                return Piece(self.name(node.data.name.lstrip("@").partition("@")[0]))
            case Op.INDEX | Op.REF | Op.NAMED:
                return Piece(self.name(node.data))
            case Op.ITE:
                return self.choice(((parts[1], parts[0]), *(parts[2].arms or [(parts[2], None)])))
        return self.operation(node.op, parts)

    def operation(self, op: Op, parts: Sequence[Piece]) -> Piece:
        if op is Op.AND and len(parts) == 2 and parts[0].chain and parts[0].chain[-1:] == parts[1].chain[:1]:
            return Piece(self.row("".join(parts[0].chain + parts[1].chain[1:])), Level.COMPARISON)
        if op in _INFIX:
            level, first, later = _INFIX[op]
            operands = [self.at_least(first, parts[0]), *(self._later(later, part) for part in parts[1:])]
            chain = (operands[0], self.signs[op], operands[1]) if op in (Op.LT, Op.LE) else ()
            return Piece(self.row(self.signs[op].join(operands)), level, chain=chain)
        if op in _PREFIX:
            level, operand = _PREFIX[op]
            return Piece(self.row(self.signs[op] + self.at_least(operand, parts[0])), level)
        if op in self.fences:
            return Piece(self.row(parts[0].text.join(self.fences[op])))
        return self.call(op.name.lower(), parts)

    def at_least(self, level: Level, part: Piece) -> str:
        return part.text if part.level >= level else self.row(part.text.join(self.brackets))

    def _later(self, level: Level, part: Piece) -> str:
        return self.at_least(Level.ATOM if part.level is Level.SIGN and level > Level.SUM else level, part)

    def scalar(self, value: Scalar) -> Piece:
        if isinstance(value, str):
            return Piece(self.string(value))
        if isinstance(value, bool):
            return Piece(self.truth(value))
        magnitude = self.magnitude(max(value, -value))
        if value >= 0:
            return magnitude
        return Piece(self.row(self.signs[Op.NEG] + magnitude.text), min(Level.SIGN, magnitude.level))

    def choice(self, arms: Arms) -> Piece:
        """Python's `a if c else b`."""
        texts = [
            self.at_least(Level.OR, value) + (f" if {self.at_least(Level.OR, condition)}" if condition else "")
            for value, condition in arms
        ]
        return Piece(" else ".join(texts), Level.CHOICE, tuple(arms))

    def call(self, function: str, parts: Sequence[Piece]) -> Piece:
        return Piece(f"{function}({', '.join(part.text for part in parts)})")

    def truth(self, value: bool) -> str:
        return self.name(str(value))

    def row(self, text: str) -> str:
        """Several things in a line, as one."""
        return text

    @abstractmethod
    def name(self, name: str) -> str: ...

    @abstractmethod
    def string(self, text: str) -> str: ...

    @abstractmethod
    def magnitude(self, value: Number) -> Piece: ...
