"""Which edits leave a Python function's skeleton as it is. `«old¦new»` marks each edit."""

import ast
import re

import pytest

from checker.checks.revisions.functions.skeletons import CONDITION
from checker.design.context import RunContext
from checker.readers.code.behaviour.result import ReadRequest
from checker.readers.code.python.behaviour.skeleton import skeleton


def side(body, number):
    text = "def f(n, xs):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    return re.sub(r"«(.*?)¦(.*?)»", rf"\g<{number}>", text, flags=re.S)


@pytest.fixture
def is_kept(project):
    project.write(
        {"m.py": "import time\nclass A:\n    @property\n    def next_id(self): ...\n    def error(self): ...\n"}
    )
    context = RunContext(project.root)

    def check(body):
        old, new = (skeleton("m.py", ast.parse(side(body, it)).body[0], ReadRequest(), context) for it in (1, 2))
        return bool(old and new) and old.words == new.words and new.divisions <= old.divisions

    return check


@pytest.mark.parametrize(
    "body",
    [
        "«a¦size» = n * 2\nreturn «a¦size» + 1",
        "a«¦: int» = n * 2\nreturn a",
        "assert n % 2 == 0, «'odd'¦f'{n=} is odd'»\nreturn n // 2",
        "assert check(n), «'bad'¦'worse'»\nreturn n // 2",
        "«pass¦if n < 0: raise ValueError(n)»\nreturn n * 2",
        "a = n * 2\nfor it in xs:\n    «pass¦logger.info(f'{a} {it.name}')»\nreturn a",
        "logger.info(«'a'¦'b'», rank())\nreturn n * 2",
        "«pass¦t = time.time()»\nxs.run()\n«pass¦t = time.time() - t»\nlogger.info(«n¦t»)\nreturn n * 2",
    ],
)
def test_an_edit_that_changes_no_output_keeps_the_skeleton(body, is_kept):
    assert is_kept(body)


@pytest.mark.parametrize(
    "body",
    [
        "a = n\nb = n * 2\nreturn «a¦b»",
        "return n * «A¦B»",
        "a = n * «2¦3»\nb = a\nlogger.info(xs.pop(b))\nreturn n",
        "a = n * «2¦3»\nassert a > 4\nreturn n",
        "return n * «1¦1.0»",
        "ys = [«x¦y» for «x¦y» in xs]\nreturn «x¦y»",
        "«a¦b» = n\nreturn locals()",
        "«a¦b» = n\nreturn lambda a: «a¦b»",
        "«pass¦logger.info(xs.pop())»\nreturn len(xs)",
        "logger.info(«n¦not n» and xs.pop())\nreturn len(xs)",
        "«pass¦logger.info(1 / n)»\nreturn n * 2",
        "if n:\n    a = 1\n«pass¦logger.info(a)»\nreturn n * 2",
        "log.error(«n¦2 * n»)\nreturn log.n",
        "«pass¦assert xs[n] == 0»\nreturn len(xs)",
        "«pass¦assert 2 in xs»\nreturn sum(xs)",
        "«pass¦logger.info(xs.next_id)»\nreturn xs.k",
        "if n > «4¦5»: raise StopIteration\nreturn n * 2",
        "print(n * «2¦3»)",
        "«pass¦assert xs.pop()»\nreturn len(xs)",
        "«pass¦assert False»\nreturn n * 2",
        "with suppress(Exception):\n    assert n > «1¦2»\n    return 1\nreturn 2",
        "if n:\n    n += 1\n«    ¦»n *= 2\nreturn n",
    ],
)
def test_any_other_edit_changes_it(body, is_kept):
    assert not is_kept(body)


def test_a_long_function_is_proved_by_its_skeleton(diff):
    body = "«a¦size» = n\n" + "«a¦size» = xs.next(«a¦size» * 2)\n" * 40 + "return «a¦size» + 1"
    (row,) = diff(*({"m.py": side(body, it)} for it in (1, 2)))["checks"]
    assert (row["verdict"], row["condition"]) == ("proved", CONDITION)


@pytest.mark.parametrize(("factor", "verdict"), [("2", "proved"), ("«2¦3»", "refuted")])
def test_its_callers_are_read_only_if_they_use_another_change(diff, factor, verdict):
    text = side("", 1).strip() + "\n    assert n, '«a¦b»'\n" + "    n = n + 0\n" * 40 + "    return xs.f(n) * 2\n"
    text += f"K = {factor}\ndef h(n): return n * K\ndef g(n, xs): return f(1, xs) + h(n)\n"
    report = diff(*({"m.py": re.sub("«(.*?)¦(.*?)»", rf"\g<{it}>", text)} for it in (1, 2)))
    assert (report.verdicts("f"), report.verdicts("g")) == ({"proved"}, {verdict})
    assert report["checks"][0]["condition"] == CONDITION
