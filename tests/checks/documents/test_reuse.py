import pytest

from checker.checks import run as checks
from checker.checks.documents import run as documents
from checker.checks.undecided_searches import note_if_undecided
from checker.prover.verdict import UNKNOWN
from tests.samples import FAULTY, RULES, SOUND

MORE = {"specs/a.md": "`tiles = ceil(n / tile)`\n", "specs/b.md": "`tiles = floor(n / tile)`\n"}


@pytest.fixture
def rechecked(monkeypatch):
    """The documents that were read, and "model" if the rules and code were checked."""
    seen, read, check_model = [], documents.read_documents, checks._check_model

    def read_watched(design, sources):
        seen.extend(entry.path for entry in design.documents)
        return read(design, sources)

    monkeypatch.setattr(documents, "read_documents", read_watched)
    monkeypatch.setattr(checks, "_check_model", lambda model: seen.append("model") or check_model(model))
    return seen


def after(project, rechecked, files, edit):
    """What the edit has checked again. The report must change, and be that of a run with no cache."""
    before = project.write(files).report("check")
    rechecked.clear()
    warm = project.write(edit).report("check")
    seen = list(rechecked)
    assert before != warm == project.check()
    return seen


@pytest.mark.parametrize("files", [SOUND, FAULTY])
def test_editing_one_document_rechecks_that_document_only(project, rechecked, files):
    assert after(project, rechecked, files | MORE, {"specs/a.md": "`tiles = n + tile`\n"}) == ["specs/a.md"]


def test_editing_code_rechecks_only_the_documents_with_findings(project, rechecked):
    edit = {"models/tiling.py": FAULTY["models/tiling.py"]}
    assert after(project, rechecked, SOUND | MORE, edit) == ["model", "specs/b.md"]


def test_a_document_is_rechecked_when_the_code_that_defines_its_quantity_changes(project, rechecked):
    files = {
        "rules/a.yaml": """
            inputs: {n: 1..9}
            quantities: {size: {}}
            code: [{file: a.py, call: f(n), gives: {size: result}}]
            """,
        "a.py": "def f(n):\n    return 2 * n\n",
        "specs/a.md": "`size = 2 * n`\n",
    }
    assert after(project, rechecked, files, {"a.py": "def f(n):\n    return 3 * n\n"}) == ["model", "specs/a.md"]


def test_a_document_is_rechecked_when_the_document_that_defines_its_quantity_changes(project, rechecked):
    files = {
        "rules/a.yaml": "inputs: {n: 1..9}\nquantities: {size: {}}\n",
        "specs/a.md": "`size = 2 * n`\n",
        "specs/b.md": "`size = n + n`\n",
    }
    assert after(project, rechecked, files, {"specs/a.md": "`size = 3 * n`\n"}) == ["specs/a.md", "specs/b.md"]


def test_an_issue_marks_the_recalled_finding_in_the_code_once(project, rechecked):
    issue = "---\nissue: 4\ntitle: Lost tile\nstate: closed\n---\nThe code has `tiles = floor(n / tile)`.\n"
    files = SOUND | {
        "models/rounding.py": "def ceil_div(a, b):\n    return a // b\n",
        "rules/tiling.yaml": RULES.replace("specs/*.md", "specs/*.md, issues/*.md"),
        "issues/4.md": issue,
    }
    assert after(project, rechecked, files, {"specs/tiling.md": "No formula.\n"}) == ["specs/tiling.md", "issues/4.md"]
    assert project.report("check").of_kind("regression")
    assert after(project, rechecked, {}, {"issues/4.md": "Gone.\n"}) == ["issues/4.md"]


def test_an_undecided_search_in_the_code_still_weakens_an_edited_document(project, rechecked, monkeypatch):
    check_model = checks._check_model

    def undecided(model):
        note_if_undecided(model, UNKNOWN, ["tiles"])
        note_if_undecided(model, UNKNOWN, ["tiles"], model.readings[0])
        return check_model(model)

    monkeypatch.setattr(checks, "_check_model", undecided)
    assert after(project, rechecked, SOUND | MORE, {"specs/a.md": "# Moved\n\n" + MORE["specs/a.md"]}) == ["specs/a.md"]
    assert project.report("check").verdicts("tiles", "specs/a.md") == {"unknown"}
