"""Make symbols for values that cannot be read, and remove them from the expressions that leave the executor.

If `u` stands for an unread test, `x > 0 or u` certainly holds where `x > 0`, and possibly holds everywhere.
"""

from checker.design.claims import Unread
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, branch, ite, literal, negate, unknown
from checker.terms.facts import simplified
from checker.terms.walk import operands, postorder, rewrite


class Unknowns:
    def __init__(self) -> None:
        self._reasons: dict[str, Unread] = {}
        self._nodes: dict[str, Expr] = {}
        self._fed: set[Unread] = set()
        self._varying: set[str] = set()
        self._holds_one: dict[Expr, bool] = {}
        self._has_written: dict[Expr, bool] = {}
        self._bounds: dict[Expr, tuple[Expr, Expr]] = {}
        self._fixed: dict[bool, dict[Expr, Expr]] = {False: {}, True: {}}

    def new(self, why: Unread, domain: Domain = BOOLEANS, *, varies: bool = False) -> Expr:
        """A fresh symbol. It `varies` if it is computed from an input."""
        name = f"?{len(self._reasons)}"
        self._reasons[name] = why
        if varies or why in self._fed:
            self._varying.add(name)
        self._nodes[name] = unknown(name, domain, why.at)
        return self._nodes[name]

    def feed(self, why: Unread) -> None:
        """Note that what cannot be read for this reason was handed an input, so that its results may vary with it."""
        self._fed.add(why)

    def is_fed(self, why: Unread) -> bool:
        return why in self._fed

    def reads_input(self, expr: Expr) -> bool:
        """Whether the value is computed from an input, also by way of what cannot be read."""
        nodes = postorder(expr, children=operands)
        return any(it.op is Op.INPUT or (it.op is Op.UNKNOWN and it.data.name in self._varying) for it in nodes)

    def simplified(self, expr: Expr) -> Expr:
        """The simplified expression, in which each unknown is still the node that `new` gave."""
        return rewrite(simplified(expr), lambda node: self._nodes[node.data.name] if node.op is Op.UNKNOWN else None)

    @property
    def count(self) -> int:
        return len(self._reasons)

    def reasons_since(self, count: int) -> list[Unread]:
        return list(self._reasons.values())[count:]

    def reason(self, name: str) -> Unread:
        return self._reasons[name]

    @staticmethod
    def order(name: str) -> int:
        """How many unknowns were made before this one."""
        return int(name[1:])

    def within(self, expr: Expr) -> bool:
        """Whether an unknown is written anywhere in the expression."""
        if not self._reasons:
            return False
        known = self._holds_one
        for node in postorder(expr, children=lambda node: () if node in known else node.args):
            if node not in known:
                known[node] = node.op is Op.UNKNOWN or any(known[arg] for arg in node.args)
        return known[expr]

    def any_written(self, expr: Expr) -> bool:
        """Whether `written` has any, which is remembered for each part."""
        known = self._has_written
        for node in postorder(expr, children=lambda node: () if node in known else operands(node)):
            if node not in known:
                known[node] = node.op is Op.UNKNOWN or any(known[arg] for arg in operands(node))
        return known[expr]

    def written(self, expr: Expr) -> list[str]:
        """The unknowns that the value is computed from, even where they cancel."""
        nodes = postorder(expr, children=lambda node: operands(node) if self.within(node) else ())
        return [node.data.name for node in nodes if node.op is Op.UNKNOWN]

    def certainly(self, condition: Expr) -> Expr:
        """A condition with no unknown that implies this one, whatever the unknowns are."""
        return self._bracket(condition)[0]

    def possibly(self, condition: Expr) -> Expr:
        """A condition with no unknown that this one implies."""
        return self._bracket(condition)[1]

    def fixed(self, expr: Expr, truth: bool = False) -> Expr:
        """The expression with some value for each unknown, for one that does not depend on them."""

        def replace(node: Expr) -> Expr | None:
            if node.op is Op.UNKNOWN:
                domain = node.data.domain
                return literal(truth if domain == BOOLEANS else 1 if 1 in domain else domain.smallest)
            return None if self.within(node) else node

        def finish(node: Expr, copy: Expr) -> Expr:
            if node.op is Op.BRANCH:
                test = copy.args[0]
                return test if self.written(node) else branch(test, self.possibly(node.args[1]), node.at)
            if node.op is Op.LOOP:
                return copy.with_args((*copy.args[:-1], self.possibly(node.args[-1])))
            if node.op is Op.NOT:
                return negate(copy.args[0])
            if node.op is Op.ITE:
                test, chosen, other = copy.args
                return ite(test, chosen, other, at=node.at)
            return copy

        return rewrite(expr, replace, finish, self._fixed[truth])

    def _bracket(self, condition: Expr) -> tuple[Expr, Expr]:
        def children(node: Expr) -> tuple[Expr, ...]:
            return operands(node) if node.op in CONNECTIVES and node not in self._bounds and self.within(node) else ()

        for node in postorder(condition, children=children):
            if node not in self._bounds:
                self._bounds[node] = self._bracket_node(node)
        return self._bounds[condition]

    def _bracket_node(self, node: Expr) -> tuple[Expr, Expr]:
        if not self.within(node):
            return node, node
        if node.op not in CONNECTIVES:
            return (FALSE, TRUE) if self.written(node) else (self.fixed(node), self.fixed(node))
        low, high = zip(*(self._bounds[arg] for arg in operands(node)), strict=True)
        if node.op is Op.NOT:
            return negate(high[0]), negate(low[0])
        if node.op is Op.ITE:
            return (
                any_of(all_of(low[0], low[1]), all_of(negate(high[0]), low[2]), all_of(low[1], low[2])),
                any_of(all_of(high[0], high[1]), all_of(negate(low[0]), high[2])),
            )
        join = any_of if node.op is Op.OR else all_of
        return join(*low), join(*high)


CONNECTIVES = frozenset({Op.NOT, Op.AND, Op.OR, Op.ITE, Op.NAMED, Op.BRANCH})
