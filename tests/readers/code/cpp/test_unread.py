"""What cannot be read havocs the values that depend on it, and no others."""

import pytest

PRELUDE = """struct S { int n = 1, m = 2; int* p = nullptr; void Elsewhere(); int Look() const; }; int global = 1;
void Sets() { global = 2; } void Broken() { global = 2 +* ; }
"""


def source_of(body):
    return f"{PRELUDE}int f(int a, int b) {{ int x = a; S s;\n{body}\n}}"


@pytest.mark.parametrize(
    "body",
    [
        "Unknown(x); return x;",
        "Unknown(&x); return x;",
        "Unknown((x)); return x;",
        "Unknown(a > 3 ? x : b); return x;",
        "Unknown({&x}); return x;",
        "int& r = x; Unknown(r); return x;",
        "int* p = &x; Unknown(p); return x;",
        "int* const p = &x; Unknown(p); return x;",
        "Unknown((void*)&x); return x;",
        "Unknown(s); return s.n;",
        "Unknown(s.n); return s.n;",
        "s.p = &x; Unknown(s); return x;",
        "s.Elsewhere(); return s.n;",
        "thing.Take(x); return x;",
        "Missing guard(x); return x;",
        "int t[2] = {1, 2}; Unknown(t); return t[1];",
        "int t[2] = {1, 2}; memset(&t[0], 0, 8); return t[1];",
        "int t[2] = {1, 2}; t[Unknown()] = 0; return t[1];",
        "Unknown([&] { x = 0; }); return x;",
        "Unknown(Sets); return global;",
        "Broken(); return global;",
        "int& r = Unknown(x); x = 1; r = 2; return x;",
        "Missing t; t.Keep(&x); x = 1; t.Run(); return x;",
        "thing.p = &x; thing.Run(); return x;",
        "*reinterpret_cast<char*>(&x) = 0; return x;",
        "(char&)x = 0; return x;",
        "std::cin >> x; return x;",
        "if (Unknown()) x = 0; return x;",
        "while (Unknown()) x++; return x;",
        "for (auto it : things) x += 1; return x;",
        "switch (Unknown()) { case 1: x = 0; } return x;",
        "Missing y = x; return y;",
        "Missing y = x; return y / 2;",
        "return sizeof(Missing);",
        "union { int i; float r; } u; u.r = 1; return u.i;",
        "static int calls = 0; return ++calls;",
        "int y; return y;",
        "x = = 3; return x;",
        "if (a > ) return 0; return 1;",
        'asm("nop" : "=r"(x)); return x;',
        "kernel<<<1, 2>>>(&x); return x;",
        "try { Unknown(); } catch (...) { x = 0; } return x;",
        "try { if (a) throw 1; } catch (int) { return 0; } return 1;",
        "CHECK_IF(a > 3, return 0); return 1;",
        "CHECK_IF(a > 3, LOG(a), return 0) return 1;",
        'CHECK(a > 3, return 0, "why"); return 1;',
        "get(x); return x;",
        "round(x, 8); return x;",
        "Unknown<int>(x); return x;",
        "enum class E { e }; Missing m(E::e, x); return x;",
        "Unknown(x) = 0; return x;",
        "Unknown(x)(b); return x;",
        "uintptr_t u = (uintptr_t)&x; *(int*)u = 1; return x;",
        "struct T { int* p; ~T() { *p = 0; } }; T{&x}; return x;",
        "struct L : S {}; struct R : S {}; struct D : L, R {} d; d.L::n = 0; return d.R::n;",
        "RETURN_IF_ERROR(a > 3); return 1;",
        "LOG_AND_RETURN(0); return 1;",
        "OP_CHECK_NULL_WITH_CONTEXT(nullptr, 0); return 1;",
        "FINISH(1);",
        "DEBUG_ONLY(x++); return x;",
        "FOR_EACH(i, 3) { x += 1; } return x;",
        "FOR_EACH(i, 3) x += 1; return x;",
        "S* p = Get(); S* q = Get(); p->n = 1; q->n = 2; return p->n;",
        "S* p = Get(); p->n = 1; ctx->Reset(); return p->n;",
        "switch (a) { case 0: { case 1: x = 0; } } return x;",
        "const int k = 1; { int k = 2 +* ; return k; }",
    ],
)
def test_a_value_that_rests_on_something_unread_is_unread(read, body):
    reading = read(source_of(body))
    assert reading.unread["x"].at.line in (2, 4)
    assert not reading.failures


@pytest.mark.parametrize(
    "body",
    [
        "Unknown(b); return x;",
        "Unknown(x + 0, static_cast<long>(x)); return x;",
        "const int y = x; Unknown(y, &y); return y;",
        "const int& y = x; Unknown(y); return x;",
        "const int* p = &x; Unknown(p); return x;",
        "s.n = a; Unknown(s.m); return s.n;",
        "s.n = a; s.Look(); return s.n;",
        "Unknown(s, x); s.n = a; x = s.n; return x;",
        "int y = Unknown(); return x + y - y;",
        "return a >= 0 ? x : Unknown();",
        "if (Unknown()) b = 0; return x;",
        "while (Unknown()) b++; return x;",
        'OP_LOGD("%d", x); printf("%d", x); DebugDump(&x); logger->Info(x); TraceTile(x); return x;',
        'OP_LOGE("%" MISSING_FORMAT, x); return x;',
        "std::cout << x << std::to_string(x).c_str() << std::endl; LOG(INFO) << x; return x;",
        "OP_LOGI(x)\n x += 0; return x;",
        "PROFILE_SCOPE(1); ASCENDC_ASSERT(a >= 0); (void)x; return x;",
        "b = = 3; return x;",
        "Unknown(); return global * x;",
        "if (a > 50) { x = = 1; } return x;",
    ],
)
def test_nothing_else_is_havocked(value, body):
    assert value(source_of(body)) == 7


def test_the_call_that_havocked_a_value_is_named(read):
    why = read("int f(int a, int b) {\n int x = a;\n ctx->Adjust(x, 1);\n return x + 1;\n}").unread["x"]
    assert (why.at.line, why.given) == (3, "ctx->Adjust(x, 1)")


@pytest.mark.parametrize(
    "expression", ["ctx->Shape(0).Dim(1)", "info.cores", "info.in.cores", "kMissing", "ns::kMissing", "p[1]", "*p", "w"]
)
def test_the_given_that_is_suggested_mends_the_value(read, value, expression):
    source = f"int f(int a, int b, Missing info, int* p, Index w) {{ return a * {expression}; }}"
    given = read(source).unread["x"].given
    assert value(source, given={given: "b"}) == 21


def test_a_method_of_a_missing_base_may_change_the_object(read, value):
    source = "struct C : Missing { int n = 1; int Own() { Setup(); return n; } int Free() { ns::Setup(); return n; } };"
    assert read(source, "C().Own()").unread["x"].given == "Setup()"
    assert value(source, "C().Free()") == 1


def test_a_virtual_call_on_an_object_of_unknown_class_is_unread(read):
    assert (
        "virtual"
        in read("struct B { virtual int N() { return 1; } }; int f(B& b) { return b.N(); }", "f(_)").unread["x"].reason
    )


def test_methods_are_read_without_their_class_s_header(value):
    source = '#include "c.h"\nint C::Half(int n) { return n / 2; }\nint C::Get(int n) { return Half(n) + cores_; }'
    assert value(source, "C().Get(a)", given={"cores_": "b"}) == 6


@pytest.mark.parametrize(
    "source",
    [
        "int f(int a, int b) { return a + ; }",
        "int f(int a, int b) { return a;",
        "int f(int a, int b { return a; }",
        "int g( { int f(int a, int b) { return a; }",
        "int f(int a, int b) { again: if (--a > 0) goto again; return a; }",
        "int f(int a, int b) { int r = a; SDK_TRY(b, out); r = 1; out: return r; }",
        "int f(int a, int b) { int r = a; int z = SDK_TRY(b, out); r = 1; out: return r; }",
        "int f(int a, int b) { int r = 0; again: r += 1; SDK_RETRY(b, again); return r; }",
        "int f(int a, int b) { if (a) goto in; if (b) { in: a = 1; } return a; }",
        "const int k = 1 + ; int f(int a, int b) { return k; }",
        "int g(int) { return 1; } int g(long x,) { return 2; } int f(long a, long b) { return g(a); }",
        "extern const int k; int f(int a, int b) { return k; }",
        "const int k = k + 1; int f(int a, int b) { return k; }",
        "int f(int a, int b);",
        "decltype(auto) g(int& x) { return (x); } int f(int a, int b) { g(a) = 1; return a; }",
        "struct S { S s; }; int f(int a, int b) { S s; return sizeof(S); }",
        "template <class T> struct F : F<T*> {}; int f(int a, int b) { return F<int>::v; }",
        "int f(int a, int b) { return f(a, b) + 1; }",
        "int f(int a, int b) { return " + "(" * 3000 + "a" + ")" * 2999 + "; }",
    ],
    ids=range(19),
)
def test_code_that_cannot_be_read_is_unread_and_not_invalid(read, source):
    assert read(source).unread["x"].at.path == "m.cpp"


def test_a_declaration_that_does_not_parse_havocs_no_other(value):
    source = """
        BEGIN_TILING_DATA_DEF(Data)
        TILING_DATA_FIELD_DEF(uint32_t, n);
        END_TILING_DATA_DEF;
        REGISTER(Op, Data)
        int broken = 1 + ;
        extern "C" __global__ __aicore__ API int f(__gm__ int a, [[maybe_unused]] int b) { return a; }
        IMPL_OP(Op).Tiling(f).Parse<Info>(g);
    """
    assert value(source) == 7


@pytest.mark.parametrize(
    "call", ["c.Fill<64>(n);", "if (p->Fill<2 * 32>(n) != 0) b++;", "c.Fill<true, K>(n);", "c.b<0>(n);"]
)
def test_a_method_with_a_value_for_its_template_is_a_call(read, call):
    assert read(f"long f(long a, long b) {{ sdk::C c, *p = &c; long n = a; {call} return n; }}").unread


@pytest.mark.parametrize(
    "code",
    [
        "sdk::Fill((uintptr_t)&n);",
        "uint64_t address = reinterpret_cast<uint64_t>(&n); n = b; sdk::Fill(address);",
        "{ sdk::Timer timer(&n); n = b; }",
        "{ DEFER(n = 0); n = b; }",
    ],
)
def test_unread_code_may_write_through_an_address_or_when_the_block_ends(read, code):
    assert read(f"long f(long a, long b) {{ long n = a; {code} return n; }}").unread


def test_a_foreign_object_from_before_main_may_be_a_later_one(read):
    source = """
        struct S { int x; };
        S *Make() { S *made = sdk::Get(); return made; }
        S *const first = Make();
        int f(int a, int b) { S *later = sdk::Get(); first->x = a; later->x = b; return first->x; }"""
    assert "x" in read(source).unread


def test_a_constructor_that_does_not_parse_spoils_no_field(value):
    source = """
        #include "sdk.h"
        struct Tile {
          Tile() = default;
          Tile(int rows, int cols) : rows_(rows),
        #ifdef SDK_WIDE
            cols_(2 * cols)
        #else
            cols_(cols)
        #endif
          {}
          int rows_ = 4, cols_ = 2;
        };
        int f(Tile& tile, int a) { return tile.rows_ * a; }
    """
    assert value(source, "f(obj(rows_=b), a)") == 21
