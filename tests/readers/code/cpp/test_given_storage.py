"""A key of `given` that names storage: its value on entry, later writes, and variables that share its spelling."""

import pytest

from checker.design.errors import InvalidProject

PAD = "long Pad(long n) { return (n + 15) / 16 * 16; }\n"
SHAPE = "struct Shape { long m = 1, n = 2; };\n"


def member(body, others=""):
    return (
        f"{PAD}{SHAPE}struct T {{ long rows_; Shape shape_; Shape* p_; Info* info_; {others} long G() {{ {body} }} }};"
    )


@pytest.mark.parametrize(
    ("body", "others", "key", "expected"),
    [
        ("rows_ = Pad(rows_); return rows_;", "", "rows_", 16),
        ("this->rows_ += 2; ++rows_; return rows_;", "", "rows_", 10),
        ("long& r = rows_; r = 3; return rows_;", "", "rows_", 3),
        ("rows_ = 3; return rows_;", "", "rows_", 3),
        ("H(); return rows_;", "void H() { rows_ *= 2; }", "this->rows_", 14),
        ("return H(2) + rows_;", "long H(long rows_) { return rows_; }", "rows_", 9),
        ("T other; other.rows_ = 1; return other.H() + H();", "long H() { return rows_; }", "rows_", 8),
        ("return H(shape_);", "long H(Shape s) { return s.m; }", "shape_.m", 7),
        ("H(shape_); return shape_.m;", "void H(Shape& s) { s.m = Pad(s.m); }", "shape_.m", 16),
        ("rows_ = ctx->Dim(0); return rows_;", "", "rows_", 7),
        ("rows_ = ctx->Dim(0) * ctx->Dim(1); return rows_;", "", "rows_", 7),
        ("rows_ = 0; ctx->Query(rows_); return rows_ + 1;", "", "rows_", 8),
        ("rows_ = Pad(rows_); Refresh(&rows_); return rows_;", "", "rows_", 7),
        ("rows_ = Pad(rows_); Set(rows_); return rows_;", "static void Set(long);", "rows_", 16),
        ("rows_ = Pad(rows_); Get(rows_); return rows_;", "static void Get(long&);", "rows_", 7),
        ("Elsewhere(); return rows_;", "void Elsewhere();", "rows_", 7),
        ("shape_ = Load(); return shape_.m;", "", "shape_.m", 7),
        ("return twice_;", "long twice_; T() { rows_ = Get(); twice_ = 2 * rows_; }", "rows_", 14),
        ("return rows_;", "T() : rows_(0) { rows_ = 64; }", "rows_", 7),
        ("return rows_;", "T() : rows_(Get()) { rows_ = Pad(rows_); }", "rows_", 16),
        ("p_->m = Pad(p_->m); return (*p_).m;", "", "p_->m", 16),
        ("Shape* q = p_; q->m += 1; return p_->m;", "", "p_->m", 8),
        ("p_->n = 5; return p_->m;", "", "p_->m", 7),
        ("H(info_); return info_->rows;", "void H(Info* i) { i->rows = Pad(i->rows); }", "info_->rows", 16),
        ("out->rows = 1; info_->cols = 2; Use(info_); return info_->rows;", "", "info_->rows", 7),
        ("return info_->dims[1] * 2;", "", "info_->dims[1]", 14),
        ("return rows_;", "long G(long rows_, int) { return 0; }", "rows_", 7),
        ("cores_ = Pad(cores_); return this->cores_;", "", "cores_", 16),
    ],
)
def test_a_member(value, body, others, key, expected):
    assert value(member(body, others), "T().G()", given={key: "a"}) == expected


@pytest.mark.parametrize(
    ("body", "key"),
    [
        ("rows_ = sdk::Align(rows_); return rows_;", "rows_"),
        ("rows_ *= Factor(); return rows_;", "rows_"),
        ("long t = rows_ * Factor(); rows_ = t; return rows_;", "rows_"),
        ("rows_ = Pad(rows_); data.set_rows(rows_); return rows_;", "rows_"),
        ("rows_ = Pad(rows_); Register(this); return rows_;", "rows_"),
        ("cores_ = Pad(cores_); Register(this); return cores_;", "cores_"),
        ("while (More()) ++rows_; return rows_;", "rows_"),
        ("FOR_EACH(i, 3) { rows_ += 1; } return rows_;", "rows_"),
        ("try { H(); Other(); } catch (...) {} return rows_;", "rows_"),
        ("Own()->rows = 1; return info_->rows;", "info_->rows"),
        ("info_++; return info_->rows;", "info_->rows"),
        ("int i = 0; v[i] = Pad(v[i]); return v[i];", "v[i]"),
        ("short& r = info_->rows; r = 1; return info_->rows;", "info_->rows"),
    ],
)
def test_a_write_that_cannot_be_followed_is_not_lost(read, body, key):
    others = "void H() { rows_ = Pad(rows_); } Info* Own() { return info_; }"
    assert "x" in read(member(body, others), "T().G()", given={key: "a"}).unread


@pytest.mark.parametrize(
    ("source", "key", "expected"),
    [
        ("long f() { long n = 1; n += 2; return n; }", "n", 9),
        ("long f() { const long n = Get(); return n; }", "n", 7),
        ("long f() { long n; n = 1; n *= 2; return n; }", "n", 14),
        ("long f() { long n; n = 1; n = 2; return n; }", "n", 2),
        ("long f() { auto n = Get(); n = Pad(n); return std::min(n, 99L); }", "n", 16),
        ("long f() { long n = 0; chip.Query(n); n -= 2; return n; }", "n", 5),
        ("long f() { long n = 0; { long n = 1; return n; } }", "n", 1),
        ("long f() { long n = 0; return n + Pad(1); }", "n", 23),
        ("long n = 1; long g() { return n; } long f() { long n = 2; return n + g(); }", "n", 8),
        ("long n = 1; void g() { n += 1; } long f() { g(); return n + Pad(1); }", "n", 24),
        ("namespace x { const int n = 1; } const int n = 2; long f() { return n + x::n; }", "n", 8),
        ("namespace x { const int n = 1; int g() { return n; } } long f() { return x::g(); }", "x::n", 7),
        ("long g() { long k = Get(); return k; } long f() { return g() + g(); }", "k", 14),
        (
            "long g() { long k = 1; return k; } long h() { long k = 2; return k; } long f() { return g() + h(); }",
            "k",
            9,
        ),
        ("long g() { static long k = Get(); return ++k; } long f() { g(); return g(); }", "k", 9),
        ("long g(Shape& s) { return s.m; } long f() { Shape x, y; long t = g(x); return t + g(y); }", "s.m", 8),
        ("long g() { long n = Get(); return n; } long f() { long t = Pad(1); return t + g(); }", "n", 23),
        ("long g(long k) { return k; } long f() { return g(1); }", "k", 7),
        ("long f() { long n = 0; auto pad = [&] { n = Pad(n); }; pad(); return n; }", "n", 16),
        ("long f() { long n = 0, t = 0; for (int i = 0; i < 3; ++i) t += n++; return t; }", "n", 24),
        ("long f() { long n = 0, k = 1; std::swap(n, k); return n + 2 * k; }", "n", 15),
        ("long f() { auto [n, k] = Get(); return n + 1; }", "n", 8),
        ("long f() { long n, k; std::tie(n, k) = Get(); return n + 1; }", "n", 8),
        ("long f(std::vector<long>& v) { v[0] += 1; return v[0]; }", "v[0]", 8),
        ("long f(std::shared_ptr<Info> p) { p->rows += 1; return p->rows; }", "p->rows", 8),
        ("struct C { static long k; }; long f() { C::k += 1; return C::k; }", "C::k", 8),
        ("extern long k; void g() { k *= 2; } long f() { g(); return k; }", "k", 14),
        ("long f() { cfg.rows = Pad(cfg.rows); return cfg.rows; }", "cfg.rows", 16),
        ("long f() { long n = 0; std::cin >> n; return n + 1; }", "n", 8),
        ("long f(long n) { return n > 5 ? n + f(1) : n; }", "n", 8),
        (
            "long f(Info info) { Info old = info; info.rows = Pad(info.rows); return old.rows + info.rows; }",
            "info.rows",
            23,
        ),
        ("long g(const Info& i) { return i.rows; } long f(const Info& info) { return g(info); }", "info.rows", 7),
        ("long f() { const auto& s = ctx->Shape(); return s.rows; }", "s.rows", 7),
        ("long f(long* p) { p[1] += 1; return p[1]; }", "p[1]", 8),
        ("struct V { long operator[](int); }; long f(V v) { return v[0]; }", "v[0]", 7),
        ("long f() { Shape* s = Get(0); Shape* t = Get(1); t->n = 1; return s->m; }", "s->m", 7),
    ],
)
def test_a_variable(value, source, key, expected):
    assert value(PAD + SHAPE + source, "f()", given={key: "a"}) == expected


def test_a_helper_s_field_of_the_same_spelling_is_not_given(read):
    source = "long g(const Info& info) { return info.rows; } long f(Info& info, Info& b) { return info.rows + g(b); }"
    assert "x" in read(source, "f()", given={"info.rows": "a"}).unread


def test_a_key_that_two_helpers_could_mean_is_reported(read):
    source = "long g() { long k = 1; return k; }\nlong h() { long k = 2; return k; } long f() { return g() + h(); }"
    assert [warning.at.line for warning in read(source, "f()", given={"k": "a"}).warnings] == [2]


PRODUCT = """
    inputs: {rows: 1..%s, pitch: 1..65536}
    quantities: {bytes: rows * pitch}
    code:
      - file: m.cpp
        call: f(_)
        given: {d.rows: %s, d.Pitch(): pitch}
        gives: {bytes: result}
"""


@pytest.mark.parametrize(
    ("top", "rows", "kinds"),
    [
        (1000, "rows", []),
        (65536, "rows", ["unchecked"]),
        (2**40, "rows", []),
        (65536, "{value: rows, type: int64_t}", []),
        (65536, "{value: rows, type: unsigned long long}", []),
    ],
)
def test_an_unknown_width_is_reported_only_where_it_changes_the_verdict(project, top, rows, kinds):
    source = "long f(const Desc& d) { return d.rows * d.Pitch(); }"
    report = project.check({"rules/r.yaml": PRODUCT % (top, rows), "m.cpp": source})
    assert [kind for kind, _ in report.alarms] == kinds


def test_the_value_whose_width_matters_is_named(project):
    source = "long f(const Desc& d) { long n = d.Count(); return d.Pad() + n - n - d.Pad() + d.rows * d.Pitch(); }"
    rules = PRODUCT % (65536, "rows, d.Count(): pitch, d.Pad(): 4")
    (finding,) = project.check({"rules/r.yaml": rules, "m.cpp": source})["findings"]
    assert "`d.Pitch()`" in finding["message"]
    assert "type: int32_t" in finding["hint"]


def test_a_stated_type_is_the_type_of_the_expression(value):
    assert (
        value("long f() { return Get() - 8; }", "f()", given={"Get()": {"value": "a", "type": "uint32_t"}}) == 2**32 - 1
    )


@pytest.mark.parametrize(
    ("given", "file", "message"),
    [
        ({"value": "a", "type": "int33"}, "m.cpp", "not a built-in number type"),
        ({"value": "a", "type": "int"}, "m.py", "not C or C"),
        ({"type": "int"}, "m.cpp", "`value` is missing"),
        ({"value": "a", "typ": "int"}, "m.cpp", "did you mean `type`"),
    ],
)
def test_a_wrong_type_is_invalid(read, given, file, message):
    with pytest.raises(InvalidProject, match=message):
        read("long f() { return n; }", "f()", file=file, given={"n": given})


WITH_REFERENCES = """
    struct Config { int rows, columns; };
    struct Model {
      Config &config; const int &scale;
      Model(Config &config, const int &scale) : config(config), scale(scale) {}
      int Rows() const { return config.rows; }
      int f() { %s }
    };
    int Outer(Model &model) { return model.f(); }"""


@pytest.mark.parametrize(
    ("body", "call", "given", "expected"),
    [
        ("return config.rows * scale;", "Model::f(obj())", {"config.rows": "a", "scale": "b"}, 21),
        ("return Rows() + this->config.rows;", "Model::f(obj())", {"config.rows": "a"}, 14),
        ("config.rows += 1; return Rows();", "Model::f(obj())", {"config.rows": "a"}, 8),
        ("Config &same = config; same.rows *= 2; return Rows();", "Model::f(obj())", {"config.rows": "a"}, 14),
        ("return Rows() * scale;", "Outer(_)", {"model.config.rows": "a", "model.scale": "b"}, 21),
        ("return Rows() * scale;", "Model(obj(), b).f()", {"config.rows": "a"}, 21),
    ],
)
def test_a_key_leads_through_a_reference_member(value, body, call, given, expected):
    assert value(WITH_REFERENCES % body, call, given=given) == expected


def test_the_rest_of_what_a_reference_member_names_stays_unknown(read):
    source = WITH_REFERENCES % "return config.rows * config.columns;"
    assert read(source, "Model::f(obj())", given={"config.rows": "a"}).unread["x"].key == "config.columns"
