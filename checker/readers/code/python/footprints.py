"""Tell from its text alone, without parsing it, what a piece of Python may import and what it can get at.

Code reaches another module's objects only through the names that it imports. In

    import hw
    from chips import TABLE
    hw.TILE = size(TABLE)

the words are `hw`, `TILE` and `TABLE`. `TABLE` is passed on, and `hw` has an attribute assigned.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_TRIPLE_QUOTED = "|".join(rf"{q}{{3}}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{{3}}" for q in "\"'")
_QUOTED = "|".join(rf"{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'")
_PROSE = re.compile(rf"(?=[#\"'])(?:#[^\n]*+|{_TRIPLE_QUOTED}|({_QUOTED}))", re.S)
_IMPORTED = re.compile(r"import\b[ \t]*(\([^)]*\)|[^\n;]*)")
_BEFORE_IMPORT = re.compile(r"(?:^|[:;])[ \t]*(?:from[ \t]*([.\w][.\w \t]*))?$")
_BLOCK = re.compile(r"\n[^\s)\]}][^\n]*")
_NEVER_TRUE = re.compile(r"""\nif (?:(?:typing\.)?TYPE_CHECKING|__name__ == ["']__main__["']) *:""")
_ALIAS = re.compile(r"([\w.*]+)(?:\s+as\s+(\w+))?")
_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*["'](\.*)([\w.]+)["']""")
_TYPE_USE = re.compile(r"->[^:\n]*|isinstance\([^()]*\)|: (?<=[a-z\d_]: )[A-Z][\w\[\], |]*(?=[)=\n])")
_BASES = re.compile(r"class \w+\(([\w.,\s]*)\)")
_CHAIN = re.compile(r"[^\W\d][\w.]*+\(?")
_TARGET = re.compile(
    r"\.(?<!self\.)(\w++)[ \t]*+(?:(?:[-+*/%&|^@]|//|\*\*|<<|>>)?=(?!=)|(?=(?:[,:)\]][^\n=]*+=(?!=))))"
)
_BOUND_OTHERWISE = re.compile(r"(?:for|del|as) ([\w, ()\[\]]*?\.[\w., ()\[\]]*?)(?: in |[:;\n]|$)")
_GLOBAL = re.compile(r"global ([\w, ]+)")
_HARMLESS = ("__init__", "__name__", "__file__", "__version__", "__doc__", "__post_init__")
# With one of these, code can get at a module that it does not import by name.
_DYNAMIC = ("sys.modules", "import_module", "__import__", "exec(")
_OWN_MODULE = ("globals(", "exec(", "sys.modules")


class Import(NamedTuple):
    """`names` follow `import` in a `from`. A certain one stands at the top level, outside any `if` or `try`."""

    level: int
    dotted: str
    names: tuple[str, ...]
    is_certain: bool
    is_in_function: bool = False


@dataclass
class Footprint:
    """`words` are all that the code names. Those that are `passed` on may end up anywhere.

    `assigned` have an attribute assigned, and `rebound` are declared `global`. `aliases` pairs each name after `as`
    with the original. `reflects` says that the code can reach its own module's variables by computed names.
    """

    imports: list[Import] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    passed: set[str] = field(default_factory=set)
    assigned: set[str] = field(default_factory=set)
    rebound: set[str] = field(default_factory=set)
    aliases: set[tuple[str, str]] = field(default_factory=set)
    reflects: bool = False


def footprint_of(source: str, outer: Collection[str] = ()) -> Footprint:
    """`outer` has the variables around the code, if it is only a part of a module."""
    found, roots = Footprint(), {*outer}
    text = "".join(filter(None, _PROSE.split(source))).replace("\\\n", " ")
    rest = "".join(_without_imports(text, found, roots))
    if "exec(" in text or 'f"""' in source or "f'''" in source:
        # Code may hide in a long string.
        hidden = Footprint()
        rest = "".join(_without_imports(source, hidden, roots))
        found.imports += [it._replace(is_certain=False) for it in hidden.imports if it not in found.imports]
    found.reflects = any(sign in text for sign in _OWN_MODULE)
    if is_dynamic := any(sign in text for sign in _DYNAMIC):
        found.imports += [Import(len(dots), dotted, (), False) for dots, dotted in _BY_NAME.findall(text)]
    if roots or is_dynamic:
        _note_uses(rest, found, None if is_dynamic or "*" in roots else roots)
    return found


def _without_imports(text: str, found: Footprint, roots: set[str]) -> Iterator[str]:
    """The pieces between the imports, which are noted."""
    done, blocks = 0, []
    for listed in _IMPORTED.finditer(text):
        start = text.rfind("\n", 0, listed.start()) + 1
        head = text[start : listed.start()]
        if not (before := _BEFORE_IMPORT.search(head)):
            continue
        origin, certain = "".join((before[1] or "").split()), not head or head.startswith("from")
        pairs, block = _ALIAS.findall(listed[1]), ""
        if not certain:
            blocks = blocks or [(0, ""), *((it.start(), it[0]) for it in _BLOCK.finditer(f"\n{text}"))]
            block = blocks[bisect(blocks, (start + 1, "")) - 1][1]
        imports = [] if _NEVER_TRUE.match(block) else found.imports
        is_inner = block.startswith(("\ndef ", "\nasync ", "\nclass "))
        if origin:
            dotted = origin.lstrip(".")
            imports.append(Import(len(origin) - len(dotted), dotted, tuple(it for it, _ in pairs), certain, is_inner))
        for name, alias in pairs:
            if not origin:
                imports.append(Import(0, name, (), certain, is_inner))
            roots.add(alias or name.partition(".")[0])
            found.words.add(original := name.rpartition(".")[2])
            if alias:
                found.aliases.add((alias, original))
        yield text[done : start + before.start()]
        done = listed.end()
    yield text[done:]


def _note_uses(text: str, found: Footprint, roots: set[str] | None) -> None:
    """Note each dotted name that starts at one of the roots, or at any name if they are None."""
    chains = {f"{base.strip()}(" for bases in _BASES.findall(text) for base in bases.split(",")}
    chains.update(_CHAIN.findall(_TYPE_USE.sub("", _BASES.sub("", text))))
    dotted = []
    for chain in chains:
        if roots is None or chain.partition(".")[0].removesuffix("(") in roots:
            parts = chain.removesuffix("(").split(".")
            found.words.update(parts)
            if "__" in chain and any(it.startswith("__") and it not in _HARMLESS for it in parts[1:]):
                found.assigned.update(parts)
            elif not chain.endswith("("):
                found.passed.add(parts[-1])
                dotted += [parts] if parts[1:] else []
    if dotted:
        targets = {*_TARGET.findall(text), *re.findall(r"\.(\w+)", " ".join(_BOUND_OTHERWISE.findall(text)))}
        found.assigned.update(parts[-2] for parts in dotted if parts[-1] in targets)
    found.rebound.update(name.strip() for names in _GLOBAL.findall(text) for name in names.split(","))
