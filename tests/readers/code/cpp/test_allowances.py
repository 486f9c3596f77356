"""What a proof takes for granted about code that is not read, and what it does not."""

import pytest

from checker.terms.evaluate import value_at


def function(body, before=""):
    return f"{before};\nint f(int a, int b) {{ int x = a;\n{body}\n}}"


@pytest.mark.parametrize(
    "statement",
    [
        'LOG(FATAL) << "big " << a;',
        "PLOG(FATAL);",
        'SDK_THROW("big");',
        'LOG_FATAL("%d", a);',
        'OP_LOG_FATAL("%" FORMAT, a);',
        "std::abort();",
        "_Exit(1);",
    ],
)
def test_a_fatal_call_ends_the_path(read, statement):
    values = read(function(f"if (a > 8) {{ {statement} }} return x;")).values
    assert [value_at(values["x"], {"a": a, "b": 1}) for a in (8, 9)] == [8, None]


@pytest.mark.parametrize("macro", ["THROW_IF(", "LOG_IF(FATAL, ", "FATAL_UNLESS(", "CHECK_OR_THROW(", "SDK_ASSERT("])
@pytest.mark.parametrize(("test", "warnings"), [("x > 8", 1), ("ptr", 0)])
def test_a_guard_is_assumed_to_pass_and_reported_if_it_reads_an_input(read, macro, test, warnings):
    reading = read(function(f"{macro}{test}); return x;"))
    assert value_at(reading.values["x"], {"a": 9, "b": 1}) == 9
    assert ([it.at.line for it in reading.assumes], len(reading.warnings)) == ([3], warnings)


def test_a_throw_in_a_statement_that_cannot_be_read_is_a_guard(read):
    reading = read(function("WHEN(b > 8) { throw 1; } return x;"))
    assert (reading.unread, [it.at.line for it in reading.warnings]) == ({}, [3])


def test_a_macro_that_assigns_or_throws_neither_ends_the_path_nor_keeps_its_argument(read):
    reading = read(function("ASSIGN_OR_THROW(x, Get()); return x;"), gives={"x": "x", "y": "b"})
    assert (list(reading.unread), reading.failures) == (["x"], ())


def test_logging_and_outside_calls_are_listed_with_their_lines(read):
    reading = read(function('LOG_INFO("%d", x);\nsdk::Touch(b);\nreturn x + sizeof(Other(x) ? 1 : 1) * 0;'))
    assert [(it.at.line, it.text) for it in reading.assumes] == [
        (3, "`LOG_INFO` only logs"),
        (4, "`sdk::Touch` changes only what it is handed"),
    ]


@pytest.mark.parametrize("name", ["GetLogicalCoreCount", "Log2Ceil", "TracePeak"])
def test_a_call_is_no_logging_for_part_of_a_word_or_with_a_body_in_the_project(read, name):
    files = {"peak.cpp": "void TracePeak(int* x) { *x = 1; }"}
    assert "x" in read(function(f"{name}(&x); return x;"), files=files).unread


@pytest.mark.parametrize(
    ("body", "other", "is_read"),
    [
        ("Init(); return g;", "void Init() { g = 2; }", False),
        ("chip.Init(); return g;", "namespace n { void Chip::Init() const noexcept { g = 2; } }", False),
        ("Keep(&x); x = 1; Init(); return x;", "void Keep(int* q) { p = q; } void Init() { *p = 2; }", False),
        ("struct C { C(); } c; return g;", "C::C() { g = 2; }", False),
        ("{ struct C { ~C(); } c; } return g;", "C::~C() { g = 2; }", False),
        ("chip.Init(); return g;", "void Init() { g = 2; }", True),
        ("Init(); return g;", "static void Init() { g = 2; } namespace { void Init(int) {} }", True),
        ("Init(); return x;", "void Init() { g = 2; }", True),
        ("Init(); return g;", "void Other() { if (Init()) { g = 2; } }", True),
        ("return g;", "void Init() { g = 2; }", True),
        ("return g;", "int Init() { return g = 2; } static int done = Init();", False),
        ("return g;", "struct Setter { Setter() { g = 2; } }; Setter setter;", False),
        ("return g;", "int Twice() { return 2 * g; } int h = Twice();", True),
    ],
)
def test_the_project_s_other_files_may_change_its_variables(read, body, other, is_read):
    assert (not read(function(body, "int g = 1;"), files={"lib/other.cpp": other}).unread) == is_read


@pytest.mark.parametrize(
    "before",
    ["DEFINE_OPTION(tile, g);", "template <class T> struct R { static int k; }; template <class T> int R<T>::k = ++g;"],
)
def test_code_before_main_that_is_not_run_may_change_a_variable(read, before):
    assert "before `main`" in read(function("return g;", f"int g = 1; {before}")).unread["x"].reason


@pytest.mark.parametrize("call", ["memset(s.t, 0, a)", "memset(&s.t[8], 0, 8)", "memcpy(s.t, p, Size())"])
def test_a_write_of_bytes_that_may_pass_its_field_havocs_the_variable(read, call):
    assert "x" in read(function(f"struct {{ int t[9], y; }} s{{{{}}, 1}}; {call}; return s.y;")).unread


def test_a_bare_abs_is_read_only_where_an_int_holds_its_argument(read, value):
    assert value(function("return abs(-1L * a);")) == 7
    assert "x" in read(function("return abs(-4000000000L * a) / 4000000000L;")).unread


ARENA = """struct Arena { int used = 0; int Take(int n) { int at = used; used += n; return at; } };
int First(int x, int) { return x; } int Bump(int& x) { return ++x; } void Add(int& x, int y) { x += y; }
int Used(Arena copy, int) { return copy.used; }
template <class... T> int Sum(Arena& r, T... n) { return (r.Take(n) + ...); }"""


@pytest.mark.parametrize(
    "body",
    [
        "return First(r.Take(a), r.Take(b));",
        "return r.Take(a) - r.Take(b);",
        "return First(x, Bump(x));",
        "return x + Bump(x);",
        "return Bump(x) * x;",
        "return Used(r, r.Take(b));",
        "return Sum(r, a, b);",
        "First(x = 1, x = 2); return x;",
        "std::pair<int, int> p(r.Take(a), r.Take(b)); return p.second;",
        "return First(x + 1, Unknown(x));",
    ],
)
def test_what_depends_on_the_order_of_evaluation_is_unread(read, body):
    assert "x" in read(function(f"Arena r; {body}", ARENA)).unread


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("First(r.Take(a), r.Take(b)); return r.used;", 10),
        ("return First(b, Bump(x));", 3),
        ("Add(x, Bump(x)); return x;", 16),
        ("return Bump(x) + Bump(x);", 17),
        ("std::pair<int, int> p{r.Take(a), r.Take(b)}; return p.second;", 7),
        ("x += Bump(x); return x;", 16),
        ("return x << (Bump(x) & 1);", 7),
    ],
)
def test_what_is_the_same_in_every_order_is_read(value, body, expected):
    assert value(function(f"Arena r; {body}", ARENA)) == expected


@pytest.mark.parametrize("call", ["GetDebugLevel(&x)", "rtGetTraceSize(x)", "debug_cfg.Query(x)", "GET_LOG_SIZE(x)"])
def test_a_query_about_logs_is_no_logging(read, call):
    assert "x" in read(function(f"{call}; return x;")).unread


@pytest.mark.parametrize("call", ["LogReadSize(x)", "GetLogger()->Info(x)", "LOG_IF(INFO, a > 3) << x"])
def test_logging_may_have_the_words_of_a_query_or_a_check(read, call):
    assert read(function(f"{call}; return x;")).unread == {}


@pytest.mark.parametrize("use", ['OP_LOGE_IF(a > 9, -1, "big")', "CHECK_AND_LOG(a < 9)", "WHEN(a > 9, return -1)"])
def test_a_macro_may_return_although_it_logs_or_its_return_parses_as_a_value(read, use):
    assert "x" in read(function(f"{use}; return 1;")).unread


@pytest.mark.parametrize("use", ["WHEN(i == b, continue)", "WHEN(i == b, break)", "SKIP_UNLESS(a > 3)"])
def test_a_macro_may_leave_a_turn_of_a_loop(read, use):
    assert "x" in read(function(f"for (int i = 0; i < 4; i++) {{ {use}; x++; }} return x;")).unread


def test_a_logging_macro_may_skip_what_is_streamed_to_it(read):
    assert "x" in read(function("VLOG(3) << x++; return x;")).unread
