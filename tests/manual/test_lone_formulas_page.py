"""The example in docs/lone-formulas.md does what the page says."""

import re

from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs" / "lone-formulas.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"`(\S+)`\n```\w+\n(.*?)```", PAGE, re.DOTALL))


def test_the_entry_is_proved(project):
    report = project.check(FILES)
    assert (report.alarms, report.verdicts("mean_mib")) == ([], {"proved"})
