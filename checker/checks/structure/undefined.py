"""`undefined`: a formula, assumption or rule has no value for an allowed input.

A factor that cancels on paper still divides by zero in the code that is written from the formula.
"""

from collections.abc import Iterator
from typing import NamedTuple

from checker.checks.evidence import side, undecided
from checker.checks.origins import without_repeats
from checker.checks.undecided_searches import note_if_undecided
from checker.design.declarations import Name, Rule
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete, format_value
from checker.prover.portfolio import prove
from checker.prover.verdict import Verdict
from checker.terms.conditions import is_met
from checker.terms.definedness import Undefinedness, undefinedness_in
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op, all_of, negate
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.walk import postorder

_FIRST_OPERAND_FAILS = frozenset({Op.SQRT, Op.LOG, Op.LOG2, Op.POW})


class _Part(NamedTuple):
    """An expression of the rule file, which is evaluated where `when` holds."""

    expr: Expr
    at: Location
    when: Expr = TRUE


class _Owner(NamedTuple):
    """`label` says what it is, and `title` names it in a sentence."""

    subject: str
    label: str
    title: str
    at: Location
    parts: list[_Part]


def check_undefined(model: Model, given: Expr) -> Iterator[Finding]:
    """At most one finding for each formula, assumption and rule. What only reads a missing value has none."""
    for owner in _owners(model):
        if model.design.owns(owner.at) and (finding := _first_fault(model, owner, given)):
            yield finding


def _owners(model: Model) -> Iterator[_Owner]:
    design = model.design
    for name in model.graph.order:
        declared = design.names[name]
        if declared.formula and model.value(name):
            yield _Owner(name, "formula", f"`{name}`", declared.defined_at, _parts_of(declared, declared.formula))
    for each in design.assumptions:
        yield _Owner("", "assumption", f"the assumption `{each.text}`", each.at, [_Part(each.expr, each.at)])
    for rule in design.rules:
        if rule.name not in design.ill_typed_rules:
            yield _Owner(rule.name, "rule", f"the rule `{rule.name}`", rule.at, _parts_of_rule(rule))
    whens = [*(entry.when for entry in design.code), *(entry.when for entry in design.documents)]
    for when in {when.at: when for when in whens if when}.values():
        yield _Owner("", "when", f"the condition `{when.text}`", when.at, [_Part(when.expr, when.at)])


def _parts_of(declared: Name, formula: Expr) -> list[_Part]:
    """Cases have no order, so one's `when` cannot rely on those above it."""
    if not declared.cases:
        return [_Part(formula, declared.defined_at)]
    whens = [case.when for case in declared.cases if case.when]
    rest = all_of(*(negate(when.expr) for when in whens))
    values = [_Part(case.then, case.at, case.when.expr if case.when else rest) for case in declared.cases]
    return [*(_Part(when.expr, when.at) for when in whens), *values]


def _parts_of_rule(rule: Rule) -> list[_Part]:
    when = rule.when.expr if rule.when else TRUE
    parts = [_Part(when, rule.when.at)] if rule.when else []
    parts += [_Part(rule.of, rule.of.at or rule.at, when)] if rule.of else []
    return parts + ([_Part(rule.condition.expr, rule.condition.at, when)] if rule.condition else [])


def _first_fault(model: Model, owner: _Owner, given: Expr) -> Finding | None:
    unchecked = None
    for part in owner.parts:
        value, when = model.resolve(part.expr), model.resolve(part.when)
        # A name by itself has its own finding.
        if value is None or when is None or part.expr.op is Op.REF:
            continue
        for undefinedness in undefinedness_in(value):
            outcome = prove(negate(undefinedness.condition), all_of(given, is_met(when)))
            note_if_undecided(model, outcome, [owner.subject])
            if outcome.witness is not None:
                point = complete(model, outcome.witness, undefinedness.condition, when)
                return _finding(model, owner, part, undefinedness, point)
            if outcome.verdict is Verdict.UNKNOWN:
                unchecked = undecided(owner.subject, part.at, f"whether {owner.title} {undefinedness.reason}")
    return unchecked


def _finding(model: Model, owner: _Owner, part: _Part, undefinedness: Undefinedness, point: Point) -> Finding:
    node = undefinedness.node
    places = [at for at in (node.at, part.at, owner.at) if at]
    is_quantity = owner.label == "formula"
    return Finding(
        Kind.UNDEFINED,
        Severity.ERROR,
        owner.subject,
        f"{owner.title} {undefinedness.reason}",
        without_repeats(side(model, owner.label, places[0], node), *(Side(owner.label, at) for at in places)),
        cause=_cause(node, point),
        hint="Guard it with a condition, or rule the input out with its range or under `assume`.",
        witness=point,
        affects=tuple(model.graph.affects(owner.subject)) if is_quantity else (),
    )


def _cause(node: Expr, point: Point) -> str:
    operand = node.args[0 if node.op in _FIRST_OPERAND_FAILS else 1]
    if any(part.op is Op.INDEX for part in postorder(operand)):
        return f"`{show(operand)}` is out of range for a term of the sum"
    return f"`{show(operand)}` is {format_value(value_at(operand, point))}"
