"""What is decided in spite of code that cannot be read, and what is not. `«old¦new»` marks each edit."""

import re

import pytest

TIMED = "import logging\nimport time\ndef f(n, o):\n"
COUNTER = "from collections import Counter\ndef f(n):\n"
KEEPER = "def g(n, seen=[]):\n seen.append(n)\n a = len(seen)\n b = a + 1\n c = b + 1\n return c\n"
CASES = {
    "a number in a text that gets a name": ("def f(n):\n k = 2\n return f'{n * 2} of «2¦{k}» tests'\n", "proved"),
    "a number in a text that changes": ("def f(n):\n k = 3\n return f'{n * 2} of «2¦{k}» tests'\n", "refuted"),
    "another unread base": (
        "import lib\nclass S(lib.«A¦B»):\n def f(self, n): return self.size() * n\n",
        "unknown",
    ),
    "a class's value that a call may replace": (
        "import lib\nclass S:\n p = None\ndef f(n):\n v = S()\n lib.fill(v)\n return 0 if v.p is None else n * «2¦3»\n",
        "unknown",
    ),
    "a list that an object kept": (
        "def f(n, e):\n v = [0]\n e.bind(v)\n v[0] = n * «2¦3»\n return e.run() * 2\n",
        "unknown",
    ),
    "a callback that an object kept": (
        "def f(n, e):\n hit = False\n def g():\n  nonlocal hit\n  hit = True\n"
        " e.on(g)\n hit = False\n e.run()\n return n * «2¦3» if hit else 0\n",
        "unknown",
    ),
    "a call that leaves a with block": (
        "def f(n, e):\n with e.scope():\n  e.a()\n« ¦» k = e.b()\n return k * n\n",
        "unknown",
    ),
    "a float for an integer": ("import lib\ndef f(n): return lib.g(n * «2¦2.0») * 2\n", "unknown"),
    "a time in another unit": (TIMED + " a = time.time()\n o.run()\n return (time.time() - a)«¦ * 1000»\n", "refuted"),
    "a step that is timed for the log": (
        TIMED + " «¦t = time.time()»\n a = time.time()\n o.run()\n"
        " «¦logging.info(t)»\n return (time.time() - a) * «2¦(1 + 1)»\n",
        "proved",
    ),
    "a clock that moves past a call": (
        TIMED + " a = time.time()\n «o.run()\n b = time.time()¦b = time.time()\n o.run()»\n return (b - a) * n\n",
        "unknown",
    ),
    "another setting": ("def f(o): return o.get_attr('rows') * o.get_attr('«rows¦cols»')\n", "refuted"),
    "a new setting": ("def f(o): return o.get_attr('rows') * 2«¦ if o.get_attr('wide') else 1»\n", "refuted"),
    "a setting that is asked for twice": ("def f(o): return o.get_id('a') «* 2¦+ o.get_id('a')»\n", "unknown"),
    "a query as a new factor": ("def f(n, group): return n * 4«¦ * group.size()»\n", "refuted"),
    "a query for a constant": ("def f(n, dtype): return n * «4¦dtype.size()»\n", "unknown"),
    "a query for an attribute": ("def f(n, t): return n * «t.count¦t.numel()»\n", "unknown"),
    "a query for an attribute that stays": ("def f(t): return t.count * (1 + «t.count¦t.numel()»)\n", "unknown"),
    "a query of what a number made": (
        "import lib\ndef f(n): return n * («2 * n + 1¦lib.Grid(n).half() + n»)\n",
        "unknown",
    ),
    "a change in a new try": (
        "def f(t, n):\n «return t['a'] * n¦try: return t['a'] * n * 2\n except KeyError: return 0»\n",
        "refuted",
    ),
    "a change that only a NaN would show": (
        "def f(n):\n x = float('inf')\n return n * «2¦3» if x - x > 0 else n * 4\n",
        "unknown",
    ),
    "entries under computed keys": (
        "def f(ops):\n r = {}\n for op in ops: r[op.name] = op.n * «2¦3»\n return r\n",
        "refuted",
    ),
    "totals by key": (
        "import collections\ndef f(ops):\n r = collections.defaultdict(int)\n for op in ops: "
        "r[op.name] += op.n * «2¦3»\n return r\n",
        "refuted",
    ),
    "a changed comprehension": ("def f(ops): return {k: v * «2¦3» for k, v in ops.items()}\n", "refuted"),
    "an equal comprehension": ("def f(ops): return {k: «v * 2¦v + v» for k, v in ops.items()}\n", "proved"),
    "the name of the best item": (
        "def f(ops, n):\n best = 'none'\n for op in ops:\n  if op.n * «2¦3» > n: best = op.name\n return best, n * 2\n",
        "refuted",
    ),
    "an object of a library as the result": ("import lib\ndef f(n): return lib.Size(n * «2¦3», 'B')\n", "refuted"),
    "a result of another form": ("def f(n): return «n * 2¦{'bytes': n * 3}»\n", "refuted"),
    "a placeholder that is filled in": ("def f(n):\n «raise NotImplementedError¦return n * 2»\n", "refuted"),
    "a getter that searches": (
        "class A:\n def get_attr(self, k):\n  return self.values[self.names.index(k)]\n"
        " def f(self): return 2 * self.get_attr('«rows¦cols»')\n",
        "refuted",
    ),
    "a size that is no longer asked for": (
        "def f(g, n):\n «unused = g.size()¦pass»\n return g.rank() * «n * 2¦(n + n)»\n",
        "proved",
    ),
    "a copy that holds an input": (
        "import copy\ndef f(tag, n): return copy.deepcopy({'tag': tag, 'size': «n * 2¦n + n»})\n",
        "proved",
    ),
    "a size that moves past a change of a part": (
        "def f(o, n):\n «a = o.size(); o.q.push(n)¦o.q.push(n); a = o.size()»\n return a * 2\n",
        "unknown",
    ),
    "a setting as an attribute": ("def f(o): return «o.get_attr('rows')¦o.rows» * 2\n", "unknown"),
    "a setting from another getter": ("def f(o): return o.«get_attr¦get_int»('rows') * 2\n", "unknown"),
    "a setting that was just set": ("def f(o, n):\n o.put('rows', n)\n return «n¦o.get_attr('rows')» * 3\n", "unknown"),
    "a unit that is a constant": (
        "import lib\ndef f(n): return lib.Size(«n * 1024, lib.B¦n * 1, lib.KB»)\n",
        "unknown",
    ),
    "a list that is made and handed on in each pass": (
        "def f(xs, out):\n for x in xs: out.write([x * «2¦3», 1])\n",
        "refuted",
    ),
    "a new parameter before an old one": (
        "def f(n, «¦extra=0, »scale=2): return n * scale«¦ + extra»\n",
        "proved",
    ),
    "the product of a list": ("import numpy as np\ndef f(s): return «np.prod(s)¦s[0]» * 2\n", "refuted"),
    "the product of a pair": (
        "import numpy as np\ndef f(s):\n a, b = s\n return «np.prod(s)¦a * b» * 2\n",
        "unknown",
    ),
    "a call whose library is newly imported here": (
        "«¦import csv»\ndef f(n, o):\n «import csv¦pass»\n csv.writer(o).writerow([n * «2¦3»])\n return n * 2\n",
        "refuted",
    ),
    "a call of a library that was swapped": (
        "import «one¦two» as lib\ndef f(n):\n lib.put(n * «2¦3»)\n return n * 2\n",
        "refuted",
    ),
    "a registered class": ("import lib\nclass A:\n def f(self, n): return n * «2¦3»\nlib.add({'a': A})\n", "refuted"),
    "a guard that is dropped in a loop": (
        "def f(xs, out):\n t = 0\n for x in xs:\n  if x.ok: c = x.n * 2\n  else: «raise ValueError¦c = x.n + 1»\n"
        "  out.append(c)\n  t += c\n return t\n",
        "proved",
    ),
    "a key that is built in a loop": (
        "def f(n, t, out):\n while n > 1:\n  out[n] = t['%d' % (n // 2)]\n  n //= 2\n return «n * 2¦n + n»\n",
        "proved",
    ),
    "the difference of infinities": (
        "def f(a, n):\n x = a if a else float('inf')\n return «n * 2¦n + n» if x - float('inf') < 0 else n\n",
        "proved",
    ),
    "a change beside a hidden cache": (
        "def g(n, seen=[]):\n seen.append(n)\ndef f(n):\n g(n)\n return n * «2¦3»\n",
        "refuted",
    ),
    "a renamed key that is built in a loop": (
        "def f(xs):\n r = {'n': len(xs) * 2}\n for x in xs: r['%s_«Mb¦MB»' % x.name] = x.n * 2\n return r\n",
        "proved",
    ),
    "a fixed key beside built ones": (
        "def f(xs, n):\n r = {'n': «n * 2¦n + n»}\n for x in xs: r[f'{x.name}_B'] = x.n\n return r\n",
        "proved",
    ),
    "a built key that may be a fixed one": (
        "def f(k, n):\n r = {}\n «r['a_B'] = n; r[f'{k}_B'] = n * 2¦r[f'{k}_B'] = n * 2; r['a_B'] = n»\n return r\n",
        "unknown",
    ),
    "a built key that is looked up": (
        "def f(k, n):\n r = {'a': 1}\n r[f'{k}_«B¦b»'] = n * 2\n return r.get('x_B', 0) * 2\n",
        "unknown",
    ),
    "a built key of another value": ("def f(j, k, n):\n r = {}\n r[f'{«j¦k»}_B'] = n * 2\n return r\n", "unknown"),
    "a new store under a built key": ("def f(o, k):\n «pass¦o[f'{k}-{k}'] = 1»\n return o['size'] * 2\n", "proved"),
    "a new store that may hit a key": ("def f(o, k):\n «pass¦o[f's{k}'] = 1»\n return o['size'] * 2\n", "unknown"),
    "a new store that adds to a length": ("def f(o, k):\n «pass¦o[f's{k}'] = 1»\n return len(o) * 2\n", "unknown"),
    "stores that may hit each other": (
        "def f(o, k, n): «o[f's{k}'] = n * 2; o['size'] = 1¦o['size'] = 1; o[f's{k}'] = n * 2»\n",
        "unknown",
    ),
    "a counter": (COUNTER + " c = Counter({'a': n * «2¦3»})\n return c\n", "refuted"),
    "an equal counter": (COUNTER + " return Counter({'a': «n * 2¦n + n»})\n", "proved"),
    "a counter that is added to": (
        COUNTER + " c = Counter({'a': n * «2¦1»})\n «pass¦c.update({'a': n})»\n return c\n",
        "unknown",
    ),
    "the product of another slice": ("import math\ndef f(s): return math.prod(s[«1:¦:-1»]) * 2\n", "refuted"),
    "a product in two parts": (
        "import math\ndef f(s): return «math.prod(s)¦s[0] * s[1] * math.prod(s[2:])» * 2\n",
        "unknown",
    ),
    "the last item of a pair": ("def f(s):\n assert len(s) == 2\n return s[«1¦-1»] * 2\n", "unknown"),
    "an array's size for its shape": ("import math\ndef f(x): return «math.prod(x.shape)¦x.size» * 2\n", "unknown"),
    "another item of a result": ("def f(v): return v.sizes()[«0¦1»] * 2\n", "refuted"),
    "another field of a result": ("import lib\ndef f(n): return lib.memory().«free¦total» // n\n", "refuted"),
    "a branch for a new class": (
        "import lib\ndef f(m, n):\n «pass¦if isinstance(m, lib.Conv): return n * 9»\n return n * 2\n",
        "refuted",
    ),
    "a class for an attribute": (
        "import lib\ndef f(m, n): return n * 9 if «hasattr(m, 'kernel')¦isinstance(m, lib.Conv)» else n\n",
        "unknown",
    ),
    "a branch for what failed": (
        "def f(s):\n «pass¦if isinstance(s, int): return s»\n return int(s.replace(' ', '')) * 2\n",
        "unknown",
    ),
    "a branch for a new word": ("def f(s, n): return n * 2 if 'fp16' in s«¦ or 'half' in s» else n\n", "refuted"),
    "a word that another one holds": ("def f(s, n): return n * 2 if 'fp' in s«¦ or 'fp16' in s» else n\n", "unknown"),
    "a new set of exceptions": ("def f(o, k): return «¦0 if k in o.skipped else »k * 2\n", "refuted"),
    "a changed inner function": ("def f(k):\n def g(n): return n * k * «2¦3»\n return g\n", "refuted"),
    "an equal inner function": ("def f(k):\n def g(n): return «n * k * 2¦2 * k * n»\n return g\n", "proved"),
    "a read that moves into an inner function": (
        "def f(o):\n «k = o.k¦pass»\n def g(n): return n * «k¦o.k»\n return g\n",
        "unknown",
    ),
    "an edit beside a helper that keeps things": (KEEPER + "def f(n): return g(n) * «2¦(1 + 1)»\n", "proved"),
    "a dropped call of such a helper": (KEEPER + "def f(n):\n «g(n)¦pass»\n return n * 2\n", "unknown"),
    "a change beside a call with other arguments": (
        "import lib\ndef f(n): return lib.cost(«n¦min(n, 128)») + n * «2¦3»\n",
        "refuted",
    ),
    "a factor that moves into a call": ("import lib\ndef f(n): return «lib.cost(n) * 2¦lib.cost(n * 2)»\n", "unknown"),
    "an argument that moves out of a call": (
        "import lib\ndef f(n, k): return «lib.cost(n + k)¦lib.cost(n) + k»\n",
        "unknown",
    ),
}


def review(text, diff):
    return diff(*({"m.py": re.sub(r"«(.*?)¦(.*?)»", rf"\g<{it}>", text, flags=re.S)} for it in (1, 2)))


@pytest.mark.parametrize(("text", "verdict"), CASES.values(), ids=CASES)
def test_the_verdict(text, verdict, diff):
    assert [it["verdict"] for it in review(text, diff)["checks"] if it["subject"].endswith("f")] == [verdict]


@pytest.mark.parametrize(("edit", "severity"), [("«size¦rows»", "error"), ("«rows¦size»", "note")])
def test_a_mistake_that_leaves_one_side_no_result_is_a_change(edit, severity, diff):
    report = review(f"def g(size): return size * 2\ndef f(n): return g({edit}=n) * 2\n", diff)
    assert report.verdicts("f") == {"refuted"}
    assert [(it["kind"], it["severity"]) for it in report["findings"]] == [("mismatch", severity)]


@pytest.mark.parametrize(
    "text",
    [
        "import lib\ndef f(n): return lib.Size(«n * 1024, 'B'¦n * 1, 'KiB'»)\n",
        "def f(a, n):\n r = {}\n «r[a] = n * 2; r[a + 1] = n * 3¦r[a + 1] = n * 3; r[a] = n * 2»\n return r\n",
        "def f(ops):\n «r = {}\n for op in ops: r[op.k] = op.n * 2¦r = {it.k: 2 * it.n for it in ops}»\n return r\n",
        "def f(ops):\n r = {}\n for «k in ops: r[k] = ops[k] * 2¦k, v in ops.items(): r[k] = v * 2»\n return r\n",
    ],
    ids=["another unit", "entries in another order", "a loop as a comprehension", "keys as items"],
)
def test_an_edit_that_may_be_equal_is_no_mismatch(text, diff):
    assert "mismatch" not in [it["kind"] for it in review(text, diff)["findings"]]


def test_a_witness_has_no_more_items_than_were_read_beside_a_loop_of_one_side(diff):
    text = "import lib\ndef f(xs):\n «pass¦for it in lib.peers(): lib.send(it)»\n t = 0\n"
    text += " for x in xs: t += x * «2¦3»\n return t + 1000 * len(xs)\n"
    (witness,) = (it["witness"] for it in review(text, diff)["findings"] if it["kind"] == "mismatch")
    assert 1 <= witness["len(xs)"] <= 3
