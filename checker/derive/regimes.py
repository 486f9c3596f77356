"""Splits a closed form at its conditions into regimes, and keeps those that allowed inputs reach.

For example, `2·n if n < 8 else n + 8` has the regimes `n < 8` with `2·n`, and `n ≥ 8` with `n + 8`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from checker.derive.conditions import Shortener
from checker.derive.simplify import Simplifier
from checker.discontinuities.rounding import is_rounding
from checker.prover.portfolio import find, surely
from checker.terms.conditions import met_at
from checker.terms.domain import Point
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, apply, literal
from checker.terms.walk import postorder, written_inputs

MAX_REGIMES = 32
MAX_REGIMES_WITH_KINKS = 8  # past this, `min`, `max` and loops read better inside the formulas
MAX_SPLIT_SIZE = 20_000  # nodes, with shared ones counted once
MAX_TEST_DEPTH = 10


@dataclass(frozen=True)
class Region:
    """Where all the `conditions` hold, the value is `formula`. `sample` is None if no such point was found."""

    conditions: tuple[Expr, ...]
    formula: Expr
    sample: Point | None


class Splitter:
    def __init__(self, simplify: Simplifier, given: Expr) -> None:
        self._simplify = simplify
        self._given = given
        self._shorten = Shortener(simplify, given)

    def split(self, formula: Expr) -> tuple[list[Region], bool]:
        """The regions, and whether every branch is split. Those that are not stay in the formulas."""
        outcome = find(self._given)
        if outcome.proved:
            return [], True
        start = [Region((), formula, outcome.witness)]
        if _is_too_tangled(formula):
            return start, self._next_choice(formula, kinks=False) is None
        regions, whole = self._refine(start, MAX_REGIMES_WITH_KINKS, kinks=True)
        if not whole:
            regions, whole = self._refine(start, MAX_REGIMES, kinks=False)
        return list(map(self._polished, self._merged(regions))), whole

    def _polished(self, region: Region) -> Region:
        """The region with shortened conditions. An input that they fix to one value is replaced by that value."""
        conditions, formula = tuple(self._shorten(*region.conditions)), region.formula
        for condition in conditions:
            inputs = [node for node in postorder(condition) if node.op is Op.INPUT]
            value = (region.sample or {}).get(inputs[0].data.name) if len(inputs) == 1 else None
            if value is not None and surely(apply(Op.EQ, inputs[0], value), condition):
                formula = self._simplify.replacing(formula, {inputs[0]: literal(value)})
        return Region(conditions, formula, region.sample)

    def _refine(self, regions: list[Region], limit: int, *, kinks: bool) -> tuple[list[Region], bool]:
        """Split each region once in turn, so that the limit cuts them all at about the same depth."""
        for _ in range(8 * limit):
            finer: list[Region] = []
            for region in regions:
                choice = self._next_choice(region.formula, kinks=kinks)
                finer += self._parts(region, choice) if choice else [region]
                if len(finer) > limit:
                    return regions, False
            if finer == regions:
                return regions, True
            regions = finer
        return regions, False

    def _merged(self, regions: list[Region]) -> list[Region]:
        """Regions with one formula become one, if a plain condition covers them."""
        merged: list[Region] = []
        for region in regions:
            for place, earlier in enumerate(merged):
                if earlier.formula is not region.formula:
                    continue
                if (both := self._shorten.covering(earlier.conditions, region.conditions)) is not None:
                    merged[place] = Region(tuple(both), region.formula, earlier.sample or region.sample)
                    break
            else:
                merged.append(region)
        return merged if len(merged) == len(regions) else self._merged(merged)

    def _next_choice(self, formula: Expr, *, kinks: bool) -> Expr | None:
        """The outermost choice. Its test stays whole, as its author sees it, whatever choices that holds."""
        found: dict[Expr, Expr | None] = {}
        for node in postorder(formula, children=lambda it: () if it.op in (Op.NAMED, Op.SUM) else it.args):
            inner = next(filter(None, map(found.get, node.args)), None)
            found[node] = node if self._splits(node, kinks=kinks) else inner
        return found[formula]

    def _splits(self, node: Expr, *, kinks: bool) -> bool:
        if node.op is Op.ITE:
            return not is_rounding(node.args[0]) and (kinks or node.args[0] in self._simplify.branches)
        return kinks and node.op.is_extremum

    def _parts(self, region: Region, choice: Expr) -> list[Region]:
        parts = []
        for condition, replacements in self._options(choice):
            conditions = (*region.conditions, condition)
            sample = region.sample
            # A small point that meets one more condition is still small.
            if sample is None or not _meets(condition, sample):
                outcome = find(all_of(self._given, *conditions))
                if outcome.proved:
                    continue
                sample = outcome.witness
            parts.append(Region(conditions, self._simplify.replacing(region.formula, replacements), sample))
        return [replace(parts[0], conditions=region.conditions)] if len(parts) == 1 else parts

    def _options(self, choice: Expr) -> Iterator[tuple[Expr, dict[Expr, Expr]]]:
        if choice.op is Op.ITE:
            test = choice.args[0]
            opposite = self._simplify(apply(Op.NOT, test))
            yield test, {opposite: FALSE, test: TRUE}
            yield opposite, {opposite: TRUE, test: FALSE}
            return
        beats, ties = (Op.GT, Op.GE) if choice.op is Op.MAX else (Op.LT, Op.LE)
        # A number is a clamp, which comes last and takes no ties.
        args = sorted(choice.args, key=lambda arg: not written_inputs(arg))
        for place, arg in enumerate(args):
            tests = [apply(beats if at < place else ties, arg, other) for at, other in enumerate(args) if at != place]
            yield self._simplify(all_of(*tests)), {choice: arg}


def _is_too_tangled(formula: Expr) -> bool:
    """Whether it is very large, or its tests read the results of tests to a depth that nobody could follow."""
    depths: dict[Expr, int] = {}
    for node in postorder(formula):
        tested = node.args[:1] if node.op is Op.ITE else node.args if node.op.is_extremum else ()
        depths[node] = max((depths[arg] + (arg in tested) for arg in node.args), default=0)
    return len(depths) > MAX_SPLIT_SIZE or depths[formula] > MAX_TEST_DEPTH


def _meets(condition: Expr, point: Point) -> bool:
    return written_inputs(condition).keys() <= point.keys() and met_at(condition, point)
