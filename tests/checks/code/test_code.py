RULES = """
inputs:
  n: 0..1000
  k: 1..16
quantities:
  blocks: ceil(n / k)
  padded: blocks * k
  waste: padded - n
code:
  - file: m.py
    call: f(n, k)
    gives: {blocks: count, padded: total, waste: result}
"""


def check(project, count="-(-n // k)", total="count * k", waste="total - n", rules=RULES):
    code = f"def f(n, k):\n    count = {count}\n    total = {total}\n    return {waste}\n"
    return project.check({"rules/r.yaml": rules, "m.py": code})


def test_what_only_inherits_a_fault_is_refuted_but_adds_no_finding(project):
    report = check(project, count="n // k")
    assert report.alarms == [("mismatch", "blocks")]
    assert report["findings"][0]["affects"] == ["padded", "waste"]
    assert report.verdicts("waste") == {"refuted"}


def test_a_second_fault_downstream_has_its_own_finding(project):
    report = check(project, count="n // k", waste="total + n")
    assert report.alarms == [("mismatch", "blocks"), ("mismatch", "waste")]
    assert report["findings"][1]["cause"] == "`+` where the rule has `-`"


def test_a_fault_is_inherited_through_the_code_where_the_formula_spells_it_out(project):
    report = check(project, count="n // k", rules=RULES.replace("padded: blocks * k", "padded: align_up(n, k)"))
    assert report.alarms == [("mismatch", "blocks")]
    assert "padded" in report["findings"][0]["affects"]


def test_a_point_with_no_value_gives_no_mismatch(project):
    report = check(project, count="-(-n * n // (k * n))")
    assert report.alarms == [("undefined", "blocks")]
    assert report["findings"][0]["witness"]["n"] == 0


def test_code_that_always_fails_proves_nothing(project):
    report = check(project, count="n // 0")
    assert [kind for kind, _ in report.alarms] == ["undefined"]
    assert report["summary"]["proved"] == 0


def test_code_and_formula_that_divide_by_the_same_zero_share_a_finding(project):
    rules = "inputs: {n: 0..9}\nquantities: {x: 6 / n}\ncode: [{file: m.py, call: f(n), gives: {x: result}}]\n"
    report = project.check({"rules/r.yaml": rules, "m.py": "def f(n):\n    return 6 / n\n"})
    [finding] = report["findings"]
    assert {at["path"] for at in finding["locations"]} == {"rules/r.yaml", "m.py"}


def test_within_accepts_a_small_difference_and_no_more(project):
    rules = """
    inputs: {n: 1..100}
    quantities: {t: {formula: n * 1 us, unit: us}}
    code: [{file: m.py, call: f(n), gives: {t: result}, within: WITHIN}]
    """
    code = "def f(n):\n    return n * 1.001\n"
    for within, verdict in [("0.1%", "proved"), ("0.09%", "refuted"), ("100 ns", "proved"), ("99 ns", "refuted")]:
        report = project.check({"rules/r.yaml": rules.replace("WITHIN", within), "m.py": code})
        assert report.verdicts("t") == {verdict}, within


def test_later_code_is_compared_with_the_first_where_both_apply(project):
    rules = """
    inputs: {n: 1..100}
    code:
      - {file: a.py, call: f(n), gives: {x: result}, when: n <= 50}
      - {file: b.py, call: f(n), gives: {x: result}, when: n >= 40}
    """
    files = {"a.py": "def f(n):\n    return min(n, 45)\n", "b.py": "def f(n):\n    return n\n"}
    [finding] = project.check({"rules/r.yaml": rules, **files})["findings"]
    assert (finding["kind"], finding["witness"]) == ("mismatch", {"n": 46})
    assert [at["path"] for at in finding["locations"]] == ["b.py", "a.py"]


def test_a_value_is_compared_only_where_it_is_assigned(project):
    rules = "inputs: {n: 1..9}\nquantities: {x: n - 5}\ncode: [{file: m.py, call: f(n), gives: {x: extra}}]\n"
    code = "def f(n):\n    if n > 5:\n        extra = abs(n - 5)\n    return n\n"
    [row] = project.check({"rules/r.yaml": rules, "m.py": code})["checks"]
    assert (row["verdict"], row["condition"]) == ("proved", "n > 5")
    never = project.check({"m.py": code.replace("n > 5", "n * n == 50")})
    assert never.alarms == [("unchecked", "x")]
    assert never.verdicts("x") == {"unknown"}


def test_a_formula_that_needs_an_undefined_name_is_not_skipped(project):
    rules = "inputs: {n: 1..9}\nquantities: {y: {unit: B}, x: y}\ncode: [{file: m.py, call: f(n), gives: {x: result}}]"
    report = project.check({"rules/r.yaml": rules, "m.py": "def f(n):\n    return n\n"})
    assert ("unchecked", "x") in report.alarms
    assert report.verdicts("x") == {"unknown"}


def test_one_enum_value_may_be_given_as_a_word_and_as_a_number(project):
    rules = """
    inputs: {n: 1..9}
    quantities:
      word: "'SMALL' if n < 5 else 'LARGE'"
      number: 1 if n < 5 else 2
    code: [{file: m.py, call: f(n), gives: {word: result, number: result}}]
    """
    code = """
    from enum import IntEnum
    class Size(IntEnum):
        SMALL = 1
        LARGE = 2
    def f(n):
        return Size.SMALL if n < 5 else Size.LARGE
    """
    report = project.check({"rules/r.yaml": rules, "m.py": code})
    assert report.verdicts("word") == report.verdicts("number") == {"proved"}
