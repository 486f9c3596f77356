"""A draft pins nothing and merges nothing: it passes on its own code, and a slip in that code is found."""

import re

import pytest
import yaml

CPP = '#include <cstdint>\n#include "sdk.h"\nstruct Shape { int64_t rows; };\n'
UP = "int64_t Up(int64_t a, int64_t b) { return sdk::Align(a, b); }\n"
# `[sound|slip]` marks the edit.
SLIPS = {
    "one wrapper": UP + "int64_t f(int64_t m, int64_t n) { auto a = Up(m, 128), b = Up(n, 256); return a * [b|a]; }",
    "two wrappers": UP
    + "int64_t Pad(int64_t x) { return Up(x, 8); }\n"
    + "int64_t f(int64_t m, int64_t n) { auto a = Pad(m), b = Pad(n); return a * [b|a]; }",
    "equal calls": "int64_t f() { int64_t a = sdk::Next(); int64_t b = sdk::Next(); return a + 2 * [b|a]; }",
    "two objects": "int64_t Rows(const Shape &s) { return s.rows; }\n"
    "int64_t f(const Shape &p, const Shape &q) { auto a = Rows(p), b = Rows(q); return a + 2 * [b|a]; }",
    "two pointers": "int64_t Rows(const sdk::S *s) { return s->rows; }\n"
    "int64_t f(const sdk::S *p, const sdk::S *q) { auto a = Rows(p), b = Rows(q); return a + 2 * [b|a]; }",
    "two items": "int64_t At(const sdk::S &s, int i) { return s.dims[i]; }\n"
    "int64_t f(const sdk::S &s) { auto a = At(s, 0), b = At(s, 1); return a + 2 * [b|a]; }",
    "a variable that is used again": "int64_t f() {"
    " int64_t n; sdk::Get(0, n); auto a = n; n = sdk::Other(); return a + 2 * [n|a]; }",
    "an output that is filled twice": "int64_t f() {"
    " int64_t n; sdk::Get(0, n); auto a = n; sdk::Get(1, n); auto b = n; return a + 2 * [b|a]; }",
    "an output by address": "int64_t f(int64_t k) { int64_t n = 0; sdk::Get(&n); return n * [k|2]; }",
    "an output and a status": "int64_t f(int64_t k) {"
    " int64_t n = 0; if (sdk::Get(1, n) != 0) return 0; return n * [k|2]; }",
    "items of a member": "struct T { int64_t dims_[2] = {0, 0}; int64_t f() { return dims_[0] + 2 * dims_[[1|0]]; } };",
    "a null pointer": "int64_t f(const Shape *s) { if (s == nullptr) return [0|1]; return 2 * s->rows; }",
    "past a null pointer": "int64_t f(const Shape *s) { if (!s) return 0; return [2|3] * s->rows; }",
    "a pointer from a call": "int64_t f(sdk::C *c) {"
    " auto *s = c->At(0); if (nullptr == s) return 0; return [2|3] * s->Dim(); }",
    "a high threshold": "uint64_t f(uint32_t m, uint32_t n) { return uint64_t{m} * n > (1u << 30) ? [1|2] : m; }",
    "a lowered string": "def f(cfg, n):\n  return [12|8] * n if cfg.solver.lower() == 'adam' else 4 * n",
    "a None argument": "def f(n, kv=None):\n  return [2|3] * n if kv is None else n * kv",
    "a None attribute": "def f(cfg, n):\n  return [2|3] * n if cfg.kv is None else n * cfg.kv",
    "a None attribute in a variable": "def f(cfg):\n  kv = cfg.kv\n  return [2|3] * cfg.n if kv is None else kv",
    "a None in a helper": "def pick(a, b): return [2|3] * b if a is None else a\ndef f(n, k): return pick(k, n)",
    "a string in a helper": "def width(t): return [2|3] if t == 'bf16' else 4\ndef f(cfg): return width(cfg.dtype)",
    "a sentinel": "def f(n, k):\n  return [2|3] * n if k == -1 else n * k",
    "a large cap": "def f(n):\n  return min(n, [100000|200000])",
    "a large divisor": "def f(n):\n  return n // [1048576|2097152]",
    "a closure": "def f(bw):\n  return lambda size: [2|3] * size / bw",
    "an attribute that grows": "class C:\n  def f(self, n):\n    self.f += [2|3] * n",
    "a default that is a tuple": "def f(n, sizes=(2, 2)):\n  return n * sizes[[1|0]]",
    "keywords": "def f(**given):\n  return given['n'] * [2|3]",
    "keywords that are passed on": "def g(m, n, k=2): return [2|3] * m * n * k\n"
    "def f(m, **given):\n  return g(m + 1, **given)",
    "a table with keys of another type": "SIZES = {sdk.f16: 2, sdk.f32: 4}\n"
    "def f(x):\n  return [2|3] * x.rows * SIZES[x.dtype]",
    "a table in a table": "SIZES = {'a': {'x': 1}}\ndef f(c):\n  return [2|3] * c.rows * SIZES[c.chip][c.dtype]",
    "a global that is set up elsewhere": "GROUP = None\ndef group():\n  assert GROUP is not None\n  return GROUP\n"
    "def f(n):\n  return [2|3] * n // sdk.size(group())",
    "a method that a subclass has": "class C:\n  def width(self): raise NotImplementedError\n"
    "  def f(self, n): return [2|3] * n * self.width()",
    "a number that is subscripted": "def f(x):\n  y = x.next()\n  z = y + 1\n  return [2|3] * y[0] + z",
    "a sum over an index": "def f(n):\n  t = 0\n  for i in range(n):\n    t += [2|3] * i * i\n  return t",
    "slots from annotations": "class C:\n  n: int\n  __slots__ = tuple(__annotations__)\ndef f(n): return [2|3] * n",
    "a class that is registered": "from sdk import ALL\ndef note(c):\n  exec('ALL.add(c)')\n  return c\n"
    "@note\nclass C:\n  def f(self, n): return [2|3] * n",
    "a shape": "def f(shape):\n  m, n = shape\n  return m * [n|m]",
    "a test for a type": "def f(cfg, n):\n  return [2|3] * n if isinstance(cfg.k, list) else n * cfg.k",
    "a test for zero": "def f(n, k):\n  return n // k if k else [n|1]",
    "two draws": "def f(rng):\n  a = rng.draw()\n  b = rng.draw()\n  return a + 2 * [b|a]",
    "two configurations": "def rows(s): return s.rows\ndef f(p, q):\n  a, b = rows(p), rows(q)\n  return a + 2 * [b|a]",
    "the methods of an item": "def f(net):\n  return sum([2|3] * p.numel() for p in net.parameters())",
    "unpacked items": "def f(net):\n  n = 0\n  for name, p in net.named():\n    n += [2|3] * p.shape[0]\n  return n",
    "the values of a table": "def f(table):\n  return sum([2|3] * size for name, size in table.items())",
    "items that a helper asks": "def cost(p): return p.numel()\ndef f(ps): return sum([2|3] * cost(p) for p in ps)",
    "a helper that cannot be read": "def rank(x):\n  while x.up(): x = x.parent\n  return x.depth\n"
    "def f(a, b):\n  depth = rank(a)\n  return [2|3] * depth + rank(b)",
    "a sum of unknowns": "def f(n):\n  total = sum(sdk.size(i) for i in range(3))\n  return [2|3] * total",
    "a value parameter in a signature": "template <int N> struct Box { int rows; };\n"
    "template <int N> int f(const Box<N> &box) { return [2|3] * N * box.rows; }",
    "lists side by side": "def f(x, tile):\n  return sum([2|3] * x.shape[i] // tile[i] for i in range(len(tile)))",
    "a variable that is named as a method": "int f(const sdk::V &v) {"
    " int size = v.size(); size += [2|3] * v.size(); return size; }",
    "an unknown in each pass": "def f(n):\n  return sum([2|3] * sdk.size(i) for i in range(n))",
    "the methods of an element": "struct Row { int Size() const; };\n#include <vector>\n"
    "int f(const std::vector<Row> &rows) { int n = 0; for (auto &it : rows) { n += [2|3] * it.Size(); } return n; }",
    "an unknown in each iteration": "int f(int k) {"
    " int n = 0; for (int i = 0; i < k; ++i) { n += [2|3] * sdk::Size(i); } return n; }",
    "a function that cannot be read": "int Rank() { int n = 0; while (sdk::Up()) ++n; return n; }\n"
    "int f(int k) { int depth = Rank(); return [2|3] * depth + k; }",
    "names that end alike": "def f(job, cfg):\n  a, b = job.cfg.rows, cfg.rows\n  return a + 2 * [b|a]",
}


def drafted(project, source):
    file, text = ("m.py", f"import sdk\n{source}") if "def f" in source else ("m.cpp", CPP + source)
    sound, slip = (re.sub(r"\[(\w+)\|(\w+)\]", side, text) for side in (r"\1", r"\2"))
    run = project.write({file: sound}).run("init", f"{file}::f")
    assert run.status == 0, run.err
    rules = yaml.load((project.root / "rules/f.yaml").read_text("utf-8"), yaml.BaseLoader)
    assert not any(re.search(r"\b\d", value) for value in rules["code"][0].get("given", {}).values())
    return run.out, rules, {file: slip}


@pytest.mark.parametrize("name", SLIPS)
def test_a_later_slip_is_found(project, name):
    _, rules, slip = drafted(project, SLIPS[name])
    assert "call" in rules["code"][0]
    assert "nullptr" not in rules["inputs"]
    assert ("mismatch", "f") in project.check(slip).alarms


@pytest.mark.parametrize(
    "body",
    [
        "lost = sdk.draw() - sdk.draw()",
        "lost = 0\n  for i in range(n):\n    lost += sdk.draw()",
        "lost = 0\n  for i in range(n):\n    lost += sdk.sizes[i]",
        "lost = 0\n  for i in range(3):\n    size = sdk.draw()\n    lost += size",
        "sizes = [1, 2]\n  sdk.fill(sizes)\n  lost = sizes[0] * n",
    ],
)
def test_what_no_key_can_tell_apart_is_left_out_by_name(project, body):
    said, rules, _ = drafted(project, f"def f(n):\n  {body}\n  return {{'lost': lost + 1, 'kept': 2 * n}}")
    assert list(rules["code"][0]["gives"]) == ["kept"]
    assert "`result['lost']` is left out" in said


def test_what_a_given_helper_sets_on_the_side_is_left_out(project):
    source = """
    int64_t Take(int level, int64_t &used) { auto size = sdk::Query(level); used += size; return size; }
    void f(int64_t &sum, int64_t &used) { used = 0; sum = Take(0, used) * 2; sum += Take(1, used); }
    """
    said, rules, _ = drafted(project, source)
    assert (list(rules["code"][0]["gives"]), "`used` is left out" in said) == (["sum"], True)


def test_one_unknown_stays_one_input(project):
    source = """
def width(cfg): return cfg.heads * cfg.get("dim")
def f(cfg, fast):
  size = width(cfg) + width(cfg) * cfg.heads
  return size * sdk.ranks() if fast else size + sdk.ranks()
"""
    assert sorted(drafted(project, source)[1]["inputs"]) == ["dim", "fast", "heads", "ranks"]


def test_the_terminal_says_what_is_taken_for_granted(project):
    said, _, _ = drafted(project, "def f(n, k):\n  assert n >= k\n  return n * sdk.ranks() - k")
    assert "`n >= k` is assumed" in said
    assert "`sdk.ranks()` is not looked into: its value is the input `ranks`" in said


@pytest.mark.parametrize(
    ("source", "remark"),
    [
        ("def f(n, pick=max, *, k=3):\n  return pick(n, 2) * k", "`pick` is covered only at its default"),
        ("template <class T> int64_t f(int64_t n) { return n * sizeof(T); }", "is covered only for `int32_t`"),
    ],
)
def test_the_terminal_names_an_argument_that_cannot_be_an_input(project, source, remark):
    assert remark in drafted(project, source)[0]


def test_a_list_that_the_code_goes_through_gets_a_few_items(project):
    source = "def f(model):\n  return sum(2 * layer.flops + layer.bias for layer in model.layers)"
    said, rules, _ = drafted(project, source)
    assert "`model.layers` is covered only with 3 items" in said
    assert rules["code"][0]["given"]["model.layers"].startswith("[obj(flops=flops_0, bias=bias_0), ")
    assert ("mismatch", "f") in project.check({"m.py": source.replace("+", "-")}).alarms


def test_a_value_that_may_be_none_is_for_python_only(project):
    rules = (
        "inputs: {n: 1..9, no_n: bool}\ncode:\n  - file: m.cpp\n    given: {n: None if no_n else n}\n    gives: {x: n}"
    )
    run = project.write({"m.cpp": "int n;", "rules/a.yaml": rules}).run("check")
    assert (run.status, "`p == nullptr: no_p`" in run.err) == (2, True)


def test_a_string_that_a_formula_cannot_hold_is_left_to_the_code(project):
    _, rules, _ = drafted(project, "def f(n):\n  return {'size': 2 * n, 'sign': '='}")
    assert rules["quantities"] == {"size": "2 * n", "sign": {}}


def test_formatted_text_is_not_taken_for_a_number(project):
    source = "def f(n):\n  gib = n * [4|8] / 2**30\n  return '{:.1f} GiB'.format(gib) if n > 9 else '{}'.format(n)"
    _, rules, slip = drafted(project, source)
    assert list(rules["inputs"]) == ["n"]
    assert ("mismatch", "gib") in project.check(slip).alarms


@pytest.mark.parametrize(
    "ending", ["return sdk.cost(size) * 2", "return sdk.empty(size), n + 1", "return sdk.empty(size).to(sdk.device)"]
)
def test_a_variable_that_only_goes_into_unread_code_is_drafted(project, ending):
    _, _, slip = drafted(project, f"def f(n):\n  size = [4|8] * n\n  {ending}")
    assert ("mismatch", "size") in project.check(slip).alarms


@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("the methods of an item", "`net.parameters()` is covered only with one item"),
        ("a sum of unknowns", "`total` is an input, since"),
        ("an unknown in each pass", "`n` is covered only up to 1"),
        ("a method that a subclass has", "`self.width()` is an input, since the code raises"),
        ("a helper that cannot be read", "`rank(b)` is not looked into"),
    ],
)
def test_the_terminal_says_where_a_draft_covers_less(project, name, remark):
    assert remark in drafted(project, SLIPS[name])[0]


def test_headers_that_include_each_other_under_an_undecided_test(project):
    header = '#ifdef WITH_FLAGS\n#pragma once\n#ifdef {0}_TOO\n#include "{0}.h"\n#endif\n#endif\n'
    project.write({"a.h": header.format("b"), "b.h": header.format("a")})
    _, _, slip = drafted(project, '#include "a.h"\nint f(int n) { return [2|3] * n; }')
    assert ("mismatch", "f") in project.check(slip).alarms


def test_an_object_does_not_become_a_number(project):
    source = """
def f(cfg, n):
  size = [2|3] * cfg.rows
  if cfg and n > 9:
    raise ValueError(n)
  return size
"""
    _, rules, slip = drafted(project, source)
    assert "cfg" not in rules["code"][0]["given"]
    assert ("mismatch", "f") in project.check(slip).alarms


_PRODUCT = "def product(dims):\n  p = 1\n  for it in dims:\n    p *= it\n  return p\n"


def test_two_lists_that_one_helper_goes_through_are_two_inputs(drafted):
    _, rules = drafted(f"{_PRODUCT}def f(x, w):\n  return product(x.shape) + 2 * product(w.shape)")
    assert set(rules["code"][0]["given"]) == {"x.shape", "w.shape"}


def test_a_parameter_of_a_helper_never_stands_for_two_lists(drafted):
    _, rules = drafted(f"{_PRODUCT}def f(x, w):\n  return product(x.dims()) + 2 * product(w.dims())")
    assert not any("dims" in it["given"] for it in rules["code"])


def test_a_result_that_rounding_changes_gets_examples_and_no_rule(project, drafted):
    said, rules = drafted("def f(w, h):\n  return int(w / (w / h))")
    assert "the rounding of floats changes it" in said
    assert all(name.startswith("example") for name in rules["rules"])
    assert project.check().alarms == []


def test_each_test_for_the_type_of_an_object_is_an_input(drafted):
    tests = "if isinstance(m, sdk.A):\n    return m.size\n  return m.size * (3 if isinstance(m, sdk.B) else 4)"
    _, rules = drafted(f"import sdk\ndef f(m):\n  {tests}")
    given = {"m.size": "size", "isinstance(m, sdk.A)": "is_A", "isinstance(m, sdk.B)": "is_B"}
    assert [it["given"] for it in rules["code"]] == [given]


def test_an_axis_is_named_after_its_array(drafted):
    _, rules = drafted("def f(x, w):\n  return x.shape[0] * w.shape[1]")
    assert list(rules["inputs"]) == ["x_shape_0", "w_shape_1"]


def test_a_random_number_is_a_share(drafted):
    _, rules = drafted("import random\ndef f(n):\n  return n / (1 - random.random())")
    assert rules["inputs"]["random"] == {"range": "0..1", "type": "real"}


def test_a_result_that_rounding_provably_leaves_alone_gets_rules(drafted):
    assert "f-rises-with-n" in drafted("def f(n):\n  return int(n / 3)")[1]["rules"]
