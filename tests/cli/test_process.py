"""What only a real process shows: terminals, pipes, signals and locales."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.programs import SPECPROOF, execute
from tests.samples import FAULTY, RULES

# Stands in for the check, so that the signal arrives at a known place.
INTERRUPTED = """
import os, signal, sys, time
from checker.cli import check, main

class Finalizer:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def wrapped():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt as error:
        raise TypeError("argument 1") from error

def work(*arguments, **keywords):
    %s
    for _ in range(3000):
        time.sleep(0.01)

check.check_project = work
sys.argv = ["specproof", "check", "--output", "report.html"]
main.run()
"""


def on_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    shown = b""
    with subprocess.Popen([SPECPROOF, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_progress_and_colour(project):
    project.write(FAULTY)
    cold = on_terminal("check")
    assert "━" in cold and "\x1b[1;31merror[mismatch]" in cold
    assert cold.count("\x1b[?25l") == cold.count("\x1b[?25h"), "the cursor is shown again"
    assert on_terminal("check", NO_COLOR="1").replace("\r\n", "\n") == project.run("check").out


def test_a_pool_has_one_progress_bar(project):
    project.write(FAULTY | {f"rules/copy{n}.yaml": RULES for n in range(8)})
    shown = on_terminal("check", "--jobs=2")
    assert "━" in shown and shown.count("\x1b[?25l") == shown.count("\x1b[?25h") == 1


@pytest.mark.parametrize(
    "action", ["signal.raise_signal(signal.SIGINT)", "signal.raise_signal(signal.SIGTERM)", "Finalizer()", "wrapped()"]
)
def test_an_interrupt_ends_the_run_cleanly(project, action):
    done = execute(sys.executable, "-c", INTERRUPTED % action)
    assert (done.returncode, done.stderr) == (2, "specproof: interrupted\n")
    assert os.listdir() == []


def test_a_closed_pipe_ends_the_run_cleanly(project):
    project.write(FAULTY).run("check")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([SPECPROOF, "check"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, "specproof: the output was closed before it was all written\n")


def test_output_is_the_same_in_any_locale_and_hash_order(project):
    expected = project.write({**FAULTY, "specs/说明.md": "其中 tiles = ⌈n / tile⌉ + 2。\n"}).run(
        "check", "--format=json"
    )
    done = execute(SPECPROOF, "check", "--no-cache", "--format=json", PYTHONIOENCODING="ascii", PYTHONHASHSEED=7)
    assert (done.returncode, done.stdout) == (1, expected.out)
    assert "说明" in done.stdout
