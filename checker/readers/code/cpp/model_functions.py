"""Tell from its tokens alone whether a C++ function computes a number.

It does if it has arithmetic or a choice between numbers, and returns, stores or prints something. An index, the head
of a `for` and the arguments of a logging call do not count.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from checker.design.context import RunContext
from checker.readers.code.catalogue import Listed
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.headers import source_text
from checker.readers.code.cpp.source.noise import looks_like_macro, without_noise
from checker.readers.code.cpp.source.outline import declarations_in
from checker.readers.code.cpp.source.tokens import SourceToken, closing, closing_angle, lines_of, text_at
from checker.readers.code.cpp.source.vocabulary import CLASS_KEYS
from checker.readers.code.cpp.usage import accesses

_NUMBER = r"\.?\d[\w.']*"
_ARITHMETIC = re.compile(
    rf"[\w)\]}}] (?:[-+/%]|[-+*/%]=|<<=|>>=) [\w(]|[\w)\]] (?:<<|>>|&) (?:{_NUMBER}|~)|(?<!\w){_NUMBER} (?:<<|\*) "
    # `Type * name = …` declares a pointer, and `a * b` after `=`, `(` or `return` multiplies.
    r"|(?:[-+*/=(,?:.)\]]|->|return) (?<!:: )(?!const|auto|void|char)\w+ \* (?!const)[\w(](?!\w* =)|[)\]] \* [\w(]"
    r"|(?: =|\breturn) [\w:<> ]+ :: \w+ \* [\w(]"
    rf"|\? {_NUMBER} :|(?i:\b(?:min|max|\w*ceil\w*|floor|\w*round_?(?:up|down)\w*|\w*align\w*|div_?up)) (?:< \w+ > )?\("
)
# A constant above 1 that is stored, returned, set or compared with, a shift by a variable, or a product in braces.
_HAS_NUMBER = re.compile(
    r"(?:(?: [<>]?=| [<>]|\breturn) |\b[sS]et\w* \( )(?![01]\.?0?[a-zA-Z]* )\d[\w.']* [;)&|?]"
    r"|(?:return| =) \w+ (?:<<|>>) \w|\{ \w+ \* \w+ [,}]"
)
_RETURNED = re.compile(r"\breturn ([^;]+) ;")
_ORDERING = re.compile(r" (?:<=|>=) | [<>] \d")
_CALLED = re.compile(r"\b(\w+) (?:< [\w :,]+ > )?\(")
_MAX_DEPTH = 20
_NOT_A_VALUE = re.compile(r"^(?:for|static_assert|assert)$|LOG|CHECK|ASSERT")


@dataclass(frozen=True, eq=False)
class Body:
    """A function's name and its tokens. `initializers` are those of a constructor's list."""

    name: str
    line: int
    is_member: bool
    initializers: Sequence[SourceToken]
    tokens: Sequence[SourceToken]
    head: Sequence[SourceToken] = ()
    is_kernel: bool = False


def list_cpp(context: RunContext, path: str) -> list[Listed]:
    """Reads no header and expands no macro, and takes the first arm of each `#if`."""
    # The tokens are not kept, or a large repository would fill the memory.
    lines = inspect.unwrap(lines_of)(source_text(context, path), path)
    found = model_functions(list(bodies_in(list(first_arms(lines)), (), in_class=False)))
    ends = {body: body.tokens[-1].at.line if body.tokens else body.line for body in found}
    return [Listed(path, body.line, ends[body], body.name, uses) for body, uses in found.items()]


def model_functions(functions: Sequence[Body], for_review: bool = False) -> dict[Body, tuple[str, ...]]:
    """Those that compute a number, themselves or through one of the others, each with the words that it calls.

    A review also sees what a function writes to an array or hands to a call. So `for_review`, only a kernel needs a
    result, a plain constant or a result's type shows a number too, and the calls that a check macro makes count.
    """
    texts = {it: " ".join(_value_words(it, for_review)) for it in functions}
    texts = {it: text for it, text in texts.items() if (for_review and not it.is_kernel) or _gives_something(it, text)}
    found = {it for it, text in texts.items() if _ARITHMETIC.search(text) or _chooses(text)}
    found |= {it for it, text in texts.items() if for_review and (_HAS_NUMBER.search(text) or _returns_number(it))}
    called = {it: set(_CALLED.findall(text)) for it, text in texts.items()}
    while True:
        helpers = {it.name.rpartition("::")[2] for it in found}
        more = {it for it in texts if it not in found and not helpers.isdisjoint(called[it])}
        if not more:
            return {it: tuple(sorted(called[it])) for it in texts if it in found}
        found |= more


def first_arms(lines: Sequence[Sequence[SourceToken]]) -> Iterator[SourceToken]:
    skipping: list[bool] = []  # for each open `#if`
    for line in lines:
        if line[0].text != "#":
            yield from () if any(skipping) else line
        elif (directive := text_at(line, 1)).startswith("if"):
            skipping.append(text_at(line, 2) == "0")
        elif directive == "endif":
            del skipping[-1:]
        elif directive.startswith("el") and skipping:
            skipping[-1] = True


def bodies_in(tokens: Sequence[SourceToken], scope: tuple[str, ...], *, in_class: bool) -> Iterator[Body]:
    for declaration in declarations_in(tokens):
        place = next((place for place, token in enumerate(declaration) if token.holds is not None), None)
        if place is None:
            continue
        head, held = without_noise(declaration[:place]), declaration[place].holds or ()
        is_kernel = any(token.text == "__global__" for token in declaration)
        words = _without_angles(head)
        texts = [token.text for token in words]
        if "(" not in texts:
            names = texts[: texts.index(":")] if ":" in texts else texts
            keys = [place for place, text in enumerate(names) if text in CLASS_KEYS or text == "namespace"]
            inner = [it for it in names[keys[-1] + 1 :] if it.isidentifier() and it != "final"] if keys else []
            # In `class API Plan`, only the last word is the name.
            inner = inner if "::" in names or "namespace" in names else inner[-1:]
            if len(scope) < _MAX_DEPTH:
                yield from bodies_in(held, (*scope, *inner), in_class=not CLASS_KEYS.isdisjoint(names))
            continue
        end = texts.index("(")
        start = texts.index("operator") if "operator" in texts[:end] else end - 1
        end += 2 * (texts[start:end] == ["operator"])
        name = ["".join(texts[start:end])]
        while start > 1 and texts[start - 1] == "::":
            start -= 2
            name.insert(0, texts[start])
        is_conversion = (
            name[-1].startswith("operator") and texts[end - 1].isidentifier() and texts[end - 2] == "operator"
        )
        has_type = start > 0 and numeric_named(texts[start - 1]) and text_at(words, closing(words, end) + 1) != "("
        is_macro = looks_like_macro(name[-1]) and not has_type
        if start >= 0 and texts[end : end + 1] == ["("] and not is_macro and not is_conversion:
            after = words[closing(words, end) + 1 :]
            initializers = after if ":" in texts[len(texts) - len(after) :] else ()
            yield Body(
                "::".join([*scope, *name]),
                words[start].at.line,
                in_class or len(name) > 1,
                initializers,
                held,
                head,
                is_kernel,
            )


def _without_angles(head: Sequence[SourceToken]) -> list[SourceToken]:
    """The head of a declaration without the lists of template arguments that come before its parameters."""
    kept: list[SourceToken] = []
    position = 0
    while position < len(head) and head[position].text not in ("(", "operator"):
        end = closing_angle(head, position) if head[position].text == "<" else None
        kept += [] if end else [head[position]]
        position = (end or position) + 1
    return [*kept, *head[position:]]


def _value_words(function: Body, with_checked_calls: bool) -> Iterator[str]:
    counts, before = [True], ""  # for each open bracket
    checks: list[int] = []  # the depths of the open check macros
    for token in (*function.initializers, *function.tokens):
        text, was_counted = token.text, counts[-1]
        if text == "[" or (text == "(" and _NOT_A_VALUE.search(before)):
            counts.append(False)
            checks += [len(counts)] * (with_checked_calls and was_counted and "CHECK" in before)
        elif text == "(":
            counts.append(was_counted or (checks[-1:] == [len(counts)] and before.isidentifier()))
        elif text in (")", "]") and counts[1:]:
            checks = [it for it in checks if it < len(counts)]
            counts.pop()
        if counts[-1] and (was_counted or text == "("):
            yield '""' if text.endswith('"') else text
        before = text


def _returns_number(function: Body) -> bool:
    """Whether its result has a number type that is seldom used for a status."""
    words = takewhile(lambda text: text != "(", (it.text for it in _without_angles(function.head)))
    before = set(list(words)[:-1]) - {"int", "int32_t", "bool", "char"}
    return "*" not in before and any(map(numeric_named, before))


def _chooses(text: str) -> bool:
    returned = _RETURNED.findall(text)
    numbers = {it for it in returned if re.fullmatch(_NUMBER, it)}
    return bool(len(returned) > 1 and numbers - {"0", "1"}) or any(map(_ORDERING.search, returned))


def _gives_something(function: Body, text: str) -> bool:
    if _RETURNED.search(text) or function.is_member or re.search(r"\b(?:printf|cout|set_\w+)\b", text):
        return True
    used = accesses(function.tokens)
    local = {it.root for it in used if it.is_declared}
    return any(it.is_written and it.root not in local for it in used)
