"""The interpreter that reads a behaviour. It passes each of the `SymbolHooks` to the module that answers it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from checker.design.context import RunContext
from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.result import SMALL_LINES, Channel, Loops
from checker.readers.code.behaviour.symbols import EQUALS, Flat
from checker.readers.code.cpp.behaviour.aliases import Aliases
from checker.readers.code.cpp.behaviour.builds import Builds
from checker.readers.code.cpp.behaviour.callbacks import call_back, hands_a_lambda, is_marked_block, unmarked
from checker.readers.code.cpp.behaviour.calls import UnreadCalls, only_checks
from checker.readers.code.cpp.behaviour.casts import cast_target
from checker.readers.code.cpp.behaviour.constructors import UnreadConstructors
from checker.readers.code.cpp.behaviour.elements import OpenElements
from checker.readers.code.cpp.behaviour.handles import HandleOperations
from checker.readers.code.cpp.behaviour.hidden_changes import hides_a_change
from checker.readers.code.cpp.behaviour.layouts import MissingTypes
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.optionals import as_plain_number, optional_method
from checker.readers.code.cpp.behaviour.outer_names import OuterNames
from checker.readers.code.cpp.behaviour.outputs import leaves
from checker.readers.code.cpp.behaviour.precisions import Precisions
from checker.readers.code.cpp.behaviour.purity import counts_characters
from checker.readers.code.cpp.behaviour.sizes import TYPE_SIZES, UnknownSizes
from checker.readers.code.cpp.behaviour.statics import Statics
from checker.readers.code.cpp.behaviour.storage import Content, SymbolicMemory, domain_of
from checker.readers.code.cpp.behaviour.strings import SEARCHES, search
from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.interpreter import Interpreter
from checker.readers.code.cpp.machine import Activation, Watch, unread
from checker.readers.code.cpp.names.index import TranslationUnit, held_by
from checker.readers.code.cpp.numeric import BOOL, INT64, UINT64
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.running.access import LENGTH
from checker.readers.code.cpp.running.calls import NAME_KINDS, call_expression
from checker.readers.code.cpp.running.macro_names import is_branch_hint, is_guard, may_return
from checker.readers.code.cpp.running.scalars import condition, convert, load, typed_content
from checker.readers.code.cpp.running.unreadable import unreadable_statement
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.pragmas import placed_in
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.tokens import SourceToken, UndecidedIf
from checker.readers.code.cpp.types import (
    TEXTS,
    UNTYPED,
    Array,
    Basic,
    Map,
    PointerTo,
    Type,
    UnknownType,
    held_by_optional,
    held_by_pointer,
    referred,
)
from checker.readers.code.cpp.values import Closure, Num, Overloads, Place, Text, type_of
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import NOTHING, Opaque, Record, Value, options
from checker.terms.domain import BOOLEANS
from checker.terms.expr import FALSE, TRUE, Expr, ite, literal
from checker.terms.facts import constant_value


def _is_symbolic(held: Value) -> bool:
    return isinstance(held, Content) or (isinstance(held, Num) and held_by_optional(held.type) is not None)


class BehaviourInterpreter(Interpreter):
    """`site` is the expression that is being read."""

    run: Recorder
    site: Node

    def __init__(self, reader: EntryReader, unit: TranslationUnit, others: OtherFiles, context: RunContext) -> None:
        watch = Watch(frozenset(), frozenset(), reader.run.create(Record()))
        super().__init__(reader, unit, watch, others)
        self.memory = self.symbolic_memory = SymbolicMemory(self.run, self._wrote)
        self.objects = Objects(self, self.run, self.symbolic_memory)
        self._aliases = Aliases(self.run, self.symbolic_memory, self.objects)
        self.calls = UnreadCalls(self, self.run, self.symbolic_memory, self.objects, self._aliases)
        self.symbols = self
        self.missing_types = MissingTypes()
        self._handles = HandleOperations(self.objects, self._aliases, self.calls, self.missing_types)
        self._builds = Builds(self, self.run, context)
        self.sizes = UnknownSizes(self, self.run)
        self.names = OuterNames(self.objects, self._builds)
        self._constructors = UnreadConstructors(self.objects, self.calls)
        self.compared_texts: list[str] = []  # the strings that the function compares something with
        self._unread: tuple[Sequence[SourceToken], Expr] | None = None  # the last unread statement or expression
        self.pragmas: dict[Node | None, Sequence[object]] = {}  # in each body that ran, and around the function
        self._statics = Statics(self.objects)
        self._discarded: set[Node] = set()
        self.precisions = Precisions()
        self._ranges: set[Node] = set()
        self._elements = OpenElements(self.objects)

    def premises(self) -> dict[str, object]:
        pragmas: dict[str, object] = {
            "a pragma that may change its results has changed": [it for it in self.pragmas.values() if it]
        }
        floats = self.precisions.premises()
        return pragmas | floats | self.calls.lifetimes.premises() | self.calls.argument_types.premises()

    @contextmanager
    def within(self, context: Activation) -> Iterator[None]:
        outer = self.context
        try:
            self.context = context
            yield
        finally:
            self.context = outer
            if context.scope is not outer.scope:
                self.calls.lifetimes.ended(context.scope)

    def execute_all(self, nodes: Sequence[Node], ends_block: bool = True) -> None:
        for node in (without_brackets(it.named[0]) for it in nodes if it.kind == "expression_statement" and it.named):
            self._discarded.add(node)
            is_text = any(it.text.endswith('"') for it in node.tokens)
            while node.kind == "binary_expression" and node["operator"].text == "<<":
                (self._discarded.discard if is_text else self._discarded.add)(node)
                node = node["left"]
        if any(map(is_marked_block, nodes)) and self._seeks_a_witness():
            nodes = [unmarked(self, it) if is_marked_block(it) else it for it in nodes]
        self.calls.lifetimes.note_block(nodes)
        self._ranges.update(without_brackets(it["right"]) for it in nodes if it.kind == "for_range_loop")
        if not (any(it.kind == "try_statement" for it in nodes) and self._seeks_a_witness()):
            super().execute_all(nodes, ends_block)
            return
        failures, count = self.run.failures, len(self.run.failures)
        try:
            super().execute_all([it["body"] if it.kind == "try_statement" else it for it in nodes], ends_block)
        finally:  # What is thrown may be caught, so no witness goes there.
            self.run.unfinished += [(TRUE, it.condition) for it in failures[count:] if not it.culprit]
            failures[count:] = [it for it in failures[count:] if it.culprit]

    def _seeks_a_witness(self) -> bool:
        """Such a reading presumes that nothing is thrown, and that a callback or a macro's block runs once.

        Any other reading asks for one.
        """
        self.run.has_open_loops = True
        return self.run.request.loops is Loops.UNROLLED

    def evaluate(self, node: Node, is_read: bool = True) -> Value:
        self.site = node = without_brackets(node)
        if node.kind == "offsetof_expression" and (offset := self.sizes.of(node)):
            return offset
        if node.kind == "call_expression" and "printf" in node["function"].text and counts_characters(node.tokens):
            unreadable_statement(self, node.tokens, unread(node, "stores a count"), may_declare=False)
            return NOTHING
        value = call_expression(self, node) if hands_a_lambda(node) else super().evaluate(node, is_read)
        self.site = node
        if node.kind in NAME_KINDS and isinstance(value, Opaque):
            value = self.names.unread(node, value)
        elif node.kind in TYPE_SIZES and isinstance(value, Num) and self.run.unknowns.within(value.expr):
            value = self.sizes.of(node) or value
        elif isinstance(value, Opaque) and self._unread and self._unread[0] is node.tokens:
            value = self.objects.place(self.run.view(Flat("the value of", (self._unread[1],)), node.text, node.at))
        if isinstance(value, Num):
            self.precisions.computed(node, value)
        if (target := cast_target(node)) and self.objects.volatiles.is_spelled_in(target.tokens):
            self.objects.mark_volatile(value)
        if node in self._ranges and self.objects.is_handle(held := load(self, value, node)) and isinstance(held, Place):
            type_ = type_of(value)
            row = UNTYPED if not isinstance(type_, Map) else type_.row if type_.value else type_.key
            return replace(held, type=Array(row, None, "vector"))
        return value

    def _searched(self, method: str, site: Node, handed: Sequence[Value]) -> Value | None:
        """A search in a string input. Its result is known for each string that the code compares anything with."""
        *arguments, owner = handed
        known = [constant_value(it.expr) if isinstance(it, Num | Text) else None for it in arguments]
        symbol = self.objects.symbol_of(load(self, owner, site), site) if type_of(owner) in TEXTS else None
        if symbol is None or None in known:
            return None
        type_ = SEARCHES[method]
        result = self.pure(method, handed, type_, site)
        assert isinstance(result, Num)
        for text in self.compared_texts:
            if (found := search(text, method, known)) is not None:
                is_text = self.run.test(symbol, f"{EQUALS}{text}", site.at)
                result = result.with_expr(ite(is_text, literal(found), result.expr))
        return result

    # The `SymbolHooks`

    def variable(self, place: Place, entity: Entity) -> None:
        self.names.variable(place, entity)

    def external(self, place: Place, entity: Entity) -> None:
        self.names.external(place, entity)

    def introduced(self, name: Node, value: Value) -> None:
        if isinstance(value, Place) and value.storage not in self.objects.symbols:
            self.missing_types.declared(name, value.type)
            self.precisions.stored(f"the variable `{name.text}`", value.type)

    def defined(self, declared: Declarator, value: Value, start: Value | None) -> None:
        if self.context.typing:
            return
        if self.objects.volatiles.is_declared_so(declared):
            self.objects.mark_volatile(value)
        if isinstance(value, Place):
            self.calls.lifetimes.defined(declared, value, start)

    def entered(self, body: Node) -> None:
        if body not in self.pragmas:
            self.pragmas[body] = placed_in(body.tokens)

    def destroyed(self, variable: Place, site: Node) -> bool:
        return self.calls.lifetimes.destroy(variable, site)

    def static(self, first: Place, name: Node) -> Value:
        return self._statics.variable(first, name)

    def queried(self, result: Value, body: Node, site: Node) -> Value:
        return result if self.context.typing else self._statics.setting(result, body, site)

    def started(self, place: Place, start: Value, site: Node) -> bool:
        return self._constructors.started(place, start, site)

    def constructed(self, place: Place, handed: Sequence[Value], site: Node) -> None:
        self._constructors.constructed(place, handed, site)

    def empty(self, type_: UnknownType, site: Node) -> Value:
        return self._constructors.empty(type_, site)

    def loaded(self, place: Place, site: Node) -> Value | None:
        if self.objects.is_handle(place):
            return place
        held = self.memory.content(place)
        if not any(map(_is_symbolic, (it for _, it in options(held)))) and not self.objects.is_unsteady(place):
            return None

        def of(option: Value) -> Value:
            typed = (
                as_plain_number(option, place.type)
                if isinstance(option, Num)
                else self.objects.typed(option, place.type, site)
            )
            value = typed or typed_content(self, option, place, site)
            return self.objects.read_from(place, value, site, was_stored=not isinstance(option, Content))

        return self.run.each(held, of)

    def converted(self, value: Value, target: Type, site: Node) -> Value | None:
        return self._handles.converted(value, target, site)

    def operated(self, sign: str, left: Value, right: Value, site: Node) -> Value | None:
        return self._handles.operated(sign, left, right, site, is_discarded=site in self._discarded)

    def as_numbers(self, values: Sequence[Value], site: Node) -> list[Value]:
        return self._handles.as_numbers(values, site)

    def pure(self, name: str, operands: Sequence[Value], type_: Type, site: Node) -> Value:
        return self.calls.pure(name, operands, type_, site)

    def object_of(self, value: Value, site: Node) -> Place | None:
        return self._handles.object_of(value, site)

    def pointee(self, handle: Place, site: Node, *, is_indexed: bool) -> Value:
        return self._handles.pointee(handle, site, is_indexed=is_indexed)

    def optional(self, owner: Value, method: str, arguments: Sequence[Value], site: Node) -> Value | None:
        return None if self.context.typing else optional_method(self.objects, owner, method, arguments, site)

    def element(self, array: Place, index: Expr, type_: Type, site: Node) -> Place:
        return self._elements.element(array, index, type_, site)

    def _wrote(self, place: Place) -> None:
        if not self.context.typing:
            self._aliases.wrote(place, self.site)
            self._elements.wrote(place, self.site)

    def logged(self, site: Node) -> None:
        self.calls.logged(site)

    def stored_elsewhere(self, target: Node, value: Value) -> None:
        for leaf in leaves(self, self.objects, target.text, value, target):
            self.run.fork(leaf.given, partial(self.run.emit, Channel.HANDED, leaf.path, leaf.value, target.at))

    def follows(self, overloads: Overloads) -> bool:
        word = overloads.entities[0].word if overloads.entities else ""
        if not self.context.typing:
            self.run.entered.add(word)
        held = (held_by(body) for it in overloads.entities if (body := it.node.get("body")))
        is_small = all(not it or it[-1].at.line - it[0].at.line <= SMALL_LINES for it in held)
        return self.run.request.follows(word, is_small) and self._builds.rivals.isdisjoint(overloads.entities)

    def unread_call(self, site: Node, handed: Sequence[Value], returns: Type, *, is_macro: bool) -> Value | None:
        if self.context.typing:
            return None
        callee = site.get("function")
        field = callee and callee.get("field")
        name = (
            f".{field.joined.removeprefix('template').strip()}"
            if field
            else callee.text
            if callee
            else site.kind + getattr(site.get("operator"), "text", "")
        )
        for type_ in map(type_of, handed):
            self.missing_types.derived(type_)
        if callee and not field and len(handed) == 1 and is_branch_hint(name) and name not in self.run.request.changed:
            self.assume(site.at, f"`{name}` only says how likely its test is")
            return Num(condition(self, handed[0], site), BOOL)
        if name == ".get" and len(handed) == 1 and (target := held_by_pointer(type_of(handed[0]))):
            return convert(self, handed[0], PointerTo(target), site)
        if name[1:] in SEARCHES and field and handed and (found := self._searched(name[1:], site, handed)):
            return found
        if callee and hides_a_change(self, self.run.request, callee, handed):
            why = unread(site, "cannot be read, and something that it stands for has changed")
            handed = [*handed, self.unknown(INT64, why)]
        if is_macro and (is_guard(site.tokens) or may_return(name)) and only_checks(name):
            return self.calls.guard(name, site, handed)
        for place, callback in enumerate(handed):
            if isinstance(callback, Closure) and self._seeks_a_witness():
                call_back(self, self.objects, callback, f"argument {place + 1} of {name.lstrip('.')}(…)", site)
        result = self.calls.call(name, site, handed, returns, is_discarded=site in self._discarded)
        vector = handed[-1] if name == ".resize" and len(handed) > 1 else None
        if isinstance(vector, Place) and isinstance(vector.type, Array) and vector.type.template == "vector":
            self.memory.write(vector.part(LENGTH, UINT64), convert(self, handed[0], UINT64, site))
        return result

    def unread_statement(
        self, tokens: Sequence[SourceToken], named: Sequence[Value], declared: Collection[str], jumps: Collection[str]
    ) -> None:
        call = self.calls.statement(tokens, named, self.site)
        self._unread = tokens, call
        for word in declared:
            self.scope.bound[word] = self.objects.place(
                self.run.view(Flat(f"declared {word}", (call,)), word, tokens[0].at)
            )
        context, run, at = self.context, self.run, tokens[0].at
        returns = UNTYPED if context.returns is Basic.AUTO else referred(context.returns)

        def result() -> Value:
            node = run.view(Flat("returned", (call,)), f"what line {at.line} returns", at, domain_of(returns))
            return NOTHING if returns is Basic.VOID else self.calls.value_of(node, returns, self.site)

        for word, label in (("return", context.returned), *context.exits(jumps)):
            if word in jumps and label is not None:
                taken = run.view(Flat(word, (call,)), f"the `{word}` of line {at.line}", at, BOOLEANS, usual=FALSE)
                run.fork(taken, partial(run.leave, label, result() if word == "return" else NOTHING))

    def is_compiled(self, undecided: UndecidedIf) -> Expr:
        return self._builds.is_compiled(undecided)

    def undecided(self, entities: Sequence[Entity], arguments: tuple[Any, ...] | None) -> Any:
        return self._builds.meaning(entities, arguments)
