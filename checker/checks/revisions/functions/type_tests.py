"""Keep the results of `isinstance` in step with each other, and with the value that they ask about."""

from __future__ import annotations

import builtins
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from checker.checks.revisions.functions.domains import ANOTHER
from checker.readers.code.behaviour.result import Behaviour
from checker.readers.code.behaviour.symbols import ARITHMETIC, TAKES_ITEM
from checker.terms.expr import FALSE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.walk import unwrapped

if TYPE_CHECKING:
    from checker.checks.revisions.functions.matching import Matching, Shared

# No class can derive from two of these, but for `bool` itself.
_BUILT_IN = frozenset({"bool", "int", "float", "str", "bytes", "list", "tuple", "dict", "set"})
_NUMERIC = frozenset({"bool", "int", "float", "Integral", "Real", "Number"})
_ARRAYS = ("Tensor", "ndarray", "Array", "integer", "floating", "number")  # A number may stand for one.


def type_limits(matching: Matching, sides: Sequence[Behaviour], *, for_proof: bool) -> Iterator[Expr]:
    """A proof may use only what holds for all classes. A witness also keeps to an object of one plain class."""
    groups: defaultdict[Expr, list[Shared]] = defaultdict(list)
    for it in dict.fromkeys(matching.shared.values()):
        if it.symbol.tested_type and (_is_built_in(it) if for_proof else it.is_known):
            groups[unwrapped(it.operands[0])].append(it)
    for subject, tests in groups.items():
        for one, other in combinations(tests, 2):
            yield from _between(one, other)
        if subject.op is Op.INPUT and (owner := matching.shared[subject.data.name]).is_known:
            if owner.is_none is not FALSE:
                yield negate(all_of(owner.is_none, any_of(*(it.node for it in tests))))
            if not for_proof:
                yield from _of_value(owner, tests)
                for path, reason in _uses(matching, sides, owner):
                    yield negate(all_of(_misfit(tests, reason), path))


def _name(test: Shared) -> str:
    return test.symbol.tested_type[0]


def _is_built_in(test: Shared) -> bool:
    return test.symbol.head.startswith(f"isinstance(_, {_name(test)}") and _name(test) in _BUILT_IN


def _between(one: Shared, other: Shared) -> Iterator[Expr]:
    implied = [(a, b) for a, b in ((one, other), (other, one)) if _name(b) in a.symbol.tested_type]
    yield from (any_of(negate(a.node), b.node) for a, b in implied)
    if not implied:
        yield negate(all_of(one.node, other.node))


def _of_value(owner: Shared, tests: Sequence[Shared]) -> Iterator[Expr]:
    for test in tests:
        if "Integral" in test.symbol.tested_type and owner.node.data.domain.is_real:
            yield any_of(negate(test.node), apply(Op.EQ, apply(Op.FLOOR, owner.node), owner.node))
        if owner.text and _name(test) in _BUILT_IN - {"str"}:
            yield any_of(negate(test.node), apply(Op.EQ, owner.text, ANOTHER))


def _no_number(tests: Sequence[Shared]) -> Expr:
    """The condition that the tests show their subject to be no number."""
    names = {_name(it) for it in tests}
    numeric = [it.node for it in tests if _name(it) in _NUMERIC or _name(it).endswith(_ARRAYS)]
    others = [it.node for it in tests if it.node not in numeric and _NUMERIC.isdisjoint(it.symbol.tested_type)]
    covers_all = {"int", "float"} <= names or not names.isdisjoint(["Real", "Number"])
    return any_of(*others, negate(any_of(*numeric)) if covers_all else FALSE)


def _misfit(tests: Sequence[Shared], reason: str) -> Expr:
    """The condition that the tests show their subject to be of a type that cannot be used so."""
    if reason == ARITHMETIC:
        return _no_number(tests)
    member = "__getitem__" if reason == TAKES_ITEM else reason.partition("`")[2].partition("`")[0]
    built_in = (it for it in tests if member and _is_built_in(it))
    return any_of(*(it.node for it in built_in if not hasattr(getattr(builtins, _name(it)), member)))


def _uses(matching: Matching, sides: Sequence[Behaviour], owner: Shared) -> Iterator[tuple[Expr, str]]:
    """The paths on which it must not be None, each with the reason."""
    for side, behaviour in enumerate(sides):
        own = {it.node for it in owner.members[side]}
        for test, failure in behaviour.needed:
            symbol = behaviour.symbols.get(test.data.name) if test.op is Op.INPUT else None
            if symbol and symbol.operands and unwrapped(symbol.operands[0]) in own:
                path = matching.restated(side, failure.condition)
                if not matching.unknown_in(path):
                    yield path, failure.reason
