"""What one rule file declares, with its includes.

Expressions here are unresolved: every declared name in them, inputs too, is an `Op.REF` to its bare number, inside
`Op.MEASURED` if the name has a `unit`. Calls of the file's `functions` are already expanded.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from checker.design.findings import Finding, Severity
from checker.terms.domain import Domain, Number
from checker.terms.expr import TRUE, Expr
from checker.terms.location import Location
from checker.terms.unit import Dimension, Unit

SHIPPED_STUBS = ("cann", "cuda")


class Role(StrEnum):
    INPUT = "input"
    CONSTANT = "constant"
    QUANTITY = "quantity"


@dataclass(frozen=True)
class Condition:
    """A Boolean expression, with its text as written."""

    expr: Expr
    text: str
    at: Location


@dataclass(frozen=True)
class Case:
    """One of a quantity's `cases`. `when` is None for `otherwise`; `then` is the quantity's bare number."""

    when: Condition | None
    then: Expr
    at: Location


@dataclass(frozen=True)
class Name:
    """An input, constant or quantity.

    `formula` gives the bare number. For `cases` it is their `ITE` chain, inside a `GUARD` if there is no `otherwise`.
    `unit` is the declared one; `dimension` is declared or inferred, and None if nothing gives the name one.
    """

    name: str
    role: Role
    at: Location
    unit: Unit | None = None
    dimension: Dimension | None = None
    aka: tuple[str, ...] = ()
    domain: Domain | None = None
    formula: Expr | None = None
    cases: tuple[Case, ...] = ()
    formula_at: Location | None = None

    @property
    def defined_at(self) -> Location:
        return self.formula_at or self.at


@dataclass(frozen=True)
class DeclaredFunction:
    """An entry under `functions`. Its body refers to each parameter by an `Op.REF`."""

    name: str
    parameters: tuple[str, ...]
    body: Expr
    at: Location


@dataclass(frozen=True)
class Tolerance:
    """A share of the smaller magnitude, or an absolute amount: physical if it has a `unit`, and else bare."""

    amount: Number
    relative: bool
    text: str
    unit: Unit | None = None


class RuleKind(StrEnum):
    HOLDS = "holds"
    INDEPENDENT_OF = "independent_of"
    INCREASING_IN = "increasing_in"
    DECREASING_IN = "decreasing_in"
    CONTINUOUS_IN = "continuous_in"
    SMOOTH_IN = "smooth_in"
    JUMPS_AT = "jumps_at"


@dataclass(frozen=True)
class Rule:
    """`condition` is that of `holds` or `jumps_at`. `of` is a physical value; `along` names inputs."""

    name: str
    kind: RuleKind
    at: Location
    says: str = ""
    condition: Condition | None = None
    of: Expr | None = None
    of_text: str = ""
    of_dimension: Dimension | None = None
    along: tuple[str, ...] = ()
    within: Tolerance | None = None
    when: Condition | None = None
    severity: Severity = Severity.ERROR


@dataclass(frozen=True)
class Snippet:
    """Text in a code file's own language, and its place in the rule file."""

    text: str
    at: Location


@dataclass(frozen=True)
class GivenNone:
    """`None` as a value under `given`. In C++ it is a null pointer, or an empty optional."""


@dataclass(frozen=True)
class GivenObject:
    """`obj(a=A)`: an object that has these attributes or members."""

    attributes: tuple[tuple[str, GivenValue], ...]


@dataclass(frozen=True)
class GivenItems:
    """`(A, B)` or `[A, B]`."""

    items: tuple[GivenValue, ...]
    is_tuple: bool


@dataclass(frozen=True)
class GivenFile:
    """`load("configs/a.json")`."""

    path: str
    at: Location


@dataclass(frozen=True)
class GivenOptional:
    """`None if is_absent else value`."""

    is_absent: Expr
    value: GivenValue


GivenValue: TypeAlias = Expr | GivenNone | GivenObject | GivenItems | GivenFile | GivenOptional


def formulas_in(value: GivenValue) -> list[Expr]:
    match value:
        case GivenObject(attributes):
            return [formula for _, part in attributes for formula in formulas_in(part)]
        case GivenItems(items):
            return [formula for part in items for formula in formulas_in(part)]
        case GivenOptional(is_absent, present):
            return [is_absent, *formulas_in(present)]
    return [value] if isinstance(value, Expr) else []


@dataclass(frozen=True)
class CodeEntry:
    """One entry under `code`: a file, the call to make in it, and the values to read.

    Each `given` formula is over bare numbers, with no `MEASURED` around its names. `given_types` has the C++ type that
    the rule file states for a key of `given`, by the key's text, and `given_parameters` has the arguments of the key
    that its value refers to, each by an `Op.REF`. A stub is a file's path, or the name of a set that ships with
    specproof. `inside` names a function that is not called, and whose formulas are read one by one.
    """

    file: str
    at: Location
    call: Snippet | None
    gives: Mapping[str, Snippet]
    given: tuple[tuple[Snippet, GivenValue], ...] = ()
    search: tuple[str, ...] = ()
    when: Condition | None = None
    within: Tolerance | None = None
    given_types: Mapping[str, Snippet] = field(default_factory=dict)
    given_parameters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    setup: Snippet | None = None
    stubs: tuple[Snippet, ...] = ()
    inside: Snippet | None = None

    @property
    def applies(self) -> Expr:
        return self.when.expr if self.when else TRUE


@dataclass(frozen=True)
class DocumentEntry:
    """One file that a `docs` entry matches. `names` maps a local spelling to a declared name."""

    path: str
    at: Location
    section: str | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    when: Condition | None = None
    ignore: tuple[str, ...] = ()


@dataclass(frozen=True)
class Design:
    """One rule file, loaded.

    `names`, `functions` and `assumptions` include those of included files; the rest is this file's own. `names` also
    holds what only a `gives` declares. `findings` are the file's own `unit` findings, and `ill_typed` the names and
    rules, included or not, that such a fault leaves with no meaning.
    """

    path: str
    names: Mapping[str, Name] = field(default_factory=dict)
    functions: Mapping[str, DeclaredFunction] = field(default_factory=dict)
    assumptions: tuple[Condition, ...] = ()
    rules: tuple[Rule, ...] = ()
    code: tuple[CodeEntry, ...] = ()
    documents: tuple[DocumentEntry, ...] = ()
    findings: tuple[Finding, ...] = ()
    ill_typed: frozenset[str] = frozenset()
    ill_typed_rules: frozenset[str] = frozenset()

    def owns(self, at: Location) -> bool:
        """Whether something was declared here, and not in an included file, which is checked as its own."""
        return at.path == self.path
