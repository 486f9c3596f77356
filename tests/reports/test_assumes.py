"""What a verdict takes for granted is listed with its row."""

FILES = {
    "rules/r.yaml": """
        docs: [design.md]
        inputs: {n: 1..64, G: 1..8}
        code:
          - file: m.py
            call: f(n)
            when: n > 4
            given:
              world(): G
            gives: {share: result}
        rules:
          some: {holds: share >= 0}
    """,
    "m.py": """
        from lib import world

        def f(n):
            return n // world()
    """,
    "design.md": "share = floor(n / G)\n",
}


def test_each_row_that_rests_on_a_given_lists_it(project):
    rows = project.check(FILES)["checks"]
    assert {row["path"] for row in rows} == {"rules/r.yaml", "m.py", "design.md"}
    for row in rows:
        assert {"path": "rules/r.yaml", "line": 8, "text": "`world()` is what `given` says"} in row["assumes"]


def test_the_text_report_counts_them_and_verbose_lists_them(project):
    brief, full = (project.write(FILES).run("check", *flags).out for flags in ([], ["--verbose"]))
    assert "3 checks with assumptions, 1 check with a condition; `--verbose` lists them." in brief
    assert "assumes:" not in brief
    assert "assumes: `world()` is what `given` says (rules/r.yaml:8)" in full
    assert "where: n > 4" in full


def test_the_html_report_lists_them(project):
    page = project.write(FILES).run("check", "--format", "html").out
    assert "assumes <code>world()</code> is what <code>given</code> says" in page
