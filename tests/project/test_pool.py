"""Forking is refused while other threads run, as under pytest-xdist, so these tests start processes of their own."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.programs import CHECKOUT, SPECPROOF, execute
from tests.samples import FAULTY, RULES

PRELUDE = """
import os, signal, sys, threading, time
from checker.project.pool import map_in_order
parent = os.getpid()
def run(function, tasks, jobs=2, cost=1000):
    return map_in_order(function, tasks, jobs=jobs, cost=lambda task: cost)
"""
# Enough designs for a pool to start.
MANY = FAULTY | {f"rules/copy{n}.yaml": RULES.replace("1..256", f"1..{250 - n}") for n in range(12)}
WATCHED = """
from checker.cli import main
os.register_at_fork(after_in_parent=lambda: print("forked", file=sys.stderr))
main.run()
"""


def script(text, *arguments):
    return execute(sys.executable, "-c", PRELUDE + textwrap.dedent(text), *arguments)


def test_results_come_from_workers_in_the_order_of_the_tasks():
    done = script("print(map_in_order(lambda n: (n, os.getpid() != parent), range(6), jobs=3, cost=lambda n: 99 * n))")
    assert done.stdout == f"{[(n, True) for n in range(6)]}\n"


@pytest.mark.parametrize(
    ("setup", "how"),
    [
        ("", "jobs=1"),
        ("", "cost=1"),
        ("del os.fork", ""),
        ("threading.Thread(target=time.sleep, args=[99], daemon=True).start()", ""),
        ("def refuse(): raise BlockingIOError\nos.fork = refuse", ""),
    ],
    ids=["one job", "small", "no fork", "threads", "no processes to spare"],
)
def test_tasks_run_in_this_process_where_a_pool_is_useless_or_unsafe(setup, how):
    done = script(f"{setup}\nprint(run(lambda _: os.getpid() == parent, range(3), {how}))")
    assert (done.stdout, done.stderr) == ("[True, True, True]\n", "")


def test_the_error_of_the_first_task_is_raised_and_stops_the_rest():
    done = script("""
        def work(n):
            time.sleep([0.1, 0, 600][n])
            raise KeyError(n)
        run(work, range(3))
        """)
    assert done.stderr.endswith("KeyError: 0\n") and done.stderr.count("Traceback") == 1


def test_the_tasks_of_a_worker_that_dies_are_not_lost():
    done = script("print(run(lambda n: os._exit(9) if n == 1 and os.getpid() != parent else n, range(4)))")
    assert (done.stdout, done.stderr) == ("[0, 1, 2, 3]\n", "")


@pytest.mark.parametrize(
    ("send", "number", "status", "said"),
    [
        (os.killpg, signal.SIGINT, 2, "specproof: interrupted\n"),
        (os.kill, signal.SIGTERM, 2, "specproof: interrupted\n"),
        (os.kill, signal.SIGKILL, -signal.SIGKILL, ""),
    ],
)
def test_no_worker_outlives_an_interrupted_run(project, send, number, status, said):
    program = """
from checker.cli import check, main
check.run = lambda options: run(lambda _: os.write(1, b"started\\n") and time.sleep(600), range(4))
main.run()
"""
    command = [sys.executable, "-c", PRELUDE + program, "check"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == process.stdout.readline() == "started\n"
        send(process.pid, number)
        # The pipes close only when the workers have ended too.
        assert process.communicate(timeout=60) == ("", said)
    assert process.returncode == status


def test_the_output_is_the_same_at_any_number_of_jobs_and_from_their_cache(project):
    project.write(MANY)
    alone = script(WATCHED, "check", "--format=json", "--jobs=1", "--no-cache")
    pooled, cached = (script(WATCHED, "check", "--format=json", "--jobs=3") for _ in range(2))
    assert json.loads(alone.stdout)["findings"] and alone.stdout == pooled.stdout == cached.stdout
    assert (alone.stderr, pooled.stderr, cached.stderr) == ("", "forked\n" * 3, "")
    edited = project.write({"models/rounding.py": "def ceil_div(a, b):\n    return a * b\n"}).run("check")
    assert edited == project.run("check", "--no-cache")


@pytest.mark.slow
def test_the_root_project_gives_the_same_report_in_a_pool():
    runs = [execute(SPECPROOF, "check", CHECKOUT, "--no-cache", "--format=json", "-j", jobs) for jobs in "14"]
    assert runs[0].returncode == 0 and runs[0].stdout == runs[1].stdout


def test_a_fault_that_a_worker_finds_in_a_file_is_reported_as_without_one(project):
    project.write(MANY)
    Path("specs/tiling.md").write_bytes(b"\xff")
    alone, pooled = (execute(SPECPROOF, "check", "--jobs", jobs) for jobs in "12")
    assert (pooled.returncode, pooled.stderr) == (2, alone.stderr) and "specs/tiling.md:1" in alone.stderr


def test_a_file_that_only_a_worker_read_is_not_replaced(project):
    before = Path(project.write(MANY).root, "models/rounding.py").read_text()
    done = script(WATCHED, "check", "--jobs=2", "--no-cache", "--output=models/rounding.py")
    assert done.returncode == 2 and "forked" in done.stderr and "read it as a source" in done.stderr
    assert Path("models/rounding.py").read_text() == before


def test_the_api_starts_no_process(project):
    project.write(MANY)
    done = script("import checker\nos.fork = None\nprint(bool(checker.load('.').check().findings))")
    assert (done.stdout, done.stderr) == ("True\n", "")


@pytest.mark.parametrize("jobs", ["0", "-1", "many"])
def test_a_wrong_number_of_jobs_is_refused(project, jobs):
    run = project.run("check", f"--jobs={jobs}")
    assert run.status == 2 and "a whole number of 1 or more" in run.err
