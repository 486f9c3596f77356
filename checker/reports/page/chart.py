"""Compute the axes and curves of a finding's plot, in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median_low
from typing import NamedTuple

from checker.design.findings import Plot

LEFT, RIGHT, TOP, BOTTOM = 66, 462, 22, 208

_LARGEST = 1e300
_LOGARITHMIC_ABOVE = 2000
_MOST_DOTS = 48
_PREFIXES = ("", "k", "M", "G", "T", "P", "E")


@dataclass(frozen=True)
class Axis:
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool

    def place(self, value: float) -> float:
        low, high, here = (math.log10(it) if self.logarithmic else it for it in (self.low, self.high, value))
        return round(self.start + (self.end - self.start) * ((here - low) / (high - low)), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        if self.logarithmic:
            first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
            values = [10.0**power for power in range(first, last + 1, (last - first) // 5 + 1)]
        else:
            step = _round_step((self.high - self.low) / 5)
            values = [step * count for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        return list(zip(map(self.place, values), _labels(values), strict=True))


class Series(NamedTuple):
    label: str
    path: str
    dots: list[tuple[float, float]]
    marks: list[tuple[float, float]]


class Chart(NamedTuple):
    plot: Plot
    x: Axis
    y: Axis
    lines: list[Series]
    witness: float
    jump_to: float | None

    @property
    def marked(self) -> str:
        return " → ".join(f"{x:.12g}" for x in (self.plot.witness_x, self.plot.jump_to_x) if x is not None)

    @property
    def anchor(self) -> str:
        """Which part of the witness's label stands over it, so that the label stays in the frame."""
        return ("start", "middle", "end")[int(3 * (self.witness - LEFT) / (RIGHT - LEFT))]


def chart(plot: Plot) -> Chart | None:
    """Lays the plot out, or returns None if it has nothing to show."""
    marked = [plot.witness_x] if plot.jump_to_x is None else [plot.witness_x, plot.jump_to_x]
    heights = [y for curve in plot.curves for y in curve.y if y is not None and is_drawable(y)]
    if not heights or not all(map(is_drawable, [*plot.x, *marked])):
        return None
    x, y = axis([*plot.x, *marked], LEFT + 10, RIGHT - 10), axis(heights, BOTTOM, TOP + 8, from_zero=True)
    lines = []
    for curve in plot.curves:
        pairs = zip(plot.x, curve.y, strict=True)
        points = {at: (x.place(at), y.place(it)) if it is not None and is_drawable(it) else None for at, it in pairs}
        runs = [[point for point in run if point] for _, run in groupby(points.values(), key=bool)]
        path = "".join("M" + "L".join(f"{px} {py}" for px, py in run) for run in runs if run)
        dots = [point for run in runs for point in run if len(plot.x) <= _MOST_DOTS or len(run) == 1]
        lines.append(Series(curve.label, path, dots, [point for at in marked if (point := points.get(at))]))
    return Chart(plot, x, y, lines, x.place(marked[0]), x.place(marked[1]) if marked[1:] else None)


def is_drawable(value: float) -> bool:
    return value == 0 or 1 / _LARGEST < abs(value) < _LARGEST


def axis(
    values: Sequence[float], start: float, end: float, *, from_zero: bool = False, may_be_logarithmic: bool = True
) -> Axis:
    low, high = min(values), max(values)
    if may_be_logarithmic and low > 0 and high / low > _LOGARITHMIC_ABOVE and median_low(values) < high / 20:
        return Axis(low, high, start, end, logarithmic=True)
    if math.isclose(low, high, rel_tol=1e-13):
        margin = abs(low) / 2 or 1
        return Axis(low - margin, high + margin, start, end, logarithmic=False)
    # A small difference between large values would vanish on an axis that starts at 0.
    if from_zero:
        low = 0 if 0 <= low <= 0.6 * high else low - (high - low) / 12
    return Axis(low, high, start, end, logarithmic=False)


def _round_step(rough: float) -> float:
    magnitude = 10.0 ** math.floor(math.log10(rough))
    return next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= rough * 0.8)


def _labels(values: Sequence[float]) -> list[str]:
    """The ticks' labels, with as few digits as tell them apart."""
    for digits in range(4, 16):
        labels = [_short(value, digits) for value in values]
        if len(set(labels)) == len(labels):
            break
    return labels


def _short(value: float, digits: int) -> str:
    group = int(math.log10(abs(value)) // 3) if 1e5 <= abs(value) < 1e21 else 0
    return f"{value / 1000**group:.{digits if group else max(digits, 5)}g}{_PREFIXES[group]}"
