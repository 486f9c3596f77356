"""Look through the rest of the project for the values that an input takes.

For an input that is called `hidden_size`, each of these counts, wherever it is:

    parser.add_argument("--hidden-size", type=int, default=4096)    # a flag
    hidden_size: int = 4096                                         # a field of a settings class
    {"hidden_size": 12288}                                          # a JSON, YAML or TOML file

It is only evidence for a guess, so texts are searched, and only the lines that match are parsed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from posixpath import commonpath

from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.readers.code.decoding import lenient_text
from checker.readers.code.frontend import PYTHON_SUFFIXES
from checker.readers.code.read import DATA_SUFFIXES
from checker.readers.code.summaries.ranges import Guess, InputShape
from checker.terms.domain import Scalar, tidy

MAX_FILES = 1500
_MAX_DATA_BYTES = 2**16  # A larger file holds measurements, not settings.
_MAX_MENTIONS = 8
_VALUE = r"""["']?\s*[:=]\s*(-?\d[\d_]*(?:\.\d*)?(?:[eE][-+]?\d{1,2})?|true|false)[ \t]*(?:[,}#]|\r?$)"""
_SHARE = re.compile(r"(?i)(?:efficiency|utili[sz]ation|fraction|probability|^random)$")
_ITEM_SIZE = re.compile(r"(?i)(?:dtype|type|elem|element|item)_?(?:bytes|size)$|^bytes_?per_?(?:el|param|item|value)")


class Evidence:
    """What the project says about the inputs of the file `path`."""

    def __init__(self, context: RunContext, path: str) -> None:
        self._context = context
        self._path = path

    def refined(self, word: str, guess: Guess) -> Guess:
        word = word.strip("_")
        # A name such as `n` or `id` means something else in each file.
        if len(word) > 2:
            if self._path.lower().endswith(PYTHON_SUFFIXES):
                guess = self._with_settings(word, guess)
            found = list(self._data(word))
            files = list(dict.fromkeys(path for path, _ in found))
            if files:
                guess = guess.taking((value for _, value in found), files[0] + " and others" * (len(files) > 1))
        return _by_name(word, guess)

    def _with_settings(self, word: str, guess: Guess) -> Guess:
        from checker.readers.code.python.settings import with_settings

        texts = self._context.once(_texts, PYTHON_SUFFIXES[:1])
        paths = sorted(self._context.once(_mentions, word), key=lambda path: -len(commonpath([path, self._path])))
        return with_settings(guess, word, [texts[path] for path in paths[:_MAX_MENTIONS]])

    def _data(self, word: str) -> Iterator[tuple[str, Scalar]]:
        # `hiddenSize` in C++ is `hidden_size` in its settings.
        snake = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", word).lower()
        for spelling in dict.fromkeys((word, snake)):
            pattern = re.compile(rf"(?<![\w.-]){re.escape(spelling)}{_VALUE}", re.MULTILINE)
            for path, text in self._context.once(_texts, DATA_SUFFIXES).items():
                for found in islice(pattern.finditer(text), _MAX_MENTIONS) if spelling in text else ():
                    is_truth = found[1] in ("true", "false")
                    with suppress(ValueError):
                        yield path, found[1] == "true" if is_truth else tidy(Fraction(found[1]))


def _mentions(context: RunContext, word: str) -> list[str]:
    """The Python files that may have a field or a flag of that name."""
    field, flags = f"{word}:", {f"--{word}", f"--{word.replace('_', '-')}"}
    texts, with_flags = context.once(_texts, PYTHON_SUFFIXES[:1]), context.once(_with_flags)
    return [
        path
        for path, text in texts.items()
        if field in text or (path in with_flags and any(it in text for it in flags))
    ]


def _with_flags(context: RunContext) -> set[str]:
    return {path for path, text in context.once(_texts, PYTHON_SUFFIXES[:1]).items() if "add_argument(" in text}


def _texts(context: RunContext, suffixes: tuple[str, ...]) -> dict[str, str]:
    """The files nearest the top of the project. A rule file is no evidence, or one draft would change the next."""
    paths = sorted((path for suffix in suffixes for path in context.unignored(suffix)), key=lambda it: it.count("/"))
    texts = {}
    for path in paths[:MAX_FILES]:
        with suppress(InvalidProject):
            content = context.read_bytes(path)
            if suffixes != DATA_SUFFIXES or (len(content) <= _MAX_DATA_BYTES and b"\ninputs:" not in content):
                texts[path] = lenient_text(content)
    return texts


def _by_name(word: str, guess: Guess) -> Guess:
    """An efficiency is a share of 1, and the size of an item is a few bytes, unless a number says otherwise."""
    if _SHARE.search(word) and guess.is_number and all(0 <= it <= 1 for it in guess.numbers):
        if guess.shape is InputShape.REAL or not guess.is_declared:
            return guess._replace(shape=InputShape.REAL, span=(0, 1))
    elif _ITEM_SIZE.search(word) and guess.is_number and all(1 <= it <= 16 for it in guess.numbers):
        return guess._replace(span=(1, 16))
    return guess
