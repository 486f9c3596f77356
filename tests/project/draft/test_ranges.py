"""Where a draft's ranges come from."""

import pytest

FLAGS = """
    parser.add_argument("--hidden-size", type=int,
                        default=12288, help="the width")
    parser.add_argument("-t", "--tensor_parallel", type=int, choices=[1, 2, 4, 8])
    parser.add_argument("--overlap", type=float, default=0.3)
    parser.add_argument("--recompute", action="store_true")
"""


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("MIB = 2**20\ndef f(n=128 * MIB): return n + 1", "1..2^28"),
        ("def f(n=0): return n + 1", "0..4096"),
        ("def f(n=-1): return n + 1", "-1..4096"),
        ("def f(n=1.6e12): return 1 / n", {"range": "1..1e13", "type": "real"}),
        ("class C:\n  def __init__(self, n=10**6): self.n = n\n  def f(self): return self.n + 1", "1..2^21"),
        ("def f(cfg): return cfg.get('n', 50000) + 1", "1..2^17"),
        ("def f(n):\n  assert 8 <= n <= 65536\n  return n + 1", "8..65536"),
        ("def f(n):\n  if n not in (1, 2, 4): raise ValueError\n  return n + 1", ["1", "2", "4"]),
        ("def f(n):\n  assert n >= 0\n  return n + 1", "0..4096"),
        ("def f(n): return 7 if n <= 0 else n", "0..4096"),
        ("def f(n): return 7 if n < 0 else n", "-1..4096"),
        ("def f(n): return max(1, n) * 2", "1..4096"),
        ("def f(n): return 7 if n == 100_000 else n", "1..2^18"),
        ("long f(long n = 1 << 20) { return n + 1; }", "1..2^21"),
        ("long f(unsigned char n) { return n + 1; }", "1..255"),
        ("long f(unsigned n) { return n <= 0 ? 7 : n; }", "0..4096"),
        ("struct Chip { long n = 192 * 1024; }; long f(const Chip &chip) { return chip.n / 2; }", "1..2^19"),
    ],
)
def test_a_range_comes_from_the_code(drafted, source, expected):
    assert drafted(source)[1]["inputs"] == {"n": expected}


def test_a_guard_that_limits_a_range_is_named(drafted):
    said, rules = drafted("def f(n):\n  assert n >= 8\n  return n + 1")
    assert "`n >= 8` is assumed, or the code fails an assertion (line 2)" in said
    assert "assume" not in rules


def test_a_range_comes_from_flags_settings_and_data_elsewhere(project, drafted):
    source = """
        def f(args):
            size = args.hidden_size * args.vocab * args.experts / args.tensor_parallel * args.overlap
            return 2 * size if args.recompute else size
    """
    others = {
        "train/cli.py": FLAGS,
        "settings.py": "@dataclass\nclass Settings:\n    experts: int = 0\n",
        "configs/large.json": '{"name": "large", "vocab": 152064}',
        "configs/small.yaml": "vocab: 32000  # tokens",
    }
    assert drafted(source, others)[1]["inputs"] == {
        "recompute": "bool",
        "hidden_size": "1..32768",
        "vocab": "1..2^19",
        "experts": "0..4096",
        "tensor_parallel": ["1", "2", "4", "8"],
        "overlap": {"range": "0..1", "type": "real"},
    }
    assert "# guessed from configs/large.json and others" in (project.root / "rules/f.yaml").read_text("utf-8")


def test_a_branch_that_needs_an_input_of_its_own_is_reached(drafted):
    _, rules = drafted("def f(cfg, n): return cfg.large * n if n > 10**6 else n")
    assert rules["inputs"] == {"n": "1..2^21", "large": "1..4096"}
