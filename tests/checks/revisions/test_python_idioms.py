"""Everyday ways to write one thing, and their neighbours that differ. `«old¦new»` marks each edit."""

import re

import pytest

OPTIONS = "def f(n, o):\n c = {'k': 0.5}\n c.update(o)\n"
CACHED = "import functools\n@functools.lru_cache\ndef g(k): return k * 8\n"
CASES = {
    "a fraction that %d drops": ("def f(n):\n return '%d' % («n / 2¦n // 2»), n * 2\n", "proved"),
    "a fraction that a printed %d drops": ('def f(n):\n print("%d" % («n / 2¦n // 2»))\n return n * 2\n', "proved"),
    "two counters that end equal": (
        "def f(xs):\n i = c = 0\n for x in xs:\n  if x.stop: break\n  i += 1\n  c += 1\n return «i¦c» * 2\n",
        "unknown",
    ),
    "format as an f-string": ('def f(n):\n return «"{} B".format(n * 2)¦f"{n * 2} B"»\n', "proved"),
    "a percent sign as an f-string": ('def f(n):\n return «"%.2f B" % (n / 3)¦f"{n / 3:.2f} B"»\n', "proved"),
    "a sum of strings as an f-string": (
        'def f(n):\n return «str(round(n / 3, 2)) + " B"¦f"{round(n / 3, 2)} B"»\n',
        "proved",
    ),
    "a product with a wide type": (
        "import numpy as np\ndef f(m, x):\n k = list(m.kernel)\n m.flops += int(np.prod(k, dtype=np.int64)) * «2¦3»\n",
        "refuted",
    ),
    "the size of another array": ("def f(m, x, y):\n m.flops += «x¦y».numel() * 2\n", "refuted"),
    "the size of another axis": ("def f(m, x):\n m.flops += x.size(«0¦1») * 2\n", "refuted"),
    "a new query with a fixed argument": (
        "import lib\nclass A(lib.B):\n def f(self):\n  return self.rows(0) * 2 «¦// self.streams(0)»\n",
        "refuted",
    ),
    "a new query about an object": ("import lib\ndef f(n, g):\n return n * 2 «¦// lib.get_world_size(g)»\n", "refuted"),
    "a loop as a sum": (
        "def f(xs):\n «t = 0\n for x in xs: t += x.n * 2\n return t¦return sum(x.n * 2 for x in xs)»\n",
        "proved",
    ),
    "an index as enumerate": (
        "def f(xs):\n t = 0\n «for i in range(len(xs)): t += xs[i] * i¦for i, x in enumerate(xs): t += x * i»\n"
        " return t\n",
        "proved",
    ),
    "a dict for its keys": ("def f(d):\n t = 0\n for k in d«.keys()¦»: t += d[k] * 2\n return t\n", "proved"),
    "a search in the keys": ("def f(d, k):\n return 2 * k if k in d«.keys()¦» else 0\n", "proved"),
    "super with no arguments": (
        "import lib\nclass A(lib.B):\n def f(self, x):\n  return super(«A, self¦»).f(x) * 2\n",
        "proved",
    ),
    "a key that gets a default": ('def f(d, n):\n return n * d«["k"]¦.get("k", 1)»\n', "proved"),
    "spread arguments": ("import lib\ndef f(n, *a, **k):\n return lib.g(*a, **k) * «2¦(1 + 1)»\n", "proved"),
    "spread arguments in another order": ("import lib\ndef f(a, b):\n return lib.g(«*a, *b¦*b, *a») * 2\n", "unknown"),
    "a key that loses its default": ("def f(d, n): return n * d«.get('k', 1)¦['k']»\n", "refuted"),
    "items as values": ("def f(d): return sum(v * 2 for «_, v in d.items¦v in d.values»())\n", "proved"),
    "keys for values": ("def f(d): return sum(v * 2 for v in d.«keys¦values»())\n", "refuted"),
    "other words in a template": ("def f(n): return '%d «KB¦MB»' % (n * 2)\n", "refuted"),
    "a representation for a string": ("def f(s, n): return len(f'{s«¦!r»}') * n\n", "unknown"),
    "a number in a dict": ("def f(n): return «n * 2¦{'bytes': n * 2}»\n", "refuted"),
    "a size for an item of the shape": ("def f(x):\n return «x.size(0)¦x.shape[0]» * 2\n", "proved"),
    "a length for an item of the shape": ("def f(x):\n return «len(x)¦x.shape[0]» * 2\n", "unknown"),
    "items of a slice": ("def f(x):\n «a, b = x.shape[0], x.shape[1]¦a, b = x.shape[:2]»\n return a * b\n", "proved"),
    "the last item of what is unpacked": (
        "def f(x):\n «a, b = x.shape¦a, b = x.shape[0], x.shape[-1]»\n return a * b\n",
        "unknown",
    ),
    "an array for its data": ("def f(x):\n return x«.data¦».shape[0] * 2\n", "unknown"),
    "a member for its string": (
        'import enum\nclass K(str, enum.Enum):\n A = "a"\n B = "b"\ndef f(k, n):\n'
        ' return n * 2 if k == «"a"¦K.A» else n\n',
        "proved",
    ),
    "a member for its value": (
        'import enum\nclass K(enum.Enum):\n A = "a"\n B = "b"\ndef f(k, n):\n'
        ' return n * 2 if «k.value == "a"¦k == K.A» else n\n',
        "unknown",
    ),
    "appending as a comprehension": (
        "def f(xs):\n «r = []\n for x in xs: r.append(x * 2)\n return r¦return [x * 2 for x in xs]»\n",
        "proved",
    ),
    "the truth of a result for its length": (
        "def f(o, n):\n xs = o.get_all()\n return n * 2 if «len(xs) > 0¦xs» else n\n",
        "unknown",
    ),
    "a property of a result": (
        "import lib\nclass A:\n def __init__(self, k): self._k = k\n @property\n def k(self): return self._k\n"
        "def f(n): return n * lib.make().«_k¦k»\n",
        "unknown",
    ),
    "a field for its place": ("import os\ndef f(n): return n * os.times()«[0]¦.user»\n", "unknown"),
    "both cases for lower": ('def f(s, n): return n * 2 if «s.lower() == "a"¦s in ("a", "A")» else n\n', "unknown"),
    "a property for its formula": (
        "class C:\n @property\n def d(self): return self.h // self.n\ndef f(c): return 2 * c.n * «(c.h // c.n)¦c.d»\n",
        "unknown",
    ),
    "a list of a computed length": (
        "def f(n, k):\n c = [0] * n\n c[0] += k * «2¦3»\n c[-1] += k\n return [it + 1 for it in c]\n",
        "refuted",
    ),
    "an item of a reversed list": ("import math\ndef f(s): return «math.prod(s)¦s[::-1][0]» * 2\n", "refuted"),
    "the first of a reversed pair": ("def f(s):\n a, b = s\n return sum(s) * «b¦s[::-1][0]»\n", "unknown"),
    "defaults that options override": (OPTIONS + " return «n * 2¦(n + n)» * c['k']\n", "proved"),
    "another default under options": (OPTIONS.replace("0.5", "«0.5¦0.25»") + " return n * c['k']\n", "refuted"),
    "options that are no longer taken": (
        OPTIONS.replace("c.update(o)", "«c.update(o)¦pass»") + " return n * c['k']\n",
        "refuted",
    ),
    "a query for a factor of a constant": (
        "import lib\ndef f(n, dt):\n return n * «8¦2 * lib.itemsize(dt)»\n",
        "unknown",
    ),
    "a type for not None": ("def f(n, o):\n return n * 2 if «o is not None¦isinstance(o, dict)» else n\n", "unknown"),
    "the format function as an f-string": (
        'def f(n):\n return «format(n / 3, ".2f") + " MB"¦f"{n / 3:.2f} MB"»\n',
        "proved",
    ),
    "join as an f-string": ('def f(n):\n return «" ".join([str(n * 2), "MB"])¦f"{n * 2} MB"»\n', "proved"),
    "a zero that pads nothing": ('def f(n):\n return «"%0.2f" % (n / 3)¦f"{n / 3:.2f}"»\n', "proved"),
    "a unit that gets a variable": (
        "def f(n, big):\n u = 'GB' if big else 'MB'\n"
        " return «f'{n * 2} GB' if big else f'{n * 2} MB'¦f'{n * 2} {u}'»\n",
        "proved",
    ),
    "other words in a template that cannot be read": ("def f(n): return '%*d «KB¦MB»' % (n, n * 2)\n", "unknown"),
    "cached calls in another order": (CACHED + "def f(n): return «g(1) * n + g(2)¦g(2) + g(1) * n»\n", "proved"),
    "a change beside a cached call": (CACHED + "def f(n): return g(1) * n * «2¦3»\n", "refuted"),
}


@pytest.mark.parametrize(("text", "verdict"), CASES.values(), ids=CASES)
def test_the_verdict(text, verdict, diff):
    report = diff(*({"m.py": re.sub("«(.*?)¦(.*?)»", rf"\g<{it}>", text, flags=re.S)} for it in (1, 2)))
    assert [it["verdict"] for it in report["checks"] if it["subject"].endswith("f")] == [verdict]
