from fractions import Fraction
from xml.etree import ElementTree

import pytest

from checker.notation.units import parse_unit
from checker.terms.domain import Domain
from checker.terms.expr import Op, all_of, apply, ite, literal, measured, named, negate, variable
from checker.terms.printing.latex import latex
from checker.terms.printing.mathml import mathml
from checker.terms.printing.text import show, show_number

a, b, c = (variable(name, Domain(1, 9)) for name in "abc")


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        ((a + b) * c, "(a + b)·c"),
        (a - (b - c), "a - (b - c)"),
        (a / (b * c), "a/(b·c)"),
        (a / b * c, "(a/b)·c"),
        (a + -3, "a - 3"),
        (a * -3, "a·(-3)"),
        (apply(Op.POW, -a, 2), "(-a)^2"),
        (apply(Op.FLOOR_DIV, a, b), "⌊a/b⌋"),
        (-apply(Op.FLOOR_DIV, -a, b), "⌈a/b⌉"),
        (negate(apply(Op.LE, a, b)), "a > b"),
        (negate(negate(apply(Op.LE, a, b))), "a ≤ b"),
        (all_of(apply(Op.LE, a, b), apply(Op.LT, b, c)), "a ≤ b < c"),
        (ite(apply(Op.LT, a, b), a, literal("nz")), 'a if a < b else "nz"'),
        (measured(literal(128), parse_unit("MiB")) / a, "(128 MiB)/a"),
    ],
)
def test_text(expr, text):
    assert show(expr) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (134217728, "134217728"),
        (16 * 10**11, "1.6e12"),
        (Fraction(1, 10), "0.1"),
        (Fraction(-1, 3), "-1/3"),
        (Fraction(1, 2**40), "1/1099511627776"),
    ],
)
def test_numbers_are_exact(value, text):
    assert show_number(value) == text


def test_a_name_is_opened_only_on_request():
    expr = named("s", a + b, None) * c
    assert show(expr) == "s·c"
    assert show(expr, expand=lambda node: True) == "(a + b)·c"


def test_a_huge_expression_is_cut_short():
    expr = a
    for _ in range(3000):
        expr = expr * expr + 1
    assert "…" in show(expr)
    assert len(show(expr)) < 5000


def test_latex():
    expr = apply(Op.CEIL, variable("n_cnt", Domain()) / variable("行数", Domain()))
    assert latex(expr) == r"\left\lceil \frac{\mathrm{n\_cnt}}{\text{行数}} \right\rceil"


def test_mathml_marks_a_part_and_escapes_text():
    part = b * c
    tree = ElementTree.fromstring(mathml(apply(Op.EQ, a / part, "<script>"), marked=part))
    assert "".join(tree.find(".//*[@class='differs']").itertext()) == "b·c"
    assert tree.find(".//script") is None


def test_mathml_is_well_formed(generate):
    for _ in range(200):
        tree = ElementTree.fromstring(mathml(generate.number()))
        assert all(len(node) == 2 for tag in ("mfrac", "msup") for node in tree.iter(tag))
