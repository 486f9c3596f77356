"""One fault, one finding: report a wrong value, unless all that is wrong with it is reported already."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from checker.checks.code.faults import Allowance, Fault
from checker.checks.evidence import complete
from checker.checks.mismatch import Source, mismatch
from checker.checks.tolerance import agree
from checker.design.claims import Claim, Reading
from checker.design.declarations import Name
from checker.design.findings import Finding
from checker.design.model import Model
from checker.prover.ladder import prove
from checker.prover.search import Effort
from checker.terms.domain import Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op, all_of, any_of
from checker.terms.facts import same
from checker.terms.hazards import defined
from checker.terms.location import Location
from checker.terms.walk import operands, postorder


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
        self._allowances: dict[int, Allowance] = {}

    def known_witness(self, pair: Pair) -> Point | None:
        """The witness of an earlier fault, if this pair differs there too."""
        agreement = pair.agree()
        showing = (f for f in self._faults if f.at_witness.get(pair.given) and f.at_witness.get(agreement) is False)
        return next((fault.finding.witness or {} for fault in showing), None)

    def only_inherits(self, pair: Pair) -> bool:
        """Whether the pair is proved to agree once the known faults are allowed for."""
        if not self._faults:
            return False
        aim, mended = self._allowing(pair)
        if same(pair.value, aim) or same(mended, pair.expected.value):
            return not same(pair.value, pair.expected.value)
        return not same(mended, pair.value) and prove(pair.agree(value=mended), pair.given).proved

    def refuted(self, pair: Pair) -> None:
        name, expected = pair.declared.name, pair.expected.value
        excuses, aim, effort = [pair.agree()], expected, Effort.FULL
        if self._faults:
            aim, mended = self._allowing(pair)
            others = (pair.agree(expected=aim), pair.agree(value=mended))
            if not (same(aim, expected) and same(mended, pair.value)):
                excuses, effort = [*excuses, *(all_of(defined(other), other) for other in others)], Effort.HUNT
        witness = prove(any_of(*excuses), pair.given, effort).witness
        if witness is None:
            self.inherited(pair)
            return
        actual = Source(
            "code", _assignment_at(pair.reading.claims[name], complete(self._model, witness, pair.value)), pair.value
        )
        finding = mismatch(self._model, name, actual, pair.expected, witness, pair.given, aim=aim)
        self._faults.append(Fault(name, pair.reading, pair.value, expected, finding, Evaluator(finding.witness or {})))
        self._allowances.clear()

    def inherited(self, pair: Pair) -> None:
        """The graph lists what a fault feeds. This adds what only the code's own flow of data does."""
        name, expected, causes = pair.declared.name, pair.expected.value, self._faults
        if len(causes) > 1:
            forms = {node.normal for node in postorder(pair.value, children=operands)}
            causes = [fault for fault in causes if fault.wrong.normal in forms]
        for fault in causes:
            fault.heirs.append(name)
        if self._faults and not same(pair.value, self._allowing(pair)[0]):
            carrier = replace(self._faults[-1], name=name, reading=pair.reading, wrong=pair.value, right=expected)
            self._carriers.append(carrier)
            self._allowances.clear()

    def findings(self, proved: set[tuple[int, str]]) -> Iterator[Finding]:
        """`proved` holds each reading's id with the names that it gets right."""
        graph = self._model.graph
        for fault in self._faults:
            fed = (name for name in graph.affects(fault.name) if (id(fault.reading), name) not in proved)
            affects = sorted({*fed, *fault.heirs} - {fault.name}, key=graph.position.__getitem__)
            yield replace(fault.finding, affects=tuple(affects))

    def _allowing(self, pair: Pair) -> tuple[Expr, Expr]:
        """The formula with the known faults put in, and the code with them mended."""
        key = id(pair.reading)
        if key not in self._allowances:
            self._allowances[key] = Allowance(self._model, [*self._faults, *self._carriers], pair.reading)
        allowance = self._allowances[key]
        return allowance.faulty_formula(pair.declared.name) or pair.expected.value, allowance.mended_code(pair.value)


def _assignment_at(claim: Claim, point: Point) -> Location:
    """Where branches assign the value, the line that does so at the point."""
    node, evaluator = claim.value, Evaluator(point)
    while node.op is Op.ITE:
        node = node.args[1 if evaluator.get(node.args[0]) else 2]
    is_arm = node.op is Op.NAMED and node is not claim.value
    return node.at if is_arm and node.at and node.at.path == claim.at.path else claim.at
