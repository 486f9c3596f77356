import pytest

from checker.design.context import RunContext
from checker.project.revision import RevisionFiles

RULES = "inputs: {n: 1..9}\ncode: [{file: models/a.py, call: f(n), gives: {y: result}}]\n"
PROJECT = {
    "rules/a.yaml": RULES,
    "models/a.py": "from helper import SIZE\n\ndef f(n):\n    return n * SIZE\n",
    "models/helper.py": "SIZE = 4\n",
}


def snapshot(root):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in root.rglob("*") if path.is_file()}


def test_imports_are_read_from_the_revision_and_nothing_is_written(project, git, commit):
    commit(PROJECT)
    project.write({"models/helper.py": "SIZE = 8\n"})
    git("add", ".")
    project.write({"models/helper.py": "SIZE = 16\n"})
    before = snapshot(project.root)
    (finding,) = project.report("diff", "HEAD")["findings"]
    assert "16 in the code, but 4 in the code at HEAD" in finding["message"]
    assert snapshot(project.root) == before


def test_a_project_in_a_folder_of_the_repository(project, git, commit):
    commit({f"设计/{name}": text for name, text in PROJECT.items()})
    git("tag", "-a", "-m", "first", "v1")
    commit({"设计/models/helper.py": "SIZE = 8\n"})
    assert project.report("diff", "HEAD", "设计").alarms == []
    assert project.report("diff", "v1", "设计").alarms == [("mismatch", "y")]


@pytest.mark.parametrize("revision", ["nope", "HEAD~5", "HEAD:rules", "HEAD..nope", "nope...HEAD", "", "^HEAD"])
def test_a_bad_revision(project, commit, revision):
    commit(PROJECT)
    run = project.run("diff", revision)
    assert (run.status, run.out) == (2, "")
    assert "is not a revision" in run.err


def test_outside_a_repository(project, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(project.root.parent))
    run = project.write(PROJECT).run("diff", "HEAD")
    assert run.status == 2
    assert "not inside a git repository" in run.err


def test_a_fault_in_the_old_rule_file_names_the_revision(project, commit):
    commit(PROJECT | {"rules/a.yaml": RULES + "quantitees: {}\n"})
    run = project.write(PROJECT).run("diff", "HEAD")
    assert run.status == 2
    assert run.err.startswith("HEAD:rules/a.yaml:3:")


def test_a_revision_with_none_of_the_code_compares_nothing_and_says_so(project, diff):
    report = diff({"README.md": "Soon.\n"}, PROJECT)
    assert (report.alarms, report["checks"]) == ([], [])
    assert "nothing was compared" in report["notices"][0]
    assert "no file `models/a.py`" in report["findings"][0]["cause"]
    assert (project.run("diff", "HEAD").status, project.run("diff", "HEAD", "--strict").status) == (0, 1)


@pytest.mark.parametrize("old_rules", [{}, {"rules/a.yaml": "inputs: {n: 1..9}\n"}], ids=["no file", "no code"])
def test_a_rule_file_that_is_newer_than_the_revision_reads_both_sides(project, diff, old_rules):
    code = {name: text for name, text in PROJECT.items() if name.startswith("models")}
    assert diff(code | old_rules, PROJECT).verdicts("y") == {"proved"}
    assert project.run("diff", "HEAD", "--strict").status == 0
    (finding,) = project.write({"models/helper.py": "SIZE = 8\n"}).report("diff", "HEAD")["findings"]
    assert (finding["message"], finding["affects"]) == ("`f` changed: the result is 8, but was 4 at HEAD", ["y"])


def test_a_new_rule_file_is_used_where_it_fits(diff):
    rules = """
        inputs: {n: 1..9}
        code:
          - {file: a.py, call: f(n), gives: {y: result, z: half}}
          - {file: a.py, call: g(n), gives: {w: result}}
          - {file: a.py, call: "h(n, 2)", gives: {v: result}}
        """
    old = "def f(n):\n    return n * 4\ndef h(n):\n    return n\n"
    new = "def f(n):\n    half = n * 2\n    return half * 3\ndef g(n):\n    return n\ndef h(n, k):\n    return n * k\n"
    report = diff({"a.py": old}, {"a.py": new, "rules/a.yaml": rules})
    severities = {it["subject"]: it["severity"] for it in report["findings"]}
    assert severities == {"f": "error", "h": "error", "z": "warning", "w": "note", "v": "note"}


def test_a_shallow_clone_is_named_as_the_cause(project, git, commit):
    commit(PROJECT)
    commit({"models/helper.py": "SIZE = 8\n"})
    git("clone", "-q", "--depth=1", project.root.as_uri(), "copy")
    run = project.run("diff", "HEAD~1", "copy")
    assert run.status == 2
    assert "shallow clone" in run.err and "fetch-depth: 0" in run.err


def test_a_blob_that_git_lacks_costs_only_the_functions_that_need_it(project, git, commit):
    sources = {
        "m.py": "def f(n):\n    return n * {}\n",
        "a.cpp": '#include "t.h"\nlong g(long n) {{ return n * {}; }}\n',
    }
    commit({"t.h": "long k(long n);\n", **{path: text.format(2) for path, text in sources.items()}})
    commit({path: text.format(4) for path, text in sources.items()})
    name = git("rev-parse", "HEAD:t.h").decode().strip()
    (project.root / ".git/objects" / name[:2] / name[2:]).unlink()
    run = project.run("diff", "HEAD~1..HEAD")
    assert run.status == 1
    assert "`f` changed" in run.out and "`g` was not compared" in run.out and "partial clone" in run.out


HEADER_USER = {
    "rules/a.yaml": "inputs: {n: 1..9}\ncode: [{file: a.cpp, call: f(n), gives: {y: result}}]\n",
    "a.cpp": '#include "config.h"\n#ifndef SIZE\n#define SIZE 4\n#endif\nint f(int n) { return n * SIZE; }\n',
}


def test_an_ignored_header_is_read_on_both_sides(project, commit):
    commit(HEADER_USER | {".gitignore": "build/\n", "build/gen/config.h": "#define SIZE 8\n"})
    report = project.report("diff", "HEAD")
    assert report.verdicts("y") == {"proved"}
    assert "Git ignores build/gen/config.h" in report["notices"][0]
    project.write({"a.cpp": "int f(int n) { return n * 4; }\n"})
    assert project.report("diff", "HEAD").alarms == [("mismatch", "y")]


def test_a_header_in_a_submodule_is_found_at_the_revision(project, git, commit):
    project.write({"lib/include/config.h": "#define SIZE 8\n"})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        git("-C", "lib", *arguments)
    commit(HEADER_USER)
    project.write({"lib/include/config.h": "#define SIZE 16\n"})
    assert "16 in the code, but 8" in project.report("diff", "HEAD")["findings"][0]["message"]
    git("-C", "lib", "commit", "-qa", "--amend", "-m", "rewritten")
    git("-C", "lib", "reflog", "expire", "--expire=now", "--all")
    git("-C", "lib", "gc", "-q", "--prune=now")
    run = project.run("diff", "HEAD")
    assert run.status == 2
    assert "HEAD:lib/include/config.h" in run.err and "submodule lacks the commit" in run.err


def test_a_link_of_the_revision_does_not_lead_outside(project, commit, tmp_path_factory):
    secret = tmp_path_factory.mktemp("outside") / "config.h"
    secret.write_text("#define SIZE 31337\n")
    (project.root / "config.h").symlink_to(secret)
    commit(HEADER_USER)
    (project.root / "config.h").unlink()
    run = project.write({"config.h": "#define SIZE 8\n"}).run("diff", "HEAD")
    assert run.status == 2
    assert "--allow-path" in run.err and "31337" not in run.err + run.out
    assert "31337" in project.run("diff", "HEAD", "--allow-path", str(secret.parent)).out


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "markdown", "html"])
def test_every_format_of_check(project, commit, form):
    commit(PROJECT)
    run = project.write({"models/helper.py": "SIZE = 8\n"}).run("diff", "HEAD", "--format", form)
    assert run.status == 1, run.err
    assert "in the code at HEAD" in run.out


def test_a_submodule_is_read_at_its_recorded_commit(project, git, commit):
    project.write({"lib/helper.py": "SIZE = 4\n"})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        git("-C", "lib", *arguments)
    commit({"rules/a.yaml": RULES.replace("call:", "search: [lib], call:"), "models/a.py": PROJECT["models/a.py"]})
    project.write({"lib/helper.py": "SIZE = 8\n"})
    git("-C", "lib", "commit", "-qam", "second")
    assert "8 in the code, but 4" in project.report("diff", "HEAD")["findings"][0]["message"]


def test_a_revision_answers_as_the_disk_does(project, commit):
    names = ["top.h", "p/a.md", "p/.b.md", "p/s/c.md", "p/s/t/d.md", "p/.h/e.md", "p/s/[x].md"]
    project.write(dict.fromkeys(names, "text\n"))
    (project.root / "p/crlf.md").write_bytes(b"\xef\xbb\xbfa\r\nb\r\n")
    (project.root / "p/link.md").symlink_to("s/c.md")
    (project.root / "p/loop.md").symlink_to("loop.md")
    commit()
    root = project.root / "p"
    disk, revision = RunContext(root), RunContext(root, files=RevisionFiles(root, "HEAD"))
    for pattern in ["*.md", "**/*.md", "s/**", "./s/*/*.md", ".h/*", "../*.h", "s/[x].md", "none/*", "s"]:
        assert revision.glob(pattern) == disk.glob(pattern), pattern
    for path in ["a.md", "crlf.md", "link.md", "../top.h", "s/../a.md"]:
        assert revision.read(path) == disk.read(path)
    for path in ["s", "a.md", "loop.md", ".", "..", "none"]:
        assert (revision.is_file(path), revision.is_folder(path)) == (disk.is_file(path), disk.is_folder(path))
    assert revision.ending_with(".md") == disk.ending_with(".md")
