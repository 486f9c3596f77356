"""Validate YAML against the schema one entry at a time, so that a fault in one does not hide those in others."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, TypeVar

from pydantic import ValidationError

from checker.readers.rule_file.problems import Problems, listed, nearest, quoted
from checker.readers.rule_file.schema import CaseSpec, GivenSpec, Spec
from checker.readers.rule_file.tree import YamlList, YamlMapping, YamlNode, YamlScalar, is_blank
from checker.terms.location import Location

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Model = TypeVar("Model", bound=Spec)

_WANTED = {"list_type": "a list", "dict_type": "`key: value` lines", "model_type": "`key: value` lines"}
_OTHER_WORDS = {"else": "otherwise", "default": "otherwise", "if": "when", "expr": "formula", "alias": "aka"}
_OTHER_WORDS |= {"aliases": "aka", "description": "says", "tolerance": "within", "documents": "docs", "specs": "docs"}
_OTHER_WORDS |= {"assumptions": "assume", "function": "call", "path": "file", "file": "path", "value": "formula"}
_OTHER_WORDS |= {"before": "setup", "prelude": "setup", "mocks": "stubs"}


def known_keys(table: YamlMapping, keys: Collection[str], problems: Problems) -> YamlMapping:
    """Keeps the known keys and reports the others. A misspelt key is read as the one that was meant."""
    kept = YamlMapping()
    kept.at = table.at
    for key, value in table.items():
        if key in keys:
            kept[key] = value
            continue
        meant = _OTHER_WORDS[key] if _OTHER_WORDS.get(key) in keys else nearest(key, keys)
        advice = _colon_advice(key) or (f"did you mean `{meant}`?" if meant else f"the keys here are {listed(keys)}")
        if value == "" and not meant:
            advice += "; if YAML split a value at a comma, quote this"
        problems.add(key.at, f"unknown key {quoted(key)}; {advice}")
        if meant and meant not in table:
            kept[key.part(meant)] = value
    return kept


def read_entry(model: type[Model], node: YamlNode, problems: Problems, short_for: str = "") -> Model | None:
    """Validates one entry. A plain value in place of a table is taken as the value of the key `short_for`."""
    if not isinstance(node, YamlMapping) and not short_for:
        problems.add(node.at, _misshapen(node, f"keys such as {listed(list(model.model_fields)[:3])}"))
        return None
    table = known_keys(node, model.model_fields, problems) if isinstance(node, YamlMapping) else {short_for: node}
    fields: dict[str, object] = {}
    for key, value in table.items():
        if key == "cases" and isinstance(value, YamlList):
            fields["cases"] = [read_entry(CaseSpec, item, problems) or CaseSpec() for item in value]
        elif key == "given" and isinstance(value, YamlMapping):
            read = {source: read_entry(GivenSpec, item, problems, short_for="value") for source, item in value.items()}
            fields["given"] = {source: given for source, given in read.items() if given}
        elif not is_blank(value):
            fields[str(key)] = value
        elif key not in ("says", "aka", "ignore", "names", "given", "search", "stubs"):
            problems.add(value.at, f"`{key}` has no value")
            return None
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        for detail in error.errors():
            problems.add(*_describe(detail, node))
        return None


def read_table(node: YamlNode | None, where: str, problems: Problems) -> dict[YamlScalar, YamlNode]:
    if isinstance(node, YamlMapping):
        return node
    if node is not None and node != [] and not is_blank(node):
        problems.add(node.at, _misshapen(node, f"`name: …` lines {where}"))
    return {}


def read_list(node: YamlNode | None) -> list[YamlNode]:
    """Validates each item of a list. A single item may be written without the list."""
    if node is None or is_blank(node) or node == {}:
        return []
    return list(node) if isinstance(node, YamlList) else [node]


def read_text(node: YamlNode, problems: Problems) -> YamlScalar | None:
    if isinstance(node, YamlScalar) and not is_blank(node):
        return node
    problems.add(node.at, _misshapen(node, "one value"))
    return None


def _describe(detail: ErrorDetails, entry: YamlNode) -> tuple[Location, str]:
    key, found = detail["loc"][0], detail["input"]
    if detail["type"] == "missing":
        return entry.at, f"`{key}` is missing here"
    if detail["type"] == "literal_error" and isinstance(found, YamlScalar):
        choices = re.findall(r"'(\w+)'", detail["msg"])
        meant = nearest(found, choices)
        advice = f"did you mean `{meant}`?" if meant else f"it is one of {listed(choices)}"
        return found.at, f"unknown {key} {quoted(found)}; {advice}"
    if key == "range":
        return found.at, "write a range as `1..4096`; a list of single values goes under `values`"
    return found.at, _misshapen(found, f"{_WANTED.get(detail['type'], 'one value')} for `{key}`")


def _misshapen(node: YamlNode, wanted: str) -> str:
    if isinstance(node, YamlScalar):
        advice = _colon_advice(node)
        return f"expected {wanted}, but found {quoted(node) if node else 'nothing'}{advice and '; '}{advice}"
    advice = "; if this is one formula or text, quote this" if wanted.startswith("one value") else ""
    return f"expected {wanted}, but YAML read {'a list' if isinstance(node, YamlList) else 'a table'}{advice}"


def _colon_advice(text: str) -> str:
    if "：" in text:
        return "the colon is full-width (`：`); write `: `"
    return "a key's colon needs a space after it" if re.match(r"[\w-]+:[^\s:]", text) else ""
