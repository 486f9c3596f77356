"""Find all that an entry needs in order to be read, so that one run can list it.

A reading stops at the first unknown that a value depends on. So the entry is read again with a stand-in under each key
that it asked for, until it asks for no more. A key is listed only if that reading used it.
"""

from collections.abc import Callable
from dataclasses import replace

from checker.design.claims import Reading, Unread
from checker.design.declarations import CodeEntry, Snippet
from checker.design.errors import InvalidProject
from checker.readers.code.frontend import CPP_SUFFIXES
from checker.terms.domain import Domain
from checker.terms.expr import variable

MAX_ROUNDS = 24

_NUMBERS, _FEW = Domain(0, 1 << 16), Domain(1, 4)
_SWITCH = Domain(0, 1)  # for a macro, which may decide an `#if`


def with_mends(reading: Reading, read: Callable[[CodeEntry], Reading]) -> Reading:
    """The reading with its `mends`. A key that would be of no use is taken out of its reasons."""
    if not _reasons(reading):
        return reading
    mended, is_complete = _mended(reading, read, _NUMBERS)
    if is_complete or not any(why.key for why in mended.mends):
        return mended
    # A stand-in may be the length of a loop, whose body is read only if that is short.
    return max(mended, _mended(reading, read, _FEW)[0], key=lambda it: sum(bool(why.key) for why in it.mends))


def _mended(reading: Reading, read: Callable[[CodeEntry], Reading], numbers: Domain) -> tuple[Reading, bool]:
    """The reading with the mends that these stand-ins show, and whether they make it all readable."""
    entry, last = reading.entry, reading
    is_cpp = entry.file.lower().endswith(CPP_SUFFIXES)
    mends: dict[str, Unread] = {}
    useless = {key.text for key, _ in entry.given}
    for _ in range(MAX_ROUNDS):
        asked = {why.key: why for why in _reasons(last) if why.key not in ("", *mends, *useless)}
        if not asked:
            break
        mends |= asked
        stand_ins = [
            (Snippet(key, entry.at), variable(f"?{key}", _SWITCH if key.isupper() and is_cpp else numbers))
            for key in mends
        ]
        try:
            last = read(replace(entry, given=(*entry.given, *stand_ins)))
        except InvalidProject:
            # A stand-in is a number, which the code may refuse where the user's value would fit.
            break
        useless |= {key.text for key in last.unused_given}
        mends = {key: why for key, why in mends.items() if key not in useless}

    def useful(why: Unread) -> Unread:
        return replace(why, given="", leave_out="") if why.key in useless else why

    others = [replace(why, given="", leave_out="") for why in _reasons(last) if why.hint and why.key not in mends]
    return replace(
        reading,
        unread={name: useful(why) for name, why in reading.unread.items()},
        warnings=tuple(map(useful, reading.warnings)),
        mends=(*mends.values(), *others),
    ), not last.unread


def _reasons(reading: Reading) -> list[Unread]:
    return [*reading.unread.values(), *reading.warnings]
