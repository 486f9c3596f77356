"""The kinds of value that the executor knows. A front end adds its own as subclasses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from checker.design.claims import Unread
from checker.terms.domain import REALS, Domain
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of, ite, negate
from checker.terms.floats import Precision


class Value:
    """Immutable. What can change lives in the cells of a `Record`."""

    is_sentinel = False  # Its `merge_key` says all there is to it, as with `None` or infinity.

    def merge_key(self) -> Hashable:
        """Two values with equal keys become one where paths join; others stay apart in a `Choice`."""
        return id(self)

    def merged(self, condition: Expr, other: Self) -> Value:
        """This value where the condition holds, else the other, which has the same key."""
        return self

    def parts(self) -> Iterable[Value]:
        """The values that code can reach, and so may change, if it is handed this one."""
        return ()


class Marker(Value):
    """A sentinel, which is equal only to itself."""

    is_sentinel = True

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


UNSET = Marker("unset")  # what a cell holds before it is written
UNBOUND = Marker("unbound")  # a wanted local that was not assigned, which unlike a member is no fault
NOTHING = Marker("nothing")  # Python's None, and the value of a statement or a void call


class Primitive(Value):
    """A number, Boolean or string. Subclasses add its type, and override `with_expr` and `merge_key`."""

    def __init__(self, expr: Expr) -> None:
        self.expr = expr

    def with_expr(self, expr: Expr) -> Primitive:
        """Another value of the same type."""
        return Primitive(expr)

    def widened(self, other: Self) -> Primitive:
        """This value, with a type that holds the other's too, for a variable that a loop assigns."""
        return self

    @property
    def domain(self) -> Domain | None:
        """The numbers that its type can hold, or None if it is no number."""
        return REALS

    @property
    def precision(self) -> Precision | None:
        """That of its type, if it may be a float."""
        return None

    def merge_key(self) -> Hashable:
        return Primitive

    def merged(self, condition: Expr, other: Self) -> Value:
        return self if self.expr is other.expr else self.with_expr(ite(condition, self.expr, other.expr, condition.at))


class Compound(Value):
    """A value that a loop can carry part by part, such as a tuple."""

    def joined(self, other: Value) -> Compound | None:
        """A compound whose form both this value and the other have."""
        raise NotImplementedError

    def components_of(self, value: Value) -> Sequence[Value] | None:
        """The parts of a value, if it has this one's form."""
        raise NotImplementedError

    def with_components(self, components: Sequence[Value]) -> Value:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Opaque(Value):
    """A value that could not be read. Whatever is computed from it is the same `Opaque`.

    It may be an alias of anything in `reaches`, so a write through it, or a call on it, must havoc it.
    `havocked` says that `why` is the call or loop that changed a known value, and stays the reason for its parts.
    `varies` says that it is known to be computed from an input.
    """

    why: Unread
    reaches: tuple[Value, ...] = ()
    havocked: bool = False
    varies: bool = field(default=False, kw_only=True)

    def merge_key(self) -> Hashable:
        return Opaque

    def merged(self, condition: Expr, other: Self) -> Value:
        reaches = tuple(dict.fromkeys(self.reaches + other.reaches))
        return Opaque(self.why, reaches, self.havocked, varies=self.varies or other.varies)

    def parts(self) -> Iterable[Value]:
        return self.reaches


class Record(Value):
    """Something with identity and cells: an object, an array, a call's variables. Make one by `Executor.create`.

    `initial` holds what a cell has on every path that has not written it; it may be filled late, as for a global that
    is read on demand. `keys` has every key that some path wrote. Havocking a record that is not `mutable` only havocs
    what its cells refer to.
    """

    mutable = True
    is_created = False  # on some path, as opposed to being there on all

    def __init__(self) -> None:
        self.initial: dict[Hashable, Value] = {}
        self.keys: dict[Hashable, None] = {}

    def exposes(self, value: Value) -> bool:
        """Whether havocking this record havocs a value that it holds."""
        return True


class Bundle(Value):
    """Values that an `Opaque` may refer to. More may be added later."""

    def __init__(self) -> None:
        self.values: dict[Value, None] = {}

    def parts(self) -> Iterable[Value]:
        return self.values

    def add(self, values: Iterable[Value]) -> None:
        """Add those that are things of their own, and do not only stand for others."""
        self.values |= {it: None for it in values if isinstance(it, Keeper) or not isinstance(it, _STAND_FOR_OTHERS)}


class Keeper(Bundle):
    """Stands for all that some unread code keeps, which is too much to go over at each havoc.

    `act` havocs it. It is given what the other cells of that havoc now hold, which the code may keep too.
    """

    def __init__(self, act: Callable[[Opaque], None]) -> None:
        super().__init__()
        self.act = act

    def parts(self) -> Iterable[Value]:
        return ()


REST = Marker("rest")  # the key of a record's cell that is `Opaque` once its unwritten cells are havocked too


@dataclass(frozen=True, eq=False)
class Choice(Value):
    """One of several values, none of them a `Choice`. Exactly one guard is true. Take it apart by `Executor.each`."""

    options: tuple[tuple[Expr, Value], ...]

    def parts(self) -> Iterable[Value]:
        return (value for _, value in self.options)


_STAND_FOR_OTHERS = Opaque, Choice, Bundle


def options(value: Value) -> tuple[tuple[Expr, Value], ...]:
    return value.options if isinstance(value, Choice) else ((TRUE, value),)


def either(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    """`ite` for Booleans, spelled with `and` and `or` where it can be."""
    if then is otherwise:
        return then
    if then is TRUE or otherwise is FALSE:
        return any_of(condition, otherwise) if then is TRUE else all_of(condition, then)
    if then is FALSE or otherwise is TRUE:
        return all_of(negate(condition), otherwise) if then is FALSE else any_of(negate(condition), then)
    return ite(condition, then, otherwise)


def choose(condition: Expr, then: Value, otherwise: Value) -> Value:
    """The value that is `then` where the condition holds, else `otherwise`."""
    if then is otherwise or condition is TRUE:
        return then
    if condition is FALSE:
        return otherwise
    others = {value.merge_key(): (guard, value) for guard, value in options(otherwise)}
    joined = []
    for guard, value in options(then):
        other_guard, other = others.pop(value.merge_key(), (FALSE, value))
        joined.append(
            (either(condition, guard, other_guard), value if other is value else value.merged(condition, other))
        )
    joined += [(either(condition, FALSE, guard), value) for guard, value in others.values()]
    return joined[0][1] if len(joined) == 1 else Choice(tuple(joined))
