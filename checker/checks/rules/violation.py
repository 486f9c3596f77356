"""`violation`: a rule fails, on the formulas or on the code. It is one finding however many sources fail it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from checker.checks.cause import explain
from checker.checks.evidence import plot, side
from checker.checks.origins import origin, without_repeats
from checker.checks.rules.question import Counterexample, Question
from checker.design.declarations import Role, Rule
from checker.design.findings import Finding, Kind, Plot, Side
from checker.design.tolerance import why_not_allowed
from checker.design.witness import complete, unit_of
from checker.terms.conditions import met_at, plainly_equal
from checker.terms.domain import Point
from checker.terms.expr import Op, all_of, apply
from checker.terms.walk import postorder, references

MAX_INDIRECT_SIDES = 8


def violation(failures: Sequence[tuple[Question, Counterexample]]) -> Finding:
    """One finding for a rule. The first source that fails it gives the witness, and the others add their lines."""
    question, failure = failures[0]
    rule = question.rule
    files = list(dict.fromkeys(asked.reading.entry.file for asked, _ in failures if asked.reading))
    on_formulas = question.reading is None and not _reads_only_code(question)
    sources = " and ".join(["the formulas"] * on_formulas + files)
    points = [point for point in (failure.point, failure.next_point) if point is not None]
    suspects, others = _values(question, *points)
    # Code that fails where the formulas do not is likelier to be wrong than the rule.
    sides = [*failure.sides, *(() if on_formulas else suspects), *_rule_sides(question), *suspects, *others]
    for asked, other in failures[1:]:
        known = {each.at for each in sides}
        applies = all(met_at(asked.given, complete(asked.model, point, asked.given)) for point in points)
        lines = _values(asked, *(points if applies else filter(None, [other.point])))
        sides += (replace(each, value="") for each in chain(other.sides, *lines) if each.at not in known)
    return Finding(
        Kind.VIOLATION,
        rule.severity,
        rule.name,
        f"`{rule.name}` fails{f' on {sources}' if sources else ''}: {failure.message}",
        without_repeats(*sides),
        cause=failure.cause,
        hint=failure.hint
        or why_not_allowed(rule.within, question.subject)
        or (f"The rule says: {rule.says}" if rule.says else ""),
        witness=failure.point,
        witness_next=failure.next_point,
        plot=_plot(question, failure),
    )


def _read_by(rule: Rule) -> list[str]:
    return references(*(part for part in (rule.of, rule.condition and rule.condition.expr) if part))


def _reads_only_code(question: Question) -> bool:
    model = question.model
    quantities = [name for name in _read_by(question.rule) if model.design.names[name].role is Role.QUANTITY]
    return bool(quantities) and all(name in model.code_definitions for name in quantities)


def _rule_sides(question: Question) -> Iterator[Side]:
    rule = question.rule
    yield Side("rule", rule.at)
    if rule.condition:
        yield side(question.model, "rule", rule.condition.at, rule.condition.expr)


def _values(question: Question, *points: Point) -> tuple[list[Side], list[Side]]:
    """What the rule reads, and what code gives behind that: first the values that no formula vouches for."""
    model, scope = question.model, question.scope
    direct = [name for name in _read_by(question.rule) if name not in model.inputs]
    given = question.reading.claims if question.reading else model.code_definitions

    def is_suspect(name: str) -> bool:
        value, stated = scope.value(name), model.value(name)
        return name in given and (
            name in model.code_definitions or not (value and stated and plainly_equal(value, stated))
        )

    behind = sorted(_nearest_given(question, direct, given), key=lambda name: not is_suspect(name))
    suspects = _slip(question, [*direct, *behind], *points)
    others: list[Side] = []
    for name in (*direct, *behind[:MAX_INDIRECT_SIDES]):
        (suspects if is_suspect(name) else others).extend(origin(model, scope, name, *points))
    return suspects, others


def _slip(question: Question, names: list[str], *points: Point) -> list[Side]:
    """The line at which the code first departs from the formulas at the witness. Later lines only use its result."""
    model, reading = question.model, question.reading
    needed = {used for name in names for used in (name, *model.graph.rests_on(name))}
    for name in model.graph.order if reading else ():
        if not (reading and name in needed and name in reading.claims and model.design.names[name].formula):
            continue
        value, stated = reading.claims[name].value, model.value(name)
        for point in points if stated else ():
            differs = apply(Op.NE, reading.values[name], stated or value)
            if met_at(differs, point := complete(model, point, differs)):
                at = explain(value, stated or value, point, all_of(model.allowed, reading.returns)).at
                own = origin(model, question.scope, name, *points)
                return [Side("code", at), *own] if at and at.path not in model.rule_files else own
    return []


def _nearest_given(question: Question, direct: list[str], given: Collection[str]) -> list[str]:
    needs = question.model.graph.needs
    reached = postorder(*direct, children=lambda name: () if name in given else needs(name))  # type: ignore[type-var]
    return [name for name in reached if name in given and name not in direct]


def _plot(question: Question, failure: Counterexample) -> Plot | None:
    if failure.point is None or not failure.curves:
        return None
    if failure.along is None or failure.next_point is None:
        return plot(question.model, failure.y_label or question.rule.name, failure.curves, failure.point)
    subject = question.subject
    label = f"{subject.name} ({unit})" if (unit := unit_of(subject)) else subject.name
    return plot(question.model, label, failure.curves, failure.point, failure.along, failure.next_point[failure.along])
