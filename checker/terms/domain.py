"""The values that an input may take."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

Number: TypeAlias = int | Fraction
Scalar: TypeAlias = Number | bool | str
Point: TypeAlias = dict[str, Scalar]


def tidy(value: Number) -> Number:
    """Whole numbers are always held as `int`, which is many times faster than `Fraction`."""
    return value.numerator if value.denominator == 1 else value


def magnitude(value: Number) -> Number:
    """`abs`, with a result type that mypy can follow."""
    return -value if value < 0 else value


@dataclass(frozen=True)
class Domain:
    """A list of `values` of one sort, or else a range. A missing end is unbounded; a missing `step` means real."""

    low: Number | None = None
    high: Number | None = None
    step: Number | None = 1
    values: tuple[Scalar, ...] | None = None

    @property
    def is_range(self) -> bool:
        return self.values is None

    @property
    def is_real(self) -> bool:
        return self.values is None and self.step is None

    @property
    def size(self) -> int | None:
        """How many values there are, if finitely many."""
        if self.values is not None:
            return len(self.values)
        if self.low is None or self.high is None or self.step is None:
            return None
        return (self.high - self.low) // self.step + 1

    @property
    def smallest(self) -> Scalar:
        if self.values is not None:
            return self.values[0] if isinstance(self.values[0], str) else min(self.values)
        if self.low is not None:
            return self.low
        return 0 if self.high is None else min(0, self.high)

    def __contains__(self, value: Scalar) -> bool:
        if self.values is not None:
            return value in self.values
        if isinstance(value, str):
            return False
        if (self.low is not None and value < self.low) or (self.high is not None and value > self.high):
            return False
        return self.step is None or (value - (self.low or 0)) % self.step == 0

    def __iter__(self) -> Iterator[Scalar]:
        if self.values is not None:
            return iter(self.values)
        low, step, size = self.low, self.step, self.size
        if low is None or step is None or size is None:
            raise ValueError("the domain is not finite")
        return (tidy(low + step * count) for count in range(size))


BOOLEANS = Domain(values=(False, True))
INTEGERS = Domain()
REALS = Domain(step=None)
