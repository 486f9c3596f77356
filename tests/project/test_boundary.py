"""Text from outside the project and its repository reaches no report, unless the user allows its folder."""

import os
from pathlib import Path

import pytest

import checker
from tests.programs import git

SECRET = "31337"
OUTSIDE = {
    "outside/x.json": f'{{"size": {SECRET}}}',
    "outside/x.yaml": f"constants: {{K: {SECRET}}}\nrules: {{small: {{holds: K < 5}}}}\n",
    "outside/x.md": f"It takes 4 × 8 = {SECRET} slots.\n",
    "outside/x.h": f"#define SIZE {SECRET}\n",
    "outside/x.py": f"SIZE = {SECRET}\n",
}
CODE = "inputs: {n: 1..9}\nquantities: {y: 4 * n}\ncode: [{file: %s, call: f(n), gives: {y: result}%s}]\n"
CPP = '#include "%s"\n#ifndef SIZE\n#define SIZE 4\n#endif\nint f(int n) { return n * SIZE; }\n'
DATA = "constants: {K: 4}\ncode: [{file: %s, gives: {K: 'result[\"size\"]'}}]\n"
PYTHON = "from x import SIZE\ndef f(n):\n    return n * SIZE\n"
ROUTES = {
    "file": ({"rules/a.yaml": DATA % "../outside/x.json"}, {}),
    "linked file": ({"rules/a.yaml": DATA % "x.json"}, {"x.json": "../outside/x.json"}),
    "include": ({"rules/a.yaml": "include: [../outside/x.yaml]"}, {}),
    "include by glob": ({"rules/a.yaml": "include: [../outside/*.yaml]"}, {}),
    "linked rule file": ({"rules/a.yaml": "docs: []"}, {"rules/x.yaml": "../../outside/x.yaml"}),
    "linked rule folder": ({"a.txt": ""}, {"rules": "../outside"}),
    "settings": ({"pyproject.toml": '[tool.specproof]\nrules = ["../outside/x.yaml"]'}, {}),
    "docs": ({"rules/a.yaml": "docs: [../outside/x.md]"}, {}),
    "linked docs": ({"rules/a.yaml": "constants: {K: 4}"}, {"specs": "../outside"}),
    "no rule file": ({"a.txt": ""}, {"x.md": "../outside/x.md"}),
    "no rule file, linked folder": ({"a.txt": ""}, {"docs": "../outside"}),
    "#include": ({"rules/a.yaml": CODE % ("a.cpp", ""), "a.cpp": CPP % "../outside/x.h"}, {}),
    "search": ({"rules/a.yaml": CODE % ("a.cpp", ", search: [../outside]"), "a.cpp": CPP % "x.h"}, {}),
    "linked SDK": ({"rules/a.yaml": CODE % ("a.cpp", ""), "a.cpp": CPP % "x.h"}, {"sdk": "../outside"}),
    "import": ({"rules/a.yaml": CODE % ("a.py", ""), "a.py": PYTHON}, {"x.py": "../outside/x.py"}),
}


def lay_out(project, route):
    files, links = ROUTES[route]
    project.write(OUTSIDE | {f"p/{name}": text for name, text in files.items()})
    for link, target in links.items():
        Path("p", link).symlink_to(target)


@pytest.mark.parametrize("route", ROUTES)
def test_outside_text_is_read_only_once_it_is_allowed(project, route):
    lay_out(project, route)
    refused = project.run("check", "p", "--strict")
    assert refused.status and "--allow-path" in refused.out + refused.err
    assert SECRET not in refused.out + refused.err
    assert SECRET in project.run("check", "p", "--allow-path", "outside").out
    assert project.run("check", "p", "--strict") == refused


def test_the_variable_lists_folders(project, monkeypatch):
    lay_out(project, "file")
    monkeypatch.setenv("SPECPROOF_ALLOW_PATHS", os.pathsep.join(["missing", "outside"]))
    assert SECRET in project.run("check", "p").out


def test_an_allowed_folder_does_not_allow_its_namesake(project):
    lay_out(project, "file")
    assert project.write({"out/a": ""}).run("check", "p", "--allow-path", "out").status == 2
    assert "no folder missing" in project.run("check", "p", "--allow-path", "missing").err


def test_the_rest_of_the_repository_is_read_but_not_the_folder_of_git(project):
    lay_out(project, "file")
    git(".", "init")
    assert SECRET in project.run("check", "p").out
    run = project.write({"p/rules/a.yaml": "docs: [../.git/config]"}).run("check", "p")
    assert run.status == 2 and "--allow-path" in run.err


@pytest.mark.parametrize("command", [["graph"], ["statements"], ["derive", "K"]])
def test_the_other_commands_keep_the_boundary(project, command):
    lay_out(project, "include")
    assert project.run(*command, "p").status == 2
    assert project.run(*command, "p", "--allow-path", "outside").status == 0


def test_init_keeps_the_boundary(project, monkeypatch):
    project.write({"outside/m.py": "def f(n):\n    return n * 4\n", "p/a.txt": ""})
    monkeypatch.chdir("p")
    assert "--allow-path" in project.run("init", "../outside/m.py::f").err
    assert project.run("init", "../outside/m.py::f", "--allow-path", "../outside").status == 0


def test_the_api_keeps_the_boundary(project):
    lay_out(project, "include")
    with pytest.raises(checker.SpecproofError, match="outside the project"):
        checker.load("p")
    assert checker.load("p", allow_paths="outside").derive("K") == int(SECRET)
    with pytest.raises(AssertionError, match="small"):
        checker.verify("p", allow_paths=[Path("outside")])
