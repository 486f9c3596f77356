"""Lists what a term needs in order to have a value, such as a divisor that is not 0.

Rewrites and case splits compare these needs, so that they never lose a point at which the original has a value.
"""

from checker.terms.normal.algebra import ungrouped
from checker.terms.normal.term import Term, TermKind
from checker.terms.walk import postorder

# A term, and whether it must also differ from 0.
Need = tuple[Term, bool]

_NEEDS_ITSELF = frozenset({TermKind.ITE, TermKind.AND, TermKind.SERIES, TermKind.LOOP, TermKind.POWER, TermKind.LOG})


def needs(*terms: Term) -> set[Need]:
    """All the terms have values exactly where all of these are met."""
    found: set[Need] = set()
    for node in postorder(*terms, children=_always_evaluated):
        if node.total:
            continue
        if node.kind in _NEEDS_ITSELF:
            found.add((node, False))
        divisors = (
            node.args[1:] if node.kind is TermKind.FLOOR else [b for b, power in node.factors.items() if power < 0]
        )
        found.update((ungrouped(divisor), True) for divisor in divisors if 0 in divisor.range)
    return found


def _always_evaluated(node: Term) -> tuple[Term, ...]:
    if node.total or node.kind in (TermKind.AND, TermKind.SERIES, TermKind.LOOP):
        return ()
    return node.args[:1] if node.kind is TermKind.ITE else node.args
