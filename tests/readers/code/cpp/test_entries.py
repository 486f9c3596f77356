"""`call`, `gives` and `given`."""

from fractions import Fraction

import pytest

from checker.design.errors import InvalidProject
from checker.terms.evaluate import value_at

TILER = """
    #include "base.h"
    struct Shape { uint8_t m = 1, n = 2; };
    class Tiler : public Base {
        static constexpr int kTile = 4;
        Shape shape_;
        const Shape* other_ = nullptr;
        int count_ = 5;
        Tiler(Context* context) : Base(context) {}
        int Tiles() { count_ = shape_.m / kTile; return count_ + shape_.n; }
        int Other() const { return other_->m * 2; }
        int Inherited() const { return cores_ * 2; }
    };
"""


@pytest.mark.parametrize(
    ("source", "call", "expected"),
    [
        ("int f(uint8_t x) { return x; }", "f(a * 100)", 188),
        ("double f(double x) { return x / 2; }", "f(a)", Fraction(7, 2)),
        ("int f(int x, int y = 5) { return x + y; }", "f(a)", 12),
        ("int f(int x, int unused) { return x; }", "f(a)", 7),
        ("int f(int unused, int x) { return x; }", "f(_, a)", 7),
        ("const int a = 1, k = 2; int f(int x) { return x; }", "f(a * k)", 14),
        ("#define a 1\nint f(int x) { return x + a; }", "f(a)", 8),
        ("int a(int x) { return x + 1; }", "a(a)", 8),
        ("template <class T> T f(T x, T y) { return sizeof(T) * x / y; }", "f(a, 2)", 28),
        ("template <int N, class T> T f(T x) { return N * x; }", "f<b, short>(a)", 21),
        ("namespace n { enum E { p, q }; int f(E e) { return e + 1; } }", "f(q)", 2),
        ("struct S { int x, y; }; int f(S s) { return s.x - s.y; }", "f({a, b})", 4),
        ("struct S { int x, y; }; int f(const S* s) { return s->x; }", "f(obj(x=a))", 7),
        ("int f(const Missing& s) { return s.x * s.in.y; }", "f(obj(x=a, in=obj(y=b)))", 21),
        ("int f(Missing* s) { return s->p->x + s->dims[1]; }", "f(obj(p=obj(x=a), dims={1, b}))", 10),
        ("long f(const std::vector<long>& v) { return v[0] * v.back(); }", "f({a, 2, b})", 21),
        ("long f(const long* v) { return v[0] * v[1]; }", "f({a, b})", 21),
        ("#define UP(x, y) (((x) + (y) - 1) / (y))", "UP(a, b)", 3),
        (TILER, "Tiler().Tiles()", 2),
        (TILER, "Tiler::Tiles(obj(shape_=obj(m=a * 40, n=b)))", 9),
        (TILER, "Tiler.Other(obj(other_=obj(m=a)))", 14),
        (TILER, "Tiler::Inherited(obj(cores_=a))", 14),
    ],
)
def test_a_call_passes_its_arguments(value, source, call, expected):
    assert value(source, call) == expected


def test_a_name_may_be_a_keyword_or_in_any_script(value):
    inputs = {"new": "1..9", "行数": "1..9", "lambda": "bool"}
    source = "int f(int x, int y, bool z) { return z ? x * y : 0; }"
    assert value(source, "f(new, 行数, lambda)", inputs=inputs, at={"new": 2, "行数": 3, "lambda": True}) == 6


def test_a_string_stands_for_the_member_that_it_spells(value):
    source = (
        "enum class T { half, wide = 9 }; int f(T t) { switch (t) { case T::half: return 2; case T::wide: return 8; } }"
    )
    assert value(source, "f(t)", inputs={"t": ["half", "wide"]}, at={"t": "wide"}) == 8


def test_an_enum_equals_its_name_and_its_number(project):
    rules = """
        inputs: {n: 0..1}
        quantities:
          word: "'low' if n == 0 else 'high'"
          number: n
        code:
          - {file: m.cpp, call: f(n), gives: {word: result}}
          - {file: m.cpp, call: f(n), gives: {number: result}}
    """
    report = project.check({"rules/r.yaml": rules, "m.cpp": "enum E { low, high }; E f(int n) { return E(n); }"})
    assert report.verdicts("word") == report.verdicts("number") == {"proved"}


def test_obj_leaves_the_other_fields_unknown(read):
    assert read(TILER, "Tiler::Tiles(obj(shape_=obj(m=a)))").unread["x"].given == "shape_.n"


def test_fresh_storage_does_not_have_the_defaults(read):
    assert read("struct S { int n = 1; }; int f(const S& s) { return s.n; }", "f(_)").unread["x"].given == "s.n"


@pytest.mark.parametrize(
    ("body", "gives", "expected"),
    [
        ("int t = a * 2;", "t", 14),
        ("int t = a; t += b;", "t * 2 + a", 27),
        ("a = 1;", "a", 1),
        ("out = a;", "out", 7),
        ("*p = a; p[1] = b;", "*p + p[1]", 10),
        ("s.n = a;", "s.Twice()", 14),
        ("if (a > 3) { int t = a; }", "t", 7),
        ("int t = 1; { int t = 2; }", "t", 1),
        ("int t = 1; { int t = 2; return; }", "t", 2),
        ("for (int i = 0; i < b; i++) { int t = i; }", "t", 2),
        ("int result = 4;", "result", 4),
        ("if (a > 3) return; int t = a;", "t", None),
        ("if (a > 3) return; S t{a};", "t.n", None),
        ("int t; if (a < 3) t = 1;", "t", None),
        ("if (a < 3) s.n = 1;", "s.Twice()", None),
        ("auto* d = Get(); d->n = a; d->n = b; Flush(d); d = Other();", "d->n", 3),
        ("S* d = Get(); d->n = a * 40; out = d->n + 1;", "out", 25),
        ("S* d = Get(); d->n = a * 40; Flush(d);", "d->n", 24),
        ("Missing d; if (a < 3) d.n = 1;", "d.n", None),
    ],
)
def test_gives_reads_the_scope_as_the_function_returns(value, body, gives, expected):
    source = "struct S { uint8_t n; int Twice() const { return 2 * n; } }; void f(int a, int b, int& out, int* p, S& s)"
    assert value(f"{source} {{ {body} }}", gives=gives) == expected


def test_gives_sees_a_constructor_s_members(value):
    assert value("class C { int n_; C(int n) : n_(n + 1) {} };", "C(a)", "n_") == 8


def test_a_value_that_is_never_assigned_is_unread_with_the_nearest_name(read):
    reading = read("void f(int a, int b, int& out) { int tiles = a; }", gives={"x": "out", "y": "tile"})
    assert "never assigned" in reading.unread["x"].reason
    assert "did you mean `tiles`" in reading.unread["y"].reason


def test_constants_are_found_at_their_lines(read):
    source = "#define UB (2 * 1024)\nnamespace n { struct S { static const int k = UB / 2; };\nenum { e = 3 }; }"
    reading = read(source, None, {"x": "UB", "y": "n::S::k", "z": "int(e)"})
    assert {name: (value_at(it.value, {}), it.at.line) for name, it in reading.claims.items()} == {
        "x": (2048, 1),
        "y": (1024, 2),
        "z": (3, 3),
    }


@pytest.mark.parametrize(
    ("source", "given", "expected"),
    [
        ("long f() { return ctx -> Get( 1 /* axis */ ) * 2; }", {"ctx->Get(1)": "a"}, 14),
        ("long f() { return (cfg).n - 8; }", {"cfg.n": "a"}, -1),
        ("struct C { unsigned n; } cfg; long f() { return cfg.n - 8; }", {"cfg.n": "a"}, 2**32 - 1),
        ("uint8_t Get(); long f() { return Get(); }", {"Get()": "a * 40"}, 24),
        ("#define N 4U\nlong f() { return N - 8; }", {"N": "a"}, 2**32 - 1),
        ("const int k = 4, twice = 2 * k; long f() { return twice; }", {"k": "a"}, 14),
        ("long f() { int n = 1; Log(n); Get(n); return n; }", {"Get(n)": "0"}, 1),
        ("long f() { int n = 1; t.set(n); t.set(n + 1); return n; }", {"t.set": "0"}, 1),
        (
            "template <class T> T g(T x, T y) { return x - y; } long f() { return g(Get(), 8u); }",
            {"Get()": "a"},
            2**32 - 1,
        ),
        ("long f() { int n; Get(n); n += 1; return n; }", {"n": "a"}, 8),
        ("long f() { struct { int n = 1; } s; return s.n + n; }", {"n": "a"}, 8),
        ("double f() { return rate / 2; }", {"rate": "a / 2"}, Fraction(7, 4)),
        ("Status g() { return OK; } int f() { return g() == OK ? 1 : 2; }", {"OK": "0"}, 1),
        ("int f() { CHECK_NULL(p); return 5; }", {"CHECK_NULL": "0"}, 5),
        ("int f() { CHECK_IF(!p, return -1); return 5; }", {"CHECK_IF": "0"}, 5),
    ],
)
def test_given_sets_an_expression_wherever_it_is_read(read, source, given, expected):
    reading = read(source, "f()", given=given)
    assert (reading.unread, reading.unused_given) == ({}, ())
    assert value_at(reading.values["x"], {"a": 7}) == expected


@pytest.mark.parametrize("key", ["in_.n", "this->in_.n"])
def test_a_member_is_given_with_or_without_this(value, key):
    source = "struct C { struct { int n = 0; } in_; int G() { return in_.n + this->in_.n; } };"
    assert value(source, "C().G()", given={key: "a"}) == 14


def test_a_parameter_is_not_the_member_that_it_hides(value):
    assert value("struct C { int n; int G(int n) { return this->n - n; } };", "C().G(b)", given={"this->n": "a"}) == 4


@pytest.mark.parametrize("constructor", ["", "C();"])
def test_a_member_that_nothing_sets_is_unknown(read, value, constructor):
    source = (
        f"class C {{ {constructor} int n_, out_; int G() {{ return n_; }} void H(int a) {{ if (a < 3) out_ = a; }} }};"
    )
    assert read(source, "C().G()").unread["x"].given == "n_"
    assert value(source, "C().H(a)", "out_") is None


def test_a_key_that_matches_nothing_is_reported_but_one_on_a_dead_path_is_not(read):
    reading = read("int f() { return false ? cfg.dead : 1; }", "f()", given={"cfg.dead": "a", "cfg.absent": "a"})
    assert [key.text for key in reading.unused_given] == ["cfg.absent"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("n::Tile(a)", "did you mean `n::Tiles`"),
        ("Tile(a)", "did you mean `Tiles`"),
        ("m::Tiles(a)", "did you mean `n::Tiles`"),
        ("C().Gett()", "did you mean `Get`"),
        ("D().Get()", "no function `D`"),
        ("T().Get()", "as in `T<N>`"),
        ("n::Tiles(a, b)", "takes at most 1"),
        ("n::Tiles(rows)", "`rows` is declared neither"),
        ("n::Tiles(a", "not a C\\+\\+ expression"),
    ],
)
def test_a_call_of_nothing_is_invalid(read, call, message):
    with pytest.raises(InvalidProject, match=f"r.yaml:1: .*{message}"):
        read(
            "namespace n { int Tiles(int x) { return x; } } struct C { int Get(); }; template <int N> struct T {};",
            call,
        )


HALF = "struct Half { float x; Half(float x) : x(x) {} }; namespace std { inline int ceil(Half h) { return -1; } }"


@pytest.mark.parametrize(("call", "expected"), [("std::ceil(a / 2.0)", 4), ("std::ceil(Half(a))", -1)])
def test_an_overload_that_is_added_to_std_does_not_hide_the_library_s(value, call, expected):
    assert value(f"{HALF} long f(long a, long b) {{ return {call}; }}") == expected


def test_one_that_takes_a_number_is_not_chosen_over_the_library_s(read):
    added = "namespace std { inline int ceil(char) { return -1; } }"
    assert "x" in read(f"{added} long f(long a, long b) {{ return std::ceil(a / 2.0); }}").unread
