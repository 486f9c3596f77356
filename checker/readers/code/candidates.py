"""Read an entry once for each way in which something unknown may turn out.

Which of two headers the build picks, or how wide a field is, cannot be an unknown inside one formula, because it
changes the program itself. A front end calls `pick` at such a place, and the entry is read again for each other
option. `consensus.py` then keeps what all the readings agree on.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from checker.design.claims import Reading, Unread

MAX_READINGS = 32
WIDTH_MATTERS = "the value depends on its width"  # ends the reason for a choice between integer types

Option = TypeVar("Option")


class Candidates:
    """The options that one reading takes: those in `preset`, and else the first."""

    def __init__(self, preset: dict[Hashable, int] | None = None) -> None:
        self.preset = preset or {}
        self.open: dict[Hashable, tuple[Unread, int]] = {}

    def pick(self, why: Unread, options: Sequence[Option], key: Hashable = None) -> Option:
        """One of the options. `why` is reported if the choice matters.

        Calls with one `key`, which is `why` by default, are one choice, and take the option in the same position.
        """
        key = why if key is None else key
        if key not in self.preset and len(options) > 1:
            self.open.setdefault(key, (why, len(options)))
        return options[self.preset.get(key, 0)]

    def advise(self, key: Hashable, hint: str) -> None:
        """Replaces the hint of an open choice, once more is known of what would settle it."""
        if key in self.open:
            why, count = self.open[key]
            self.open[key] = replace(why, hint=hint), count


class Variant(NamedTuple):
    """A reading that differs in the choice `why` from the earlier one at index `parent`."""

    reading: Reading
    parent: int = 0
    why: Unread | None = None


def read_variants(read: Callable[[Candidates], Reading]) -> tuple[list[Variant], Unread | None]:
    """A reading for each combination of options, and a choice that was not explored if there are too many."""
    variants: list[Variant] = []
    pending: list[tuple[dict[Hashable, int], int, Unread | None]] = [({}, 0, None)]
    for preset, parent, why in pending:
        if len(variants) == MAX_READINGS:
            return variants, why
        candidates, settled = Candidates(preset), dict(preset)
        variants.append(Variant(read(candidates), parent, why))
        for key, (reason, count) in candidates.open.items():
            pending += [(settled | {key: option}, len(variants) - 1, reason) for option in range(1, count)]
            settled[key] = 0
    return variants, None
