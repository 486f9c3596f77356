import shutil

import pytest

from tests.programs import CHECKOUT, git

SHIPPED = ("checker", "pyproject.toml", "README.md", ".gitignore", ".pre-commit-hooks.yaml")


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The product as it stands in the work tree, committed in a repository outside the checkout."""
    folder = tmp_path_factory.mktemp("specproof")
    for name in SHIPPED:
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, folder / name)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Release")
    git(folder, "tag", "v0.1.0")
    return folder
