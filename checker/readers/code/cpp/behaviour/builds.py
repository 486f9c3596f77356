"""Names that are declared or defined under an `#if` which cannot be decided, as when a missing header may settle it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import Any

from checker.design.context import RunContext
from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.result import LARGEST
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.scopes import DeclarationKind, Entity
from checker.readers.code.cpp.source.syntax import Node, parse_expression
from checker.readers.code.cpp.source.tokens import UndecidedIf
from checker.readers.code.cpp.types import class_around
from checker.readers.code.cpp.values import Num, Overloads
from checker.readers.code.decoding import source_lines
from checker.readers.code.values import Value
from checker.terms.domain import BOOLEANS
from checker.terms.expr import TRUE, Expr, all_of, ite, negate
from checker.terms.facts import constant_value
from checker.terms.location import Location

_CONSTANTS = (DeclarationKind.VARIABLE, DeclarationKind.ENUMERATOR)


def _directive(context: RunContext, undecided: UndecidedIf) -> str:
    return " ".join("".join(source_lines(context, undecided.at.path)[undecided.at.line - 1 :][:1]).split())


def text_of_test(context: RunContext, undecided: UndecidedIf) -> str:
    return f"{_directive(context, undecided)} {undecided.arm}"


class Builds:
    """`rivals` has the functions that several arms define. None of their bodies is followed."""

    def __init__(self, m: Machine, run: Recorder, context: RunContext) -> None:
        self._m, self._run, self._context = m, run, context
        self._decided: dict[Entity, Entity] = {}
        self._expanding: set[str] = set()
        self.rivals: set[Entity] = set()

    def is_compiled(self, undecided: UndecidedIf) -> Expr:
        text = _directive(self._context, undecided)
        arms = [
            self._run.view(
                Flat(f"{text} {arm}"), text.lstrip("# "), undecided.at, BOOLEANS, usual=TRUE if arm else None
            )
            for arm in range(undecided.arm + 1)
        ]
        return all_of(negate(arms[0]), arms[-1]) if arms[1:] else arms[0]

    def meaning(self, entities: Sequence[Entity], arguments: tuple[Any, ...] | None) -> Any:
        """Code that uses a name of one arm is compiled only with that arm. None where the name stays unread."""
        m, doubted = self._m, [it for it in entities if it.why]
        arms = list(dict.fromkeys(it.undecided for it in doubted if it.undecided))
        kinds, word = {it.kind for it in entities}, entities[0].word
        if not all(it.undecided for it in doubted) or DeclarationKind.UNREAD in kinds:
            return None
        if kinds == {DeclarationKind.FIELD}:
            return entities[0] if len(arms) == 1 else None
        decided = [self._decided.setdefault(it, replace(it, why=None)) if it.why else it for it in entities]
        if len(arms) == 1 and doubted == list(entities) and self._has_no_fallback(entities):
            test = text_of_test(self._context, arms[0])
            self._run.premises[f"`{word}` is declared under another `#if` than it was"] = test
            m.assume(arms[0].at, f"no missing header declares `{word}` in place of this `#if`")
            return m.realize(decided, arguments)
        if kinds == {DeclarationKind.FUNCTION}:
            self.rivals.update(decided)
            return Overloads(tuple(decided), arguments, is_partial=True)
        if not (arms[1:] and kinds.issubset(_CONSTANTS) and doubted == list(entities)):
            return None
        values = [m.realize([it], arguments) for it in decided]
        return self._one_of(word, [it.undecided for it in entities], values, entities[0].node.at)

    def _has_no_fallback(self, entities: Sequence[Entity]) -> bool:
        """Without the arm, the name must mean nothing: no outer name, inherited member or member of the compiler's."""
        word, home = entities[0].word, class_around(entities[0].scope)
        spaces = dict.fromkeys(self._m.unit.namespaces)
        if not word.isidentifier() or any(it not in entities for each in spaces for it in each.entities.get(word, ())):
            return False
        return not self._m.is_standard_function(word, False) and (
            home is None or (word != home.name and not home.bases)
        )

    def macro(self, name: Node) -> Value | None:
        """A macro without parameters, of which each arm makes a number."""
        m, word = self._m, name.text
        macro = m.unit.macros.table.get(word)
        if macro is None or not macro.arms or word in self._expanding:
            return None
        texts = (m.unit.macros.expand(it.body) for it in macro.arms if it.parameters is None and it.body)
        nodes = [it for text in texts if (it := parse_expression(text)) and _is_whole(it)]
        if len(nodes) < len(macro.arms):
            return None
        self._expanding.add(word)
        try:
            values = [load(m, m.without_effects(it), it) for it in nodes]
        finally:
            self._expanding.remove(word)
        return self._one_of(word, [it.undecided for it in macro.arms], values, name.at)

    def _one_of(self, word: str, arms: Sequence[UndecidedIf | None], values: Sequence[Any], at: Location) -> Num | None:
        """A proof holds for any value, as long as the arms are as they were. A witness takes that of an arm."""
        numbers = [it for it in values if isinstance(it, Num) and it.domain and it.type == values[0].type]
        if len(numbers) < len(values) or None in arms:
            return None
        marks = list(filter(None, arms))
        cases = [(self.is_compiled(arm), it.expr) for arm, it in zip(marks[:-1], numbers, strict=False)]
        usual = reduce(lambda rest, it: ite(it[0], it[1], rest), reversed(cases), numbers[-1].expr)
        if any((known := constant_value(it.expr)) is not None and not 0 <= float(known) <= LARGEST for it in numbers):
            return None  # A symbol takes no such value.
        head = " ".join([word, *(text_of_test(self._context, it) for it in marks)])
        node = self._run.view(Flat(head, tuple(it.expr for it in numbers)), word, at, numbers[0].domain, usual=usual)
        if symbol := self._run.symbol_of(node):
            symbol.doubt = "whose value an undecided `#if` chooses, and which is not the same on both sides"
        return numbers[0].with_expr(node)


def _is_whole(expansion: Node) -> bool:
    """Whether no operator beside the macro's name could take a part of it. It must call nothing either."""
    is_operand = len(expansion.tokens) == 1 or expansion.kind in ("parenthesized_expression", "qualified_identifier")
    return is_operand and not any(
        it.is_word and after.text == "(" and it.text != "sizeof" for it, after in pairwise(expansion.tokens)
    )
