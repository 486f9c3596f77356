"""Outline a C++ file from its tokens alone: no header is read, and no macro is expanded."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from checker.readers.code.behaviour.outline import CallSite, FileOutline, OutlineItem, Store
from checker.readers.code.cpp.model_functions import Body, bodies_in, first_arms, model_functions
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.outline import declarations_in, names_declared
from checker.readers.code.cpp.source.pragmas import is_lasting
from checker.readers.code.cpp.source.standard import STANDARD_HEADERS
from checker.readers.code.cpp.source.tokens import SourceToken, closing, lines_of, split_at_commas, text_at
from checker.readers.code.cpp.source.vocabulary import CLASS_KEYS, KEYWORDS
from checker.readers.code.frontend import CPP_SUFFIXES, FunctionRef

_Tests: TypeAlias = dict[int, list[SourceToken]]
_Names: TypeAlias = tuple[str, ...]
_Placed: TypeAlias = tuple[range, OutlineItem]  # with its lines

_MAX_DEPTH = 20
_PROTOTYPE = "(prototype)"
_WHOLE_FILES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".h", ".hh", ".hpp", ".hxx", ".cuh")
_STATEMENTS = frozenset({"return", "if", "for", "while", "switch", "case"})
_WITH_OVERLOADS = frozenset({"math.h", "stdlib.h"})  # These put more overloads of `abs` and its kin outside `std`.
_MEMBER = re.compile(r"(?:\.|->) (\w+)")
_STORE = re.compile(r"(?<=[;{})] )((?:\w+ (?:\.|->) )+)(\w+(?: \[ [\w :]+ \])?) = ([^;{}]+) (?=;)")
_OF_DIRECTIVES = frozenset({"ifdef", "ifndef", "elif", "defined", "push"})
_SPECIALIZED = re.compile(r"(\w+) < [^=<]+ > =")
_STARTS_WITH_A_VALUE = re.compile(
    r"[^(]+\( (?:[-\d\"]|k[A-Z]|[A-Z][A-Z\d_]+ [,)])"
)  # as `const Tile tile(16, 8);` does
_STANDARD_WORD = re.compile(r"std|o?stream|string|vector|size_t|u?int\d+_t|T")
_CONVERSION = re.compile(r"(?:(\w+) :: )?\boperator \w")
_NEEDS_ANY_LAYOUT = re.compile(r"\b(?:sizeof|alignof|offsetof)\b|(?:\breturn|[(,]) \{ [^}]|\bauto (?:&+ )?\[")
_FILLED = re.compile(r"\b(\w+) (?=(?:\w+ (?:\[ [^]]*\] )?(?:= )?)?\{ [^}])")
_OF_ANY_OBJECT = re.compile(r"(?:\.|->) (\w+) = ")
_OF_OWN_OBJECT = re.compile(r"(?:[;{})]|else|this ->) (\w+) (?:[-+*/|]?=|\+\+) ")
_CONSTANT = re.compile(r"(?:[-+*/()]|<<|true|false|\d[\w.']*| )+")


def outline(path: str, text: str) -> FileOutline:
    lines = lines_of(text, path)
    directives = [it for it in lines if it[0].text == "#"]
    tokens = [token for line in lines if line[0].text != "#" for token in line]
    if sum(it.text == "{" for it in tokens) != sum(it.text == "}" for it in tokens):
        tokens = list(first_arms(lines))  # The arms of some `#if` share a brace.
    bodies = list(bodies_in(tokens, (), in_class=False))
    models, source, tests = model_functions(bodies, for_review=True), text.split("\n"), _tests_around(lines)
    declared: dict[str, list[str]] = {}
    macros = list(_directives(path, directives, tests, _words([token for line in lines for token in line])))
    placed = [_function(path, it, it in models, directives, source, tests) for it in bodies]
    placed += [*_declarations(path, tokens, "", declared, tests, ()), *macros]
    included = {
        line[0].at.line: "".join(it.text for it in line[2:]).strip('"<>')
        for line in directives
        if text_at(line, 1) == "include"
    }
    own = frozenset(word for _, it in placed if not it.function for word in it.words)
    definitions = [_with_includes(it, span, included, own) for span, it in sorted(placed, key=lambda it: it[0].start)]
    definitions = _without_plain_prototypes(definitions) + _fragment(path, tokens)
    code = " ".join(it.text for it in tokens)
    headers = {posixpath.basename(it) for it in included.values() if it not in STANDARD_HEADERS}
    # The search for users does not enter a table, so any macro may be one that the table expands.
    has_table = any(not it.lower().endswith(CPP_SUFFIXES) and "." in it for it in headers)
    return FileOutline(
        tuple(definitions),
        frozenset(posixpath.splitext(posixpath.basename(it))[0] for it in included.values()),
        declared={scope: tuple(words) for scope, words in declared.items()},
        calls=tuple(site for body in bodies for site in _calls(body.tokens)),
        surroundings=(
            frozenset(headers),
            frozenset(re.findall(r"using namespace [^;]+", code)),
            frozenset(re.findall(r"(?:inline )?namespace [\w :]+ \{", code)),
            frozenset(_WITH_OVERLOADS.intersection(included.values())),
            frozenset(" ".join(it.syntax) for _, it in macros if has_table),
        ),
        stores=tuple(store for it in bodies for store in _stores(it)),
        members=frozenset(_MEMBER.findall(code)),
        assigned=frozenset(word for it in bodies for word in _assigned(it, _OF_ANY_OBJECT)),
        state=frozenset(word for it in bodies if not _is_constructor(it) for word in _assigned(it, _OF_OWN_OBJECT)),
        switched=_switched(lines, tests),
    )


def _with_includes(definition: OutlineItem, lines: range, included: dict[int, str], own: frozenset[str]) -> OutlineItem:
    """An `#include` in the middle of a definition makes the file a part of it, which may name any of the `own`."""
    files = [f"file {posixpath.basename(name)}" for line, name in included.items() if line in lines]
    if not files or any(it.startswith("class ") for it in definition.words):
        return definition
    return replace(
        definition,
        mentions=definition.mentions.union(files, own - definition.words),
        syntax=(*definition.syntax, *files),
    )


def _fragment(path: str, tokens: Sequence[SourceToken]) -> list[OutlineItem]:
    """The whole of a file that is no list of declarations, such as the rows of a table or a list of macro calls."""
    texts = [it.text for it in tokens]
    is_declarations = ";" in texts and not any(it[0].text in _STATEMENTS for it in declarations_in(tokens))
    if not texts or (is_declarations and path.lower().endswith(_WHOLE_FILES)):
        return []
    # In a list of enumerators, each one's value depends on the others.
    listed = [it for it, after in pairwise([*texts, ","]) if it.isidentifier() and after in ",=)" and ";" not in texts]
    words = frozenset([f"file {posixpath.basename(path)}", *listed]) - KEYWORDS
    return [OutlineItem(path, words, _words(tokens), tuple(texts))]


def _without_plain_prototypes(definitions: list[OutlineItem]) -> list[OutlineItem]:
    """One that only repeats the head of a body says nothing. That of an overload or a constructor takes part in the
    choice of what a call means.
    """
    prototypes = Counter((it.scope, it.words) for it in definitions if _PROTOTYPE in it.syntax)
    bodies = {(it.scope, it.words) for it in definitions if it.function}

    def matters(it: OutlineItem) -> bool:
        is_overload = prototypes[it.scope, it.words] > 1 or (it.scope, it.words) in bodies
        return is_overload or it.scope in it.words or not {"template", "explicit"}.isdisjoint(it.syntax)

    return [it for it in definitions if _PROTOTYPE not in it.syntax or matters(it)]


def _stores(body: Body) -> Iterator[Store]:
    for owner, steps, value in _STORE.findall(" ".join(["{", *(it.text for it in body.tokens)])):
        yield Store(body.name, owner, steps.replace(" ", ""), value)


def _span(tokens: Sequence[SourceToken]) -> range:
    last = max(it.at.line for token in tokens for it in (token, *(token.holds or ())[-1:]))
    return range(tokens[0].at.line, last + 2 * any(it.holds is not None for it in tokens) + 1)


def _assigned(body: Body, pattern: re.Pattern[str]) -> list[str]:
    return pattern.findall(" ".join(["{", *(it.text for it in body.tokens)]))


def _is_constructor(body: Body) -> bool:
    *scopes, word = body.name.split("::")
    return scopes[-1:] == [word]


def _tests_around(lines: Sequence[Sequence[SourceToken]]) -> _Tests:
    """The tokens of the `#if`s and lasting pragmas that govern each line. An include guard governs nothing."""
    found: _Tests = {}
    tests: list[list[SourceToken]] = []
    packing: list[SourceToken] = []
    modes: list[SourceToken] = []
    for number, line in enumerate(lines):
        word = text_at(line, 1) if line[0].text == "#" else ""
        if word.startswith("if"):
            following = [it.text for each in lines[number + 1 : number + 2] for it in each]
            is_guard = word == "ifndef" and following == ["#", "define", text_at(line, 2)]
            tests.append([] if is_guard else list(line[1:]))
        elif word.startswith("el") and tests:
            tests[-1] += line[1:]
        elif word == "endif":
            del tests[-1:]
        elif word == "pragma" and text_at(line, 2) == "pack":
            packing = [] if text_at(line, 4) in ("pop", ")") else list(line[3:])
        elif word == "pragma" and is_lasting(" ".join(it.text for it in line[2:])):
            modes = [*modes, *line[2:]]
        elif around := [*packing, *modes, *(token for test in tests for token in test)]:
            found |= dict.fromkeys({it.at.line for it in line}, around)
    return found


def _switched(lines: Sequence[Sequence[SourceToken]], tests: _Tests) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = {}
    for line in lines:
        for word in _words(tests.get(line[0].at.line, ())) - _OF_DIRECTIVES:
            found.setdefault(word, []).extend(it.text for it in line)
    return {word: tuple(texts) for word, texts in found.items()}


def _function(
    path: str,
    body: Body,
    computes_number: bool,
    directives: Sequence[Sequence[SourceToken]],
    source: list[str],
    tests: _Tests,
) -> _Placed:
    scope, _, word = body.name.rpartition("::")
    owner = scope.rpartition("::")[2] * body.is_member
    lines = range(body.line, (body.tokens or body.head)[-1].at.line + 1)
    following = lines.stop  # An `#include` may be the last of its statements.
    while following <= len(source) and "}" not in source[following - 1] and "}" not in source[lines.stop - 2][-2:]:
        following += 1
    inside = [token for line in directives if line[0].at.line in lines for token in line]
    tokens = sorted([*body.head, *body.tokens, *inside], key=lambda it: it.at.line)
    function = FunctionRef(path, body.name, word, lines, _parameters(body.head), owner, computes_number)
    text = "\n".join(source[lines.start - 1 : lines.stop - 1])
    used = _words([*tokens, *tests.get(body.line, ())]) | _layouts(tokens, owner)
    words = frozenset([word, *_classes_served(body.head, owner) * bool(re.match(r"operator\b|~", word))])
    syntax = tuple(it.text for it in (*tokens, *tests.get(body.line, ())))
    mentions = used - {word} - set(function.parameters) | {f"class {owner}", f"defaults {word}"}
    return range(lines.start, following), OutlineItem(path, words, mentions, syntax, text, owner, function)


def _classes_served(head: Sequence[SourceToken], owner: str) -> list[str]:
    """No caller spells an operator or a destructor, so any code that names one of these classes may use it."""
    types = _words(head) - set(_parameters(head))
    return [owner] if owner else [it for it in types if not _STANDARD_WORD.fullmatch(it)]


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
    return tuple(map(_parameter, named))


def _parameter(texts: Sequence[str]) -> str:
    """The name that follows the type, if any does."""
    places = [place for place, it in enumerate(texts) if it.isidentifier() and it not in ("const", *CLASS_KEYS)]
    return texts[places[-1]] if places[1:] and texts[places[-1] - 1] not in ("::", "<") else ""


def _declarations(
    path: str, tokens: Sequence[SourceToken], scope: str, declared: dict[str, list[str]], tests: _Tests, outer: _Names
) -> Iterator[_Placed]:
    """All but the functions that have a body. `declared` gets the fields of each class. `outer` names the scopes."""
    heads = {
        (it.text, name.text)
        for it, name, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if after.text == "("
    }
    for declaration in declarations_in(tokens):
        lines = _span(declaration)
        texts = [it.text for it in declaration]
        place = next((place for place, it in enumerate(declaration) if it.holds is not None), None)
        around = tests.get(declaration[0].at.line, [])
        if place is None:
            names = [name for _, name in names_declared(declaration)]
            names = names or _SPECIALIZED.findall(" ".join(texts))
            is_function = "(" in texts and "=" not in texts[: texts.index("(")]
            is_function &= not _STARTS_WITH_A_VALUE.match(" ".join(texts)) or looks_like_macro(texts[0])
            if scope and not is_function and not {"using", "typedef", "enum", "static", "friend"} & {*texts}:
                declared.setdefault(scope, []).extend(names)
            words = frozenset(names) - KEYWORDS
            mentions = _words([*declaration, *around]) - words | _layouts(declaration)
            is_prototype = is_function and (scope or not texts[0].isupper())
            if looks_like_macro(texts[0]) and text_at(declaration, 1) == "(":  # It may declare what it is handed.
                words |= _declared_by_macro(declaration, heads)
                if text_at(declaration, closing(declaration, 1) + 1) == ".":  # as in `REGISTER(Op).Tiling(f)`
                    words = frozenset()
            elif is_function and "=" in texts:  # A prototype matters only through `virtual` and its default arguments.
                words |= {f"defaults {it}" for it in words}
            elif (is_prototype and "virtual" not in texts) or (texts[0] == "extern" and "=" not in texts):
                if is_prototype and (words := words if "operator" not in texts else frozenset([scope]) - {""}):
                    yield lines, OutlineItem(path, words, frozenset(), (*texts, _PROTOTYPE), scope=scope)
                continue
            # A class's constant may be named through an alias or a derived class, so its users need not name the class.
            is_constant = not is_function and not {"static", "enum"}.isdisjoint(texts)
            syntax = (*texts, *(it.text for it in around), *outer, scope)
            yield lines, OutlineItem(path, words, mentions, syntax, scope="" if is_constant else scope)
            is_alias = texts[0] in ("using", "typedef")
            types = _words(declaration if is_alias else declaration[: [*texts, "="].index("=")]) - words
            named = [it for it in types if not _STANDARD_WORD.fullmatch(it)]
            if named and not is_function and (is_alias or not scope):  # It has the layout of its type.
                yield lines, OutlineItem(path, _layouts_of(words), _layouts_of(named), syntax)
        elif conversion := _CONVERSION.search(" ".join(texts[:place])):
            whole = [*declaration, *(declaration[place].holds or ()), *around]
            words = frozenset([conversion[1] or scope])
            yield lines, OutlineItem(path, words, _words(whole) - words, tuple(it.text for it in whole))
        elif "(" not in texts[:place] and len(outer) < _MAX_DEPTH:
            head = texts[: texts.index(":") if ":" in texts[:place] else place]
            name = next((it for it in reversed(head) if it.isidentifier() and it != "final"), "")
            inner = name if not CLASS_KEYS.isdisjoint(head) else ""
            if inner:
                yield lines, OutlineItem(path, frozenset([f"class {inner}", inner]), frozenset(), tuple(texts[:place]))
                yield lines, _layout(path, inner, declaration, around)
            if after := [name for _, name in names_declared(declaration[place + 2 :])]:
                # The variables that follow a class's body, or the names that a `typedef` gives it.
                layout = _layout(path, inner, declaration, around)
                words = frozenset([*after, *(f"layout {it}" for it in after)])
                yield lines, replace(layout, words=words, mentions=layout.mentions - words, scope=scope)
            yield from _declarations(path, declaration[place].holds or (), inner, declared, tests, (*outer, name))


def _declared_by_macro(use: Sequence[SourceToken], heads: Set[tuple[str, str]]) -> set[str]:
    """Any word that is an argument by itself. But `API(Status, Open, …)` only declares the file's `Status Open(…)`."""
    handed = split_at_commas(use[2 : closing(use, 1)])
    if function := next(
        (name for it, name in pairwise(handed) if it and name and (it[-1].text, name[0].text) in heads), None
    ):
        return {function[0].text}
    alone = _words([it[0] for it in handed if len(it) == 1])
    return {it for it in alone if not (_STANDARD_WORD.fullmatch(it) or numeric_named(it))}


def _layout(path: str, name: str, declaration: Sequence[SourceToken], around: Sequence[SourceToken]) -> OutlineItem:
    """The fields of a class in their order, on which its size and a list in braces depend."""
    held = [token for it in declaration for token in it.holds or ()]
    members = (it for it in declarations_in(held) if not {"(", "static", "using"} & {token.text for token in it})
    tokens = [*declaration, *(token for it in members for token in it), *around]
    mentions = _words(tokens) - {name}
    layouts = _layouts_of(mentions)
    return OutlineItem(path, frozenset([f"layout {name}"]), mentions | layouts, tuple(it.text for it in tokens))


def _layouts(tokens: Sequence[SourceToken], owner: str = "") -> frozenset[str]:
    """The classes whose layout may matter to this code: any that it names if it measures one, or goes by its order."""
    text = " ".join(it.text for it in tokens)
    if _NEEDS_ANY_LAYOUT.search(text):
        return _layouts_of([*_words(tokens), *[owner] * (bool(owner) and "sizeof" in text)])
    return _layouts_of(_FILLED.findall(text))


def _layouts_of(words: Iterable[str]) -> frozenset[str]:
    return frozenset(f"layout {it}" for it in words)


def _directives(
    path: str, directives: Sequence[Sequence[SourceToken]], tests: _Tests, spelled: frozenset[str]
) -> Iterator[_Placed]:
    """Each macro, with the tests under which it is defined. `spelled` has the words of the file."""
    for line in directives:
        if text_at(line, 1) in ("define", "undef") and line[2:]:
            tokens = [*line, *tests.get(line[0].at.line, ())]
            name = frozenset([line[2].text])
            mentions = (_words(tokens) | _pasted(line, spelled)) - name | _layouts(tokens)
            yield _span(line), OutlineItem(path, name, mentions, tuple(it.text for it in tokens))


def _pasted(macro: Sequence[SourceToken], spelled: frozenset[str]) -> set[str]:
    """The words that its `##`s may make."""
    parameters = _words(macro[3 : closing(macro, 3)]) if text_at(macro, 3) == "(" else frozenset()
    chains = [it.split(" ## ") for it in re.findall(r"\w+(?: ## \w+)+", " ".join(it.text for it in macro))]
    patterns = ("".join(r"\w*" if it in parameters else it for it in each) for each in chains if {*each} - parameters)
    return {word for pattern in patterns for word in spelled if re.fullmatch(pattern, word)}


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
