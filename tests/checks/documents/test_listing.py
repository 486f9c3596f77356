"""`specproof statements`."""

import json

TEXT = """
If S_in ≤ L2, gm_bytes = B S_in.

At N = 4096 → n_cnt = 24. D = L2/S, where S = K·dt.

D = f(L2), and 2 × 3 = 6.

<!-- specproof: ignore -->
tile = 128
"""


def test_text_shows_each_statement_and_its_reading(gemm):
    answer = gemm(TEXT).run("statements")
    assert answer.status == 0
    assert answer.out.splitlines() == [
        "specs/doc.md:1: condition: S_in ≤ L2",
        "specs/doc.md:1: formula: gm_bytes = B S_in",
        "    read as: gm_bytes = B·s_in",
        "    if: S_in ≤ L2",
        "specs/doc.md:3: setting: N = 4096",
        "specs/doc.md:3: example: n_cnt = 24",
        "    at: N = 4096",
        "specs/doc.md:3: formula: D = L2/S",
        "    read as: D = L2/(K·dt)",
        "specs/doc.md:3: helper: S = K·dt",
        "specs/doc.md:5: unreadable: D = f(L2)",
        "    note: unknown function `f`",
        "specs/doc.md:5: sum: 2 × 3 = 6",
        "    read as: 2·3 = 6",
        "specs/doc.md:8: skipped: tile = 128",
        "    note: ignored",
        "Read: condition 1, example 1, formula 2, helper 1, setting 1, skipped 1, sum 1, unreadable 1.",
    ]


def test_json_lists_the_sums_of_a_project_with_no_rule_file(project):
    listing = json.loads(project.write({"a.md": "So 2 + 2 = 5."}).run("statements", "--format", "json").out)
    assert [(it["path"], it["line"], it["kind"], it["text"]) for it in listing["statements"]] == [
        ("a.md", 1, "sum", "2 + 2 = 5")
    ]


def test_an_empty_project_says_so(project):
    assert project.run("statements").out == "No statement was found.\n"


def test_a_row_whose_value_may_be_in_several_columns_is_listed(gemm):
    answer = gemm("| Quantity | v1 | v2 |\n|---|---|---|\n| D | L2/K | L2/dt |\n").run("statements")
    assert answer.out.splitlines()[:2] == [
        "specs/doc.md:3: skipped: D",
        "    note: no header says which column holds its value",
    ]


def test_a_switch_that_is_set_in_words_is_shown_with_its_value(gemm):
    assert "    at: offload = False" in gemm("Without offload, spill = 0.").run("statements").out.splitlines()


def test_words_that_are_not_understood_are_named(gemm):
    project = gemm("At N = 4096, n_cnt = 24 short.\n\nIdeally, t_gm ≤ 5 us.")
    listing = project.run("statements").out.splitlines()
    assert "    note: is not proved, as “short” may change its meaning" in listing
    assert "    note: it states an aim (“Ideally”)" in listing
    assert "“short” may change its meaning, and without that it holds" in " ".join(project.run("check").out.split())


def test_the_other_direction_of_iff_has_a_witness_outside_the_condition(gemm):
    report = json.loads(gemm("level = 3 if and only if M > 2048.").run("check", "--format", "json").out)
    [finding] = [it for it in report["findings"] if it["kind"] == "violation"]
    assert "also holds where not (M > 2048)" in finding["message"]
    assert 1024 < finding["witness"]["M"] <= 2048
