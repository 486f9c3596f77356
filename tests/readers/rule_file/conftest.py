import pytest

from checker.design.errors import InvalidProject
from checker.project.load import load_rules, open_project

RULES = "rules/a.yaml"


@pytest.fixture
def load_all(project):
    return lambda files: {design.path: design for design in load_rules(open_project(project.write(files).root))}


@pytest.fixture
def load(load_all):
    return lambda text, files=None: load_all({RULES: text, **(files or {})})[RULES]


@pytest.fixture
def problems(load):
    def problems_of(text, files=None):
        with pytest.raises(InvalidProject) as raised:
            load(text, files)
        return [str(problem) for problem in raised.value.problems]

    return problems_of
