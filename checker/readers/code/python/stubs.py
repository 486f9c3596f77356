"""Find the file under `stubs` that stands in for a module.

A file stands in for the module whose name its path ends with: `stubs/hub.py` for `hub`, and `stubs/torch/cuda.py` or
`stubs/torch.cuda.py` for `torch.cuda`.
"""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.python.module_search import INIT


class Stubs:
    """`listed` has each stub by its stem, which is its path without `.py` or `/__init__.py`."""

    def __init__(self, stubs: Sequence[Snippet]) -> None:
        if wrong := [it for it in stubs if not it.text.endswith(".py")]:
            message = "is no `.py` file, so it cannot stand in for a Python module"
            raise InvalidProject([Problem(it.at, f"`{it.text}` {message}") for it in wrong])
        self.listed = {it.text.removesuffix(f"/{INIT}").removesuffix(".py"): it for it in stubs}
        self._dotted = {f".{stem.replace('/', '.')}": stem for stem in self.listed}

    def stem_for(self, dotted: str) -> str | None:
        return next((stem for name, stem in self._dotted.items() if dotted and name.endswith(f".{dotted}")), None)

    def stem_at(self, missing: str) -> str | None:
        """The stub for a module of the project that is known by its stem, from its package's name and its own."""
        package, name = posixpath.split(missing)
        return self.stem_for(f"{posixpath.basename(package)}.{name}")

    def inside(self, package: str) -> list[str]:
        """The names in a package that lead to a stub."""
        rests = (name.rpartition(f".{package}.") for name in self._dotted)
        return list(dict.fromkeys(rest.partition(".")[0] for _, found, rest in rests if found))
