"""A tactic for products and quotients of small integers: Z3 gets them as circuits on bits, where it is complete.

Each term has as many bits as its range needs, so nothing wraps. What is not a small integer is left open, and so only
"unsatisfiable" is a proof.
"""

from itertools import combinations

from checker.prover.program import compiled
from checker.prover.smt import checked
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict
from checker.terms.domain import Point
from checker.terms.normal.term import Sort, Term, TermKind
from checker.terms.walk import postorder

_MAX_BITS = 72
_MAX_MULTIPLIED_BITS = 34  # of the smaller factor, or of a divisor
_ARITHMETIC = frozenset(
    {TermKind.SUM, TermKind.PRODUCT, TermKind.GROUP, TermKind.FLOOR, TermKind.MIN, TermKind.MAX, TermKind.ITE}
)


def solve_in_bits(goal: Term, budget: int) -> Outcome:
    import z3

    circuit = _Circuit(goal)
    context = z3.Context()
    solver = z3.Then(*(z3.Tactic(name, context) for name in ("simplify", "bit-blast", "sat")), ctx=context).solver()
    if (model := checked(solver, circuit.text, budget)) is None or model is False:
        return UNKNOWN if model is None else PROVED
    found = {declared.name(): model[declared] for declared in model.decls()}
    point: Point = {}
    for each in goal.variables:
        value = found.get(circuit.names.get(each, ""))
        read = None if value is None else z3.is_true(value) if each.sort is Sort.BOOL else value.as_signed_long()
        point[each.data.name] = read if read is not None and read in each.data.domain else each.data.domain.smallest
    return Outcome(Verdict.REFUTED, point) if compiled(goal)(point) else UNKNOWN


def _bits(node: Term) -> int:
    """How many bits hold the node as a signed integer. 0 if it is no integer, or a large one."""
    if node.sort is not Sort.NUMBER or not node.integer or not node.range.is_bounded:
        return 0
    needed = max(int(node.range.high), -int(node.range.low) - 1, 0).bit_length() + 1
    return needed if needed <= _MAX_BITS else 0


def _is_followed(node: Term) -> bool:
    """Whether the node's value is computed from its operands."""
    if node.kind is TermKind.AND or node.kind is TermKind.NOT:
        return True
    if node.kind is TermKind.AT_MOST_ZERO or node.kind is TermKind.IS_ZERO:
        return _bits(node.args[0]) > 0
    widths = [_bits(arg) for arg in node.args[node.kind is TermKind.ITE :]]
    if node.kind not in _ARITHMETIC or not _bits(node) or not all(widths):
        return False
    if node.kind is TermKind.SUM:
        return all(it.denominator == 1 for it in (node.constant, *node.parts.values()))
    if node.kind is TermKind.PRODUCT:
        return min(node.data) > 0 and _bits(node) - max(widths) <= _MAX_MULTIPLIED_BITS
    if node.kind is TermKind.FLOOR:
        return node.args[1].range.low >= 0 and (node.args[1].is_constant or widths[1] <= _MAX_MULTIPLIED_BITS)
    return True


def _number(value: int, bits: int) -> str:
    return f"(_ bv{value % (1 << bits)} {bits})"


class _Circuit:
    def __init__(self, goal: Term) -> None:
        self.names: dict[Term, str] = {}
        self._lines: list[str] = []
        for node in postorder(goal, children=lambda it: it.args if _is_followed(it) else ()):
            self._add(node)
        # A string is at most one of the constants that it is compared with.
        tests = [it for it in self.names if it.kind is TermKind.SAME_TEXT and it.args[1].is_constant]
        rivals = (pair for pair in combinations(tests, 2) if pair[0].args[0] is pair[1].args[0])
        self._lines += [f"(assert (not (and {self.names[one]} {self.names[other]})))" for one, other in rivals]
        self.text = "\n".join([*self._lines, f"(assert {self.names[goal]})"])

    def _add(self, node: Term) -> None:
        bits = _bits(node)
        if node.is_constant:
            self.names[node] = _number(node.data, bits) if bits else str(node.data).lower()
            return
        name = self.names[node] = f"t{len(self.names)}"
        sort = f"(_ BitVec {bits})" if bits else "Bool"
        if _is_followed(node):
            self._lines.append(f"(define-fun {name} () {sort} {self._body(node, bits)})")
            return
        self._lines.append(f"(declare-const {name} {sort})")
        if bits and node.kind is TermKind.VARIABLE and node.data.domain.values:
            listed = (f"(= {name} {_number(int(it), bits)})" for it in node.data.domain.values)
            self._lines.append(f"(assert (or {' '.join(listed)}))")
        elif bits:
            low, high = (_number(int(end), bits) for end in (node.range.low, node.range.high))
            self._lines.append(f"(assert (and (bvsle {low} {name}) (bvsle {name} {high})))")

    def _sized(self, node: Term, bits: int) -> str:
        """With that many bits. Dropping high ones is exact for a sum or a product that fits."""
        name, own = self.names[node], _bits(node)
        if node.is_constant or own == bits:
            return _number(node.data, bits) if node.is_constant else name
        if own > bits:
            return f"((_ extract {bits - 1} 0) {name})"
        if node.range.low >= 0 and own > 1:
            return f"((_ zero_extend {bits - own + 1}) ((_ extract {own - 2} 0) {name}))"
        return f"((_ sign_extend {bits - own}) {name})"

    def _body(self, node: Term, bits: int) -> str:
        kind, args = node.kind, node.args
        if kind is TermKind.AND or kind is TermKind.NOT:
            return f"({kind.name.lower()} {' '.join(self.names[arg] for arg in args)})"
        if kind is TermKind.AT_MOST_ZERO or kind is TermKind.IS_ZERO:
            relation = "bvsle" if kind is TermKind.AT_MOST_ZERO else "="
            return f"({relation} {self.names[args[0]]} {_number(0, _bits(args[0]))})"
        if kind is TermKind.SUM:
            total = _number(int(node.constant), bits)
            for part, size in node.parts.items():
                scaled = f"(bvmul {_number(abs(int(size)), bits)} {self._sized(part, bits)})"
                total = f"({'bvadd' if size > 0 else 'bvsub'} {total} {scaled})"
            return total
        if kind is TermKind.PRODUCT:
            factors = (self._sized(base, bits) for base, power in node.factors.items() for _ in range(power))
            return f"(bvmul {' '.join(factors)})"
        if kind is TermKind.ITE:
            return f"(ite {self.names[args[0]]} {self._sized(args[1], bits)} {self._sized(args[2], bits)})"
        wide = max(bits, *map(_bits, args))
        body, *others = (self._sized(arg, wide) for arg in args)
        if kind is TermKind.FLOOR:
            # Below 0, ⌊a/b⌋ is -1 - ⌊(-1 - a)/b⌋, and -1 - a has the bits of a turned over.
            below = f"(bvnot (bvudiv (bvnot {body}) {others[0]}))"
            above = f"(bvudiv {body} {others[0]})"
            body = above if args[0].range.low >= 0 else f"(ite (bvslt {body} {_number(0, wide)}) {below} {above})"
        for other in others if kind is not TermKind.FLOOR else ():
            body = f"(let ((a {body}) (b {other})) (ite ({'bvsle' if kind is TermKind.MIN else 'bvsge'} a b) a b))"
        return f"((_ extract {bits - 1} 0) {body})"
