import os
from pathlib import Path

import pytest

from checker.cli.main import COMMANDS
from checker.cli.options import FORMATS
from checker.prover.smt import SolverStuck
from tests.samples import FAULTY, RULES, SOUND

JUMPS = {"rules/a.yaml": "inputs: {n: 1..100}\nquantities: {cost: 10 if n <= 50 else 30}\n"}


@pytest.mark.parametrize("form", FORMATS)
def test_the_status_is_the_same_in_every_format(project, form):
    assert project.write(SOUND).run("check", "--format", form).status == 0
    faulty = project.write(FAULTY).run("check", "--format", form)
    assert faulty.status == 1
    assert "models/tiling.py" in faulty.out


def test_a_finding_shows_both_lines_and_a_witness(project):
    run = project.write(FAULTY).run("check")
    for part in (
        "error[mismatch]",
        "--> models/tiling.py:4",
        "4 | tiles = ceil_div(n, tile) + 1",
        "rules/tiling.yaml:6",
    ):
        assert part in run.out
    assert "witness: n = 1, tile = 1" in run.out
    assert "affects: padded" in run.out
    assert run.out.splitlines()[-1].startswith("1 error. ")
    assert "\x1b" not in run.out
    assert run.err == ""


def test_warnings_fail_only_under_strict(project):
    assert project.write(JUMPS).run("check").status == 0
    assert project.run("check", "--strict").status == 1


def test_the_folder_may_stand_before_or_after_the_flags(project):
    project.write({f"sub dir/{name}": text for name, text in FAULTY.items()})
    before, after = project.run("check", "sub dir", "--strict"), project.run("check", "--strict", "sub dir")
    assert before == after
    assert "--> models/tiling.py:4" in before.out


@pytest.mark.parametrize(("name", "start"), [("r.html", "<!DOCTYPE"), ("r.json", "{"), ("r.md", "##"), ("r", "error")])
def test_the_suffix_of_the_output_picks_the_format(project, name, start):
    run = project.write(FAULTY).run("check", "--output", f"new/{name}")
    assert (run.status, run.out) == (1, "")
    assert run.err.startswith("1 error.")
    assert Path("new", name).read_text("utf-8").startswith(start)


def test_an_invalid_project_leaves_the_old_output(project):
    project.write({**SOUND, "rules/tiling.yaml": RULES.replace("inputs", "inptus"), "report.txt": "old"})
    run = project.run("check", "--output", "report.txt")
    assert run.status == 2
    assert run.err.startswith("rules/tiling.yaml:2: ")
    assert Path("report.txt").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "usage:"),
        (("chek",), "invalid choice"),
        (("check", "--format", "xml"), "invalid choice"),
        (("check", "--no-such-flag"), "unrecognized"),
        (("check", "nowhere"), "there is no folder nowhere"),
        (("check", "rules/tiling.yaml"), "use --rules"),
        (("check", "--rules", "other/*.yaml"), "matches no file"),
        (("check", "--rules", "rules"), "write rules/*.yaml"),
        (("check", "--output", "models"), "models"),
        (("check", "--output", "models/tiling.py/report"), "cannot write"),
        (("check", "--update-baseline"), "--baseline FILE"),
    ],
)
def test_a_bad_call_says_what_is_wrong(project, arguments, message):
    run = project.write(SOUND).run(*arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(project, command):
    run = project.run(command, "--help")
    assert run.status == 0
    assert run.out.startswith(f"usage: specproof {command}")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyboardInterrupt(), "interrupted"),
        (MemoryError(), "out of memory"),
        (RecursionError(), "a formula or a file is nested too deeply"),
        (SolverStuck("the solver gave no answer"), "the solver gave no answer"),
        (KeyError("\x1b[2J"), "internal error (KeyError"),
    ],
)
def test_whatever_ends_a_run_gives_one_line_and_no_file(project, monkeypatch, error, message):
    def fail(*_):
        raise error

    monkeypatch.delenv("SPECPROOF_DEBUG", raising=False)
    monkeypatch.setattr(Path, "replace", fail)
    run = project.run("check", "--no-cache", "--output", "report.html")
    assert run.status == 2
    assert run.err.startswith(f"specproof: {message}")
    assert run.err.count("\n") == 1
    assert os.listdir() == []
