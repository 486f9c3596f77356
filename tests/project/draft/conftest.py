import re

import pytest
import yaml


@pytest.fixture
def drafted(project):
    """Drafts the function `f`, and returns what the terminal says and what the rule file holds."""

    def draft_of(source, others=None):
        file = "m.py" if re.search(r"\bdef ", source) else "m.cpp"
        run = project.write({file: source, **(others or {})}).run("init", f"{file}::f")
        assert run.status == 0, run.err
        return run.out, yaml.load((project.root / "rules/f.yaml").read_text("utf-8"), yaml.BaseLoader)

    return draft_of
