"""What users stored with release 0.1.0 still opens whole.

That release wrote `report.json` and `baseline.json` in tests/released/, for the project beside them. Never edit them.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.programs import CHECKOUT

RELEASED = CHECKOUT / "tests/released"
CHECK = ("check", "--baseline", "baseline.json")


@pytest.fixture
def released(project):
    shutil.copytree(RELEASED / "project", ".", dirs_exist_ok=True)
    shutil.copy(RELEASED / "baseline.json", ".")
    return project


def edit(path, old, new):
    file = Path(path)
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_the_rule_files_give_the_same_findings_and_rows_with_the_same_fields(released):
    then, now = json.loads((RELEASED / "report.json").read_text("utf-8")), released.report("check")
    assert (now["version"], now["summary"]) == (then["version"], then["summary"])
    for part, identity in (("findings", ("kind", "severity")), ("checks", ("path", "against", "verdict"))):
        before, after = (
            sorted(report[part], key=lambda it: [it[key] for key in ("design", "subject", *identity)])
            for report in (then, now)
        )
        for old, new in zip(before, after, strict=True):
            assert all(old[key] == new[key] for key in ("design", "subject", *identity))
            assert {key: type(value) for key, value in old.items()} == {key: type(new.get(key)) for key in old}


def test_the_baseline_hides_all_that_it_hid(released):
    report = released.report(*CHECK)
    assert report.alarms == []
    assert "15 known findings" in report["notices"][0]
    assert not any("no longer occurs" in notice for notice in report["notices"])


def test_the_baseline_hides_no_new_finding(released):
    edit("models/traffic.py", "rows // BLOCK", "rows // BLOCK - 1")
    edit("specs/traffic.md", "L2 = 96", "L2 = 64")
    assert {("mismatch", "blocks"), ("mismatch", "L2")} <= set(released.report(*CHECK).alarms)


def test_an_entry_is_kept_when_its_line_becomes_a_later_side_of_the_finding(released):
    released.write({"models/traffic.py": "def plan(rows):\n    blocks = rows // 32\n    return blocks * 32\n"})
    released.run(*CHECK, "--update-baseline")
    entries = json.loads(Path("baseline.json").read_text("utf-8"))
    for entry in entries.values():
        if isinstance(entry, dict):
            del entry["computed"]
    Path("baseline.json").write_text(json.dumps(entries))
    edit("models/traffic.py", "    blocks =", "    rows = rows - 16\n    blocks =")
    unhidden = released.report("check").of_kind("mismatch")
    (blocks,) = (it for it in unhidden if it["subject"] == "blocks")
    assert [side["line"] for side in blocks["sides"] if side["path"] == "models/traffic.py"] == [2, 3]
    assert ("mismatch", "blocks") not in released.report(*CHECK).alarms


def test_an_update_completes_the_entries(released):
    released.run(*CHECK, "--update-baseline")
    assert released.report(*CHECK)["notices"] == ["Not shown: 15 known findings in the baseline baseline.json."]
    edit("models/traffic.py", "BLOCK = 32", "BLOCK = 64")
    assert ("mismatch", "blocks") in released.report(*CHECK).alarms
