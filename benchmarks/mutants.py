"""Put one slip at a time into the worked designs, and compare the checker's answer with an independent judge's."""

import random
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.table import print_table
from benchmarks.worked.checking import Workbench
from benchmarks.worked.edits import FILES, NO_RETURN, Edit, Judgement
from benchmarks.worked.judges import Judges
from benchmarks.worked.mutation import mutants_of
from checker.design.findings import Finding, Kind, Report, Severity
from checker.prover.verdict import Verdict

COUNT = 600
CAUGHT_TARGET = 0.99
LOCATED_TARGET = 0.90


@dataclass(frozen=True)
class Trial:
    edit: Edit
    judgement: Judgement
    report: Report

    @property
    def errors(self) -> list[Finding]:
        """A refusal to read shows no fault, so it counts only for code that has no value, as in an endless loop."""
        errors = [finding for finding in self.report.findings if finding.severity is Severity.ERROR]
        return [error for error in errors if error.kind is not Kind.UNCHECKED or self.judgement == NO_RETURN]

    @property
    def differs(self) -> bool:
        return bool(self.judgement.differing)

    @property
    def caught(self) -> bool:
        return self.differs and bool(self.errors)

    @property
    def located(self) -> bool:
        """Whether a finding names the changed line first, as the likeliest culprit."""
        firsts = [finding.locations[0] for finding in self.errors]
        return self.differs and any(at.path == self.edit.path and at.line in self.edit.lines for at in firsts)

    @property
    def falsely_proved(self) -> bool:
        """A line or value that differs is called proved. A statement that is skipped counts as not caught.

        A call that no longer returns has no value to point to: it counts if all is proved and nothing is found.
        """
        rows = [check for check in self.report.checks if check.at.path == self.edit.checked_file]
        if self.edit.language == "Markdown":
            groups = [[check for check in rows if check.at.line == self.edit.line]]
        else:
            groups = [[check for check in rows if check.subject == name] for name in self.judgement.differing]
            if not self.report.findings:
                groups.append(rows)
        return self.differs and any({check.verdict for check in group} == {Verdict.PROVED} for group in groups)

    @property
    def unconfirmed(self) -> bool:
        """An error, though the judge sees no difference even at its witness."""
        return bool(self.errors) and not self.differs and not self.judgement.excused

    @property
    def shortfall(self) -> str:
        if self.falsely_proved:
            return "falsely proved"
        if self.differs and not self.caught:
            return "not caught"
        if self.differs and not self.located:
            return "another line"
        return "unconfirmed" if self.unconfirmed else ""


def run_trials(count: int, seed: int, paths: Sequence[str] = tuple(FILES)) -> Iterator[Trial]:
    """A seeded sample of the mutants that are well formed."""
    candidates = [edit for path in paths for edit in mutants_of(path)]
    random.Random(seed).shuffle(candidates)
    with TemporaryDirectory() as folder:
        judges, workbench = Judges(Path(folder)), Workbench(Path(folder))
        while count and candidates:
            edits, candidates = judges.prepare(candidates[:count]), candidates[count:]
            count -= len(edits)
            for edit in edits:
                report = workbench.compare(edit)
                witnesses = [point for it in report.findings for point in (it.witness, it.witness_next) if point]
                yield Trial(edit, judges.judge(edit, witnesses), report)


def missed_targets(trials: Sequence[Trial]) -> list[str]:
    differing = sum(trial.differs for trial in trials)
    targets = {
        "no mutant that differs is proved": not any(trial.falsely_proved for trial in trials),
        f"{CAUGHT_TARGET:.0%} are caught": sum(trial.caught for trial in trials) >= CAUGHT_TARGET * differing,
        f"{LOCATED_TARGET:.0%} are located": sum(trial.located for trial in trials) >= LOCATED_TARGET * differing,
    }
    return [target for target, met in targets.items() if not met]


def _row(label: str, trials: Sequence[Trial]) -> list[object]:
    differing = sum(trial.differs for trial in trials)

    def share(count: int) -> str:
        return f"{count} ({count / differing:.1%})" if differing else "0"

    return [
        label,
        len(trials),
        differing,
        sum(trial.falsely_proved for trial in trials),
        share(sum(trial.caught for trial in trials)),
        share(sum(trial.located for trial in trials)),
        sum(trial.unconfirmed for trial in trials),
    ]


def _rows(trials: Sequence[Trial], key: Callable[[Edit], str]) -> list[list[object]]:
    labels = sorted({key(trial.edit) for trial in trials})
    return [_row(label, [trial for trial in trials if key(trial.edit) == label]) for label in labels]


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=list(FILES), metavar="FILE", help="mutate only these files")
    parser.add_argument("--count", type=int, default=COUNT)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    trials = []
    for trial in run_trials(options.count, options.seed, options.paths):
        trials.append(trial)
        if trial.shortfall:
            print(f"{trial.shortfall}: {trial.edit}", file=sys.stderr)
            for it in trial.report.findings[:2]:
                print(f"    {it.kind} of {it.subject} at {it.locations[0]}: {it.cause or it.message}", file=sys.stderr)
    print_table(
        ["Mutants", "Run", "Differ", "Falsely proved", "Caught", "On the changed line", "Unconfirmed errors"],
        [*_rows(trials, lambda edit: edit.language), *_rows(trials, lambda edit: edit.kind), _row("all", trials)],
    )
    missed = missed_targets(trials)
    for target in missed:
        print(f"Missed: {target}.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
