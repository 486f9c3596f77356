"""The example in docs/stand-ins.md does what the page says."""

import re

from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs" / "stand-ins.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"`(\S+)`\n```\w+\n(.*?)```", PAGE, re.DOTALL))


def test_the_entry_is_proved(project):
    report = project.check(FILES)
    assert (report.alarms, report.verdicts("cache")) == ([], {"proved"})
