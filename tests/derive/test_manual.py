"""The examples in the manual's pages on `derive`, `graph` and the API."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def fences(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / "docs" / page).read_text(encoding="utf-8"))


@pytest.fixture
def checkout(project):
    for folder in ("rules", "specs", "models", "examples"):
        shutil.copytree(ROOT / folder, project.root / folder, ignore=shutil.ignore_patterns(".*"))
    return project


@pytest.mark.parametrize("example", fences("derive.md", "console"), ids=lambda it: it.split("\n")[0])
def test_each_command_prints_what_is_shown(checkout, example):
    command, shown = example.split("\n", 1)
    run = checkout.run(*shlex.split(command)[2:])
    assert run.status == 0, run.err
    assert re.fullmatch(".*".join(map(re.escape, shown.split("…\n"))), run.out, re.DOTALL), run.out


def test_the_api_session(checkout):
    session = "".join(fences("api.md", "pycon"))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, "api.md", None, 0))
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_test_for_a_users_suite(project, derive):
    module = {}
    exec(fences("api.md", "python")[0], module)
    module["test_design"]()
    project.write({"specs/a.md": "`blocks = floor(rows / 128)`\n"})
    with pytest.raises(AssertionError, match="mismatch"):
        module["test_design"]()
