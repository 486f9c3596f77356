"""A constant or default as the code has it, and as some text states it."""

from enum import StrEnum
from typing import NamedTuple

from checker.terms.location import Location


class Holder(StrEnum):
    """What has the value."""

    CONSTANT = "constant"
    PARAMETER = "parameter"
    FLAG = "flag"
    FIELD = "field"
    ATTRIBUTE = "attribute"


class NamedValue(NamedTuple):
    """`text` is the value's source, which is empty if there is no default."""

    name: str
    text: str
    at: Location
    holder: Holder


class StatedValue(NamedTuple):
    """`text` is the value that is stated for `name`. It is empty if the words around it leave its meaning open."""

    name: str
    text: str
    at: Location
