"""The interpreter that reads a behaviour. Inside functions, it puts a symbol in place of each unread value.

What a module does as it is imported is read as it always is.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Sequence
from functools import partial

from checker.readers.code.behaviour.result import Channel, Loops
from checker.readers.code.behaviour.symbols import Flat, Symbolic
from checker.readers.code.executor import TICK
from checker.readers.code.names import is_logging
from checker.readers.code.python import expressions
from checker.readers.code.python.attributes import set_attribute
from checker.readers.code.python.behaviour import built_keys, calls, objects, operations, sequences, texts, unread_calls
from checker.readers.code.python.behaviour.class_attributes import in_class
from checker.readers.code.python.behaviour.conversions import as_array, as_number
from checker.readers.code.python.behaviour.dropped import dropped_calls
from checker.readers.code.python.behaviour.flattening import flatten
from checker.readers.code.python.behaviour.lasting import in_closure, note_assignment, on_entry, unless_state
from checker.readers.code.python.behaviour.logged import run_for_effects
from checker.readers.code.python.behaviour.machine import SymbolicMachine, key_text
from checker.readers.code.python.behaviour.parts import shared_with_copy, write_part
from checker.readers.code.python.behaviour.pauses import awaited
from checker.readers.code.python.behaviour.shields import shielded_blocks
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.lookup import written_method
from checker.readers.code.python.machine import Overspent
from checker.readers.code.python.mappings import put
from checker.readers.code.python.operators import unary
from checker.readers.code.python.subscripts import set_item
from checker.readers.code.python.syntax import chain, dotted_name, spelling
from checker.readers.code.python.values import (
    CONTENT,
    Arguments,
    Class,
    Consumer,
    Descriptor,
    Dict,
    Instance,
    List,
    Module,
    Native,
    Outside,
    PyNumber,
    Text,
    text_of,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Record, Value, options
from checker.terms.expr import Expr


class BehaviourInterpreter(SymbolicMachine):
    @property
    def is_in_function(self) -> bool:
        return self.is_calling and any(it.function for it in self.frame.outwards())

    def execute(self, block: Sequence[ast.stmt]) -> None:
        if not self.is_in_function:
            with self.importing():
                return super().execute(block)
        outer = self.discarded
        self.shields.append(self.shielded.get(block[0], "") if block else "")
        try:
            for statement in block:
                whole = statement.value if isinstance(statement, ast.Expr) else None
                self.discarded = whole.value if isinstance(whole, ast.Await) else whole
                self.shielded |= {it[0]: text for it, text in shielded_blocks(statement, self.request.changed) if it}
                if isinstance(statement, ast.Assert) and statement.msg:
                    self.logged.add(statement.msg)
                super().execute([statement])
        finally:
            self.discarded = outer
            self.shields.pop()
        return None

    def flatten(self, value: Value) -> Flat:
        return flatten(self, value)

    def entered(self, frame: Frame) -> None:
        if not self.is_calling:
            self.closures[frame.cells] = frame
        elif frame.function:
            self.functions_read.add(frame.function.node)
            self.run.entered.add(frame.function.signature.name)
            rest, self.rest = self.rest, {}
            for name, value in rest.items():
                self.run.write(frame.cells, name, value)

    def evaluate(self, node: ast.expr) -> Value:
        if not self.is_in_function or node in self.preset:
            return super().evaluate(node)
        outer, self.node = self.node, node
        is_discarded = outer is self.discarded or (isinstance(outer, ast.Call) and self._is_dropped(outer))
        try:
            self.run.steps += TICK
            if self.run.steps > self.allowance:
                raise Overspent
            value = self._evaluate(node)
        finally:
            self.node = outer
        if isinstance(outer, ast.Call) and node is outer.func and not isinstance(value, Class):
            name = value.name if isinstance(value, Native) else ""
            if is_discarded and isinstance(value, Opaque) and is_logging(dotted_name(node)):
                self.logged.update(outer.args)
            else:
                self.logged.difference_update(outer.args)
            return Native(name, lambda _, arguments: calls.call(self, value, is_discarded, arguments))
        return value

    def _is_dropped(self, call: ast.Call) -> bool:
        function = next((it.function for it in self.frame.outwards() if it.function), None)
        return function is not None and call in dropped_calls(function.node) and not is_logging(spelling(call.func))

    def _evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name) if self.frame.holder(name) is self.frame.module:
                held = self.run.state.read((self.frame.module, name))  # This does not make its module needed.
                if (
                    isinstance(held, Opaque)
                    and (state := on_entry(self, self.frame.module, name, name, held)) is not held
                ):
                    return state
                value = self._outside(node, expressions.evaluate(self, node))
                return unless_state(self, on_entry(self, self.frame.module, name, name, value))
            case ast.Name(name) if self.frame.holder(name) in self.closures:
                return in_closure(self, self.frame.holder(name), name, expressions.evaluate(self, node))
            case ast.Attribute(ast.Call(ast.Name("super"))) if node.attr != "__init__":
                return self._inherited(node, expressions.evaluate(self, node))
            case ast.Name() | ast.Attribute():
                return unless_state(self, self._outside(node, expressions.evaluate(self, node)))
            case ast.Subscript():
                return sequences.item(self, self.evaluate(node.value), self.evaluate(node.slice))
            case ast.UnaryOp(ast.USub() | ast.UAdd() | ast.Invert()):
                return unary(self, type(node.op), as_number(self, self.evaluate(node.operand)))
            case ast.Compare(ast.Constant(0), [_, _], [ast.Name() | ast.Attribute() as share, ast.Constant(1)]):
                as_number(self, self.evaluate(share), is_real=True)
            case ast.Await(value):
                self.awaited.add(value)
                return self.run.each(self.evaluate(value), partial(awaited, self))
            case ast.JoinedStr():
                return self._formatted(node)
        return expressions.evaluate(self, node)

    def _outside(self, node: ast.Name | ast.Attribute, value: Value) -> Value:
        """A symbol for what a library has, or for what a module set in a way that cannot be read."""
        if not any(isinstance(it, Opaque) and not isinstance(it, Symbolic) for _, it in options(value)):
            return value
        first = chain(node)[-1]
        is_global = isinstance(first, ast.Name) and self.frame.holder(first.id) is self.frame.module
        is_global |= isinstance(value, Outside) and bool(self.qualified(node))
        word = node.id if isinstance(node, ast.Name) else node.attr
        words = {word, *(getattr(it, "id", "") or getattr(it, "attr", "") for it in chain(node))}
        if isinstance(value, Outside):
            name = dotted_name(first)
            patched = self.request.same_imports.get(name)
            if self.qualified(node).partition(".")[0] in sys.stdlib_module_names:
                words &= {name, *(patched or ())}  # Any other of its words has changed in some other sense.
            words -= {name} if patched is not None and (node is not first or not patched) else set()
        if not is_global or not words.isdisjoint(self.request.changed) or (self.frame.module, word) in self.globals_set:
            return value
        # Two modules may each have a variable of one name.
        made_by = value.why.given if isinstance(value, Opaque) and not isinstance(value, Outside) else ""
        name = self.qualified(node) or " = ".join(filter(None, [spelling(node), made_by]))
        if isinstance(value, Outside):
            self.libraries.add(name)
        symbol = self.symbolic(self.run.view(Flat(name), spelling(node), self.at))
        return self.run.each(value, lambda it: symbol if isinstance(it, Opaque) else it)

    def _inherited(self, node: ast.Attribute, value: Value) -> Value:
        """A member of an unread base class is a part of the object, as its other unread members are."""
        frame, given = self.frame, [spelling(it) for it in getattr(node.value, "args", ())]
        first = frame.function.signature.positional[:1] if frame.function else ()
        own = self.run.read(frame.cells, first[0]) if first else UNSET
        owner = frame.owner.name if frame.owner else ""
        is_changed = any(word == node.attr and scope != owner for scope, word in self.request.changed_members)
        is_plain = given in ([], [owner, *first]) and own in self.objects
        if is_changed or not (owner and is_plain and isinstance(value, Opaque)):
            return self._outside(node, value)
        return self.symbolic(self.run.part(self.objects[own], f".super().{node.attr}", self.at))

    def _formatted(self, node: ast.JoinedStr) -> Value:
        written = [it.value if isinstance(it, ast.FormattedValue) else it for it in node.values]
        if node in self.logged:
            return run_for_effects(self, written)
        values = [self.evaluate(it) for it in written]
        if not texts.is_formatted(self, values):
            self.preset |= {it: partial(lambda value: value, value) for it, value in zip(written, values, strict=True)}
            try:
                if isinstance(whole := expressions.evaluate(self, node), Text):
                    return whole
            finally:
                for it in written:
                    del self.preset[it]
        fields = [it if isinstance(it, ast.FormattedValue) else ast.FormattedValue(it, -1, None) for it in node.values]
        specs = (spelling(it.format_spec)[2:-1] if it.format_spec else "" for it in fields)
        conversions = (chr(it.conversion) if it.conversion > 0 else "" for it in fields)
        return texts.concatenated(self, list(map(texts.piece, values, specs, conversions)))

    # The hooks of `Machine`

    def on_symbols(self, name: str, *operands: Value) -> Value | None:
        if name == "put":
            is_symbol = self.is_calling and (self.content_symbol(operands[0]) or isinstance(operands[1], Symbolic))
            return self._put(*operands) if is_symbol else None
        return operations.operation(self, name, operands) if self.is_calling else None

    def _put(self, mapping: Value, key: Value, value: Value) -> Value:
        """Store under a computed key. For a witness the key is a number, so that each entry is an output."""
        assert isinstance(mapping, Dict)
        is_plain = isinstance(key, (Symbolic, PyNumber)) and not self.content_symbol(mapping)
        if is_plain and self.request.loops is Loops.UNROLLED:
            put(self, mapping, as_number(self, key, may_be_none=True), value)
            return NOTHING
        self.run.has_open_loops = True  # This asks for that other reading.
        if built := built_keys.built_key(self, key, value):
            built_keys.put_in_family(self, mapping, built, value, self.view("after []=({})", mapping, key, value))
        else:
            calls.change_content(self, mapping, "after []=({})", [key, value])
        return NOTHING

    def relation(self, name: str, *operands: Value) -> Expr:
        known = operations.relation(self, name, operands) if self.is_calling else None
        return known or self.unknown_test(*operands)

    def spread(self, *pieces: Value) -> Opaque:
        unread = super().spread(*pieces)
        self.spreads[unread] = tuple(one for it in pieces for one in self.spreads.get(it, (it,)))
        return unread

    def iterates_symbol(self, source: Value, consume: Consumer) -> bool:
        if isinstance(source, Symbolic):
            sequences.iterate(self, [source], consume)
        return isinstance(source, Symbolic)

    def keeps_decorated(self, target: Value) -> bool:
        for _, it in options(target):
            function = it.function if isinstance(it, Descriptor) else it
            self.decorators.setdefault(function, []).append(self.label)
        self.assume("is a decorator that changes no result")
        return True

    def iterate(self, value: Value, consume: Consumer, any_order: bool = False) -> None:
        super().iterate(as_array(self, value), consume, any_order)

    def part_of(self, whole: Opaque) -> Opaque:
        return super().part_of(Opaque(whole.why) if isinstance(whole, Symbolic) else whole)

    def attribute(self, value: Value, name: str) -> Value:
        return objects.attribute(self, value, name)

    def read_part(self, target: ast.Attribute | ast.Subscript, owner: Value, index: Value) -> Value:
        if isinstance(target, ast.Attribute):
            return self.attribute(owner, self.frame.mangled(target.attr))
        return sequences.item(self, owner, index) if self.is_in_function else super().read_part(target, owner, index)

    def write_part(self, target: ast.Attribute | ast.Subscript, owner: Value, index: Value, value: Value) -> None:
        if not self.is_in_function:
            super().write_part(target, owner, index, value)
        elif isinstance(target, ast.Attribute):
            self.set_attribute(owner, self.frame.mangled(target.attr), value)
        else:
            self.each_of([owner, index], lambda whole, key: self._set_item(whole, key, value))

    def set_attribute(self, owner: Value, name: str, value: Value) -> Value:
        def store(one: Value) -> None:
            is_own = (
                isinstance(one, Instance)
                and one in self.objects
                and not isinstance(in_class(self, one.cls, name), Descriptor)
                and not written_method(self, one, "__setattr__")
            )
            if isinstance(one, Symbolic) or is_own:
                self._store(one.expr if isinstance(one, Symbolic) else self.objects[one], f".{name}", value)
            elif isinstance(one, Instance) and len(one.cls.known) < len(one.cls.mro) and one not in self.objects:
                self.run.write(one, name, value)
            else:
                if isinstance(one, (Module, Class)):
                    note_assignment(self, one, name)
                set_attribute(self, one, name, value)

        return self.run.each(self.run.each(owner, partial(objects.as_object, self)), store)

    def _store(self, whole: Expr, step: str, value: Value) -> None:
        """A store into an item at a computed index is an output at once, since a loop's pass keeps no such cell."""
        symbols = self.run.symbols_in(self.stable(whole))
        if any(one.head.startswith("item(") for it in symbols for one in (it, *self.owners(it))):
            unread_calls.emit(self, Channel.HANDED, f"what is stored as `{step}` of an item", value)
            unread_calls.emit(
                self, Channel.HANDED, f"the item whose `{step}` is stored", self.symbolic(self.stable(whole))
            )
        write_part(self, whole, step, value)
        for symbol in symbols:
            if original := shared_with_copy(self, symbol):
                write_part(self, original, step, value)

    def _set_item(self, whole: Value, key: Value, value: Value) -> None:
        if isinstance(whole, Symbolic) and value is UNSET:
            unread_calls.unread_call(self, "del []", [whole], Arguments([key]), is_discarded=True)
        elif isinstance(whole, Symbolic) and (spelled := key_text(key)):
            self._store(whole.expr, f"[{spelled}]", value)
            self._overwrite_families(whole, text_of(key) or "", key)
        elif isinstance(whole, Symbolic) and self._is_stored_in_family(whole, key, value):
            unread_calls.emit_arguments(self, unread_calls.item_store(self, whole), [key, value], {})
        elif isinstance(whole, Symbolic):
            unread_calls.unread_call(self, "[]=", [whole], Arguments([key, value]), is_discarded=True)
        elif isinstance(whole, Dict) and key_text(key):
            if self.content_symbol(whole):  # Its length and its keys are those of that symbol.
                self.run.write(whole, CONTENT, self.view("after []=({})", whole, key, value))
            set_item(self, whole, key, value)
        elif isinstance(whole, Dict) and (self.content_symbol(whole) or isinstance(key, (Symbolic, PyNumber))):
            self._put(whole, key, value)
        elif isinstance(whole, List) and (self.content_symbol(whole) or isinstance(key, Symbolic)):
            calls.change_content(self, whole, "after []=({})", [key, value])
        else:
            set_item(self, whole, key, value)

    def _is_stored_in_family(self, whole: Symbolic, key: Value, value: Value) -> bool:
        built, stored = built_keys.built_key(self, key, value), built_keys.stored_keys(self, whole)
        if not (built and self.run.symbol_of(whole.expr)) or built_keys.rivals(built.pattern, stored):
            return False
        family = built_keys.with_entry(self, stored.get(built.pattern, UNSET), built, value)
        self._store(whole.expr, f"['{built.pattern}']", family)
        return True

    def _overwrite_families(self, whole: Symbolic, word: str, key: Value) -> None:
        stored = built_keys.stored_keys(self, whole)
        for pattern in built_keys.rivals(word, stored) if word else ():
            write_part(self, whole.expr, f"['{pattern}']", self.view("but for {}", stored[pattern], key))

    def write_variable(self, holder: Record, name: str, value: Value) -> None:
        if isinstance(value, Class):
            self.homes.setdefault(value, self.frame.module)
        if (isinstance(holder, Module) or holder in self.closures) and self.is_in_function:
            note_assignment(self, holder, name)
        super().write_variable(holder, name, value)
