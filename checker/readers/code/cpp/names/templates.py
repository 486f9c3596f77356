"""Deduce template parameters from types, fill in their defaults, and match specializations."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from checker.readers.code.cpp.declarators import Declarator, declared_by, name_parts, template_arguments, word_of
from checker.readers.code.cpp.machine import Activation, Machine, unread
from checker.readers.code.cpp.names.arguments import Argument, as_deduced
from checker.readers.code.cpp.names.index import TemplateInstance
from checker.readers.code.cpp.numeric import CHAR, UINT64, Numeric
from checker.readers.code.cpp.running.scalars import convert, fixed_value
from checker.readers.code.cpp.scopes import BlockScope, Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    Array,
    Basic,
    Class,
    Map,
    PointerTo,
    Qualified,
    ReferenceTo,
    Tuple,
    UnknownType,
    arithmetic,
    inner_types,
    is_known,
    is_same,
    unqualified,
    with_const,
)
from checker.readers.code.cpp.values import Initializer, Num, is_sketch
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import literal

Bindings = dict[str, Any]

_CONTAINERS = {
    **dict.fromkeys(("array", "vector", "initializer_list"), Array),
    **dict.fromkeys(("pair", "tuple"), Tuple),
    **dict.fromkeys(("map", "unordered_map", "set", "unordered_set"), Map),
}


class Parameter(NamedTuple):
    """`declared` is set for one that takes a value."""

    word: str
    default: Node | None
    declared: Declarator | None
    is_pack: bool


def template_parameters(entity: Entity) -> list[Parameter]:
    nodes = entity.templates[-1].named if entity.templates else []
    return [parameter_of(node, f"#{place}") for place, node in enumerate(nodes)]


def parameter_of(node: Node, unnamed: str = "") -> Parameter:
    if "type_parameter" not in node.kind and "template_parameter" not in node.kind:
        declared = declared_by(node)[0]
        return Parameter(declared.word or unnamed, declared.value, declared, declared.is_pack)
    default = node.get("default_type")
    names = [child for child in node.named if child.kind == "type_identifier" and child is not default]
    return Parameter(names[0].text if names else unnamed, default, None, "variadic" in node.kind)


def is_bare_reference(entity: Entity, parameter: Declarator) -> bool:
    """Whether a function's parameter is `T&` or `T&&` for one of its own template parameters."""
    written = parameter.owner.get("type")
    if written is None or parameter.is_const or len(parameter.layers) != 1 or not parameter.is_reference:
        return False
    return any(it.word == written.text for it in template_parameters(entity))


def is_forwarding(entity: Entity, parameter: Declarator) -> bool:
    return is_bare_reference(entity, parameter) and parameter.layers[0].first.text == "&&"


def is_for_one_instance(entity: Entity) -> bool:
    """Whether a member is defined as in `template <> const int Box<char>::size = 1`."""
    return isinstance(entity.scope, TemplateInstance) and not entity.scope.bound


def is_dependent(entity: Entity, node: Node) -> bool:
    words = {it.word for it in template_parameters(entity)}
    return any(token.text in words for token in node.tokens)


def identity(argument: Any) -> Hashable:
    """Equal for equal template arguments."""
    if isinstance(argument, Num):
        fixed = fixed_value(argument)
        return argument.expr if fixed is None else fixed, argument.type
    result: Hashable = argument
    return result


def is_settled(argument: Any) -> bool:
    """Whether a specialization can be chosen by this argument."""
    return fixed_value(argument) is not None if isinstance(argument, Value) else is_known(argument)


def is_same_argument(one: Any, other: Any) -> bool | None:
    if identity(one) == identity(other):
        return True
    if isinstance(one, Value) or isinstance(other, Value):
        return fixed_value(one) == fixed_value(other) if None not in map(fixed_value, (one, other)) else None
    return is_same(one, other)


class Deduction:
    """Finds the parameters of one template.

    It `has_clash` if the types cannot fit. Unless it `is_sure`, a compiler may succeed where it fails, or the reverse.
    """

    def __init__(self, m: Machine, entity: Entity, written: Sequence[Any] = ()) -> None:
        self._m, self._entity = m, entity
        self.parameters = template_parameters(entity)
        self.found: Bindings = {it.word: argument for it, argument in zip(self.parameters, written, strict=False)}
        self._open = {it.word for it in self.parameters} - self.found.keys()
        self._mentioned: set[str] = set()
        self.has_clash = len(written) > len(self.parameters) and not any(it.is_pack for it in self.parameters)
        self.is_sure = not entity.is_constrained

    def match_argument(self, parameter: Declarator, argument: Argument, is_suggestion: bool = False) -> None:
        """A value of the rule file is a suggestion: it converts to whatever the other arguments settle."""
        has_clash = self.has_clash
        self._mentioned |= {token.text for token in parameter.owner.tokens}
        if isinstance(argument.value, Initializer) and not is_sketch(argument.value):
            return
        actual = as_deduced(argument, parameter, is_forwarding(self._entity, parameter))
        if parameter.is_reference:
            self._match(replace(parameter, layers=parameter.layers[:-1]), actual)
        else:
            self._match(parameter, actual, decays=True)
        self.has_clash = has_clash if is_suggestion else self.has_clash

    def match_all(self, patterns: Sequence[Node], actuals: Sequence[Any]) -> None:
        for pattern, actual in zip(patterns, actuals, strict=False):
            self._mentioned |= {token.text for token in pattern.tokens}
            if pattern.kind == "type_descriptor":
                self._match(declared_by(pattern)[0], actual)
            else:
                self._bind(pattern.text, actual)

    def _match(self, pattern: Declarator, actual: Any, decays: bool = False) -> None:
        """Where the pattern `decays`, `T[]` is `T*`."""
        written = pattern.owner.get("type")
        if written is None or not any(token.text in self._open for token in pattern.owner.tokens):
            return
        if pattern.signature or any("function" in layer.kind for layer in pattern.layers):
            self.has_clash |= isinstance(unqualified(actual), Numeric | Class)
            return
        for layer in reversed(pattern.layers):
            actual = self._under(layer, actual, decays and layer is pattern.layers[-1])
            if actual is None:
                self.has_clash = True
                return
        if pattern.owner.says("const") and isinstance(actual, Qualified) and actual.is_certain:
            actual = actual.target
        self._bind(written.text, actual)
        last = name_parts(written)[-1]
        if (inner := template_arguments(last)) is not None:
            self._match_instance(word_of(last), inner, unqualified(actual))

    def _under(self, layer: Node, actual: Any, decays: bool) -> Any:
        """What a pointer, reference or array of this type holds. None if the type is no such thing."""
        core = PointerTo(CHAR, const=True) if unqualified(actual) is Basic.TEXT else unqualified(actual)
        if isinstance(core, UnknownType):
            return core
        if "reference" in layer.kind:
            return with_const(core.target, core.const) if isinstance(core, ReferenceTo) else None
        if isinstance(core, PointerTo) and (decays or "pointer" in layer.kind):
            return with_const(core.target, core.const)
        if not isinstance(core, Array) or core.template or "pointer" in layer.kind:
            self.is_sure &= is_known(actual)
            return None
        if (size := layer.get("size")) and core.length is not None:
            self._bind(size.text, Num(literal(core.length), UINT64))
        return replace(actual, target=core.element) if isinstance(actual, Qualified) else core.element

    def _match_instance(self, word: str, patterns: Sequence[Node], actual: Any) -> None:
        """For a pattern such as `Box<T>`, which a class that derives from a `Box` also fits."""
        if isinstance(actual, UnknownType):
            return self.match_all(patterns, [actual] * len(patterns))
        lineage = actual.lineage if isinstance(actual, Class) else []
        instance = next((it for it in reversed(lineage) if it.name == word and it.primary), None)
        is_container = isinstance(actual, _CONTAINERS.get(word, ()))
        if isinstance(actual, Array):
            is_container = actual.template == word.replace("initializer_list", "vector")
        if instance or is_container:
            return self.match_all(patterns, _arguments(instance or actual))
        if word in _CONTAINERS or word in self._m.unit.class_templates:
            self.has_clash = True
            self.is_sure &= not any(it.is_open for it in lineage)
        elif lineage or isinstance(actual, Array | Tuple):
            self.is_sure = False  # An alias may pass its arguments on in any way.
            self.match_all(patterns, _arguments(actual))
        return None

    def _bind(self, word: str, actual: Any) -> None:
        if word not in self._open:
            return
        earlier = self.found.setdefault(word, actual)
        same = is_same_argument(earlier, actual)
        self.has_clash |= same is False
        self.is_sure &= same is not None
        if isinstance(unqualified(earlier), UnknownType):
            self.found[word] = actual

    def complete(self, allows_pack: bool = False) -> BlockScope | None:
        """The scope that binds every parameter. None if one is left open, or `enable_if` rules the template out."""
        scope = TemplateInstance(self._entity)
        with self._m.within(Activation(scope)):
            for parameter in self.parameters:
                argument = None if self.has_clash else self._argument(parameter, allows_pack)
                if argument is None:
                    return None
                scope.bound[parameter.word] = argument
        return None if self.has_clash else scope

    def _argument(self, parameter: Parameter, allows_pack: bool) -> Any:
        m, (word, default, declared, is_pack) = self._m, parameter
        if is_pack and allows_pack and not declared and word not in self.found:
            return UnknownType(word)
        if is_pack or (word not in self.found and default is None):
            self.is_sure &= not is_pack and word not in self._mentioned
            return None
        argument = self.found[word] if default is None or word in self.found else self._default(default)
        type_ = m.declared_type(declared) if declared else argument
        if type_ is Basic.REJECTED:
            return None
        if declared is None:
            return None if isinstance(argument, Value) else argument
        self._note_substitution(declared.owner.get("type"), type_)
        if isinstance(argument, UnknownType) and argument.as_value and arithmetic(type_):
            return convert(m, argument.as_value, type_, declared.owner)
        if isinstance(argument, UnknownType):
            return m.unknown(type_, argument.why or unread(declared.name or declared.owner, "is not known"))
        if isinstance(argument, Value):
            return argument if type_ is Basic.AUTO else convert(m, argument, type_, declared.owner)
        # A concept, as in `template <std::integral T>`, is parsed as the type of a value.
        self.is_sure &= not isinstance(type_, UnknownType)
        return argument if isinstance(type_, UnknownType) else None

    def _default(self, node: Node) -> Any:
        found = self._m.named_type(node) if node.role == "default_type" else self._m.template_argument(node)
        self._note_substitution(node, found)
        return found

    def _note_substitution(self, node: Node | None, result: Any) -> None:
        """What cannot be read may also be invalid for these arguments, which rules the template out."""
        if node and is_dependent(self._entity, node):
            self.is_sure &= not isinstance(result, UnknownType | Opaque) and "decltype" not in node.text


def _arguments(actual: Any) -> Sequence[Any]:
    length = actual.length if isinstance(actual, Array) else None
    return [*inner_types(actual), *([] if length is None else [Num(literal(length), UINT64)])]


class TemplateFit(NamedTuple):
    """`fits` is None where that is not known."""

    fits: bool | None
    bound: Bindings


def match_arguments(
    m: Machine, entity: Entity, patterns: Sequence[Node], actuals: Sequence[Any], primary: Entity | None = None
) -> TemplateFit:
    """Whether a specialization's arguments are these, and for which parameters. `primary` has their defaults."""
    deduction = Deduction(m, entity)
    pairs = zip(patterns, actuals, strict=False)
    if any(it.says("const") and not it.get("declarator") and isinstance(actual, ReferenceTo) for it, actual in pairs):
        return TemplateFit(False, {})
    deduction.match_all(patterns, actuals)
    scope = deduction.complete()
    if scope is None:
        return TemplateFit(False if deduction.is_sure else None, {})
    with m.within(Activation(scope)):
        written = [m.template_argument(pattern) for pattern in patterns]
    if any(it is Basic.REJECTED for it in written):
        return TemplateFit(False, {})
    if primary and len(written) < len(actuals):
        whole = Deduction(m, primary, written).complete()
        if whole is None:
            return TemplateFit(None, {})
        written = list(whole.bound.values())
    sames = [is_same_argument(*pair) for pair in zip(written, actuals, strict=False)]
    is_sure = deduction.is_sure and None not in sames and not any("decltype" in it.text for it in patterns)
    return TemplateFit(False if False in sames else is_sure or None, scope.bound)
