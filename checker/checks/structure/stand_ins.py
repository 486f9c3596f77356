"""Free variables in place of the quantities that have no formula and no code."""

from checker.design.graph import expressions_of
from checker.design.model import Model
from checker.terms.domain import REALS, Domain
from checker.terms.expr import Expr, Op, variable
from checker.terms.walk import postorder


def without_source(model: Model) -> list[str]:
    given = {name for entry in model.design.code for name in entry.gives}
    return [
        name
        for name, declared in model.design.names.items()
        if declared.formula is None and declared.domain is None and name not in given
    ]


def stand_ins(model: Model) -> dict[str, Expr]:
    """Each is any number, or if it is compared with strings, one of those or another."""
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
