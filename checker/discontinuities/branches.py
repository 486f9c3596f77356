"""The tests in formulas and code that can make a jump."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from checker.design.model import Model
from checker.discontinuities.rounding import is_rounding, plain
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of
from checker.terms.facts import Sort, sort_of
from checker.terms.location import Location
from checker.terms.walk import operands, postorder, unwrapped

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
        return _sort(all_of(self.test, self.reached)) is not None


class Branches:
    """Finds each branch once, however many values share it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._scanned: set[Expr] = set()
        self._by_test: dict[Expr, Branch] = {}
        self._flags: dict[Expr, tuple[Expr, ...]] = {}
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
        """The branches that this very node of a scanned value obeys, if it is a number or `labels` count too."""
        tests = () if node.op.is_comparison else self._counted(node)
        if node.op is Op.ITE and (labels or _sort(node) in (Sort.NUMBER, None)):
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
            self._flags[node] = self._flags_that_may_be(node)
            for flag in self._counted(node):
                if flag not in self._by_test:
                    self._add(flag, TRUE, plain(flag).at or node.at)

    def _flags_that_may_be(self, node: Expr) -> tuple[Expr, ...]:
        """The conditions whose truth may be the node's own value."""
        if is_flag(node):
            return (node,)
        if plain(node) is not node:
            return self._flags[node.args[0]]
        arms = node.args[1:] if node.op is Op.ITE else ()
        flags = tuple(dict.fromkeys(flag for arm in arms for flag in self._flags[arm]))
        return () if flags and is_number(node) else flags

    def _counted(self, node: Expr) -> tuple[Expr, ...]:
        """The conditions that a scanned node uses as numbers, as in `base + extra * spills` or `rate >> spills`."""
        if node.op.is_connective or node.op is Op.ENUM or plain(node) is not node:
            return ()
        if node.op is Op.ITE and [arm.data for arm in node.args[1:] if arm.op is Op.LITERAL] == [1, 0]:
            return self._flags[node.args[0]]  # C++ converts a `bool` so.
        used = node.args[1:] if node.op is Op.ITE else node.args
        flags = tuple(flag for arg in used for flag in self._flags[arg])
        return () if flags and node.op is Op.ITE and not is_number(node) else flags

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


def as_counted(value: Expr) -> Expr:
    """A condition that a rule treats as a number, written as one."""
    return value + 0 if _sort(value) is Sort.BOOL else value


def is_flag(value: Expr) -> bool:
    return plain(value).op.is_condition


def _parts_of_test(node: Expr) -> tuple[Expr, ...]:
    """A number in a test is not looked into: the branches in it choose that number."""
    return () if node.op not in _SEE_THROUGH and is_number(node) else operands(node)


def is_number(value: Expr) -> bool:
    return _sort(value) is Sort.NUMBER


def _sort(value: Expr) -> Sort | None:
    try:
        return sort_of(value)
    except ExpressionError:
        return None


def _without_rounding(test: Expr) -> Iterator[Expr]:
    """The test, or its other parts if it is joined with one that rounds."""

    def joined(node: Expr) -> tuple[Expr, ...]:
        return plain(node).args if plain(node).op.is_connective else ()

    parts = [node for node in postorder(test, children=joined) if not joined(node)]
    kept = [part for part in parts if not is_rounding(part)]
    yield from [test] if kept == parts else kept
