"""The formulas that a function's call does not cover are drafted on their own."""

import re

import pytest

from checker.readers.code import allowance
from checker.readers.code.python import interpreter

# `[sound|slip]` marks the edit.
SLIPS = {
    "formatted text": "def f(n):\n  return f'{n / [1024|1000]:.1f} KiB' if n > 999 else f'{n} B'",
    "an argument of an unread call": "def f(x):\n  return (x[:, 0] * [2|3] + x[:, 1]).to(sdk.float64)",
    "an argument beside a result": "def f(n):\n  return 2 * sdk.pad([4|8] * n)",
    "a list of any length": "def f(size):\n  return [*size[:-1], size[-1] // [2|4]]",
    "a loop that no key ends": "def f(it):\n  n = 0\n  while it.more():\n    n += [2|3] * it.next()\n  return n",
    "a constant of the file": "TILE = [16|32]\ndef f(n):\n  return f'{n * TILE / 1024:.1f} KiB'",
    "an object with two names": "def f(xs):\n  while x := xs.next():\n"
    "    y = x\n    s = x.a * 4\n    y.a = 7\n    sdk.use(x.a * [1|5] + [s|0])",
    "an index": "def f(sizes):\n  i = 0\n  while sizes[i] > 0:\n    yield sizes[[2|3] * i]\n    i += 1",
    "a threshold": "def f(n):\n  return sdk.pick(n >= [35|36] * 1024)",
    "a guard": "def f(used, limit):\n  if not used < limit['peak'] * [2|3]:\n    raise ValueError",
    "the test of a branch": "def f(n):\n  if n * [2|3] > 40:\n    sdk.flush()\n  return n + 1",
    "a context": "def f(n):\n  with sdk.pool(n * [2|3]):\n    return n + 1",
    "a function of math, twice": "import math\ndef f(x):\n  x.put(math.exp(x.a) / (math.exp(x.a) + [1|2]))",
    "a count on a path not taken": "def f(x: int):\n  if type(x) is int:\n    return x * 4\n"
    "  for i in range(len(x) - [1|2]):\n    sdk.put(i * 2)",
    "a constant of the class": "class C:\n  PAGE = [16|32]\n  def f(self, n):\n    return f'{n * self.PAGE} B'",
    "after a star": "from sdk import *\nclass C:\n  @property\n  def f(self):\n    return self.rows // [2|3]",
    "a function that always fails": "def f(n):\n  size = [2|3] * n\n  return size + missing",
    "a variable that changes": "def f(x):\n  n = x.next()\n  x.put(n * 2)\n  n = x.next()\n  x.put(n * [3|4])",
    "a branch for another type": "def f(x):\n  if type(x) is str:\n    return len(x) * [2|3]\n  return x * 4",
}


def sides(source):
    return [re.sub(r"\[(\w+)\|(\w+)\]", side, f"import sdk\n{source}") for side in (r"\1", r"\2")]


@pytest.mark.parametrize("name", SLIPS)
def test_a_later_slip_is_refuted(project, drafted, name):
    sound, slip = sides(SLIPS[name])
    said, _ = drafted(sound)
    closing = project.run("check").out.strip().splitlines()[-1]
    assert closing in said
    assert "mismatch" in dict(project.check({"m.py": slip}).alarms)


def test_steps_keep_their_names_and_share_the_inputs_of_the_call(drafted):
    source = "def f(n, it):\n  while it.more():\n    rows = n * it.k\n    it.put(rows + 1)\n  return 2 * n"
    said, rules = drafted(source)
    assert rules["quantities"] == {"f": "2 * n", "rows": "n * k", "put_part": "rows + 1"}
    assert "`rows` and `put_part` are each checked as a lone formula" in said


def test_two_values_are_never_one_input(drafted):
    source = "def f(x):\n  x.put(x.next() * 2)\n  x.put(x.next() * 3)\n  x.put(x.next() - x.next())"
    _, rules = drafted(source)
    assert [it["given"] for it in rules["code"]] == [{"x.next()": "next"}, {"x.next()": "x_next"}]


def test_a_lone_division_does_not_narrow_the_call(drafted):
    _, rules = drafted("import sdk\ndef f(n):\n  if n > 1:\n    sdk.put(8 / (n - 1))\n  return 2 * n")
    assert rules["code"][1]["given"] == {"n": "n_2"}


@pytest.mark.parametrize(
    "body",
    [
        "print(f'{n / 1024} KiB')\n  return 2 * n",
        "kib = n / 1024\n  logger.info(kib)\n  return 2 * n",
        "sizes = [n, 2 * n]\n  return sizes[len(sizes) - 1]",
        "KB = 2 * 512\n  return n * KB",
        "total = 0\n  for i in range(n - 1):\n    total += 2 * i + 1\n  return total",
        "if n * 2 > 9:\n    logger.info('large')\n  return 2 * n",
        "sdk.put(list(sdk.a + sdk.b), sdk.a + sdk.b + (1,))\n  return 2 * n",
        "assert n * 2 < 4096\n  return n + 1",
    ],
)
def test_what_the_call_covers_or_only_logs_is_not_drafted_again(drafted, body):
    assert len(drafted(f"import sdk\nfrom sdk import logger\ndef f(n):\n  {body}")[1]["code"]) == 1


def test_a_call_that_gives_only_a_constant_is_not_drafted(drafted):
    loop = "for it in xs:\n    if not isinstance(it, int):\n      n += 2 * len(it)"
    said, rules = drafted(f"def f(xs):\n  n = 0\n  {loop}\n  return n")
    assert ["call" in it for it in rules["code"]] == [False]
    assert "a call of `f` is not drafted" in said


def test_a_call_that_takes_too_long_leaves_its_formulas(drafted, monkeypatch):
    monkeypatch.setattr(interpreter, "EXPRESSION", allowance.MAX_WORK)
    said, rules = drafted("def g(n): return n + 1\ndef f(n):\n  return 2 * g(n)")
    assert (rules["quantities"], "`--effort 4`" in said) == ({"f": "2 * g"}, True)


def test_what_was_read_before_the_work_ran_out_is_kept(project, drafted, monkeypatch):
    monkeypatch.setattr(allowance, "_SEARCH", allowance.MAX_WORK)
    said, rules = drafted("def f(n):\n  return 2 * n if n * n == 2**30 else 3 * n")
    assert ("call" in rules["code"][0], "the ranges may not reach every branch" in said) == (True, True)
    assert project.check().alarms == []


def test_an_import_that_does_not_parse_leaves_the_formulas(drafted):
    said, rules = drafted("import new\ndef f(n):\n  return 2 * n", {"new.py": "def ("})
    assert (rules["quantities"], "is not drafted: new.py:1" in said) == ({"f": "2 * n"}, True)


def test_the_terminal_names_a_formula_that_is_left_out(drafted):
    said, _ = drafted("def f(x, n):\n  x.put(x.next() - x.next())\n  return 2 * n")
    assert "formula(x.put) is left out, as it makes the same call twice" in said


def test_a_very_long_sum_is_left_to_the_call(drafted):
    assert len(drafted("def f(n):\n  return " + " + ".join(["n"] * 400))[1]["code"]) == 1


def test_a_constant_of_the_file_keeps_its_name(drafted):
    _, rules = drafted("import sdk\nMB = 2**20\nTILE = 16\nK = sdk.k\ndef f(n):\n  return f'{n * TILE * K / MB}'")
    assert rules["quantities"] == {"TILE": "16", "MB": "2^20", "f_part": "n * TILE * K / MB"}


def test_the_terminal_names_a_variable_of_the_file_that_is_an_input(drafted):
    said, _ = drafted("import sdk\nK = sdk.k\nTILE = 16\ndef f(n):\n  return f'{n * TILE * K}'")
    assert ("`K` is an input of the lone formulas" in said, "`TILE` is an input" in said) == (True, False)


@pytest.mark.parametrize(("header", "word"), [("from hw import WORD", "WORD"), ("import hw", "hw.WORD")])
def test_a_slip_in_an_imported_constant_is_refuted(project, drafted, header, word):
    drafted(f"{header}\ndef f(n):\n  return f'{{n * {word}}} B'", {"hw.py": "WORD = 4"})
    assert dict(project.check({"hw.py": "WORD = 8"}).alarms) == {"mismatch": "WORD"}


def test_an_attribute_that_a_method_assigns_is_no_constant(drafted):
    methods = "def grow(self):\n    self.PAGE = 8\n  def f(self, n):\n    return f'{n * self.PAGE} B'"
    assert "PAGE" in drafted(f"class C:\n  PAGE = 4\n  {methods}")[1]["inputs"]


def test_a_limit_is_named_after_what_it_bounds(drafted):
    _, rules = drafted("def f(used, peak):\n  if used > peak * 2:\n    raise MemoryError")
    assert rules["quantities"] == {"used_limit": "peak * 2"}


def test_a_second_run_takes_the_function_as_covered(project):
    project.write({"m.py": "def f(n):\n  return f'{n / 1024} KiB'"}).run("init", "m.py")
    assert "1 already covered" in project.run("init", "m.py").out
