"""Give one name to a member that a change moved, as from `map.rows` to `map.dims[kRows]`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from checker.readers.code.cpp.behaviour.storage import spelled
from checker.readers.code.cpp.definitions import Definitions
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.snippets import RULE_NAME
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Class
from checker.readers.code.cpp.values import Place

_OBJECT = f"{RULE_NAME}object"


def certain_moves(moved: dict[str, str], known: Definitions) -> dict[str, str]:
    """All but those of which one class has both the old member and the new."""
    classes = [{it.word for owner in each.lineage for it in owner.fields} for each in known.classes] if moved else []
    return {old: new for old, new in moved.items() if not any({old, _field(new)} <= it for it in classes)}


def spellings(
    m: Machine,
    moved: dict[str, str],
    known: Definitions,
    meaning: Callable[[str], object],
    parse: Callable[[str], Node],
) -> Iterator[tuple[str, str]]:
    """The steps to each such member on either side, with the steps as the new code spells them."""
    for old, new in moved.items():
        yield f".{old}", f".{new}"
        owners = (it for it in known.classes if _field(new) in it.entities) if "[" in new else ()
        for owner in (meaning("::".join(it.path)) for it in owners):
            if isinstance(owner, Class) and (steps := _steps(m, owner, parse(f"{_OBJECT}.{new}"))):
                yield steps, f".{new}"


def _steps(m: Machine, owner: Class, access: Node) -> str:
    """An index may be a name, and may go through an `operator[]`."""
    with m.run.trial():
        whole = m.scope.bound[_OBJECT] = m.memory.new(owner, destructor_handled=True)
        ends = m.run.follow(m.run.state, lambda: m.evaluate(access, is_read=False))
    part = ends[0].value if ends else None
    return spelled(part.path) if isinstance(part, Place) and part.storage is whole.storage else ""


def _field(steps: str) -> str:
    return re.split(r"\W", steps)[0]
