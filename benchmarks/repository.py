"""Generate a git repository of Python and C++ models, whose work tree has a refactor of five files."""

import subprocess
from pathlib import Path

from benchmarks.process import write_files

FILES_IN_A_PACKAGE = 20
EDITED_FILES = 5

_PYTHON = '''\
"""The memory that layer {n} needs."""

from dataclasses import dataclass

from {package}.rounding import ceil_div

PAGE_BYTES = 4 * 1024  # 4 KB


@dataclass
class Layer{n}:
    hidden: int
    heads: int
    width: int = 2

    def weights_{n}(self):
        """The bytes of four square matrices, so 4 × 2 = 8 for each pair of units."""
        return 4 * self.hidden * self.hidden * self.width


def pages_{n}(layer: Layer{n}, tokens, copies=2):
    """How many pages hold the weights and the cache.

    Args:
        copies: one for keys and one for values. Defaults to 2.
    """
    cache = copies * tokens * layer.hidden * layer.width
    return ceil_div(cache + layer.weights_{n}(), PAGE_BYTES)


def describe_{n}(layer):
    return ", ".join(sorted(vars(layer)))
'''
_CPP = """\
// The tiling of kernel {n}.
#include "rounding.h"

namespace kernel{n} {{

constexpr int64_t kBufferBytes = 96 * 1024;  // 96 KB

struct Plan {{ int64_t rowsPerTile, tiles; }};

// Two buffers of 48 KB take 2 * 48 = 96 KB.
bool Divide{n}(int32_t rows, int32_t rowBytes, Plan& plan)
{{
    if (rowBytes <= 0 || rowBytes > kBufferBytes / 2) {{
        return false;
    }}
    plan.rowsPerTile = kBufferBytes / 2 / rowBytes;
    plan.tiles = CeilDiv(rows, plan.rowsPerTile);
    return true;
}}

}}  // namespace kernel{n}
"""
_HELPERS = {
    "rounding.py": "def ceil_div(a, b):\n    return (a + b - 1) // b\n",
    "rounding.h": "#include <cstdint>\ninline int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }\n",
}
_REFACTORS = {
    ".py": ("4 * self.hidden * self.hidden * self.width", "(2 * self.hidden) ** 2 * self.width"),
    ".cpp": ("kBufferBytes / 2 / rowBytes", "kBufferBytes / (2 * int64_t(rowBytes))"),
}


def repository(folder: Path, size: int) -> Path:
    """So many source files, of which a third are C++. The refactor changes no result."""
    files: dict[str, str] = {}
    models = []
    for n in range(size):
        package, place = f"package{n // FILES_IN_A_PACKAGE}", n % FILES_IN_A_PACKAGE
        if place < len(_HELPERS):
            name, text = list(_HELPERS.items())[place]
        else:
            name, text = (f"layer{n}.py", _PYTHON) if n % 3 else (f"kernel{n}.cpp", _CPP)
            text = text.format(n=n, package=package)
            models.append(f"{package}/{name}")
        files[f"{package}/{name}"] = text
    write_files(folder, files)
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0")
    for command in (("init", "-q"), ("add", "."), ("commit", "-qm", "Add the models")):
        subprocess.run(["git", *identity, *command], cwd=folder, check=True)
    edited = {path: files[path].replace(*_REFACTORS[Path(path).suffix]) for path in models[:EDITED_FILES]}
    return write_files(folder, edited)
