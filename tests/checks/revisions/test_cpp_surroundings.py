"""`diff` on C++ functions whose own text may be the same. `«old¦new»` marks what the commit changes."""

import pytest

USES_K = "\nlong f(long a) { return a * k; }"
CALLS_G = '#include "l.h"\nlong f(long a) { return a + G(a); }'

CHANGED = {
    "a macro under an undecided test": {"m.cpp": '#include "sdk.h"\n#if SDK > 2\n#define k «2¦3»\n#endif' + USES_K},
    "an element at a narrow index": {
        "m.cpp": "long f(long* t, unsigned char i, unsigned char k) { t[k] = 1; return t[i] * «2¦3»; }"
    },
    "the size of an allocation": {
        "m.cpp": "void* Alloc(long);\nlong f(long a, char** out) { *out = (char*)Alloc(a * «4¦8»); return a * 2; }"
    },
    "a choice between a number and a member of unknown type": {
        "m.cpp": "long f(sdk::T& t, bool c) { return (c ? t.end - t.start : t.size) * «2¦3»; }"
    },
    "a value behind a label": {"m.cpp": "long f(long a) { if (a > 9) goto big; return a; big: return a * «2¦3»; }"},
    "a value behind a macro's label": {
        "m.cpp": "long f(long a) { SDK_CHECK_GOTO(a > 0, out); a += 1; out: return a * «2¦3»; }"
    },
    "a pointer that only some paths set": {
        "m.cpp": "long f(long a) { long* p; if (a > 9) { sdk::Alloc((void**)&p); } else { p = nullptr; }\n"
        "long* q = p; sdk::Keep(q); return a * «2¦3»; }"
    },
    "a body in another file": {
        "m.cpp": CALLS_G,
        "l.h": "long G(long);",
        "l.cpp": "static const int k = «2¦3»;\nlong G(long x) { return x * k; }",
    },
    "a default in a header": {
        "m.cpp": CALLS_G,
        "l.h": "long G(long x, long k = «2¦3»);",
        "l.cpp": '#include "l.h"\nlong G(long x, long k) { return x * k; }',
    },
    "an extern constant": {"m.cpp": "extern const int k;" + USES_K, "l.cpp": "extern const int k = «2¦3»;"},
    "a size": {"m.cpp": '#include "l.h"\nconst int k = sizeof(H);' + USES_K, "l.h": "struct H { int x;«¦ int y;» };"},
    "the order of fields": {
        "m.cpp": "struct H { «int x; int y;¦int y; int x;» };\nlong f(long a) { H h{1, 2}; return a * h.x; }"
    },
    "a tested macro": {
        "m.cpp": "«¦#define BIG»\n#ifdef BIG\nconst int k = 8;\n#else\nconst int k = 2;\n#endif" + USES_K
    },
    "a header": {"m.cpp": '#include «"x.h"¦"y.h"»' + USES_K, "x.h": "const int k = 2;", "y.h": "const int k = 3;"},
    "a namespace": {
        "m.cpp": "namespace x { const int k = 2; } namespace y { const int k = 3; }\nusing namespace «x¦y»;" + USES_K
    },
    "a namespace that is added": {
        "m.cpp": "long g(long x) { return 2; }\nnamespace x { long g(int x) { return 3; } }\n«¦using namespace x;»\n"
        "long f(long a) { return a * g(1); }"
    },
    "a namespace that a header adds": {
        "m.cpp": '#include "l.h"\nlong f(long a) { return a * g(1); }',
        "l.h": "long g(long x) { return 2; }\nnamespace x { long g(int x) { return 3; } }\n«¦using namespace x;»",
    },
    "a header that adds an overload": {
        "m.cpp": '«¦#include "l.h"»\nlong g(long x) { return 2; }\nlong f(long a) { return a * g(1); }',
        "l.h": "inline long g(int x) { return 3; }",
    },
    "a header that sets a macro": {
        "m.cpp": '«¦#include "l.h"»\n#ifdef BIG\nconst int k = 8;\n#else\nconst int k = 2;\n#endif' + USES_K,
        "l.h": "#define BIG",
    },
    **{
        f"a table in {name}": {
            "m.cpp": f'const int t[] = {{\n#include "{name}"\n}};\nlong f(long a) {{ return a * t[1]; }}',
            name: "1, «2¦3»,",
        }
        for name in ("t.inc", "t.h", "t.tbl")
    },
    "statements in a file": {"m.cpp": 'long f(long a) {\na += 1;\n#include "b.inc"\n}', "b.inc": "return a * «2¦3»;"},
    "a constant that a table names": {
        "m.cpp": 'const int k = «2¦3»;\nconst int t[] = {\n#include "t.inc"\n};\nlong f(long a) { return a * t[1]; }',
        "t.inc": "1, k,",
    },
    "a list of enumerators": {
        "m.cpp": '#define X(n) n,\nenum {\n#include "e.def"\n};' + USES_K,
        "e.def": "X(i)\n«¦X(j)»\nX(k)",
    },
    "a macro that a table expands": {
        "m.cpp": '#define X(n) const int n = «2¦3»;\n#include "e.def"' + USES_K,
        "e.def": "X(k)",
    },
    "a constructor that was explicit": {
        "m.cpp": "struct S {\n«explicit¦» S(int n);\n};\nS::S(int n) {}\nlong g(S) { return 3; }\n"
        "long g(...) { return 2; }\nlong f(long a) { return a * g(1); }"
    },
    "an overload that moved": {
        "m.cpp": "long g(long x) { return 2; }\n«¦long g(int x) { return 3; }»\nlong f(long a) { return a * g(1); }\n"
        "«long g(int x) { return 3; }¦»"
    },
    "a macro that moved": {
        "m.cpp": "const int k = 2;\n«¦#define k 3»" + USES_K + "\n«#define k 3¦»",
    },
    "a constant that changed its namespace": {
        "m.cpp": "const int k = 2;\nnamespace x { «const int k = 3;¦» }\nnamespace y { «¦const int k = 3;»"
        + USES_K.replace("long f", "}\nnamespace y { long g")
        + "}\nlong f(long a) { return y::g(a) + 1; }"
    },
    "a vendor's ceiling": {
        "m.cpp": '#include "util/math_util.h"\nlong f(long a) { return Ops::Base::CeilDiv(a, «32L¦64L») * 2; }'
    },
    "a branch behind many tests": {
        "m.cpp": "long f(long a, long b, long c, long d, long e) { long n = 1;\n"
        + "n = (n * a + b) / (c + 1) % 1021 + d / (e + 1);\n" * 20
        + "if (a * b > 100000 && c < 3 && d / e > 500 && b < 9) return n * «2¦3»;\nreturn n; }"
    },
    "a new field, beside one that only served an assert": {
        "m.cpp": "struct S { long n;\n«long limit;¦»\nlong m;\n«¦long extra;»\n"
        "void Set(long x) { «limit¦extra» = x; } };\n"
        "long f(const S& s) { «assert(s.limit > 0);¦» return s.n * 2«¦ + s.extra»; }"
    },
    "a new switch": {
        "m.cpp": "long f(long a, sdk::C* c) { long n = a / 8; «¦if (c->Arch() == sdk::kNext) n = a / 4;» return n; }"
    },
    "the other part of a moved member": {
        "m.cpp": "struct S { «int rows, cols;¦int dims[2];» };\n"
        "void Set(S* s, int r, int c) { «s->rows = r; s->cols = c;¦s->dims[0] = r; s->dims[1] = c;» }\n"
        "long f(const S& s) { return «s.rows¦s.dims[1]» * 2L; }"
    },
    "a member that a local now hides": {
        "m.cpp": "long m; void Set(long x) { m = x; }\nlong f(long a) { long «n¦m» = a * 2;"
        + "\n" * 40
        + "return «n¦m» + m; }"
    },
    "a count in a log": {
        "m.cpp": "#include <iostream>\nlong Next(long& n) { return ++n; }\nlong f(long a) {"
        + "\n" * 40
        + "«¦std::cout << Next(a);» return a * 2; }"
    },
    "a base": {
        "m.cpp": "struct X { enum { n = 2 }; }; struct Y { enum { n = 3 }; }; struct D : «X¦Y» {};\n"
        "long f(long a) { return a * D::n; }"
    },
    "a field's default": {"m.cpp": "struct S { long k = «2¦3»; };\nlong f(S s, long a) { return a * s.k; }"},
    "code that is switched off": {"m.cpp": "long f(long a) {\n#ifdef FAST\nreturn a * «2¦3»;\n#endif\nreturn a; }"},
    "a use of a variable": {"m.cpp": "long g; void Set(long x) { g = x; }\nlong f(long a) { return a + g * «2¦3»; }"},
    "a use of an element": {"m.cpp": "long g[2]; void Set(long x) { g[1] = x; }\nlong f() { return g[1] * «2¦3»; }"},
    "a use of a variable that a call fills": {
        "m.cpp": "long g; void Fill(long& r) { r = 1; } void Set() { Fill(g); }\nlong f() { return g * «2¦3»; }"
    },
    "a use of a pointer": {
        "m.cpp": "long* g; void Set(long* p) { g = p; }\nlong f(long a) { return g ? a * «2¦3» : a; }"
    },
    "a variable's first value": {"m.cpp": "long k = «2¦3»; void Set(long x) { k = x; }" + USES_K},
    "a use of a variable's field": {
        "m.cpp": "struct C { bool on = false; }; static C c; void Set() { c.on = true; }\n"
        "long f(long a) { return c.on ? a * «2¦3» : a; }"
    },
    "a constant that a header declares": {
        "m.cpp": '#include "l.h"' + USES_K,
        "l.h": "extern const int k;",
        "l.cpp": '#include "l.h"\nconst int k = «2¦3»;',
    },
    "a constant under an alias": {
        "m.cpp": '#include "x.h"\nlong f(long a) { return a * Config::k; }',
        "x.h": '#include "y.h"\nusing Config = Chip;',
        "y.h": "struct Chip { static const int k = «2¦3»; };",
    },
    "an initializer in brackets": {"m.cpp": "const int k(«2¦3»);" + USES_K},
    "a table after its struct": {
        "m.cpp": "static const struct Row { int n; } rows[] = {{«2¦3»}};\nlong f(long a) { return a * rows[0].n; }"
    },
    "an unnamed struct": {"m.cpp": "typedef struct { int x;«¦ int y;» } H;\nconst int k = sizeof(H);" + USES_K},
    "a specialized constant": {
        "m.cpp": "template <class T> constexpr int k = 1; template <> constexpr int k<int> = «2¦3»;\n"
        "long f(long a) { return a * k<int>; }"
    },
    "a prototype that was virtual": {
        "m.cpp": "struct B {\n«virtual¦» long K() const;\nlong R(long a) const { return a * K(); } };\n"
        "long B::K() const { return 2; }\nstruct D : B { long K() const { return 3; } };\n"
        "long f(long a) { return D().R(a) + 1; }"
    },
    "an operator": {
        "m.cpp": "struct V { long n; };\nV operator+(V x, V y) { return {x.n + y.n«¦ + 1»}; }\n"
        "long f(long a) { return (V{a} + V{a}).n * 2; }"
    },
    "a conversion operator": {
        "m.cpp": "struct V { long n; operator long() const { return n * «2¦3»; } };\n"
        "long f(long a) { return V{a} + a; }"
    },
    "a pasted macro": {"m.cpp": "#define K_A «2¦3»\n#define K(x) K_##x\nlong f(long a) { return a * K(A); }"},
    "a function that a macro defines": {
        "m.cpp": "#define DEF(name, k) long name(long a) { return a * k; }\nDEF(G, «2¦3»)\n"
        "long f(long a) { return G(a) + a; }"
    },
    "a product that starts with a qualified name": {
        "m.cpp": "struct G { static const int n = «2¦3»; };\nlong f(long a) { return G::n * a; }"
    },
    "a plain constant": {"m.cpp": "long f() { return «128¦256»; }"},
    "nothing but a setter": {"m.cpp": "void f(long a, sdk::C* c) { c->SetB(a * «2¦3»); }"},
    "a launch": {"m.cpp": "void f(long a) { sdk::Launch((a + «255¦256») / 256); }"},
    "a setter in a check macro": {"m.cpp": "int f(long a, sdk::C* c) { CHECK_RET(c->SetB(a * «2¦3»)); return 0; }"},
    "a setter whose status is only logged": {
        "m.cpp": "long f(long a, sdk::C* c) { auto status = c->SetB(a * «2¦3»); LOGI(status); return a + 1; }"
    },
    "an object that is saved": {"m.cpp": "void f(long a, sdk::C* c) { sdk::T t; t.n = a * «2¦3»; t.Save(c); }"},
    "a struct in a checked call": {
        "m.cpp": "struct T { long n; };\nvoid f(long a, sdk::C* c) { T t{a * «2¦3»}; SDK_CHECK(c->Put(&t, sizeof t)); }"
    },
    "a constant for a setter": {"m.cpp": "int f(sdk::C* c) { c->SetCores(«8¦16»); return 0; }"},
    "a constant for a checked setter": {"m.cpp": "long f(long a, sdk::C* c) { SDK_CHECK(c->Set(«8¦16»)); return a; }"},
    "a row of a map": {"m.cpp": "void f(long a, std::map<int, long>& rows) { rows[1] = a * «2¦3»; }"},
    "a buffer that is cast": {
        "m.cpp": "struct S { long n; };\nvoid f(long a, void* p) { reinterpret_cast<S*>(p)->n = a * «2¦3»; }"
    },
    "a threshold": {"m.cpp": "void f(long a, long& r) { if (a > «4¦8») r = a; else r = 0; }"},
    "a look-up": {"m.cpp": "const int t[] = {1, «2¦3»};\nint64_t f(bool wide) { return t[wide]; }"},
    "a function in capitals": {
        "m.cpp": "inline long UP(long a) { return a + «1¦2»; }\nlong f(long a) { return UP(a); }"
    },
    "the order of a result's fields": {
        "m.cpp": "struct S { «long m, n;¦long n, m;» };\nS g(long a) { return {a * 2, 1}; }\n"
        "long f(long a) { return g(a).m; }"
    },
    "the order of bound fields": {
        "m.cpp": "struct S { «long m, n;¦long n, m;» };\nlong f(S s) { auto [x, y] = s; return x * 2 + y; }"
    },
    "an argument of a method's template": {"m.cpp": "void f(long a, sdk::C* c) { c->Run<64>(a * «2¦3»); }"},
    "a constant beside a computed number": {
        "m.cpp": "long f(long a, sdk::C* c) { SDK_CHECK(c->Launch(a * 2, «128¦256»)); return a + 1; }"
    },
    "a callback": {"m.cpp": "void f(long a, std::function<void(long)> g) { g(a * «2¦3»); }"},
    "a number of a missing type": {
        "m.cpp": "long f(long a, sdk::C* c) { sdk::N n = a * «2¦3»; SDK_CHECK(c->Launch(n)); return a + 1; }"
    },
    "elements": {"m.cpp": "void f(long* p, long n) { for (long i = 0; i < n; i++) p[i] = i * «2¦3»; }"},
}
UNDECIDED = {
    "what only a macro's jump reaches": {
        "m.cpp": "long f(long a) { SDK_CHECK_GOTO(a > 0, fail); return a * 2; fail: return «-1¦-2»; }"
    },
    "a vendor's ceiling, spelled out": {
        "m.cpp": '#include "util/math_util.h"\nlong f(long a) { return «Ops::Base::CeilDiv(a, 32L)¦(a + 31) / 32»; }'
    },
    "the size of a struct with a missing part": {
        "m.cpp": "struct H { sdk::T t;«¦ int n;» };\nlong f(long a) { return a * sizeof(H); }"
    },
    "a test that became a call": {
        "m.cpp": "long f(long a, sdk::C* c) { return «c->arch == 3¦c->IsNext()» ? a * 2 : a; }"
    },
    "a short cut": {"m.cpp": "long f(sdk::S& s) { «¦if (s.IsScalar()) return 4;» return s.Size() * 4; }"},
    "a short cut for some numbers": {"m.cpp": "long f(long a) { «¦if (sdk::IsSmall(a)) return 0;» return a / 64; }"},
    "a narrower parameter": {"m.cpp": "long f(«long¦short» a) { return a / 2; }"},
    "a setter's object": {"m.cpp": "void f(long a, sdk::C* c, sdk::C* d) { auto* p = «c¦d»; p->Set(a * 2); }"},
    "a setter that comes too late": {
        "m.cpp": "void f(long a, sdk::C* c) { «c->Set(a * 2); c->Save();¦c->Save(); c->Set(a * 2);» }"
    },
    "a trait": {
        "m.cpp": "template <class T> struct W { static const int n = 4; };\n"
        "template <> struct W<short> { static const int n = «2¦3»; };\n"
        "template <class T> long f(long a) { return a * W<T>::n; }"
    },
    "an override": {
        "m.cpp": "struct B { virtual long K() const = 0; };\nstruct D : B { long K() const { return «2¦3»; } };\n"
        "long f(const B& x, long a) { return x.K() * a; }"
    },
    "the test that chooses a body": {
        "m.cpp": "#if 2 > «1¦2»\nlong f(long a) { return a * 2; }\n#else\nlong f(long a) { return a * 3; }\n#endif"
    },
    "a list in a checked call": {
        "m.cpp": "long f(long a, sdk::C* c) { SDK_CHECK(c->Shape({a * «2¦3», 4})); return a + 1; }"
    },
    "an offset in a checked call": {
        "m.cpp": "long f(long a, char* p, sdk::C* c) { SDK_CHECK(c->Copy(p + a * «2¦3»)); return a + 1; }"
    },
    "one of two bodies": {
        "m.cpp": CALLS_G,
        "l.h": "long G(long);",
        "l.cpp": "long G(long x) { return x * «2¦3»; }",
        "other.cpp": "long G(long x) { return x * 7; }",
    },
    "a template argument": {
        "m.cpp": '#include "sdk.h"\nconst int k = «2¦3»;\nlong f(long a) { return a + sdk::Up<k>(a); }'
    },
}
UNCHANGED = {
    "a new kind of string": {
        "m.cpp": '#include <string>\nlong f(long a, std::string s) { if (s == "x") return a;\n'
        '«¦if (s.compare(0, 2, "k-") == 0) return 1;» assert(s == "y"); return a * 2; }'
    },
    "an offset and a new array": {
        "m.cpp": "long f(long a) { long* p = new long[a]; return p[0] + offsetof(sdk::H, n) + «a * 2¦a + a»; }"
    },
    "a moved member": {
        "m.cpp": "enum Side { kRows, kCols };\nstruct S { «int rows, cols;¦int dims[2];» };\n"
        "void Set(S* s, int r, int c) { «s->rows = r; s->cols = c;¦s->dims[kRows] = r; s->dims[kCols] = c;» }\n"
        "long f(const S& s) { return «s.rows¦s.dims[0]» * 2L; }"
    },
    "a renamed member of a missing struct": {
        "m.cpp": "void Set(sdk::S* s) { s->«dim¦blocks» = sdk::Cores(); }\n"
        "long f(sdk::S* s) { return s->«dim¦blocks» * 2; }"
    },
    "logging, an assert and a name, around what cannot be read": {
        "m.cpp": "#include <iostream>\nlong f(long a) { long «n¦size» = a * 2; «¦assert(a % 8 == 0);»\n"
        "«auto twice = n; if (a > 1) { std::cout << twice << std::endl; }¦»\n"
        "again: if (sdk::Fill(«n¦size»)) goto again;\nreturn «n¦size»; }"
    },
    "a body in another file": {
        "m.cpp": CALLS_G,
        "l.h": "long G(long);",
        "l.cpp": "long G(long x) { return «x * 2¦x + x»; }",
    },
    "a variable that was always constant": {"m.cpp": "«static¦constexpr» int k = 2;" + USES_K},
    "a setter in a check macro": {"m.cpp": "int f(long a, sdk::C* c) { CHECK_RET(c->Set(«a * 2¦a + a»)); return 0; }"},
    "the order of setters": {
        "m.cpp": "void f(long a, sdk::C* c) { sdk::T t; "
        "«t.set_m(a * 2); t.set_n(a + 1);¦t.set_n(a + 1); t.set_m(a + a);» "
        "t.Save(c); c->Raw()->SetSize(8); }"
    },
    "a call in a log": {"m.cpp": 'long f(long a) { LOGI("%s", sdk::Text(a * «2¦3»)); return a + 1; }'},
    "the order of branches": {
        "m.cpp": "void f(long a, sdk::C* c) { «if (a > 4) { c->Go(); c->Set(a * 2); } else c->Set(1);¦"
        "if (a <= 4) c->Set(1); else { c->Go(); c->Set(a + a); }» }"
    },
    "a wider parameter": {"m.cpp": "long f(«short¦long» a) { return a / 2; }"},
    "code that is switched off": {"m.cpp": "long f(long a) {\n#ifdef FAST\nreturn «a * 2¦a + a»;\n#endif\nreturn a; }"},
}


@pytest.mark.parametrize("case", CHANGED)
def test_changed(review, case):
    report = review(CHANGED[case])
    assert report.verdicts("f") == {"refuted"}
    assert {it["severity"] for it in report.of_kind("mismatch")} == {"error"}


@pytest.mark.parametrize("case", UNDECIDED)
def test_undecided(review, case):
    report = review(UNDECIDED[case])
    assert report.verdicts("f") == {"unknown"}
    assert "f" in [it["subject"] for it in report.of_kind("unchecked")]


@pytest.mark.parametrize("case", UNCHANGED)
def test_unchanged(review, case):
    report = review(UNCHANGED[case])
    assert (report.alarms, report.verdicts("f")) == ([], {"proved"})


def test_a_store_that_only_an_unread_call_sees(review):
    report = review({"m.cpp": "struct T : sdk::B { long n; void f(long a) { n = a * «2¦3»; Run(); n = 0; } };"})
    assert report.verdicts("T::f") == {"refuted"}


def test_a_change_in_another_build_names_its_macro(review):
    (finding,) = review(CHANGED["code that is switched off"])["findings"]
    assert finding["message"].endswith("with `FAST` defined")
