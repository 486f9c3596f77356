"""Index a file together with the arms of its `#if`s that this build skips, as far as they hold a function's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from checker.design.context import RunContext
from checker.readers.code.cpp.definitions import Definitions
from checker.readers.code.cpp.model_functions import bodies_in
from checker.readers.code.cpp.source.headers import source_text
from checker.readers.code.cpp.source.preprocess import Line, Preprocessor
from checker.readers.code.cpp.source.tokens import lines_of, text_at


class _Arm(NamedTuple):
    """`lines` run from its directive to the next."""

    lines: range
    is_balanced: bool
    is_comment: bool


def _skipped_arms(context: RunContext, preprocessed: Preprocessor, path: str, name: str) -> frozenset[range]:
    """Those that hold a function of this name or a part of one. `#if 0` is taken for a comment."""
    lines = lines_of(source_text(context, path), path)
    skipped = [it for it in _arms(lines) if it.lines.start not in preprocessed.taken_arms]
    unusable = {line for it in skipped if it.is_comment or not it.is_balanced for line in it.lines}
    usable = [it.lines for it in skipped if it.lines.start not in unusable]
    tokens = [it for line in lines if line[0].text != "#" and line[0].at.line not in unusable for it in line]
    word = name.replace(".", "::").rpartition("::")[2]
    bodies = bodies_in(tokens, (), in_class=False) if usable else ()
    spans = [(it.line, it.tokens[-1].at.line) for it in bodies if it.tokens and f"::{it.name}".endswith(f"::{word}")]
    return frozenset(arm for arm in usable for first, last in spans if arm.start <= last and first < arm.stop)


def in_any_build(
    context: RunContext, path: str, name: str, preprocessed: Callable[[frozenset[range]], Preprocessor]
) -> Definitions:
    """`preprocessed` preprocesses the file, and keeps the arms that it is handed."""
    return Definitions(path, context, preprocessed(_skipped_arms(context, preprocessed(frozenset()), path, name)))


def _arms(lines: Sequence[Line]) -> list[_Arm]:
    steps = (sum((it.text in "({") - (it.text in ")}") for it in line) if line[0].text != "#" else 0 for line in lines)
    arms, opened = [], list[tuple[Line, int]]()
    for line, depth in zip(lines, accumulate(steps), strict=True):
        directive = text_at(line, 1) if line[0].text == "#" else ""
        if opened and directive.startswith(("el", "endif")):
            start, before = opened.pop()
            is_comment = [it.text for it in start[2:]] == ["0"]
            arms.append(_Arm(range(start[0].at.line, line[0].at.line), depth == before, is_comment))
        if directive.startswith(("if", "el")):
            opened.append((line, depth))
    return arms
