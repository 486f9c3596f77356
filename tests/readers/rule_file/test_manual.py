import re

import pytest

from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs/rule-files.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_passes(project, example):
    assert project.check({"rules/a.yaml": example}).alarms == []
