"""Name the way in which a value is computed, so that a baseline can tell when a known fault has changed.

Baselines store these digests, so a change of the recipe makes every accepted finding new again.
"""

import hashlib
from fractions import Fraction

from checker.design.model import Model
from checker.terms.expr import Expr, Op, Variable
from checker.terms.floats import Precision
from checker.terms.unit import Unit
from checker.terms.walk import operands, postorder


def computation(model: Model, value: Expr) -> str:
    """A digest of the operations, numbers and inputs. Lines, variables' names and inputs' ranges do not count."""

    def parts(node: Expr) -> tuple[Expr, ...]:
        meaning = model.value(node.data) if node.op is Op.REF and node.data in model.design.names else None
        return (meaning,) if meaning else operands(node)

    digests: dict[Expr, str] = {}
    for node in postorder(value, children=parts):
        below = [digests[part] for part in parts(node)]
        if (node.op.is_wrapper or node.op is Op.REF) and below:
            digests[node] = below[0]
        else:
            digests[node] = hashlib.sha256(ascii([node.op.name, _plain(node.data), below]).encode()).hexdigest()[:16]
    return digests[value]


def _plain(data: object) -> str:
    if isinstance(data, Variable):
        return data.name
    if isinstance(data, Precision):
        return str(data.digits)
    number = data.scale if isinstance(data, Unit) else data
    # Python refuses to write a very long integer in decimal.
    return f"{number.numerator:x}/{number.denominator:x}" if isinstance(number, int | Fraction) else str(data)
