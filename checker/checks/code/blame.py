"""One fault, one finding: report a wrong value, unless all that is wrong with it is reported already."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from checker.checks.code.faults import Allowance, Fault
from checker.checks.mismatch import Source, mismatch
from checker.checks.paths import line_that_ran
from checker.checks.provenance import Provenance
from checker.design.claims import Reading
from checker.design.declarations import Name
from checker.design.findings import Finding
from checker.design.model import Model
from checker.design.tolerance import agree, why_not_allowed
from checker.design.witness import complete
from checker.prover.portfolio import prove
from checker.prover.search import Effort
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, all_of, any_of
from checker.terms.facts import same


@dataclass(frozen=True)
class Pair:
    """A wanted value, what it should be, and the inputs on which the code gives it."""

    declared: Name
    reading: Reading
    value: Expr
    expected: Source
    given: Expr

    def agree(self, value: Expr | None = None, expected: Expr | None = None) -> Expr:
        return agree(value or self.value, expected or self.expected.value, self.reading.entry.within, self.declared)


class Blame:
    """Meet pairs in dependency order, so that a fault comes before what inherits it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._faults: list[Fault] = []
        self._carriers: list[Fault] = []
        self._allowances: dict[Hashable, Allowance] = {}

    def known_witness(self, pair: Pair) -> Point | None:
        """The witness of an earlier fault, if this pair differs there too."""
        agreement = pair.agree()
        showing = (f for f in self._faults if f.at_witness.get(pair.given) and f.at_witness.get(agreement) is False)
        return next((fault.finding.witness or {} for fault in showing), None)

    def only_inherits(self, pair: Pair) -> bool:
        """Whether the pair is proved to agree once the known faults are allowed for."""
        if not self._causes(pair):
            return False
        aim, mended = self._allowing(pair)
        if same(pair.value, aim) or same(mended, pair.expected.value):
            return not same(pair.value, pair.expected.value)
        return not same(mended, pair.value) and prove(pair.agree(value=mended), pair.given).proved

    def refuted(self, pair: Pair, seen_at: Point | None = None) -> None:
        """`seen_at` is a point at which the two sides differ."""
        name, expected = pair.declared.name, pair.expected.value
        excuses, aim, effort = [pair.agree()], expected, Effort.FULL
        if causes := self._causes(pair):
            aim, mended = self._allowing(pair)
            others = (pair.agree(expected=aim), pair.agree(value=mended))
            if not (same(aim, expected) and same(mended, pair.value)):
                excuses, effort = [*excuses, *(all_of(defined(other), other) for other in others)], Effort.HUNT
        witness = prove(any_of(*excuses), pair.given, effort).witness
        if witness is None and (causes or (witness := seen_at) is None):
            self.inherited(pair)
            return
        claim, rule_files = pair.reading.claims[name], self._model.rule_files
        at = line_that_ran(claim.value, complete(self._model, witness, pair.value), rule_files) or claim.at
        finding = mismatch(
            self._model, name, Source("code", at, pair.value), pair.expected, witness, pair.given, aim=aim
        )
        finding = replace(finding, hint=finding.hint or why_not_allowed(pair.reading.entry.within, pair.declared))
        provenance = Provenance(pair.value, finding.sides[0].at, rule_files)
        at_witness = Evaluator(finding.witness or {})
        self._faults.append(Fault(name, pair.reading, pair.value, expected, finding, at_witness, provenance))

    def inherited(self, pair: Pair) -> None:
        """The graph lists what a fault feeds. This adds what only the code's own flow of data does."""
        name, causes = pair.declared.name, self._causes(pair)
        for fault in causes:
            fault.heirs.append(name)
        if causes and not same(pair.value, self._allowing(pair)[0]):
            carrier = replace(causes[-1], name=name, reading=pair.reading, wrong=pair.value, right=pair.expected.value)
            self._carriers.append(carrier)

    def findings(self, proved: set[tuple[int, str]]) -> Iterator[Finding]:
        """`proved` holds each reading's id with the names that it gets right."""
        graph = self._model.graph
        for fault in self._faults:
            fed = (name for name in graph.affects(fault.name) if not self._escapes(name, fault, proved))
            affects = sorted({*fed, *fault.heirs} - {fault.name}, key=graph.position.__getitem__)
            yield replace(fault.finding, affects=tuple(affects))

    def _escapes(self, name: str, fault: Fault, proved: set[tuple[int, str]]) -> bool:
        """Whether code gives the name, but none gets it wrong through the fault."""
        givers = [reading for reading in self._model.readings if name in reading.claims]
        return bool(givers) and not any((id(it), name) not in proved and fault.reaches(name, it) for it in givers)

    def _causes(self, pair: Pair) -> list[Fault]:
        return [fault for fault in self._faults if fault.reaches(pair.declared.name, pair.reading)]

    def _allowing(self, pair: Pair) -> tuple[Expr, Expr]:
        """The formula with the faults that reach the value put in, and the code with them mended."""
        name, reading = pair.declared.name, pair.reading
        faults = tuple(fault for fault in (*self._faults, *self._carriers) if fault.reaches(name, reading))
        repeated = tuple(fault for fault in faults if fault.provenance.is_repeated_in(reading.claims[name].value))
        key = id(reading), faults, repeated
        if key not in self._allowances:
            self._allowances[key] = Allowance(self._model, faults, repeated, reading)
        allowance = self._allowances[key]
        return allowance.faulty_formula(name) or pair.expected.value, allowance.mended_code(pair.value)
