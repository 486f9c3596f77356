"""Parses units such as `MiB` and `GB/s`, and describes a dimension in words for messages."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from checker.notation.latex import EDGE
from checker.terms.unit import Dimension, Unit

NUMBER = Dimension()
BYTES = Dimension(bytes=1)
SECONDS = Dimension(seconds=1)
FLOPS = Dimension(flops=1)
_PER_SECOND = Dimension(seconds=-1)
_BYTES_PER_SECOND = Dimension(bytes=1, seconds=-1)
_FLOPS_PER_SECOND = Dimension(seconds=-1, flops=1)

_DECIMAL = {prefix: 1000**power for power, prefix in enumerate("KMGTPE", 1)} | {"k": 1000}
_BINARY = {f"{prefix}i": 1024**power for power, prefix in enumerate("KMGTPE", 1)} | {"ki": 1024}
_SMALL = {"m": 3, "u": 6, "μ": 6, "µ": 6, "n": 9, "p": 12}
_SMALL_WORDS = {"milli": 3, "micro": 6, "nano": 9, "pico": 12}
_SMALL_CHINESE = {"毫": 3, "微": 6, "纳": 9, "皮": 12}
_LARGE_WORDS = {word: 1000**power for power, word in enumerate(("kilo", "mega", "giga", "tera", "peta", "exa"), 1)}
_LARGE_WORDS |= {word: 1024**power for power, word in enumerate(("kibi", "mebi", "gibi", "tebi", "pebi"), 1)}


def _spellings() -> dict[str, tuple[Fraction, Dimension]]:
    table: dict[str, tuple[Fraction, Dimension]] = {}

    def add(words: str, dimension: Dimension, prefixes: dict[str, int], scale: Fraction = Fraction(1)) -> None:
        for word in words.split():
            table[word] = (scale, dimension)
            table.update({prefix + word: (scale * factor, dimension) for prefix, factor in prefixes.items()})

    def add_small(words: str, prefixes: dict[str, int]) -> None:
        add(words, SECONDS, {})
        for word in words.split():
            table.update({prefix + word: (Fraction(1, 10**power), SECONDS) for prefix, power in prefixes.items()})

    large, eighth = _DECIMAL | _BINARY, Fraction(1, 8)
    add("B Byte Bytes byte bytes", BYTES, large)
    add("byte bytes", BYTES, _LARGE_WORDS)
    add("字节", BYTES, {"千": 1000, "兆": 1000**2, "吉": 1000**3})
    add("b bit bits Bit Bits", BYTES, large, eighth)
    add("bit bits", BYTES, _LARGE_WORDS, eighth)
    add("比特", BYTES, {}, eighth)
    add("Bps", _BYTES_PER_SECOND, large)
    add("bps", _BYTES_PER_SECOND, large, eighth)
    add("Hz hz", _PER_SECOND, _DECIMAL)
    add("赫兹", _PER_SECOND, {"千": 1000, "兆": 1000**2, "吉": 1000**3})
    add("FLOP FLOPs Flop flop", FLOPS, _DECIMAL)
    add("FLOPS Flops flops", _FLOPS_PER_SECOND, _DECIMAL)
    add_small("s sec secs", _SMALL)
    add_small("second seconds", _SMALL_WORDS)
    add_small("秒", _SMALL_CHINESE)
    add("min minute minutes 分钟", SECONDS, {}, Fraction(60))
    add("h hr hour hours 小时", SECONDS, {}, Fraction(3600))
    # A lone `b` is a variable far more often than a bit.
    del table["b"]
    return table


SPELLINGS = _spellings()
_FACTOR = re.compile(r"\s*([*·×/]?)\s*([^\W\d_²³]+|1(?=\s*/))(?:(?:\^|\*\*)(-?\d)|([²³]))?\s*")


@lru_cache(maxsize=1024)
def parse_unit(text: str) -> Unit | None:
    """A unit, or a product or quotient of units, such as `GB/s`, `FLOP/B` or `1/s`. None if it is no such thing."""
    scale, dimension, offset = Fraction(1), NUMBER, 0
    # `TFLOPS/s` is a common way to write `TFLOP/s`.
    plain = re.sub(r"(?i)(flop)s(?=\s*/)", r"\1", text)
    while offset < len(plain) or not offset:
        factor = _FACTOR.match(plain, offset)
        if not factor or bool(factor[1]) != bool(offset) or (factor[2] != "1" and factor[2] not in SPELLINGS):
            return None
        size, base = SPELLINGS.get(factor[2], (Fraction(1), NUMBER))
        exponent = int(factor[3] or {"²": 2, "³": 3, None: 1}[factor[4]]) * (-1 if factor[1] == "/" else 1)
        scale, dimension, offset = scale * size**exponent, times(dimension, base, exponent), factor.end()
    return Unit(text.strip(), scale, dimension)


_CHINESE = "|".join(sorted((word for word in SPELLINGS if word[0] > "\u3000"), key=len, reverse=True))
_UNIT_WORD = rf"({_CHINESE}|[A-Za-zμ]+(?![A-Za-z0-9_]))"
_FIRST_WORD = re.compile(_UNIT_WORD)
_DIVISOR = re.compile(rf"{EDGE}*( ?)/ ?{EDGE}*{_UNIT_WORD}")


def unit_end(text: str, start: int, is_declared: Callable[[str], bool]) -> int | None:
    """Where the unit that starts here in a text ends. In `128 MiB/B` and `4 GB / s`, a declared divisor is left out."""
    first = _FIRST_WORD.match(text, start)
    if not first or first[1] not in SPELLINGS:
        return None
    below = _DIVISOR.match(text, first.end())
    if not below or below[2] not in SPELLINGS or (below[1] and is_declared(below[2])):
        return first.end()
    same_kind = SPELLINGS[below[2]][1] == SPELLINGS[first[1]][1]
    return first.end() if same_kind or (below[2] in _COMMON_WORDS and is_declared(below[2])) else below.end()


def stands_alone(word: str) -> bool:
    """Whether a unit may be an operand, as in `size / MiB`. A word such as `B` or `bytes` may be an undeclared name."""
    return word in SPELLINGS and (word in ("Hz", "FLOP") or (SPELLINGS[word][0] != 1 and word not in _COMMON_WORDS))


_COMMON_WORDS = frozenset({"bit", "bits", "Bit", "Bits", "比特", "min", "minutes", "h", "hr", "hour", "hours", "小时"})


def binary_twin(unit: Unit) -> Unit | None:
    """The unit that its author may have meant: `MiB` for `MB`, `GiB/s` for `GB/s`."""
    twin = re.sub(r"^([kKMGTPE])(?=B)", lambda prefix: prefix[1].upper() + "i", unit.spelling)
    twin = re.sub(r"^(ki|me|gi|te|pe)(?:lo|ga|ra|ta)(?=byte)", r"\1bi", re.sub("^exabytes?", "EiB", twin))
    return None if twin == unit.spelling else parse_unit(twin)


def times(left: Dimension, right: Dimension, exponent: int = 1) -> Dimension:
    """The dimension of `left * right**exponent`."""
    return Dimension(*(a + b * exponent for a, b in zip(left, right, strict=True)))


def base_unit(dimension: Dimension) -> Unit:
    """The unit of a bare number that has no declared one: `B`, `B/s`, `FLOP/B`."""
    powers = (("FLOP", dimension.flops), ("B", dimension.bytes), ("s", dimension.seconds))
    above = [symbol if power == 1 else f"{symbol}^{power}" for symbol, power in powers if power > 0]
    below = [symbol if power == -1 else f"{symbol}^{-power}" for symbol, power in powers if power < 0]
    return Unit("/".join(["·".join(above) or "1", *below]) if above or below else "", Fraction(1), dimension)


def describe(dimension: Dimension) -> str:
    """A dimension in words, for a message."""
    words = {NUMBER: "a plain number", BYTES: "a size (B)", SECONDS: "a time (s)", FLOPS: "a count of FLOP"}
    return words.get(dimension) or f"a value in {base_unit(dimension).spelling}"
