"""Outline a C++ file from its tokens alone: no header is read, and no macro is expanded."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from checker.readers.code.behaviour.outline import CallSite, Definition, FileOutline
from checker.readers.code.cpp.model_functions import Body, bodies_in, first_arms, model_functions
from checker.readers.code.cpp.source.outline import declarations_in, names_declared
from checker.readers.code.cpp.source.tokens import SourceToken, closing, lines_of, split_at_commas, text_at
from checker.readers.code.cpp.source.vocabulary import CLASS_KEYS, KEYWORDS
from checker.readers.code.frontend import Function

_MAX_DEPTH = 20
_CONSTANT = re.compile(r"(?:[-+*/()]|<<|true|false|\d[\w.']*| )+")


def outline(path: str, text: str) -> FileOutline:
    lines = lines_of(text, path)
    directives = [it for it in lines if it[0].text == "#"]
    tokens = [token for line in lines if line[0].text != "#" for token in line]
    if sum(it.text == "{" for it in tokens) != sum(it.text == "}" for it in tokens):
        tokens = list(first_arms(lines))  # The arms of some `#if` share a brace.
    bodies = list(bodies_in(tokens, (), in_class=False))
    models, source = model_functions(bodies), text.split("\n")
    declared: dict[str, list[str]] = {}
    definitions = [_function(path, it, it in models, directives, source) for it in bodies]
    definitions += _declarations(path, tokens, "", declared, 0)
    definitions += _directives(path, directives)
    included = (
        "".join(it.text for it in line[2:]).strip('"<>') for line in directives if text_at(line, 1) == "include"
    )
    return FileOutline(
        tuple(definitions),
        frozenset(posixpath.splitext(posixpath.basename(it))[0] for it in included),
        declared={scope: tuple(words) for scope, words in declared.items()},
        calls=tuple(site for body in bodies for site in _calls(body.tokens)),
    )


def _function(
    path: str, body: Body, computes_number: bool, directives: Sequence[Sequence[SourceToken]], source: list[str]
) -> Definition:
    scope, _, word = body.name.rpartition("::")
    owner = scope.rpartition("::")[2] * body.is_member
    lines = range(body.line, (body.tokens or body.head)[-1].at.line + 1)
    inside = [token for line in directives if line[0].at.line in lines for token in line]
    tokens = sorted([*body.head, *body.tokens, *inside], key=lambda it: it.at.line)
    function = Function(path, body.name, word, lines, _parameters(body.head), owner, computes_number)
    text = "\n".join(source[lines.start - 1 : lines.stop - 1])
    mentions = _words([*body.head, *body.tokens, *inside]) - {word} - set(function.parameters) | {f"class {owner}"}
    return Definition(path, frozenset([word]), mentions, tuple(it.text for it in tokens), text, owner, function)


def _parameters(head: Sequence[SourceToken]) -> tuple[str, ...]:
    texts = [it.text for it in head]
    start = next(
        (place for place, it in enumerate(texts) if it == "(" and texts[place - 1] not in ("operator", "decltype")),
        None,
    )
    if start is None:
        return ()
    parts: list[list[str]] = []
    for part in split_at_commas(head[start + 1 : closing(head, start)]):
        is_inside = (
            bool(parts)
            and parts[-1].count("<") > parts[-1].count(">") + 2 * parts[-1].count(">>")
            and "=" not in parts[-1]
        )
        parts[len(parts) - is_inside :] = [[*(parts[-1] if is_inside else ()), *(it.text for it in part)]]
    named = (re.split(r" [=\[]", " ".join(it))[0].split() for it in parts if it and it != ["void"])
    return tuple(next((word for word in reversed(it) if word.isidentifier()), "") for it in named)


def _declarations(
    path: str, tokens: Sequence[SourceToken], scope: str, declared: dict[str, list[str]], depth: int
) -> Iterator[Definition]:
    """All but the functions that have a body. `declared` gets the fields of each class."""
    for declaration in declarations_in(tokens):
        texts = [it.text for it in declaration]
        place = next((place for place, it in enumerate(declaration) if it.holds is not None), None)
        if place is None:
            names = [name for _, name in names_declared(declaration)]
            is_function = "(" in texts and "=" not in texts[: texts.index("(")]
            if scope and not is_function and not {"using", "typedef", "enum", "static", "friend"} & {*texts}:
                declared.setdefault(scope, []).extend(names)
            words = frozenset(names) - KEYWORDS
            # A prototype matters only through its default arguments.
            if not is_function or "=" in texts or (not scope and texts[0].isupper()):
                yield Definition(path, words, _words(declaration) - words, tuple(texts), scope=scope)
        elif "(" not in texts[:place] and depth < _MAX_DEPTH:
            head = texts[: texts.index(":") if ":" in texts[:place] else place]
            name = next((it for it in reversed(head) if it.isidentifier() and it != "final"), "")
            inner = name if not CLASS_KEYS.isdisjoint(head) else ""
            if inner:
                yield Definition(path, frozenset([f"class {inner}"]), frozenset(), tuple(texts[:place]))
            yield from _declarations(path, declaration[place].holds or (), inner, declared, depth + 1)


def _directives(path: str, directives: Sequence[Sequence[SourceToken]]) -> Iterator[Definition]:
    """Each macro, with the tests under which it is defined."""
    tests: list[list[SourceToken]] = []
    for line in directives:
        word = text_at(line, 1)
        if word.startswith("if"):
            tests.append(list(line))
        elif word.startswith("el") and tests:
            tests[-1] += line
        elif word == "endif":
            del tests[-1:]
        elif word in ("define", "undef") and line[2:]:
            tokens = [*(token for test in tests for token in test), *line]
            name = frozenset([line[2].text])
            yield Definition(path, name, _words(tokens) - name, tuple(it.text for it in tokens))


def _words(tokens: Sequence[SourceToken]) -> frozenset[str]:
    return frozenset(it.text for it in tokens if it.is_word) - KEYWORDS


def _calls(tokens: Sequence[SourceToken]) -> Iterator[CallSite]:
    for place, (token, after) in enumerate(pairwise(tokens), 1):
        if token.is_word and after.text == "(" and token.text not in KEYWORDS:
            texts = (
                " ".join(it.text for it in part) for part in split_at_commas(tokens[place + 1 : closing(tokens, place)])
            )
            yield CallSite(
                token.text, {number: it if _CONSTANT.fullmatch(it) else None for number, it in enumerate(texts)}
            )
