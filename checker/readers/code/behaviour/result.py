"""What a reading of a function's behaviour is asked for, and what it gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from checker.design.claims import Failure, Unread
from checker.design.findings import Assumption
from checker.readers.code.behaviour.symbols import Symbol
from checker.terms.expr import FALSE, TRUE, Expr
from checker.terms.location import Location

LARGEST = 2**48
PASSES = (3,)  # that are unrolled at each depth. Deeper loops get one.
SMALL_LINES = 4  # of a function that even a shallow reading follows


class Loops(Enum):
    """How a loop whose length depends on the inputs is read."""

    AS_SYMBOLS = auto()  # one pass, on symbols: quick, and enough if both sides have the same loop
    SOLVED = auto()  # in closed form where there is one
    UNROLLED = auto()  # only for the inputs that end it within a few passes, which gives witnesses but no proofs


@dataclass(frozen=True)
class ReadRequest:
    """How to read one side of a change.

    `passed` has the source text of what callers pass for each parameter that the other side lacks, or an empty one.
    A default goes before that text, and with neither the parameter is an input. `own_words` are
    the attributes, keys and members that only this side declares, and `defaults` has the source text of their defaults.
    `new_keys` are the keys and parameters of constructors that the old side never spells.
    `changed` are the names whose definitions differ between the sides. Functions named in `skipped` are not followed.
    If it `is_shallow`, neither are those that did not change, unless they are small. No input is below `lowest`.
    `changed_members` pairs each class that both sides have with each of its members that differs.
    `declared` has the attributes of each class in the changed files. In the `reordered` ones a field has moved.
    `moved` has, for each member whose values another one now gets, the steps to that other, such as `dims[kRows]`.
    `lone_keys` are the attributes and keys that only this side spells. The `recomputed` attributes are stored by other
    formulas on the two sides, so they are no inputs: each has the value that its constructor gives it, or is unread.
    `same_imports` has the changed names that are imported from one place on both sides, and their assigned parts.
    `caches` are the members of this side alone that may hold what the other side computes in the function.
    `switch` is a macro that is off by default, and that this reading defines.
    """

    loops: Loops = Loops.AS_SYMBOLS
    passes: tuple[int, ...] = PASSES
    passed: Mapping[str, str] = field(default_factory=dict)
    own_words: frozenset[str] = frozenset()
    new_keys: frozenset[str] = frozenset()
    defaults: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)  # of the options that declare one
    changed: frozenset[str] = frozenset()
    changed_members: frozenset[tuple[str, str]] = frozenset()
    changed_files: frozenset[str] = frozenset()
    own_classes: frozenset[str] = frozenset()  # that the other side lacks
    declared: Mapping[str, Sequence[str]] = field(default_factory=dict)
    reordered: frozenset[str] = frozenset()
    same_imports: Mapping[str, frozenset[str]] = field(default_factory=dict)
    moved: Mapping[str, str] = field(default_factory=dict)
    lone_keys: frozenset[str] = frozenset()
    recomputed: frozenset[str] = frozenset()
    caches: frozenset[str] = frozenset()
    skipped: frozenset[str] = frozenset()
    is_shallow: bool = False
    lowest: int = -LARGEST
    highest: int = LARGEST
    switch: str = ""

    def follows(self, function: str, is_small: bool) -> bool:
        return function not in self.skipped and (not self.is_shallow or is_small or function in self.changed)


class Channel(Enum):
    """The way in which a value leaves a function."""

    RETURNED = auto()
    STORED = auto()
    PRINTED = auto()
    MESSAGE = auto()  # whether a text with no number in it is printed
    HANDED = auto()  # an argument of an unread call that is made for its effect
    DEFAULT = auto()  # of a parameter or field


@dataclass(frozen=True)
class Effect:
    """A value that leaves the function where `given` holds. A stored one always has a value, and is `written` where
    the function sets it. A running total that both sides keep has what it held `before`. `cell` is the symbol of a
    field that the other side has too, whether or not it stores there.
    """

    path: str
    channel: Channel
    value: Expr
    at: Location
    given: Expr = TRUE
    written: Expr = FALSE
    is_text: bool = False
    before: Expr | None = None
    cell: Expr | None = None

    def rewritten(self, change: Callable[[Expr], Expr]) -> Effect:
        value, given, written = map(change, (self.value, self.given, self.written))
        return replace(self, value=value, given=given, written=written, before=self.before and change(self.before))


@dataclass(frozen=True)
class Behaviour:
    """All that one function does. Its expressions are over the variables of `symbols`, which go by name.
    `events` names its calls and its loops' variables, in the order of execution.

    `unread` says why nothing could be read, if so. `numbers` has the conditions under which each symbol is used as a
    number, and `needed` those under which it must not be None. `unfinished` has paths, each with the test under which
    the reading does not hold there, as when a loop has not ended.
    `entered` has the names of the project's functions that ran, and `fixed` says which values the reading fixed.
    Where the rounding of floats may change a decision, `ieee` is the behaviour with rounding.
    `undefined_macros` are those that the preprocessor looked for in vain.
    `stubbed_calls` are the unread calls, as written, that a reading with unrolled loops would follow.
    `unread_types` has, for each thing whose type or base class cannot be read, how the code spells those.
    `premises` has what a proof needs to be equal where both sides have it, under the words to say if it is not.
    A second line of those only tells two premises apart.
    `highest_tested` is the farthest from 0 that a symbol is tested for, even in a branch that the reading left out.
    """

    at: Location
    unread: Unread | None = None
    outputs: tuple[Effect, ...] = ()
    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    events: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()
    numbers: frozenset[str] = frozenset()
    needed: tuple[tuple[Expr, Failure], ...] = ()
    unfinished: tuple[tuple[Expr, Expr], ...] = ()
    has_open_loops: bool = False
    assumes: tuple[Assumption, ...] = ()
    fixed: tuple[str, ...] = ()
    entered: frozenset[str] = frozenset()
    undefined_macros: frozenset[str] = frozenset()
    stubbed_calls: frozenset[str] = frozenset()
    unread_types: Mapping[str, Set[str]] = field(default_factory=dict)
    premises: Mapping[str, object] = field(default_factory=dict)
    highest_tested: int = 0
    getters: frozenset[str] = frozenset()  # of the methods that ran, those that look up a setting by its name
    doubt: Unread | None = None  # why the reading serves for a witness, but not for a proof
    is_broken: bool = False  # It has no result for any input, by a mistake or as a placeholder.
    has_nested_loops: bool = False  # that were unrolled
    is_too_large: bool = False
    ieee: Behaviour | None = None

    def rewritten(self, change: Callable[[Expr], Expr]) -> Behaviour:
        def failure(it: Failure) -> Failure:
            return replace(it, condition=change(it.condition), culprit=it.culprit and change(it.culprit))

        return replace(
            self,
            outputs=tuple(it.rewritten(change) for it in self.outputs),
            symbols={name: it.rewritten(change) for name, it in self.symbols.items()},
            failures=tuple(map(failure, self.failures)),
            needed=tuple((change(subject), failure(it)) for subject, it in self.needed),
            unfinished=tuple((change(path), change(test)) for path, test in self.unfinished),
        )
