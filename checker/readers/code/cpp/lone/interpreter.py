"""Evaluate one formula of a C++ function on its own, in the types that its operands are declared with.

Nothing is run, so each operand is unknown unless `given` has it or it is a constant.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator, declared_by
from checker.readers.code.cpp.interpreter import Interpreter
from checker.readers.code.cpp.lone.arithmetic import Part, operands
from checker.readers.code.cpp.lone.formulas import Formula, Sight
from checker.readers.code.cpp.machine import Activation, Watch, unread
from checker.readers.code.cpp.names.entities import class_as_written
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.names.lookup import member, visible
from checker.readers.code.cpp.names.templates import template_parameters
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.numeric import BOOL, INT64
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.running import operators
from checker.readers.code.cpp.running.calls import NAME_KINDS
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.running.start_up import may_be_changed
from checker.readers.code.cpp.running.unreadable import declared_in
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import (
    UNTYPED,
    Array,
    Basic,
    Class,
    PointerTo,
    Type,
    UnknownType,
    arithmetic,
    referred,
)
from checker.readers.code.cpp.values import Num, Place
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Record, Value

# What `given` makes of an operand, which is to have this type.
Given = Callable[[Part, Type], Value | None]


class LoneInterpreter(Interpreter):
    def __init__(
        self, reader: EntryReader, unit: TranslationUnit, others: OtherFiles, given: Given = lambda *_: None
    ) -> None:
        watch = Watch(frozenset(), frozenset(), reader.run.create(Record()))
        super().__init__(reader, unit, watch, others, applies_given=False)
        self._given_value = given
        self._operands: dict[Node, Part] = {}
        self._constants: dict[object, tuple[Declarator, Type, Activation]] = {}

    def at(self, formula: Formula) -> AbstractContextManager[None]:
        """Stand where the formula does."""
        earlier, place = [formula.sight], formula.node.first
        while earlier[-1].outer:
            earlier.append(earlier[-1].outer)
        context = self.context
        for it in reversed(earlier):
            arm = it.declaration.first.undecided if it.declaration else None
            if not (arm and arm.hides_from(place.at)):
                is_sure = arm in (None, place.undecided, it.function.entity.node.first.undecided)
                entered = partial(self._entered, it, context, is_sure=is_sure)
                context = self.once((it, context.scope, is_sure), entered, context)
        return self.within(context)

    def value_of(self, formula: Formula) -> Value:
        with self.at(formula):
            self._operands |= {it.node: it for it in formula.operands}
            first, *others = (load(self, self.evaluate(it), it) for it in formula.sides)
            if not others:
                return first
            node = formula.node
            sign = node["operator"]
            return operators.binary(self, sign.text[:-1], first, others[0], node, node.around(sign))

    def argument(self, node: Node) -> Value:
        """The value of an expression inside an operand, read as a formula is."""
        self._operands |= {it.node: it for it in operands(node)}
        return self.evaluate(node)

    def evaluate(self, node: Node, is_read: bool = True) -> Value:
        part = None if self.context.typing else self._operands.get(without_brackets(node))
        if part is None:
            return super().evaluate(node, is_read)
        type_ = self.number_type(part)
        if type_ is None:
            return self.unknown(UNTYPED, Unread(node.at, f"`{part.node.written}` is no number"))
        value = self._given_value(part, type_) or self.constant(part.node)
        return value or self.unknown(type_, unread(part.node, "is unknown, as the function is not run"))

    def realize(self, found: Sequence[Entity], arguments: tuple[Any, ...] | None) -> Any:
        """Of a variable that is no constant number, only the type is known."""
        variable = next((it for it in found if it.kind is DeclarationKind.VARIABLE and not it.templates), None)
        if variable and not any(it.why for it in found):
            type_ = entity_type(self, variable)
            if may_be_changed(variable) or isinstance(referred(type_), Class | Array | PointerTo):
                return self._blank(type_)
        return super().realize(found, arguments)

    def number_type(self, operand: Part) -> Type | None:
        """The type in which the operand counts, or None if it is no number.

        A pointer or an iterator counts as the position of the element that it points to.
        """
        type_ = referred(self.static_type(operand.node))
        if operand.is_test:
            return type_ if arithmetic(type_) else BOOL
        if arithmetic(type_) or isinstance(type_, UnknownType):
            return type_
        is_iterator = isinstance(type_, Class) and member(self, type_, "iterator_category") is not None
        is_array = isinstance(type_, Array) and not type_.template
        return INT64 if is_iterator or is_array or isinstance(type_, PointerTo) or type_ is Basic.TEXT else None

    def constant(self, operand: Node) -> Value | None:
        """The value of a size, a limit or a named constant."""
        local = visible(self, operand.text) if operand.kind == "identifier" else None
        if isinstance(local, Place):
            return self._local_constant(local)
        is_limit = operand.kind == "call_expression" and operand.text.startswith("std::numeric_limits")
        if not (is_limit or operand.kind in (*NAME_KINDS, "sizeof_expression", "alignof_expression")):
            return None
        run = self.run
        with run.trial():
            ends = run.follow(run.state, lambda: load(self, self._as_written(operand, True), operand))
        value = ends[0].value if ends else None
        return value if isinstance(value, Num) and not run.unknowns.within(value.expr) else None

    def _local_constant(self, variable: Place) -> Value | None:
        # It is taken out meanwhile, since an initializer may name its own variable.
        if (found := self._constants.pop(variable.storage, None)) is None:
            return None
        declared, type_, context = found
        assert declared.value
        written = declared.value.named[0] if declared.value.kind.endswith("_list") else declared.value
        with self.within(context):
            is_constant = all(self.constant(it.node) for it in operands(written))
            value = convert(self, self.argument(written), type_, written) if is_constant else None
        self._constants[variable.storage] = found
        return value

    def _blank(self, type_: Type) -> Place:
        type_ = referred(type_)
        return self.memory.new(UNTYPED if type_ is Basic.AUTO else type_, destructor_handled=True)

    def _entered(self, sight: Sight, outer: Activation, *, is_sure: bool) -> Activation:
        """Unless it `is_sure`, the declaration stands under an undecided `#if` that the formula is not under."""
        if sight.declaration is None:
            return self._at_the_start(sight)
        node, context = sight.declaration, outer._replace(scope=BlockScope(outer.scope))
        with self.within(context):
            if node.kind == "identifier":  # It holds a statement that does not parse.
                context.scope.bound |= {it: self._blank(UNTYPED) for it in declared_in(node.first.holds or ())}
            elif node.kind == "lambda_capture_initializer":
                context.scope.bound[node["left"].text] = self._blank(self.static_type(node["right"]))
            elif node.kind not in ("declaration", "parameter_declaration", "for_range_loop"):
                self.unit.add_local(
                    node, context.scope, None if is_sure else getattr(node.first.undecided, "unread", None)
                )
            # The parser takes `f(x) = 0;` for a declaration.
            elif node.get("type") and node.get("declarator") and node["declarator"].first.text != "(":
                for declared in declared_by(node):
                    self._declare(declared, is_sure=is_sure)
        return context

    def _at_the_start(self, sight: Sight) -> Activation:
        function, entity = sight.function, sight.function.entity
        primary = function.owner.primary if function.owner else None
        owner = class_as_written(self, primary) if primary else None
        scope = BlockScope(owner if isinstance(owner, Class) else entity.scope, horizon=entity.order)
        context = Activation(scope, self._blank(owner) if isinstance(owner, Class) else None)
        with self.within(context):
            for parameter in template_parameters(entity):
                scope.bound[parameter.word] = UnknownType(parameter.word)
            values = [it.declared for each in filter(None, (primary, entity)) for it in template_parameters(each)]
            for declared in (*filter(None, values), *function.parameters):
                self._declare(replace(declared, value=None), is_sure=True)
        return context

    def _declare(self, declared: Declarator, *, is_sure: bool) -> None:
        if declared.name and declared.name.kind == "structured_binding_declarator":
            self.scope.bound |= {it.text: self._blank(UNTYPED) for it in declared.name.named}
            return
        type_, value = referred(self.declared_type(declared)) if is_sure else UNTYPED, declared.value
        if type_ is Basic.AUTO and declared.owner.kind == "for_range_loop":
            whole = self.static_type(declared.owner["right"])
            type_ = whole.element if isinstance(whole, Array) else UNTYPED
        elif value and (type_ is Basic.AUTO or (isinstance(type_, PointerTo) and type_.target is Basic.AUTO)):
            type_ = self.static_type(value.named[0] if value.kind.endswith("_list") and value.named else value)
        variable = self.scope.bound[declared.word] = self._blank(type_)
        has_one_value = value and (not value.kind.endswith("_list") or len(value.named) == 1)
        if has_one_value and declared.is_const and not declared.layers and arithmetic(type_):
            self._constants[variable.storage] = declared, type_, self.context
