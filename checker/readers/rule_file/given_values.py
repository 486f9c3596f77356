"""Read the values under `given`: a formula, `None`, `obj(a=A)`, a tuple, a list or `load("a.json")`.

Any of them may follow `None if CONDITION else`.
A formula may use the key's parameters. In `DivUp(x, y): ceil(x / y)` they are `x` and `y`.
"""

from __future__ import annotations

import re

from checker.design.declarations import (
    GivenFile,
    GivenItems,
    GivenNone,
    GivenObject,
    GivenOptional,
    GivenValue,
    formulas_in,
)
from checker.readers.rule_file.meanings import Meanings
from checker.readers.rule_file.problems import quoted
from checker.readers.rule_file.tree import MAX_DEPTH, YamlList, YamlNode, YamlScalar
from checker.terms.expr import Expr, Op
from checker.terms.walk import references, rewrite

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_PIECE = re.compile(rf"{_STRING}|.", re.DOTALL)
_ARGUMENT = re.compile(rf"{_STRING}|(?:(?<=[\w>)\]])\s*\(|,)\s*(?:\w+\s*=\s*)?(?P<name>[^\W\d]\w*)\s*(?=[,)])")
_BRACKETS = re.compile(r"(?P<head>obj|load|)\s*(?P<open>[(\[])(?P<inside>.*)[)\]]", re.DOTALL)
_ATTRIBUTE = re.compile(r"([^\W\d]\w*)\s*=(?!=)(.+)", re.DOTALL)
_OPTIONAL = re.compile(r"None\s+if\s+(.+?)\s+else\s+(.+)", re.DOTALL)
_NONE = ("None", "nullptr")


def read_given(key: str, written: YamlNode, meanings: Meanings) -> tuple[GivenValue | None, tuple[str, ...]]:
    """The value, which is None after an error, and the parameters of the key."""
    vocabulary = meanings.formulas.vocabulary
    arguments = dict.fromkeys(filter(None, (found["name"] for found in _ARGUMENT.finditer(key))))
    undeclared = [name for name in arguments if vocabulary.find(name, exactly=True) is None]
    value = _ValueReader(meanings, undeclared).read(written)
    used = references(*formulas_in(value)) if value else []
    return value, tuple(name for name in undeclared if name in used)


class _ValueReader:
    def __init__(self, meanings: Meanings, parameters: list[str]) -> None:
        self._meanings = meanings
        self._problems = meanings.formulas.problems
        self._vocabulary = meanings.formulas.vocabulary.local(helpers=parameters)

    def read(self, node: YamlNode, depth: int = 0) -> GivenValue | None:
        if isinstance(node, YamlList):
            return self._items(list(node), depth, is_tuple=False)
        if not isinstance(node, YamlScalar):
            self._problems.add(node.at, "YAML read a table here; write an object as `obj(a=A, b=B)`")
            return None
        if node in _NONE and self._vocabulary.find(node, exactly=True) is None:
            return GivenNone()
        if not depth and (optional := _OPTIONAL.fullmatch(node)):
            is_absent, value = self._formula(node.part(optional[1])), self.read(node.part(optional[2]), depth + 1)
            return GivenOptional(is_absent, value) if is_absent and value else None
        found = _BRACKETS.fullmatch(node)
        parts = found and _split(found["inside"])
        if not found or parts is None or found["head"] in self._vocabulary.functions or depth > MAX_DEPTH:
            return self._formula(node)
        texts = [node.part(part) for part in (parts if parts[-1] else parts[:-1])]
        match found["head"], found["open"]:
            case "obj", "(":
                return self._object(texts, depth)
            case "load", "(":
                return self._file(node, texts)
            case "", "[":
                return self._items([*texts], depth, is_tuple=False)
            case "", "(" if len(parts) > 1 or not texts:
                return self._items([*texts], depth, is_tuple=True)
        return self._formula(node)

    def _formula(self, text: YamlScalar) -> Expr | None:
        expr = self._meanings.formulas.parse(text, self._vocabulary)
        return expr and _over_bare_numbers(self._meanings.with_sort(expr, text)[0])

    def _items(self, nodes: list[YamlNode], depth: int, *, is_tuple: bool) -> GivenItems | None:
        items = [self.read(node, depth + 1) for node in nodes]
        return GivenItems(tuple(filter(None, items)), is_tuple) if all(items) else None

    def _object(self, texts: list[YamlScalar], depth: int) -> GivenObject | None:
        attributes: dict[str, GivenValue] = {}
        for text in texts:
            if not (found := _ATTRIBUTE.fullmatch(text)):
                self._problems.add(text.at, f"write each part of `obj(...)` as `name=value`, unlike {quoted(text)}")
            elif found[1] in attributes:
                self._problems.add(text.at, f"`obj(...)` has `{found[1]}` twice")
            elif value := self.read(text.part(found[2].strip()), depth + 1):
                attributes[found[1]] = value
        return GivenObject(tuple(attributes.items())) if len(attributes) == len(texts) else None

    def _file(self, node: YamlScalar, texts: list[YamlScalar]) -> GivenFile | None:
        if len(texts) == 1 and re.fullmatch(_STRING, texts[0]):
            return GivenFile(texts[0][1:-1], node.at)
        self._problems.add(node.at, '`load` takes one path in quotes, as in `load("configs/a.json")`')
        return None


def _split(inside: str) -> list[str] | None:
    """The parts between the outermost commas. None if a bracket closes early, as in `(a) * (b)`."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(inside):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if depth < 0:
            return None
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return None if depth else [part.strip() for part in parts]


def _over_bare_numbers(expr: Expr) -> Expr:
    return rewrite(expr, lambda node: node.args[0] if node.op is Op.MEASURED and node.args[0].op is Op.REF else None)
