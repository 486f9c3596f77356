"""The result of reading one `code` entry: the values that the code computes, and where it fails.

Expressions here are resolved: they are over `Op.INPUT`, and hold no `Op.REF` and no `Op.UNKNOWN`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from checker.design.declarations import CodeEntry, Snippet
from checker.design.findings import Assumption
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of, guard, negate
from checker.terms.location import Location


@dataclass(frozen=True)
class Claim:
    """The value that code gives one name, without its unit. It was last assigned at `at`.

    The value exists for the inputs where `assigned` is true. Where `missing` is true, its absence is a fault. An
    unassigned local is no fault, and neither is a call that declines the input.
    """

    value: Expr
    at: Location
    assigned: Expr = TRUE
    missing: Expr = FALSE


class Part(NamedTuple):
    """An item or field of a tuple, dict or object: its index or name, and the code's expression for it."""

    word: str
    source: str


MAX_LATER = 24
NO_SCALAR = "is not a number, a Boolean or a string"


@dataclass(frozen=True)
class Unread:
    """Why a value cannot be read from the code.

    `given` is the source expression that the user can supply under `given` to mend that. `hint` has any other advice.
    `leave_out` is a base class or the like, which any value under `given` takes out of the code. A value that is
    unread only because it is no scalar has `parts`. `later` has some of the keys that the value needs besides.
    """

    at: Location
    reason: str
    given: str = ""
    hint: str = ""
    leave_out: str = ""
    parts: tuple[Part, ...] = ()
    later: tuple[str, ...] = field(default=(), compare=False)

    @property
    def key(self) -> str:
        return self.leave_out or self.given

    def besides(self, others: Iterable[Unread]) -> Unread:
        """This reason, for a value that is unread for the others too."""
        keys = dict.fromkeys((*self.later, *(key for it in others for key in (it.key, *it.later))))
        later = tuple(it for it in keys if it not in ("", self.key))[:MAX_LATER]
        return self if later == self.later else replace(self, later=later)

    @property
    def is_no_scalar(self) -> bool:
        return self.reason.endswith(NO_SCALAR)


@dataclass(frozen=True)
class Failure:
    """A way in which the call ends with no value. `condition` says for which inputs, and includes the path to it.

    `reason` completes "the code …", as in "divides by zero". `culprit` is the operation that fails, if there is one.
    Where a whole path fails, `keys` are the look-up that does and the calls around it, from the innermost outwards.
    """

    condition: Expr
    at: Location
    reason: str
    culprit: Expr | None = None
    keys: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Use:
    """One place where the code evaluates a key of `given`, reached for the inputs where `path` is true.

    Inside a helper, `caller` is the expression that called it. Two uses have equal `operands` if the key names the same
    thing in both.
    """

    key: str
    path: Expr
    caller: str
    operands: Hashable


@dataclass(frozen=True)
class Reading:
    """All that was learned from one entry. Each name in its `gives` is in `claims` or in `unread`.

    `failures` are in the order of execution. `disputed` has the values that are unread because they depend on an
    unknown, for those inputs where they do not. `assumes` is what the reading took for granted. `warnings` is what it
    could not read, although no wanted value depends on that. `mends` has all that stands in the way of either.

    Arithmetic is exact here. Where the rounding of floats may change a decision, `ieee` is the reading with rounding.
    `as_computed` has the values with their float operations still marked, for a later entry that is handed one.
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
    as_computed: Mapping[str, Expr] = field(default_factory=dict)
    mends: tuple[Unread, ...] = ()
    # Each input that the code compares with a string or with `None`, which leaves no trace if it cannot be one.
    compared: tuple[tuple[str, str | None], ...] = ()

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
