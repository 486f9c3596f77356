"""Name a finding so that it is known again after its lines have moved."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence

from checker.design.findings import Finding


def fingerprints(findings: Sequence[Finding]) -> list[str]:
    """One for each finding, all different.

    Baselines and code scanning store these, so the recipe must never change. It takes only the user's own text, and
    none of our wording: the kind, severity, subject, and the first place's file and line of text without its spaces.
    """
    seen: Counter[str] = Counter()
    names = []
    for finding in findings:
        place = [[side.at.path, "".join(side.source.split())] for side in finding.sides[:1]]
        identity = json.dumps([finding.kind, finding.severity, finding.subject, place])
        seen[identity] += 1
        names.append(hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:16])
    return names
