"""Random questions, each a rule over a few small inputs, and their answers by trying every point."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from random import Random

from benchmarks.brute.formulas import Generator, Point, Run, Tree, tree

KINDS = (
    *("equality", "equality", "holds", "holds"),
    *("independent_of", "increasing_in", "decreasing_in"),
    *("continuous_in", "continuous_in", "smooth_in", "jumps_at"),
)
_DRAWS = 15
_TOLERANCES = ("0", "0", "1", "3", "10%", "50%", "200%")


@dataclass(frozen=True)
class Question:
    """`formula` is `of`, or the condition of `holds`. Rules about an input are about `x`."""

    kind: str
    inputs: dict[str, range]
    formula: Tree
    assume: Tree | None = None
    when: Tree | None = None
    boundary: Tree | None = None
    within: str = "0"
    in_code: bool = False

    @property
    def is_about_one_point(self) -> bool:
        return self.kind in ("equality", "holds")

    def files(self) -> dict[str, str]:
        names = ", ".join(self.inputs)
        lines = ["inputs:"]
        lines += [f"  {name}: {{range: {it[0]}..{it[-1]}, step: {it.step}}}" for name, it in self.inputs.items()]
        lines += [f'assume: ["{self.assume}"]'] if self.assume else []
        if self.in_code:
            lines += ["code:", "  - file: model.py", f"    call: f({names})", "    gives: {q: result}"]
        else:
            lines += ["quantities:", f'  q: "{self.formula}"']
        lines += ["rules:", "  rule:"]
        lines += (
            ["    holds: q"] if self.is_about_one_point else ["    of: q", f'    {self.kind}: "{self.boundary or "x"}"']
        )
        lines += [f'    when: "{self.when}"'] if self.when else []
        lines += [f"    within: {self.within}"] if self.within != "0" else []
        code = f"from math import ceil, floor, trunc\n\n\ndef f({names}):\n    return {self.formula}\n"
        return {"rules.yaml": "\n".join(lines) + "\n", "model.py": code}

    @cached_property
    def _values(self) -> dict[tuple[int, ...], Fraction]:
        """At each point to which the rule applies, and where there is one."""
        values = {}
        for numbers in product(*self.inputs.values()):
            run = Run(dict(zip(self.inputs, numbers, strict=True)))
            applies = all(run.value(condition) for condition in (self.assume, self.when) if condition)
            if applies and (value := run.value(self.formula)) is not None:
                values[numbers] = value
        return values

    def cases(self) -> Iterator[tuple[Point, Point]]:
        """Each pair of points that the rule compares; for `holds`, each point twice."""
        for numbers in self._values:
            point = dict(zip(self.inputs, numbers, strict=True))
            yield from ((point, other) for other in self._partners(point) if self._value(other) is not None)

    def _partners(self, point: Point) -> list[Point]:
        if self.is_about_one_point:
            return [point]
        if self.kind in ("independent_of", "increasing_in", "decreasing_in"):
            return [{**point, "x": x} for x in self.inputs["x"] if x > point["x"]]
        along = self.inputs if self.kind == "jumps_at" else ["x"]
        return [{**point, name: point[name] + self.inputs[name].step} for name in along]

    def _value(self, point: Point) -> Fraction | None:
        return self._values.get(tuple(point[name] for name in self.inputs))

    def is_true(self) -> bool:
        shown = any(self.shows(*case) for case in self.cases())
        return shown if self.kind == "jumps_at" else not shown

    def shows(self, point: Point, other: Point) -> bool:
        """Whether the points show a fault or, for `jumps_at`, the jump."""
        first, second = self._value(point), self._value(other)
        if first is None or second is None or other not in self._partners(point):
            return False
        if self.is_about_one_point:
            return not first
        if self.kind in ("increasing_in", "decreasing_in"):
            return second < first if self.kind == "increasing_in" else second > first
        if self.kind in ("independent_of", "smooth_in"):
            return self._exceeds(first, second)
        if self.boundary and {Run(each).value(self.boundary) for each in (point, other)} != {False, True}:
            return False
        return self._jumps(point, other)

    def _jumps(self, *points: Point) -> bool:
        runs = [Run(point) for point in points]
        for run in runs:
            run.value(self.formula)
        flipping = [place for place, test in runs[0].reached.items() if runs[1].reached.get(place, test) != test]
        if not flipping:
            return False
        outcomes = [{place: run.reached[place] for place in flipping} for run in runs]
        ends = [[Run(point, held).value(self.formula) for held in outcomes] for point in points]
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
    question = _draw(random, kind)
    for _ in range(_DRAWS if wanted else 0):
        shown = list(islice((case for case in question.cases() if question.shows(*case)), 3))
        if wanted and len(shown) in wanted and any(islice(question.cases(), 4, None)):
            break
        question = _draw(random, kind)
    return question


def _draw(random: Random, kind: str) -> Question:
    names, most = random.choice((("x", 16), ("xy", 8), ("xy", 8), ("xy", 6), ("xyz", 4)))
    inputs = {name: _range(random, most) for name in names}
    make = Generator(random, list(inputs))
    assume, when = (make.condition(1) if random.random() < 0.2 else None for _ in range(2))
    question = Question(kind, inputs, make.number(3), assume, when, in_code=random.random() < 0.2)
    if kind == "equality":
        return replace(question, formula=tree("==", *make.twins()))
    if kind == "holds":
        return replace(question, formula=make.condition(3))
    if kind in ("increasing_in", "decreasing_in"):
        return question
    if kind == "jumps_at":
        choice = make.choice(2)
        boundary = choice.args[0] if random.random() < 0.7 else make.condition(1)
        return replace(question, formula=tree(random.choice("+*"), choice, make.number(1)), boundary=boundary)
    if kind == "continuous_in":
        question = replace(question, formula=tree(random.choice(("+", "*", "max")), make.choice(3), make.number(2)))
    return replace(question, within=random.choice(_TOLERANCES))


def _range(random: Random, most: int) -> range:
    step = random.choice((1, 1, 1, 2, 3))
    low = random.choice((-7, -4, -2, -1, 0, 0, 1, 1, 2, 5))
    return range(low, low + step * random.randint(3, most), step)
