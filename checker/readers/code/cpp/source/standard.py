"""What the standard headers define, for LP64, and which headers those are."""

_HEADERS = """
algorithm any array atomic bit bitset charconv chrono compare complex concepts condition_variable deque exception
execution filesystem format forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream
iterator limits list locale map memory mutex new numbers numeric optional ostream queue random ranges ratio regex set
shared_mutex source_location span sstream stack stdexcept streambuf string string_view system_error thread tuple
type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector version
unistd.h fcntl.h pthread.h strings.h dlfcn.h sys/types.h sys/stat.h sys/time.h stdnoreturn.h
"""
_C_HEADERS = """
assert ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdbool stddef stdint
stdio stdlib string time wchar
"""
STANDARD_HEADERS = frozenset(
    [*_HEADERS.split(), *(spelling for name in _C_HEADERS.split() for spelling in (f"c{name}", f"{name}.h"))]
)

_SUFFIXES = {8: ("", ""), 16: ("", ""), 32: ("", "U"), 64: ("L", "UL")}
_LIMIT_NAMES = {
    8: ("INT8", "SCHAR CHAR", "UCHAR"),
    16: ("INT16", "SHRT", "USHRT"),
    32: ("INT32", "INT", "UINT"),
    64: ("INT64", "LONG LLONG INTMAX INTPTR PTRDIFF SSIZE", "ULONG ULLONG UINTMAX UINTPTR SIZE"),
}
_OTHERS = {
    "CHAR_BIT": "8",
    "NULL": "nullptr",
    "EXIT_SUCCESS": "0",
    "EXIT_FAILURE": "1",
    "M_PI": "std::numbers::pi",
    "M_PI_2": "(std::numbers::pi / 2)",
    "M_PI_4": "(std::numbers::pi / 4)",
    "M_E": "std::exp(1.0)",
    "M_LN2": "std::log(2.0)",
    "M_SQRT2": "std::sqrt(2.0)",
    "FLT_MAX": "0x1.fffffep127f",
    "FLT_MIN": "0x1p-126f",
    "FLT_EPSILON": "0x1p-23f",
    "DBL_MAX": "0x1.fffffffffffffp1023",
    "DBL_MIN": "0x1p-1022",
    "DBL_EPSILON": "0x1p-52",
    "__LP64__": "1",
    "_Bool": "bool",
    "_Static_assert": "static_assert",
    "__typeof__": "decltype",
    "and": "&&",
    "or": "||",
    "not": "!",
    "xor": "^",
    "bitand": "&",
    "bitor": "|",
    "compl": "~",
    "not_eq": "!=",
}


def _definitions() -> list[str]:
    lines = [f"{name} {body}" for name, body in _OTHERS.items()]
    for bits, (exact, signed_names, unsigned_names) in _LIMIT_NAMES.items():
        signed, unsigned = _SUFFIXES[bits]
        largest = f"{2 ** (bits - 1) - 1}{signed}"
        for name in (exact, *signed_names.split()):
            lines += [f"{name}_MAX {largest}", f"{name}_MIN (-{largest} - 1)"]
        lines += [f"{name}_MAX {2**bits - 1}{unsigned}" for name in (f"U{exact}", *unsigned_names.split())]
        lines += [
            f"{name}_C(x) x {suffix and '##'} {suffix}" for name, suffix in ((exact, signed), (f"U{exact}", unsigned))
        ]
        lines += [f'PRI{letter}{bits} "{letter}"' for letter in "diuxX"]
    return lines


PREDEFINED = "".join(f"#define {line}\n" for line in _definitions())
