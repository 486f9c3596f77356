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
def test_what_is_declared_under_an_undecided_if_is_unread(read, declarations):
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
def test_what_runs_under_an_undecided_if_is_unread(read, body):
    reading = read(f'#include "gone.h"\nint f(int a, int b) {{\n{body}\n}}')
    assert reading.unread["x"].given == "FAST"
    assert not reading.failures


def test_logging_under_an_undecided_if_does_not_matter(value):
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


def chosen_by(test, before=""):
    return f"{before}\n#if {test}\n#define K 1\n#else\n#define K 0\n#endif\nint f(int a, int b) {{ return K; }}"


@pytest.mark.parametrize(
    "test",
    [
        "__linux__ && defined __x86_64__ && __GNUC__ >= 5 && __cplusplus == 201703L",
        "__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __SIZEOF_POINTER__ == 8 && __INT_MAX__ == 2147483647",
        "defined(__has_include) && __has_include(<optional>)",
        "!defined(_MSC_VER) && !__CUDA_ARCH__ && !defined(_WIN32) && !defined(__aarch64__) && !__clang__",
        "0xffffffffffffffff > 0 && (1 ? -1 : 0u) > 0",
        "HAS_EMPTY",
    ],
)
def test_a_test_is_decided_as_gxx_decides_it_even_after_a_missing_header(value, test):
    assert value(chosen_by(test, '#include "gone.h"\n#define EMPTY\n#define HAS_EMPTY defined(EMPTY)')) == 1


def test_given_overrides_a_macro_of_the_compiler(value):
    assert value(chosen_by("defined(__linux__)"), given={"__linux__": "False"}) == 0
    assert value(chosen_by("__CUDA_ARCH__ >= 800"), given={"__CUDA_ARCH__": "900"}) == 1


def test_c_has_its_own_macros(value):
    assert value(chosen_by("!defined(__cplusplus) && __STDC_VERSION__ >= 201112L"), file="m.c") == 1


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (
            chosen_by("PATH_MAX > 260", "#include <limits.h>\n#ifndef PATH_MAX\n#define PATH_MAX 260\n#endif"),
            "PATH_MAX",
        ),
        (chosen_by("defined(__FLT16_MAX__)"), "__FLT16_MAX__"),
        (chosen_by("ARCH == 2", '#ifndef ARCH\n#error "pass -DARCH"\n#endif'), "ARCH"),
        (
            '#include "gone.h"\nconst int K = 1;\n#if FAST\n#define K 2\n#endif\nint f(int a, int b) { return K; }',
            "FAST",
        ),
    ],
    ids=["system", "compiler", "error", "hides a variable"],
)
def test_a_name_that_something_else_may_define_is_not_guessed(read, source, name):
    assert read(source).unread["x"].given == name


def test_a_default_that_is_used_after_a_missing_header_is_listed(read):
    defaults = "#ifndef TILE\n#define TILE 4\n#endif\n#ifndef OTHER\n#define OTHER 4\n#endif\n"
    source = defaults + "int f(int a, int b) { return TILE; }"
    assert [(it.at.line, "`TILE`" in it.text) for it in read('#include "gone.h"\n' + source).assumes] == [(2, True)]
    assert not read(source).assumes


def test_a_macro_is_pushed_and_popped(value):
    source = '#define K 1\n#pragma push_macro("K")\n#undef K\n#define K 2\nconst int j = K;\n#pragma pop_macro("K")\n'
    assert value(source + "int f(int a, int b) { return 10 * K + j; }") == 12


def test_a_comment_goes_on_after_a_backslash_and_a_space(value):
    assert value("int f(int a, int b) { // in c:\\ \na = 0;\nreturn a; }") == 7


def test_angle_brackets_do_not_look_beside_the_file(value):
    files = {"src/k.h": "#define K 1", "inc/k.h": "#define K 2"}
    assert (
        value("#include <k.h>\nint f(int a, int b) { return K; }", file="src/m.cpp", files=files, search=["inc"]) == 2
    )


def test_include_next_goes_on_searching(value):
    files = {"one/k.h": "#include_next <k.h>\n#ifndef K\n#define K 1\n#endif", "two/k.h": "#define K 2"}
    assert value("#include <k.h>\nint f(int a, int b) { return K; }", files=files, search=["one", "two"]) == 2


def test_guarded_headers_that_include_each_other_end_under_any_undecided_if(value):
    files = {f"{a}.h": f'#ifndef {a}_H\n#define {a}_H\n#include "{b}.h"\n#endif' for a, b in ("pq", "qp")}
    source = '#include "gone.h"\n' + '#ifdef FAST\n#include "p.h"\n#endif\n' * 2
    assert value(source + "int f(int a, int b) { return a; }", files=files) == 7
