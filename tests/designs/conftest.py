import shutil

import pytest

from tests.programs import CHECKOUT, require


@pytest.fixture
def copy_of(project):
    """Copies a project of this repository, such as `examples/topk-route-gap` or `.`, into the scratch folder."""

    def copy(folder):
        for part in ("rules", "specs", "models"):
            if (CHECKOUT / folder / part).is_dir():
                shutil.copytree(CHECKOUT / folder / part, project.root / part)
        return project

    return copy


@pytest.fixture
def compiler():
    return require("g++")
