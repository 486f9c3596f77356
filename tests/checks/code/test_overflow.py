RULES = """
inputs:
  a: 1..2^20
  b: 1..2^20
quantities:
  x: {formula}
  y: x + 1
code:
  - file: m.cpp
    call: f(a, b)
    gives: {{x: x, y: result}}
"""


def check(project, formula, *lines):
    code = "\n".join(["#include <cstdint>", "uint64_t f(uint32_t a, uint32_t b) {", *lines, "return x + 1;", "}"])
    return project.check({"rules/r.yaml": RULES.format(formula=formula), "m.cpp": code})


def test_an_overflow_takes_the_place_of_the_mismatches_that_it_explains(project):
    report = check(project, "a * b * 2", "uint32_t area = a * b;", "uint64_t x = area * uint64_t{2};")
    assert report.alarms == [("overflow", "x")]
    [finding] = report["findings"]
    assert finding["locations"][0].items() >= {"path": "m.cpp", "line": 3}.items()
    assert finding["affects"] == ["y"]
    assert finding["witness"]["a"] * finding["witness"]["b"] >= 2**32
    assert report.verdicts("x") == {"refuted"}


def test_a_mismatch_that_the_overflow_does_not_explain_stays(project):
    report = check(project, "a * b * 2", "uint32_t area = a * b;", "uint64_t x = area * uint64_t{3};")
    assert report.alarms == [("overflow", "x"), ("mismatch", "x")]


def test_a_wrap_that_cancels_out_is_no_finding(project):
    report = check(project, "a + 2^20 - b", "uint32_t gap = a - b;", "uint64_t x = gap + (1u << 20);")
    assert report.alarms == []
    assert report.verdicts("x") == {"proved"}


def test_a_guarded_subtraction_is_proved(project):
    report = check(project, "max(a - b, 0) * b", "uint64_t x = uint64_t{a > b ? a - b : 0u} * b;")
    assert report.alarms == []
    assert report.verdicts("y") == {"proved"}


def test_a_wrap_that_the_formula_asks_for_is_no_finding(project):
    assert check(project, "a * b % 2^32", "uint64_t x = a * b;").alarms == []


def test_an_assumption_on_what_another_entry_gives_hides_no_overflow(project):
    report = project.check(
        {
            "rules/r.yaml": """
                inputs:
                  n: 1..2^20
                  mode: [a, b]
                assume:
                  - t >= 1
                quantities:
                  t: {}
                  area: n * n
                code:
                  - {file: m.cpp, call: Tile(n), when: mode == "a", gives: {t: result}}
                  - {file: m.cpp, call: Area(n), when: mode == "b", gives: {t: side, area: result}}
                """,
            "m.cpp": """
                int Tile(int n) { return n; }
                int Area(int side) { return side * side; }
                """,
        }
    )
    assert report.alarms == [("overflow", "area")]
    assert report["findings"][0]["witness"]["n"] == 46341
