"""Find the variables of modules and classes that some function changes. Those may hold anything when a call starts."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from contextlib import suppress

from checker.design.context import RunContext
from checker.design.errors import InvalidProject, SpecproofError
from checker.readers.code.python.import_graph import module_word, modules_below
from checker.readers.code.python.outer_writes import CHANGING, CONSTRUCTORS, OuterWrites
from checker.readers.code.python.syntax import (
    Def,
    assigned_attributes,
    bound_names,
    parse_module,
    read_module,
    spelling,
)
from checker.readers.code.read import DATA_SUFFIXES
from checker.terms.memo import per_run

MAX_DATA_FILES = 500
_ASSIGNS = r" *(?:[-+*/%|]|//)?=(?!=)"
_PROPERTY = re.compile(r"property\s*?\n([ \t]*)def (\w+)(.*\n?(?:\1[ \t)].*\n?|\n)*)")
# A line that assigns a dotted name or one of its items, or that calls one of its methods.
_STORE = re.compile(rf"^[ \t]*([\w.]+?)(?:{_ASSIGNS}|(\[.*\]{_ASSIGNS}|\.\w+\())", re.M)


def changed_state(context: RunContext, path: str) -> frozenset[str]:
    """The names of such variables in a module, and of such class attributes after a dot.

    `.*` stands for all its variables, `Cls.*` for all of a class's, `global x` for a name that a function
    binds anew, and `= x` for one that other code does.
    """
    found: set[str] = set()
    body = parse_module(path, context.once(read_module, path))
    for main in (it for it in body if isinstance(it, ast.If) and spelling(it.test).startswith("__name__")):
        found.update(word for it in bound_names(main.body) for word in (it, f"= {it}"))
    writes = OuterWrites(body)

    def elsewhere(name: str) -> list[Def]:
        return context.once(_functions_named, name)

    found.update(*(writes.of(it, elsewhere) | writes.handed_out(it, elsewhere) for it in writes.functions))
    return frozenset(found | _changed_elsewhere(context, path, writes))


def _functions_named(context: RunContext, name: str) -> list[Def]:
    """Those at the top level of the project's modules."""
    found: list[Def] = []
    for path in context.once(_homes).get(name, []):
        with suppress(InvalidProject):
            body = parse_module(path, context.once(read_module, path))
            found += [it for it in body if isinstance(it, Def) and it.name == name]
    return found


def _homes(context: RunContext) -> dict[str, list[str]]:
    """The modules that define each function at their top level, going by their text."""
    found: dict[str, list[str]] = {}
    for path, text in context.once(_sources).items():
        for name in set(re.findall(r"\ndef (\w+)", f"\n{text}")):
            found.setdefault(name, []).append(path)
    return found


@per_run
def changed_inside(function: Def | ast.Lambda) -> frozenset[str]:
    """What its inner functions change outside themselves."""
    writes = OuterWrites(function.body if isinstance(function.body, list) else [])
    return frozenset().union(*map(writes.of, writes.functions))


def _changed_elsewhere(context: RunContext, path: str, writes: OuterWrites) -> set[str]:
    """What other files change, as by `hw.TILE = n`, `hw.get().tile = n`, or `SIZES[key] = n` after importing it."""
    shared = writes.shared_results()
    own = re.escape(module_word(path))
    found: set[str] = set()
    for other in context.once(_importers).get(module_word(path), ()):
        if other != path:
            text = context.once(_sources)[other]
            spellings = "|".join([own, *re.findall(rf"{_whole(own)} as (\w+)", text)])
            imported = re.findall(r"\w+", " ".join(re.findall(rf"{_whole(own)} import (\([^)]*|.*)", text)))
            for dotted, inside in _stores(text):
                first, *rest = dotted.split(".")
                if rest and re.fullmatch(spellings, first):
                    found |= {rest[0], *(f".{it}" for it in rest[1:][-1:])}
                    found |= set() if rest[1:] or inside else {f"= {rest[0]}"}
                elif first in imported and (rest or inside):
                    found |= {first, *(f".{it}" for it in rest[-1:])}
            found.update(*(roots for getter, roots in shared.items() if _changes_result(text, getter)))
    return found


def _importers(context: RunContext) -> dict[str, list[str]]:
    """The modules that spell each word on the line of an import."""
    found: dict[str, list[str]] = {}
    for path, text in context.once(_sources).items():
        for word in _import_words(text):
            found.setdefault(word, []).append(path)
    return found


@per_run
def _import_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(it for it in text.split("\n") if "import " in it)))


def _whole(word: str) -> str:
    """A pattern for it at the start of a word. One that begins with `\\b` is many times slower."""
    return rf"{word}(?<!\w{word})"


@per_run
def _changes_result(text: str, getter: str) -> bool:
    """Whether the text changes what the function returns, at once or through a variable."""
    if f"{getter}(" not in text:
        return False
    call = rf"{_whole(getter)}\([^()]*\)"
    lines = "\n".join(it for it in text.split("\n") if f"{getter}(" in it)
    holders = [call, *map(_whole, set(re.findall(rf"\b(\w+) = (?:\w+\.)*{getter}\(", lines)))]
    change = rf"(?:\.\w+|\[.*?\])+{_ASSIGNS}|(?:\.\w+)*\.(?:{'|'.join(CHANGING)}|set\w*)\("
    return any(re.search(rf"{it}(?:{change})", text) or re.search(rf"setattr\({it},", text) for it in holders)


def properties(context: RunContext) -> dict[str, frozenset[str]]:
    """The properties of all the project's classes, each with the attributes that it reads, going by its text."""
    found: dict[str, frozenset[str]] = {}
    for text in context.once(_sources).values():
        for _, name, body in _PROPERTY.findall(text):
            found[name] = found.get(name, frozenset()).union(re.findall(r"self(\.\w+)", body))
    return found


def is_defined(context: RunContext, name: str) -> bool:
    """Whether the project has a function or method of this name."""
    return any(f"def {name}(" in it for it in context.once(_sources).values())


def may_go_stale(method: Def, cls: ast.ClassDef | None) -> bool:
    """Whether it is cached, and reads an attribute that another method assigns after construction."""
    if cls is None or not any("cache" in spelling(it) for it in method.decorator_list):
        return False
    assigned = assigned_later(cls) - assigned_attributes(method)  # type: ignore[arg-type]
    return any(isinstance(it, ast.Attribute) and it.attr in assigned for it in ast.walk(method))


@per_run
def assigned_later(cls: ast.ClassDef) -> frozenset[str]:
    """The attributes that its methods assign after construction. One that a constructor calls is part of that."""
    constructors = [it for it in cls.body if getattr(it, "name", "") in CONSTRUCTORS]
    early = {*CONSTRUCTORS, *(getattr(node, "attr", None) for it in constructors for node in ast.walk(it))}
    nodes = (node for it in cls.body if getattr(it, "name", "") not in early for node in ast.walk(it))
    return frozenset(it.attr for it in nodes if isinstance(it, ast.Attribute) and isinstance(it.ctx, ast.Store))


def is_placeholder(function: Def | ast.Lambda) -> bool:
    """Whether it is a method that a subclass must supply."""
    if isinstance(function, ast.Lambda):
        return False
    is_refused = isinstance(last := function.body[-1], ast.Raise) and last.exc and "NotImpl" in spelling(last.exc)
    is_bare = all(isinstance(it, ast.Expr) for it in function.body[:-1])
    return bool(is_refused and is_bare) or any("abstract" in spelling(it) for it in function.decorator_list)


def is_storing_method(context: RunContext, name: str) -> bool:
    """Whether some class of the project has a method of this name that assigns an attribute, going by its text."""
    method = re.compile(rf"^([ \t]+)def {re.escape(name)}\(.*\n?(?:\1[ \t)].*\n?|\n)*", re.M)
    texts = (it for it in context.once(_sources).values() if f"def {name}(" in it)
    return any(
        re.search(rf"self\.[\w.]+(?:\[.*\])?{_ASSIGNS}", it[0]) for text in texts for it in method.finditer(text)
    )


def is_set_elsewhere(context: RunContext, key: str, changed_files: frozenset[str]) -> bool:
    """Whether a module or a data file that did not change gives a key or an attribute of this name a value."""
    word = re.escape(key)
    setting = re.compile(
        rf"""["']{word}["'](?: *:|\] *=(?!=))|(?:self\.|^ *){word}(?:: *\S| = )|["']--{word}["']""", re.M
    )
    texts = (*context.once(_sources).items(), *context.once(_data).items())
    return any(key in text and path not in changed_files and setting.search(text) for path, text in texts)


def _data(context: RunContext) -> dict[str, str]:
    paths = [path for suffix in DATA_SUFFIXES for path in context.unignored(suffix)]
    return _texts(context, paths[:MAX_DATA_FILES])


def overridden(context: RunContext, cls: str) -> dict[str, set[str]]:
    """The classes below one of this name that define each name, going by their text."""
    found: dict[str, set[str]] = {}
    family = [cls]
    for base in family:
        for text in (it for it in context.once(_sources).values() if base in it):
            spellings = "|".join([re.escape(base), *re.findall(rf"\b{re.escape(base)} as (\w+)", text)])
            header = rf"^( *)class (\w+)\([^)]*\b(?:{spellings})\b[^)]*\):.*\n(?:[ \t]*(?:#.*)?\n)*"
            for _, heir, body, indent in re.findall(rf"{header}(([ \t]+).*\n?(?:\1[ \t].*\n?|#.*\n|\n)*)", text, re.M):
                for name in re.findall(rf"^{indent}(?:def )?(\w+) *[(:=]", body, re.M):
                    found.setdefault(name, set()).add(heir)
                family += [heir] * (heir not in family)
    return found


def is_assigned_anywhere(context: RunContext, name: str) -> bool:
    """Whether some module assigns an attribute of this name, on any object."""
    store = re.compile(rf"\.{re.escape(name)}(?:: *\w+)?{_ASSIGNS}")
    return any(f".{name}" in text and store.search(text) for text in context.once(_sources).values())


def _sources(context: RunContext) -> dict[str, str]:
    return _texts(context, modules_below(context, "."))


def _texts(context: RunContext, paths: Iterable[str]) -> dict[str, str]:
    """Only their names are needed, so any decoding will do."""
    found = {}
    for path in paths:
        with suppress(SpecproofError):  # A partial clone may lack a large file.
            found[path] = context.read_bytes(path).decode("latin-1").replace("\r", "")
    return found


@per_run
def _stores(text: str) -> list[tuple[str, str]]:
    return _STORE.findall(text)
