"""Load the JSON, YAML and TOML files that the code reads, and keep the line of each number for findings."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any, NamedTuple

import yaml

from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.names import require_file
from checker.readers.code.python.syntax import shallow_stack
from checker.terms.location import Location

_STRING = r'"(?:[^"\\]|\\.)*"'
_JSON_TOKEN = re.compile(rf"""(?P<key>{_STRING}\s*:)|(?P<value>{_STRING}|[^\s,:\[\]{{}}"]+)""")
_TOML_KEY = rf"""(?:{_STRING}|'[^'\n]*'|[\w-]+)"""
_TOML_TOKEN = re.compile(
    rf"""\#.*|(?P<key>{_TOML_KEY}(?:[ \t]*\.[ \t]*{_TOML_KEY})*[ \t]*=)|(?P<bracket>[\[\]])"""
    rf"""|(?P<value>"{{3}}(?:[^\\]|\\[\s\S])*?"{{3,5}}|'{{3}}[\s\S]*?'{{3,5}}|{_STRING}|'[^'\n]*'"""
    r"""|\d{4}-\d\d-\d\d \d\d:[\w:.+-]+|[\w:.+-]+)"""
)


class Located(NamedTuple):
    value: object
    line: int


def load_named(context: RunContext, path: str, at: Location) -> Any:
    """The content of the file that `load(path)` names at this line of a rule file."""
    if path.rpartition(".")[2].lower() not in _PARSERS:
        raise InvalidProject([Problem(at, f"`load` reads JSON, YAML and TOML, and `{path}` is none by its suffix")])
    require_file(context, path, at)
    return context.once(parse_data, path)


def parse_data(context: RunContext, path: str) -> Any:
    """The content, as dicts and lists in which each key and scalar is a `Located`. A YAML alias may make a cycle."""
    text, suffix = context.read(path), path.rpartition(".")[2].lower()
    try:
        with shallow_stack():
            return _PARSERS[suffix](text)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        line, message = _described(error)
        raise InvalidProject(
            [Problem(Location(path, line), f"this is not valid {suffix.upper()}: {message}")]
        ) from None


def _described(error: Exception) -> tuple[int, str]:
    if isinstance(error, json.JSONDecodeError):
        return error.lineno, error.msg
    if isinstance(error, yaml.MarkedYAMLError):
        return error.problem_mark.line + 1 if error.problem_mark else 1, error.problem or ""
    if isinstance(error, RecursionError):
        return 1, "it nests too deeply"
    place = re.search(r" \(at line (\d+), column \d+\)", str(error))
    return (int(place[1]), str(error).replace(place[0], "")) if place else (1, str(error).partition("\n")[0])


def _zipped(values: Any, lines: Any) -> object:
    """Pair each scalar with its line. `lines` is the same document with each scalar replaced by its line."""
    if isinstance(values, dict):
        return {Located(key, 1): _zipped(value, lines[key]) for key, value in values.items()}
    return list(map(_zipped, values, lines)) if isinstance(values, list) else Located(values, lines)


def _numbered(text: str, tokens: re.Pattern[str], is_value: Callable[[re.Match[str]], bool]) -> str:
    line, counted = 1, 0

    def replace(token: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        return str(line) if is_value(token) else token[0]

    return tokens.sub(replace, text)


def _parse_json(text: str) -> object:
    values = json.loads(text)
    return _zipped(values, json.loads(_numbered(text, _JSON_TOKEN, lambda token: token.lastgroup == "value")))


def _parse_toml(text: str) -> object:
    depth, expecting = 0, False

    def is_value(token: re.Match[str]) -> bool:
        """The words in a table's header are not values."""
        nonlocal depth, expecting
        inside = expecting or depth > 0
        if token.lastgroup == "bracket" and inside:
            depth += 1 if token[0] == "[" else -1
        if token.lastgroup:
            expecting = token.lastgroup == "key"
        return inside and token.lastgroup == "value"

    values = tomllib.loads(text)
    return _zipped(values, tomllib.loads(_numbered(text, _TOML_TOKEN, is_value)))


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> object:
        line = node.start_mark.line + 1
        if node.tag not in self.yaml_constructors or node.tag.endswith((":set", ":omap", ":pairs")):
            return Located(NotImplemented, line)
        value = super().construct_object(node, deep)
        return Located(value, line) if isinstance(node, yaml.ScalarNode) else value


# YAML 1.1 takes `1.6e12` and `1e9` for strings.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d[\d_]*\.?[\d_]*|\.\d+)[eE][-+]?\d+$"), list("-+.0123456789")
)


def _parse_yaml(text: str) -> object:
    tree = yaml.load(text, _Loader)
    return Located(None, 1) if tree is None else tree


_PARSERS: dict[str, Callable[[str], object]] = {
    "json": _parse_json,
    "toml": _parse_toml,
    "yaml": _parse_yaml,
    "yml": _parse_yaml,
}
