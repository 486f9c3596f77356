"""The macros of g++ 12 for x86-64 Linux, and the names that other compilers and the system's headers reserve."""

import re
from collections.abc import Sequence

_SET = """
__linux__ __linux linux __gnu_linux__ __unix__ __unix unix __ELF__ __x86_64__ __x86_64 __amd64__ __amd64 __k8__ __k8
__LP64__ _LP64 __MMX__ __SSE__ __SSE2__ __SSE_MATH__ __SSE2_MATH__ __FXSR__ __STDC__ __STDC_HOSTED__ __STDC_IEC_559__
__STDC_UTF_16__ __STDC_UTF_32__ __GNUC_STDC_INLINE__ __NO_INLINE__ __code_model_small__
"""
_SIZES = {
    2: "SHORT",
    4: "INT FLOAT WCHAR_T WINT_T",
    8: "LONG LONG_LONG DOUBLE POINTER SIZE_T PTRDIFF_T",
    16: "LONG_DOUBLE INT128 FLOAT80 FLOAT128",
}
_INTEGERS = {
    "SCHAR": (8, "", ""),
    "SHRT": (16, "", ""),
    "INT": (32, "", ""),
    "LONG": (64, "L", ""),
    "LONG_LONG": (64, "LL", ""),
    "INT8": (8, "", "signed char"),
    "INT16": (16, "", "short"),
    "INT32": (32, "", "int"),
    "UINT8": (8, "", "unsigned char"),
    "UINT16": (16, "", "unsigned short"),
    "UINT32": (32, "U", "unsigned"),
    **dict.fromkeys(("INT64", "INTMAX", "INTPTR", "PTRDIFF"), (64, "L", "long")),
    **dict.fromkeys(("UINT64", "UINTMAX", "UINTPTR", "SIZE"), (64, "UL", "unsigned long")),
}
_VALUES = {
    "__GNUC__": "12",
    "__GNUC_MINOR__": "2",
    "__GNUC_PATCHLEVEL__": "0",
    "__CHAR_BIT__": "8",
    "__BIGGEST_ALIGNMENT__": "16",
    "__FLT_EVAL_METHOD__": "0",
    "__FINITE_MATH_ONLY__": "0",
    "__ORDER_LITTLE_ENDIAN__": "1234",
    "__ORDER_BIG_ENDIAN__": "4321",
    "__ORDER_PDP_ENDIAN__": "3412",
    "__BYTE_ORDER__": "1234",
    "__FLOAT_WORD_ORDER__": "1234",
}
_ONLY_C = {"__STDC_VERSION__": "201710L"}
_FEATURES = {
    "constexpr": 201603,
    "if_constexpr": 201606,
    "inline_variables": 201606,
    "fold_expressions": 201603,
    "structured_bindings": 201606,
    "variable_templates": 201304,
    "variadic_templates": 200704,
    "rvalue_references": 200610,
    "static_assert": 201411,
    "lambdas": 200907,
    "generic_lambdas": 201304,
    "exceptions": 199711,
    "rtti": 199711,
}
_ONLY_CPP = {
    "__cplusplus": "201703L",
    "__GNUG__": "12",
    "__STDCPP_DEFAULT_NEW_ALIGNMENT__": "16",
    **dict.fromkeys(("_GNU_SOURCE", "__EXCEPTIONS", "__GXX_RTTI", "__GXX_WEAK__", "__GXX_EXPERIMENTAL_CXX0X__"), "1"),
    **{f"__cpp_{name}": f"{date}L" for name, date in _FEATURES.items()},
}

# These are defined, but have no value that can be written down.
BUILT_IN = frozenset(
    {"__FILE__", "__LINE__", "__COUNTER__", "__DATE__", "__TIME__", "__VERSION__"}
    | {"__has_include", "__has_include_next", "__has_builtin", "__has_attribute", "__has_cpp_attribute"}
)

# The rest of g++'s own macros, which vary with its version and options.
_UNLISTED = re.compile(
    r"__(?:cpp_(?!lib_)|GCC_|GXX_|GNUC_|ATOMIC_|STDC_I|STDCPP_|FLT|DBL_|LDBL_|DEC|SIG_ATOMIC|WCHAR_|WINT_|SEG_)\w+"
    r"|__(?:U?INT\w*|LONG\w*|SHRT|SCHAR|SIZE|PTRDIFF|CHAR\d\d)_(?:MAX__|WIDTH__|TYPE__|C)|__(?:PIC|PIE|pic|pie)__"
)
_OF_OTHER_COMPILERS = re.compile(
    r"""
      _MSC_\w+ | _MSVC_\w+ | _M_[A-Z0-9_]+ | _WIN(?:32|64|32_WCE) | __WIN(?:32|64)(?:__)? | _CPP(?:RTTI|UNWIND)
    | __(?:clang|llvm|apple_build|INTEL_|ICC|ICL|PGI|NVCOMPILER|NVCC|BORLANDC|WATCOMC|IBM|ibmxl|xlC|SUNPRO|TI_)\w*
    | __(?:CC_ARM|ARMCC|IAR_|ICCARM|MINGW|CYGWIN|EMSCRIPTEN|wasm|APPLE|MACH__|ANDROID|OHOS|Fuchsia|QNX|HAIKU)\w*
    | __(?:Free|Net|Open)BSD__ | __DragonFly__ | __sun(?:__)? | _AIX | __hpux | __OBJC__ | __has_(?:feature|extension)
    | __CUDA(?:CC\w*|_ARCH\w*|__) | __HIP(?:CC\w*|_DEVICE_COMPILE__|__) | __(?:AMDGCN|AMDGPU|NVPTX|gfx\d|SYCL_DEVICE)\w*
    | __(?:OPENCL_(?:C_)?VERSION|METAL_VERSION|MUSA_ARCH|MUSACC|BANG_ARCH|BANG|CCE|CCE_AICORE|NPU_ARCH|DAV_\w+)__
    | __(?:aarch64|arm|ARM|thumb|i[3-6]86|ia64|powerpc|ppc|PPC|mips|riscv|s390|sparc|loongarch|hexagon|ALTIVEC|VSX)\w*
    | _ARCH_P\w+ | __(?:AVX|SSE[34]|SSSE3|FMA|F16C|BMI|POPCNT|LZCNT|AES|PCLMUL|AMX_|SANITIZE_)\w* | _OPENMP | _OPENACC
    | __(?:OPTIMIZE|OPTIMIZE_SIZE|FAST_MATH|CHAR_UNSIGNED|ILP32|BIG_ENDIAN|LITTLE_ENDIAN|STRICT_ANSI)__
    """,
    re.VERBOSE,
)

# For each kind of switch, the macros that it may define or change.
_SET_BY_SWITCH = {
    r"-m(?!64$|no-).+|/arch:.+": r"__(?:AVX|SSE[34]|SSSE3|FMA|F16C|BMI|POPCNT|LZCNT|AES|PCLMUL|AMX_|ARM_)\w*",
    r"-[fq]openmp(?:=.+)?|/openmp": "_OPENMP",
    r"-fopenacc": "_OPENACC",
    r"-O(?!0)\w*": "__OPTIMIZE(?:_SIZE)?__|__NO_INLINE__",
    r"-ffast-math|-Ofast": "__FAST_MATH__|__FINITE_MATH_ONLY__",
    r"-fsanitize=.+": r"__SANITIZE_\w+",
    r"-fno-exceptions": "__EXCEPTIONS|__cpp_exceptions",
    r"-fno-rtti": "__GXX_RTTI|__cpp_rtti",
    r"(?:--?std=|/std:)(?:c|gnu)\+\+(?!17|1z).+": r"__cpp_\w+",
}
_STANDARD = re.compile(r"(?:--?std=|/std:)(?:c|gnu)(\+\+)?(\w\w)")
_DATES = {"98 03": 199711, "11 0x": 201103, "14 1y": 201402, "20 2a": 202002, "23 2b": 202100}
_DATES_OF_C = {"99": 199901, "11": 201112, "2x 23": 202000}
_CHANGES_TYPES = re.compile(r"-m32|-mx32|-funsigned-char|-fno-signed-char|-fshort-(?:enums|wchar)|-fpack-struct.*")


def is_switch(word: str) -> bool:
    """Whether an option of the compiler changes its macros or its types."""
    return any(re.fullmatch(it, word) for it in (*_SET_BY_SWITCH, _STANDARD.pattern, _CHANGES_TYPES.pattern))


def switch_that_sets(name: str, switches: Sequence[str]) -> str | None:
    kinds = [kind for kind, names in _SET_BY_SWITCH.items() if re.fullmatch(names, name)] if switches else []
    return next((it for it in switches for kind in kinds if re.fullmatch(kind, it)), None)


def changing_types(switches: Sequence[str]) -> list[str]:
    return list(filter(_CHANGES_TYPES.fullmatch, switches))


def predefined(is_c: bool, switches: Sequence[str] = ()) -> str:
    """The `#define` lines that stand before every file."""
    values = {**dict.fromkeys(_SET.split(), "1"), **_VALUES, **(_ONLY_C if is_c else _ONLY_CPP)}
    values |= {f"__SIZEOF_{name}__": str(size) for size, names in _SIZES.items() for name in names.split()}
    for name, (bits, suffix, spelling) in _INTEGERS.items():
        values[f"__{name}_MAX__"] = f"{2 ** (bits - ('unsigned' not in spelling)) - 1}{suffix}"
        values |= {f"__{name}_TYPE__": spelling} if spelling else {f"__{name}_WIDTH__": str(bits)}
    for standard in filter(None, map(_STANDARD.fullmatch, switches)):
        name, dates = ("__cplusplus", _DATES) if standard[1] else ("__STDC_VERSION__", _DATES_OF_C)
        if name in values and (date := next((it for years, it in dates.items() if standard[2] in years.split()), None)):
            values[name] = f"{date}L"
    return "".join(
        f"#define {name} {value}\n" for name, value in values.items() if not switch_that_sets(name, switches)
    )


def may_be_predefined(name: str) -> bool:
    return bool(_UNLISTED.fullmatch(name))


def is_never_defined(name: str) -> bool:
    """Whether only another compiler, target, language or option defines the name, so that no header does."""
    return name in _ONLY_C or name in _ONLY_CPP or bool(_OF_OTHER_COMPILERS.fullmatch(name))
