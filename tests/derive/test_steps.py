import pytest


def test_each_step_has_its_line_unit_and_substitution(derive):
    result = derive.json("t_copy")
    assert [(it["name"], it["formula"]) for it in result["constants"]] == [
        ("cache", "1 MiB"),
        ("bw", "400 GB/s"),
        ("t_launch", "2 us"),
    ]
    assert [(it["name"], it["unit"], it["path"], it["line"]) for it in result["steps"]] == [
        ("size", "B", "rules/copy.yaml", 13),
        ("passes", "", "rules/copy.yaml", 14),
        ("t_copy", "us", "rules/copy.yaml", 15),
    ]
    assert [it["name"] for it in result["inputs"]] == ["rows", "width", "dt"]
    assert result["complete"]


def test_set_inputs_give_numbers_in_the_quantitys_unit(derive):
    assert "t_copy = 2.005 us" in derive("t_copy", "--set", "rows=125,width=16", "--set", "dt=1")


@pytest.mark.parametrize("setting", ["width=2^10", "列数=1024", "width = 1,024", "width＝１０２４"])
def test_a_setting_is_read_as_people_type_it(derive, setting):
    assert derive.json("size", "--set", setting)["set"] == {"width": 1024}


def test_one_value_for_several_inputs(derive):
    assert derive.json("size", "--set", "rows=width=64")["set"] == {"rows": 64, "width": 64}


def test_words_booleans_fractions_and_units_can_be_set(derive):
    result = derive.json("size", "--set", "layout=nz,pinned=true,hit=1/3,dt=16 bit")
    assert result["set"] == {"dt": 2, "hit": "1/3", "layout": "nz", "pinned": True}


def test_a_constant_can_be_changed(derive):
    regimes = derive.regimes("passes", "--set", "cache=2 KiB,width=16,dt=1")
    assert regimes == [("1 ≤ rows ≤ 128", "1"), ("129 ≤ rows ≤ 4096", "3")]
    assert "with cache = 2 KiB, t_launch = 1e-6 s\n" in derive("t_copy", "--set", "cache=2KiB,t_launch=1e-6")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["t_cpy"], "unknown name `t_cpy`; did you mean `t_copy`?"),
        (["size", "--set", "row=1"], "did you mean `rows`?"),
        (["size", "--set", "rows=5000"], "out of range: rows takes 1..4096 (rules/copy.yaml:2)"),
        (["size", "--set", "rows=1.5"], "out of range"),
        (["size", "--set", "width=17"], "in steps of 16"),
        (["size", "--set", "layout=zn"], 'layout takes "nd" or "nz"'),
        (["size", "--set", "pinned=maybe"], "out of range"),
        (["size", "--set", "rows"], "as in --set B=16"),
        (["size", "--set", "rows=1/0"], "has no value"),
        (["size", "--set", "rows=many"], "--set rows=many"),
        (["size", "--set", "rows=1", "--set", "rows=2"], "two values"),
        (["size", "--set", "width=16,列数=32"], "set twice"),
        (["size", "--set", "dt=2 us"], "this is a time (s), but dt is a size (B)"),
        (["t_copy", "--set", "size=1"], "size is a quantity"),
        (["size", "--from", "models/a.py"], "models/a.py is not under `code`"),
    ],
)
def test_a_bad_call_says_why(derive, args, message):
    assert message in derive.refusal(*args)


@pytest.mark.parametrize(
    ("quantities", "message"),
    [
        ("{a: b + n, b: a}", "is part of a cycle"),
        ("{a: b + n, b: {unit: B}}", "it rests on b, which has no formula, and no code gives it"),
        ("{a: 1 B + 1 s}", "units that disagree"),
        ("{a: 1 / (n - n)}", "has no value for any allowed input"),
    ],
)
def test_a_name_with_no_value_says_why(project, derive, quantities, message):
    project.write({"rules/copy.yaml": f"inputs: {{n: 1..9}}\nquantities: {quantities}"})
    assert message in derive.refusal("a")


def test_settings_that_break_an_assumption_are_refused(project, derive):
    project.write({"rules/copy.yaml": "inputs: {n: 1..9, k: 1..9}\nassume: [k <= n]\nquantities: {a: n - k}"})
    assert "meets `assume`" in derive.refusal("a", "--set", "n=1,k=2")


def test_a_name_in_two_designs_needs_a_choice(project, derive):
    project.write({"rules/other.yaml": "inputs: {n: 1..9}\nquantities: {size: 2 * n}"})
    assert "--rules rules/copy.yaml" in derive.refusal("size")
    assert derive.regimes("size", "--rules", "rules/other.yaml") == [("True", "2·n")]
    assert derive.json("size", "--set", "n=3")["design"] == "rules/other.yaml"


def test_the_output_files_suffix_picks_the_format(project, derive):
    assert derive("blocks", "-o", "blocks.tex") == ""
    assert r"\left\lceil \frac{\mathrm{rows}}{128} \right\rceil" in (project.root / "blocks.tex").read_text()


def test_a_long_chain_is_derived(project, derive):
    chain = "\n".join(f"  q{count}: q{count - 1} + n" for count in range(1, 1200))
    project.write({"rules/copy.yaml": f"inputs: {{n: 1..9}}\nquantities:\n  q0: n\n{chain}"})
    assert derive.regimes("q1199") == [("True", "1200·n")]


def test_closed_forms_are_as_a_person_would_write_them(project, derive):
    rules = """
inputs: {B: 1..64, K: 1..4096, M: 1..4096}
constants: {bw: 400, cores: 32}
quantities:
  t_in: B * K / bw
  t_out: B * M / bw
  total: t_in + t_out
  pad: 2^ceil(log2(M))
  space: 4 * 4 * (align_up(pad, 8) + 8 + pad + 8)
  waves: ceil(64 * B / cores)
"""
    project.write({"rules/copy.yaml": rules})
    assert derive.regimes("total") == [("True", "B·(K + M)/bw")]
    assert derive.regimes("space") == [("True", "16·(align_up(pad, 8) + 16 + pad)")]
    assert derive.json("space")["steps"][-1]["formula"] == "16·(align_up(pad, 8) + 16 + pad)"
    # It is whole for 32 cores, but the formula names the constant.
    assert derive.regimes("waves") == [("True", "⌈64·B/cores⌉")]
