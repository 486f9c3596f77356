"""Which files a search finds, and what it says about those that it cannot read."""

from pathlib import Path

import pytest

from checker.design.context import RunContext
from checker.readers.rule_file.recognition import SECTIONS, is_foreign
from checker.readers.rule_file.schema import RuleFile
from tests.programs import CHECKOUT, git
from tests.samples import RULES, SOUND

WRONG = "`tiles = n * tile`\n"
WRONG_SUM = "It takes 4 × 8 = 36 slots.\n"
DEFAULT_DOCS = {**SOUND, "rules/tiling.yaml": RULES.replace("docs: [specs/*.md]\n", "")}
HEADER_USER = {
    "rules/a.yaml": "inputs: {n: 1..9}\nquantities: {y: 4 * n}\ncode: [{file: a.cpp, call: f(n), gives: {y: result}}]",
    "a.cpp": '#include "config.h"\n#ifndef SIZE\n#define SIZE 4\n#endif\nint f(int n) { return n * SIZE; }\n',
}


def paths(report):
    return [it["locations"][0]["path"] for it in report["findings"]]


@pytest.mark.parametrize("folder", ["build/gen", ".deps", "lib"])
def test_a_header_is_found_in_ignored_folders_and_submodules(project, folder):
    project.write({".gitignore": "build/\n.deps/\n", "lib/README": "", f"{folder}/config.h": "#define SIZE 8\n"})
    for repository in ("lib", "."):
        for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
            git(repository, *arguments)
    assert project.check(HEADER_USER).alarms == [("mismatch", "y")]


def test_installed_packages_and_other_work_trees_are_not_searched(project):
    project.write({"src/a.h": ""})
    for arguments in (["init"], ["add", "."], ["commit", "-m", "First"], ["worktree", "add", "other"]):
        git(".", *arguments)
    installed = ["env/pyvenv.cfg", "env/a.h", "conda/conda-meta/x", "conda/a.h", "node_modules/a.h"]
    project.write(dict.fromkeys([*installed, "out/site-packages/p/a.h"], ""))
    assert RunContext(project.root).ending_with("a.h") == ["src/a.h"]


def test_links_give_each_file_once_and_cycles_end(project):
    project.write({"src/a.h": "", "include/b.h": ""})
    for link, target in {"include/lib": "../src", "src/back": "../include", "src/up": "..", "self": "self"}.items():
        Path(link).symlink_to(target)
    context = RunContext(project.root)
    assert context.ending_with(".h") == context.glob("**/*.h") == ["include/b.h", "src/a.h"]
    assert context.ending_with("lib/a.h") == ["include/lib/a.h"]


@pytest.mark.parametrize("name", ["specs/A.MD", "specs/deep/a.markdown"])
def test_other_spellings_of_the_suffix_are_read(project, name):
    assert paths(project.check({name: WRONG_SUM})) == [name]
    assert paths(project.check({**DEFAULT_DOCS, name: WRONG})) == [name]


def test_a_linked_folder_is_read(project):
    project.write({**DEFAULT_DOCS, "shared/a.md": WRONG})
    Path("specs/shared").symlink_to("../shared")
    assert paths(project.check()) == ["specs/shared/a.md"]


def test_with_no_rule_file_a_link_is_followed_but_ignored_files_are_left(project):
    project.write({"shared/a.md": WRONG_SUM, "p/build/b.md": WRONG_SUM, ".gitignore": "build/\n"})
    Path("p/docs").symlink_to("../shared")
    git(".", "init")
    assert paths(project.report("check", "p")) == ["docs/a.md"]


@pytest.mark.parametrize(
    ("files", "link"), [(SOUND, "gone.md"), (DEFAULT_DOCS, "gone.md"), (DEFAULT_DOCS, "gone"), ({}, "gone.md")]
)
def test_a_dangling_link_among_the_documents_is_a_warning(project, files, link):
    project.write({**files, "specs/sum.md": "It takes 4 × 8 = 32 slots.\n"})
    assert project.run("check").status == 0
    Path("specs", link).symlink_to("nowhere")
    Path("specs/figure.png").symlink_to("nowhere")
    report = project.report("check")
    assert (report.alarms, paths(report)) == ([("unchecked", "")], [f"specs/{link}"])
    assert "leads to nothing" in report["findings"][0]["message"]
    assert "specs/sum.md" in {row["path"] for row in report["checks"]}
    listing = project.run("statements")
    assert "leads to nothing" in listing.out + listing.err


@pytest.mark.parametrize("files", [DEFAULT_DOCS, {"specs/a.md": ""}])
def test_a_link_to_an_outside_folder_without_documents_is_no_alarm(project, tmp_path_factory, files):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "figure.png").touch()
    project.write(files)
    Path("specs/figures").symlink_to(outside)
    assert project.check()["findings"] == []


def test_a_dangling_rule_file_is_an_error(project):
    project.write(SOUND)
    Path("rules/gone.yaml").symlink_to("nowhere")
    run = project.run("check")
    assert (run.status, run.err) == (2, "rules/gone.yaml:1: the link leads to nothing\n")


def test_a_rule_file_in_a_subfolder_is_named_unless_it_is_read(project):
    nested = {"rules/sub/r.yaml": "constants: {L2: 64}\n", "rules/sub/alerts.yaml": "groups: []\n"}
    (note,) = project.check(SOUND | nested)["findings"]
    assert note["severity"] == "note" and "rules/sub/r.yaml" in note["message"]
    for command in (["graph"], ["statements"], ["derive", "L2"]):
        assert "rules/sub/r.yaml" in project.run(*command).err
    assert project.report("check", "--rules", "rules/*.yaml")["findings"] == []
    assert project.check({"rules/tiling.yaml": f"include: [rules/sub/r.yaml]{RULES}"})["findings"] == []


@pytest.mark.parametrize(
    "text",
    [
        "groups:\n  - name: disk\n",
        "# Semgrep\nrules:\n  - id: a\n    pattern: f(...)\n",
        "---\n- rule: shell\n  desc: a\n",
        "title: a\nlogsource: {}\ndetection: !tag {}\n",
    ],
)
def test_the_yaml_of_another_tool_gets_the_way_out(project, text):
    run = project.write({**SOUND, "rules/other.yml": text}).run("check")
    assert run.status == 2
    assert "--rules" in run.err and len(run.err.splitlines()) == 2


def test_our_own_files_are_known_even_if_misspelt():
    assert set(SECTIONS) == set(RuleFile.model_fields)
    texts = [file.read_text("utf-8") for file in CHECKOUT.glob("rules/*.yaml")]
    assert not any(map(is_foreign, [*texts, "", "inptus: {n: 1..9}\n", '{"inputs": {}}']))
