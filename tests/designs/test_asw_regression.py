"""The matmul design with its four reported faults."""

import re
import runpy

import pytest

from checker.project.check import check_project
from checker.project.load import open_project
from tests.programs import CHECKOUT

EXAMPLE = CHECKOUT / "examples/asw-regression"
FAULTS = [
    ("l2_read_bytes", "models/asw.py", "l2_read_bytes = 0"),
    ("scenario", "models/asw.py", "if case.batch * case.input_bytes >"),
    ("D", "models/asw.py", "// (case.batch * line_bytes)"),
    ("D", "specs/asw.md", "⌊L2 / (B·K·dt)⌋"),
]


def lines(file):
    return file.read_text(encoding="utf-8").splitlines()


def place(path, text):
    (number,) = (number for number, line in enumerate(lines(EXAMPLE / path), 1) if text in line)
    return path, number


def estimate(project, batch):
    model = runpy.run_path(str(project / "models/asw.py"))
    return model["Model"](model["Chip"]()).evaluate(model["Case"](batch, m=4096, n=4096, k=1024, dtype_bytes=2))


@pytest.fixture(scope="module")
def findings():
    return check_project(open_project(EXAMPLE), cache=False).findings


def test_the_example_is_the_root_design_but_for_the_faults():
    paths = [file.relative_to(EXAMPLE).as_posix() for file in EXAMPLE.glob("[rsm]*/**/*.*") if file.suffix != ".pyc"]
    changed = {
        (path, number)
        for path in paths
        for number, (sound, faulty) in enumerate(zip(lines(CHECKOUT / path), lines(EXAMPLE / path), strict=True), 1)
        if sound != faulty
    }
    assert changed == {place(path, text) for _, path, text in FAULTS}


def test_each_fault_has_one_finding_on_its_own_line(findings):
    disagreements = [finding for finding in findings if finding.kind in ("mismatch", "regression")]
    found = [(it.subject, (it.locations[0].path, it.locations[0].line)) for it in disagreements]
    assert sorted(found) == sorted((subject, place(path, text)) for subject, path, text in FAULTS)


def test_the_budget_is_a_regression_that_affects_the_traffic(findings):
    (budget,) = (finding for finding in findings if (finding.kind, finding.subject) == ("regression", "D"))
    assert "1/B" in budget.cause
    assert {"r_in", "gm_bytes"} <= set(budget.affects)
    assert "specs/issues/1.md" in {at.path for at in budget.locations}


def test_traffic_per_batch_is_violated(findings):
    (violation,) = (finding for finding in findings if finding.subject == "traffic-per-batch")
    assert violation.kind == "violation"
    assert {name for name, value in violation.witness.items() if violation.witness_next[name] != value} == {"B"}


@pytest.mark.parametrize(("batch", "r_in", "gm_us"), [(8, 1, 10.49), (9, 2, 20.97), (16, 3, 31.46), (64, 12, 125.83)])
def test_the_faulty_model_gives_the_reported_figures(batch, r_in, gm_us):
    faulty = estimate(EXAMPLE, batch)
    assert (faulty.r_in, round(faulty.gm_bytes / batch / 1.6e6, 2)) == (r_in, gm_us)
    assert estimate(CHECKOUT, batch).r_in == 1


def test_with_no_rule_the_jump_along_the_batch_count_is_still_found(copy_of):
    project = copy_of("examples/asw-regression")
    design = re.sub(r"(?ms)^rules:.*(?=^code:)", "", (EXAMPLE / "rules/asw.yaml").read_text(encoding="utf-8"))
    jumps = project.check({"rules/asw.yaml": design}).of_kind("jump")
    branch = dict(zip(("path", "line"), place(*FAULTS[1][1:]), strict=True))
    (jump,) = (jump for jump in jumps if jump["locations"][0].items() >= branch.items())
    assert (jump["severity"], jump["subject"]) == ("warning", "r_in")
    assert "B" in jump["message"].replace(",", " ").split()


def test_derive_shows_the_step_from_8_batches_to_9(copy_of):
    fixed = [word for setting in ("M=4096", "N=4096", "K=1024", "dt=2") for word in ("--set", setting)]
    run = copy_of("examples/asw-regression").run("derive", "r_in", "--from", "models/asw.py", *fixed)
    assert run.status == 0, run.err
    assert "B ≤ 8" in run.out and "2×" in run.out
