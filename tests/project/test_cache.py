import builtins
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checker.checks import run as checks
from checker.cli.options import FORMATS
from checker.design.findings import Report
from checker.project import cache
from checker.project.check import check_project
from checker.project.codec import decode, encode
from checker.project.load import open_project
from checker.prover import memory
from tests.programs import CHECKOUT, SPECPROOF, execute, git
from tests.samples import CODE, FAULTY, RULES, SOUND

FOLDER = Path(cache.FOLDER)
OTHER = {
    "rules/chip.yaml": "constants: {L2: 64}\n",
    "rules/other.yaml": """
        include: [rules/chip.yaml]
        docs: [notes/other.md]
        inputs: {x: 1..64}
        rules: {fits: {holds: x <= L2}}
        code: [{file: models/chip.json, gives: {L2: 'result["l2"]'}}]
        """,
    "notes/other.md": "L2 = 64\n",
    "models/chip.json": '{"l2": 64}',
}


@pytest.fixture
def checked(monkeypatch):
    """The designs that were checked, and not recalled."""
    paths, check_design = [], checks.check_design

    def watched(design, *arguments, **keywords):
        paths.append(design.path)
        return check_design(design, *arguments, **keywords)

    monkeypatch.setattr(checks, "check_design", watched)
    return paths


def cold(project, *arguments):
    memory.ANSWERS.clear()
    return project.run("check", "--no-cache", *arguments)


@pytest.mark.slow
def test_a_cached_run_prints_what_a_cold_one_does(project, checked):
    shutil.copytree(CHECKOUT / "examples/asw-regression", ".", dirs_exist_ok=True, ignore=lambda *_: [cache.FOLDER])
    fresh = check_project(open_project(Path()))
    checked.clear()
    assert check_project(open_project(Path())) == fresh
    assert checked == []


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_is_the_same_from_the_cache(project, form):
    project.write(FAULTY).run("check")
    assert project.run("check", "--format", form) == cold(project, "--format", form)


def test_a_cached_run_imports_no_heavy_library(project):
    execute(SPECPROOF, "check", cwd=project.write(FAULTY).root)
    done = execute(SPECPROOF, "check", PYTHONPROFILEIMPORTTIME=1)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "checker.project.cache" in imported
    assert not imported & {"sympy", "mpmath", "z3", "networkx", "pydantic", "rich", "yaml", "jinja2", "markdown_it"}


@pytest.mark.parametrize(
    ("edit", "designs"),
    [
        ({"unrelated.py": "x = 1", "notes/unlisted.md": "tiles = 7"}, []),
        (FAULTY, ["tiling"]),
        ({"models/tiling.py": f"# A comment moves the lines.\n{CODE}"}, ["tiling"]),
        ({"models/rounding.py": "def ceil_div(a, b):\n    return a // b\n"}, ["tiling"]),
        ({"rules/tiling.yaml": RULES.replace("ceil(", "floor(")}, ["tiling"]),
        ({"rules/tiling.yaml": RULES.replace("1..256", "0..256")}, ["tiling"]),
        ({"specs/tiling.md": "`tiles = n * tile`\n"}, ["tiling"]),
        ({"specs/new.md": "`tiles = n * tile`\n"}, ["tiling"]),
        ({"rules/chip.yaml": "constants: {L2: 32}\n"}, ["chip", "other"]),
        ({"models/chip.json": '{"l2": 65}'}, ["other"]),
        ({"rules/new.yaml": "docs: []\ninputs: {y: 1..9}\nrules: {small: {holds: y < 9}}\n"}, ["new"]),
    ],
)
def test_an_edit_reruns_only_the_designs_that_it_reaches(project, checked, edit, designs):
    assert project.write(SOUND | OTHER).run("check").status == 0
    checked.clear()
    warm = project.write(edit).run("check", "--format=json")
    assert checked == [f"rules/{name}.yaml" for name in designs]
    assert warm == cold(project, "--format=json")


def test_an_edit_that_keeps_size_and_time_is_seen(project):
    project.write(SOUND).run("check")
    file = Path("models/rounding.py")
    before = file.stat()
    file.write_text(file.read_text().replace("- 1", "+ 1"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run("check").status == 1


def test_a_new_file_that_shadows_an_import_is_seen(project):
    project.write(SOUND)
    Path("lib").mkdir()
    Path("models/rounding.py").rename("lib/rounding.py")
    assert project.run("check").status == 0
    assert project.write({"models/rounding.py": "def ceil_div(a, b):\n    return a // b\n"}).run("check").status == 1


def test_two_designs_that_read_one_file_both_see_its_edit(project, checked):
    project.write({**SOUND, "rules/twin.yaml": RULES}).run("check")
    checked.clear()
    project.write({"models/rounding.py": "def ceil_div(a, b):\n    return a // b\n"}).run("check")
    assert checked == ["rules/tiling.yaml", "rules/twin.yaml"]


@pytest.mark.parametrize("path", SOUND)
def test_a_deleted_file_is_seen(project, path):
    before = project.write(SOUND).run("check")
    Path(path).unlink()
    assert before != project.run("check") == cold(project)


def test_arithmetic_without_rules_is_cached_by_the_files_that_match(project):
    assert project.write({"a.md": "It takes 4 × 8 = 32 slots.\n"}).run("check").status == 0
    assert project.write({"deep/b.md": "It takes 4 × 8 = 36 slots.\n"}).run("check").status == 1


def test_the_prover_is_asked_only_what_an_edit_changed(project, monkeypatch):
    from checker.prover import portfolio

    asked, answer = [], portfolio._searched
    monkeypatch.setattr(
        portfolio, "_searched", lambda *question, **how: asked.append(question) or answer(*question, **how)
    )

    def questions_after(edit):
        asked.clear()
        memory.ANSWERS.clear()
        project.write(edit).run("check")
        return len(asked)

    assert questions_after(FAULTY) > 0
    assert questions_after({"models/tiling.py": "# Moved.\n" + FAULTY["models/tiling.py"]}) == 0
    assert questions_after({"specs/tiling.md": "`tiles = n + tile`\n"}) > 0
    # Checking the document alone has not pushed out the answers about the code.
    assert questions_after({"models/tiling.py": FAULTY["models/tiling.py"]}) == 0


def test_another_version_of_the_tool_starts_afresh(project, checked, monkeypatch):
    project.write(SOUND).run("check")
    assert "z3_solver-" in cache.tool_identity() and sys.version in cache.tool_identity()
    monkeypatch.setattr(cache, "tool_identity", lambda: "another")
    project.run("check")
    assert len(checked) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[:-9]),
        lambda file: file.write_bytes(bytes(range(256))),
        lambda file: file.write_text(file.read_text().replace("refuted", "proved").replace("error", "note")),
        lambda file: file.unlink() or file.mkdir(),
        lambda file: file.unlink() or os.mkfifo(file),
    ],
    ids=["empty", "cut", "binary", "edited", "folder", "pipe"],
)
def test_a_damaged_cache_is_harmless(project, damage):
    expected = project.write(FAULTY).run("check")
    for file in list(FOLDER.iterdir()):
        damage(file)
    memory.ANSWERS.clear()
    assert project.run("check") == project.run("check") == expected


@pytest.mark.parametrize("block", [FOLDER.touch, lambda: FOLDER.symlink_to("models")], ids=["file", "link"])
def test_something_else_in_the_folders_place_is_left_alone(project, block):
    block()
    assert project.write(FAULTY).run("check") == cold(project)
    assert sorted(os.listdir("models")) == ["rounding.py", "tiling.py"]


@pytest.mark.parametrize("elsewhere", ["", "kept/cache"])
def test_a_cache_that_came_with_the_files_decides_nothing(project, checked, monkeypatch, tmp_path_factory, elsewhere):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, elsewhere)
    project.write(FAULTY).run("check")
    folder, archive = Path(elsewhere or FOLDER), tmp_path_factory.mktemp("archive") / "cache"
    shutil.copytree(folder, archive)
    folder.rename("earlier")
    shutil.copytree(archive, folder)
    assert project.run("check").status == project.run("check").status == 1
    assert len(checked) == 2


def test_a_read_only_folder_is_harmless(project, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    expected = cold(project.write(FAULTY))
    # Root may write anywhere, so the mode bits would not do.
    monkeypatch.setattr(os, "mkdir", refuse)
    assert project.run("check") == expected
    assert not FOLDER.exists()


def test_two_runs_at_once_are_harmless(project):
    expected = cold(project.write(FAULTY)).out
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: execute(SPECPROOF, "check"), range(2)))
    assert [(run.stdout, run.stderr) for run in runs] == [(expected, "")] * 2
    assert project.run("check").out == expected


def test_git_does_not_see_the_cache(project):
    project.write(SOUND)
    git(".", "init")
    before = git(".", "status", "--short").stdout
    project.run("check")
    assert FOLDER.is_dir()
    assert git(".", "status", "--short").stdout == before


def test_the_cache_can_be_kept_elsewhere_or_not_at_all(project, monkeypatch, tmp_path_factory, checked):
    cold(project.write(SOUND))
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path_factory.mktemp("elsewhere")))
    project.run("check")
    project.run("check")
    assert len(checked) == 2
    assert not FOLDER.exists()


def test_reading_builds_only_plain_data():
    assert decode(encode((Report(), {("a", "b"): [1.5, None, True]}))) == (Report(), {("a", "b"): [1.5, None, True]})
    for name in set(dir(builtins)) - {"list", "tuple", "dict"}:
        with pytest.raises(LookupError):
            decode(json.dumps({name: []}))
