"""List what each name may mean in a C++ file, which an added `#include` or `using namespace` may change."""

from __future__ import annotations

import re
from collections import defaultdict

from checker.design.context import RunContext
from checker.readers.code.cpp.library.functions import is_standard_function
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.units import preprocess, translation_unit

_NOWHERE = "undeclared"


def meanings(context: RunContext, path: str) -> dict[str, frozenset[str]]:
    """For each name outside classes, the files that declare it and the directives that bring it in.

    A name that is usable with no declaration is always listed, as a macro that an `#if` tests is.
    """
    try:
        preprocessed = preprocess(context, path)
    except TooLarge:
        return {}
    unit = translation_unit(context, preprocessed, path)
    text = " ".join(it.text for it in unit.tokens)
    opened = re.findall(r"using namespace (?:\w* ?:: )*(\w+) ;", text)
    aliases = dict(re.findall(r"namespace (\w+) = (?:\w* ?:: )*(\w+) ;", text))
    opened += [aliases[it] for it in opened if it in aliases]
    found: defaultdict[str, set[str]] = defaultdict(set)
    for space in unit.namespaces:
        for word, entities in space.entities.items():
            if isinstance(word, str) and entities:
                found[word] |= {it.node.at.path for it in entities} | {f"{space.name} {opened.count(space.name)}"}
    for word in {it.text for it in unit.tokens}:
        if is_standard_function(word, uses_std=True):
            found[word].add(f"std {opened.count('std')} {unit.has_global_overloads}")
    for word in preprocessed.names_used | preprocessed.macros.table.keys():
        found[word].add("macro" if word in preprocessed.macros.table else _NOWHERE)
    return {word: frozenset(it) for word, it in found.items()}
