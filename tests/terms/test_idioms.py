import pytest

from checker.derive.simplify import Simplifier
from checker.project.draft.restate import Restater
from checker.terms.expr import TRUE
from checker.terms.printing.text import show
from tests.expressions import formula


def drafted(text):
    return show(Restater(TRUE)(formula(text, n=(1, 1000), m=(1, 1000), b=(1, 64))))


def derived(text):
    simplify = Simplifier({}, TRUE, lambda _: False, amounts=False)
    return show(simplify(formula(text, n=(1, 1000), m=(1, 1000), b=(1, 64))))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("(n + b - 1) // b", "⌈n/b⌉"),
        ("(b - 1 + n) // b", "⌈n/b⌉"),
        ("(n + (b - 1)) // b", "⌈n/b⌉"),
        ("floor((n + b - 1) / b)", "⌈n/b⌉"),
        ("(15 + n) // 16", "⌈n/16⌉"),
        ("(n + m + b - 1) // b", "⌈(n + m)/b⌉"),
        ("-(-n // b)", "⌈n/b⌉"),
        ("-((m - n) // b)", "⌈(n - m)/b⌉"),
        ("(n - 1) // b + 1", "⌈n/b⌉"),
        ("n // b + (n % b != 0)", "⌈n/b⌉"),
        ("n // b if n % b == 0 else n // b + 1", "⌈n/b⌉"),
        # These are ceilings too, but only of something longer.
        ("n // b", "⌊n/b⌋"),
        ("n // 16 + 1", "⌊n/16⌋ + 1"),
        ("(n + 20) // 16", "⌊(n + 20)/16⌋"),
        # These only look like ceilings.
        ("(n + b) // b", "⌊(n + b)/b⌋"),
        ("(n + 14) // 16", "⌊(n + 14)/16⌋"),
    ],
)
def test_drafts_and_derivations_recognise_the_same_ceilings(text, plain):
    assert (drafted(text), derived(text)) == (plain, plain)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("(n + 15) // 16 * 16", "align_up(n, 16)"),
        ("((n - 1) // b + 1) * b", "align_up(n, b)"),
        ("n + -n % b", "align_up(n, b)"),
        ("n // b * b", "align_down(n, b)"),
        ("n if n < m else m", "min(n, m)"),
        ("m if n < m else n", "max(m, n)"),
    ],
)
def test_drafts_name_alignments_and_extrema(text, plain):
    assert drafted(text) == plain
