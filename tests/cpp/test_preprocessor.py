"""Includes, macros and `#if`."""

import pytest

from checker.terms.evaluate import value_at

GUARDED = """
    #include "{header}"
    int f(int a, int b) {{
        int x = a;
    {test}
        x = b;
    #endif
        return x;
    }}
"""


@pytest.mark.parametrize("test", ["#if FAST", "#ifdef FAST", "#if defined(FAST) && FAST > 0"])
def test_an_undefined_name_is_zero_until_a_header_is_missing(read, value, test):
    source = GUARDED.format(header="config.h", test=test)
    why = read(source).unread["x"]
    assert (why.at.line, why.given) == (4, "FAST")
    assert value(source, given={"FAST": "1"}) == 3
    assert value(source, given={"FAST": "False"}) == 7
    assert value(source, files={"config.h": "#include <cstdint>"}) == 7


def test_an_if_may_follow_an_input(read):
    reading = read(GUARDED.format(header="gone.h", test="#if LEVEL > 2"), given={"LEVEL": "b"})
    assert [value_at(reading.values["x"], {"a": 7, "b": b}) for b in (2, 3)] == [7, 3]
    assert not reading.unused_given


def test_guards_and_defaults_are_read_after_a_missing_header(value):
    header = "#ifndef K_H\n#define K_H\n#ifndef TILE\n#define TILE 4\n#endif\nconst int k = TILE;\n#endif"
    source = '#include "gone.h"\n#include "k.h"\n#include "k.h"\nint f(int a, int b) { return k * a; }'
    assert value(source, files={"k.h": header}) == 28
    assert value(source, files={"k.h": header}, given={"TILE": "b"}) == 21


@pytest.mark.parametrize(
    "declarations",
    [
        "#if FAST\n#define K 1\n#else\n#define K 2\n#endif",
        "#if FAST\nconst int K = 1;\n#else\nconst int K = 2;\n#endif",
        "#define K 1\n#ifdef FAST\n#undef K\n#define K 2\n#endif",
        "#if FAST\nusing T = char;\n#else\nusing T = int;\n#endif\nconst int K = sizeof(T);",
        "enum { J,\n#if FAST\nL,\n#endif\nK };",
        "#if FAST\nint G() { return 1; }\n#else\nint G() { return 2; }\n#endif\nconst int K = G();",
        "#if FAST\n#define INNER 1\n#endif\n#ifdef INNER\nconst int K = 1;\n#else\nconst int K = 2;\n#endif",
    ],
    ids=range(7),
)
def test_what_is_declared_in_doubt_is_unread(read, declarations):
    assert read(f'#include "gone.h"\n{declarations}\nint f(int a, int b) {{ return K; }}').unread["x"].given == "FAST"


@pytest.mark.parametrize(
    "body",
    [
        "#if FAST\nreturn 1;\n#else\nreturn 2;\n#endif",
        "#if FAST\nint k = 1;\n#else\nint k = 2;\n#endif\nreturn k;",
        "return a\n#if FAST\n+ 1\n#endif\n;",
        "#if FAST\nif (a > 3)\n#endif\na = 0;\nreturn a;",
        "#if FAST\nif (a > 3) {\n#else\nif (a > 4) {\n#endif\na = 0; }\nreturn a;",
        "if (a > 3) a = 0;\n#if FAST\nelse a = 1;\n#endif\nreturn a;",
        "switch (a) {\n#if FAST\ncase 1:\n#endif\ncase 2: return 0; }\nreturn 1;",
        "#if FAST\n#define BUMP(x) x += 1\n#else\n#define BUMP(x)\n#endif\nBUMP(a); return a;",
        "#if FAST\n#define LEAVE return 0\n#else\n#define LEAVE\n#endif\nLEAVE; return a;",
    ],
    ids=range(9),
)
def test_what_runs_in_doubt_is_unread(read, body):
    reading = read(f'#include "gone.h"\nint f(int a, int b) {{\n{body}\n}}')
    assert reading.unread["x"].given == "FAST"
    assert not reading.failures


def test_logging_in_doubt_does_not_matter(value):
    assert value('#include "gone.h"\nint f(int a, int b) {\n#ifdef VERBOSE\nprintf("%d", a);\n#endif\nreturn a; }') == 7


def test_includes_are_found_beside_then_by_search_then_by_their_ending(value):
    source = '#include "x/k.h"\nint f(int a, int b) { return K; }'
    assert value(source, file="src/m.cpp", files={"far/x/k.h": "#define K 1"}) == 1
    assert value(source, file="src/m.cpp", files={"inc/x/k.h": "#define K 2"}, search=["inc"]) == 2
    assert value(source, file="src/m.cpp", files={"src/x/k.h": "#define K 3"}, search=["inc"]) == 3


def test_a_file_as_windows_saves_it_reads_the_same(value):
    assert value("\ufeff#define K(x) \\\r\n  (x + 1) // 注释\r\nint f(int a, int b) {\r\n\treturn K(a);\r\n}") == 8


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ('#include "m.cpp"', "includes nest"),
        ("#define A0 x\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40)) + "A40", "macros expand"),
    ],
    ids=["includes", "macros"],
)
def test_past_a_limit_the_value_is_unread(read, monkeypatch, source, limit):
    monkeypatch.setattr("checker.readers.code.cpp.source.macros.MAX_EXPANDED_TOKENS", 1000)
    assert limit in read(source).unread["x"].reason
