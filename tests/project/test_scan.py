"""`specproof scan` on a whole project: which files it reads, and what it says of them."""

import subprocess

import pytest

STALE = "POOL = 96 * 1024  # 64 KB\n"
MODEL = """
    def up(n, m): return (n + m - 1) // m
    def pages(n): return up(n, 4096) + 1
    def cost(n): return 3 * n
"""
RULES = "inputs: {n: 1..9}\ncode: [{file: m.py, call: pages(n), gives: {p: result}}]\nquantities: {p: 2}\n"


def paths(report):
    return [finding["locations"][0]["path"] for finding in report["findings"]]


def test_a_wrong_sum_is_an_error_in_a_document_and_a_warning_in_code(project):
    text = "It takes 128 * 256 * 4 = 65536 bytes."
    files = {"a.md": text, "b.py": f'"""{text}"""', "c.cpp": f"/* {text} */", "d.py": f"x = {text!r}"}
    report = project.write({**files, "rules/r.yaml": "docs: []\ninputs: {n: 1..9}\n"}).report("scan")
    assert [(it["kind"], it["severity"]) for it in report["findings"]] == [
        ("arithmetic", "error"),
        ("arithmetic", "warning"),
        ("arithmetic", "warning"),
    ]


@pytest.mark.parametrize(
    "comment",
    [
        "3 = 127 << 23",
        "an error of ~ 50% = 3 * 15%",
        "x = 1\n// + 2 / 4\n// = 1.5",
        "4×4096×4 = 64KB / 192KB",
        "128 * 512 = 64 KB",
        "x = 2 * 3 == 7;",
    ],
)
def test_a_terse_comment_is_no_finding(project, comment):
    report = project.write({"a.cpp": f"// {comment}\n"}).report("scan")
    assert (report["findings"], report["summary"]["refuted"]) == ([], 0)


def test_warnings_fail_only_under_strict(project):
    project.write({"m.py": STALE})
    assert (project.run("scan").status, project.run("scan", "--strict").status) == (0, 1)


def test_what_git_ignores_is_left_out(project):
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert paths(project.write({".gitignore": "build/", "build/m.py": STALE, "m.py": STALE}).report("scan")) == ["m.py"]


@pytest.mark.parametrize(
    "glob", ["vendor", "vendor/", "src/vendor", "src/vendor/**", "**/lib_*.py", "lib_*.py", "./src/v*"]
)
def test_exclude_takes_files_and_folders(project, glob):
    project.write({"src/vendor/deep/lib_a.py": STALE, "src/m.py": STALE})
    assert paths(project.report("scan", "--exclude", glob)) == ["src/m.py"]


def test_a_file_that_does_not_parse_costs_only_itself(project):
    report = project.write({"bad.py": "def f(:\n", "m.py": STALE}).report("scan")
    assert [it["severity"] for it in report["findings"]] == ["note", "warning"]
    assert "Could not read 1 file." in report["notices"][0]


@pytest.mark.parametrize(
    ("rules", "ending"), [("", "covers 0."), (RULES, "covers 1."), ("inputs: [", "cannot be read")]
)
def test_it_ends_with_the_model_functions(project, rules, ending):
    last = project.write({"m.py": MODEL, **({"rules/r.yaml": rules} if rules else {})}).report("scan")["notices"][-1]
    assert last.startswith("Saw 2 model functions")
    assert ending in last


def test_the_cache_and_the_pool_change_nothing(project):
    flag = 'p.add_argument("--rows", default={})'
    project.write({f"m{count}.py": STALE for count in range(50)})
    project.write({"a.py": flag.format(8), "a.md": "| Flag | Default |\n|-|-|\n| --rows | 8 |\n"})
    assert (
        project.report("scan", "-j", "2") == project.report("scan") == project.report("scan", "--no-cache", "-j", "1")
    )
    assert paths(project.write({"a.py": flag.format(9), "m0.py": ""}).report("scan"))[:2] == ["a.md", "m1.py"]


def test_a_baseline_hides_a_finding_until_the_value_changes(project):
    project.write({"m.py": STALE}).run("scan", "--baseline", "b.json", "--update-baseline")
    assert project.report("scan", "--baseline", "b.json")["findings"] == []
    assert paths(project.write({"m.py": STALE.replace("96", "80")}).report("scan", "--baseline", "b.json")) == ["m.py"]


def test_fixes_reach_documents_only(project):
    project.write({"a.md": "So 12 × 4 = 50.\n", "m.py": "# So 12 × 4 = 50.\n"}).run("scan", "--fix", "--unsafe-fixes")
    assert [(project.root / it).read_text() for it in ("a.md", "m.py")] == ["So 12 × 4 = 48.\n", "# So 12 × 4 = 50.\n"]


def test_a_report_never_replaces_a_scanned_file(project):
    project.write({"a.md": "2 * 3 = 6\n"}).run("scan")
    assert project.run("scan", "-o", "a.md").status == 2
    assert (project.root / "a.md").read_text() == "2 * 3 = 6\n"


@pytest.mark.parametrize("form", ["text", "sarif", "github", "markdown", "html"])
def test_every_format_names_the_constant(project, form):
    assert "POOL" in project.write({"m.py": STALE}).run("scan", "--format", form).out
