"""C++'s arithmetic types under LP64, with the integer promotions and the usual arithmetic conversions."""

from dataclasses import dataclass
from functools import cached_property

from checker.terms.domain import BOOLEANS, REALS, Domain
from checker.terms.expr import Width
from checker.terms.floats import Precision

_LONG_LONG = "long long"


@dataclass(frozen=True)
class Numeric:
    """An arithmetic type. `bool` has one bit. `keyword` tells types of one width apart, as `long long` from `long`."""

    bits: int
    signed: bool = True
    real: bool = False
    is_bit_field: bool = False
    keyword: str = ""

    @cached_property
    def width(self) -> Width:
        return Width(self.bits, self.signed)

    @property
    def precision(self) -> Precision:
        """That of a floating-point type."""
        return Precision({32: 24, 64: 53}.get(self.bits, 64))

    @property
    def size(self) -> int:
        return max(1, self.bits // 8)

    @property
    def promoted(self) -> "Numeric":
        if self.real or self.bits < INT.bits:
            return self if self.real else INT
        if self.keyword == _LONG_LONG and not self.is_bit_field:
            return self
        return Numeric(self.bits if self.bits == INT.bits else max(self.bits, 64), self.signed)

    @property
    def domain(self) -> Domain:
        if self.real:
            return REALS
        return BOOLEANS if self == BOOL else Domain(self.width.low, self.width.high)

    def holds(self, other: "Numeric") -> bool:
        """Whether every value of the other type is one of this type."""
        if self.real or other.real:
            return self.real
        return self.width.low <= other.width.low and other.width.high <= self.width.high

    def __str__(self) -> str:
        if self.real:
            return {32: "float", 64: "double"}.get(self.bits, "long double")
        return "bool" if self == BOOL else str(self.width)


BOOL = Numeric(1, signed=False)
CHAR = Numeric(8, keyword="char")
INT = Numeric(32)
UINT = Numeric(32, signed=False)
INT64 = Numeric(64)
UINT64 = Numeric(64, signed=False)
LONG_LONG = Numeric(64, keyword=_LONG_LONG)
ULONG_LONG = Numeric(64, signed=False, keyword=_LONG_LONG)
FLOAT = Numeric(32, real=True)
DOUBLE = Numeric(64, real=True)
LONG_DOUBLE = Numeric(128, real=True)

_NAMED = {
    "bool": BOOL,
    "char": CHAR,
    "float": FLOAT,
    "double": DOUBLE,
    "wchar_t": Numeric(32, keyword="wchar_t"),
    **{f"char{bits}_t": Numeric(bits, signed=False, keyword=f"char{bits}_t") for bits in (8, 16, 32)},
    "uint": UINT,
    "__int128_t": Numeric(128),
    "__uint128_t": Numeric(128, signed=False),
    **dict.fromkeys(("size_t", "uintptr_t", "uintmax_t"), UINT64),
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "intptr_t", "intmax_t", "off_t"), INT64),
    **{
        f"{prefix}int{kind}{bits}_t": Numeric(64 if kind == "_fast" and bits > 8 else bits, signed=not prefix)
        for prefix in ("", "u")
        for kind in ("", "_least", "_fast")
        for bits in (8, 16, 32, 64)
    },
}
_WORD_BITS = {"char": 8, "short": 16, "long": 64, "__int128": 128, "int": 32, "signed": 32, "unsigned": 32}


def numeric_named(spelling: str) -> Numeric | None:
    """The type that `uint32_t` or `unsigned long long` names."""
    words = spelling.split()
    if spelling in _NAMED:
        return _NAMED[spelling]
    if sorted(words) == ["double", "long"]:
        return LONG_DOUBLE
    if not words or not set(words) <= _WORD_BITS.keys():
        return None
    if words.count("long") == 2:
        return ULONG_LONG if "unsigned" in words else LONG_LONG
    return Numeric(next(bits for word, bits in _WORD_BITS.items() if word in words), signed="unsigned" not in words)


def common_type(left: Numeric, right: Numeric) -> Numeric:
    """The usual arithmetic conversions."""
    one, other = left.promoted, right.promoted
    wider = max(one, other, key=lambda it: (it.real, it.bits, not it.signed))
    if not wider.real and wider.bits == LONG_LONG.bits and _LONG_LONG in (one.keyword, other.keyword):
        return LONG_LONG if wider.signed else ULONG_LONG
    return wider
