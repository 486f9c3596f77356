"""The data structures for name lookup: declarations, and the namespaces and blocks that hold them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import UndecidedIf


class DeclarationKind(Enum):
    VARIABLE = auto()
    FIELD = auto()
    FUNCTION = auto()
    CLASS = auto()
    ENUM = auto()
    ENUMERATOR = auto()
    ALIAS = auto()
    IMPORT = auto()  # `using a::b;`, or another name for a namespace
    UNREAD = auto()


@dataclass(frozen=True, eq=False)
class Entity:
    """One declaration of a name. `order` is its place in the file, and `templates` are its lists of parameters."""

    kind: DeclarationKind
    word: str
    declared: Declarator
    scope: Scope
    order: int
    templates: tuple[Node, ...] = ()
    why: Unread | None = None
    is_constrained: bool = False
    is_internal: bool = False  # in an unnamed namespace
    undecided: UndecidedIf | None = None  # the `#if` that `why` is about, if all of the declaration is in one arm

    @property
    def node(self) -> Node:
        return self.declared.owner


class Scope:
    """`entities` are worked out on demand. `bound` has what is known already: locals, arguments, inner namespaces.

    Code here sees no declaration of a namespace that comes after `horizon`.
    `root` is the global namespace of the source file whose names the code sees. A class is shared by all the files that
    include it, so a method may have another root than its class.
    """

    def __init__(self, parent: Scope | None, name: str = "", horizon: int | None = None) -> None:
        self.parent = parent
        self.name = name
        self.root: Scope = parent.root if parent else self
        self.horizon: int | None = parent.horizon if horizon is None and parent else horizon
        self.entities: defaultdict[Hashable, list[Entity]] = defaultdict(list)
        self.bound: dict[str, Any] = {}
        self.references: set[str] = set()
        self.varying: set[str] = set()  # the locals that may differ from call to call
        self.usings: list[Entity] = []

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent
            if isinstance(scope, Namespace) and scope.root is not self.root:
                scope = self.root.namespace(scope.path) or self.root

    @property
    def path(self) -> tuple[str, ...]:
        """The names of the namespaces and classes that lead to it."""
        return tuple(it.name for it in self.outwards() if it.name)[::-1]

    def namespace(self, path: Sequence[str]) -> Scope | None:
        inner = self.bound.get(path[0]) if path else self
        return None if not isinstance(inner, Namespace) else inner.namespace(path[1:]) if path else inner


class Namespace(Scope):
    pass


class BlockScope(Scope):
    """The locals of a block, or the arguments of a function or a template."""


def block_of(entity: Entity, bound: dict[str, Any] | None = None) -> BlockScope:
    """The scope in which a declaration is read."""
    block = BlockScope(entity.scope, horizon=entity.order)
    block.bound.update(bound or {})
    return block
