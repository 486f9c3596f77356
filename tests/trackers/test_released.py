"""Issues that release 0.1.0 pulled still open whole."""

from tests.trackers import released

DESIGN = {
    "rules/plan.yaml": """
        inputs: {B: 1..256, K: 16..16384}
        constants: {L2: 128 MiB}
        quantities: {D: floor(L2 / K)}
        code: [{file: plan.py, call: "plan(B, K)", gives: {D: result}}]
    """,
    "plan.py": "def plan(batch, k):\n    return 2**27 // (batch * k)",
}


def stored(origin=released.ORIGIN):
    return {
        f"specs/issues/{file.name}": file.read_text("utf-8").replace(released.ORIGIN, origin)
        for file in released.FOLDER.iterdir()
    }


def test_their_states_bodies_and_comments_are_read(project):
    report = project.check({**DESIGN, **stored()})
    assert {(it["severity"], it["kind"], it["locations"][-1]["path"]) for it in report["findings"]} == {
        ("error", "regression", "specs/issues/1.md"),
        ("note", "mismatch", "rules/plan.yaml"),
        ("error", "mismatch", "rules/plan.yaml"),
    }
    assert report.verdicts("D", "specs/issues/1.md") == {"proved"}


def test_a_pull_rewrites_only_the_issue_that_was_never_fixed(project, github):
    released.fill(github)
    github.file(4)
    run = project.write(stored(github.origin)).run("issues", "pull", github.url)
    assert run.out.endswith("changed specs/issues/3.md\nIssues: 1 new, 1 changed, 2 unchanged.\n")
    assert project.check(DESIGN).alarms == [("regression", "D")]
