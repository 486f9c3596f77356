import pytest

from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.project.load import rule_paths

FILES = dict.fromkeys(["rules/a.yaml", "rules/b.yml", "design/c.yaml", "design/deep/d.yaml"], "")


@pytest.mark.parametrize(
    ("settings", "globs", "paths"),
    [
        ("", [], ["rules/a.yaml", "rules/b.yml"]),
        ("this is = not TOML [", [], ["rules/a.yaml", "rules/b.yml"]),
        ('[tool.specproof]\nrules = ["design/**/*.yaml"]', [], ["design/c.yaml", "design/deep/d.yaml"]),
        ('\ufeff[tool]\r\nspecproof.rules = "design/*.yaml"', [], ["design/c.yaml"]),
        ('tool = {specproof = {rules = ["design/*.yaml"]}}', [], ["design/c.yaml"]),
        ('[tool.specproof]\nrules = ["design/*.yaml"]', ["./rules/a.yaml", "rules/a*"], ["rules/a.yaml"]),
    ],
)
def test_the_flag_wins_over_the_settings_and_those_over_the_default(project, settings, globs, paths):
    project.write({**FILES, "pyproject.toml": settings})
    assert rule_paths(RunContext(project.root), globs) == paths


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('rule = ["design/*.yaml"]', "unknown key `rule`"),
        ("rules = [1]", "must be a list"),
        ("rules = []", "must be a list"),
        ('rules = ["gone/*.yaml"]', "matches no file"),
        ("rules = [design]", "not valid TOML"),
    ],
)
def test_bad_settings_are_located(project, line, message):
    project.write({**FILES, "pyproject.toml": f"[project]\n[tool.specproof]\n{line}\n"})
    with pytest.raises(InvalidProject, match=f"pyproject.toml:3: .*{message}"):
        rule_paths(RunContext(project.root))
