"""Feed the code readers functions of Python's standard library, and mangled C++. None may crash or hang."""

import ast
import json
import random
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.fuzzing import Trials, main
from checker.design.context import RunContext
from checker.design.declarations import CodeEntry, Design
from checker.design.errors import InvalidProject
from checker.design.model import Model
from checker.readers.code.frontend import CPP_SUFFIXES
from checker.readers.code.read import read_code
from checker.readers.rule_file.load import load_design

ROOT = Path(__file__).parents[1]
CALLS_IN_A_FILE = 5

INPUTS = {"n_": "-4..1000", "k_": "0..6", "x_": {"range": "0..1", "type": "real"}, "on_": "bool", "s_": ["a", "b.c"]}
ARGUMENTS = ("n_", "n_", "k_", "k_", "x_", "on_", "s_", "s_", "_", "None", "[n_, k_]", "(k_, s_)", "{s_: n_}", "obj()")


def _calls(rng: random.Random, tree: ast.Module) -> Iterator[dict[str, object]]:
    """An entry's `call` and `gives` for each function and method."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    for owner, body in (("", tree.body), *((f"{cls.name}.", cls.body) for cls in classes)):
        for function in (node for node in body if isinstance(node, ast.FunctionDef)):
            arguments = [rng.choice(ARGUMENTS) for _ in (*function.args.posonlyargs, *function.args.args)]
            if owner and arguments:
                arguments[0] = rng.choice(["obj()", f"{owner[:-1]}()"])
            names = [node.id for node in ast.walk(function) if isinstance(node, ast.Name)]
            gives = {"returned": "result", "local": rng.choice(names or ["result"])}
            yield {"call": f"{owner}{function.name}({', '.join(arguments)})", "gives": gives}


def _read(design: Design, entry: CodeEntry, folder: Path) -> None:
    with suppress(InvalidProject):
        reading = read_code(entry, Model(design), RunContext(folder))
        assert reading.claims.keys() | reading.unread.keys() == entry.gives.keys()


def standard_library(rng: random.Random, folder: Path) -> Trials:
    library = Path(sysconfig.get_path("stdlib"))
    files = sorted(it for it in (*library.glob("*.py"), *library.glob("*/*.py")) if "test" not in it.parent.name)

    def read(text: str) -> None:
        entry = json.loads(text.partition(": ")[2]) | {"file": "module.py"}
        (folder / "rules.yaml").write_text(json.dumps({"inputs": INPUTS, "code": [entry]}), encoding="utf-8")
        design = load_design("rules.yaml", RunContext(folder))
        _read(design, design.code[0], folder)

    while True:
        file = rng.choice(files)
        shutil.copyfile(file, folder / "module.py")
        entries = list(_calls(rng, ast.parse(file.read_bytes())))
        for entry in rng.sample(entries, min(len(entries), CALLS_IN_A_FILE)):
            yield f"{file.relative_to(library)}: {json.dumps(entry)}", read


def _mangled(rng: random.Random, text: str) -> str:
    """Some tokens are dropped, doubled, or replaced by others of the file."""
    tokens = re.findall(r"\w+|\s+|.", text)
    written = [place for place, token in enumerate(tokens) if not token.isspace()]
    for place in rng.sample(written, rng.randint(1, 4)):
        tokens[place] = rng.choice(["", tokens[place] * 2, *(tokens[rng.choice(written)] for _ in range(4))])
    return "".join(tokens)


def mangled_cpp(rng: random.Random, folder: Path) -> Trials:
    shutil.copytree(ROOT / "models", folder / "models")
    designs = [load_design(f"rules/{file.name}", RunContext(ROOT)) for file in sorted(ROOT.glob("rules/*.yaml"))]
    entries = [(design, entry) for design in designs for entry in design.code if entry.file.endswith(CPP_SUFFIXES)]

    def read(design: Design, entry: CodeEntry, text: str) -> None:
        (folder / entry.file).write_text(text, encoding="utf-8")
        try:
            _read(design, entry, folder)
        finally:
            shutil.copyfile(ROOT / entry.file, folder / entry.file)

    while True:
        design, entry = rng.choice(entries)
        yield _mangled(rng, (ROOT / entry.file).read_text(encoding="utf-8")), partial(read, design, entry)


if __name__ == "__main__":
    sys.exit(main(__doc__, {"standard library": (standard_library, 1_000), "mangled C++": (mangled_cpp, 300)}))
