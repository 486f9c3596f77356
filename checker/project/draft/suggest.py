"""Suggest a few rules for each result of a draft, and point out those that fail in just one regime.

Candidates are first tried at sample points, and those that survive go to the prover with a small budget. So a rule is
suggested only if it is proved quickly, and it adds little to the time of a check.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from checker.design.model import Model
from checker.project.draft import candidates
from checker.project.draft.properties import Along, Observation, Property, Relation, Trend
from checker.project.draft.regimes import branches_of, exception, regimes_of, wrong_step
from checker.project.draft.samples import Samples
from checker.project.draft.sheet import Doubt, DraftedRule
from checker.prover.program import compiled
from checker.prover.search import Effort
from checker.prover.verdict import UNKNOWN, Outcome
from checker.terms.expr import Expr
from checker.terms.facts import Sort, inputs_of, sort_of
from checker.terms.loop import has_loops
from checker.terms.normal.lower import lower

MAX_RESULTS = 8
MAX_RULES = 10
MAX_RULES_FOR_A_RESULT = 3
MAX_DOUBTS = 3
_MAX_ALONG = 4  # inputs in one rule
_MAX_SIZE = 400  # of a result's normal form
_MAX_QUESTIONS = 80
_SIZE_OF_A_QUESTION = 60  # One about a larger result counts as several.
_MAX_UNDECIDED = 2  # After that many, only the cheapest tactics are tried.


def suggest(model: Model, outputs: Iterable[str], idle: Iterable[str]) -> tuple[list[DraftedRule], list[Doubt]]:
    """The proved rules and the doubts. `idle` are the inputs that a result may be said not to depend on."""
    values = {name: value for name in outputs if (value := model.value(name)) and _is_worth_a_rule(value)}
    suggester = _Suggester(model, dict(islice(values.items(), MAX_RESULTS)), list(idle))
    return suggester.run() if values else ([], [])


def _is_worth_a_rule(value: Expr) -> bool:
    if has_loops(value):
        return False
    return sort_of(value) is Sort.NUMBER and bool(inputs_of(value)) and _size(value) <= _MAX_SIZE


def _size(value: Expr) -> int:
    return compiled(lower(value)).cost


class _Suggester:
    def __init__(self, model: Model, results: dict[str, Expr], idle: list[str]) -> None:
        self._model, self._results, self._idle = model, results, idle
        self._samples = Samples(model, (it.args[0] for it in branches_of(model, *results.values())))
        self._failing: list[tuple[Property, list[Observation]]] = []
        self._ratios: Counter[str] = Counter()
        self._questions = self._undecided = 0

    def run(self) -> tuple[list[DraftedRule], list[Doubt]]:
        model, samples = self._model, self._samples
        sums = (it.rule() for it in candidates.sums(model, self._results, samples) if self._is_proved(it))
        rules = list({it.name: it for it in islice(sums, 2)}.values())
        each = [list(islice(self._rules_for(name), MAX_RULES_FOR_A_RESULT)) for name in self._results]
        # Every result gets its best rule before any gets a second.
        chosen = [it for row in zip_longest(*each) for it in row if it][: MAX_RULES - len(rules)]
        self._questions = self._undecided = 0
        return [*rules, *(it for row in each for it in row if it in chosen)], self._doubts()

    def _rules_for(self, result: str) -> Iterator[DraftedRule]:
        model, value = self._model, self._results[result]
        found: dict[Trend, list[Along]] = {trend: [] for trend in Trend}
        for options in candidates.trends(model, result, value):
            if best := next(filter(self._is_proved, options), None):
                found[best.trend].append(best)
        self._ratios.update(it.name for it in found[Trend.PROPORTIONAL])
        ignored = [it for it in self._idle if it not in inputs_of(value)]
        found[Trend.INDEPENDENT] += [Along(model, result, it, Trend.INDEPENDENT) for it in ignored]
        bound = next(filter(self._is_proved, candidates.bounds(model, result, self._results, self._samples)), None)

        def rule(trend: Trend) -> DraftedRule | None:
            return found[trend][0].rule([it.name for it in found[trend][:_MAX_ALONG]]) if found[trend] else None

        first, last = (Trend.PROPORTIONAL, Trend.RISING), (Trend.INVERSE, Trend.FALLING, Trend.INDEPENDENT)
        yield from filter(None, (*map(rule, first), bound and bound.rule(), *map(rule, last)))

    def _is_proved(self, claim: Property) -> bool:
        seen = claim.observed(self._samples)
        if not any(it.holds and it.is_telling for it in seen):
            return False
        if not all(it.holds for it in seen):
            self._failing.append((claim, seen))
            return False
        return self._decide(claim, self._model.allowed).proved

    def _decide(self, claim: Property, given: Expr) -> Outcome:
        if self._questions >= _MAX_QUESTIONS:
            return UNKNOWN
        outcome = claim.decide(given, Effort.HUNT if self._undecided < _MAX_UNDECIDED else Effort.QUICK)
        self._questions += 1 + _size(claim.value) // _SIZE_OF_A_QUESTION
        self._undecided += not (outcome.proved or outcome.refuted)
        return outcome

    def _doubts(self) -> list[Doubt]:
        """One for each result and regime. A result that is computed from a doubted one only inherits that."""
        model, doubts = self._model, dict[tuple[str, str], Doubt]()
        # A result that is constant in one regime, and not in another, is just a choice.
        failing = sorted((it for it in self._failing if _trend(it[0]) is not Trend.INDEPENDENT), key=self._rank)
        failing = [it for it in failing if not (isinstance(it[0], Relation) and it[0].is_by_chance)]
        # A remainder goes up and down, so it is no surprise that it spoils a trend.
        regimes = {
            name: [it for it in regimes_of(model, self._results[name]) if not it.is_rounding(model.allowed)]
            for name in {claim.result for claim, _ in failing if isinstance(claim, Along)}
        }
        stems: dict[tuple[str, str], tuple[str, Trend | None]] = {}
        explained: set[tuple[str, str]] = set()
        for claim, seen in failing:
            along = claim.name if isinstance(claim, Along) else ""
            related = {claim.result, *model.graph.rests_on(claim.result)}
            if len(doubts) == MAX_DOUBTS or any((it, along) in explained for it in related):
                continue
            own = regimes[claim.result] if along else regimes_of(model, *_parts(claim), claim.value)
            # Nothing is proportional to an input where that is `None`.
            own = [it for it in own if it.text != f"no_{along}"]
            rivals = [it for other, it in failing if along and other is not claim and _stem(other) == _stem(claim)]
            if doubt := exception(claim, seen, own, rivals, self._decide):
                explained.add((claim.result, along))
                earlier = next((key for key in doubts if key[0] in related and key[1] == doubt.regime), None)
                if earlier is None:
                    doubts[claim.result, doubt.regime], stems[claim.result, doubt.regime] = doubt, _stem(claim)
                elif along and stems[earlier] == _stem(claim):
                    doubts[earlier] = doubts[earlier]._replace(likewise=(*doubts[earlier].likewise, along))
        monotone = (it for it in failing if _trend(it[0]) in (Trend.RISING, Trend.FALLING))
        steps = (wrong_step(claim, seen, regimes[claim.result], self._decide) for claim, seen in monotone)
        return list(doubts.values() or islice(filter(None, steps), 1))

    def _rank(self, failing: tuple[Property, object]) -> tuple[int, int, int]:
        """Sums come first, and then proportions, above all to an input that the other results are proportional to."""
        claim = failing[0]
        if isinstance(claim, Along):
            kind, shared = list(Trend).index(claim.trend), self._ratios[claim.name]
        else:
            kind, shared = -1 if _parts(claim) else len(Trend), 0
        return kind, self._model.graph.position[claim.result], -shared


def _trend(claim: Property) -> Trend | None:
    return claim.trend if isinstance(claim, Along) else None


def _parts(claim: Property) -> Sequence[Expr]:
    return claim.parts if isinstance(claim, Relation) else ()


def _stem(claim: Property) -> tuple[str, Trend | None]:
    return claim.result, _trend(claim)
