import pytest


@pytest.fixture
def check(project):
    """Checks one rule file, and the Python in `models/m.py` if there is any."""

    def run(rules, code=None, **others):
        files = {"rules/r.yaml": rules, **({"models/m.py": code} if code else {})}
        return project.check(files | {f"rules/{name}.yaml": text for name, text in others.items()})

    return run


@pytest.fixture
def lines():
    """The lines of one file among a finding's locations."""

    def of(finding, path="rules/r.yaml"):
        return [place["line"] for place in finding["locations"] if place["path"] == path]

    return of
