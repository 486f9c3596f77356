"""What one file defines and what each definition mentions, from its syntax alone. `diff` finds changes from these."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.readers.code.frontend import FunctionRef


@dataclass(frozen=True, eq=False)
class OutlineItem:
    """A function, constant, field, import, type or macro, by which the `words` get their meaning.

    `syntax` is its tokens without comments, and `text` is as written. `scope` is its class. A function is `useful` if
    it gives its caller anything. What `is_statement` runs when a Python module is imported or started.

    `annotations` has those that something may act on, by the place of their function and by name. `special_methods`
    gives those that its operators and statements may run, such as `__len__`.
    """

    path: str
    words: frozenset[str]
    mentions: frozenset[str]
    syntax: tuple[str, ...]
    text: str = ""
    scope: str = ""
    function: FunctionRef | None = None
    useful: bool = True
    is_statement: bool = False
    is_import: bool = False
    multiplies: bool = False  # or divides, wherever the result goes
    annotations: Mapping[str, str] = field(default_factory=dict)
    special_methods: Callable[[], frozenset[str]] = frozenset


@dataclass(frozen=True)
class CallSite:
    """`arguments` has the text of each constant argument by its position or keyword, and None for any other."""

    word: str
    arguments: Mapping[int | str, str | None]


class Store(NamedTuple):
    """An assignment in `function`, as in `owner.steps = value`."""

    function: str
    owner: str
    steps: str
    value: str


@dataclass(frozen=True)
class Formula:
    """A method's assignment to an attribute of its own object.

    `text` is that of the value and of the variables in it, and `operands` are the words in those that are no constants.
    """

    method: str
    is_constructor: bool
    text: str
    operands: frozenset[str]
    computes: bool


@dataclass(frozen=True)
class FileOutline:
    """`sources` are the words by which it names the modules or headers that it uses, and `passes_on` those of which
    its own users see everything.

    `declared` has the attributes of each class, and the options of `argparse`, in order. `defaults` has the source text
    of their defaults. `keys` are all attributes, keys and parameters of constructors that the file spells.

    Any name in the file may mean something else if a member of one of its `surroundings` is swapped for another, as a
    header may be. If one is only added or removed, the front end tells which. `switched` has, for each name that
    an `#if` tests, the tokens under those `#if`s.
    """

    definitions: tuple[OutlineItem, ...] = ()
    sources: frozenset[str] = frozenset()
    passes_on: frozenset[str] = frozenset()
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)
    keys: frozenset[str] = frozenset()
    calls: tuple[CallSite, ...] = ()
    surroundings: tuple[frozenset[str], ...] = ()
    assigned: frozenset[str] = frozenset()  # the members that its functions assign, if that does not declare them
    state: frozenset[str] = frozenset()  # of those, the ones that a method assigns in its own object
    stores: tuple[Store, ...] = ()
    members: frozenset[str] = frozenset()  # that its functions spell after a `.`
    switched: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    positional: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the fields of each tuple or ordered class
    types: Mapping[str, str] = field(default_factory=dict)  # `int` or `float`, for the options that say so
    # For each class and each attribute that it uses on its own object. Only changed files are asked.
    formulas: Callable[[], Mapping[str, Mapping[str, frozenset[Formula]]]] = dict
