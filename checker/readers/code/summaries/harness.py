"""The call through which a function is read: its inputs, what they stand in for, and the outputs that are wanted.

It holds what a user would write in a `code` entry, and turns into a `Design` with no rule file in between.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from checker.design.declarations import (
    CodeEntry,
    Design,
    GivenItems,
    GivenObject,
    GivenOptional,
    GivenValue,
    Name,
    Role,
    Snippet,
)
from checker.notation.symbols import KEYWORDS
from checker.readers.code.summaries.ranges import Guess, RangePolicy, domain_of
from checker.terms.domain import Domain
from checker.terms.expr import Expr, ref
from checker.terms.location import Location

# Stands for the rule file in locations, by which the front ends tell the call's own text from the code.
NO_FILE = "<call>"
SOME_WIDTH = "int64_t"  # for an integer whose type no file declares
_RESERVED = frozenset({*KEYWORDS, "_", "obj", "pi", "true", "false", "null", "result"})


class ListInput(NamedTuple):
    """A list with a row of inputs for each item: one for each of `fields`, or the item itself if there are none.

    With no fields, a row of several is a tuple, and an empty name is an object of which nothing is known.
    """

    fields: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @property
    def text(self) -> str:
        objects = (f"obj({', '.join(map('{}={}'.format, self.fields, row))})" for row in self.rows)
        plain = (("({})" if row[1:] else "{}").format(", ".join(it or "obj()" for it in row)) for row in self.rows)
        return f"[{', '.join(objects if self.fields else plain)}]"

    @property
    def value(self) -> GivenValue:
        objects = (GivenObject(tuple(zip(self.fields, map(ref, row), strict=True))) for row in self.rows)
        parts = (tuple(ref(it) if it else GivenObject(()) for it in row) for row in self.rows)
        plain = (GivenItems(row, is_tuple=True) if row[1:] else row[0] for row in parts)
        return GivenItems(tuple(objects if self.fields else plain), is_tuple=False)

    def paths(self, source: str) -> dict[str, str]:
        """The code's expression for each input."""
        return {
            name: f"{source}[{place}]" + (f".{self.fields[column]}" if self.fields else f"[{column}]" * (len(row) > 1))
            for place, row in enumerate(self.rows)
            for column, name in enumerate(row)
            if name
        }


@dataclass
class Harness:
    """`template` has a `{}` for each of `arguments`, which are names of inputs, or `_` for an unknown.

    `given` maps a source expression to the input that replaces it, and `gives` maps an output to its expression.
    `absent` has, for an input that may be `None`, the Boolean input that says so. `built` has the expressions that are
    replaced by a list of inputs. With `inside`, that function's formulas are read, and there is no call. `taken` are
    names that the rule file has for other things. `given` may also name one of `constants`, which another entry reads.
    """

    file: str
    template: str
    ranges: RangePolicy
    stubs: tuple[str, ...] = ()
    search: tuple[str, ...] = ()
    arguments: list[str] = field(default_factory=list)
    inputs: dict[str, Guess] = field(default_factory=dict)
    given: dict[str, str] = field(default_factory=dict)
    gives: dict[str, str] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)
    built: dict[str, ListInput] = field(default_factory=dict)
    wishes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    inside: str = ""
    types: dict[str, str] = field(default_factory=dict)  # the C++ type that is stated for a key of `given`
    constants: dict[str, Expr] = field(default_factory=dict)
    taken: frozenset[str] = frozenset()

    @property
    def call(self) -> str:
        return self.template.format(*map(self._text, self.arguments))

    @property
    def given_texts(self) -> dict[str, str]:
        """What a rule file has under `given`."""
        scalars = {source: self._text(name) for source, name in self.given.items()}
        return scalars | {source: items.text for source, items in self.built.items()}

    @property
    def remarks_on_types(self) -> list[str]:
        stated = (it for it in self.types.items() if it[0] in self.given)
        return [f"`{key}` is covered only as an `{type_}`, as no file declares its type" for key, type_ in stated]

    def _text(self, name: str) -> str:
        return f"None if {self.absent[name]} else {name}" if name in self.absent else name

    def _value(self, name: str) -> GivenValue:
        return GivenOptional(ref(self.absent[name]), ref(name)) if name in self.absent else ref(name)

    def domain(self, name: str) -> Domain:
        return domain_of(self.inputs[name], self.ranges)

    def fresh(self, *wishes: str, taken: Iterable[str] = ()) -> str:
        """The first of the wished-for names that is free, or else the last with a number."""
        used = {*_RESERVED, *self.inputs, *self.gives, *self.taken, *taken}
        numbered = (f"{wishes[-1]}_{number}" for number in range(2, len(used) + 3))
        return next(name for name in (*wishes, *numbered) if name not in used)

    def add_input(self, guess: Guess, *wishes: str) -> str:
        name = self.fresh(*wishes)
        self.inputs[name], self.wishes[name] = guess, wishes
        return name

    def keeping(self, names: Iterable[str]) -> Harness:
        """A copy with only these inputs. Each takes a better name if one that was dropped had it."""
        kept = replace(self, inputs={}, wishes={})
        wanted = {*names, *(name for items in self.built.values() for row in items.rows for name in row)}
        wanted |= {name for name, flag in self.absent.items() if flag in wanted}
        new = {name: kept.add_input(it, *self.wishes[name]) for name, it in self.inputs.items() if name in wanted}
        kept.absent = {new[name]: new[flag] for name, flag in self.absent.items() if flag in new}
        kept.built = {
            source: items._replace(rows=tuple(tuple(name and new[name] for name in row) for row in items.rows))
            for source, items in self.built.items()
        }
        kept.arguments = [new.get(name, "_") for name in self.arguments]
        kept.given = {source: new[name] for source, name in self.given.items() if name in new}
        return kept

    def without_given(self, sources: Iterable[str]) -> Harness:
        """A copy in which these expressions are read from the code again, and their inputs are gone."""
        unwanted = set(sources)
        dropped = {name for source, name in self.given.items() if source in unwanted}
        dropped |= {name for source in unwanted & self.built.keys() for name in self.built[source].paths(source)}
        dropped |= {self.absent[name] for name in dropped & self.absent.keys()}
        return replace(
            self,
            inputs={name: guess for name, guess in self.inputs.items() if name not in dropped},
            given={source: name for source, name in self.given.items() if source not in unwanted},
            absent={name: flag for name, flag in self.absent.items() if name not in dropped},
            built={source: items for source, items in self.built.items() if source not in unwanted},
        )

    def design(self) -> Design:
        """The inputs, a quantity with no formula for each output, and one code entry."""
        places = (Location(NO_FILE, line) for line in count(1))
        names = [Name(name, Role.INPUT, next(places), domain=self.domain(name)) for name in self.inputs]
        names += [Name(name, Role.QUANTITY, next(places)) for name in self.gives]
        names += [Name(name, Role.QUANTITY, next(places), formula=it) for name, it in self.constants.items()]
        given = {source: self._value(name) for source, name in self.given.items()}
        given |= {source: items.value for source, items in self.built.items()}
        entry = CodeEntry(
            self.file,
            next(places),
            Snippet(self.call, next(places)) if self.template else None,
            {name: Snippet(source, next(places)) for name, source in self.gives.items()},
            tuple((Snippet(source, next(places)), value) for source, value in given.items()),
            search=self.search,
            given_types={source: Snippet(it, next(places)) for source, it in self.types.items()},
            stubs=tuple(Snippet(name, next(places)) for name in self.stubs),
            inside=Snippet(self.inside, next(places)) if self.inside else None,
        )
        return Design(NO_FILE, {it.name: it for it in names}, code=(entry,))
