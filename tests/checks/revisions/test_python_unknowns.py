"""What is decided in spite of code that cannot be read, and what is not. `«old¦new»` marks each edit."""

import re

import pytest

TIMED = "import logging\nimport time\ndef f(n, o):\n"
CASES = {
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
