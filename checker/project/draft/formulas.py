"""Print the values of a summary as the formulas of a rule file."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from typing import ClassVar

from checker.project.draft.sheet import Sheet
from checker.terms.expr import Expr, Op, ref
from checker.terms.printing.display import fits
from checker.terms.printing.text import TextNotation
from checker.terms.walk import operands, postorder, references, rewrite, unwrapped, written_inputs

MAX_FORMULA_NODES = 300
# An unrolled loop is no formula that anyone would write, and each of its iterations would count as a branch.
_MAX_ITERATIONS = 4
_NO_STRING = re.compile(r"""[=≈≤≥\\]|'.*"|".*'|.{201}""")


class _Typed(TextNotation):
    """The ASCII notation in which a user would type a rule file."""

    signs: ClassVar[Mapping[Op, str]] = {
        **TextNotation.signs,
        Op.MUL: " * ",
        Op.DIV: " / ",
        Op.LE: " <= ",
        Op.GE: " >= ",
        Op.NE: " != ",
    }
    fences: ClassVar[Mapping[Op, tuple[str, str]]] = {}

    def string(self, text: str) -> str:
        return super().string(text) if "'" in text else f"'{text}'"


class Writer:
    """Adds formulas to a sheet. A part that has one of `names` gets its own formula, before those that read it."""

    def __init__(self, sheet: Sheet, names: Mapping[Expr, str]) -> None:
        self._sheet = sheet
        self._names = names
        self._values = {name: value for value, name in names.items()}
        self._done: dict[Expr, Expr] = {}

    def define(self, name: str, value: Expr) -> None:
        """Adds the formula of an output. It may read an output that has no formula, since the code defines that."""
        if name not in self._sheet.formulas and (text := self._write(value, name, exempt=self._sheet.summary.outputs)):
            self._sheet.formulas[name] = text

    def assume(self, condition: Expr, why: str) -> None:
        if text := self._write(condition, "", exempt=()):
            self._sheet.assumptions[text] = why

    def _write(self, expr: Expr, name: str, exempt: Container[str]) -> str:
        """The text of the expression, or an empty one if it is too long or the notation cannot express it."""
        sheet, texts = self._sheet, {}

        def needs(each: str) -> list[str]:
            body = self._body(expr if each == name else self._values[each], each)
            texts[each] = typed(body)
            used = references(body) if texts[each] else []
            return [it for it in used if it not in sheet.formulas and it not in sheet.constants and it not in exempt]

        order = list(postorder(name, children=needs))  # type: ignore[type-var]
        if not all(texts.values()):
            return ""
        for each in order[:-1]:
            is_constant = each not in sheet.summary.outputs and not written_inputs(self._values[each])
            (sheet.constants if is_constant else sheet.formulas)[each] = texts[each]
        return texts[name]

    def _body(self, expr: Expr, name: str) -> Expr:
        value = unwrapped(expr)
        if self._names.get(value) == name:
            return value.with_args(tuple(map(self._with_names, value.args)))
        return self._with_names(value)

    def _with_names(self, expr: Expr) -> Expr:
        def replace(node: Expr) -> Expr | None:
            if node.op is Op.BRANCH:
                return Expr(Op.BRANCH, (self._with_names(node.args[0]),))
            return ref(self._names[node]) if node in self._names else None

        return rewrite(expr, replace, lambda _, node: node.args[0] if node.op is Op.NAMED else node, self._done)


def is_writable(value: object) -> bool:
    """A string in a formula has no escapes, and one with a relation in it is taken for a quoted statement."""
    return not isinstance(value, str) or (value.isprintable() and not _NO_STRING.search(value))


def typed(body: Expr) -> str:
    """The text of a formula, with each named part as its name. It is empty if a rule file cannot state the formula."""
    nodes = list(postorder(body, children=lambda node: () if node.op in (Op.NAMED, Op.LOOP) else operands(node)))
    iterations = sum(node.op is Op.ITE and node.args[0].op is not Op.BRANCH for node in nodes)
    has_no_notation = any(node.op.is_bitwise or node.op in (Op.LOOP, Op.STATE) for node in nodes)
    has_no_notation |= not all(is_writable(node.data) for node in nodes if node.op is Op.LITERAL)
    if iterations > _MAX_ITERATIONS or has_no_notation or not fits(body, limit=MAX_FORMULA_NODES):
        return ""
    return _Typed().write(body).text
