"""What becomes of a statement in an issue, by its state and by what the code does."""

import pytest

RULES = """
inputs:
  B: 1..256
  K: 16..16384
constants:
  L2: 128 MiB
quantities:
  D: floor(L2 / K)
  group: max(1, D // 352)
code:
  - file: models/plan.py
    call: plan(B, K)
    gives: {D: budget, group: result}
"""
CODE = """
def plan(batch, k):
    budget = 2**27 // ({divisor})
    return max(1, budget // 352)
"""
FAULTY, SOUND, OTHERWISE_FAULTY = "batch * k", "k", "k + 1"
QUOTED = "The model has `D = L2/(B·K)`."


def issue(state, body, number=24):
    return f"---\nissue: {number}\nstate: {state}\ntitle: Budget: too small\n---\n{body}\n"


@pytest.fixture
def run(project):
    def checked(divisor, *issues):
        files = {f"specs/issues/{count}.md": text for count, text in enumerate(issues, 1)}
        return project.check({"rules/plan.yaml": RULES, "models/plan.py": CODE.format(divisor=divisor), **files})

    return checked


def summary(report):
    return [(finding["severity"], finding["kind"], finding["subject"]) for finding in report["findings"]]


def places(finding):
    return [(at["path"], at["line"]) for at in finding["locations"]]


@pytest.mark.parametrize(
    ("state", "divisor", "expected"),
    [
        ("closed", FAULTY, [("error", "regression", "D")]),
        ("open", FAULTY, [("error", "mismatch", "D")]),
        ("closed", SOUND, []),
        ("open", SOUND, [("note", "mismatch", "D")]),
        ("closed", OTHERWISE_FAULTY, [("error", "mismatch", "D")]),
        ("open", OTHERWISE_FAULTY, [("error", "mismatch", "D"), ("note", "mismatch", "D")]),
    ],
)
def test_a_quoted_formula(run, state, divisor, expected):
    assert summary(run(divisor, issue(state, QUOTED))) == expected


def test_a_regression_takes_the_place_of_the_mismatch_and_locates_every_issue(run):
    (mismatch,) = run(FAULTY)["findings"]
    (regression,) = run(FAULTY, issue("closed", QUOTED), issue("closed", "At B = 2, K = 1024 → D = 65536", 31))[
        "findings"
    ]
    assert (regression["witness"], regression["affects"]) == (mismatch["witness"], ["group"])
    assert places(regression) == [*places(mismatch), ("specs/issues/1.md", 6), ("specs/issues/2.md", 6)]
    assert "#24" in regression["message"] and "#31" in regression["message"]


def test_an_open_issue_is_listed_as_already_reported(run):
    (finding,) = run(FAULTY, issue("open", QUOTED))["findings"]
    assert finding["reported_in"] == [{"path": "specs/issues/1.md", "line": 6}]


def test_an_open_issue_that_nothing_bears_out_looks_fixed(run):
    assert "looks fixed" in run(SOUND, issue("open", QUOTED))["findings"][0]["message"]


@pytest.mark.parametrize(
    "symptom",
    ["At B = 16, K = 1024 → group = 23.", "When B = 16 and K = 1024, group = 23.", "For B > 1 we see D < L2/K - 1."],
)
def test_a_symptom_leads_to_the_fault_behind_it(run, symptom):
    assert summary(run(FAULTY, issue("closed", symptom))) == [("error", "regression", "D")]
    assert summary(run(SOUND, issue("closed", symptom))) == []


@pytest.mark.parametrize(
    "body",
    [
        "## Expected\n\nD = L2/(B·K)",
        "## Expected behaviour\n\n### In detail\n\n- D = L2/(B·K)",
        "### 期望结果\n\nD = L2/(B·K)",
        "Expected: a budget of\nD = L2/(B·K).",
        "It is wrong.\n**Expected:** D = L2/(B·K)",
        "期望：\n\n- D = L2/(B·K)",
        "Expected:\n\n```\nD = L2/(B·K)\n```",
        "- Actual: D = 3\n- Expected: D = L2/(B·K)",
        "Expected: at B = 2, K = 1024 → D = 65536",
    ],
)
def test_what_is_expected_must_agree_with_the_rules(run, body):
    assert summary(run(SOUND, issue("closed", body))) == [("error", "mismatch", "D")]


def test_an_expectation_wins_over_a_regression(run):
    report = run(FAULTY, issue("closed", "Expected: D = L2/(B·K)"))
    assert summary(report) == [("error", "mismatch", "D")] * 2


def test_an_open_expectation_is_a_note(run):
    assert summary(run(SOUND, issue("open", "Expected: D = L2/(B·K)"))) == [("note", "mismatch", "D")]


@pytest.mark.parametrize(
    "body",
    [
        "## Expected\n\nA flat cost.\n\n## Actual\n\nD = L2/(B·K)",
        "## Expected\n\nA flat cost.\n\n# Comment by ana, 2025-01-05\n\nD = L2/(B·K)",
        "Expected: a flat cost.\n\nBut D = L2/(B·K).",
        "Expected:\n\n- a flat cost\n\nBut D = L2/(B·K).",
        "D = L2/(B·K).\nExpected: a flat cost.",
        "I expected more than D = L2/(B·K).",
        "Expected: D = L2/K, not D = L2/(B·K).",
    ],
)
def test_where_the_expectation_ends(run, body):
    assert summary(run(SOUND, issue("closed", body))) == []


@pytest.mark.parametrize("state", ["open", "closed"])
def test_wrong_sums_and_unreadable_statements_are_notes(run, state):
    report = run(SOUND, issue(state, "## Expected\n\n2 × 3 = 7, and D = L2/(K·width)."))
    assert summary(report) == [("note", "arithmetic", ""), ("note", "unchecked", "D")]


def test_quoting_a_fault_does_not_fail_a_strict_run(run, project):
    run(SOUND, issue("closed", f"{QUOTED} Once group = 1."))
    assert project.run("check", "--strict", "--no-cache").status == 0


def test_a_state_is_open_or_closed(run, project):
    run(SOUND)
    answer = project.write({"specs/issues/1.md": issue("done", QUOTED)}).run("check", "--no-cache")
    assert answer.status == 2
    assert "specs/issues/1.md:3" in answer.err


@pytest.mark.parametrize("reason", ["not_planned", "Not planned", '"duplicate"  # of 12', "moved"])
def test_an_issue_closed_without_a_fix_gives_no_error(run, reason):
    state = f"closed\nstate_reason: {reason}"
    assert summary(run(SOUND, issue(state, "Expected: D = L2/(B·K)"), issue(state, QUOTED))) == []
    (finding,) = run(FAULTY, issue(state, QUOTED), "")["findings"]
    assert (finding["kind"], len(finding["reported_in"])) == ("mismatch", 1)


def test_a_reason_that_is_not_known_is_refused(run, project):
    assert summary(run(FAULTY, issue("closed\nstate_reason: completed", QUOTED))) == [("error", "regression", "D")]
    answer = project.write({"specs/issues/1.md": issue("closed\nstate_reason: later", QUOTED)}).run("check")
    assert (answer.status, "specs/issues/1.md:4" in answer.err) == (2, True)


@pytest.mark.parametrize(
    "body",
    [
        "```python\nself.D = cfg.L2 // (B * K)  # too small\n```",
        "```cpp\nconst int64_t D = L2 /\n    (B * K);\n```",
        "```diff\n-    D = L2 // (B * K)\n+    D = L2 // K\n```",
        "`D` is too small:\n\n```cpp\nreturn L2 / (B * K);\n```",
        "`D` is too small:\n\n```python\nbudget = L2 // (B * K)\n```",
        "`D` comes out of `L2 // (B * K)`, and so `group` is too small.",
        "D 偏小，现在的算法：\n\n$$\\frac{L2}{B \\cdot K}$$",
    ],
)
def test_a_fault_quoted_as_code_or_with_no_name(run, body):
    assert summary(run(FAULTY, issue("closed", body))) == [("error", "regression", "D")]
    assert summary(run(OTHERWISE_FAULTY, issue("closed", body))) == [("error", "mismatch", "D")]
    assert summary(run(SOUND, issue("closed", f"## Expected\n\n{body}"), issue("open", body, 25))) == []


def test_a_formula_with_no_name_needs_an_earlier_mention(run):
    assert summary(run(FAULTY, issue("closed", "It has `L2 // (B * K)`."))) == [("error", "mismatch", "D")]
