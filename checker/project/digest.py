"""Compute a digest of all that a loaded design declares.

The cache keys results by it, so editing one rule file rechecks only the designs that the edit changes.
"""

import hashlib
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass

from checker.design.declarations import Design
from checker.terms.expr import Expr
from checker.terms.walk import postorder


def design_digest(design: Design) -> str:
    numbers: dict[Expr, int] = {}
    digest = hashlib.sha256()

    def plain(value: object) -> object:
        """The value as nested lists whose `repr` leaves nothing out. An expression is its number."""
        if isinstance(value, Expr):
            for node in postorder(value, children=lambda node: () if node in numbers else node.args):
                if node not in numbers:
                    parts = node.op.name, [numbers[arg] for arg in node.args], plain(node.data), node.at, node.spelling
                    digest.update(ascii(parts).encode())
                    numbers[node] = len(numbers)
            return [Expr.__name__, numbers[value]]
        if is_dataclass(value):
            return [plain(getattr(value, field.name)) for field in fields(value)]
        if isinstance(value, Mapping):
            return plain(list(value.items()))
        if isinstance(value, Set):
            return sorted(map(plain, value), key=repr)
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    digest.update(ascii(plain(design)).encode())
    return digest.hexdigest()
