"""Words the answers to design questions once, as sentences and tables that each format then sets in its own way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from checker.derive.questions.answers import Answers
from checker.derive.subject import Subject
from checker.design.witness import format_value, unit_of
from checker.reports.derivation import wording
from checker.reports.wording import count
from checker.terms.domain import Point, magnitude
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op, literal
from checker.terms.printing.display import Display
from checker.terms.printing.latex import Latex
from checker.terms.printing.text import show_number

if TYPE_CHECKING:
    from checker.derive.questions.continuous import Relaxation
    from checker.derive.questions.growth import Growth
    from checker.derive.questions.leading import LeadingTerm
    from checker.derive.questions.optimum import Best, Optimum
    from checker.derive.questions.sensitivity import Influence, Ranking, Sensitivity

MAX_TIES_SHOWN = 4
_HUGE = Fraction(10**300)


class Equation(NamedTuple):
    """`name = value`, or with the sign `~` for "grows as"."""

    name: str
    value: Expr
    sign: str = "="


Phrase: TypeAlias = Sequence[str | Expr | Equation]


class Line(NamedTuple):
    """The answer itself is not a `remark`."""

    phrase: Phrase
    is_remark: bool = False


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Phrase]]


class Section(NamedTuple):
    title: str
    blocks: Sequence[Line | Table]


def sections(subject: Subject, answers: Answers) -> Iterator[Section]:
    if answers.growth:
        yield Section(f"Growth in {answers.growth.along}", list(_growth(subject, answers.growth)))
    if answers.sensitivity:
        yield Section("Sensitivity", list(_sensitivity(subject, answers.sensitivity)))
    if optimum := answers.optimum:
        title = f"{'Maximum' if optimum.maximizes else 'Minimum'} over {_listed(optimum.unknowns)}"
        yield Section(title, list(_optimum(subject, optimum)))


def set_phrase(phrase: Phrase, notation: Display, words: Callable[[str], str], maths: Callable[[str], str]) -> str:
    """The phrase in a notation. `words` and `maths` escape or fence its two kinds of part."""

    def part_of(part: str | Expr | Equation) -> str:
        if isinstance(part, Equation):
            sign = r"\sim" if part.sign == "~" and isinstance(notation, Latex) else part.sign
            return maths(f" {sign} ".join(wording.equation(part.name, part.value, notation=notation)))
        return words(part) if isinstance(part, str) else maths(wording.written(part, notation))

    return "".join(map(part_of, phrase))


def _remarks(*texts: str) -> Iterator[Line]:
    return (Line([it], is_remark=True) for it in texts if it)


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return " and ".join(filter(None, (", ".join(others), last)))


def _growth(subject: Subject, growth: Growth) -> Iterator[Line]:
    for case in growth.cases:
        phrase: list[str | Expr | Equation] = [Equation(subject.name, case.term.whole, "~")]
        phrase += _in_decimals(subject, case.term, is_physical=growth.is_physical)
        phrase += [] if case.condition is TRUE else [" if ", case.condition]
        phrase += [] if case.regime is TRUE else [", once ", case.regime]
        yield Line(phrase if case.confirmed else [*phrase, " (not confirmed)"])
        if case.term.swings:
            yield Line(
                ["Rounding makes its coefficient swing, and its order is ", case.term.order, "."], is_remark=True
            )
    if all(case.confirmed for case in growth.cases):
        yield from _remarks(f"Exact values at very large {growth.along} confirm that the ratio of the two tends to 1.")
    yield from _remarks(*growth.remarks)


def _in_decimals(subject: Subject, term: LeadingTerm, *, is_physical: bool) -> Phrase:
    """What follows a term whose coefficient is a bare number: its decimals if it is a long fraction, and the unit."""
    if is_physical or term.coefficient.op is not Op.LITERAL:
        return []
    unit, number = f" {wording.unit(subject)}".rstrip(), Fraction(term.coefficient.data)
    if "/" not in show_number(number) or number.denominator < 100:
        return [unit]
    return [" ≈ ", literal(Fraction(f"{float(number):.6g}")) * term.order, unit]


def _sensitivity(subject: Subject, sensitivity: Sensitivity) -> Iterator[Line | Table]:
    for ranking in sensitivity.rankings:
        if ranking.condition is not TRUE:
            yield Line(["If ", ranking.condition, ":"])
        yield from _ranking(ranking)
    unit = subject.model.design.names[subject.name].unit
    is_scaled = unit and unit.scale != 1
    smoothed = "Rounding is smoothed" if sensitivity.is_smoothed else ""
    if smoothed and any(it.step for ranking in sensitivity.rankings for it in ranking.influences):
        smoothed += ", except in the exact steps"
    yield from _remarks(
        f"Each figure is the percentage by which {subject.name} moves for 1% more of that input or constant.",
        smoothed and f"{smoothed}.",
        "In the formulas, names stand for physical values." if sensitivity.is_physical and is_scaled else "",
        *sensitivity.remarks,
    )


def _ranking(ranking: Ranking) -> Iterator[Line | Table]:
    active = [it for it in ranking.influences if not it.is_idle]
    columns: dict[str, list[Phrase]] = {
        "name": [[it.name] for it in active],
        "for +1%": [[percent(it.value / 100)] if it.value is not None else [] for it in active],
        "exact step": [[_step(it)] if it.step else [] for it in active],
        "source": [[str(it.at) if it.role == "constant" else "input"] for it in active],
        "formula": [_formula(it) for it in active],
    }
    columns = {header: cells for header, cells in columns.items() if any(cells)}
    if active:
        yield Table(list(columns), list(zip(*columns.values(), strict=True)))
    if idle := [it.name for it in ranking.influences if it.is_idle]:
        yield Line([f"No effect here: {', '.join(idle)}."])


def _formula(influence: Influence) -> Phrase:
    if influence.formula is None:
        return [f"not known: {influence.doubt}"]
    return [influence.formula, f" ({influence.doubt})"] if influence.doubt else [influence.formula]


def _step(influence: Influence) -> str:
    step = influence.step
    assert step is not None
    share = Fraction(step.end) / step.start - 1
    is_small = abs(share) < Fraction(2, 100) and (magnitude(step.start) >= 10**4 or step.end.denominator > 1)
    move = percent(share) if is_small else f"{show_number(step.start)} → {show_number(step.end)}"
    return f"{move}: {percent(step.change)}"


def percent(share: Fraction) -> str:
    """Three digits, with a sign."""
    size = float(max(min(100 * share, _HUGE), -_HUGE))
    return f"{size:+.{3 if abs(size) < 999 else 6}g}%" if share else "0%"


def _optimum(subject: Subject, optimum: Optimum) -> Iterator[Line]:
    if optimum.where is not TRUE:
        yield Line(["where ", optimum.where])
    if optimum.best:
        yield from _best(subject, optimum, optimum.best)
    if optimum.continuous:
        yield from _continuous(subject, optimum, optimum.continuous)


def _best(subject: Subject, optimum: Optimum, best: Best) -> Iterator[Line]:
    declared, names = subject.model.design.names, _listed(optimum.unknowns)
    phrase: list[str | Expr | Equation] = []
    for name, value in best.point.items():
        number = _equals(format_value(value_at(value, {}), declared[name]))
        phrase += [", "] if phrase else []
        phrase += [name + number] if value.op is Op.LITERAL else [Equation(name, value), number]
    if best.formula:
        yield Line([*phrase, " gives ", Equation(subject.name, best.formula)])
    else:
        yield Line([*phrase, f" gives {subject.name}{_equals(format_value(best.value, declared[subject.name]))}"])
    for_all = f" for every allowed {_listed(optimum.free)}" if optimum.free else ""
    if best.outcome.proved:
        yield from _remarks(
            f"This is proved best{for_all}" + (f": every allowed {names} was tried." if best.tried_all else ".")
        )
    else:
        yield from _remarks(
            f"This is not proved best{for_all}. Nothing better was found at {count(best.outcome.points, 'point')}."
        )
    if best.ties:
        yield from _remarks(f"As good: {_ties(subject, best.ties)}.")


def _equals(value: str) -> str:
    value = wording.rounded(value)
    return f" {value}" if value.startswith("≈") else f" = {value}"


def _ties(subject: Subject, ties: list[Point]) -> str:
    (name, first), *others = ties[0].items()
    step, last = subject.model.inputs[name].data.domain.step, ties[-1][name]
    is_range = subject.model.inputs[name].data.domain.is_range
    if not others and is_range and step and len(ties) > 2 and last == first + (len(ties) - 1) * step:
        unit = unit_of(subject.model.design.names[name])
        return f"{name} from {show_number(first)} to {show_number(last)} {unit}".rstrip()
    shown = "; ".join(wording.point(subject, it) for it in ties[:MAX_TIES_SHOWN])
    return shown + (f"; and {len(ties) - MAX_TIES_SHOWN} more" if len(ties) > MAX_TIES_SHOWN else "")


def _continuous(subject: Subject, optimum: Optimum, found: Relaxation) -> Iterator[Line]:
    names, is_one = _listed(optimum.unknowns), len(found.candidates) == 1
    lead = f"For real {names}, with rounding smoothed, the best is"
    yield Line(
        [
            f"{lead}:"
            if is_one
            else f"{lead} the {'greatest' if optimum.maximizes else 'least'} of these that is allowed:"
        ]
    )
    for candidate in found.candidates:
        phrase = [*_relations(candidate.point), f", {' and '.join(candidate.reasons)}"]
        yield Line([*phrase, ", gives ", Equation(subject.name, candidate.value)] if candidate.value else phrase)
    others, total = _listed(optimum.free), found.agreed + found.missed
    if found.is_confirmed:
        yield from _remarks(
            f"This is not proved. At {count(total, 'sample')} of {others}, no point of a grid did better."
        )
    else:
        why = (
            f"at {found.missed} of {total} samples of {others}, another point did better"
            if found.missed
            else "no point of a grid is allowed"
        )
        yield from _remarks(f"This is not confirmed: {why}.")
    yield from _remarks("Set the other inputs to get the exact optimum.")


def _relations(point: Mapping[str, Expr]) -> list[str | Equation]:
    parts: list[str | Equation] = []
    for name, value in point.items():
        parts += [", ", Equation(name, value)]
    return parts[1:]
