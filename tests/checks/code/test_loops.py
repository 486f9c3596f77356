"""What `check` concludes of long loops: from closed forms, from invariants, and from running them."""

import json
import textwrap

import pytest

from checker.api import load

INPUTS = {"n": "1..1000000", "k": "1..4096", "x": "1..65536"}

EQUAL = {
    "up to a multiple": ("while n % k:\n    n += 1\nreturn n", "align_up(n, k)"),
    "down to a multiple": ("while n % k != 0:\n    n -= 1\nreturn n", "align_down(n, k)"),
    "by a step": ("n *= 8\nwhile n % (8 * k) > 0:\n    n += 8\nreturn n", "8 * align_up(n, k)"),
    "equal items": ("xs = [x] * n\nreturn sum(xs) + len(xs) + max(xs) + xs[n // 2]", "n * x + n + 2 * x"),
    "equal pairs": ("return sum(a * b for a, b in zip([x] * n, [k] * (n + 1)))", "n * x * k"),
    "appended": (
        "xs = [1]\nfor i in range(n):\n    xs.append(x)\nreturn sum(xs) + len(xs) + xs[-1]",
        "n*x + n + 2 + x",
    ),
    "the greatest appended": ("return max([x for _ in range(n)])", "x"),
    "appended and walked": ("xs = [x for _ in range(n)]\nreturn sum(2 * it for it in xs)", "2 * n * x"),
    "a comprehension": ("xs = [i * k for i in range(n)]\nreturn sum(xs)", "k * n * (n - 1) / 2"),
    "every kth": ("return sum(1 for i in range(n) if i % k == 0)", "ceil(n / k)"),
    "the last of each k": ("return sum(x if (i + 1) % k == 0 else 1 for i in range(n))", "n + (x - 1) * floor(n / k)"),
    "one place in k": ("return len([i for i in range(n) if i % k == k - 1])", "floor(n / k)"),
    "two in five": ("return sum(i % 5 < 2 for i in range(n))", "2 * floor(n / 5) + min(n % 5, 2)"),
    "two periods": (
        "return sum(i % 2 == 0 or i % 3 == 0 for i in range(n))",
        "ceil(n / 2) + ceil(n / 3) - ceil(n / 6)",
    ),
    "in C++, up to a multiple": ("while (n % k != 0) ++n;\nreturn n;", "align_up(n, k)"),
    "in C++, equal items": (
        "std::vector<uint64_t> xs(n, x);\nuint64_t t = 0;\nfor (auto it : xs) t += it;\nreturn t + xs.size();",
        "n * x + n",
    ),
    "in C++, every kth": (
        "uint32_t c = 0;\nfor (uint32_t i = 0; i < n; ++i) if (i % k == 0) ++c;\nreturn c;",
        "ceil(n / k)",
    ),
    "halving": ("c = 0\nwhile n > 1:\n    n //= 2\n    c += 1\nreturn c", "floor(log2(n))"),
    "doubling": ("p = 1\nwhile p < n:\n    p *= 2\nreturn p", "2^ceil(log2(n))"),
    "a break": ("for i in range(n):\n    if i == k:\n        break\nreturn i", "min(k, n - 1)"),
    "a bucket": (
        "credit = c = 0\nwhile n > 0:\n    c += 1\n    credit += 3\n    if credit >= 7:\n"
        "        credit -= 7\n        n -= 1\nreturn c",
        "ceil(7 * n / 3)",
    ),
}

SEARCH = """
    best, least = None, float("inf")
    for size in range(1, n + 1):
        cost = n / size + 0.3 * size
        if size * k <= 4096 and cost < least:
            best, least = size, cost
    return best or 1
"""
BISECTION = """
    lo, hi = 1, n
    while lo < hi:
        mid = (lo + hi) // 2
        if -(-n // mid) <= k:
            hi = mid
        else:
            lo = mid + 1
    return lo
"""
HOLDS = {
    "the winner passed the filter": (SEARCH, "v * k <= 4096", "v * k < 4096"),
    "a candidate from min": ("return min(range(1, k + 1), key=lambda s: -(-n // s) * (s + 8))", "1 <= v <= k", "v < k"),
    "bisection is enough": (BISECTION, "ceil(n / v) <= k", "ceil(n / v) < k"),
    "bisection is least": (BISECTION, "v == 1 or ceil(n / max(v - 1, 1)) > k", "v == 1"),
    "in C++, down to a wrap-around": (
        "uint32_t best = 1;\nfor (uint32_t t = x; t >= 1 && t <= x; t -= k)\n"
        "if (n % t > n % best) best = t;\nreturn best;",
        "1 <= v <= x",
        "v < 9",
    ),
    "a search after another": (
        "w = 1\nfor i in range(1, x):\n    if n % i > n % w:\n        w = i\nbest = 0\nfor j in range(n):\n"
        "    if j + w > k:\n        break\n    if j % 3:\n        best = j + w\nreturn best",
        "v <= k",
        "v < k",
    ),
    "in C++, a countdown that the test does not compare": (
        "uint32_t t = 8192, need = 9 * t + k;\nwhile (need > 9000 + x) {\n  t -= 128;\n  need = 9 * t + k;\n}\n"
        "return (n + t - 1) / t;",
        "1 <= v <= ceil(n / 512)",
        "v <= ceil(n / 640)",
    ),
    "in C++, a countdown by multiples from a start that varies": (
        "uint32_t t = 256 * (k % 30 + 1);\nwhile (n / t + t > x) {\n  t -= 256;\n  if (t == 0) return 256;\n}\n"
        "return t;",
        "256 <= v <= 7680",
        "v > 256",
    ),
    "in C++, a test that adds to the counter": (
        "uint32_t t = 512, most = (n < 4000 ? n : 4000) * x;\nwhile (64 + t < most && t % k != 7) t += 64;\nreturn t;",
        "v <= max(512, n * x)",
        "v <= 512",
    ),
    "in C++, a divisor that is kept from 0": (
        "uint32_t t = x, rows = 1;\nwhile (n / rows % 7 != 0 && t >= 3) {\n  t -= 3;\n  rows = t / k;\n"
        "  rows = rows == 0 ? 1 : rows;\n}\nreturn rows;",
        "v >= 1",
        "v == 1",
    ),
    "a divisor": ("while n % k:\n    k -= 1\nreturn k", "n % v == 0 and 1 <= v <= k", "v == k"),
    "shrinking to fit": (
        "t = 65536\nwhile t > 16 and t * k > n:\n    t -= 16\nreturn t",
        "v % 16 == 0 and v >= 16",
        "v*k <= n",
    ),
}


def verdicts(folder, body, **rules):
    code = "def f(n, k, x):\n" + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ") + "\n"
    file = "m.cpp" if ";" in body else "m.py"
    if file == "m.cpp":
        code = f"#include <cstdint>\n#include <vector>\nuint64_t f(uint32_t n, uint32_t k, uint32_t x) {{\n{body}\n}}\n"
    entry = {"file": file, "call": "f(n, k, x)", "gives": {"v": "result"}}
    (folder / "rules").mkdir(exist_ok=True)
    (folder / file).write_text(code)
    (folder / "rules/r.yaml").write_text(json.dumps({"inputs": INPUTS, "code": [entry], **rules}, indent=1))
    report = load(folder).check()
    return {it.subject: it.verdict for it in report.checks}, [it for it in report.findings if it.severity != "note"]


@pytest.mark.parametrize(("body", "formula"), EQUAL.values(), ids=EQUAL)
def test_a_long_loop_is_proved_equal_to_its_formula(tmp_path, body, formula):
    assert verdicts(tmp_path, body, quantities={"v": formula}) == ({"v": "proved"}, [])


@pytest.mark.parametrize(("body", "true", "false"), HOLDS.values(), ids=HOLDS)
def test_invariants_prove_a_rule_and_a_run_refutes_one(tmp_path, body, true, false):
    found, findings = verdicts(tmp_path, body, rules={"true": {"holds": true}, "false": {"holds": false}})
    assert found == {"true": "proved", "false": "refuted"}
    assert [it.subject for it in findings] == ["false"]


def test_a_loop_with_no_invariant_is_tested(tmp_path):
    body = "h = 0\nfor i in range(n):\n    h = (h * 5 + 1) % 8\nreturn h"
    assert verdicts(tmp_path, body, rules={"parity": {"holds": "v % 2 == n % 2"}}) == ({"parity": "tested"}, [])


def test_rules_about_two_points_are_refuted_by_running_the_loop(tmp_path):
    rules = {
        "rises": {"of": "v", "increasing_in": "k"},
        "free": {"of": "v", "independent_of": "n"},
        "unread": {"of": "v", "independent_of": "x"},
        "unbroken": {"of": "v", "continuous_in": "n"},
    }
    found, _ = verdicts(tmp_path, BISECTION, rules=rules)
    assert found == {"rises": "refuted", "free": "refuted", "unread": "proved", "unbroken": "unknown"}


def test_a_late_failure_is_found_on_its_line(tmp_path):
    body = "h = 0\nfor i in range(n):\n    h = (h + k) % 701\n    x //= h\nreturn x"
    _, (finding,) = verdicts(tmp_path, body, rules={"small": {"holds": "v <= x"}})
    assert (finding.kind, finding.sides[0].at.line) == ("undefined", 5)
    assert finding.witness["n"] >= 701 or finding.witness["k"] % 701 == 0


def test_a_loop_that_comes_back_to_a_state_never_ends(tmp_path):
    _, (finding,) = verdicts(tmp_path, "while n != 1:\n    n = (n + k) % 1000\nreturn n", quantities={"v": "1"})
    assert finding.kind == "undefined"
    assert "never leaves this loop" in finding.message


def test_nothing_is_proved_of_a_loop_that_may_not_end(tmp_path):
    found, findings = verdicts(tmp_path, "i = 0\nwhile i != n:\n    i += 2\nreturn i", quantities={"v": "n"})
    assert found == {"v": "unknown"}
    assert [it.kind for it in findings] == ["unchecked"]


def test_an_overflow_in_a_loop_is_found_on_its_line(tmp_path):
    body = (
        "uint32_t best = 0;\nfor (uint32_t i = 0; i < k; ++i) {\n  uint32_t size = i * x * 65536;\n"
        "  if (size % 7 == 0 && size > best) best = size;\n}\nreturn best;"
    )
    _, (finding,) = verdicts(tmp_path, body, rules={"whole": {"holds": "v >= 0"}})
    assert (finding.kind, finding.sides[0].at.line) == ("overflow", 6)
    assert (finding.witness["k"] - 1) * finding.witness["x"] * 65536 >= 2**32


def test_a_counter_that_wraps_around_to_0_divides_by_it(tmp_path):
    body = "uint32_t t = 4294967295u - x;\nwhile (4294967295u / t >= 1) ++t;\nreturn k;"
    _, (finding,) = verdicts(tmp_path, body, quantities={"v": "k"})
    assert (finding.kind, finding.sides[0].at.line) == ("undefined", 5)


def test_an_assert_tells_the_prover_of_divisibility(tmp_path):
    body = "assert n % k == 0\nreturn 3 * x * n // k"
    found, findings = verdicts(tmp_path, body, quantities={"v": "3 * x * (n / k)"})
    assert (found, [it.kind for it in findings]) == ({"v": "proved"}, ["undefined"])
