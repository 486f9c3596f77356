"""Answers `--minimize` and `--maximize`: the best allowed values of some inputs, and the name's value there.

With the other inputs set, the search is exact. With some free, the answer is the formula of the continuous optimum,
and also the exact best value if that is the same for all of them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.derive.conditions import conjuncts
from checker.derive.questions.asked import closed_domain, require_number, require_value, varied_input
from checker.derive.questions.continuous import Candidate, Relaxation, Relaxed
from checker.derive.questions.extremum import Minimum
from checker.derive.questions.points import number_at, typical_points
from checker.derive.regimes import Splitter
from checker.derive.steps import Working
from checker.derive.subject import Subject
from checker.derive.symbolic import NoAnswer
from checker.design.errors import SpecproofError
from checker.prover.portfolio import is_unsat, prove
from checker.prover.search import Effort
from checker.prover.verdict import UNKNOWN, Outcome, weakest
from checker.terms.conditions import is_met, met_at
from checker.terms.definedness import defined
from checker.terms.domain import Domain, Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op, all_of, apply, literal, measured
from checker.terms.facts import inputs_of
from checker.terms.values import Evaluated
from checker.terms.walk import substitute, written_inputs

SAMPLES = 24
_EXACT_SAMPLES = 3
_MAX_PROVED_TRIES = 2


@dataclass(frozen=True)
class Best:
    """The best point, in bare numbers, and whether that is proved.

    `value` is the name's bare number there. With other inputs free it is None, and `formula` gives it.
    `ties` are the other points that are as good, if every point was tried.
    """

    point: Mapping[str, Expr]
    outcome: Outcome
    value: Evaluated | None = None
    formula: Expr | None = None
    ties: list[Point] = field(default_factory=list)
    tried_all: bool = False


@dataclass(frozen=True)
class Optimum:
    """It has an exact `best`, or the `continuous` optimum, or both. `free` are the other inputs that matter."""

    maximizes: bool
    unknowns: list[str]
    where: Expr
    free: list[str]
    best: Best | None
    continuous: Relaxation | None
    is_physical: bool


def optimum(subject: Subject, spellings: Sequence[str], where: Expr = TRUE, *, maximizes: bool = False) -> Optimum:
    """`where` is a condition over the inputs."""
    flag = "--maximize" if maximizes else "--minimize"
    require_number(subject, flag)
    unknowns = list(dict.fromkeys(varied_input(subject, it, flag, ordered=False) for it in spellings))
    require_value(subject, flag)
    return _Problem(subject, unknowns, where, flag).solve()


class _Problem:
    def __init__(self, subject: Subject, unknowns: list[Expr], where: Expr, flag: str) -> None:
        self._subject, self._unknowns, self._where, self._flag = subject, unknowns, where, flag
        self._maximizes = flag == "--maximize"
        self._names = [it.data.name for it in unknowns]
        self._value = substitute(subject.value, subject.settings)
        self._objective = -self._value if self._maximizes else self._value
        own = all_of(defined(self._value), is_met(substitute(where, subject.settings)))
        self._limits = _linked(subject.allowed, {*self._names, *inputs_of(self._value, own)})
        self._feasible = all_of(is_met(self._limits), own)
        if is_unsat(self._feasible):
            raise self._nothing_allowed()
        if idle := [it for it in self._names if it not in written_inputs(self._value, where)]:
            raise SpecproofError(f"{flag} {idle[0]}: {subject.name} does not depend on {idle[0]}")
        self._domains = {it.data.name: closed_domain(it, self._feasible, flag) for it in unknowns}
        matter = inputs_of(self._value, self._feasible)
        self._free = [it for it in subject.model.inputs if it in matter and it not in self._names]
        unit = subject.model.design.names[subject.name].unit
        self._working = Working(subject, apply(Op.AND, measured(subject.value, unit) if unit else subject.value, where))

    def _nothing_allowed(self) -> SpecproofError:
        names = ", ".join(self._names)
        return SpecproofError(f"{self._flag}: no allowed {names} meets --where and gives {self._subject.name} a value")

    def solve(self) -> Optimum:
        best, continuous = self._with_others_free() if self._free else (self._exact(), None)
        is_physical = self._working.is_physical
        return Optimum(self._maximizes, self._names, self._where, self._free, best, continuous, is_physical)

    def _search_at(self, others: Point) -> Minimum:
        """An input that is written but does not matter takes any value."""
        domains = written_inputs(self._objective, self._feasible)
        fixed = {name: others.get(name, it.smallest) for name, it in domains.items() if name not in self._names}
        return Minimum(substitute(self._objective, fixed), substitute(self._feasible, fixed), self._domains)

    def _exact(self) -> Best:
        search = self._search_at({})
        outcome, point = search.search(), None
        if not search.points:
            if outcome.proved:
                raise self._nothing_allowed()
            raise SpecproofError(f"{self._flag}: no point was found at which {self._subject.name} has a value")
        if not outcome.proved and any(it.is_real for it in self._domains.values()):
            point, outcome = self._exact_root(search)
        if point is None and outcome is UNKNOWN:
            outcome = search.certify()
        points = sorted(search.points, key=lambda it: [str(x) if isinstance(x, str) else x for x in it.values()])
        point = point or {name: literal(value) for name, value in points[0].items()}
        lowest = {name: it.smallest for name, it in written_inputs(self._value).items()}
        value = value_at(substitute(self._value, point), lowest)
        return Best(point, outcome, value, None, points[1:] if search.tried_all else [], search.tried_all)

    def _exact_root(self, search: Minimum) -> tuple[Mapping[str, Expr] | None, Outcome]:
        """A real input's best value as a formula, such as `sqrt(2)`, if that is as good as what the search found."""
        working = Working(replace(self._subject, is_bare=True))
        lowest = {name: it.smallest for name, it in written_inputs(self._value, self._feasible).items()}
        try:
            candidates = self._relaxed(working, [lowest | search.points[0]]).candidates
        except NoAnswer:
            return None, UNKNOWN
        for candidate in candidates:
            whole = {name: literal(search.points[0][name]) for name, it in self._domains.items() if not it.is_real}
            point = {**candidate.point, **whole}
            value = number_at(substitute(self._objective, point), lowest)
            is_allowed = met_at(substitute(self._feasible, point), lowest)
            is_as_good = value is not None and search.least is not None and value <= search.least
            if is_allowed and is_as_good and not (outcome := search.certify(point)).refuted:
                return point, outcome
        return None, UNKNOWN

    def _with_others_free(self) -> tuple[Best | None, Relaxation | None]:
        samples = typical_points(self._feasible, SAMPLES, self._value, *self._unknowns)
        best = self._always_best(samples)
        try:
            continuous = self._relaxed(self._working, samples)
        except NoAnswer as reason:
            if best:
                return best, None
            names, others = ", ".join(self._names), ", ".join(self._free)
            raise SpecproofError(
                f"cannot find the best {names} for every {others}: {reason}; give those with --set"
            ) from None
        if best and not any(
            written_inputs(it) or it.args for each in continuous.candidates for it in each.point.values()
        ):
            return best, None
        readable = self._working.readable
        candidates = [
            Candidate(
                {name: readable(it) for name, it in each.point.items()},
                each.value and readable(self._signed(each.value)),
                each.reasons,
            )
            for each in continuous.candidates
        ]
        return best, continuous._replace(candidates=candidates)

    def _signed(self, objective: Expr) -> Expr:
        return self._working.simplify(-objective) if self._maximizes else objective

    def _relaxed(self, working: Working, samples: list[Point]) -> Relaxation:
        if any(isinstance(it.smallest, str | bool) for it in self._domains.values()):
            raise NoAnswer("no one value is best for all of them")
        simplify, value = working.simplify, working.varying(*self._unknowns)
        limits = all_of(*(working.varying(*self._unknowns, expr=it) for it in (self._where, self._limits)))
        domains: dict[Expr, Domain] = {simplify(it): self._domains[it.data.name] for it in self._unknowns}
        return Relaxed(simplify, simplify(-value) if self._maximizes else value, simplify(limits), domains).solve(
            samples
        )

    def _always_best(self, samples: list[Point]) -> Best | None:
        """The point that is best whatever the other inputs are, if there is one."""
        if any(it.is_real for it in self._domains.values()):
            return None
        shared: list[Point] | None = None
        for sample in samples[:_EXACT_SAMPLES]:
            search = self._search_at(sample)
            search.search()
            if shared is not None:
                for point in shared:
                    search.offer(point)
            shared = [it for it in (search.points if shared is None else shared) if it in search.points]
            if not shared:
                return None
        for point in [*(shared or ())[:1], *(shared or ())[1:][-1:]][:_MAX_PROVED_TRIES]:
            there = substitute(self._objective, point)
            claims = (substitute(self._feasible, point), apply(Op.LE, there, self._objective))
            if not all(met_at(claim, sample) for claim in claims for sample in samples):
                continue
            # The continuous optimum answers the question too, so this is not worth a long run of the solver.
            outcome = weakest(*(prove(claim, self._feasible, Effort.HUNT) for claim in claims))
            if outcome.proved or outcome.points:
                placed = {name: literal(value) for name, value in point.items()}
                return Best(placed, outcome, formula=self._formula_at(point))
        return None

    def _formula_at(self, point: Point) -> Expr:
        subject, allowed = self._subject, substitute(self._feasible, point)
        working = Working(replace(subject, settings=subject.settings | point, allowed=allowed), like=self._working)
        closed = working.closed(subject.value)
        regions, _ = Splitter(working.simplify, allowed).split(closed)
        return working.readable(regions[0].formula if len(regions) == 1 else closed)


def _linked(allowed: Expr, names: set[str]) -> Expr:
    """The assumptions that bear on these inputs, however indirectly."""
    parts, linked = conjuncts(allowed), set(names)
    while (
        reached := {name for it in parts if linked & written_inputs(it).keys() for name in written_inputs(it)} - linked
    ):
        linked |= reached
    return all_of(*(it for it in parts if linked & written_inputs(it).keys()))
