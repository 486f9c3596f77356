"""Preprocess and index a C++ file once in a run, and give each entry its own copy of the index.

What the preprocessor makes of a file depends on the macros that an entry's `given` sets, and on which header is picked
where several have one name. Entries share the work whenever they agree on those that the file really uses: a `given`
for the field `rows` does not stop the sharing unless an `#if` tests `rows` or a `#define` defines it.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from math import prod
from typing import NamedTuple, TypeAlias

from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.readers.code.candidates import Candidates
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.source.compile_commands import flags_for
from checker.readers.code.cpp.source.headers import Headers
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.source.preprocess import Preprocessor

FEW_CHOICES = 3  # A draft reads the file with each of so many choices of headers.

Settings: TypeAlias = Mapping[str, int | None]


class _Build(NamedTuple):
    """All that preprocessing depends on, beside the files. A setting is spelled out, since `False` differs from 0."""

    path: str
    search: tuple[str, ...]
    stubs: tuple[str, ...]
    settings: frozenset[tuple[str, int | None, str]] = frozenset()
    picks: frozenset[tuple[Hashable, int]] = frozenset()
    kept_arms: frozenset[range] = frozenset()


class _Outcome(NamedTuple):
    """After an error, `preprocessor` and `candidates` tell what was met on the way to it."""

    preprocessor: Preprocessor
    candidates: Candidates
    error: TooLarge | InvalidProject | None = None


def preprocess(
    context: RunContext,
    path: str,
    search: Sequence[str] = (),
    settings: Settings | None = None,
    candidates: Candidates | None = None,
    stubs: Sequence[str] = (),
    kept_arms: frozenset[range] = frozenset(),
) -> Preprocessor:
    """The result is shared, and must not be changed. Each choice between headers is put to `candidates`."""
    settings, candidates = settings or {}, candidates or Candidates()
    # Start with no setting and no pick, and add those that the file turns out to use, until it uses no others.
    build = _Build(path, tuple(search), tuple(stubs), kept_arms=kept_arms)
    while True:
        outcome = context.once(_run_preprocessor, build)
        used = {(name, it, repr(it)) for name, it in settings.items() if name in outcome.preprocessor.names_used}
        picks = {(key, it) for key, it in candidates.preset.items() if it and key in outcome.candidates.open}
        if used <= build.settings and picks <= build.picks:
            break
        build = build._replace(settings=build.settings | used, picks=build.picks | picks)
    for key, (why, count) in outcome.candidates.open.items():
        candidates.pick(why, range(count), key)
    if outcome.error:
        raise outcome.error.with_traceback(None)
    return outcome.preprocessor


def likely_folders(context: RunContext, path: str, stubs: Sequence[str]) -> tuple[str, ...]:
    """A `search` that picks the nearest of each set of headers with one name. It is empty if the choices are few."""
    folders: dict[str, None] = {}
    while True:
        candidates = Candidates()
        nearest = preprocess(context, path, tuple(folders), candidates=candidates, stubs=stubs).nearest_folders
        if prod(count for _, count in candidates.open.values()) <= FEW_CHOICES or folders.keys() >= set(nearest):
            return tuple(folders)
        folders |= dict.fromkeys(nearest)


def translation_unit(context: RunContext, preprocessed: Preprocessor, path: str) -> TranslationUnit:
    """An index of the declarations that the caller may add to."""
    return context.once(_index, preprocessed, path).copy()


def _run_preprocessor(context: RunContext, build: _Build) -> _Outcome:
    candidates = Candidates(dict(build.picks))
    settings = {name: value for name, value, _ in build.settings}
    flags = flags_for(context, build.path, candidates)
    preprocessor = Preprocessor(Headers(context, build.search, flags, candidates), settings, build.kept_arms)
    try:
        preprocessor.run(build.path, flags, build.stubs)
    except (TooLarge, InvalidProject) as error:
        return _Outcome(preprocessor, candidates, error)
    return _Outcome(preprocessor, candidates)


def _index(_: RunContext, preprocessed: Preprocessor, path: str) -> TranslationUnit:
    return TranslationUnit(preprocessed, path)
