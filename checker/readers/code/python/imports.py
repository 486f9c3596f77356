"""Run Python's `import` statements symbolically.

A module of the project is executed from top to bottom, once for each reading. In a large program it is put off until
the call is seen to need it (`demand.py`), and only its imports are followed. A library is a built-in model or an
unknown value. A module that cannot be read havocs the modules that it imports.
"""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import filterfalse

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.readers.code.python.demand import Demand
from checker.readers.code.python.exceptions import guarded
from checker.readers.code.python.footprints import Footprint, Import, footprint_by_name
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.import_graph import ModuleGraph, ModuleOutline
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.library.modules import library_module
from checker.readers.code.python.library.registry import native
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.module_search import INIT, ModuleSearch, is_standard, relative_stem
from checker.readers.code.python.stubs import Stubs
from checker.readers.code.python.syntax import parse_module, read_module, spelling
from checker.readers.code.python.sys_path import SysPath
from checker.readers.code.python.top_level import TopLevel
from checker.readers.code.python.unread_modules import havoc_imported, imported_by
from checker.readers.code.python.unrun_code import UnrunCode
from checker.readers.code.python.values import Items, Module, Native, Outside, Raised, scalar, text_of
from checker.readers.code.python.variables import store
from checker.readers.code.reading import EntryReader
from checker.readers.code.store import Cell
from checker.readers.code.values import NOTHING, REST, UNSET, Bundle, Opaque, Record, Value, options
from checker.terms.budgets import budget
from checker.terms.location import Location

MAX_CHARACTERS = 16_000_000  # Past this much source, a module is not read.

_CHARACTERS_IN_A_STEP = 10
_NAME_THEM = "Import by name what the file uses from that library."


class Importer:
    """A module is known by its stem: its path without `.py` or `/__init__.py`.

    `copied_from` has, for a variable that `from m import x` bound, the variable of `m`.
    """

    def __init__(self, py: Machine, context: RunContext, reader: EntryReader, demand: Demand) -> None:
        self._py, self._context, self._entry_file = py, context, reader.entry.file
        self.copied_from: dict[Cell, Cell] = {}
        self._bodies: dict[str, Sequence[ast.stmt]] = {}
        self._sys_path = SysPath(lambda path: self._bodies.get(path, ()))
        self._search = ModuleSearch(context, reader.candidates, self._entry_file, reader.entry.search, self._sys_path)
        self._stubs = Stubs(reader.entry.stubs)
        self._loaded = Record()
        self._first_roots: dict[str, str] = {}  # for each stem, the folder from which it was first imported
        self._copy_roots: dict[Module, str] = {}
        self._put_off_stems: dict[Unread, str] = {}
        self._modules = Bundle()
        self._libraries: dict[str, Value] = {}
        self._characters = 0
        self._demand = demand
        self._graph = ModuleGraph(context, reader.entry, self._sys_path)
        demand.size_of = lambda stem: self._graph.outline(stem).size
        self.unrun = UnrunCode(py, demand, self._first_imported, self._with_libraries)
        self._top_level = TopLevel(py, demand, self.unrun)
        self._starting: Callable[[Module], object] = lambda module: None

    @property
    def modules(self) -> list[Module]:
        return [module for module in self._modules.values if isinstance(module, Module)]

    def entry_module(self, starting: Callable[[Module], object]) -> Value:
        """Read the entry's own module. `starting` is called before its first statement."""
        self._starting = starting
        path = self._entry_file
        parse_module(path, self._context.once(read_module, path))
        self._demand.needs.parts.add(self._graph.entry_stem)
        module = self._load(self._graph.entry_stem)
        self.unrun.havoc()
        self._demand.call_starts()
        return module

    def _with_libraries(self) -> list[Module]:
        return [it for it in (*self.modules, *self._libraries.values(), self._py.builtins) if isinstance(it, Module)]

    def import_names(self, node: ast.Import | ast.ImportFrom) -> None:
        py, importer = self._py, self._py.frame.module.path
        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.asname or alias.name.partition(".")[0]
                py.imported[py.frame.module, name] = alias.name if alias.asname else name
                store(py, name, self._import(importer, alias.name, whole=alias.asname is not None))
                continue
            module = self._module(importer, node.module or "", node.level)
            if isinstance(module, Module) and self.unrun.is_pending:
                self.unrun.havoc()
            if alias.name == "*":
                if isinstance(module, Opaque):
                    self._demand.require(module.why)  # Only running it tells which names it has.
                py.run.each(module, partial(self._import_all, node.module or ""))
            else:
                name = alias.asname or alias.name
                py.imported[py.frame.module, name] = f"{'.' * node.level}{node.module}.{alias.name}"
                store(py, name, py.run.each(module, partial(self._import_from, alias.name, name)))
        if not self._demand.depth and self.unrun.is_pending:
            self.unrun.havoc()

    def _import(self, importer: str, dotted: str, whole: bool) -> Value:
        """`import a.b` gives `a`, and with `as` it gives `b`."""
        module, depth = self._module(importer, dotted), dotted.count(".")
        if whole or not depth:
            return module
        if (stem := self._find(importer, dotted)) is None or stem in self._stubs.listed:
            outer, _, name = dotted.rpartition(".")
            if stem and isinstance(parent := self._module(importer, outer), Module):
                self._py.run.write(parent, name, module)
            return self._import(importer, outer, whole=False)
        for _ in range(depth):
            stem, name = posixpath.split(stem)
            if isinstance(package := self._load(stem), Module):
                self._py.run.write(package, name, module)
            module = package
        return module

    def _import_module(self, py: Machine, name: Value, package: Value = NOTHING) -> Value:
        dotted = text_of(name) or ""
        level = len(dotted) - len(dotted := dotted.lstrip("."))
        is_own = not level or (isinstance(py.node, ast.Call) and _names_own_package(py.node))
        if is_own and all(part.isidentifier() for part in dotted.split(".")):
            return self._module(py.frame.module.path, dotted, level)
        self.reach_by_name(spelling(py.node) if "import_module(" in spelling(py.node) and not level else "exec(_)")
        return Opaque(py.why())

    def reach_by_name(self, call: str) -> None:
        """Allow for a call that loads or patches modules by their names."""
        footprint = footprint_by_name(call)
        if footprint.imports or footprint.sets:
            self.unrun.add((self._py.site, call), self._py.frame.module.path, footprint)
            self.unrun.havoc()

    def _import_from(self, name: str, alias: str, module: Value) -> Value:
        py = self._py
        package = self._put_off_stems.get(module.why, "") if isinstance(module, Opaque) else ""
        if package and self._context.is_folder(package) and (inner := self._existing(f"{package}/{name}")):
            self._load(inner)
            why = self._demand.put_off(py.at, f"`{inner}` is not read, nor its package", lambda: [package, inner])
            return Opaque(why, havocked=True)
        if not isinstance(module, Module):
            return module
        self.copied_from[py.frame.holder(alias), alias] = module, name
        if module.path and (inner := self._existing(posixpath.join(module.name, name))):
            found = py.or_else(py.run.read(module, name), lambda: self._load(inner))
            is_inner = isinstance(found, Module) and found.name == inner
            return self._load_from(self._root_of(module), inner) if is_inner else found
        return py.or_else(py.cell(module, name), lambda: py.outside(f"is not found in {module.path}"))

    def _import_all(self, dotted: str, module: Value) -> None:
        py, here = self._py, self._py.frame.module
        names = self._exported(module) if isinstance(module, Module) else None
        rest = py.run.read(module, REST) if isinstance(module, Module) else module
        is_foreign = not isinstance(module, Module) and (dotted == "cmath" or not is_standard(dotted.partition(".")[0]))
        hides_any = is_foreign or any(isinstance(it, Opaque) and it.havocked for _, it in options(rest))
        hides_any |= names is None and isinstance(module, Module)
        reason = f"`from {dotted} import *` may bind any name" + ", even that of a builtin" * hides_any
        unread = Opaque(Unread(py.at, reason, hint=_NAME_THEM), (module,), havocked=hides_any)
        is_partial = isinstance(module, Module) and module.name in self._stubs.listed and "__all__" not in module.keys
        if hides_any or is_partial or names is None:
            # A library that binds a module's name binds that module, and a standard one hides no function of `math`.
            spared = (Module, Outside) if hides_any else (Module, Outside, Native)
            for name in [key for key in here.keys if isinstance(key, str) and not key.startswith("_")]:
                if not isinstance(py.run.read(here, name), spared):
                    store(py, name, unread)
        if hides_any or (rest is not UNSET and py.run.read(here, REST) is UNSET):
            py.run.write(here, REST, unread if hides_any else py.outside())
        for name in names or ():
            if isinstance(module, Module):
                self.copied_from[here, name] = module, name
                store(py, name, py.or_else(py.cell(module, name), partial(py.run.read, here, name)))

    def _exported(self, module: Module) -> list[str] | None:
        """The names that `import *` takes. None if `__all__` cannot be read."""
        if (listed := self._py.run.read(module, "__all__")) is UNSET:
            return [key for key in (*module.initial, *module.keys) if isinstance(key, str) and not key.startswith("_")]
        items = collect(self._py, listed)
        names = [text_of(item) or "" for item in items.parts()]
        return names if isinstance(items, Items) and items.dense and all(names) else None

    def _module(self, importer: str, dotted: str, level: int = 0) -> Value:
        if level:
            if (stem := self._existing(relative_stem(importer, dotted, level))) is None:
                return self._py.outside("comes from a module that is not found")
        else:
            stem = self._find(importer, dotted)
        package, _, name = dotted.rpartition(".")
        if stem is None and package and self._stubs.stem_for(dotted.partition(".")[0]):
            return self._py.attribute(self._module(importer, package), name)
        if stem is None:
            return self._library(dotted)
        if level:
            return self._load_from(self._root_of(self._py.frame.module), stem)
        path = dotted.replace(".", "/")
        return self._load_from(stem.removesuffix(path) if stem.endswith(path) else None, stem)

    def _root_of(self, module: Module) -> str | None:
        return self._copy_roots.get(module, self._first_roots.get(module.name))

    def _load_from(self, root: str | None, stem: str) -> Value:
        """A file that is imported under two names, as `hw` and `pkg.hw`, is run twice and gives two modules."""
        is_first = root is None or stem in self._stubs.listed or self._first_roots.setdefault(stem, root) == root
        first = self._load(stem)
        if is_first or root is None or not isinstance(first, Module):
            return first
        copy = self._peek(self._loaded, f"{stem} from {root}")
        return self._py.or_else(copy, lambda: self._execute(stem, first.path, "\n".join(first.lines), root))

    def _existing(self, stem: str) -> str | None:
        """The stem of the module at this place in the project, or of its stub."""
        own = stem if self._exists(stem) else self._stubs.stem_for(posixpath.basename(stem))
        return self._stubs.stem_at(stem) or own

    def _find(self, importer: str, dotted: str) -> str | None:
        if stub := self._stubs.stem_for(dotted):
            return stub
        system = self._libraries.get("sys")
        if isinstance(system, Module) and self._py.run.read(system, "path") is not system.initial["path"]:
            self._sys_path.uncertain = True
        return self._search.find(importer, dotted, self._py.at)

    def _exists(self, stem: str) -> bool:
        return self._context.is_file(f"{stem}.py") or self._context.is_folder(stem)

    def _library(self, dotted: str) -> Value:
        py, top = self._py, dotted.partition(".")[0]
        if dotted not in self._libraries:
            known = py.builtins if dotted == "builtins" else library_module(py, dotted, self._modules)
            if known and top != dotted and isinstance(package := self._library(top), Module):
                known = inner if isinstance(inner := package.initial.get(dotted.partition(".")[2]), Module) else known
            if known and dotted == "importlib":
                known.initial["import_module"] = native("import_module", self._import_module, spread=True)
            if known and dotted == "sys":
                known.initial["path"] = self._sys_path.as_value(py)
            if stubbed := self._stubs.inside(dotted):
                self._libraries[dotted] = known = known or Module(dotted)
                known.initial.setdefault(REST, py.outside("is outside the project"))
                for name in stubbed:
                    py.run.write(known, name, self._module(self._entry_file, f"{dotted}.{name}"))
            whole = self._library(top) if top != dotted else None
            self._libraries[dotted] = known or (
                whole if isinstance(whole, Opaque) else py.outside("is outside the project")
            )
        if not is_standard(top):
            py.may_raise(Unread(py.at, f"`{top}` may not be installed"))
        return self._libraries[dotted]

    def _load(self, stem: str) -> Value:
        return self._py.or_else(self._peek(self._loaded, stem), lambda: self._load_with_parents(stem))

    def _peek(self, record: Record, key: str) -> Value:
        """Seeing whether a module is loaded does not depend on what it holds, so it does not make it needed."""
        return self._py.run.state.read((record, key))

    def _load_with_parents(self, stem: str) -> Value:
        py, (folder, name) = self._py, posixpath.split(stem)
        in_package = folder and name != ".." and self._context.is_file(f"{folder}/{INIT}")
        in_package = in_package and (stem not in self._stubs.listed or folder in self._stubs.listed)
        package = self._load(folder) if in_package else None
        module = py.or_else(self._peek(self._loaded, stem), lambda: self._read(stem))
        if isinstance(package, Module) and self._peek(package, name) is UNSET:
            py.run.write(package, name, module)
        return module

    def _read(self, stem: str) -> Value:
        if not self._demand.depth and self._py.frame.module.name:
            self._demand.needs.parts.add(stem)  # The call itself imports it.
        if self._graph.is_large and stem not in self._demand.needs and stem not in self._stubs.listed:
            outline = self._graph.outline(stem)
            if not outline.must_run:
                return self._put_off(stem, outline)
        files = [posixpath.normpath(f"{stem}/{INIT}"), f"{stem}.py"]
        path = self._entry_file if self._is_entry(stem) else next(filter(self._context.is_file, files), None)
        if path is None:
            return self._execute(stem, stem, "")
        try:
            text = self._context.once(read_module, path)
        except InvalidProject as error:
            text = ""
            with suppress(InvalidProject):
                text = self._context.read_bytes(path).decode("latin-1")  # Only its words are needed.
            return self._skip(stem, path, text, Unread(*error.problems[0]))
        if path != self._entry_file and self._characters + self._top_level.steps * _CHARACTERS_IN_A_STEP > budget(
            MAX_CHARACTERS
        ):
            reason = f"this module is past the limit of {budget(MAX_CHARACTERS):,} characters of imported code"
            return self._skip(stem, path, text, Unread(Location(path, 1), reason))
        try:
            self._bodies[path] = parse_module(path, text)
        except InvalidProject as error:
            if self._is_direct or stem in self._stubs.listed:
                raise
            # The entry may have no need of a module this far away.
            return self._skip(stem, path, text, Unread(*error.problems[0]))
        return self._execute(stem, path, text)

    @property
    def _is_direct(self) -> bool:
        """Whether the entry's own file makes this import."""
        return self._py.frame.module.path == self._entry_file and bool(self._py.frame.module.name)

    def _put_off(self, stem: str, outline: ModuleOutline) -> Opaque:
        """Follow only the module's imports, in their order, and allow for what the rest of it may do."""
        py, path = self._py, outline.path
        if self._is_direct:
            parse_module(path, self._context.once(read_module, path))
        why = self._demand.put_off(Location(path, 1), f"`{path}` is not read", lambda: [stem])
        self._put_off_stems[why] = stem
        py.run.write(self._loaded, stem, unread := Opaque(why, havocked=True))
        py.may_raise(why)
        self.unrun.add(stem, path, outline.footprint)
        certain, doubtful = self._graph.loads(stem)
        for other in self._first_imported(path, doubtful):
            self.unrun.add(*other, stem)
        with py.inside(Frame(stand_in := Module(stem, path), stand_in), ast.Import([], lineno=1)):
            self._demand.depth += 1
            try:
                for target in certain:
                    if not (self._is_loaded(target) or self._stubs.stem_for(target.replace("/", "."))):
                        self._load(target)
            finally:
                self._demand.depth -= 1
        self.unrun.is_pending = True
        return unread

    def _first_imported(self, path: str, imports: list[Import]) -> Iterator[tuple[str, str, Footprint]]:
        """The modules that these imports may load. A function is taken to load none that the program loads anyway."""
        for found in imports:
            for stem in filterfalse(self.unrun.allows_for, self._graph.targets(path, found)):
                comes_anyway = stem == self._graph.entry_stem or (found.is_in_function and stem in self._graph.certain)
                if not (comes_anyway or self._is_loaded(stem)):
                    yield stem, *self._graph.outline(stem)[:2]

    def _is_loaded(self, stem: str) -> bool:
        loaded = self._peek(self._loaded, stem)
        return loaded is not UNSET and all(it is not UNSET for _, it in options(loaded))

    def _skip(self, stem: str, path: str, text: str, why: Unread) -> Opaque:
        """Skip a module that cannot be read. It may change those that it imports, and hold anything of theirs."""
        py, reached = self._py, Bundle()
        unread = Opaque(why, (reached,), havocked=True)
        py.unread_modules.add(why)
        py.run.write(self._loaded, stem, unread)
        with py.inside(Frame(stand_in := Module(stem, path), stand_in), ast.Pass(lineno=1)), py.never_raising():
            stems = (found for level, dotted in imported_by(text) for found in self._meanings(path, dotted, level))
            loaded = [one for found in dict.fromkeys(stems) for _, one in options(self._load(found))]
            modules = [module for module in loaded if isinstance(module, Module)]
            havoc_imported(py, modules, text, why)
        reached.values |= dict.fromkeys(modules)
        return unread

    def _meanings(self, importer: str, dotted: str, level: int) -> list[str]:
        stems = [relative_stem(importer, dotted, level)] if level else self._search.stems(importer, dotted)
        return [stem for stem in stems if stem and self._exists(stem)]

    def _execute(self, stem: str, path: str, text: str, copy_root: str | None = None) -> Module:
        py, body = self._py, self._bodies.get(path, ())
        key = stem if copy_root is None else f"{stem} from {copy_root}"
        module = py.run.create(Module(stem, path, text.split("\n")))
        py.run.write(self._loaded, key, module)
        if copy_root is not None:
            self._copy_roots[module] = copy_root
        self._modules.values[module] = None
        py.run.write(module, "__name__", scalar(stem.replace("/", ".")))
        for name in ("__file__", "__doc__", "__package__", "__spec__", "__path__"):
            module.initial[name] = py.outside()
        if stub := self._stubs.listed.get(stem):
            py.run.assume(stub.at, f"`{stub.text}` behaves as the module that it stands in for")
            module.initial[REST] = py.outside(f"is not in {stub.text}")
        self._characters += len(text)
        with py.inside(Frame(module, module)):
            if path == self._entry_file and copy_root is None:
                self._starting(module)
            if py.handlers:
                guarded(py, lambda: self._top_level.run(body), partial(self._unload, key), catches=False)
            else:
                self._top_level.run(body)
        return module

    def _unload(self, stem: str, raised: Raised) -> None:
        """Forget a module that raised, so that the next import reads it again."""
        self._py.run.write(self._loaded, stem, UNSET)
        self._py.propagate(raised)

    def _is_entry(self, stem: str) -> bool:
        return stem == posixpath.splitext(self._entry_file)[0]


def _names_own_package(call: ast.Call) -> bool:
    return spelling([*call.args, *(it.value for it in call.keywords)][-1]) in ("__name__", "__package__")
