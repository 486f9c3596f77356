"""What a statement is compared with, and what a `docs` entry adds."""

import pytest

UNDEFINED = """
inputs:
  key: 1..1024
  value: 0..65536
constants:
  rate: 1 GB/s
quantities:
  size: {unit: B}
  other: {unit: B}
  blocks: {}
  t: {unit: us}
  total: {formula: 10 * size, unit: B}
"""


@pytest.fixture
def two(project):
    return lambda first, second: project.check({"rules/r.yaml": UNDEFINED, "specs/a.md": first, "specs/b.md": second})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("size = key + value", "size = value + key"),
        ("blocks = key / 8", "blocks = ⌊key / 8⌋"),
        ("blocks = ⌊key / 8⌋", "blocks = key / 8"),
        ("t = key / rate × 1e6", "t = key / rate"),
        ("size = key + value", "If value = 0, size = key."),
        ("If key < 9, size = 8; otherwise size = key.", "size = max(8, key)"),
        ("size = key + value", "At key = 3, value = 4 → size = 7 B."),
        ("size = key + value", "size ≥ key"),
        ("size = key + value", "total = 10·key + 10·value"),
        ("size = 2 × other", "size = other + other"),
        ("size = other + 1", "other = size − 1"),
        ("Nothing.", "total = 10 × size"),
    ],
)
def test_documents_that_agree(two, first, second):
    report = two(first, second)
    assert report.alarms == []
    assert report["checks"] and {row["verdict"] for row in report["checks"]} == {"proved"}


def test_the_later_of_two_documents_is_under_check(two):
    report = two("size = key + value", "\n\nsize = key + value + 1")
    (row,) = report["checks"]
    assert (row["path"], row["against"], row["verdict"]) == ("specs/b.md", "specs/a.md", "refuted")
    places = [(at["path"], at["line"]) for at in report["findings"][0]["locations"]]
    assert places == [("specs/b.md", 2), ("specs/a.md", 1)]


@pytest.mark.parametrize(
    ("first", "second", "alarms"),
    [
        ("blocks = key / 8", "blocks = ⌈key / 8⌉", [("mismatch", "blocks")]),
        ("At key = 3, value = 4 → size = 8.", "size = key + value", [("arithmetic", "size")]),
        ("If key < 9, size = 8.", "If key > 4, size = key.", [("mismatch", "size")]),
        ("size = key + value = key + 1", "Nothing.", [("mismatch", "size")]),
        ("size = key", "size = other", [("unchecked", "size")]),
        ("size = 2 × 4 = 9", "Nothing.", [("arithmetic", "size")]),
        ("If key > 2000, size = key.", "Nothing.", [("unchecked", "size")]),
    ],
)
def test_documents_that_do_not(two, first, second, alarms):
    assert two(first, second).alarms == alarms


@pytest.mark.parametrize("second", ["Nothing.", "If key ≥ 9, size = key.", "At key = 20 → size = 20."])
def test_a_statement_with_nothing_to_compare_is_not_proved(two, second):
    report = two("If key < 9, size = 8.", second)
    assert (report["checks"], report["findings"]) == ([], [])


def test_a_name_with_no_formula_is_compared_with_the_code(project):
    entry = "{file: m.py, call: f(n), gives: {half: result}, when: n < 50}"
    report = project.check(
        {
            "rules/r.yaml": f"inputs: {{n: 1..99}}\ncode: [{entry}]",
            "m.py": "def f(n):\n    return n // 2\n",
            "specs/a.md": "half = n / 2\n\nhalf = ⌈n / 2⌉\n\nIf n > 60, half = 0.",
        }
    )
    assert [(row["against"], row["verdict"]) for row in report["checks"]] == [("m.py", "proved"), ("m.py", "refuted")]
    assert report.alarms == [("mismatch", "half"), ("unchecked", "half")]
    assert {"path": "m.py", "line": 2, "column": 12, "end_column": 18} in report["findings"][0]["locations"]


def test_what_rests_on_a_cycle_adds_no_finding(project):
    rules = "inputs: {n: 1..9}\nquantities: {a: b + n, b: a + 1}"
    report = project.check({"rules/r.yaml": rules, "specs/a.md": "a = 3·n"})
    assert [kind for kind, _ in report.alarms] == ["cycle"]
    assert not report.verdicts("a", "specs/a.md")


def test_assumptions_narrow_statements_and_examples(project):
    rules = "inputs: {m: 1..9, n: 1..9}\nassume: [m <= n]\nquantities: {low: 'min(m, n)'}"
    report = project.check({"rules/r.yaml": rules, "specs/a.md": "low = m\n\nAt m = 5, n = 2 → low = 2."})
    assert report.verdicts("low") == {"proved"}
    assert report.alarms == [("unchecked", "low")]


def test_every_section_with_a_heading_is_read_once(gemm):
    text = "# Reads\n\nbytes = B·S_in\n\n## More\n\nbytes = B·S_in\n\n# Other\n\nD = 1 + B\n\n# Reads\n\nbytes = B·S_in"
    entries = """
docs:
  - {path: "specs/doc.md#reads", names: {bytes: gm_bytes}, when: s_in <= L2}
  - specs/doc.md#More
"""
    report = gemm(text, entries).check()
    rows = [
        (row["line"], row["verdict"], row["condition"]) for row in report["checks"] if row["path"] == "specs/doc.md"
    ]
    assert rows == [(line, "proved", "s_in <= L2") for line in (3, 7, 15)]
    assert report.alarms == []


@pytest.mark.parametrize("ignored", ["≈ 40×N", "≈ 40 × N", "`pitch ≈ 40", "rule of thumb"])
def test_ignore_sets_aside_the_statement_that_holds_the_text(gemm, ignored):
    text = "As a rule of thumb, `pitch ≈ 40 × N`. But D = L2/K."
    report = gemm(text, f"docs:\n  - {{path: specs/doc.md, ignore: ['{ignored}']}}").check()
    assert report.alarms == [("mismatch", "D")]


def test_a_mismatch_explains_itself(gemm):
    (finding,) = gemm("D = L2/S,\nwhere S = B·K·dt.").check()["findings"]
    assert finding["cause"] == "extra factor 1/B"
    assert finding["witness"] == {"B": 2, "K": 16, "dt": 1}
    assert {at["line"] for at in finding["locations"] if at["path"] == "specs/doc.md"} == {1, 2}


def test_a_wrong_example_shows_the_true_value_in_the_written_unit(gemm):
    (finding,) = gemm("At B = 3, M = N = 4096, K = 1024, dt = 2 → S_in = 18 MB").check()["findings"]
    assert finding["message"] == "`s_in` is about 16.7772 MB in this example, not 18 MB"
    assert finding["witness"] == {"B": 3, "M": 4096, "N": 4096, "K": 1024, "dt": 2}


def test_a_listed_file_that_is_not_utf8_is_named(gemm, project):
    gemm("")
    (project.root / "specs/doc.md").write_bytes("列块数 = 3".encode("gbk"))
    answer = project.run("check", "--no-cache")
    assert answer.status == 2
    assert "specs/doc.md:1" in answer.err and "UTF-8" in answer.err


def test_with_no_rule_file_such_a_file_does_not_stop_the_others(project):
    (project.root / "old.md").write_bytes("共 2 + 2 = 4 个".encode("gbk"))
    report = project.check({"new.md": "2 + 2 = 5"})
    assert sorted(report.alarms) == [("arithmetic", ""), ("unchecked", "")]
    assert "old.md" in report.of_kind("unchecked")[0]["message"]


def test_an_enum_equals_its_name_and_its_number(project):
    code = "from enum import Enum\nclass Route(Enum):\n    SHORT = 1\n    LONG = 2\n"
    report = project.check(
        {
            "rules/r.yaml": "inputs: {n: 1..99}\ncode: [{file: m.py, call: f(n), gives: {route: result}}]",
            "m.py": code + "def f(n):\n    return Route.SHORT if n < 9 else Route.LONG\n",
            "specs/a.md": 'If n < 9, route = "SHORT"; otherwise route = 2.',
        }
    )
    assert [row["verdict"] for row in report["checks"] if row["path"] == "specs/a.md"] == ["proved"] * 2
