import shutil

import pytest
import yaml

from checker.checks.jumps import first_jumps
from tests.programs import CHECKOUT

INPUTS = "inputs: {n: 1..1000, k: 1..8, hit: {range: 0..1, type: real}, dt: {values: [1, 2, 4]}}\n"


def design(formula, rule=""):
    return f'{INPUTS}quantities:\n  q: "{formula}"\n' + (f"rules:\n  r: {{{rule}}}\n" if rule else "")


def in_code(gives, rules=""):
    return f"{INPUTS}code: [{{file: models/m.py, call: 'f(n, k)', gives: {{{gives}}}}}]\n{rules}"


@pytest.mark.parametrize(
    ("formula", "witness", "following"),
    [
        ("n if n <= 100 else 2 * n", {"n": 100}, {"n": 101}),
        ("-5 if n < 100 else -6", {"n": 99}, {"n": 100}),
        ("9 if n == 100 else 5", {"n": 99}, {"n": 100}),
        ("sum(i if n <= 100 else 2 * i, i, 1, 5)", {"n": 100}, {"n": 101}),
        ("10 + 10 * (n > 100)", {"n": 100}, {"n": 101}),
        ("1 if n > 100 and n % 2 >= 0 else 2", {"n": 100}, {"n": 101}),
    ],
)
def test_an_unasked_jump_is_a_warning(check, formula, witness, following):
    (jump,) = check(design(formula))["findings"]
    assert (jump["kind"], jump["severity"], jump["subject"]) == ("jump", "warning", "q")
    assert (jump["witness"], jump["witness_next"]) == (witness, following)


@pytest.mark.parametrize(
    "formula",
    [
        "100 if n < 9 else 110",
        "0 if n < 9 else 50",
        "-5 if n < 9 else 5",
        "n if n > 2.5 else 2.5",
        "n if n <= 2 else 2 + 9 * (n - 2)",
        "2^k if k < 4 else 2^k + 1",
        "ceil(n / 4)",
        "n // 4 + (1 if n % 4 else 0)",
        "n // 4 + 1 if n - n // 4 * 4 > 0 else n // 4",
        "n // k + 1 if n // k * k < n and n > k else max(1, n // k)",
        "n if n % 8 == 0 or dt == 1 else n + 8 - n % 8",
        "ceil(n / 4) * (100 if n <= 4 else 101)",
        "1 if dt == 1 else 5",
        "1 / (n - 9) if n > 9 else 7",
        "1 + hit if hit < 0.5 else 1.5 + 9 * (hit - 0.5)",
    ],
)
def test_growth_kinks_rounding_and_small_steps_give_no_warning(check, formula):
    assert check(design(formula))["findings"] == []


def test_a_jump_is_reported_on_the_first_number_that_makes_it_and_names_each_input(check):
    report = check(f"""{INPUTS}quantities:
  spills: n * k > 64
  label: "'slow' if spills else 'fast'"
  penalty: 50 if label == 'slow' else 0
  cost: 100 + penalty
  total: 3 * cost
""")
    (jump,) = report["findings"]
    assert (jump["subject"], jump["affects"]) == ("cost", ["total"])
    assert jump["message"] == "`cost` jumps from 100 to 150 (1.5×) along n, k"


def test_a_flag_that_counts_as_a_number_is_a_branch(check):
    report = check(f"{INPUTS}quantities:\n  spills: n > 64\n  q: 10 + 10 * spills")
    assert report.alarms == [("jump", "q")]


def test_cases_have_no_order_and_each_boundary_has_one_warning(check):
    rules = """
        inputs: {n: 1..100}
        quantities:
          q:
            cases:
              - {when: n <= 10, then: %s}
              - {when: 10 < n <= 20, then: 10}
              - {when: n > 20, then: %s}
        """
    assert [each["witness"] for each in check(rules % (1, 30))["findings"]] == [{"n": 10}, {"n": 20}]
    assert [each["witness"] for each in check(rules % ("20 - n", "30"))["findings"]] == [{"n": 20}]


def test_code_that_makes_the_formula_s_jump_shares_its_warning(check, lines):
    report = check(
        design("1 if n < 9 else 2") + "code: [{file: models/m.py, call: f(n), gives: {q: result}}]",
        "def f(n):\n    if n >= 9:\n        return 2\n    return 1\n",
    )
    (jump,) = report["findings"]
    assert (lines(jump), lines(jump, "models/m.py")) == ([3], [2])


def test_in_code_the_first_number_is_first_in_the_flow_of_values(check, lines):
    report = check(
        in_code("total: result, rate: rate"),
        "def f(n, k):\n    rate = 4\n    if n > 9:\n        rate = 1\n    return k / rate\n",
    )
    (jump,) = report["findings"]
    assert (jump["subject"], jump["affects"], lines(jump, "models/m.py")[0]) == ("rate", ["total"], 3)


def test_a_helper_s_branch_is_reported_once(check):
    code = "def rate(x):\n    return 4 if x > 9 else 1\ndef f(n, k):\n    return rate(n), rate(2 * k)\n"
    assert check(in_code("a: 'result[0]', b: 'result[1]'"), code).alarms == [("jump", "a")]


def test_a_loop_s_own_test_is_rounding(check):
    code = "def f(n, k):\n    size = 1\n    while size < n:\n        size *= 2\n    return size\n"
    report = check(in_code("q: result", "rules:\n  r: {of: q, continuous_in: n}"), code)
    assert (report.alarms, report.verdicts("r")) == ([], {"proved"})


def test_a_declared_jump_is_silent_in_what_it_feeds_but_not_in_a_neighbour(check):
    report = check(f"""{INPUTS}quantities:
  rate: 4 if n <= 64 else 1
  time: n / rate + (0 if rate > 2 else 500)
  other: 1 if n <= 64 else 2
rules:
  spills: {{of: rate, jumps_at: n > 64}}
  otherwise-continuous: {{of: time, continuous_in: n}}
""")
    assert report.alarms == [("jump", "other")]
    assert report.verdicts("spills") == report.verdicts("otherwise-continuous") == {"proved"}


def test_a_jump_is_declared_only_where_the_rule_applies(check):
    (jump,) = check(design("k if n < 9 else 2 * k", "of: q, jumps_at: n < 9, when: k < 5"))["findings"]
    assert jump["witness"] == {"n": 8, "k": 5}


def test_a_jump_declared_on_a_later_quantity_covers_its_branch(check):
    report = check(design("1 if n < 9 else 2", "of: n * q, jumps_at: n < 9"))
    assert (report.alarms, report.verdicts("r")) == ([], {"proved"})


@pytest.mark.parametrize(
    ("formula", "boundary", "verdict"),
    [
        ("1000 if n < 9 else 1001", "n >= 9", "proved"),
        ("0 if n < 9 else 1", "n < 9", "proved"),
        ("'a' if n < 9 else 'b'", "n < 9", "proved"),
        ("1000 if hit < 0.5 else 1001", "hit >= 0.5", "proved"),
        ("n >= 9", "n < 9", "proved"),
        ("n if n < 9 else 9", "n < 9", "refuted"),
        ("ceil(n / 8)", "n > 8", "refuted"),
        ("1000 if n < 9 else 1001", "n > 9", "refuted"),
        ("1000 if n < 9 else 1001", "n > 5000", "refuted"),
    ],
)
def test_a_declared_jump_must_exist(check, formula, boundary, verdict):
    report = check(design(formula, f"of: q, jumps_at: {boundary}"))
    assert report.verdicts("r") == {verdict}
    assert report.alarms == ([] if verdict == "proved" else [("violation", "r")])


@pytest.mark.parametrize(("step", "verdict"), [("min(n, 9) - min(n, 8)", "proved"), ("n", "refuted")])
def test_code_with_no_branch_has_a_declared_jump_if_it_equals_the_formula(check, step, verdict):
    report = check(
        design("1 if n < 9 else 2", "of: q, jumps_at: n < 9")
        + "code: [{file: models/m.py, call: f(n), gives: {q: result}}]",
        f"def f(n):\n    return 1 + {step}\n",
    )
    assert report.verdicts("r", "models/m.py") == {verdict}


def test_a_jump_between_two_code_entries_can_be_declared(check):
    report = check(
        f"{INPUTS}rules:\n  r: {{of: q, jumps_at: n > 9}}\ncode:\n"
        "  - {file: models/m.py, call: small(n), when: n <= 9, gives: {q: result}}\n"
        "  - {file: models/m.py, call: large(n), when: n > 9, gives: {q: result}}\n",
        "def small(n):\n    return n\ndef large(n):\n    return 5 * n\n",
    )
    assert report.alarms == []


@pytest.mark.parametrize(
    ("formula", "within", "verdict"),
    [
        ("100 if n < 9 else 105", "5%", "proved"),
        ("100 if n < 9 else 105", "4.9%", "refuted"),
        ("100 if n < 9 else 105", "5", "proved"),
        ("100 if n < 9 else 105", "4", "refuted"),
        ("100 if n < 9 else 150", "50%", "proved"),
        ("0 if n < 9 else 1", "1000%", "refuted"),
        ("n if n < 9 else 2 * n - 7", "1", "proved"),
        ("7 if n <= 9 else 1 / (n - 9)", "0", "refuted"),
        ("sum(1 if i < n else 2, i, 1, 5)", "0", "refuted"),
    ],
)
def test_continuity_is_measured_by_the_smaller_gap(check, formula, within, verdict):
    report = check(design(formula, f"of: q, continuous_in: n, within: {within}"))
    assert report.verdicts("r") == {verdict}
    assert report.alarms == ([] if verdict == "proved" else [("violation", "r")])


def test_a_rule_about_one_input_leaves_another_s_jump_to_the_warning(check):
    assert check(design("n if k < 4 else 2 * n", "of: q, continuous_in: n")).alarms == [("jump", "q")]


def test_a_jump_that_breaks_a_rule_is_not_also_a_warning_along_another_input(check):
    assert check(design("1 if n < k else 2", "of: q, continuous_in: n")).alarms == [("violation", "r")]


@pytest.mark.parametrize(
    ("formula", "boundary"),
    [
        ("1 if hit < 0.25 else 1.001", 0.25),
        ("1 if hit <= 0.25 else 1.001", 0.25),
        ("1.001 if hit == 0.25 else 1", 0.25),
        ("1 if 3 * hit < 1 else 1.001", "1/3"),
        ("1 if hit > 0 else 1.001", 0),
        ("1 if floor(4 * hit) * n > 2 else 1.001", 0.75),
    ],
)
def test_a_real_input_jumps_at_its_boundary(check, formula, boundary):
    (violation,) = check(design(formula, "of: q, continuous_in: hit, when: n == 1"))["findings"]
    assert (violation["kind"], violation["witness"]["hit"]) == ("violation", boundary)


def test_a_real_input_jumps_at_an_irrational_boundary(check):
    (violation,) = check(design("1 if 2 * hit^2 < 1 else 1.001", "of: q, continuous_in: hit"))["findings"]
    assert violation["witness"]["hit"] == pytest.approx(0.5**0.5, abs=1e-5)


@pytest.mark.parametrize(
    "formula",
    [
        "hit if hit < 0.5 else 0.5 + 1000 * (hit - 0.5)",
        "0 if hit < 0.5 else (hit - 0.5)^2",
        "hit * k if hit * k < 1 else 1",
        "1 if hit >= 0 else 5",
        "floor(4 * hit)",
    ],
)
def test_a_real_input_with_no_gap_is_continuous(check, formula):
    report = check(design(formula, "of: q, continuous_in: hit"))
    assert (report.alarms, report.verdicts("r")) == ([], {"proved"})


def test_a_long_loop_is_not_searched_and_a_note_says_so(check):
    code = """
        def f(n, k):
            size = 1
            while size < n:
                size += 9 if size * k < 500 else 7
            return size
        """
    report = check(in_code("q: result"), code)
    assert [(it["severity"], it["cause"]) for it in report["findings"]] == [
        ("note", "it rests on too many iterations of a loop")
    ]


def test_a_search_that_runs_out_of_undecided_questions_leaves_a_note(check, monkeypatch):
    monkeypatch.setattr(first_jumps, "MAX_UNDECIDED_WORK", 0)
    report = check(design("1 if n < 9 else 2"))
    assert [(it["severity"], it["cause"]) for it in report["findings"]] == [("note", "it rests on too many branches")]


def test_a_search_that_is_cut_short_says_so(check, monkeypatch):
    monkeypatch.setattr(first_jumps, "MAX_SEARCHED_NODES", 0)
    assert check(design("1 if n < 9 else 2")).alarms == [("unchecked", "q")]


@pytest.mark.slow
def test_the_faulty_matmul_code_jumps_along_the_batch_with_no_rule_to_ask(project):
    shutil.copytree(CHECKOUT / "examples/asw-regression", project.root, dirs_exist_ok=True)
    assert ("violation", "traffic-per-batch") in project.check().alarms
    file = project.root / "rules/asw.yaml"
    text = file.read_text(encoding="utf-8")
    file.write_text(text[: text.index("\nrules:")] + text[text.index("\ncode:") :], encoding="utf-8")
    assert "rules" not in yaml.safe_load(file.read_text(encoding="utf-8"))
    in_faulty_code = [
        each
        for each in project.check().of_kind("jump")
        if each["subject"] == "r_in" and each["locations"][0]["path"] == "models/asw.py"
    ]
    assert [each["witness_next"]["B"] - each["witness"]["B"] for each in in_faulty_code] == [1]
