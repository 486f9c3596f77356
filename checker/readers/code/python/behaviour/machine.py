"""The state that reading a behaviour adds to the Python interpreter, and the questions that it answers."""

from __future__ import annotations

import ast
from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.readers.code.behaviour.recorder import Recorder, joined
from checker.readers.code.behaviour.result import Loops
from checker.readers.code.behaviour.symbols import Flat, Symbol, Symbolic
from checker.readers.code.python.behaviour.state import (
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
from checker.readers.code.python.syntax import assigns_any_attribute, spelling
from checker.readers.code.python.values import (
    CONTENT,
    Class,
    Descriptor,
    Dict,
    Function,
    Instance,
    Items,
    List,
    Module,
    PyNumber,
    Set,
    Text,
    constant,
)
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import REST, UNSET, Choice, Opaque, Record, Value, options
from checker.terms.expr import Expr, Op
from checker.terms.location import Location
from checker.terms.walk import breadth_first

MAX_DEPTH = 6  # of the objects inside objects that tell two values apart


class Piece(NamedTuple):
    """A part of a string, and how it is formatted."""

    value: Value
    spec: str


class SymbolicMachine(Interpreter):
    """`stores` has a cell for each attribute or item of a symbol that was assigned, under the name of that part.

    `versions` has the last unread call that was handed each symbol. `classes` has the class of a symbol where the code
    declares one, and `objects` the symbol that each such object was made for. `homes` has each class's module.
    """

    run: Recorder

    def __init__(self, reader: EntryReader, context: RunContext, needs: Needs) -> None:
        super().__init__(reader, context, {}, Plan(), needs)
        self.request, self.files = self.run.request, context
        self.formats: dict[str, str] = {}  # how each such string formats its numbers
        self.pieces: dict[str, list[Piece]] = {}  # of those that only put their parts one after another
        self.showing_types: set[str] = set()  # the strings that spell a float otherwise than an equal integer
        self.stores, self.versions = Record(), Record()
        self.stored_at: dict[object, Location] = {}
        self.globals_set: dict[tuple[Record, str], Location] = {}
        self.defaults: dict[str, Value] = {}  # of the parameters and options that are inputs
        self.texts: dict[str, tuple[Value, ...]] = {}  # the parts of each string that is built from values
        self.decorators: dict[Value, list[str]] = {}  # those of each function that cannot be read
        self.declared: set[Expr] = set()  # the attributes whose declarations were looked up
        self.receivers: set[Expr] = set()  # the symbols whose unread methods were called
        self.kept: dict[Symbol, dict[Value, None]] = {}  # what each object's unread methods or maker were handed
        self.sequences: set[Expr] = set()  # the symbols that are declared to be lists or tuples
        self.arrays: set[Expr] = set()  # those declared to be any container that `*=` or `+=` changes in place
        self.augmented: dict[Symbol, Location] = {}  # the inputs to which such an operator was applied
        self.holding_floats: set[Expr] = set()  # and those declared as `list[float]` or the like
        self.with_families: set[Value] = set()  # the dicts with built keys; see `built_keys.py`
        self.with_unknown_keys: set[Value] = set()  # and those that were changed in some other unread way
        self.counters: dict[Symbol, Value] = {}  # a copy of the dict from which each `Counter` was made
        self.slices: dict[Symbol, tuple[Symbolic, int, int | None]] = {}  # with fixed bounds
        self.spreads: dict[Value, tuple[Value, ...]] = {}  # what each unread `*` or `**` of a call stands for
        self.reversals: dict[Symbol, Symbolic] = {}  # where loops are unrolled
        self.libraries: set[str] = set()
        self.constructing: set[Instance] = set()
        self.rest: dict[str, Value] = {}  # the `*args` and `**kwargs` of the function that is read
        self.receiver: Class | None = None  # the class of the class method that is read
        self.parameters: list[Expr] = []
        self.shielded: dict[ast.stmt, str] = {}  # what `shields.py` says of each block, by its first statement
        self.shields: list[str] = []  # and of the blocks that are running
        self.awaited: set[ast.AST] = set()  # the calls whose coroutines run at once
        self.is_calling = False
        self.entry_state = self.run.state  # as it is when the function is called
        self.discarded: ast.expr | None = None  # the expression that is the whole of the running statement
        self.returned: set[ast.AST] = set()  # the expressions that the function which is read returns
        self.logged: set[ast.expr] = set()  # the arguments of calls that only log, and the messages of asserts
        self.classes: dict[str, Class] = {}
        self.objects: dict[Value, Expr] = {}
        self.homes: dict[Class, Module] = {}
        self.closures: dict[Record, Frame] = {}  # the calls that were made on import, by their variables
        self.reordered: set[str] = set()  # the classes of inputs in which a field has moved
        self.state_objects: dict[Module, dict[Value, str]] = {}
        self._owners: dict[Symbol, list[Symbol]] = {}
        self.functions_read: set[ast.AST] = set()
        self.handed_classes: dict[Class, Unread] = {}  # those that unread code was handed on import
        self.run.spared = self._methods

    def _methods(self, record: Record, unread: Opaque) -> list[Hashable]:
        """Unread code that is handed a class on import, as a registry is, is taken to leave its methods alone."""
        if self.demand.needs.is_trusting and isinstance(record, (Class, Module)) and self.is_put_off(unread):
            code = (Function, Descriptor, Class, Module)
            return [REST, *(it for it in record.keys if isinstance(self.run.state.read((record, it)), code))]
        if self.is_calling or not (isinstance(record, Class) and record.node) or self.is_put_off(unread):
            return []
        self.handed_classes.setdefault(record, unread.why)
        return [
            REST,
            *(it for it in record.keys if isinstance(self.run.state.read((record, it)), (Function, Descriptor))),
        ]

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

    @abstractmethod
    def flatten(self, value: Value) -> Flat:
        """See `flattening.py`."""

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
    def surroundings(self) -> Expr:
        """The symbol whose version is that of all the variables which outlive the call."""
        return self.run.view(Flat("the surroundings"), "", self.at)

    def note_shield(self, symbol: Symbol) -> None:
        symbol.shields.add("".join(self.shields))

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

    def is_overridden(self, cls: Class, name: str) -> bool:
        """Whether a subclass in any file has its own attribute of this name. One that changed is followed."""
        if name in self.request.changed or name.startswith("__"):
            return False
        heirs = (it for it in self.homes if it is not cls and cls in it.known)
        return any(
            name in base.keys for it in heirs for base in it.known if base not in cls.known
        ) or name in self.files.once(overridden, cls.name)

    def overriders(self, cls: Class, name: str) -> set[str]:
        """The subclasses that have their own attribute of this name, and that the other side has too."""
        return self.files.once(overridden, cls.name).get(name, set()) - self.request.own_classes

    def is_property(self, name: str) -> bool:
        return name in self.files.once(properties)

    def is_set_elsewhere(self, word: str) -> bool:
        """Whether a key or option that is new in the changed files may be an old one of other files."""
        return self.files.once(is_set_elsewhere, word, self.request.changed_files)

    def may_be_assigned(self, cls: Class, name: str) -> bool:
        """Whether an object of the class may have its own value for one of the class's constants."""
        by_name = any(it.node and assigns_any_attribute(it.node) for it in cls.known)
        return by_name or self.files.once(is_assigned_anywhere, name)

    def is_storing_method(self, word: str) -> bool:
        return self.files.once(is_storing_method, word)

    def is_text(self, value: Value) -> bool:
        symbols = self.run.symbols_in(value.expr) if isinstance(value, Symbolic) else []
        return isinstance(value, Text) or any(it.is_text for it in symbols)

    def pieces_of(self, whole: Piece) -> list[Piece]:
        symbol = self.run.symbol_of(whole.value.expr) if isinstance(whole.value, Symbolic) else None
        return self.pieces.get(symbol.name, [whole]) if symbol and not whole.spec else [whole]

    def is_counter(self, expr: Expr) -> bool:
        return any(it in self.counters for it in self.run.symbols_in(expr))

    def note_texts(self, values: Sequence[Value]) -> None:
        for symbol in (one for it in values if isinstance(it, Symbolic) for one in self.run.symbols_in(it.expr)):
            symbol.seems_text = True

    def stable(self, expr: Expr) -> Expr:
        """The object itself, whichever calls it was handed to before."""
        return self.run.for_each(expr, lambda it: ((symbol := self.run.symbol_of(it)) and symbol.usual) or it)

    def owners(self, symbol: Symbol) -> list[Symbol]:
        """The symbols of which this one is a part."""
        if symbol not in self._owners:
            is_part = symbol.operands and symbol.head.startswith((".", "["))
            owner = self.run.symbol_of(symbol.operands[0]) if is_part else None
            self._owners[symbol] = [owner, *self.owners(owner)] if owner else []
        return self._owners[symbol]

    def stored_under(self, expr: Expr) -> list[Symbol]:
        wholes = set(self.run.symbols_in(self.stable(expr)))
        parts = (self.run.symbols[str(name)] for name in self.stores.keys)
        return [
            it
            for it in parts
            if not wholes.isdisjoint(self.owners(it)) and self.run.read(self.stores, it.name) is not UNSET
        ]

    def member_name(self, member: Instance) -> str:
        return next((name for name, it in (member.cls.members or {}).items() if it is member), "")

    def content_symbol(self, value: Value) -> Symbolic | None:
        """The symbol that a value is, or that a container holds in place of its items."""
        held = self.run.read(value, CONTENT) if isinstance(value, (List, Set, Dict)) else value
        if held is not value and isinstance(held, Choice) and self.request.loops is not Loops.UNROLLED:
            unread = [it for _, it in held.options if isinstance(it, Opaque)]
            if unread and all(isinstance(it, Symbolic) for it in unread) and self.is_calling:
                held = self.view("content({})", value)
                return held if self.run.symbol_of(held.expr) else None
        return held if isinstance(held, Symbolic) else None


def varies(value: Expr) -> bool:
    """Whether it is written in terms of a symbol. This is much quicker than asking whether it is constant."""
    return any(node.op is Op.INPUT for node in breadth_first(value))


def key_text(value: Value) -> str | None:
    """How a fixed index or key is spelled."""
    known = constant(value.expr) if isinstance(value, (PyNumber, Text)) and not varies(value.expr) else None
    return repr(known) if isinstance(known, (int, str)) else None


def type_words(values: Sequence[Value]) -> Iterator[str]:
    """Whether each number is a float. A fixed integer is left out, as the other side may have it among its words."""
    for value in (it for one in values for _, it in options(one)):
        if isinstance(value, Items):
            yield from type_words(value.parts())
        elif isinstance(value, PyNumber) and float in value.types:
            yield "float"
        elif isinstance(value, Symbolic) or (isinstance(value, PyNumber) and varies(value.expr)):
            yield "other"
