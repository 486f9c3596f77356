"""Imports. A module of the project is read from top to bottom, once."""

from __future__ import annotations

import ast
import posixpath
import sys
from collections.abc import Sequence
from functools import partial

from checker.design.claims import Unread
from checker.design.errors import InvalidProject
from checker.design.sources import Sources
from checker.readers.code.names import locate
from checker.readers.code.python.exceptions import guarded
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.library.modules import library_module
from checker.readers.code.python.library.registry import native
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.syntax import parse_module
from checker.readers.code.python.values import Deferred, Items, Module, Native, Outside, Raised, scalar, text_of
from checker.readers.code.python.variables import store
from checker.readers.code.values import REST, UNSET, Bundle, Opaque, Record, Value

MAX_EAGER_CHARACTERS = 2_000_000  # Past this much source, a module is read when a name from it is first used.

_CHARACTERS_IN_A_STEP = 10
_INIT = "__init__.py"


class Importer:
    """A module is known by its stem: its path without `.py` or `/__init__.py`."""

    def __init__(self, py: Machine, sources: Sources, entry_file: str, search: Sequence[str]) -> None:
        self._py, self._sources, self._entry_file, self._search = py, sources, entry_file, search
        self._loaded = Record()
        self._modules = Bundle()
        self._libraries: dict[str, Value] = {}
        self._characters = 0

    def entry_module(self) -> Value:
        path = self._entry_file
        parse_module(path, self._sources.read(path))
        return self._load(path.removesuffix(f"/{_INIT}") if path.endswith(f"/{_INIT}") else posixpath.splitext(path)[0])

    def import_names(self, node: ast.Import | ast.ImportFrom) -> None:
        py, importer = self._py, self._py.frame.module.path
        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.asname or alias.name.partition(".")[0]
                load = partial(self._import, importer, alias.name, whole=alias.asname is not None)
            elif alias.name == "*":
                dotted = node.module or ""
                py.run.each(self._module(importer, dotted, node.level), partial(self._import_all, dotted))
                continue
            else:
                name, load = alias.asname or alias.name, partial(self._import_from, importer, node, alias.name)
            store(py, name, load() if self._characters < MAX_EAGER_CHARACTERS else Deferred(load))

    def _import(self, importer: str, dotted: str, whole: bool) -> Value:
        """`import a.b` gives `a`, and with `as` it gives `b`."""
        module, depth = self._module(importer, dotted), dotted.count(".")
        if whole or not depth:
            return module
        if (stem := self._find(importer, dotted)) is None:
            return self._library(dotted.partition(".")[0])
        for _ in range(depth):
            stem, name = posixpath.split(stem)
            if isinstance(package := self._load(stem), Module):
                self._py.run.write(package, name, module)
            module = package
        return module

    def _import_module(self, py: Machine, name: Value, /) -> Value:
        dotted = text_of(name)
        if not dotted or not all(part.isidentifier() for part in dotted.split(".")):
            return Opaque(py.why())
        return self._module(py.frame.module.path, dotted)

    def _import_from(self, importer: str, node: ast.ImportFrom, name: str) -> Value:
        py = self._py

        def pick(module: Value) -> Value:
            if not isinstance(module, Module):
                return module
            own = py.run.read(module, name)
            if module.path and self._exists(inner := posixpath.join(module.name, name)):
                return py.or_else(own, lambda: self._load(inner))
            return py.or_else(py.cell(module, name), lambda: py.outside(f"is not found in {module.path}"))

        return py.run.each(self._module(importer, node.module or "", node.level), pick)

    def _import_all(self, dotted: str, module: Value) -> None:
        py = self._py
        names = self._exported(module) if isinstance(module, Module) else None
        is_foreign = not isinstance(module, Module) and not _is_standard(dotted.partition(".")[0])
        if is_foreign or (names is None and isinstance(module, Module)):
            unread = Opaque(py.why("may bind any name"), (module,))
            for name in [key for key in py.frame.module.keys if isinstance(key, str) and not key.startswith("_")]:
                if not isinstance(py.run.read(py.frame.module, name), (Module, Outside, Native)):
                    store(py, name, unread)
        if not isinstance(module, Module) or names is None or py.run.read(module, REST) is not UNSET:
            py.run.write(py.frame.module, REST, py.outside())
        for name in names or ():
            if isinstance(module, Module):
                store(py, name, py.or_else(py.cell(module, name), partial(py.run.read, py.frame.module, name)))

    def _exported(self, module: Module) -> list[str] | None:
        """None if `__all__` cannot be read."""
        if (listed := self._py.run.read(module, "__all__")) is UNSET:
            return [key for key in (*module.initial, *module.keys) if isinstance(key, str) and not key.startswith("_")]
        items = collect(self._py, listed)
        names = [text_of(item) or "" for item in items.parts()]
        return names if isinstance(items, Items) and items.dense and all(names) else None

    def _module(self, importer: str, dotted: str, level: int = 0) -> Value:
        if level:
            parts = [posixpath.dirname(importer), *[".."] * (level - 1), *dotted.split(".")]
            stem: str | None = posixpath.normpath(posixpath.join(*parts))
            if stem and not self._exists(stem):
                return self._py.outside("comes from a module that is not found")
        else:
            stem = self._find(importer, dotted)
        if stem is None:
            return self._library(dotted)
        try:
            return self._load(stem)
        except InvalidProject as error:
            if importer == self._entry_file or error.problems[0].at.path not in (f"{stem}.py", f"{stem}/{_INIT}"):
                raise
            # The entry may have no need of a module this far away.
            return Opaque(Unread(*error.problems[0]), spoiled=True)

    def _find(self, importer: str, dotted: str) -> str | None:
        path, top = dotted.replace(".", "/"), dotted.partition(".")[0]
        here = posixpath.dirname(importer)
        if _is_standard(top) and (top in ("math", "sys") or self._sources.is_file(posixpath.join(here, _INIT))):
            return None
        found = locate(self._sources, [f"{path}/{_INIT}", f"{path}.py"], importer, self._search)
        if found and found != importer:
            stem = found.removesuffix(f"/{_INIT}").removesuffix(".py")
            near = stem in (posixpath.normpath(posixpath.join(folder, path)) for folder in (here, *self._search))
            return stem if near or not _is_standard(top) else None
        folders = (posixpath.normpath(posixpath.join(root, path)) for root in (here, *self._search, "."))
        return None if _is_standard(top) else next((it for it in folders if self._sources.glob(f"{it}/*.py")), None)

    def _exists(self, stem: str) -> bool:
        return self._sources.is_file(f"{stem}.py") or self._sources.is_folder(stem)

    def _library(self, dotted: str) -> Value:
        py, top = self._py, dotted.partition(".")[0]
        if dotted not in self._libraries:
            known = py.builtins if dotted == "builtins" else library_module(py, dotted, self._modules)
            if known and dotted == "importlib":
                known.initial["import_module"] = native("import_module", self._import_module, spread=True)
            whole = self._library(top) if top != dotted else None
            self._libraries[dotted] = known or (
                whole if isinstance(whole, Opaque) else py.outside("is outside the project")
            )
        if not _is_standard(top):
            py.may_raise(Unread(py.at, f"`{top}` may not be installed"))
        return self._libraries[dotted]

    def _load(self, stem: str) -> Value:
        return self._py.or_else(self._py.run.read(self._loaded, stem), lambda: self._load_with_parents(stem))

    def _load_with_parents(self, stem: str) -> Value:
        py, (folder, name) = self._py, posixpath.split(stem)
        in_package = folder and name != ".." and self._sources.is_file(f"{folder}/{_INIT}")
        package = self._module(f"{folder}/{_INIT}", "", level=1) if in_package else None
        module = py.or_else(py.run.read(self._loaded, stem), lambda: self._read(stem))
        if isinstance(package, Module) and py.run.read(package, name) is UNSET:
            py.run.write(package, name, module)
        return module

    def _read(self, stem: str) -> Module:
        py = self._py
        files = [
            posixpath.normpath(f"{stem}/{_INIT}"),
            f"{stem}.py",
            *([self._entry_file] if self._is_entry(stem) else []),
        ]
        path = next(filter(self._sources.is_file, reversed(files) if self._is_entry(stem) else files), None)
        text = self._sources.read(path) if path else ""
        body = parse_module(path or stem, text)
        module = py.run.create(Module(stem, path or stem, text.split("\n")))
        py.run.write(self._loaded, stem, module)
        self._modules.values[module] = None
        py.run.write(module, "__name__", scalar(stem.replace("/", ".")))
        for name in ("__file__", "__doc__", "__package__", "__spec__", "__path__"):
            module.initial[name] = py.outside()
        self._characters += len(text)
        # Each module has the limit on steps to itself.
        before, py.run.steps = py.run.steps, 0
        try:
            with py.inside(Frame(module, module)):
                if py.handlers:
                    guarded(py, lambda: py.execute(body), partial(self._unload, stem), catches=False)
                else:
                    py.execute(body)
        finally:
            self._characters += py.run.steps * _CHARACTERS_IN_A_STEP
            py.run.steps = before
        return module

    def _unload(self, stem: str, raised: Raised) -> None:
        """A module that fails is read anew by the next import."""
        self._py.run.write(self._loaded, stem, UNSET)
        self._py.propagate(raised)

    def _is_entry(self, stem: str) -> bool:
        return stem == posixpath.splitext(self._entry_file)[0]


def _is_standard(name: str) -> bool:
    return name in sys.stdlib_module_names or name == "numpy"
