"""`diff` sees through common C++ that has no known value. `@` stands for a product that the commit rewrites."""

import re

import pytest

PRELUDE = """\
#include <iostream>
#include <map>
#include <string>
#include <vector>
#include "sdk/missing.h"
struct Counter { long n; long operator*() { return ++n; } };
struct Item { long n; long Size() const { return n * 4; } };
struct S { std::map<int, long> m; std::map<std::string, Item> byname; std::string name; long total; Item* raw;
           void* buf; };
"""

IDIOMS = {
    "a number that is shifted into an object": "*c << 1 << @; return 0;",
    "a kernel's grid": "dim3 grid(@); kernel<<<grid, 256>>>(s.buf); return 0;",
    "a store in another branch": "if (a > 4) c->Data()->n = 1; else c->Data()->n = @; return 0;",
    "a second store": "c->Next()->n = 1; c->Next()->n = @; return 0;",
    "bindings in a loop": "long r = 0; for (const auto& [k, it] : s.byname) r += it.n * @; return r;",
    "a map's iterators": "long r = 0; for (auto it = s.m.begin(); it != s.m.end(); ++it) r += it->second; "
    "return r + @;",
    "a look-up in a map": "auto it = s.m.find(a); if (it == s.m.end()) return 0; return it->second + @;",
    "a vector that is resized": "std::vector<long> v(a, 1); v.resize(a + 1); return v[a] + @;",
    "joined strings": 'std::string n = s.name + "_" + std::to_string(a); return n.size() + @;',
    "a character": "return (s.name == \"x\" ? 1 : 2) + (s.name[0] == 'a') + @;",
    "an empty string": 'std::string n; n += "x"; n.append(s.name); return n.size() + @;',
    "a dynamic cast": "auto* p = dynamic_cast<sdk::D*>(c); return p->size + @;",
    "a cast to bytes": "auto* p = reinterpret_cast<char*>(s.buf) + a; return p[1] + (uintptr_t)p % 8 + @;",
    "the distance of two buffers": "char* p = (char*)s.buf; char* e = (char*)c->End(); return (e - p) + @;",
    "a tie": "long x, y; std::tie(x, y) = c->Pair(); return x + y + @;",
    "bindings of a call": "auto [x, y] = c->Pair(); return x + y + @;",
    "a static": "static long k = sdk::Cores(); return k + @;",
    "structs behind a pointer": "return s.raw[a].n + s.raw[1].Size() + @;",
    "containers from a call": "std::vector<long> v = c->Dims(); std::pair<long,long> p = c->P(); "
    "return v[0] + v.size() + p.first + @;",
    "objects from a call": "Item it = c->Get(); const Item& r = c->Ref(); Item* p = c->Ptr(); "
    "return it.n + r.n + p->Size() + @;",
    "references from a call": "const std::vector<long>& v = c->Dims(); Item& r = c->Ref(); return v[0] + r.n + @;",
}
ONLY_REFUTED = {
    "a block behind a macro": "__VEC_SCOPE__ { sdk::Dup(t, @); } return 0;",
    "a callback": "sdk::parallel_for(0, a, [&](long b, long e) { s.total = b + @; }); return 0;",
    "a lambda in a macro": 'AT_DISPATCH_ALL(t.type(), "x", [&] { long n = @; c->Launch(n); }); return 0;',
    "a try block": "try { s.total = c->Size() + @; } catch (const std::exception& e) { return -1; } return 0;",
}
LONG = "\n" * 40  # Such a function is first compared by its skeleton.
NEVER_PROVED = {
    "a map in a log": LONG + "using T = std::map<int, long>; T m; «¦std::cout << m[a];» return a * 2 + m.size();",
    "an operator in a log": LONG + "Counter k{0}; «¦std::cout << *k;» return a * k.n;",
    "a count of characters": LONG + 'int n = 0; printf("«ab¦abc»%n", &n); return a * n;',
    "a method of a missing class in a log": LONG + "«¦std::cout << c->str(a);» return a * c->size();",
    "a check that fills a variable": "long n = 1; «¦CHECK_GET_ATTR(a, n);» return a * n;",
    "the order of strings": "std::string n = «s.name + c->Name()¦c->Name() + s.name»; return c->Hash(n) * 2;",
    "the type of a cast": "return ((«int¦long»*)s.buf)[1] * 2;",
    "a failed cast": "if (dynamic_cast<sdk::A*>(c)) return 1; return dynamic_cast<sdk::B*>(c) ? a * «2¦3» : 0;",
    "the start of a static": "static long k = «2¦3»; return k++ * a;",
    "the step of a static": "static long k = 0; k += «2¦3»; return a * 2;",
    "a field at an index": "s.raw[a].n = «2¦3»; return a * 2;",
    "a read past a write": "«long n = s.raw->n; s.raw[a].n = 1;¦s.raw[a].n = 1; long n = s.raw->n;» return n * 2;",
}
NEVER_REFUTED = {
    "a number in a text": 'c->out << "rows: " << a * «2¦3»; return a * 2;',
    "the order of two branches": "«if (a > 4) c->Data()->n = 1; else c->Data()->n = 2;¦"
    "if (a <= 4) c->Data()->n = 2; else c->Data()->n = 1;» return a * 2;",
    "the order of an element's fields": "auto* p = (sdk::P*)s.buf; «p[a].x = 1; p[a].y = 2;¦p[a].y = 2; p[a].x = 1;» "
    "return a * 2;",
    "a callback that became a loop": "long n = 0; «c->Each([&] { n += 2; });¦n = 2 * c->Count();» return n;",
    "a failure that is caught": "std::vector<long> v{1}; try { c->Go(); «¦v.at(a);» } catch (...) {} return a * 2;",
}


@pytest.fixture
def verdicts(diff):
    def run(bodies):
        head = "long f{}(S& s, long a, sdk::C* c, const sdk::T& t)"
        text = PRELUDE + "".join(f"{head.format(place)} {{ {it} }}\n" for place, it in enumerate(bodies.values()))
        report = diff(*({"m.cpp": re.sub("«(.*?)¦(.*?)»", side, text)} for side in (r"\1", r"\2")))
        return {case: " ".join(report.verdicts(f"f{place}")) for place, case in enumerate(bodies)}

    return run


def test_an_equal_product_is_proved(verdicts):
    found = verdicts({case: it.replace("@", "(«a * 2¦a + a»)") for case, it in IDIOMS.items()})
    assert found == dict.fromkeys(found, "proved")


def test_another_product_is_refuted(verdicts):
    found = verdicts({case: it.replace("@", "(a * «2¦3»)") for case, it in (IDIOMS | ONLY_REFUTED).items()})
    assert found == dict.fromkeys(found, "refuted")


def test_a_change_in_the_idiom_is_never_proved(verdicts):
    assert not [case for case, it in verdicts(NEVER_PROVED).items() if it not in ("refuted", "unknown")]


def test_a_new_check_macro_is_a_note(diff):
    before, after = (f"long f(long a) {{\n{it}\nreturn a * 2; }}" for it in ("", "CHECK_RET(a > 4, -1);"))
    (note,) = diff({"m.cpp": before}, {"m.cpp": after})["findings"]
    assert (note["severity"], "has a new guard" in note["message"]) == ("note", True)


def test_no_witness_rests_on_a_presumption_of_one_side(verdicts):
    assert not [case for case, it in verdicts(NEVER_REFUTED).items() if it not in ("proved", "unknown")]
