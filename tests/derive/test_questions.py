"""Growth, sensitivity, optima and plots."""

import json
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import ceil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sympy

import checker
from benchmarks.design_questions import AGREES, judge
from checker.derive.questions import continuous, extremum, leading, sensitivity
from checker.derive.symbolic import NoAnswer, bounded

RULES = """
inputs:
  S: 1..131072
  H: 64..16384
  W: 16..8192
  tm: {range: 16..1024, step: 16}
  tn: {range: 16..1024, step: 16}
  n: 1..2^30
  c: 1..2^20
  r: {range: 0.1..10, type: real}
  u: 1..
  列数: {range: 16..8192, step: 16}
  size: {range: 1..4096, unit: KiB}
  mode: [a, b]
constants: {t0: 2 us, bw: 400 GB/s, buf: 65536, lanes: 8, peak: lanes * 16, L2: 4 MiB}
quantities:
  flops: 2 * H * S^2 + 24 * S * H^2 + ceil(S / 16)
  window: 2 * H * S * min(S, W)
  capped: S * min(S, 10^6)
  roof: max(S * H / peak, S * W / 4)
  sort: n * ceil(log2(n)) + 100 * n
  padded: 3 * 2^ceil(log2(n)) + 5
  waste: align_up(n, 16) - n
  by_mode: n^2 if mode == "a" else 3 * n
  waves: ceil(n / c) * c
  traffic: S * H * ceil(W / tm) + W * H * ceil(S / tn)
  pipe: {formula: (ceil(n / c) + 3) * (t0 + c * (1 B) / bw), unit: us}
  chunks: {formula: ceil(n * (1 B) / size) * t0 + size / bw, unit: us}
  fill: size / L2
  bowl: 2 / r + r
  open: u + 100 / u
  hole: 1 / (W - 16)
  label: "'x' if n > 3 else 'y'"
  耗时: 列数 * 3 if 列数 <= 1024 else (列数 * 6 + 2000 if 列数 < 5000 else 列数 * 15 - 43000)
"""
POINT = ("--set", "M=N=K=4096,B=1,dt=2")


@pytest.fixture
def ask(project, derive):
    project.write({"rules/copy.yaml": RULES})
    return derive


@pytest.mark.parametrize(
    ("name", "along", "cases"),
    [
        ("flops", "S", [("True", "True", "2·H·S^2")]),
        ("flops", "H", [("True", "True", "24·S·H^2")]),
        ("window", "S", [("True", "S > W", "2·W·H·S")]),
        ("capped", "S", [("True", "True", "S^2")]),
        ("roof", "S", [("True", "True", "max(H/peak, W/4)·S")]),
        ("sort", "n", [("True", "True", "n·log2(n)")]),
        ("padded", "n", [("True", "True", "3·2^⌈log2(n)⌉")]),
        ("waste", "n", [("True", "True", "align_up(n, 16) - n")]),
        ("waves", "c", [("True", "True", "c")]),
        ("by_mode", "n", [('mode == "a"', "True", "n^2"), ('mode ≠ "a"', "True", "3·n")]),
        ("耗时", "列数", [("True", "列数 ≥ 5000", "15·列数")]),
    ],
)
def test_growth(ask, name, along, cases):
    found = ask.json(name, "--growth", along)["growth"]["cases"]
    assert [(it["condition"], it["regime"], it["term"]) for it in found] == cases
    assert all(it["confirmed"] for it in found)


def test_wrong_answers_from_sympy_are_not_confirmed(ask, monkeypatch):
    right = leading.Asymptotics._leading
    monkeypatch.setattr(leading.Asymptotics, "_leading", lambda *it: (right(*it)[0] * 2, right(*it)[1]))
    assert "flops ~ 4·H·S^2 (not confirmed)" in ask("flops", "--growth", "S")
    with pytest.raises(checker.SpecproofError, match="not confirmed"):
        checker.load().growth("flops", "S")
    monkeypatch.setattr(sensitivity, "factorings", lambda form: [form * 2])
    assert "(not confirmed)" in ask("roof", "--sensitivity")
    assert checker.load().sensitivity("open") == {}
    solved = continuous._solved
    monkeypatch.setattr(continuous, "_solved", lambda *it: [2 * root for root in solved(*it)])
    assert "cannot find the best c for every n" in ask.refusal("pipe", "--minimize", "c")


def test_sympy_is_stopped_by_a_count_of_calls():
    x, tracer = sympy.symbols("x:12"), sys.gettrace()
    with pytest.raises(NoAnswer, match="budget"):
        bounded(lambda: sympy.expand(sum(x) ** 9), calls=20_000)
    assert (bounded(lambda: sympy.factor(x[0] ** 2 - x[0])), sys.gettrace()) == (x[0] * (x[0] - 1), tracer)


def test_sensitivity_has_a_formula_for_each_regime_and_follows_computed_constants(ask):
    regimes = ask.json("roof", "--sensitivity")["sensitivity"]["regimes"]
    assert [{it["name"]: it["formula"] for it in regime["ranking"]} for regime in regimes] == [
        {"S": "1", "H": "1", "lanes": "-1", "peak": "-1", "W": "0"},
        {"S": "1", "W": "1", "H": "0", "lanes": "0", "peak": "0"},
    ]


def test_sensitivity_says_that_rounding_is_smoothed_and_shows_an_exact_step(ask):
    assert "Rounding is smoothed" in ask("waves", "--sensitivity")
    assert "smoothed" not in ask("bowl", "--sensitivity")
    n, c = ask.json("waves", "--sensitivity", "--set", "n=64,c=16")["sensitivity"]["regimes"][0]["ranking"]
    assert (n["value"], n["step"]) == (1, {"from": 64, "to": 65, "change": 0.25})
    assert (c["value"], c["step"]) == (0, {"from": 16, "to": 17, "change": 1 / 16})


def test_sensitivity_is_the_same_in_any_unit(ask):
    assert checker.load().sensitivity("fill") == {"size": 1, "L2": -1}


def total_time(model, tile=None, **changes):
    """The matmul design's own code, which this test may run."""
    evaluator = model["Model"](replace(model["Chip"](), **changes))
    evaluator.tile = tile or evaluator.tile
    return evaluator.evaluate(model["Case"](batch=1, m=4096, n=4096, k=4096, dtype_bytes=2)).total_us


@pytest.fixture
def matmul(worked):
    worked()
    model = {"__name__": __name__}
    exec(Path("models/asw.py").read_text(encoding="utf-8"), model)
    return model


def test_the_chip_constant_that_matters_most_is_the_one_that_brute_force_finds(derive, matmul):
    fields = {"bw_gm": "gm_bandwidth", "bw_l2_read": "l2_read_bandwidth", "bw_l2_write": "l2_write_bandwidth"}
    fields |= {"freq": "clock_hz", "cores": "cores", "L2": "l2_bytes"}
    present = total_time(matmul)
    slopes = {
        name: (total_time(matmul, **{field: getattr(matmul["Chip"](), field) * 1.0001}) / present - 1) / 0.0001
        for name, field in fields.items()
    }
    for settings in (POINT, ("--set", "M=N=K=4096")):
        (regime,) = derive.json("t_total", "--sensitivity", *settings)["sensitivity"]["regimes"]
        chip = {it["name"]: it["value"] for it in regime["ranking"] if it["name"] in fields}
        assert next(iter(chip)) == min(slopes, key=slopes.get) == "bw_l2_read"
        assert chip == pytest.approx(slopes, abs=0.01)


def test_the_best_tile_is_the_one_that_brute_force_finds(derive, matmul):
    times = {tile: total_time(matmul, tile) for tile in range(16, 177)}
    best = derive.json("t_total", "--minimize", "tile", "--over", "tile=16..176", *POINT)["optimum"]["best"]
    tiles = [it["tile"] for it in (best["point"], *best["ties"])]
    assert tiles == [tile for tile, time in times.items() if time == min(times.values())]
    assert (best["verdict"], best["approximately"]) == ("proved", pytest.approx(min(times.values())))
    free = derive("t_total", "--minimize", "tile", "--over", "tile=16..176 step 16", "--set", "M=N=K=4096")
    assert "tile = 176 gives" in free and "proved best for every allowed B and dt" in free


def test_several_inputs_under_a_condition(ask):
    call = ("traffic", "--minimize", "tm,tn", "--where", "tm * tn <= buf")
    (root,) = ask.json(*call)["optimum"]["continuous"]["candidates"]
    assert (root["point"], root["value"]) == ({"tm": "sqrt(buf)", "tn": "sqrt(buf)"}, "2·S·H·W/sqrt(buf)")
    assert "This is not proved." in ask(*call)
    best = ask.json(*call, "--set", "S=1000,H=64,W=3000")["optimum"]["best"]
    tiles = [it for it in product(range(16, 1025, 16), repeat=2) if it[0] * it[1] <= 65536]
    assert best["value"] == min(64000 * ceil(3000 / tm) + 192000 * ceil(1000 / tn) for tm, tn in tiles)


def test_a_wide_range_is_proved_by_halving_and_says_so_if_it_is_not(ask, monkeypatch):
    call = ("pipe", "--minimize", "c", "--set", "n=10^6")
    least = min((ceil(10**6 / c) + 3) * (2 + Fraction(c, 400_000)) for c in (ceil(10**6 / it) for it in range(1, 999)))
    best = ask.json(*call)["optimum"]["best"]
    assert (best["verdict"], best["approximately"]) == ("proved", float(least))
    monkeypatch.setattr(extremum, "HALVING_STEPS", 0)
    monkeypatch.setattr(extremum, "MAX_IMPROVEMENTS", 0)
    assert "This is not proved best." in ask(*call)


def test_a_real_input_has_an_exact_optimum(ask):
    least, greatest = checker.load().minimize("bowl", "r"), checker.load().maximize("bowl", sympy.Symbol("r"))
    assert (least.point, least.verdict) == ({"r": sympy.sqrt(2)}, "proved")
    assert (greatest.point, greatest.value) == ({"r": sympy.Rational(1, 10)}, sympy.Rational(201, 10))


def test_a_continuous_optimum_is_in_the_inputs_own_unit(ask):
    n, found = sympy.Symbol("n"), checker.load().minimize("chunks", "size")
    assert found.verdict == "tested"
    assert (found.point["size"].subs(n, 2**20 * 20), found.value.subs(n, 2 * 10**7)) == (4000, 20)


def test_a_condition_closes_an_open_range(ask):
    assert checker.load().minimize("open", "u", where=sympy.Symbol("u") < 1000).point == {"u": 10}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("buf=16..48 step 16", "16..48 in steps of 16"),
        ("buf=１６．．１９", "16..19"),
        ("buf=16,64，32", "16, 64 or 32"),
        ("buf=0.5..2", "any real value in 0.5..2"),
        ("tm=20..100", "32..96 in steps of 16"),
    ],
)
def test_ranges(project, ask, text, values):
    project.write({"rules/copy.yaml": RULES + "  both: buf + tm\n"})
    assert {it["name"]: it["values"] for it in ask.json("both", "--over", text)["inputs"]}[text.split("=")[0]] == values


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("label --growth n", "label is a word, not a number"),
        ("label --sensitivity", "not a number"),
        ("label --plot n", "not a number"),
        ("by_mode --growth mode", "mode is not a number"),
        ("open --minimize u", "u has no upper end; give it a range, as in --over u=1..4096"),
        ("open --plot u", "u has no upper end"),
        ("hole --sensitivity --set W=16", "hole has no value with these --set values"),
        ("roof --minimize lanes", "lanes is a constant; give it a range"),
        ("roof --minimize flops", "flops is a quantity"),
        ("roof --minimize n", "roof does not depend on n"),
        ("roof --growth S --set S=4", "--set has given S a value"),
        ("roof --growth Z", "unknown name `Z`"),
        ("roof --minimize S --where S<0", "no allowed S meets --where"),
        ("roof --over S=0..9", "out of range: S takes 1..131072"),
        ("roof --over lanes=9..1", "lower end"),
        ("roof --over lanes=9", "write a range"),
        ("roof --format svg", "use it with --plot X"),
        ("roof --value x", "--value goes with FILE::FUNCTION"),
    ],
)
def test_bad_input(ask, call, reason):
    assert reason in ask.refusal(*call.split())


def test_a_plot_marks_regimes_and_jumps_but_no_kink(ask):
    texts = [it.text for it in ElementTree.fromstring(ask("耗时", "--plot", "列数")).iter() if it.tag.endswith("text")]
    assert {"耗时 along 列数", "regime 1", "regime 3", "1024 < 列数 < 5000"} <= set(texts)
    assert [it for it in texts if it and it.startswith("jump")] == ["jump of 164% at 列数 = 1040"]
    plot = ask.json("耗时", "--plot", "列数")["plot"]
    assert (plot["jumps"], plot["points"][0], plot["points"][-1]) == ([[1024, 1040]], [16, 48, 1], [8192, 79880, 3])


def test_a_plot_says_which_values_it_chose_and_has_a_gap_where_there_is_no_value(ask):
    assert "(not set, so chosen)" in ask("window", "--plot", "S")
    assert ask.json("hole", "--plot", "W")["plot"]["points"][:2] == [[16, None, None], [17, 1, 1]]


EVERYTHING = ("pipe", "--growth", "c", "--sensitivity", "--minimize", "c", "--plot", "c")


@pytest.mark.parametrize("form", ["text", "markdown", "latex", "html", "python"])
def test_each_format_has_every_answer(ask, form):
    text = ask(*EVERYTHING, "--format", form)
    assert all(it in text for it in ("Growth in c", "Sensitivity", "Minimum over c", "This is not proved."))
    mark = {"text": "+---", "markdown": "image/svg+xml", "latex": r"\addplot", "html": "<svg", "python": "PLOT = ["}
    assert mark[form] in text


def test_the_python_format_computes_the_answers(ask):
    module = ask.module(*EVERYTHING)
    assert module["pipe_growth"](c=400_000) == 4
    assert module["n_sensitivity"](n=30, c=10) == Fraction(1, 2)
    assert float(module["c_candidate_1"](n=15 * 10**4)) == pytest.approx(200_000)


def test_pasted_answers_raise_no_false_alarm(project, ask):
    pasted = ask("traffic", "--minimize", "tm", "--growth", "S", "--sensitivity", "--format", "markdown")
    project.write({"rules/copy.yaml": RULES + "docs: [a.md]\n", "a.md": pasted})
    report = json.loads(project.run("check", "--format", "json").out)
    assert [it for it in report["findings"] if any(at["path"] == "a.md" for at in it["locations"])] == []


def test_users_text_stays_text_in_a_page(project, derive):
    rules = """
inputs: {n: 1..9, k: ['</math><script>', b]}
quantities: {q: 'n if k == "</math><script>" else 2 * n'}
"""
    project.write({"rules/copy.yaml": rules})
    page = derive("q", "--plot", "n", "--growth", "n", "--sensitivity", "--format", "html")
    assert "<script" not in page and "&lt;script&gt;" in page
    assert "<script" not in derive("q", "--plot", "n")


@pytest.mark.parametrize("seed", [13, 1087])
def test_generated_formulas_agree_with_numeric_evaluation(seed):
    assert set(judge(seed).values()) == {AGREES}
