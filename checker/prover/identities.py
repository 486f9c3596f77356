"""A tactic that asks SymPy for identities of logarithms, powers and long rational functions.

The normal form does not expand these. Each floor, minimum and choice is passed as an opaque symbol, because SymPy
simplifies those wrongly.
"""

import math
from typing import Any

from checker.prover.program import compiled
from checker.terms.domain import Number
from checker.terms.normal.rebuild import replace
from checker.terms.normal.term import YES, Term, TermKind
from checker.terms.walk import postorder

MAX_EXPANDED_PARTS = 4_000
MAX_EQUATIONS = 8
_MAX_COEFFICIENT = 2**64  # SymPy factors the numbers under a logarithm or a root.
_SPECIAL = frozenset({TermKind.GROUP, TermKind.LOG, TermKind.POWER, TermKind.FUNCTION})


def with_identities(goal: Term) -> Term:
    """The goal, with the equations that always hold marked as true."""
    equations = [node for node in compiled(goal).nodes if node.kind is TermKind.IS_ZERO and _is_special(node.args[0])]
    true = {equation: YES for equation in equations[-MAX_EQUATIONS:] if _is_identity(equation.args[0])}
    return replace(goal, true) if true else goal


def _is_special(term: Term) -> bool:
    return any(atom.kind in _SPECIAL for atom in term.atoms)


def _opened(node: Term) -> tuple[Term, ...]:
    return node.args if node.kind in _SPECIAL or node.kind in (TermKind.SUM, TermKind.PRODUCT) else ()


def _is_identity(term: Term) -> bool:
    nodes = list(postorder(term, children=_opened))
    if _expanded_size(nodes) > MAX_EXPANDED_PARTS:
        return False
    import sympy

    forms: dict[Term, Any] = {}
    for node in nodes:
        forms[node] = _as_sympy(node, [forms[arg] for arg in _opened(node)])
    top, _ = sympy.expand_log(forms[term], factor=True).as_numer_denom()
    return bool(sympy.expand(top) == 0)


def _expanded_size(nodes: list[Term]) -> float:
    """A bound on the parts of the last node, once it is over one denominator and expanded."""
    sizes: dict[Term, float] = {}
    for node in nodes:
        inner = [sizes[arg] for arg in _opened(node)]
        numbers = [node.constant, *node.parts.values()]
        if node.kind is TermKind.PRODUCT:
            size = math.prod(each ** min(abs(power), 16) for each, power in zip(inner, node.data, strict=True))
        elif node.kind is TermKind.POWER:
            shift = node.args[1].constant
            size = sum(inner) ** (math.ceil(max(shift, -shift, 1)) if -16 < shift < 16 else 16)
        elif node.kind is TermKind.SUM:
            divisors = {base for part in node.parts for base, power in part.factors.items() if power < 0}
            size = (sum(inner) + 1) * math.prod(sizes[base] for base in divisors)
        else:
            size = sum(inner) or 1
        if size > MAX_EXPANDED_PARTS or any(max(abs(k.numerator), k.denominator) > _MAX_COEFFICIENT for k in numbers):
            return math.inf
        sizes[node] = size
    return sizes[nodes[-1]]


def _as_sympy(node: Term, args: list[Any]) -> Any:
    import sympy

    def rational(value: Number) -> Any:
        return sympy.Rational(value.numerator, value.denominator)

    match node.kind:
        case TermKind.CONSTANT:
            return rational(node.constant)
        case TermKind.SUM:
            parts = (rational(k) * arg for k, arg in zip(node.parts.values(), args, strict=True))
            return sympy.Add(rational(node.constant), *parts)
        case TermKind.PRODUCT:
            return sympy.Mul(*map(sympy.Pow, args, node.data))
        case TermKind.GROUP:
            return args[0]
        case TermKind.POWER:
            return sympy.Pow(*args)
        case TermKind.LOG:
            return sympy.log(args[0]) / (sympy.log(args[1]) if args[1:] else 1)
        case TermKind.FUNCTION:
            return getattr(sympy, node.data)(*args) if args else sympy.pi
    sign = "positive" if node.range.low > 0 else "nonnegative" if node.range.low == 0 else "real"
    return sympy.Symbol(node.key, integer=node.integer or None, **{sign: True})
