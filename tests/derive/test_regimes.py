def design(formula, inputs="n: 1..1000", more=""):
    return {"rules/copy.yaml": f"inputs: {{{inputs}}}\n{more}\nquantities:\n  f: {formula}"}


def test_each_regime_has_a_condition_a_formula_and_a_sample(derive):
    first, second = derive.json("t_copy")["regimes"]
    assert (first["condition"], first["formula"]) == ("rows·width·dt ≤ cache", "t_launch + rows·width·dt/bw")
    assert (second["condition"], second["formula"]) == ("rows·width·dt > cache", "t_launch + 3·rows·width·dt/bw")
    assert (first["sample"], first["value"]) == ({"rows": 1, "width": 16, "dt": 1}, 2.00004)
    assert first["edge"]["regimes"] == [1, 2]
    assert first["edge"]["jumps"]


def test_an_unreachable_branch_has_no_row(project, derive):
    project.write(design("n if n <= 10 else (0 if n < 5 else 2 * n)"))
    assert derive.regimes("f") == [("n ≤ 10", "n"), ("n > 10", "2·n")]


def test_an_assumption_can_rule_a_regime_out(project, derive):
    project.write(design("n if n <= 10 else 2 * n", more="assume: [n > 20]"))
    assert derive.regimes("f") == [("True", "2·n")]


def test_a_kink_is_an_edge_with_no_jump(project, derive):
    project.write(design("min(3 * n, 300)"))
    edge = derive.json("f")["regimes"][0]["edge"]
    assert (edge["point"], edge["jumps"], edge["decided"]) == ({"n": 100}, False, True)
    assert "no jump" in derive("f")


def test_a_jump_is_found_where_the_smallest_crossing_has_none(project, derive):
    project.write(design("n if n <= 10 else n + k", inputs="n: 1..1000, k: 0..9"))
    assert derive.json("f")["regimes"][0]["edge"]["point"] == {"n": 10, "k": 1}


def test_a_real_input_jumps_at_the_boundary(project, derive):
    project.write(design("x if x <= 0.25 else 3 * x", inputs="x: {range: 0..1, type: real}"))
    edge = derive.json("f")["regimes"][0]["edge"]
    assert (edge["point"], edge["value"], edge["value_next"], edge["size"]) == ({"x": 0.25}, 0.25, 0.75, 2)


def test_listed_numbers_have_an_edge_from_one_to_the_next(project, derive):
    project.write(design("n if n <= 8 else 3 * n", inputs="n: [16, 2, 8, 32]"))
    assert "from 8 to 48 (6×) between n = 8 and 16" in derive("f")


def test_listed_words_have_regimes_but_no_edge(derive):
    regimes = derive.json("pitch")["regimes"]
    assert [(it["condition"], it["edge"]) for it in regimes] == [('layout == "nz"', None), ('layout ≠ "nz"', None)]


def test_regimes_with_one_formula_are_one(project, derive):
    project.write(design("n if n <= 10 else (n if n <= 20 else 0)"))
    assert derive.regimes("f") == [("n ≤ 20", "n"), ("n > 20", "0")]


def test_too_many_regimes_are_not_shown_as_all(project, derive):
    flags = [f"x{count}" for count in range(7)]
    formula = " + ".join(f"({2**count} if {flag} else 0)" for count, flag in enumerate(flags))
    project.write(design(formula, inputs=", ".join(f"{flag}: bool" for flag in flags)))
    assert not derive.json("f")["complete"]
    assert "too many branches" in derive("f")


def test_tests_on_the_results_of_many_tests_are_left_as_steps(project, derive):
    chain = "".join(f"\n  q{it + 1}: ceil(q{it} / 2) + n if q{it} > {it} else q{it} + 2" for it in range(30))
    project.write(design(f"q30\n  q0: n{chain}"))
    result = derive.json("f")
    assert (len(result["regimes"]), len(result["steps"]), result["complete"]) == (1, 32, False)


def test_inputs_with_no_value_are_mentioned(project, derive):
    project.write(design("10 / (n - 5)"))
    assert derive.regimes("f") == [("n ≠ 5", "10/(n - 5)")]
    assert "For some allowed inputs f has no value" in derive("f")


def test_a_regime_that_is_neither_reached_nor_ruled_out_says_so(project, derive):
    project.write(design("1 if a^3 + b^3 == c^3 else 2", inputs="a: 1..10^9, b: 1..10^9, c: 1..10^9"))
    result = derive.json("f")
    assert result["regimes"][0]["sample"] is None
    assert not result["complete"]


def test_a_choice_inside_a_sum_stays_there(project, derive):
    project.write(design("sum(min(i, 3) * floor(n / i) if i > 1 else 0, i, 1, n) + (n > 9)"))
    total = "sum(min(i, 3)·⌊n/i⌋ if i > 1 else 0, i, 1, n)"
    assert derive.regimes("f") == [("n ≤ 9", total), ("n > 9", f"{total} + 1")]


def test_an_input_that_a_regime_leaves_one_value_is_put_in(project, derive):
    project.write(design("(n - 1) * (k / n if n > 1 else k)", inputs="n: 1..9, k: 1..9"))
    assert derive.regimes("f") == [("n > 1", "(n - 1)·k/n"), ("n ≤ 1", "0")]


def test_a_label_is_traced_to_the_condition_behind_it(derive, worked):
    worked()
    assert derive.regimes("r_in")[0] == ("(M + N)·K·dt ≤ L2", "1")


def test_the_faulty_matmul_code_doubles_from_8_batches_to_9(derive, worked):
    worked("examples/asw-regression")
    args = ("r_in", "--from", "models/asw.py", "--set", "M=N=4096", "--set", "K=1024", "--set", "dt=2")
    first = derive.json(*args)["regimes"][0]
    edge = first["edge"]
    assert (first["condition"], first["formula"]) == ("1 ≤ B ≤ 8", "1")
    assert (edge["point"], edge["point_next"], edge["value"], edge["value_next"]) == ({"B": 8}, {"B": 9}, 1, 2)
    assert "from 1 to 2 (2×) between B = 8 and 9" in derive(*args)
