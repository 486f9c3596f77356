"""A wanted value that only some paths assign."""

import pytest

RULES = """
inputs: {{n: 1..100}}
quantities: {{q: 2 * n}}
code: [{{file: {file}, call: "{call}", gives: {{q: "{wanted}"}}}}]
"""
PYTHON = """
import lib
class Plan:
    def make(self, n):
        if {test}:
            return {early}
        self.size = size = 2 * n
        return {late}
"""
CPP = """
#include "sdk.h"
struct Plan {{
  int size_;
  {type} Make(int n, int& out) {{
    int spare;
    if ({test}) return {early};
    int size = 2 * n;
    size_ = out = spare = size;
    return {late};
  }}
}};
"""


def python(project, early, late, wanted="self.size", test="n > 50"):
    rules = RULES.format(file="m.py", call="Plan().make(n)", wanted=wanted)
    return project.check({"rules/r.yaml": rules, "m.py": PYTHON.format(test=test, early=early, late=late)})


def cpp(project, type_, early, late, wanted="size_", test="n > 50"):
    rules = RULES.format(file="m.cpp", call="Plan::Make(n, _)", wanted=wanted)
    return project.check({"rules/r.yaml": rules, "m.cpp": CPP.format(type=type_, test=test, early=early, late=late)})


def assert_conditional(report):
    assert report.alarms == []
    assert [(row["verdict"], row["condition"]) for row in report["checks"]] == [("proved", "n ≤ 50")]


def assert_undefined(report):
    assert report.alarms == [("undefined", "q")]
    assert report["findings"][0]["witness"] == {"n": 51}


@pytest.mark.parametrize(
    ("early", "late"),
    [("False", "True"), ("None", "self"), ("-1", "n"), ("'too large'", "None"), ("n <= 50", "n <= 50")],
)
def test_a_python_call_may_decline(project, early, late):
    assert_conditional(python(project, early, late))


@pytest.mark.parametrize(("early", "late"), [("", ""), ("True", "True"), ("self", "self"), ("n", "0"), ("7", "n")])
def test_else_an_unassigned_attribute_is_undefined(project, early, late):
    assert_undefined(python(project, early, late))


def test_a_python_local_is_compared_where_it_is_assigned(project):
    assert_conditional(python(project, "", "", wanted="size"))


@pytest.mark.parametrize("wanted", ["size_", "out"])
@pytest.mark.parametrize(
    "returns",
    [("bool", "false", "true"), ("int", "-1", "0"), ("sdk::Status", "sdk::FAILED", "sdk::OK"), ("int", "FAILED", "OK")],
)
def test_a_cpp_call_may_decline(project, returns, wanted):
    assert_conditional(cpp(project, *returns, wanted))


@pytest.mark.parametrize("wanted", ["size_", "out"])
@pytest.mark.parametrize("returns", [("void", "", ""), ("bool", "true", "true"), ("sdk::Status", "sdk::OK", "sdk::OK")])
def test_else_an_unassigned_cpp_member_or_argument_is_undefined(project, returns, wanted):
    assert_undefined(cpp(project, *returns, wanted))


@pytest.mark.parametrize("wanted", ["size", "spare"])
def test_a_cpp_local_is_compared_where_it_is_assigned(project, wanted):
    assert_conditional(cpp(project, "void", "", "", wanted))


def test_declining_on_an_unread_test_changes_nothing(project):
    assert python(project, "False", "True", test="lib.busy()").verdicts("q") == {"proved"}
    assert cpp(project, "int", "code", "0", test="int code = sdk::Init()").verdicts("q") == {"proved"}


def test_skipping_it_on_an_unread_test_is_unchecked(project):
    report = python(project, "", "", test="lib.busy()")
    assert (report.alarms, report.verdicts("q")) == ([("unchecked", "q")], {"unknown"})
    assert "lib.busy()" in report["findings"][0]["hint"]
