"""Prints a single node as Python source that computes exactly. `python.py` assembles the module."""

import keyword
import re
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from typing import ClassVar

from checker.terms.domain import Number
from checker.terms.expr import Expr, Op
from checker.terms.loop import Ending
from checker.terms.printing.layout import Notation, Piece
from checker.terms.printing.numbers import spell
from checker.terms.printing.python_helpers import HELPERS, HOMES
from checker.terms.walk import unwrapped


def is_plain_name(name: str) -> bool:
    """Whether Python takes the name as it is: it folds `µ` into `μ`, for one."""
    reserved = keyword.iskeyword(name) or name == "__debug__"
    return name.isidentifier() and not reserved and unicodedata.is_normalized("NFKC", name)


class Python(Notation):
    """Keeps track of identifiers, so that a user's `min` or `lambda` clashes with nothing."""

    signs: ClassVar[Mapping[Op, str]] = {
        Op.ADD: " + ",
        Op.SUB: " - ",
        Op.MUL: " * ",
        Op.FLOOR_DIV: " // ",
        Op.MOD: " % ",
        Op.POW: " ** ",
        Op.NEG: "-",
        Op.BIT_AND: " & ",
        Op.BIT_OR: " | ",
        Op.BIT_XOR: " ^ ",
        Op.SHIFT_LEFT: " << ",
        Op.SHIFT_RIGHT: " >> ",
        Op.LT: " < ",
        Op.LE: " <= ",
        Op.GT: " > ",
        Op.GE: " >= ",
        Op.EQ: " == ",
        Op.NE: " != ",
        Op.NOT: "not ",
        Op.AND: " and ",
        Op.OR: " or ",
    }

    def __init__(self, names: Sequence[str]) -> None:
        self._taken = {name for name in names if is_plain_name(name)}
        self._counts: dict[str, int] = {}
        self._names = {name: name if is_plain_name(name) else self.fresh(name) for name in names}
        self._indices: dict[str, str] = {}
        self._tools: dict[str, str] = {}
        self.imports: set[str] = set()
        self.helpers: list[str] = []

    def fresh(self, wish: str) -> str:
        """An identifier that nothing else has."""
        stem = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", wish)).strip("_")
        if not is_plain_name(stem):
            stem = f"{stem}_" if keyword.iskeyword(stem) else "part"
        identifier = stem
        while identifier in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            identifier = f"{stem.rstrip('_')}_{self._counts[stem]}"
        self._taken.add(identifier)
        return identifier

    def tool(self, name: str) -> str:
        """The identifier of a builtin, an import or a helper, which the module then has."""
        if name not in self._tools:
            identifier = self._tools[name] = self.fresh(name)
            if name in HELPERS:
                source = re.sub(r"\$(\w+)", lambda used: self.tool(used[1]), HELPERS[name])
                self.helpers.append(textwrap.dedent(source).strip())
            elif identifier != name:
                self.imports.add(f"from {HOMES.get(name, 'builtins')} import {name} as {identifier}")
            elif name in HOMES:
                self.imports.add(f"from {HOMES[name]} import {name}")
        return self._tools[name]

    def index(self, name: str) -> str:
        if name not in self._indices:
            self._indices[name] = self.fresh(name)
        return self._indices[name]

    def piece(self, node: Expr, parts: Sequence[Piece]) -> Piece:
        match node.op:
            case Op.NAMED | Op.BRANCH:
                return parts[0]
            case Op.INDEX:
                return Piece(self.index(node.data))
            case Op.STATE:
                return Piece(self.index(node.data.name))
            case Op.LOOP:
                return self._loop(node.data, parts)
            case Op.PI:
                return self.call("Fraction", [Piece(self.tool("pi"))])
            case Op.GUARD:
                return self.choice([(parts[0], parts[1]), (self.call("no_value", []), None)])
            case Op.MEASURED | Op.BARE:
                return self._scaled(parts[0], node.data.scale if node.op is Op.MEASURED else 1 / node.data.scale)
            case Op.WRAP:
                return self.call("wrap", [parts[0], self.scalar(node.data.low), self.scalar(node.data.bits)])
            case Op.POW if not _is_count(node.args[1]):
                return self.call("power", parts)
            case Op.AND | Op.OR if any(not unwrapped(arg).op.is_condition for arg in node.args):
                return self.call("bool", [super().piece(node, parts)])
        return super().piece(node, parts)

    def operation(self, op: Op, parts: Sequence[Piece]) -> Piece:
        if op is Op.DIV:
            return self.call("Fraction", parts)
        if op.is_bitwise or op.is_shift:
            return super().operation(op, [it if it.text.isdigit() else self.call("int", [it]) for it in parts])
        if op is Op.SUM:
            term, index, first, last = parts
            values = self.call("through", [first, last])
            return self.call("sum", [Piece(f"{term.text} for {index.text} in {values.text}")])
        if op.is_extremum and len(parts) == 1:
            return parts[0]
        return super().operation(op, parts)

    def _loop(self, which: int | Ending, parts: Sequence[Piece]) -> Piece:
        if isinstance(which, Ending):
            return Piece(self.truth(which is Ending.HAS_VALUE))  # Where it has none, running it shows that.
        count = len(parts) // 3
        names, starts, steps = (", ".join(it.text for it in parts[n * count : (n + 1) * count]) for n in range(3))
        goes_on = self.operation(Op.AND, parts[-2:]).text
        functions = (Piece(f"lambda {names}: {goes_on}"), Piece(f"lambda {names}: [{steps}]"))
        return Piece(f"{self.call('run_loop', [*functions, Piece(f'[{starts}]')]).text}[{which}]")

    def _scaled(self, part: Piece, scale: Number) -> Piece:
        if scale == 1:
            return part
        if scale.numerator == 1:
            return self.operation(Op.DIV, [part, self.magnitude(scale.denominator)])
        return self.operation(Op.MUL, [part, self.magnitude(scale)])

    def call(self, function: str, parts: Sequence[Piece]) -> Piece:
        return super().call(self.tool(function), parts)

    def name(self, name: str) -> str:
        return self._names[name]

    def truth(self, value: bool) -> str:
        return str(value)

    def string(self, text: str) -> str:
        return repr(text)

    def magnitude(self, value: Number) -> Piece:
        digits, exponent, denominator = spell(value)
        if denominator:
            return self.call("Fraction", [Piece(digits), Piece(denominator)])
        if value.denominator > 1:
            return self.call("Fraction", [Piece(f'"{digits}e{exponent}"' if exponent else f'"{digits}"')])
        return Piece(f"{value.numerator:_}" if exponent else digits)


def _is_count(node: Expr) -> bool:
    return node.op is Op.LITERAL and isinstance(node.data, int) and node.data >= 0
