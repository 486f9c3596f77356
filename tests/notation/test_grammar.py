import math
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.notation.lexer import tokenize
from checker.notation.locator import Locator
from checker.notation.numerals import last_place
from checker.notation.parser import other_reading, parse, parse_prefix, parse_text
from checker.notation.tokens import NotationError, TokenKind
from checker.terms.evaluate import value_at
from checker.terms.location import Location
from checker.terms.walk import postorder, references

POINT = {"B": 3, "D": 5, "F": 7, "M": 11, "N": 13, "K": 17, "dt": 2, "L2": 19, "alpha": 23, "lambda": 29, "s_in": 31}
POINT |= {"cores": 37, "baseM": 41, "d_model": 43, "bw_gm": 47, "layout": "nd", "专家容量": 53, "t_load": 59}


def python_value(source):
    exact = {name: value if isinstance(value, str) else Fraction(value) for name, value in POINT.items()}
    return eval(source, {"ceil": math.ceil, "floor": math.floor, "Q": Fraction}, exact)


# Each line is a way to write a formula, and Python for its value.
SPELLINGS = r"""
0.1 + 0.2                                     :: Q(3, 10)
-2^2 + 2^3^2 + 2**-1                          :: -4 + 512 + Q(1, 2)
-M // 4 + -M % 4                              :: -M // 4 + -M % 4
100 % 7 + 100%7 + 100 % N + 100%N + 7 % -3    :: 4 + 2 * (100 % N) - 2
7% 4 + 7 %4                                   :: 6
30% * M + 12.5 %                              :: Q(3, 10) * M + Q(1, 8)
M < N <= K != 3                               :: True
not M > N and (K < 0 or dt == 2)              :: True
dt in [1, 2, 4] and B not in (1, 2)           :: True
layout in ["nd", 'nz'] and layout == nd       :: True
layout = \text{"nd"} \land \text{"a\_b"} = "a_b" :: True
"（，）" == "(,)"                             :: False
M \in [8, 16] \land N ∉ \{1, 2\}              :: True
M ∈ (0, 11)                                   :: False
M > 3 且 N > 99 或 K ≥ 17                     :: True
1 if M > N else 2 if K > N else 3             :: 2
M > N ? 1 : 2                                 :: 2
(M > 3) * N                                   :: N
round(2.5) + round(3.5) + trunc(-2.7)         :: 2 + 4 - 2
round(M / 7, 2)                               :: Q(157, 100)
align_up(M, 8) + align_down(M, 8)             :: 24
max([M, N]) + min(M, N, K) + \max\{B, D\}     :: N + M + D
max((M + N), K)                               :: M + N
log(8, 2) + log2(16) + log10(1000) + ln(1)    :: 10
math.ceil(M / 4) + np.floor(M / 4) + CEIL(.5) :: 6
sum(i * M, i, 1, 4)                           :: 10 * M
sum(sum(i * j, j, 1, i), i, 1, 2)             :: 7
sum(N, N, 1, N)                               :: 91
\sum_{i=1}^{4} 2i M + 1                       :: 20 * M + 1
\sum\limits_{i=0}^{B-1} 2^i                   :: 7
Σ_{i=1}^B i²                                  :: 14
lambda * 2 + \lambda + λ                      :: 29 * 4
2BDF                                          :: 2 * B * D * F
K / 2BD                                       :: K / (2 * B * D)
BD^2                                          :: B * D**2
2 M N K                                       :: 2 * M * N * K
2 B D                                         :: 2 * B * D
2B^2 + 2B(M + 1)                              :: 2 * B**2 + 2 * B * (M + 1)
MNdt + 4Bd_{model}                            :: M * N * dt + 4 * B * d_model
(M + 1)(N + 1) + 2[M + N]                     :: (M + 1) * (N + 1) + 2 * (M + N)
baseM                                         :: baseM
S_in + BW_{gm} + \text{BW\_gm} + \mathrm{BW}_{\mathrm{gm}} :: s_in + 3 * bw_gm
GM bandwidth + gm  Bandwidth + GM带宽 + \text{GM bandwidth} :: 4 * bw_gm
行数×专家容量 + row count                     :: M * 53 + M
L₂ + L_2 + L_{2} + Ｌ２                       :: 4 * L2
α·M − N ÷ 2                                   :: alpha * M - N / 2
⌈M ÷ 4⌉ + ⌊M / 4⌋ + |B − D| + √16             :: 3 + 2 + 2 + 4
（M ＋ N）＊ 2                                :: (M + N) * 2
M² + 10⁻² + ⌈log₂（M）⌉ + ½                   :: M**2 + Q(1, 100) + 4 + Q(1, 2)
131,328 + 1{,}000 + 1\,000 + 1_000 + 0x10     :: 131328 + 3000 + 16
max(128,256) + max(1,024, M) + max(M, 1,536)  :: 256 + 1024 + 1536
ceil(131,328 / 1,000)                         :: 132
8.1 × 10^11 + 1.5 \times 10^{-3} + 2e3        :: 81 * 10**10 + Q(15, 10000) + 2000
M / 2 * 10^3                                  :: M * 500
M / 1.6 × 10^3                                :: M / 1600
4 x 8 + 2x3 + 4万                             :: 38 + 40000
64 KiB + 16.8MB + 2^20 B + 8 bit + 4 字节     :: 65536 + 16800000 + 2**20 + 1 + 4
M^2 B                                         :: M**2 * B
2B                                            :: 2
128 MiB/B                                     :: 2**27 / B
1.6 TB/s * 5 µs                               :: 8 * 10**6
5\,\mu s + 3\,\text{ms} + 2\,\mathrm{GB/s}    :: Q(3005, 10**6) + 2 * 10**9
1.6\,\text{TB}/\text{s}                       :: 16 * 10**11
100 Gbps + 2 TFLOPS                           :: Q(10**11, 8) + 2 * 10**12
L2 / KiB + (M + N) KiB                        :: L2 / 1024 + 24 * 1024
t_load                                        :: t_load / 10**6
\left\lceil \frac{M}{2 \cdot N} \right\rceil  :: 1
\frac12 M + \dfrac{M}{N}K + \frac M N         :: M / 2 + M / N * K + M / N
2\left(M + N\right) + \bigl(M\bigr)           :: 2 * (M + N) + M
\sqrt{16} + \sqrt[3]{27} + \log_2 16 + \log_{2}(8) :: 4 + 3 + 4 + 3
M \bmod 4 + (N mod 4)                         :: 4
\operatorname{align\_up}(M, 8) + \lvert -3 \rvert :: 19
\alpha M + \mathrm{dt}\,\mathrm{cores}        :: alpha * M + dt * cores
\underbrace{M + N}_{\text{both sides}} \cdot 2 :: 48
\text{d model} + {d}_{model} + \text{\textbf{dt}} :: 2 * d_model + dt
M \\ &+ N                                     :: M + N
\begin{cases} 1 & \text{if } M \le 3 \\ -2, & \text{otherwise.} \end{cases} :: -2
\begin{cases} -1 & M > 3, N > 3 \\ 2 & M \le 3 \\ \end{cases} :: -1
\left\{\begin{array}{ll} 1 & \text{if $M<3$} \\ 2 & \text{else} \end{array}\right. :: 2
\begin{cases} 1 \quad M < 3 \\ 2 & \text{if} & M \ge 3 \end{cases} :: 2
\frac{M}{N}  (K + 1)                          :: M / N * (K + 1)
\begin{cases}1&M<3\\N&M\ge3\end{cases}        :: N
\begin{cases}1&M<3\\cores&M\ge3\end{cases}    :: cores
"""


@pytest.mark.parametrize(("written", "python"), [line.split(" :: ") for line in SPELLINGS.strip().split("\n")])
def test_each_notation_has_its_value(vocabulary, written, python):
    assert value_at(parse_text(written, vocabulary), POINT) == python_value(python)


OPERANDS = st.sampled_from(["M", "N", "K", "dt", "0", "1", "7", "100"])
OPERATORS = st.sampled_from(["+", "-", "*", "/", "//", "%", "<", "<=", "==", "!="])
FORMULAS = st.recursive(
    OPERANDS,
    lambda inner: (
        st.builds("{} {} {}".format, inner, OPERATORS, inner)
        | st.builds("({})".format, inner)
        | st.builds("-{}".format, inner)
        | st.builds("({}) ** 2".format, inner)
        | st.builds("max({}, {})".format, inner, inner)
        | st.builds("({} if not {} else {})".format, inner, inner, inner)
    ),
)


@given(FORMULAS)
def test_precedence_is_pythons(vocabulary, formula):
    try:
        expected = python_value(re.sub(r"\b(0|1|7|100)\b", r"Q(\1)", formula))
    except ZeroDivisionError:
        expected = None
    assert value_at(parse_text(formula, vocabulary), POINT) == expected


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("M +", "ends where a value should follow"),
        ("ceil(M / 4", "`(` is never closed"),
        ("⌈M / 4⌋", "found `⌋` where `⌉` should be"),
        ("M)", "`)` closes nothing"),
        ("M 4", "found `4` where an operator should be"),
        ("1 if M > 3", "`else`"),
        ("ceil(M, N)", "`ceil` takes 1 argument, not 2"),
        ("max(M)", "takes 2 or more"),
        ("sum(M)", "sum(term, i, first, last)"),
        ("open('x')", "unknown function `open`"),
        ("b + 1", "unknown name `b`"),
        ("baseN", "unknown name `baseN`"),
        ("M_total", "unknown name `M_total`"),
        (r"\hat{M}", "unknown name `hat_M`"),
        ("M' + 1", "unknown name `M'`"),
        ("M.real", "found `M.real`"),
        ("M[0]", "found `[`"),
        ("9**9**9", "limit"),
        ("pow(9, 9^9)", "limit"),
        ("M^(10^9)", "limit"),
        ("1e999999999", "limit"),
        ("9" * 5000, "limit"),
        ("(" * 5000 + "1" + ")" * 5000, "nested deeper"),
        ("-" * 5000 + "1", "nested deeper"),
        ("ceil(" * 5000, "nested deeper"),
        ("2^" * 5000 + "2", "nested deeper"),
        (r"\frac{" * 5000, "nested deeper"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_formula_is_refused_with_the_cause(vocabulary, written, message):
    with pytest.raises(NotationError) as raised:
        parse_text(written, vocabulary)
    assert message in raised.value.message


def test_long_formulas_are_not_nested(vocabulary):
    assert value_at(parse_text(" + ".join(["M"] * 5000), vocabulary), POINT) == 55000
    arms = "".join(f"{count} if M == {count} else " for count in range(500))
    assert value_at(parse_text(arms + "0", vocabulary), POINT) == 11


@pytest.mark.parametrize(
    ("text", "formula", "is_clean"),
    [
        ("M * N, and so on", "M * N", True),
        ("M * N = K", "M * N", True),
        ("M / N (req/s)", "M / N", True),
        ("M / N（单位：个）", "M / N", True),
        ("M / N (1)", "M / N", True),
        ("3 (B = 8)", "3", True),
        ("96 (64 + 32)", "96", True),
        ("16 MB（16 MiB）", "16 MB", True),
        ("2 (M + N) in all", "2 (M + N)", True),
        ("32 cores in all", "32", True),
        ("2 cores * M", "2 cores * M", True),
        ("4096 N=16", "4096", True),
        ("1024 B=16", "1024", True),
        ("M * N bytes", "M * N", True),
        ("M\nN", "M", True),
        ("M\n+ N", "M\n+ N", True),
        (r"M \quad N", "M", True),
        ("1 if M > 3, and 2 otherwise", "1", True),
        ("1 if M > 3 else 2.", "1 if M > 3 else 2", True),
        ("8192时", "8192", True),
        ("行数的两倍", "行数", True),
        ("M + (N", "M", False),
        ("M * width + 1", "M", False),
        ("4Q", "4", False),
    ],
)
def test_a_formula_in_prose_ends_where_the_sentence_goes_on(vocabulary, text, formula, is_clean):
    tokens = tokenize(text, vocabulary)
    parsed = parse_prefix(tokens, vocabulary)
    assert (text[: tokens[parsed.end - 1].end], parsed.error is None) == (formula, is_clean)


@pytest.mark.parametrize(
    ("text", "first", "second"), [("2B", 2, 6), ("2MB", 2 * 10**6, 66), ("2 B/N", Fraction(2, 13), Fraction(6, 13))]
)
def test_a_unit_that_spells_names_has_a_second_reading(vocabulary, text, first, second):
    tokens = tokenize(text, vocabulary)
    assert [value_at(parse(it, vocabulary), POINT) for it in (tokens, other_reading(tokens))] == [first, second]


def test_names_are_found_inside_chinese_prose_but_not_inside_longer_words(vocabulary):
    tokens = tokenize("当行数大于GM带宽时，cfg.cores 和 cores_used 与 2cores", vocabulary)
    assert [token.value for token in tokens if token.kind is TokenKind.NAME] == ["M", "bw_gm", "cores"]


def test_local_spellings_win_and_leave_the_rest_alone(vocabulary):
    nearby = vocabulary.local({"bytes": "s_in", "N": "K"}, helpers=["k_eff"])
    assert references(parse_text("bytes + N + k_{eff}", nearby)) == ["s_in", "K", "k_eff"]
    assert vocabulary.find("bytes") is None


def test_case_is_not_guessed_between_two_names(vocabulary):
    nearby = vocabulary.local(helpers=["tile", "Tile"])
    assert [nearby.find(word) for word in ("tile", "Tile", "TILE")] == ["tile", "Tile", None]


def test_each_operation_knows_its_line(vocabulary):
    text = "\\frac{M}{N}\n\\cdot K"
    expr = parse(tokenize(text, vocabulary), vocabulary, locate=Locator(text, Location("a.md", 7)))
    assert [node.at.line for node in postorder(expr)] == [7, 7, 7, 8, 8]


@pytest.mark.parametrize(
    ("written", "step"), [("16.80", "0.01"), ("131,328", "1"), ("8.1 × 10^11", "1e10"), ("12.5%", "0.001")]
)
def test_a_number_keeps_its_precision(vocabulary, written, step):
    assert last_place(parse_text(written, vocabulary).spelling) == Fraction(step)
