"""Describe the formulas of a C++ function whose values may leave it, so that a draft can state each on its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

from checker.readers.code.cpp.definitions import Definitions, FunctionBody, reader_of_nothing
from checker.readers.code.cpp.lone.arithmetic import Part, casts, operations
from checker.readers.code.cpp.lone.entry import spelling
from checker.readers.code.cpp.lone.formulas import RESULT, Formula, Formulas
from checker.readers.code.cpp.lone.interpreter import LoneInterpreter
from checker.readers.code.cpp.numeric import Numeric
from checker.readers.code.cpp.snippets import nodes_in
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS, SourceToken, spelled
from checker.readers.code.cpp.types import Type, referred
from checker.readers.code.executor import PathEnded, TooMuchWork
from checker.readers.code.names import is_logging
from checker.readers.code.summaries.ranges import Guess
from checker.readers.code.summaries.source_text import is_call, name_for, words_of
from checker.readers.code.summaries.survey import Excerpt, Operand
from checker.terms.expr import ExpressionError
from checker.terms.location import Span

_CHECKS = re.compile(r"(?i)assert|check|expect")
_CONSOLE = re.compile(r"(?:std::)?w?c(?:out|err|log)\b")
_UNREADABLE = PathEnded, TooMuchWork, RecursionError, ExpressionError
_TESTS = {"if": "test", "while": "test", "switch": "test", "for": "loop"}


class Describer:
    def __init__(self, function: FunctionBody, definitions: Definitions, guess: Callable[[Type], Guess | None]) -> None:
        unit, overloads = definitions.unit, definitions.named(function.name)
        own = next((it for it in overloads if it.entity.node.at == function.entity.node.at), overloads[0])
        self.formulas = Formulas(overloads, unit.words)
        self._m = LoneInterpreter(reader_of_nothing(unit.path), unit, definitions.others, self.formulas)
        self._described: dict[Node, Excerpt] = {}
        self._own, self._guess = own, guess
        self._texts: dict[tuple[str, ...], str] = {}
        nodes = [it for _, body in self.formulas.bodies for it in nodes_in(body)]
        reports = {part for it in nodes if _only_reports(it) for part in nodes_in(it)}
        self._reports = reports
        self._read = {
            it.text for it in nodes if it.kind == "identifier" and it.role != "declarator" and it not in reports
        }
        self._writes = [write for it in nodes if (write := _write(it))]

    def excerpts(self, *, of_all_overloads: bool) -> list[Excerpt]:
        # A macro may use its argument several times.
        wanted = [it for it in self.formulas.all if of_all_overloads or it.sight.function is self._own]
        written = {_as_written(it): it for it in reversed(wanted) if not self._is_idle(it)}
        for formula in reversed(written.values()):
            if excerpt := self._excerpt(formula):
                self._described[formula.node] = excerpt
        return list(self._described.values())

    def guess_of(self, key: str) -> Guess | None:
        """From the declared type of what the function spells so, if that is a number."""
        m, wanted = self._m, "".join(key.split())
        for node, sight in self.formulas.reads:
            if sight.function is self._own and "".join(spelling(node.tokens)) == wanted:
                with suppress(*_UNREADABLE), m.at(node, sight):
                    type_ = referred(m.static_type(node))
                    return self._guess(type_) if isinstance(type_, Numeric) else None
        return None

    def _is_idle(self, formula: Formula) -> bool:
        """Whether it is only logged, only counts a loop's passes, or is the inside of a macro that checks."""
        node, start = formula.node, formula.statement.first
        is_unused = formula.statement.kind == "declaration" and formula.is_whole and formula.label not in self._read
        only_counts = formula.is_index and [it.text for it in formula.sides[1:]] == ["1"]
        is_a_check = any(map(_CHECKS.search, start.hidden))
        is_its_own = is_a_check and all(_columns(it["operator"].first) == _columns(start) for it in formula.operations)
        return node in self._reports or is_unused or only_counts or is_its_own

    def _excerpt(self, formula: Formula) -> Excerpt | None:
        """None for one that is not of numbers."""
        node, m = formula.node, self._m
        types: dict[Part, Type | None] = {}  # If they cannot be found, the reading of the formula says why.
        assigned: dict[Part, Excerpt | None] = {}
        with suppress(*_UNREADABLE), m.at(node, formula.sight):
            types = {it: m.number_type(it) for it in formula.operands if not m.constant(it.node)}
            assigned = {it: self._assigned(formula, it.node) for it in types}
        operands = tuple(self._operand(formula, it, type_, assigned.get(it)) for it, type_ in types.items() if type_)
        if len(operands) < len(types):
            return None
        spans = (it.around(it["operator"]) for it in formula.operations)
        target = formula.statement.named[0].get("left") if formula.is_whole and formula.statement.named else None
        label = target.joined if target and target.joined.startswith(f"{formula.label}[") else formula.label
        word = name_for(self._own.entity.word) if label == RESULT else _TESTS.get(label) or name_of_target(label)
        return Excerpt(
            word if formula.is_whole else f"{word}_{'index' if formula.is_index else 'part'}",
            self.formulas.source(formula),
            tuple(it for it in spans if isinstance(it, Span)),
            operands,
            node.text,
            "assert" in formula.label.lower() or ((formula.is_index or not operands) and not _is_handed_on(formula)),
        )

    def _assigned(self, formula: Formula, variable: Node) -> Excerpt | None:
        """What the variable holds, unless a float would then reach a decision, where its rounding counts."""
        m = self._m
        if (found := m.assignment(formula, variable)) is None:
            return None
        if found.formula is None:
            return Excerpt(variable.text, "", (), ())
        with m.at(found.value, found.formula.sight):
            has_floats = self._has_floats(found.value)
        if has_floats or _is_real(m.static_type(variable)):
            decides = any(it.text in ("?", "ceil", "floor") for it in formula.node.tokens) or any(casts(formula.node))
            if decides or not _is_real(m.static_type(variable)):
                return None
        return self._described.get(found.value)

    def _has_floats(self, formula: Node) -> bool:
        parts = (formula, *casts(formula), *operations(formula))
        return any(_is_real(self._m.static_type(it)) for it in parts)

    def _operand(self, formula: Formula, part: Part, type_: Type, assigned: Excerpt | None) -> Operand:
        node, function = part.node, formula.sight.function
        text, key = self._text(node.tokens), self._text(self.formulas.blanked(node))
        words = {it.text for it in node.tokens}
        writes = sum(word in words and line < node.at.line for word, line in self._writes)
        identity = text, function, node if is_call(text) else writes
        is_as_on_entry = not writes and not is_call(text) and function is self._own
        return Operand(key, text, identity, is_as_on_entry, part.is_test, assigned, self._guess(type_))

    def _text(self, tokens: Sequence[SourceToken]) -> str:
        """One spelling for all that differ only in spaces."""
        return self._texts.setdefault(spelling(tokens), spelled(tokens))


def name_of_target(source: str) -> str:
    """`WIDTH_size` for `dims[Axis::WIDTH].size`, and otherwise its last word."""
    index = re.search(r"\[(?:\w+::)*([A-Z][A-Z_\d]+|k[A-Z]\w*)\]([.\w]*)$", source)
    word = name_for(words_of(source)[-1])
    return word if index is None else f"{index[1]}_{word}" if index[2] else f"{word}_{index[1]}"


def _is_real(type_: Type) -> bool:
    return isinstance(type_, Numeric) and type_.real


def _is_handed_on(formula: Formula) -> bool:
    """Whether it goes into a call or an element whose value a draft of the call does not state."""
    effect = formula.statement.named[0] if formula.statement.kind == "expression_statement" else None
    target = effect and (effect.get("left") or effect)
    return target is not None and any(it.text in ("(", "[") for it in target.tokens)


def _columns(token: SourceToken) -> Hashable:
    return *token.at, getattr(token.at, "start", 0), getattr(token.at, "end", 0)


def _as_written(formula: Formula) -> Hashable:
    return formula.node.joined, *(_columns(it["operator"].first) for it in formula.operations)


def _only_reports(node: Node) -> bool:
    """Whether it throws, or is a call, a macro or output to a stream that logs."""
    if not node.kind.endswith("_statement") or node.kind in ("compound_statement", "return_statement"):
        return False
    macros = [it for it in (*node.first.hidden, node.first.text) if looks_like_macro(it)]
    call = node.named[0] if node.kind == "expression_statement" and node.named else None
    callee = call.get("function") if call else None
    is_logged = is_logging(callee.text) if callee else bool(call and _CONSOLE.match(call.text))
    return is_logged or node.kind == "throw_statement" or any(map(is_logging, macros))


def _write(node: Node) -> tuple[str, int] | None:
    """The last name of what the node assigns, declares or takes the address of, and the line on which it ends."""
    sign = getattr(node.get("operator"), "text", "")
    if sign in ASSIGNMENTS or node.kind == "init_declarator" or (node.kind, sign) == ("pointer_expression", "&"):
        target = node.get("left") or node.get("argument") or node["declarator"]
        while target.kind == "subscript_expression":
            target = target["argument"]
        return target.tokens[-1].text, node.tokens[-1].at.line
    return None
