"""Convert reports and the prover's answers to and from JSON, for the cache.

Unlike `pickle`, decoding can build only the plain types listed here, so a cache file cannot run code.
"""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from checker.checks.scan.result import FileScan
from checker.design.findings import (
    Assumption,
    Check,
    Curve,
    Finding,
    Fix,
    GraphNode,
    Kind,
    Outline,
    Plot,
    Report,
    Severity,
    Side,
    Skipped,
)
from checker.prover.verdict import Outcome, Verdict
from checker.readers.code.catalogue import Listed
from checker.readers.constants.values import Holder, NamedValue, StatedValue
from checker.terms.location import Location, Span

_PLAIN = (
    Assumption,
    Check,
    Curve,
    Finding,
    FileScan,
    Fix,
    Fraction,
    Holder,
    NamedValue,
    StatedValue,
    Kind,
    Listed,
    Location,
    GraphNode,
    Outcome,
    Outline,
    Plot,
    Report,
    Severity,
    Side,
    Skipped,
    Span,
    Verdict,
)
_BUILDERS: dict[str, Callable[..., object]] = {
    **{plain.__name__: plain for plain in _PLAIN},
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "dict": lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
}


def encode(value: object) -> str:
    return json.dumps(_tagged(value), separators=(",", ":"))


def decode(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_build)


def _tagged(value: Any) -> object:
    """A JSON scalar, or the name of a type with the arguments that build the value."""
    if value is None or (isinstance(value, str | int | float) and type(value) not in _PLAIN):
        return value
    if isinstance(value, Enum):
        parts = [value.value]
    elif isinstance(value, Fraction):
        parts = [value.numerator, value.denominator]
    elif isinstance(value, Span):
        parts = [value.path, value.line, value.start, value.end]
    elif isinstance(value, dict):
        parts = [part for item in value.items() for part in item]
    elif is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
    else:
        parts = list(value)
    return {type(value).__name__: [_tagged(part) for part in parts]}


def _build(pairs: list[tuple[str, list[object]]]) -> object:
    [(name, parts)] = pairs
    return _BUILDERS[name](*parts)
