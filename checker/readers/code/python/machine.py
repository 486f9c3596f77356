"""The state of the Python interpreter, and the operations that all its modules share.

These are forking paths, raising exceptions and making unread values. The modules call each other through `Machine`'s
abstract methods, which `interpreter.py` implements, so they need no circular imports.
"""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, NoReturn

from checker.design.claims import Unread
from checker.readers.code.executor import Executor, Label, PathEnded
from checker.readers.code.guards import UNREAD_RAISE
from checker.readers.code.names import not_found, suggestion
from checker.readers.code.python.frames import Frame, TextOrigin
from checker.readers.code.python.known_numbers import KnownNumbers
from checker.readers.code.python.spans import span_of
from checker.readers.code.python.syntax import dotted_name, spelling
from checker.readers.code.python.values import (
    CONTENT,
    EXCEPTIONS,
    Arguments,
    Consumer,
    Dict,
    Function,
    Instance,
    Items,
    List,
    Module,
    Outside,
    PyIterator,
    PyNumber,
    Raised,
    Set,
    UnreadText,
    boolean,
)
from checker.readers.code.spending import Spender
from checker.readers.code.values import (
    NOTHING,
    REST,
    UNBOUND,
    UNSET,
    Bundle,
    Choice,
    Marker,
    Opaque,
    Primitive,
    Record,
    Value,
    options,
)
from checker.terms.definedness import own_undefinedness
from checker.terms.expr import FALSE, TRUE, Expr
from checker.terms.location import Location

UNLIMITED = float("inf")
MAX_QUOTED = 80
MAX_SEARCHED = 256  # values among which an input is looked for


class Overspent(Exception):
    """A statement at a module's top level, or a reading that must be repeated, is past its allowance."""


class Handler(NamedTuple):
    """Where exceptions go. A `finally` does not catch them."""

    label: Label
    catches: bool


class Machine(ABC):
    """`node` is the syntax being read. The abstract methods are those through which the parts recurse."""

    def __init__(self, run: Executor, frame: Frame, builtins: Module) -> None:
        self.run = run
        self.frame = frame
        self.builtins = builtins
        self.node: ast.AST = ast.Pass(lineno=1)
        self.handlers: tuple[Handler, ...] = ()
        self.handling: Raised | None = None
        self.unassigned: Label | None = None  # where `gives` goes when it names what was not assigned
        self.nearest_spelling = ""
        self.allowance = UNLIMITED  # the steps past which `Overspent` is raised
        self.skimming: Unread | None = None  # why loops are not read item by item, if they are not
        self._spans: dict[tuple[Module, ast.AST | None, int], Location] = {}
        self.known = KnownNumbers(run.floats)
        self.base_constructors: set[Unread] = set()  # unreadable calls that leave an object's methods alone
        self.calling_back: set[Value] = set()
        self.plain_bases: set[Value] = set()  # bases from outside that leave attributes and methods alone
        self.shared_dicts: dict[Value, Opaque] = {}  # for each object whose `__dict__` was assigned, what it reaches
        self.caches: set[Value] = set()  # the lists in which cached functions keep their results
        self.unread_modules: set[Unread] = set()
        self.imported: dict[tuple[Module, str], str] = {}  # the dotted name that each imported name stands for

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def execute(self, block: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def apply(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def attribute(self, value: Value, name: str) -> Value: ...

    @abstractmethod
    def iterate(self, value: Value, consume: Consumer, any_order: bool = False) -> None:
        """`any_order` says that the consumer's outcome does not depend on the order of the items."""

    @abstractmethod
    def escape(self, values: Iterable[Value], why: Unread) -> None:
        """Hand the values to unreadable code, which may change them and call them."""

    @abstractmethod
    def import_names(self, node: ast.Import | ast.ImportFrom) -> None: ...

    @abstractmethod
    def is_put_off(self, value: Value) -> bool:
        """Whether it is unread only because the code behind it has not been needed so far."""

    @abstractmethod
    def hand_over(self, definition: Value, taker: Opaque) -> Opaque:
        """The result of giving a new function or class to a decorator or base that was put off."""

    @abstractmethod
    def reach_by_name(self, call: str) -> None:
        """Allow for an unread call, with this text, that may load or patch the project's modules by their names."""

    @abstractmethod
    def given(self, node: ast.AST) -> Value | None:
        """The value that the rule file sets for this syntax, if any."""

    @abstractmethod
    def given_result(self, call: ast.Call, callee: Value) -> Value | None:
        """The value of the call, if a key calls this function by another spelling."""

    @abstractmethod
    def entered(self, frame: Frame) -> None:
        """Called when a function starts."""

    @abstractmethod
    def read_part(self, target: ast.Attribute | ast.Subscript, owner: Value, index: Value) -> Value:
        """The value of an attribute or item whose operands have been evaluated."""

    @abstractmethod
    def item_of(self, node: ast.Subscript, owner: Value) -> Value:
        """The value of a subscript whose owner has been evaluated, as if the code had spelled it out."""

    @abstractmethod
    def write_part(self, target: ast.Attribute | ast.Subscript, owner: Value, index: Value, value: Value) -> None: ...

    @abstractmethod
    def write_variable(self, holder: Record, name: str, value: Value) -> None: ...

    def call(self, callee: Value, *positional: Value) -> Value:
        return self.apply(callee, Arguments(list(positional)))

    def qualified(self, node: ast.expr) -> str:
        """`torch.nn.Module` for `nn.Module`. Empty unless the first name is an imported or a built-in one."""
        first, dot, rest = dotted_name(node).partition(".")
        module = self.frame.module
        built_in = first if self.run.read(self.frame.holder(first), first) is UNSET else ""
        origin = self.imported.get((module, first), built_in)
        return origin and origin + dot + rest

    # Places

    @property
    def at(self) -> Location:
        return self.span(self.node)

    @property
    def site(self) -> Hashable:
        """A key for the syntax being read, which is the same in each reading of an entry."""
        return self.at, getattr(self.node, "col_offset", 0), getattr(self.node, "end_col_offset", 0)

    def span(self, node: ast.AST | None, line: int = 0) -> Location:
        """The part of the node that is on `line`, or else on its first line."""
        module = self.frame.module
        if not (found := self.frame.snippet_at or self._spans.get((module, node, line))):
            found = self._spans[module, node, line] = span_of(module.path, module.lines, node, line)
        return found

    def inside(self, frame: Frame, node: ast.AST | None = None) -> _Inside:
        return _Inside(self, frame, node)

    def here(self, consume: Consumer) -> Consumer:
        """Wrap a consumer so that it runs in the current frame, even when a generator calls it from another."""
        frame, node, handlers = self.frame, self.node, self.handlers

        def resumed(item: Value) -> None:
            theirs, self.handlers = self.handlers, handlers
            try:
                with self.inside(frame, node):
                    consume(item)
            finally:
                self.handlers = theirs

        return resumed

    # Cells and choices

    def cell(self, record: Record, key: Hashable) -> Value:
        """A cell's value. If it was never written, that is unread for a havocked record, and else `UNSET`."""
        return self.or_else(self.run.read(record, key), lambda: self.run.read(record, REST))

    def holding(self, value: Value) -> Record:
        """A new record with the value as its content."""
        record = self.run.create(Record())
        self.run.write(record, CONTENT, value)
        return record

    def new_list(self, content: Value) -> List:
        made = self.run.create(List())
        self.run.write(made, CONTENT, content)
        return made

    def or_else(self, value: Value, fallback: Callable[[], Value]) -> Value:
        if isinstance(value, Choice) and any(option is UNSET for _, option in value.options):
            return self.run.each(value, lambda option: fallback() if option is UNSET else option)
        return fallback() if value is UNSET else value

    def each_of(self, values: Sequence[Value], action: Callable[..., Value | None]) -> Value:
        """Run the action on each combination of the values' options."""
        for place, value in enumerate(values):
            if isinstance(value, Choice):
                before, after = values[:place], values[place + 1 :]
                return self.run.each(value, lambda one: self.each_of([*before, one, *after], action))  # noqa: B023
        return action(*values) or NOTHING

    def ask(self, values: Sequence[Value], question: Callable[..., Expr]) -> Expr:
        return _condition(self.each_of(values, lambda *chosen: boolean(question(*chosen))))

    def both(self, first: Expr, second: Callable[[], Expr]) -> Expr:
        """`and`, which reads the second only where the first holds."""
        return _condition(self.run.fork(first, lambda: boolean(second()), lambda: boolean(FALSE)))

    def one_of(self, first: Expr, second: Callable[[], Expr]) -> Expr:
        return _condition(self.run.fork(first, lambda: boolean(TRUE), lambda: boolean(second())))

    def with_content(self, content: Value, action: Callable[[Items], Value | None]) -> Value:
        """Run the action on a container's items, where they can be read."""
        return self.run.each(content, lambda one: action(one) if isinstance(one, Items) else self.unread(one))

    # Exceptions

    def throw(self, kind: str, reason: str, when: Expr = TRUE, culprit: Expr | None = None) -> None:
        """Raise a built-in exception where the condition holds. `reason` completes "the code …"."""
        if when is not FALSE:
            self.propagate(Raised(Instance(EXCEPTIONS[kind]), self.at, reason, culprit), when)

    def fail(self, kind: str, reason: str) -> NoReturn:
        self.throw(kind, reason)
        raise PathEnded

    def propagate(self, raised: Raised, when: Expr = TRUE) -> None:
        if self.handlers:
            self.run.fork(when, lambda: self.run.leave(self.handlers[-1].label, raised))
        else:
            is_look_up = isinstance(self.node, (ast.Attribute, ast.Subscript)) and self.frame.role is TextOrigin.CODE
            self.run.fail(raised.at, raised.reason, when, raised.culprit, spelling(self.node) if is_look_up else "")

    def checked(self, node: Expr, kind: str) -> Expr:
        """The node, after raising where its own operation has no value."""
        if undefined := own_undefinedness(node):
            raised = Raised(Instance(EXCEPTIONS[kind]), node.at or self.at, undefined.reason, node)
            self.propagate(raised, undefined.condition)
        return node

    def missing(self, kind: str, owner: str, name: str, known: Iterable[Hashable] = ()) -> NoReturn:
        """Raise the error for a missing variable, attribute or key. `owner` completes "… has no `name`"."""
        spellings = [each for each in known if isinstance(each, str) and each != name]
        if not self.handlers and self.frame.role is TextOrigin.CALL and self.run.path is TRUE and kind != "KeyError":
            raise not_found(self.at, f"{owner} has no `{name}`", name, spellings)
        if not self.handlers and self.frame.role is TextOrigin.GIVES and self.unassigned:
            self.nearest_spelling = suggestion(name, spellings)
            self.run.leave(self.unassigned, UNSET if kind in ("AttributeError", "KeyError") else UNBOUND)
        self.fail(kind, f"raises {kind}, as {owner} has no `{name}`")

    def may_raise(self, why: Unread) -> None:
        """Allow for unread code raising any exception, which matters if a handler can catch it."""
        if any(handler.catches for handler in self.handlers):
            self.propagate(Raised(Opaque(why), self.at, UNREAD_RAISE), self.run.unknowns.new(why))

    def never_raising(self, applies: bool = True) -> AbstractContextManager[None]:
        """Inside this block, unread code is taken to raise nothing."""
        return self._without_catching() if applies else nullcontext()

    @contextmanager
    def _without_catching(self) -> Iterator[None]:
        handlers = self.handlers
        self.handlers = tuple(handler._replace(catches=False) for handler in handlers)
        try:
            yield
        finally:
            self.handlers = handlers

    # What cannot be read

    def why(self, predicate: str = "cannot be read") -> Unread:
        """The reason that the current syntax is unread. `predicate` completes a sentence about it."""
        if not isinstance(self.node, ast.expr):
            return Unread(self.at, f"this statement {predicate}")
        text = spelling(self.node)
        quoted = text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED] + "…"
        return Unread(self.at, f"`{quoted}` {predicate}", text if self.frame.role is not TextOrigin.CALL else "")

    def spender(self, *, is_call: bool) -> Spender:
        """Names the call or loop that is being read, should it spend the budget."""
        frame, node = self.frame, self.node

        def named() -> Unread:
            with self.inside(frame, node):
                why = self.why("")
            return replace(why, reason=why.reason.rstrip()) if is_call else Unread(why.at, "this loop")

        return named

    def assume(self, predicate: str) -> None:
        """Record that the reading takes this for granted about the syntax being read."""
        why = self.why(predicate)
        self.run.assume(why.at, why.reason)

    def outside(self, predicate: str = "is unknown") -> Outside:
        return Outside(Unread(self.at, f"a value {predicate}"), (Bundle(),), predicate=predicate)

    def unread(self, *operands: Value) -> Opaque:
        """The result of an operation that changes none of its operands, and may refer to any."""
        inherited = next((one for it in operands for _, one in options(it) if isinstance(one, Opaque)), None)
        why = self.blame(inherited) if inherited else self.why()
        if lazy := [operand for operand in operands if isinstance(operand, (PyIterator, Function))]:
            self.escape(lazy, why)
        self.may_raise(why)
        return Opaque(why, reachable(operands), bool(inherited and inherited.havocked), varies=self.varies(operands))

    def unread_scalar(self, *operands: Value) -> Opaque:
        return replace(self.unread(*operands), reaches=())

    def unknown_test(self, *operands: Value) -> Expr:
        unread = self.unread(*operands)
        return self.run.unknowns.new(unread.why, varies=unread.varies)

    # Where `behaviour/` puts a symbol in place of an unread value

    def on_symbols(self, name: str, *operands: Value) -> Value | None:
        """The result of an operation, such as "add" or "item", if its unread operands are symbols."""
        return None

    def relation(self, name: str, *operands: Value) -> Expr:
        """`unknown_test` for a test that depends on its operands alone, such as "==" or "in"."""
        return self.unknown_test(*operands)

    def spread(self, *pieces: Value) -> Opaque:
        """What stands for a call's arguments from a `*` or `**` on, where their number is not known."""
        return self.unread(*pieces)

    def iterates_symbol(self, source: Value, consume: Consumer) -> bool:
        return False

    def keeps_decorated(self, target: Value) -> bool:
        """Whether the unread decorator that is being read is taken to give back its target."""
        return False

    def varies(self, values: Iterable[Value]) -> bool:
        """Whether an input is among the values, or in what they hold."""
        pending = list(values)
        for value in islice(pending, MAX_SEARCHED):
            if isinstance(value, Opaque):
                if value.varies:
                    return True
            elif isinstance(value, Primitive):
                if self.run.unknowns.reads_input(value.expr):
                    return True
            elif isinstance(value, (List, Set, Dict, Instance)):
                keys = islice((*value.initial, *value.keys), MAX_SEARCHED)
                pending += [self.run.state.read((value, key)) for key in keys]
            elif isinstance(value, (Items, Choice)):
                pending += value.parts()
        return False

    def blame(self, value: Opaque) -> Unread:
        return self.why(value.predicate) if isinstance(value, Outside) and not value.why.given else value.why

    def part_of(self, whole: Opaque) -> Opaque:
        """An attribute or item of something unread. The `given` that mends it is the syntax being read."""
        self.may_raise(self.blame(whole))
        if isinstance(whole, Outside):
            return replace(whole, why=self.why(whole.predicate), receiver=None)
        if isinstance(whole, UnreadText):
            whole = Opaque(whole.why, varies=whole.varies)
        if whole.havocked or not isinstance(self.node, ast.expr) or self.frame.role is TextOrigin.CALL:
            return whole
        return replace(whole, why=replace(whole.why, given=spelling(self.node)))


class _Inside:
    """A block that is read in another frame. It is a class because each call takes one, and a generator is slow."""

    def __init__(self, py: Machine, frame: Frame, node: ast.AST | None) -> None:
        self._py, self._frame, self._node = py, frame, node

    def __enter__(self) -> None:
        py = self._py
        self._before = py.frame, py.node
        py.frame, py.node = self._frame, self._node or py.node

    def __exit__(self, *_: object) -> None:
        self._py.frame, self._py.node = self._before


def reachable(values: Iterable[Value]) -> tuple[Value, ...]:
    """What an `Opaque` that is computed from the values may refer to."""
    found: dict[Value, None] = {}
    for value in values:
        for _, option in options(value):
            found |= dict.fromkeys(option.reaches if isinstance(option, Opaque) else (option,))
    return tuple(value for value in found if not isinstance(value, (Primitive, Marker)))


def keep(holder: Value, values: Iterable[Value]) -> None:
    """Record that an unread holder keeps the values, so that whatever reaches it reaches them too."""
    kept = dict.fromkeys(reachable(values))
    for bundle in reachable([holder]):
        if isinstance(bundle, Bundle):
            bundle.values |= kept


def _condition(value: Value) -> Expr:
    assert isinstance(value, PyNumber)
    return value.expr
