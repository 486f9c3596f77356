"""A given expression does not stand for one that only shares its spelling."""

import pytest

from tests.readers.code.python.harness import read, value

HELPERS = "import lib\ndef size(x): return x.numel()\ndef count(xs): return len(xs)\n"


def reading(body):
    given = {"x.numel()": "a", "len(xs)": "a", "lib.pad(n)": "a"}
    return read(f"{HELPERS}def f(x, w, xs, n):\n    {body}\n", "f(_, _, _, b)", given=given)


@pytest.mark.parametrize(
    "body",
    [
        "return x.numel() + size(w)",
        "return size(x) + size(w)",
        "t = x.numel(); x = x.half(); return t + x.numel()",
        "t = lib.pad(n); n *= 2; return t + lib.pad(n)",
    ],
)
def test_with_other_operands_it_is_unread(body):
    assert "v" in reading(body).unread


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return x.numel() + size(x)", 6),
        ("x = x.half(); return x.numel() + x.numel()", 6),
        ("return len(xs) + count([1, 2])", 5),
        ("t = len(xs); xs = [1]; return t + len(xs)", 4),
        ("return sum(lib.pad(n) for n in range(4))", 12),
    ],
)
def test_with_its_own_operands_it_is_given(body, expected):
    assert value(reading(body)) == expected


def test_the_finding_does_not_ask_for_the_key_again():
    why = reading("return x.numel() + size(w)").unread["v"]
    assert not why.given and "other values" in why.hint
