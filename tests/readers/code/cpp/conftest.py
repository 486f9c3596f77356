"""Read C++ without the command line, and run the same code with g++."""

import json
import shutil
import textwrap

import pytest

from benchmarks import cpp_programs
from checker.design.context import RunContext
from checker.design.model import Model
from checker.readers.code.read import read_code
from checker.readers.rule_file.load import load_design
from checker.terms.evaluate import value_at


@pytest.fixture
def read(tmp_path):
    """The `Reading` of one source text. `x` is what is wanted, unless `gives` says otherwise."""

    def read(source, call="f(a, b)", gives="result", inputs=None, files=None, file="m.cpp", **entry):
        wanted = gives if isinstance(gives, dict) else {"x": gives}
        code = {"file": file, "gives": wanted, **({"call": call} if call else {}), **entry}
        rules = json.dumps({"inputs": inputs or {"a": "0..40", "b": "1..9"}, "code": [code]}, ensure_ascii=False)
        for name, text in {"r.yaml": rules, file: source, **(files or {})}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text).removeprefix("\n"), encoding="utf-8")
        context = RunContext(tmp_path)
        design = load_design("r.yaml", context)
        return read_code(design.code[0], Model(design), context)

    return read


@pytest.fixture(scope="session")
def run_with_gxx():
    """What each program's `f(a, b)` gives at each point, from one compilation."""
    if not shutil.which("g++"):
        pytest.skip("g++ is not installed")
    return cpp_programs.run_with_gxx


@pytest.fixture
def value(read):
    """What is wanted at a = 7 and b = 3, or at `at`. It must be readable."""

    def value(source, *args, at=None, **options):
        reading = read(source, *args, **options)
        assert reading.unread == {}
        return value_at(reading.values["x"], at or {"a": 7, "b": 3})

    return value
