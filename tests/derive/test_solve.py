import itertools

import pytest


def solution(derive, unknown, where, *settings, name="size"):
    return derive.json(name, "--solve", unknown, "--where", where, *(f"--set={it}" for it in settings))["solution"]


def test_the_largest_k_at_which_one_batch_fits_in_l2(derive, worked):
    worked()
    assert solution(derive, "K", "s_in <= L2", "M=N=4096", "dt=2", name="s_in")["ranges"] == [[16, 8192]]
    text = derive("s_in", "--solve", "K", "--where", "s_in <= L2", "--set", "M=N=4096,dt=2")
    assert "the largest is 8192" in text


@pytest.mark.parametrize(
    ("unknown", "where", "settings", "answer"),
    [
        ("rows", "size <= cache", [], "rows ≤ ⌊cache/(width·dt)⌋"),
        ("rows", "blocks == 3", [], "257 ≤ rows ≤ 384"),
        ("rows", "blocks < 2 or blocks > 31", [], "1 ≤ rows ≤ 128 or 3969 ≤ rows ≤ 4096"),
        ("rows", "t_copy <= 3 us", ["width=1024", "dt=4"], "1 ≤ rows ≤ 97"),
        ("width", "size <= 1000 B", ["rows=3", "dt=2"], "16 ≤ width ≤ 160"),
        ("dt", "size <= 100 B", ["rows=3", "width=16"], "dt == 1 or dt == 2"),
        ("layout", "pitch > width", ["width=16"], 'layout == "nz"'),
        ("hit", "misses <= 25", ["rows=100"], "hit ≥ 0.75"),
        ("rows", "blocks > 99", [], "False"),
    ],
)
def test_answers(derive, unknown, where, settings, answer):
    found = solution(derive, unknown, where, *settings)
    assert (found["answer"], found["complete"]) == (answer, True)


@pytest.mark.parametrize(
    "where",
    [
        "ceil(x / a) <= b",
        "floor(x / a) > b",
        "align_up(x, a) < 3 * b",
        "max(x, a) * 2 >= b",
        "a * x == 2 * b",
        "abs(x - a) <= b",
        "40 / x > a",
        "(x if x <= a else 2 * x) <= 4 * b",
        "x * x < a + b",
    ],
)
def test_a_symbolic_answer_agrees_with_brute_force(project, derive, where):
    project.write({"rules/copy.yaml": f"inputs: {{x: 1..30, a: 1..6, b: 1..9}}\nquantities:\n  ok: {where}"})
    module = derive.module("ok", "--solve", "x", "--where", "ok")
    for values in itertools.product(range(1, 31), range(1, 7), range(1, 10)):
        point = dict(zip("xab", values, strict=True))
        expected, found = (
            function(**{name: point[name] for name in "xab" if name in function.__code__.co_varnames})
            for function in (module["ok"], module["x_solves"])
        )
        assert found == expected, point


def test_an_assumption_on_the_unknown_narrows_the_answer(project, derive):
    project.write({"rules/copy.yaml": "inputs: {n: 1..99, k: 1..99}\nassume: [k <= n]\nquantities: {size: 2 * k}"})
    assert solution(derive, "k", "size >= 10", "n=20")["ranges"] == [[5, 20]]


def test_an_endless_list_of_ranges_is_not_shown_as_complete(derive):
    assert not solution(derive, "rows", "rows % 3 == 0")["complete"]
    assert "not complete" in derive("size", "--solve", "rows", "--where", "rows % 3 == 0")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--solve", "rows"], "--solve and --where go together"),
        (["--solve", "row", "--where", "size > 1"], "did you mean `rows`?"),
        (["--solve", "cache", "--where", "size > cache"], "it is a constant"),
        (["--solve", "rows", "--set", "rows=1", "--where", "size > 1"], "--set has given it a value"),
        (["--solve", "hit", "--where", "size > 1"], "does not depend on it"),
        (["--solve", "rows", "--where", "size"], "is no condition"),
        (["--solve", "rows", "--where", "sise > 1"], "did you mean `size`?"),
        (["--solve", "rows", "--where", "size >"], "--where `size >`"),
        (["--solve", "rows", "--where", "t_copy < size"], "a time (s) meets a size (B)"),
        (["--solve", "rows", "--where", "rows + blocks^2 < width"], "stands in several places"),
    ],
)
def test_a_question_that_cannot_be_solved_says_why(derive, args, message):
    assert message in derive.refusal("size", *args)
