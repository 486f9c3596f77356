"""`conflict`: no allowed input meets a `when`, so whatever stands under it would pass for nothing."""

from collections import deque
from collections.abc import Iterator

from checker.checks.evidence import side, undecided
from checker.checks.structure.conflict import (
    all_possible,
    assumption_sides,
    assumptions_in,
    not_false,
    quoted,
    smallest_clash,
)
from checker.design.declarations import Condition
from checker.design.findings import Finding, Kind, Severity
from checker.design.model import Model
from checker.prover.portfolio import find
from checker.terms.evaluate import Evaluator
from checker.terms.expr import all_of

REMEMBERED_POINTS = 12


class Whens:
    """Checks that some allowed input meets each `when`. `given` is where no assumption is false."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._assumptions = assumptions_in(model, model)
        self.given = all_possible(self._assumptions)
        self._lowest = {name: node.data.domain.smallest for name, node in model.inputs.items()}
        # A point that met one condition often meets the next, and evaluates a long chain only once.
        self._points: deque[Evaluator] = deque(maxlen=REMEMBERED_POINTS)

    def check_entries(self) -> Iterator[Finding]:
        design = self._model.design
        for rule in design.rules:
            if rule.when and rule.name not in design.ill_typed_rules:
                yield from self.check(rule.name, rule.when, f"the rule `{rule.name}` checks nothing")
        for entry in design.code:
            if entry.when:
                yield from self.check("", entry.when, f"nothing in `{entry.file}` is checked by this entry")
        # One entry may match many files.
        for when in {entry.when.at: entry.when for entry in design.documents if entry.when}.values():
            yield from self.check("", when, "the text under it is not checked")

    def check(self, subject: str, when: Condition, consequence: str) -> Iterator[Finding]:
        model = self._model
        condition = model.resolve(when.expr)
        if condition is None:
            return
        possible = not_false(condition)
        meets = all_of(self.given, possible)
        if any(point.get(meets) for point in self._points):
            return
        outcome = find(meets)
        if outcome.witness is not None:
            self._points.appendleft(Evaluator(self._lowest | outcome.witness))
        elif not outcome.proved:
            yield undecided(subject, when.at, f"whether any allowed input meets `{when.text}`")
        else:
            core = smallest_clash(self._assumptions, possible)
            yield Finding(
                Kind.CONFLICT,
                Severity.ERROR,
                subject,
                f"no allowed input meets `{when.text}`, so {consequence}",
                (side(model, "when", when.at, when.expr), *assumption_sides(model, core)),
                cause=f"it cannot hold with {quoted(core)}" if core else "it is false over the inputs' whole ranges",
                hint="Mend the condition, or remove what stands under it.",
            )
