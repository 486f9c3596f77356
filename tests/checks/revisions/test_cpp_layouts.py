"""`diff` on C++ changes that show only through a type's layout, or through a second name for an object."""

import pytest

GROWS = "struct S { sdk::T t; int a;«¦ long b;» };\n"

NOT_THE_SAME = {
    "an offset": "struct S { char a; «char¦long» b; int c; };\nlong f(long n) { return n * offsetof(S, c); }",
    "the size of an alias": GROWS + "using T = S;\nlong f(long n) { return n * sizeof(T); }",
    "the size of a parameter": GROWS + "long f(long n, const S& s) { return n * sizeof(s); }",
    "the size of a global": GROWS + "S g;\nlong f(long n) { return n * sizeof(g); }",
    "the size of a local of another type": "long f(long n) { «sdk::A¦sdk::B» a; return n * sizeof(a); }",
    "the size of a target of another type": "long f(long n, «sdk::A¦sdk::B»* a) { return n * sizeof(*a); }",
    "the size of a part of another type": "long f(long n, «sdk::A¦sdk::B»* a) { return n * sizeof(a->x); }",
    "the size of a longer array": "long f(long n) { sdk::T a[«2¦3»]; return n * sizeof(a); }",
    "a stride": "long f(«int¦long»* p, long n) { return (char*)(p + n * 2) - (char*)p; }",
    "a store through another class": "struct A { long x; }; struct B { long y; };\n"
    "long f(A* a, long n) { B* b = (B*)a; «long r = a->x; b->y = n;¦b->y = n; long r = a->x;» return r * 2; }",
    "a store through other elements": "long f(long* a, int n) { int* b = (int*)a;\n"
    "«long r = a[0]; b[0] = n;¦b[0] = n; long r = a[0];» return r * 2; }",
    "a call that fills other elements": "long f(long* a) { int* b = (int*)a;\n"
    "«long r = a[0]; sdk::Fill(b);¦sdk::Fill(b); long r = a[0];» return r * 2; }",
    "a pointer before it is filled": "long f(long n) { long* p = nullptr;\n"
    "«bool r = !p; sdk::Alloc((void**)&p, n);¦sdk::Alloc((void**)&p, n); bool r = !p;» return r * n; }",
    "a pointer before it is reset": "long f(long* p, long n) {\n"
    "«bool r = !p; sdk::Next(&p);¦sdk::Next(&p); bool r = !p;» return r * n; }",
    "what follows a pointer that is filled": "long f(long n) { long* p = nullptr; sdk::Get(&p);\n"
    "if (!p) return 0; return n * «2¦3»; }",
    "what follows a string that is filled": "#include <string>\nlong f(long n) { std::string s; sdk::Get(s);\n"
    'if (s != "big") return 0; return n * «2¦3»; }',
    "what follows a string that may change": '#include <string>\nlong f(long n) { std::string s = "a"; sdk::Get(&s);\n'
    'if (s == "a") return 0; return n * «2¦3»; }',
    "what follows a map that is filled": "#include <map>\nlong f(long n) { std::map<long, long> m{{1, 2}};\n"
    "sdk::Fill(m); if (m.count(5) == 0) return 0; return n * «2¦3»; }",
    "a float for an integer": "long f(long n) { return sdk::G(«n * 2¦n * 2.0») * 2; }",
    "a method's template argument": "long f(sdk::T& e, long n) { return *e.Attr<«int¦short»>(0) * n; }",
    "a class's template argument": "long f(long n) { sdk::Tile<«4¦8»> v; return v.size() * n; }",
    "another class": "long f(long n) { «sdk::A¦sdk::B» v(n); return v.size() * 2; }",
    "another conversion": "long f(sdk::T& e, long n) { «Half¦Byte» v = e.get(); return v * n; }",
    "another cast": "long f(sdk::T e, long n) { return static_cast<«Half¦Byte»>(e) * n; }",
    "braces for brackets": "long f(long n) { sdk::V v«(n, 2)¦{n, 2}»; return v.size() * 2; }",
    "other designators": "sdk::T f(long n) { return sdk::T{«.a = n * 2, .b¦.b = n * 2, .a» = 1}; }",
    "another base": "struct S : sdk::Tile<«4¦8»> { long g(long n) { return this->size() * n; } };\n"
    "long f(S& s, long n) { return s.g(n) * 2; }",
    "the argument of a base": "struct S : sdk::B { S(long n) : B(n * «2¦3») {} };\n"
    "long f(long n) { S s(n); return s.size() * 2; }",
    "a standard template's argument": "long f(sdk::T& e, long n) { return std::get<«0¦1»>(e.pair()) * n; }",
    "a kernel's template argument": "void f(long n) { k<«4¦8»><<<n / 128, 128>>>(n); }",
    "a template's default": "template <int N = «4¦8»> long f(long n) { return n * N; }",
    "a template's default type": "template <class T = «int¦long»> long f(long n) { return n * sizeof(T); }",
    "a store in another element": "void f(long* out, long n) { out[«0¦1»] = n * 2; }",
    "a store in another field": "struct S { long a, b; };\nvoid f(S& s, long n) { s.«a¦b» = n * 2; }",
    "a store in another result": "void f(sdk::T* c, long n) { *c->«left¦right»() = n * 2; }",
    "a store in another result's element": "void f(sdk::T* c, long n) { long* w = c->sizes(«1¦2»); w[0] = n * 2; }",
    "a store in a copy": "long f(sdk::T& a, long n) { «auto¦auto&» b = a; b.x = n * 2; return a.x * 2; }",
    "an earlier copy": "long f(sdk::T& a, long n) { «auto b = a; a.x = n;¦a.x = n; auto b = a;» return b.x * 2; }",
    "a call on a copy": "long f(sdk::T& a, long n) { «auto¦auto&» b = a; b.grow(n * 2); return a.size() * 2; }",
    "a store in a parameter's copy": "long f(«sdk::T¦sdk::T&» a, long n) { a.x = n * 2; return n * 2; }",
    "the default of a function with no body": "long g(long a, long b = «1¦2»);\nlong f(long n) { return g(n) * 2; }",
}

# Two statements that change places.
SWAPPED = {
    "a member and a method": ("long r = e.x;", "e.touch();"),
    "a copy of a member and a method": ("auto r = e.x;", "e.touch();"),
    "a member and a call that is handed it": ("long r = e.x;", "sdk::Touch(e.x);"),
    "a member's member and a call": ("long r = e.p->x;", "sdk::Touch(e);"),
    "a null test and a method": ("bool r = e.p == nullptr;", "e.touch();"),
    "a getter's member and a method": ("long r = s->x;", "e.grow(n);"),
    "a method and a store in a getter's member": ("long r = e.size();", "s->x = n;"),
}

KEPT = {
    "a pointer": "e.bind(&x); x = 0; e.run(); if (x == 0) return 0; return n * «2¦3»;",
    "a pointer for a constructor": "sdk::U u(&x); x = 0; u.run(); if (x == 0) return 0; return n * «2¦3»;",
    "a pointer that is read": "e.bind(&x); x = n * «2¦3»; e.run(); return 0;",
    "a lambda": "e.on([&] { x = 1; }); x = 0; e.run(); if (x == 0) return 0; return n * «2¦3»;",
}

THE_SAME = {
    "a size": "long f(long n, sdk::T* a) { return «n * sizeof(*a)¦sizeof(*a) * n»; }",
    "a pointer that is filled": "long f(long n, long** out) { long* p; sdk::Alloc((void**)&p, «n * 8¦8 * n»);\n"
    "*out = p; return n * 8; }",
    "a copy that is only read": "long f(«sdk::T¦const sdk::T&» a, long n) { return a.size() * n; }",
    "a name for a result": "long f(sdk::T& e) { «return e.a() * e.b();¦long a = e.a(); return a * e.b();» }",
    "a type that is spelled out": "long f(sdk::T& e) { «auto¦sdk::Shape» v = e.shape(); return v.rank() * 2; }",
    "a store in a renamed field": "struct S { long «a¦b»; };\nvoid f(S& s, long n) { s.«a¦b» = n * 2; }",
    "a store through a renamed parameter": "void f(long* «p¦out», long n) { «p¦out»[0] = n * 2; }",
    "a copy of a pointer": "long f(sdk::P a, long n) { «auto b = a; b¦a»->x = n * 2; return a->x * 2; }",
    "a store in the same copy": "long f(sdk::T& a, long n) { auto b = a; b.x = «n * 2¦n + n»; return b.x * 2; }",
}


@pytest.mark.parametrize("case", NOT_THE_SAME)
def test_not_the_same(review, case):
    assert review({"m.cpp": NOT_THE_SAME[case]}).verdicts("f") in ({"unknown"}, {"refuted"})


@pytest.mark.parametrize("case", SWAPPED)
def test_the_order_of_a_read_and_an_unread_call_matters(review, case):
    one, other = SWAPPED[case]
    text = f"long f(sdk::T& e, long n) {{ auto* s = e.shape(); «{one} {other}¦{other} {one}» return r * n; }}"
    assert review({"m.cpp": text}).verdicts("f") == {"unknown"}


@pytest.mark.parametrize("case", KEPT)
def test_an_object_may_keep_what_it_was_handed(review, case):
    report = review({"m.cpp": f"long f(sdk::T& e, long n) {{ long x = 0; {KEPT[case]} }}"})
    assert report.verdicts("f") in ({"unknown"}, {"refuted"})


@pytest.mark.parametrize("case", THE_SAME)
def test_the_same(review, case):
    report = review({"m.cpp": THE_SAME[case]})
    assert (report.alarms, report.verdicts("f")) == ([], {"proved"})


def test_the_size_of_what_a_member_points_to(review):
    report = review({"m.cpp": GROWS + "struct O { S* p; long f(long n) { return n * sizeof(*p); } };"})
    assert report.verdicts("O::f") == {"unknown"}


def test_a_changed_store_in_a_copy_has_a_witness(review):
    report = review({"m.cpp": "long f(sdk::T& a, long n) { auto b = a; b.x = n * «2¦3»; return b.x * 2; }"})
    assert report.verdicts("f") == {"refuted"}


def test_a_call_that_is_named_like_logging_and_has_a_body_elsewhere(review):
    caller = "struct T { long n; void PrintPlan(); void f(long a) { n = a * «2¦3»; PrintPlan(); } };"
    other = "struct T { long n; void PrintPlan(); };\nvoid T::PrintPlan() { sdk::Show(n); }"
    assert review({"m.cpp": caller, "l.cpp": other}).verdicts("T::f") == {"refuted"}


@pytest.mark.parametrize(
    "edit",
    [
        "«long* p = At(a); long* q = At(a * 2);¦long* q = At(a * 2); long* p = At(a);» return *p * 2 + *q;",
        "«long* p = At(a) + 1;¦long* p = At(a + 1);» return *p * 2;",
        "«auto p = Alloc(a); auto q = Alloc(a * 2);¦auto q = Alloc(a * 2); auto p = Alloc(a);» return *p * 2 + *q;",
    ],
)
def test_a_pointer_that_is_fetched_in_another_way_is_no_change(review, edit):
    report = review({"m.cpp": f"long* At(long); long* Alloc(long);\nlong f(long a) {{ {edit} }}"})
    assert report.of_kind("mismatch") == []


def test_an_object_that_kept_a_pointer_still_owns_what_its_getter_gives(review):
    moved = "«long r = s->x; e.grow(n);¦e.grow(n); long r = s->x;»"
    text = f"long f(sdk::T& e, long n) {{ long x = 0; e.bind(&x); auto* s = e.shape(); {moved} return r * n; }}"
    assert review({"m.cpp": text}).verdicts("f") == {"unknown"}
