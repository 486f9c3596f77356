"""Sample a finding's values along the input that best shows the fault, for the plots in reports."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from checker.design.findings import Curve, Plot
from checker.design.model import Model
from checker.terms.domain import Domain, Number, Point, Scalar, magnitude, tidy
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr
from checker.terms.interval import Interval
from checker.terms.values import Evaluated, Member
from checker.terms.walk import postorder

PLOTTED_POINTS = 49
TRIAL_POINTS = 7
MAX_TRIED_INPUTS = 8
MAX_PLOTTED_NODES = 3000
_LARGEST = 10**300

_Row = tuple[float | None, ...]


def plot(
    model: Model,
    y_label: str,
    curves: Mapping[str, Expr],
    point: Point,
    along: str | None = None,
    jump_to: Scalar | None = None,
) -> Plot | None:
    """None if no input is a number, or no curve is. `jump_to` is the input's value after a jump."""
    domains = {name: model.inputs[name].data.domain for name in point if name in model.inputs}
    numeric = [name for name in domains if not isinstance(point[name], (bool, str)) and along in (None, name)]
    if not numeric or sum(1 for _ in postorder(*curves.values())) > MAX_PLOTTED_NODES:
        return None
    base = {name: node.data.domain.smallest for name, node in model.inputs.items()} | point

    def rows(name: str, xs: Sequence[Number]) -> list[_Row]:
        return [_row(model, curves, base | {name: x}) for x in xs]

    def interest(name: str) -> tuple[float, int]:
        sampled = rows(name, _spread(domains[name], _number(point[name]), TRIAL_POINTS))
        gaps = [gap for row in sampled if (gap := _gap(row)) is not None]
        return round(max(gaps, default=0) - min(gaps, default=0), 2), len(set(sampled))

    name = along or max(numeric[:MAX_TRIED_INPUTS], key=interest)
    marks = [_number(value) for value in (point[name], jump_to) if value is not None]
    before = [x for x in (marks[0] - (domains[name].step or 0),) if x in domains[name]]
    xs = sorted({*_spread(domains[name], marks[0], PLOTTED_POINTS), *marks, *before})
    columns = list(zip(*rows(name, xs), strict=True))
    if max(map(magnitude, xs)) > _LARGEST or all(y is None for column in columns for y in column):
        return None
    unit = model.design.names[name].unit
    return Plot(
        f"{name} ({unit.spelling})" if unit else name,
        y_label,
        tuple(map(float, xs)),
        tuple(map(Curve, curves, columns)),
        float(marks[0]),
        float(marks[1]) if len(marks) > 1 else None,
    )


def _spread(domain: Domain, centre: Number, count: int) -> list[Number]:
    """Evenly spaced values of the domain around the centre."""
    if domain.values is not None:
        return sorted(map(_number, domain.values))[:PLOTTED_POINTS]
    reach = max(magnitude(centre), domain.step * 32) if domain.step else magnitude(centre) or 1
    low = centre - reach if domain.low is None else max(domain.low, centre - reach)
    high = centre + reach if domain.high is None else min(domain.high, centre + reach)
    xs: list[Number] = [low + (high - low) * Fraction(turn, count - 1) for turn in range(count)]
    if domain.step:
        xs = [centre + int(Fraction(x - centre) / domain.step) * domain.step for x in xs]
    return sorted({tidy(x) for x in xs})


def _row(model: Model, curves: Mapping[str, Expr], point: Point) -> _Row:
    evaluator = Evaluator(point)
    allowed = evaluator.get(model.allowed)
    return tuple(_height(evaluator.get(curve)) if allowed else None for curve in curves.values())


def _height(value: Evaluated | None) -> float | None:
    if isinstance(value, Member):
        value = value.value
    if value is None or isinstance(value, str):
        return None
    number = value.low if isinstance(value, Interval) else value
    return float(number) if -_LARGEST < number < _LARGEST else None


def _gap(row: _Row) -> float | None:
    """How far apart the curves are, as a share of the larger."""
    first, last = row[0], row[-1]
    return None if first is None or last is None else (first - last) / (max(abs(first), abs(last)) or 1)


def _number(value: Scalar) -> Number:
    assert not isinstance(value, str)
    return value
