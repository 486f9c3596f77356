"""What a function's syntax suggests before it is read: how to call it, what it takes and what it gives.

Each front end makes a `Survey`. It is only a starting point, as `discovery.py` finds the other inputs by reading.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.readers.code.summaries.ranges import Guess
from checker.terms.location import Span


class PassedScalar(NamedTuple):
    """One scalar that the call passes. `path` is how the function spells it, such as `n` or `shape.rows`."""

    name: str
    path: str
    guess: Guess


class Wanted(NamedTuple):
    """A name for an output, and the code's expression for it."""

    name: str
    source: str


class Collection(NamedTuple):
    """A tuple or list that the code goes through on `lines`, and the attributes and keys that it reads from an item.

    It has a `length` if the code unpacks it. `parts` are for an item that the code asks more of than its fields, as in
    `p.numel()`, or that it unpacks. They have the word of each number in it, and are empty for an object.
    """

    source: str
    lines: range
    fields: tuple[str, ...] = ()
    length: int | None = None
    parts: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Operand:
    """A variable, attribute, item or call in a formula. `key` is its `text` with `_` for the formulas inside it.

    Two with the same `identity` have the same value. It `is_test` if only its truth matters. A variable has the
    formula that it was `assigned`, if an entry with `inside` reads that.
    """

    key: str
    text: str
    identity: Hashable
    is_as_on_entry: bool
    is_test: bool
    assigned: Excerpt | None
    guess: Guess | None = None  # from its declared type
    in_the_file: str = ""  # its spelling outside the function, if it may be a constant


class Excerpt(NamedTuple):
    """One formula of the function, with a name for it and its `source` under `gives`.

    It `is_indirect` if it may decide a value that has none of its `operations`, as an index or a constant does.
    """

    name: str
    source: str
    operations: tuple[Span, ...]
    operands: tuple[Operand, ...]
    text: str = ""
    is_indirect: bool = False


@dataclass(frozen=True)
class Survey:
    # A template with a `{}` for each of `arguments`.
    call: str
    arguments: list[PassedScalar]
    # The values that leave the function, and the variables that stay inside it.
    results: list[Wanted]
    locals: list[Wanted]
    # The type of an attribute, key or member, from the last word of its path.
    guess_for: Callable[[str], Guess | None]
    # The tests of a pointer that the call itself makes, and that would otherwise never be null.
    null_tests: list[str] = field(default_factory=list)
    # The variables that an unread call may fill. A container has None, since it cannot be one input.
    fillable: Mapping[str, Guess | None] = field(default_factory=dict)
    # The fields that are read from each variable that is an object.
    fields: Mapping[str, list[str]] = field(default_factory=dict)
    # The type of a whole expression of the function, if it is declared.
    guess_of: Callable[[str], Guess | None] = lambda _: None
    # For an expression, the tests that a number in its place would settle, such as `isinstance(cfg.k, list)`.
    tests: Mapping[str, list[str]] = field(default_factory=dict)
    # Attributes that the code does arithmetic with, and that may be unknown.
    operands: list[str] = field(default_factory=list)
    collections: list[Collection] = field(default_factory=list)
    # The variables that are assigned the outcome of arithmetic.
    computed: frozenset[str] = frozenset()
    # The calls that the function does arithmetic with, and such variables as it sets once and does not compute.
    terms: list[str] = field(default_factory=list)
    # The calls that ask an object something. One that gives a number can be an input, where reading it is too slow.
    queries: list[str] = field(default_factory=list)
    # The expressions that say how often a loop runs, and the variables that count its passes.
    counts: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)
    # The formulas that can be read on their own, where the call cannot be.
    excerpts: list[Excerpt] = field(default_factory=list)
    # The lines whose arithmetic gives no such formulas, as it is not parsed.
    unparsed: list[int] = field(default_factory=list)
    # The decorators of the function's class, which a key takes out of the code.
    decorators: list[str] = field(default_factory=list)
    # The shipped stubs that the file needs.
    stubs: tuple[str, ...] = ()
    # The folders in which to look for its headers.
    search: tuple[str, ...] = ()
    # Why the function cannot be called at all, if its syntax shows that.
    obstacle: str = ""
    # Sentences on what the call fixes, such as a template's arguments.
    remarks: list[str] = field(default_factory=list)
