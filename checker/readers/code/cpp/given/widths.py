"""Try both 64 and 32 bits for a given integer whose type no file declares.

The entry is read with all such values as `int64_t`, and again with more and more of them as `int32_t`, in the order in
which they are met. So the first reading that differs names the value whose width matters.
"""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterator

from checker.design.claims import Unread
from checker.readers.code.candidates import WIDTH_MATTERS, Candidates
from checker.readers.code.cpp.declarators import declared_by, template_arguments, word_of
from checker.readers.code.cpp.numeric import INT, INT64, Numeric, numeric_named
from checker.readers.code.cpp.running.arithmetic import COMPARISONS
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.terms.location import Location

MAX_TRIED_ALONE = 3  # Any later ones change their width together, which bounds the number of readings.


class Widths:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._chosen: dict[str, Numeric] = {}

    def of(self, key: str, at: Location) -> Numeric:
        """The type that this reading tries for the value of that key."""
        if key not in self._chosen:
            is_alone = len(self._chosen) < MAX_TRIED_ALONE
            choice: Hashable = (Widths, key if is_alone else None)
            subject = f"`{key}`" if is_alone else f"`{key}`, or a later given value of unknown type,"
            reason = f"no file that was found declares the type of {subject} and {WIDTH_MATTERS}"
            why = Unread(at, reason)
            is_open = INT64 not in self._chosen.values()
            self._chosen[key] = self._candidates.pick(why, (INT64, INT), choice) if is_open else INT64
            for each in (*self._chosen, None):
                self._candidates.advise((Widths, each), self._hint())
        return self._chosen[key]

    def _hint(self) -> str:
        """It has every key of unknown type, since the next width may matter as soon as one is stated."""
        rows = (f"{json.dumps(it, ensure_ascii=False)}: {{value: FORMULA, type: int32_t}}" for it in self._chosen)
        return f"State {'their types' if len(self._chosen) > 1 else 'it'}: `given: {{{', '.join(rows)}}}`."


def used_as_values(node: Node) -> Iterator[Node]:
    """The parts of a construct that are at once converted or compared, so that their own width does not matter."""
    parts: list[Node | None] = []
    if node.kind == "binary_expression" and node["operator"].text in COMPARISONS:
        parts = [node["left"], node["right"]]
    elif node.kind == "assignment_expression" and node["operator"].text == "=":
        parts = [node["right"]]
    elif node.kind == "declaration" and _is_number_type(node.get("type")):
        parts = [declared.value for declared in declared_by(node) if not declared.layers]
    elif node.kind == "cast_expression" and _is_number_type(node["type"]):
        parts = [node["value"]]
    elif node.kind == "call_expression" and word_of(node["function"]) == "static_cast":
        parts = (
            [*node["arguments"].named] if any(map(_is_number_type, template_arguments(node["function"]) or ())) else []
        )
    return (without_brackets(part) for part in parts if part)


def _is_number_type(written: Node | None) -> bool:
    return written is not None and numeric_named(written.text.removeprefix("std::")) is not None
