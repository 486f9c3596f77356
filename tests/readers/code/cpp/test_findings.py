"""Overflow, undefined values and branches keep their lines."""

import pytest


def check(project, code, formula="", ranges="1..2^20"):
    quantity = f"quantities: {{x: '{formula}'}}\n" if formula else ""
    entry = "code: [{file: m.cpp, call: 'f(a, b)', gives: {x: result}}]"
    return project.check({"rules/r.yaml": f"inputs: {{a: {ranges}, b: 1..40}}\n{quantity}{entry}", "m.cpp": code})


def function(*lines, parameters="uint32_t a, uint32_t b"):
    return "\n".join([f"int64_t f({parameters}) {{", *lines, "}"])


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (function("uint64_t x = b +", "a * a;", "return x;"), 3),
        (function("uint32_t x = a - b;", "return x;"), 2),
        (function("int x = a;", "return x * 4096;"), 3),
        (function("uint32_t x = a;", "uint16_t y = x;", "return y;"), 3),
        (function("return", "static_cast<uint8_t>(a);"), 3),
        (function("uint32_t x = 0xFFFFFFE0u - 1024 * 1024 + a + 16;", "return (x + 31) & ~31u;"), 3),
        (function("return (1u << b) - 1;"), 2),
        (function("int d = int(b) - 20;", "return d < a;"), 3),
        (function("uint32_t s = 0;", "for (uint32_t i = 0; i < a; i++)", "s += 65536;", "return s;"), 4),
        (function("return a;", parameters="\nuint16_t a, int b"), 2),
        ("#define SQUARE(x) ((x) * (x))\n" + function("return SQUARE(a);"), 3),
    ],
    ids=range(11),
)
def test_an_overflow_is_found_at_its_operation(project, code, line):
    report = check(project, code)
    assert [(it["kind"], it["locations"][0]["line"]) for it in report["findings"]] == [("overflow", line)]


@pytest.mark.parametrize(
    ("body", "formula"),
    [
        ("return a - b + 40;", "a - b + 40"),
        ("return (a + 31) & ~31u;", "align_up(a, 32)"),
        ("return (uint64_t(a) + 31) & ~31;", "align_up(a, 32)"),
        ("return (a + 31) & -32;", "align_up(a, 32)"),
        ("return a + -1;", "a - 1"),
        ("return a & (~32u + 1);", "align_down(a, 32)"),
        ("uint32_t none = -1; return std::min(none, a);", "a"),
        ("return a > b ? a - b : 0;", "max(a - b, 0)"),
        ("return static_cast<int>(a / 2.0);", "a // 2"),
        ("uint32_t unused = a * a; return b;", "b"),
    ],
)
def test_a_wrap_that_changes_nothing_is_no_finding(project, body, formula):
    report = check(project, function(body), formula)
    assert (report.alarms, report.verdicts("x")) == ([], {"proved"})


@pytest.mark.parametrize(
    "line",
    [
        "b = a / (b - 1);",
        "b = 1.0 / (b - 1);",
        "b = a % (b - 1);",
        "assert(a != b);",
        'if (a == b) throw std::runtime_error("equal");',
        "if (a == b) std::abort();",
        "const int t[40] = {}; b = t[b];",
        "b = a >> (int(b) - 9) / 2;",
        "if (a != b) return 1; }\nvoid g() {",
    ],
)
def test_a_failure_is_found_at_its_line(project, line):
    report = check(project, function("", line, "return 1;"), "1")
    assert [(it["kind"], it["locations"][0]["line"]) for it in report["findings"]] == [("undefined", 3)]


@pytest.mark.parametrize("line", ["if (a > 1000) x *= 2;", "x = a > 1000 ? 2 * x : x;"])
def test_a_jump_is_found_at_its_test(project, line):
    (finding,) = check(project, function("uint32_t x = a;", line, "return x;"))["findings"]
    assert finding["kind"] == "jump"
    assert ("m.cpp", 3) in [(at["path"], at["line"]) for at in finding["locations"]]


def test_a_mismatch_is_found_at_the_line_of_its_operator(project):
    code = "int Half(int n) {\nreturn n / 3;\n}\n" + function("int x = Half(a);", "return x + b;")
    (finding,) = check(project, code, "a // 2 + b")["findings"]
    assert (finding["kind"], finding["locations"][0]["line"]) == ("mismatch", 2)
