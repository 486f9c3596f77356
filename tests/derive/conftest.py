import json
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]

COPY = """
inputs:
  rows: 1..4096
  width: {range: 16..8192, step: 16, aka: [列数]}
  dt: {values: [1, 2, 4], unit: B}
  hit: {range: 0..1, type: real}
  layout: [nd, nz]
  pinned: bool
constants:
  cache: 1 MiB
  bw: 400 GB/s
  t_launch: 2 us
quantities:
  size: {formula: rows * width * dt, unit: B}
  passes: 1 if size <= cache else 3
  t_copy: {formula: t_launch + passes * size / bw, unit: us}
  blocks: ceil(rows / 128)
  misses: rows * (1 - hit)
  pitch: align_up(width, 64) if layout == "nz" else width
  fits: size <= cache and not pinned
"""


@pytest.fixture
def derive(project):
    """Runs `derive` in a scratch project, which has a small design unless the test writes another."""
    project.write({"rules/copy.yaml": COPY})

    class Derive:
        def __call__(self, *args):
            run = project.run("derive", *args)
            assert run.status == 0, run.err
            return run.out

        def json(self, *args):
            return json.loads(self(*args, "--format", "json"))

        def regimes(self, *args):
            return [(regime["condition"], regime["formula"]) for regime in self.json(*args)["regimes"]]

        def module(self, *args):
            module = {}
            exec(self(*args, "--format", "python"), module)
            return module

        def refusal(self, *args):
            run = project.run("derive", *args)
            assert (run.status, run.out) == (2, "")
            assert "internal error" not in run.err
            return run.err

    return Derive()


@pytest.fixture
def worked(project, derive):
    """Puts one of this repository's own projects in place of the small design."""

    def copy(folder="."):
        shutil.rmtree(project.root / "rules")
        for part in ("rules", "models", "specs"):
            shutil.copytree(REPOSITORY / folder / part, project.root / part)

    return copy
