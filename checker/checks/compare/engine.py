"""Compare outputs of code with what they should be, and report each fault once.

    rows = n // 16          # should be ceil(n / 16): a fault
    area = rows * m         # wrong only because `rows` is: listed under that fault
    size = rows * m + 1     # wrong even with `rows` mended: a second fault

Take the outputs in the order in which they are computed. `compare` gives the verdict on one, and tries the witnesses of
earlier faults before it asks the prover. If it refutes, `blame` decides whether the fault is new. It compares twice
more: with the known faults mended in the actual value, and with them put into the expected one. A fault is new only if
there is an input at which all three comparisons fail.

The engine sees only expressions and lines. A subclass words the findings.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace

from checker.checks.compare.faults import Fault, Substitution
from checker.checks.compare.pair import Actual, Expected, Pair
from checker.checks.compare.provenance import Provenance
from checker.checks.execution_path import line_that_ran
from checker.design.findings import Finding
from checker.prover.portfolio import is_proved, prove
from checker.prover.search import Effort
from checker.prover.verdict import Outcome, Verdict
from checker.terms.conditions import plainly_equal
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, all_of, any_of
from checker.terms.facts import same


class Comparer(ABC):
    """A series of comparisons, with the `faults` that they have shown so far.

    Lines in `rule_files` are never blamed. `defaults` fills the inputs that a witness leaves open when it is tried on
    another output. `effort` is spent on the search for a new fault behind the known ones.
    """

    def __init__(
        self, rule_files: Collection[str] = (), defaults: Point | None = None, effort: Effort = Effort.FULL
    ) -> None:
        self.faults: list[Fault] = []
        self._rule_files = rule_files
        self._defaults = defaults or {}
        self._effort = effort
        self._carriers: list[Fault] = []
        self._substitutions: dict[tuple[tuple[Fault, ...], bool], Substitution] = {}

    @abstractmethod
    def describe(self, pair: Pair, witness: Point, aim: Expr) -> Finding:
        """The finding for a new fault. `aim` is the expected value with the known faults put in."""

    def with_faults(self, pair: Pair, faults: tuple[Fault, ...]) -> Expr:
        """The expected value as it would be if it had these faults too."""
        return self._substitution(faults, reverse=True).apply(pair.expected.value)

    def compare(self, actual: Actual, expected: Expected, region: Expr, effort: Effort = Effort.FULL) -> Outcome:
        """Decide whether the two sides agree at every input in the region."""
        agreement = Pair(actual, expected, region).agree()
        for fault in self.faults:
            if fault.at_witness.get(region) and fault.at_witness.get(agreement) is False:
                return Outcome(Verdict.REFUTED, fault.finding.witness or {})
        return prove(agreement, region, effort)

    def blame(self, pair: Pair, witness: Point | None) -> bool:
        """Record a refuted pair as a new fault, or as an heir of known ones. Returns whether it is new."""
        aim = pair.expected.value
        if self.causes(pair.actual):
            mended, aim = self._allowing_for_faults(pair)
            witness = self._unexplained_input(pair, mended, aim)
        if witness is None:
            self.inherit(pair)
            return False
        at = line_that_ran(pair.actual.written, witness, self._rule_files) or pair.actual.at
        self.record(pair, self.describe(pair._replace(actual=pair.actual._replace(at=at)), witness, aim))
        return True

    def record(self, pair: Pair, finding: Finding) -> None:
        """Add a fault. The first side of its finding is the faulty line."""
        provenance = Provenance(pair.actual.value, finding.sides[0].at, self._rule_files)
        at_witness = Evaluator(self._defaults | (finding.witness or {}))
        self.faults.append(Fault(pair.actual, pair.expected.value, finding, at_witness, provenance))

    def causes(self, actual: Actual) -> list[Fault]:
        """The known faults that the output is computed from."""
        return [fault for fault in self.faults if fault.reaches(actual)]

    def only_inherits(self, pair: Pair) -> bool:
        """Whether the pair is proved to agree once the known faults are allowed for."""
        if not self.causes(pair.actual):
            return False
        actual, expected = pair.actual.value, pair.expected.value
        mended, aim = self._allowing_for_faults(pair)
        if same(actual, aim) or same(mended, expected):
            return not same(actual, expected)
        return not same(mended, actual) and is_proved(pair.agree(actual=mended), pair.region)

    def inherit(self, pair: Pair) -> None:
        """List the output under each fault that it is computed from."""
        for fault in self.causes(pair.actual):
            fault.add_heir(pair.actual.name)

    def pass_on(self, pair: Pair) -> None:
        """Allow for an heir's value in later comparisons too, if the faults put into its expected value miss it."""
        causes = self.causes(pair.actual)
        if causes and not same(pair.actual.value, self._allowing_for_faults(pair)[1]):
            self._carriers.append(replace(causes[-1], wrong=pair.actual, right=pair.expected.value))

    def _allowing_for_faults(self, pair: Pair) -> tuple[Expr, Expr]:
        """The actual value with the faults that reach it mended, and the expected value with them put in."""
        actual = pair.actual
        reaching = (fault for fault in (*self.faults, *self._carriers) if fault.reaches(actual))
        faults = tuple(sorted(reaching, key=lambda fault: fault.wrong.call is actual.call))
        # Put into the expected value, a fault would also hide the same mistake made a second time.
        once = tuple(fault for fault in faults if not fault.provenance.is_repeated_in(actual.written))
        return self._substitution(faults).apply(actual.value), self.with_faults(pair, once)

    def _unexplained_input(self, pair: Pair, mended: Expr, aim: Expr) -> Point | None:
        """An input at which the sides differ however the known faults are allowed for."""
        if plainly_equal(aim, pair.expected.value) and plainly_equal(mended, pair.actual.value):
            return prove(pair.agree(), pair.region).witness
        allowed = (all_of(defined(it), it) for it in (pair.agree(expected=aim), pair.agree(actual=mended)))
        return prove(any_of(pair.agree(), *allowed), pair.region, self._effort).witness

    def _substitution(self, faults: tuple[Fault, ...], *, reverse: bool = False) -> Substitution:
        if (faults, reverse) not in self._substitutions:
            self._substitutions[faults, reverse] = Substitution(faults, reverse=reverse)
        return self._substitutions[faults, reverse]
