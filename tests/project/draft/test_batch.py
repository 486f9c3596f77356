"""`init FILE` and `init DIR`."""

import pytest

FILES = {
    "models/cost.py": """
        import sdk
        from models.maths import ceil_div
        def pages(size): return ceil_div(size, 4096)
        def label(size): return "size " + str(size)
        def helper(n): return n * 3
        def noisy(n): return helper(n) + sdk.draw() - sdk.draw()
    """,
    "models/maths.py": "def ceil_div(a, b): return -(-a // b)",
    "models/broken.py": "def f(:",
    "models/tests/test_cost.py": "def expected(n): return n * 2",
    "host/tiling.cpp": "long pages(long n) { return n / 16 + 1; }",
}


def rule_files(project):
    return {it.name: it.read_text("utf-8") for it in project.root.glob("rules/*")}


def test_list_only_lists(project):
    run = project.write(FILES).run("init", ".", "--list")
    assert run.out.split() == ["host/tiling.cpp::pages", "models/cost.py::pages", "models/cost.py::noisy"]
    assert "3 model functions in 4 files. 1 file could not be read." in run.err
    assert (run.status, rule_files(project)) == (0, {})


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_failure_costs_only_itself(project, jobs):
    run = project.write(FILES).run("init", ".", "--jobs", jobs)
    assert (run.status, sorted(rule_files(project))) == (0, ["cost_pages.yaml", "helper.yaml", "pages.yaml"])
    assert "skipped models/broken.py:1" in run.err
    assert "models/cost.py::noisy is not drafted: " in run.out
    assert "3 drafted, 1 could not be drafted. 1 file could not be read." in run.out
    assert project.check().alarms == []


def test_a_second_run_changes_nothing(project):
    project.write(FILES | {"rules/Pages.yaml": "mine"}).run("init", "host")
    before = rule_files(project)
    assert (sorted(before), before["Pages.yaml"]) == (["Pages.yaml", "tiling_pages.yaml"], "mine")
    run = project.run("init", "host/tiling.cpp")
    assert (run.status, rule_files(project)) == (0, before)
    assert "1 already covered by a rule file" in run.out


def test_the_output_is_a_folder(project):
    assert "--rules 'design/*.yaml'" in project.write(FILES).run("init", "host", "-o", "design").out
    assert (project.root / "design/pages.yaml").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["models/broken.py"], "models/broken.py:1"),
        (["host", "-o", "a.yaml"], "--output names a folder"),
        (["host/tiling.cpp::pages", "--list"], "--list takes a file or a folder"),
        ([".."], "outside the project folder"),
        (["absent"], "there is no file absent"),
    ],
)
def test_a_bad_target_is_refused(project, arguments, message):
    run = project.write(FILES).run("init", *arguments)
    assert (run.status, message in run.err, rule_files(project)) == (2, True, {})
