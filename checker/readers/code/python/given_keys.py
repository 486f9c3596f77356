"""Parse the keys of `given` that name storage, such as `self.sizes["tile"]`, and plan where each applies.

Some facts, such as which helper owns a key, show only when a reading ends. A `Plan` carries them into the next reading.
`storage.py` applies the keys.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from checker.readers.code.python.frames import Frame
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.places import Access
from checker.readers.code.python.syntax import chain, outer_names, own_nodes, spelling
from checker.readers.code.python.values import Function
from checker.terms.memo import per_run


@dataclass(frozen=True)
class Plan:
    """What only a finished reading shows. The entry is read again until this stays the same.

    `entry` is the site at which the called function starts, if that is not the outermost call. `homes` has, for each
    key that is a helper's, the scope of its first name. `early` has the places that are read before they are known to
    be a key's.
    """

    entry: Hashable = None
    homes: Mapping[str, Hashable] = field(default_factory=dict)
    early: Mapping[Hashable, str] = field(default_factory=dict)
    early_calls: frozenset[tuple[Hashable, str]] = frozenset()  # see `GivenFunctions`


@dataclass(eq=False)
class KeyUse:
    """A key in one run of its function. It has `moved` once the code has read it and then rebound its owner."""

    frame: Frame
    is_bound: bool = False
    is_read: bool = False
    is_written: bool = False
    has_moved: bool = False


@dataclass(eq=False)
class StorageKey:
    """A name and the attributes and constant items that follow it, such as `self.sizes["tile"]`.

    `is_found` says that the called function has it. `rivals` ranks the scopes in which other storage is spelled so.
    """

    tree: ast.expr
    steps: tuple[Access, ...]
    uses: dict[Hashable, KeyUse] = field(default_factory=dict)
    is_found: bool = False
    has_root: bool = False
    rivals: dict[Hashable, tuple[bool, bool]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return spelling(self.tree)

    @property
    def root(self) -> str:
        return str(self.steps[0].key)

    def best_rival(self) -> Hashable:
        """The first scope in which it is unread, or else one that the call reads. None if there is none."""
        best = max(self.rivals, key=self.rivals.__getitem__, default=None)
        return None if self.is_found or best is None or (self.has_root and not self.rivals[best][0]) else best


def storage_key(tree: ast.expr) -> StorageKey | None:
    steps = []
    for link in reversed(chain(tree)):
        match link:
            case ast.Name(name) | ast.Attribute(_, name):
                steps.append(Access(name))
            case ast.Subscript(_, ast.Constant(int(key) | str(key))):
                steps.append(Access(key, is_item=True))
            case ast.Subscript(_, ast.UnaryOp(ast.USub(), ast.Constant(int(place)))):
                steps.append(Access(-place, is_item=True))
            case _:
                return None
    return StorageKey(tree, tuple(steps))


def scope_of(frame: Frame, name: str) -> Hashable:
    """Identify the function, class body or module that owns a variable, in the same way in each reading."""
    holder = frame.holder(name)
    owner = next((it for it in frame.outwards() if it.cells is holder and holder is not it.module), None)
    if owner is None:
        return frame.module.path
    return frame.module.path, owner.function.node.lineno if owner.function else 0, owner.names


def with_helpers(py: Machine, functions: Iterable[Function]) -> list[ast.AST]:
    """The syntax of the functions, and of the functions and methods that they name, directly or not."""
    found = {function.node: function for function in functions}
    pending = list(found.values())
    for function in pending:
        home, classes = function.home, function.home.owner.known if function.home.owner else []
        cells = [(home.holder(dotted[0]), dotted[0]) for dotted in outer_names(function.node)]
        cells += [(cls, it.attr) for it in ast.walk(function.node) if isinstance(it, ast.Attribute) for cls in classes]
        for helper in map(py.run.state.read, cells):
            if isinstance(helper, Function) and helper.node not in found:
                found[helper.node] = helper
                pending.append(helper)
    return list(found)


@per_run
def spellings_in(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> frozenset[str]:
    kinds = (ast.Name, ast.Attribute, ast.Subscript)
    body = function.body if isinstance(function.body, list) else [function.body]
    return frozenset(spelling(node) for node in own_nodes(body) if isinstance(node, kinds))
