"""Guess the type of each name in a Python file, from its annotations and from how the file uses it.

After `if cfg.mode == "train"`, `mode` is a choice among strings. After `if causal:`, `causal` is a Boolean, unless the
file also does arithmetic with it.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from fractions import Fraction
from functools import cached_property

from checker.readers.code.python.settings import SHAPES, constant
from checker.readers.code.python.syntax import spelling
from checker.readers.code.summaries.ranges import ANOTHER, Guess, InputShape
from checker.readers.code.summaries.source_text import STRING_METHODS
from checker.terms.domain import Scalar

_CONTAINER_CALLS = ("len", "sum", "zip", "enumerate", "getattr", "hasattr", "sorted", "prod")


def word_of(node: ast.AST | None) -> str:
    """The last word: `heads` for `heads`, `cfg.heads`, `cfg["heads"]`, `cfg.get("heads")` and `heads.lower()`."""
    match node:
        case ast.Name(word) | ast.Attribute(_, word) | ast.Constant(str() as word):
            return word
        case ast.Subscript(_, ast.Constant(str() as word)):
            return word
        case ast.Call(ast.Attribute(_, "get"), [ast.Constant(str() as word), *_]):
            return word
        case ast.Call(ast.Attribute(owner, method)) if method in STRING_METHODS:
            return word_of(owner)
        case ast.Call(callee):
            return word_of(callee)
    return ""


def _literals(node: ast.AST | None) -> list[Scalar]:
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return [value for item in items for value in _literals(item)]
        case ast.Dict(keys):
            return [value for key in keys for value in _literals(key)]
    return [] if (value := constant(node)) is None else [value]


def defaults_of(signature: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named parameter with its default."""
    positional = [*signature.posonlyargs, *signature.args]
    defaults = [*[None] * (len(positional) - len(signature.defaults)), *signature.defaults, *signature.kw_defaults]
    return list(zip([*positional, *signature.kwonlyargs], defaults, strict=True))


class Usage:
    """How one file uses its names.

    `fields` has the fields of each dataclass and named tuple. `tests` has each expression's tests for a type.
    """

    def __init__(self, body: list[ast.stmt], imported: list[ast.stmt]) -> None:
        self.fields: dict[str, dict[str, ast.AnnAssign]] = {}
        self.tests: defaultdict[str, list[str]] = defaultdict(list)
        self._members: dict[str, list[Scalar]] = {}
        self._tables: dict[str, list[Scalar]] = {}
        self._values: defaultdict[str, list[Scalar]] = defaultdict(list)
        self._declared: dict[str, tuple[ast.expr | None, ast.expr | None]] = {}
        self._defaults: defaultdict[str, list[ast.expr]] = defaultdict(list)
        self._constants = {word_of(it.targets[0]): it.value for it in (*imported, *body) if isinstance(it, ast.Assign)}
        self._objects: set[str] = set()
        self._tested: set[str] = set()
        self._counted: set[str] = set()
        nodes = [node for statement in body for node in ast.walk(statement)]
        for node in (*nodes, *(node for statement in imported for node in ast.walk(statement))):
            self._note_definition(node)
        for node in nodes:
            self._note_use(node)

    @cached_property
    def guesses(self) -> dict[str, Guess]:
        words = sorted({*self._values, *self._declared, *self._tested, *self._defaults, *self._counted})
        return {word: it for word in words if (it := self.scalar(word, *self._declared.get(word, (None, None))))}

    def scalar(self, word: str, annotation: ast.expr | None, default: ast.expr | None) -> Guess | None:
        """The type of a name, or None if it seems to be no number, Boolean or string."""
        types = [word_of(node) for node in ast.walk(annotation)] if annotation else []
        types = [name for name in types if name not in ("", "Optional", "Union", "typing", "Any")]
        if "Literal" in types and isinstance(annotation, ast.Subscript):
            return Guess(InputShape.CHOICE, tuple(_literals(annotation.slice)))
        if types and types[0] in self._members:
            return None if word in self._objects else Guess(InputShape.CHOICE, tuple(self._members[types[0]]))
        if isinstance(default, ast.Attribute) and word_of(default.value) in self._members and not types:
            return Guess(InputShape.CHOICE, tuple(self._members[word_of(default.value)]))
        own = [it for it in [constant(default, self._constants)] if it is not None]
        is_object = word in self._objects or not isinstance(default, (ast.Constant, ast.UnaryOp, ast.BinOp, type(None)))
        if types[0] not in SHAPES if types else is_object and not own:
            return None
        usual = [*own, *(it for node in self._defaults[word] if (it := constant(node, self._constants)) is not None)]
        seen = [*own, *self._values[word]]
        shape = SHAPES[types[0]] if types else self._shape(word, own, seen or usual)
        if not types and shape is InputShape.WHOLE and isinstance(getattr(default, "value", 0), float):
            shape = InputShape.REAL
        if shape is InputShape.CHOICE:
            strings = [value for value in (*seen, *usual) if isinstance(value, str)]
            return Guess(shape, tuple(dict.fromkeys([*strings, ANOTHER])))
        numbers = tuple(value for value in seen if not isinstance(value, (str, bool)))
        guess = Guess(shape, numbers, is_declared=bool(types), is_counted=word in self._counted)
        return guess.taking(own or usual, "its default")

    def _shape(self, word: str, own: list[Scalar], seen: list[Scalar]) -> InputShape:
        is_text = any(isinstance(value, str) for value in own or seen)
        if is_text and (own or word not in self._counted or any(isinstance(it, str) for it in self._values[word])):
            return InputShape.CHOICE
        is_only_tested = word in self._tested and word not in self._counted and all(isinstance(it, bool) for it in seen)
        if any(isinstance(value, bool) for value in own) or is_only_tested:
            return InputShape.TRUTH
        return InputShape.REAL if any(isinstance(value, Fraction) for value in seen) else InputShape.WHOLE

    def _note_definition(self, node: ast.AST) -> None:
        match node:
            case ast.ClassDef(name, bases, _, body, decorators):
                marks = [word_of(mark) for mark in (*bases, *decorators)]
                if any(mark.endswith("Enum") for mark in marks):
                    self._members[name] = [word_of(it.targets[0]) for it in body if isinstance(it, ast.Assign)]
                elif "dataclass" in marks or "NamedTuple" in marks:
                    fields = (it for it in body if isinstance(it, ast.AnnAssign))
                    self.fields[name] = {word_of(it.target): it for it in fields if "ClassVar" not in ast.dump(it)}
            case ast.Assign([target], ast.Dict() | ast.Tuple() | ast.List() | ast.Set() as table):
                self._tables[word_of(target)] = _literals(table)
            case ast.Assign([ast.Attribute(ast.Name("self"), word)], value) if constant(value, self._constants):
                self._defaults[word].append(value)
            case ast.arguments():
                for parameter, default in defaults_of(node):
                    self._defaults[parameter.arg] += [default] if default else []
            case ast.Call(ast.Attribute(_, "get"), [key, default]) | ast.Call(ast.Name("getattr"), [_, key, default]):
                self._defaults[word_of(key)].append(default)
            case ast.AnnAssign(target, annotation, value):
                self._defaults[word_of(target)] += [value] if value else []
                self._declared.setdefault(word_of(target), (annotation, value))
                self._tables[word_of(target)] = _literals(value) if isinstance(value, ast.Dict) else []
            case ast.arg(name, annotation) if annotation:
                self._declared.setdefault(name, (annotation, None))

    def _note_use(self, node: ast.AST) -> None:
        match node:
            case ast.Compare(left, operators, rights) if not isinstance(operators[0], (ast.Is, ast.IsNot)):
                for one, other in ((left, rights[0]), (rights[0], left)):
                    self._values[word_of(one)] += (mentioned := self._mentioned(other))
                    if not isinstance(operators[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn) or 0 in mentioned:
                        self._counted.add(word_of(one))
            case ast.Call(ast.Name("isinstance"), [subject, _]):
                self.tests[spelling(subject)].append(spelling(node))
            case ast.Match(subject, cases):
                patterns = (it for case in cases for it in ast.walk(case.pattern) if isinstance(it, ast.MatchValue))
                self._values[word_of(subject)] += [value for it in patterns for value in self._mentioned(it.value)]
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                self._objects.add(word_of(table))
                self._values[word_of(key)] += [it for it in self._mentioned(table) if isinstance(it, str)]
            case ast.Attribute(owner, attribute) if attribute not in (*STRING_METHODS, "bit_length"):
                self._objects.add(word_of(owner))
            case (
                ast.For(_, items) | ast.comprehension(_, items) | ast.Starred(items) | ast.Assign([ast.Tuple()], items)
            ):
                self._objects.add(word_of(items))
            case ast.Call(ast.Name(callee) | ast.Attribute(_, callee), [first, *_]) if callee in _CONTAINER_CALLS:
                self._objects.add(word_of(first))
            case ast.Call(ast.Name(callee)):
                self._objects.add(callee)
            case ast.BinOp(left, _, right):
                self._counted |= {word_of(left), word_of(right)}
            case ast.If(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                self._tested.update(map(word_of, test.values if isinstance(test, ast.BoolOp) else [test]))

    def _mentioned(self, node: ast.AST) -> list[Scalar]:
        if isinstance(node, ast.Attribute) and word_of(node.value) in self._members:
            return self._members[word_of(node.value)]
        return _literals(node) or self._tables.get(word_of(node), [])
