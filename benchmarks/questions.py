"""Generated rules over small inputs, against brute force: no verdict may disagree, and every witness must replay.

Run `python -m benchmarks.questions [COUNT [FIRST_SEED]]`. Each question goes through a rule file, as a user's would.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.brute.formulas import Point
from benchmarks.brute.rules import Question, random_question
from benchmarks.table import print_table
from checker.checks.rules.run import check_rules
from checker.checks.run import load_model
from checker.design.context import RunContext
from checker.design.findings import Finding, Kind, Report
from checker.prover import portfolio, sampling
from checker.prover.verdict import Verdict
from checker.readers.rule_file.load import load_design

QUESTIONS = 12_000
VACUOUS = "nothing to check"


class Result(NamedTuple):
    """`fault` says how the checker's answer differs from brute force, and is empty if it does not."""

    kind: str
    verdict: str
    fault: str
    features: tuple[str, ...] = ()


def judge(seed: int) -> Result:
    question = random_question(seed)
    with _tactics(seed % 4):
        report = _check(question)
    verdicts = {check.verdict for check in report.checks if check.subject == "rule"}
    if not any(question.cases()) and not question.is_real:
        return Result(question.kind, VACUOUS, "proved over no input" if Verdict.PROVED in verdicts else "")
    verdict = next((each for each in Verdict if each in verdicts), VACUOUS)
    violation = next((finding for finding in report.findings if finding.kind is Kind.VIOLATION), None)
    fault = ""
    # A grid may miss the fault of a real input, so there the witness alone speaks.
    excluded = Verdict.PROVED if not question.is_true() else None if question.is_real else Verdict.REFUTED
    if excluded in verdicts:
        fault = f"brute force finds the rule {'true' if question.is_true() else 'false'}"
    elif (Verdict.REFUTED in verdicts) != bool(violation):
        fault = "the verdict and the findings differ"
    elif not verdicts and any(question.cases()):
        fault = "the rule is not checked"
    elif violation and question.kind != "jumps_at":
        fault = _witness_fault(question, violation)
    return Result(question.kind, verdict, fault, tuple(question.features))


def _check(question: Question) -> Report:
    with TemporaryDirectory() as folder:
        for name, text in question.files().items():
            Path(folder, name).write_text(text, encoding="utf-8")
        context = RunContext(Path(folder))
        return check_rules(load_model(load_design("rules.yaml", context), context))


@contextmanager
def _tactics(mode: int) -> Iterator[None]:
    """Mode 0 has every tactic. Trying points would settle most questions this small, so the others do without."""
    with ExitStack() as stack:
        if mode > 0:
            stack.enter_context(patch.object(portfolio, "ENUMERATION_LIMIT", 0))
        if mode > 1:
            for sampler in ("sample", "sample_boundaries", "sample_divisors"):
                stack.enter_context(patch.object(sampling, sampler, lambda *_: None))
        yield


def _witness_fault(question: Question, violation: Finding) -> str:
    def filled(witness: object) -> Point:
        assert isinstance(witness, dict)
        return {name: witness.get(name, values[0]) for name, values in question.inputs.items()}

    point, other = filled(violation.witness), filled(violation.witness_next or violation.witness)
    if not question.replays(point, other):
        return f"the witness {point}, {other} shows no fault"
    for name, values in question.inputs.items():
        if not question.is_real and question.shows(
            *({**each, name: each[name] - values.step} for each in (point, other))
        ):
            return f"the witness {point}, {other} can be lowered in {name}"
    return ""


def main(count: int = QUESTIONS, first_seed: int = 0) -> int:
    tally: Counter[tuple[str, str]] = Counter()
    faults = 0
    for seed in range(first_seed, first_seed + count):
        result = judge(seed)
        tally.update((row, result.verdict) for row in (result.kind, *(f"with {it}" for it in result.features)))
        if result.fault:
            faults += 1
            print(
                f"seed {seed}: {result.verdict}, but {result.fault}", *random_question(seed).files().values(), sep="\n"
            )
    columns = [*Verdict, VACUOUS]
    kinds = sorted({kind for kind, _ in tally})
    print_table(["Question", *columns], ([kind, *(tally[kind, column] for column in columns)] for kind in kinds))
    print(f"{count} questions, {faults} disagreements with brute force")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
