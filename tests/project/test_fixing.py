"""`--fix` rewrites stale figures, and nothing else."""

import json
import re
import shutil

import pytest

from tests.programs import CHECKOUT

RULES = """
docs: [d.md]
inputs:
  rows: 1..65536
constants:
  bw: 1.6 TB/s
  pages: 1250000
  mask: 255
  share: 0.125
  drift: -3
quantities:
  t_copy: {formula: rows * 4096 B / bw, unit: us}
"""


def fixed(project, text, *flags, rules=RULES):
    project.write({"rules/r.yaml": rules} if rules else {})
    file = project.root / "d.md"
    file.write_bytes(text.encode())
    status = project.run("check", "--fix", *flags).status
    return status, file.read_bytes().decode()


@pytest.mark.parametrize(
    ("stale", "right"),
    [
        ("bw = 1,200 GB/s", "bw = 1,600 GB/s"),
        ("bw = 1 TB/s", "bw = 1.6 TB/s"),
        ("bw = **1.20** TB/s", "bw = **1.60** TB/s"),
        ("$bw = 1.2 \\times 10^{12}$", "$bw = 1.6 \\times 10^{12}$"),
        ("pages = 100万", "pages = 125万"),
        ("pages = 1_000_000", "pages = 1_250_000"),
        ("pages = 1.0e6", "pages = 1.3e6"),
        ("带宽 bw ＝ １２００ GB/s。", "带宽 bw ＝ １６００ GB/s。"),
        ("The link has bw = 1,200\nGB/s.", "The link has bw = 1,600\nGB/s."),
        ("mask = 0x7f", "mask = 0xff"),
        ("share = 10.0%", "share = 12.5%"),
        ("drift = 4", "drift = -3"),
        ("drift = -4", "drift = -3"),
        ("At rows = 4100, t_copy = 20.99 us.", "At rows = 4100, t_copy = 10.50 us."),
        ("At rows = 1, t_copy = 5.1 us.", "At rows = 1, t_copy = 0.003 us."),
        ("| rows | t_copy (ns) |\n|--|--|\n| 100 | 100 |\n", "| rows | t_copy (ns) |\n|--|--|\n| 100 | 256 |\n"),
        (
            "\ufeffbw = 2 TB/s\r\n\r\npages = 7, mask = 1\r\n",
            "\ufeffbw = 1.6 TB/s\r\n\r\npages = 1250000, mask = 255\r\n",
        ),
    ],
)
def test_a_figure_keeps_its_style_and_a_second_run_changes_nothing(project, stale, right):
    assert fixed(project, stale) == (1, right)
    assert fixed(project, right) == (0, right)


@pytest.mark.parametrize("text", ["t_copy = rows * 2048 B / bw", "t_copy = 9000 us", "bw = 2 × 600 GB/s"])
def test_what_has_no_single_right_figure_stays(project, text):
    assert fixed(project, text, "--unsafe-fixes") == (1, text)


@pytest.mark.parametrize(
    ("stale", "right"),
    [
        ("6 × 384 MiB = 1.50 GiB", "6 × 384 MiB = 2.25 GiB"),
        ("4096 B / 1024 = 7 KiB", "4096 B / 1024 = 4 KiB"),
        ("100 ms → 140 ms (+25%)", "100 ms → 140 ms (+40%)"),
        ("500 MB → 590 MB (-90 MB)", "500 MB → 590 MB (+90 MB)"),
        ("5 ms - 3 ms = -4 ms", "5 ms - 3 ms = 2 ms"),
        ("30 / 120 = 35%", "30 / 120 = 25%"),
        ("30 / 120 × 100 = 35%", "30 / 120 × 100 = 25%"),
    ],
)
def test_the_result_of_a_bare_sum_needs_unsafe_fixes(project, stale, right):
    assert fixed(project, stale, rules="") == (1, stale)
    assert fixed(project, stale, "--unsafe-fixes", rules="") == (1, right)


def test_a_figure_on_which_two_rule_files_disagree_stays(project):
    project.write({"rules/other.yaml": "docs: [d.md]\nconstants: {bw: 1.2 TB/s}\n"})
    assert fixed(project, "bw = 1.2 TB/s\n\nmask = 1\n") == (1, "bw = 1.2 TB/s\n\nmask = 255\n")
    assert fixed(project, "bw = 9 TB/s\n") == (1, "bw = 9 TB/s\n")


def test_an_issue_is_never_edited(project):
    text = "---\nissue: 1\nstate: closed\n---\n\n## Expected\n\nbw = 1.2 TB/s\n"
    assert fixed(project, text) == (1, text)


def test_a_linked_document_is_edited_where_it_is(project):
    project.write({"rules/r.yaml": RULES, "real/d.md": "mask = 1\n"})
    (project.root / "d.md").symlink_to("real/d.md")
    project.run("check", "--fix")
    assert (project.root / "d.md").is_symlink()
    assert (project.root / "real/d.md").read_text() == "mask = 255\n"


def test_diff_shows_the_edits_and_writes_nothing(project):
    run = project.write({"rules/r.yaml": RULES, "d.md": "mask = 1\n"}).run("check", "--diff")
    assert (run.status, run.out) == (1, "--- a/d.md\n+++ b/d.md\n@@ -1 +1 @@\n-mask = 1\n+mask = 255\n")
    assert sorted(path.name for path in project.root.iterdir()) == ["d.md", "rules"]
    assert (project.root / "d.md").read_text() == "mask = 1\n"


def test_reports_carry_the_fix(project):
    [finding] = project.check({"rules/r.yaml": RULES, "d.md": "So mask = 17.\n"})["findings"]
    assert finding["fix"] == {"path": "d.md", "line": 1, "column": 11, "end_column": 13, "text": "255", "safe": True}
    [result] = json.loads(project.run("check", "--format", "sarif").out)["runs"][0]["results"]
    region = {"startLine": 1, "startColumn": 11, "endColumn": 13}
    assert result["fixes"][0]["artifactChanges"] == [
        {
            "artifactLocation": {"uri": "d.md"},
            "replacements": [{"deletedRegion": region, "insertedContent": {"text": "255"}}],
        }
    ]
    assert "fix: `--fix` writes 255 for 17" in project.run("check").out


@pytest.mark.slow
def test_one_command_follows_a_changed_cache_size_through_the_root_design(project):
    for folder in ("rules", "specs", "models"):
        shutil.copytree(CHECKOUT / folder, project.root / folder)
    for path, old, new in (("rules/chip.yaml", "L2: 128 MiB", "L2: 96 MiB"), ("models/asw.py", "= 128 *", "= 96 *")):
        text = (project.root / path).read_text(encoding="utf-8")
        assert text.count(old) == 1
        (project.root / path).write_text(text.replace(old, new), encoding="utf-8")
    before = {file: file.read_bytes() for file in project.root.glob("*/**/*") if file.is_file()}

    assert project.run("check", "--fix").status == 1

    report = project.report("check")
    assert (report.alarms, report["summary"]["proved"]) == ([], len(report["checks"]))
    [changed] = [file for file, content in before.items() if file.read_bytes() != content]
    assert changed == project.root / "specs/asw.md"
    assert re.sub(rb"\d+", b"", changed.read_bytes()) == re.sub(rb"\d+", b"", before[changed])
    text = changed.read_text(encoding="utf-8")
    assert "| `L2` | 96 MiB |" in text
    assert "| 1 | 8192 | 128 MiB | 6144 | 17 | 2 | 167.77 | 20.97 | 675.84 |" in text


GRID = "+------+-------+\n| rows | size  |\n+======+=======+\n| 4096 |{}|\n+------+-------+\n"
SIZES = "inputs: {rows: 1..4096}\nquantities: {size: rows / 16}\n"


def test_a_grid_table_keeps_its_columns(project):
    project.write({"rules/r.yaml": SIZES, "specs/a.rst": GRID.format(" 9     ")})
    project.run("check", "--fix")
    assert (project.root / "specs/a.rst").read_text() == GRID.format(" 256   ")


def test_a_figure_that_cannot_be_rewritten_in_place_is_left(project):
    files = {"specs/a.rst": GRID.format("      9"), "specs/b.md": "At rows = 4096, size = 1_28.\n"}
    project.write({"rules/r.yaml": SIZES, **files})
    project.run("check", "--fix")
    assert {path: (project.root / path).read_text() for path in files} == files


@pytest.mark.parametrize("text", ["864 × 7 = 9 TB", "With bw = 1.2 TB/s, rows = 4100 gives t_copy = 14 us."])
def test_a_figure_that_may_mean_something_else_is_left(project, text):
    assert fixed(project, text, "--unsafe-fixes")[1] == text
