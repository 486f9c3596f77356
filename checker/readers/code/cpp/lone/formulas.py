"""Find the formulas that a C++ function writes out, each with the declarations that are in sight of it.

    const size_t rows = lib.rows(cfg);
    size = rows * 4 + lib.pad(rows + 1);    // two formulas for `size`: the whole sum, and `rows + 1`

A formula is a largest piece of arithmetic. A function's overloads count as one function.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from checker.readers.code.cpp.declarators import Declarator, declared_by, last_word
from checker.readers.code.cpp.definitions import FunctionBody
from checker.readers.code.cpp.lone.arithmetic import SIGNS, Part, has_no_number, is_formula, operands, operations
from checker.readers.code.cpp.source.bodies import UNREADABLE, parse_body
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.tokens import SourceToken, closing, spelled, text_at
from checker.readers.code.cpp.source.vocabulary import WordRoles, vocabulary_of

RESULT = "result"

_BLOCKS = ("compound_statement", "for_statement", "if_statement", "while_statement", "switch_statement", "catch_clause")
_TESTED = ("if_statement", "while_statement", "do_statement", "for_statement", "switch_statement")
_READS = ("identifier", "field_expression", "subscript_expression", "pointer_expression", "call_expression")
_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration")
_OF_TYPES = ("type_definition", "alias_declaration", "using_declaration", "namespace_alias_definition")
_OF_CLASSES = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_NOT_COMPUTED = (
    "sizeof_expression",
    "decltype",
    "template_argument_list",
    "static_assert_declaration",
    "type_descriptor",
)
_ARITHMETIC = re.compile(r"[\w)\]] (?:[-+/%]=?|\*=) |[\d)] \* | \* [\d(]|(?:=|return) [\w.]+ \* ")
_APPENDS = ("push_back", "emplace_back", "push", "emplace", "insert", "resize", "reserve", "assign")


@dataclass(frozen=True, eq=False)
class Sight:
    """The last `declaration` before a place in a function, and those `outer` to it. At the start there is none.

    A declaration of variables has a sight for each that is `declared`.
    """

    function: FunctionBody
    declaration: Node | None = None
    outer: Sight | None = None
    declared: Declarator | None = None
    hidden: tuple[str, ...] = ()  # the words that a macro at the head of a block may declare

    def after(self, declaration: Node, declared: Declarator | None = None) -> Sight:
        return Sight(self.function, declaration, self, declared)

    def under(self, statement: Node, macro: Sequence[SourceToken]) -> Sight:
        return Sight(self.function, statement, self, hidden=tuple(it.text for it in macro if it.is_word))


class Formula(NamedTuple):
    """The formula `number`, counted from 1, of those that are computed for `label`.

    It `is_whole` if it is all of the value that goes there. It `is_index` in a subscript or in the head of a loop.
    """

    label: str
    number: int
    node: Node
    sight: Sight
    statement: Node
    is_whole: bool
    is_index: bool

    @property
    def sides(self) -> list[Node]:
        """Both sides of a compound assignment, or else the formula itself."""
        is_compound = self.node.kind == "assignment_expression"
        return [self.node["left"], self.node["right"]] if is_compound else [self.node]

    @property
    def operands(self) -> list[Part]:
        return [it for side in self.sides for it in operands(side)]

    @property
    def operations(self) -> list[Node]:
        return [self.node] * (len(self.sides) - 1) + [it for side in self.sides for it in operations(side)]


class _Context(NamedTuple):
    """`label` is empty where a value goes nowhere, as in a `throw`."""

    statement: Node
    label: str = ""
    whole: Node | None = None
    is_index: bool = False

    def to(self, label: str, value: Node) -> _Context:
        return self._replace(label=label, whole=without_brackets(value))


class Formulas:
    """Those of the overloads of one name, with the lambdas inside them.

    `bodies` are their parsed bodies, and `reads` are all the variables, members, elements and calls in those.
    `skipped` are the statements that do not parse, and the local classes, if they seem to hold arithmetic.
    """

    def __init__(self, overloads: Sequence[FunctionBody], words: WordRoles) -> None:
        self.all: list[Formula] = []
        self.bodies: list[tuple[FunctionBody, Node]] = []
        self.reads: list[tuple[Node, Sight]] = []
        self.skipped: list[Node] = []
        self._words = words
        self._counts: Counter[str] = Counter()
        for function in overloads:
            node = function.entity.node
            own = vocabulary_of([*node.tokens, *function.tokens], words)
            body = node["body"] if node["body"].first.holds is None else parse_body(node["body"].first, own)
            for part in filter(None, (node.find("field_initializer_list"), body)):
                self.bodies.append((function, part))
                self._walk(part, Sight(function), _Context(part))
        self._nodes = {it.node for it in self.all}

    def source(self, formula: Formula) -> str:
        """How `gives` names it."""
        return f"formula({formula.label}{f', {formula.number}' * (self._counts[formula.label] > 1)})"

    def blanked(self, operand: Node) -> list[SourceToken]:
        """Its tokens with `_` for each formula and lambda in it, which stay the same when one of those is edited."""
        if operand in self._nodes or operand.kind == "lambda_expression":
            return [operand.first._replace(text="_", is_added=False)]
        return [it for child in operand.children for it in self.blanked(child)] or list(operand.tokens)

    def _walk(self, node: Node, sight: Sight, context: _Context) -> Sight:
        """Adds the formulas in the node. Returns what is in sight after it."""
        kind = node.kind
        if kind in _NOT_COMPUTED:
            return sight
        if kind in _READS:
            self.reads.append((node, sight))
        if kind in _PARAMETERS:
            return sight.after(node, declared_by(node)[0])
        if kind == "lambda_capture_specifier":
            for capture in node.named:
                self._walk(capture, sight, context)
            return sight.after(node)
        if kind == "identifier" and node.first.text == UNREADABLE:
            if not self._under_a_macro(node, sight, context):
                self._skip(node)
            return sight.after(node)
        if kind == "function_definition" and node.get("body"):  # The parser takes `FOR_EACH(row) { … }` for one.
            head = node.tokens[: -len(node["body"].tokens)]
            self._walk(node["body"], sight.under(node, head), context)
            return sight
        if kind in (*_OF_TYPES, *_OF_CLASSES, "template_parameter_list"):
            if kind in _OF_CLASSES and kind != "enum_specifier":
                self._skip(node)
            return sight.after(node)
        if kind.endswith("_statement") or kind in ("declaration", "for_range_loop"):
            context = _Context(node, is_index=context.statement.kind == "for_statement" and node.role == "initializer")
        if kind == "declaration" or kind == "for_range_loop":
            return self._declaration(node, sight, context)
        if kind == "assignment_expression":
            self._assignment(node, sight, context)
        elif context.label and kind != "parenthesized_expression" and is_formula(node):
            self._add(node, sight, context)
        else:
            inner = sight
            for child, its in _children(node, context):
                inner = self._walk(child, inner, its)
            return sight if kind in (*_BLOCKS, "lambda_expression") else inner
        return sight

    def _under_a_macro(self, statement: Node, sight: Sight, context: _Context) -> bool:
        """Adds the formulas of the block in `FOR_EACH(row, rows) { … }`, where no file defines that macro."""
        tokens = statement.first.holds or ()
        is_headed = looks_like_macro(text_at(tokens, 0))
        start = closing(tokens, 1) + 1 if text_at(tokens, 1) == "(" else 1
        if is_headed and text_at(tokens, start) == "{" and closing(tokens, start) == len(tokens) - 1:
            held = [it for it in tokens[start + 1 : -1] if not it.is_added]
            words = vocabulary_of([*sight.function.entity.node.tokens, *sight.function.tokens], self._words)
            if block := parse_body(tokens[start]._replace(holds=held), words):
                self.bodies.append((sight.function, block))
                self._walk(block, sight.under(statement, tokens[:start]), context)
                return True
        return False

    def _skip(self, node: Node) -> None:
        if _ARITHMETIC.search(" ".join(it.text for token in node.tokens for it in token.holds or [token])):
            self.skipped.append(node)

    def _declaration(self, node: Node, sight: Sight, context: _Context) -> Sight:
        written = node.get("type")
        inner = sight.after(written) if written and written.get("body") else sight
        if node.kind == "for_range_loop":
            inner = self._walk(node["initializer"], inner, context) if node.get("initializer") else inner
            self._walk(node["right"], inner, context._replace(label="for"))
            self._walk(node["body"], inner.after(node, declared_by(node)[0]), context)
            return sight
        for declared in declared_by(node):
            for length in filter(None, (it.get("size") for it in declared.layers)):
                self._walk(length, inner, context._replace(label=f"{declared.word}.size"))
            inner = inner.after(node, declared)
            if declared.value and declared.name:
                name = declared.name.named[0] if declared.name.kind.startswith("structured") else declared.name
                self._walk(declared.value, inner, context.to(last_word(name), declared.value))
        return inner

    def _assignment(self, node: Node, sight: Sight, context: _Context) -> None:
        left, right, label = node["left"], node["right"], _label(node["left"])
        if node["operator"].text.removesuffix("=") in SIGNS and not has_no_number(right):
            self._add(node, sight, context.to(label, node))
        else:
            self._walk(right, sight, context.to(label, right))
            self._walk(left, sight, context._replace(label=label))

    def _add(self, node: Node, sight: Sight, context: _Context) -> None:
        label = context.label
        self._counts[label] += 1
        is_whole = node is context.whole
        self.all.append(Formula(label, self._counts[label], node, sight, context.statement, is_whole, context.is_index))
        for operand in self.all[-1].operands:
            self._walk(operand.node, sight, context)


def _children(node: Node, context: _Context) -> Iterator[tuple[Node, _Context]]:
    """The parts of a node that is no formula, each with where its value goes."""
    for child in node.named:
        if node.kind == "return_statement":
            yield child, context.to(RESULT, child)
        elif node.kind == "field_initializer" and child is not node.named[0]:
            yield child, context.to(last_word(node.named[0]), child.named[0] if len(child.named) == 1 else child)
        elif node.kind == "initializer_pair" and child.role == "value" and node["designator"].first.text == ".":
            yield child, context.to(node["designator"].tokens[-1].text, child)
        elif node.kind == "expression_statement" and child.kind == "call_expression":
            callee = child["function"]
            is_append = callee.kind == "field_expression" and last_word(callee["field"]) in _APPENDS
            yield child, context._replace(label=_label(callee["argument"] if is_append else callee))
        elif node.kind == "expression_statement":
            yield from ((it, context._replace(label=_label(child))) for it in _streamed(child))
        elif node.kind in _TESTED and child.role == "condition":
            yield child, context._replace(label="while" if node.kind == "do_statement" else node.first.text)
        else:
            yield child, context._replace(is_index=True) if child.role in ("indices", "update") else context


def _streamed(statement: Node) -> list[Node]:
    """The parts of `out << a << b`. The value of a statement is dropped, so this is no shift."""
    parts: list[Node] = []
    while statement.kind == "binary_expression" and statement["operator"].text in ("<<", ">>"):
        parts.insert(0, statement["right"])
        statement = statement["left"]
    return [statement, *parts]


def _label(target: Node) -> str:
    """The target as far as it is fixed: `out.sizes` for `out.sizes[i + 1]`, and `size` for `*this->size`."""
    tokens = [it for it in target.tokens if not it.is_added]
    start = next((place for place, it in enumerate(tokens) if it.is_word and it.text != "this"), len(tokens))
    chain = list(takewhile(lambda it: it.is_word or it.text in (".", "->", "::"), tokens[start:]))
    return spelled(chain).replace(" ", "") or "_"
