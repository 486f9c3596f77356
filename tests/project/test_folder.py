"""The project is found from any folder inside it, and a run that compared nothing says so."""

from pathlib import Path

import pytest

import checker
from tests.programs import git
from tests.samples import FAULTY, RULES


@pytest.fixture
def inside(project, monkeypatch):
    """A faulty project, with `models/` as the current folder."""
    project.write(FAULTY)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(".", *arguments)
    monkeypatch.chdir("models")
    return project


@pytest.mark.parametrize(
    "command",
    [["check"], ["check", "--rules", "rules/*.yaml"], ["graph"], ["statements"], ["derive", "tiles"], ["diff", "HEAD"]],
)
def test_a_command_gives_what_it_gives_at_the_top(inside, command):
    below, named = inside.run(*command), inside.run(*command, "..")
    assert (below.status, below.out) == (named.status, named.out)
    assert "tiles" in below.out or "2 proved" in below.out
    assert "the project folder is .." in below.err


def test_paths_on_the_command_line_start_at_the_current_folder(inside):
    assert "+ 1" in inside.run("derive", "tiles", "--from", "tiling.py").out
    assert inside.run("check", "--baseline", "../known.json", "--update-baseline").status == 0
    assert "models/tiling.py" in (inside.root / "known.json").read_text()
    assert inside.run("init", "rounding.py::ceil_div").status == 0
    assert "file: models/rounding.py" in (inside.root / "rules/ceil_div.yaml").read_text()


def test_the_api_finds_the_project(inside):
    assert checker.load().root == inside.root.resolve()
    with pytest.raises(AssertionError, match="mismatch"):
        checker.verify()


def test_settings_mark_a_project_and_the_yaml_of_another_tool_does_not(inside):
    (inside.root / "rules").rename(inside.root / "design")
    inside.write({"pyproject.toml": '[tool.specproof]\nrules = "design/*.yaml"', "models/rules/a.yml": "groups: []"})
    inside.write({"models/pyproject.toml": "[project]\nname = 'specproof'\n"})
    assert inside.report("check").alarms == [("mismatch", "tiles")]


def test_the_nearest_project_wins_and_a_named_folder_is_taken_as_it_is(inside):
    assert inside.report("check", ".")["checks"] == []
    assert inside.write({"models/rules/a.yaml": "inputs: {n: 1..9}"}).report("check").alarms == []


def test_the_search_stops_at_the_top_of_the_repository(inside):
    git(".", "init")
    assert inside.report("check")["checks"] == []


def test_outside_a_repository_a_project_above_is_only_named(project, monkeypatch):
    project.write(FAULTY)
    monkeypatch.chdir("models")
    run = project.run("check")
    assert run.status == 0
    assert f"but {Path('..')} has" in run.err


@pytest.mark.parametrize(
    "files", [{}, {"rules/a.yaml": "inputs: {n: 1..9}"}, {"rules/sub/a.yaml": RULES}, {"a.md": "No sums."}]
)
def test_a_run_that_compared_nothing_says_so_and_fails_under_strict(project, files):
    report = project.write(files).report("check")
    assert report["notices"][0].startswith("Nothing was")
    assert (project.run("check").status, project.run("check", "--strict").status) == (0, 1)
    assert not checker.load().check().passes(strict=True)
