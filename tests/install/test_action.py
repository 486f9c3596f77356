"""The GitHub action's own script, run as the runner would run it."""

import json
import sys
from pathlib import Path

import pytest
import yaml

from tests.programs import CHECKOUT, execute, git, require
from tests.samples import FAULTY, SOUND

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())


@pytest.fixture
def action(tmp_path_factory):
    def run(**given):
        temporary = tmp_path_factory.mktemp("runner")
        (temporary / "specproof").symlink_to(sys.prefix)
        step = ACTION["runs"]["steps"][-1]
        inputs = {f"${{{{ inputs.{name} }}}}": given.get(name, it["default"]) for name, it in ACTION["inputs"].items()}
        variables = {name: inputs[value] for name, value in step["env"].items()}
        summary = temporary / "summary"
        summary.touch()
        shell = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"])
        return execute(*shell, RUNNER_TEMP=temporary, GITHUB_STEP_SUMMARY=summary, **variables), summary.read_text(
            "utf-8"
        )

    return run


def test_a_fault_is_annotated_summarised_and_fails_the_step(project, action):
    project.write({".git/HEAD": "", **{f"my $design/{name}": text for name, text in FAULTY.items()}})
    done, summary = action(
        directory="my $design", rules="rules/t*.yaml\n\nrules/*.yaml\n", sarif="a.sarif", html="a.html"
    )
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=my $design/models/tiling.py,line=4,")
    assert summary.startswith("## specproof: 1 error")
    assert len(json.loads(Path("a.sarif").read_text("utf-8"))["runs"][0]["results"]) == 1
    assert "<svg" in Path("a.html").read_text("utf-8")


def test_a_review_opens_the_summary_with_its_table(project, action):
    git(project.write({"cost.py": "def size(n):\n    return n * 4\n"}).root, "init")
    git(".", "add", ".")
    git(".", "commit", "-m", "Add")
    project.write({"cost.py": "def size(n):\n    return n * 8\n"})
    done, summary = action(**{"diff-against": "HEAD", "all": "true"})
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=cost.py,line=2,")
    assert summary.split("\n")[4].startswith("| `size` | `cost.py:1` | **changed** |")
    assert action(**{"diff-against": "--output=x"})[0].returncode == 2


def test_known_findings_pass(project, action):
    project.write(FAULTY).run("check", "--baseline", "known.json", "--update-baseline")
    done, summary = action(baseline="known.json", strict="true")
    assert done.returncode == 0
    assert summary.startswith("## specproof: no findings")


@pytest.mark.parametrize(
    "inputs", [{"rules": "gone.yaml"}, {"strict": "maybe"}, {"diff-against": "HEAD", "baseline": "known.json"}]
)
def test_a_bad_input_fails_the_step(project, action, inputs):
    project.write(SOUND)
    assert action(**inputs)[0].returncode == 2


def test_no_input_is_pasted_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_actionlint_accepts_the_workflows_and_the_action_that_they_use():
    execute(require("actionlint"), *(CHECKOUT / ".github/workflows").glob("*.yml"), cwd=CHECKOUT, check=True)
