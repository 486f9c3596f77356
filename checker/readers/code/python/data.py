"""Turn the content of a JSON, YAML or TOML file into Python values that know their lines."""

from __future__ import annotations

import posixpath
from typing import Any

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.readers.code.data_files import Located, load_named
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import new_dict
from checker.readers.code.python.strings import lifted
from checker.readers.code.python.values import Items
from checker.readers.code.values import Opaque, Value
from checker.terms.location import Location


def load_data(py: Machine, path: str, context: RunContext, at: Location) -> Value:
    """`at` is where the rule file names the file."""
    path = posixpath.normpath(path)
    return _converted(py, load_named(context, path, at), path, {})


def _converted(py: Machine, tree: Any, path: str, done: dict[int, Value]) -> Value:
    if isinstance(tree, Located):
        at = Location(path, tree.line)
        value = lifted(py, tree.value, at)
        return Opaque(Unread(at, "this is no number, Boolean or string")) if isinstance(value, Opaque) else value
    if id(tree) not in done:
        # YAML's aliases may repeat a part, or put it inside itself.
        done[id(tree)] = Opaque(Unread(Location(path, 1), "this part of the file holds itself"))
        if isinstance(tree, dict):
            pairs = [(_converted(py, key, path, done), _converted(py, it, path, done)) for key, it in tree.items()]
            done[id(tree)] = new_dict(py, pairs)
        else:
            done[id(tree)] = py.new_list(Items.of([_converted(py, item, path, done) for item in tree]))
    return done[id(tree)]
