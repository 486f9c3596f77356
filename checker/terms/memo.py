"""Memo tables that last as long as a run.

Pure functions deep in the normal form, the prover and the parsers remember their results, and are not handed the run's
context. Their tables are registered here, and are emptied when the run ends, so a process that checks many projects
does not grow:

    @per_run
    def floor(term): ...

    with memo_scope():
        floor(term)  # computed once in this block
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import ParamSpec, TypeVar, cast

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_releases: list[Callable[[], object]] = []
_by_module: list[tuple[str, Callable[[], object]]] = []
_lock = Lock()
_open_scopes = 0


def per_run(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Like `functools.cache`, but the results are dropped when the run ends."""
    cached = cache(function)
    after_each_run(cached.cache_clear)
    _by_module.append((function.__module__, cached.cache_clear))
    return cast(Callable[_Parameters, _Result], cached)


def after_each_run(release: Callable[[], object]) -> None:
    """Register a function that empties a table."""
    _releases.append(release)


def forget_results(*packages: str) -> None:
    """Empty the tables of the `per_run` functions in these packages."""
    for module, release in _by_module:
        if module.startswith(packages):
            release()


def release_memos() -> None:
    for release in _releases:
        release()


@contextmanager
def memo_scope() -> Iterator[None]:
    """Runs that overlap, as in two threads, share the tables. The last one to end empties them."""
    global _open_scopes
    with _lock:
        _open_scopes += 1
    try:
        yield
    finally:
        with _lock:
            _open_scopes -= 1
            if not _open_scopes:
                release_memos()
