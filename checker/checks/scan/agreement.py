"""Decide whether a stated value is that of a constant or default, or whether the two may mean different things.

kPool = 96 * 1024;  // 96 KB     agrees
kPool = 96 * 1024;  // 64 KB     differs
kPoolShift = 16;    // 64 KB     is left open, as the constant may be an exponent
"""

import re
from collections.abc import Mapping
from fractions import Fraction

from checker.design.edits import ROUGHLY
from checker.readers.code.names import words_of
from checker.readers.constants.amounts import ConstantValue, code_amount, stated_amount
from checker.readers.constants.values import Holder, NamedValue, StatedValue

_SENTINELS = (0, -1)
_ELEMENT_WIDTHS = (2, 4, 8, 16)
_PREFIXES = frozenset(base**power for base in (1000, 1024) for power in (1, 2, 3, 4))
_UNRELATED = 100  # a comment that is off by this factor is about something else
_PREFIX = re.compile(r"^[kmg](?=[A-Z_])")  # as in `kPool` and `m_pool`
_QUOTED = re.compile(r"""(["'])(.*)\1""")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_EXPONENT = _words("shift log log2 lg order exp exponent pow power bit bits")
_POSITION = _words("offset ofs off addr address base start begin end pos position index idx mask id flag flags")
_OTHER_UNIT = _words("kb kib mb mib gb gib tb tib k m g ms us ns sec secs seconds minutes hz khz mhz percent pct")
_COUNT = _words(
    "num count cnt n elements element elems elem ele items rows cols tokens words blocks pages entries repeat repeats "
    "times fp16 fp32 half float int32 int64 b16 b32"
)
_SYNONYMS = tuple(
    map(
        _words, ("half fp16 float16", "bf16 bfloat16", "float fp32 float32 single", "double fp64 float64", "long int64")
    )
)


def agrees(real: NamedValue, stated: StatedValue, constants: Mapping[str, str]) -> bool | None:
    """None if that is left open. `constants` has the source of the values that the real one may be made from."""
    if not (real.text and stated.text):
        return None
    value, amount = code_amount(real.text, constants), stated_amount(stated.text.strip("\"'"))
    if not (value and amount):
        return _words_agree(constants.get(real.text, real.text), stated.text)
    if value.readings[0] in amount.readings:
        return True
    is_figure = real.holder is not Holder.CONSTANT and not amount.is_size
    may_differ = _figure_may_differ if is_figure else _size_may_differ if amount.is_size else _product_may_differ
    words = frozenset(words_of(_PREFIX.sub("", real.name)))
    return None if _is_other_thing(value, amount, words) or may_differ(value, amount, words) else False


def _words_agree(real: str, stated: str) -> bool | None:
    """For truth values and strings. One string that holds the other may be a fuller spelling of it."""
    ours, theirs = (it.strip("\"'").lower() for it in (real, stated))
    if {ours, theirs} <= {"true", "false"}:
        return ours == theirs
    if not (_QUOTED.fullmatch(real) and _QUOTED.fullmatch(stated)):
        return None
    if ours == theirs or any({ours, theirs} <= names for names in _SYNONYMS):
        return True
    plain = [re.sub(r"[\W_]", "", it) for it in (ours, theirs)]
    is_open = plain[0] in plain[1] or plain[1] in plain[0] or {"auto", "none", "default"} & set(plain)
    return None if is_open or not re.fullmatch(r"[\w-]+", ours + theirs) else False


def _is_other_thing(real: ConstantValue, stated: ConstantValue, words: frozenset[str]) -> bool:
    """Whether one is a sentinel, a part of the other, or its exponent."""
    value = real.readings[0]
    is_part = value in stated.parts - {1} or not real.parts.isdisjoint(stated.readings)
    is_power = any(_is_power(value, it) or _is_power(it, value) for it in stated.readings)
    is_exponent = is_power and bool(words & _EXPONENT)
    return value in _SENTINELS or stated.readings[0] in _SENTINELS or is_part or is_exponent


def _figure_may_differ(real: ConstantValue, stated: ConstantValue, _: frozenset[str]) -> bool:
    """Whether a plain figure may be a percentage, in another unit, or rounded."""
    value = real.readings[0]
    for figure in stated.readings:
        low, high = sorted((abs(value), abs(figure)))
        if (high > 1 and high / low in _PREFIXES) or (high / low == 100 and low <= 1 < high):
            return True
        if (real.parts or stated.parts) and high / low <= 1 + ROUGHLY:
            return True
    return False


def _size_may_differ(real: ConstantValue, stated: ConstantValue, words: frozenset[str]) -> bool:
    """Whether the constant may count bits, elements or blocks, be in another unit, or be a position."""
    value, is_bytes = real.readings[0], bool(words & {"byte", "bytes"})
    if words & (_EXPONENT | _POSITION | _OTHER_UNIT) or (words & _COUNT and not is_bytes):
        return True
    for size in stated.readings:
        times = size / value
        if _is_near(value, size) or _is_power(value, size):
            return True
        # Many small units make a size, but a constant that is written in thousands is hardly a count of them.
        is_count = times.denominator == 1 and (times in _ELEMENT_WIDTHS or 1024 not in real.parts)
        if not is_bytes and (is_count or times in (8, Fraction(1, 8)) or not 1 / _UNRELATED < times < _UNRELATED):
            return True
    return False


def _product_may_differ(real: ConstantValue, stated: ConstantValue, words: frozenset[str]) -> bool:
    """Whether a product, power or sum may count the elements of what the constant has in bytes, or be rounded."""
    value = real.readings[0]
    if words & (_EXPONENT | _POSITION | _OTHER_UNIT):
        return True
    lacks_width = bool(words & {"byte", "bytes"}) and stated.parts.isdisjoint(_ELEMENT_WIDTHS)
    for product in stated.readings:
        times = value / product
        is_rounded = abs(value - product) <= 1 or (len(stated.readings) > 1 and _is_near(value, product))
        if is_rounded or _is_power(value, product) or not 1 / _UNRELATED < times < _UNRELATED:
            return True
        # With no `B`, the `64K` beside a count of elements may well be their size.
        if (lacks_width and times in _ELEMENT_WIDTHS) or (len(stated.readings) > 1 and 1 / times in _ELEMENT_WIDTHS):
            return True
    return False


def _is_near(value: Fraction, figure: Fraction) -> bool:
    return abs(value - figure) <= abs(value) * ROUGHLY


def _is_power(exponent: Fraction, power: Fraction) -> bool:
    return exponent.denominator == 1 and 0 < exponent <= 128 and 2**exponent == power
