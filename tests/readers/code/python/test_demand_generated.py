"""Programs that mix their own writes with code that is put off or unread. What is read must be what CPython gives."""

import random
import subprocess
import sys
import textwrap

import pytest

from checker.readers.code.python import demand
from tests.readers.code.python.harness import read, value
from tests.readers.code.python.test_demand import ran  # noqa: F401

pytestmark = pytest.mark.usefixtures("ran")

HW = """
class Box:
    def __init__(self): self.n = 1
    def mark(self): TABLE["k"] = 9
INNER, OTHER, N = Box(), Box(), 1
BOXES, TABLE = [INNER], {"k": 1}
def set_n():
    global N
    N = 8
def set_inner(): INNER.n = 6
"""
FAR = """
import hw
def idle(): pass
def patch_boxes():
    for box in hw.BOXES: box.n = 7
def patch_table(): hw.TABLE["k"] = 7
def patch_n(): hw.set_n()
KEPT = []
def keep(box): KEPT.append(box)
def patch_kept():
    for box in KEPT: box.n = 8
"""
LIBRARY = """
def flag(): return True
def run(f): f()
def link(boxes, box): boxes.append(box)
def poke(boxes):
    for box in boxes: box.n = 5
"""
HEADER = """
import lib, hw
from far import idle, patch_boxes, patch_table, patch_n, keep, patch_kept
inner, other = hw.INNER, hw.OTHER"""
WRITES = ["inner.n = 2", "other.n = 3", "hw.N = 4", "hw.TABLE['k'] = 2", "hw.TABLE = {'k': 3}", "hw.BOXES = [other]"]
EFFECTS = [
    *("idle()", "patch_boxes()", "patch_table()", "patch_n()", "hw.BOXES[0].n = 9", "hw.BOXES.append(other)"),
    *("lib.run(patch_boxes)", "lib.run(hw.set_n)", "lib.run(hw.set_inner)", "lib.run(other.mark)"),
    *("lib.link(hw.BOXES, other)", "lib.poke(hw.BOXES)"),
]
HEADS = ["if lib.flag():", "if not lib.flag():", "for _ in range(2):", "for _ in range(lib.flag()):"]
RESULTS = ["inner.n", "other.n", "hw.N", "hw.TABLE['k']"]


def block(draw, depth=2):
    lines = []
    for _ in range(draw.randint(1, 3)):
        if depth and draw.random() < 0.3:
            lines += [draw.choice(HEADS), textwrap.indent(block(draw, depth - 1), "    ")]
        else:
            lines.append(draw.choice(draw.choice([WRITES, EFFECTS])))
    return "\n".join(lines)


def generated(seed):
    draw = random.Random(seed)
    body = textwrap.indent(f"{block(draw)}\n{draw.choice(WRITES)}\n{block(draw, 1)}", "    ")
    return f"{HEADER}\n{block(draw)}\ndef f(a, b, s):\n{body}\n    return {', '.join(RESULTS)}\n"


@pytest.mark.parametrize("seed", [*range(20), 49, 177, 187])
def test_what_is_read_is_right(seed, monkeypatch, tmp_path):
    files = {"hw.py": HW, "far.py": FAR, "m.py": generated(seed)}
    for name, text in (files | {"lib.py": LIBRARY}).items():
        (tmp_path / name).write_text(text)
    printed = subprocess.check_output([sys.executable, "-BSc", "import m; print(*m.f(0, 0, 0))"], cwd=tmp_path)
    if seed % 2:
        monkeypatch.setattr(demand, "MAX_SUSPECTED", 0)
    reading = read("", files=files, gives={f"v{k}": f"result[{k}]" for k in range(len(RESULTS))})
    for k, expected in enumerate(map(int, printed.split())):
        assert f"v{k}" in reading.unread or value(reading, f"v{k}") == expected, files["m.py"]


@pytest.mark.parametrize(
    "steps",
    [
        "keep(other)\nother.n = 2\npatch_kept()",
        "other.n = 2\nhw.BOXES = [other]\nlib.run(patch_boxes)",
        "if lib.flag():\n    hw.BOXES = [other]\n    lib.run(patch_boxes)\nother.n = 2\nlib.poke(hw.BOXES)",
    ],
)
def test_code_that_is_put_off_keeps_what_it_once_had_hold_of(steps):
    source = f"{HEADER}\n{steps}\ndef f(a, b, s): return other.n\n"
    reading = read(source, files={"hw.py": HW, "far.py": FAR})
    assert "v" in reading.unread or value(reading) != 2
