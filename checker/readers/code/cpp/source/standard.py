"""The names of the standard headers, and the macros that they define under LP64."""

import re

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
_SYSTEM_HEADER = re.compile(
    r"(?:sys|linux|asm|bits|net|netinet|arpa|ext|experimental)/.+"
    r"|(?:endian|byteswap|malloc|memory|alloca|sched|dirent|features|getopt|poll|semaphore|syslog|error|elf|\w+intrin)\.h"
)
# What those headers define beside the macros below. Which of them includes which varies between systems.
_SYSTEM_MACRO = re.compile(
    r"""
      __(?:GLIBC|GLIBCXX|USE_|cpp_lib_|WORDSIZE|TIMESIZE|GNU_LIBRARY|bool_true)\w* | _(?:GLIBCXX|POSIX|XOPEN|SC)_\w+
    | (?:__)?(?:BYTE_ORDER|(?:LITTLE|BIG|PDP)_ENDIAN) | BUFSIZ | EOF | PIPE_BUF | CLOCKS_PER_SEC | LONG_BIT | WORD_BIT
    | (?:PATH|NAME|FILENAME|FOPEN|RAND|LINE|IOV|HOST_NAME|MB_LEN|TMP|WCHAR|WINT|U?LONG_LONG)_(?:MAX|MIN)
    | U?INT_(?:FAST|LEAST)\d+_(?:MAX|MIN) | (?:FLT|L?DBL)_(?:DIG|RADIX|MANT_DIG|M(?:AX|IN)\w*|EPSILON) | PTHREAD_\w+
    | INFINITY | NAN | HUGE_VAL[FL]? | M_(?:LOG2E|LOG10E|LN10|[12]_PI|2_SQRTPI|SQRT1_2) | SEEK_(?:SET|CUR|END)
    | E(?:PERM|NOENT|INTR|IO|AGAIN|NOMEM|ACCES|FAULT|BUSY|EXIST|INVAL|NOSPC|DOM|RANGE|NOSYS|NOTSUP|OVERFLOW|TIMEDOUT)
    | O_(?:RDONLY|WRONLY|RDWR|CREAT|DIRECT|CLOEXEC) | CLOCK_(?:MONOTONIC|REALTIME)\w* | CPU_SETSIZE | FD_SETSIZE
    """,
    re.VERBOSE,
)

_SUFFIXES = {8: ("", ""), 16: ("", ""), 32: ("", "U"), 64: ("L", "UL")}
_LIMIT_NAMES = {
    8: ("INT8", "SCHAR CHAR", "UCHAR"),
    16: ("INT16", "SHRT", "USHRT"),
    32: ("INT32", "INT", "UINT"),
    64: ("INT64", "LONG INTMAX INTPTR PTRDIFF SSIZE", "ULONG UINTMAX UINTPTR SIZE"),
}
_OTHERS = {
    "CHAR_BIT": "8",
    "LLONG_MAX": f"{2**63 - 1}LL",
    "LLONG_MIN": f"(-{2**63 - 1}LL - 1)",
    "ULLONG_MAX": f"{2**64 - 1}ULL",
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


STANDARD_MACROS = "".join(f"#define {line}\n" for line in _definitions())


def is_system_header(name: str) -> bool:
    return name in STANDARD_HEADERS or bool(_SYSTEM_HEADER.fullmatch(name))


def is_system_macro(name: str) -> bool:
    """Whether a header of the system may define the name, with a value that is not known here."""
    return bool(_SYSTEM_MACRO.fullmatch(name))
