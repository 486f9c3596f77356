import pytest

from checker.design.declarations import Name, Role
from checker.notation.parser import parse_text
from checker.notation.vocabulary import Vocabulary
from checker.terms.evaluate import value_at
from checker.terms.printing.latex import latex
from checker.terms.printing.text import show
from tests.terms.printing.expressions import DOMAINS


@pytest.mark.parametrize("write", [show, latex])
def test_what_is_printed_reads_back_with_the_same_value(generate, write):
    vocabulary = Vocabulary({name: Name(name, Role.INPUT, None) for name in DOMAINS})
    for _ in range(300):
        expr = generate.number(depth=3)
        text = write(expr, expand=lambda node: True)
        read = parse_text(text, vocabulary)
        for point in generate.points(4):
            assert value_at(read, point) == value_at(expr, point), text
