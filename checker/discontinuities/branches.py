"""List the branches in a value: the tests of `if`s and cases, and conditions that are used as numbers.

A test that only rounds, such as `n % 16 != 0`, is no branch.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from checker.design.model import Model
from checker.discontinuities.conversions import Conversions, is_number, sort_if_any
from checker.discontinuities.rounding import is_rounding, plain
from checker.terms.expr import TRUE, Expr, Op, all_of
from checker.terms.facts import Sort
from checker.terms.location import Location
from checker.terms.loop import LoopForm, free_states, loops_in
from checker.terms.walk import operands, postorder, unwrapped, written_inputs

_SEE_THROUGH = frozenset({Op.BRANCH, Op.NAMED})


@dataclass(frozen=True, eq=False)
class Branch:
    """`test` is the node that is held to one outcome when a gap is measured. It is evaluated where `reached` holds."""

    test: Expr
    reached: Expr
    at: Location | None

    @cached_property
    def stands_alone(self) -> bool:
        """A test inside a sum may read the sum's index, and then has no truth outside it."""
        return not free_states(self.test) and sort_if_any(all_of(self.test, self.reached)) is not None


class Branches:
    """Finds each branch once, however many values share it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._scanned: set[Expr] = set()
        self._by_test: dict[Expr, Branch] = {}
        self._conversions = Conversions()
        # Entries that share out the inputs of a quantity with no formula are the arms of a branch.
        for reading in model.readings:
            if reading.entry.when and any(name in model.code_definitions for name in reading.claims):
                self._add(reading.applies, TRUE, reading.entry.when.at)

    def at(self, node: Expr) -> Branch | None:
        """The branch whose test is this node of a scanned value."""
        return self._by_test.get(node)

    def of(self, value: Expr) -> list[Branch]:
        """The branches that take part in a value, those that feed others first."""
        self.scan(value)
        return [self._by_test[node] for node in postorder(value, children=operands) if node in self._by_test]

    def choosing(self, node: Expr, *, labels: bool = False) -> list[Branch]:
        """The branches that directly choose this node of a scanned value. Without `labels`, only a number has any."""
        tests = () if node.op.is_comparison else self._conversions.used_as_numbers(node)
        if node.op is Op.ITE and (labels or sort_if_any(node) in (Sort.NUMBER, None)):
            tests = (node.args[0], *tests)
        parts = postorder(*tests, children=lambda part: () if part in self._by_test else _parts_of_test(part))
        return [self._by_test[part] for part in parts if part in self._by_test and self._by_test[part].stands_alone]

    def scan(self, value: Expr) -> None:
        for node in postorder(value, children=lambda node: () if node in self._scanned else node.args):
            if node in self._scanned:
                continue
            self._scanned.add(node)
            if node.op is Op.BRANCH:
                self._add(node, node.args[1], node.at)
            elif node.op is Op.NAMED:
                self._reach_every_case(node)
            self._conversions.visit(node)
            for flag in self._conversions.used_as_numbers(node):
                if flag not in self._by_test:
                    self._add(flag, TRUE, plain(flag).at or node.at)

    def _add(self, test: Expr, reached: Expr, at: Location | None) -> None:
        for part in _without_rounding(test):
            self._by_test[part] = Branch(part, reached, at)

    def _reach_every_case(self, marker: Expr) -> None:
        """Cases have no order, so each is tested wherever its quantity is."""
        if not self._model.declares(marker):
            return
        choice = unwrapped(marker.args[0])
        for case in self._model.design.names[marker.data].cases:
            if case.when is None or choice.op is not Op.ITE or choice.args[0].op is not Op.BRANCH:
                return
            self._add(choice.args[0], TRUE, case.when.at)
            choice = choice.args[2]


def branches_in_loop(value: Expr, name: str) -> bool:
    """Whether a loop that reads the input takes branches by its own variables. The search cannot hold those."""
    loops = [loop for loop in loops_in(value) if name in written_inputs(loop)]
    chooses = (it.op is Op.ITE and free_states(it.args[0]) for it in postorder(*loops, children=operands))
    return any(chooses) or any(LoopForm.of(loop).completes is not TRUE for loop in loops)


def _parts_of_test(node: Expr) -> tuple[Expr, ...]:
    """A number in a test is not looked into: the branches in it choose that number."""
    return () if node.op not in _SEE_THROUGH and is_number(node) else operands(node)


def _without_rounding(test: Expr) -> Iterator[Expr]:
    """The test, or its other parts if it is joined with one that rounds."""

    def joined(node: Expr) -> tuple[Expr, ...]:
        return plain(node).args if plain(node).op.is_connective else ()

    parts = [node for node in postorder(test, children=joined) if not joined(node)]
    kept = [part for part in parts if not is_rounding(part)]
    yield from [test] if kept == parts else kept
