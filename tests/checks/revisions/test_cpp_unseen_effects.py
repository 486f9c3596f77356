"""`diff` on C++ changes that alter no formula: copies, lifetimes, `volatile`, pragmas, pointees and overloads."""

import pytest


def function(body, parameters="sdk::T& e, long n", before=""):
    return f"{before}\nlong f({parameters}) {{ {body} }}\n"


def loop(pragma, step="t += i * 2;"):
    return function(f"long t = 0;\n{pragma}\nfor (long i = 0; i < n; i++) {step}\nreturn t;")


COPIES = "auto a = e; auto b = e; "
TWICE = "return «{0} + {0}¦2 * {0}»;"
MOVED = "«{{ {0} sdk::A(n * 2); }} other::B();¦{{ {0} sdk::A(n * 2); other::B(); }}» return n * 2;"

# Each with words of the reason.
UNCHECKED = {
    "copies that are compared": (function(COPIES + "b.next(); return «(a == b) * n¦n * 1»;"), "`e`"),
    "a copy and its source": (function("auto b = e; sdk::Next(b); return «(b - e) * n¦n * 0»;"), "`e`"),
    "a call with a result": (function(COPIES + "long k = b.pop(); return k * («a¦b» + n);"), "another copy"),
    "a member of the other copy": (function(COPIES + "b.x = n; return «a¦b».x * 2;"), "another copy"),
    "a member's member": (function(COPIES + "b.in.x = n; return «a¦b».in.x * 2;"), "another copy"),
    "a test of the other copy": (function(COPIES + "b.reset(); return «a¦b» ? n * 2 : 0;"), "`result` rests on"),
    "a method of the other copy": (function(COPIES + "b.push(n); return «a¦b».size() * 2;"), ".size()"),
    "the target of the other copy": (function(COPIES + "b.next(); return «a¦b»->x * 2;"), "another copy"),
    "a copy of a target": (function("auto a = *e; *e = n; return «a¦n» * 2;"), "another copy"),
    "a lock's scope": (function(MOVED.format("std::lock_guard<std::mutex> g(e.mutex);")), "destructor"),
    "an object that is never named": (function(MOVED.format("sdk::Span s(1);")), "destructor"),
    "a guard from a call": (function(MOVED.format("auto s = sdk::Enter();")), "destructor"),
    "a guard in an `if`": (
        function("«if (sdk::Timer t(1); n) sdk::A(n);¦sdk::Timer t(1); if (n) sdk::A(n);» other::B(); return n * 2;"),
        "destructor",
    ),
    "a guard without its name": (function("sdk::Timer« t¦»(n * 2); other::B(); return n * 2;"), "destructor"),
    "a guard that leaves a helper": (
        function(
            "«g();¦sdk::Timer t(1); sdk::A();» other::B(); return n * 2;",
            before="void g() { sdk::Timer t(1); sdk::A(); }",
        ),
        "destructor",
    ),
    "a destructor and a read": (function("«{ sdk::Tally t(e); }¦sdk::Tally t(e);» return e.total * 2;"), "e.total"),
    "a buffer that is freed later": (
        function("«{ sdk::Buffer b(n); b.use(); }¦sdk::Buffer b(n); b.use();» return sdk::Free() * 2;"),
        "sdk::Free()",
    ),
    "a volatile target": (function(TWICE.format("*p"), "volatile long* p"), "volatile"),
    "a volatile element": (function(TWICE.format("p[n]"), "volatile long* p, long n"), "volatile"),
    "a volatile of unknown type": (function(TWICE.format("*p"), "volatile u32* p"), "volatile"),
    "a volatile member of unknown type": (function(TWICE.format("p->x"), "volatile Regs* p"), "volatile"),
    "a volatile field": (function(TWICE.format("s.x"), "S& s", "struct S { volatile long x; };"), "volatile"),
    "a field's volatile target": (
        function(TWICE.format("*s.p"), "S& s", "struct S { volatile long* p; };"),
        "volatile",
    ),
    "a volatile global": (function(TWICE.format("ticks"), "", "volatile long ticks;"), "volatile"),
    "a volatile alias": (function(TWICE.format("*p"), "reg* p", "typedef volatile long reg;"), "volatile"),
    "a volatile cast": (function(TWICE.format("*(volatile long*)p"), "long* p"), "volatile"),
    "a repeated volatile read": (function("long a = r; return a * «a¦r»;", "volatile long& r"), "volatile"),
    "a changed clause": (loop("#pragma omp parallel for «reduction(+:t)¦private(t)»"), "pragma"),
    "a new pragma": (loop("«¦#pragma omp parallel for»"), "pragma"),
    "a lost atomic": (loop("#pragma omp parallel for", "{\n«#pragma omp atomic¦»\nt += i * 2; }"), "pragma"),
    "a pragma in a macro": ('#define PAR _Pragma("omp parallel for«¦ private(t)»")\n' + loop("PAR"), "pragma"),
    "a pragma on another loop": (
        loop("«#pragma omp parallel for¦»", "\n«¦#pragma omp parallel for»\nfor (long j = 0; j < n; j++) t += j * 2;"),
        "pragma",
    ),
    "a pragma of the file": ("#pragma STDC FP_CONTRACT «OFF¦ON»\ndouble f(double a) { return a * a + 1; }", "pragma"),
    "a test before a reset": (function("«bool r = !e; e.drop();¦e.drop(); bool r = !e;» return r * n;"), "call"),
    "a const method and a change to its owner": (
        function(
            "const sdk::S* s = e.shape(); «long r = s->size(); e.grow();¦e.grow(); long r = s->size();» return r * n;"
        ),
        "s->size()",
    ),
    "a target as a number": (function("return «e¦*e» * n;"), "`e` is a pointer, but was a number"),
    "a target's target": (function("return «*e¦**e» * n;"), "is a pointer, but was a number"),
    "a measure from before a change": (function("long k = e.size(); e.grow(); return k * «e.size()¦k»;"), "e.size()"),
    "a measure from before a loop": (
        function("long k = e.size(), t = 0; while (t < n) { t += «e.size()¦k»; e.grow(); } return t * 2;"),
        "loop",
    ),
    "a double for a float": ("float f(int a, int b) { return («float¦double»)a / b; }", "precision"),
    "a float literal": ("double f(double a) { return a * 0.1«¦f»; }", "precision"),
    "a target for a call": (function("return sdk::G(«e¦*e») * n;"), "sdk::G"),
    "an address for a call": (function("return sdk::G(«e¦&e») * n;"), "sdk::G"),
    "a target for an effect": (function("sdk::G(«e¦*e»); return n * 2;"), "pointer"),
    "a method of the target": (function("return e«.¦->»size() * n;"), "size()"),
    "a wider argument": (function("return sdk::G(«n¦(long)n») * 2;", "int n"), "overload"),
    "a wider variable": (function("«int¦long» k = n / 2; e.put(k); return n * 2;", "sdk::T& e, int n"), "overload"),
    "a character for a number": (function("return sdk::G(«97¦'a'») * n;"), "overload"),
    "a cast of an unknown": (function("return sdk::G(«e.x¦(long)e.x») * n;"), "overload"),
    "a constructor's argument": (function("sdk::V v(«1¦1L»); return v.size() * n;"), "overload"),
    "another prototype": (function("return g(«n¦(long)n») * 2;", "int n", "long g(int); long g(long);"), "overload"),
}

CHANGED = {
    "a target as a test": function("return «e¦*e» ? n * 2 : 1;"),
    "an element of a target": function("return «e¦(*e)»[1] * n;"),
    "a factor of a volatile": function("return *p * «2¦3»;", "volatile long* p"),
    "a factor under a pragma": loop("#pragma omp parallel for reduction(+:t)", "t += i * «2¦3»;"),
    "a factor beside a wider argument": function("«int¦long» k = 1; sdk::G(k); return n * «2¦3»;"),
    "a factor under a lock": function("std::lock_guard<std::mutex> g(e.mutex); return e.x * «2¦3»;"),
}

PROVED = {
    "copies that are only read": function(COPIES + "return b.size() * «a¦b».x;"),
    "a copy after the change": function("e.next(); «return e.x * n;¦auto b = e; return b.x * n;»"),
    "the same copy": function(COPIES + "b.next(); return «a.x * 2¦a.x + a.x»;"),
    "a helper that takes a pointer": function(
        "auto p = e.get(); «sdk::Do(p)¦g(p)»; return p->x * n;", before="void g(sdk::U* p) { sdk::Do(p); }"
    ),
    "a pointer's type that is spelled out": function("«auto¦sdk::U*» p = e.get(); return p->size() * sdk::G(p);"),
    "an arrow for a star": function("return «(*e).x * (*e).size()¦e->x * e->size()»;"),
    "a reference to a target": function("«return e->size() * n;¦auto& t = *e; return t.size() * n;»"),
    "a star for an index": function("return «*e¦e[0]» * n;"),
    "a store in a target": function("*e = n; return «*e¦n» * 2;"),
    "a reference for a pointer": function("return «e->¦e.»size() * sdk::G(«e¦&e»);", "sdk::T«*¦&» e"),
    "a sum under a lock": function("sdk::Lock «g¦lock»(e); sdk::A(«n * 2¦n + n»); return n * 2;"),
    "a lock around less arithmetic": function("«sdk::Lock g; sdk::A(n);¦{ sdk::Lock g; sdk::A(n); }» return n * 2;"),
    "a narrower scope for a result": function(MOVED.format("sdk::Shape s = e.shape(); s.use();")),
    "a volatile that is read once": function("«return *p * 2;¦long a = *p; return a + a;»", "volatile long* p"),
    "a volatile local": function("volatile long v = n; " + TWICE.format("v")),
    "a sum under the same pragma": loop("#pragma omp parallel for reduction(+:t)", "t += «i * 2¦i + i»;"),
    "an early return past an object": function(
        "long a = g(e, n); return a * sdk::H();",
        before="long g(sdk::T& e, long n) { sdk::Chip c(1); «long r = 0; if (n > 1) r = c.cores() * n; return r;"
        "¦if (n <= 1) return 0; return c.cores() * n;» }",
    ),
    "an object that moves into a helper": function(
        "«sdk::Chip c(e.info()); long k = c.cores();¦long k = g(e);» e.set(k * n); return 0;",
        before="long g(sdk::T& e) { sdk::Chip c(e.info()); return c.cores(); }",
    ),
    "a name for a getter's index": function("return e.GetDim(«1¦kOne») * n;", before="constexpr size_t kOne = 1;"),
    "a const pointer for `auto`": function("«auto¦const sdk::S*» s = e.shape(); return s->GetDim(1) * n;"),
    "measures that change places": function(
        "«long a = e.size(), b = e.dim(1);¦long b = e.dim(1), a = e.size();» return a * b;"
    ),
    "a measure that is taken once": function("«return e.size() * e.size();¦long k = e.size(); return k * k;»"),
    "a float literal that is exact": "double f(double a) { return a * 0.5«¦f»; }",
    "unrolling": loop("«¦#pragma unroll 4»"),
    "a name for an argument": function("«return sdk::G(e.x) * n;¦long x = e.x; return sdk::G(x) * n;»"),
    "a wider argument for one prototype": function("return g(«n¦(long)n») * 2;", "int n", "long g(long);"),
    "a wider argument for C's library": function("memset(p, 0, «n¦(size_t)n»); return n * 2;", "char* p, int n"),
}


@pytest.mark.parametrize("case", UNCHECKED)
def test_unchecked(review, case):
    text, words = UNCHECKED[case]
    report = review({"m.cpp": text})
    assert report.verdicts("f") == {"unknown"}
    assert any(words in f"{it['message']} {it.get('cause')}" for it in report["findings"])


@pytest.mark.parametrize("case", CHANGED)
def test_changed(review, case):
    assert review({"m.cpp": CHANGED[case]}).verdicts("f") == {"refuted"}


@pytest.mark.parametrize("case", PROVED)
def test_proved(review, case):
    report = review({"m.cpp": PROVED[case]})
    assert (report.alarms, report.verdicts("f")) == ([], {"proved"})
