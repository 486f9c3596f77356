"""What GitHub Actions and code scanning make of our output."""

import json
import re
from dataclasses import replace
from importlib import import_module
from urllib.parse import unquote

import pytest

from checker.cli.options import FORMATS
from checker.design.findings import Report, Severity
from checker.reports.harmless import harmless
from checker.reports.setting import Setting
from tests.programs import git
from tests.samples import FAULTY, RULES, SOUND


def render(form, report):
    return import_module(f"checker.reports.{form}").render(report, Setting())


def commands(log):
    """The lines that a runner would obey, apart from our own annotations."""
    lines = [line for line in log.splitlines() if not re.match(r"::\w+ (file=[^:]*,)?title=specproof", line)]
    return [line for line in lines if re.search(r"^\s*::|##(vso)?\[", line)]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "text", ["x // ##[error]y", "::error::y", " ::Stop-Commands::y", "x\n::warning a=b::y", "##vso[a]"]
)
def test_no_report_gives_a_command(form, text, report_of):
    assert commands(render(form, report_of(text))) == []


def test_json_and_cpp_names_keep_their_text(report_of):
    assert json.loads(render("json", report_of("##[error]")))["findings"][0]["cause"] == "##[error]"
    assert harmless("::std::size(a[0])") == "::std::size(a[0])"


@pytest.mark.parametrize(
    "command",
    [
        *(f"check --format {form}" for form in FORMATS),
        *(f"derive cost --format {form}" for form in ("text", "latex", "markdown", "python", "json")),
        *(f"graph --format {form}" for form in ("mermaid", "dot", "json")),
        *(f"statements --format {form}" for form in ("text", "json")),
        "check --rules bad/*.yaml",
    ],
)
def test_no_command_of_ours_gives_one(project, command):
    files = {
        "rules/##[error].yaml": """
            inputs: {n: 1..9, mode: ["##[error]a", b]}
            quantities: {cost: 'n if mode == "##[error]a" else 2 * n'}
            code: [{file: m.py, call: "f(n, mode)", gives: {cost: result}}]
        """,
        "m.py": "def f(n, mode):\n    return 2 * n  # ##[error]b",
        "specs/##[error].md": "If mode = '##[error]a', cost = 3 * n.",
        "bad/##[error].yaml": "'##[error]c': 1",
    }
    run = project.write(files).run(*command.split())
    assert "error" in run.out + run.err
    assert (run.status == 2) == ("bad" in command), run.err
    assert commands(run.out + run.err) == []


@pytest.mark.parametrize(
    ("errors", "notes", "more"),
    [(10, 10, None), (13, 0, "3 more errors"), (11, 10, "1 more error, 1 more note"), (0, 11, "2 more notes")],
)
def test_annotations_past_the_limit_are_counted(report, errors, notes, more):
    error = report.findings[1]
    findings = [error] * errors + [replace(error, severity=Severity.NOTE)] * notes
    lines = render("github", Report(findings, report.checks)).splitlines()
    assert len(lines) == errors + notes + bool(more)
    assert not more or (lines[0].startswith("::notice") and lines[0].endswith(f"log has {more}."))


def test_alerts_are_told_apart_and_known_again_after_their_lines_move(report):
    def hashes(*findings):
        results = json.loads(render("sarif", Report(list(findings))))["runs"][0]["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

    jump = report.findings[0]
    moved = replace(jump, sides=(replace(jump.sides[0], at=jump.sides[0].at._replace(line=70)),))
    assert hashes(jump) == hashes(moved)
    assert len(set(hashes(jump, replace(jump, subject="another")))) == 2


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_diff_points_only_at_files_of_the_work_tree(project, is_deleted):
    other = "inputs: {k: 1..9}\nquantities: {one: {}}\ncode: [{file: k.py, call: f(k), gives: {one: result}}]"
    project.write({**SOUND, "rules/other.yaml": other, "k.py": "def f(k): return k + 1"})
    for command in (["init"], ["add", "."], ["commit", "-m", "Before"]):
        git(project.root, *command)
    project.write({**FAULTY, "rules/tiling.yaml": RULES.replace("      padded: result\n", "")})
    if is_deleted:
        (project.root / "rules/other.yaml").unlink()
    sarif = project.run("diff", "HEAD", "--format", "sarif").out
    results = json.loads(sarif)["runs"][0]["results"]
    assert [len(result["locations"]) for result in results] == [1] * (2 + is_deleted)
    assert "HEAD:models/tiling.py:4" in results[0]["message"]["text"]
    annotated = re.findall("file=([^,]*)", project.run("diff", "HEAD", "--format", "github").out)
    assert len(annotated) == len(results)
    assert all((project.root / unquote(path)).is_file() for path in [*re.findall('"uri": "(.*)"', sarif), *annotated])
