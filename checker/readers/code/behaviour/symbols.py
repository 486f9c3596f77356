"""The symbols that stand for inputs and unknowns, and the value that a variable holds while its type is open."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, Self

from checker.readers.code.values import Opaque, Value
from checker.terms.expr import TRUE, Expr, ite
from checker.terms.location import Location

# The heads of tests. That of a comparison with a string is `EQUALS` and then the string.
IS_NONE, IS_TRUE, EQUALS = "is None", "is true", "== "
RAISES = "raises"  # the head of the view that says whether an unread operation fails
ERROR_OF = "error of"  # and of the one for what it then raises
ARITHMETIC = "does arithmetic on None"  # the reason of a `need` where a symbol must be a number
TAKES_ITEM = "takes an item of None"
SAME_TEXT = frozenset({"lower", "upper", "strip"})  # the heads of the views that are presumed to be their operand
IS_BOOL = "is a bool"  # the head of the view that says whether a value is of that type


class SymbolKind(Enum):
    INPUT = auto()  # a parameter, or an attribute, key or member that is reached from one
    VIEW = auto()  # depends on its operands alone: `len(xs)`, `f().size`, or a constant of a missing library
    TEST = auto()  # whether its one operand is None, is true, or equals a string
    CALL = auto()  # the result of a call that is not read, which may differ each time
    STATE = auto()  # what a loop's variable holds when the loop starts its last pass
    UNREAD = auto()  # nothing is known about it, so it equals no symbol of another reading


@dataclass(eq=False)
class Symbol:
    """`node` is its variable in expressions, and `label` is how the code spells it.

    `head` says what is done to the `operands`, and holds all that is no number, such as `.size` or `lib.f(_, n=_)`.
    `usual` is the value that it has unless unread code did something surprising. A witness may presume that value, and
    a proof may not.

    A call is made, and a loop is entered, where `reached` holds. `roots` are the libraries and objects that a call may
    change. A loop's variable starts as its operands, and a pass in which `continues` holds leaves `following` in it.
    """

    node: Expr
    origin: SymbolKind
    head: str
    operands: tuple[Expr, ...]
    label: str
    at: Location
    usual: Expr | None = None
    doubt: str = ""  # why it may not have its usual value, if an unread call is not the reason
    likely: tuple[int, ...] = ()  # of a constant that is not known: a change must show for each of these values
    reached: Expr = TRUE
    roots: frozenset[str] = frozenset()
    is_discarded: bool = False
    is_clock: bool = False
    is_measure: bool = False  # a call that changes nothing
    is_query: bool = False  # a call that is handed nothing which the code computed
    is_nan: bool = False  # so no witness may give it a value
    is_setting: bool = False  # a call that looks something up in an object by a fixed name
    is_change: bool = False  # a call that is known to change an input, and whose result is not just dropped
    is_pause: bool = False  # a `yield`, an `await` or a read of a library's variable: any call affects it
    shields: set[str] = field(default_factory=set)  # the handlers around each of its uses that may raise
    computed_from: frozenset[str] = frozenset()  # the attributes that a property of its name reads, in any class
    unpacked: int = 0  # how many items the code takes it to have
    is_required: bool = False  # an attribute or key that is read on every path, with no handler around it
    is_in_range: bool = False  # an item that is only read where its sequence is long enough
    is_extended: bool = False  # as by `items += [x]`, which changes it for all who hold it
    tested_type: tuple[str, ...] = ()  # of an `isinstance`: the class, and then its known bases
    failures_before: int = 0  # how many of the behaviour's failures come before the call, or before the end of the pass
    loop: int = -1
    following: tuple[Expr, ...] = ()
    continues: Expr = TRUE
    # What the code shows of its type.
    is_real: bool = False
    is_whole: bool = False  # declared to be an integer, whatever its name suggests
    is_ratio: bool = False  # real even if only one side shows it
    is_boolean: bool = False
    seems_boolean: bool = False  # It is compared with True or False. A witness may presume so, and a proof may not.
    may_be_pointer: bool = False  # so that, if the code compares it with None, it is true wherever it is not that
    form: str = ""  # such as "a pointer". If the sides differ in it, equal values may mean different things.
    is_text: bool = False
    seems_text: bool = False  # It is used as a string, so a witness shows it as one.
    is_asked: bool = False  # of a test: the code itself makes it

    @property
    def name(self) -> str:
        return str(self.node.data.name)

    def rewritten(self, change: Callable[[Expr], Expr]) -> Symbol:
        return replace(
            self,
            operands=tuple(map(change, self.operands)),
            usual=self.usual and change(self.usual),
            reached=change(self.reached),
            following=tuple(map(change, self.following)),
            continues=change(self.continues),
        )


class Flat(NamedTuple):
    """Any value as its numbers and strings, and a `shape` that says the rest: `[_, _]` for a list of two numbers."""

    shape: str
    operands: tuple[Expr, ...] = ()


@dataclass(frozen=True, eq=False)
class Symbolic(Opaque):
    """A value that may be a number or an object. `expr` is a symbol, or a choice among symbols.

    Code that does not know this class sees an `Opaque`, and what it computes from one is unread.
    """

    expr: Expr = field(kw_only=True)

    def merge_key(self) -> Hashable:
        return Symbolic

    def merged(self, condition: Expr, other: Self) -> Value:
        return self if self.expr is other.expr else replace(self, expr=ite(condition, self.expr, other.expr))
