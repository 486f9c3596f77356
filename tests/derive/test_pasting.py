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
    ["t_copy", "--solve", "hit", "--where", "misses <= 5"],
    ["size", "--solve", "rows", "--where", "size <= cache"],
    ["size", "--solve", "rows", "--where", "size <= cache", "--set", "width=1024,dt=2"],
]


@pytest.mark.parametrize("form", ["markdown", "latex"])
@pytest.mark.parametrize("call", CALLS, ids=" ".join)
def test_what_is_printed_is_proved_in_a_document(project, derive, form, call):
    report = project.check({"specs/derived.md": derive(*call, "--format", form)})
    assert [it for it in report["findings"] if it["kind"] != "jump"] == []
    assert report.verdicts(call[0], "specs/derived.md") == {"proved"}


UNITS = """
inputs:
  size: {range: 1..4096, unit: MiB}
  rate: {range: 0..100, type: real, unit: Hz}
  行数: 1..64
constants:
  latency: {value: 3, unit: us}
  bw: 1.6 TB/s
  cap: 1 GiB
quantities:
  setup: {formula: 3 * 行数, unit: us}
  time: {formula: latency + size / bw if size <= cap else 2 * size / bw, unit: ms}
  total: {formula: setup + time, unit: us}
  load: rate * total
  tier: 1 if 行数 <= 8 else 2 if 行数 <= 32 else 3
  harmonic: sum(1 / i, i, 1, 行数)
"""


@pytest.mark.parametrize("form", ["markdown", "latex"])
@pytest.mark.parametrize(
    "call",
    [
        ["total"],
        ["total", "--set", "行数=3"],
        ["total", "--set", "size=2 GiB"],
        ["load", "--set", "rate=50"],
        ["time", "--solve", "size", "--where", "time <= 1 ms"],
        ["time", "--solve", "size", "--where", "size <= cap / 行数"],
        ["tier"],
        ["harmonic"],
    ],
    ids=" ".join,
)
def test_units_that_convert_and_choices_in_order_are_proved_too(project, derive, form, call):
    project.write({"rules/copy.yaml": UNITS})
    test_what_is_printed_is_proved_in_a_document(project, derive, form, call)


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_a_pasted_regime_is_refuted_once_the_rule_changes(project, derive, form):
    regimes = derive("t_copy", "--format", form)
    rules = (project.root / "rules/copy.yaml").read_text(encoding="utf-8")
    report = project.check({"specs/derived.md": regimes, "rules/copy.yaml": rules.replace("else 3", "else 4")})
    assert "refuted" in report.verdicts("t_copy", "specs/derived.md")
