"""Find the file of the project that an absolute import means.

`import tiling.sizes` is looked for where Python would look: beside the entry's file, above its package, and in the
folders of `search` and `sys.path`. Failing that, any file whose path ends in `tiling/sizes.py` is a candidate.
"""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.readers.code.candidates import Candidates
from checker.readers.code.python.known_libraries import is_well_known
from checker.readers.code.python.sys_path import SysPath
from checker.terms.location import Location

INIT = "__init__.py"


class ModuleSearch:
    """Python's own rules come first. Where they do not decide, each file whose path ends alike is a candidate.

    A module is known by its stem: its path without `.py` or `/__init__.py`. A root is a folder that may be on
    `sys.path`.
    """

    def __init__(
        self, context: RunContext, candidates: Candidates, entry_file: str, search: Sequence[str], path: SysPath
    ) -> None:
        self._context, self._candidates, self._search, self._path = context, candidates, search, path
        self._beside = posixpath.dirname(entry_file) or "."
        self._found: dict[str, str] = {}

    def find(self, importer: str, dotted: str, at: Location) -> str | None:
        """The module's stem, or None for a library. As in `sys.modules`, a name keeps its first meaning."""
        if dotted in self._found:
            return self._found[dotted]
        top, stems = dotted.partition(".")[0], self.stems(importer, dotted)
        if not stems:
            return None
        files = " or ".join(f"`{self._file(stem)}`" if stem else "a library" for stem in stems)
        hint = "Name the folder that the program imports it from under `search`, in this entry."
        roots = tuple(stem and stem.removesuffix(dotted.replace(".", "/")) for stem in stems)
        stem = self._candidates.pick(Unread(at, f"`{dotted}` may be {files}", hint=hint), stems, key=(top, roots))
        return stem and self._found.setdefault(dotted, stem)

    def stems(self, importer: str, dotted: str) -> list[str | None]:
        """All that the name may mean, the nearest first. None stands for a library of the same name."""
        path, top = dotted.replace(".", "/"), dotted.partition(".")[0]
        here = posixpath.dirname(importer) or "."

        def under(roots: Iterable[str]) -> list[str | None]:
            stems = dict.fromkeys(_joined(root, path) for root in roots)
            return [stem for stem in stems if self._file(stem) not in ("", importer)]

        if is_standard(top):
            hides = top not in ("math", "sys") and not self._is_package(self._beside)
            return under([self._beside, *self._search])[:1] if hides else []
        tiers = [[root] for root in self._search] if self._path.uncertain else self._tiers()
        if is_well_known(top):
            tiers = [[root for root in tier if root in self._search or not self._is_package(root)] for tier in tiers]
        found = next(filter(None, map(under, tiers)), None) or self._by_ending(path, importer)
        if found:
            return found
        roots = (*(root for tier in self._tiers() for root in tier), here, ".")
        folders = (_joined(root, path) for root in roots if not (is_well_known(top) and self._is_package(root)))
        return next(([folder] for folder in folders if self._context.glob(f"{folder}/*.py")), [])

    def _tiers(self) -> list[list[str]]:
        """The roots in Python's order. A file in a package may be run as a script, or imported from above it."""
        above = self._beside
        while self._is_package(above) and not above.startswith(".."):
            above = _joined(above, "..")
        search = [[root] for root in self._search]
        start = [[above], *search] if above == self._beside else [*search, [above, self._beside]]
        return [tier for folder in self._path.folders for tier in ([[folder]] if folder else start)]

    def _by_ending(self, path: str, importer: str) -> list[str | None]:
        here = posixpath.dirname(importer)
        endings = (f"{path}/{INIT}", f"{path}.py")
        files = [it for end in endings for it in self._context.ending_with(end) if f"/{it}".endswith(f"/{end}")]
        stems = {file.removesuffix(f"/{INIT}").removesuffix(".py") for file in files if file != importer}
        roots = {stem: stem.removesuffix(path) for stem in stems}
        nearest = sorted(stems, key=lambda stem: (posixpath.relpath(f"/{stem}", f"/{here}").count("/"), stem))
        top = path.partition("/")[0]
        nearest = [it for it in nearest if not (self._is_package(roots[it]) and self._wraps(_joined(roots[it], top)))]
        # A module deep in another package, such as `backends/torch.py`, is seldom what a bare name means.
        likely = [it for it in nearest if not self._is_package(roots[it]) or importer.startswith(roots[it])]
        return list(nearest) if self._path.uncertain else list(likely) or ([*nearest, None] if nearest else [])

    def _wraps(self, stem: str) -> bool:
        """Whether the module is named after a library: a well-known one, or one that it imports by that name."""
        name, file = posixpath.basename(stem), self._file(stem)
        with suppress(InvalidProject):
            pattern = rf"^import {re.escape(name)}\b(?!\.)".encode()
            return is_well_known(name) or bool(file and re.search(pattern, self._context.read_bytes(file), re.M))
        return False

    def _is_package(self, folder: str) -> bool:
        return self._context.is_file(_joined(folder, INIT))

    def _file(self, stem: str) -> str:
        return next(filter(self._context.is_file, (f"{stem}/{INIT}", f"{stem}.py")), "")


def is_standard(name: str) -> bool:
    return name in sys.stdlib_module_names or name == "numpy"


def relative_stem(importer: str, dotted: str, level: int) -> str:
    return _joined(posixpath.dirname(importer), posixpath.join(*[".."] * (level - 1), *dotted.split(".")))


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))
