"""What each kind of rule means, as a constraint. The prover's questions and the graph's constraints come from here.

    holds: t <= 100                 t <= 100
    of: t, increasing_in: n         n < n'  ⇒  t <= t'
    of: t, smooth_in: n             n' == n + 1  ⇒  t and t' agree

A primed name is the name's value at a second point, which differs from the first only in the primed inputs.
"""

from dataclasses import dataclass

from checker.checks.jumps.exemptions import deciding, exemptions, quantities_of
from checker.checks.rules.question import Question
from checker.design.declarations import Rule, RuleKind
from checker.design.tolerance import agree
from checker.discontinuities.crossings import Crossing
from checker.discontinuities.search import JumpSearch, Region, Threshold
from checker.prover.monotone import keeps_direction
from checker.prover.pairs import primed
from checker.prover.portfolio import prove
from checker.prover.verdict import Outcome
from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import substitute


@dataclass(frozen=True)
class Constraint:
    """`claim` is true wherever `premise` is, for the two points that `pairing` relates.

    Along a `crossing`, the second point is written in the inputs of the first, and the crossing pairs them.
    """

    claim: Expr
    premise: Expr
    pairing: Expr = TRUE
    crossing: Crossing | None = None

    def prove(self, given: Expr = TRUE) -> Outcome:
        region = all_of(self.pairing, self.premise, given)
        return self.crossing.prove(self.claim, region) if self.crossing else prove(self.claim, region)


def constraints(question: Question) -> list[Constraint]:
    """A rule asks for all of these. `jumps_at` asks instead that one of them is met, premise and claim, somewhere."""
    rule, crossings = question.rule, question.crossings
    match rule.kind:
        case RuleKind.HOLDS:
            return [holds(question)]
        case RuleKind.INDEPENDENT_OF:
            return [independent(question, *names) for names in moving_together(rule)]
        case RuleKind.INCREASING_IN | RuleKind.DECREASING_IN:
            return [monotone(question, name) for name in rule.along]
        case RuleKind.SMOOTH_IN:
            return [smooth(question, step) for name in rule.along for step in crossings.steps(name)]
        case RuleKind.CONTINUOUS_IN:
            search, steps = undeclared_jumps(question), [it for name in rule.along for it in crossings.along(name)]
            return [Constraint(negate(search.is_jump(it)), search.region(it), crossing=it) for it in steps]
    search, steps = declared_jumps(question), crossings.across(question.condition)
    return [Constraint(search.is_jump(it), search.region(it), crossing=it) for it in steps]


def holds(question: Question) -> Constraint:
    return Constraint(question.condition, question.when)


def moving_together(rule: Rule) -> list[tuple[str, ...]]:
    """Each input by itself. A value that is independent of several must also bear their moving at once."""
    together = [rule.along] if rule.kind is RuleKind.INDEPENDENT_OF and len(rule.along) > 1 else []
    return [*((name,) for name in rule.along), *together]


def independent(question: Question, *names: str) -> Constraint:
    there = substitute(question.value, copies(question, names))
    claim = agree(question.value, there, question.rule.within, question.subject)
    return Constraint(claim, _at_both(question, names), _apart(question, names))


def monotone(question: Question, name: str) -> Constraint:
    along = question.model.inputs[name]
    claim = keeps_direction(question.value, along, primed(along), question.rule.kind is RuleKind.INCREASING_IN)
    return Constraint(claim, _at_both(question, (name,)), _apart(question, (name,)))


def smooth(question: Question, step: Crossing) -> Constraint:
    claim = agree(question.value, step.at_upper(question.value), question.rule.within, question.subject)
    region = all_of(_undeclared(question)(step), step.at_both(defined(question.value)))
    return Constraint(claim, region, crossing=step)


def undeclared_jumps(question: Question) -> JumpSearch:
    """The jumps that `continuous_in` forbids."""
    threshold = Threshold(question.rule.within, question.subject)
    return JumpSearch(question.crossings, question.value, _undeclared(question), threshold)


def declared_jumps(question: Question) -> JumpSearch:
    """The jumps of which `jumps_at` asks for one."""

    def region(crossing: Crossing) -> Expr:
        return all_of(crossing.changes(question.condition), crossing.at_both(question.given))

    return JumpSearch(question.crossings, question.value, region)


def copies(question: Question, names: tuple[str, ...]) -> dict[str, Expr]:
    return {name: primed(question.model.inputs[name]) for name in names}


def two_points(question: Question, *names: str) -> Expr:
    """Where the rule applies both to the inputs and to their primed copies."""
    return all_of(_apart(question, names), _at_both(question, names))


def _apart(question: Question, names: tuple[str, ...]) -> Expr:
    """A single number's copy is the higher."""
    inputs = question.model.inputs
    order = Op.LT if len(names) == 1 and sort_of(inputs[names[0]]) is not Sort.TEXT else Op.NE
    return any_of(*(apply(order, inputs[name], copy) for name, copy in copies(question, names).items()))


def _at_both(question: Question, names: tuple[str, ...]) -> Expr:
    applies = all_of(is_met(question.given), defined(question.value))
    return all_of(applies, substitute(applies, copies(question, names)))


def _undeclared(question: Question) -> Region:
    declared = list(exemptions(question.crossings, question.scope, RuleKind.JUMPS_AT))
    names = quantities_of(question.model, question.rule)
    branches = deciding(question.crossings, question.value) if declared else []

    def region(crossing: Crossing) -> Expr:
        intended = any_of(*(each.covers(crossing, names, branches) for each in declared))
        return all_of(crossing.at_both(question.given), negate(intended))

    return region
