"""Substitute helpers into the statements that use them.

A helper is a name that the document defines and the rule file does not. "x = 2 × S, where S = M + N" is checked as `x =
2 × (M + N)`.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.design.declarations import Condition
from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.operands import Unreadable
from checker.readers.prose.formulas.runs import OPERATORS
from checker.readers.prose.lexicon.words import INTRODUCES_HELPER
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Form, Link, Operand, Statement
from checker.terms.expr import Expr, all_of, guard, ite, measured
from checker.terms.location import Location
from checker.terms.walk import postorder, references, substitute

MAX_HELPERS = 100
UNUSED = "it defines a name that the rule file lacks, and nothing is checked against it"


def helper_spellings(stream: TokenStream) -> list[str]:
    """The undeclared words that are set equal to something, and so may be helpers."""
    return [token.text for place, token in enumerate(stream.tokens) if _is_defined(stream, place)]


def _is_defined(stream: TokenStream, place: int) -> bool:
    token, previous, sign = stream[place], stream[place - 1], stream[place + 1]
    if not sign.spells("=", "≈") or stream.cue(place) or (place + 1) in stream.line_starts:
        return False
    is_operand = previous.spells(*OPERATORS) or (previous.kind is TokenKind.NUMBER and sign.spaced)
    if is_operand and not stream.is_cut(place):
        return False
    if token.kind is TokenKind.PRODUCT:
        # `BM = 128` names a block's size, though B and M are names.
        return stream[place + 2].kind is TokenKind.NUMBER or bool(INTRODUCES_HELPER.search(stream.before(place)))
    return token.kind is TokenKind.WORD or (token.kind is TokenKind.STRING and token.text.isidentifier())


class Placed(NamedTuple):
    """A statement, with the index of its block in the section. One that `looks_back` follows "where"."""

    statement: Statement
    block: int
    looks_back: bool = False


class _Value(NamedTuple):
    """A helper's value. `places` are the definitions that it rests on."""

    expr: Expr
    places: tuple[Location, ...] = ()
    is_rough: bool = False


class Helpers:
    """Puts the nearest definitions of a section's helpers into its statements."""

    def __init__(self, placed: Sequence[Placed], names: DocumentNames, outer: Helpers | None = None) -> None:
        """`outer` has the helpers of the section that this one is under."""
        self._placed, self._names, self._outer = placed, names, outer
        self._defined_at: dict[str, list[int]] = {}
        self._values: dict[tuple[int, ...], _Value | Unreadable] = {}
        for place, (statement, _, _) in enumerate(placed):
            if statement.form is Form.HELPER:
                self._defined_at.setdefault(statement.subject, []).append(place)

    def statements(self) -> list[Statement]:
        """The section's statements with the helpers substituted. A helper that nothing uses is left out, or
        is skipped if it holds a declared name.
        """
        finished = [self._finished(place) for place in range(len(self._placed))]
        used = {place for group in self._values for place in group}
        kept = []
        for place, statement in enumerate(finished):
            if statement.form is not Form.HELPER or place in used:
                kept.append(statement)
            elif any(map(self._names.role, references(*(term.expr for term in statement.terms)))):
                kept.append(Statement(Form.SKIPPED, statement.at, statement.text, statement.subject, reason=UNUSED))
        return kept

    def _finished(self, place: int) -> Statement:
        statement = self._placed[place].statement
        if statement.form not in (Form.EQUATION, Form.INEQUALITY) or statement.head is None:
            return statement
        try:
            head = self._term(statement.head, place)[0]
            links = []
            for relation, term in statement.links:
                put_in, is_rough = self._term(term, place)
                links.append(Link("≈" if is_rough and relation == "=" else relation, put_in))
        except Unreadable as error:
            is_about_name = references(statement.head.expr) == [statement.subject] and not statement.caveat
            form = Form.UNREADABLE if is_about_name else Form.SKIPPED
            return Statement(form, statement.at, statement.text, statement.subject, reason=str(error))
        premise = statement.premise
        conditions, unread = self._conditions(premise.conditions, place)
        granted, unread_too = self._conditions(premise.granted, place)
        hints = self._conditions(premise.hints, place)[0]
        doubt = premise.doubt or unread or unread_too
        perhaps, earlier = (self._conditions(it, place)[0] for it in (premise.perhaps, premise.earlier))
        premise = replace(premise, perhaps=perhaps, earlier=earlier)
        premise = replace(premise, conditions=conditions, granted=granted, hints=hints, doubt=doubt)
        return replace(statement, head=head, links=tuple(links), premise=premise)

    def _conditions(self, conditions: Iterable[Condition], place: int) -> tuple[tuple[Condition, ...], str]:
        """Those that can be read, and the text of one that cannot."""
        readable, doubt = [], ""
        for condition in conditions:
            try:
                readable.append(replace(condition, expr=self._put_in(condition.expr, place).expr))
            except Unreadable:
                doubt = condition.text
        return tuple(readable), doubt

    def _term(self, term: Operand, place: int) -> tuple[Operand, bool]:
        values, errors = [], []
        for reading in term.readings:
            try:
                values.append(self._put_in(reading, place))
            except Unreadable as error:
                errors.append(error)
        if not values:
            raise errors[0]
        return replace(term, readings=tuple(it.expr for it in values), helpers=values[0].places), values[0].is_rough

    def _helpers_in(self, *exprs: Expr) -> list[str]:
        return [name for name in references(*exprs) if self._names.role(name) is None]

    def _put_in(self, expr: Expr, place: int) -> _Value:
        values = {name: self._value(name, place) for name in self._helpers_in(expr)}
        if not values:
            return _Value(expr)
        places = tuple(dict.fromkeys(at for value in values.values() for at in value.places))
        if len(places) > MAX_HELPERS:
            raise Unreadable(f"it rests on more than the limit of {MAX_HELPERS} helpers")
        is_rough = any(value.is_rough for value in values.values())
        return _Value(substitute(expr, {name: value.expr for name, value in values.items()}), places, is_rough)

    def _value(self, name: str, user: int) -> _Value:
        group = self._nearest(name, user)
        if self._outer and not group:
            return self._outer._value(name, len(self._outer._placed))
        # A long chain of helpers is worked out from its far end, with no recursion.
        for needed in postorder(group, children=self._needs):  # type: ignore[type-var]
            if needed and needed not in self._values:
                self._values[needed] = Unreadable(f"`{name}` is defined by itself")
                try:
                    self._values[needed] = self._worked_out(needed)
                except Unreadable as error:
                    self._values[needed] = error
        value = self._values.get(group, Unreadable(f"unknown name `{name}`"))
        if isinstance(value, Unreadable):
            raise value
        return value

    def _needs(self, group: tuple[int, ...]) -> list[tuple[int, ...]]:
        if group in self._values:
            return []
        definitions = [(place, self._placed[place].statement) for place in group]
        return [
            self._nearest(name, place)
            for place, it in definitions
            for name in self._helpers_in(*(term.expr for term in it.terms))
        ]

    def _nearest(self, name: str, user: int) -> tuple[int, ...]:
        """The definition nearest to the statement, or several in a row that each have a condition."""
        places = self._defined_at.get(name, [])
        after = bisect_right(places, user)
        before = after - 1 - (after > 0 and places[after - 1] == user)
        if user == len(self._placed):
            return self._with_alternatives(places, before, user) if places else ()
        block = self._placed[user].block
        if after < len(places):
            _, its_block, looks_back = self._placed[places[after]]
            is_nearer = its_block == block and (before < 0 or self._placed[places[before]].block != block)
            if before < 0 or is_nearer or (looks_back and its_block - block <= 1):
                return self._with_alternatives(places, after, user)
        return self._with_alternatives(places, before, user) if before >= 0 else ()

    def _with_alternatives(self, places: list[int], chosen: int, user: int) -> tuple[int, ...]:
        def has_condition(count: int) -> bool:
            premise = self._placed[places[count]].statement.premise
            own = self._placed[user].statement.premise.conditions if user < len(self._placed) else ()
            return bool(premise.conditions) and premise.conditions != own

        first = last = chosen
        while has_condition(chosen) and first > 0 and has_condition(first - 1):
            first -= 1
        while has_condition(chosen) and last + 1 < len(places) and has_condition(last + 1):
            last += 1
        return tuple(places[first : last + 1])

    def _worked_out(self, group: tuple[int, ...]) -> _Value:
        result: _Value | None = None
        for place in reversed(group):
            definition = self._placed[place].statement
            conditions, doubt = self._conditions(definition.premise.conditions, place)
            if not definition.links or doubt or (definition.premise.doubt and len(group) > 1):
                raise Unreadable(
                    f"the definition of `{definition.subject}` on line {definition.at.line} cannot be read"
                )
            relation, term = definition.links[0]
            value = self._put_in(term.expr, place)
            expr = measured(value.expr, term.unit) if term.unit and term.is_numeric else value.expr
            test = all_of(*(condition.expr for condition in conditions))
            expr = guard(expr, test) if result is None else ite(test, expr, result.expr, definition.at)
            places = (definition.at, *value.places, *(result.places if result else ()))
            result = _Value(expr, places, value.is_rough or relation == "≈" or bool(result and result.is_rough))
        assert result is not None
        return result
