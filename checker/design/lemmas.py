"""Remember which parts of the code are proved equal to a formula, so that later proofs can skip them.

Once the code's `(n + t - 1) // t` is proved equal to `ceil(n / t)`, the code's `(n + t - 1) // t * t` is restated as
`ceil(n / t) * t`, which has the same normal form as the rule file's formula for it.
"""

from contextlib import suppress

from checker.prover.portfolio import is_proved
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
        """Record that the value equals the formula wherever both exist, which the caller has proved.

        It is kept only if both are also proved to exist throughout the region.
        """
        with suppress(ExpressionError):
            if same(value, formula) or constant_value(value) is not None or not interchangeable(value, formula):
                return
            if is_proved(all_of(defined(value), defined(formula)), self._region):
                self._formulas[lower(value)] = self._restated[value] = formula

    def restated(self, value: Expr) -> Expr:
        """The value with each part that was learned replaced by its formula."""
        if not self._formulas:
            return value
        with suppress(ExpressionError):
            lower(value)
        return rewrite(value, lambda node: self._formulas.get(node.normal), done=self._restated)
