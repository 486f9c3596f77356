"""Which line a finding names, and which values only inherit a fault."""

import pytest

RULES = """
inputs: {{n: 1..4096, m: 1..64}}
quantities:
  tiles: ceil(n / 16)
  area: {area}
code:
  - {{file: m.py, call: "f(n, m)", gives: {{tiles: "result[0]"}}}}
  - {{file: m.py, call: "f(n, m)", gives: {{area: "result[1]"}}}}
"""
ONE_CALL = RULES.replace('}}}}\n  - {{file: m.py, call: "f(n, m)", gives: {{', ", ")
AREAS = ["tiles * m", "ceil(n / 16) * m"]


def faults(project, rules, area, body):
    code = (
        "def f(n, m):\n    tiles = n // 16\n" + "".join(f"    {line}\n" for line in body) + "    return tiles, area\n"
    )
    report = project.check({"rules/r.yaml": rules.format(area=area), "m.py": code})
    return [(it["subject"], it["locations"][0]["line"], it["affects"]) for it in report.of_kind("mismatch")]


@pytest.mark.parametrize("rules", [RULES, ONE_CALL])
@pytest.mark.parametrize("area", AREAS)
@pytest.mark.parametrize("body", [["area = tiles * m"], ["area = 0", "for _ in range(tiles):", "    area += m"]])
def test_what_is_computed_from_a_fault_inherits_it(project, rules, area, body):
    assert faults(project, rules, area, body) == [("tiles", 2, ["area"])]


@pytest.mark.parametrize("rules", [RULES, ONE_CALL])
@pytest.mark.parametrize("area", AREAS)
def test_the_same_slip_made_twice_is_two_findings(project, rules, area):
    assert faults(project, rules, area, ["area = n // 16 * m"]) == [("tiles", 2, []), ("area", 3, [])]


def test_a_value_may_inherit_a_slip_and_repeat_it(project):
    found = faults(project, ONE_CALL, "tiles * (m + 1)", ["area = tiles * m + n // 16"])
    assert [fault[:2] for fault in found] == [("tiles", 2), ("area", 3)]


def test_right_code_in_another_file_is_not_affected(project):
    rules = RULES.format(area=AREAS[0]).replace(
        'm.py, call: "f(n, m)", gives: {area', 'o.py, call: "f(n, m)", gives: {area'
    )
    files = {"m.py": "def f(n, m):\n    return n // 16, 0\n", "o.py": "def f(n, m):\n    return 0, -(-n // 16) * m\n"}
    (finding,) = project.check({"rules/r.yaml": rules, **files})["findings"]
    assert finding["affects"] == []


EARLY = {
    "m.py": "def f(n):\n    if n < 100:\n        return {}\n    return 2 * n\n",
    "m.cpp": "int f(int n) {{\n  if (n < 100)\n    return {};\n  return 2 * n;\n}}\n",
}


@pytest.mark.parametrize("file", EARLY)
@pytest.mark.parametrize("value", ["n", "0", "n + 1 - n % 7"])
@pytest.mark.parametrize("claim", ["quantities: {q: 2 * n}", "rules: {big: {holds: q >= 2 * n}}"])
def test_a_finding_names_only_lines_that_ran(project, file, value, claim):
    rules = f"inputs: {{n: 1..4096}}\n{claim}\ncode: [{{file: {file}, call: f(n), gives: {{q: result}}}}]"
    report = project.check({"rules/r.yaml": rules, file: EARLY[file].format(value)})
    (finding,) = (it for it in report["findings"] if it["severity"] == "error")
    lines = {it["line"] for it in finding["locations"] if it["path"] == file}
    assert 3 in lines and lines <= {2, 3}


def test_a_violation_names_the_slip_before_the_line_that_uses_it(project):
    rules = """
    inputs: {n: 1..4096}
    quantities: {tiles: ceil(n / 16), padded: 16 * tiles}
    rules: {covers: {holds: padded >= n}}
    code: [{file: m.py, call: f(n), gives: {padded: result}}]
    """
    code = "def f(n):\n    count = n // 16\n    padded = count * 16\n    return padded\n"
    (finding,) = project.check({"rules/r.yaml": rules, "m.py": code}).of_kind("violation")
    assert (finding["locations"][0]["path"], finding["locations"][0]["line"]) == ("m.py", 2)


@pytest.mark.parametrize(("unit", "verdict"), [(", unit: B", "proved"), (", unit: us", "refuted"), ("", "refuted")])
def test_an_amount_allows_only_its_own_dimension(project, unit, verdict):
    rules = f"""
    inputs: {{n: 1..4096}}
    quantities: {{q: {{formula: 4 * n{unit}}}}}
    code: [{{file: m.py, call: f(n), within: 1 B, gives: {{q: result}}}}]
    """
    report = project.check({"rules/r.yaml": rules, "m.py": "def f(n):\n    return 4 * n + 1\n"})
    assert report.verdicts("q") == {verdict}
    assert all("does not apply to `q`" in finding["hint"] for finding in report["findings"])


def formulas(report):
    return [side["formula"] for finding in report["findings"] for side in finding["sides"] if side.get("formula")]


def test_two_values_of_a_variable_are_opened(project):
    rules = "inputs: {n: 1..4096}\ncode: [{file: m.py, call: f(n), gives: {rate: rate, cost: result}}]"
    code = "def f(n):\n    rate = n + 1\n    if n > 100:\n        rate = 9 * n\n    return rate * 2\n"
    shown = formulas(project.check({"rules/r.yaml": rules + "\nrules: {low: {holds: cost < 999}}", "m.py": code}))
    assert "rate = 9·n if n > 100 else n + 1" in shown
    assert not any("rate if n > 100 else rate" in formula for formula in shown)


def test_long_values_are_numbered_instead(project):
    long = " + ".join(f"n // {divisor}" for divisor in range(2, 30))
    code = f"def f(n):\n    rate = {long}\n    if n > 100:\n        rate = 2 * ({long})\n    return rate + 1\n"
    rules = "inputs: {n: 1..4096}\nquantities: {q: n}\ncode: [{file: m.py, call: f(n), gives: {q: result}}]"
    assert "q = (rate₁ if n > 100 else rate₂) + 1" in formulas(project.check({"rules/r.yaml": rules, "m.py": code}))


@pytest.mark.parametrize(
    ("kind", "body"), [("overflow", "return (unsigned char)n;"), ("undefined", "return n * (n - 9) / (n - 9);")]
)
def test_other_faults_leave_out_what_other_code_gives(project, kind, body):
    rules = """
    inputs: {n: 1..4096}
    quantities: {rows: n, size: 2 * rows, cost: 3 * rows}
    code: [{file: m.cpp, call: f(n), gives: {rows: result}}, {file: m.cpp, call: g(n), gives: {size: result}}]
    """
    code = f"int f(int n) {{ {body} }}\nint g(int n) {{ return 2 * n; }}\n"
    (finding,) = project.check({"rules/r.yaml": rules, "m.cpp": code})["findings"]
    assert (finding["kind"], finding["affects"]) == (kind, ["cost"])
