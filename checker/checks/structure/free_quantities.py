"""Treat the quantities that have no formula and no code as free variables.

Rules and assumptions can then be checked against each other before such a quantity is defined: `t > 5` and `t < 3`
conflict whatever `t` turns out to be.
"""

from checker.design.graph import expressions_of
from checker.design.model import Model
from checker.terms.domain import REALS, Domain
from checker.terms.expr import Expr, Op, variable
from checker.terms.walk import postorder


def without_source(model: Model) -> list[str]:
    """The names that are not inputs, and that neither a formula nor code defines."""
    given = {name for entry in model.design.code for name in entry.gives}
    return [
        name
        for name, declared in model.design.names.items()
        if declared.formula is None and declared.domain is None and name not in given
    ]


def free_variables(model: Model) -> dict[str, Expr]:
    """A variable for each such name. It is any number or, if compared with strings, one of those or another."""
    words: dict[str, list[str]] = {name: [] for name in without_source(model)}
    if not words:
        return {}
    design = model.design
    written = [
        *(assumption.expr for assumption in design.assumptions),
        *(declared.formula for declared in design.names.values() if declared.formula),
        *(expr for rule in design.rules for expr in expressions_of(rule)),
    ]
    for node in postorder(*written):
        if node.op is Op.EQ or node.op is Op.NE:
            for one, other in (node.args, node.args[::-1]):
                if one.op is Op.REF and one.data in words and other.op is Op.LITERAL and isinstance(other.data, str):
                    words[one.data].append(other.data)
    return {name: variable(name, _domain(found)) for name, found in words.items()}


def _domain(words: list[str]) -> Domain:
    return Domain(values=(*dict.fromkeys(words), f"not {' or '.join(words)}")) if words else REALS
