"""A unit, as a dimension and a scale. `notation/units.py` reads how units are spelled."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple


class Dimension(NamedTuple):
    """Exponents of the base units."""

    bytes: int = 0
    seconds: int = 0
    flops: int = 0


@dataclass(frozen=True)
class Unit:
    """A bare number times `scale` is the physical value, in base units."""

    spelling: str
    scale: Fraction
    dimension: Dimension
