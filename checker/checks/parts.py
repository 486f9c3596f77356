"""The results of a design's parts, kept so that an edit rechecks only the parts that it reaches.

The parts are the rules with their code, and each document. A result is found by a digest of all that it rests on
besides the rule files, so an edited document simply has none.
"""

import hashlib
from collections.abc import Mapping
from typing import Any

from checker.design.context import RunContext


class Parts:
    """`earlier` holds an earlier run's results for the same design. `current` collects those to store for the next."""

    def __init__(self, earlier: Mapping[str, Any] | None = None) -> None:
        self._earlier = earlier or {}
        self.current: dict[str, Any] = {}

    def recall(self, *basis: object) -> Any:
        """The result that rests on this basis, or None."""
        key = _digest(basis)
        if key in self._earlier:
            self.current[key] = self._earlier[key]
        return self._earlier.get(key)

    def keep(self, result: object, *basis: object) -> None:
        self.current[_digest(basis)] = result


def files_read(context: RunContext) -> str:
    """A digest of all that was asked of this context so far, and of the answers."""
    return _digest([(question, _shortened(context.answer(question))) for question in sorted(context.asked)])


def text_digest(context: RunContext, path: str) -> str:
    content = context.answer(("read", path))
    return str(_shortened(content)) if isinstance(content, bytes) else _digest(content)


def _shortened(answer: object) -> object:
    """A file's digest in place of its content, which is slow to spell out."""
    return hashlib.sha256(answer).hexdigest()[:32] if isinstance(answer, bytes) else answer


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
