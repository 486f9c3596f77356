import json
from pathlib import Path

import pytest

from tests.programs import git
from tests.samples import FAULTY, RULES, SOUND

CHECK = ("check", "--baseline", "known.json")
UPDATE = (*CHECK, "--update-baseline")
BASELINE = Path("known.json")


def wrong_sum(number):
    return f"It takes {number} × 8 = {number * 8 + 3} slots.\n\n"


def test_only_new_findings_fail(project):
    assert project.write(FAULTY).run(*UPDATE).status == 0
    known = project.run(*CHECK)
    assert known.status == 0
    assert "1 known finding" in known.out
    project.write({"specs/new.md": "`padded = n + tile`\n"})
    assert project.report(*CHECK).alarms == [("mismatch", "padded")]
    assert project.run(*CHECK).status == 1


def test_entries_survive_moved_and_reformatted_lines(project):
    project.write(FAULTY).run(*UPDATE)
    before = BASELINE.read_bytes()
    project.write({name: f"# Moved.\n\n{text}" for name, text in FAULTY.items()})
    assert project.run(*CHECK).status == 0
    project.run(*UPDATE)
    assert BASELINE.read_bytes() == before
    project.write({"models/tiling.py": FAULTY["models/tiling.py"].replace(") + 1", ")+1")})
    assert project.run(*CHECK).status == 0


def test_another_fault_in_the_same_name_is_new(project):
    project.write(FAULTY).run(*UPDATE)
    project.write({"models/tiling.py": FAULTY["models/tiling.py"].replace("+ 1", "+ 2")})
    assert project.run(*CHECK).status == 1


def test_a_further_fault_in_the_same_value_is_shown(project):
    project.write(FAULTY).run(*UPDATE)
    project.write({"models/rounding.py": SOUND["models/rounding.py"].replace("- 1", "- 1 + 64 * (a == 777)")})
    report = project.report(*CHECK)
    assert ("mismatch", "tiles") in report.alarms
    assert project.run(*UPDATE).status == project.run(*CHECK).status == 0


def test_names_comments_and_ranges_are_no_part_of_the_computation(project):
    project.write(FAULTY).run(*UPDATE)
    helper = "def ceil_div(x, y):\n    padded = x + y - 1  # Round up.\n    return padded // y\n"
    project.write({"models/rounding.py": helper, "rules/tiling.yaml": RULES.replace("4096", "8192")})
    assert project.run(*CHECK).status == 0


@pytest.mark.parametrize(
    ("rules", "kind", "body"),
    [
        ("quantities: {y: n}", "undefined", "if n > LIMIT:\n        raise ValueError\n    return n"),
        ("rules: {small: {holds: y < 5}}", "violation", "return n + LIMIT"),
        ("quantities: {y: n}", "mismatch", "return min(n, LIMIT)"),
    ],
)
def test_a_constant_that_a_known_fault_rests_on_is_part_of_it(project, rules, kind, body):
    entry = "code: [{file: a.py, call: f(n), gives: {y: result}}]"
    code = f"from limits import LIMIT\n\ndef f(n):\n    {body}\n"
    project.write({"rules/a.yaml": f"inputs: {{n: 1..99}}\n{rules}\n{entry}\n", "a.py": code})
    project.write({"limits.py": "LIMIT = 90\n"}).run(*UPDATE)
    assert project.run(*CHECK).status == 0
    report = project.write({"limits.py": "LIMIT = 9\n"}).report(*CHECK)
    assert [found for found, _ in report.alarms] == [kind]


def test_a_name_that_joins_the_affected_ones_is_shown(project):
    project.write(FAULTY).run(*UPDATE)
    project.write({"rules/tiling.yaml": RULES.replace("rules:", "  waste: padded - n\nrules:")})
    report = project.report(*CHECK)
    assert [it["affects"] for it in report.of_kind("mismatch")] == [["padded", "waste"]]
    assert "has spread to `waste`" in report["notices"][0]
    project.run(*UPDATE)
    assert project.write(FAULTY).run(*CHECK).status == 0


def test_the_recipe_of_an_entry_is_fixed(project):
    project.write(FAULTY).run(*UPDATE)
    (entry,) = (it for it in json.loads(BASELINE.read_text()).values() if isinstance(it, dict))
    assert (entry["computed"], entry["affects"]) == ("e0b90ceaae786234", ["padded"])


@pytest.mark.parametrize("files", [FAULTY, {"specs/a.md": wrong_sum(4), "models/a.py": ""}])
def test_an_update_from_another_folder_is_refused(project, files):
    project.write(files).run(*UPDATE)
    before = BASELINE.read_bytes()
    run = project.run(*UPDATE, "models")
    assert run.status == 2
    assert "would drop its entries" in run.err
    assert BASELINE.read_bytes() == before


def test_a_second_copy_of_a_known_fault_is_new(project):
    project.write({"a.md": wrong_sum(4)}).run(*UPDATE)
    assert len(project.write({"a.md": wrong_sum(4) * 2}).report(*CHECK).alarms) == 1


def test_an_entry_that_no_longer_occurs_is_reported_until_it_is_dropped(project):
    project.write(FAULTY).run(*UPDATE)
    mended = project.write(SOUND).run(*CHECK)
    assert mended.status == 0
    assert "models/tiling.py: the mismatch tiles in the baseline no longer occurs" in mended.out
    assert "no longer" not in project.run(*UPDATE).out
    assert json.loads(BASELINE.read_text()) == {"specproof": "baseline", "version": 1}


def test_a_run_on_some_rule_files_keeps_the_entries_of_the_others(project):
    project.write({**FAULTY, "rules/other.yaml": "docs: []\ninputs: {x: 1..9}\n"}).run(*UPDATE)
    assert "no longer" not in project.run(*CHECK, "--rules", "rules/other.yaml").out
    project.run(*UPDATE, "--rules", "rules/other.yaml")
    assert project.run(*CHECK).status == 0


@pytest.mark.parametrize(
    ("ours", "theirs", "attributes"), [("a.md", "z.md", ""), ("x.md", "y.md", "known.json merge=union\n")]
)
def test_two_branches_merge(project, ours, theirs, attributes):
    def commit(files):
        project.write(files).run(*UPDATE)
        git(".", "add", ".")
        git(".", "commit", "-m", "Accept findings")

    git(".", "init", "-b", "main")
    commit({"m.md": wrong_sum(4), ".gitattributes": attributes})
    git(".", "switch", "-c", "theirs")
    commit({theirs: wrong_sum(5)})
    git(".", "switch", "main")
    commit({ours: wrong_sum(6)})
    git(".", "merge", "--no-edit", "theirs")
    assert "3 known findings" in project.run(*CHECK).out


def test_an_update_settles_a_merge_conflict(project):
    project.write(FAULTY).run(*UPDATE)
    settled = BASELINE.read_text()
    lines = settled.splitlines()
    BASELINE.write_text("\n".join([*lines[:2], "<<<<<<< HEAD", lines[2], "=======", ">>>>>>> theirs", *lines[3:]]))
    assert "known.json:3: a merge conflict" in project.run(*CHECK).err
    project.run(*UPDATE)
    assert BASELINE.read_text() == settled


def test_a_baseline_saved_on_windows_is_read(project):
    project.write(FAULTY).run(*UPDATE)
    BASELINE.write_text(BASELINE.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert project.run(*CHECK).status == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"notes", "known.json:1: this is not a baseline"),
        (b'{"name": "a package"}', "is not a baseline"),
        (b'{"specproof": "baseline", "version": 2}', "has version 2"),
        (b'{"specproof": "baseline", "a": 1, "version": 1}', "damaged entry"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_any_other_file_is_refused_and_kept(project, content, message):
    BASELINE.write_bytes(content)
    for arguments in (CHECK, UPDATE):
        run = project.run(*arguments)
        assert run.status == 2
        assert message in run.err
    assert BASELINE.read_bytes() == content


def test_a_missing_baseline_says_how_to_make_it(project):
    run = project.run(*CHECK)
    assert run.status == 2
    assert "--update-baseline" in run.err
