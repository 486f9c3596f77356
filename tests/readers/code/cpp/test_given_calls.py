"""Keys of `given` that are calls: their parameters, their literal arguments, what they are about, and their values."""

import pytest

from checker.design.errors import InvalidProject

SDK = '#include "sdk.h"\n'


def function(body, before="", parameters=""):
    return f"{SDK}{before}\nlong f(long a, long b{parameters}) {{ {body} }}"


@pytest.mark.parametrize(
    ("body", "given", "expected"),
    [
        ("return sdk::Up(a, 2) * 10 + sdk::Up(sdk::Up(a * 9, b), 4);", {"sdk::Up(p, q)": "ceil(p / q)"}, 46),
        ("long n = a; long r = sdk::Twice(n++); return r * 100 + n;", {"sdk::Twice(p)": "2 * p"}, 1408),
        ("long n = a; long r = sdk::Get(n++); return r * 100 + n;", {"sdk::Get(n++)": 1}, 108),
        ("return sdk::Size(dev, a);", {"sdk::Size(_, n)": "n + b"}, 10),
        ("return Dim(0) * 10 + Dim(b - 2);", {"Dim(0)": 4, "Dim(i)": "i + 1"}, 42),
        ("return s.Dim(a > 5 ? 1 : 0);", {"s.Dim(0)": 4, "s.Dim(1)": 5}, 5),
        ("const int kX = 1; return ctx->In(kX)->Dim(0x0u);", {"ctx->In(0)->Dim(0)": 4, "ctx->In(1)->Dim(0)": 5}, 5),
        ('const char* k = "l2"; return Res(k);', {'Res("l1")': 1, 'Res("l2")': 2}, 2),
        ("auto d = Desc(); return d.rows * 10 + d.inner.cols;", {"Desc()": "obj(rows=a, inner=obj(cols=b))"}, 73),
        ("auto* d = Desc(); if (d == nullptr) return 0; return d->rows;", {"Desc()": "obj(rows=a)"}, 7),
        ("auto d = Desc(); if (!d) return 0; return d->rows;", {"Desc()": "obj(rows=a)"}, 7),
        ("sdk::Info d = Desc(); return d.rows;", {"Desc()": "obj(rows=a)"}, 7),
        ("struct P { int r; }; P p = Desc(); const P* q = Desc(); return p.r + q->r;", {"Desc()": "obj(r=a)"}, 14),
        ("auto [r, c] = Pair(); return r * 10 + c;", {"Pair()": "(a, b)"}, 73),
        ("return Pair().first;", {"Pair()": "(a, b)"}, 7),
        ("long n = Dims().size(); for (auto d : Dims()) n *= d; return n + Dims()[1];", {"Dims()": "[a, b]"}, 45),
        ("std::vector<int> v = Dims(); return v.back();", {"Dims()": "[a, b]"}, 3),
        ("auto* p = Bias(); return p == nullptr ? 1 : 2;", {"Bias()": "None"}, 1),
        ('return Config().model.layers + Config()["sizes"][1];', {"Config()": 'load("c.json")'}, 38),
    ],
)
def test_a_key_gives_its_value(value, body, given, expected):
    files = {"c.json": '{"model": {"layers": 32}, "sizes": [5, 6]}'}
    assert value(function(body), given=given, files=files) == expected


@pytest.mark.parametrize(
    ("parameter", "body", "written", "expected"),
    [
        ("const P& p", "return p.r * 10 + p.c;", "obj(r=a, c=b)", 73),
        ("P p", "p.r += 1; return p.r;", "obj(r=a)", 8),
        ("const P* p", "return p ? p->c : 0;", "obj(c=b)", 3),
        ("const P* p", "return p ? 1 : 0;", "None", 0),
        ("const P* p", "return p ? 1 : 0;", "a > 5", 1),
        ("const std::vector<long>& p", "return p.size() * p[0];", "[a, b, 1]", 21),
        ("const int* p", "return p[1];", "[a, b]", 3),
        ("std::pair<int, int> p", "return p.second;", "(a, b)", 3),
        ("const sdk::Desc& p", "return p.rows;", "obj(rows=a)", 7),
    ],
)
def test_storage_takes_an_object_or_a_list(value, parameter, body, written, expected):
    source = function(body, "struct P { int r, c; };", f", {parameter}")
    assert value(source, given={"p": written}) == expected


def test_an_argument_that_fits_no_key_is_unread(read):
    assert (
        read(function("return s.Dim(b - 1);"), given={"s.Dim(0)": 4, "s.Dim(1)": 5}).unread["x"].given == "s.Dim(b - 1)"
    )


SHAPES = ", const sdk::Shape& s, const sdk::Shape& other"


@pytest.mark.parametrize(
    "helper",
    [
        "const sdk::Shape& s) { return s.Dim(0)",
        "sdk::Shape s) { return s.Dim(0)",
        "const sdk::Shape& t) { return t.Dim(0)",
    ],
)
def test_a_key_follows_its_object_and_no_other(read, value, helper):
    before = f"long W({helper}; }}"
    assert value(function("return W(s) + s.Dim(0);", before, SHAPES), given={"s.Dim(0)": "a"}) == 14
    assert read(function("return W(other) + s.Dim(0);", before, SHAPES), given={"s.Dim(0)": "a"}).unread


def test_the_other_object_has_a_key_of_its_own(read, value):
    source = function("return W(s) * 10 + W(other);", "long W(const sdk::Shape& s) { return s.Dim(0); }", SHAPES)
    assert read(source, given={"s.Dim(0)": "a"}).unread["x"].given == "other.Dim(0)"
    assert value(source, given={"s.Dim(0)": "a", "other.Dim(0)": "b"}) == 73


def test_two_objects_that_are_got_in_one_way_are_one(read, value):
    before = "long W(sdk::Ctx* c, int i) { auto d = c->Desc(i); return d->Rows(); }"
    assert value(function("return W(c, 0) + W(c, 0);", before, ", sdk::Ctx* c"), given={"d->Rows()": "a"}) == 14
    assert read(function("return W(c, 0) + W(c, 1);", before, ", sdk::Ctx* c"), given={"d->Rows()": "a"}).unread


@pytest.mark.parametrize(
    "before",
    [
        "namespace n { long Size() { return 5; } long G() { return Size(); } } using n::G;",
        "struct S { long Size() { return 5; } long G() { return Size(); } }; long G() { return S().G(); }",
        "long G() { auto Size = [] { return 5; }; return Size(); }",
    ],
)
@pytest.mark.parametrize("own", ["", "long Size();"])
def test_another_function_of_that_spelling_is_left_alone(value, before, own):
    assert value(function("return G() * 10 + Size();", f"{before}\n{own}"), given={"Size()": "a"}) == 57


def test_a_method_of_another_object_is_left_alone(value):
    source = """struct S {
        long n;
        long Size() const { return n; }
        long Twice() const { return 2 * Size(); }
        long Run() { S other{5}; return other.Twice() * 100 + Twice(); }
    };"""
    assert value(source, call="S().Run()", given={"Size()": "a"}) == 1014


@pytest.mark.parametrize("statement", ['LOGD("%d", Next(n));', "VLOG(3) << Next(n);"])
def test_a_logging_macro_may_skip_a_call_in_its_arguments(read, value, statement):
    before = "long Next(long& n) { return ++n; }"
    assert "may skip" in read(function(f"long n = a; {statement} return n;", before)).unread["x"].reason
    assert value(function(f"long n = a; {statement} return a;", before)) == 7


@pytest.mark.parametrize(
    ("source", "entry", "expected"),
    [
        (
            "long g(unsigned char x) { long t = x; return t; }",
            {"call": "static_cast<int>(g((unsigned char)a)) + b"},
            10,
        ),
        ("long g(long x) { long t = x * 2; return 0; }", {"call": "(int)g(a)", "gives": "t"}, 14),
        ("long g(long x) { return x; }", {"call": "a * g(b) + int(g(a))"}, 28),
        (
            "struct F { long k; long operator()(long x) { return x * k; } };",
            {"call": "F()(a)", "given": {"k": "b"}},
            21,
        ),
        ("struct F { long k; long operator()(long x) { return x * k; } };", {"call": "F{b}(a)"}, 21),
        ("struct T { T(int x) : n(x + 1) {} int n; };", {"call": "T(a)", "gives": "n"}, 8),
        ("struct T { int m, n; };", {"call": "T{a, b}", "gives": "result.n"}, 3),
        ("void g(unsigned& x, int y) { x *= y; }", {"call": "g(a, b)", "gives": "x"}, 21),
        ("void g(unsigned* x, int y) { *x *= y; }", {"call": "g(&a, b)", "gives": "*x"}, 21),
        ("auto g = [](long x) { return x + 1; };", {"call": "g(a)"}, 8),
        ("void g(int& x) { x += 1; }", {"setup": "int n = a * b;", "call": "g(n)", "gives": "n"}, 22),
        ("void g(int& x) { x += 1; }", {"setup": "int a = a;", "call": "g(a)", "gives": "x"}, 8),
        ("int tile = 1; long g() { return tile; }", {"setup": "tile = a", "call": "g()"}, 7),
        ("int tile = 1;", {"setup": ["int n = a", "n += b"], "call": None, "gives": "n"}, 10),
        (
            "struct M { M(int x) : n(x) {} void Shard(int w) { n /= w; }"
            "long Get(int y) { return n * y * k; } int n, k; };",
            {"setup": "M m(a * 6); m.Shard(b);", "call": "m.Get(2)", "given": {"k": 10}},
            280,
        ),
        ("struct C { int n; double r; }; long g(const C& c) { return c.n * c.r; }", {"call": 'g(load("c.json"))'}, 16),
        (
            "struct C { int n; std::vector<int> v; }; long g(C c, int m) { return c.n + c.v[1] + m; }",
            {"setup": 'auto all = load("c.json"); C c = all; c.n += a;', "call": 'g(c, all["v"][0] * all.n)'},
            205,
        ),
        ("long load(const char*) { return 4; }", {"call": 'load("c.json")'}, 4),
    ],
)
def test_call_and_setup(value, source, entry, expected):
    assert value(source, files={"c.json": '{"n": 32, "r": 0.5, "v": [5, 6]}'}, **entry) == expected


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("int x = ;", "not a sequence"),
        ("} void h() {", "not a sequence"),
        ('auto c = load("none.json");', "no file"),
        ("auto c = load(a);", "one path"),
        ('int n = load("c.json").rwos;', "did you mean `rows`"),
    ],
)
def test_a_wrong_setup_is_an_error(read, setup, message):
    with pytest.raises(InvalidProject, match=message):
        read("long f(long a, long b) { return a; }", setup=setup, files={"c.json": '{"rows": 1}'})


def test_a_stub_is_included_first_in_every_file(value):
    files = {"s.h": "#define UP(x) (x + 1)\nconst int kN = 2;", "g.cpp": "long G(long x) { return UP(x) * kN; }"}
    assert value(function("return G(a) + UP(b);", "long G(long);"), stubs=["s.h"], files=files) == 20


@pytest.mark.parametrize("source", ["Junk() < 5 ? b : 2", "Junk() * 2", "(Junk(), b) + Junk()", "Junk(b) ? b : b"])
def test_a_write_that_computes_with_an_unread_value_takes_effect(read, source):
    code = f"{SDK}struct S {{ long n = 1; long Run(long b) {{ n = {source}; return n; }} }};"
    assert read(code, call="S().Run(b)", given={"n": "a"}).unread["x"].given.startswith("Junk(")


@pytest.mark.parametrize("write", ["n = b ? Junk() : info->n;", "long t = 0; Query(t); n = static_cast<int>(t);"])
def test_a_write_that_passes_an_unread_value_on_leaves_the_given_one(value, write):
    code = f"{SDK}struct S {{ long n = 1; long Run(long b) {{ {write} return n; }} }};"
    assert value(code, call="S().Run(b)", given={"n": "a"}) == 7


CURSOR = "struct Cursor { int i = 0; int Next() { return i++; } };"


def test_what_the_argument_of_a_given_call_changes_takes_effect(value):
    source = CURSOR + "long f(long a, long b) { Cursor c; long x = sdk::Dim(c.Next()); %s }"
    given = {"sdk::Dim(0)": 3, "sdk::Dim(1)": 8}
    assert value(source % "long y = sdk::Dim(c.Next()); return 10 * x + y;", given=given) == 38
    assert value(source % "return x + c.i;", given={"sdk::Dim(_)": 3}) == 4


def test_a_member_of_another_enum_does_not_match_by_value(read):
    source = "enum class A { X }; enum class B { X }; long f(long a, long b) { return Get(A::X) + Get(B::X); }"
    assert read(source, given={"Get(A::X)": 5}).unread["x"].given == "Get(B::X)"


def test_a_parameter_of_a_key_has_its_declared_type(value):
    source = "long Pad(long n); long f(long a, long b) { return Pad(a * 0.5); }"
    assert value(source, given={"Pad(n)": "2 * n"}) == 6


@pytest.mark.parametrize("change", ["s->SetDim(0, first * b);", "s = c->Input(1);", "s->clear();"])
def test_a_key_does_not_outlast_a_change_to_what_it_gave(read, change):
    source = "long f(sdk::Context* c, long b) { auto s = c->Input(0); long first = s->GetDim(0); "
    reading = read(f"{source}{change} return s->GetDim(0); }}", "f(_, b)", given={"s->GetDim(0)": "a"})
    assert "changes what `s->GetDim(0)` gives" in reading.unread["x"].reason


def test_a_key_holds_after_a_change_that_comes_first_or_sets_something_else(value):
    source = "long f(sdk::Shape* s, long b) { s->SetDim(0, b); long first = s->GetDim(0); s->SetFormat(b); "
    assert value(source + "return first + s->GetDim(0); }", "f(_, b)", given={"s->GetDim(0)": "a"}) == 14


@pytest.mark.parametrize(("change", "is_read"), [("pool.Take(b);", False), ("pool.uses++;", True)])
def test_a_key_does_not_outlast_a_write_to_what_its_method_reads(read, change, is_read):
    source = "struct Pool { long n, uses; long Free() const { return n; } void Take(long k) { n -= k; } };"
    source += f"long f(Pool pool, long b) {{ long first = pool.Free(); {change} return first - pool.Free(); }}"
    assert (not read(source, "f(_, b)", given={"pool.Free()": "a"}).unread) == is_read
