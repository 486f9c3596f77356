"""Show a progress bar on standard error, if that is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from checker.reports.harmless import harmless


@contextmanager
def progress_bar() -> Iterator[Callable[[str], None] | None]:
    """Gives the function to call with each step's label. The bar appears at the first, so a cached run has none."""
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as cleanup:
        started = cache(lambda: _start(cleanup))
        yield lambda label: started()(label)


def _start(cleanup: ExitStack) -> Callable[[str], None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)
    cleanup.enter_context(bar)
    return lambda label: bar.update(task, description=harmless(label))
