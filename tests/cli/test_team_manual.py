"""The examples in docs/commands.md and docs/team.md are what the product prints and accepts."""

import re
import shlex
from pathlib import Path

import pytest
import yaml

from tests.programs import CHECKOUT
from tests.samples import CODE, FAULTY, SOUND

COMMANDS, TEAM = ((CHECKOUT / "docs" / name).read_text("utf-8") for name in ("commands.md", "team.md"))


def fences(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page)


def test_the_finding_is_real(project):
    project.write({**SOUND, "models/tiling.py": CODE.replace("ceil_div(n, tile)", "n // tile")})
    assert fences(COMMANDS, "text")[0] in project.run("check").out


def test_the_baseline_is_real(project):
    project.write(FAULTY)
    for line in fences(TEAM, "sh")[0].splitlines():
        assert project.run(*shlex.split(line, comments=True)[1:]).status == 0
    assert Path("specproof-baseline.json").read_text() == fences(TEAM, "json")[0]


def test_every_flag_is_described(project):
    flags = set(re.findall(r"--[a-z-]+", project.run("check", "--help").out))
    assert not [flag for flag in flags if flag not in COMMANDS]


@pytest.mark.parametrize("name", yaml.safe_load((CHECKOUT / "action.yml").read_text())["inputs"])
def test_every_input_of_the_action_is_described(name):
    assert re.search(rf"(?m)^\| [^|]*`{name}`", TEAM)
