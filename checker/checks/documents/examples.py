"""Turn the settings of a worked example, such as "with M = 4096", into a point among the design's inputs."""

from collections.abc import Mapping
from fractions import Fraction

from checker.checks.documents.numbers import units_in, without_units
from checker.checks.documents.target import Target
from checker.design.model import Model
from checker.prover.portfolio import find
from checker.prover.verdict import Outcome, Verdict
from checker.readers.prose.statement import Operand
from checker.terms.domain import Point, Scalar
from checker.terms.evaluate import Evaluator, value_at
from checker.terms.expr import Expr, Op, measured
from checker.terms.walk import postorder, substitute

MAX_REMEMBERED_POINTS = 16


class OutOfRange(Exception):
    """A setting is outside its input's range. The message names it."""


class Examples:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._smallest = {name: node.data.domain.smallest for name, node in model.inputs.items()}
        self._worked: dict[tuple[tuple[str, Scalar], ...], tuple[Evaluator, dict[Expr, Expr]]] = {}

    def point(self, settings: Mapping[str, Operand], wanted: list[str]) -> Point:
        """The values of the wanted inputs that the example sets, as bare numbers."""
        return {name: self._value(name, settings[name]) for name in wanted if name in settings}

    def _value(self, name: str, term: Operand) -> Scalar:
        model = self._model
        declared, domain = model.design.names[name], model.inputs[name].data.domain
        for reading in term.readings:
            written = measured(reading, term.unit) if term.unit and not units_in(reading) else reading
            is_physical = any(node.op is Op.MEASURED for node in postorder(written))
            ways = [Target(written, written, declared).in_unit(written) if is_physical else written]
            for way in (*ways, *([] if declared.unit else [without_units(written)])):
                resolved = model.resolve(way)
                value = resolved and value_at(resolved, {})
                if isinstance(value, (int, Fraction, str)) and value in domain:
                    return value
        raise OutOfRange(f"`{name} = {term.text}` is not a value that the rule file allows")

    def is_range(self, name: str) -> bool:
        return bool(self._model.inputs[name].data.domain.is_range)

    def filled(self, point: Point) -> Point:
        """The point, with the smallest value of each input that it lacks."""
        return self._smallest | point

    def find(self, condition: Expr, point: Point) -> Outcome:
        """Look for values of the other inputs that meet the condition. Statements at one point share the work."""
        key = tuple(point.items())
        if key not in self._worked:
            if len(self._worked) >= MAX_REMEMBERED_POINTS:
                del self._worked[next(iter(self._worked))]
            self._worked[key] = Evaluator(self.filled(point)), {}
        evaluator, copies = self._worked[key]
        if evaluator.get(condition) is True:
            return Outcome(Verdict.REFUTED, self.filled(point))
        outcome = find(substitute(condition, point, copies))
        return outcome if outcome.witness is None else Outcome(Verdict.REFUTED, outcome.witness | point)
