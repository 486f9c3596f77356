"""Take the loops out of a question: each result becomes a symbol, under lemmas that the true result meets.

    best = 1
    for size in range(2, most + 1):       best == 1,  or  best == size for some size from 2 to most
        if cost(size) < least: best = size

If no point meets the new question, none meets the old. A point that does meet it may be none of the old one's.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import combinations

from checker.prover.invariants import IsImpossible, invariants_of
from checker.prover.iterations import unrolled
from checker.terms.conditions import is_met
from checker.terms.domain import BOOLEANS
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, literal, negate, unknown
from checker.terms.loop import AtState, Ending, LoopForm, conjuncts_of, has_inner_loops
from checker.terms.loop_ranges import domain_within
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Term
from checker.terms.routine import compiled_loop
from checker.terms.walk import operands, postorder

MAX_LEMMAS = 24  # Past this, a result has only its range.


class Detail(Enum):
    """How much of the loops the new question keeps."""

    RANGES = auto()
    CANDIDATES = auto()  # Comparisons of fractions, such as a search's scores, are left open.
    EVERYTHING = auto()
    UNROLLED = auto()  # A loop that seems short is written out.


def without_loops(condition: Expr, detail: Detail, is_impossible: IsImpossible) -> Expr:
    """The condition must have a value at every point, and so has the result."""
    return _Abstraction(detail, is_impossible).of(condition)


class _Abstraction:
    def __init__(self, detail: Detail, is_impossible: IsImpossible) -> None:
        self._detail, self._is_impossible = detail, is_impossible
        self._done: dict[Expr, Expr] = {}
        self._is_fraction: dict[Expr, bool] = {}
        self._spared: set[Expr] = set()
        self._read: dict[LoopForm, set[int]] = {}
        self._forms: dict[tuple[str, Term], LoopForm] = {}  # Copies of one loop need its lemma once.
        self._results: dict[Term, Expr] = {}
        self._stated: dict[LoopForm, set[int]] = {}
        self._left_open = 0

    def of(self, condition: Expr) -> Expr:
        self._spared = set(postorder(condition, children=lambda it: operands(it) if _joins_tests(it) else ()))
        parts = [self._plain(condition)]
        while self._detail is not Detail.RANGES and len(parts) <= MAX_LEMMAS:
            # Later loops come first, since their lemmas read the results of earlier ones.
            form = next((it for it in reversed(self._read) if self._stated.get(it) != self._read[it]), None)
            if form is None:
                break
            parts.append(self._plain(self._lemma(form)))
        return all_of(*parts, *map(self._plain, list(self._congruences())))

    def _plain(self, expr: Expr) -> Expr:
        done = self._done

        def children(node: Expr) -> tuple[Expr, ...]:
            if node not in done and (symbol := self._symbol(node)) is not None:
                done[node] = symbol
            return () if node in done else operands(node)

        for node in postorder(expr, children=children):
            if node not in done:
                args = tuple(done[arg] for arg in operands(node))
                done[node] = args[0] if node.op.is_wrapper else node.with_args(args)
        return done[expr]

    def _symbol(self, node: Expr) -> Expr | None:
        if node.op is Op.LOOP:
            return self._result(node)
        is_blurred = self._detail in (Detail.RANGES, Detail.CANDIDATES) and node not in self._spared
        if is_blurred and node.op.is_comparison and any(map(self._has_fractions, node.args)):
            self._left_open += 1
            return unknown(f"?open{self._left_open}", BOOLEANS)
        return None

    def _has_fractions(self, expr: Expr) -> bool:
        known = self._is_fraction

        def amounts(node: Expr) -> tuple[Expr, ...]:
            if node in known or node.op.is_decision or node.op.is_connective or node.op is Op.LOOP:
                return ()
            return node.args[1:] if node.op is Op.ITE else operands(node)

        for node in postorder(expr, children=amounts):
            if node not in known:
                known[node] = _makes_fraction(node) or any(known[arg] for arg in amounts(node))
        return known[expr]

    def _result(self, node: Expr) -> Expr:
        term, form = lower(node), LoopForm.of(node)
        symbol = _symbol_for(node)
        if term.is_constant:
            return symbol
        if node.data is Ending.ENDLESS:
            ends = self._detail is not Detail.RANGES and invariants_of(form, self._is_impossible).ends
            return all_of(symbol, self._plain(negate(is_met(form.context)))) if ends else symbol
        if isinstance(node.data, int):
            if self._detail is Detail.UNROLLED and (written := unrolled(form, node.data, symbol)) is not None:
                return self._plain(written)
            if self._detail is not Detail.RANGES:
                facts = invariants_of(form, self._is_impossible)
                form = self._forms.setdefault((facts.key, lower(facts.context)), form)
            self._read.setdefault(form, set()).add(node.data)
            self._results.setdefault(term, node)
        return symbol

    def _lemma(self, loop: LoopForm) -> Expr:
        facts = invariants_of(loop, self._is_impossible)
        form, read = facts.form, self._read[loop]
        deciding = form.read_by(form.test, form.completes)
        final = AtState(
            {**{it: loop.result(place) for place, it in enumerate(loop.states)}, facts.count: facts.iterations}
        )
        first = AtState(dict(zip(form.states, form.starts, strict=True)))
        wanted = sorted(read | deciding)
        relevant = {form.states[place] for place in form.needed_for(wanted)} | {facts.count}
        always, in_body = (_about(fact, form, relevant) for fact in (facts.always, facts.in_body))
        is_whole = self._detail is not Detail.CANDIDATES
        passes = all_of(always, form.goes_on if is_whole else facts.plainly_goes_on, in_body)

        def last_change(name: str, places: list[int], *, must_change: bool) -> Expr:
            """Either those variables are as they started, or some iteration gave them their final values."""
            some = facts.some_iteration(f"{name}{places}")
            cells = [(form.states[it], form.starts[it], form.steps[it]) for it in places]
            changes = any_of(*(apply(Op.NE, step, now) for now, _, step in cells)) if must_change else TRUE
            gives = (apply(Op.EQ, final(now), some(step)) for now, _, step in cells)
            unchanged = [apply(Op.EQ, final(now), start) for now, start, _ in cells]
            if must_change and (is_whole or not has_inner_loops(form.completes, changes)):
                unchanged.append(negate(first(all_of(form.goes_on, changes))))
            return any_of(
                all_of(*unchanged),
                is_met(all_of(some(passes), some(changes), *gives)),
            )

        flags = {it for it in wanted if form.states[it].data.domain == BOOLEANS}
        followed = [it for it in wanted if is_whole or it in deciding | flags or not form.is_kept(it)]
        kept = [it for it in wanted if form.is_kept(it)]
        alone = deciding | {it for it in kept if _is_extremum(form, it)}
        groups = [[it for it in kept if it not in deciding], *([it] for it in kept if is_whole or it in alone)]
        lemmas = [
            final(always),
            negate(final(form.goes_on)),
            any_of(negate(final(form.test)), final(in_body)),
            last_change("last", [*followed, len(loop.states)], must_change=False),
            *(last_change("won", list(it), must_change=True) for it in dict.fromkeys(map(tuple, groups)) if it),
        ]
        self._stated[loop] = read | loop.read_by(always, in_body, form.goes_on)
        read |= self._stated[loop]
        return any_of(negate(loop.result(Ending.HAS_VALUE)), negate(facts.context), all_of(*lemmas))

    def _congruences(self) -> Iterator[Expr]:
        """One routine gives one result for arguments that are equal, though they are written differently."""
        for one, other in combinations(list(self._results.values())[:MAX_LEMMAS], 2):
            (part, ours), (other_part, theirs) = compiled_loop(one), compiled_loop(other)
            if part == other_part and self._detail is Detail.EVERYTHING:
                equal = (apply(Op.EQ, a, b) for a, b in zip(ours, theirs, strict=True) if lower(a) is not lower(b))
                yield any_of(negate(is_met(all_of(*equal))), apply(Op.EQ, one, other))


def _symbol_for(result: Expr) -> Expr:
    term = lower(result)
    sort = BOOLEANS if isinstance(result.data, Ending) else LoopForm.of(result).states[result.data].data.domain
    return literal(term.data) if term.is_constant else unknown(f"?{term.key[:16]}", domain_within(sort, term.range))


def _is_extremum(form: LoopForm, place: int) -> bool:
    """Whether the variable is the least or the greatest so far, which changes apart from any other."""
    arms = postorder(form.steps[place], children=lambda it: it.args[1:] if it.op is Op.ITE else ())
    return any(it.op.is_extremum for it in arms)


def _about(fact: Expr, form: LoopForm, states: set[Expr]) -> Expr:
    return all_of(*(it for it in conjuncts_of(fact) if all(form.states[n] in states for n in form.read_by(it))))


def _joins_tests(node: Expr) -> bool:
    return node.op.is_connective or node.op.is_wrapper


def _makes_fraction(node: Expr) -> bool:
    if node.op is Op.LOOP:
        return isinstance(node.data, int) and bool(LoopForm.of(node).states[node.data].data.domain.is_real)
    if node.op in (Op.UNKNOWN, Op.STATE):
        return bool(node.data.domain.is_real)
    return node.op in (Op.DIV, Op.ROUNDED, Op.SQRT, Op.LOG, Op.LOG2, Op.EXP)
