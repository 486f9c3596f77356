import re
from pathlib import Path

import pytest

CASES = Path(__file__).with_name("invalid.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
FILES = {"models/model.py": "", "specs/notes.md": "# Reads\n", "lib/chip.yaml": "constants: {cores: 32}\n"}
MARK = re.compile(r"  #! (.*)")


@pytest.mark.parametrize("case", CASES, ids=lambda case: MARK.search(case)[1])
def test_one_fault_is_one_problem_on_its_line(problems, case):
    mark = MARK.search(case)
    inputs = "" if "inputs:" in case else "inputs: {M: 1..8, N: 1..8}\n"
    (problem,) = problems(f"{MARK.sub('', case)}\n{inputs}", FILES)
    line = case.count("\n", 0, mark.start()) + 1
    assert problem.startswith(f"rules/a.yaml:{line}: ")
    assert mark[1] in problem


def test_all_of_a_files_problems_come_at_once(problems):
    found = problems("""
        inputs:
          M: 8..1
          N: {rnage: 1..8}
        quantities:
          x: M + width * height
          x: 1
          y: (N
        rules:
          r: {holds: z > 0}
        docs: [none.md]
    """)
    assert [int(problem.split(":")[1]) for problem in found] == [2, 3, 5, 5, 6, 7, 9, 10]


def test_an_included_files_problem_is_reported_once_and_its_names_are_not_missed(problems):
    found = problems("include: rules/b.yaml\nquantities: {x: cores}", {"rules/b.yaml": "constants: {cores: 3 +}"})
    assert [problem.split(": ")[0] for problem in found] == ["rules/b.yaml:1"]


def test_a_file_that_lost_its_content_does_not_pass(problems):
    assert "is empty" in problems("")[0]


def test_aliases_cannot_multiply(problems):
    rows = [f"a{count}: &a{count} [{', '.join([f'*a{count - 1}'] * 9)}]" for count in range(1, 12)]
    assert "aliases expand" in problems("\n".join(["a0: &a0 [x]", *rows]))[0]


def test_nesting_is_limited(problems):
    assert "nested deeper" in problems("assume: " + "[" * 100_000)[0]


def test_functions_cannot_multiply(problems):
    rows = [f"  f{count}(x): f{count - 1}(f{count - 1}(x))" for count in range(1, 30)]
    assert "limit" in problems("\n".join(["functions:", "  f0(x): x * x + 1", *rows]))[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("inputs:\n\u00a0\u00a0M: 1..8", "no-break space"),
        ("inputs:\n\u3000M: 1..8", "ideographic space"),
        ("inputs:\n  M:\u00a01..8", "no-break space"),
        ("inputs:\n  M: 1..8\x00", "U+0000"),
    ],
)
def test_invisible_characters_are_named(problems, text, cause):
    (problem,) = problems(text)
    assert problem.startswith("rules/a.yaml:2: ")
    assert cause in problem
