"""A rule file of the worked designs, evaluated point by point."""

import random
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import yaml

from benchmarks.worked.edits import Point, original
from benchmarks.worked.formulas import evaluate, plain_name

SAMPLES = 400
# Boundaries that relate several inputs, which chance would miss: each sum here is exactly the size of L2.
_BOUNDARIES = {
    "rules/asw.yaml": [
        {"B": 1, "M": 4096, "N": 4096, "K": 8192, "dt": 2},
        {"B": 1, "M": 8192, "N": 8192, "K": 4096, "dt": 1},
        {"B": 4, "M": 4096, "N": 4096, "K": 2048, "dt": 1},
    ]
}


class Rulebook:
    def __init__(self, path: str) -> None:
        self.path = path
        self._file = _load(path)
        self.code: list[dict[str, Any]] = self._file["code"]
        self.inputs = {name: _domain(written) for name, written in self._file["inputs"].items()}
        self._constants: dict[str, Any] = {}
        for file in (*map(_load, self._file.get("include", [])), self._file):
            for name, written in file["constants"].items():
                self._constants[plain_name(name)] = evaluate(_field(written, "value"), self._constants)
        for head, body in self._file.get("functions", {}).items():
            name, parameter = head.removesuffix(")").split("(")
            self._constants[name] = lambda x, body=body, parameter=parameter: evaluate(body, {parameter: x})
        self._values: dict[tuple[Fraction, ...], dict[str, Any]] = {}

    def values(self, point: Point) -> dict[str, Any]:
        """Every name's value. The worked designs list each quantity after those that it reads."""
        key = tuple(point[name] for name in self.inputs)
        if key not in self._values:
            values = self._values[key] = self._constants | point
            for name, written in self._file["quantities"].items():
                aliases = written.get("aka", []) if isinstance(written, dict) else []
                values |= dict.fromkeys(map(plain_name, (name, *aliases)), evaluate(_formula(written, values), values))
        return self._values[key]

    def allows(self, point: Point) -> bool:
        inside = all(value.denominator == 1 and int(value) in self.inputs[name] for name, value in point.items())
        return inside and all(evaluate(assumption, point) for assumption in self._file.get("assume", []))

    def around(self, setting: Mapping[str, Any], count: int) -> list[Point]:
        """Allowed points at which these inputs have these values."""
        fixed = {name: Fraction(value) for name, value in setting.items() if name in self.inputs}
        return [point for other in self.points[:count] if self.allows(point := other | fixed)]

    @cached_property
    def points(self) -> list[Point]:
        """The lowest point, the known boundaries, and seeded samples that favour limits and powers of two."""
        chance = random.Random(self.path)
        lowest = {name: domain[0] for name, domain in self.inputs.items()}
        points = [_exact(point) for point in (lowest, *_BOUNDARIES.get(self.path, []))]
        while len(points) < SAMPLES:
            point = _exact({name: _draw(domain, chance) for name, domain in self.inputs.items()})
            if self.allows(point):
                points.append(point)
        return points


@cache
def rulebook(path: str) -> Rulebook:
    return Rulebook(path)


def _load(path: str) -> Any:
    return yaml.load(original(path), Loader=yaml.BaseLoader)


def _field(written: Any, key: str) -> Any:
    return written[key] if isinstance(written, dict) else written


def _domain(written: Any) -> Sequence[int]:
    if isinstance(written, dict):
        return [int(value) for value in written["values"]]
    low, high = (int(evaluate(end, {})) for end in written.split(".."))
    return range(low, high + 1)


def _formula(written: Any, values: Mapping[str, Any]) -> str:
    if not isinstance(written, dict) or "formula" in written:
        return str(_field(written, "formula"))
    case = next(case for case in written["cases"] if "otherwise" in case or evaluate(case["when"], values))
    return str(case.get("then") or case["otherwise"])


def _draw(domain: Sequence[int], chance: random.Random) -> int:
    if not isinstance(domain, range):
        return chance.choice(domain)
    size = 2 ** chance.randint(domain[0].bit_length() - 1, domain[-1].bit_length())
    value = size + chance.choice((-1, 0, 0, 1)) if chance.random() < 0.5 else chance.uniform(size / 2, size)
    return min(max(int(value), domain[0]), domain[-1])


def _exact(point: Mapping[str, int]) -> Point:
    return {name: Fraction(value) for name, value in point.items()}
