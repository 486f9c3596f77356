"""The examples that open the pages on documents and on code do what those pages say."""

import re

from tests.programs import CHECKOUT

DOCUMENTS, CODE = ((CHECKOUT / "docs" / name).read_text("utf-8") for name in ("documents.md", "code.md"))


def files_in(page):
    return dict(re.findall(r"(?ms)^`(\S+)`\n```\w+\n(.*?)^```", page))


def test_the_first_document(project):
    report = project.check(files_in(DOCUMENTS))
    assert [each["kind"] for each in report["findings"]] == ["arithmetic"]
    assert report["summary"]["proved"] == 1
    assert re.search(r"(?ms)^```text\n(.*?)^```", DOCUMENTS)[1] in project.run("statements").out


def test_the_documents_that_check_themselves(project):
    page = (CHECKOUT / "docs" / "own-names.md").read_text("utf-8")
    stale, step = project.check(files_in(page))["findings"]
    assert f"```text\n{stale['message']}\n```" in page
    assert (stale["fix"]["text"], stale["fix"]["safe"], step["kind"]) == ("49152", True, "mismatch")


def test_the_first_entry_is_proved(project):
    report = project.check(files_in(CODE))
    assert (report["findings"], report["summary"]["proved"]) == ([], 2)


def test_the_first_entry_needs_its_given(project):
    given = "    given:\n      get_world_size(): tp\n"
    report = project.check({name: text.replace(given, "") for name, text in files_in(CODE).items()})
    assert {(each["kind"], each["severity"]) for each in report["findings"]} == {("unchecked", "error")}
    assert report["summary"]["proved"] == 0
