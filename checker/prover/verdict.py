"""The prover's four verdicts, and the outcome that carries one with its evidence."""

from dataclasses import dataclass
from enum import StrEnum

from checker.terms.domain import Point


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    TESTED = "tested"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Outcome:
    """`refuted` has a replayed, small `witness`; `tested` has the number of `points` that showed no difference."""

    verdict: Verdict
    witness: Point | None = None
    points: int = 0

    @property
    def proved(self) -> bool:
        return self.verdict is Verdict.PROVED

    @property
    def refuted(self) -> bool:
        return self.verdict is Verdict.REFUTED


PROVED = Outcome(Verdict.PROVED)
UNKNOWN = Outcome(Verdict.UNKNOWN)

_WEAKEST_FIRST = (Verdict.REFUTED, Verdict.UNKNOWN, Verdict.TESTED, Verdict.PROVED)


def weakest(*outcomes: Outcome) -> Outcome:
    """The outcome of a claim that needs all of these."""
    return min(outcomes, key=lambda outcome: _WEAKEST_FIRST.index(outcome.verdict), default=PROVED)
