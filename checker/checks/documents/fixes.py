"""Work out the right value of a stale figure, for `--fix`. `design/edits.py` then writes it in the figure's style."""

from fractions import Fraction

from checker.checks.documents.judgement import Judgement
from checker.checks.documents.numbers import exact_value, is_times_100, units_in, without_units, written_number
from checker.design.declarations import Name, Role
from checker.design.findings import Fix
from checker.notation.numerals import last_place
from checker.notation.units import NUMBER
from checker.prover.portfolio import is_proved
from checker.terms.domain import Number
from checker.terms.expr import Expr, Op, apply, literal
from checker.terms.facts import inputs_of
from checker.terms.location import Span
from checker.terms.walk import postorder, rewrite, substitute, written_inputs

SURE_OF_UNIT = 30  # a figure that is further off may be in a unit that we misread


def fix_to(figure: Expr, *meant: Number, is_safe: bool, is_constant: bool = False) -> Fix | None:
    """The fix that makes a lone number, with its sign and unit, equal to a value.

    If the text leaves open which of several values is `meant`, the one that is nearest to the figure is taken.
    """
    number = written_number(figure.args[0] if figure.op is Op.BARE else figure)
    if number is None or not isinstance(number.at, Span) or not meant:
        return None
    scale = Fraction(exact_value(rewrite(figure, lambda node: literal(1) if node is number else None)) or 1)
    right = min((value / scale for value in meant), key=lambda it: ratio(it, number.data))
    return Fix(number.at, right, last_place(number.spelling or "1"), is_safe, is_constant)


def ratio(one: Number, other: Number) -> Number:
    """The larger magnitude over the smaller."""
    low, high = sorted((abs(Fraction(one)), abs(Fraction(other))))
    return high / low if low else high


def fix_of_sum(calculation: Expr, figure: Expr) -> Fix | None:
    """It is unsafe, since the result may be right and an operand wrong."""
    physical, bare = exact_value(calculation), exact_value(without_units(calculation))
    if physical is None or bare is None or not calculation.args:
        return None
    meant = [physical, *(bare * unit.scale for unit in units_in(figure)[:1])] if units_in(figure) else [physical, bare]
    if is_percentage(figure) and is_times_100(calculation):
        meant.append(Fraction(physical) / 100)
    # Bare numbers that are far from a figure with a unit may be in any unit.
    if units_in(figure) and not units_in(calculation):
        meant = [it for it in meant if ratio(it, exact_value(figure) or 0) < SURE_OF_UNIT]
    return fix_to(figure, *meant, is_safe=False)


def fix_of_figure(judgement: Judgement, declared: Name | None, *, is_safe: bool) -> Fix | None:
    """For a constant or a worked example, if it has one value on all the inputs that the statement leaves open."""
    figure, target = judgement.written, judgement.target
    if figure is None or target is None or inputs_of(figure):
        return None
    fixed = substitute(target, judgement.point)
    somewhere = {name: domain.smallest for name, domain in written_inputs(fixed).items()}
    somewhere |= judgement.outcome.witness or {}
    right = exact_value(substitute(fixed, somewhere))
    if right is None:
        return None
    if inputs_of(fixed) and not is_proved(apply(Op.EQ, fixed, right), substitute(judgement.given, judgement.point)):
        return None
    meant = [right]
    if declared and declared.dimension in (None, NUMBER):
        # With no dimension declared, a bare 500 may be written `500 ms`, and a bare 85 `85%`.
        meant += [right * unit.scale for unit in units_in(figure)[:1] if unit.dimension != NUMBER]
        meant += [Fraction(right) / 100] if is_percentage(figure) and right > 1 else []
    return fix_to(figure, *meant, is_safe=is_safe, is_constant=declared is not None and declared.role is Role.CONSTANT)


def is_percentage(figure: Expr) -> bool:
    return any((node.spelling or "").endswith("%") for node in postorder(figure))
