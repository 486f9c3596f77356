"""The answer to a question that is put through the API."""

from dataclasses import dataclass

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
