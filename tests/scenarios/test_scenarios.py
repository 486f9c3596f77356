import math
import re
import subprocess
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

TWINS = re.compile("⟦(?P<faulty>.*?)¦(?P<sound>.*?)⟧", re.DOTALL)


class Scenario:
    def __init__(self, path):
        self.name = f"{path.parent.name}/{path.stem}"
        header, *parts = re.split(r"(?m)^-- (\S+) --\n", path.read_text(encoding="utf-8"))
        self.expects = tomllib.loads(header)
        self.files = {parts[place]: parts[place + 1] for place in range(0, len(parts), 2)}

    def twin(self, which):
        return {name: TWINS.sub(lambda match: match[which], text) for name, text in self.files.items()}

    def changed_lines(self):
        marked = {
            name: TWINS.sub(lambda match: "\0" + match["faulty"].replace("\n", "\n\0"), text)
            for name, text in self.files.items()
        }
        return {
            (name, number)
            for name, text in marked.items()
            for number, line in enumerate(text.split("\n"), 1)
            if "\0" in line
        }

    def report(self, project, which):
        files = self.twin(which)
        before = {name.removeprefix("before/"): text for name, text in files.items() if name.startswith("before/")}
        if not before:
            return project.check(files)
        project.write(files | before)
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in (["init"], ["add", "."], ["commit", "-m", "before"]):
            subprocess.run([*git, *arguments], check=True, capture_output=True)
        return project.write(files).report("diff", "HEAD")


SCENARIOS = [Scenario(path) for path in sorted(Path(__file__).parent.glob("*/*.case"))]


def with_key(key):
    chosen = [scenario for scenario in SCENARIOS if key in scenario.expects]
    return pytest.mark.parametrize("scenario", chosen, ids=lambda scenario: scenario.name)


def allows(expects, key, value):
    wanted = expects.get(key, value)
    return value in wanted if isinstance(wanted, list) else value == wanted


def as_exact(value):
    is_number = isinstance(value, float) or (isinstance(value, str) and re.fullmatch(r"-?\d+/\d+", value))
    return Fraction(str(value)) if is_number else value


@with_key("about")
def test_the_sound_project_passes(scenario, project):
    report = scenario.report(project, "sound")
    quiet = {"note", "warning"} if "warnings" in scenario.expects else {"note"}
    assert [finding for finding in report["findings"] if finding["severity"] not in quiet] == []
    for entry in scenario.expects.get("proved", []):
        name, _, path = entry.partition("@")
        rows = [row for row in report["checks"] if name in ("*", row["subject"]) and path in ("", row["path"])]
        assert {row["verdict"] for row in rows} == {"proved"}, entry
    assert not list(project.root.rglob("EXECUTED"))


@with_key("kind")
def test_the_fault_is_found(scenario, project):
    report, expects = scenario.report(project, "faulty"), {"severity": "error", "located": True} | scenario.expects

    def is_it(finding):
        places = [(at["path"], at["line"]) for at in finding["locations"]]
        on_its_line = scenario.changed_lines() & set(places[:1] if expects["located"] == "first" else places)
        described = all(allows(expects, key, finding[key]) for key in ("kind", "subject", "severity"))
        return described and (on_its_line or not expects["located"])

    found = list(filter(is_it, report["findings"]))
    assert found, report["findings"]
    point = {name: as_exact(value) for name, value in (found[0].get("witness") or {}).items()}
    assert eval(expects.get("witness", "True"), {"math": math, "Fraction": Fraction, **point}), point
    assert re.search(expects.get("cause", ""), found[0].get("cause") or "")
    assert set(expects.get("affects", [])) <= set(found[0].get("affects") or [])
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    assert len(errors) == expects.get("errors", len(errors)), errors
    if found[0]["kind"] == "unchecked" and found[0]["severity"] == "error":
        assert report.verdicts(found[0]["subject"]) != {"proved"}


@with_key("invalid")
def test_the_invalid_project_is_refused(scenario, project):
    run = project.write(scenario.twin("faulty")).run("check", "--no-cache")
    assert run.status == 2
    assert re.search(scenario.expects["invalid"], run.err)
    if scenario.expects.get("located", True):
        assert any(f"{path}:{line}" in run.err for path, line in scenario.changed_lines())
    assert not list(project.root.rglob("EXECUTED"))


@with_key("derive")
def test_the_derived_function_gives_the_known_values(scenario, project):
    derive = scenario.expects["derive"]
    run = project.write(scenario.twin("sound")).run("derive", *derive["args"], "--format", "python")
    assert run.status == 0, run.err
    module = {}
    exec(run.out, module)
    for point in derive["points"]:
        assert module[derive["args"][0]](**point["at"]) == pytest.approx(point["is"], rel=1e-9)
