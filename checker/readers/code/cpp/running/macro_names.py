"""What a macro of a missing header does, as far as the words of its name say."""

import re
from collections.abc import Sequence

from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.tokens import Token, text_at
from checker.readers.code.names import is_logging, words_of

_RETURNS = re.compile(r"RETURN|(?<![A-Z])RET(?![A-Z])|GOTO|BAIL")
_CHECKS = re.compile(
    r"CHECK|CHK|REQUIRE|ENSURE|VERIFY|VALIDATE|EXPECT|PROPAGATE|(?<![A-Z])(?:TRY|IF|FAIL|GE_ASSERT)(?![A-Z])"
)
_ENDINGS = frozenset({"throw", "fatal"})
_CONDITIONS = frozenset({"if", "on", "unless", "check", "or"})
_FATAL_LEVELS = frozenset({"FATAL", "QFATAL"})


def may_return(name: str) -> bool:
    """Whether it may leave the function with a value, as `RETURN_IF_ERROR` and `CHECK_SHAPE` do."""
    is_check = _CHECKS.search(name) and not is_logging(name) and not _ENDINGS.intersection(words_of(name))
    return looks_like_macro(name) and bool(_RETURNS.search(name) or is_check)


def ends_the_call(use: Sequence[Token]) -> bool:
    """Whether it is like `LOG(FATAL)` or `SDK_THROW(...)`. One that `is_guard` does so only under its condition."""
    *others, last = words_of(use[0].text) or [""]
    return (last in _ENDINGS and others[-1:] not in (["no"], ["non"])) or _logs_fatally(use)


def is_guard(use: Sequence[Token]) -> bool:
    """Whether it ends the call if some test fails, as `THROW_IF`, `LOG_IF(FATAL, ...)` and `SDK_ASSERT` do."""
    name, words = use[0].text, set(words_of(use[0].text))
    if "assert" in words and "static" not in words:
        return not may_return(name)
    return bool(words & _CONDITIONS and (words & _ENDINGS or _logs_fatally(use))) and not may_return(name)


def _logs_fatally(use: Sequence[Token]) -> bool:
    return is_logging(use[0].text) and text_at(use, 2) in _FATAL_LEVELS
