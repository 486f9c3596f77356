"""Turn a point of the common variables into the values that a user would pass."""

from __future__ import annotations

import re
from collections.abc import Mapping

from checker.checks.revisions.functions.domains import LENGTH
from checker.checks.revisions.functions.matching import HIDDEN, Shared
from checker.design.witness import format_value
from checker.readers.code.behaviour.symbols import ERROR_OF, RAISES
from checker.terms.domain import Point
from checker.terms.expr import FALSE
from checker.terms.walk import written_inputs


def as_passed(witness: Point, owners: Mapping[str, Shared]) -> Point:
    absent = {
        name
        for it in owners.values()
        if it.names[1:] and it.is_none is not FALSE and witness.get(it.names[-1]) is True
        for name in it.names[:-1]
    }
    absent |= _past_the_end(witness, owners)
    shown = {
        name: value
        for name, value in witness.items()
        if name not in absent and not name.endswith(HIDDEN) and not (name.endswith(" is None") and not value)
        if name in owners and owners[name].is_known and owners[name].symbol.label
        if value or not _is_about_an_error(owners[name], owners)
    }
    return _with_strings(shown, owners)


def _is_about_an_error(owner: Shared, owners: Mapping[str, Shared]) -> bool:
    subjects = written_inputs(owner.operands[0]) if owner.symbol.tested_type else ()
    return owner.symbol.head == RAISES or any(owners[it].symbol.head == ERROR_OF for it in subjects)


def _past_the_end(witness: Point, owners: Mapping[str, Shared]) -> set[str]:
    """The items that a sequence of the witness's length does not have, and their parts."""
    lengths = {
        it.operands: witness[name] for name, it in owners.items() if it.symbol.head == LENGTH and name in witness
    }
    found: set[str] = set()
    for name, it in owners.items():
        index, size = re.fullmatch(r"\[(\d+)\]", it.symbol.head), lengths.get(it.operands)
        is_part = len(it.operands) == 1 and not found.isdisjoint(written_inputs(*it.operands))
        if is_part or (index and isinstance(size, int) and it.symbol.is_in_range and int(index[1]) >= size):
            found.add(name)
    return found


def _with_strings(witness: Point, owners: Mapping[str, Shared]) -> Point:
    """Spell each string as one. What the witness says of a string's parts may not fit one that is made up."""
    shown = dict(witness)
    tests = (it for name, it in owners.items() if it.symbol.tested_type[:1] == ("str",) and witness.get(name))
    strings = {name for it in tests for name in written_inputs(it.operands[0])}
    strings.update(name for name in witness if any(it.seems_text for it in owners[name].usage.symbols))
    looked_into = written_inputs(
        *(one for it in witness if not owners[it].symbol.tested_type for one in owners[it].operands)
    )
    for name, value in witness.items():
        if name not in strings or owners[name].node.data.name != name or owners[name].text:
            continue
        if name in looked_into:
            del shown[name]
        else:
            is_empty = not value and owners[name].usage.is_asked_true
            shown[name] = "" if is_empty else "a" if value is True else format_value(value)
    return shown
