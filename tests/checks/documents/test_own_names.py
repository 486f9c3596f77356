"""A document's own names in a whole run: with fixes, with several designs, and in the count of what was skipped."""

STALE = "- rows = 16\n- width = 4\n\n`size = rows * width`, so size = {}.\n\n`both = 2 * size = {}` bytes.\n"
TILES = "inputs: {rows: 1..64}\nquantities: {size: rows * 4}\n"
OTHER = "inputs: {depth: 1..8}\nquantities: {twice: 2 * depth}\n"


def test_one_fix_brings_every_result_up_to_date(project):
    project.write({"README.md": STALE.format(32, 64)})
    project.run("check", "--fix")
    assert (project.root / "README.md").read_text() == STALE.format(64, 128)
    assert project.check()["findings"] == []


def test_the_result_of_a_sum_is_safe_to_fix_if_the_definitions_bear_it_out(project):
    (finding,) = project.check({"README.md": "rows = 8, so size = rows * 4 = 8 * 4 = 36.\n"})["findings"]
    assert (finding["fix"]["text"], finding["fix"]["safe"]) == ("32", True)


def test_one_design_s_names_are_not_the_document_s_own_to_another(project):
    text = "`size = rows * 8`\n\nWith rows = 2, size = 8.\n\n`area = w * w`. With w = 3, area = 10.\n"
    report = project.check({"rules/a.yaml": OTHER, "rules/b.yaml": TILES, "specs/doc.md": text})
    assert [(it["kind"], it["subject"]) for it in report["findings"]] == [("mismatch", "size"), ("arithmetic", "area")]


def test_skipped_statements_are_counted_and_listed_with_their_reasons(project):
    text = "size = rows * 4\n\nIs size = rows * 5?\n\nIdeally, size = rows.\n\n$$rows + 1$$\n\nThe size is 12.\n"
    report = project.check({"rules/r.yaml": TILES, "specs/doc.md": text})
    assert [it["line"] for it in report["skipped"]] == [3, 5, 7, 9]
    assert "4 statements with a declared name were skipped" in project.run("check").out
    listed = {it["line"]: it["note"] for it in project.report("statements")["statements"]}
    assert all(it["reason"] and listed[it["line"]] for it in report["skipped"])


def test_a_step_is_listed_and_its_formulas_are_not_skipped(project):
    report = project.check({"rules/r.yaml": TILES, "specs/doc.md": "`2 * rows > 8` simplifies to `rows > 4`.\n"})
    assert "skipped" not in report
    assert [it["kind"] for it in project.report("statements")["statements"]] == ["step"]
