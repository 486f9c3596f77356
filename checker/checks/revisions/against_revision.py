"""The comparison engine as `diff` uses it: the expected values are those of the code at an earlier revision."""

from dataclasses import replace

from checker.checks.compare.engine import Comparer
from checker.checks.compare.pair import Pair
from checker.checks.mismatch import Source, mismatch
from checker.checks.revisions.revision import Revision
from checker.design.findings import Finding
from checker.design.model import Model
from checker.design.witness import complete
from checker.prover.search import Effort
from checker.terms.domain import Point
from checker.terms.expr import Expr


class AgainstRevision(Comparer):
    """`model` gives the names and units in which findings are shown, and `revision` the text of the old lines."""

    def __init__(self, model: Model, revision: Revision, effort: Effort = Effort.FULL) -> None:
        super().__init__(model.rule_files, defaults=complete(model, {}, *model.inputs.values()), effort=effort)
        self._model = model
        self._revision = revision

    def describe(self, pair: Pair, witness: Point, aim: Expr) -> Finding:
        new, old, region = pair
        sources = Source("code", new.at, new.value), Source(old.label, old.at, old.value)
        finding = mismatch(self._model, new.name, *sources, witness, region, aim=aim)
        *ours, theirs = finding.sides
        earlier = self._revision.side(old.label, old.at)
        theirs = replace(earlier, formula=theirs.formula, mathml=theirs.mathml, value=theirs.value)
        return replace(finding, sides=(*ours, theirs))

    def findings(self) -> list[Finding]:
        """Each change's finding, with the values that only inherit it."""
        return [replace(fault.finding, affects=tuple(fault.heirs)) for fault in self.faults]
