"""A point's neighbour is the next allowed point, however far an assumption puts it."""

import pytest

RULES = """
inputs:
  n: {n}
  tp: [2, 4, 8]
  heads: 3..64
assume: ["{assume}"]
quantities:
  q: "{formula}"
rules:
  steady: {{of: q, {rule}}}
"""
CLIFF, KINK = "n if n <= 1000 else 3 * n", "n if n <= 1000 else 1000 + 3 * (n - 1000)"
THINNED = [
    ("8..8192", "n % 128 == 0", 896, 1024),
    ("8..8192", "n % tp == 0", 1000, 1002),
    ("8..8192", "n % 128 == 5 and n < 4000", 901, 1029),
    ("8..8192", "n % 6 == 0 and n % tp == 0 and tp < 8", 996, 1002),
    ("{range: 0..8192, step: 6}", "n % 64 == 0", 960, 1152),
    ("8..8192", "n <= 900 or n >= 1100", 900, 1100),
    ("8..8192", "n != 1001", 1000, 1002),
    ("8..8192", "n in [64, 256, 512, 2048, 4096]", 512, 2048),
    ("8..8192", "n == 2^floor(log2(n))", 512, 1024),
    ("8..8192", "n % 100 == 10 or n % 100 == 50", 950, 1010),
]


def design(assume, formula, rule="continuous_in: n", n="8..8192"):
    return RULES.format(n=n, assume=assume, formula=formula, rule=rule)


@pytest.mark.parametrize(("n", "assume", "lower", "upper"), THINNED)
def test_a_cliff_between_allowed_points_is_found(check, n, assume, lower, upper):
    (finding,) = check(design(assume, CLIFF, n=n)).of_kind("violation")
    assert (finding["witness"]["n"], finding["witness_next"]["n"]) == (lower, upper)
    assert set(finding["witness"]) <= {"n", "tp"}


@pytest.mark.parametrize(("n", "assume"), [row[:2] for row in THINNED] + [("8..8192", "n % heads == 0")])
def test_a_kink_between_them_is_no_jump(check, n, assume):
    report = check(design(assume, KINK, n=n))
    assert (report.alarms, report.verdicts("steady")) == ([], {"proved"})


@pytest.mark.parametrize("assume", ["n % 128 == 0", "n <= 900 or n >= 1100", "n % heads == 0 and n % tp == 0"])
def test_the_warning_sees_it_too(check, assume):
    assert check(design(assume, CLIFF, "increasing_in: n")).alarms == [("jump", "q")]


@pytest.mark.parametrize(
    ("assume", "along", "within", "verdict"),
    [
        ("n % 128 == 0", "n", 127, "refuted"),
        ("n % 128 == 0", "n", 128, "proved"),
        ("n != 77", "n", 1, "refuted"),
        ("n != 77", "n", 2, "proved"),
        ("tp != 4", "tp", 5, "refuted"),
        ("tp != 4", "tp", 6, "proved"),
        ("60 % heads == 0", "heads", 29, "refuted"),
        ("60 % heads == 0", "heads", 30, "proved"),
    ],
)
def test_smoothness_is_measured_to_the_next_allowed_point(check, assume, along, within, verdict):
    report = check(design(assume, "n + tp + heads", f"smooth_in: {along}, within: {within}"))
    assert report.verdicts("steady") == {verdict}


@pytest.mark.parametrize(("when", "verdict"), [("n % tp == 0", "refuted"), ("n <= 900 or n >= 1100", "proved")])
def test_a_when_thins_the_points_only_by_a_remainder(check, when, verdict):
    assert check(design("n > 0", CLIFF, f"continuous_in: n, when: {when}")).verdicts("steady") == {verdict}


def test_a_jump_that_the_slope_makes_up_for_shows_its_gap(check):
    (finding,) = check("inputs: {n: 1..9}\nquantities: {q: n if n <= 1 else n / 2}").of_kind("jump")
    assert "jumps from 2 to 1 (0.5×)" in finding["message"]
    assert "both points have 1" in finding["cause"]
