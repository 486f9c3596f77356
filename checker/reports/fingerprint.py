"""Name a finding so that it is known again after its lines have moved.

Baselines and code scanning store these names, so the recipes must never change. They take only the user's own text and
formulas, and none of our wording.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence

from checker.design.findings import Finding, Side


def fingerprints(findings: Sequence[Finding]) -> list[str]:
    """A different fingerprint for each finding, made from its first side."""
    seen: Counter[str] = Counter()
    names = []
    for finding in findings:
        side = finding.sides[0] if finding.sides else None
        seen[first := fingerprint(finding, side, 1)] += 1
        names.append(fingerprint(finding, side, seen[first]))
    return names


def fingerprint(finding: Finding, side: Side | None, occurrence: int) -> str:
    """A digest of the kind, severity and subject, and of the side's file and line of text without its spaces."""
    place = [[side.at.path, without_spaces(side.source)]] if side else []
    return _digest(f"{json.dumps([finding.kind, finding.severity, finding.subject, place])}{occurrence}")


def computation_of(finding: Finding) -> str:
    """A digest that changes when a value in the finding is computed in another way, in whichever file."""
    parts = {side.computation or without_spaces(side.formula) for side in finding.sides}
    return _digest(json.dumps(sorted(parts - {""})))


def without_spaces(text: str) -> str:
    return "".join(text.split())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
