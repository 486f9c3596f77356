"""Tell from syntax which variables of a formula are sure to hold another formula, or a number.

    size_t tiles = rows / tile;
    rest = rows - tiles * tile;     // `tiles` is `rows / tile`, as nothing can have changed any of the three

A key stands for every place that is spelled so. So beside the variable itself, each operand that the two formulas have
in common must have kept its value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from checker.readers.code.cpp.declarators import Declarator, declared_by
from checker.readers.code.cpp.lone.arithmetic import has_no_number, is_conversion, is_formula, operands
from checker.readers.code.cpp.lone.formulas import Formula, Formulas, Sight
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.bodies import UNREADABLE
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.tokens import texts_held

MAX_DEPTH = 24

# In a body, a function's definition is a block under a macro.
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement", "function_definition")
_TAKE_A_VALUE = (
    "binary_expression",
    "unary_expression",
    "subscript_argument_list",
    "condition_clause",
    "sizeof_expression",
)
_QUIET = (
    "binary_expression",
    "unary_expression",
    "parenthesized_expression",
    "conditional_expression",
    "field_expression",
    "subscript_expression",
    "pointer_expression",
    "sizeof_expression",
    "compound_statement",
    "expression_statement",
    "return_statement",
    "if_statement",
)
_ENDLESS = 1 << 60


class Assignment(NamedTuple):
    """The `value` with which a variable is `declared`. It is a number unless it is a `formula`."""

    declared: Declarator
    value: Node
    formula: Formula | None

    @property
    def is_deduced(self) -> bool:
        return self.declared.owner["type"].text == "auto"


class _Read(NamedTuple):
    operand: Node
    formula: Formula


class Assignments:
    """`is_own` says whether a variable surely has storage of its own, which an alias of a reference does not."""

    def __init__(self, formulas: Formulas, is_own: Callable[[Declarator, Sight], bool]) -> None:
        self._is_own = cache(is_own)
        self._formulas, self._by_node = formulas, {it.node: it for it in formulas.all}
        self._nodes: list[Node] = []  # in the order of the text
        self._parents: dict[Node, Node] = {}
        self._mentions: defaultdict[tuple[Node, str], list[Node]] = defaultdict(list)
        self._functions: dict[Node, Node] = {}  # the declaration of the function that each node stands in
        self._with_jumps: set[Node] = set()
        for function, body in formulas.bodies:
            self._index(function.entity.node, body)
        self._starts = {it: place for place, it in enumerate(self._nodes)}
        self._found: dict[Node, dict[Node, Assignment]] = {}
        self._reads = cache(self._all_reads)

    def of(self, formula: Formula) -> dict[Node, Assignment]:
        """Those of its operands that hold a formula or a number."""
        for each in sorted(self._formulas.all, key=lambda it: self._starts[it.node]) if not self._found else ():
            self._follow(each)
        return self._found.get(formula.node, {})

    def _index(self, function: Node, body: Node) -> None:
        pending = [body]
        while pending:
            self._nodes.append(node := pending.pop())
            self._functions[node] = function
            self._parents |= dict.fromkeys(node.named, node)
            pending += reversed(node.named)
            if not node.named:
                # A statement that does not parse may do anything with the words in it, and may be a loop's head.
                for token in node.first.holds or node.tokens:
                    self._mentions[function, token.text].append(node)
            if node.kind in ("goto_statement", "labeled_statement") or any(
                it.text == "goto" for it in node.first.holds or ()
            ):
                self._with_jumps.add(function)

    def _follow(self, formula: Formula) -> None:
        found = self._found[formula.node] = {}
        reads = _reads_of(formula)
        for own in (_Read(it.node, formula) for it in formula.operands):
            assignment = self._assignment(own)
            earlier = self._reads(assignment.formula.node) if assignment and assignment.formula else ()
            is_short = len({it.formula.node for it in earlier}) < MAX_DEPTH
            if assignment and is_short and all(self._agree(*pair) for pair in product(earlier, reads)):
                found[own.operand] = assignment
                reads += earlier

    def _all_reads(self, node: Node) -> list[_Read]:
        formula = self._by_node[node]
        inner = (it for each in self.of(formula).values() if each.formula for it in self._reads(each.formula.node))
        every = [*_reads_of(formula), *inner]
        return list({it.operand: it for it in every}.values())

    def _assignment(self, read: _Read) -> Assignment | None:
        declared = self._steady(read, read.formula)
        if declared is None or declared.owner.kind != "declaration" or declared.layers:
            return None
        value = only_value(declared)
        if value is None or any(it.undecided != read.operand.first.undecided for it in declared.owner.tokens):
            return None
        formula = self._by_node.get(value := without_brackets(value))
        is_earlier = formula is not None and self._end(value) <= self._starts[read.operand] and not formula.sides[1:]
        return Assignment(declared, value, formula) if is_earlier or value.kind == "number_literal" else None

    def _agree(self, one: _Read, other: _Read) -> bool:
        """Whether they are one value, if one key may stand for both."""
        if one.formula.node is other.formula.node or self._key(one.operand) != self._key(other.operand):
            return True
        first, last = sorted((one, other), key=lambda it: self._starts[it.operand])
        declared = self._steady(first, last.formula)
        is_steady = declared is not None and self._steady(last, last.formula) is not None
        return is_steady or self._is_quiet(first, last)

    def _key(self, operand: Node) -> tuple[str, ...]:
        return tuple(it.text for it in self._formulas.blanked(operand) if not it.is_added)

    def _steady(self, read: _Read, until: Formula) -> Declarator | None:
        """The variable that the operand names, if it is the function's own and has had one value up to that formula."""
        operand, function = read.operand, self._functions[read.operand]
        declared, sight = _declaration_of(operand.text, read.formula.sight)
        if (
            declared is None
            or declared.is_reference
            or declared.owner.says("static", "thread_local", "extern", "volatile")
        ):
            return None
        horizon, mentions = self._horizon(until), self._mentions[function, operand.text]
        others = (it for it in mentions if it is not declared.name and self._starts[it] < horizon)
        is_constant = declared.is_const and not declared.layers
        is_kept = all(self._only_reads(it, is_constant=is_constant) for it in others)
        return declared if is_kept and self._is_own(declared, sight) else None

    def _only_reads(self, name: Node, *, is_constant: bool) -> bool:
        if name.kind == "field_identifier":
            return True
        if name.kind != "identifier" or name.first.text == UNREADABLE or name.role == "declarator":
            return False
        *_, node = name, *self._passing(name)
        parent = self._parents[node]
        if parent.kind.endswith("_declarator") and node.role != "value":
            return node.role == "size"
        if is_constant:
            return parent.kind != "lambda_capture_initializer" or node.role != "left"
        if parent.kind == "init_declarator":
            written = self._parents[parent]["type"].text.removeprefix("std::")
            return parent["declarator"].kind == "identifier" and (written == "auto" or bool(numeric_named(written)))
        if parent.kind == "binary_expression":
            # A stream or an archive may fill what stands on its right, unless it is writing text.
            return node.role == "left" or parent["operator"].text not in (">>", "<<", "&", "|") or has_no_number(parent)
        if parent.kind == "argument_list":
            return is_conversion(self._parents[parent])
        is_copied = (parent.kind, node.role) in (
            ("assignment_expression", "right"),
            ("conditional_expression", "condition"),
        )
        return is_copied or parent.kind in _TAKE_A_VALUE or is_conversion(parent) or self._is_returned(parent)

    def _passing(self, node: Node) -> Iterator[Node]:
        """The expressions around it that may stand for the variable itself."""
        while (
            (parent := self._parents[node]).kind == "parenthesized_expression"
            or (node.role != "condition" and parent.kind == "conditional_expression")
            or (parent.kind == "argument_list" and _picks(self._parents[parent]))
        ):
            yield (node := self._parents[parent] if parent.kind == "argument_list" else parent)

    def _is_returned(self, parent: Node) -> bool:
        """A lambda may return a reference to it."""
        return parent.kind == "return_statement" and all(it.kind != "lambda_expression" for it in self._around(parent))

    def _is_quiet(self, first: _Read, last: _Read) -> bool:
        """Whether nothing at all is changed or hidden from the one to the other."""
        words = {it.text for it in first.operand.tokens}
        start, end = self._starts[first.formula.node], self._horizon(last.formula, first.formula.node)
        between = self._nodes[start:end] if end < _ENDLESS else None
        around = set(self._around(last.formula.node))
        return between is not None and all(self._changes_nothing(it, words, it in around) for it in between)

    def _changes_nothing(self, node: Node, words: set[str], holds_the_read: bool) -> bool:
        if node.kind == "declaration":
            values = [it.value if it.word not in words and not it.layers else None for it in declared_by(node)]
            return all(it and (is_formula(it) or it.kind == "number_literal") for it in values)
        if holds_the_read and node.kind in ("assignment_expression", "call_expression"):
            return not any(it.kind in _LOOPS for it in self._around(node))  # It takes effect after the read.
        if node.kind.endswith(("_expression", "_statement", "_declaration", "_definition", "_loop")):
            return node.kind in _QUIET or is_conversion(node) or _picks(node)
        return node.first.text != UNREADABLE and not (node.kind.endswith("_specifier") and node.get("body"))

    def _horizon(self, formula: Formula, since: Node | None = None) -> int:
        """The end of the text that may run before the formula does, not counting the loops around `since`."""
        shared = set(self._around(since)) if since else set()
        around = [it for it in self._around(formula.node) if it not in shared]
        if self._functions[formula.node] in self._with_jumps or any(it.kind == "lambda_expression" for it in around):
            return _ENDLESS
        statement = next(
            (it for it in around if it.kind.endswith(("_statement", "_clause", "declaration"))), formula.node
        )
        return max(map(self._end, [statement, *(it for it in around if it.kind in _LOOPS)]))

    def _around(self, node: Node) -> Iterator[Node]:
        while node in self._parents:
            yield (node := self._parents[node])

    def _end(self, node: Node) -> int:
        while node.named:
            node = node.named[-1]
        return self._starts[node] + 1


def only_value(declared: Declarator) -> Node | None:
    value = declared.value
    if value and value.kind.endswith("_list"):
        return value.named[0] if len(value.named) == 1 else None
    return value


def _picks(call: Node) -> bool:
    """Whether it gives a reference to one of its arguments, as `std::min` does."""
    return call.kind == "call_expression" and call["function"].joined.partition("<")[0] in ("std::min", "std::max")


def _declaration_of(word: str, sight: Sight) -> tuple[Declarator | None, Sight]:
    """The nearest of a variable of that name, unless something else may hide it, and what is in sight there."""
    while sight.outer and sight.declaration:
        if sight.declared and sight.declared.word == word:
            return sight.declared, sight.outer
        hiding = sight.declared.name if sight.declared else sight.declaration
        if hiding and hiding.kind != "lambda_capture_specifier" and _names(hiding, word):
            return None, sight
        sight = sight.outer
    return next((it for it in sight.function.parameters if it.word == word), None), sight


def _names(node: Node, word: str) -> bool:
    """`using enum` may bring in any word."""
    texts = texts_held(node.tokens)
    return word in texts or texts[:2] == ["using", "enum"]


def _reads_of(formula: Formula) -> list[_Read]:
    """Its operands, and those of their arguments, which a key with parameters reads."""
    nodes = [it.node for it in formula.operands]
    for node in nodes:
        arguments = node.get("arguments") if node.kind == "call_expression" else None
        nodes += [it.node for each in (arguments.named if arguments else ()) for it in operands(each)]
    return [_Read(it, formula) for it in nodes]
