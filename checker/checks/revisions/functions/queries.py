"""Tell which queries of one side, the unread calls that get nothing computed, bring something new into a formula.

    old: return rows * width            new: return rows * width * group.size()

A witness may give such a call a result. That is not so if it may only stand for what the other side spells out, as
`shape.rank()` may for `len(shape)`, or `dtype.size()` for 4.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product
from random import Random
from typing import Any

from checker.checks.revisions.functions.domains import SymbolUsage
from checker.checks.revisions.functions.matching import Matching, Shared
from checker.readers.code.behaviour.result import Effect
from checker.terms.domain import Domain, Scalar
from checker.terms.evaluate import Evaluator
from checker.terms.expr import Expr, Op
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import operands, postorder, written_inputs
from checker.terms.work import Allowance

MAX_QUERIES = 2  # in one output
POINTS = 12
QUERY_WORK = 1_000_000


def mark_queries(matching: Matching, outputs: Sequence[Sequence[Effect]]) -> None:
    earlier = {(it.path, it.channel): it for it in outputs[0] if not it.is_text}
    pairs = [
        (old.value, it.value) for it in outputs[1] if (old := earlier.get((it.path, it.channel))) and not it.is_text
    ]
    work = Allowance(QUERY_WORK)
    for plain, asking in (*pairs, *(it[::-1] for it in pairs)):
        lone = matching.unknown_in(asking)
        if not (0 < len(lone) <= MAX_QUERIES and all(it.symbol.is_query for it in lone)):
            continue
        # A constant that is gone may have moved into the query, as 8 does in `2 * dtype.size()`.
        keeps_all = written_inputs(plain).keys() <= written_inputs(asking).keys() and _constants(plain) <= _constants(
            asking
        )
        if (
            keeps_all
            and _ask_of_no_number(matching, lone)
            and work.attempt(partial(_add, matching, plain, asking, lone), False)
        ):
            for it in lone:
                it.is_switch = True


def _constants(value: Expr) -> set[Scalar]:
    return {it.data for it in postorder(value, children=operands) if it.op is Op.LITERAL} - {0, 1}


def _ask_of_no_number(matching: Matching, queries: Sequence[Shared]) -> bool:
    """An object that was made from a number may compute with it."""
    found = list(queries)
    for it in found:
        found += [one for name in written_inputs(*it.operands) if (one := matching.shared[name]) not in found]
    return not any(it.usage.is_number for it in found[len(queries) :])


def _add(matching: Matching, plain: Expr, asking: Expr, queries: Sequence[Shared]) -> bool:
    """Whether the values differ at some point, whichever parts of the plain one the queries stand for."""
    random, inputs, names = Random(0), written_inputs(asking), [it.node.data.name for it in queries]
    points = [
        {name: _drawn(it, matching.shared[name].usage, random) for name, it in inputs.items()} for _ in range(POINTS)
    ]
    samples = [(it, at) for it in points if (at := Evaluator(it)).get(plain) is not None]
    nodes = (it for it in postorder(plain, children=operands) if sort_of(it) is not Sort.TEXT)
    nodes = (it for it in nodes if len(queries) == 1 or not it.args)  # All pairs of parts would be too many.
    parts = dict.fromkeys(tuple(at.get(it) for _, at in samples) for it in nodes)

    def may_stand_for(choice: Sequence[Sequence[Any]]) -> bool:
        results = (dict(zip(names, it, strict=True)) for it in zip(*choice, strict=True))
        tried = [(point | it, at) for (point, at), it in zip(samples, results, strict=True) if None not in it.values()]
        return bool(tried) and all(Evaluator(point).get(asking) == at.get(plain) for point, at in tried)

    return bool(samples) and not any(map(may_stand_for, product(parts, repeat=len(queries))))


def _drawn(domain: Domain, usage: SymbolUsage, random: Random) -> Scalar:
    tested = [it for it in sorted(usage.tested) if it in domain and random.randrange(2)]
    return random.choice(domain.values or tested or [it for it in range(2, 12) if it in domain] or [domain.smallest])
