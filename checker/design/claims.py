"""What code says: the result of reading one `code` entry.

Expressions here are resolved: they are over `Op.INPUT`, and hold no `Op.REF` and no `Op.UNKNOWN`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from checker.design.declarations import CodeEntry, Snippet
from checker.design.findings import Assumption
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of, guard, negate
from checker.terms.location import Location


@dataclass(frozen=True)
class Claim:
    """A wanted name's bare number, last assigned at `at`, on the inputs for which `assigned` is true.

    It is a fault that the value is unassigned where `missing` is true. It is none for a local, or if the call declines.
    """

    value: Expr
    at: Location
    assigned: Expr = TRUE
    missing: Expr = FALSE


@dataclass(frozen=True)
class Unread:
    """Why a wanted value cannot be read. `given` is the source expression whose `given` entry would mend it.

    `hint` says how to mend it where a plain `given` does not.
    """

    at: Location
    reason: str
    given: str = ""
    hint: str = ""


@dataclass(frozen=True)
class Failure:
    """The call ends with no value where `condition`, which takes in the path to it, is true.

    `reason` completes "the code …", as in "divides by zero". `culprit` is the node that fails, if it is one.
    """

    condition: Expr
    at: Location
    reason: str
    culprit: Expr | None = None


@dataclass(frozen=True)
class Use:
    """One evaluation of a `given` key, on `path`, in the helper that the expression `caller` calls, if in any.

    `operands` are equal for two uses in which the key names the same thing.
    """

    key: str
    path: Expr
    caller: str
    operands: Hashable


@dataclass(frozen=True)
class Reading:
    """Each name in the entry's `gives` is in `claims` or in `unread`. `failures` are in the order of execution.

    `disputed` has the unread values that depend on an unknown, on the inputs where they do not. `assumes` is what the
    reading took for granted, and `warnings` what it could not read although no wanted value is lost by that.
    Arithmetic is exact here. Where the rounding of floats may change a decision, `ieee` is the reading with it.
    """

    entry: CodeEntry
    applies: Expr = TRUE
    claims: Mapping[str, Claim] = field(default_factory=dict)
    unread: Mapping[str, Unread] = field(default_factory=dict)
    failures: tuple[Failure, ...] = ()
    unused_given: tuple[Snippet, ...] = ()
    disputed: Mapping[str, Claim] = field(default_factory=dict)
    assumes: tuple[Assumption, ...] = ()
    warnings: tuple[Unread, ...] = ()
    uses: tuple[Use, ...] = ()
    ieee: Reading | None = None

    @cached_property
    def returns(self) -> Expr:
        """The inputs for which the entry applies and its call ends normally."""
        return all_of(self.applies, negate(any_of(*(failure.condition for failure in self.failures))))

    @cached_property
    def values(self) -> dict[str, Expr]:
        """Each claim, with no value where the code gives it none."""
        return {name: guard(claim.value, all_of(self.returns, claim.assigned)) for name, claim in self.claims.items()}

    def rewritten(self, change: Callable[[Expr], Expr]) -> Reading:
        """The reading with the change made to each expression that came from the code."""
        failures = tuple(
            replace(it, condition=change(it.condition), culprit=it.culprit and change(it.culprit))
            for it in self.failures
        )
        claims, disputed = (
            {
                name: replace(it, assigned=change(it.assigned), value=change(it.value), missing=change(it.missing))
                for name, it in each.items()
            }
            for each in (self.claims, self.disputed)
        )
        return replace(self, claims=claims, disputed=disputed, failures=failures)
