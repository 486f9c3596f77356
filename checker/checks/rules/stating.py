"""State the constraint of each node of a design's graph: as text for the reports, and as a condition for SymPy."""

from __future__ import annotations

from functools import cached_property

from checker.checks.rules.constraints import Constraint, constraints
from checker.checks.rules.question import Question, question_of
from checker.design.declarations import Name, Rule, RuleKind
from checker.design.model import Model, Valuation
from checker.discontinuities.crossings import Crossings
from checker.prover.pairs import PRIME
from checker.terms.domain import REALS, Domain
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of, any_of, apply, guard, negate, ref, variable
from checker.terms.printing.text import show
from checker.terms.walk import operands, postorder, references, rewrite

MAX_WRITTEN_OUT = 20_000  # nodes, with a shared part counted each time, which is how SymPy walks them
_ABOUT_JUMPS = (RuleKind.CONTINUOUS_IN, RuleKind.JUMPS_AT)


def in_range(value: Expr, domain: Domain) -> Expr:
    """The condition that the value is one of the domain's."""
    if domain.values is not None:
        return any_of(*(apply(Op.EQ, value, it) for it in domain.values))
    offset = value - domain.low if domain.low and domain.step and domain.low % domain.step else value
    between = all_of(
        TRUE if domain.low is None else apply(Op.LE, domain.low, value),
        TRUE if domain.high is None else apply(Op.LE, value, domain.high),
    )
    return all_of(between, TRUE if domain.step is None else apply(Op.EQ, apply(Op.MOD, offset, domain.step), 0))


def name_constraint(name: Name) -> Expr | None:
    """An input's range, or a name's formula, between bare numbers. None for a quantity that only code defines."""
    if name.domain is not None:
        return in_range(ref(name.name), name.domain)
    return name.formula and apply(Op.EQ, ref(name.name), name.formula)


class RuleConstraints:
    """The constraints of a design's rules, on its formulas. A name with no value stands for itself."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._crossings = Crossings(model)

    def text(self, rule: Rule) -> str:
        """As in `n < n' ⇒ t ≤ t'`. It leaves unsaid that the points are allowed ones, at which there are values."""
        stated = self._stated(rule)
        if stated is None:
            return ""
        question, parts = stated
        when = [] if question.when is TRUE else [show(self._in_names(question.when))]
        when = when if rule.kind is RuleKind.HOLDS else [f"({it} at both)" for it in when]
        texts = []
        for part in parts:
            pairing = part.crossing.words if part.crossing else "" if part.pairing is TRUE else show(part.pairing)
            pairing = f"({pairing})" if part.pairing.op is Op.OR and when else pairing
            premise = " and ".join(filter(None, (pairing, *when)))
            if rule.kind is RuleKind.JUMPS_AT:
                texts.append(premise)
            else:
                texts.append(" ⇒ ".join(filter(None, (premise, self._claim_text(question, part)))))
        joined = list(dict.fromkeys(texts))
        if rule.kind is RuleKind.JUMPS_AT and joined:
            flips = show(self._in_names(question.condition))
            return f"for some {' or '.join(joined)}: ({flips}) flips and jump({question.subject.name}) > 0"
        return "; ".join(joined)

    def condition(self, rule: Rule) -> Expr | None:
        """`holds` is over the names that it reads. The other kinds are over the inputs and their primed copies, unless
        that would be very long. None if the rule has no meaning, or its jumps cannot be stated.
        """
        stated = self._stated(rule)
        if stated is None:
            return None
        parts = [_with_second_symbol(it) for it in stated[1]]
        if rule.kind is RuleKind.JUMPS_AT:
            whole = any_of(*(all_of(premise, claim) for premise, claim in parts))
        else:
            whole = all_of(*(any_of(negate(premise), claim) for premise, claim in parts))
        if rule.kind is RuleKind.HOLDS:
            return self._in_names(whole)
        if _written_out(whole) <= MAX_WRITTEN_OUT and not self._lacks_a_value(rule):
            return whole
        return None if rule.kind in _ABOUT_JUMPS else self._in_names(whole)

    def _stated(self, rule: Rule) -> tuple[Question, list[Constraint]] | None:
        if rule.kind in _ABOUT_JUMPS and self._lacks_a_value(rule):
            return None
        try:
            question = question_of(rule, self._crossings, self._scope)
            return None if question is None else (question, constraints(question))
        except ExpressionError:
            return None

    def _lacks_a_value(self, rule: Rule) -> bool:
        written = [it for it in (rule.of, rule.condition and rule.condition.expr, rule.when and rule.when.expr) if it]
        return any(self._model.value(name) is None for name in references(*written))

    @cached_property
    def _scope(self) -> Valuation:
        """Each name is marked as itself. One with no value may depend on any input."""
        model, anywhere = self._model, apply(Op.OR, TRUE, *self._model.inputs.values())
        values = {name: model.value(name) for name in model.design.names if name not in model.inputs}
        return Valuation(
            model,
            {
                name: model.marker(name, value or guard(variable(name, REALS), anywhere))
                for name, value in values.items()
                if value is None or value.op is not Op.NAMED or value.data != name
            },
        )

    def _in_names(self, expr: Expr) -> Expr:
        def name(node: Expr) -> Expr | None:
            if node.op is not Op.NAMED or node.data not in self._model.design.names:
                return None
            return ref(node.data + PRIME * (node is not self._scope.value(node.data)))

        return rewrite(expr, name)

    def _claim_text(self, question: Question, part: Constraint) -> str:
        if question.rule.kind is RuleKind.CONTINUOUS_IN:
            within = question.rule.within
            return f"jump({question.subject.name}) " + (f"≤ {within.text}" if within and within.amount else "== 0")
        return show(self._in_names(part.crossing.with_second_symbol(part.claim) if part.crossing else part.claim))


def _with_second_symbol(part: Constraint) -> tuple[Expr, Expr]:
    """The premise and the claim, with a primed input for the second point."""
    if part.crossing is None:
        return all_of(part.pairing, part.premise), part.claim
    both = part.crossing.with_second_symbol(Expr(Op.AND, (part.premise, part.claim)))
    return all_of(part.crossing.pairing, both.args[0]), both.args[1]


def _written_out(expr: Expr) -> int:
    sizes: dict[Expr, int] = {}
    for node in postorder(expr, children=operands):
        sizes[node] = min(1 + sum(sizes[arg] for arg in operands(node)), MAX_WRITTEN_OUT + 1)
    return sizes[expr]
