"""Draw a name's curve with characters, for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from checker.derive.derivation import Derivation
from checker.derive.questions.plot import SampledCurve
from checker.reports.derivation.svg import axes, jump_text, labels, setting

COLUMNS, ROWS = 64, 12


def sketch(derivation: Derivation, curve: SampledCurve) -> Iterator[str]:
    """Each point is the number of its regime, if there are several."""
    samples, x, y = axes(curve, (0, COLUMNS - 1), (ROWS - 1, 0))
    cells = [[" "] * COLUMNS for _ in range(ROWS)]
    for sample, following in pairwise([*samples, samples[-1]]):
        if sample.y is not None:
            mark = str(sample.regime % 10) if sample.regime and len(derivation.regimes) > 1 else "*"
            start, end = (round(x.place(float(it.x))) for it in (sample, following))
            for column in range(start, max(end, start + 1) if len(samples) > COLUMNS else start + 1):
                cells[round(y.place(float(sample.y)))][column] = mark
    heights = {round(place): label for place, label in y.ticks}
    margin = max(map(len, heights.values()), default=0)
    x_label, y_label = labels(derivation, curve)
    yield " ".join(filter(None, (y_label + ", log scale" * y.logarithmic, setting(derivation, curve))))
    yield from (f"{heights.get(row, ''):>{margin}} |{''.join(line)}" for row, line in enumerate(cells))
    yield f"{'':{margin}} +{'-' * COLUMNS}"
    ticks = ""
    for place, label in x.ticks:
        ticks = f"{ticks:{margin + 1 + round(place)}} {label}"
    yield ticks
    yield f"{'':{margin}}  {x_label}{', log scale' * x.logarithmic}"
    yield from (jump_text(curve, it) for it in curve.boundaries if it.size)
