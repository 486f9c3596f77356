import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def copy_of(project):
    """Copies a project of this repository, such as `examples/topk-route-gap` or `.`, into the scratch folder."""

    def copy(folder):
        for part in ("rules", "specs", "models"):
            if (ROOT / folder / part).is_dir():
                shutil.copytree(ROOT / folder / part, project.root / part)
        return project

    return copy


@pytest.fixture
def compiler():
    if shutil.which("g++") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("g++ is not on PATH")
