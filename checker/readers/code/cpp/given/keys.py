"""Parse a key of `given` into the route to what it names, and convert its value to a C++ type."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from checker.design.declarations import GivenItems, GivenValue, Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.given.literals import given_value, pointer_to, stored, with_scalars
from checker.readers.code.cpp.given.widths import Widths
from checker.readers.code.cpp.literals import number_literal
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.numeric import BOOL, INT, INT64, Numeric, numeric_named
from checker.readers.code.cpp.running.arithmetic import is_within
from checker.readers.code.cpp.running.scalars import convert, fixed_value, load
from checker.readers.code.cpp.snippets import parse_snippet, syntax_key
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import PointerTo, Type, UnknownType, arithmetic
from checker.readers.code.cpp.values import OMITTED, Initializer, Num, Pointer
from checker.readers.code.values import Value
from checker.terms.expr import TRUE, Expr, Op, all_of, apply, negate
from checker.terms.location import Location


class Route(NamedTuple):
    """The way from a name to storage. A step is a field or an index: `p->dims[1]` has the steps 0, `dims` and 1.

    A step may also be the call of a shipped stub's getter, which leads to what that returns or points to.
    """

    root: Node
    steps: tuple[Node | int, ...] = ()
    is_member: bool = False

    @property
    def word(self) -> str:
        return last_word(self.root)

    @property
    def has_call(self) -> bool:
        return any(map(is_call, self.steps))


def is_call(step: Node | int) -> bool:
    return isinstance(step, Node) and step.kind == "call_expression"


def route_of(node: Node) -> Route | None:
    """None for an expression that does not always name the same storage, such as `f(x)` or `dims[i]`."""
    node = without_brackets(node)
    if node.kind in ("identifier", "qualified_identifier"):
        return Route(node)
    steps: tuple[Node | int, ...]
    if is_call(node) and node["function"].kind == "field_expression":
        steps, node = (node,), node["function"]
    elif node.kind == "field_expression" and node["argument"].kind == "this":
        return Route(node["field"], is_member=True)
    elif node.kind == "field_expression":
        steps = (node["field"],)
    elif node.kind == "pointer_expression" and node["operator"].text == "*":
        steps = ()
    elif node.kind == "subscript_expression" and (index := _literal_index(node["indices"])) is not None:
        steps = (index,)
    else:
        return None
    is_through_pointer = node.kind != "subscript_expression" and node["operator"].text != "."
    if is_through_pointer and not is_call(without_brackets(node["argument"])):
        steps = (0, *steps)
    owner = route_of(node["argument"])
    return owner and owner._replace(steps=(*owner.steps, *steps))


def _literal_index(indices: Node) -> int | None:
    is_literal = [index.kind for index in indices.named] == ["number_literal"]
    number = number_literal(indices.named[0].text) if is_literal else None
    return number.value if number and isinstance(number.value, int) else None


@dataclass(eq=False)
class GivenKey:
    """One line of `given`. `stated` is the type that the rule file gives it, and `parameters` are its key's."""

    m: Machine
    widths: Widths
    snippet: Snippet
    node: Node
    written: GivenValue
    stated: Numeric | None
    parameters: tuple[str, ...]

    @property
    def syntax(self) -> Hashable:
        return syntax_key(self.node)

    def note_use(self) -> None:
        self.m.reader.given(self.syntax)

    def value_in(self, type_: Type, at: Location, arguments: Mapping[str, Expr] | None = None) -> Value:
        """The value in that type. If the type is not known and none is stated, a number stays loose."""
        m, value = self.m, given_value(self.m, self.written, self.snippet.at, arguments)
        with m.within(m.context._replace(typing=False)):
            if isinstance(value, Initializer) and not arithmetic(type_):
                return self._object(value, type_, at)
            if isinstance(type_, PointerTo) and isinstance(value, Num | Pointer):
                return self._pointer(value, type_)
            target = type_ if arithmetic(type_) else self.stated
            return convert(m, value, target, self.node, at) if target else value

    def _object(self, value: Initializer, type_: Type, at: Location) -> Value:
        def typed(part: Value) -> Value:
            is_stated = self.stated and isinstance(part, Num) and part.type != BOOL
            return (
                convert(self.m, part, self.stated, self.node, at)
                if self.stated and is_stated
                else self.with_width(part, at)
            )

        is_tuple = isinstance(self.written, GivenItems) and self.written.is_tuple
        whole = with_scalars(value, typed) if isinstance(type_, UnknownType) else value
        assert isinstance(whole, Initializer)
        return load(self.m, stored(self.m, whole, type_, self.node, is_tuple=is_tuple), self.node)

    def _pointer(self, value: Num | Pointer, type_: PointerTo) -> Value:
        """A number is what the pointer points to. For a pointer to an object, a Boolean says whether there is one."""
        if isinstance(value, Pointer) or (value.type != BOOL and fixed_value(value) == 0):
            return Pointer(type_, is_null=TRUE)
        if value.type == BOOL and type_.target != BOOL:
            return replace(pointer_to(self.m, OMITTED, type_, self.node), is_null=negate(value.expr))
        return pointer_to(self.m, value, type_, self.node) if arithmetic(type_.target) else value

    def with_width(self, value: Value, at: Location) -> Value:
        """A loose integer, in the width that this reading tries for it."""
        if (
            not isinstance(value, Num)
            or not value.is_loose
            or value.type != INT64
            or not self._fits_32_bits(value.expr)
        ):
            return value
        return Num(value.expr, self.widths.of(self.snippet.text, at), is_loose=True)

    def _fits_32_bits(self, formula: Expr) -> bool:
        m, width = self.m, INT.width

        def is_proved() -> bool:
            fits = all_of(apply(Op.GE, formula, width.low), apply(Op.LE, formula, width.high))
            return m.run.effort.prove(fits, m.run.assumed)[0]

        return is_within(formula, width) or m.once((GivenKey, formula), is_proved, False)


def keys_of(m: Machine) -> list[GivenKey]:
    entry, widths = m.reader.entry, Widths(m.reader.candidates)
    return [
        GivenKey(
            m,
            widths,
            snippet,
            without_brackets(parse_snippet(m.unit, snippet)),
            written,
            _stated_type(entry.given_types.get(snippet.text)),
            entry.given_parameters.get(snippet.text, ()),
        )
        for snippet, written in entry.given
    ]


def _stated_type(written: Snippet | None) -> Numeric | None:
    if written is None:
        return None
    if type_ := numeric_named(written.text.strip().removeprefix("std::")):
        return type_
    message = f"`{written.text}` is not a built-in number type; write one such as `int32_t`, `size_t` or `float`"
    raise InvalidProject([Problem(written.at, message)])
