"""The data of a rule's check: the `Question` put to the formulas or to one piece of code, and its `Answer`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from checker.design.claims import Reading
from checker.design.declarations import Name, Role, Rule, RuleKind
from checker.design.findings import Side
from checker.design.model import Model, Valuation
from checker.discontinuities.conversions import as_number
from checker.discontinuities.crossings import Crossings
from checker.prover.verdict import UNKNOWN, Outcome
from checker.terms.domain import Point
from checker.terms.expr import TRUE, Expr, Op, all_of, ref

ABOUT_BRANCHES = (RuleKind.CONTINUOUS_IN, RuleKind.SMOOTH_IN, RuleKind.JUMPS_AT)


@dataclass(frozen=True)
class Question:
    """The rule's parts with the source's values put in. `reading` is None for the formulas.

    `value` is the bare number of `of`, which `subject` describes.
    """

    crossings: Crossings
    rule: Rule
    scope: Valuation
    reading: Reading | None
    when: Expr
    value: Expr
    condition: Expr

    @cached_property
    def given(self) -> Expr:
        """Where the rule applies to this source."""
        return all_of(self.model.allowed, self.reading.applies if self.reading else TRUE, self.when)

    @property
    def model(self) -> Model:
        return self.crossings.model

    @property
    def subject(self) -> Name:
        return subject_of(self.model, self.rule)


@dataclass(frozen=True)
class Counterexample:
    """`message` says what happens in place of what the rule asks. `sides` come before the rule's own line."""

    message: str
    point: Point | None = None
    next_point: Point | None = None
    along: str | None = None
    cause: str = ""
    hint: str = ""
    sides: tuple[Side, ...] = ()
    curves: Mapping[str, Expr] = field(default_factory=dict)
    y_label: str = ""


@dataclass(frozen=True)
class Answer:
    """`vacuous` says why there was nothing to check, if so."""

    outcome: Outcome
    failure: Counterexample | None = None
    vacuous: str = ""


def question_of(
    rule: Rule, crossings: Crossings, scope: Valuation, reading: Reading | None = None, easier: Valuation | None = None
) -> Question | None:
    """None if a name in the rule has no value. `easier` has the scope's values in a form that is easier to prove."""
    model = crossings.model
    subject = subject_of(model, rule)
    of = ref(subject.name) if subject is model.design.names.get(subject.name) else rule.of
    written = (of or TRUE, rule.condition.expr if rule.condition else TRUE, rule.when.expr if rule.when else TRUE)
    value, condition, when = map((easier or scope).resolve, written)
    if not (value and condition and when) or rule.name in model.design.ill_typed_rules:
        return None
    if rule.kind in ABOUT_BRANCHES:
        value = as_number(value)
        crossings = crossings.under(all_of(reading.applies if reading else TRUE, when))
    return Question(crossings, rule, scope, reading, when, value, condition)


def nothing_to_check(why: str) -> Answer:
    return Answer(UNKNOWN, vacuous=why)


def subject_of(model: Model, rule: Rule) -> Name:
    """The name that `of` consists of, or else one that stands for its physical value."""
    written = rule.of.args[0] if rule.of and rule.of.op is Op.MEASURED else rule.of
    if written and written.op is Op.REF:
        return model.design.names[written.data]
    return Name(rule.of_text, Role.QUANTITY, rule.at, dimension=rule.of_dimension)
