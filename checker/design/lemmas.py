"""What is proved of one reading so far, so that later proofs need not go through it again."""

from contextlib import suppress

from checker.prover.portfolio import prove
from checker.terms.definedness import defined
from checker.terms.expr import Expr, ExpressionError, all_of
from checker.terms.facts import constant_value, interchangeable, same
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Term
from checker.terms.walk import rewrite


class Lemmas:
    """Parts of the code that equal a formula at every input in `region`."""

    def __init__(self, region: Expr) -> None:
        self._region = region
        self._formulas: dict[Term, Expr] = {}
        self._restated: dict[Expr, Expr] = {}

    def learn(self, value: Expr, formula: Expr) -> None:
        """The two are proved equal wherever both have a value."""
        with suppress(ExpressionError):
            if same(value, formula) or constant_value(value) is not None or not interchangeable(value, formula):
                return
            if prove(all_of(defined(value), defined(formula)), self._region).proved:
                self._formulas[lower(value)] = self._restated[value] = formula

    def restated(self, value: Expr) -> Expr:
        """The value with formulas in place of those parts. Where the rest agrees, the normal forms now do."""
        if not self._formulas:
            return value
        with suppress(ExpressionError):
            lower(value)
        return rewrite(value, lambda node: self._formulas.get(node.normal), done=self._restated)
