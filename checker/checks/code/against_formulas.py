"""The comparison engine as `check` uses it: the expected values are the formulas of a design."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from checker.checks.compare.engine import Comparer
from checker.checks.compare.faults import Fault
from checker.checks.compare.pair import Actual, Expected, Pair
from checker.checks.mismatch import Source, mismatch
from checker.design.claims import Reading
from checker.design.declarations import Name
from checker.design.findings import Finding
from checker.design.model import Model, Valuation
from checker.design.tolerance import why_not_allowed
from checker.prover.portfolio import prove
from checker.prover.search import Effort
from checker.terms.domain import Point
from checker.terms.expr import Expr
from checker.terms.facts import Sort, sort_of


@dataclass(frozen=True)
class Obligation:
    """A value that a `code` entry gives, what it should be, and the inputs on which the code gives it."""

    declared: Name
    reading: Reading
    value: Expr
    expected: Source
    given: Expr

    @property
    def pair(self) -> Pair:
        actual = output_of(self.reading, self.declared.name)._replace(value=self.value)
        return Pair(actual, Expected(*self.expected, self.reading.entry.within, self.declared), self.given)

    def agree(self) -> Expr:
        return self.pair.agree()


def output_of(reading: Reading, name: str) -> Actual:
    """A name that the reading gives, as the actual side of a comparison."""
    claim = reading.claims[name]
    return Actual(name, claim.value, claim.value, claim.at, reading.entry.file, reading)


class AgainstFormulas(Comparer):
    """Formulas read each other by name, so a fault is put into them by giving its name the wrong value."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.rule_files, effort=Effort.HUNT)
        self._model = model
        self._scopes: dict[tuple[Fault, ...], Valuation] = {}

    def describe(self, pair: Pair, witness: Point, aim: Expr) -> Finding:
        actual, expected, region = pair
        ours, theirs = Source("code", actual.at, actual.value), Source(expected.label, expected.at, expected.value)
        finding = mismatch(self._model, actual.name, ours, theirs, witness, region, aim=aim)
        declared = self._model.design.names[actual.name]
        return replace(finding, hint=finding.hint or why_not_allowed(expected.within, declared))

    def with_faults(self, pair: Pair, faults: tuple[Fault, ...]) -> Expr:
        model, name, faults = self._model, pair.actual.name, tuple(filter(_fits_formulas, faults))
        if (formula := model.design.names[name].formula) is None:
            return pair.expected.value
        if faults not in self._scopes:
            wrong = {it.wrong.name: model.marker(it.wrong.name, it.wrong.value) for it in faults}
            self._scopes[faults] = Valuation(model, wrong)
        scope, is_faulty = self._scopes[faults], any(fault.wrong.name == name for fault in faults)
        return (scope.resolve(formula) if is_faulty else scope.value(name)) or pair.expected.value

    def refuted(self, pair: Pair, seen_at: Point | None = None) -> None:
        """Blame a pair that differs. `seen_at` may be another fault's witness, so a new fault looks for its own."""
        own = None if self.causes(pair.actual) else prove(pair.agree(), pair.region).witness
        if not self.blame(pair, seen_at if own is None else own):
            self.pass_on(pair)

    def findings(self, proved: set[tuple[int, str]]) -> Iterator[Finding]:
        """Each fault's finding, with what it affects. `proved` pairs a reading's id with each name it gets right."""
        graph = self._model.graph
        for fault in self.faults:
            fed = (name for name in graph.affects(fault.wrong.name) if not self._is_spared(name, fault, proved))
            affects = sorted({*fed, *fault.heirs} - {fault.wrong.name}, key=graph.position.__getitem__)
            yield replace(fault.finding, affects=tuple(affects))

    def _is_spared(self, name: str, fault: Fault, proved: set[tuple[int, str]]) -> bool:
        """Whether code gives the name, but none gets it wrong through the fault."""
        givers = [reading for reading in self._model.readings if name in reading.claims]
        unproved = (output_of(it, name) for it in givers if (id(it), name) not in proved)
        return bool(givers) and not any(map(fault.reaches, unproved))


def _fits_formulas(fault: Fault) -> bool:
    """A string in place of a number would leave the formulas that read it with no meaning."""
    return sort_of(fault.right) is Sort.TEXT or sort_of(fault.wrong.value) not in (Sort.TEXT, Sort.MIXED)
