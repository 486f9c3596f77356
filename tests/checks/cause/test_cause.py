import pytest

RULES = """
inputs:
  B: 1..64
  M: 1..4096
  N: 1..4096
constants:
  L2: 1 MiB
  tile: 176
quantities:
  x: {formula}
code:
  - file: m.py
    call: f(B, M, N)
    gives: {{x: result}}
"""


def finding_for(project, formula, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    code = f"import math\nCACHE = 2**20\ndef f(b, m, n):\n{body}"
    [finding] = project.check({"rules/r.yaml": RULES.format(formula=formula), "m.py": code}).of_kind("mismatch")
    return finding


@pytest.mark.parametrize(
    ("formula", "code", "cause"),
    [
        ("floor(L2 / (M * N))", "CACHE // (b * m * n)", "extra factor 1/B"),
        ("M * N", "m * n * b", "extra factor B"),
        ("B * M * N", "m * n", "missing factor B"),
        ("B * (M + N)", "b * m", "missing term N"),
        ("ceil(M / tile)", "math.ceil(m / 176) + 1", "extra term 1"),
        ("M * N", "1", "`1` where the rule has `M·N`"),
        ("align_up(M * N, 32)", "(m + 31) // 32 * 32", "missing factor N"),
        ("M * N", "m * n + b", "extra term B"),
        ("M * N <= L2", "m * n < CACHE", "`<` where the rule has `<=`"),
        ("ceil(M / tile)", "m // 176", "rounds down where the rule rounds up"),
        ("ceil(M / tile)", "math.floor(m / 176)", "rounds down where the rule rounds up"),
        ("ceil(M / tile)", "math.ceil(m / 128)", "`128` where the rule has `tile`"),
        ("B * ceil(M / tile)", "b * math.ceil(n / 176)", "`N` where the rule has `M`"),
        ("max(M, N) * B", "min(m, n) * b", "`min` where the rule has `max`"),
        ("(M + N) * B", "(m - n) * b", "`-` where the rule has `+`"),
        ("M * 7168", "m * (6 * 1024)", "`6·1024` where the rule has `7168`"),
        ("M * N", "0", "`0` where the rule has `M·N`"),
        ("M / N", "n / m", "the operands of `/` are swapped"),
        ("ceil(M / N)", "(m + n) // n", "missing term -1"),
    ],
)
def test_the_cause_is_named(project, formula, code, cause):
    assert finding_for(project, formula, f"return {code}")["cause"] == cause


def test_the_first_location_is_the_line_that_computes_the_differing_part(project):
    lines = ["rows = (m + 175) // 176", "columns = (n + 175) // 128", "tiles = rows * columns", "return b * tiles"]
    finding = finding_for(project, "B * ceil(M / tile) * ceil(N / tile)", *lines)
    assert finding["locations"][0].items() >= {"path": "m.py", "line": 5}.items()


def test_a_wrong_test_is_blamed_and_not_the_arm_that_it_picks(project):
    lines = ["if m * n >= CACHE:", "    return 2 * m", "return m"]
    finding = finding_for(project, "M if M * N <= L2 else 2 * M", *lines)
    assert finding["locations"][0].items() >= {"path": "m.py", "line": 4}.items()
    assert finding["cause"] == "`>=` where the rule needs `>`"


def test_a_wrong_limit_is_blamed_and_not_the_test_that_reads_it(project):
    finding = finding_for(project, "M if M <= tile else N", "limit = 177", "return m if m <= limit else n")
    assert (finding["locations"][0]["line"], finding["cause"]) == (4, "`177` where the rule has `tile`")


def test_a_variable_that_lacks_its_rounding_is_blamed_and_not_its_use(project):
    finding = finding_for(project, "B * ceil(M / tile)", "rows = m / 176", "return b * rows")
    assert (finding["locations"][0]["line"], finding["cause"]) == (4, "does not round where the rule rounds up")


TILING = """
def ceil_div(a, b):
    return (a + b - 1) // b

def f(m, n):
    rows = ceil_div(m, 176)
    columns = {columns}
    return rows, columns
"""
TILING_RULES = """
inputs: {M: 1..4096, N: 1..4096}
quantities:
  rows: ceil(M / 176)
  columns: ceil(N / 176)
code: [{file: m.py, call: "f(M, N)", gives: {rows: rows, columns: columns}}]
"""


@pytest.mark.parametrize("columns", ["ceil_div(n, n)", "ceil_div(m, 176)", "ceil_div(n, 128)", "rows"])
def test_what_gives_a_right_value_elsewhere_is_not_blamed(project, columns):
    [finding] = project.check({"rules/r.yaml": TILING_RULES, "m.py": TILING.format(columns=columns)})["findings"]
    assert finding["locations"][0].items() >= {"path": "m.py", "line": 6}.items()


def test_a_helper_that_is_wrong_at_every_call_is_blamed(project):
    lines = ["def tiles(size):", "    return (size - 175) // 176", "return tiles(m) * tiles(n)"]
    finding = finding_for(project, "ceil(M / tile) * ceil(N / tile)", *lines)
    assert (finding["locations"][0]["line"], finding["cause"]) == (5, "`-` where the rule needs `+`")


def test_a_wrong_part_that_equals_another_by_chance_is_blamed(project):
    lines = ["rows = (m + 175) // 176", "columns = (m + 175) // 176", "return rows * b + columns"]
    finding = finding_for(project, "ceil(M / tile) * B + ceil(N / tile)", *lines)
    assert (finding["locations"][0]["line"], finding["cause"]) == (5, "`M` where the rule has `N`")


def test_adding_one_is_not_rounding_up(project):
    finding = finding_for(project, "ceil(M * N / tile)", "total = m * n", "return total // 176 + 1")
    assert finding["locations"][0]["line"] == 5
    assert finding["cause"].endswith("one too many if the division is exact")
