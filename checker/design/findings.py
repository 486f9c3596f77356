"""What checks produce and reports show: plain data, so that a cached run needs no solver to print it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from checker.prover.verdict import Verdict
from checker.terms.domain import Number, Point
from checker.terms.location import Location, Span

DEFINITION = "definition"  # what a document is checked against where it defines a name itself


class Kind(StrEnum):
    MISMATCH = "mismatch"
    VIOLATION = "violation"
    CONFLICT = "conflict"
    GAP = "gap"
    OVERLAP = "overlap"
    UNDEFINED = "undefined"
    OVERFLOW = "overflow"
    ROUNDING = "rounding"
    UNIT = "unit"
    ARITHMETIC = "arithmetic"
    CYCLE = "cycle"
    REGRESSION = "regression"
    JUMP = "jump"
    UNCHECKED = "unchecked"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Side:
    """One place that takes part in a finding.

    `label` says what it is: "code", "rule", "document", "issue", "branch". `at` is a `Span` if the part at fault is
    known. `formula` is plain text in the user's names, and `mathml` the same typeset, with the differing part in class
    "differs". `value` is its value at the witness, with its unit. `source` is the text of the line, which the run fills
    in if a check has not. `revision` names the git revision that the line is in, and is empty for the work tree.
    `computation` is a digest of how the value is computed, for baselines.
    """

    label: str
    at: Location
    formula: str = ""
    mathml: str = ""
    value: str = ""
    source: str = ""
    revision: str = ""
    computation: str = ""


@dataclass(frozen=True)
class Curve:
    """One value for each of the plot's `x`; None where there is none."""

    label: str
    y: tuple[float | None, ...]


@dataclass(frozen=True)
class Plot:
    """The sides along the input that shows the fault. The labels hold the units."""

    x_label: str
    y_label: str
    x: tuple[float, ...]
    curves: tuple[Curve, ...]
    witness_x: float
    jump_to_x: float | None = None


@dataclass(frozen=True)
class Fix:
    """The number at `at` should be `right`, and its last digit is worth `step`. `edits.py` has the new text.

    It `is_safe` if nothing but the figure can be at fault. A constant must be shown more exactly than other figures.
    """

    at: Span
    right: Number
    step: Number
    is_safe: bool
    is_constant: bool = False


@dataclass(frozen=True)
class Finding:
    """`sides` has the likeliest culprit first. `units` maps a witness's input to its unit's spelling.

    `condition` says for which inputs a change shows, as words that complete "it differs …".
    """

    kind: Kind
    severity: Severity
    subject: str
    message: str
    sides: tuple[Side, ...]
    cause: str = ""
    hint: str = ""
    witness: Point | None = None
    witness_next: Point | None = None
    units: dict[str, str] = field(default_factory=dict)
    affects: tuple[str, ...] = ()
    reported_in: tuple[Location, ...] = ()
    plot: Plot | None = None
    design: str = ""
    fix: Fix | None = None
    condition: str = ""

    @property
    def locations(self) -> list[Location]:
        return list(dict.fromkeys(side.at for side in self.sides))

    @property
    def is_own(self) -> bool:
        """Whether it is about a document that disagrees with its own definitions."""
        return any(side.label == DEFINITION for side in self.sides)


@dataclass(frozen=True, order=True)
class Assumption:
    """Something that a verdict takes for granted, as a clause: "`log.info(…)` changes nothing"."""

    at: Location
    text: str


@dataclass(frozen=True)
class Check:
    """One comparison, or one rule on one source. `points` is how many were tried, for `tested`."""

    subject: str
    at: Location
    against: str
    verdict: Verdict
    condition: str = ""
    points: int = 0
    design: str = ""
    assumes: tuple[Assumption, ...] = ()

    @property
    def is_own(self) -> bool:
        return self.against == DEFINITION


@dataclass(frozen=True)
class Skipped:
    """A statement in a document that holds a declared name, and that has neither a row nor a finding."""

    at: Location
    text: str
    reason: str


@dataclass(frozen=True)
class GraphNode:
    """A node of one design's dependency graph. `role` is "input", "constant", "quantity", "assumption" or "rule".

    `constraint` says in the notation of formulas what the node asks of the names.
    """

    name: str
    role: str
    at: Location
    needs: tuple[str, ...] = ()
    formula: str = ""
    unit: str = ""
    constraint: str = ""

    @property
    def is_name(self) -> bool:
        return self.role not in ("assumption", "rule")


@dataclass(frozen=True)
class Outline:
    """One design's graph as plain data, in dependency order, and the code and documents that it governs."""

    design: str
    nodes: tuple[GraphNode, ...]
    sources: tuple[str, ...]


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    is_review: bool = False  # of changed functions, with a check for each

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(check.verdict for check in self.checks)
        return {verdict.value: counts[verdict] for verdict in Verdict}

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    def passes(self, *, strict: bool = False) -> bool:
        doubts = self.count(Severity.WARNING) or self.summary[Verdict.TESTED] or not self.checks
        return not self.count(Severity.ERROR) and not (strict and doubts)

    def extend(self, other: Report) -> None:
        self.findings += other.findings
        self.checks += other.checks
        self.outlines += other.outlines
        self.skipped += other.skipped
