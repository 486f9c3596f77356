"""Make a change easy to see: a witness of small numbers, and the old and new formula of the variable at fault."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from checker.checks.evidence import side
from checker.checks.execution_path import evaluated
from checker.checks.revisions.revision import Revision
from checker.design.findings import Finding
from checker.design.model import Model
from checker.terms.conditions import met_at, normal_form, plainly_equal
from checker.terms.domain import Point
from checker.terms.expr import Expr, Op
from checker.terms.walk import operands, postorder, unwrapped, written_inputs

_PLAIN_NUMBERS = (1, 2, 10, 100, 1000, 10**6, Fraction(1, 2), Fraction(3, 2))


class SharedNames(Model):
    """A model with the common variables as its inputs. Formulas keep the code's names that it is told to `share`."""

    _kept: frozenset[Expr] = frozenset()

    def share(self, old: Expr, new: Expr) -> None:
        """Keep each name that has the same value in both, and open the others."""
        before, now = (
            {node: (node.data, normal_form(node)) for node in postorder(it, children=operands) if node.op is Op.NAMED}
            for it in (old, new)
        )
        common = {*before.values()} & {*now.values()}
        # A name for the whole value, or for a mere input, would hide what there is to see.
        wholes = unwrapped(old), unwrapped(new)
        kept = (node for node, key in (before | now).items() if key in common)
        self._kept = frozenset(it for it in kept if unwrapped(it) not in wholes and unwrapped(it).op is not Op.INPUT)

    def declares(self, marker: Expr) -> bool:
        return marker in self._kept


def plainer(witness: Point, shows: Expr) -> Point:
    """The witness with round numbers where those still show the change, and with no 0 that is not needed."""
    domains = written_inputs(shows)
    point = {name: domain.smallest for name, domain in domains.items()} | witness
    for name, domain in domains.items():
        value = point[name]
        if domain.is_range and not isinstance(value, str) and (not isinstance(value, int) or not 0 < value <= 1000):
            tried = (point | {name: it} for it in _PLAIN_NUMBERS if it in domain)
            point = next((it for it in tried if met_at(shows, it)), point)
    return point


def with_variable_at_fault(finding: Finding, old: Expr, new: Expr, model: Model, revision: Revision) -> Finding:
    """If the line at fault assigns a variable that the old code has too, show both of its formulas first."""
    first, *others = finding.sides
    point = finding.witness or {}
    if first.formula:
        return finding
    now = next((it for it in evaluated(new, point) if it.op is Op.NAMED and it.at == first.at), None)
    before = [it for it in evaluated(old, point) if it.op is Op.NAMED and now and it.data == now.data and it.at]
    if now is None or len(before) != 1 or before[0].at is None or plainly_equal(now, before[0]):
        return finding
    ours, theirs = (side(model, "code", first.at, it, name=now.data, point=point) for it in (now, before[0]))
    earlier = revision.side(others[-1].label, before[0].at.whole_line)
    earlier = replace(earlier, formula=theirs.formula, mathml=theirs.mathml, value=theirs.value)
    shown = [it for it in others if it.formula]
    # Where the output's own formulas read the same, the message has their values, and they add nothing.
    return replace(finding, sides=(ours, earlier, *(shown if len({it.formula for it in shown}) > 1 else [])))
