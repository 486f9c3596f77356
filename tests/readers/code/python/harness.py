"""Read Python as a rule file would have it read, and compare that with CPython."""

import enum
import itertools
import json
import math
import tempfile
import textwrap
from functools import partial
from pathlib import Path

from checker.design.context import RunContext
from checker.design.model import Model
from checker.readers.code.candidates import read_variants
from checker.readers.code.read import read_code
from checker.readers.rule_file.load import load_design
from checker.terms.evaluate import value_at
from checker.terms.interval import Interval
from checker.terms.values import Member

INPUTS = {"a": "-3..6", "b": "0..4", "s": ["x", "y", "Zed"]}
POINTS = [dict(zip("abs", point, strict=True)) for point in itertools.product(range(-3, 7), range(5), INPUTS["s"])]


def read(*arguments, **entry):
    """The `Reading` of one entry."""
    return variants(*arguments, **entry)[0].reading


def variants(source, call="f(a, b, s)", gives="result", inputs=INPUTS, files=None, file="m.py", **entry):
    """An entry's reading under each candidate. A single `gives` is named `v`."""
    entry = {"file": file, "gives": gives if isinstance(gives, dict) else {"v": gives}, **entry}
    rules = {"inputs": inputs, "code": [entry | ({"call": call} if call else {})]}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {file: source, "r.yaml": json.dumps(rules, indent=1), **(files or {})}.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            content = text if isinstance(text, bytes) else textwrap.dedent(text).removeprefix("\n").encode()
            Path(folder, name).write_bytes(content)
        context = RunContext(Path(folder))
        design = load_design("r.yaml", context)
        return read_variants(partial(read_code, design.code[0], Model(design), context))[0]


def value(reading, name="v", **point):
    assert name in reading.claims, reading.unread[name]
    return value_at(reading.values[name], {"a": 3, "b": 2, "s": "x"} | point)


def program(body, header=""):
    """A module in which `f(a, b, s)` has this body."""
    return f"{textwrap.dedent(header)}\ndef f(a, b, s):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"


def run_in_cpython(code, point, **names):
    """None where the call has no value."""
    namespace = {"__name__": __name__, **names}
    try:
        exec(code, namespace)
        return namespace["f"](**point)
    except (Exception, SystemExit):
        return None


def is_same(ours, theirs):
    if isinstance(theirs, enum.Enum):
        return ours == Member(theirs.value, theirs.name)
    if ours is None or theirs is None or isinstance(ours, str) or isinstance(theirs, str):
        return ours == theirs
    if isinstance(theirs, float):
        return math.isclose(ours.low if isinstance(ours, Interval) else ours, theirs, abs_tol=1e-9)
    return ours == theirs


def assert_agrees(source, points=POINTS, may_be_unread=False):
    """Returns whether it was read."""
    source = textwrap.dedent(source)
    reading = read(source)
    if may_be_unread and "v" in reading.unread:
        return False
    code = compile(source, "m.py", "exec", dont_inherit=True)
    for point in points:
        ours, theirs = value(reading, **point), run_in_cpython(code, point)
        assert is_same(ours, theirs), f"read as {ours!r}, but is {theirs!r} at {point}:\n{source}"
    return True
