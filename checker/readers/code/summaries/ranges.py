"""Choose the values that each input of a summary takes, from a guess at its type and the caller's policy."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple, Protocol

from checker.terms.domain import BOOLEANS, Domain, Number, Scalar

LARGEST = 2**48


class InputShape(Enum):
    WHOLE = auto()
    REAL = auto()
    TRUTH = auto()
    CHOICE = auto()


class Guess(NamedTuple):
    """An input's type, as far as the code shows it.

    `values` are those of a choice, or numbers that a range should take in. `most` is the largest value of its C++
    type. `needs_zero` says that some branch is taken only at 0.
    """

    shape: InputShape = InputShape.WHOLE
    values: tuple[Scalar, ...] = ()
    most: int | None = None
    needs_zero: bool = False

    @property
    def numbers(self) -> list[Number]:
        return [value for value in self.values if isinstance(value, int | Fraction)]


class RangePolicy(Protocol):
    @property
    def high(self) -> int:
        """Where a range ends if the code gives no reason to end it elsewhere."""

    def range_for(self, guess: Guess) -> tuple[Number, Number]:
        """Both ends of the range of a whole or real number."""


@dataclass(frozen=True)
class GuessedRanges:
    """Modest ranges for a user to look over. They grow to take in the numbers that the code tests for."""

    low: int
    high: int

    def range_for(self, guess: Guess) -> tuple[Number, Number]:
        numbers = guess.numbers
        if guess.shape is InputShape.REAL and any(numbers) and all(0 <= number <= 1 for number in numbers):
            return 0, 1
        needs_zero = guess.needs_zero or any(0 < number < 1 for number in numbers)
        high = max([self.high, *(1 << int(number).bit_length() + 1 for number in numbers if number >= self.high)])
        return min(self.low, 0) if needs_zero else self.low, min(high, guess.most or high)


@dataclass(frozen=True)
class FullRanges:
    """Every number from 0 to `high`, or to the top of its C++ type if that is lower."""

    high: int = LARGEST

    def range_for(self, guess: Guess) -> tuple[Number, Number]:
        return 0, min(self.high, guess.most or self.high)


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
