"""Choose the values that each input of a summary takes, from a guess at its type and the caller's policy."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple, Protocol

from checker.terms.domain import BOOLEANS, Domain, Number, Scalar, magnitude

LARGEST = 2**48
# Stands for every string that the code does not mention.
ANOTHER = "other"


class InputShape(Enum):
    WHOLE = auto()
    REAL = auto()
    TRUTH = auto()
    CHOICE = auto()


class Guess(NamedTuple):
    """An input's type, as far as the project shows it.

    `values` are those of a choice, or numbers that the code mentions beside it. `usual` are the numbers that it is
    known to take, such as its default, and `sources` say where those are from. `least` and `most` are the ends of its
    C++ type. Its shape `is_declared` if that is more than a guess, and it `is_counted` if the code does arithmetic
    with it. A `span` is a range that has been settled.
    """

    shape: InputShape = InputShape.WHOLE
    values: tuple[Scalar, ...] = ()
    most: int | None = None
    least: int | None = None
    usual: tuple[Number, ...] = ()
    sources: tuple[str, ...] = ()
    is_declared: bool = False
    is_counted: bool = False
    span: tuple[Number, Number] | None = None

    @property
    def numbers(self) -> list[Number]:
        return [value for value in (*self.values, *self.usual) if isinstance(value, int | Fraction)]

    @property
    def is_number(self) -> bool:
        return self.shape in (InputShape.WHOLE, InputShape.REAL)

    def taking(self, seen: Iterable[Scalar], source: str) -> Guess:
        """The guess for an input that is also seen to take these values. They settle a shape that is still open."""
        seen, shape = list(seen), self.shape
        strings = [it for it in seen if isinstance(it, str)]
        numbers = [it for it in seen if not isinstance(it, str | bool) and magnitude(it) <= LARGEST**2]
        if not self.is_declared and shape is InputShape.WHOLE and seen:
            if any(isinstance(it, Fraction) for it in numbers):
                shape = InputShape.REAL
            elif not self.numbers and not self.is_counted and all(isinstance(it, bool) for it in seen):
                return self._replace(shape=InputShape.TRUTH)
        if shape is InputShape.CHOICE and ANOTHER in self.values:
            named = [it for it in (*self.values, *strings) if it != ANOTHER]
            return self._replace(values=(*dict.fromkeys(named), ANOTHER))
        numbers = [it for it in numbers if shape is InputShape.REAL or isinstance(it, int)]
        if not self.is_number or set(numbers) <= set(self.usual):
            return self
        return self.citing(source)._replace(shape=shape, usual=tuple(dict.fromkeys([*self.usual, *numbers])))

    def citing(self, source: str) -> Guess:
        return self._replace(sources=tuple(dict.fromkeys((*self.sources, source))))


class RangePolicy(Protocol):
    @property
    def high(self) -> int:
        """Where a range ends if the code gives no reason to end it elsewhere."""

    def range_for(self, guess: Guess) -> tuple[Number, Number]:
        """Both ends of the range of a whole or real number."""


@dataclass(frozen=True)
class GuessedRanges:
    """Modest ranges for a user to look over. With `grow`, they take in what the project has for an input."""

    low: int
    high: int
    grow: bool = True

    def range_for(self, guess: Guess) -> tuple[Number, Number]:
        if guess.span:
            return guess.span
        numbers, is_real = guess.numbers, guess.shape is InputShape.REAL
        if is_real and any(0 < it < 1 for it in numbers) and all(0 <= it <= 1 for it in numbers):
            return 0, 1
        low = min([self.low, *(floor(it) for it in guess.usual), *(0 for it in numbers if 0 < it < 1)])
        large = [round_above(it, is_real=is_real) for it in numbers if it >= self.high and self.grow]
        return within_type(low, max([self.high, *large]), guess)


@dataclass(frozen=True)
class FullRanges:
    """Every number from `low` to `high` that the input's C++ type has."""

    high: int = LARGEST
    low: int = 0

    def range_for(self, guess: Guess) -> tuple[Number, Number]:
        return within_type(self.low, self.high, guess)


WIDEST = FullRanges(LARGEST, -LARGEST)


def within_type(low: Number, high: Number, guess: Guess) -> tuple[Number, Number]:
    return low if guess.least is None else max(low, guess.least), min(high, guess.most or high)


def round_above(number: Number, *, is_real: bool) -> int:
    """A power of two, or of ten for a real number, that is at least twice as large."""
    doubled = ceil(2 * magnitude(number))
    return int(10 ** len(str(doubled - 1))) if is_real else 1 << (doubled - 1).bit_length()


def domain_of(guess: Guess, ranges: RangePolicy) -> Domain:
    if guess.shape is InputShape.TRUTH:
        return BOOLEANS
    if guess.shape is InputShape.CHOICE and guess.values:
        # A domain holds values of one sort, which `Literal["auto", 8]` does not have.
        first = guess.values[0]
        return Domain(values=tuple(dict.fromkeys(it for it in guess.values if _sort(it) is _sort(first))))
    return Domain(*ranges.range_for(guess), step=None if guess.shape is InputShape.REAL else 1)


def _sort(value: Scalar) -> type:
    return int if isinstance(value, Fraction) else type(value)
