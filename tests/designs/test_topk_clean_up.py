"""A clean-up of the TopK host code that renames and reorders it, and means to change nothing."""

import re

import pytest

from tests.programs import git

HOST = "models/topk/host.cpp"
RENAMED = {
    "MakeTiling": "PlanCall",
    "ChooseRoute": "RouteOf",
    "UbBudget": "FreeBytes",
    "kSmallAxis": "SMALL_AXIS_LIMIT",
    "kMaxCores": "CORE_COUNT",
    "rowCount": "outerSize",
    "axisLen": "innerSize",
    "budget": "freeBytes",
    "rowPitch": "pitchBytes",
    "batchRows": "rowsAtOnce",
    "listLen": "listElements",
}
ROUTES = """Route ChooseRoute(uint32_t rowCount, uint32_t axisLen, uint32_t k, uint32_t keyBytes)
{
    const bool thresholded = k <= kThresholdK && keyBytes == 8;
    if (!thresholded && axisLen > kSmallAxis) {
        return k > kMergeK ? Route::radix : Route::merge;
    }
    if (!thresholded && axisLen > kInsertionAxis) {
        return k > kTwoStageK || rowCount < kMaxCores ? Route::direct : Route::two_stage;
    }
    return thresholded ? Route::threshold : Route::insertion;
}
"""


def cleaned(text):
    for old, new in RENAMED.items():
        text = re.sub(rf"(?<![\w-]){old}\b", new, text)
    return text


@pytest.fixture
def topk(copy_of):
    project = copy_of(".")
    for other in ("asw", "tridiagonal"):
        (project.root / f"rules/{other}.yaml").unlink()
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Before the clean-up"]):
        git(project.root, *command)
    host, rules = ((project.root / path).read_text(encoding="utf-8") for path in (HOST, "rules/topk.yaml"))
    host = re.sub(r"Route ChooseRoute.*?\n}\n", "", host, flags=re.DOTALL)
    host = host.replace("Tiling MakeTiling", f"{ROUTES}\nTiling MakeTiling")
    return project.write({HOST: cleaned(host), "rules/topk.yaml": cleaned(rules)})


def test_the_clean_up_is_proved_to_change_nothing(topk):
    report = topk.report("diff", "HEAD")
    assert report["findings"] == []
    assert {check["verdict"] for check in report["checks"]} == {"proved"}
    assert {"route", "ub_budget", "last_rows", "segments"} <= {it["subject"] for it in report["checks"]}


def test_one_slip_in_it_is_found(topk):
    host = (topk.root / HOST).read_text(encoding="utf-8")
    report = topk.write({HOST: host.replace("outerSize < CORE_COUNT", "outerSize <= CORE_COUNT")}).report(
        "diff", "HEAD"
    )
    assert report.alarms == [("mismatch", "route")]
    assert report["findings"][0]["witness"]["rows"] == 64
