import os
import re
import subprocess

import pytest


@pytest.fixture
def git(project, monkeypatch):
    """Makes the scratch project a repository, whatever the user's settings and whichever hook runs the tests."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)

    def run(*args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.run(["git", *identity, *args], cwd=project.root, check=True, capture_output=True).stdout

    run("init", "-q")
    return run


@pytest.fixture
def commit(project, git):
    def run(files=None):
        project.write(files or {})
        git("add", ".")
        git("commit", "-qm", "before")

    return run


@pytest.fixture
def diff(project, commit):
    def run(before, after):
        commit(before)
        return project.write(after).report("diff", "HEAD")

    return run


@pytest.fixture
def review(diff):
    """Reviews files in which `«old¦new»` marks what the commit changes."""

    def run(files):
        return diff(
            *({path: re.sub("«(.*?)¦(.*?)»", side, it) for path, it in files.items()} for side in (r"\1", r"\2"))
        )

    return run
