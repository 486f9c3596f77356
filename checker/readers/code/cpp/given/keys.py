"""Parse a key of `given` into the route to what it names, and convert its value to a C++ type."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from checker.design.claims import Unread
from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.given.widths import Widths
from checker.readers.code.cpp.literals import number_literal
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.numeric import INT, INT64, Numeric, numeric_named
from checker.readers.code.cpp.running.arithmetic import is_within
from checker.readers.code.cpp.running.scalars import convert, loose
from checker.readers.code.cpp.snippets import parse_snippet, syntax_key
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import Type, arithmetic
from checker.readers.code.cpp.values import Num
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import Expr, Op, all_of, apply
from checker.terms.location import Location


class Route(NamedTuple):
    """The way from a name to storage. A step is a field or an index: `p->dims[1]` has the steps 0, `dims` and 1."""

    root: Node
    steps: tuple[Node | int, ...] = ()
    is_member: bool = False

    @property
    def word(self) -> str:
        return last_word(self.root)


def route_of(node: Node) -> Route | None:
    """None for an expression that does not always name the same storage, such as a call or `dims[i]`."""
    node = without_brackets(node)
    if node.kind in ("identifier", "qualified_identifier"):
        return Route(node)
    steps: tuple[Node | int, ...]
    if node.kind == "field_expression":
        if node["argument"].kind == "this":
            return Route(node["field"], is_member=True)
        steps = (0, node["field"]) if node["operator"].text == "->" else (node["field"],)
    elif node.kind == "pointer_expression" and node["operator"].text == "*":
        steps = (0,)
    elif node.kind == "subscript_expression" and (index := _literal_index(node["indices"])) is not None:
        steps = (index,)
    else:
        return None
    owner = route_of(node["argument"])
    return owner and owner._replace(steps=(*owner.steps, *steps))


def _literal_index(indices: Node) -> int | None:
    is_literal = [index.kind for index in indices.named] == ["number_literal"]
    number = number_literal(indices.named[0].text) if is_literal else None
    return number.value if number and isinstance(number.value, int) else None


@dataclass(eq=False)
class GivenKey:
    """One line of `given`. `stated` is the type that the rule file gives it."""

    m: Machine
    widths: Widths
    snippet: Snippet
    node: Node
    formula: Expr | Opaque
    stated: Numeric | None

    @property
    def syntax(self) -> Hashable:
        return syntax_key(self.node)

    def note_use(self) -> None:
        self.m.reader.given(self.syntax)

    def value_in(self, type_: Type, at: Location) -> Value:
        """The value in that type. If the type is not known and none is stated, it stays loose."""
        m, target = self.m, type_ if arithmetic(type_) else self.stated
        with m.within(m.context._replace(typing=False)):
            return convert(m, loose(self.formula), target, self.node, at) if target else loose(self.formula)

    def with_width(self, value: Value, at: Location) -> Value:
        """A loose integer, in the width that this reading tries for it."""
        if not isinstance(value, Num) or not value.is_loose or value.type != INT64 or not self._fits_32_bits():
            return value
        return Num(value.expr, self.widths.of(self.snippet.text, at), is_loose=True)

    def _fits_32_bits(self) -> bool:
        m, formula, width = self.m, self.formula, INT.width
        assert isinstance(formula, Expr)

        def is_proved() -> bool:
            fits = all_of(apply(Op.GE, formula, width.low), apply(Op.LE, formula, width.high))
            return m.run.effort.prove(fits, m.run.assumed)[0]

        return is_within(formula, width) or m.once((GivenKey, self), is_proved, False)


def keys_of(m: Machine) -> list[GivenKey]:
    entry, widths = m.reader.entry, Widths(m.reader.candidates)
    return [
        GivenKey(
            m,
            widths,
            snippet,
            without_brackets(parse_snippet(m.unit, snippet)),
            m.reader.model.resolve(formula) or Opaque(Unread(snippet.at, "this formula has no value in the rule file")),
            _stated_type(entry.given_types.get(snippet.text)),
        )
        for snippet, formula in entry.given
    ]


def _stated_type(written: Snippet | None) -> Numeric | None:
    if written is None:
        return None
    if type_ := numeric_named(written.text.strip().removeprefix("std::")):
        return type_
    message = f"`{written.text}` is not a built-in number type; write one such as `int32_t`, `size_t` or `float`"
    raise InvalidProject([Problem(written.at, message)])
