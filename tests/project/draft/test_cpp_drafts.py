"""Drafts of C++ functions that a plain call does not cover."""

import re

import pytest

from checker.readers.code.allowance import Allowance

# `[sound|slip]` marks the edit.
SLIPS = {
    "an offset": "void *f(Block *block) { return block + [1|2]; }",
    "an argument of an unread call": "Maybe<long> f() { return Written(5, [500|512] * 1024); }",
    "a result of an unknown type": "Bytes f(int n) { return n * [4|8]; }",
    "a later overload": "int f() { return 0; }\nint f(int n) { return n * [4|8]; }",
    "a loop that no key ends": "int f(Rows it) { int n = 0; while (it.More()) n += [2|3] * it.Next(); return n; }",
    "a function of another build": "#ifdef _WIN32\nint f(int n) { return n * [4|8]; }\n#endif",
    "its twin there": "#ifdef GPU\nint f(int n) { return n * [4|8]; }\n#else\nint f(int n) { return n; }\n#endif",
    "a line of another build": "int f(int n) {\n#if defined(GPU)\nn *= [4|8];\n#endif\nreturn n + 1; }",
    "a template with an #if in its head": (
        '#include "sdk.h"\ntemplate <\n#ifdef FAST\nbool k = true\n#else\nbool k = false\n#endif\n>\n'
        "struct Kernel { int f(int n) { return n * [2|3]; } };"
    ),
    "a class that its base names": (
        "template <class D> struct Base {};\n"
        "template <auto w = sdk::w> struct Pal : Base<Pal<>> { void f(int n) { Put(n * [2|3]); } };"
    ),
    "a template named as a variable is": "int g(int pair);\npair<int, int> f(int n) { return {n, n * [2|3]}; }",
    "operands of no known width": "void f(Count n) { Put(n * 1024 * 1024 * [1024|1000]); }",
    "a choice that repeats a call": "void f(Rows it) { Put(it.Size() == 0 ? 0 : it.Size() - [1|2]); }",
    "the end of a loop": "void f(Rows it, int n) { for (int i = 0; i < n - [1|2]; ++i) it.Put(it.Next()); }",
    "a test": "void f(Rows it, int n) { if (it.Free() < n * [4|8]) it.Grow(); }",
    "a call that a macro checks": (
        "#define GPU_CHECK(x) if ((x) != 0 && (x) % 7) abort()\nvoid f(int n) { GPU_CHECK(Allocate(n * [4|8])); }"
    ),
    "a check with a message": 'void f(int n) { CHECK_LE(n * [4|8], Free()) << "too large"; }',
    "a count": "void f(Rows it, long &size) { while (it.More()) size += [1|2]; }",
    "a constant in a call": "bool f(char *out) { memset(out, 0, sizeof(int) * [8|9]); return true; }",
    "an index that is written": "int f(int *out, int n) { out[n + [1|2]] = 0; return 2 * n; }",
    "a block under a missing macro": "void f(Rows all) { FOR_EACH(row, all) { Put(row.size * [2|3]); } }",
    "a goto": "int f(int n) { if (!Ready()) goto out; n *= [2|3]; out: return n; }",
    "a field of a variable that is set before main": (
        '#include "sdk.h"\nstruct Tech { int width; };\nTech tech;\nREGISTER(&tech);\n'
        "int f() { return tech.width * [2|3]; }"
    ),
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_later_slip_is_refuted(project, drafted, name):
    sound, slip = (re.sub(r"\[(\w+)\|(\w+)\]", side, SLIPS[name]) for side in (r"\1", r"\2"))
    drafted(sound)
    assert project.run("check").status == 0
    assert "mismatch" in dict(project.check({"m.cpp": slip}).alarms)


def test_a_field_of_an_unread_variable_is_an_input_of_the_call(drafted):
    _, rules = drafted(SLIPS["a field of a variable that is set before main"].replace("[2|3]", "2"))
    assert [(it.get("call"), it["given"]) for it in rules["code"]] == [("f()", {"tech.width": "width"})]


@pytest.mark.parametrize(
    "body",
    [
        'LOG(INFO) << "KiB: " << n / 1024; return 2 * n;',
        'int kib = n / 1024; printf("%d", kib); return 2 * n;',
        "\n#if 0\nn *= 3;\n#endif\nreturn 2 * n;",
        "assert(n * 2 < 9000); return n + 1;",
        "std::string name = Name(); name = name + name; return 2 * n;",
        "std::cout << n << std::endl; return 2 * n;",
        "int total = 0; for (int i = 0; i < n; i += 1) total += 2; return total;",
    ],
)
def test_what_the_call_covers_or_only_logs_is_not_drafted_again(drafted, body):
    assert len(drafted(f"int f(int n) {{ {body} }}")[1]["code"]) == 1


def test_two_calls_are_two_inputs(drafted):
    _, rules = drafted("void f(Queue q) { q.Put(q.Next () * 2); q.Put(q.Next() * 3); }")
    assert len(rules["inputs"]) == 2


def test_a_variable_that_a_call_fills_again_is_another_input(drafted):
    _, rules = drafted("void f(Log out) { float ms; Time(&ms);\nout.Put(ms / 2);\nTime(&ms);\nout.Put(ms / 2); }")
    assert len(rules["inputs"]) == 2


def test_a_macro_s_argument_is_drafted_once_and_its_own_check_not_at_all(drafted):
    _, rules = drafted(SLIPS["a call that a macro checks"].replace("[4|8]", "4"))
    assert list(rules["quantities"].values()) == ["n * 4"]


def test_a_partial_specialization_is_called_with_its_pattern(drafted):
    source = """
        template <class T, class K> struct Cost {};
        template <class T, int N> struct Cost<T, Tile<N>> { static int f(int n) { return n * N; } };"""
    _, rules = drafted(f"template <int N> struct Tile {{}};{source}")
    assert [it.get("call") for it in rules["code"]] == ["Cost<int32_t, Tile<N>>::f(n)"]


def test_lone_formulas_build_on_each_other(drafted):
    _, rules = drafted("void f(Rows it, int n) { while (it.More()) { long size = n * 4L; it.Put(size + n); } }")
    assert (list(rules["inputs"]), rules["quantities"]) == (["n"], {"size": "n * 4", "Put_part": "size + n"})


def test_a_member_that_only_some_paths_set_starts_as_an_input(drafted):
    _, rules = drafted("struct Pool { long used; void f(long n) { if (n > 9) used = n * 2; } };")
    assert rules["quantities"]["used"].endswith("if n > 9 else used_in")


@pytest.mark.parametrize("declared", ["timespec t;", "struct { long tv_sec, tv_nsec; } t{};"])
def test_the_fields_that_a_call_fills_are_inputs_of_the_call(drafted, declared):
    _, rules = drafted(f"long f() {{ {declared} Now(&t); return t.tv_sec * 1000 + t.tv_nsec; }}")
    assert [(it.get("call"), list(it["given"])) for it in rules["code"]] == [("f()", ["t.tv_sec", "t.tv_nsec"])]


def test_an_input_has_the_type_of_its_expression_and_not_of_a_namesake(drafted):
    source = "struct A { double rate; }; struct B { int *rate; }; double f(A &a) { return a.rate / 2; }"
    assert drafted(source)[1]["inputs"]["rate"]["type"] == "real"


def test_a_comparison_that_counts_is_part_of_its_formula(drafted):
    _, rules = drafted("void f(Rows it, int n) { while (it.More()) it.Put(n / 8 + (n % 8 != 0)); }")
    assert list(rules["quantities"].values()) == ["ceil(n / 8)"]


def test_an_element_at_a_named_index_is_a_result(drafted):
    _, rules = drafted("enum Axis { ROWS, COLUMNS }; void f(int n, int out[2]) { out[Axis::COLUMNS] = n * 2; }")
    assert [it["gives"] for it in rules["code"]] == [{"out_COLUMNS": "out[Axis::COLUMNS]"}]


def test_a_call_states_a_width_that_no_file_declares(drafted):
    said, rules = drafted("long f(Desc d) { return d.Rows() * d.Pitch() * 4096; }")
    assert [it["call"] for it in rules["code"]] == ["f(_)"]
    assert "is covered only as an `int64_t`" in said


def test_a_query_that_is_slow_to_read_becomes_an_input(drafted, monkeypatch):
    monkeypatch.setattr(Allowance, "is_half_spent", True)
    shape = "struct Shape { int m, n; template <class T> T Count() const { return m * n; } };"
    _, rules = drafted(f"{shape} long f(const Shape &shape) {{ return shape.Count<long>() * 4; }}")
    assert [(it["call"], list(it["given"])) for it in rules["code"]] == [("f(_)", ["shape.Count<long>()"])]


def test_the_nearest_of_many_headers_is_named(drafted):
    headers = {
        f"{folder}/{name}.h": f"const int {name} = {k}; // {folder}"
        for k, folder in enumerate(["inc", "x/y"], 2)
        for name in "ab"
    }
    said, rules = drafted('#include "a.h"\n#include "b.h"\nint f(int n) { return a * n + b; }', headers)
    assert (rules["code"][0]["search"], rules["quantities"]["f"]) == (["inc"], "2 * n + 2")
    assert "`search` picks the nearest" in said


def test_a_loop_over_foreign_objects_does_not_spend_the_budget(project):
    source = """
        struct Buffer { int size; };
        int f(sdk::List all, int n) {
          for (auto &it : all) { Buffer *buffer = it.Get(); it.Use(buffer); }
          int total = 0;
          for (int i = 0; i < 3; ++i) total += n;
          return total;
        }"""
    rules = "inputs: {n: 1..9}\nquantities: {x: 3 * n}\ncode: [{file: m.cpp, call: 'f(_, n)', gives: {x: result}}]"
    assert project.write({"m.cpp": source, "rules/r.yaml": rules}).run("check").status == 0


def test_a_later_overload_that_is_drafted_with_its_file_has_only_its_own_formulas(project):
    source = "long f(Rows it) { return Put(it.n * 2L); }\nlong f(Rows it, Tag) { return Put(it.n * 3L) + it.m; }"
    assert project.write({"m.cpp": source}).run("init", "m.cpp").status == 0
    drafts = [it.read_text("utf-8") for it in (project.root / "rules").iterdir()]
    assert sorted("n * 2\n" in it for it in drafts) == [False, True]


def test_the_count_of_a_shift_is_given_no_type(drafted):
    said, _ = drafted("long f(long n, int bits) { return n >> bits; }")
    assert "`bits <= 63` is assumed, or a value leaves the range 0 to 63" in said


def test_arithmetic_that_does_not_parse_is_named(drafted):
    said, _ = drafted("long f(long n) {\nPut(n * 3 @ 2);\nreturn n * 2; }")
    assert "has no lone formulas, as it does not parse" in said
