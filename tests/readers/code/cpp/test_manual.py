"""The example in docs/cpp.md does what the page says."""

import re

from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs" / "cpp.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"```\w+\n(?://|#) (\S+)\n(.*?)```", PAGE, re.DOTALL))


def test_the_first_entry_is_proved(project):
    report = project.check(FILES)
    assert (report.alarms, report.verdicts("tiles"), report.verdicts("used")) == ([], {"proved"}, {"proved"})


def test_a_wider_range_overflows(project):
    report = project.check({name: text.replace("1..2^20", "1..2^32 - 1") for name, text in FILES.items()})
    (finding,) = report["findings"]
    line = FILES["models/tiling.cpp"].splitlines()[finding["locations"][0]["line"] - 1]
    assert (finding["kind"], line.split()[0]) == ("overflow", "tiles_")
