"""Find the annotations that may change what a function does, as those that a compiler or a validator reads."""

from __future__ import annotations

import ast
import re

from checker.readers.code.python.syntax import Def, dotted_name, spelling

_IGNORING = frozenset(
    {
        *("staticmethod", "classmethod", "property", "cached_property", "setter", "abstractmethod", "override"),
        *("final", "cache", "lru_cache", "wraps", "contextmanager", "no_grad", "inference_mode", "deprecated"),
    }
)
_REFLECTING = re.compile(r"__annotations__|get_type_hints|get_annotations|\.annotation\b|\.return_annotation\b")


def reflects(text: str) -> bool:
    """Whether a module's code looks at annotations."""
    return ("annotation" in text or "get_type_hints" in text) and bool(_REFLECTING.search(text))


def live_annotations(nodes: list[ast.AST], *, is_reflected: bool) -> dict[str, str]:
    """The annotation, or an empty text, for each name of the functions among the nodes that something may act on."""
    found: dict[str, str] = {}
    for place, function in enumerate(it for it in nodes if isinstance(it, Def)):
        decorators = (dotted_name(it.func if isinstance(it, ast.Call) else it) for it in function.decorator_list)
        if is_reflected or not _IGNORING.issuperset(it.rpartition(".")[2] for it in decorators):
            written = {"return": function.returns}
            for node in ast.walk(function):
                match node:
                    case ast.arg(name, annotation) | ast.AnnAssign(ast.Name(name), annotation):
                        written[name] = written.get(name) or annotation
                    case ast.Assign([ast.Name(name)]):
                        written.setdefault(name, None)
            found |= {f"{place} {name}": spelling(it) if it else "" for name, it in written.items()}
    return found
