"""The state that reading a behaviour adds to the Python interpreter, and the conversions between values and symbols."""

from __future__ import annotations

import ast
import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256

from checker.design.context import RunContext
from checker.readers.code.behaviour.loops import NewSymbol
from checker.readers.code.behaviour.recorder import Recorder, flat_choice, joined
from checker.readers.code.behaviour.symbols import Flat, Symbol, Symbolic, SymbolKind
from checker.readers.code.python.behaviour.state import (
    changed_inside,
    changed_state,
    is_assigned_anywhere,
    is_set_elsewhere,
    is_storing_method,
    overridden,
    properties,
)
from checker.readers.code.python.demand import Needs
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.given_keys import Plan
from checker.readers.code.python.interpreter import Interpreter
from checker.readers.code.python.mappings import DictKey
from checker.readers.code.python.outer_writes import is_cached
from checker.readers.code.python.subscripts import Slice
from checker.readers.code.python.syntax import assigns_any_attribute, outer_names, spelling
from checker.readers.code.python.values import (
    BOOL,
    CONTENT,
    FLOAT,
    INT,
    Bound,
    Class,
    Descriptor,
    Dict,
    DictView,
    Function,
    Infinity,
    Instance,
    Items,
    List,
    Module,
    Native,
    PyIterator,
    PyNumber,
    Range,
    Set,
    Text,
    constant,
)
from checker.readers.code.reading import EntryReader
from checker.readers.code.store import Cell
from checker.readers.code.values import UNSET, Choice, Marker, Opaque, Record, Value, options
from checker.terms.domain import BOOLEANS, REALS, Domain
from checker.terms.expr import TRUE, Expr, Op, variable
from checker.terms.location import Location
from checker.terms.walk import breadth_first, unwrapped

MAX_DEPTH = 6  # of the objects inside objects that tell two values apart
_SHARE = re.compile(r"(?i)(?<![a-z])(?:eff|efficiency|util|utili[sz]ation|mfu|fraction|probability|sparsity)(?:'\])?$")
TEXT = "text "  # starts the head of a string that is built from values


class SymbolicMachine(Interpreter):
    """`stores` has a cell for each attribute or item of a symbol that was assigned, under the name of that part.

    `versions` has the last unread call that was handed each symbol. `classes` has the class of a symbol where the code
    declares one, and `objects` the symbol that each such object was made for. `homes` has each class's module.
    """

    run: Recorder

    def __init__(self, reader: EntryReader, context: RunContext, needs: Needs) -> None:
        super().__init__(reader, context, {}, Plan(), needs)
        self.request, self._files = self.run.request, context
        self.formats: dict[str, str] = {}  # how each such string formats its numbers
        self.stores, self.versions = Record(), Record()
        self.stored_at: dict[object, Location] = {}
        self.globals_set: dict[tuple[Record, str], Location] = {}
        self.defaults: dict[str, Value] = {}  # of the parameters and options that are inputs
        self.texts: dict[str, tuple[Value, ...]] = {}  # the parts of each string that is built from values
        self.decorators: dict[Value, list[str]] = {}  # those of each function that cannot be read
        self.declared: set[Expr] = set()  # the attributes whose declarations were looked up
        self.receivers: set[Expr] = set()  # the symbols whose unread methods were called
        self.sequences: set[Expr] = set()  # the symbols that are declared to be lists or tuples
        self.holding_floats: set[Expr] = set()  # and those declared as `list[float]` or the like
        self.libraries: set[str] = set()
        self.constructing: set[Instance] = set()
        self.rest: dict[str, Value] = {}  # the `*args` and `**kwargs` of the function that is read
        self.receiver: Class | None = None  # the class of the class method that is read
        self.is_calling = False
        self.discarded: ast.expr | None = None  # the expression that is the whole of the running statement
        self.logged: set[ast.expr] = set()  # the arguments of calls that only log, and the messages of asserts
        self.classes: dict[str, Class] = {}
        self.objects: dict[Value, Expr] = {}
        self.homes: dict[Class, Module] = {}
        self.closures: dict[Record, Frame] = {}  # the calls that were made on import, by their variables
        self.reordered: set[str] = set()  # the classes of inputs in which a field has moved
        self._state_objects: dict[Module, dict[Value, str]] = {}
        self.functions_read: set[ast.AST] = set()

    @contextmanager
    def importing(self) -> Iterator[None]:
        """Inside this block code is read as for a `code` entry, with no symbols."""
        before = self.is_calling, self.run.read_loop
        self.is_calling, self.run.read_loop = False, None
        try:
            yield
        finally:
            self.is_calling, self.run.read_loop = before

    def evaluate_plainly(self, node: ast.expr) -> Value:
        with self.importing():
            return self.evaluate(node)

    @abstractmethod
    def set_attribute(self, owner: Value, name: str, value: Value) -> Value: ...

    def or_view(self, result: Value, template: str, operands: Sequence[Value]) -> Value:
        """The result of an operation that depends on its operands alone, with a symbol where it is unread."""

        def is_lost(value: Value) -> bool:
            return isinstance(value, Opaque) and not isinstance(value, Symbolic)

        def known(value: Value) -> Value:
            if not is_lost(value):
                return value
            symbol = self.view(template, *operands)
            return symbol if self.run.symbol_of(symbol.expr) else value

        return self.run.each(result, known) if any(is_lost(it) for _, it in options(result)) else result

    @property
    def label(self) -> str:
        return spelling(self.node) if isinstance(self.node, ast.expr) else "a value"

    def symbolic(self, expr: Expr) -> Symbolic:
        return Symbolic(self.why(), expr=expr)

    def view(self, template: str, *operands: Value) -> Symbolic:
        """The symbol for an operation that changes nothing. The template has a `{}` for the operands."""
        return self.symbolic(self.run.view(self.as_now(template, operands), self.label, self.at))

    def as_now(self, template: str, operands: Sequence[Value]) -> Flat:
        """The operation on its operands as they are at this time, which depends on the calls that were handed them."""
        calls = [it for operand in operands if isinstance(operand, Symbolic) for it in self.handed_to(operand.expr)]
        return joined(template, map(self.flatten, (*operands, *calls)))

    def handed_to(self, whole: Expr) -> list[Value]:
        """The last unread call that was handed the symbol, and each object of which it is a part."""
        symbols = [it for own in self.run.symbols_in(self.stable(whole)) for it in (own, *self.owners(own))]
        calls = (self.run.read(self.versions, it.name) for it in symbols)
        return [it for it in calls if it is not UNSET]

    def is_touched(self, whole: Expr) -> bool:
        return bool(self.handed_to(whole) or self.stored_under(whole))

    def number(self, value: Value, *, is_real: bool = False, may_be_none: bool = False) -> Value:
        """A symbol as a number. Any other value stays as it is."""
        if isinstance(value, Choice) and any(isinstance(it, Symbolic) for _, it in value.options):
            return self.run.each(value, lambda it: self.number(it, is_real=is_real, may_be_none=may_be_none))
        if not isinstance(value, Symbolic):
            return value
        symbols = self.run.symbols_in(value.expr)
        for symbol in symbols:
            symbol.is_real |= is_real or (symbol.name not in self.run.numbers and self._seems_real(symbol))
            self.run.numbers.add(symbol.name)
        if not may_be_none:
            self.run.need(value.expr, self.at, "does arithmetic on None")
        if not any(it.is_real for it in symbols):
            return PyNumber(value.expr, INT)
        return PyNumber(self.run.for_each(value.expr, self._over_reals), FLOAT)

    def _seems_real(self, symbol: Symbol) -> bool:
        """Whether it is named as a share, or is an item of something that is declared to hold floats."""
        whole: Symbol | None = symbol
        while whole and whole.operands and whole.head.startswith(("[", "item(", "values()", "items()")):
            whole = self.run.symbol_of(whole.operands[0])
        is_item = whole is not None and whole is not symbol and whole.node in self.holding_floats
        return is_item or bool(_SHARE.search(symbol.label))

    def _over_reals(self, node: Expr) -> Expr:
        """A symbol is made before its type is known, as an integer. A real one must not be simplified as that."""
        symbol = self.run.symbol_of(node)
        if symbol is None or not symbol.is_real or not node.data.domain.is_range:
            return node
        return variable(symbol.name, Domain(node.data.domain.low, node.data.domain.high, None))

    def array(self, value: Value) -> Value:
        """A computed number that the code treats as an array or an object, as it may a tensor."""
        is_open = isinstance(value, PyNumber) and self.is_calling and varies(value.expr)
        if not (is_open and isinstance(value, PyNumber)):
            return value
        # Lists and dicts are joined by these operators too, and then the order of the operands counts.
        node = unwrapped(value.expr)
        is_joined = node.op in (Op.ADD, Op.BIT_OR) and all(map(self.run.symbol_of, node.args))
        return self.view("array({})", value, *(map(self.symbolic, node.args) if is_joined else ()))

    def on_entry(self, holder: Value, name: str, label: str, value: Value) -> Value:
        """An input in place of a variable of a module or class that some function changes."""
        module = holder if isinstance(holder, Module) else self.homes.get(holder) if isinstance(holder, Class) else None
        if not (module and module.path and self.is_calling) or isinstance(value, (Opaque, Class, Module)):
            return value
        if (
            not self._is_state(module, name, value, holder.name if isinstance(holder, Class) else "")
            or (holder, name) in self.globals_set
        ):
            return value
        self.defaults[label] = value
        if self._is_under_cache():
            node = self.run.view(Flat(f"cached {label}"), f"the {label} of an earlier call", self.at)
        else:
            node = self.run.view(Flat(f"global {label}"), label, self.at, origin=SymbolKind.INPUT)
        for symbol in self.run.symbols_in(node):
            symbol.is_real |= isinstance(value, PyNumber) and value.types == FLOAT
            if isinstance(value, Instance) and value.cls.node:
                self.classes[symbol.name] = value.cls
        return self.symbolic(node)

    def note_assignment(self, holder: Record, name: str) -> None:
        """The call is about to assign a shared variable. On other paths it keeps its value on entry."""
        cell, state = (holder, name), self.run.state
        if cell not in self.globals_set and (first := state.read(cell)) is not UNSET:
            label = f"{holder.name}.{name}" if isinstance(holder, Class) else name
            entry = self.in_closure(holder, name, self.on_entry(holder, name, label, first))
            while cell not in state.cells and state.parent:
                state = state.parent
            state.cells[cell] = entry
        self.globals_set[cell] = self.at

    def _is_under_cache(self) -> bool:
        frame: Frame | None = self.frame
        while frame and not (frame.function and is_cached(frame.function.node)):
            frame = frame.caller
        return frame is not None

    def unless_state(self, value: Value) -> Value:
        """A symbol in place of an object that is part of a changing variable, but is reached under another name."""
        module = self.frame.module
        if not (isinstance(value, (List, Dict, Set, Instance)) and module.path) or value in self.objects:
            return value
        if module not in self._state_objects:
            self._state_objects[module] = self._objects_in(module)
        if (path := self._state_objects[module].get(value)) is None:
            return value
        self.defaults[path] = value
        return self.symbolic(self.run.view(Flat(f"alias of {path}"), self.label, self.at))

    def _objects_in(self, module: Module) -> dict[Value, str]:
        """The mutable objects that the module's changing variables hold, each with its path."""
        names = sorted(self._files.once(changed_state, module.path).intersection(module.keys))
        pending = [(it, self.run.state.read((module, it))) for it in names if (module, it) not in self.globals_set]
        found: dict[Value, str] = {}
        for path, value in pending:
            is_member = isinstance(value, Instance) and value.cls.members is not None
            if isinstance(value, (List, Dict, Set, Instance)) and value.mutable and not (is_member or value in found):
                found[value] = path
                pending += [
                    (f"{path}[{getattr(it, 'name', it)}]", self.run.state.read((value, it))) for it in value.keys
                ]
            elif isinstance(value, Items):
                pending += [(f"{path}[{place}]", it) for place, it in enumerate(value.parts())]
        return found

    def is_changed_state(self, function: Function, attribute: str = "") -> bool:
        """Whether any code changes this attribute of the function, or else the objects that its cache holds."""
        words = {function.signature.name, *[f".{attribute}"] * bool(attribute)}
        return bool(function.home.module.path) and words <= self._files.once(changed_state, function.home.module.path)

    def in_closure(self, holder: Record, name: str, value: Value) -> Value:
        """A symbol in place of a variable that outlives the call which made it, if an inner function changes it."""
        frame = self.closures.get(holder)
        if not (frame and frame.function) or isinstance(value, Opaque) or (holder, name) in self.globals_set:
            return value
        if changed_inside(frame.function.node).isdisjoint([name, f"nonlocal {name}"]):
            return value
        maker = frame.function.signature.name
        alike = [cells for cells, it in self.closures.items() if it.function and it.function.signature.name == maker]
        self.defaults[f"{maker}.{name}"] = value
        node = self.run.view(Flat(f"{name} of {maker} {alike.index(holder)}"), name, self.at)
        for symbol in self.run.symbols_in(node):
            symbol.is_real |= isinstance(value, PyNumber) and value.types == FLOAT
        return self.symbolic(node)

    def _is_state(self, module: Module, name: str, value: Value, cls: str) -> bool:
        """An object that was imported by name is still that of its own module."""
        origin, word = self.importer.copied_from.get((module, name), (None, ""))
        is_imported = isinstance(origin, Module) and origin.path and origin is not module
        is_shared = is_imported and isinstance(value, (Record, Native))
        state = self._files.once(changed_state, module.path)
        if isinstance(value, Function):
            return not cls and f"global {name}" in state
        is_changed = not state.isdisjoint([f".{name}", f"{cls}.*"] if cls else [name, ".*"])
        return is_changed or bool(is_shared and word in self._files.once(changed_state, getattr(origin, "path", "")))

    def is_overridden(self, cls: Class, name: str) -> bool:
        """Whether a subclass in any file has its own attribute of this name. One that changed is followed."""
        if name in self.request.changed or name.startswith("__"):
            return False
        heirs = (it for it in self.homes if it is not cls and cls in it.known)
        return any(
            name in base.keys for it in heirs for base in it.known if base not in cls.known
        ) or name in self._files.once(overridden, cls.name)

    def overriders(self, cls: Class, name: str) -> set[str]:
        """The subclasses that have their own attribute of this name, and that the other side has too."""
        return self._files.once(overridden, cls.name).get(name, set()) - self.request.own_classes

    def is_property(self, name: str) -> bool:
        return name in self._files.once(properties)

    def is_set_elsewhere(self, word: str) -> bool:
        """Whether a key or option that is new in the changed files may be an old one of other files."""
        return self._files.once(is_set_elsewhere, word, self.request.changed_files)

    def may_be_assigned(self, cls: Class, name: str) -> bool:
        """Whether an object of the class may have its own value for one of the class's constants."""
        by_name = any(it.node and assigns_any_attribute(it.node) for it in cls.known)
        return by_name or self._files.once(is_assigned_anywhere, name)

    def is_storing_method(self, word: str) -> bool:
        return self._files.once(is_storing_method, word)

    def is_text(self, value: Value) -> bool:
        symbols = self.run.symbols_in(value.expr) if isinstance(value, Symbolic) else []
        return isinstance(value, Text) or any(it.is_text for it in symbols)

    def stable(self, expr: Expr) -> Expr:
        """The object itself, whichever calls it was handed to before."""
        return self.run.for_each(expr, lambda it: ((symbol := self.run.symbol_of(it)) and symbol.usual) or it)

    def owners(self, symbol: Symbol) -> list[Symbol]:
        """The symbols of which this one is a part."""
        found = []
        while symbol.operands and symbol.head.startswith((".", "[")):
            if not (owner := self.run.symbol_of(symbol.operands[0])):
                break
            found.append(symbol := owner)
        return found

    def stored_under(self, expr: Expr) -> list[Symbol]:
        wholes = set(self.run.symbols_in(self.stable(expr)))
        parts = (self.run.symbols[str(name)] for name in self.stores.keys)
        return [
            it
            for it in parts
            if wholes.intersection(self.owners(it)) and self.run.read(self.stores, it.name) is not UNSET
        ]

    # Flat values

    def flatten(self, value: Value, around: tuple[Value, ...] = ()) -> Flat:
        """Two values with equal shapes and operands are the same to any code that is handed them."""
        if value in around:
            return Flat(f"outer {around.index(value)}")
        self.run.step()
        inner = (*around, value) if isinstance(value, Record) else around

        def parts(template: str, values: Sequence[Value]) -> Flat:
            return joined(template, (self.flatten(it, inner) for it in values))

        match value:
            case Choice():
                return flat_choice(value, lambda it: self.flatten(it, around))
            case Symbolic() if not (stored := self.stored_under(value.expr)) or self.stores in around:
                return Flat("_", (value.expr,))
            case Symbolic():
                held = (self.flatten(self.run.read(self.stores, it.name), (*around, self.stores)) for it in stored)
                return joined(f"_ with {''.join(it.head for it in stored)}: {{}}", [Flat("_", (value.expr,)), *held])
            case PyNumber():
                return Flat("_", (value.expr,))
            case Text():
                return Flat("'_'", (value.expr,))
            case Class() if value.node and value.node.col_offset:  # Its methods have no rows of their own.
                return Flat(f"class {sha256(ast.dump(value.node).encode()).hexdigest()[:12]}")
            case Class() if constants := self._changed_constants(value):
                return parts(f"{value.name}({{}})", constants)
            case Marker() | Class() | Module() | Native() if not getattr(value, "holds", ()):
                return Flat(value.name)
            case Native():
                return parts(f"{value.name}({{}})", value.holds)
            case Infinity():
                return Flat(f"{value.sign} inf")
            case Range():
                return Flat("range", (value.start, value.stop, value.step))
            case Slice():
                return parts("slice({})", value.bounds)
            case DictKey() | Bound() | DictView():
                return parts(f"{getattr(value, 'shows', '')}<{{}}>", list(value.parts()))
            case Items():
                present = tuple(test for test, _ in value.entries if test is not TRUE)
                marks = "".join("." if test is TRUE else "?" for test, _ in value.entries) * bool(present)
                return joined("({})", [Flat(marks, present), parts("{}", value.parts())])
            case Instance() if value in self.objects:
                return self.flatten(self.symbolic(self.objects[value]), around)
            case Instance() if value.cls.members is not None:
                return Flat(f"{value.cls.name}.{self.member_name(value)}")
            case Instance() if any(self.request.changed.intersection(map(str, it.keys)) for it in value.cls.known):
                pass  # Code that is handed it may call the method that changed.
            case List() | Set() | Dict() | Instance() if len(around) < MAX_DEPTH:
                keys = [key for key in (*value.initial, *value.keys) if self.run.read(value, key) is not UNSET]
                name = (
                    f"{value.cls.name}{sorted(map(str, keys))}" if isinstance(value, Instance) else type(value).__name__
                )
                keys = sorted(keys, key=str) if isinstance(value, Instance) else keys
                return parts(f"{name}({{}})", [self.run.read(value, key) for key in keys])
            case PyIterator():
                return Flat("iterator", self.flatten(self.unread(value)).operands)
            case Function() if len(around) < MAX_DEPTH:
                return self._flat_function(value, inner)
        why = value.why if isinstance(value, Opaque) else self.why("holds a value that cannot be compared")
        return Flat("_", (self.run.unknowns.new(why, REALS),))

    def _changed_constants(self, cls: Class) -> list[Value]:
        """What code that is handed the class may find changed in it. Its methods have rows of their own."""
        names = {word for scope, word in self.request.changed_members if any(it.name == scope for it in cls.known)}
        values = (self.run.read(base, name) for base in cls.known for name in sorted(names))
        held = (self.run.read(it, "value") if isinstance(it, Instance) and cls.members else it for it in values)
        return [it for it in held if not isinstance(it, (Function, Descriptor, Marker))]

    def _flat_function(self, function: Function, around: tuple[Value, ...]) -> Flat:
        name, home = function.signature.name, function.home
        if not any(it.function for it in home.outwards()) and not isinstance(function.node, ast.Lambda):
            is_same = name not in self.request.changed or name in self.request.skipped
            why = self.why(f"uses `{name}`, which has changed, in a way that cannot be followed")
            return Flat(name, () if is_same else (self.run.unknowns.new(why, REALS),))
        names = dict.fromkeys(dotted[0] for dotted in outer_names(function.node))
        captured = [
            self.run.read(home.outer_holder(it), it) for it in names if home.outer_holder(it) is not home.module
        ]
        if changed := self.request.changed.intersection(it for dotted in outer_names(function.node) for it in dotted):
            captured.append(Opaque(self.why(f"uses `{min(changed)}`, which has changed")))
        digest = sha256(ast.dump(function.node).encode()).hexdigest()[:12]
        return joined(f"function {digest}({{}})", (self.flatten(it, around) for it in captured))

    def member_name(self, member: Instance) -> str:
        return next((name for name, it in (member.cls.members or {}).items() if it is member), "")

    # Loops

    def flatten_cell(self, cell: Cell) -> Flat:
        return self.flatten(self.run.read(*cell))

    def stand_in(self, cell: Cell, held: Sequence[Value], new_symbol: NewSymbol) -> Value:
        numbers = [it for it in held if isinstance(it, PyNumber)]
        if numbers and len(numbers) == len(held):
            widest = numbers[0]
            for other in numbers:
                widest = widest.widened(other)
            return widest.with_expr(new_symbol(BOOLEANS if widest.types == BOOL else widest.domain))
        node = new_symbol(REALS if any(float in it.types for it in numbers) else None)
        for symbol in self.run.symbols_in(node):
            symbol.is_text = any(map(self.is_text, held))
        return self.symbolic(node)

    def owner_of(self, cell: Cell) -> Expr | None:
        is_part = cell[0] is self.stores or cell[0] is self.versions
        return self.run.symbols[str(cell[1])].node if is_part else self.objects.get(cell[0])

    def as_number(self, cell: Cell) -> Value:
        return self.number(self.run.read(*cell))

    def content_symbol(self, value: Value) -> Symbolic | None:
        """The symbol that a value is, or that a container holds in place of its items."""
        held = self.run.read(value, CONTENT) if isinstance(value, (List, Set, Dict)) else value
        return held if isinstance(held, Symbolic) else None


def varies(value: Expr) -> bool:
    """Whether it is written in terms of a symbol. This is much quicker than asking whether it is constant."""
    return any(node.op is Op.INPUT for node in breadth_first(value))


def key_text(value: Value) -> str | None:
    """How a fixed index or key is spelled."""
    known = constant(value.expr) if isinstance(value, (PyNumber, Text)) and not varies(value.expr) else None
    return repr(known) if isinstance(known, (int, str)) else None
