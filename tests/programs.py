"""Other programs that tests run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
SPECPROOF = str(Path(sys.executable).with_name("specproof"))


def require(name):
    """The program's path. Without it a test is skipped, except in CI, where nothing may be."""
    path = shutil.which(name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def execute(*command, cwd=None, check=False, **variables):
    """Run a program apart from the user's git settings, and from any repository whose hook started the tests."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "SPECPROOF_"))}
    environment = {**inherited, "GIT_CONFIG_GLOBAL": os.devnull, **{name: str(it) for name, it in variables.items()}}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=900)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def git(folder, *arguments, check=True, **variables):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    return execute("git", *author, *arguments, cwd=folder, check=check, **variables)
