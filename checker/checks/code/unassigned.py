"""`undefined` in code: an allowed input leaves a wanted member, attribute or output argument unassigned."""

from dataclasses import replace

from checker.checks.compare.provenance import fed_by
from checker.checks.evidence import side
from checker.checks.execution_path import evaluated
from checker.checks.undecided_searches import note_if_undecided
from checker.design.claims import Reading
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete
from checker.prover.portfolio import find, is_unsat
from checker.terms.conditions import met_at
from checker.terms.domain import Point
from checker.terms.expr import FALSE, Op, all_of


def check_unassigned(model: Model, reading: Reading) -> list[Finding]:
    """One path that skips several values is one finding."""
    findings: list[Finding] = []
    region = all_of(model.allowed, reading.returns)
    for name in sorted(reading.claims, key=model.graph.position.__getitem__):
        claim = reading.claims[name]
        # What no input assigns has a finding of its own.
        if claim.missing is FALSE or is_unsat(all_of(region, claim.assigned)):
            continue
        skips = all_of(region, claim.missing)
        outcome = find(skips)
        note_if_undecided(model, outcome, [name], reading)
        if outcome.witness is None:
            continue
        for place, earlier in enumerate(findings):
            if met_at(skips, complete(model, earlier.witness or {}, skips)):
                affects = dict.fromkeys([*earlier.affects, name, *fed_by(model, name)])
                findings[place] = replace(earlier, affects=tuple(affects))
                break
        else:
            findings.append(_finding(model, reading, name, complete(model, outcome.witness, skips)))
    return findings


def _finding(model: Model, reading: Reading, name: str, point: Point) -> Finding:
    claim, wanted = reading.claims[name], reading.entry.gives[name]
    tests = [node for node in evaluated(claim.assigned, point) if node.op is Op.BRANCH and node.at]
    branches = [side(model, "branch", test.at or claim.at, test, point=point) for test in tests[-1:]]
    return Finding(
        Kind.UNDEFINED,
        Severity.ERROR,
        name,
        f"the code leaves `{wanted.text}` unassigned for an allowed input, so `{name}` has no value",
        (*branches, Side("code", claim.at), Side("wanted", wanted.at)),
        cause=f"it is assigned only where `{side(model, '', claim.at, claim.assigned).formula}`",
        hint="Assign it on this path too, return a value that says that the call declined, or give the entry a `when`.",
        witness=point,
        affects=fed_by(model, name),
    )
