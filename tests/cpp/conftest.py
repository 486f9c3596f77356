"""Read C++ without the command line, and run the same code with g++."""

import json
import shutil
import subprocess
import textwrap

import pytest

from checker.design.model import Model
from checker.design.sources import Sources
from checker.readers.code.read import read_code
from checker.readers.rule_file.load import load_design
from checker.terms.evaluate import value_at

HEADERS = "algorithm array bit cassert climits cmath cstdint cstdio cstring functional limits map numeric set string"
INCLUDES = "".join(
    f"#include <{name}>\n" for name in f"{HEADERS} memory optional tuple type_traits utility vector".split()
)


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
        sources = Sources(tmp_path)
        design = load_design("r.yaml", sources)
        return read_code(design.code[0], Model(design), sources)

    return read


@pytest.fixture(scope="session")
def run_with_gxx(tmp_path_factory):
    """What each program's `f(a, b)` gives at each point, from one compilation."""
    if not shutil.which("g++"):
        pytest.skip("g++ is not installed")

    def run(programs, points):
        folder = tmp_path_factory.mktemp("gxx")
        spaces = "".join(f"namespace p{number} {{\n{text}\n}}\n" for number, text in enumerate(programs))
        table = ", ".join(f"{{{a}L, {b}L}}" for a, b in points)
        calls = "".join(
            f'for (auto& it : points) std::printf("%s ", std::to_string(p{number}::f(it[0], it[1])).c_str()); puts("");'
            for number in range(len(programs))
        )
        (folder / "all.cpp").write_text(f"{INCLUDES}{spaces}long points[][2] = {{{table}}};\nint main() {{{calls}}}\n")
        built = subprocess.run(
            ["g++", "-std=c++20", "-w", "-fwrapv", "all.cpp", "-o", "all"], cwd=folder, capture_output=True, text=True
        )
        assert built.returncode == 0, built.stderr
        printed = subprocess.run([folder / "all"], capture_output=True, text=True, check=True).stdout
        return [[int(word) for word in line.split()] for line in printed.splitlines()]

    return run


@pytest.fixture
def value(read):
    """What is wanted at a = 7 and b = 3, or at `at`. It must be readable."""

    def value(source, *args, at=None, **options):
        reading = read(source, *args, **options)
        assert reading.unread == {}
        return value_at(reading.values["x"], at or {"a": 7, "b": 3})

    return value
