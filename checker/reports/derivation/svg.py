"""Draw a name's curve as an SVG picture that stands by itself, with its regimes shaded and its jumps marked."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from checker.derive.derivation import Derivation
from checker.derive.questions.answers import Answers
from checker.derive.questions.plot import RegimeEdge, Sample, SampledCurve
from checker.design.errors import SpecproofError
from checker.design.witness import unit_of
from checker.discontinuities.wording import percent
from checker.reports.derivation import wording
from checker.reports.page.chart import Axis, axis, is_drawable
from checker.reports.page.templates import fill
from checker.terms.domain import Number
from checker.terms.expr import TRUE
from checker.terms.printing.text import show_number

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 640, 72, 622, 58, 300
LINE_HEIGHT = 17
_LETTER, _LEGEND_CELLS = 7.4, 82
# The ratio of an axis's ends from which it is logarithmic: always, and if regimes end in its first sixteenth.
_WIDE_SPAN, _CROWDED_SPAN = 5000, 100
_MOST_DOTS, _MOST_JUMP_LABELS = 64, 4


class Band(NamedTuple):
    regime: int
    start: float
    end: float


class JumpMark(NamedTuple):
    x: float
    y_before: float
    y_after: float
    label: str
    label_y: float
    anchor: str


def render(derivation: Derivation, answers: Answers) -> str:
    assert answers.curve is not None
    return picture(derivation, answers.curve)


def labels(derivation: Derivation, curve: SampledCurve) -> tuple[str, str]:
    """The names of the two axes, with their units."""
    names = derivation.subject.model.design.names
    x, y = (f"{it} ({unit})" if (unit := unit_of(names[it])) else it for it in (curve.along, derivation.subject.name))
    return x, y


def setting(derivation: Derivation, curve: SampledCurve) -> str:
    """The values of the other inputs."""
    subject = derivation.subject
    chosen = f"{wording.point(subject, curve.others)} (not set, so chosen)" if curve.others else ""
    values = ", ".join(filter(None, (wording.settings_text(subject), chosen)))
    return values and f"with {values}"


def axes(curve: SampledCurve, across: tuple[float, float], up: tuple[float, float]) -> tuple[list[Sample], Axis, Axis]:
    """The samples that can be drawn, with a gap for any other value, and the axes that hold them."""
    samples = [it if _fits(it.y) else it._replace(y=None) for it in curve.samples if _fits(Fraction(it.x))]
    heights = [float(it.y) for it in samples if it.y is not None]
    if not heights:
        raise SpecproofError(f"--plot: the values along {curve.along} are too large to draw; narrow it with --over")
    xs = [float(it.x) for it in samples]
    # A logarithmic scale has no place for 0, and a range from 0 to 2^48 shows nothing without one.
    positive = xs[1:] if xs[0] == 0 else xs
    span = positive[-1] / positive[0] if positive and positive[0] > 0 else 0
    is_crowded = any(float(it.after.x) < xs[-1] / 16 for it in curve.boundaries)
    if span < (_CROWDED_SPAN if is_crowded else _WIDE_SPAN):
        return (
            samples,
            axis(xs, *across, may_be_logarithmic=False),
            axis(heights, *up, from_zero=True, may_be_logarithmic=False),
        )
    samples, x = samples[len(xs) - len(positive) :], Axis(positive[0], positive[-1], *across, logarithmic=True)
    heights = [float(it.y) for it in samples if it.y is not None] or heights
    if min(heights) > 0 and max(heights) > _CROWDED_SPAN * min(heights):
        return samples, x, Axis(min(heights), max(heights), *up, logarithmic=True)
    return samples, x, axis(heights, *up, from_zero=True, may_be_logarithmic=False)


def _fits(value: Fraction | None) -> bool:
    return value is not None and abs(value) < 10**300 and is_drawable(float(value))


def jump_text(curve: SampledCurve, jump: RegimeEdge) -> str:
    size = f"of {percent(jump.size)} " if isinstance(jump.size, Fraction) else ""
    place = show_number(jump.after.x) if jump.after.x.denominator < 10**4 else f"{float(jump.after.x):.6g}"
    return f"jump {size}at {curve.along} = {place}"


def picture(derivation: Derivation, curve: SampledCurve, best: Number | None = None) -> str:
    """`best` is a value of the input to point out."""
    samples, x, y = axes(
        curve, (LEFT + 8, RIGHT - 8), (BOTTOM, TOP + (46 if any(it.size for it in curve.boundaries) else 26))
    )
    jumps = [it for it in curve.boundaries if it.size and it.before in samples and it.after in samples]
    cuts = {it.after for it in jumps}
    runs: list[list[tuple[float, float]]] = [[]]
    for sample in samples:
        if sample.y is None or sample in cuts:
            runs.append([])
        if sample.y is not None:
            runs[-1].append((x.place(float(sample.x)), y.place(float(sample.y))))
    bands = list(_bands(samples, x)) if len(derivation.regimes) > 1 else []
    legend = list(_legend(derivation, sorted({it.regime for it in bands})))
    x_label, y_label = labels(derivation, curve)
    subtitle = setting(derivation, curve)
    notes = chop_cells(subtitle, _LEGEND_CELLS + 12) if cell_len(subtitle) > _LEGEND_CELLS + 12 else []
    return fill(
        "curve.svg",
        frame={"width": WIDTH, "left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM, "line": LINE_HEIGHT},
        title=f"{derivation.subject.name} along {curve.along}",
        subtitle="" if notes else subtitle,
        x=x,
        y=y,
        x_label=x_label,
        y_label=y_label,
        path="".join("M" + "L".join(f"{px} {py}" for px, py in dict.fromkeys(run)) for run in runs if run),
        dots=[it for run in runs for it in run if len(samples) <= _MOST_DOTS or len(run) == 1],
        bands=bands,
        widest={it.regime: it for it in sorted(bands, key=lambda it: it.end - it.start)},
        best=[
            (x.place(float(it.x)), y.place(float(it.y)), show_number(it.x))
            for it in samples
            if it.x == best and it.y is not None
        ],
        jumps=list(_marks(curve, jumps, x, y)),
        legend=[*legend, *((None, it) for it in notes)],
    )


def _bands(samples: list[Sample], x: Axis) -> Iterator[Band]:
    places = [x.place(float(it.x)) for it in samples]
    edges = [LEFT, *(round((one + other) / 2, 1) for one, other in pairwise(places)), RIGHT]
    for regime, group in groupby(range(len(samples)), key=lambda place: samples[place].regime):
        members = list(group)
        if regime is not None:
            yield Band(regime, edges[members[0]], edges[members[-1] + 1])


def _legend(derivation: Derivation, regimes: list[int]) -> Iterator[tuple[int | None, str]]:
    """A line for each regime that is drawn. The derivation has any condition that is too long here."""
    for number in regimes:
        condition = derivation.regimes[number - 1].condition
        first, *rest = chop_cells("always" if condition is TRUE else wording.written(condition), _LEGEND_CELLS)
        yield number, first + "…" * bool(rest)


def _marks(curve: SampledCurve, jumps: list[RegimeEdge], x: Axis, y: Axis) -> Iterator[JumpMark]:
    """The largest few get a label above the curve, each on a line of its own where two would touch."""
    labelled = sorted(jumps, key=lambda it: -it.size)[:_MOST_JUMP_LABELS]
    taken: list[tuple[float, float, float]] = []
    for jump in jumps:
        place = x.place(float(jump.after.x))
        before, after = (y.place(float(it.y or 0)) for it in (jump.before, jump.after))
        label = jump_text(curve, jump) if jump in labelled else ""
        width = _LETTER * cell_len(label) + 8
        is_left = place + width > RIGHT
        start, line = place - width * is_left, TOP + 34.0
        while any(abs(line - it) < 13 and start < end and other < start + width for other, end, it in taken):
            line += 14
        taken += [(start, start + width, line)] if label else []
        yield JumpMark(place, before, after, label, line, "end" if is_left else "start")
