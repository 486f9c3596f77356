"""The answers to questions that are put through the API."""

from dataclasses import dataclass
from typing import Any

from checker.design.findings import Assumption
from checker.prover.verdict import Verdict
from checker.terms.domain import Point


@dataclass(frozen=True)
class Proof:
    """It is true only if the `verdict` is "proved", so a test can assert it.

    A refuted claim is false at the `witness`, and a tested one held at so many `points`. `condition` says which allowed
    inputs the verdict leaves out, if any, and `assumes` what was taken for granted about the code.
    """

    verdict: Verdict
    witness: Point | None = None
    points: int = 0
    condition: str = ""
    assumes: tuple[Assumption, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED


@dataclass(frozen=True)
class Extremum:
    """The best `point`, which maps each varied input to a SymPy expression, and the name's `value` there.

    The `verdict` is "proved" if no allowed point is better, "tested" if none was found, and else "unknown".
    `candidates` are the points of the continuous optimum, of which the best allowed one wins. Where no one point is
    best for all the free inputs, `point` and `value` are those of the first candidate.
    """

    point: dict[str, Any]
    value: Any
    verdict: Verdict
    candidates: tuple[dict[str, Any], ...] = ()
