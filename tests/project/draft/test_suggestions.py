"""The rules that a draft suggests, and those that it doubts."""

import re

import pytest

from tests.programs import CHECKOUT


def claims(rules):
    return [{key: it for key, it in rule.items() if key != "says"} for rule in rules["rules"].values()]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return a * b + a", {"of": "f / a", "independent_of": "a"}),
        ("return a * b + a", {"of": "f", "increasing_in": "b"}),
        ("return (a + 1) / b", {"of": "f * b", "independent_of": "b"}),
        ("return a // b", {"of": "f", "decreasing_in": "b"}),
        ("return a * a", {"of": "f", "independent_of": "b"}),
        ("return -(-a // b)", {"holds": "f * b >= a"}),
        ("return min(a, b)", {"holds": "f <= a"}),
        ("return a / (a + b)", {"holds": "f <= 1"}),
        ("return {'main': a // b * b, 'tail': a % b}", {"holds": "main + tail == a"}),
        ("return {'x': a * b, 'y': a + 3, 'all': a * (b + 1) + 3}", {"holds": "x + y == all"}),
    ],
)
def test_a_proved_rule_is_suggested(project, drafted, body, expected):
    said, rules = drafted(f"def f(a, b):\n  {body}")
    assert expected in claims(rules)
    assert (said.count("suggested rule: "), "may be a bug" in said) == (len(rules["rules"]), False)
    report = project.check()
    assert report["summary"]["proved"] == len(report["checks"])


def test_there_is_never_a_page_of_rules(drafted):
    results = ", ".join(f"'r{it}': (a * b + c * {it}) * d // e" for it in range(12))
    assert len(drafted(f"def f(a, b, c, d, e):\n  return {{{results}}}")[1]["rules"]) == 10


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        ("return n * k if k < 64 else k * k", "`f` is proportional to `n`, except where k >= 64."),
        ("return n + k if k < 64 else 9000 - n", "`f` never falls as `n` grows, except where k >= 64."),
        ("return 2 * n + k if n <= 64 else n + k", "`f` never falls as `n` grows, except where n <= 64 flips."),
        (
            "w, g = n * 2, k * 4\n  return {'w': w, 'g': g, 'all': w + g if k < 64 else w + 2 * g}",
            "`w` and `g` add up to `all`, except where k >= 64.",
        ),
    ],
)
def test_a_rule_that_fails_in_one_regime_is_a_comment_with_a_witness(project, drafted, body, doubt):
    said, _ = drafted(f"def f(n, k):\n  {body}")
    assert re.search(rf"may be a bug: {re.escape(doubt)}\n  There .* at \w+ = \d+", said), said
    assert "violation" not in dict(project.check().alarms)
    text = (project.root / "rules/f.yaml").read_text("utf-8")
    uncommented = re.sub(r"(?m)^  # (\S+:$|  \w+: )", r"  \1", text)
    assert "violation" in dict(project.check({"rules/f.yaml": uncommented}).alarms)


@pytest.mark.parametrize(
    "body",
    [
        "return n / fast if n < 64 else n / slow",
        "return 0 if n < 64 else n * fast * slow",
        "pages, rest = divmod(n * fast, 16)\n  return pages + 1 if rest else pages",
    ],
)
def test_a_plain_choice_is_not_doubted(drafted, body):
    said, _ = drafted(f"def f(n, fast, slow):\n  {body}")
    assert "proportional" not in said.partition("may be a bug")[2]


@pytest.mark.parametrize(
    ("source", "sound", "slip"),
    [
        ("def f(n):\n  p = 1\n  while p < n:\n    p *= 2\n  return p + 1", "p + 1", "p + 2"),
        ("def f(n, k):\n  return (n | k) * 2", "* 2", "* 3"),
    ],
)
def test_a_result_with_no_formula_gets_examples(project, drafted, source, sound, slip):
    said, _ = drafted(source)
    assert "`f` has no formula" in said
    assert ("violation", "example-1") in project.check({"m.py": source.replace(sound, slip)}).alarms


def test_a_draft_whose_only_rule_is_a_comment_is_valid(project, drafted):
    said, rules = drafted("def f(n, k: bool):\n  return n if k else 9000 - n")
    assert ("may be a bug" in said, project.check().alarms) == (True, [])
    assert not any("increasing_in" in it for it in (rules["rules"] or {}).values())


def test_the_faulty_matmul_model_gives_itself_away(project):
    source = (CHECKOUT / "examples/asw-regression/models/asw.py").read_text("utf-8")
    said = project.write({"asw.py": source}).run("init", "asw.py::evaluate").out
    assert re.findall(r"may be a bug: (.*)", said) == [
        "`gm_bytes` is proportional to `batch`, except where scenario == 'C'."
    ]
    text = (project.root / "rules/evaluate.yaml").read_text("utf-8")
    assert "  input_bytes: (m + n) * k * dtype_bytes\n" in text
    assert (text.count("(m + n) * k"), "l2_bytes: 1..2^28" in text, "{}" in text) == (1, True, False)


@pytest.mark.parametrize(
    "body",
    [
        "return n % tile if n % tile != 0 else tile",
        "return n // tile * 2 + (n % tile * k if n % tile != 0 else 0)",
        "return n // tile * k + (k if n // tile * tile < n else 0)",
        "return tile * k if n % tile else 0",
    ],
)
def test_a_remainder_that_spoils_a_trend_is_not_doubted(drafted, body):
    assert "may be a bug" not in drafted(f"def f(n, tile, k):\n  {body}")[0]
