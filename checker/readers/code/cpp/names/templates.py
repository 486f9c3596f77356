"""Template parameters: deduce them from types, and fill in their defaults."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from checker.readers.code.cpp.declarators import Declared, declared_by, name_parts, template_arguments
from checker.readers.code.cpp.machine import Context, Machine, unread
from checker.readers.code.cpp.numeric import UINT64
from checker.readers.code.cpp.running.scalars import convert, fixed_value
from checker.readers.code.cpp.scopes import Block, Entity, block_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Basic, Class, PointerTo, Tuple, UnknownType
from checker.readers.code.cpp.values import Num
from checker.readers.code.values import Value
from checker.terms.expr import literal

Bindings = dict[str, Any]


class Parameter(NamedTuple):
    """`declared` is set for one that takes a value."""

    word: str
    default: Node | None
    declared: Declared | None
    is_pack: bool


def template_parameters(entity: Entity) -> list[Parameter]:
    nodes = entity.templates[-1].named if entity.templates else []
    return [_parameter(node, f"#{place}") for place, node in enumerate(nodes)]


def _parameter(node: Node, unnamed: str) -> Parameter:
    if "type_parameter" not in node.kind and "template_parameter" not in node.kind:
        declared = declared_by(node)[0]
        return Parameter(declared.word or unnamed, declared.value, declared, declared.is_pack)
    default = node.get("default_type")
    names = [child for child in node.named if child.kind == "type_identifier" and child is not default]
    return Parameter(names[0].text if names else unnamed, default, None, "variadic" in node.kind)


def identity(argument: Any) -> Hashable:
    """Equal for equal template arguments."""
    if isinstance(argument, Num):
        fixed = fixed_value(argument)
        return argument.expr if fixed is None else fixed
    result: Hashable = argument
    return result


def is_settled(argument: Any) -> bool:
    """Whether a specialization can be chosen by this argument."""
    return fixed_value(argument) is not None if isinstance(argument, Value) else not isinstance(argument, UnknownType)


class Deduction:
    """Finds the parameters of one template. It `has_clash` if two arguments disagree on one."""

    def __init__(self, m: Machine, entity: Entity, written: Sequence[Any] = ()) -> None:
        self._m, self._entity = m, entity
        self.parameters = template_parameters(entity)
        self.found: Bindings = {it.word: argument for it, argument in zip(self.parameters, written, strict=False)}
        self._open = {it.word for it in self.parameters} - self.found.keys()
        self.has_clash = False

    def match(self, pattern: Declared, actual: Any) -> None:
        for layer in reversed(pattern.layers):
            if layer.kind.endswith("reference_declarator"):
                continue
            if isinstance(actual, Array):
                if (size := layer.get("size")) and actual.length is not None:
                    self._bind(size.text, Num(literal(actual.length), UINT64))
                actual = actual.element
            elif isinstance(actual, PointerTo):
                actual = actual.target
            elif not isinstance(actual, UnknownType):
                return
        written = pattern.owner.get("type")
        if written is None:
            return
        self._bind(written.text, actual)
        inner = template_arguments(name_parts(written)[-1])
        if inner is not None:
            self.match_all(inner, [actual] * len(inner) if isinstance(actual, UnknownType) else _arguments(actual))

    def match_all(self, patterns: Sequence[Node], actuals: Sequence[Any]) -> None:
        for pattern, actual in zip(patterns, actuals, strict=False):
            if pattern.kind == "type_descriptor":
                self.match(declared_by(pattern)[0], actual)
            else:
                self._bind(pattern.text, actual)

    def suggest(self, pattern: Declared, actual: Any) -> None:
        """For a value of the rule file, which converts to whatever the other arguments settle."""
        has_clash = self.has_clash
        self.match(pattern, actual)
        self.has_clash = has_clash

    def _bind(self, word: str, actual: Any) -> None:
        if word not in self._open:
            return
        earlier = self.found.setdefault(word, actual)
        if isinstance(earlier, UnknownType):
            self.found[word] = actual
        elif not isinstance(actual, UnknownType):
            self.has_clash |= identity(earlier) != identity(actual)

    def complete(self, allows_pack: bool = False) -> Block | None:
        """The scope that binds every parameter. None if one is left open, or `enable_if` rules the template out."""
        m, scope = self._m, block_of(self._entity)
        with m.within(Context(scope)):
            for word, default, declared, is_pack in self.parameters:
                if is_pack and allows_pack and not declared and word not in self.found:
                    scope.bound[word] = UnknownType(word)
                    continue
                if is_pack or (word not in self.found and default is None):
                    return None
                argument = self.found[word] if default is None or word in self.found else self._default(default)
                type_ = m.declared_type(declared) if declared else argument
                if type_ is Basic.REJECTED:
                    return None
                if declared and isinstance(argument, UnknownType):
                    argument = m.unknown(type_, argument.why or unread(declared.name or declared.owner, "is not known"))
                elif declared and type_ is not Basic.AUTO and isinstance(argument, Value):
                    argument = convert(m, argument, type_, declared.owner)
                elif bool(declared) != isinstance(argument, Value):
                    return None
                scope.bound[word] = argument
        return scope

    def _default(self, node: Node) -> Any:
        return self._m.named_type(node) if node.role == "default_type" else self._m.template_argument(node)


def _arguments(actual: Any) -> Sequence[Any]:
    if isinstance(actual, Array):
        return [actual.element, *([] if actual.length is None else [Num(literal(actual.length), UINT64)])]
    if isinstance(actual, Tuple):
        return actual.parts
    return actual.arguments if isinstance(actual, Class) else ()


def match_arguments(m: Machine, entity: Entity, patterns: Sequence[Node], actuals: Sequence[Any]) -> Bindings | None:
    """The parameters with which a specialization's arguments are these."""
    if any(pattern.says("const") and not pattern.get("declarator") for pattern in patterns):
        return None
    deduction = Deduction(m, entity)
    deduction.match_all(patterns, actuals)
    scope = None if deduction.has_clash else deduction.complete()
    if scope is None:
        return None
    with m.within(Context(scope)):
        pairs = zip(patterns, actuals, strict=False)
        fits = all(identity(m.template_argument(pattern)) == identity(actual) for pattern, actual in pairs)
    return scope.bound if fits else None
