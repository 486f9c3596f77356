"""Faults that are already reported, and how to undo them in a later value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.checks.compare.pair import Actual
from checker.checks.compare.provenance import Provenance
from checker.design.findings import Finding
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr
from checker.terms.facts import constant_value, interchangeable
from checker.terms.normal.lower import lower
from checker.terms.walk import rewrite


@dataclass(eq=False)
class Fault:
    """The output `wrong` should have been `right`. `heirs` are the outputs that are wrong only through this one."""

    wrong: Actual
    right: Expr
    finding: Finding
    at_witness: Evaluator
    provenance: Provenance
    heirs: list[str] = field(default_factory=list)

    def reaches(self, output: Actual) -> bool:
        """Whether the output is computed from the fault."""
        is_near = output.file == self.wrong.file
        return self.provenance.may_reach(output.written) if is_near else self.provenance.carries(output.written)

    def add_heir(self, name: str) -> None:
        if name != self.wrong.name and name not in self.heirs:
            self.heirs.append(name)


class Substitution:
    """Puts each fault's right value in place of its wrong one, or the other way round if `reverse` is set.

    Of two faults with one value, the later wins. Code that only repeats a fault's mistake is left as it is.
    """

    def __init__(self, faults: Sequence[Fault], *, reverse: bool = False) -> None:
        swaps = [(it.right, it.wrong.value, it) if reverse else (it.wrong.value, it.right, it) for it in faults]
        swaps = [(old, new, fault) for old, new, fault in swaps if interchangeable(old, new)]
        # Equal constants are seldom the same thing, so those are known only by their node.
        self._by_node = {old: new for old, new, _ in swaps}
        self._by_form = {lower(old): (new, it.provenance) for old, new, it in swaps if constant_value(old) is None}
        self._done: dict[Expr, Expr] = {}

    def apply(self, value: Expr) -> Expr:
        return rewrite(value, self._replacement, done=self._done)

    def _replacement(self, node: Expr) -> Expr | None:
        if node in self._by_node or node.normal not in self._by_form:
            return self._by_node.get(node)
        new, provenance = self._by_form[node.normal]
        return None if provenance.is_copy(node) else new
