"""Keep the values that a list or table gives to inputs, for the examples in the rest of its section and subsections."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from checker.readers.prose.statement import Form, Operand, Statement


class ListedValues:
    """A list of values sets inputs and claims nothing. An example's own values end those of the list, since a later
    figure might go with either.
    """

    def __init__(self, outer: ListedValues | None = None) -> None:
        self._values: dict[str, Operand] = dict(outer._values) if outer else {}
        self._group: int | None = None
        self._set: list[tuple[str, Operand | None]] = []
        self._is_example = False

    def note(self, group: int, settings: Sequence[tuple[str, Operand | None]], *, has_claim: bool) -> None:
        """Call it for each passage, before `completed` for its statements."""
        if group != self._group:
            self.close()
        self._group, self._is_example = group, self._is_example or has_claim
        self._set += settings

    def close(self) -> None:
        counts = Counter(name for name, _ in self._set)
        for name, value in self._set:
            if value and counts[name] == 1 and not (self._is_example or value.unclear):
                self._values[name] = value
            else:
                self._values.pop(name, None)
        self._set, self._is_example = [], False

    def completed(self, statement: Statement) -> Statement:
        """The statement with the listed values, if it is an example."""
        premise = statement.premise
        has_figure = statement.form is Form.EQUATION and any(link.term.is_numeric for link in statement.links)
        if not (self._values and has_figure) or premise.conditions or premise.doubt or premise.is_general:
            return statement
        ended = {name for name, _ in self._set}
        kept = {name: value for name, value in self._values.items() if name not in ended}
        return replace(statement, premise=replace(premise, settings={**kept, **premise.settings}))
