"""The concrete `Machine`: it connects the modules that interpret each construct, and applies one entry's `given`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.design.declarations import Snippet
from checker.readers.code.allowance import EXPRESSION
from checker.readers.code.executor import TICK
from checker.readers.code.python import attributes, calls, escapes, expressions, iteration, statements
from checker.readers.code.python.accesses import Accesses, read_plainly, write_plainly
from checker.readers.code.python.demand import Demand, Needs
from checker.readers.code.python.frames import Frame, TextOrigin
from checker.readers.code.python.given_calls import CallPattern, Match, first_matching
from checker.readers.code.python.given_functions import GivenFunctions
from checker.readers.code.python.given_keys import Plan, storage_key, with_helpers
from checker.readers.code.python.given_operands import OTHER_OPERANDS, has_other_operands
from checker.readers.code.python.given_values import GivenValues
from checker.readers.code.python.imports import Importer
from checker.readers.code.python.library.modules import builtins_module
from checker.readers.code.python.machine import Machine, Overspent, reachable
from checker.readers.code.python.places import Access, AccessPath
from checker.readers.code.python.storage import GivenStorage
from checker.readers.code.python.syntax import chain, dotted_name, spelling
from checker.readers.code.python.values import Arguments, Consumer, Function, Instance, Module, PyIterator
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import NOTHING, UNSET, Marker, Opaque, Primitive, Record, Value, options
from checker.terms.walk import unwrapped

CALLED = Marker("called")  # the key of the cell that holds the frame of the function that the entry calls


class Interpreter(Machine):
    """`preset` has the values of some nodes of the entry's own text.

    `entry` is the site at which the called function is expected to start, and `entered_at` is where it did.
    """

    def __init__(
        self, reader: EntryReader, context: RunContext, trees: dict[Snippet, ast.expr], plan: Plan, needs: Needs
    ) -> None:
        module = Module("", reader.entry.file)
        super().__init__(reader.run, Frame(module, module), builtins_module())
        self.demand = Demand(self, needs)
        self.importer = Importer(self, context, reader, self.demand)
        self.notes = Record()
        self.preset: dict[ast.AST, Callable[[], Value]] = {}
        self.called_name = ""
        self.entry: Hashable = None
        self.entered_at: Hashable = None
        self._visited: dict[ast.AST, Function] = {}
        self._reader = reader
        given = [trees[key] for key, _ in reader.entry.given]
        parameters = reader.entry.given_parameters
        patterns = [CallPattern(trees[key], parameters.get(key.text, ())) for key, _ in reader.entry.given]
        # A key with literals is the more particular, so it is tried before one with parameters.
        self._patterns = sorted((it for it in patterns if it.is_open), key=lambda it: len(it.parameters))
        self._matches: dict[ast.expr, list[Match]] = {}
        self._values = GivenValues(self, reader, context, self.own_load)
        reader.index_given(lambda key: spelling(trees[key]))
        self._given = {spelling(it.tree) for it in patterns if not it.parameters}
        self._fresh = {spelling(tree) for tree in given if isinstance(tree, ast.Call) and not _is_getter(tree)}
        self._given_kinds = {type(tree) for tree in given}
        self._receivers: dict[str, Instance] = {}
        self._called: Frame | None = None
        self._misfits: set[ast.expr] = set()  # spelled as a key, but with other operands
        keys = filter(None, map(storage_key, given))
        self.storage = GivenStorage(self, keys, plan, self._value_of, self.importer.copied_from)
        self.functions = GivenFunctions(given, plan.early_calls, self.storage.peek)
        self._unmatched: set[ast.Call] = set()  # the calls that are being made since no key fits their arguments
        wanted = (node for it in reader.entry.gives.values() for node in ast.walk(trees[it]))
        names_parts = any(isinstance(node, (ast.Attribute, ast.Subscript)) for node in wanted)
        self._accesses = Accesses(self, self.storage) if self._given or names_parts else None

    def evaluate(self, node: ast.expr) -> Value:
        outer, self.node = self.node, node
        try:
            if node in self.preset:
                return self.preset[node]()
            self.run.steps += TICK
            self.run.allowance.spent += EXPRESSION
            if self.run.steps > self.allowance:
                raise Overspent
            if type(node) in self._given_kinds:
                self._record_use(node)
                if given := self._given_expression(node) or self._given_call(node, outer):
                    return given
            value = self._as_written(node, outer)
            if node in self._misfits and isinstance(value, Opaque) and value.why.given == spelling(node):
                value = replace(value, why=replace(value.why, given="", hint=OTHER_OPERANDS))
            if self.demand.depth and isinstance(value, Opaque) and self.is_put_off(value):
                self._use_put_off(node, outer, value)
            return value
        finally:
            self.node = outer

    def _use_put_off(self, node: ast.expr, outer: ast.AST, value: Opaque) -> None:
        """A top level uses a value that was put off, which may be a function, or a module or class that was run."""
        is_callee = isinstance(outer, ast.Call) and node is outer.func
        is_followed = is_callee or isinstance(outer, (ast.Attribute, ast.ClassDef, ast.FunctionDef))
        if isinstance(node, (ast.Name, ast.Attribute)):
            word = (self.qualified(node) or dotted_name(node)).rpartition(".")[2]
            self.importer.unrun.note_use(frozenset([word]), [value.why], is_passed=not is_followed)
        if is_callee:
            self.importer.unrun.havoc()

    def is_put_off(self, value: Value) -> bool:
        return self.demand.is_put_off(value)

    def hand_over(self, definition: Value, taker: Opaque) -> Opaque:
        self.importer.unrun.hand_over(definition, taker.why)
        return Opaque(taker.why, (definition,), havocked=True)

    def reach_by_name(self, call: str) -> None:
        self.importer.reach_by_name(call)

    def _as_written(self, node: ast.expr, outer: ast.AST) -> Value:
        if self._accesses is None:
            return expressions.evaluate(self, node)
        if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)):
            return self._accesses.evaluate(node)
        return self._accesses.computed(outer, node, expressions.evaluate(self, node))

    def execute(self, block: Sequence[ast.stmt]) -> None:
        outer = self.node
        try:
            for statement in block:
                self.node = statement
                self.run.step(TICK)
                statements.execute(self, statement)
        finally:
            self.node = outer

    def given(self, node: ast.AST) -> Value | None:
        if (
            type(node) not in self._given_kinds
            or self.frame.role is TextOrigin.CALL
            or spelling(node) not in self._given
        ):
            return None
        return self._value_of(spelling(node))

    def _value_of(self, key: str) -> Value:
        return self._values.fresh(key, {}) if key in self._fresh else self._values.shared(key)

    def own_load(self) -> Value:
        """The `load` of the entry's file, which hides the one that reads data files."""
        own = (it for it in reversed(self.importer.modules) if it.path == self._reader.entry.file)
        return next((self.run.read(module, "load") for module in own), UNSET)

    def _matching(self, node: ast.expr) -> list[Match]:
        if node not in self._matches:
            self._matches[node] = [found for pattern in self._patterns if (found := pattern.match(node))]
        return self._matches[node]

    def _given_call(self, node: ast.expr, outer: ast.AST) -> Value | None:
        """The value under the keys that match by their arguments' values. None if no key has this shape."""
        if not self._patterns or self.frame.role is TextOrigin.CALL:
            return None
        matches = [it for it in self._matching(node) if self._is_on_its_receiver(it.key, node)]
        return self._first_matching(matches, node, outer) if matches else None

    def _first_matching(self, matches: Sequence[Match], node: ast.expr, outer: ast.AST) -> Value:
        def value_of(key: str, arguments: dict[str, Value]) -> Value:
            if not arguments:
                self._record_use(next(it.tree for it in self._patterns if spelling(it.tree) == key))
            return self._values.fresh(key, arguments)

        def otherwise(operands: dict[ast.expr, Value]) -> Value:
            # An operand is evaluated once: a call of the same function from inside this one has its own.
            def once(operand: ast.expr) -> Value:
                del self.preset[operand]
                return operands[operand]

            self.preset |= {operand: partial(once, operand) for operand in operands}
            try:
                return self._as_written(node, outer)
            finally:
                for operand in operands:
                    self.preset.pop(operand, None)

        return first_matching(self, matches, value_of, otherwise)

    def _is_on_its_receiver(self, key: str, node: ast.expr) -> bool:
        """`self.size()` is the called function's `self`, and not that of another object's method."""
        if self._is_namesake(node):
            return False
        if (
            self._called
            and key in self._given
            and has_other_operands(self.frame, self._called, key, node, self._identity)
        ):
            self._misfits.add(node)
            return False
        return key not in self._receivers or self._instance_in(self.frame, node) in (None, self._receivers[key])

    def _is_namesake(self, node: ast.expr) -> bool:
        """Whether it calls another module's own function, which only shares its name with the entry file's."""
        home, name = self.frame.module, dotted_name(node.func) if isinstance(node, ast.Call) else ""
        if not name.isidentifier() or home.path == self._reader.entry.file or self.frame.holder(name) is not home:
            return False
        own, entry = (
            self.run.read(home, name),
            (it for it in self.importer.modules if it.path == self._reader.entry.file),
        )
        meant = next((self.run.read(it, name) for it in entry), UNSET)
        return isinstance(own, Function) and meant is not UNSET and meant is not own and not self.is_put_off(meant)

    def _given_expression(self, node: ast.expr) -> Value | None:
        """A key that names no fixed storage is matched as syntax, until the code assigns to it."""
        if type(node) not in self._given_kinds or (text := spelling(node)) in self.storage.keys:
            return None
        if text not in self._given or self.frame.role is TextOrigin.CALL or not self._is_on_its_receiver(text, node):
            return None
        return self.run.each(
            self.run.read(self.notes, text),
            lambda it: self._value_of(text) if it is UNSET else expressions.evaluate(self, node),
        )

    def _record_use(self, node: ast.expr) -> None:
        text = spelling(node)
        if text not in self._given or self.storage.peeking or self.frame.role is TextOrigin.CALL:
            return
        if isinstance(node, ast.Name):
            # Each run of a helper has variables of its own.
            if self.frame.function and self.frame is not self._called and text in self.frame.names.local:
                self._reader.record_use(text, self.frame.cells)
        else:
            names = [it.id for it in ast.walk(node) if isinstance(it, ast.Name)]
            self._reader.record_use(text, tuple(self._identity(self.frame, it) for it in names))

    def _identity(self, frame: Frame, name: str) -> Hashable:
        """A key that is equal for two names that hold the same object."""
        holder, places = frame.holder(name), self.storage.places
        value = self.run.read(holder, name)
        if isinstance(value, Opaque) and self._accesses:
            return places.of(places.found_at(AccessPath(holder, (Access(name),)), value), Access(""))
        if isinstance(value, Opaque):
            return value.reaches, value.why.given or name
        return unwrapped(value.expr) if isinstance(value, Primitive) else value

    def _instance_in(self, frame: Frame, node: ast.expr) -> Instance | None:
        """The object whose method the expression calls, such as `self`."""
        name = getattr(chain(node)[-1], "id", "")
        return found if isinstance(found := self.run.read(frame.holder(name), name), Instance) else None

    def match_unreached_given(self) -> None:
        """Count a key as matched even if it stands on a path that no input takes."""
        for function in with_helpers(self, self._visited.values()) if self._reader.has_unused_given else ():
            for node in ast.walk(function):
                if not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)) and type(node) in self._given_kinds:
                    key = self.storage.keys.get(spelling(node))
                    if not (key and key.rivals) and spelling(node) in self._given:
                        self._reader.given(spelling(node))
                    for found in self._matching(node) if isinstance(node, ast.expr) else ():
                        if not found.literals:
                            self._reader.given(found.key)

    def entered(self, frame: Frame) -> None:
        assert frame.function and frame.caller
        self._visited[frame.function.node] = frame.function
        if not self.calling_back and self._is_called(frame):
            self.run.write(self.notes, CALLED, frame)
            self.entered_at = self.site
            if self.site == self.entry:
                return self.start(frame)
        return self.storage.enter(frame)

    def _is_called(self, frame: Frame) -> bool:
        assert frame.function and frame.caller
        if frame.caller.role is TextOrigin.CALL and frame.caller.function is None and frame.role is TextOrigin.CODE:
            return True
        if frame.function.signature.name != self.called_name:
            return False
        # Under a decorator of the project, the function is reached through a wrapper.
        outer = [it for _, it in options(self.run.read(self.notes, CALLED)) if isinstance(it, Frame)]
        return bool(outer) and all(it.function and it.function.signature.name != self.called_name for it in outer)

    def start(self, frame: Frame) -> None:
        """The called function starts. For an entry that calls none, its module does."""
        self._called = frame
        self.functions.start(frame)
        self.storage.enter_called(frame, self.importer.modules)
        for node in ast.walk(frame.function.node) if frame.function and ast.Call in self._given_kinds else ():
            if isinstance(node, ast.Call) and (receiver := self._instance_in(frame, node)):
                keys = [it.key for it in self._matching(node)] + [*self._given & {spelling(node)}]
                self._receivers |= dict.fromkeys(keys, receiver)

    def read_part(self, target: ast.Attribute | ast.Subscript, owner: Value, index: Value) -> Value:
        read = self._accesses.read if self._accesses else partial(read_plainly, self)
        return self._given_expression(target) or read(target, owner, index)

    def item_of(self, node: ast.Subscript, owner: Value) -> Value:
        self.preset[node.value] = lambda: owner
        try:
            return self.evaluate(node)
        finally:
            del self.preset[node.value]

    def write_part(self, target: ast.Attribute | ast.Subscript, owner: Value, index: Value, value: Value) -> None:
        if type(target) in self._given_kinds and (text := spelling(target)) in self._given - self.storage.keys.keys():
            self.run.write(self.notes, text, NOTHING)
        if self._accesses and isinstance(owner, Opaque):
            # `args.k = 1` may assign what the key `get_args().k` names.
            getter = self.storage.places.getter_of(self.storage.places.of(owner, Access("")))
            step = spelling(target).removeprefix(spelling(target.value))
            for key in self._given - self.storage.keys.keys() if getter else ():
                if f"{getter}(" in key and key.endswith(step):
                    self.run.write(self.notes, key, NOTHING)
        write = self._accesses.write if self._accesses else partial(write_plainly, self)
        write(target, owner, index, value)

    def write_variable(self, holder: Record, name: str, value: Value) -> None:
        write = self._accesses.store if self._accesses else self.run.write
        write(holder, name, value)

    def apply(self, callee: Value, arguments: Arguments) -> Value:
        return calls.apply(self, callee, arguments)

    def given_result(self, call: ast.Call, callee: Value) -> Value | None:
        if self.storage.peeking or self.frame.role is TextOrigin.CALL or call in self._unmatched:
            return None
        for respelled in self.functions.spellings(call, callee, self.site):
            if matches := self._matching(respelled):
                self._unmatched.add(call)
                self.preset[call.func] = lambda: callee
                try:
                    return self._first_matching(matches, call, call)
                finally:
                    self._unmatched.discard(call)
                    self.preset.pop(call.func, None)
            if (key := spelling(respelled)) in self._given and self._has_its_arguments(key, call):
                return self._value_of(key)
        return None

    def _has_its_arguments(self, key: str, call: ast.Call) -> bool:
        arguments = ast.copy_location(ast.Tuple([*call.args, *(it.value for it in call.keywords)]), call)
        return not (self._called and has_other_operands(self.frame, self._called, key, arguments, self._identity))

    def attribute(self, value: Value, name: str) -> Value:
        if (
            isinstance(value, Module)
            and name not in value.keys
            and (why := self.importer.unrun.may_import(f"{value.name}/{name}"))
        ):
            return Opaque(why, havocked=True)
        return attributes.get_attribute(self, value, name)

    def iterate(self, value: Value, consume: Consumer, any_order: bool = False) -> None:
        if self.skimming:
            self.escape([it for _, it in options(value) if isinstance(it, (PyIterator, Instance))], self.skimming)
            value = Opaque(self.skimming, reachable([value]), havocked=True)
        self.run.spend(self.spender(is_call=False), lambda: iteration.iterate(self, value, consume, any_order))

    def escape(self, values: Iterable[Value], why: Unread) -> None:
        with self.demand.passing_over() as met:
            escaped = escapes.let_go(self, handed := list(values), why)
        if self.demand.will_repeat:
            return
        if taker := next((it for it in handed if isinstance(it, Opaque) and self.is_put_off(it)), None):
            self.importer.unrun.keep(handed, taker.why)
        if met and escaped.modules:
            # Code that is handed a module may call what that imports.
            imported = (dotted for (module, _), dotted in self.imported.items() if module in escaped.modules)
            self.importer.unrun.note_use(frozenset(it.rpartition(".")[2] for it in imported), met, is_passed=True)
        if self.importer.unrun.has_code:
            self.importer.unrun.call_back(escaped.callbacks, why)
        else:
            for callback in escaped.callbacks:
                escapes.call_back(self, callback, why)
        if met and not self.demand.depth:
            self.importer.unrun.havoc()

    def import_names(self, node: ast.Import | ast.ImportFrom) -> None:
        self.importer.import_names(node)


def _is_getter(call: ast.Call) -> bool:
    """`get_args()` gives the same object each time. Any other call gives a new one."""
    return not (call.args or call.keywords) and dotted_name(call).rpartition(".")[2].startswith("get_")
