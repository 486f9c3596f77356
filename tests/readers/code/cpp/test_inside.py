"""An entry with `inside` reads one formula of a C++ function, in the types of its operands."""

from fractions import Fraction

import pytest

from checker.design.errors import InvalidProject

ALONE = {"call": None, "inside": "f"}
BOTH = {"p": "a", "q": "b"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int f(int p, int q) { return sdk::Use(p / q); }", 2),
        ("int f(double p, int q) { return sdk::Use(p / q); }", Fraction(7, 3)),
        ("int f(int p, int q) { return static_cast<double>(p) / q; }", Fraction(7, 3)),
        ("int f(unsigned p, unsigned q) { return q - p; }", 2**32 - 4),
        ("double p; int f(int q) { return p / q; }", Fraction(7, 3)),
        ("double p; int f(int q) { int p = Next(); return p / q; }", 2),
        ("double p; int f(int q) { { int p = Next(); } return p / q; }", Fraction(7, 3)),
        ("double p; int f(int q) { for (int p = 0; More();) {} return p / q; }", Fraction(7, 3)),
        ("double p; int f(int q) { if (int p = Next()) { return p / q; } }", 2),
        ("double Next(); int f(int q) { auto p = Next(); return p / q; }", Fraction(7, 3)),
        ("int f(std::vector<double> all, int q) { for (auto p : all) { return p / q; } }", Fraction(7, 3)),
        ("int f(int p, int q) { Run([&](double p) { return p / q; }); }", Fraction(7, 3)),
        ("int f(int q) { using Real = double; Real p; return p / q; }", Fraction(7, 3)),
        ("struct B { double p; }; struct C : B { int f(int q); }; int C::f(int q) { return p / q; }", Fraction(7, 3)),
        ("template <class T> struct C { double p; int f(int q) { return p / q; } };", Fraction(7, 3)),
        ("template <int p> int f(int q) { return p / q; }", 2),
        ("int f(int q) {\n#ifndef GPU\ndouble p;\n#else\nint p;\n#endif\nreturn p / q; }", Fraction(7, 3)),
        ("int f(int p, int q) {\n#ifdef GPU\ndouble p;\nreturn p / q;\n#endif\n}", Fraction(7, 3)),
        ("#ifdef GPU\nstruct C { double p; int f(int q) { return p / q; } };\n#endif", Fraction(7, 3)),
        ("int f(int p, int q) {\n#ifdef GPU\nif (p) {\n#else\nif (q) {\n#endif\nreturn p / q; } }", 2),
        ("char *f(char *p, int q) { return p - q; }", 4),
        ("int f(int p, int q) { again: if (More()) goto again; return std::max(p, q) * (p > q ? 2 : 3); }", 14),
        ("enum { kTwo = 2 }; constexpr int k = 4; int f(int p, int q) { return p * k + q * kTwo; }", 34),
        ("int f(int p, int q) { static const long k = 2 * sizeof(int); return p * k + q; }", 59),
        ("int f(char all[12], int p, int q) { return p * sizeof(all) + q; }", 59),
        ("int f(int p, int q) { int all[3]; auto first = all; return p * sizeof(first) + q; }", 59),
        ("int f(int p, int q) { int all[3]; Run([first = all] { return p * sizeof(first) + q; }); }", 59),
        ("int f(int p, int q) { double z; Run([q = z, p = q] { return p / 3 + 0 * q; }); }", 2),
        ("const int k = 2; int f(int p, int q) { enum { k = 5 } e; return p * k + q; }", 38),
        ("struct S { int x; }; int f(int p, int q) { struct S { char x; } s; return p * sizeof(S) + q; }", 10),
        ("const int k = 2; int f(int p, int q) { int result = p * k + q, k = 5; }", 17),
        (
            "const int k = 2; namespace n { const int k = 5; struct C { int f(int p, int q) { return p * k + q; } }; }",
            38,
        ),
        (
            "template <class T> struct B { static const int k = 5; }; const int k = 2;"
            "template <class T> struct C : B<T> { int f(int p, int q) { return p * k + q; } };",
            17,
        ),
        (
            "template <class T> struct C { static const int k = 2; };"
            "template <> struct C<char> { static const int k = 5; int f(int, int); };"
            "int C<char>::f(int p, int q) { return p * k + q; }",
            38,
        ),
        ("int f(std::pair<double, int> both) { auto [p, q] = both; return p / q; }", Fraction(7, 3)),
        ("int f(std::map<int, double> all) { for (auto &[q, p] : all) { return p / q; } }", Fraction(7, 3)),
        ("int f(int q) { for (auto p : {1.5, 2.5}) { return p / q; } }", Fraction(7, 3)),
        ("int f(double z, int q) { decltype(auto) p = z; return p / q; }", Fraction(7, 3)),
        ("int f(std::atomic<unsigned> &p, int q) { return q - p; }", 2**32 - 4),
        ("struct C { double r; }; int f(std::shared_ptr<C> c, int q) { auto p = c->r; return p / q; }", Fraction(7, 3)),
        ("int f(std::unique_ptr<double[]> all, int q) { auto p = all[0]; return p / q; }", Fraction(7, 3)),
    ],
)
def test_a_formula_has_the_types_of_its_operands(value, source, expected):
    assert value(source, gives="formula(result)", given=BOTH, **ALONE) == expected


@pytest.mark.parametrize(
    "source",
    [
        "int k = 2; int f(int p) { return p * k; }",
        "int f(int p) { int k = 2; Fill(k); return p * k; }",
        "int f(int p) { const int k = Next(); return p * k; }",
        "int g = 2; const int k = g; int f(int p) { return p * k; }",
        "struct C { const int k = 2; int f(int p) { return p * k; } };",
        "const int k = 2; int f(int p, int k) { return p * k; }",
        "const int k = 2; int f(int p) { Odd k = @; return p * k; }",
        "const int k = 2; int f(int p) { auto [j, k] = Next(); return p * k; }",
        "const int k = 2; int f(int p) { Run([k = Next()] { return p * k; }); }",
        "const int k = 2; template <int k> int f(int p) { return p * k; }",
        "int f(int p) { const int k = k + 1; return p * k; }",
        "const int k = 2; int f(int p) { for (int k = Next(); int z : All()) { return p * k; } }",
        "const int k = 2; int f(int p) { union { int k; float z; }; return p * k; }",
        "using T = int; int f(int p) { Run([]<class T>(T) { return p * sizeof(T); }); }",
        "size_t f(int *p) { return (size_t)(p + 1) % 64; }",
        "const int k = 2; int f(int p) { FOR_RANGE(int, k, 0, 9) { return p * k; } }",
        "int f(int p) { int k = 2; FOR_EACH(row) { if (More()) return p * k; k = 3; } }",
        "const int k = 2; int f(int p) { FOR_EACH(k) { return p * k; } }",
        "int f(int p) { int k = 2; FOR_EACH(row, All()) { if (More()) return p * k; k = 3; } }",
        "int f(int p) { int k = 2; FOREVER { if (More()) return p * k; k = 3; } }",
        "struct V { int operator*(int); }; int f(V p) { return p * 2; }",
    ],
)
def test_what_is_no_constant_is_unknown(read, source):
    assert "x" in read(source, gives="formula(result)", given={"p": "a"}, **ALONE).unread


@pytest.mark.parametrize(
    ("statements", "wanted"),
    [
        ("int size = p * q;", "size"),
        ("int size(p * q);", "size"),
        ("this->out.sizes[0] = p * q;", "out.sizes"),
        ("sizes.push_back(p * q);", "sizes"),
        ("sdk::Launch(p * q);", "sdk::Launch"),
        ("p *= q;", "p"),
        ("if (Free() < p * q) Grow();", "if"),
        ("do { Grow(); } while (Free() < p * q);", "while"),
        ("for (int i = 0; i < p * q; ++i) Grow();", "for"),
        ("for (int i : Range(p * q)) Grow();", "for"),
        ("switch (p * q) { default: Grow(); }", "switch"),
        ("char buffer[p * q];", "buffer.size"),
        ("out << p << p * q;", "out"),
        ("return Cost{.flops = p * q};", "flops"),
        ("size = p + q; size = Pad(p * q);", "size, 2"),
        ("return p + q; } int f(long p, long q) { return p * q;", "result, 2"),
    ],
)
def test_a_formula_goes_by_where_its_value_goes(value, statements, wanted):
    assert value(f"int f(int p, int q) {{ {statements} }}", gives=f"formula({wanted})", given=BOTH, **ALONE) == 21


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("int w = p * q; Use(); return w + p;", 28),
        ("int w = p * q; int z = w - q; return z + w * p;", 165),
        ("uint8_t w = p * q * 20; return w + 1;", 165),
        ("double w = p / q; return w / 4;", Fraction(1, 2)),
        ("auto w = p / 2.0; return w * 2;", 7),
        ("int w = 4; return w * p;", 28),
        ("int w = p * q; p = 0; return w + 1;", 22),
        ("int w = p * q; if (w > 9) return w + 1; w = 0;", 22),
        ("const int w = p * q; Fill(w); return w + 1;", 22),
        ("int w = g / q; int rest = g - w * q; return rest * 2;", 2),
    ],
)
def test_a_variable_that_is_sure_to_hold_a_formula_needs_no_key(value, statements, expected):
    source = f"int g; int f(int p, int q) {{ {statements} }}"
    assert value(source, gives="formula(result)", given={**BOTH, "g": "a"}, **ALONE) == expected


@pytest.mark.parametrize(
    "statements",
    [
        *(
            f"int w = p * q; {change} return w + p;"
            for change in (
                "w++;",
                "p = 0;",
                "Fill(w);",
                "Fill(p);",
                "in >> w;",
                "archive << w;",
                "int &r = w;",
                "Guard guard = w;",
                "Guard guard{w};",
                "(p ? w : q) = 1;",
                "(int &)w = 1;",
                "[&]() -> int & { return w; }() = 1;",
                "[&r = w] { r = 1; }();",
                "SET(w, @);",
                "\n#ifdef GPU\nw = 1;\n#endif\n",
            )
        ),
        *(
            f"int w = g * q; {change} return w + g;"
            for change in ("g = 0;", "Use();", "int z = Next() * 2;", "Guard guard;", "*out = 1;", "int g = 1;")
        ),
        "int w = p * q; for (;;) { if (More()) return w + 1; w = 1; }",
        "int w = g * q; for (;;) { if (q) return w + g; g = 1; }",
        "int w = p * q; again: if (More()) return w + 1; w = 1; goto again;",
        "int w = p * q; auto later = [&] { return w + 1; }; w = 1;",
        "static const int w = p * q; return w + 1;",
        "const int w = p * q; { using sdk::w; return w + 1; }",
        "Count w = p * q; return w + 1;",
        "using R = int &; R r = g; int w = r * q; g = 1; return w + r;",
        "int w = Pad(p) * q; p = 1; return w + p;",
    ],
)
def test_a_variable_is_not_followed_past_a_change(read, statements):
    given = {**BOTH, "g": "a", "r": "a", "Pad(n)": "n"}
    reading = read(f"int g; int f(int p, int q) {{ {statements} }}", gives="formula(result)", given=given, **ALONE)
    assert reading.unread["x"].key == "w"


def test_a_constructor_s_list_has_formulas(value):
    source = "struct f { int size; f(int p, int q) : size(p * q) {} };"
    assert value(source, gives="formula(size)", given=BOTH, **ALONE) == 21


@pytest.mark.parametrize("given", [{"Pad(_, 8)": "8"}, {"Pad(p + 1, 8)": "8"}, {"Pad(n, 8)": "n", "p": "a"}])
def test_a_key_for_a_call(value, given):
    source = "int f(int p) { return 2 * Pad(p + 1, 8); }"
    assert value(source, gives="formula(result, 1)", given=given, **ALONE) == 16


def test_an_operand_of_unknown_type_is_listed_as_assumed(read):
    reading = read("template <class T> T f(T p, int q) { return p / q; }", gives="formula(result)", given=BOTH, **ALONE)
    assert "`p`, whose type is not known" in str(reading.assumes)
    assert "`q`, whose" not in str(reading.assumes)


def test_a_formula_that_is_gone_is_unread(read):
    reading = read("int f(int p) { return p; }", gives="formula(result)", **ALONE)
    assert reading.unread["x"].reason == "`f` has no formula for `result`"


@pytest.mark.parametrize(
    ("entry", "message"), [({"inside": "g"}, "there is no function `g`"), ({"gives": "p"}, "takes `formula(NAME)`")]
)
def test_a_faulty_entry(read, entry, message):
    with pytest.raises(InvalidProject) as invalid:
        read("int f(int p) { return 2 * p; }", **{**ALONE, "gives": "formula(result)", **entry})
    assert message in str(invalid.value)
