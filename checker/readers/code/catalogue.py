"""List the model functions of a set of files from their syntax alone, which is quick enough for a whole repository.

A model function computes a number, and no other such function covers it by using its value:

    def ceil_div(a, b): return -(-a // b)           # a helper
    def pages(size): return ceil_div(size, 4096)    # the model function

`list_file` is the costly step. It needs only that one file, and its result is plain data for a pool or a cache.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from checker.readers.code.frontend import PYTHON_SUFFIXES

if TYPE_CHECKING:
    from checker.design.context import RunContext
    from checker.design.declarations import Design

_TEST_FILE = re.compile(
    r"(?:^|/)(?:(?:unit_?)?tests?|testing)/|(?:^|/)(?:test_[^/]*|conftest\.py|[^/]*(?:_(?:unit)?tests?|[a-z]Test)\.\w+)$"
)


class Listed(NamedTuple):
    """A function that computes a number. `uses` are the words of the calls and attributes that it is made from.

    One that `only_passes_on` what imported functions give computes a number just if one of those does.
    """

    path: str
    line: int
    last_line: int
    name: str
    uses: tuple[str, ...]
    only_passes_on: bool = False

    @property
    def word(self) -> str:
        return self.name[len(self.scope) :].lstrip(".:")

    @property
    def scope(self) -> str:
        """Its class or namespace, or empty."""
        return self.name.rpartition("::" if "::" in self.name else ".")[0]


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path))


def list_file(context: RunContext, path: str) -> list[Listed]:
    """The functions of a Python or C++ file that compute a number. Raises `InvalidProject` if it does not parse."""
    if path.lower().endswith(PYTHON_SUFFIXES):
        from checker.readers.code.python.model_functions import list_python

        return list_python(context, path)
    from checker.readers.code.cpp.model_functions import list_cpp

    return list_cpp(context, path)


class Catalogue:
    """Which of the listed functions use which. A word is followed only where it can mean just one function."""

    def __init__(self, listed: Iterable[Listed]) -> None:
        self.functions: list[Listed] = []
        self._in_file: defaultdict[tuple[str, str], list[Listed]] = defaultdict(list)
        self._by_word: defaultdict[str, list[Listed]] = defaultdict(list)
        listed = sorted(listed)
        self._add([it for it in listed if not it.only_passes_on])
        self._add([it for it in listed if it.only_passes_on and self.helpers_of(it)])
        self.functions.sort()

    def _add(self, functions: list[Listed]) -> None:
        self.functions += functions
        for function in functions:
            self._in_file[function.path, function.word].append(function)
            self._by_word[function.word].append(function)

    def helpers_of(self, caller: Listed) -> list[Listed]:
        found = (self._meant(word, caller.path, caller.scope) for word in caller.uses)
        return [helper for helper in found if helper and helper != caller]

    def model_functions(self, among: Sequence[Listed] | None = None) -> list[Listed]:
        """Those that no other uses. Of functions that only use each other, the first stands for all."""
        among = self.functions if among is None else among
        used = {helper for caller in among for helper in self.helpers_of(caller)}
        found = [function for function in among if function not in used]
        reached = self.reached_from(found)
        for function in among:
            if function not in reached:
                found.append(function)
                reached |= self.reached_from([function])
        return sorted(found)

    def reached_from(self, callers: Iterable[Listed]) -> set[Listed]:
        pending = list(callers)
        reached = set(pending)
        for caller in pending:
            more = set(self.helpers_of(caller)) - reached
            reached |= more
            pending += more
        return reached

    def covered_by(self, designs: Iterable[Design]) -> set[Listed]:
        """The functions that some `code` entry calls, with their helpers, and those whose formulas one reads."""
        called: list[Listed] = []
        excerpted: set[Listed] = set()
        for entry in (entry for design in designs for entry in design.code):
            if entry.inside:
                namesakes = self._in_file.get((entry.file, entry.inside.text.rpartition(".")[2]), [])
                excerpted |= {it for it in namesakes if f".{it.name}".endswith(f".{entry.inside.text}")}
            texts = [it.text for it in (entry.setup, entry.call) if it]
            words = set(re.findall(r"operator[^\w\s(]+|operator\(\)|\w+", " ".join(texts)))
            # A call of a class runs its constructor.
            for word in (*words, "__init__", "__post_init__"):
                namesakes = self._in_file.get((entry.file, word), [])
                named = [it for it in namesakes if re.split(r"\.|::", it.scope)[-1] in words]
                if word in words:
                    called += named or filter(None, [self._meant(word, entry.file, "")])
                else:
                    called += (it for it in named if any(f"{it.scope}(" in text or word in text for text in texts))
        return self.reached_from(called) | excerpted

    def _meant(self, word: str, path: str, scope: str) -> Listed | None:
        if near := self._in_file.get((path, word)):
            return next((it for it in near if it.scope == scope), near[0] if len(near) == 1 else None)
        far = self._by_word.get(word, [])
        # An attribute in another file shares its spelling with too many things.
        return far[0] if len(far) == 1 and "." not in far[0].name else None
