import pytest

CALLS = [
    ["t_copy"],
    ["t_copy", "--set", "dt=2"],
    ["t_copy", "--set", "width=1024,dt=2"],
    ["t_copy", "--set", "rows=5,width=1024,dt=2"],
    ["pitch"],
    ["pitch", "--set", "layout=nz"],
    ["fits"],
    ["fits", "--set", "pinned=false"],
    ["misses", "--set", "hit=1/3"],
    ["size", "--solve", "rows", "--where", "size <= cache"],
    ["size", "--solve", "rows", "--where", "size <= cache", "--set", "width=1024,dt=2"],
]


@pytest.mark.parametrize("form", ["markdown", "latex"])
@pytest.mark.parametrize("call", CALLS, ids=" ".join)
def test_what_is_printed_is_proved_in_a_document(project, derive, form, call):
    report = project.check({"specs/derived.md": derive(*call, "--format", form)})
    assert [it for it in report["findings"] if it["kind"] != "jump"] == []
    assert report.verdicts(call[0], "specs/derived.md") == {"proved"}


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_a_pasted_regime_is_refuted_once_the_rule_changes(project, derive, form):
    regimes = derive("t_copy", "--format", form)
    rules = (project.root / "rules/copy.yaml").read_text(encoding="utf-8")
    report = project.check({"specs/derived.md": regimes, "rules/copy.yaml": rules.replace("else 3", "else 4")})
    assert "refuted" in report.verdicts("t_copy", "specs/derived.md")
