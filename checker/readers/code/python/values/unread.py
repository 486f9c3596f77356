"""The kinds of unread value that Python adds to `Opaque`."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Self

from checker.readers.code.values import Opaque, Value
from checker.terms.expr import Expr


@dataclass(frozen=True, eq=False)
class Outside(Opaque):
    """Something that the project does not define, such as a library or `_`. It is reported where it is used."""

    predicate: str = ""
    receiver: Value | None = None  # the object whose method it may be

    def merge_key(self) -> Hashable:
        return Outside, self.receiver

    def merged(self, condition: Expr, other: Self) -> Value:
        return replace(self, reaches=tuple(dict.fromkeys(self.reaches + other.reaches)))


class UnreadText(Opaque):
    """A string whose text is not known."""
