"""The result of checking one statement: its verdict and, if it is wrong, the kind of fault and the evidence."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from checker.prover.verdict import PROVED, UNKNOWN, Outcome
from checker.readers.prose.statement import Operand
from checker.terms.domain import Point
from checker.terms.expr import TRUE, Expr


class FaultKind(Enum):
    """The ways in which a statement can be wrong, the gravest first."""

    DIFFERS = auto()
    WRONG_EXAMPLE = auto()
    FAILS = auto()  # an inequality
    WRONG_SUM = auto()
    DIMENSION = auto()
    BINARY_UNIT = auto()  # right, had it said MiB for MB
    LOOSE_SUM = auto()  # its result is right, but it is not written as it was calculated
    UNCHECKABLE = auto()  # the user should know
    UNDECIDED = auto()
    UNCLEAR = auto()  # not worth a finding
    UNLIKE_UNITS = auto()  # nor is a sum that is right as numbers


DISAGREEMENTS = (FaultKind.DIFFERS, FaultKind.WRONG_EXAMPLE, FaultKind.FAILS)


@dataclass(frozen=True)
class Judgement:
    """`term` is the side at fault. `written` is its value, and `target` what that should be, wherever `given` holds.

    `point` has the inputs that an example sets, and `assumed` the text of any hints that a proof needed. For a wrong
    sum, `other` is the side before it.
    """

    fault: FaultKind | None = None
    term: Operand | None = None
    outcome: Outcome = UNKNOWN
    written: Expr | None = None
    target: Expr | None = None
    given: Expr = TRUE
    point: Point = field(default_factory=dict)
    assumed: str = ""
    reason: str = ""
    other: Operand | None = None

    @property
    def holds(self) -> bool:
        """Whether its numbers agree, whatever they measure."""
        return self.fault in (None, FaultKind.UNLIKE_UNITS)

    @property
    def rank(self) -> tuple[int, bool]:
        """A sort key. Lower is worse."""
        return self.fault.value if self.fault else len(FaultKind) + 1, self.outcome.proved


RIGHT = Judgement(outcome=PROVED)
