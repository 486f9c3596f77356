"""Run independent tasks on several cores, and give their results in the order of the tasks.

    reports = map_in_order(check, designs, jobs=4, cost=size_of)

gives what `[check(it) for it in designs]` gives, and raises what that raises. The workers are forked, so the function
may be a closure and the tasks may be any objects. Only the results are pickled. What a task changes in memory stays in
its worker, so all that the caller needs must be in the result.

A task that raises an error, or whose worker dies, is run again in this process. So an error has its own type and
traceback, and the one that is reported does not depend on which worker was first. Where forking is unavailable, as on
Windows, or unsafe, because other threads are running, every task is run in this process.
"""

from __future__ import annotations

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Task = TypeVar("Task")
Result = TypeVar("Result")

STARTUP_COST = 100  # of a pool, in milliseconds, with the imports that each worker repeats

_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}
_run_task: Callable[[int], Any]  # set in workers only


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    jobs: int,
    cost: Callable[[Task], float],
    on_wait: Callable[[Task], None] | None = None,
    on_done: Callable[[Task, Result], None] | None = None,
) -> list[Result]:
    """The function's result for each task, computed by at most `jobs` processes.

    `cost` estimates a task's time in milliseconds. Long tasks start first, and a small batch starts no pool.
    `on_wait` is called in this process with each task whose result is awaited, for a progress bar, and `on_done` with
    each result as it comes.
    """
    costs = [cost(task) for task in tasks]
    # The longest task takes its time in any case. Each further worker must have enough to do beside it.
    workers = min(jobs, len(tasks), 1 + int((sum(costs) - max(costs, default=0)) // STARTUP_COST))
    longest_first = sorted(range(len(tasks)), key=lambda index: -costs[index])
    results = []
    with _submitted(lambda index: function(tasks[index]), longest_first, workers) as futures:
        for index, task in enumerate(tasks):
            if on_wait:
                on_wait(task)
            future = futures.get(index)
            results.append(future.result() if future and future.exception() is None else function(task))
            if on_done:
                on_done(task, results[-1])
    return results


@contextmanager
def _submitted(run_task: Callable[[int], Any], order: list[int], workers: int) -> Iterator[dict[int, Future[Any]]]:
    """A future for each task that a pool has accepted. No worker outlives the block."""
    futures: dict[int, Future[Any]] = {}
    if workers < 2 or not hasattr(os, "fork") or threading.active_count() > 1:
        yield futures
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())

    def stop(pool: ProcessPoolExecutor) -> None:
        is_done = bool(futures) and all(future.done() for future in futures.values())
        for worker in () if is_done else set(multiprocessing.active_children()) - others:
            worker.kill()
        # The pool's own thread may be stuck on the half-written result of a worker that was killed.
        pool.shutdown(wait=is_done)

    with ExitStack() as cleanup:
        # A sandbox may have no semaphores, or no processes to spare.
        with _interrupts_deferred(), suppress(OSError, RuntimeError):
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (run_task,))
            cleanup.callback(stop, pool)
            for index in order:
                futures[index] = pool.submit(_work, index)
        yield futures


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Workers inherit this mask, so Ctrl-C reaches only the parent, which ends them."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(run_task: Callable[[int], Any]) -> None:
    global _run_task
    _run_task = run_task
    # Collecting the parent's objects would copy the memory that is shared with it.
    gc.freeze()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # The pool ends the other workers with this signal when one has died.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})


def _exit_with_parent() -> None:
    """A parent that is killed cannot end its workers, which would wait for tasks for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(index: int) -> Any:
    try:
        return _run_task(index)
    except Exception:
        # An error that cannot be unpickled would break the pool. The parent raises the real one.
        raise RuntimeError from None
