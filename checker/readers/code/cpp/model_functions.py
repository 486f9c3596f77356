"""Tell from its tokens alone whether a C++ function computes a number.

It does if it has arithmetic or a choice between numbers, and returns, stores or prints something. An index, the head
of a `for` and the arguments of a logging call do not count.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checker.readers.code.cpp.definitions import Definition
from checker.readers.code.cpp.usage import accesses

_NUMBER = r"\.?\d[\w.']*"
_ARITHMETIC = re.compile(
    rf"[\w)\]] (?:[-+/%]|[-+*/%]=|<<=|>>=) [\w(]|[\w)\]] (?:<<|>>|&) (?:{_NUMBER}|~)|(?<!\w){_NUMBER} (?:<<|\*) "
    # `Type * name = …` declares a pointer, and `a * b` after `=`, `(` or `return` multiplies.
    r"|(?:[-+*/=(,?:.)\]]|->|return) (?<!:: )(?!const|auto|void|char)\w+ \* (?!const)[\w(](?!\w* =)|[)\]] \* [\w(]"
    rf"|\? {_NUMBER} :|(?i:\b(?:min|max|\w*ceil\w*|floor|\w*round_?(?:up|down)\w*|\w*align\w*|div_?up)) (?:< \w+ > )?\("
)
_RETURNED = re.compile(r"\breturn ([^;]+) ;")
_ORDERING = re.compile(r" (?:<=|>=) | [<>] \d")
_NOT_A_VALUE = re.compile(r"^(?:for|static_assert|assert)$|LOG|CHECK|ASSERT")


def model_functions(functions: Sequence[Definition]) -> set[Definition]:
    """Those that compute a number, themselves or by returning or storing what one of the others gives."""
    texts = {it: " ".join(_value_words(it)) for it in functions}
    texts = {it: text for it, text in texts.items() if _gives_something(it, text)}
    found = {it for it, text in texts.items() if _ARITHMETIC.search(text) or _chooses(text)}
    called = {it: set(re.findall(r"(\w+) \(", text)) for it, text in texts.items()}
    while True:
        helpers = {it.entity.word for it in found}
        more = {it for it in texts if it not in found and not helpers.isdisjoint(called[it])}
        if not more:
            return found
        found |= more


def _value_words(function: Definition) -> Iterator[str]:
    initializers = [it for it in function.entity.node.named if it.kind == "field_initializer_list"]
    depth, before = 0, ""
    for token in (*(token for it in initializers for token in it.tokens), *function.tokens):
        text = token.text
        if depth:
            depth += (text in ("(", "[")) - (text in (")", "]"))
        elif text == "[" or (text == "(" and _NOT_A_VALUE.search(before)):
            depth = 1
        else:
            yield '""' if text.endswith('"') else text
        before = text


def _chooses(text: str) -> bool:
    returned = _RETURNED.findall(text)
    numbers = {it for it in returned if re.fullmatch(_NUMBER, it)}
    return bool(len(returned) > 1 and numbers - {"0", "1"}) or any(map(_ORDERING.search, returned))


def _gives_something(function: Definition, text: str) -> bool:
    if _RETURNED.search(text) or function.is_member or re.search(r"\b(?:printf|cout|set_\w+)\b", text):
        return True
    used = accesses(function.tokens)
    local = {it.root for it in used if it.is_declared}
    return any(it.is_written and it.root not in local for it in used)
