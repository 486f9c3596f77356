"""A failure whose test cannot be read is never dropped in silence."""

import pytest

RULES = "inputs: {{n: 1..{high}}}\nquantities: {{q: 2 * n}}\ncode: [{{file: {file}, call: f(n), gives: {{q: result}}}}]"
FRAMES = {
    "m.py": "import lib\ndef f(n):\n    {}\n    return 2 * n\n",
    "m.cpp": '#include "sdk.h"\nlong f(int n) {{\n  {}\n  return 2L * n;\n}}\n',
}


def check(project, file, statement, high=100):
    return project.check({"rules/r.yaml": RULES.format(file=file, high=high), file: FRAMES[file].format(statement)})


def assumed_lines(report):
    listed = (each for row in report["checks"] for each in row.get("assumes", []))
    return [each["line"] for each in listed if "no unread test" in each["text"]]


@pytest.mark.parametrize(
    ("file", "statement"),
    [
        ("m.py", "assert lib.fits(n)"),
        ("m.py", "assert n < lib.LIMIT"),
        ("m.py", "ok = lib.all(lib.array([n, 4]) % 8 == 0); assert ok"),
        ("m.py", "if n > 5 and lib.strict(): raise ValueError"),
        ("m.cpp", "if (!sdk::Fits(n + 1)) throw 1;"),
        ("m.cpp", "if (n > sdk::Limit()) throw 1;"),
        ("m.cpp", "const int m = n + 1; bool ok = sdk::Fits(m); assert(ok);"),
    ],
)
def test_a_test_that_reads_an_input_is_a_warning(project, file, statement):
    report = check(project, file, statement)
    assert (report.alarms, report.verdicts("q"), assumed_lines(report)) == ([("unchecked", "")], {"proved"}, [3])
    assert report["findings"][0]["severity"] == "warning"


@pytest.mark.parametrize(
    ("file", "statement"),
    [("m.py", "assert lib.is_ready()"), ("m.py", "assert lib.LIMIT > 0"), ("m.cpp", "if (!sdk::Ready()) throw 1;")],
)
def test_any_other_is_only_listed(project, file, statement):
    report = check(project, file, statement)
    assert (report.alarms, report.verdicts("q"), assumed_lines(report)) == ([], {"proved"}, [3])


def test_one_that_no_input_reaches_is_not(project):
    report = check(project, "m.py", "assert n <= 100 or lib.fits(n)")
    assert (report.alarms, assumed_lines(report)) == ([], [])


LOOPS = [
    "x = 1\n    for _ in range(n):\n        x = 3 * x + 1\n        assert x < {limit}",
    "x, left = 1, n\n    while left * left > 0:\n        x, left = 3 * x + 1, left - 1\n        assert x < {limit}",
]


@pytest.mark.parametrize("loop", LOOPS)
def test_an_assert_in_an_early_iteration_of_a_long_loop_is_undefined(project, loop):
    (finding,) = check(project, "m.py", loop.format(limit=1000), high=10**6).of_kind("undefined")
    assert finding["witness"] == {"n": 6}


@pytest.mark.parametrize("loop", LOOPS)
def test_so_is_one_in_a_late_iteration(project, loop):
    (finding,) = check(project, "m.py", loop.format(limit="3 ** 400"), high=10**6).of_kind("undefined")
    assert finding["witness"]["n"] >= 400


def test_one_that_only_a_run_past_the_limit_would_show_prevents_a_proof(project):
    loop = "xs = [1]\n    for _ in range(n):\n        xs.append(xs[-1] + 1)\n        assert xs[-1] < 10**6"
    assert check(project, "m.py", loop, high=10**6).verdicts("q") == {"tested"}


def test_one_on_a_variable_that_no_summary_follows_is_a_warning(project):
    loop = "text = ''\n    for _ in range(n):\n        text += 'x'\n        assert len(text) < 5000"
    assert check(project, "m.py", loop, high=10**6).alarms == [("unchecked", "")]


def test_an_unknown_is_not_dropped_by_a_value_that_divides_by_zero(project):
    source = """
    struct T { int sizes[4]; int k;
        unsigned long f(double t) {
            if (t < 5) return 7 * t;
            unsigned long r = t / ((double)(sizes[k] - 1) / sizes[k]) * 1048576;
            return r;
        } };
    """
    entry = "{file: m.cpp, call: 'T::f(obj(), t)', gives: {f: result}}"
    rules = "inputs: {t: 1..9}\nquantities: {f: 7 * t}\ncode:\n  - " + entry
    report = project.check({"m.cpp": source, "rules/a.yaml": rules})
    assert [it["verdict"] for it in report["checks"]] == ["unknown"]
