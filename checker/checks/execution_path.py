"""Find which operations and lines of code run at one input, so that a finding names only lines that ran."""

from collections.abc import Collection

from checker.terms.domain import Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op
from checker.terms.location import Location
from checker.terms.walk import operands, postorder, written_inputs


def evaluated(value: Expr, point: Point) -> list[Expr]:
    """The nodes that are evaluated at the point, each after its operands."""
    evaluator = _evaluator(value, point)

    def used(node: Expr) -> tuple[Expr, ...]:
        if node.op is Op.SUM:
            return node.args[2:]
        if node.op is Op.LOOP:
            return ()
        if node.op is Op.ITE:
            return node.args[0], node.args[1 if evaluator.get(node.args[0]) else 2]
        if node.op is Op.AND or node.op is Op.OR:
            decisive = (place for place, arg in enumerate(node.args) if bool(evaluator.get(arg)) is (node.op is Op.OR))
            return node.args[: next(decisive, len(node.args)) + 1]
        return operands(node)

    nodes = []
    for node in postorder(value, children=used):
        # A sum's term and a loop's body have no one value, so all of them counts.
        inner = node.args[:1] if node.op is Op.SUM else operands(node) if node.op is Op.LOOP else ()
        nodes += [*postorder(*inner, children=operands), node]
    return nodes


def line_that_ran(value: Expr, point: Point, rule_files: Collection[str]) -> Location | None:
    """The line of code that last gives the value at the point, or if none touches it, the test that led there."""
    node, evaluator, test_at = value, _evaluator(value, point), None
    while True:
        if node.op is Op.ITE:
            test_at = node.at or test_at
            node = node.args[1 if evaluator.get(node.args[0]) else 2]
        elif node.at and node.at.path not in rule_files:
            return node.at
        elif node.args and node.at is None:
            node = node.args[0]
        else:
            return test_at if test_at and test_at.path not in rule_files else None


def _evaluator(value: Expr, point: Point) -> Evaluator:
    return Evaluator({name: domain.smallest for name, domain in written_inputs(value).items()} | point)
