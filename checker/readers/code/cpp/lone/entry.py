"""Read an entry with `inside` on one translation unit: each of `gives` is one formula of a function."""

from __future__ import annotations

import re
from collections.abc import Sequence

from checker.design.claims import Unread
from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.readers.code.cpp.definitions import Definitions
from checker.readers.code.cpp.given.keys import keys_of
from checker.readers.code.cpp.given.patterns import fit_of
from checker.readers.code.cpp.lone.arithmetic import Part
from checker.readers.code.cpp.lone.formulas import Formulas
from checker.readers.code.cpp.lone.interpreter import LoneInterpreter
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.snippets import syntax_key
from checker.readers.code.cpp.source.tokens import SourceToken
from checker.readers.code.cpp.types import Type, UnknownType
from checker.readers.code.names import suggestion
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Opaque, Primitive, Value

_FORMULA = re.compile(r"formula\(([\w.:>-]+)(?:,([1-9]\d{0,8}))?\)")


class LoneRun:
    """It is used as an `EntryRun` is."""

    def __init__(self, reader: EntryReader, definitions: Definitions) -> None:
        inside = reader.entry.inside
        assert inside
        self._reader, self._wanted = reader, {it: _named(it) for it in reader.entry.gives.values()}
        try:
            overloads = definitions.named(inside.text)
        except SpecproofError as error:
            raise InvalidProject([Problem(inside.at, str(error))]) from None
        self._name, reader.place = overloads[0].entity.word, overloads[0].entity.node.at.whole_line
        self._formulas = Formulas(overloads, definitions.unit.words)
        self._m = LoneInterpreter(reader, definitions.unit, definitions.others, self._formulas, self._given)
        self._keys = {spelling(key.node.tokens): key for key in keys_of(self._m)}

    def call(self) -> None:
        """Nothing is called."""

    def value_of(self, snippet: Snippet) -> Value:
        (label, number), name, place = self._wanted[snippet], self._name, self._reader.place
        found = [it for it in self._formulas.all if it.label == label]
        if number > len(found) or not found:
            nearest = suggestion(label, {it.label for it in self._formulas.all} - {label}) * (not found)
            which = f"formula {number}" if found else "formula"
            return Opaque(Unread(place, f"`{name}` has no {which} for `{label}`{nearest}"))
        if found[1:] and not number:
            hint = f"Say which, as in `formula({label}, 1)`."
            return Opaque(Unread(place, f"`{name}` has {len(found)} formulas for `{label}`", hint=hint))
        formula = found[max(number - 1, 0)]
        self._m.run.assume(formula.node.at, f"this formula is read on its own, without the rest of `{name}`")
        return self._m.value_of(formula)

    def _given(self, operand: Part, type_: Type) -> Value | None:
        m, node = self._m, operand.node
        key = self._keys.get(spelling(node.tokens)) or self._keys.get(spelling(self._formulas.blanked(node)))
        arguments = {}
        for other in (it for it in self._keys.values() if it.parameters) if key is None or key.parameters else ():
            fit = fit_of(other, node)
            if fit and not fit.equal and fit.names and len(set(map(syntax_key, fit.names))) == 1:
                values = {word: load(m, m.argument(it), it) for word, it in fit.bound.items()}
                if unread := next((it for it in values.values() if not isinstance(it, Primitive)), None):
                    other.note_use()
                    return unread
                key, arguments = other, {word: it.expr for word, it in values.items() if isinstance(it, Primitive)}
                break
        if key is None:
            return None
        key.note_use()
        if isinstance(type_, UnknownType) and not key.stated:
            m.run.assume(node.at, f"`{node.written}`, whose type is not known, is of the type of its given value")
        return key.with_width(key.value_in(type_, node.at, arguments), node.at)


def spelling(tokens: Sequence[SourceToken]) -> tuple[str, ...]:
    return tuple(it.text for it in tokens if not it.is_added)


def _named(snippet: Snippet) -> tuple[str, int]:
    """The label and the number in `formula(size, 2)`. The number is 0 if there is none."""
    if found := _FORMULA.fullmatch("".join(snippet.text.split())):
        return found[1], int(found[2] or 0)
    message = f"with `inside`, `gives` takes `formula(NAME)` or `formula(NAME, 2)`, and not `{snippet.text}`"
    raise InvalidProject([Problem(snippet.at, message)])
