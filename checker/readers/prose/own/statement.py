"""The statements that a document makes about its own names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from checker.design.declarations import Condition
from checker.readers.prose.blocks import Heading
from checker.readers.prose.statement import Operand
from checker.terms.location import Location


@dataclass(frozen=True)
class OwnStatement:
    """`name = side = side …`, or a chain or lone formula with no name. A side is None if it cannot be read.

    `relations` has the sign before each side, and "" before a first one that follows nothing. A name with no sides
    loses its value. `settings` hold for this statement alone. `group` numbers its paragraph, together with the list,
    table or fence that the paragraph leads to.

    Three fields say how far the words around it let it be checked. With a `caveat` it claims nothing. A `case` may be
    other than the one that earlier paragraphs describe, and `cases` counts the sentences so far that may have opened
    another. It `is_plain` if all the other words of its sentence only introduce it.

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
    case: str = ""
    cases: int = 0
    is_plain: bool = False
    is_listed: bool = False
    follows: OwnStatement | None = None
    only_explains: bool = False
