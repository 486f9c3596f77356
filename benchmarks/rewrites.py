"""Rewrite the worked designs without changing their meaning. The checker should prove each, and raise no alarm."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.table import print_table
from benchmarks.worked.checking import Workbench
from benchmarks.worked.edits import FILES, Edit, original
from benchmarks.worked.judges import Judges
from checker.design.findings import Kind, Report, Severity
from checker.prover.verdict import Verdict

PROVED_TARGET = 0.95


@dataclass(frozen=True)
class Trial:
    """`checks_before` counts the comparisons on the file as it was, so that a skipped one is not taken for a proof."""

    edit: Edit
    report: Report
    checks_before: int

    @property
    def false_alarm(self) -> bool:
        """Any error or warning, but for a warning that only admits to not knowing."""
        return any(
            it.severity is Severity.ERROR or (it.severity is Severity.WARNING and it.kind is not Kind.UNCHECKED)
            for it in self.report.findings
        )

    @property
    def proved(self) -> bool:
        return not self.report.findings and self.checks_before <= _proofs(self.report) == len(self.report.checks)

    def __str__(self) -> str:
        findings = [f"{it.kind} at {it.locations[0]}: {it.message}" for it in self.report.findings]
        doubts = [f"{it.subject} {it.verdict}" for it in self.report.checks if it.verdict is not Verdict.PROVED]
        return f"{self.edit}\n    {'; '.join(findings + doubts) or 'a comparison was skipped'}"


def rewrites() -> list[Edit]:
    edits = []
    listed = yaml.load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"), Loader=yaml.BaseLoader)
    for path, kinds in listed.items():
        before = original(path)
        for kind, changes in kinds.items():
            for old, *spellings in changes:
                if old not in before:
                    raise LookupError(f"{path} no longer holds `{old}`")
                line = before.count("\n", 0, before.index(old)) + 1
                edits += [Edit(path, kind, line, before.replace(old, new)) for new in spellings]
    return edits


def run_trials(edits: Sequence[Edit]) -> Iterator[Trial]:
    with TemporaryDirectory() as folder:
        judges, workbench = Judges(Path(folder)), Workbench(Path(folder))
        well_formed = judges.prepare(edits)
        before = {path: _proofs(workbench.check(Edit.none(path))) for path in {edit.path for edit in edits}}
        for edit in edits:
            if edit not in well_formed or judges.judge(edit).differing:
                raise ValueError(f"this rewrite does not keep the meaning: {edit}")
            yield Trial(edit, workbench.check(edit), before[edit.path])


def _proofs(report: Report) -> int:
    return report.summary[Verdict.PROVED]


def _row(label: str, trials: Sequence[Trial]) -> list[object]:
    proved = sum(trial.proved for trial in trials)
    return [label, len(trials), sum(trial.false_alarm for trial in trials), f"{proved} ({proved / len(trials):.1%})"]


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=list(FILES), metavar="FILE", help="rewrite only these files")
    paths = parser.parse_args().paths
    trials = []
    for trial in run_trials([edit for edit in rewrites() if edit.path in paths]):
        trials.append(trial)
        if not trial.proved:
            print(f"{'false alarm' if trial.false_alarm else 'not proved'}: {trial}", file=sys.stderr)
    languages = sorted({trial.edit.language for trial in trials})
    rows = [_row(name, [trial for trial in trials if trial.edit.language == name]) for name in languages]
    print_table(["Rewrites", "Run", "False alarms", "Proved"], [*rows, _row("all", trials)])
    met = not any(it.false_alarm for it in trials) and sum(it.proved for it in trials) >= PROVED_TARGET * len(trials)
    if not met:
        print(f"Missed: no false alarm, and {PROVED_TARGET:.0%} proved.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
