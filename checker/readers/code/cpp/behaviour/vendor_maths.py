"""The arithmetic helpers of the shipped stub sets, such as a vendor's `CeilDiv`, for a file that lacks their header.

A search for a witness runs them. A proof never rests on them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.design.context import RunContext
from checker.design.declarations import SHIPPED_STUBS
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.source.outline import declarations_in
from checker.readers.code.cpp.source.stub_sets import lines_of_set, stands_for
from checker.readers.code.cpp.source.tokens import SourceToken

_ON_NUMBERS = re.compile(r"template < class (\w+) > \1 (\w+) \( \1 \w+ (?:, \1 \w+ )*\) \{")


class Helper(NamedTuple):
    """`tokens` declare it inside its namespaces."""

    stub_set: str
    scopes: tuple[str, ...]
    word: str
    tokens: list[SourceToken]


def missing_helpers(context: RunContext, unit: TranslationUnit, missing: Sequence[str]) -> list[Helper]:
    sets = (it for it in SHIPPED_STUBS if any(stands_for(it, header) for header in missing))
    helpers = [helper for name in sets for helper in context.once(_helpers_of, name, unit.path)]
    # They call each other, so none is taken if the project has its own.
    return [] if any(_is_declared(unit, it) for it in helpers) else helpers


def _is_declared(unit: TranslationUnit, helper: Helper) -> bool:
    space = unit.root.namespace(helper.scopes)
    return bool(space and space.entities.get(helper.word))


def _helpers_of(_: RunContext, name: str, path: str) -> list[Helper]:
    tokens = [token for line in lines_of_set(name, path) if line[0].text != "#" for token in line]
    return list(_helpers_in(name, tokens, ()))


def _helpers_in(name: str, tokens: Sequence[SourceToken], scopes: tuple[str, ...]) -> Iterator[Helper]:
    for declaration in declarations_in(tokens):
        first, held = declaration[0], declaration[-2].holds if declaration[1:] else None
        if first.text == "namespace" and held:
            yield from _helpers_in(name, held, (*scopes, declaration[1].text))
        elif held and (found := _ON_NUMBERS.match(" ".join(it.text for it in declaration))):
            opening = first.beside(" ".join(f"namespace {it} {{" for it in scopes))
            whole = [*opening, *declaration[:-2], *first.beside("{"), *held, *first.beside("} " * (len(scopes) + 1))]
            yield Helper(name, scopes, found[2], whole)
