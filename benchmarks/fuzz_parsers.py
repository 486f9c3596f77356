"""Feed the grammar, the rule-file loader and the Markdown reader damaged text. None may crash or hang."""

import random
import sys
from contextlib import suppress
from pathlib import Path

from benchmarks.fuzzing import Trials, main
from checker.checks.run import check_design, check_without_rules
from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.notation.lexer import tokenize
from checker.notation.parser import other_reading, parse, parse_prefix
from checker.notation.tokens import NotationError
from checker.notation.vocabulary import Vocabulary
from checker.readers.rule_file.load import load_design

ROOT = Path(__file__).parents[1]
LONGEST_RUN = 3000

RULES = """
inputs:
  B: 1..64
  M: {range: 16..256, step: 16, aka: [row count, 行数]}
  dt: {values: [1, 2], unit: B}
  hit: {range: 0..1, type: real}
  layout: [nd, nz]
constants:
  L2: {value: 1 KiB, aka: [L2 capacity]}
  bw_gm: 1.6 TB/s
functions:
  align8(x): align_up(x, 8)
assume:
  - B <= M
quantities:
  s_in: {formula: M * align8(B) * dt, unit: B}
  r_in:
    cases:
      - when: s_in <= L2 or layout == "nd"
        then: 1
      - otherwise: 2
  t: {formula: r_in * s_in / bw_gm, unit: us}
  free: {}
rules:
  grows: {of: s_in, increasing_in: [M, B], when: hit > 0.5}
  steady: {of: t, smooth_in: M, within: 500%, severity: warning}
"""

_FORMULA_PIECES = r"""
B M dt L2 s_in S_in r_in t hit free layout nd BW_{gm} 行数 BM x i row~count 0 1 2 16 0.5 131,328 1e9 30% 0x1F 10^3 9^9 .
KiB MB B/s us 字节 + - * / // % ** ^ << ( ) [ ] { } ⌈ ⌉ ⌊ ⌋ | , ? : = == < <= ≥ ≠ ≈
× · ÷ − ² ₂ √ ∑_{i=1}^{4} （ ） ＝ ½ _ ' "
ceil( max( sum( log2 log align8( round( pi and or not in if else True ∈ "nd" ! \frac \sqrt \left( \right) \text{ \cdot
\mathrm{ \alpha \sum_{ \begin{cases} \end{cases} \\ & \, \quad \lceil \_ \ \le _{ ^{ \text{otherwise} \underbrace{
"""
_PROSE_PIECES = """
if when where otherwise about at 当 时， 若 则 否则 其中 约 。 ； ; → $ $$ ` ``` ~~ **
| |---|---| > - # <!-- --> <br> &le; [x](y)
"""
_YAML_PIECES = """
: - , { } [ ] # &a *a <<: | > ! ' " .. --- ~
unit: formula: cases: when: range: values: aka: include: docs: code:
"""
_SPACES = ["", "", " ", " ", " ", "\n", "\t", "\u00a0", "\u3000", "\u200b", "\n\n"]


def _pieces(*lists: str) -> list[str]:
    return [piece.replace("row~", "row ") for each in lists for piece in each.split()]


def _soup(rng: random.Random, pieces: list[str], most: int) -> str:
    text = "".join(rng.choice(pieces) + rng.choice(_SPACES) for _ in range(rng.randint(1, most)))
    # A long run of one short text finds what takes quadratic time, or recurses.
    return text * LONGEST_RUN if len(text) < 12 and rng.random() < 0.05 else text


def _damaged(rng: random.Random, text: str, pieces: list[str]) -> str:
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        inserted = rng.choice(["", text[other : other + rng.randint(1, 40)], _soup(rng, pieces, 3)])
        text = text[:start] + inserted + text[start + rng.choice([0, 0, 1, 3, 12]) :]
    return text


def _context(folder: Path, files: dict[str, str]) -> RunContext:
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return RunContext(folder)


def formulas(rng: random.Random, folder: Path) -> Trials:
    design = load_design("a.yaml", _context(folder, {"a.yaml": RULES}))
    vocabulary = Vocabulary(design.names, design.functions, words=["nd", "nz"])

    def read(text: str) -> None:
        tokens = tokenize(text, vocabulary)
        assert all(0 <= token.start < token.end <= len(text) for token in tokens)
        for reading in (tokens, other_reading(tokens) or []):
            with suppress(NotationError):
                parse(reading, vocabulary)
            with suppress(NotationError):
                parse_prefix(reading, vocabulary, condition=rng.random() < 0.5, keep_unknown=rng.random() < 0.5)

    while True:
        yield _soup(rng, _pieces(_FORMULA_PIECES), rng.choice([3, 8, 20])), read


def rule_files(rng: random.Random, folder: Path) -> Trials:
    samples = [RULES, RULES, *(file.read_text(encoding="utf-8") for file in sorted(ROOT.glob("rules/*.yaml")))]

    def read(text: str) -> None:
        context = _context(folder, {"a.yaml": text})
        with suppress(InvalidProject):
            check_design(load_design("a.yaml", context), context)

    while True:
        yield _damaged(rng, rng.choice(samples), _pieces(_FORMULA_PIECES, _YAML_PIECES, _YAML_PIECES)), read


def documents(rng: random.Random, folder: Path) -> Trials:
    pieces = _pieces(_FORMULA_PIECES, _PROSE_PIECES, "s_in= r_in= t= free= B= L2= " * 3)
    samples = [file.read_text(encoding="utf-8") for file in sorted(ROOT.glob("specs/**/*.md"))]
    design = load_design("a.yaml", _context(folder, {"a.yaml": f"{RULES}docs: a.md\n", "a.md": ""}))

    def read(text: str) -> None:
        context = _context(folder, {"a.md": text})
        with suppress(InvalidProject):
            check_without_rules(context)
            check_design(design, context)

    while True:
        yield _damaged(rng, rng.choice(samples), pieces) if rng.random() < 0.1 else _soup(rng, pieces, 40), read


TARGETS = {"formulas": (formulas, 100_000), "rule files": (rule_files, 10_000), "documents": (documents, 5_000)}


if __name__ == "__main__":
    sys.exit(main(__doc__, TARGETS))
