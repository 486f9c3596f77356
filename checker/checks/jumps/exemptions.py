"""Work out which jumps need no warning: those declared by `jumps_at`, covered by a rule, or reported already."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from checker.design.declarations import Role, Rule, RuleKind
from checker.design.model import Model, Valuation
from checker.discontinuities.branches import Branch
from checker.discontinuities.conversions import is_number
from checker.discontinuities.crossings import Crossing, Crossings
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of
from checker.terms.walk import operands, postorder, references


@dataclass(frozen=True)
class Exemption:
    """Covers the jumps of `names`, and of any value in which one of `branches` flips.

    It holds where `when` is met at both points, and where `boundary` flips if there is one.
    """

    branches: frozenset[Branch]
    names: frozenset[str] = frozenset()
    boundary: Expr | None = None
    when: Expr = TRUE

    def covers(self, crossing: Crossing, names: Collection[str], branches: Iterable[Branch]) -> Expr:
        """`names` and `branches` are those of the value in question."""
        shared = (crossing.flips(branch) for branch in branches if branch in self.branches)
        applies = any_of(*shared) if self.names.isdisjoint(names) else TRUE
        if applies is FALSE:
            return FALSE
        flips = TRUE if self.boundary is None else crossing.changes(self.boundary)
        return all_of(flips, crossing.at_both(self.when), applies)


def exemptions(crossings: Crossings, scope: Valuation, *kinds: RuleKind) -> Iterator[Exemption]:
    """The exemptions that the design's rules of those kinds make, with the scope's values."""
    model = crossings.model

    def resolve(expr: Expr) -> Expr | None:
        return scope.resolve(expr) or model.resolve(expr)

    for rule in model.design.rules:
        if (
            rule.kind not in kinds
            or rule.of is None
            or (when := resolve(rule.when.expr if rule.when else TRUE)) is None
        ):
            continue
        value = resolve(rule.of)
        branches = frozenset(deciding(crossings, value) if value else ())
        if rule.condition is None:
            # A boundary that a rule has crossed along one input is the same boundary along any other.
            asked = [crossing for name in rule.along for crossing in crossings.along(name)]
            crossed = (branch for branch in branches if any(crossing.ways(branch) for crossing in asked))
            yield Exemption(frozenset(crossed), when=when)
        elif boundary := resolve(rule.condition.expr):
            yield Exemption(branches, and_what_they_feed(model, *quantities_of(model, rule)), boundary, when=when)


def quantities_of(model: Model, rule: Rule) -> list[str]:
    """The quantities that are written in the rule's `of`."""
    written = references(rule.of) if rule.of else []
    return [name for name in written if model.design.names[name].role is Role.QUANTITY]


def and_what_they_feed(model: Model, *names: str) -> frozenset[str]:
    return frozenset({*names, *model.graph.affects(*names)})


def deciding(crossings: Crossings, value: Expr) -> list[Branch]:
    """The branches that choose the value or a number in it. One that only picks a label for those is left out."""
    crossings.branches.scan(value)
    nodes = postorder(value, children=operands)
    labelled = not is_number(value)
    found = (branch for node in nodes for branch in crossings.branches.choosing(node, labels=labelled))
    return list(dict.fromkeys(found))
