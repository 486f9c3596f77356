"""A report or a baseline replaces no source, and is not written through a link."""

from pathlib import Path

import pytest

from tests.programs import SPECPROOF, execute, git
from tests.samples import FAULTY

COMMANDS = [["check"], ["graph"], ["derive", "tiles", "--from", "models/tiling.py"], ["diff", "HEAD"]]


@pytest.fixture
def faulty(project):
    project.write(FAULTY)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(".", *arguments)
    return project


@pytest.mark.parametrize("source", ["models/tiling.py", "specs/../models/rounding.py", "rules/tiling.yaml"])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_source_is_never_replaced(faulty, command, source):
    before = Path(source).read_bytes()
    for _ in ("cold", "cached"):
        run = faulty.run(*command, "-o", source)
        assert run.status == 2 and "read it as a source" in run.err
    assert Path(source).read_bytes() == before


@pytest.mark.parametrize("command", ["check", "statements"])
def test_nor_is_a_document(project, command):
    assert project.write({"README.md": "Hello.\n"}).run(command, "-o", "README.md").status == 2
    assert Path("README.md").read_text() == "Hello.\n"


def test_a_baseline_replaces_no_source_and_a_report_no_baseline(faulty):
    faulty.write({"specs/empty.md": ""})
    assert faulty.run("check", "--baseline", "specs/empty.md", "--update-baseline").status == 2
    faulty.run("check", "--baseline", "known.json", "--update-baseline")
    assert faulty.run("check", "--baseline", "known.json", "-o", "./known.json").status == 2
    assert faulty.run("check", "--baseline", "known.json").status == 0


@pytest.mark.parametrize("files", [FAULTY, {"specs/a.md": "It takes 4 × 8 = 36 slots.\n"}, {"specs/a.md": ""}])
def test_an_earlier_report_among_the_documents_is_replaced_by_an_equal_one(project, files):
    first = project.write(files).run("check", "-o", "specs/report.md"), Path("specs/report.md").read_bytes()
    assert (project.run("check", "-o", "specs/report.md"), Path("specs/report.md").read_bytes()) == first


@pytest.mark.parametrize("flags", [["-o"], ["--update-baseline", "--baseline"]])
@pytest.mark.parametrize("path", ["file", "dangling", "folder/kept", "folder/new/file"])
def test_nothing_is_written_through_a_link(faulty, tmp_path_factory, flags, path):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "kept").touch()
    for link, target in {"file": outside / "kept", "dangling": outside / "none", "folder": outside}.items():
        Path(link).symlink_to(target)
    run = faulty.run("check", *flags, path)
    assert run.status == 2 and "symbolic link" in run.err
    assert {it.name: it.read_text() for it in outside.iterdir()} == {"kept": ""}


def test_a_link_above_the_project_is_no_obstacle(faulty, tmp_path_factory):
    alias = tmp_path_factory.mktemp("outside") / "alias"
    alias.symlink_to(faulty.root)
    assert faulty.run("check", str(alias), "-o", str(alias / "report.txt")).status == 1
    assert Path("report.txt").is_file()


def test_standard_output_can_be_named(faulty):
    assert execute(SPECPROOF, "check", "-o", "/dev/stdout").stdout.startswith("error[mismatch]")
