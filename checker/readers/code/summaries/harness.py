"""The call through which a function is read: its inputs, what they stand in for, and the outputs that are wanted.

It holds what a user would write in a `code` entry, and turns into a `Design` with no rule file in between.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from checker.design.declarations import CodeEntry, Design, Name, Role, Snippet
from checker.notation.symbols import KEYWORDS
from checker.readers.code.summaries.ranges import Guess, RangePolicy, domain_of
from checker.terms.domain import Domain
from checker.terms.expr import ref
from checker.terms.location import Location

# Stands for the rule file in locations, by which the front ends tell the call's own text from the code.
NO_FILE = "<call>"
_RESERVED = frozenset({*KEYWORDS, "_", "obj", "pi", "true", "false", "null", "result"})


@dataclass
class Harness:
    """`template` has a `{}` for each of `arguments`, which are names of inputs, or `_` for an unknown.

    `given` maps a source expression to the input that replaces it, and `gives` maps an output to its expression.
    """

    file: str
    template: str
    ranges: RangePolicy
    arguments: list[str] = field(default_factory=list)
    inputs: dict[str, Guess] = field(default_factory=dict)
    given: dict[str, str] = field(default_factory=dict)
    gives: dict[str, str] = field(default_factory=dict)
    wishes: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def call(self) -> str:
        return self.template.format(*self.arguments)

    def domain(self, name: str) -> Domain:
        return domain_of(self.inputs[name], self.ranges)

    def fresh(self, *wishes: str, taken: Iterable[str] = ()) -> str:
        """The first of the wished-for names that is free, or else the last with a number."""
        used = {*_RESERVED, *self.inputs, *self.gives, *taken}
        numbered = (f"{wishes[-1]}_{number}" for number in range(2, len(used) + 3))
        return next(name for name in (*wishes, *numbered) if name not in used)

    def add_input(self, guess: Guess, *wishes: str) -> str:
        name = self.fresh(*wishes)
        self.inputs[name], self.wishes[name] = guess, wishes
        return name

    def keeping(self, names: Container[str]) -> Harness:
        """A copy with only these inputs. Each takes a better name if one that was dropped had it."""
        kept = replace(self, inputs={}, wishes={})
        new = {name: kept.add_input(it, *self.wishes[name]) for name, it in self.inputs.items() if name in names}
        kept.arguments = [new.get(name, "_") for name in self.arguments]
        kept.given = {source: new[name] for source, name in self.given.items() if name in new}
        return kept

    def without_given(self, sources: Iterable[str]) -> Harness:
        """A copy in which these expressions are read from the code again, and their inputs are gone."""
        dropped = {self.given[source] for source in sources}
        return replace(
            self,
            inputs={name: guess for name, guess in self.inputs.items() if name not in dropped},
            given={source: name for source, name in self.given.items() if name not in dropped},
        )

    def design(self) -> Design:
        """The inputs, a quantity with no formula for each output, and one code entry."""
        places = (Location(NO_FILE, line) for line in count(1))
        names = [Name(name, Role.INPUT, next(places), domain=self.domain(name)) for name in self.inputs]
        names += [Name(name, Role.QUANTITY, next(places)) for name in self.gives]
        entry = CodeEntry(
            self.file,
            next(places),
            Snippet(self.call, next(places)),
            {name: Snippet(source, next(places)) for name, source in self.gives.items()},
            tuple((Snippet(source, next(places)), ref(name)) for source, name in self.given.items()),
        )
        return Design(NO_FILE, {it.name: it for it in names}, code=(entry,))
