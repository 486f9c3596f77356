"""Each small example gives the findings that its README promises, and its mend removes them."""

import pytest


def culprit(project, finding):
    at = finding["locations"][0]
    return (project.root / at["path"]).read_text(encoding="utf-8").splitlines()[at["line"] - 1].strip()


def mend(project, path, old, new):
    return project.write({path: (project.root / path).read_text(encoding="utf-8").replace(old, new)})


def test_a_gap_between_routes(copy_of):
    project = copy_of("examples/topk-route-gap")
    report = project.check()
    assert report.alarms == [("gap", "route")]
    assert report["findings"][0]["witness"]["axis_len"] == 513
    assert mend(project, "rules/routes.yaml", "512", "small_axis").check().alarms == []


def test_host_and_kernel_disagree_on_the_budget(copy_of):
    project = copy_of("examples/topk-budget-mismatch")
    report = project.check()
    assert report.alarms == [("mismatch", "reserve")]
    (finding,) = report["findings"]
    assert (culprit(project, finding), finding["affects"]) == ("reserved = 6 * KIB;", ["ub_budget"])
    assert report.verdicts("ub_budget", "models/host.cpp") == {"proved"}


def test_a_32_bit_offset_and_a_gap_below_zero(copy_of):
    project = copy_of("examples/topk-offset-overflow")
    report = project.check()
    assert {alarm: culprit(project, it) for alarm, it in zip(report.alarms, report["findings"], strict=True)} == {
        ("overflow", "row_offset"): "const uint64_t firstElement = rowIndex * axisLen;",
        ("overflow", "row_gap"): "return valueRow - indexRow;",
    }
    mend(project, "models/copy.cpp", "rowIndex * axisLen", "uint64_t{rowIndex} * axisLen")
    mend(project, "models/copy.cpp", "return valueRow", "return std::max(valueRow, indexRow)")
    assert project.check().alarms == []


@pytest.fixture
def rule_of_thumb(copy_of):
    return copy_of("examples/tridiagonal-rule-of-thumb")


def test_a_rule_of_thumb_fails_for_small_systems(rule_of_thumb):
    report = rule_of_thumb.check()
    assert report.alarms == [("mismatch", "workspace")]
    assert report["findings"][0]["witness"] == {"m": 2049}


def test_derive_finds_from_where_the_rule_of_thumb_holds(rule_of_thumb):
    run = rule_of_thumb.run("derive", "workspace", "--solve", "m", "--where", "workspace >= 0.95 * 40 * m_pad")
    assert run.status == 0, run.err
    assert "8193" in run.out
