"""Parse YAML into a tree of texts, lists and tables that know their places in the file.

No value is converted, so `on`, `1e3` and `010` stay as they are written.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import yaml

from checker.design.errors import InvalidProject, Problem
from checker.notation.locator import Locator, Origins
from checker.readers.rule_file.problems import Problems, quoted
from checker.readers.rule_file.syntax_errors import explain, refuse_odd_characters
from checker.terms.location import Location

MAX_DEPTH = 32
MAX_ALIASED_VALUES = 100_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class YamlScalar(str):
    """A scalar. `lines` are the lines of the file that it spans, from `at` on, and it starts at `column`."""

    at: Location
    is_quoted: bool = False
    lines: tuple[str, ...] = ()
    column: int | None = None

    def part(self, text: str) -> YamlScalar:
        """Another text that is reported at this one's place."""
        part = YamlScalar(text)
        part.__dict__.update(self.__dict__)
        if not self.startswith(text) or self.count(text) > 1:
            part.column = None
        return part

    @property
    def locator(self) -> Locator:
        return Locator(self, self.at, self._origins)

    def _origins(self, line: int, text: str) -> Origins:
        """Follows the text along the file's line, past quotes and escapes, for as long as the two agree."""
        row = line - self.at.line
        if self.column is None or row >= len(self.lines):
            return ()
        written, column = self.lines[row], 0 if row else self.column
        origins: list[tuple[int, int] | None] = []
        for character in text:
            if character.isspace():
                origins.append(None)
                continue
            while column < len(written) and written[column] != character and written[column] in " \t'\"\\":
                column += 1
            if written[column : column + 1] != character:
                break
            origins.append((column, column + 1))
            column += 1
        return origins

    def place_of(self, word: str) -> Location:
        ahead = (count for count, line in enumerate(self.lines) if word in line)
        return Location(self.at.path, self.at.line + next(ahead, 0))


class YamlList(list["YamlNode"]):
    at: Location


class YamlMapping(dict[YamlScalar, "YamlNode"]):
    at: Location


YamlNode: TypeAlias = YamlScalar | YamlList | YamlMapping


def is_blank(node: YamlNode) -> bool:
    return isinstance(node, YamlScalar) and not node.is_quoted and node in ("", "~", "null")


def read_tree(path: str, source: str, problems: Problems) -> YamlNode:
    if not source.strip():
        raise InvalidProject([Problem(Location(path, 1), "the rule file is empty; restore it, or delete it")])
    refuse_odd_characters(path, source)
    try:
        return _Builder(path, source, problems).document()
    except yaml.MarkedYAMLError as error:
        raise InvalidProject([*problems.found, explain(path, source, error)]) from None


class _Builder:
    """Builds from the parser's events, so that the limits hold before anything large is made."""

    def __init__(self, path: str, source: str, problems: Problems) -> None:
        self.path = path
        self.lines = source.split("\n")
        self.problems = problems
        self.events: Iterator[Any] = iter(yaml.parse(source, _LOADER))
        self.anchors: dict[str, tuple[YamlNode, int]] = {}
        self.values = 0
        self.aliased = 0

    def document(self) -> YamlNode:
        roots = [self._node(next(self.events), 0) for it in self.events if isinstance(it, yaml.DocumentStartEvent)]
        roots = [root for root in roots if not is_blank(root)]
        for extra in roots[1:]:
            self.problems.add(extra.at, "a second YAML document starts here; remove the `---`, or split the file")
        return roots[0] if roots else self._text("", Location(self.path, 1))

    def _node(self, event: Any, depth: int) -> YamlNode:
        at = Location(self.path, event.start_mark.line + 1)
        if depth > MAX_DEPTH:
            raise InvalidProject([Problem(at, f"the YAML is nested deeper than the limit of {MAX_DEPTH}")])
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), at)
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            message = "YAML reads a leading `!` as a tag, which a rule file has no use for; to negate, write `not`"
            raise InvalidProject([*self.problems.found, Problem(at, message)])
        before = self.values
        self.values += 1
        node = self._scalar(event, at) if isinstance(event, yaml.ScalarEvent) else self._collection(event, at, depth)
        if event.anchor:
            self.anchors[event.anchor] = (node, self.values - before)
        return node

    def _alias(self, anchor: str, at: Location) -> YamlNode:
        if anchor not in self.anchors:
            message = (
                f"YAML reads `*{anchor}` as an alias, but no `&{anchor}` ends before it; if it is text, quote this"
            )
            raise InvalidProject([*self.problems.found, Problem(at, message)])
        node, size = self.anchors[anchor]
        self.values += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_VALUES:
            raise InvalidProject([Problem(at, f"aliases expand to more than the limit of {MAX_ALIASED_VALUES} values")])
        return node

    def _text(self, value: str, at: Location) -> YamlScalar:
        text = YamlScalar(value)
        text.at = at
        return text

    def _scalar(self, event: Any, at: Location) -> YamlScalar:
        first = at.line + (event.style in ("|", ">"))
        value = event.value if event.style in ("'", '"') else event.value.strip()
        text = self._text(value, Location(self.path, first))
        text.is_quoted = event.style in ("'", '"')
        text.lines = tuple(self.lines[first - 1 : event.end_mark.line + 1])
        text.column = event.start_mark.column if first == at.line else 0
        return text

    def _collection(self, start: Any, at: Location, depth: int) -> YamlNode:
        children = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            children.append(self._node(event, depth + 1))
        node: YamlList | YamlMapping
        if isinstance(start, yaml.SequenceStartEvent):
            node = YamlList(self._rejoined_items(children) if start.flow_style else children)
        else:
            pairs = list(zip(children[::2], children[1::2], strict=True))
            node = self._table(self._rejoined_pairs(pairs) if start.flow_style else pairs)
        node.at = at
        return node

    def _table(self, pairs: list[tuple[YamlNode, YamlNode]]) -> YamlMapping:
        table = YamlMapping()
        first_seen: dict[str, Location] = {}
        for key, value in pairs:
            if not isinstance(key, YamlScalar):
                self.problems.add(key.at, "YAML reads this key as a list or a table; quote this")
            elif key in first_seen:
                self.problems.add(key.at, f"duplicate key `{key}`; the first is on line {first_seen[key].line}")
            elif key == "<<":
                self._merge(table, value)
            else:
                first_seen[key] = key.at
                table.pop(key, None)
                table[key] = value
        return table

    def _merge(self, table: YamlMapping, merged: YamlNode) -> None:
        for other in merged if isinstance(merged, YamlList) else [merged]:
            if isinstance(other, YamlMapping):
                table.update({key: value for key, value in other.items() if key not in table})
            else:
                self.problems.add(other.at, "`<<` merges tables only")

    def _rejoined_items(self, items: list[YamlNode]) -> list[YamlNode]:
        kept: list[YamlNode] = []
        for item in items:
            if kept and isinstance(kept[-1], YamlScalar) and isinstance(item, YamlScalar) and _is_open(kept[-1]):
                kept[-1] = self._rejoin(kept[-1], item)
            else:
                kept.append(item)
        return kept

    def _rejoined_pairs(self, pairs: list[tuple[YamlNode, YamlNode]]) -> list[tuple[YamlNode, YamlNode]]:
        kept: list[tuple[YamlNode, YamlNode]] = []
        for key, value in pairs:
            earlier_key, earlier = kept[-1] if kept else (None, None)
            if not isinstance(key, YamlScalar) or not isinstance(earlier, YamlScalar) or earlier.is_quoted:
                kept.append((key, value))
            elif earlier == "" and isinstance(earlier_key, YamlScalar) and _is_open(earlier_key):
                kept[-1] = (self._rejoin(earlier_key, key), value)
            elif value == "" and earlier_key is not None and earlier and (_is_open(earlier) or not key.isidentifier()):
                kept[-1] = (earlier_key, self._rejoin(earlier, key))
            else:
                kept.append((key, value))
        return kept

    def _rejoin(self, start: YamlScalar, rest: YamlScalar) -> YamlScalar:
        """Reports a formula that YAML split at a comma, and joins it again so that no other error follows."""
        whole = start.part(f"{start},{'' if re.match('[0-9]{3}', rest) else ' '}{rest}")
        if not _is_open(whole):
            self.problems.add(start.at, f'YAML split {quoted(whole)} at a comma; quote this: "{whole}"')
        return whole


def _is_open(text: YamlScalar) -> bool:
    return not text.is_quoted and text.count("(") > text.count(")")
