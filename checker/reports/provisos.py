"""List the checks whose verdict holds only under a condition or an assumption."""

from typing import NamedTuple

from checker.design.findings import Assumption, Check, Report
from checker.reports.wording import count, names_text


class Proviso(NamedTuple):
    """Checks in one file that share their condition and assumptions, as those of one `code` entry do."""

    checks: list[Check]
    condition: str
    assumes: tuple[Assumption, ...]

    @property
    def heading(self) -> str:
        subjects = dict.fromkeys(check.subject or "arithmetic" for check in self.checks)
        return f"{self.checks[0].at}: {names_text(list(subjects))}"


def provisos(report: Report) -> list[Proviso]:
    groups: dict[object, Proviso] = {}
    for check in report.checks:
        if check.condition or check.assumes:
            key = (check.at.path, check.condition, check.assumes)
            groups.setdefault(key, Proviso([], check.condition, check.assumes)).checks.append(check)
    return list(groups.values())


def proviso_counts(report: Report) -> str:
    """For example "2 checks with assumptions, 1 check with a condition". Empty if there are none."""
    counts = {
        "assumptions": sum(bool(check.assumes) for check in report.checks),
        "a condition": sum(bool(check.condition) for check in report.checks),
    }
    return ", ".join(f"{count(number, 'check')} with {what}" for what, number in counts.items() if number)
