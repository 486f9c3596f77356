"""Store under a key that is built from words and values, as `f"{name}_bytes"` is, and keep the keys that it cannot be.

All such entries of one pattern are a *family*, which is held as one symbol under the key `…_bytes`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from checker.readers.code.behaviour.symbols import Symbolic
from checker.readers.code.python.behaviour.machine import Piece, SymbolicMachine, type_words
from checker.readers.code.python.mappings import DictKeys
from checker.readers.code.python.values import CONTENT, Dict, PyNumber, Text, scalar, text_of
from checker.readers.code.values import UNSET, Value, options

HOLE = "…"


class BuiltKey(NamedTuple):
    """`holes` are the values in the pattern, and the texts that say how they are formatted."""

    pattern: str
    holes: tuple[Value, ...]


def built_key(py: SymbolicMachine, key: Value, value: Value) -> BuiltKey | None:
    """Only for a value that cannot change after it is stored."""
    found = _taken_apart(py, key)
    is_plain = all(isinstance(it, (PyNumber, Text, Symbolic)) for _, it in options(value))
    return found if is_plain and found.pattern.strip(HOLE) and HOLE in found.pattern else None


def _taken_apart(py: SymbolicMachine, key: Value) -> BuiltKey:
    pattern, holes = "", list[Value]()
    for value, spec in py.pieces_of(Piece(key, "")):
        words = None if spec else text_of(value)
        is_fixed = words is not None and HOLE not in words
        pattern += words if words and is_fixed else HOLE
        holes += () if is_fixed else (value, scalar(" ".join([spec, *type_words([value])])))
    return BuiltKey(pattern, tuple(holes))


def may_be_same(one: str, other: str) -> bool:
    """Whether two keys or patterns may stand for one key."""
    if HOLE in one and HOLE in other:
        (start, *_, end), (other_start, *_, other_end) = one.split(HOLE), other.split(HOLE)
        starts_alike = start.startswith(other_start) or other_start.startswith(start)
        return starts_alike and (end.endswith(other_end) or other_end.endswith(end))
    pattern, key = (one, other) if HOLE in one else (other, one)
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split(HOLE))), key, re.S))


def stored_keys(py: SymbolicMachine, whole: Symbolic) -> dict[str, Value]:
    """The strings and patterns under which the call has stored in a symbol."""
    owners = py.run.symbols_in(py.stable(whole.expr))
    parts = (it for it in py.stored_under(whole.expr) if it.head.startswith("['") and py.owners(it)[0] in owners)
    return {it.head[2:-2]: py.run.read(py.stores, it.name) for it in parts}


def rivals(key: str, keys: Iterable[str]) -> list[str]:
    """The other keys or patterns that may stand for the same key."""
    return [it for it in keys if it != key and HOLE in it + key and may_be_same(key, it)]


def with_entry(py: SymbolicMachine, family: Value, key: BuiltKey, value: Value) -> Symbolic:
    return py.view("entries({})", family, *key.holes, value)


def put_in_family(py: SymbolicMachine, mapping: Dict, key: BuiltKey, value: Value, content: Symbolic) -> None:
    """`content` stands for the whole dict afterwards, for any code that looks into it."""
    run = py.run
    before = [it for _, it in options(run.read(mapping, CONTENT))]
    is_known = mapping in py.with_families
    if not all((isinstance(it, DictKeys) and it.fixed) or (is_known and isinstance(it, Symbolic)) for it in before):
        py.with_unknown_keys.add(mapping)
    py.with_families.add(mapping)
    for slot in rivals(key.pattern, [it for it in mapping.keys if isinstance(it, str)]):
        run.write(mapping, slot, UNSET)
    run.write(mapping, key.pattern, with_entry(py, run.read(mapping, key.pattern), key, value))
    run.write(mapping, CONTENT, content)


def has_only_known_keys(py: SymbolicMachine, mapping: Dict) -> bool:
    """Whether its fixed keys and its families are all that it holds, and none of them can overwrite another."""
    if mapping not in py.with_families or mapping in py.with_unknown_keys:
        return False
    keys = [it for it in mapping.keys if isinstance(it, str)]
    return not any(HOLE in one + other and may_be_same(one, other) for one, other in combinations(keys, 2))
