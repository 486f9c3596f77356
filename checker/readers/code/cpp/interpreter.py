"""The concrete `Machine`: it applies `given`, and passes each construct to the module that interprets it."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Any

from checker.readers.code.allowance import EXPRESSION
from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.given.hooks import EntryGivens
from checker.readers.code.cpp.given.keys import keys_of
from checker.readers.code.cpp.library.functions import is_standard_function
from checker.readers.code.cpp.machine import Machine, Watch
from checker.readers.code.cpp.names import entities, lookup, written_types
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.rule_syntax import rule_file_value
from checker.readers.code.cpp.running import calls, construction, dispatch, expressions, operators, statements
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.snippets import syntax_key
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import Type
from checker.readers.code.cpp.values import EMPTY, Item, Place
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Value


class Interpreter(Machine):
    def __init__(
        self,
        reader: EntryReader,
        unit: TranslationUnit,
        watch: Watch,
        others: OtherFiles,
        *,
        applies_given: bool = True,
    ) -> None:
        super().__init__(reader, unit, watch, others)
        self.given = self._given = EntryGivens(self, keys_of(self) if applies_given else [])

    def evaluate(self, node: Node, is_read: bool = True) -> Value:
        node = without_brackets(node)
        self.run.allowance.charge(2 * EXPRESSION)  # Looking up names and types takes as long again.
        if is_read and self.reader.entry.given:
            return self._given.expression(node, partial(self._as_written, node, is_read))
        return self._as_written(node, is_read)

    def _as_written(self, node: Node, is_read: bool) -> Value:
        if self.is_in_rule_file(node) and (own := rule_file_value(self, node)):
            return own
        if node.first.hidden:
            self.unit.assume_defaults(node.first.hidden, self.run)
        return self._given.storage(node, expressions.evaluate(self, node), is_read)

    def is_given(self, node: Node) -> bool:
        return self._given.key_for(node) is not None

    def prepare_given(self, site: Node | None) -> None:
        self._given.prepare(site)

    def note_assignment(self, target: Node, value: Value, is_unread: bool) -> None:
        key = syntax_key(target)
        if key in self.watch.targets and (is_unread or (Node, key) in self.watch.cells.keys):
            self.run.write(self.watch.cells, (Node, key), value)

    # Types

    def without_effects(self, node: Node, is_read: bool = True) -> Value:
        run, calls_before = self.run, self.unreadable_calls
        with run.trial(), self.memory.recording(is_apart=True), self.within(self.context._replace(typing=True)):
            ends = run.follow(run.state, lambda: self.evaluate(node, is_read))
        self.unreadable_calls = calls_before
        return ends[0].value if ends else EMPTY

    def declared_type(self, declared: Declarator) -> Type:
        return written_types.declared_type(self, declared)

    def named_type(self, written: Node) -> Type:
        return written_types.named_type(self, written)

    def template_argument(self, node: Node) -> Any:
        return lookup.template_argument(self, node)

    def realize(self, found: Sequence[Entity], arguments: tuple[Any, ...] | None) -> Any:
        return entities.realize(self, found, arguments)

    # Running

    def execute_all(self, nodes: Sequence[Node], ends_block: bool = True) -> None:
        statements.execute_all(self, nodes, ends_block)

    def call(self, callee: Value, arguments: Sequence[Value], site: Node) -> Value:
        return calls.call_value(self, callee, arguments, site)

    def conversion_of(self, place: Value, target: Type | None, site: Node) -> Value | None:
        return dispatch.conversion_of(self, place, target, site)

    def is_standard_function(self, name: str, uses_std: bool) -> bool:
        return is_standard_function(name, uses_std)

    def assign(self, target: Value, value: Value, site: Node) -> None:
        operators.assign(self, target, value, site, site.at)

    def operate(self, sign: str, left: Value, right: Value, site: Node) -> Value:
        return operators.binary(self, sign, load(self, left, site), right, site, site.at)

    def construct(self, place: Place, start: Value | None, site: Node) -> None:
        construction.construct(self, place, start, site)

    def take_fields(self, place: Place, items: deque[Item], site: Node) -> None:
        construction.take_fields(self, place, items, site)

    def is_aggregate(self, type_: Type) -> bool:
        return construction.is_aggregate(self, type_)

    def field_named(self, type_: Type, word: str) -> tuple[Entity, Type] | None:
        return construction.field_named(self, type_, word)
