"""The state of the C++ interpreter, and the interface through which its modules call each other."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.memory import Memory
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.scopes import BlockScope, Entity, Scope
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import SourceToken, UndecidedIf
from checker.readers.code.cpp.types import Basic, Enumeration, Type, UnknownType, arithmetic, referred
from checker.readers.code.cpp.values import Item, Lost, Num, Overloads, Place, type_of
from checker.readers.code.executor import Label
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Record, Value
from checker.terms.expr import TRUE, Expr
from checker.terms.location import Location

MAX_QUOTED = 80

T = TypeVar("T")


class Activation(NamedTuple):
    """Where the code that is running stands.

    While `typing`, only the type of an expression is wanted. Reading a variable with no value leaves to `unassigned`.
    """

    scope: Scope
    this: Value | None = None
    returns: Type = Basic.VOID
    returned: Label | None = None
    broken: Label | None = None
    continued: Label | None = None
    undecided: UndecidedIf | None = None
    is_watched: bool = False
    typing: bool = False
    unassigned: Label | None = None
    keeps_places: bool = False  # that a shipped stub's getter returns
    ahead: tuple[tuple[str, Label], ...] = ()  # the labels that a `goto` can reach

    def exits(self, words: Collection[str]) -> list[tuple[str, Label]]:
        """Where `break`, `continue` and the labels among the words lead."""
        exits = ("break", self.broken), ("continue", self.continued), *self.ahead
        return [(word, label) for word, label in exits if word in words and label is not None]


@dataclass
class Watch:
    """What `gives` needs to see of the function that `call` names.

    `cells` holds each local that is among `words`, and what was last assigned to each of `targets` while it was unread.
    """

    words: frozenset[str]
    targets: frozenset[Hashable]
    cells: Record
    site: Node | None = None
    caller: Activation | None = None  # where the watched function stands while it calls another
    context: Activation | None = None
    hiding: set[Value] = field(default_factory=set)


class GivenHooks(Protocol):
    """What the running code tells `given`, and asks of it. `given/hooks.py` answers."""

    def constructing(self, place: Place, site: Node) -> None: ...

    def entered(self, function: Hashable, body: Node) -> None: ...

    def declared(self, name: Node | Unread, word: str, value: Value, is_initialized: bool) -> Value: ...

    def assigned(self, assignment: Node, target: Value, value: Value | None, since: int) -> None: ...

    def call_by_name(self, call: Node, returns: Type) -> Value | None:
        """The value of an unreadable call whose callee is a key."""

    def copied(self, place: Place, start: Value | None, site: Node) -> None:
        """Call it before a place gets its first value, so that a copy of an object is known for one."""

    def origin(self, handed: Sequence[Value]) -> tuple[Value, ...]:
        """A mark for the result of an unread call, by which two results that are got in one way are known for one."""

    def mend_for(self, call: Node, why: Unread) -> Unread:
        """The reason, with another key to give if the call's own spelling is taken by another function or object."""

    def note_matches(self, body: Node) -> None:
        """Count each key that the body spells as matched, even where no path reads it."""


class SymbolHooks(Protocol):
    """Where `behaviour/` puts a symbol in place of an unread value. None leaves the matter to the running code."""

    def variable(self, place: Place, entity: Entity) -> None:
        """Make an input of a variable at file level that some function assigns."""

    def external(self, place: Place, entity: Entity) -> None:
        """Give a symbol to a variable whose definition is not read."""

    def introduced(self, name: Node, value: Value) -> None: ...

    def defined(self, declared: Declarator, value: Value, start: Value | None) -> None:
        """Called for each variable and parameter, with what it was started from."""

    def entered(self, body: Node) -> None:
        """Called before the body of a function or lambda runs."""

    def destroyed(self, variable: Place, site: Node) -> bool:
        """Run the destructor of a local whose class is not known, if it holds nothing of the project's."""

    def static(self, first: Place, name: Node) -> Value:
        """A static local, which holds what earlier calls left in it. `first` has the value that it starts with."""

    def queried(self, result: Value, body: Node, site: Node) -> Value:
        """Called with the result of a function that has no parameters and no object."""

    def started(self, place: Place, start: Value, site: Node) -> bool:
        """Start an object, an array or a tuple as a symbol of unknown type, if that is what `start` is."""

    def constructed(self, place: Place, handed: Sequence[Value], site: Node) -> None:
        """Start an object as the result of a constructor that cannot be read."""

    def empty(self, type_: UnknownType, site: Node) -> Value:
        """The value of `T{}`."""

    def loaded(self, place: Place, site: Node) -> Value | None: ...

    def converted(self, value: Value, target: Type, site: Node) -> Value | None: ...

    def operated(self, sign: str, left: Value, right: Value, site: Node) -> Value | None: ...

    def as_numbers(self, values: Sequence[Value], site: Node) -> list[Value]:
        """The arguments, with a number for each symbol of unknown type."""

    def pure(self, name: str, operands: Sequence[Value], type_: Type, site: Node) -> Value:
        """The result of something that depends on its operands alone."""

    def object_of(self, value: Value, site: Node) -> Place | None:
        """The object that a value of unknown type is or points to."""

    def optional(self, owner: Value, method: str, arguments: Sequence[Value], site: Node) -> Value | None:
        """The result of a method, if the object is a `std::optional` and the method only reads it."""

    def pointee(self, handle: Place, site: Node, *, is_indexed: bool) -> Value:
        """What `*` gives for an object of unknown type. If it `is_indexed`, the row that `[]` looks into."""

    def element(self, array: Place, index: Expr, type_: Type, site: Node) -> Place: ...

    def logged(self, site: Node) -> None:
        """Called for a logging call, after its arguments."""

    def stored_elsewhere(self, target: Node, value: Value) -> None:
        """Called for a write to something that is not known."""

    def follows(self, overloads: Overloads) -> bool:
        """Called before each call of the project's functions."""

    def unread_call(self, site: Node, handed: Sequence[Value], returns: Type, *, is_macro: bool) -> Value | None: ...

    def unread_statement(
        self, tokens: Sequence[SourceToken], named: Sequence[Value], declared: Collection[str], jumps: Collection[str]
    ) -> None: ...

    def undecided(self, entities: Sequence[Entity], arguments: tuple[Any, ...] | None) -> Any:
        """What a name stands for, of whose declarations some are under an undecided `#if`."""

    def is_compiled(self, undecided: UndecidedIf) -> Expr: ...


class Machine(ABC):
    """The shared state. The modules are mutually recursive, like the grammar, and meet at these abstract methods."""

    given: GivenHooks
    symbols: SymbolHooks | None = None

    def __init__(self, reader: EntryReader, unit: TranslationUnit, watch: Watch, others: OtherFiles) -> None:
        self._others = others
        self.reader = reader
        self.run = reader.run
        self.entry_unit = unit
        self.units: dict[Scope, TranslationUnit] = {unit.root: unit}  # each file that was opened, by its root
        self.linked = [unit]  # those of them that are part of the program
        self.unsearched_calls: dict[tuple[str, bool], Node] = {}
        self.watch = watch
        self.memory = Memory(self.run)
        self.context = Activation(unit.root)
        self.unreadable_calls = 0
        self.may_leave_alone: set[Unread] = set()  # the reasons for values that an unread call may not have changed
        self.unread_macros: list[Unread] = []
        self.range_steps = 0.0
        self.bases_pending = 0
        self.known: dict[Hashable, Any] = {}

    @property
    def scope(self) -> Scope:
        return self.context.scope

    @property
    def unit(self) -> TranslationUnit:
        """The source file, with its headers, whose code is running."""
        return self.unit_of(self.scope)

    def unit_of(self, scope: Scope) -> TranslationUnit:
        return self.units.get(scope.root, self.entry_unit)

    @property
    def others(self) -> OtherFiles:
        return self._others.of(self.unit)

    @contextmanager
    def within(self, context: Activation) -> Iterator[None]:
        outer, self.context = self.context, context
        try:
            yield
        finally:
            self.context = outer

    def new_block(self) -> AbstractContextManager[None]:
        return self.within(self.context._replace(scope=BlockScope(self.scope)))

    def execute_block(self, *statements: Node) -> None:
        with self.new_block():
            self.execute_all(statements)

    def once(self, key: Hashable, work: Callable[[], T], meanwhile: T) -> T:
        """Do the work once, and remember its result. If it needs its own result, it gets `meanwhile`."""
        if key not in self.known:
            self.known[key] = meanwhile
            try:
                self.known[key] = work()
            except BaseException:
                del self.known[key]
                raise
        result: T = self.known[key]
        return result

    def unknown(self, type_: Type, why: Unread, reaches: Sequence[Value] = (), havocked: bool = False) -> Value:
        """Any value of that type."""
        number = arithmetic(type_)
        if number and isinstance(type_, Numeric | Enumeration):
            return Num(self.run.unknowns.new(why, number.domain), type_)
        return Lost(why, tuple(reaches), havocked, referred(type_))

    def static_type(self, node: Node) -> Type:
        return type_of(self.without_effects(node))

    def is_in_rule_file(self, node: Node) -> bool:
        return node.at.path == self.reader.entry.at.path

    def fail(self, at: Location, reason: str, when: Expr = TRUE) -> None:
        if not self.context.typing:
            self.run.fail(at, reason, when)

    def assume(self, at: Location, text: str) -> None:
        if not self.context.typing:
            self.run.assume(at, text)

    def checked(self, node: Expr, at: Location) -> Expr:
        return node if self.context.typing else self.run.checked(node, at)

    @abstractmethod
    def evaluate(self, node: Node, is_read: bool = True) -> Value:
        """A `Place` if the expression names one. `given` applies only to what `is_read`."""

    @abstractmethod
    def is_given(self, node: Node) -> bool: ...

    @abstractmethod
    def without_effects(self, node: Node, is_read: bool = True) -> Value:
        """A value of the expression's type. Nothing is called, and nothing changes."""

    @abstractmethod
    def execute_all(self, nodes: Sequence[Node], ends_block: bool = True) -> None: ...

    @abstractmethod
    def note_assignment(self, target: Node, value: Value, is_unread: bool) -> None:
        """Keep for `gives` what was last assigned to a target that is unread, or once was."""

    @abstractmethod
    def declared_type(self, declared: Declarator) -> Type: ...

    @abstractmethod
    def named_type(self, written: Node) -> Type: ...

    @abstractmethod
    def template_argument(self, node: Node) -> Any: ...

    @abstractmethod
    def realize(self, found: Sequence[Entity], arguments: tuple[Any, ...] | None) -> Any:
        """What the declarations of one name stand for, with those template arguments."""

    @abstractmethod
    def call(self, callee: Value, arguments: Sequence[Value], site: Node) -> Value: ...

    @abstractmethod
    def assign(self, target: Value, value: Value, site: Node) -> None: ...

    @abstractmethod
    def operate(self, sign: str, left: Value, right: Value, site: Node) -> Value: ...

    @abstractmethod
    def is_standard_function(self, name: str, uses_std: bool) -> bool: ...

    @abstractmethod
    def construct(self, place: Place, start: Value | None, site: Node) -> None: ...

    @abstractmethod
    def take_fields(self, place: Place, items: deque[Item], site: Node) -> None: ...

    @abstractmethod
    def is_aggregate(self, type_: Type) -> bool: ...

    @abstractmethod
    def field_named(self, type_: Type, word: str) -> tuple[Entity, Type] | None: ...

    @abstractmethod
    def conversion_of(self, place: Value, target: Type | None, site: Node) -> Value | None: ...


def quoted(node: Node) -> str:
    return f"`{node.written}`" if len(node.written) <= MAX_QUOTED else f"`{node.written[:MAX_QUOTED]}…`"


def unread(node: Node, reason: str) -> Unread:
    """Why an expression is unread. `reason` follows its text, and a `given` for the expression mends it."""
    return Unread(node.at, f"{quoted(node)} {reason}", node.written)
