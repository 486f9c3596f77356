"""Call a Python function with a symbol for each parameter, and collect what it returns and stores."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.readers.code.behaviour.loops import LoopReader
from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.result import Behaviour, Channel, Effect, ReadRequest
from checker.readers.code.behaviour.symbols import Flat, Symbol, SymbolKind
from checker.readers.code.frontend import FunctionRef as Listed
from checker.readers.code.python.behaviour import calls, objects
from checker.readers.code.python.behaviour.class_attributes import in_class
from checker.readers.code.python.behaviour.declarations import declare, named, parse_text
from checker.readers.code.python.behaviour.implicit_uses import is_operator, operand_classes, uses_positions
from checker.readers.code.python.behaviour.in_place import changed_array
from checker.readers.code.python.behaviour.interpreter import BehaviourInterpreter
from checker.readers.code.python.behaviour.lasting import is_changed_state
from checker.readers.code.python.behaviour.loop_values import PythonLoopValues
from checker.readers.code.python.behaviour.outputs import leaves
from checker.readers.code.python.behaviour.parts import write_part
from checker.readers.code.python.behaviour.pauses import drained, pause
from checker.readers.code.python.behaviour.state import changed_inside, may_go_stale
from checker.readers.code.python.behaviour.type_tests import note_strings
from checker.readers.code.python.demand import Needs, TooCostly
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.machine import Overspent
from checker.readers.code.python.syntax import Def, dotted_name, spelling
from checker.readers.code.python.values import (
    CONTENT,
    Arguments,
    Class,
    Descriptor,
    Dict,
    Function,
    Instance,
    Items,
    List,
    Module,
    Native,
    Outside,
    PyIterator,
    PyNumber,
    Set,
    scalar,
)
from checker.readers.code.store import BORN, State
from checker.readers.code.values import NOTHING, UNSET, Opaque, Record, Value, options
from checker.terms.budgets import budget
from checker.terms.domain import BOOLEANS
from checker.terms.expr import TRUE, Expr, any_of
from checker.terms.location import Location
from checker.terms.walk import written_inputs

MAX_READINGS = 10


def read_behaviour(function: Listed, node: Def, request: ReadRequest, context: RunContext) -> Behaviour:
    """The function is read again until it depends on no module that was put off, and knows its floats."""
    needs, reals = context.once(_learnt, function)
    for _ in range(budget(MAX_READINGS)):
        run = Recorder(request, reals)
        reader = run.reader_for(function.path)
        call = _Call(py := BehaviourInterpreter(reader, context, needs), function, node)
        with suppress(Overspent, TooCostly):
            behaviour = run.conclude(reader, call.at, call.outputs)
            is_void = any([py.demand.widen(None), not behaviour.is_too_large and run.finds_reals()])
            if not is_void and call.unread and py.demand.is_suspicion(call.unread) and not needs.is_trusting:
                needs.is_trusting = True
            elif not is_void:
                return replace(behaviour, unread=call.unread or behaviour.unread, doubt=behaviour.doubt or call.doubt)
        py.demand.widen(None)
    reason = "it needs more of the project's modules than can be read"
    return Behaviour(call.at, Unread(call.at, reason, hint="`--effort N` multiplies the limit."), is_too_large=True)


def _learnt(context: RunContext, function: Listed) -> tuple[Needs, set[tuple[str, str]]]:
    return Needs(), set()


class _Call:
    def __init__(self, py: BehaviourInterpreter, function: Listed, node: Def) -> None:
        self._py, self._function, self._node = py, function, node
        self.at = Location(function.path, node.lineno)
        self.unread: Unread | None = None
        self.doubt: Unread | None = None

    def outputs(self) -> list[Effect]:
        py, run = self._py, self._py.run
        module = py.importer.entry_module(lambda _: None)
        module = next((it for _, it in options(module) if isinstance(it, Module)), module)
        if not isinstance(module, Module):
            return self._give_up(module)
        del run.failures[:]
        run.steps = 0
        py.demand.call_starts()
        run.assumes.clear()
        if py.demand.needs.is_trusting:
            run.assume(self.at, "code that is not read replaces no function or class that it can reach")
        with py.inside(Frame(module, module), self._node):
            owner, found = self._look_up(module)
            kind = found.kind if isinstance(found, Descriptor) else ""
            function = found.function if isinstance(found, Descriptor) else found
            function = next((it for _, it in options(function) if isinstance(it, Function)), function)
            if isinstance(function, Opaque) or function is UNSET:
                return self._give_up(function)
            if isinstance(function, Native) and function.name == "cached":
                kept = function.holds[0]  # What callers do to its results is no part of its own behaviour.
                function = kept if isinstance(kept, Function) and is_changed_state(py, kept) else function
            py.entry_state, run.state = run.state, State(run.state)
            py.returned = {it.value for it in ast.walk(self._node) if isinstance(it, ast.Return) and it.value}
            py.is_calling, run.read_loop = True, LoopReader(run, PythonLoopValues(py))
            result = calls.call(py, function, False, self._arguments(module, owner, kind, function))
            result, path = self._called(result)
            result = run.each(result, lambda it: drained(py, it) if isinstance(it, PyIterator) else it)
            result = run.each(result, self._cached) if owner and may_go_stale(self._node, owner.node) else result
            moved = py.reordered | py.request.reordered.intersection([owner.name] if owner else [])
            if moved and any(map(uses_positions, py.functions_read)):
                reason = f"the fields of `{min(moved)}` are in another order, and the code may use them by position"
                self.unread = Unread(self.at, reason)
            self._require_same_operators()
            for cls, why in py.handed_classes.items():
                if not run.entered.isdisjoint(cls.keys):
                    run.assume(
                        why.at, "this code, which cannot be read, replaces no method of the classes that it gets"
                    )
            self._note_unread_bases()
            note_strings(py)
            self.doubt = changed_array(py)
            run.unread_types["what a call of it gives"] = {type(self._node).__name__}
            returned = self._outputs(Channel.RETURNED, path, result, self._last_return())
            return [*returned, *self._stored(py.entry_state), *self._defaults()]

    def _called(self, result: Value) -> tuple[Value, str]:
        """An inner function that is returned is compared by what a later call of it gives."""
        py = self._py
        if not (isinstance(result, Function) and result.home.function) or result in py.decorators:
            return result, "result"
        signature, maker = result.node.args, result.home.function.node
        is_plain = not (signature.vararg or signature.kwarg or signature.kwonlyargs or signature.defaults)
        if not is_plain or changed_inside(maker) or isinstance(result.node, ast.AsyncFunctionDef):
            return result, "result"
        pause(py, "the time until the result is called")
        arguments = Arguments()
        for place, it in enumerate((*signature.posonlyargs, *signature.args)):
            declare(py, node := self._input(it.arg, f"argument {place}"), result.home.module, it.annotation, UNSET)
            arguments.positional.append(py.symbolic(node))
        py.run.unread_types["the function that it returns"] = {str(len(arguments.positional))}
        return calls.call(py, result, False, arguments), "result(…)"

    def _note_unread_bases(self) -> None:
        """An unread method may be another one if a base class is."""
        py = self._py
        classes = (py.classes.get(it.name) for receiver in py.receivers for it in py.run.symbols_in(receiver))
        for cls in sorted({it for own in classes if own for it in own.known}, key=lambda it: it.name):
            if isinstance(cls.node, ast.ClassDef) and len(cls.known) < len(cls.mro):
                bases = ", ".join(spelling(it).rpartition(".")[2] for it in cls.node.bases)
                py.run.unread_types.setdefault(f"the base of `{cls.name}`", set()).add(bases)

    def _require_same_operators(self) -> None:
        """An input that is an operand is read as a number, so its class's special methods are not followed."""
        py = self._py
        changed = [it for it in operand_classes(self._node) if f"operators {it}" in py.request.changed]
        if changed and not any(map(is_operator, py.run.entered)):
            self.unread = Unread(self.at, f"it applies an operator to a `{min(changed)}`, whose operators have changed")

    def _cached(self, result: Value) -> Value:
        """The result of some earlier call, when the object may have held other values."""
        if not isinstance(result, PyNumber):
            return result
        flat, label = Flat("cached", (result.expr,)), f"the cached {self._node.name}"
        return result.with_expr(self._py.run.view(flat, label, self.at, result.domain or BOOLEANS, usual=result.expr))

    def _give_up(self, value: Value) -> list[Effect]:
        self.unread = value.why if isinstance(value, Opaque) else Unread(self.at, "its module does not define it")
        return []

    def _look_up(self, module: Module) -> tuple[Class | None, Value]:
        py = self._py
        first, *rest = self._function.name.split(".")
        owner, found = None, named(py, module, first)
        for word in rest:
            owner = next((it for _, it in options(found) if isinstance(it, Class)), None)
            found = py.run.read(owner, py.frame.inner(owner, py.frame.names).mangled(word)) if owner else found
        return owner, found

    def _arguments(self, module: Module, owner: Class | None, kind: str, function: Value) -> Arguments:
        py, signature = self._py, self._node.args
        positional = [*signature.posonlyargs, *signature.args]
        defaults = function.signature.defaults if isinstance(function, Function) else {}
        written = dict(zip(reversed(positional), reversed(signature.defaults), strict=False))
        written |= {it: node for it, node in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if node}
        arguments = Arguments()
        if owner and kind != "staticmethod" and positional:
            receiver = self._input(positional.pop(0).arg, "self")
            py.classes[receiver.data.name] = owner
            is_plain = kind != "classmethod"
            py.receiver = None if is_plain else owner
            arguments.positional.append(objects.as_object(py, py.symbolic(receiver)) if is_plain else owner)
        for parameter in (*positional, *signature.kwonlyargs):
            name, passed = parameter.arg, py.request.passed.get(parameter.arg)
            default = defaults.get(name, UNSET)
            if passed is not None and default is not UNSET:
                value, py.run.fixed[f"`{name}` has its default"] = default, None
            elif passed:
                value = py.evaluate_plainly(parse_text(passed))
                py.run.fixed[f"`{name}` is {passed}, as its callers pass"] = None
            else:
                node = self._input(name, name)
                declare(py, node, module, parameter.annotation, default)
                # A library's constant, such as `torch.float16`, is known by its name.
                word = dotted_name(written.get(parameter) or ast.Constant(0)).rpartition(".")[2]
                is_named = isinstance(default, Outside) and word and word not in py.request.changed
                py.defaults[name], value = scalar(word) if is_named else default, py.symbolic(node)
            if parameter in signature.kwonlyargs:
                arguments.keywords[name] = value
            else:
                arguments.positional.append(value)
        py.rest = {it.arg: py.symbolic(self._input(it.arg, it.arg)) for it in (signature.vararg, signature.kwarg) if it}
        return arguments

    def _input(self, label: str, head: str) -> Expr:
        self._py.parameters.append(self._py.run.view(Flat(head), label, self.at, origin=SymbolKind.INPUT))
        return self._py.parameters[-1]

    def _last_return(self) -> Location:
        lines = [it.lineno for it in ast.walk(self._node) if isinstance(it, ast.Return)]
        return Location(self.at.path, max(lines, default=self.at.line))

    def _outputs(self, channel: Channel, path: str, value: Value, at: Location) -> Iterator[Effect]:
        for leaf in leaves(self._py, path, value):
            yield Effect(leaf.path, channel, leaf.value, at, leaf.given, is_text=leaf.is_text)

    def _stored(self, start: State) -> Iterator[Effect]:
        py, run = self._py, self._py.run
        for instance, whole in list(py.objects.items()):
            assert isinstance(instance, Instance)
            for key in instance.keys:
                if not isinstance(in_class(py, instance.cls, str(key)), Descriptor):
                    value = run.read(instance, key)
                    run.each(value, lambda it: None if it is UNSET else write_part(py, whole, f".{key}", it))  # noqa: B023
        times: Counter[str] = Counter()
        for name in list(py.stores.keys):
            symbol, value = run.symbols[str(name)], run.read(py.stores, name)
            written = any_of(*(test for test, it in options(value) if it is not UNSET))
            final = py.or_else(value, lambda: py.symbolic(symbol.node))  # noqa: B023
            times[symbol.label] += value is not UNSET  # Items at different indices may be spelled alike.
            path = symbol.label + f" #{times[symbol.label]}" * (times[symbol.label] > 1)
            outputs = self._outputs(Channel.STORED, path, final, py.stored_at[name])
            is_shared = symbol.head.strip(".[]'") not in py.request.own_words | py.request.new_keys
            is_total = is_shared and isinstance(final, PyNumber) and symbol.name in written_inputs(final.expr)
            before = symbol.node if is_total else None
            for it in outputs if value is not UNSET else ():
                is_whole = it.path == path and not it.is_text
                cell = symbol.node if is_whole and not any(map(self._is_own, [symbol, *py.owners(symbol)])) else None
                yield replace(it, written=written, before=before, cell=cell)
        for (holder, word), at in py.globals_set.items():
            path = f"{holder.name}.{word}" if isinstance(holder, Class) else word
            value = run.read(holder, word)
            used = (run.symbols.get(it) for it in (written_inputs(value.expr) if isinstance(value, PyNumber) else ()))
            before = next((it.node for it in used if it and it.head == f"global {path}"), None)
            before = None if word in py.request.changed else before
            outputs = self._outputs(Channel.STORED, path, value, at)
            yield from (replace(it, written=TRUE, before=before) for it in outputs)
        changes = run.state.changes_since(start)
        shared = dict.fromkeys(record for record, _ in changes if (record, BORN) not in changes)
        for record in shared:
            if isinstance(record, (List, Dict, Set, Instance)) and record not in py.objects:
                if all(self._is_cache(it, key) for it, key in changes if it is record):
                    continue  # No caller sees what a cache holds.
                reason = "it changes an object that outlives the call, and what earlier calls left there is not known"
                self.doubt = Unread(self.at, reason)  # A witness is that of the first call.
                # One with no name cannot be paired with its old self.
                if name := self._name_of(record):
                    yield from (
                        replace(it, written=TRUE) for it in self._outputs(Channel.STORED, name, record, self.at)
                    )

    def _is_own(self, part: Symbol) -> bool:
        """Whether the other side may have no such attribute or key."""
        py, word = self._py, part.head.strip(".[]'")
        return word in py.request.own_words or (word in py.request.lone_keys and not py.is_set_elsewhere(word))

    def _is_cache(self, record: Record, key: object) -> bool:
        found = in_class(self._py, record.cls, str(key)) if isinstance(record, Instance) else None
        return record in self._py.caches or (isinstance(found, Descriptor) and found.kind == "cached_property")

    def _name_of(self, shared: Record) -> str:
        holders = (*dict.fromkeys([self._py.frame.module, *self._py.homes.values()]), *self._py.homes)
        names = (key for it in holders for key in it.keys if self._py.run.read(it, key) is shared)
        return str(next(names, ""))

    def _defaults(self) -> Iterator[Effect]:
        for name, value in self._py.defaults.items():
            if value is not UNSET and not (isinstance(value, Opaque) and name not in self._py.request.changed):
                value = value if value is not NOTHING else scalar("None")
                yield from self._outputs(Channel.DEFAULT, f"the default of {name}", value, self.at)
                items = self._py.run.read(value, CONTENT) if isinstance(value, List) else value
                if isinstance(items, Items):
                    size = scalar(len(items.entries))
                    yield from self._outputs(Channel.DEFAULT, f"the default of {name}[length]", size, self.at)
