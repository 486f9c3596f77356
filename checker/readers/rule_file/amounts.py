"""Evaluate the numbers that must be known while the file is read: constants, ends of ranges and tolerances."""

from collections.abc import Mapping
from fractions import Fraction

from checker.design.declarations import Role, Tolerance
from checker.notation.units import base_unit
from checker.readers.rule_file.meanings import Meanings
from checker.readers.rule_file.problems import quoted
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.domain import Number, Scalar
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr
from checker.terms.unit import Dimension
from checker.terms.values import MAX_NUMBER_BITS, NoValue, Undecidable
from checker.terms.walk import references


def fixed_value(expr: Expr, text: YamlScalar, constants: Mapping[str, Scalar], meanings: Meanings) -> Scalar | None:
    """The exact value of a constant formula, or None. Reports one that is not constant or is too large."""
    formulas = meanings.formulas
    for name in references(expr):
        if formulas.names[name].role is not Role.CONSTANT:
            advice = "a formula belongs under `quantities`, and a bound that varies under `assume`"
            formulas.problems.add(text.at, f"{quoted(text)} must be constant, but `{name}` is not; {advice}")
    try:
        value = Evaluator(constants)(expr)
    except NoValue as error:
        if isinstance(error, Undecidable) and "large" in str(error):
            formulas.problems.add(text.at, f"{quoted(text)} is larger than the limit of 2^{MAX_NUMBER_BITS}")
        return None
    return value if isinstance(value, (int, Fraction, str)) else None


def read_amount(
    text: YamlScalar, constants: Mapping[str, Scalar], meanings: Meanings
) -> tuple[Number, Dimension | None] | None:
    """The physical value of a text and its dimension. If it is no exact number, reports that and returns None."""
    problems = meanings.formulas.problems
    before = len(problems.found)
    expr = meanings.formulas.parse_value(text)
    value = fixed_value(expr, text, constants, meanings) if expr else None
    if expr and value is not None and not isinstance(value, (str, bool)):
        return value, meanings.check(expr, text, "").meaning.measure.own
    if expr and len(problems.found) == before:
        problems.add(text.at, f"{quoted(text)} is no exact number")
    return None


def read_tolerance(text: YamlScalar | None, constants: Mapping[str, Scalar], meanings: Meanings) -> Tolerance | None:
    amount = None if text is None else read_amount(text, constants, meanings)
    if text is None or amount is None:
        return None
    value, dimension = amount
    if value < 0:
        meanings.formulas.problems.add(text.at, f"`within` cannot be negative, as {quoted(text)} is")
    return Tolerance(value, text.endswith(("%", "％")), str(text), dimension and base_unit(dimension))
