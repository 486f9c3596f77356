"""Tell from its syntax which operands of a function may be constants that its file can read without a call."""

from __future__ import annotations

import ast
from collections.abc import Collection, Sequence

from checker.readers.code.python.syntax import Def, assigned_attributes, bound_names, spelling

_ASSIGNMENTS = (ast.Assign, ast.AnnAssign)


class FileConstants:
    """`own` has the spellings of what the function assigns, and the variables that any function of the file may."""

    def __init__(self, function: Def, module: Sequence[ast.stmt], own: Collection[str]) -> None:
        self._own = own
        self._assigned = set(bound_names(it for it in module if isinstance(it, _ASSIGNMENTS)))
        self._bound = set(bound_names(module))
        self._owner = next((it for it in module if isinstance(it, ast.ClassDef) and function in it.body), None)

    def source(self, operand: ast.expr) -> str:
        """How the file's top level spells it. It is empty if the operand is no such constant.

        Of what is imported or belongs to a class, only a name in capitals is taken for a constant.
        """
        match operand:
            case _ if spelling(operand) in self._own:
                return ""
            case ast.Name(name) if name in self._assigned or (name.isupper() and name in self._bound):
                return name
            case ast.Attribute(ast.Name("self" | "cls"), name) if self._owner and name.isupper():
                declared = bound_names(it for it in self._owner.body if isinstance(it, _ASSIGNMENTS))
                is_fixed = name in declared and name not in assigned_attributes(self._owner)
                return f"{self._owner.name}.{name}" * is_fixed
            case ast.Attribute(ast.Name(owner), name) if name.isupper():
                return spelling(operand) * (owner in self._bound and owner not in self._own)
        return ""
