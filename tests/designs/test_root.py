"""The three worked designs, as this repository checks them on itself."""

import subprocess

import pytest
import yaml

from benchmarks.worked.edits import FILES, original
from benchmarks.worked.rulebook import rulebook
from benchmarks.worked.statements import read_statements
from checker.project.check import check_project
from checker.project.load import open_project
from tests.programs import CHECKOUT

DESIGNS = sorted(set(FILES.values()))


@pytest.fixture(scope="module")
def report():
    return check_project(open_project(CHECKOUT), cache=False)


@pytest.fixture(scope="module")
def proved(report):
    return [check for check in report.checks if check.verdict == "proved"]


def test_nothing_is_found_and_nothing_is_left_undecided(report, proved):
    assert [(finding.subject, finding.message) for finding in report.findings] == []
    assert report.checks == proved


@pytest.mark.parametrize("design", DESIGNS)
def test_every_rule_and_every_value_of_the_code_is_proved(proved, design):
    written = yaml.safe_load(original(design))
    wanted = {(name, entry["file"]) for entry in written["code"] for name in entry["gives"]}
    assert wanted <= {(check.subject, check.at.path) for check in proved}
    assert set(written["rules"]) <= {check.subject for check in proved}


@pytest.mark.parametrize("path", [path for path in FILES if path.endswith(".md")])
def test_every_line_that_makes_a_statement_is_proved(proved, path):
    stating = {statement.line for statement in read_statements(original(path), rulebook(FILES[path]))}
    assert stating - {check.at.line for check in proved if check.at.path == path} == set()


@pytest.mark.parametrize("path", [path for path in FILES if path.endswith(".md")])
def test_each_document_says_that_it_is_a_model(path):
    assert "simplified model" in original(path) and "not the vendor's code" in original(path)


def test_all_the_cpp_compiles_without_a_warning(compiler):
    sources = [*CHECKOUT.glob("models/**/*.cpp"), *CHECKOUT.glob("examples/*/models/*.cpp")]
    subprocess.run([compiler, "-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *sources], check=True)


def test_the_largest_k_at_which_a_batch_fits(copy_of):
    fixed = ["--set", "M=4096", "--set", "N=4096", "--set", "dt=2"]
    run = copy_of(".").run("derive", "s_in", *fixed, "--solve", "K", "--where", "s_in <= L2")
    assert run.status == 0, run.err
    assert "K ≤ 8192" in run.out
