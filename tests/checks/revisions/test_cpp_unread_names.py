"""`diff` on C++ that names what is not read in full: optionals, hints, undecided `#if`s, constructors and sizes."""

import pytest

MISSING = '#include "sdk.h"\n'
OPTIONAL = "std::optional<long> o, long n"
CONSTANT = MISSING + "#ifdef SDK_BIG\nconstexpr long kPage = 64;\n#else\nconstexpr long kPage = 16;\n#endif"
MACRO = MISSING + "#ifdef SDK_BIG\n#define PAGE 64\n#else\n#define PAGE (4 * 4)\n#endif"
ONE_ARM = MISSING + "#if SDK_VERSION > 2\nlong g(long n) { return n * 2; }\n#endif"
TWO_ARMS = MISSING + "#ifdef SDK_BIG\nlong g(long n) { return n * 2; }\n#else\nlong g(long n) { return n * 3; }\n#endif"
UNBUILT = "struct S { S(long); long x; };"
ROUNDING = "template <int M> long up(long n) { return (n + M - 1) / M * M; }"
SETTING = "long Off() { static long cache = -1; if (cache < 0) return sdk::Load(&cache); return cache; }"
POINTED = "struct C { double r; double g() { return r * 2; } };"
CUDA = "#include <cuda_runtime.h>"


def function(body, parameters="long n", before=""):
    return f"{before}\nlong f({parameters}) {{ {body} }}\n"


PROVED = {
    "a test of an optional": function("return «o.has_value() ? o.value()¦o ? *o» : n * 2;", OPTIONAL),
    "a default for an optional": function("return «(o != std::nullopt ? *o : n)¦o.value_or(n)» * 2;", OPTIONAL),
    "an optional that is asked twice": function("if (!o) return 0; return «*o + o.value()¦2 * *o»;", OPTIONAL),
    "an optional of 0": function("std::optional<long> o = 0; return «o ? n * 2 : 1¦n * 2»;"),
    "an optional that is set": function("«std::optional<long> o; if (n) o = n; return o.value_or(0)¦return n» * 2;"),
    "an optional that is reset": function("o.reset(); return «o.value_or(n)¦n» * 2;", OPTIONAL),
    "a store in an optional": function("std::optional<long> o{1}; *o = n; return «*o¦n» * 2;"),
    "an optional from a helper": function(
        "«auto o = g(n); return o ? *o : 7¦return n > 4 ? (n - 5) * 2 : 7»;",
        before="std::optional<long> g(long n) { if (n > 4) return (n - 5) * 2; return std::nullopt; }",
    ),
    "a number that becomes optional": function("return «n¦*n» * 2;", "«long¦sdk::optional<long>» n"),
    "a cached setting": function("return «Off() * n¦n * Off()»;", before=SETTING),
    "a test for null": function("return «p¦p != nullptr» ? n * 2 : 1;", "sdk::Ptr p, long n"),
    "a method behind a smart pointer": function(
        "return «c->g()¦c.get()->r * 2» * n;", "std::shared_ptr<C> c, long n", POINTED
    ),
    "a smart pointer for a pointer": function(
        "return c ? c->g() * n : 0;", "«C*¦std::shared_ptr<C>» c, long n", POINTED
    ),
    "a number behind a smart pointer": function("return «*p¦p.get()[0]» * 2;", "std::unique_ptr<double>& p"),
    "a new optional field": function(
        "return s.a * «2¦s.k.value_or(2)»;", "S& s", "struct S { long a;«¦ std::optional<long> k;» };"
    ),
    "a text with the file's name": function('return «sdk::G(__FILE__ ":f") * n¦n * sdk::G(__FILE__ ":f")»;'),
    "a library's variable": function("sdk::G(); return «v * n¦n * v»;", before="extern long v;"),
    "a library's pointer to a function": function("return «g(n) * 2¦2 * g(n)»;", before="extern sdk::Fn g;"),
    "a branch hint": function("return «n > 4¦SDK_PREDICT_FALSE(n > 4)» ? n * 2 : 1;"),
    "a branch hint in lower case": function("if («n¦unlikely(n)») return n * 2; return 1;"),
    "an assumption": function("«¦ASSUME(n < 9);» long t = 1; while (t < n) t *= 2; return t;"),
    "an undecided constant": function("return «n * kPage¦kPage * n»;", before=CONSTANT),
    "an undecided macro": function("return «n * PAGE¦PAGE * n»;", before=MACRO),
    "a function of one arm": function("return «g(n) * 2¦n * 4»;", before=ONE_ARM),
    "a function of two arms": function("return «g(n) * 2¦2 * g(n)»;", before=TWO_ARMS),
    "a constructor with no body": function("S s(n); return «s.x * 2¦2 * s.x»;", before=UNBUILT),
    "a constant of another file": function("return «n * kRows¦kRows * n»;", before="extern const long kRows;"),
    "an empty object": function("return «sdk::G(sdk::Tag{}) * 2¦2 * sdk::G(sdk::Tag{})»;"),
    "an undeclared template argument": function(
        "return «up<sdk::kRows>(n) * 2¦2 * up<sdk::kRows>(n)»;", before=ROUNDING
    ),
    "a new division by a size": function("«¦(void)(n / sizeof(sdk::T));» return n * sizeof(sdk::T);"),
}

CHANGED = {
    "another default for an optional": function("return o.value_or(n * «2¦3»);", OPTIONAL),
    "an optional that is no longer asked": function("return «o.value_or(n)¦n» * 2;", OPTIONAL),
    "an optional fraction": function("return «*o¦std::floor(*o)» * 2;", "std::optional<double> o"),
    "a switch by a cached setting": function("return n > 4«¦ && !Off()» ? n * 2 : 1;", before=SETTING),
    "a switch by a setting that is read once": function(
        "return n > 4«¦ && !Off()» ? n * 2 : 1;", before="long Off() { static long is = sdk::Env(); return is; }"
    ),
    "a branch for the least number": function("return sdk::G() == INT64_MIN ? n * «2¦3» : n;"),
    "a branch for a variable's least number": function("long x = sdk::G(); return x == INT64_MIN ? n * «2¦3» : n;"),
    "a branch for the largest size": function("size_t x = sdk::G(); return x == SIZE_MAX ? n * «2¦3» : n;"),
    "a fraction behind a smart pointer": function(
        "return «c->r¦std::floor(c->r)» * 2;", "std::shared_ptr<C> c", POINTED
    ),
    "a switch that later calls see": function(
        "e.on = n > 4«¦ && !sdk::Off()»; if (n > 9 && e.start()) e.on = false; return n * 2;", "sdk::T& e, long n"
    ),
    "a copy of an optional that is reset": function("auto c = o; o.reset(); return «c ? n * 2 : 1¦1»;", OPTIONAL),
    "an optional that holds a pointer": function("return «o¦*o» ? n * 2 : 1;", "std::optional<long*> o, long n"),
    "a loop over a filled array": function(
        "sdk::Perf p[4]; sdk::Fill(p); long t = 0; for (long i = «0¦1»; i < n; i++) t += p[0].time * 2; return t;"
    ),
    "a factor of a library's variable": function("return v * «2¦3»;", before="extern long v;"),
    "a test under a hint": function("return SDK_LIKELY(n > «4¦5») ? n * 2 : 1;"),
    "a factor of an undecided constant": function("return n * kPage * «2¦3»;", before=CONSTANT),
    "an arm of a constant": function("return n * kPage;", before=CONSTANT.replace("64", "«64¦32»")),
    "an arm of a macro": function("return n * PAGE;", before=MACRO.replace("4 * 4", "4 * «4¦2»")),
    "a function of one arm": function("return g(n) * 2;", before=ONE_ARM.replace("n * 2", "n * «2¦3»")),
    "a factor of an unbuilt object": function("S s(n); return s.x * «2¦3»;", before=UNBUILT),
    "a factor of an unknown size": function("return n * sizeof(sdk::T) * «2¦3»;"),
}

UNCHECKED = {
    "an optional that a call fills": function("std::optional<long> o; sdk::Get(o); return «o ? 1 : n * 2¦n * 2»;"),
    "an optional that is swapped": function(
        "std::optional<long> a = 1; a.swap(o); return «a ? n * 2 : 1¦n * 2»;", OPTIONAL
    ),
    "a switch that is never on": function(
        "return n > 4«¦ && !Off()» ? n * 2 : 1;", before="long Off() { static long is = 0; return is; }"
    ),
    "an optional member that a call sees": function(
        "S s; s.o = 1; *s.o = 2; sdk::Get(s); return «s.o ? n * 2 : 1¦n * 2»;",
        before="struct S { std::optional<long> o; };",
    ),
    "a sentinel for an optional": function(
        "return «p >= 0 ? p¦p ? *p» : n * 2;", "«long¦std::optional<long>» p, long n"
    ),
    "a pointer for an optional": function("return p ? *p * n : 0;", "«long*¦std::optional<long>» p, long n"),
    "a smart pointer that is reset": function(
        "«bool r = !c.get(); c.reset();¦c.reset(); bool r = !c.get();» return r * n;",
        "std::shared_ptr<C>& c, long n",
        POINTED,
    ),
    "a smart pointer's target": function("return sdk::G(«c¦c.get()») * n;", "std::shared_ptr<C> c, long n", POINTED),
    "another instance with no constructor": function(
        "S<«1¦2»> s(n); return s.x * 2;", before=f"template <int N> {UNBUILT}"
    ),
    "a library's variable": function(
        "«long r = v; sdk::G();¦sdk::G(); long r = v;» return r * n;", before="extern long v;"
    ),
    "an arm that hides a constant": function(
        "return «a::g()¦3» * n;",
        before=MISSING
        + "const long k = 2;\nnamespace a {\n#if SDK\nconst long k = 3;\n#endif\nlong g() { return k; } }",
    ),
    "an arm that hides a method": function(
        "return «s.g()¦3» * n;",
        "S& s, long n",
        MISSING + "struct B { long g() { return 2; } };\nstruct S : B {\n#if SDK\nlong g() { return 3; }\n#endif\n};",
    ),
    "a huge constant": function("return «(kPage >> 50) * n¦0 * n»;", before=CONSTANT.replace("64", "1L << 60")),
    "another specialization": "template <class A> long f(long);\n"
    "template <> long f<«int¦long»>(long n) { return 2 * n; }",
    "another parameter's constant": "template <class A, class B> long f(long n) { return n * «A¦B»::size; }",
    "a library's variable of unknown type": function(
        "«long r = v; sdk::G();¦sdk::G(); long r = v;» return r * n;", before="extern sdk::N v;"
    ),
    "an optional for its value": function("return sdk::G(«o¦*o») * n;", OPTIONAL),
    "a comparison of an optional": function("return «o == 3¦o && *o == 3» ? n * 2 : 1;", OPTIONAL),
    "one arm's value for a constant": function("return n * «kPage¦16»;", before=CONSTANT),
    "another test around a constant": function("return n * kPage;", before=CONSTANT.replace("BIG", "«BIG¦HUGE»")),
    "another test around a function": function("return g(n) * 2;", before=ONE_ARM.replace("> 2", "> «2¦3»")),
    "one arm's body for a call": function("return «g(n)¦n * 2» * 2;", before=TWO_ARMS),
    "an arm of a function": function("return g(n) * 2;", before=TWO_ARMS.replace("n * 3", "n * «3¦4»")),
    "a constructor's argument": function("S s(n * «2¦3»); return s.x * 2;", before=UNBUILT),
    "a constructor's prototype": function("S s(n); return s.x * 2;", before=UNBUILT.replace("(long)", "(«long¦int»)")),
    "a constant of another class": function(
        "return g<sdk::«A¦B»>(n) * 2;", before="template <class T> long g(long n) { return n * T::value; }"
    ),
    "a change for some sizes only": function("return n * «sizeof(sdk::T)¦std::max<size_t>(sizeof(sdk::T), 2)»;"),
    "a change that the real size hides": function("return n * «sizeof(int4)¦16»;", before=CUDA),
}


@pytest.mark.parametrize("case", PROVED)
def test_proved(review, case):
    report = review({"m.cpp": PROVED[case]})
    assert (report.alarms, report.verdicts("f")) == ([], {"proved"})


@pytest.mark.parametrize("case", CHANGED)
def test_changed(review, case):
    assert review({"m.cpp": CHANGED[case]}).verdicts("f") == {"refuted"}


@pytest.mark.parametrize("case", UNCHECKED)
def test_unchecked(review, case):
    report = review({"m.cpp": UNCHECKED[case]})
    assert report.verdicts("f") in ({"unknown"}, {"tested"})


def test_a_witness_has_the_size_that_a_stub_set_gives(review):
    (finding,) = review({"m.cpp": function("return n * sizeof(int4) * «2¦3»;", before=CUDA)}).of_kind("mismatch")
    assert "is 48, but was 32" in finding["message"]
    assert finding["witness"] == {"n": 1}


@pytest.mark.parametrize(
    ("start", "verdict"),
    [
        ("void Init() { «¦pages_ = Pages(kind_);» }", "unknown"),
        ("S(long k) : kind_(k)«¦, pages_(Pages(k))» { Check(); }", "unknown"),
        ("S(long k) : kind_(k)«¦, pages_(Pages(k))» {}", "unknown"),
        ("void Init(long n) { «¦pages_ = n;» }", "refuted"),
    ],
)
def test_a_new_member_may_cache_what_the_function_computed(review, start, verdict):
    method = "long f() { return «Pages(kind_)¦pages_» * 2; }"
    text = f"long Pages(long k) {{ return k * 4; }}\nstruct S {{ long kind_;«¦ long pages_;»\n{start}\n{method} }};"
    assert review({"m.cpp": text}).verdicts("S::f") == {verdict}


BODY = "(long n) { return «n * k¦n * std::floor(k)»; }"
HARD_TO_NAME = {
    "P::f": [
        "template <int D> struct P { double k; template <class T> long f(long n); };\n"
        "template <> template <class T> long P<2>::f" + BODY,
        "template <class A> struct P { A k; long f(long n); };\ntemplate <> long P<double>::f" + BODY,
        "template <class A, class B> struct P;\ntemplate <class A> struct P<A, long> { double k; long f" + BODY + " };",
        "template <class A, int N> struct P;\ntemplate <int N> struct P<char, N> { double k; long f(long n); };\n"
        "template <int M> long P<char, M>::f" + BODY,
        "template <class A> struct P;\ntemplate <> struct P<sdk::X> { double k; long f" + BODY + " };",
        "struct P { double k SDK_GUARDED_BY(lock); long f" + BODY.replace(")", ") const SDK_HOLDS(lock)", 1) + " };",
    ],
    "f": [
        "template <class T> long f(T k, long n);\ntemplate <> long f<double>" + BODY.replace("(", "(double k, ", 1),
        "template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0> long f"
        + BODY.replace("(", "(T k, ", 1),
    ],
}


@pytest.mark.parametrize(("name", "text"), [(name, it) for name, texts in HARD_TO_NAME.items() for it in texts])
def test_specializations_and_annotated_functions_are_read_with_their_types(review, name, text):
    (finding,) = review({"m.cpp": text}).of_kind("mismatch")
    assert (finding["subject"], finding["severity"]) == (name, "error")


def test_a_switch_behind_many_statuses_has_a_witness(review):
    checks = "".join(f"if (sdk::Step{it}(n * {it}) != sdk::kOk) return {it};\n" for it in range(2, 26))
    body = checks + "e.on = n > 4«¦ && !sdk::Off()»; if (e.on && n > 9 && e.start() != sdk::kOk) return 1; return 0;"
    (finding,) = review({"m.cpp": function(body, "sdk::T& e, long n")}).of_kind("mismatch")
    assert finding["witness"]["n"] > 4
    assert finding["witness"]["sdk::Off()"]


def test_a_prototype_in_a_macro_does_not_change_its_types(review):
    text = "API(Status, Open, long n);\nStatus Open(long n) { return sdk::Open(n * «2¦3»); }\n"
    report = review({"m.cpp": text + "long f(long n) { Status s = sdk::Check(); return n * 2; }"})
    assert report.verdicts("f") == set()
