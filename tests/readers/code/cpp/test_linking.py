"""Functions and variables that another source file defines, and the flags of `compile_commands.json`."""

import json

import pytest

from checker.design.errors import InvalidProject
from checker.terms.evaluate import value_at

CALLER = '#include "lib.h"\nlong f(long a, long b) { %s }'


def linked(header, source, body, before="", **others):
    files = {"lib.h": f"#pragma once\n{header}", "lib.cpp": f'#include "lib.h"\n{source}'}
    files |= {f"{name}.cpp": f'#include "lib.h"\n{text}' for name, text in others.items()}
    return {"source": f'#include "lib.h"\n{before}\nlong f(long a, long b) {{ {body} }}', "files": files}


PROGRAMS = {
    "own statics and macros": (
        linked(
            "long G(long x);",
            "#define K 100\nstatic long H(long x) { return x * K; }\nnamespace { const int kN = 2; }\n"
            "long G(long x) { return H(x) + kN; }",
            "return G(a) + H(b) + kN;",
            "#define K 10\nstatic long H(long x) { return x * K; }\nnamespace { const int kN = 5; }",
        ),
        737,
    ),
    "a method sees its own file": (
        linked(
            "namespace n { struct S { S(long x); long Get(long y = 4) const; long v; }; }",
            "namespace n { static const int kN = 2; S::S(long x) : v(x * kN) {}"
            "long S::Get(long y) const { return v + y * kN; } }",
            "return n::S(a).Get() + n::kN;",
            "namespace n { static const int kN = 1000; }",
        ),
        1022,
    ),
    "overloads": (
        linked(
            "long G(int x); long G(long x);",
            "long G(int x) { return 1; }",
            "return G(1) + 10 * G(a);",
            more="long G(long x) { return 2; }",
        ),
        21,
    ),
    "one variable for all files": (
        linked(
            "extern long g; void Bump(); struct C { static long n; }; inline long h = 1;",
            "long g = 5; long C::n = 2; void Bump() { g += 1; C::n *= 2; h += 1; }",
            "g += a; C::n += 1; h += 1; Bump(); return g * 100 + C::n * 10 + h;",
        ),
        1363,
    ),
    "a static of a header in each": (
        linked("static long s = 1; long Get();", "long Get() { return s; }", "s = a; return Get() + 10 * s;"),
        71,
    ),
    "a constant table": (linked("extern const int kT[2];", "const int kT[2] = {4, 9};", "return kT[1] * a;"), 63),
    "virtual": (
        linked(
            "struct B { virtual long N() const; long Twice() const { return 2 * N(); } };"
            "struct D : B { long N() const override; };",
            "long B::N() const { return 1; } long D::N() const { return 21; }",
            "D d; const B& r = d; return r.Twice();",
        ),
        42,
    ),
    "calling back": (
        linked(
            "long G(long); long Back(long);",
            "long G(long x) { return Back(x) + 1; }",
            "return G(a);",
            "long Back(long x) { return 3 * x; }",
        ),
        22,
    ),
    "enums, unnamed structs and templates": (
        linked(
            "enum class E { A, B }; typedef struct { long v; } P; template <class T> struct W { T v; };\n"
            "long G(E e, const P& p, W<int> w); template <class T> T Twice(T x);",
            "long G(E e, const P& p, W<int> w) { return e == E::B ? p.v + w.v : 0; }\n"
            "template <class T> T Twice(T x) { return 2 * x; } template long Twice<long>(long);",
            "return Twice(G(E::B, P{a}, W<int>{2}));",
        ),
        18,
    ),
    "an operator and a destructor": (
        linked(
            "struct S { long* p; ~S(); long operator()(long x) const; };",
            "S::~S() { *p += 1; } long S::operator()(long x) const { return x * 2; }",
            "long n = 0; { S s{&n}; n = s(a); } return n;",
        ),
        15,
    ),
    "namesakes": (
        linked(
            "namespace n { long G(long); }",
            "namespace n { long G(long x) { return x; } }",
            "return n::G(a);",
            one="long G(long x) { return 0; } namespace o { long G(long x) { return 0; } }",
            two="namespace n { namespace { long G(long x) { return 0; } } }",
        ),
        7,
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_another_source_file_is_read(value, name):
    program, expected = PROGRAMS[name]
    assert value(**program) == expected


def test_the_called_function_may_be_the_one_in_another_file(value):
    files = {"lib.cpp": '#include "lib.h"\nlong f(long x, long y) { long n = Sdk(); long t = x * n; return t + y; }'}
    assert value("long f(long, long);", file="lib.h", files=files, gives="t", given={"n": 2}) == 14


def test_given_sets_the_macros_of_the_other_file(value):
    program = linked("long G();", "long G() {\n#if FAST\nreturn 1;\n#else\nreturn 2;\n#endif\n}", "return G();")
    inputs = {"a": "0..40", "b": "0..1"}
    assert [value(**program, inputs=inputs, given={"FAST": "b"}, at={"a": 0, "b": b}) for b in (0, 1)] == [2, 1]


def test_a_static_function_is_not_looked_for(read):
    assert read(**linked("static long G(long);", "static long G(long x) { return x; }", "return G(a);")).unread


def test_an_earlier_unread_call_may_have_changed_the_other_file(read):
    source = "static long n = 1; long Get() { return n; } void Set() { n = 2; }"
    assert read(**linked('#include "sdk.h"\nlong Get();', source, "Set(); return Get();")).unread


def project_of(files, **entry):
    code = {"file": "m.cpp", "call": "f(a, 0)", "gives": {"x": "result"}, **entry}
    return {
        "rules/r.yaml": json.dumps({"inputs": {"a": "1..9"}, "quantities": {"x": "2 * a"}, "code": [code]}),
        **files,
    }


BODIES = {"m.cpp": CALLER % "return G(a);", "lib.h": "long G(long);", "one.cpp": "long G(long x) { return 2 * x; }"}


def test_bodies_that_agree_are_proved(project):
    report = project.check(project_of(BODIES | {"two.cpp": "long G(long x) { return x + x; }"}))
    assert (report.alarms, report.verdicts("x")) == ([], {"proved"})


def test_bodies_that_differ_are_listed(project):
    (finding,) = project.check(project_of(BODIES | {"two.cpp": "long G(long x) { return 3 * x; }"}))["findings"]
    assert finding["kind"] == "unchecked"
    assert "`one.cpp` or `two.cpp`" in finding["message"]


def test_the_build_chooses_between_bodies(project):
    database = json.dumps([{"directory": ".", "file": "one.cpp", "command": "c++ -c one.cpp"}])
    files = BODIES | {"two.cpp": "long G(long x) { return 3 * x; }", "compile_commands.json": database}
    assert project.check(project_of(files)).verdicts("x") == {"proved"}


def test_a_mock_proves_nothing(project):
    files = {name.replace("one", "tests/one"): text for name, text in BODIES.items()}
    assert [it["kind"] for it in project.check(project_of(files))["findings"]] == ["unchecked"]


FLAGGED = (
    '#include "chip.h"\n#ifdef OFF\n#error\n#endif\nlong f(long a, long b) { return a * kTile + SCALE(EXTRA) + ON; }'
)
CHIPS = {"x/chip.h": "const int kTile = 10;", "y z/chip.h": "const int kTile = 20;"}
OPTIONS = ["-DEXTRA=(1 + 1)", "-D", "ON", "-DSCALE(n)=n*100", "-DOFF", "-UOFF", "-I/usr/include"]


@pytest.mark.parametrize(
    ("database", "entry"),
    [
        ("compile_commands.json", {"directory": ".", "file": "m.cpp", "arguments": ["c++", "-I", "y z", *OPTIONS]}),
        (
            "build/compile_commands.json",
            {"directory": ".", "file": "../m.cpp", "arguments": ["-isystem../y z", *OPTIONS]},
        ),
        ("build/compile_commands.json", {"directory": "..", "file": "m.cpp", "arguments": ["-Iy z", *OPTIONS]}),
        (
            "compile_commands.json",
            {
                "directory": "/ci/checkout/build",
                "file": "/ci/checkout/m.cpp",
                "command": "c++ -I\"/ci/checkout/y z\" -DEXTRA=2 -DON '-DSCALE(n)=n*100' -c /ci/checkout/m.cpp",
            },
        ),
    ],
)
def test_compile_commands_supply_folders_and_macros(value, database, entry):
    assert value(FLAGGED, files={**CHIPS, database: json.dumps([entry])}) == 341


def test_given_and_search_come_before_compile_commands(value):
    database = json.dumps([{"directory": ".", "file": "m.cpp", "arguments": ["-Iy z", *OPTIONS]}])
    assert value(FLAGGED, files={**CHIPS, "compile_commands.json": database}, search=["x"], given={"ON": 5}) == 275


def test_a_header_is_read_with_the_flags_of_the_file_that_includes_it(value):
    database = json.dumps([{"directory": ".", "file": f"{n}.cpp", "command": f"c++ -DN={n}"} for n in (2, 3)])
    files = {"2.cpp": "", "3.cpp": '#include "m.h"', "compile_commands.json": database}
    assert value("long f(long a, long b) { return N * a; }", file="m.h", files=files) == 21


def test_two_commands_for_one_file_are_candidates(project):
    database = json.dumps([{"directory": ".", "file": "m.cpp", "command": f"c++ -DN={n}"} for n in (2, 3)])
    files = {"m.cpp": "long f(long a, long b) { return N * a; }", "compile_commands.json": database}
    assert [it["kind"] for it in project.check(project_of(files))["findings"]] == ["unchecked"]


@pytest.mark.parametrize("text", ["[{", "{}", "[1]", '[{"file": "m.cpp"}]', '[{"file": "m.cpp", "command": "c++ \'"}]'])
def test_a_broken_database_is_an_error(read, text):
    with pytest.raises(InvalidProject, match=r"compile_commands\.json:1"):
        read("long f(long a, long b) { return a; }", files={"compile_commands.json": text})


OPTED = '#include "sdk.h"\n#ifndef BARE\n#define TILE 16\n#endif\nlong f(long a, long b) { return a * TILE; }'


def test_a_macro_under_an_opt_out_is_assumed(read):
    reading = read(OPTED)
    assert value_at(reading.values["x"], {"a": 2, "b": 1}) == 32
    assert [(it.at.line, "`BARE`" in it.text) for it in reading.assumes] == [(3, True)]


@pytest.mark.parametrize("other", ["#define TILE 8", "#define BARE"])
def test_it_is_not_assumed_if_the_project_has_another_definition(read, other):
    assert read(OPTED, files={"other.h": other}).unread["x"].given == "BARE"


def test_an_initializer_that_nothing_needs_is_not_run(value):
    source = """
        long Spin(long n) { return n < 2 ? 1 : Spin(n - 1) + Spin(n - 2); }
        long unused = Spin(40);
        long table = Spin(40);
        long other = 3;
        long f(long a, long b) { return a * other; }
    """
    assert value(source) == 21
