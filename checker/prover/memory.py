"""Answers by the digest of their question, which the cache keeps between runs."""

from checker.prover.verdict import Outcome

ANSWERS: dict[str, Outcome] = {}
USED: set[str] = set()
