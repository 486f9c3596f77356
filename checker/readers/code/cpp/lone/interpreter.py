"""Evaluate one formula of a C++ function on its own, in the types that its operands are declared with.

Nothing is run, so each operand is unknown unless `given` has it, it is a constant, or it is sure to hold a formula.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.interpreter import Interpreter
from checker.readers.code.cpp.lone.arithmetic import Part, casts, operands
from checker.readers.code.cpp.lone.assigned import Assignment, Assignments
from checker.readers.code.cpp.lone.formulas import Formula, Formulas, Sight
from checker.readers.code.cpp.lone.sight import Surroundings, blank
from checker.readers.code.cpp.machine import Watch, unread
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.names.lookup import member, visible
from checker.readers.code.cpp.names.written_types import entity_type
from checker.readers.code.cpp.numeric import BOOL, INT64, Numeric
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.running import operators
from checker.readers.code.cpp.running.calls import NAME_KINDS
from checker.readers.code.cpp.running.initialization import with_name
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.running.start_up import may_be_changed
from checker.readers.code.cpp.scopes import DeclarationKind, Entity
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
from checker.readers.code.cpp.values import Num, Place, type_of
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Record, Value

# What `given` makes of an operand, which is to have this type.
Given = Callable[[Part, Type], Value | None]


class LoneInterpreter(Interpreter):
    def __init__(
        self,
        reader: EntryReader,
        unit: TranslationUnit,
        others: OtherFiles,
        formulas: Formulas,
        given: Given = lambda *_: None,
    ) -> None:
        watch = Watch(frozenset(), frozenset(), reader.run.create(Record()))
        super().__init__(reader, unit, watch, others, applies_given=False)
        self._given_value = given
        self._operands: dict[Node, Part] = {}
        self._assignments = Assignments(formulas, self._has_storage)
        self._assigned: dict[Node, Assignment] = {}
        self._values: dict[Node, Value] = {}  # of the assignments that were read
        self._surroundings = Surroundings(self)
        self._followed: set[Node] = set()  # the operands of `->`, `*` and `[]`

    def at(self, node: Node, sight: Sight) -> AbstractContextManager[None]:
        """Stand where the node does."""
        return self.within(self._surroundings.of(node, sight))

    def value_of(self, formula: Formula) -> Value:
        with self.at(formula.node, formula.sight):
            self._assigned |= self._assignments.of(formula)
            self._operands |= {it.node: it for it in formula.operands}
            if address := self._address_in(formula):
                return self.unknown(UNTYPED, Unread(address.at, f"`{address.written}` is an address, and no position"))
            first, *others = (load(self, self.evaluate(it), it) for it in formula.sides)
            if not others:
                return first
            node = formula.node
            sign = node["operator"]
            return operators.binary(self, sign.text[:-1], first, others[0], node, node.around(sign))

    def _address_in(self, formula: Formula) -> Node | None:
        """Arithmetic on a pointer that is then cast to a number, and so counts in bytes."""
        moved = (it for side in formula.sides for it in casts(side) if it not in self._operands)
        return next((it for it in moved if isinstance(self.static_type(it), PointerTo)), None)

    def argument(self, node: Node) -> Value:
        """The value of an expression inside an operand, read as a formula is."""
        self._operands |= {it.node: it for it in operands(node)}
        return self.evaluate(node)

    def evaluate(self, node: Node, is_read: bool = True) -> Value:
        if self.context.typing:
            return self._typed(without_brackets(node), is_read)
        if (part := self._operands.get(without_brackets(node))) is None:
            return super().evaluate(node, is_read)
        type_ = self.number_type(part)
        if type_ is None:
            return self.unknown(UNTYPED, Unread(node.at, f"`{part.node.written}` is no number"))
        value = self._given_value(part, type_) or self.constant(part.node) or self._held(part.node)
        return value or self.unknown(type_, unread(part.node, "is unknown, as the function is not run"))

    def assignment(self, formula: Formula, operand: Node) -> Assignment | None:
        """What the variable is sure to hold, if it is known how that is converted."""
        found = self._assignments.of(formula).get(operand)
        return found if found and self._is_a_number(found, operand) else None

    def _has_storage(self, declared: Declarator, sight: Sight) -> bool:
        with self.at(declared.owner, sight):
            type_ = self.declared_type(declared)
        return type_ is Basic.AUTO or arithmetic(type_) is not None or isinstance(type_, PointerTo)

    def _is_a_number(self, assignment: Assignment, variable: Node) -> bool:
        type_ = self.static_type(variable)
        return isinstance(type_, Numeric) or (isinstance(type_, UnknownType) and assignment.is_deduced)

    def _held(self, variable: Node) -> Value | None:
        found = self._assigned.get(variable)
        if found is None or not self._is_a_number(found, variable):
            return None
        declared, written, formula = found
        if written not in self._values:
            value = self.value_of(formula) if formula else load(self, self.evaluate(written), written)
            value = value if found.is_deduced else convert(self, value, self.static_type(variable), written)
            self._values[written] = with_name(self, value, declared.word, (declared.name or written).at)
        return self._values[written]

    def _typed(self, node: Node, is_read: bool) -> Value:
        """A value of the node's type. A smart pointer that is followed has that of a plain one."""
        access = node["function"] if node.kind == "call_expression" else node
        if access.kind == "subscript_expression" or (
            access.kind in ("field_expression", "pointer_expression") and access["operator"].text in ("->", "*")
        ):
            self._followed.add(without_brackets(access["argument"]))
        value = super().evaluate(node, is_read)
        plain = _plain(type_of(value)) if node in self._followed else None
        return blank(self, plain) if plain and plain != type_of(value) else value

    def realize(self, found: Sequence[Entity], arguments: tuple[Any, ...] | None) -> Any:
        """Of a variable that is no constant number, only the type is known."""
        variable = next((it for it in found if it.kind is DeclarationKind.VARIABLE and not it.templates), None)
        if variable and not any(it.why for it in found):
            type_ = entity_type(self, variable)
            if may_be_changed(variable) or isinstance(referred(type_), Class | Array | PointerTo):
                return blank(self, type_)
        return super().realize(found, arguments)

    def number_type(self, operand: Part) -> Type | None:
        """The type in which the operand counts, or None if it is no number.

        A pointer or an iterator counts as the position of the element that it points to.
        """
        type_ = _plain(referred(self.static_type(operand.node)))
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
        constants = self._surroundings.constants
        if (found := constants.pop(variable.storage, None)) is None:
            return None
        written, type_, context = found
        with self.within(context):
            is_constant = all(self.constant(it.node) for it in operands(written))
            value = convert(self, self.argument(written), type_, written) if is_constant else None
        constants[variable.storage] = found
        return value


def _plain(type_: Type) -> Type:
    return (type_.acts_as if isinstance(type_, UnknownType) else None) or type_
