"""Each example in the page on findings is a project that gives the finding shown under it."""

import re

import pytest

from checker.design.findings import Kind
from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs/findings.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", Kind)
def test_each_kind_has_an_example_that_gives_it(project, kind):
    section = PAGE.split(f"\n## {kind}\n")[1].split("\n## ")[0]
    files = dict(re.findall(r"^`(\S+)`\n```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL))
    (headline,) = re.findall(r"^```text\n(.*)\n```", section, re.MULTILINE)
    assert [each["kind"] for each in project.check(files)["findings"]] == [kind]
    assert project.run("check", "--no-cache").out.startswith(headline)
