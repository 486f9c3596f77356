"""Findings point at the characters that differ, in each kind of source and each format."""

import json
import pickle

import pytest

from checker.design.findings import Side
from checker.project.codec import decode, encode
from checker.reports.excerpts import marked_excerpt
from checker.terms.location import Location, Span

RULES = """
    inputs:
      n: 1..1000
      m: 1..1000
    quantities:
      size: {formula}
    {sources}
"""
PYTHON = "code: [{file: a.py, call: 'f(n, m)', gives: {size: result}}]"
CPP = "code: [{file: a.cpp, call: 'f(n, m)', gives: {size: result}}]"
DOCUMENT = "docs: [a.md]"


def design(sources, formula="n * 64 + m"):
    return {"rules/a.yaml": RULES.format(formula=formula, sources=sources)}


def marked(report, path):
    """The text that the first finding points at in a file."""
    sides = report["findings"][0]["sides"]
    return [
        it["source"][it["column"] - 1 : it["end_column"] - 1] for it in sides if it["path"] == path and "column" in it
    ]


@pytest.mark.parametrize(
    ("body", "part"),
    [
        ("return n * 32 + m", "32"),
        ("名字 = '字节😀'; return n * 32 + m", "32"),
        ("return (m +\n            n * 32)", "32"),
        ("return n * 64 - m", "n * 64 - m"),
        ("block = n * 32\n    return block + m", "32"),
    ],
)
def test_python(project, body, part):
    report = project.check({**design(PYTHON), "a.py": f"def f(n, m):\n    {body}\n"})
    assert marked(report, "a.py") == [part]


@pytest.mark.parametrize(
    ("body", "part"),
    [
        ("return n * 32 + m;", "32"),
        ("/* 字节\n 😀 */\treturn n * 32u + m;", "32u"),
        ("return m +\n n * 32;", "32"),
        ("return (n * 64) - m;", "(n * 64) - m"),
        ("return n * TILE + m;", "TILE"),
        ("return TILES(n) + m;", "TILES(n)"),
        ("return TIMES(n, 32) + m;", "32"),
    ],
)
def test_cpp(project, body, part):
    macros = "#define TILE 32\n#define TILES(x) ((x) * 32)\n#define TIMES(x, y) ((x) * (y))\n"
    report = project.check({**design(CPP), "a.cpp": f"{macros}int f(int n, int m) {{\n{body}\n}}\n"})
    assert marked(report, "a.cpp") == [part]


@pytest.mark.parametrize(
    "formula",
    [
        "n * 64 + m",
        '"n * 64 + m"',
        "{formula: 'n × 64 + m'}  # 64",
        r'"n \\cdot 64 + m"',
        "|\n        m +\n          n * 64",
    ],
)
def test_rule_files(project, formula):
    report = project.check({**design(PYTHON, formula), "a.py": "def f(n, m):\n    return n * 32 + m\n"})
    assert marked(report, "rules/a.yaml") == ["64"] * ("|" not in formula)


def test_a_name_is_marked_where_the_rule_uses_it(project):
    report = project.check({**design(PYTHON), "a.py": "def f(n, m):\n    return n * 64 + n\n"})
    assert marked(report, "rules/a.yaml") == ["m"]


# The wrong part stands between « and ».
@pytest.mark.parametrize(
    "text",
    [
        "So size = n * «32» + m.",
        "> 1. With 32 lanes, `size = n * «32» + m`.",
        "size = n × ~~32~~ **«32»** + m",
        "size = n × <!-- 32 --> [«32»](b.md#32) + m",
        "size = n &times; <b>«32»</b> + m",
        "其中，ｓｉｚｅ ＝ ｎ × «３２» ＋ ｍ。",
        r"$\text{size} = n \cdot «32» + m \tag{32}$",
        "$$\nsize = m\n  + n \\times «32»\n$$",
        "```\n\tsize = n * /* 32 */ «32» + m  # 32\n```",
        "| name | note | formula |\n|---|---|---|\n| size | n * 32 + m | n * «32» + m |",
        "| n | m | size |\n|---|---|---|\n| 32 | 32 | «32» |",
        "| size | n | m |\n|---|---|---|\n| **«32»** | 32 | 32 |",
        "| note | calculation | result |\n|---|---|---|\n| 8 \\| 8 | 8 × 8 | «8» |",
        "It takes 8 × 8 = «8» steps.",
        "It takes 64 × 64 = «4\u202f000» steps.",
        "It takes 2 × 64 KiB = «**100** KiB».".replace("«**", "**«"),
    ],
)
def test_documents(project, text):
    [(number, line)] = [it for it in enumerate(text.split("\n"), 1) if "«" in it[1]]
    project.write(design(DOCUMENT))
    (project.root / "a.md").write_text(text.replace("«", "").replace("»", "") + "\n", encoding="utf-8")
    place = project.check()["findings"][0]["locations"][0]
    assert place == {"path": "a.md", "line": number, "column": line.index("«") + 1, "end_column": line.index("»")}


@pytest.fixture
def faulty(project):
    return project.write({**design(PYTHON), "a.py": "def f(n, m):\n\t_ = '字😀';\treturn n * 32 + m\n"})


def test_carets_stand_under_the_part_after_tabs_and_wide_characters(faulty):
    first, cached = (faulty.run("check").out for _ in range(2))
    assert "2 | _ = '字😀';    return n * 32 + m\n  | " + " " * 26 + "^^\n" in first
    assert cached == first


def test_sarif_counts_utf16_units_and_annotations_count_characters(faulty):
    [run] = json.loads(faulty.run("check", "--format", "sarif").out)["runs"]
    assert run["columnKind"] == "utf16CodeUnits"
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 24, "endColumn": 26}
    assert "file=a.py,line=2,endLine=2,col=23,endColumn=25," in faulty.run("check", "--format", "github").out


def test_the_page_marks_the_part(faulty):
    assert "return n * <mark>32</mark> + m" in faulty.run("check", "--format", "html").out


@pytest.mark.parametrize("before", [0, 100, 399, 5000])
def test_a_long_line_is_shortened_around_its_span(before):
    line = "a" * before + "32" + "b" * 1000
    quoted = marked_excerpt(Side("code", Span("a.py", 1, before, before + 2), source=line))
    assert len(quoted.text) <= 401
    assert quoted.carets == " " * quoted.text.index("32") + "^^"


def test_a_whole_line_gets_no_carets():
    assert not marked_excerpt(Side("code", Span("a.cpp", 1, 2, 7), source="  x = 1;")).carets


def test_a_span_is_its_line_to_comparisons_and_keeps_its_columns_when_stored():
    span = Span("a.py", 3, 4, 9)
    assert len({span, Span("a.py", 3, 0, 1), Location("a.py", 3)}) == 1
    for copy in (decode(encode(span)), pickle.loads(pickle.dumps(span))):
        assert (*copy, copy.start, copy.end) == ("a.py", 3, 4, 9)
