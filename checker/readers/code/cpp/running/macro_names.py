"""Guess from its name whether a macro or function of a missing header logs, returns or throws."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.tokens import SourceToken, text_at
from checker.readers.code.names import is_logging, words_of

_RETURNS = re.compile(r"RETURN|(?<![A-Z])RET(?![A-Z])|GOTO|BAIL")
_CHECKS = re.compile(
    r"CHECK|CHK|REQUIRE|ENSURE|VERIFY|VALIDATE|EXPECT|PROPAGATE|(?<![A-Z])(?:TRY|IF|FAIL|GE_ASSERT)(?![A-Z])"
)
_LOGS_UNDER_A_TEST = re.compile(r"LOG_IF(?:$|_EVERY|_FIRST)")
_ANSWERS = re.compile(r"get|query|read|fetch|load|parse|find|fill|calc|calculate|compute|estimate|alloc|allocate")
_ENDINGS = frozenset({"throw", "fatal"})
_CONDITIONS = frozenset({"if", "on", "unless", "check", "or"})
_ASSERTING = frozenset({"assert", "dassert", "assume"})
_HINT = re.compile(r"(?:\w*_)?(?:(?:un)?likely|predict_(?:true|false))_*", re.IGNORECASE)
_FATAL_LEVELS = frozenset({"FATAL", "QFATAL"})


def only_logs(name: str, word: str) -> bool:
    """Whether a call logs, unlike `GetTraceSize` and `debug.Query`. `word` is the last part of its whole `name`."""
    return is_logging(name) and not any(
        map(_ANSWERS.fullmatch, takewhile(lambda it: not is_logging(it), words_of(word)))
    )


def may_return(name: str) -> bool:
    """Whether it may leave the function with a value, as `RETURN_IF_ERROR`, `CHECK_SHAPE` and `OP_LOGE_IF` do."""
    is_check = (
        _CHECKS.search(name) and not _LOGS_UNDER_A_TEST.search(name) and not _ENDINGS.intersection(words_of(name))
    )
    return looks_like_macro(name) and bool(_RETURNS.search(name) or is_check)


def is_branch_hint(name: str) -> bool:
    """Whether it gives the truth of its argument, as `unlikely` and `SDK_PREDICT_TRUE` do."""
    return bool(_HINT.fullmatch(name)) and (looks_like_macro(name) or name.strip("_") in ("likely", "unlikely"))


def runs_later(name: str) -> bool:
    """Whether it puts its argument off until the block ends, as `DEFER` and `ON_SCOPE_EXIT` do."""
    words = set(words_of(name))
    return bool(words & {"defer", "finally"} or ("scope" in words and words & {"exit", "guard"}))


def jumps_of(use: Sequence[SourceToken]) -> set[str]:
    """The jumps that it may take, by its name or by an argument such as `continue` or `return -1`."""
    name = use[0].text
    starts = {token.text for before, token in pairwise(use) if before.text in ("(", ",")}
    named = set() if is_logging(name) and not may_return(name) else set(words_of(name))
    named |= {"continue"} if "skip" in named else set()
    return (starts | named) & {"return", "break", "continue"} | ({"return"} if may_return(name) else set())


def ends_the_call(use: Sequence[SourceToken]) -> bool:
    """Whether it is like `LOG(FATAL)` or `SDK_THROW(...)`. One that `is_guard` does so only under its condition."""
    *others, last = words_of(use[0].text) or [""]
    return (last in _ENDINGS and others[-1:] not in (["no"], ["non"])) or _logs_fatally(use)


def is_guard(use: Sequence[SourceToken]) -> bool:
    """Whether it ends the call if some test fails, as `THROW_IF`, `LOG_IF(FATAL, ...)` and `SDK_ASSERT` do."""
    name, words = use[0].text, set(words_of(use[0].text))
    if words & _ASSERTING and "static" not in words:
        return not may_return(name)
    return bool(words & _CONDITIONS and (words & _ENDINGS or _logs_fatally(use))) and not may_return(name)


def _logs_fatally(use: Sequence[SourceToken]) -> bool:
    return is_logging(use[0].text) and text_at(use, 2) in _FATAL_LEVELS
