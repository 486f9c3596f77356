"""Find from their text which modules of the project a module imports, without parsing or running any."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from checker.design.context import RunContext
from checker.design.declarations import CodeEntry
from checker.design.errors import InvalidProject
from checker.readers.code.candidates import Candidates
from checker.readers.code.python.footprints import ANY_BELOW, Footprint, Import, module_footprint
from checker.readers.code.python.module_search import INIT, ModuleSearch, relative_stem
from checker.readers.code.python.syntax import read_module
from checker.readers.code.python.sys_path import SysPath
from checker.terms.memo import per_run

MAX_RUN_MODULES = 16
MAX_RUN_CHARACTERS = 60_000

_EXAMPLE = re.compile(r"(?:examples?|docs?|benchmarks?)/")
_TEST_FILE = re.compile(r"(?:^|/)(?:(?:unit_?)?tests?/|test_[^/]*$|conftest\.py$)|_test\.py$")


class Roots(NamedTuple):
    """All that decides which module a name means."""

    entry_file: str
    search: tuple[str, ...]
    folders: tuple[str | None, ...]
    uncertain: bool


class ModuleOutline(NamedTuple):
    """A module that `must_run` cannot be decoded, or may change how later imports are found."""

    path: str
    footprint: Footprint
    size: int = 0
    must_run: bool = False


class Loads(NamedTuple):
    """The stems that a module's top level certainly imports, in order, and its imports that have several meanings."""

    certain: list[str]
    doubtful: list[Import]


class ModuleGraph:
    """The modules behind one entry. In a program that is not `is_large`, all of them are run."""

    def __init__(self, context: RunContext, entry: CodeEntry, sys_path: SysPath) -> None:
        self._context, self._entry, self._sys_path = context, entry, sys_path
        file = entry.file
        self.entry_stem = file.removesuffix(f"/{INIT}") if file.endswith(f"/{INIT}") else posixpath.splitext(file)[0]

    @cached_property
    def is_large(self) -> bool:
        stems = islice(_closure(self._context, self._roots, self.entry_stem, only_certain=False), MAX_RUN_MODULES + 1)
        sizes = [self.outline(stem).size for stem in stems]
        return len(sizes) > MAX_RUN_MODULES or sum(sizes[1:]) > MAX_RUN_CHARACTERS

    @cached_property
    def certain(self) -> frozenset[str]:
        """The modules that are imported whatever happens."""
        return self._context.once(_certain, self._roots, self.entry_stem)

    def outline(self, stem: str) -> ModuleOutline:
        return self._context.once(_outline, stem)

    def loads(self, stem: str) -> Loads:
        return self._context.once(_loads, self._roots, stem)

    def targets(self, importer: str, found: Import) -> list[str]:
        """The stems that an import may load."""
        return _targets_of(self._context, self._roots, importer, found)[0]

    @property
    def _roots(self) -> Roots:
        return Roots(self._entry.file, self._entry.search, tuple(self._sys_path.folders), self._sys_path.uncertain)


def _loads(context: RunContext, roots: Roots, stem: str) -> Loads:
    path, footprint, *_ = context.once(_outline, stem)
    certain, doubtful = [], []
    for found in footprint.imports:
        if found.is_certain:
            targets, is_clear = _targets_of(context, roots, path, found)
            certain += targets if is_clear else []
            doubtful += [] if is_clear else [found]
    return Loads(list(dict.fromkeys(certain)), doubtful)


def _certain(context: RunContext, roots: Roots, stem: str) -> frozenset[str]:
    return frozenset(_closure(context, roots, stem, only_certain=True))


def _closure(context: RunContext, roots: Roots, start: str, *, only_certain: bool) -> Iterator[str]:
    """A module, and those that importing it loads, without those that functions import."""
    pending = with_packages(context, start)[::-1]
    seen = set(pending)
    for stem in pending:
        yield stem
        path, footprint, *_ = context.once(_outline, stem)
        named = (found for found in footprint.imports if found.names != ANY_BELOW)
        possible = (it for found in named for it in _targets_of(context, roots, path, found)[0])
        for target in context.once(_loads, roots, stem).certain if only_certain else possible:
            if target not in seen:
                seen.add(target)
                pending.append(target)


def _targets_of(context: RunContext, roots: Roots, importer: str, found: Import) -> tuple[list[str], bool]:
    """The stems that an import loads, packages first, and whether it has only that one meaning."""
    # Importers in one folder agree, unless one has the very name that is imported.
    is_namesake = found.dotted.rpartition(".")[2] in importer
    asker = importer if is_namesake else posixpath.join(posixpath.dirname(importer), "*")
    return context.once(_targets, roots, asker, found.level, found.dotted, found.names)


def _is_program(context: RunContext, path: str, importer: str) -> bool:
    """Whether the file is an example, or a script that lies in no package and is not beside the importer."""
    folder = posixpath.dirname(path)
    if importer.startswith(f"{folder}/") or folder == posixpath.dirname(importer):
        return False
    with suppress(InvalidProject):
        is_loose = not context.is_file(posixpath.join(folder, INIT))
        return bool(_EXAMPLE.match(path)) or (is_loose and b"__main__" in context.read_bytes(path))
    return False


def modules_below(context: RunContext, folder: str) -> list[str]:
    """The Python files, other than tests."""
    return [it for it in context.glob(posixpath.normpath(f"{folder}/**/*.py")) if not _TEST_FILE.search(it)]


def module_word(path: str) -> str:
    """The last word of the module's name."""
    return posixpath.basename(path.removesuffix(f"/{INIT}").removesuffix(".py"))


def with_packages(context: RunContext, stem: str) -> list[str]:
    folder, name = posixpath.split(stem)
    in_package = folder and name != ".." and context.is_file(f"{folder}/{INIT}")
    return [*with_packages(context, folder), stem] if in_package else [stem]


def _outline(context: RunContext, stem: str) -> ModuleOutline:
    path = next(filter(context.is_file, (posixpath.normpath(f"{stem}/{INIT}"), f"{stem}.py")), None)
    if path is None:
        return ModuleOutline(stem, Footprint(), must_run=True)
    try:
        text = read_module(context, path)
    except InvalidProject:
        return ModuleOutline(path, Footprint(), must_run=True)
    footprint = _footprint(text)
    return ModuleOutline(
        path, footprint, len(text), "sys.path" in text or ("from sys " in text and "path" in footprint.roots)
    )


_footprint = per_run(module_footprint)  # Two revisions share most of their modules.


def _targets(
    context: RunContext, roots: Roots, importer: str, level: int, dotted: str, names: tuple[str, ...]
) -> tuple[list[str], bool]:
    def exists(stem: str) -> bool:
        return context.is_file(f"{stem}.py") or context.is_folder(stem)

    if level:
        meanings: list[str | None] = [relative_stem(importer, dotted, level)]
    else:
        meanings = context.once(_meanings, roots, importer, dotted) if dotted else ["."]
    if names == ANY_BELOW:
        files = (it for stem in filter(None, meanings) for it in modules_below(context, stem))
        if not (level or dotted):
            files = (it for it in files if not _is_program(context, it, importer))
        return [it.removesuffix(f"/{INIT}").removesuffix(".py") for it in files], False
    found = []
    for stem in filter(exists, filter(None, meanings)):
        found += with_packages(context, stem)
        if names and context.is_folder(stem):
            found += filter(exists, (posixpath.normpath(f"{stem}/{name}") for name in names))
    return found, len(meanings) < 2


def _meanings(context: RunContext, roots: Roots, importer: str, dotted: str) -> list[str | None]:
    path = SysPath(lambda _: ())
    path.folders, path.uncertain = list(roots.folders), roots.uncertain
    return ModuleSearch(context, Candidates(), roots.entry_file, roots.search, path).stems(importer, dotted)
