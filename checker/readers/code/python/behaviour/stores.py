"""List how the methods of a class compute the attributes of their own object."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence

from checker.readers.code.behaviour.outline import Formula
from checker.readers.code.python.outer_writes import CONSTRUCTORS
from checker.readers.code.python.syntax import Def, dotted_name, spelling


def formulas_by_class(classes: Sequence[ast.ClassDef]) -> dict[str, dict[str, frozenset[Formula]]]:
    """An attribute that is only read has no stores."""
    found = {}
    for cls in classes:
        used = (it for it in ast.walk(cls) if isinstance(it, ast.Attribute) and dotted_name(it.value) == "self")
        stores = {it.attr: frozenset[Formula]() for it in used}
        for method in (it for it in cls.body if isinstance(it, Def)):
            for word, store in _stores(method):
                stores[word] |= {store}
        found[cls.name] = stores
    return found


def _stores(method: Def) -> Iterator[tuple[str, Formula]]:
    assigned: defaultdict[str, list[ast.expr]] = defaultdict(list)
    for node in ast.walk(method):
        match node:
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                assigned[dotted_name(target)].append(value)
            case ast.AugAssign(target, operator, value):
                assigned[dotted_name(target)].append(ast.BinOp(target, operator, value))
    for path, values in assigned.items():
        owner, _, word = path.partition(".")
        if owner != "self" or not word.isidentifier():
            continue
        parts, seen = list(values), set[str]()
        for part in parts:
            names = sorted({it.id for it in ast.walk(part) if isinstance(it, ast.Name)} & assigned.keys() - seen)
            seen.update(names)
            parts += [it for name in names for it in assigned[name]]
        nodes = [it for part in parts for it in ast.walk(part)]
        seen -= {it.arg for it in method.args.args}
        words = (getattr(it, "id", None) or getattr(it, "attr", None) or getattr(it, "value", None) for it in nodes)
        operands = {it for it in words if isinstance(it, str) and not it.isupper()}
        text, computes = "; ".join(map(spelling, parts)), any(isinstance(it, ast.BinOp) for it in nodes)
        yield word, Formula(method.name, method.name in CONSTRUCTORS, text, frozenset(operands - seen), computes)
