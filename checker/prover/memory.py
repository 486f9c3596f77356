"""The prover's answers in this run, by the digest of their question.

The result cache fills `ANSWERS` from an earlier run, and saves those that `USED` names.
"""

from checker.prover.program import compiled
from checker.prover.verdict import Outcome
from checker.terms.memo import after_each_run, forget_results

ANSWERS: dict[str, Outcome] = {}
USED: set[str] = set()

after_each_run(ANSWERS.clear)
after_each_run(USED.clear)


def start_afresh() -> None:
    """Forget what earlier questions worked out, so that the work of the next does not depend on which those were."""
    ANSWERS.clear()
    compiled.cache_clear()
    forget_results("checker.terms", "checker.prover")
