import pytest

INPUTS = "inputs: {n: 1..1000, k: 1..8, hit: {range: 0..1, type: real}, dt: {values: [1, 2, 4]}, mode: [a, b]}\n"


@pytest.mark.parametrize(
    "rule",
    [
        "holds: ceil(n / k) * k >= n",
        "holds: n // k == 0, when: n < k",
        "of: n * k / k, independent_of: [k, dt, mode]",
        "of: 1000 + k, independent_of: k, within: 1%",
        "of: n + k, independent_of: k, within: 7",
        "of: 'min(n, 10) * k', independent_of: n, when: n >= 10",
        "of: ceil(n / k), increasing_in: n",
        "of: ceil(n / k) / dt, decreasing_in: [k, dt]",
        "of: n * hit, increasing_in: hit",
        "of: n + 3, smooth_in: n, within: 25%",
        "of: n * dt, smooth_in: dt, within: 100%",
    ],
)
def test_rules_that_hold(check, rule):
    report = check(f"{INPUTS}rules:\n  r: {{{rule}}}")
    assert (report["findings"], report.verdicts("r")) == ([], {"proved"})


@pytest.mark.parametrize(
    ("rule", "witness", "following"),
    [
        ("holds: n < 700 or k < 3", {"n": 700, "k": 3}, None),
        ("of: n + k, independent_of: k, within: 6", {"n": 1, "k": 1}, {"k": 8}),
        ("of: n + dt, independent_of: [k, dt]", {"n": 1, "dt": 1}, {"dt": 2}),
        ("of: 1 if mode == 'a' else 2, independent_of: mode", {"mode": "a"}, {"mode": "b"}),
        ("of: n, independent_of: [n, k], when: n == k", {"n": 1, "k": 1}, {"n": 2, "k": 2}),
        ("of: n % 600, increasing_in: n", {"n": 599}, {"n": 600}),
        ("of: abs(n - 500), decreasing_in: n", {"n": 500}, {"n": 501}),
        ("of: n % 10, increasing_in: n, when: n == 9 or n == 12", {"n": 9}, {"n": 12}),
        ("of: 'align_up(n, 64)', smooth_in: n, within: 99%", {"n": 64}, {"n": 65}),
        ("of: dt, smooth_in: dt, within: 1", {"dt": 2}, {"dt": 4}),
    ],
)
def test_rules_that_fail_have_small_witnesses(check, rule, witness, following):
    report = check(f"{INPUTS}rules:\n  r: {{{rule}}}")
    (violation,) = report["findings"]
    assert (violation["kind"], violation["subject"], violation["witness"]) == ("violation", "r", witness)
    assert violation.get("witness_next") == (following and witness | following)
    assert report.verdicts("r") == {"refuted"}


def test_a_rule_can_be_a_warning(check):
    (violation,) = check(f"{INPUTS}rules:\n  r: {{holds: n < 9, severity: warning}}")["findings"]
    assert violation["severity"] == "warning"


@pytest.mark.parametrize(("within", "verdict"), [("2", "proved"), ("1", "refuted"), ("2000 ns", "proved")])
def test_an_absolute_tolerance_is_in_the_quantity_s_unit(check, within, verdict):
    report = check(
        f"{INPUTS}quantities: {{t: {{formula: 2 * n, unit: us}}}}\n"
        f"rules:\n  r: {{of: t, smooth_in: n, within: {within}}}"
    )
    assert report.verdicts("r") == {verdict}


@pytest.mark.parametrize(
    "rule",
    ["of: n, independent_of: n, when: n == 3", "of: n, smooth_in: n, when: n == 2", "of: dt, continuous_in: dt"],
)
def test_a_rule_with_no_two_points_to_compare_is_not_proved(check, rule):
    report = check(f"{INPUTS}rules:\n  r: {{{rule}}}")
    assert (report.alarms, report.verdicts("r")) == ([("unchecked", "r")], {"unknown"})


def test_a_rule_on_a_quantity_with_no_source_is_unchecked(check):
    report = check(f"{INPUTS}quantities: {{t: {{unit: us}}}}\nrules:\n  r: {{holds: t > 0}}")
    assert report.alarms == [("unchecked", "r")]
    assert "`t`" in report["findings"][0]["message"]


SHARES = """
    inputs: {n: 1..100}
    quantities:
      half: n // 2
      rest: n - half
    rules:
      r: {holds: %s}
    code:
      - {file: models/m.py, call: good(n), gives: {half: result}}
      - {file: models/m.py, call: bad(n), gives: {half: result}, when: n > 10}
    """
HALVES = "def good(n):\n    return n >> 1\ndef bad(n):\n    return (n + 1) // 2\n"


def test_a_rule_is_checked_on_each_entry_that_gives_what_it_rests_on(check, lines):
    report = check(SHARES % "2 * rest >= n", HALVES)
    (violation,) = report.of_kind("violation")
    assert [row["verdict"] for row in report["checks"] if row["subject"] == "r"] == ["proved", "proved", "refuted"]
    assert violation["witness"] == {"n": 11}
    assert violation["locations"][0].items() >= {"path": "models/m.py", "line": 4}.items()
    assert sorted(lines(violation)) == [4, 6]


def test_a_rule_that_every_source_fails_is_one_finding(check, lines):
    (violation,) = check(SHARES % "rest < 20", HALVES).of_kind("violation")
    assert lines(violation, "models/m.py") == [2, 4]


def test_code_outside_a_rule_s_when_has_no_row(check):
    report = check(SHARES % "2 * rest >= n, when: n <= 10", HALVES)
    assert [row["verdict"] for row in report["checks"] if row["subject"] == "r"] == ["proved", "proved"]
    assert report.of_kind("violation") == report.of_kind("unchecked") == []


def test_a_rule_on_unread_code_is_not_proved(check):
    report = check(SHARES % "2 * rest >= n", "from x import f\ngood = bad = f\n")
    assert report.verdicts("r", "models/m.py") == {"unknown"}


def test_a_rule_holds_only_where_the_code_assigns_its_value(check):
    report = check(
        "inputs: {n: 1..100}\nrules:\n  r: {holds: extra > 0}\n"
        "code: [{file: models/m.py, call: f(n), gives: {extra: extra}}]",
        "def f(n):\n    if n > 50:\n        extra = n - 50\n",
    )
    assert (report.alarms, report.verdicts("r")) == ([], {"proved"})
    assert any("50" in row.get("condition", "") for row in report["checks"])


def test_rules_that_exclude_each_other_are_one_conflict(check, lines):
    report = check("""
        inputs: {n: 1..100}
        rules:
          large: {holds: n > 60}
          even: {holds: n % 2 == 0}
          small: {holds: n < 40}
        """)
    assert report.alarms == [("conflict", ""), ("violation", "even")]
    assert sorted(lines(report["findings"][0])) == [3, 5]


def test_a_rule_that_always_fails_is_a_violation(check):
    assert check(f"{INPUTS}rules:\n  r: {{holds: n < 0}}\n  s: {{holds: n > 0}}").alarms == [("violation", "r")]


@pytest.mark.parametrize(
    ("first", "second", "witness"),
    [
        ("holds: buffer >= 64", "holds: buffer < 32", None),
        ("holds: buffer >= n", "holds: buffer <= 512", {"n": 513}),
        ("holds: 2 * buffer > n", "holds: buffer < 100", {"n": 200}),
        ("holds: buffer == 1, when: n < 10", "holds: buffer == 2, when: n > 8", {"n": 9}),
        ("holds: buffer == 'x'", "holds: buffer == 'y', when: n > 8", {"n": 9}),
    ],
)
def test_rules_conflict_on_a_quantity_with_no_source(check, first, second, witness):
    report = check(f"{INPUTS}quantities: {{buffer: {{aka: [buf]}}}}\nrules:\n  a: {{{first}}}\n  b: {{{second}}}")
    (conflict,) = report["findings"]
    assert (conflict["kind"], conflict.get("witness") or None) == ("conflict", witness)


def test_rules_that_some_formula_could_meet_do_not_conflict(check):
    report = check(
        f"{INPUTS}quantities: {{buffer: {{aka: [buf]}}}}\n"
        "rules:\n  a: {holds: buffer > n}\n  b: {holds: buffer * buffer < (n + 1)^2}"
    )
    assert report.alarms == [("unchecked", "a"), ("unchecked", "b")]
