"""reStructuredText is read as Markdown is, at the lines and columns of its own file."""

import pytest

RULES = """
    docs: [d.rst]
    inputs: {n: 1..100, w: 1..8}
    quantities:
      size: n * w + 4
"""


def places(report):
    return [(it["kind"], it["locations"][0]["line"]) for it in report["findings"]]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Title\n=====\n\nSo ``size = {}``.\n", 4),
        ("So :math:`size = {}`.\n", 1),
        ("It is\n\n.. math::\n\n   size = {}\n", 5),
        (".. math::\n   :label: eq1\n\n   size = {}\n", 4),
        ("It is::\n\n   size = {}\n", 3),
        (".. code-block:: text\n   :caption: sizes\n\n   size = {}\n", 4),
        (".. note::\n\n   Mind that\n   size = {}.\n", 4),
        (".. versionadded:: 2.0\n\n   size = {}\n", 3),
        ("- one\n- two:\n\n  - size = {}\n", 4),
        ("====  =========\nName  Formula\n====  =========\nsize  {}\n====  =========\n", 4),
        (".. list-table::\n   :header-rows: 1\n\n   * - Name\n     - Formula\n   * - size\n     - {}\n", 6),
        ("\ufeffTitle\r\n=====\r\n\r\n\tsize = {}\r\n", 4),
    ],
)
def test_a_formula_is_found_on_its_line(project, text, line):
    project.write({"rules/r.yaml": RULES})
    (project.root / "d.rst").write_bytes(text.format("n * w + 4").encode())
    report = project.check()
    assert (report["findings"], report.verdicts("size", "d.rst")) == ([], {"proved"})
    (project.root / "d.rst").write_bytes(text.format("n * w + 5").encode())
    assert places(project.check()) == [("mismatch", line)]


@pytest.mark.parametrize(
    "text",
    [
        ".. code-block:: python\n\n   size = n + 1\n",
        ">>> size = n + 1\n",
        ".. size = n + 1\n",
        "Run::\n\n   import m\n   size = n + 1\n",
        ".. specproof: ignore\n\nsize = n + 1\n",
        ".. testcode::\n\n   size = n + 1\n",
    ],
)
def test_programs_and_comments_claim_nothing(project, text):
    assert project.check({"rules/r.yaml": RULES, "d.rst": text}).of_kind("mismatch") == []


@pytest.mark.parametrize(
    "directive",
    [".. include:: {}", ".. raw:: html\n   :file: {}", ".. csv-table::\n   :file: {}", ".. literalinclude:: {}"],
)
def test_no_directive_reads_another_file(project, tmp_path_factory, directive):
    outside = tmp_path_factory.mktemp("outside") / "secret.txt"
    outside.write_text("2 * 3 = 7\n")
    report = project.check({"d.rst": f"{directive.format(outside)}\n\n4 * 5 = 20\n"})
    assert (report["findings"], len(report["checks"])) == ([], 1)


def test_a_section_can_be_listed(project):
    text = "Old\n===\n\nsize = n\n\nNew\n===\n\nsize = n * w + 4\n"
    report = project.check({"rules/r.yaml": RULES.replace("d.rst", '"d.rst#new"'), "d.rst": text})
    assert (report["findings"], report.verdicts("size", "d.rst")) == ([], {"proved"})


def test_a_figure_is_fixed_in_place(project):
    project.write({"rules/r.yaml": RULES, "d.rst": "- At n = 10 and w = 2, ``size = 25``.\n"})
    project.run("check", "--fix")
    assert (project.root / "d.rst").read_text() == "- At n = 10 and w = 2, ``size = 24``.\n"


def test_specs_are_read_by_default(project):
    rules = RULES.replace("docs: [d.rst]", "")
    assert places(project.check({"rules/r.yaml": rules, "specs/d.rst": "size = n\n"})) == [("mismatch", 1)]
