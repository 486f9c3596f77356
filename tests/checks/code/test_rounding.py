"""Floats that reach a decision. Each witness is confirmed by running the Python code."""

import math
import re
import subprocess

import pytest

from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs/floats.md").read_text(encoding="utf-8")
FORMS = re.findall(r"^\| `(math.*?)` \| (\S+) \| `(\w+)` \|", PAGE, re.MULTILINE)


def files(inputs, formula, code, *, extra="", within=""):
    is_python = code.startswith(("def", "from"))
    file, names = "m.py" if is_python else "m.cpp", ", ".join(re.findall(r"(?:^|, )(\w):", inputs))
    entry = f'file: {file}, call: "f({names})", gives: {{y: result}}' + (f", within: {within}" if within else "")
    return {
        "rules/r.yaml": f"inputs: {{{inputs}}}\nquantities:\n  y: {formula}\n{extra}\ncode:\n  - {{{entry}}}\n",
        file: ("import math\n" if is_python else "#include <algorithm>\n#include <cmath>\n") + code + "\n",
    }


def errors(report):
    return [finding for finding in report["findings"] if finding["kind"] != "jump"]


@pytest.mark.parametrize(("code", "most", "verdict"), FORMS)
def test_the_manuals_forms_have_their_verdicts(project, code, most, verdict):
    report = project.check(files(f"n: 1..{most}", code.replace("math.", ""), f"def f(n): return {code}"))
    assert report.verdicts("y") == {verdict}
    for finding in report["findings"]:
        real = eval(code, {"math": math, "n": int(finding["witness"]["n"])})
        assert finding["message"].startswith(f"float rounding makes `y` {real} instead of")
        assert finding["severity"] == ("warning" if most == "2^60" else "error")


ADDS = "def f(n):\n t = 0\n for _ in range(n): t += 0.1\n return "
COUNTS = "def f(n):\n t = k = 0\n while t < n: t += STEP; k += 1\n return k"


@pytest.mark.parametrize(
    ("inputs", "formula", "code"),
    [
        ("n: 1..2^40, m: 1..2^20, k: 1..999", "ceil(n/m/k)", "def f(n, m, k): return math.ceil(n / m / k)"),
        ("n: 1..2^37, m: 0..2^30, k: 1..4096", "floor((n*0.9-m)/k)", "def f(n, m, k): return (n * 0.9 - m) // k"),
        ("n: 1..2^60", "1 if n > 16e9 else 0", "def f(n): return 1 if n / 1e9 > 16 else 0"),
        ("n: 1..10^6", "min(n*0.1, 0.3)", "def f(n): return n * 0.1 if n * 0.1 <= 0.3 else 0.3"),
        ("r: {type: real, range: 0..100}", "ceil(r*1.1)", "def f(r): return math.ceil(r * 1.1)"),
        ("n: 1..10^6", "n*0.1", ADDS + "t"),
        ("n: 1..10^6", "2*n", COUNTS.replace("STEP", "0.5")),
        ("n: 1..10^6", "sum(ceil(i/4), i, 0, n-1)", "def f(n): return sum(math.ceil(i / 4) for i in range(n))"),
        ("n: 1..99", "ceil(n*1.1)", "from fractions import Fraction\ndef f(n): return math.ceil(n * Fraction(11, 10))"),
        ("n: 1..999", "n // 3", "def f(n): return int(n * 0.3333333333333333)"),  # wrong as reals, right in floats
        ("n: 1..2^30", "2^ceil(log2(n))", "long f(int n) { return std::pow(2, std::ceil(std::log2(n))); }"),
        ("n: 1..2^24", "ceil(n/256)", "int f(int n) { return std::ceil((float)n / 256); }"),
    ],
)
def test_rounding_that_changes_nothing_is_proved(project, inputs, formula, code):
    report = project.check(files(inputs, formula, code))
    assert (report.verdicts("y"), errors(report)) == ({"proved"}, [])


@pytest.mark.parametrize(
    ("inputs", "formula", "code", "witness"),
    [
        ("n: 1..10", "1 if n*0.1 <= 0.3 else 2", "def f(n): return 1 if n * 0.1 <= 0.3 else 2", 3),
        ("n: 1..9", "n", "def f(n): return n if 0.1 * 3 <= 0.3 else 0", 1),
        ("n: 1..99", "n", "def f(n): return int(n * 0.29 / 0.29)", 57),
        ("n: 1..99", "10*n", "def f(n): return n // 0.1", 1),
        ("n: 1..99", "n % 0.1", "def f(n): return n % 0.1", 1),
        ("n: 1..999", "round(n/10)/100", "def f(n): return round(n / 1000, 2)", 5),
        ("n: 1..999", "floor(n^(1/3))", "def f(n): return int(n ** (1 / 3))", 64),
        ("n: 1..999, u: [0.29, 0.5]", "floor(n*u)", "def f(n, u): return int(n * u)", 100),
        ("n: 1..999", "n // 10", ADDS + "int(t)", 10),
        ("n: 1..10^6", "10*n", COUNTS.replace("STEP", "0.1"), 1),
        ("n: 1..2^30", "ceil(n/256)", "int f(int n) { return std::ceil((float)n / 256); }", 2**24 + 1),
        ("n: 1..2^30", "n", "int f(int n) { float x = n; return x; }", 2**24 + 1),
    ],
)
def test_rounding_that_changes_a_value_is_found(project, inputs, formula, code, witness):
    report = project.check(files(inputs, formula, code))
    assert [(it["kind"], int(it["witness"]["n"])) for it in errors(report)] == [("rounding", witness)]
    assert report.verdicts("y") == {"refuted"}


@pytest.mark.parametrize(
    ("inputs", "formula", "code"),
    [
        ("n: 1..64", "ceil(log2(n))", "def f(n): return math.ceil(math.log(n, 2))"),
        ("n: 1..64", "floor(n^(1/3))", "def f(n): return int(math.cbrt(n))"),
        ("n: 1..2000", "1", "def f(n): return 1 if math.exp(-n) > 0 else 0"),
    ],
)
def test_what_hangs_on_the_maths_library_is_not_proved(project, inputs, formula, code):
    assert project.check(files(inputs, formula, code)).verdicts("y") <= {"tested", "refuted"}


HEADROOM = "def f(n):\n    wanted = n * 1.1\n    return math.ceil(wanted)"


def test_the_finding_points_at_the_operation_and_spells_the_mend(project):
    (finding,) = project.check(files("n: 1..1000", "ceil(n*1.1)", HEADROOM))["findings"]
    assert [it["line"] for it in finding["locations"][:2]] == [3, 4]
    assert "55.00000000000001" in finding["cause"]
    assert "`(11 * n + 9) // 10`" in finding["hint"]
    assert "`within: 1`" in finding["hint"]


def test_a_loops_bound_keeps_its_line(project):
    code = "def f(n):\n turns = math.ceil(n * 1.1)\n k = 0\n for _ in range(turns): k += 1\n return k"
    (finding,) = project.check(files("n: 1..1000", "ceil(n*1.1)", code))["findings"]
    assert (finding["kind"], finding["locations"][0]["line"]) == ("rounding", 3)


def test_within_allows_for_rounding(project):
    assert project.check(files("n: 1..10^9", "ceil(n*1.1)", HEADROOM, within="1")).verdicts("y") == {"proved"}


def test_an_assumption_bounds_the_error(project):
    code = "def f(n, m): return math.ceil(n * m / 7)"
    report = project.check(files("n: 1..2^40, m: 1..2^30", "ceil(n*m/7)", code, extra="assume: [n*m <= 2^45]"))
    assert report.verdicts("y") == {"proved"}


def test_a_wrong_formula_is_still_a_mismatch(project):
    report = project.check(files("n: 1..1000", "ceil(n*1.1)", HEADROOM + " + (n == 700)"))
    assert sorted((it["kind"], it["witness"]["n"]) for it in errors(report)) == [("mismatch", 700), ("rounding", 50)]


@pytest.mark.parametrize("formula", ["{}", "ceil(n*1.1)"])
def test_a_rule_that_only_rounding_breaks_has_one_finding(project, formula):
    rules = "rules:\n  tight: {holds: y < n*1.1 + 1}\n  rises: {of: y, increasing_in: n}"
    report = project.check(files("n: 1..10^9", formula, HEADROOM, extra=rules))
    assert report.alarms == [("rounding", "y")]
    assert "tight" in report["findings"][0]["affects"]
    assert (report.verdicts("tight", "m.py"), report.verdicts("rises")) == ({"refuted"}, {"proved"})


def test_rounding_needs_a_formula_or_a_rule(project):
    assert project.check(files("n: 1..1000", "{}", HEADROOM)).alarms == []


def test_a_failure_that_only_rounding_causes_is_found(project):
    report = project.check(files("n: 100..200", "{}", "def f(n): return 1 / (int(n * 0.29) - 28)"))
    assert [(it["kind"], it["witness"]) for it in errors(report)] == [("undefined", {"n": 100})]


def test_a_comparison_of_two_computed_floats_is_listed_as_assumed(project):
    test = "1 if n * 0.1 > m * 0.3 else 0"
    (row,) = project.check(files("n: 1..99, m: 1..99", test, f"def f(n, m): return {test}"))["checks"]
    assert row["verdict"] == "proved"
    assert [it["line"] for it in row["assumes"]] == [2]


@pytest.mark.parametrize(("code", "lines"), [("math.ceil(math.log2(n))", [2]), ("math.log2(n)", [])])
def test_the_maths_library_is_listed_as_assumed_where_it_decides(project, code, lines):
    (row,) = project.check(files("n: 1..99", code.replace("math.", ""), f"def f(n): return {code}"))["checks"]
    assert (row["verdict"], [it["line"] for it in row.get("assumes", [])]) == ("proved", lines)


@pytest.mark.parametrize(
    ("head", "call", "verdict"),
    [("", "sqrt", "proved"), ("", "std::sqrt", "refuted"), ("#include <math.h>\n", "sqrt", "refuted")],
)
def test_a_bare_name_is_the_function_on_doubles_without_math_h(project, head, call, verdict):
    code = f"{head}int f(int n) {{ return {call}((float)n) * 1048576; }}"
    assert project.check(files("n: 1..999", "floor(sqrt(n) * 2^20)", code)).verdicts("y") == {verdict}


@pytest.mark.parametrize(
    ("inputs", "body", "kinds"),
    [
        ("n: 1..99", "return std::min((double)n / m, 50.0);", []),
        ("n: 1..99", "double q = 2.0 * n / m; return std::fmin(50.0, q / 2);", []),
        ("n: 1..99", "double q = (double)n / m; return q < 50 ? q : 50;", []),
        ("n: 0..99", "return std::min((double)n / m, 50.0);", ["undefined"]),
        ("n: 1..99", "double q = (double)n / m; return std::min(q, 50.0) + 0 * q;", ["undefined"]),
        ("n: 1..99", "return std::min(n / m + (double)(n % m) / m, 50.0);", ["undefined"]),
    ],
)
def test_an_infinite_float_is_undefined_only_if_it_is_used(project, inputs, body, kinds):
    formula = "50 if m == 0 else min(n/m, 50)"
    report = project.check(files(f"{inputs}, m: 0..9", formula, f"double f(int n, int m) {{ {body} }}"))
    assert [it["kind"] for it in errors(report)] == kinds


@pytest.mark.parametrize(
    ("before", "now", "witness"),
    [
        ("n * 29 // 100", "int(n * 0.29)", 100),
        ("int(n * 0.29)", "n * 29 // 100", 100),
        ("int(n * 0.29)", "int(0.29 * n)", None),
    ],
)
def test_in_diff_it_is_a_mismatch(project, before, now, witness):
    project.write(files("n: 1..10^9", "{}", f"def f(n): return {before}"))
    for command in ("init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm before"):
        subprocess.run(["git", *command.split()], cwd=project.root, check=True)
    report = project.write(files("n: 1..10^9", "{}", f"def f(n): return {now}")).report("diff", "HEAD")
    assert report.verdicts("y") == {"refuted" if witness else "proved"}
    assert [(it["kind"], it["witness"]) for it in report["findings"]] == [("mismatch", {"n": 100})] * bool(witness)
    assert all("28.999999999999996" in it["cause"] for it in report["findings"])
