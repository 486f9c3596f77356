"""Load the sets of stand-in headers that ship with specproof, from `stubs/NAME/`.

Beside its headers, a set has `includes.txt`. That lists the vendor's headers for which it stands, as patterns.
`macros.txt` has patterns for the macros of those headers, so that one which the set lacks is not taken to be undefined.
"""

from __future__ import annotations

from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files

from checker.readers.code.cpp.source.macros import Macros, parse_definition
from checker.readers.code.cpp.source.tokens import InStub, SourceToken, lines_of
from checker.terms.memo import per_run


@cache
def _texts(name: str) -> dict[str, str]:
    folder = files("checker.readers.code.cpp") / "stubs" / name
    return {file.name: file.read_text(encoding="utf-8") for file in sorted(folder.iterdir(), key=lambda it: it.name)}


@per_run
def lines_of_set(name: str, path: str) -> list[list[SourceToken]]:
    """The set's headers in the order of their names, as they stand before the file `path`."""
    at, text = InStub(path, 1), "\n".join(text for file, text in _texts(name).items() if file.endswith(".h"))
    return [[token._replace(at=at) for token in line] for line in lines_of(text, name)]


@per_run
def expanded_set(name: str, path: str) -> list[SourceToken]:
    """The declarations of the set by itself."""
    macros, tokens = Macros(), list[SourceToken]()
    for line in lines_of_set(name, path):
        if line[0].text != "#":
            tokens += line
        elif line[1].text == "define":
            macros.table[line[2].text] = parse_definition(line[3:], None)
    return macros.expand(tokens)


def stands_for(name: str, header: str) -> bool:
    return any(fnmatchcase(header, pattern) for pattern in _texts(name)["includes.txt"].split())


def may_define(name: str, macro: str) -> bool:
    return any(fnmatchcase(macro, pattern) for pattern in _texts(name)["macros.txt"].split())
