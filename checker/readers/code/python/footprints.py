"""Tell from its text alone, without parsing it, what a piece of Python may import and what it can get at.

Code reaches another module's objects only through the names that it imports. In

    import hw
    from chips import TABLE
    hw.TILE = size(TABLE)

the words are `hw`, `TILE` and `TABLE`. `TABLE` is passed on, and `hw` has an attribute assigned.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_TRIPLE_QUOTED = "|".join(rf"{q}{{3}}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{{3}}" for q in "\"'")
_QUOTED = "|".join(rf"{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'")
_PROSE = re.compile(rf"(?=[#\"'])(?:#[^\n]*+|{_TRIPLE_QUOTED}|({_QUOTED}))", re.S)
# The same as what `_PROSE` leaves, but in runs, which is several times as fast as a search from each character.
_CODE = re.compile(rf"#[^\n]*+|{_TRIPLE_QUOTED}|([^#\"']++|{_QUOTED}|.)", re.S)
_STRING = re.compile(rf"(?=[fFrR\"'])(?:\b([fF][rR]?|[rR][fF]))?(?:{_TRIPLE_QUOTED}|{_QUOTED})")
_FIELD = re.compile(r"\{.*\}")
_IMPORTED = re.compile(r"import\b[ \t]*(\([^)]*\)|[^\n;]*)")
_BEFORE_IMPORT = re.compile(r"(?:^|[:;])[ \t]*(?:from[ \t]*([.\w][.\w \t]*))?$")
_NEVER_RUN = re.compile(
    r"""\nif (?:(?:typing\.)?TYPE_CHECKING|__name__ == ["']__main__["']) *:[^\n]*+(?:\n[ \t)][^\n]*+|\n(?=\n))*+"""
)
_ALIAS = re.compile(r"([\w.*]+)(?:\s+as\s+(\w+))?")
_BY_NAME = re.compile(r"""(?:modules\[|modules\.get\()\s*["']([\w.]+)["']""")
# The calls that load a module by its name, and those that run a file.
LOADERS = ("import_module", "__import__", "run_module", "resolve_name")
RUNNERS = ("run_path", "exec_module", "load_module", "load_source", "exec")
_LOADING = re.compile(rf"\b({'|'.join((*LOADERS, *RUNNERS))})\(\s*+([^\n]*)")
_LOADER_PASSED = re.compile(r"import_module as |[.(]import_module\s*[,)\n]")
_WHOLE_NAME = re.compile(r"""["']([\w.]+)["']\s*[,)]""")
_OWN_PACKAGE = re.compile(
    r"""f["']\{__(?:name|package)__\}|__(?:name|package)__|f?["']\.\w*[{%"'].*__(?:name|package)__"""
)
_FOREIGN = re.compile(r"""["']\.(?!.*__(?:name|package)__)""")  # relative to some other package
_NAME_START = re.compile(r"""f?["'](\w[\w.]*)\.\w*[{%"']""")
_PATCHED = re.compile(r"""\b(?:patch|patch\.dict|setattr)\(\s*["'](\w+(?:\.\w+)+)["']""")
_HEADER = re.compile(r"def \w+\((?:[^()]++|\([^()]*+\))*+\)[^:\n]*+")
_TYPE = r"""(?:[\w."'| ]|\[[\w.,"'| \[\]]*\])*[\w"'\]]?"""
_IN_HEADER = re.compile(rf"->.*|(?<=\w): ?{_TYPE}(?=\s*[,)=])")
_TYPE_USE = re.compile(r"\b(?:isinstance|issubclass)\([\w.]++,(?:[\w.,| ]++|\([\w., ]*+\))*+\)|\bsuper\([\w., ]*+\)")
_ANNOTATED = re.compile(
    rf"(\n[ \t]*+(?!(?:else|try|except|finally):)[\w.]++): {_TYPE}(?==|\n(?!\s*+(?:[}}\].]|for |if )))"
)
_OF_CLASS = re.compile(r"(?:\btype\([^()\n]*\)|\.__class__)\.(\w+)[ \t]*+(?:[-+*/%&|^]|//)?=(?!=)")
_BASES = re.compile(r"class \w+(?:\(([\w.,\s]*)\))?")
_DEFINITION = re.compile(
    r"(?P<decorators>(?:\n@[^\n]*+(?:\n[ \t)][^\n]*+|\n(?=\n))*+)*+)"
    r"\n(?P<header>(?:async def|def|class) +(?P<name>\w+)[^\n]*+)(?:\n[ \t)][^\n]*+|\n(?=\n))*+"
)
_FUNCTION = re.compile(r"\n([ \t]*+)(?:async )?def [^\n]*+(?:\n\1[ \t)][^\n]*+|\n[ \t]*+(?=\n))*+")
_CALLED_DEFAULT = re.compile(r"=[^,\n]*\(")
# Any other decorator may call what it is handed.
_HARMLESS_DECORATORS = re.compile(
    r"(?:\n@(?:(?:torch|triton|jax|functools|contextlib|dataclasses|typing|attrs?)\."
    r"|(?:dataclass|lru_cache|cache|contextmanager|overload)\b)[^@]*+)*+"
)
_ACTS_AT_ONCE = re.compile(r"Enum\b|\(type\)|Meta\b")
_ASSIGNING = r"[ \t]*+(?:[-+*/%&|^@]|//|\*\*|<<|>>)?=(?!=)"
_READERS = r"in |len\(|sum\(|min\(|max\(|sorted\(|enumerate\(|(?<!\.)(?:list|tuple|np\.(?:as)?array)\("
# A dotted name, with what is before it if that only reads it, and with its call, its subscript or its `=`.
_CHAIN = re.compile(
    rf"[\W\d]*+((?:{_READERS})(?=[\w.]++[:)\]\n]))?([\w.]*+)"
    rf"(\(|{_ASSIGNING}|(?=(\[[^\[\]\n]*+\](?!{_ASSIGNING})))|)"
)
_READING_METHODS = ("get", "items", "keys", "values", "index", "count")
_SEVERAL_TARGETS = re.compile(r"[\n:;][ \t]*+([(\[]?[\w.*\[\]'\"]++[,:][^\n=(]*+)=(?!=)([^\n]*+)")
_BOUND_OTHERWISE = re.compile(r"(?:for|del|as) ([\w, ()\[\]]*?\.[\w., ()\[\]]*?)(?: in |[:;\n]|$)")
_REFLECTED = re.compile(r"(?:setattr|delattr|vars)\(\s*[\w.]*?(\w+)\s*[,)]")
_GLOBAL = re.compile(r"global ([\w, ]+)")
_REFLECTING = re.compile(
    r"\.__(?:dict|setattr|delattr|class|bases|mro|subclasses|globals|defaults|kwdefaults|code|closure)__"
)
_OWN_MODULE = ("globals(", "exec(", "sys.modules")


class Import(NamedTuple):
    """`names` follow `import` in a `from`. A certain one stands at the top level, outside any `if` or `try`."""

    level: int
    dotted: str
    names: tuple[str, ...]
    is_certain: bool
    is_in_function: bool = False


ANY_BELOW = ("**",)  # the `names` of an import by a computed name, which may load any module below `dotted`


@dataclass
class Footprint:
    """`words` are all that the code uses. Those that it has `passed` on go anywhere, as do the `passed_parts`,
    each of which is an owner and its attribute.

    `changed` are those that it does more with than look at their items. `sets` has each owner and attribute that it
    assigns by name.
    `targets` are the attributes that it assigns on the class of some object, as in `type(x).size = 1`.
    `assigned` may have any attribute set, `bases` are subclassed, and `rebound` are declared `global`. `aliases` pairs
    each name after `as` with the original. `reflects` says that it can reach its module's variables by computed names.

    A module's footprint is that of its top level. `dormant` has the text of each function and class, which does nothing
    until its name is used, and `roots` has the names through which that text can reach anything.
    """

    imports: list[Import] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    passed: set[str] = field(default_factory=set)
    passed_parts: set[tuple[str, str]] = field(default_factory=set)
    assigned: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    sets: set[tuple[str, str]] = field(default_factory=set)
    targets: set[str] = field(default_factory=set)
    bases: set[str] = field(default_factory=set)
    rebound: set[str] = field(default_factory=set)
    aliases: set[tuple[str, str]] = field(default_factory=set)
    reflects: bool = False
    dormant: dict[str, str] = field(default_factory=dict)
    roots: frozenset[str] = frozenset()


def module_footprint(source: str) -> Footprint:
    dormant: dict[str, str] = {}

    def put_to_sleep(definition: re.Match[str]) -> str:
        text, name = definition[0], definition["name"]
        dormant[name] = dormant.get(name, "") + text
        if not _HARMLESS_DECORATORS.fullmatch(definition["decorators"]) or _ACTS_AT_ONCE.search(definition["header"]):
            return f"\n{name}(){_FUNCTION.sub(_header, text)}"
        return f"\n{name}()" * ("__init_subclass__" in text) + _FUNCTION.sub(_header, text)

    text = _DEFINITION.sub(put_to_sleep, _NEVER_RUN.sub("", f"\n{_without_prose(source)}\n"))
    found = _footprint(text, dormant, is_function=False)
    found.dormant = dormant
    if found.reflects or "__subclasses__" in text:
        found.words |= dormant.keys()
    return found


def footprint_of(source: str, outer: Collection[str]) -> Footprint:
    """For a function or a statement. `outer` has the variables around a function, and is `*` for a statement."""
    found = _footprint(_without_prose(source), outer, is_function=outer != "*")
    found.words |= found.bases
    return found


def _header(function: re.Match[str]) -> str:
    """What a `def` evaluates at once, which matters only if a default is a call."""
    header = function[0].partition(":\n")[0]
    return header.replace("def ", "def_", 1) if _CALLED_DEFAULT.search(header) else "\n"


def _without_prose(source: str) -> str:
    """The text without comments and long strings, except those in which code may hide."""
    if "exec(" in source or 'f"""' in source or "f'''" in source:
        return _PROSE.sub(_unless_prose, source).replace("\\\n", " ")
    return "".join(_CODE.findall(source)).replace("\\\n", " ")


def _unless_prose(found: re.Match[str]) -> str:
    is_code = found.string.endswith(("f", "fr", "exec("), 0, found.start()) and found[0][0] != "#"
    return found[0].replace("\n", ";") if is_code else found[1] or ""


def _footprint(text: str, outer: Collection[str], *, is_function: bool) -> Footprint:
    found, roots = Footprint(), {*outer}
    rest = "".join(_without_imports(text, found, roots, is_function))
    found.reflects, found.roots = any(sign in text for sign in _OWN_MODULE), frozenset(roots)
    _note_uses(rest, found, roots, is_function)
    _note_by_name(text, found, is_function)
    return found


def footprint_by_name(call: str) -> Footprint:
    """What a call reaches through the name of a module, as `import_module(name)` and `patch("hw.TILE", 8)` do."""
    found = Footprint()
    _note_by_name(call, found, is_function=True)
    return found


def _note_by_name(text: str, found: Footprint, is_function: bool) -> None:
    names = _BY_NAME.findall(text) if "modules" in text else []
    for loader, argument in _LOADING.findall(text) if any(f"{it}(" in text for it in (*LOADERS, *RUNNERS)) else ():
        if loader in LOADERS and (whole := _WHOLE_NAME.match(argument)) and not _FOREIGN.match(argument):
            names.append(whole[1])
        elif not (loader == "exec" and argument.lstrip("fr").startswith(("'", '"'))):
            start = _NAME_START.match(argument) if loader in LOADERS else None
            level = int(bool(_OWN_PACKAGE.match(argument)))
            found.imports.append(Import(level, start[1] if start else "", ANY_BELOW, False, is_function))
    if _LOADER_PASSED.search(text) if "import_module" in text else False:
        found.imports.append(Import(0, "", ANY_BELOW, False, is_function))
    for name in names:
        dotted = name.lstrip(".")
        found.imports.append(Import(len(name) - len(dotted), dotted, (), False))
        found.passed.update(dotted.split("."))
    for target in _PATCHED.findall(text) if "patch" in text else ():
        *owners, attribute = target.split(".")
        found.words.update(owners, [attribute])
        found.changed.add(attribute)
        found.sets.add((owners[-1], attribute))


def _without_imports(text: str, found: Footprint, roots: set[str], is_function: bool) -> Iterator[str]:
    """The pieces between the imports, which are noted."""
    done = 0
    for listed in _IMPORTED.finditer(text):
        start = text.rfind("\n", 0, listed.start()) + 1
        head = text[start : listed.start()]
        if not (before := _BEFORE_IMPORT.search(head)):
            continue
        origin, certain = "".join((before[1] or "").split()), not head or head.startswith("from")
        pairs, imports = _ALIAS.findall(listed[1]), found.imports
        if origin:
            dotted = origin.lstrip(".")
            imports.append(
                Import(len(origin) - len(dotted), dotted, tuple(it for it, _ in pairs), certain, is_function)
            )
        for name, alias in pairs:
            if not origin:
                imports.append(Import(0, name, (), certain, is_function))
            roots.add(alias or name.partition(".")[0])
            if alias:
                found.aliases.add((alias, name.rpartition(".")[2]))
        yield text[done : start + before.start()]
        done = listed.end()
    yield text[done:]


def _note_uses(text: str, found: Footprint, roots: set[str], is_function: bool) -> None:
    """Note each dotted name that starts at one of the roots."""
    found.bases.update(re.findall(r"\w+", " ".join(_BASES.findall(text))))
    found.rebound.update(name.strip() for names in _GLOBAL.findall(text) for name in names.split(","))
    found.assigned.update(_REFLECTED.findall(text) if "attr(" in text or "vars(" in text else ())
    takes_any, targets = "*" in roots or "exec(" in text, _other_targets(text)
    found.targets.update(_OF_CLASS.findall(text) if "type(" in text or "__class__" in text else ())
    for reader, chain, after, subscript in dict.fromkeys(_CHAIN.findall(_without_types(text))):
        parts = chain.split(".")
        if not (takes_any or parts[0] in roots) or not chain or (not parts[1:] and after.strip() == "="):
            continue
        is_call, is_target = after == "(", bool(parts[1:]) and (after.endswith("=") or chain in targets)
        found.words.update(parts)
        only_reads = parts[-1] in _READING_METHODS if is_call else reader or subscript
        found.changed.update(() if only_reads and chain not in targets else parts)
        if _REFLECTING.search(chain) and not (only_reads and "__dict__" in chain and chain not in targets):
            found.assigned.update(parts[:-1])
        elif is_target:
            found.sets.add((parts[-2], parts[-1]))
        elif not is_call and (not is_function or parts[0] in roots or not parts[-1].islower()):
            found.passed_parts.add((parts[-2], parts[-1])) if parts[1:] else found.passed.add(chain)
    found.assigned &= found.words


def _without_types(text: str) -> str:
    """The text without its strings, bases, annotations and tests for a type, which hand a class to no code."""
    if not any(sign in text for sign in (*_OWN_MODULE, "eval(")):
        text = _STRING.sub(lambda it: f"({' '.join(_FIELD.findall(it[0]))})" if it[1] else '""', text)
    text = _HEADER.sub(lambda it: it[0] if "lambda" in it[0] else _IN_HEADER.sub("", it[0]), _BASES.sub("", text))
    text = _ANNOTATED.sub(r"\1", text)
    return _TYPE_USE.sub("", text) if any(it in text for it in ("isinstance(", "issubclass(", "super(")) else text


def _other_targets(text: str) -> set[str]:
    """The dotted names among what is unpacked into, annotated, deleted, or bound by `for` or `with`."""
    lists = _BOUND_OTHERWISE.findall(text) + re.findall(r"del ([^\n]*)", text)
    # A line of a call's arguments, such as `a.b, c=1)`, ends in a comma or closes a bracket.
    rows = _SEVERAL_TARGETS.findall(f"\n{text}")
    lists += [left for left, right in rows if not right.endswith(",") and right.count("(") >= right.count(")")]
    return set(re.findall(r"[\w.]+", " ".join(lists)))
