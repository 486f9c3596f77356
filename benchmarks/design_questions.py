"""Growth, sensitivities and optima of generated cost formulas, against numeric evaluation of its own.

Run `python -m benchmarks.design_questions [COUNT [FIRST_SEED]]`. Each formula goes through a rule file and the API.
No answer may disagree, and at least 90% of each kind of question must get one.
"""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import mpmath
import sympy

import checker
from benchmarks.table import print_table
from checker.derive.questions import extremum
from checker.prover.smt import SolverStuck

FORMULAS = 300
FIRST_SEED = 3000  # The seeds below it were used while the code was written.
LEAST_ANSWERED = 0.9
CONSTANTS = {"tile": 48, "rate": 250}
LARGEST = 2**60  # of x
TOP = 400  # of x, when it is optimised
AGREES, DISAGREES, NO_ANSWER = "agrees", "disagrees", "no answer"

Point = Mapping[str, int | Fraction]


@dataclass(frozen=True)
class Formula:
    """An operation on formulas, or a name or a number. Every value is positive."""

    op: str
    args: tuple[Formula, ...] = ()

    def __str__(self) -> str:
        if self.op == "if":
            return "({2} if {0} <= {1} else {3})".format(*self.args)
        if self.op in "+*/":
            return f"({self.args[0]} {self.op} {self.args[1]})"
        return f"{self.op}({', '.join(map(str, self.args))})" if self.args else self.op

    def values(self, exact: Point, smooth: Point, *, relaxed: bool = False) -> tuple[Fraction, Fraction]:
        """The exact value at one point, and the smoothed one at another. The exact values choose the arms.

        If it is `relaxed`, what depends on x is not rounded in the exact value either.
        """
        if not self.args:
            return (
                (Fraction(exact[self.op]), Fraction(smooth[self.op])) if self.op in exact else (Fraction(self.op),) * 2
            )
        args = [it.values(exact, smooth, relaxed=relaxed) for it in self.args]
        if self.op == "if":
            return args[2] if args[0][0] <= args[1][0] else args[3]
        if self.op in ("min", "max"):
            return (min if self.op == "min" else max)(args, key=lambda it: it[0])
        exacts, smooths = zip(*args, strict=True)
        if self.op in _ROUNDINGS and not any(map(self.has, exact)):
            return (Fraction(_ROUNDINGS[self.op](*exacts)),) * 2
        if self.op in _ROUNDINGS:
            return exacts[0] if relaxed and self.has("x") else Fraction(_ROUNDINGS[self.op](*exacts)), smooths[0]
        return _FUNCTIONS[self.op](*exacts), _FUNCTIONS[self.op](*smooths)

    def at(self, point: Point, *, relaxed: bool = False) -> Fraction:
        return self.values({**CONSTANTS, **point}, {**CONSTANTS, **point}, relaxed=relaxed)[0]

    def in_regime(self, point: Point) -> Formula:
        """With the arms that this point takes. `max(96, log2(x))` would change its arm only past the range of x."""
        args = tuple(it.in_regime(point) for it in self.args)
        if self.op == "if":
            return args[2] if args[0].at(point) <= args[1].at(point) else args[3]
        if self.op in ("min", "max"):
            return (min if self.op == "min" else max)(args, key=lambda it: it.at(point))
        return Formula(self.op, args)

    def has(self, name: str) -> bool:
        return self.op == name or any(it.has(name) for it in self.args)

    def ties(self, point: Point) -> bool:
        """Whether a minimum or maximum has two equal arms, so that there is no one slope."""
        is_tied = self.op in ("min", "max") and self.args[0].at(point) == self.args[1].at(point)
        is_tied = is_tied and self.args[0] != self.args[1]
        return is_tied or any(it.ties(point) for it in self.args)

    def smooths_two_ways(self) -> bool:
        """Whether a rounding has no one smoothed form: `align_up(x/x, 8)` is 8, and `⌊(x + 100)/x⌋` is `⌈101/x⌉`."""
        if self.op in _ROUNDINGS:
            operand, names = self.args[0], ("x", "a", "b", *CONSTANTS)
            values = {operand.at({name: base**power for power, name in enumerate(names, 1)}) for base in (2, 3, 7)}
            if len(values) == 1 and any(map(operand.has, names)):
                return True
            if self.op == "floor" and operand.args[0].op == "+" and operand.args[1] in operand.args[0].args:
                return True
        return any(it.smooths_two_ways() for it in self.args)


def _precisely(function: Callable[..., mpmath.mpf]) -> Callable[[Fraction], Fraction]:
    def apply(value: Fraction) -> Fraction:
        with mpmath.workdps(60):
            result = function(mpmath.mpf(value.numerator) / value.denominator)
        return Fraction(int(result.man)) * Fraction(2) ** int(result.exp)

    return apply


_ROUNDINGS = {"ceil": math.ceil, "floor": math.floor, "align_up": lambda value, step: math.ceil(value / step) * step}
_FUNCTIONS = {
    "+": lambda a, b: a + b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "sqrt": _precisely(mpmath.sqrt),
    "log2": _precisely(lambda value: mpmath.log(value, 2)),
}


def random_formula(seed: int) -> Formula:
    """A sum, maximum or branch of two costs, each of which reads x."""
    random = Random(seed)

    def make(op: str, *args: Formula | int) -> Formula:
        return Formula(op, tuple(it if isinstance(it, Formula) else Formula(str(it)) for it in args))

    def leaf() -> Formula:
        return Formula(random.choice(["x", "x", "x", "a", "b", "tile", "rate", str(random.choice([2, 3, 16, 100]))]))

    def cost(depth: int) -> Formula:
        if not depth or random.random() < 0.1:
            return leaf()
        one, other = cost(depth - 1), cost(depth - 1)
        return random.choice(
            [
                *[make("+", one, other), make("*", one, other), make("/", one, other)] * 3,
                *[make("ceil", make("/", one, leaf()))] * 2,
                make("+", make("floor", make("/", one, leaf())), 1),
                make("align_up", one, random.choice([8, 32])),
                make("min", one, other),
                make("max", one, other),
                make("if", leaf(), random.choice([64, 200, 512]), one, other),
                make(random.choice(["sqrt", "log2"]), make("+", one, 2)),
            ]
        )

    first, second = (next(it for it in iter(lambda: cost(random.choice([2, 2, 3])), None) if it.has("x")) for _ in "12")
    joins = [make("+", first, second)] * 3 + [make("max", first, second), make("if", Formula("x"), 300, first, second)]
    return random.choice(joins)


class Judge:
    def __init__(self, seed: int, folder: Path) -> None:
        self.formula, self._random = random_formula(seed), Random(seed)
        inputs = f"inputs: {{x: 1..{LARGEST}, a: 1..256, b: 1..256}}"
        rules = f"{inputs}\nconstants: {CONSTANTS}\nquantities:\n  f: {self.formula}\n"
        (folder / "rules.yaml").write_text(rules)
        self._project = checker.load(folder, rules="rules.yaml")
        self._sign = self._random.choice([1, 1, -1])

    def verdicts(self) -> Iterator[tuple[str, str]]:
        for question in (self.growth, self.sensitivity, self.exact_optimum, self.continuous_optimum):
            try:
                agrees = question()
            except (checker.SpecproofError, SolverStuck):
                agrees = None
            yield question.__name__.replace("_", " "), NO_ANSWER if agrees is None else AGREES if agrees else DISAGREES

    def _others(self) -> dict[str, int]:
        return {name: self._random.randint(1, 256) for name in "ab"}

    def growth(self) -> bool:
        """The ratio must be 1, or close in on it as 1/log x does."""
        term = self._project.growth("f", "x")
        for others in (self._others(), self._others()):
            formula = self.formula.in_regime({**others, "x": LARGEST})
            far = [{**others, "x": 3 * 2**power + 1} for power in (400, 1600)]
            near, further = (abs(formula.at(it) / _value(term, it) - 1) for it in far)
            if further > 1e-6 and further > near * 0.75:
                return False
        return True

    def sensitivity(self) -> bool | None:
        points = ({**self._others(), "x": self._random.randint(1, TOP)} for _ in range(20))
        point = next((it for it in points if not self.formula.ties(it)), None)
        if point is None:
            return None
        found, whole = self._project.sensitivity("f", values=point), {**CONSTANTS, **point}
        for name, value in whole.items():
            nudge = Fraction(1, 10**15)
            here, moved = (self.formula.values(whole, {**whole, name: value * it})[1] for it in (1, 1 + nudge))
            slope = (moved / here - 1) / nudge
            if name not in found and abs(slope) > 1e-9:
                return None
            if abs(_value(found.get(name, sympy.S.Zero), {}) - slope) > 1e-6 * max(1, abs(slope)):
                return None if self.formula.smooths_two_ways() else False
        return True

    def _optimize(self, **options: object) -> checker.Extremum:
        method = self._project.minimize if self._sign > 0 else self._project.maximize
        return method("f", "x", over={"x": f"1..{TOP}"}, **options)

    def exact_optimum(self) -> bool | None:
        """Only a proved one counts. Half the searches may not try every point, as on a wide range."""
        others = self._others()
        with patch.object(extremum, "ENUMERATION_STEPS", self._random.choice([0, extremum.ENUMERATION_STEPS])):
            found = self._optimize(values=others)
        least = min(self._sign * self.formula.at({**others, "x": x}) for x in range(1, TOP + 1))
        value = self.formula.at({**others, "x": int(found.point["x"])})
        is_right = _is_close(self._sign * value, least, 1e-30) and _is_close(_value(found.value, {}), value, 1e-20)
        return is_right if found.verdict == "proved" else None

    def continuous_optimum(self) -> bool | None:
        """With a and b free. Only a confirmed one counts, and it is tried at new values of those."""
        found = self._optimize()
        if found.verdict == "unknown":
            return None
        relaxed = bool(found.candidates)
        grid = sorted({round(TOP ** (step / 60)) for step in range(61)} | set(range(1, TOP + 1, 8)))
        for others in (self._others(), self._others()):
            places = [_value(it["x"], others) for it in found.candidates or [found.point]]
            sides = (-1, 0, 1) if relaxed else (0,)
            near = [it * (1 + Fraction(side, 10**9)) for it in places if it is not None for side in sides]
            best, least = (
                min(
                    (self._sign * self.formula.at({**others, "x": x}, relaxed=relaxed) for x in xs if 1 <= x <= TOP),
                    default=math.inf,
                )
                for xs in (near, grid)
            )
            if best > least and not _is_close(best, least, 1e-5):
                return False
        return True


def _value(form: sympy.Basic, point: Point) -> Fraction | None:
    number = sympy.N(form.subs({sympy.Symbol(name): it for name, it in point.items()}), 40)
    return Fraction(*sympy.Rational(number).as_numer_denom()) if number.is_real and number.is_finite else None


def _is_close(one: Fraction, other: Fraction, tolerance: float) -> bool:
    return abs(one - other) <= tolerance * abs(other)


def judge(seed: int) -> dict[str, str]:
    with TemporaryDirectory() as folder:
        return dict(Judge(seed, Path(folder)).verdicts())


def main(count: int = FORMULAS, first_seed: int = FIRST_SEED) -> int:
    counts: dict[str, Counter[str]] = {}
    for seed in range(first_seed, first_seed + count):
        for question, verdict in judge(seed).items():
            counts.setdefault(question, Counter())[verdict] += 1
            if verdict != AGREES:
                print(f"seed {seed}, {question}: {verdict}: {random_formula(seed)}", flush=True)
    outcomes = (AGREES, DISAGREES, NO_ANSWER)
    print_table(("Question", *outcomes), ((name, *(it[each] for each in outcomes)) for name, it in counts.items()))
    return int(any(it[DISAGREES] or it[AGREES] < LEAST_ANSWERED * count for it in counts.values()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
