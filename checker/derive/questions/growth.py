"""Answers `--growth X`: the leading term of a name as X grows, in the last regime that allowed inputs reach.

Each choice is made as it ends up: in `min(S, W)·S` that is W, so the term is `W·S`, once `S > W`. Where the other
inputs decide which arm wins in the end, there is a case for each.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from checker.derive.conditions import Shortener, chained
from checker.derive.overflow import without_overflow
from checker.derive.questions.asked import require_number, require_value, varied_input
from checker.derive.questions.leading import Asymptotics, LeadingTerm
from checker.derive.questions.points import number_at, typical_points
from checker.derive.questions.smoothing import choice_in
from checker.derive.steps import Working
from checker.derive.subject import Subject
from checker.derive.symbolic import NoAnswer
from checker.design.errors import SpecproofError
from checker.prover.portfolio import is_unsat, prove, surely
from checker.prover.search import Effort
from checker.prover.verdict import Verdict
from checker.terms.domain import Point
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import postorder, rewrite

MAX_CASES = 48
CONFIRMING_POINTS = 4
# Pairs of a large and a far larger value, as powers of two. The later ones are for terms that are soon too large.
_LADDER = ((40, 160), (24, 96), (12, 48), (5, 9), (3, 6))
_NEAR_ENOUGH = Fraction(1, 1000)


@dataclass(frozen=True)
class GrowthCase:
    """For the other inputs that meet `condition`, the name over `term` tends to 1, in the regime `regime`."""

    condition: Expr
    regime: Expr
    term: LeadingTerm
    confirmed: bool


@dataclass(frozen=True)
class Growth:
    along: str
    cases: list[GrowthCase]
    is_physical: bool
    remarks: list[str]


@dataclass(frozen=True)
class _Path:
    """A way through the choices: what it asks of the other inputs, and the tests that it has passed."""

    formula: Expr
    conditions: tuple[Expr, ...] = ()
    tests: tuple[Expr, ...] = ()


_ByTerm = dict[Expr, list[tuple[_Path, LeadingTerm]]]


def growth(subject: Subject, spelling: str) -> Growth:
    require_number(subject, "--growth")
    unknown = varied_input(subject, spelling, "--growth")
    subject, remarks = without_overflow(subject, restrict=False)
    try:
        return _Grower(subject, unknown, require_value(subject, "--growth"), remarks).run()
    except NoAnswer as reason:
        raise SpecproofError(f"cannot find how {subject.name} grows with {unknown.data.name}: {reason}") from None


class _Grower:
    def __init__(self, subject: Subject, unknown: Expr, given: Expr, remarks: list[str]) -> None:
        self._working = Working(subject)
        self._simplify = self._working.simplify
        self._name: str = unknown.data.name
        self._formula = self._working.varying(unknown)
        self._asymptotics = Asymptotics(self._simplify, self._simplify(unknown))
        self._varies = self._asymptotics.atoms.varies
        self._remarks = dict.fromkeys(remarks)
        inputs = (it for it in postorder(self._formula) if it.op is Op.INPUT and it.data.name != self._name)
        positive = all_of(*(apply(Op.GT, it, 0) for it in inputs if it.data.domain.low == 0 != it.data.domain.high))
        self._given = given if is_unsat(all_of(given, positive)) else all_of(given, positive)
        if self._given is not given and positive is not TRUE:
            self._remarks["The other inputs are taken to be above 0."] = None

    def run(self) -> Growth:
        by_term: _ByTerm = {}
        for path in self._paths():
            formula = self._settled(path.formula, path)
            term = self._asymptotics.term(formula)
            by_term.setdefault(term.whole, []).append((replace(path, formula=formula), term))
        by_term = self._as_one_extreme(by_term) or by_term
        cases = [self._case(alike, is_alone=len(by_term) == 1) for alike in by_term.values()]
        if not cases:
            raise NoAnswer("no allowed input reaches a last regime")
        if any(
            not surely(apply(Op.NE, it.term.coefficient, 0), all_of(self._given, it.condition))
            for it in cases
            if it.term.whole.data != 0
        ):
            self._remarks["Where the coefficient is 0, a lower term leads."] = None
        return Growth(self._name, cases, self._working.is_physical, list(self._remarks))

    def _as_one_extreme(self, by_term: _ByTerm) -> _ByTerm | None:
        """Cases of one order, of which the largest coefficient always wins, are one case: `max(a, b)·x`."""
        terms = [alike[0][1] for alike in by_term.values()]
        if len(terms) < 2 or len({it.order for it in terms}) > 1 or any(it.swings for it in terms):
            return None
        paths = [it for alike in by_term.values() for it in alike]
        for op in (Op.MAX, Op.MIN):
            extreme = self._simplify(apply(op, *(it.coefficient for it in terms)))
            claims = [
                (apply(Op.EQ, it.coefficient, extreme), all_of(self._given, *path.conditions)) for path, it in paths
            ]
            if all(prove(*it, Effort.HUNT).verdict in (Verdict.PROVED, Verdict.TESTED) for it in claims):
                term = LeadingTerm(self._simplify(extreme * terms[0].order), extreme, terms[0].order, swings=False)
                return {term.whole: [(path, term) for path, _ in paths]}
        return None

    def _case(self, alike: list[tuple[_Path, LeadingTerm]], *, is_alone: bool) -> GrowthCase:
        paths, term = [it[0] for it in alike], alike[0][1]
        shorten, readable = Shortener(self._simplify, self._given), self._working.readable
        either = self._simplify(any_of(*(all_of(*it.conditions) for it in paths)))
        condition = TRUE if is_alone else all_of(*shorten(either))
        shared = [it for it in paths[0].tests if self._varies(it) and all(it in other.tests for other in paths)]
        regime = all_of(*shorten(*shared, known=[condition]))
        confirmed = all(self._confirms(path, term.whole) for path in paths)
        term = term._replace(whole=readable(term.whole))
        return GrowthCase(readable(chained(condition)), readable(chained(regime)), term, confirmed)

    def _paths(self) -> Iterator[_Path]:
        pending = [_Path(self._formula)]
        for _ in range(8 * MAX_CASES):
            if not pending:
                return
            path = pending.pop()
            node = self._next_choice(path.formula)
            if node is None:
                yield path
            else:
                pending += reversed(list(self._arms(path, node)))
        raise NoAnswer("it has too many branches; set more inputs")

    def _next_choice(self, formula: Expr) -> Expr | None:
        """The outermost choice that holds the input, unless its test holds one too."""
        found: dict[Expr, Expr | None] = {}
        for node in postorder(formula, children=lambda it: it.args if self._varies(it) and it.op is not Op.SUM else ()):
            inner = [found.get(arg) for arg in node.args]
            if self._varies(node) and choice_in(node):
                found[node] = next(filter(None, inner[:1] if node.op is Op.ITE else inner), node)
            else:
                found[node] = next(filter(None, inner), None)
        return found[formula]

    def _arms(self, path: _Path, node: Expr) -> Iterator[_Path]:
        choice = choice_in(node)
        assert choice is not None
        if node.op.is_extremum and len(node.args) > 2:
            # The first two compete, and the winner meets the rest.
            pair = choice_in(apply(node.op, *node.args[:2]))
            assert pair is not None
            choice = pair._replace(**{it: apply(node.op, getattr(pair, it), *node.args[2:]) for it in pair._fields[1:]})
        test = self._simplify(choice.test)
        in_the_end = self._eventually(test, path)
        outcomes = [(test, choice.then), (self._simplify(negate(test)), choice.otherwise)]
        for condition, (won, lost) in ((in_the_end, outcomes), (self._simplify(negate(in_the_end)), outcomes[::-1])):
            known = all_of(self._given, *path.conditions, condition)
            if condition is FALSE or is_unsat(known):
                continue
            passed, arm = lost if is_unsat(all_of(known, *path.tests, won[0])) else won
            formula = self._simplify.replacing(path.formula, {node: arm})
            yield _Path(formula, (*path.conditions, condition), (*path.tests, passed))

    def _eventually(self, test: Expr, path: _Path) -> Expr:
        """The test as it ends up. A part that never settles stays as it is."""

        def settle(node: Expr) -> Expr | None:
            if not self._varies(node):
                return node
            if not node.op.is_comparison:
                return None
            if any(sort_of(it) is not Sort.NUMBER for it in node.args):
                return node
            difference = self._settled(self._simplify(node.args[0] - node.args[1]), path)
            return self._asymptotics.eventually(node, difference)

        return self._simplify(rewrite(test, settle))

    def _settled(self, formula: Expr, path: _Path) -> Expr:
        settled, is_smoothed = self._asymptotics.settled(formula, all_of(self._given, *path.conditions, *path.tests))
        if is_smoothed:
            self._remarks[
                f"A rounding that falls as {self._name} grows is smoothed, as its range ends before it rests."
            ] = None
        return settled

    def _confirms(self, path: _Path, term: Expr) -> bool:
        points = typical_points(all_of(self._given, *path.conditions), CONFIRMING_POINTS, path.formula)
        results = [self._closes_in(path.formula, term, point) for point in points]
        return True in results and False not in results

    def _closes_in(self, formula: Expr, term: Expr, point: Point) -> bool | None:
        """Whether the exact ratio tends to 1. Where it does so only as 1/log X does, its limit is extrapolated."""
        for powers in _LADDER:
            far = [point | {self._name: 3 * 2**power + 1} for power in powers]
            values = [(number_at(formula, it), number_at(term, it)) for it in far]
            if all(value == lead == 0 for value, lead in values):
                return True
            errors = [value / lead - 1 for value, lead in values if value is not None and lead]
            if len(errors) == 2:
                limit = (errors[1] * powers[1] - errors[0] * powers[0]) / (powers[1] - powers[0])
                return abs(errors[1]) < _NEAR_ENOUGH or abs(limit) < min(abs(errors[1]) / 2, Fraction(1, 10))
        return None
