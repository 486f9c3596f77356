"""The phrases and formulas that every format of a derivation shares."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from checker.derive.derivation import MAX_PRINTED_SIZE, Derivation, Regime
from checker.derive.edges import Edge
from checker.derive.physical import with_units
from checker.derive.solve import Solution
from checker.derive.steps import Step
from checker.derive.subject import Subject
from checker.design.declarations import Name
from checker.design.witness import format_value, unit_of
from checker.discontinuities.wording import change, percent, span
from checker.notation.units import parse_unit
from checker.reports.wording import point_text
from checker.terms.domain import Point, Scalar
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, apply
from checker.terms.printing.display import Display
from checker.terms.printing.layout import Arms, Level
from checker.terms.printing.text import TextNotation, show_number
from checker.terms.values import Member
from checker.terms.walk import postorder

TEXT = TextNotation(MAX_PRINTED_SIZE)


def written(expr: Expr, notation: Display = TEXT) -> str:
    return notation.write(expr).text


def equation(name: str, *values: Expr | None, notation: Display = TEXT) -> list[str]:
    """The name, and each value that it equals, bracketed where an `=` would otherwise split it."""
    pieces = [notation.write(value) for value in values if value is not None]
    return [notation.name(name), *(it.text if it.arms else notation.at_least(Level.BITS, it) for it in pieces)]


def step_equation(step: Step, notation: Display = TEXT) -> list[str]:
    return equation(step.name, step.formula, step.substituted, notation=notation)


def case_arms(step: Step, notation: Display = TEXT) -> Arms:
    ordered = sorted(step.cases, key=lambda case: case.when is None)
    return [(notation.write(case.then), notation.write(case.when.expr) if case.when else None) for case in ordered]


def origin(subject: Subject) -> str:
    design = subject.model.design.path
    if subject.function:
        return f"as {design} computes it"
    return f"as {subject.source} computes it, with the inputs of {design}" if subject.source else f"from {design}"


def path_of(subject: Subject, name: Name) -> str:
    """How the code spells an input of a function, if not by its name."""
    return name.aka[0] if subject.function and name.aka and name.aka[0] != name.name else ""


def notes(derivation: Derivation) -> list[str]:
    return [*derivation.subject.remarks, *derivation.caveats]


def unit(subject: Subject) -> str:
    return unit_of(subject.model.design.names[subject.name])


def numbers_mean(derivation: Derivation) -> str:
    """A sentence on what the formulas' bare numbers mean, or nothing where that is plain."""
    units = (parse_unit(step.unit) for step in derivation.steps if step.unit)
    if derivation.is_physical or all(it is None or it.scale == 1 for it in units):
        return ""
    return "Once values are put in, a name stands for its number in its own unit."


def point(subject: Subject, values: Point) -> str:
    return point_text(values, {name: unit_of(subject.model.design.names[name]) for name in values})


def settings_text(subject: Subject) -> str:
    """The values that `--set` gave, as one text. It is empty if there are none."""
    constants = [f"{name} = {value}" for name, value in set_constants(subject).items()]
    return ", ".join(filter(None, (point(subject, subject.settings), *constants)))


def set_constants(subject: Subject) -> dict[str, str]:
    """The constants that were set, each as it was typed, and in its own unit if it came with none."""
    texts = {}
    for name, declared in subject.set_constants.items():
        value = declared.formula
        assert value is not None
        has_unit = any(node.op is Op.MEASURED for node in postorder(value))
        texts[name] = f"{written(value)} {'' if has_unit else unit_of(declared)}".rstrip()
    return texts


def premise(subject: Subject, *conditions: Expr) -> Expr:
    """The conditions under which a statement holds wherever it is pasted: the set inputs and the code's `when`."""
    settings = (_is(subject.model.inputs[name], value) for name, value in subject.settings.items())
    return all_of(*(with_units(it, subject.model.design) for it in settings), subject.when, *conditions)


def _is(variable: Expr, value: Scalar) -> Expr:
    if isinstance(value, bool):
        return variable if value else apply(Op.NOT, variable)
    return apply(Op.EQ, variable, value)


def sample_value(subject: Subject, regime: Regime) -> str:
    return rounded(format_value(regime.value, subject.model.design.names[subject.name]))


def edge_text(subject: Subject, edge: Edge | None) -> str:
    """Describes a regime's edge, as in "regime 1 to 2: a jump of 100%, from 1 to 2 (2×) between B = 8 and 9"."""
    if edge is None:
        return ""
    jump, declared = edge.jump, subject.model.design.names[subject.name]
    level = f"{format_value(jump.before, declared)} on both sides"
    values = rounded(level if jump.before == jump.after else change(jump.before, jump.after, declared))
    others = point(subject, {name: value for name, value in jump.point.items() if name != jump.crossing.name})
    where = span(subject.model, jump.crossing.name, jump.point, edge.beyond)
    said = f"regime {edge.out_of} to {edge.into}: {_kind_of(edge)}, {values} {where}"
    return f"{said}, at {others}" if others else said


def rounded(values: str) -> str:
    """Leaves out a fraction of many digits where its decimal stands beside it."""
    return re.sub(r"-?\d{3,}/\d+ (?=≈)", "", values)


def _kind_of(edge: Edge) -> str:
    size = edge.jump.size
    if isinstance(edge.jump.before, str | bool | Member) and size != 0:
        return "a change"
    if size == 0:
        return "no jump" if edge.decided else "no jump at this point (undecided elsewhere)"
    return f"a jump of {percent(size)}" if isinstance(size, Fraction) else "a jump"


def solution_lines(solution: Solution) -> list[str]:
    where, name = written(solution.where), solution.unknown
    if solution.answer is FALSE or solution.answer is TRUE:
        which = "no" if solution.answer is FALSE else "every"
        answer = f"{where} holds for {which} {'such' if solution.doubt else 'allowed'} {name}"
    else:
        answer = f"{where} holds {'for' if solution.doubt else 'exactly when'} {written(solution.answer)}"
    return [answer, *solution_remarks(solution)]


def solution_remarks(solution: Solution) -> Iterator[str]:
    if solution.doubt:
        yield f"This answer is not complete. {solution.doubt}"
    elif solution.spans:
        first, last = solution.spans[0][0], solution.spans[-1][1]
        if last is not None and first != last and not isinstance(last, str | bool):
            smallest, largest = show_number(first), show_number(last)
            yield f"The smallest such {solution.unknown} is {smallest}, and the largest is {largest}."
