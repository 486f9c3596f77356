"""Random questions, each a rule over a few small inputs, and their answers by trying every point.

A real input has too many points for that. It is tried on a grid, which can show a proof to be wrong but not a witness.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from random import Random
from typing import NamedTuple

from benchmarks.brute.formulas import Generator, Point, Run, Tree, tree

KINDS = (
    *("equality", "equality", "holds", "holds"),
    *("independent_of", "increasing_in", "decreasing_in"),
    *("continuous_in", "continuous_in", "smooth_in", "jumps_at"),
)
_DRAWS = 15
_TOLERANCES = ("0", "0", "1", "3", "10%", "50%", "200%")
_NOT_FOR_REALS = ("smooth_in", "jumps_at")
_GRID = 6  # points to each step of a real input
_BESIDE = Fraction(1, 10**40)


class Unit(NamedTuple):
    """An input is `declared` in one unit. Formulas divide it by `per`, which gives `factor` times its number."""

    declared: str
    per: str
    factor: str


_UNITS = (Unit("KiB", "512 B", "2"), Unit("B", "8 bit", "1"), Unit("ms", "2000 us", "0.5"), Unit("GB/s", "8 Gbps", "1"))


@dataclass(frozen=True)
class Question:
    """`formula` is `of`, or the condition of `holds`. Rules about an input are about `x`.

    With `units`, a number is a time in ms that is declared in us.
    """

    kind: str
    inputs: dict[str, range]
    formula: Tree
    assume: Tree | None = None
    when: Tree | None = None
    boundary: Tree | None = None
    within: str = "0"
    in_code: bool = False
    is_real: bool = False
    units: Mapping[str, Unit] = field(default_factory=dict)

    @property
    def is_about_one_point(self) -> bool:
        return self.kind in ("equality", "holds")

    @property
    def features(self) -> list[str]:
        used = {
            "reals": self.is_real,
            "units": self.units,
            "cases": self.formula.op == "cases",
            "thinned": self._is_thinned,
        }
        return [feature for feature, is_used in used.items() if is_used]

    def files(self) -> dict[str, str]:
        names, is_timed = ", ".join(self.inputs), bool(self.units) and not self.is_about_one_point
        lines = ["inputs:", *(f"  {name}: {{{self._declaration(name)}}}" for name in self.inputs)]
        lines += [f'assume: ["{self._written(self.assume)}"]'] if self.assume else []
        lines += ["quantities:", "  q:", "    unit: us" if is_timed else "    aka: [value]"]
        if self.in_code:
            lines += ["code:", "  - file: model.py", f"    call: f({names})", "    gives: {q: result}"]
        else:
            lines += (f"    {line}" for line in self._definition(" * (1 ms)" * is_timed))
        about = ["of: q", f'{self.kind}: "{self._written(self.boundary) if self.boundary else "x"}"']
        keys = ["holds: q"] if self.is_about_one_point else about
        keys += [f'when: "{self._written(self.when)}"'] if self.when else []
        keys += [f"within: {self.within}{' ms' * (is_timed and self.within.isdigit())}"] if self.within != "0" else []
        lines += ["rules:", "  rule:", *(f"    {key}" for key in keys)]
        result = self._written(self.formula, in_code=True) + " * 1000" * is_timed
        code = f"from math import ceil, floor, trunc\n\n\ndef f({names}):\n    return {result}\n"
        return {"rules.yaml": "\n".join(lines) + "\n", "model.py": code}

    def _declaration(self, name: str) -> str:
        values = self.inputs[name]
        steps = "type: real" if self.is_real and name == "x" else f"step: {values.step}"
        unit = f", unit: {self.units[name].declared}" if name in self.units else ""
        return f"range: {values[0]}..{values[-1]}, {steps}{unit}"

    def _definition(self, suffix: str) -> Iterator[str]:
        if self.formula.op != "cases":
            yield f'formula: "{self._written(self.formula)}{suffix}"'
            return
        *cases, otherwise = map(self._written, self.formula.args)
        yield "cases:"
        for test, value in zip(cases[::2], cases[1::2], strict=True):
            yield f'  - {{when: "{test}", then: "{value}{suffix}"}}'
        yield f'  - otherwise: "{otherwise}{suffix}"'

    def _written(self, formula: Tree, *, in_code: bool = False) -> str:
        text = str(formula)
        for name, unit in self.units.items():
            text = re.sub(rf"\b{name}\b", f"({name} * {unit.factor})" if in_code else f"({name} / ({unit.per}))", text)
        return text

    def _run(self, point: Point, held: Mapping[tuple[int, ...], bool] | None = None) -> Run:
        return Run(
            {**point, **{name: point[name] * Fraction(it.factor) for name, it in self.units.items()}}, held or {}
        )

    def _tried(self, name: str) -> list[int | Fraction]:
        values = self.inputs[name]
        if self.is_real and name == "x":
            return [values[0] + Fraction(part * values.step, _GRID) for part in range(_GRID * (len(values) - 1) + 1)]
        return list(values)

    @cached_property
    def _points(self) -> list[Point]:
        """Those that are tried, to which the rule applies, and at which there is a value."""
        points = (dict(zip(self.inputs, it, strict=True)) for it in product(*map(self._tried, self.inputs)))
        return [point for point in points if self._value(point) is not None]

    @cached_property
    def _values(self) -> dict[tuple[int | Fraction, ...], Fraction | None]:
        return {}

    def _value(self, point: Point) -> Fraction | None:
        key = tuple(point[name] for name in self.inputs)
        if key not in self._values:
            applies = self._is_in_range(point) and self._meets(point, self.assume, self.when)
            self._values[key] = self._run(point).value(self.formula) if applies else None
        return self._values[key]

    def _is_in_range(self, point: Point) -> bool:
        return all(
            values[0] <= point[name] <= values[-1] if self.is_real and name == "x" else point[name] in values
            for name, values in self.inputs.items()
        )

    def _meets(self, point: Point, *conditions: Tree | None) -> bool:
        return all(self._run(point).value(condition) for condition in conditions if condition)

    def _neighbour(self, point: Point, name: str) -> list[Point]:
        """The next allowed point, if there is one. A `when` thins the points only by a remainder."""
        thinning = self.when if self.when and self.when.op == "rounding" else None
        later = ({**point, name: value} for value in self.inputs[name] if value > point[name])
        return list(islice((each for each in later if self._meets(each, self.assume, thinning)), 1))

    @property
    def _is_thinned(self) -> bool:
        """Whether some point's neighbour is more than a step away."""
        pairs = ((point, other) for point in self._points for other in self._neighbour(point, "x"))
        return not self.is_real and any(other["x"] - point["x"] > self.inputs["x"].step for point, other in pairs)

    def cases(self) -> Iterator[tuple[Point, Point]]:
        """Each pair of points that the rule compares; for `holds`, each point twice."""
        for point in self._points:
            yield from ((point, other) for other in self._partners(point) if self._value(other) is not None)

    def _partners(self, point: Point) -> list[Point]:
        if self.is_about_one_point:
            return [point]
        if self.kind in ("independent_of", "increasing_in", "decreasing_in"):
            return [{**point, "x": x} for x in self._tried("x") if x > point["x"]]
        if self.is_real:
            return [{**point, "x": point["x"] + epsilon} for epsilon in (-_BESIDE, _BESIDE)]
        along = self.inputs if self.kind == "jumps_at" else ["x"]
        return [other for name in along for other in self._neighbour(point, name)]

    def is_true(self) -> bool:
        shown = any(self.shows(*case) and not self._is_steady(*case) for case in self.cases())
        return shown if self.kind == "jumps_at" else not shown

    def _is_steady(self, point: Point, other: Point) -> bool:
        """Beside a real point, holding one test can flip a later one, and so open a gap that the values lack."""
        return abs(other["x"] - point["x"]) == _BESIDE and (self._value(other) - self._value(point)) ** 2 < _BESIDE

    def shows(self, point: Point, other: Point) -> bool:
        """Whether the points show a fault or, for `jumps_at`, the jump."""
        first, second = self._value(point), self._value(other)
        if first is None or second is None or not (self.is_real or other in self._partners(point)):
            return False
        if self.is_about_one_point:
            return not first
        if self.kind in ("increasing_in", "decreasing_in"):
            return second < first if self.kind == "increasing_in" else second > first
        if self.kind in ("independent_of", "smooth_in"):
            return self._exceeds(first, second)
        if self.boundary and {self._run(each).value(self.boundary) for each in (point, other)} != {False, True}:
            return False
        return self._jumps(point, other)

    def replays(self, point: Point, other: Point) -> bool:
        """Whether a witness shows a fault. For a jump along a real input, it is the boundary or two points around."""
        beside = self._partners(point) if self.is_real and self.kind == "continuous_in" else []
        return any(self.shows(point, each) for each in (other, *beside))

    def _jumps(self, *points: Point) -> bool:
        runs = [self._run(point) for point in points]
        for run in runs:
            run.value(self.formula)
        flipping = [place for place, test in runs[0].reached.items() if runs[1].reached.get(place, test) != test]
        if not flipping:
            return False
        outcomes = [{place: run.reached[place] for place in flipping} for run in runs]
        # Beside a real point, the gap is that at the point itself.
        measured = points[:1] if abs(points[1]["x"] - points[0]["x"]) == _BESIDE else points
        ends = [[self._run(point, held).value(self.formula) for held in outcomes] for point in measured]
        gaps = [(before, after) for before, after in ends if before is not None and after is not None]
        return len({after > before for before, after in gaps}) == 1 and all(self._exceeds(*gap) for gap in gaps)

    def _exceeds(self, first: Fraction, second: Fraction) -> bool:
        allowed = Fraction(self.within.removesuffix("%"))
        if self.within.endswith("%"):
            allowed *= min(abs(first), abs(second)) / 100
        return abs(second - first) > allowed


def random_question(seed: int) -> Question:
    """A third are drawn freely, a third to be true, and a third to fail at only one or two points."""
    random = Random(seed)
    kind, wanted = random.choice(KINDS), (None, (0,), (1, 2))[seed % 3]
    is_real, has_units = kind not in _NOT_FOR_REALS and random.random() < 0.2, random.random() < 0.2

    def draw() -> Question:
        drawn = _draw(random, kind, is_real=is_real)
        return replace(drawn, units={name: random.choice(_UNITS) for name in drawn.inputs if has_units})

    question = draw()
    for _ in range(_DRAWS if wanted else 0):
        shown = list(islice((case for case in question.cases() if question.shows(*case)), 3))
        if wanted and len(shown) in wanted and any(islice(question.cases(), 4, None)):
            break
        question = draw()
    return question


def _draw(random: Random, kind: str, *, is_real: bool) -> Question:
    names, most = random.choice((("x", 16), ("xy", 8), ("xy", 8), ("xy", 6), ("xyz", 4)))
    inputs = {name: _range(random, 4 if is_real else most) for name in names}
    make = Generator(random, list(inputs))
    assume = random.choice((None, None, make.condition(1), None if is_real else make.thinning()))
    when = random.choice((*[None] * 7, make.condition(1, remainders=False), None if is_real else make.divisibility()))
    in_code = random.random() < 0.2
    cases = None if in_code or random.random() < 0.75 else make.cases()
    question = Question(kind, inputs, cases or make.number(3), assume, when, in_code=in_code, is_real=is_real)
    if kind == "equality":
        return replace(question, formula=tree("==", *make.twins()))
    if kind == "holds":
        return replace(question, formula=make.condition(3))
    if kind in ("increasing_in", "decreasing_in"):
        return question
    if kind == "jumps_at":
        if cases:
            return replace(question, boundary=random.choice(cases.args[:-1:2]))
        choice = make.choice(2)
        boundary = choice.args[0] if random.random() < 0.7 else make.condition(1)
        return replace(question, formula=tree(random.choice("+*"), choice, make.number(1)), boundary=boundary)
    if kind == "continuous_in" and not cases:
        branching = make.counted() if random.random() < 0.15 else make.choice(3)
        question = replace(question, formula=tree(random.choice(("+", "*", "max")), branching, make.number(2)))
    return replace(question, within=random.choice(_TOLERANCES))


def _range(random: Random, most: int) -> range:
    step = random.choice((1, 1, 1, 2, 3))
    low = random.choice((-7, -4, -2, -1, 0, 0, 1, 1, 2, 5))
    return range(low, low + step * random.randint(3, most), step)
