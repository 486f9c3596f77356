"""`violation`: a rule fails, on the formulas or on the code. It is one finding however many sources fail it."""

from collections.abc import Collection, Iterator, Sequence

from checker.checks.evidence import plot, side, unit_of
from checker.checks.origins import origin, without_repeats
from checker.checks.rules.question import Failure, Question
from checker.design.declarations import Role, Rule
from checker.design.findings import Finding, Kind, Plot, Side
from checker.terms.domain import Point
from checker.terms.walk import postorder, references

MAX_INDIRECT_SIDES = 8


def violation(failures: Sequence[tuple[Question, Failure]]) -> Finding:
    """The first failure gives the witness. The others add their lines."""
    question, failure = failures[0]
    rule = question.rule
    files = list(dict.fromkeys(asked.reading.entry.file for asked, _ in failures if asked.reading))
    on_formulas = question.reading is None and not _reads_only_code(question)
    sources = " and ".join(["the formulas"] * on_formulas + files)
    points = [point for point in (failure.point, failure.next_point) if point is not None]
    own = [*failure.sides, *_values(question, *points)]
    # Code that fails where the formulas do not is likelier to be wrong than the rule.
    sides = [*_rule_sides(question), *own] if on_formulas and not failure.sides else [*own, *_rule_sides(question)]
    for asked, other in failures[1:]:
        known = {each.at for each in sides}
        sides += (each for each in (*other.sides, *_values(asked)) if each.at not in known)
    return Finding(
        Kind.VIOLATION,
        rule.severity,
        rule.name,
        f"`{rule.name}` fails{f' on {sources}' if sources else ''}: {failure.message}",
        without_repeats(*sides),
        cause=failure.cause,
        hint=failure.hint or (f"The rule says: {rule.says}" if rule.says else ""),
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
    if rule.condition:
        yield side(question.model, "rule", rule.condition.at, rule.condition.expr)
    yield Side("rule", rule.at)


def _values(question: Question, *points: Point) -> Iterator[Side]:
    """What the rule reads, and then what code gives behind that."""
    model, reading = question.model, question.reading
    direct = [name for name in _read_by(question.rule) if name not in model.inputs]
    given = reading.claims if reading else model.code_definitions
    behind = _nearest_given(question, direct, given)[:MAX_INDIRECT_SIDES]
    for name in sorted(
        [*direct, *behind], key=lambda name: (name not in given, model.design.names[name].role is not Role.QUANTITY)
    ):
        yield from origin(model, question.scope, name, *points)


def _nearest_given(question: Question, direct: list[str], given: Collection[str]) -> list[str]:
    needs = question.model.graph.needs
    reached = postorder(*direct, children=lambda name: () if name in given else needs(name))  # type: ignore[type-var]
    return [name for name in reached if name in given and name not in direct]


def _plot(question: Question, failure: Failure) -> Plot | None:
    if failure.point is None or not failure.curves:
        return None
    if failure.along is None or failure.next_point is None:
        return plot(question.model, question.rule.name, failure.curves, failure.point)
    subject = question.subject
    label = f"{subject.name} ({unit})" if (unit := unit_of(subject)) else subject.name
    return plot(question.model, label, failure.curves, failure.point, failure.along, failure.next_point[failure.along])
