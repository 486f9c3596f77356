"""Read the folders and macros with which `compile_commands.json` says that a file is compiled."""

from __future__ import annotations

import json
import os
import posixpath
import re
import shlex
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.candidates import Candidates
from checker.readers.code.cpp.source.compiler import is_switch
from checker.readers.code.cpp.source.files import HEADER_SUFFIXES, SOURCE_SUFFIXES, texts_ending_with
from checker.readers.code.decoding import lenient_text
from checker.terms.location import Location

DATABASES = ("compile_commands.json", "build/compile_commands.json")
_FOLDERS = ("-I", "-isystem", "-idirafter")  # in the order in which the compiler searches them
_OPTIONS = (*_FOLDERS, "-iquote", "-include", "-D", "-U", "@")
_SYNONYMS = {
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--include-directory": "-I",
    "--include-path": "-I",
    "--pre-include": "-include",
    "-imacros": "-include",
    "--options-file": "@",
    "-optf": "@",
}
_OF_MSVC = {"/D": "-D", "/U": "-U", "/I": "-I", "/FI": "-include"}
_PASSED_ON = re.compile(r"-Wp,|(?:-Xcompiler|--compiler-options)=")
_PASSES_ON = ("-Xcompiler", "--compiler-options")
_MAX_NESTING = 8  # of files of options
_INCLUDED = re.compile(rb'#[ \t]*include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n]+)')


class Flags(NamedTuple):
    """`quoted` are the folders for `#include "name"` alone. `directives` stand before the file, for `-D` and `-U`."""

    folders: tuple[str, ...] = ()
    quoted: tuple[str, ...] = ()
    directives: tuple[str, ...] = ()
    forced: tuple[str, ...] = ()  # the files of `-include`, and each file of options that is missing
    switches: tuple[str, ...] = ()  # those that change the compiler's own macros or types
    unsettled: frozenset[str] = frozenset()  # for a file with no command, the macros that other commands define


def flags_for(context: RunContext, path: str, candidates: Candidates) -> Flags:
    """Where several commands compile the file in different ways, each is a candidate."""
    database, commands = context.once(_commands)
    files = [path] if path in commands or not commands else _including(context, path, commands)
    options = list(dict.fromkeys(_flags(context, it) for file in files for it in commands.get(file, ())))
    options = options or [Flags(unsettled=context.once(_macros_defined, database))]
    reason = f"`{database}` compiles `{path}` in {len(options)} ways, with different `-I` or `-D`"
    why = Unread(Location(path, 1), reason, hint="Set the macros that differ under `given`, or the folder in `search`.")
    return candidates.pick(why, options, (Flags, path))


def _macros_defined(context: RunContext, database: str) -> frozenset[str]:
    return frozenset(re.findall(r'[ "]-D(?:", ?"| )?(\w+)', context.read(database)) if database else ())


def _including(context: RunContext, path: str, compiled: Collection[str]) -> list[str]:
    """A file with no command takes those of its own source file, or else of the nearest files that include it."""
    stem = posixpath.splitext(path)[0]
    found = [it for it in compiled if posixpath.splitext(it)[0] == stem and not path.endswith(SOURCE_SUFFIXES)]
    seen, ring = {path}, [path]
    while ring and not found:
        includers = context.once(_includers)
        ring = sorted({it for file in ring for it in includers.get(posixpath.basename(file).encode(), ())} - seen)
        seen.update(ring)
        found = [it for it in ring if it in compiled]
    return found


def _includers(context: RunContext) -> dict[bytes, list[str]]:
    """The files that include each name, without its folders."""
    includers: dict[bytes, list[str]] = {}
    for suffixes in (SOURCE_SUFFIXES, HEADER_SUFFIXES):
        for path, text in context.once(texts_ending_with, suffixes).items():
            for name in _INCLUDED.findall(text):
                includers.setdefault(name, []).append(path)
    return includers


def is_compiled(context: RunContext, path: str) -> bool:
    return path in context.once(_commands)[1]


def may_read(context: RunContext, path: str) -> bool:
    return os.path.realpath(context.root / path) in context.boundary


class _Command(NamedTuple):
    """`locate` turns a path in the command into one from the project folder."""

    line: str | list[str]
    locate: Callable[[str], str]
    at: Location


def _commands(context: RunContext) -> tuple[str, dict[str, list[_Command]]]:
    database = next(filter(context.is_file, DATABASES), "")
    commands: dict[str, list[_Command]] = {}
    for entry in _entries(context, database) if database else ():
        directory = posixpath.join(posixpath.dirname(database), entry.get("directory", ""))
        locate = _locator(context, directory, entry["file"])
        command = _Command(entry.get("arguments") or entry["command"], locate, Location(database, 1))
        commands.setdefault(locate(entry["file"]), []).append(command)
    return database, commands


def _entries(context: RunContext, database: str) -> list[dict[str, Any]]:
    try:
        entries = json.loads(context.read(database))
    except (json.JSONDecodeError, RecursionError) as error:
        at, message = Location(database, getattr(error, "lineno", 1)), getattr(error, "msg", "it nests too deeply")
        raise InvalidProject([Problem(at, f"this is not valid JSON: {message}")]) from None
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        message = "this must be a list of objects, each with a `file` and a `command` or `arguments`"
        raise InvalidProject([Problem(Location(database, 1), message)])
    return entries


def _is_entry(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    words = entry.get("arguments") or [entry.get("command")]
    texts = [entry.get("file"), entry.get("directory", ""), *words] if isinstance(words, list) else [None]
    return all(isinstance(text, str) and "\0" not in text for text in texts)


def _locator(context: RunContext, directory: str, file: str) -> Callable[[str], str]:
    """A database that was made in another checkout has that one's paths. The file's own tells where it lay."""
    root = context.root.as_posix()

    def absolute(path: str) -> str:
        return posixpath.normpath(posixpath.join(root, directory, path))

    parts, checkout = absolute(file).split("/"), root
    if not absolute(file).startswith(f"{root}/") and posixpath.isabs(posixpath.join(directory, file)):
        cut = next((cut for cut in range(2, len(parts)) if context.is_file("/".join(parts[cut:]))), None)
        checkout = root if cut is None else "/".join(parts[:cut])

    def locate(path: str) -> str:
        is_in_checkout = f"{absolute(path)}/".startswith(f"{checkout}/")
        return posixpath.relpath(absolute(path), checkout if is_in_checkout else root)

    return locate


def _flags(context: RunContext, command: _Command) -> Flags:
    """A folder that may not be read is left out, so that its headers are missing ones."""
    try:
        words = shlex.split(command.line) if isinstance(command.line, str) else command.line
        is_msvc = bool(words) and re.search(r"cl(?:\.exe)?$", words[0], re.IGNORECASE) is not None
        options = list(_with_files_read(context, command, words, _SYNONYMS | (_OF_MSVC if is_msvc else {}), 0))
    except ValueError as error:
        raise InvalidProject([Problem(command.at, f"a `command` cannot be split into words: {error}")]) from None

    def folders(*kinds: str) -> tuple[str, ...]:
        paths = (command.locate(value) for kind in kinds for option, value in options if option == kind)
        return tuple(path for path in paths if may_read(context, path))

    directives = []
    for option, value in options:
        name, equals, body = value.replace("\n", " ").partition("=")
        if option in ("-D", "-U"):
            directives.append(f"#define {name} {body if equals else 1}" if option == "-D" else f"#undef {name}")
    forced = tuple(command.locate(value) for option, value in options if option == "-include")
    switches = tuple(value for option, value in options if not option)
    return Flags(folders(*_FOLDERS), folders("-iquote"), tuple(directives), forced, switches)


def _with_files_read(
    context: RunContext, command: _Command, words: Sequence[str], synonyms: dict[str, str], depth: int
) -> Iterator[tuple[str, str]]:
    """A file of options that cannot be read may define anything, as a missing header may."""
    for option, value in _options(words, synonyms):
        if option != "@":
            yield option, value
        elif depth < _MAX_NESTING and may_read(context, path := command.locate(value)) and context.is_file(path):
            inner = shlex.split(lenient_text(context.read_bytes(path)))
            yield from _with_files_read(context, command, inner, synonyms, depth + 1)
        elif not value.endswith(".modmap"):  # CMake's list of C++ modules
            yield "-include", value


def _options(words: Sequence[str], synonyms: dict[str, str]) -> Iterator[tuple[str, str]]:
    """An option's value is joined to it, or is the next word. A switch is given as a value with no option."""
    joined = (f"-Wp,{word}" if before in _PASSES_ON else word for before, word in pairwise(["", *words]))
    pending = (
        part for word in joined for part in (_PASSED_ON.sub("", word).split(",") if _PASSED_ON.match(word) else [word])
    )
    for word in pending:
        if option := next((it for it in (*synonyms, *_OPTIONS) if word.startswith(it)), None):
            yield synonyms.get(option, option), word.removeprefix(option).removeprefix("=") or next(pending, "")
        elif is_switch(word):
            yield "", word
