from itertools import permutations

import pytest

from checker.readers.prose import files

PAGE = """
# Case: layout = nd

The `size = 2 * n`, and $s = 2nk$. The buffer holds 4 × 8 = 32 slots, and 缓冲 = 2 * n. Also `size = twice(n)`.

| Layout | size |
|---|---|
| nz | 3 * n |

SIZE = 64 KiB, and α = n + 1.
"""
# Each differs from the first in one thing that the page can see.
DESIGNS = [
    "inputs: {n: 1..9}\nquantities: {size: 3 * n}",
    "inputs: {n: [1, 2]}\nquantities: {size: 3 * n}",
    "inputs: {n: 1..9}\nquantities: {size: {formula: 3 * n * 1 KiB, unit: KiB}}",
    "inputs: {n: 1..9}\nquantities: {size: {formula: 3 * n, aka: [缓冲]}}",
    "inputs: {n: 1..9}\nquantities: {size: 3 * n, alpha: n}",
    "inputs: {n: 1..9, k: 1..9}\nquantities: {size: 3 * n, s: n}",
    "inputs: {n: 1..9, form: [nd, nz]}\nquantities: {size: 3 * n}",
    "inputs: {n: 1..9}\nfunctions: {twice(a): 2 * a}\nquantities: {size: 3 * n}",
    "inputs: {n: 1..9}\nfunctions: {twice(a): 3 * a}\nquantities: {size: 3 * n}",
    "inputs: {n: 1..9}\nconstants: {size: 3}",
]


@pytest.fixture
def readings(monkeypatch):
    paths, read = [], files.read_statements
    monkeypatch.setattr(files, "read_statements", lambda *its, **how: paths.append(its[1][0].path) or read(*its, **how))
    return paths


def test_a_page_is_read_once_for_its_own_design_and_once_for_all_others(project, readings):
    designs = {f"rules/{k}.yaml": f"inputs: {{n: 1..9}}\nquantities: {{size{k}: {k} * n}}" for k in range(6)}
    report = project.check({**designs, "specs/page.md": "For any `n`, `size3 = 4 * n`.\n"})
    assert report.alarms == [("mismatch", "size3")]
    assert readings == ["specs/page.md"] * 2


@pytest.mark.parametrize("pair", [it for it in permutations(range(len(DESIGNS)), 2) if 0 in it or set(it) == {7, 8}])
def test_designs_that_a_page_tells_apart_do_not_share_its_reading(project, readings, pair):
    project.check({"specs/page.md": PAGE, "rules/a.yaml": DESIGNS[pair[0]], "rules/b.yaml": DESIGNS[pair[1]]})
    assert len(readings) == 2
