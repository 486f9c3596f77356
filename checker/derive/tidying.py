"""Tidies formulas for a reader: plain numbers are worked out, and common factors are taken out.

4·4·(a + 8 + b + 8)     16·(a + 16 + b)
B·K/bw + B·M/bw         B·(K + M)/bw
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from checker.derive.algebra import ARITHMETIC, Algebra, number_in
from checker.derive.simplify import Simplifier
from checker.terms.conditions import plainly_equal
from checker.terms.expr import Expr, Op
from checker.terms.indices import FreeIndices
from checker.terms.walk import postorder

MAX_TIDIED_SIZE = 120  # nodes
MAX_FACTORINGS = 40  # in one derivation
_CALLS_TO_FACTOR = 150_000


def with_numbers_worked_out(formula: Expr) -> Expr:
    """A formula as its author wrote it, but for the sums and products in which numbers meet."""
    return _each_piece(formula, _worked_out)


class Factoring:
    """SymPy factors each piece of arithmetic. Its result is used if it is shorter and has the same normal form."""

    def __init__(self, simplify: Simplifier) -> None:
        self._simplify = simplify
        self._indices = FreeIndices()
        self._done: dict[Expr, Expr] = {}

    def __call__(self, simple: Expr) -> Expr:
        return self._simplify(_each_piece(simple, self._factored))

    def _factored(self, piece: Expr) -> Expr:
        piece = self._simplify(piece)
        parts = Counter(it for it in _leaves(piece) if number_in(it) is None)
        if piece in self._done or max(parts.values(), default=0) < 2 or self._indices(piece):
            return self._done.get(piece, piece)
        if len(self._done) == MAX_FACTORINGS or self._simplify.size(piece) > MAX_TIDIED_SIZE:
            return piece
        from checker.derive.symbolic import Atoms, NoAnswer, bounded, factorings

        atoms = Atoms(self._simplify)
        try:
            found = bounded(lambda: atoms.shortest(*factorings(atoms.form(piece))), _CALLS_TO_FACTOR)
        except NoAnswer:
            found = piece
        is_better = self._simplify.size(found) < self._simplify.size(piece) and plainly_equal(found, piece)
        return self._done.setdefault(piece, found if is_better else piece)


def _each_piece(formula: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Changes each largest piece that is only arithmetic, from the inside out. Names are not looked into."""
    nodes = list(postorder(formula, children=lambda it: () if it.op is Op.NAMED else it.args))
    if len(nodes) > MAX_TIDIED_SIZE:
        return formula
    tops = {formula, *(arg for node in nodes if node.op not in ARITHMETIC for arg in node.args)}
    done: dict[Expr, Expr] = {}
    for node in nodes:
        copy = node if node.op is Op.NAMED else node.with_args(tuple(done[arg] for arg in node.args))
        done[node] = change(copy) if node in tops and node.op in ARITHMETIC else copy
    return done[formula]


def _leaves(piece: Expr) -> Iterator[Expr]:
    """What the arithmetic is done on, as often as it is written. The base of a power counts."""
    pending = [piece]
    for _ in range(4 * MAX_TIDIED_SIZE):
        if not pending:
            return
        node = pending.pop()
        if node.op in ARITHMETIC or (node.op is Op.POW and number_in(node.args[1]) is not None):
            pending += node.args
        else:
            yield node


def _worked_out(piece: Expr) -> Expr:
    algebra = Algebra()
    done: dict[Expr, Expr] = {}
    for node in postorder(piece, children=lambda it: it.args if it.op in ARITHMETIC else ()):
        if node.op in ARITHMETIC:
            done[node] = algebra.arithmetic(node.op, [done[arg] for arg in node.args]) or algebra.leaf(node)
        else:
            done[node] = algebra.leaf(node) if number_in(node) is None else algebra.scalar(node.data)
    before, after = (Counter(number_in(it) is None for it in _leaves(each)) for each in (piece, done[piece]))
    return done[piece] if after[False] < before[False] and after[True] == before[True] > 0 else piece
