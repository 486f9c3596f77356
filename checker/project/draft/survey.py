"""What a look at a function's syntax suggests: how to call it, what it takes and what it gives."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from checker.design.errors import SpecproofError
from checker.readers.code.names import suggestion
from checker.terms.domain import Scalar


class InputShape(Enum):
    WHOLE = auto()
    REAL = auto()
    TRUTH = auto()
    CHOICE = auto()


class Guess(NamedTuple):
    """`values` are those of a choice, or numbers that a range should take in. `most` is the limit of its type.

    `needs_zero` says that some branch is taken only at 0.
    """

    shape: InputShape = InputShape.WHOLE
    values: tuple[Scalar, ...] = ()
    most: int | None = None
    needs_zero: bool = False


class Wanted(NamedTuple):
    """A name for a value, and the code's expression for it."""

    name: str
    source: str


@dataclass(frozen=True)
class Survey:
    """`call` is a template with a `{}` for each of `parameters`. `lines` are the function's own.

    `members` are read from an object or a pointer that the call makes. `guesses` go by the last word of an expression.
    The `locals` are wanted only if none of the `results` can be read.
    `outputs` are variables that a call may fill, with None for a container. `tests` has, for an expression, the tests
    of it that a number in its place would settle, such as `cfg.limit is None`. `remarks` say what the call fixes.
    """

    name: str
    lines: range
    call: str
    parameters: list[tuple[str, Guess]]
    results: list[Wanted]
    locals: list[Wanted]
    members: list[str] = field(default_factory=list)
    guesses: Mapping[str, Guess] = field(default_factory=dict)
    outputs: Mapping[str, Guess | None] = field(default_factory=dict)
    tests: Mapping[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


STRING_METHODS = ("lower", "upper", "strip", "startswith", "endswith")
_LOOK_UP = re.compile(r"""(?:\.get\(|getattr\(([\w.]+), )["'](\w+)["'][^()]*\)""")
_NO_CALL = re.compile(rf"\b(?:len|sizeof|isinstance|hasattr|{'|'.join(STRING_METHODS)})\(")


def is_call(source: str) -> bool:
    """Whether it may give another value each time, unlike `len(cfg.get("layers"))`."""
    return bool(re.search(r"[\w>)\]]\s*\(", _NO_CALL.sub("[", _LOOK_UP.sub(r"\1.\2", source))))


def words_of(source: str) -> list[str]:
    """`self`, `cfg` and `heads` for `self.cfg.get("heads", 8)`."""
    chain = re.sub(r"\.(?:lower|upper|strip)\(\)|\b(?:nullptr|NULL|None|is|not)\b", "", source)
    chain, count = _LOOK_UP.sub(r"\1.\2", re.sub(r"^isinstance\(([^,]*),.*", r"\1", chain)), 1
    while count:
        chain, count = re.subn(r"(?<=[\w>])\([^()]*\)|\(\)|<[^<>()]*>", "", chain)
    words = re.findall(r"[^\W\d]\w*|(?<=\[)\d+", chain)
    if len(words) > 1 and words[-1].isdigit():
        return [*words[:-2], "_".join(words[-2:])]
    return words or ["value"]


def name_for(word: str) -> str:
    """`budget` for `get_budget`, and `BlockDim` for `CalcBlockDim`."""
    verbs = "[gG]et|[cC]alculate|[cC]alc|[cC]ompute"
    name = re.sub(rf"^(?:{verbs})(?:_|(?=[A-Z]))", "", word.strip("_"))
    return name if name.isidentifier() else re.sub(r"\W+", "_", f"value_{name}")


def no_such_function(path: str, name: str, known: Iterable[str]) -> SpecproofError:
    known = sorted(set(known))
    listing = f"; it has {', '.join(known[:12])}{', …' * (len(known) > 12)}" if known else ""
    return SpecproofError(f"there is no function `{name}` in {path}{suggestion(name, known) or listing}")
