"""Route reads and writes of variables, attributes and items through `GivenStorage`, so that `given` can apply."""

from __future__ import annotations

import ast
import re
from functools import partial

from checker.readers.code.python.attributes import set_attribute
from checker.readers.code.python.frames import TextOrigin
from checker.readers.code.python.known_libraries import is_well_known
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.module_search import is_standard
from checker.readers.code.python.places import KEEPS_COLUMNS, Access, AccessPath, item_step
from checker.readers.code.python.storage import GivenStorage
from checker.readers.code.python.subscripts import get_item, set_item
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import Class, PyNumber
from checker.readers.code.python.variables import load
from checker.readers.code.values import NOTHING, UNSET, Opaque, Record, Value, options

Part = ast.Attribute | ast.Subscript
_MAKES = re.compile(r"[A-Z]|(?:copy|deepcopy|replace|dict|clone|new|make|create|build)(?:_|$)")


def read_plainly(py: Machine, node: Part, owner: Value, index: Value) -> Value:
    if isinstance(node, ast.Attribute):
        return py.attribute(owner, py.frame.mangled(node.attr))
    return get_item(py, owner, index)


def write_plainly(py: Machine, node: Part, owner: Value, index: Value, value: Value) -> None:
    if isinstance(node, ast.Attribute):
        set_attribute(py, owner, py.frame.mangled(node.attr), value)
    else:
        set_item(py, owner, index, value)


class Accesses:
    def __init__(self, py: Machine, storage: GivenStorage) -> None:
        self._py, self._storage, self._places = py, storage, storage.places
        self._fetches: dict[tuple[Record, str], ast.AST] = {}

    def evaluate(self, node: ast.Name | Part) -> Value:
        py, key = self._py, self._storage.spelled(node)
        if isinstance(node, ast.Name):
            holder = py.frame.holder(node.id)
            if isinstance(holder, Class) and py.run.read(holder, node.id) is UNSET:
                holder = py.frame.module
            return self._storage.read(node, AccessPath(holder, (Access(node.id),)), partial(load, py, node.id))
        if key and (given := self._storage.without_owner(key)):
            return given
        with py.never_raising(key is not None):
            owner = py.evaluate(node.value)
        return self.read(node, owner, py.evaluate(node.slice) if isinstance(node, ast.Subscript) else NOTHING)

    def read(self, node: Part, owner: Value, index: Value) -> Value:
        py = self._py

        def read_one(whole: Value, key: Value) -> Value:
            step = self._step(node, key)
            read = partial(self._places.choosing_rows, whole, step, partial(read_plainly, py, node, whole, key))
            if step is None:
                return read()
            place = self._places.of(whole, step)
            if (
                py.frame.role is TextOrigin.GIVES
                and isinstance(whole, Opaque)
                and self._places.read(place) is not UNSET
            ):
                read = partial(self._last_assigned, place)
            return self._storage.read(node, place, read)

        return py.each_of([owner, index], read_one)

    def _last_assigned(self, place: AccessPath) -> Value:
        """What the code last assigned to this place in an unread object, which `gives` may ask for."""
        py, unassigned = self._py, self._py.unassigned
        assert unassigned
        value = py.or_else(self._places.read(place), lambda: py.run.leave(unassigned, UNSET))
        is_float = any(isinstance(it, PyNumber) and float in it.types for _, it in options(value))
        if is_float and isinstance(place.steps[-1].key, int):
            return Opaque(py.why("is a float in an array that cannot be read, which may hold integers"))
        return value

    def write(self, node: Part, owner: Value, index: Value, value: Value) -> None:
        py = self._py

        def write_one(whole: Value, key: Value) -> None:
            plainly = partial(write_plainly, py, node, whole, key)
            if (step := self._step(node, key)) is None:
                plainly(value)
                return self._storage.write_anywhere(whole) if isinstance(whole, Opaque) else None
            place = self._places.of_target(whole, step)

            def write(stored: Value) -> None:
                if isinstance(whole, Opaque):
                    return self._places.assign_in(whole, step, stored, partial(plainly, stored))
                plainly(stored)
                return None if place.is_real else self._places.write(place, stored)

            self._storage.write(place, value, write)
            return self._storage.write_aliases(whole, place) if isinstance(whole, Opaque) else None

        py.each_of([owner, index], write_one)

    def store(self, holder: Record, name: str, value: Value) -> None:
        """Each module that imports a library's name gets the same object."""
        py = self._py
        is_import = isinstance(py.node, (ast.Import, ast.ImportFrom))
        library, *attributes = py.imported.get((py.frame.module, name), "").split(".")
        if is_import and library:
            place = AccessPath(self._places.root(library).record, tuple(map(Access, attributes)))
            value = self._places.identified(value, lambda: place)
        self._storage.write(AccessPath(holder, (Access(name),)), value, partial(py.run.write, holder, name))

    def computed(self, statement: ast.AST, node: ast.expr, value: Value) -> Value:
        """The value of an expression, with its identity.

        An unread result is an object of its own, which may be another result of the same function. Each function's
        first `args = get_args()` fetches the same one.
        """
        if not (isinstance(node, ast.Call) and isinstance(value, Opaque)):
            return self._places.identified(value)
        dotted = self._py.qualified(node.func) or dotted_name(node.func)
        library, getter = dotted.partition(".")[0], dotted.rpartition(".")[2]
        if _MAKES.match(getter) or getter in KEEPS_COLUMNS:
            return self._places.made(value, is_deep=getter == "deepcopy")
        is_known = is_well_known(library) or is_standard(library) or library in self._py.builtins.initial
        if not getter or (is_known and not getter.startswith("get")):
            return self._places.identified(value)
        identity = None
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name() as callee, [], [])):
                is_first = self._fetches.setdefault((self._py.frame.cells, name), statement) is statement
                if is_first and self._py.qualified(callee).rpartition(".")[2].startswith("get_"):
                    identity = partial(self._places.root, (getter, name))
        return self._places.fetched(value, getter, identity)

    def _step(self, node: Part, index: Value) -> Access | None:
        return Access(self._py.frame.mangled(node.attr)) if isinstance(node, ast.Attribute) else item_step(index)
