"""The statements that a document makes about its own names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checker.design.declarations import Condition
from checker.readers.prose.blocks import Heading
from checker.readers.prose.statement import Operand
from checker.terms.location import Location


class Prose(NamedTuple):
    """The words of a sentence outside its formulas. `case` has those that may set it apart from what came before.

    It `is_other` if they say more than "for …" or "with …" does. It `is_plain` if they only lead up to a formula, and
    it `recalls` if they say that the formula was given before.
    """

    case: str = ""
    is_other: bool = False
    is_plain: bool = True
    has_words: bool = False
    recalls: bool = False

    def after(self, lead: Prose) -> Prose:
        has_words, recalls = self.has_words or lead.has_words, self.recalls or lead.recalls
        is_other, is_plain = self.is_other or lead.is_other, self.is_plain and lead.is_plain
        return Prose(self.case or lead.case, is_other, is_plain, has_words, recalls)


@dataclass(frozen=True)
class OwnStatement:
    """`name = side = side …`, or a chain or lone formula with no name. A side is None if it cannot be read.

    `relations` has the sign before each side, and "" before a first one that follows nothing. A name with no sides
    loses its value. `settings` hold for this statement alone. `group` numbers its paragraph, together with the list,
    table or fence that the paragraph leads to.

    With a `caveat` it claims nothing. `cases` counts the sentences so far that may have opened another case, and it
    `follows_case` if one of them is in its own paragraph. It
    `is_listed` if it stands in a fence or a table, and `is_among_other_maths` if its section has vectors or the like.

    A step `follows` the statement that it must mean the same as. If it `only_explains` that one, as after "that is",
    it must do so only where both have the same names.
    """

    at: Location
    text: str
    headings: tuple[Heading, ...]
    group: int
    name: str = ""
    sides: tuple[Operand | None, ...] = ()
    relations: tuple[str, ...] = ()
    is_setting: bool = False
    settings: Mapping[str, Operand] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    caveat: str = ""
    prose: Prose = field(default_factory=Prose)
    cases: int = 0
    follows_case: bool = False
    is_listed: bool = False
    is_among_other_maths: bool = False
    follows: OwnStatement | None = None
    only_explains: bool = False

    def doubted(self, words: str) -> OwnStatement:
        """The same, claiming nothing and giving no value, since the words may change it."""
        return replace(self, sides=(), relations=()) if self.is_setting else replace(self, caveat=self.caveat or words)
