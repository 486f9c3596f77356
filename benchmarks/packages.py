"""Time a check of one function in a package of 1,000 modules, against the same function copied out of it."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.process import CHECK, measure, write_files
from benchmarks.table import print_table

MODULES, ROUNDS, TARGET = 1_000, 3, 3

HELPERS = """
REGISTRY = {}
TILE = 16


def register(cls):
    REGISTRY[cls.__name__] = cls
    return cls


def ceil_div(n, d):
    return -(-n // d)
"""
FUNCTION = "def tiles(m, n):\n    return ceil_div(m, TILE) * ceil_div(n, TILE)\n"
LAYER = '''"""Layer {k}."""

import math
from dataclasses import dataclass

from ..core import ceil_div, register

WIDTHS = {{size: ceil_div(size * {k}, 8) for size in range(1, 65)}}


@register
@dataclass
class Layer{k}:
    """A layer with {k} experts."""

    width: int = {k}
    depth: int = 2

    def flops(self, tokens):
        return 2 * tokens * self.width * self.depth

    def tiles(self, tokens):
        return math.ceil(tokens / WIDTHS[self.depth])
'''
RULES = """
inputs: {{M: 1..4096, N: 1..4096}}
quantities: {{count: ceil(M / 16) * ceil(N / 16)}}
code:
  - {{file: {file}, call: "tiles(M, N)", gives: {{count: result}}}}
"""


def package() -> dict[str, str]:
    """Importing any of its modules imports them all. Each builds a table and registers a class."""
    files = {f"big/layers/layer{k}.py": LAYER.format(k=k) for k in range(MODULES)}
    files["big/layers/__init__.py"] = "".join(f"from .layer{k} import Layer{k}\n" for k in range(MODULES))
    files["big/__init__.py"] = "from . import layers\nfrom .cost import tiles\n"
    files["big/core.py"] = HELPERS
    files["big/cost.py"] = f"from .core import TILE, ceil_div\n\n\n{FUNCTION}"
    return files | {"rules/cost.yaml": RULES.format(file="big/cost.py")}


def cpu_seconds(folder: Path) -> float:
    run = measure([*CHECK, "--no-cache", "--strict"], folder)
    if run.status:
        raise SystemExit(run.out + run.err)
    return run.cpu_seconds


def main() -> int:
    copied = {"cost.py": f"{HELPERS}\n\n{FUNCTION}", "rules/cost.yaml": RULES.format(file="cost.py")}
    with tempfile.TemporaryDirectory() as top:
        folders = write_files(Path(top, "package"), package()), write_files(Path(top, "copied"), copied)
        inside, outside = map(median, zip(*(map(cpu_seconds, folders) for _ in range(ROUNDS)), strict=True))
    row = (
        f"a function in a package of {MODULES:,} modules",
        f"{inside:.2f}",
        f"{outside:.2f}",
        f"{inside / outside:.1f}",
    )
    print_table(("Case", "CPU seconds", "Copied out", "Ratio", "Target"), [(*row, TARGET)])
    return int(inside > TARGET * outside)


if __name__ == "__main__":
    sys.exit(main())
