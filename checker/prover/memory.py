"""The prover's answers in this run, by the digest of their question.

The result cache fills `ANSWERS` from an earlier run, and saves those that `USED` names.
"""

from checker.prover.verdict import Outcome
from checker.terms.memo import after_each_run

ANSWERS: dict[str, Outcome] = {}
USED: set[str] = set()

after_each_run(ANSWERS.clear)
after_each_run(USED.clear)
