"""Edits that show in no value of an ordinary run, and their harmless neighbours. `«old¦new»` marks each edit."""

import re

import pytest

TRY = "def f(n, e):\n try: return lib.g(n) * 2\n"
LATER = "def f(n, e):\n "
CASES = {
    "another caught class": (TRY + " except «KeyError¦ValueError»: return 0", "unknown"),
    "one more caught class": (TRY + " except «KeyError¦(KeyError, OSError)»: return 0", "unknown"),
    "another class caught around a look-up": (
        "def f(t):\n try: return t['a'] * 2\n except «KeyError¦IndexError»: return 0",
        "unknown",
    ),
    "a changed tuple of classes": ("BAD = («KeyError¦OSError»,)\n" + TRY + " except BAD: return 0", "unknown"),
    "another suppressed class": (
        "import contextlib\ndef f(n):\n with contextlib.suppress(«KeyError¦OSError»): return lib.g(n) * 2\n return 0",
        "unknown",
    ),
    "caught classes in another order": (TRY + " except («KeyError, OSError¦OSError, KeyError»): return 0", "proved"),
    "a bare except that gets a class": (TRY + " except«¦ Exception»: return 0", "proved"),
    "a store that leaves a finally": (LATER + "«try: lib.g(n)\n finally: ¦lib.g(n)\n »e.x = n * 2", "unknown"),
    "a call that leaves a try": (LATER + "«try: lib.g(n)\n except OSError: pass¦lib.g(n)»\n return n * 2", "unknown"),
    "a helper's call that leaves a try": (
        "def g(n): lib.g(n)\n" + LATER + "«try: g(n)\n except OSError: pass¦g(n)»\n return n * 2",
        "unknown",
    ),
    "a store before an error goes on": (TRY + " except OSError:\n  e.x = «1¦2»\n  raise", "unknown"),
    "an equal value in a finally": (LATER + "try: lib.g(n)\n finally: e.x = «n * 2¦n + n»", "proved"),
    "a handler that logs and raises": (
        LATER + "«return lib.g(n) * 2¦try: return lib.g(n) * 2\n except OSError:\n  logging.error(n)\n  raise»",
        "proved",
    ),
    "arithmetic that leaves a try": (
        LATER + "«try: return lib.g(n * 2)¦k = n * 2\n try: return lib.g(k)»\n except OSError: return n * 3",
        "proved",
    ),
    "a read that moves over a yield": (LATER + "«a = e.x; yield n¦yield n; a = e.x»\n yield a * n", "unknown"),
    "a store that moves over a yield": (LATER + "«e.x = n * 2; yield n¦yield n; e.x = n * 2»", "unknown"),
    "a call that moves over a yield": (LATER + "«a = lib.g(); yield n¦yield n; a = lib.g()»\n yield a * n", "unknown"),
    "a global that is read over a yield": (
        "G = 1\ndef s(k):\n global G\n G = k\n" + LATER + "«a = G; yield n¦yield n; a = G»\n yield a * n",
        "unknown",
    ),
    "arithmetic that moves over a yield": (LATER + "«a = n * 2; yield n¦yield n; a = n + n»\n yield a * e.x", "proved"),
    "an equal generator": (LATER + "for i in range(n): yield «i * 2¦(i + i)» * e.x", "proved"),
    "a changed generator": (LATER + "for i in range(n): yield i * «2¦3» * e.x", "refuted"),
    "an array that is scaled in place": ("def f(x: lib.ndarray, k):\n «x = x * k¦x *= k»\n return x", "unknown"),
    "an input that is used as an array": (LATER + "b = e.v\n «b *= 2¦b = b * 2»\n return e.v.sum() * n", "unknown"),
    "a result that is used as an array": (LATER + "«e *= 2¦e = e * 2»\n return e.sum() * n", "unknown"),
    "a list that is extended in place": (LATER + "«e += [n]¦e = e + [n]»\n return n * 2", "unknown"),
    "a list that both sides extend": (LATER + "e += [n]\n return «n * 2¦n + n»", "proved"),
    "a number that is scaled": (LATER + "«n *= 2; e.t += n¦n = n * 2; e.t = e.t + n»\n return n", "proved"),
    "a change in a call on a renamed variable": (
        LATER + "«w¦v» = lib.open()\n «w¦v».put(n * «2¦3»)\n return n",
        "refuted",
    ),
    "a call on a renamed variable": (LATER + "«w¦v» = lib.open()\n «w¦v».put(«n * 2¦n + n»)\n return n * 2", "proved"),
    "a call on another input": (LATER + "e.«a¦b».put(n * 2)\n return n * 2", "unknown"),
    "a store in another input": (LATER + "e.«a¦b»[n] = n * 2\n return n * 2", "unknown"),
    "a new store before an old one": (LATER + "«pass¦e.b[n + 1] = n * 3»\n e.a[n] = n * 2", "proved"),
    "a new call before an old one": (LATER + "«pass¦e.put(n * 3)»\n e.put(n * 2)\n return n * 2", "proved"),
    "a new call before a changed one": (LATER + "«pass¦e.put(n * 3)»\n e.put(n * «2¦4»)\n return n * 2", "refuted"),
    "a changed keyword as a position": (LATER + "lib.put(«size=n * 2¦n * 3»)\n return n * 2", "unknown"),
    "a changed call in another spelling": (
        "from lib import put\n" + LATER + "«lib.put(n * 2)¦put(n * 3)»\n return n * 2",
        "refuted",
    ),
    "a word that moves past a number": ("def f(a, b): return f'{a * 2}«x{b}¦{b}x»'", "refuted"),
    "a new key beside computed ones": (
        LATER + "r = {}\n for x in e: r[x] = n\n «pass¦r['t'] = 1»\n return len(r) * 2",
        "refuted",
    ),
    "a pop for the log": (LATER + "«pass¦logging.info(f'{e.pop()}')»\n return n * 2", "unknown"),
    "a next for the log": (LATER + "«logging.info('%s', next(e))¦pass»\n return n * 2", "unknown"),
    "a size for the log": (LATER + "«pass¦logging.info(f'{e.size()} {e.summary()}')»\n return n * 2", "proved"),
    "a pop that both sides log": (LATER + "logging.info(e.pop())\n return «n * 2¦n + n»", "proved"),
    "the length of a float's text": ("def f(n): return len(str(n * «2¦2.0»)) * 2", "unknown"),
    "a float's text": ("def f(n): return f'{n * «2¦2.0»} B', n * 2", "unknown"),
    "a float with a fixed format": ("def f(n): return f'{n * «2¦2.0»:.1f} B', n * 2", "proved"),
    "an equal number in a text": ("def f(n): return str(«n * 2¦n + n»), n * 2", "proved"),
    "a changed coroutine": ("async def f(n): return await lib.g(n) * «2¦3»", "refuted"),
    "an equal coroutine": ("async def g(n): return n * 2\nasync def f(n): return «await g(n)¦n + n»", "proved"),
    "an awaited call for its effect": ("async def f(n):\n await lib.sleep(n * «2¦3»)\n return n * 2", "refuted"),
    "a read that moves over an await": (
        "async def f(n, e):\n «a = e.x; await lib.t¦await lib.t; a = e.x»\n return a * n",
        "unknown",
    ),
    "a function that becomes a coroutine": ("«¦async »def f(n): return n * 2", "unknown"),
    "tests of types in another order": (
        LATER + "if isinstance(e, «int¦str»): return n * «2¦3»\n"
        " if isinstance(e, «str¦int»): return n * «3¦2»\n return n",
        "proved",
    ),
    "tests of library classes in another order": (
        LATER + "if isinstance(e, lib.«A¦B»): return n * «2¦3»\n"
        " if isinstance(e, lib.«B¦A»): return n * «3¦2»\n return n",
        "unknown",
    ),
    "a change for one of two types": (
        LATER + "if isinstance(e, list): return n\n if isinstance(e, dict): return n * «2¦3»\n return n",
        "refuted",
    ),
    "a string that is repeated": ("def f(a): return a * «2¦3» if isinstance(a, str) else a", "unknown"),
    "an integer that is rounded": ("def f(a: float): return «int(a)¦a» * 2 if isinstance(a, int) else a", "unknown"),
    "None as a list": (LATER + "return n * «2¦3» if isinstance(e, list) and e is None else n", "proved"),
}


def review(diff, text, **others):
    files = {"m.py": f"import logging\nimport lib\n{text}\n"} | {f"{name}.py": it for name, it in others.items()}
    return diff(*({k: re.sub("«(.*?)¦(.*?)»", rf"\g<{n}>", it, flags=re.S) for k, it in files.items()} for n in (1, 2)))


@pytest.mark.parametrize(("text", "verdict"), CASES.values(), ids=CASES)
def test_the_verdict(text, verdict, diff):
    assert review(diff, text).verdicts("f") == {verdict}


@pytest.mark.parametrize(
    ("method", "use", "verdict"),
    [("__len__", "len(e)", "unknown"), ("__call__", "e()", "unknown"), ("__call__", "lib.g(e)", "proved")],
)
def test_a_special_method_of_a_class_that_is_never_imported(method, use, verdict, diff):
    box = f"class Box:\n def {method}(self): return self.n * «2¦3»\n"
    assert review(diff, f"def f(e): return {use} * «2¦(1 + 1)»", box=box).verdicts("f") == {verdict}


@pytest.mark.parametrize(
    "text",
    [
        "def f(a: str, n): return n * «2¦3» if a else 0",
        "def f(a, b, n): return 'x' + «a¦b», n * 2",
        "def f(a): return int(a) * «2¦3» if isinstance(a, str) else a",
    ],
)
def test_a_witness_gives_a_string_no_number(text, diff):
    (witness,) = (it["witness"] for it in review(diff, text)["findings"] if it["kind"] == "mismatch")
    assert isinstance(witness["a"], str)


@pytest.mark.parametrize(("use", "verdict"), [("e.rate(n)", "unknown"), ("lib.g(n)", "proved")])
def test_a_changed_call_method_reaches_only_what_may_hold_its_object(use, verdict, diff):
    text = f"class Rate:\n def __call__(self, n): return n * «2¦3»\ndef f(n, e): return {use} * «2¦(1 + 1)»"
    assert review(diff, text).verdicts("f") == {verdict}


def test_a_witness_says_nothing_of_errors_that_are_not_raised(diff):
    report = review(diff, "def f(n):\n try: return lib.g(n) * «2¦3»\n except OSError: return 0")
    assert [set(it["witness"]) for it in report["findings"] if it["kind"] == "mismatch"] == [{"lib.g(n)"}]
