"""Build the scope of a lone formula from the declarations in sight of it. A variable has only its type."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.lone.assigned import only_value
from checker.readers.code.cpp.lone.formulas import Sight
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.entities import class_as_written
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.names.signatures import parameter_types
from checker.readers.code.cpp.names.templates import Parameter, template_parameters
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.running.unreadable import declared_in
from checker.readers.code.cpp.scopes import BlockScope
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Array,
    Basic,
    Class,
    Map,
    PointerTo,
    Tuple,
    Type,
    UnknownType,
    arithmetic,
    decayed,
    referred,
)
from checker.readers.code.cpp.values import Place


class Constant(NamedTuple):
    """A `const` local, which is a constant if only constants go into it."""

    value: Node
    type: Type
    context: Activation


def blank(m: Machine, type_: Type) -> Place:
    type_ = referred(type_)
    return m.memory.new(UNTYPED if type_ is Basic.AUTO else type_, destructor_handled=True)


class Surroundings:
    """`constants` has the `const` locals by their storage."""

    def __init__(self, m: Machine) -> None:
        self._m, self._outside = m, m.context
        self.constants: dict[object, Constant] = {}

    def of(self, node: Node, sight: Sight) -> Activation:
        earlier, place = [sight], node.first
        while earlier[-1].outer:
            earlier.append(earlier[-1].outer)
        context = self._outside
        for it in reversed(earlier):
            arm = it.declaration.first.undecided if it.declaration else None
            if not (arm and arm.hides_from(place.at)):
                is_sure = arm in (None, place.undecided, it.function.entity.node.first.undecided)
                entered = partial(self._entered, it, context, is_sure=is_sure)
                context = self._m.once((it, context.scope, is_sure), entered, context)
        return context

    def _entered(self, sight: Sight, outer: Activation, *, is_sure: bool) -> Activation:
        """Unless it `is_sure`, the declaration stands under an undecided `#if` that the formula is not under."""
        if sight.declaration is None:
            return self._at_the_start(sight)
        m, node, context = self._m, sight.declaration, outer._replace(scope=BlockScope(outer.scope))
        with m.within(context):
            if sight.declared:
                self._declare(sight.declared, is_sure=is_sure)
            elif sight.hidden or node.kind == "identifier":  # The latter holds a statement that does not parse.
                context.scope.bound |= {
                    it: blank(m, UNTYPED) for it in sight.hidden or declared_in(node.first.holds or ())
                }
            elif node.kind == "lambda_capture_specifier":
                self._capture(node)
            elif node.kind == "template_parameter_list":
                self._declare_parameters(template_parameters(replace(sight.function.entity, templates=(node,))))
            else:
                why = None if is_sure else getattr(node.first.undecided, "unread", None)
                m.unit.add_local(node, context.scope, why)
        return context

    def _at_the_start(self, sight: Sight) -> Activation:
        m, function, entity = self._m, sight.function, sight.function.entity
        primary = function.owner.primary if function.owner else None
        owner = class_as_written(m, primary) if primary else None
        scope = BlockScope(owner if isinstance(owner, Class) else entity.scope, horizon=entity.order)
        context = Activation(scope, blank(m, owner) if isinstance(owner, Class) else None)
        with m.within(context):
            self._declare_parameters(it for it in (template_parameters(primary) if primary else ()) if it.declared)
            for each in entity.templates:  # A member that is defined outside its class names the class's anew.
                self._declare_parameters(template_parameters(replace(entity, templates=(each,))))
            for declared in function.parameters:
                self._declare(declared, is_sure=True)
        return context

    def _capture(self, captures: Node) -> None:
        """All the initializers are read outside the lambda, so none sees another."""
        m, own = self._m, [it for it in captures.named if it.kind == "lambda_capture_initializer"]
        for capture, type_ in [(it, m.static_type(it["right"])) for it in own]:
            m.scope.bound[capture["left"].text] = blank(m, type_ if capture.first.text == "&" else decayed(type_))

    def _declare_parameters(self, parameters: Iterable[Parameter]) -> None:
        for it in parameters:
            if it.declared:
                self._declare(it.declared, is_sure=True)
            else:
                self._m.scope.bound[it.word] = UnknownType(it.word)

    def _declare(self, declared: Declarator, *, is_sure: bool) -> None:
        m, name = self._m, declared.name
        if name is None or not self._is_a_declaration(declared):
            return
        type_ = self._type_of(declared) if is_sure and not declared.is_pack else UNTYPED
        if name.kind == "structured_binding_declarator":
            parts = self._parts_of(type_, len(name.named))
            m.scope.bound |= {it.text: blank(m, part) for it, part in zip(name.named, parts, strict=True)}
            return
        variable = m.scope.bound[declared.word] = blank(m, type_)
        value = only_value(declared) if declared.owner.kind == "declaration" else None
        if value and declared.is_const and not declared.layers and arithmetic(type_):
            self.constants[variable.storage] = Constant(value, type_, m.context)

    def _is_a_declaration(self, declared: Declarator) -> bool:
        """The parser takes `f(x) = 0;` for one."""
        written, first = declared.owner.get("type"), declared.owner.get("declarator")
        if written is None or first is None:
            return False
        is_plain = first.first.text != "(" or written.kind.endswith(("primitive_type", "type_specifier"))
        return is_plain or "parameter" in declared.owner.kind or isinstance(resolve(self._m, written), Type)

    def _type_of(self, declared: Declarator) -> Type:
        m, value = self._m, only_value(declared)
        if "parameter" in declared.owner.kind:
            return referred(parameter_types(m, [declared])[0])
        type_ = referred(m.declared_type(declared))
        is_exact = declared.owner["type"].joined == "decltype(auto)"
        if not (is_exact or type_ is Basic.AUTO or (isinstance(type_, PointerTo) and type_.target is Basic.AUTO)):
            return type_
        if declared.owner.kind == "for_range_loop":
            found = self._element_of(declared.owner["right"])
        else:
            found = m.static_type(value) if value else UNTYPED
        is_unpacked = declared.name is not None and declared.name.kind == "structured_binding_declarator"
        return referred(found) if is_exact or is_unpacked or declared.is_reference else decayed(found)

    def _element_of(self, collection: Node) -> Type:
        if collection.kind == "initializer_list":
            return self._m.static_type(collection.named[0]) if collection.named else UNTYPED
        whole = referred(self._m.static_type(collection))
        return whole.element if isinstance(whole, Array) else whole.row if isinstance(whole, Map) else UNTYPED

    def _parts_of(self, whole: Type, count: int) -> list[Type]:
        parts: list[Type] = []
        if isinstance(whole, Tuple):
            parts = list(whole.parts)
        elif isinstance(whole, Array):
            parts = [whole.element] * count
        elif isinstance(whole, Class) and not (whole.bases or whole.is_open or "get" in whole.entities):
            parts = [entity_type(self._m, it) for it in whole.fields]
        return parts if len(parts) == count else [UNTYPED] * count
