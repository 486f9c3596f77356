"""`overflow`: C++ arithmetic wraps or narrows, and so changes a wanted value."""

from dataclasses import replace

from checker.checks.compare.provenance import fed_by
from checker.checks.evidence import plot, side
from checker.checks.execution_path import line_that_ran
from checker.checks.undecided_searches import note_if_undecided
from checker.design.claims import Claim, Reading
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete, format_value
from checker.prover.loop_search import is_ruled_out_locally
from checker.prover.portfolio import prove
from checker.prover.verdict import PROVED
from checker.terms.domain import Point
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op, Width, all_of, apply, negate
from checker.terms.location import Location
from checker.terms.loop import free_states, has_loops
from checker.terms.paths import decided_before
from checker.terms.routine import compiled_loop
from checker.terms.walk import operands, postorder, rewrite

MAX_SITES_IN_A_VALUE = 4
MAX_LOCAL_PROOFS = 32


class Overflows:
    """One finding for each line, however many values it changes."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._exact: dict[Expr, Expr] = {}
        self.found: dict[Location, Finding] = {}

    def exact(self, value: Expr) -> Expr:
        """The value if every integer type were wide enough."""
        return rewrite(value, finish=lambda node, copy: copy.args[0] if node.op is Op.WRAP else copy, done=self._exact)

    def search(self, name: str, claim: Claim, given: Expr, reading: Reading) -> bool:
        """Whether some wrap-around changes the value."""
        value, exact = claim.value, self.exact(claim.value)
        for _ in range(MAX_SITES_IN_A_VALUE):
            outcome = PROVED if value is exact or _each_fits(value, given) else prove(apply(Op.EQ, value, exact), given)
            note_if_undecided(self._model, outcome, [name], reading)
            if (witness := outcome.witness) is None:
                break
            point = complete(self._model, witness, value, given)
            origin = self._origin(value, Evaluator(point))
            at = origin.at or claim.at
            earlier = self.found.get(at)
            if earlier is None:
                self.found[at] = self._finding(name, replace(claim, value=value), origin, point)
            elif name != earlier.subject and name not in earlier.affects:
                self.found[at] = replace(earlier, affects=(*earlier.affects, name))
            value = _widened(value, origin)
        return value is not claim.value

    def _origin(self, value: Expr, evaluator: Evaluator) -> Expr:
        """Trace the difference from exact arithmetic to the wrap-around that starts it, past those that cancel."""
        node = value
        while True:
            used = operands(node)
            if node.op is Op.ITE:
                used = (used[0], used[1 if evaluator.get(used[0]) else 2])
            elif node.op is Op.SUM:
                used = used[2:]
            elif node.op is Op.LOOP:
                used = compiled_loop(node)[1]
            changed = next((arg for arg in used if evaluator.get(arg) != evaluator.get(self.exact(arg))), None)
            if changed is None:
                return _first_in_loop(node, evaluator) if node.op is Op.LOOP else node
            node = changed

    def _finding(self, name: str, claim: Claim, origin: Expr, point: Point) -> Finding:
        model, evaluator, exact = self._model, Evaluator(point), self.exact(claim.value)
        declared = model.design.names[name]
        got, meant = (format_value(evaluator.get(value), declared) for value in (claim.value, exact))
        at = line_that_ran(claim.value, point, model.rule_files) or claim.at
        sides = [side(model, "code", at, claim.value, name=name, point=point)]
        cause = "an integer in this sum goes out of range"
        if free_states(origin):
            cause = f"in some iteration of the loop, this does not fit in {_room(origin.data)}"
        elif origin.op is Op.WRAP:
            before, after = (format_value(evaluator.get(value)) for value in (origin.args[0], origin))
            cause = f"{before} does not fit in {_room(origin.data)}, and becomes {after}"
        if origin.at:
            sides.insert(
                0, side(model, "operation", origin.at, origin.args[0], point=None if free_states(origin) else point)
            )
        if declared.formula is not None:
            sides.append(Side("rule", declared.defined_at))
        return Finding(
            Kind.OVERFLOW,
            Severity.ERROR,
            name,
            f"integer overflow makes `{name}` {got} instead of {meant}",
            tuple(sides),
            cause=cause,
            hint="Do the arithmetic in a type that holds the result, or rule this input out with `assume`.",
            witness=point,
            affects=fed_by(model, name),
            plot=plot(model, name, {"code": claim.value, "without overflow": exact}, point),
        )


def _each_fits(value: Expr, given: Expr) -> bool:
    """For a value that reads a loop, whether the steps before each wrap-around show that it never happens."""
    nodes = list(postorder(value, children=operands))
    wraps = [it for it in nodes if it.op is Op.WRAP]
    if not has_loops(value) or len(wraps) > MAX_LOCAL_PROOFS or any(map(free_states, wraps)):
        return False
    decided = decided_before(nodes)

    def fits(wrap: Expr) -> bool:
        inside = all_of(apply(Op.GE, wrap.args[0], wrap.data.low), apply(Op.LE, wrap.args[0], wrap.data.high))
        path = (it.condition for it in decided[wrap] if not free_states(it.test))
        return is_ruled_out_locally(all_of(given, *path, negate(inside)))

    return all(map(fits, wraps))


def _first_in_loop(loop: Expr, evaluator: Evaluator) -> Expr:
    """The first wrap-around in a loop without which, and those before it, the result is another."""
    dropped: set[Expr] = set()
    for node in postorder(loop, children=operands):
        if node.op is Op.WRAP and free_states(node):
            dropped.add(node)
            wider = rewrite(loop, finish=lambda old, copy: copy.args[0] if old in dropped else copy)
            if evaluator.get(wider) != evaluator.get(loop):
                return node
    return loop


def _room(width: Width) -> str:
    """A bit-field and the count of a shift have no type of their own."""
    return f"`{width}`" if width.bits in (8, 16, 32, 64, 128) else f"the range {width.low} to {width.high}"


def _widened(value: Expr, origin: Expr) -> Expr:
    """The value without the wraps on the origin's line, nor those that only pass its result on."""
    carriers: set[Expr] = set()

    def finish(node: Expr, copy: Expr) -> Expr:
        if (node.op is Op.WRAP and node.at == origin.at) or node is origin or not carriers.isdisjoint(operands(node)):
            carriers.add(node)
            return copy.args[0] if node.op is Op.WRAP else Expr(copy.op, copy.args, copy.data, copy.at)
        return copy

    return rewrite(value, finish=finish)
