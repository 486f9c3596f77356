"""Every example on the page about arithmetic does what the page says."""

import re

import pytest

from checker.checks.documents.run import check_plain_arithmetic
from checker.design.context import RunContext
from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs/arithmetic.md").read_text("utf-8")
DOCUMENTS = re.findall(r"(?ms)^```markdown\n(.*?)^```$.*?^```text\n(.*?)^```$", PAGE)
OUTCOMES = {"Right": (["proved"], []), "A note": ([], ["note"]), "Not reported": ([], [])}
EXAMPLES = [
    (example, outcome)
    for outcome, rows in re.findall(rf"(?m)\| ({'|'.join(OUTCOMES)}) \|\n((?:\|.*\n)+)", PAGE)
    for row in rows.splitlines()
    for example in re.findall("`(.*?)`", row.split("|")[2])
]


@pytest.mark.parametrize(("document", "shown"), DOCUMENTS)
def test_a_document_gives_the_errors_that_are_shown(project, document, shown):
    out = project.write({"README.md": document}).run("check").out
    assert re.findall(r"(?m)^error.*", out) == shown.splitlines()


@pytest.mark.parametrize(
    ("document", "results"), [(DOCUMENTS[0], "720 640 35% 25% 6.20 5.00"), (DOCUMENTS[1], "5.75 7.75")]
)
def test_unsafe_fixes_rewrite_only_the_results(project, document, results):
    file, text = project.write({"README.md": document[0]}).root / "README.md", document[0]
    project.run("check", "--fix")
    assert file.read_text("utf-8") == text
    project.run("check", "--fix", "--unsafe-fixes")
    for stale, right in zip(results.split()[::2], results.split()[1::2], strict=True):
        text = text.replace(stale, right)
    assert file.read_text("utf-8") == text
    assert project.run("check").status == 0


@pytest.mark.parametrize(("example", "outcome"), EXAMPLES)
def test_an_example_in_a_table(tmp_path, example, outcome):
    (tmp_path / "doc.md").write_text(example, encoding="utf-8")
    report = check_plain_arithmetic(["doc.md"], RunContext(tmp_path))
    assert ([it.verdict for it in report.checks], [it.severity for it in report.findings]) == OUTCOMES[outcome]
