import pytest

from checker.checks.structure.unsat_core import smallest_set


def test_a_cycle_names_its_path_and_members_and_is_not_reported_again_for_its_readers(check, lines):
    report = check("""
        inputs: {n: 1..9}
        quantities:
          a: b + n
          b: c + 1
          c: a * 2
          d: 1 / a
        rules:
          positive: {holds: d > 0}
        """)
    (cycle,) = report["findings"]
    assert (cycle["kind"], cycle["affects"]) == ("cycle", ["d"])
    assert "a → b → c → a" in cycle["message"]
    assert lines(cycle) == [3, 4, 5]
    assert report.verdicts("positive") == {"unknown"}


def test_a_formula_that_reads_itself_is_a_cycle(check):
    (cycle,) = check("inputs: {n: 1..9}\nquantities: {a: a + n}")["findings"]
    assert "a → a" in cycle["message"]


def test_conflicting_assumptions_name_a_smallest_set_and_prove_nothing(check, lines):
    report = check("""
        inputs: {a: 1..100, b: 1..100, c: 1..100}
        assume:
          - c > 50
          - c < 40
          - a < b
          - b < c
          - c < a
        rules:
          absurd: {holds: a > 1000}
        """)
    (conflict,) = report["findings"]
    assert (conflict["kind"], sorted(lines(conflict))) == ("conflict", [3, 4])
    assert report["summary"]["proved"] == 0


def test_the_smallest_set_is_not_merely_a_minimal_one():
    def clashes(some):
        return {"a", "b"} <= set(some) or {"c", "d", "e"} <= set(some)

    assert smallest_set(list("abcde"), clashes) == ["a", "b"]


def test_an_included_conflict_is_reported_once(check):
    report = check(
        "include: [rules/base.yaml]\nrules:\n  absurd: {holds: n > 1000}",
        base="inputs: {n: 1..9}\nassume: [n > 5, n < 3]",
    )
    assert report.alarms == [("conflict", "")]
    assert report["summary"]["proved"] == 0


def test_assumptions_on_a_quantity_with_no_source_can_conflict(check):
    report = check("inputs: {n: 1..9}\nquantities: {t: {unit: us}}\nassume: [t > 5 us, t < 3 us]")
    assert report.alarms == [("conflict", "")]


def test_an_assumption_that_cannot_be_used_is_noted(check):
    (note,) = check("inputs: {n: 1..9}\nquantities: {t: {unit: us}}\nassume: [t > 5 us]")["findings"]
    assert (note["kind"], note["severity"]) == ("unchecked", "note")


def test_a_when_that_no_input_meets_is_a_conflict_and_no_proof(check, lines):
    report = check("""
        inputs: {n: 1..100, m: 1..100}
        assume:
          - m > 2
          - n <= 50
        rules:
          idle:
            when: n > 60
            holds: n < 0
        """)
    (conflict,) = report["findings"]
    assert (conflict["kind"], conflict["subject"], lines(conflict)) == ("conflict", "idle", [7, 4])
    assert report.verdicts("idle") == {"unknown"}


def test_an_unmet_when_is_reported_on_cases_code_and_documents(project):
    report = project.check(
        {
            "rules/r.yaml": """
                docs: [{path: specs/*.md, when: n > 30}]
                inputs: {n: 1..9}
                quantities:
                  q:
                    cases:
                      - {when: n > 10, then: 1}
                      - otherwise: n
                code:
                  - {file: models/m.py, call: f(n), when: n > 20, gives: {q: result}}
                """,
            "models/m.py": "def f(n):\n    return n\n",
            "specs/a.md": "Text.\n",
            "specs/b.md": "Text.\n",
        }
    )
    assert sorted(each["locations"][0]["line"] for each in report.of_kind("conflict")) == [1, 6, 9]


def test_a_gap_is_one_error_whatever_reads_it(check, lines):
    report = check("""
        inputs: {n: 1..100}
        quantities:
          q:
            cases:
              - {when: n < 50, then: n}
              - {when: n > 50, then: n}
          r: q + 1
        rules:
          only-fails-in-the-gap: {holds: r != 51}
        """)
    (gap,) = report["findings"]
    assert (gap["kind"], gap["witness"], gap["affects"]) == ("gap", {"n": 50}, ["r"])
    assert sorted(lines(gap)) == [3, 5, 6]


def test_an_overlap_needs_a_disagreement(check):
    rules = """
        inputs: {n: 1..100}
        quantities:
          q:
            cases:
              - {when: n <= 50, then: n}
              - {when: n >= %d, then: 50}
        """
    assert check(rules % 50)["findings"] == []
    (overlap,) = check(rules % 48)["findings"]
    assert (overlap["kind"], overlap["witness"]) == ("overlap", {"n": 48})


@pytest.mark.parametrize(
    ("formula", "n"),
    [
        ("(n - 3) / (n - 3)", 3),
        ("0 * (1 // (n - 4))", 4),
        ("7 % (n - 2)", 2),
        ("sqrt(5 - n)", 6),
        ("log2(n - 1)", 1),
        ("align_up(9, n - 5)", 5),
        ("(n - 2) ^ -1", 2),
        ("sum(1 / (i - 4), i, 1, n)", 4),
    ],
)
def test_undefined_formulas(check, formula, n):
    report = check(f"inputs: {{n: 1..9}}\nquantities:\n  q: {formula}\n  r: 1 / (q - q + 1)\n  s: q")
    (finding,) = report["findings"]
    assert (finding["kind"], finding["subject"], finding["witness"]) == ("undefined", "q", {"n": n})
    assert finding["affects"] == ["r", "s"]


@pytest.mark.parametrize(
    "rest",
    [
        "quantities: {q: 1 / n if n > 0 else 1}",
        "quantities: {q: n > 0 and 1 / n < 1}",
        "quantities: {q: 1 / n}\nassume: [n != 0]",
        "assume: [8 / n < 5, n > 0]",
        "rules:\n  r: {when: n > 0, holds: 1 / n <= 1}",
        "quantities:\n  q:\n    cases: [{when: n > 0, then: 1 / n}, {otherwise: 1}]",
    ],
)
def test_a_guarded_division_is_defined(check, rest):
    assert check(f"inputs: {{n: 0..9}}\n{rest}").alarms == []


@pytest.mark.parametrize(
    ("rest", "subject"),
    [
        ("assume: [8 / n < 5]", ""),
        ("quantities: {q: 8 / n}\nassume: [q < 5]", "q"),
        ("rules:\n  r: {holds: 1 / n <= 1}", "r"),
        ("rules:\n  r: {when: 1 / n <= 1, holds: n < 10}", "r"),
        ("rules:\n  r: {of: 1 / n, decreasing_in: n}", "r"),
    ],
)
def test_undefined_assumptions_and_rules(check, rest, subject):
    report = check(f"inputs: {{n: 0..9}}\n{rest}")
    assert report.alarms == [("undefined", subject)]
    assert report["findings"][0]["witness"] == {"n": 0}
