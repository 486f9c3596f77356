import inspect

import pytest

RULES = """
inputs: {n: 1..100000, tile: 1..256, unused: 0..9}
quantities:
  tiles: ceil(n / tile)
  padded: tiles * tile
code:
  - file: models/%s
    call: %s
    gives: {tiles: result}
"""


def python(body, call="count(n, tile)"):
    return {"rules/copy.yaml": RULES % ("a.py", call), "models/a.py": f"def count(a, b, c=1):\n    {body}\n"}


@pytest.mark.parametrize(
    "body",
    [
        "return (a + b - 1) // b",
        "return -(-a // b)",
        "return (a - 1) // b + 1",
        "return a // b + (a % b != 0)",
        "return a // b if a % b == 0 else a // b + 1",
    ],
)
def test_each_spelling_of_ceiling_division_reads_as_one(project, derive, body):
    project.write(python(body))
    assert derive.regimes("tiles", "--from", "models/a.py") == [("True", "⌈n/tile⌉")]


def test_steps_are_the_codes_lines_and_the_rules_go_on_from_them(project, derive):
    project.write(python("spare = a + 7\n    return spare // b"))
    steps = derive.json("padded", "--from", "./models/a.py")["steps"]
    assert [(it["name"], it["formula"], it["path"], it["line"]) for it in steps] == [
        ("spare", "n + 7", "models/a.py", 2),
        ("tiles", "⌊spare/tile⌋", "models/a.py", 3),
        ("padded", "tiles·tile", "rules/copy.yaml", 4),
    ]


def test_an_input_that_only_a_check_reads_is_no_parameter(project, derive):
    project.write(python("assert c < 5\n    return a // b", call="count(n, tile, unused)"))
    assert list(inspect.signature(derive.module("tiles", "--from", "models/a.py")["tiles"]).parameters) == ["n", "tile"]


def test_unreadable_code_names_its_line(project, derive):
    project.write(python("import tables; return tables.lookup(a)"))
    assert "cannot be read from the code: models/a.py:2" in derive.refusal("tiles", "--from", "models/a.py")


def test_a_wrap_around_in_cpp_is_written_out(project, derive):
    source = "#include <cstdint>\nuint16_t Count(uint32_t a, uint32_t b) { return a / b; }\n"
    project.write({"rules/copy.yaml": RULES % ("a.cpp", "Count(n, tile)"), "models/a.cpp": source})
    assert derive.regimes("tiles", "--from", "models/a.cpp") == [("True", "⌊n/tile⌋ % 65536")]
    assert derive.module("tiles", "--from", "models/a.cpp")["tiles"](n=65537, tile=1) == 1
