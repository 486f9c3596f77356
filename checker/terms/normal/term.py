"""Interned terms. Two terms with one structure are one object, so `is` proves them equal.

A term is a polynomial in "atoms": inputs, floors, branches and the like, each with its operands, range and integrality.
A term has its expression's value wherever that has one, and is arbitrary elsewhere. So a rewrite may gain values, but
never lose one: a choice needs only the arm that it takes, and an "and" is false as soon as one of its parts is.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from checker.terms.domain import Domain, Number, Scalar, tidy
from checker.terms.expr import ExpressionError
from checker.terms.interval import EVERYTHING, Interval, as_interval, between
from checker.terms.memo import after_each_run
from checker.terms.values import MAX_NUMBER_BITS, bit_length
from checker.terms.work import spend


class Sort(Enum):
    NUMBER = auto()
    BOOL = auto()
    TEXT = auto()
    ENUM = auto()
    MIXED = auto()


class TermKind(Enum):
    CONSTANT = auto()  # data: the Scalar
    VARIABLE = auto()  # data: Source
    SUM = auto()  # args: monomials; data: (constant, their coefficients)
    PRODUCT = auto()  # args: atoms; data: their exponents
    GROUP = auto()  # a sum that is a divisor, or too long to expand
    FLOOR = auto()  # (dividend, divisor)
    MIN = auto()
    MAX = auto()
    ITE = auto()
    POWER = auto()
    LOG = auto()  # (x) or (x, base)
    FUNCTION = auto()  # data: "exp", "sin", "cos" or "pi"
    ROUNDED = auto()  # data: Precision; args: as for `floats.rounded`
    BIT_AND = auto()
    SERIES = auto()  # (term, index, count): the index runs from 0
    LOOP = auto()  # data: routine.Part; args: the routine's arguments
    ENUM = auto()  # (value, name)
    AT_MOST_ZERO = auto()
    IS_ZERO = auto()
    SAME_TEXT = auto()
    NOT = auto()
    AND = auto()

    __hash__ = object.__hash__


class Stepping(NamedTuple):
    """A variable counts steps: the input's value is `scale * variable + offset`."""

    name: str
    domain: Domain
    scale: Number = 1
    offset: Number = 0
    unread: bool = False

    def __repr__(self) -> str:
        # Keys digest this text and order every search, so changing it changes which witnesses are reported.
        name, domain, scale, offset, unread = self
        return f"Source({name=}, {domain=}, {scale=}, {offset=}, {unread=})"


class Facts(NamedTuple):
    """`partial` says that the term's own operation is undefined for some operands in range."""

    sort: Sort = Sort.NUMBER
    range: Interval = EVERYTHING
    integer: bool = False
    partial: bool = False


class Term:
    """A number is `constant` plus its `parts`, each a monomial with its coefficient. A monomial has `factors`."""

    __slots__ = (
        "__weakref__", "args", "constant", "data", "depth", "factors", "integer", "key", "kind", "parts", "range",
        "sort", "total", "variables",
    )  # fmt: skip

    def __init__(self, kind: TermKind, args: tuple[Term, ...], data: Any, key: str, facts: Facts) -> None:
        self.kind = kind
        self.args = args
        self.data = data
        self.key = key
        self.sort = facts.sort
        self.integer = facts.integer
        self.range = facts.range.whole() if facts.integer else facts.range
        self.total: bool = not facts.partial and all(arg.total for arg in args)
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)
        self.variables: frozenset[Term] = frozenset([self]) if kind is TermKind.VARIABLE else _variables(kind, args)
        self.constant: Number = 0
        self.parts: dict[Term, Number] = {}
        self.factors: dict[Term, int] = {}
        if kind is TermKind.SUM:
            self.constant, self.parts = data[0], dict(zip(args, data[1], strict=True))
        elif kind is TermKind.CONSTANT:
            self.constant = data if facts.sort is Sort.NUMBER else 0
        else:
            self.parts = {self: 1}
            self.factors = dict(zip(args, data, strict=True)) if kind is TermKind.PRODUCT else {self: 1}

    @property
    def is_constant(self) -> bool:
        return self.kind is TermKind.CONSTANT

    @property
    def atoms(self) -> list[Term]:
        return list(dict.fromkeys(atom for monomial in self.parts for atom in monomial.factors))

    def __lt__(self, other: Term) -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        if not self.args:
            return str(self.data.name if self.kind is TermKind.VARIABLE else self.data)
        inside = ", ".join(map(repr, self.args)) if self.depth < 12 else "…"
        return f"{self.kind.name}{'' if self.data is None else self.data}({inside})"


def _variables(kind: TermKind, args: tuple[Term, ...]) -> frozenset[Term]:
    found: frozenset[Term] = frozenset()
    for arg in args:
        if not arg.variables <= found:
            found = found | arg.variables if found else arg.variables
    return found - {args[1]} if kind is TermKind.SERIES else found


_TERMS: dict[object, Term] = {}
# A term that outlives its run, as `ZERO` does, must still be the only one with its structure.
_SURVIVORS: WeakValueDictionary[str, Term] = WeakValueDictionary()


def _release_terms() -> None:
    _SURVIVORS.update({term.key: term for term in _TERMS.values()})
    _TERMS.clear()


after_each_run(_release_terms)


def intern(kind: TermKind, args: tuple[Term, ...], data: Any, facts: Callable[[], Facts]) -> Term:
    """The key is a digest of the structure, so it orders terms, and names questions, alike in every run."""
    spend(20 + 4 * len(args))
    # True equals 1, also in a variable's list of values.
    structure = (kind, args, repr(data) if kind is TermKind.VARIABLE else data, type(data))
    term = _TERMS.get(structure)
    if term is None:
        spelled = f"{kind.name} {data!r} {' '.join([arg.key for arg in args])}"
        key = blake2b(spelled.encode(), digest_size=16).hexdigest()
        term = _TERMS[structure] = _SURVIVORS.get(key) or Term(kind, args, data, key, facts())
    return term


def checked(value: Number) -> Number:
    if type(value) is int and value.bit_length() <= MAX_NUMBER_BITS:
        return value
    if bit_length(value) > MAX_NUMBER_BITS:
        raise ExpressionError(f"a number in it has more than the limit of {MAX_NUMBER_BITS} bits")
    return tidy(value)


def constant(value: Scalar) -> Term:
    if isinstance(value, (bool, str)):
        return intern(TermKind.CONSTANT, (), value, lambda: Facts(Sort.BOOL if isinstance(value, bool) else Sort.TEXT))
    number = checked(value)
    return intern(
        TermKind.CONSTANT, (), number, lambda: Facts(range=as_interval(number), integer=isinstance(number, int))
    )


def variable(source: Stepping) -> Term:
    """A range's domain is the integers in it, or the reals."""
    domain = source.domain
    if domain.size == 1 or (domain.low is not None and domain.low == domain.high):
        return constant(domain.smallest)
    return intern(TermKind.VARIABLE, (), source, lambda: _variable_facts(domain))


def _variable_facts(domain: Domain) -> Facts:
    if domain.values is None:
        low = EVERYTHING.low if domain.low is None else domain.low
        high = EVERYTHING.high if domain.high is None else domain.high
        return Facts(range=between(low, high), integer=not domain.is_real)
    numbers = [value for value in domain.values if not isinstance(value, (bool, str))]
    if not numbers:
        return Facts(Sort.BOOL if isinstance(domain.values[0], bool) else Sort.TEXT)
    return Facts(range=between(min(numbers), max(numbers)), integer=all(value.denominator == 1 for value in numbers))


def atom(kind: TermKind, args: tuple[Term, ...], facts: Callable[[], Facts], data: Any = None) -> Term:
    """An opaque term, or the one number that its range leaves."""
    return pinned(intern(kind, args, data, facts))


def pinned(term: Term) -> Term:
    low, high = term.range.low, term.range.high
    return constant(low) if low >= high and not isinstance(low, float) else term


ZERO, ONE = constant(0), constant(1)
YES, NO = constant(True), constant(False)
