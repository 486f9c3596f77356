"""A scratch project that tests write files into and run the command line on."""

import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@dataclass
class Run:
    status: int
    out: str
    err: str


class Result(dict):
    """A JSON report."""

    def of_kind(self, kind):
        return [finding for finding in self["findings"] if finding["kind"] == kind]

    @property
    def alarms(self):
        return [(f["kind"], f["subject"]) for f in self["findings"] if f["severity"] != "note"]

    def verdicts(self, subject, path=None):
        return {c["verdict"] for c in self["checks"] if c["subject"] == subject and path in (None, c["path"])}


class Scratch:
    def __init__(self, root: Path, capsys):
        self.root = root
        self._capsys = capsys

    def write(self, files):
        for name, text in files.items():
            file = self.root / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(textwrap.dedent(text).removeprefix("\n"), encoding="utf-8")
        return self

    def run(self, *args):
        from checker.cli.main import main

        self._capsys.readouterr()
        status = main(list(args))
        return Run(status, *self._capsys.readouterr())

    def report(self, *args):
        run = self.run(*args, "--format", "json")
        assert run.status in (0, 1), run.err
        return Result(json.loads(run.out))

    def check(self, files=None):
        return self.write(files or {}).report("check", "--no-cache")


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Scratch(tmp_path, capsys)


@pytest.fixture
def check(project):
    """Checks one rule file, and the Python in `models/m.py` if there is any."""

    def run(rules, code=None, **others):
        files = {"rules/r.yaml": rules, **({"models/m.py": code} if code else {})}
        return project.check(files | {f"rules/{name}.yaml": text for name, text in others.items()})

    return run


@pytest.fixture
def lines():
    """The lines of one file among a finding's locations."""

    def of(finding, path="rules/r.yaml"):
        return [place["line"] for place in finding["locations"] if place["path"] == path]

    return of
