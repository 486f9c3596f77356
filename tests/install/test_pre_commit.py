"""The hook, under the real pre-commit."""

from pathlib import Path

import pytest
import yaml

from tests.programs import CHECKOUT, execute, git, require
from tests.samples import FAULTY, SOUND

pytestmark = pytest.mark.slow


@pytest.fixture
def hooked(project, tmp_path_factory, monkeypatch):
    def install(settings):
        monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
        project.write({".pre-commit-config.yaml": settings})
        git(".", "init")
        execute(require("pre-commit"), "install", check=True)

    return install


def commit(*arguments):
    done = git(".", "commit", "-m", "Change", *arguments, check=False)
    return done.returncode == 0, done.stdout + done.stderr


def test_a_team_uses_the_hook(project, repository, hooked):
    hooked(f"repos: [{{repo: '{repository.as_uri()}', rev: v0.1.0, hooks: [{{id: specproof}}]}}]")
    project.write(FAULTY)
    git(".", "add", ".")
    accepted, said = commit()
    assert not accepted
    assert "--> models/tiling.py:4" in said and "tiles = ceil_div(n, tile) + 1" in said and "cause:" in said

    project.write(SOUND)
    assert not commit()[0], "a fix that is not staged is not in the commit"
    project.write({"specs/draft.md": "`tiles = n * tile`\n"})
    accepted, said = commit("--all")
    assert accepted, said
    assert git(".", "status", "--short").stdout == "?? specs/draft.md\n"

    for removal in (["rm"], ["rm", "--cached"]):
        git(".", *removal, "models/tiling.py")
        accepted, said = commit()
        assert not accepted and "models/tiling.py" in said
        git(".", "restore", "--source=HEAD", "--staged", "--worktree", "models")

    hook = "{id: specproof-scan, args: [--fix, --unsafe-fixes]}"
    project.write(
        {".pre-commit-config.yaml": f"repos: [{{repo: '{repository.as_uri()}', rev: v0.1.0, hooks: [{hook}]}}]"}
    )
    git(project.write({"notes.md": "12 × 4 = 50\n", "pool.py": "POOL = 96 * 1024  # 64 KB\n"}).root, "add", ".")
    assert not commit()[0] and Path("notes.md").read_text("utf-8") == "12 × 4 = 48\n"
    accepted, said = commit("--all")
    assert accepted and "`POOL`" in said


def test_the_diff_hook_stops_a_change_and_passes_a_refactor(project, hooked):
    (hook,) = (
        it for it in yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text()) if it["id"] == "specproof-diff"
    )
    hook |= {"language": "system", "entry": hook["entry"].replace("specproof", require("specproof"), 1)}
    hooked(yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]}))
    git(project.write({"cost.py": "def size(n):\n    return n * 4\n"}).root, "add", ".")
    assert commit()[0], "the first commit has nothing to be compared with"
    project.write({"cost.py": "def size(n):\n    return n * 8\n"})
    accepted, said = commit("--all")
    assert not accepted and "`size` changed" in said
    project.write({"cost.py": "def size(n):\n    return n << 2\n"})
    accepted, said = commit("--all")
    assert accepted and "1 proved" in said


def test_this_repository_uses_the_hook(project, hooked):
    hooked((CHECKOUT / ".pre-commit-config.yaml").read_text())
    git(project.write(FAULTY).root, "add", ".")
    Path(".venv").symlink_to(Path(require("specproof")).parent.parent)
    accepted, said = commit()
    assert not accepted and "error[mismatch]" in said
    project.write(SOUND)
    assert commit("--all")[0]
