import pytest

from tests.programs import git
from tests.samples import SOUND

CHECK = ("check", "--skip-untracked")
DRAFT = "`tiles = n * tile`\n"


@pytest.fixture
def added(project):
    project.write(SOUND)
    git(".", "init")
    git(".", "add", ".")
    return project


def test_a_draft_counts_only_once_it_is_added(added):
    added.write({"specs/draft.md": DRAFT, "rules/draft.yaml": "unfinished: ["})
    assert added.run(*CHECK).status == 0
    git(".", "add", "specs")
    assert added.run(*CHECK).status == 1


def test_a_named_file_that_the_commit_would_lack_is_an_error(added):
    assert added.run(*CHECK).status == 0
    git(".", "rm", "--cached", "models/tiling.py")
    run = added.run(*CHECK)
    assert run.status == 2
    assert "models/tiling.py" in run.err and "git add" in run.err
    assert added.run("check").status == 0


def test_an_ignored_file_is_read_as_usual(added):
    assert added.write({".gitignore": "generated.md", "specs/generated.md": DRAFT}).run(*CHECK).status == 1


def test_outside_a_repository_nothing_is_left_out(project):
    assert project.write({**SOUND, "specs/draft.md": DRAFT}).run(*CHECK).status == 1
