"""`jump`: a discontinuity above 10% that no rule asked about or declared.

One more byte or row that doubles a cost is often a wrong branch, and otherwise a fact that the design should state.
"""

from checker.checks.evidence import plot
from checker.checks.jumps import explanation
from checker.checks.jumps.exemptions import and_what_they_feed
from checker.checks.jumps.first_jumps import FirstJump, FirstJumps
from checker.checks.origins import origin, without_repeats
from checker.design.declarations import Role
from checker.design.findings import Finding, Kind, Report, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete, unit_of
from checker.discontinuities.branches import Branch
from checker.discontinuities.conversions import is_number
from checker.discontinuities.crossings import Crossings
from checker.discontinuities.search import jump_at
from checker.terms.conditions import plainly_equal
from checker.terms.expr import Expr
from checker.terms.walk import operands, postorder


def check_unasked_jumps(model: Model) -> Report:
    crossings = Crossings(model)
    finder = FirstJumps(crossings)
    finder.search(model, [name for name in model.graph.order if model.design.names[name].role is Role.QUANTITY])
    for reading in model.readings:
        if differing := [name for name, value in reading.values.items() if _differs(value, model.value(name))]:
            numbers = sorted(and_what_they_feed(model, *differing), key=model.graph.position.__getitem__)
            finder.search(model.scope_of(reading), numbers)
    return Report([*(_finding(crossings, first) for first in finder.found), *finder.unchecked.values()])


def _differs(value: Expr, stated: Expr | None) -> bool:
    return stated is None or not plainly_equal(value, stated)


def _finding(crossings: Crossings, first: FirstJump) -> Finding:
    model, name, jump = crossings.model, first.name, first.jump
    declared = model.design.names[name]
    unit, along = unit_of(declared), jump.crossing.name
    branches = explanation.branch_sides(model, first.branches)
    own = origin(model, first.scope, name, jump.point, jump.next_point)
    curves = {name: first.value}
    return Finding(
        Kind.JUMP,
        Severity.WARNING,
        name,
        f"`{name}` jumps {explanation.extent(jump, declared)} along {', '.join(first.inputs)}",
        without_repeats(*branches, *own, Side("quantity", declared.at), *_same_in_code(crossings, first)),
        cause=explanation.cause(model, jump, first.branches, declared),
        hint=_hint(crossings, first, branches),
        witness=jump.point,
        witness_next=jump.next_point,
        affects=_affected(model, first),
        plot=plot(model, f"{name} ({unit})" if unit else name, curves, jump.point, along, jump.next_point[along]),
    )


def _hint(crossings: Crossings, first: FirstJump, branches: list[Side]) -> str:
    model, name, jump = crossings.model, first.name, first.jump
    stated = model.value(name) if model.design.names[name].formula else None
    if stated and not jump_at(crossings, stated, jump.crossing, complete(model, jump.pair, stated)).size:
        return f"The formula of `{name}` has no jump here, so look at the code's branch first."
    boundary = branches[0].formula if branches else "CONDITION"
    return f"If this is intended, declare it in a rule with `of: {name}` and `jumps_at: {boundary}`."


def _same_in_code(crossings: Crossings, first: FirstJump) -> list[Side]:
    """The branches by which code makes the jump that a formula makes."""
    model, seen = crossings.model, first.jump
    names = [first.name, *model.graph.affects(first.name)]
    found: list[Branch] = []
    for reading in model.readings:
        if value := next((reading.values[name] for name in names if name in reading.values), None):
            jump = jump_at(crossings, value, seen.crossing, complete(model, seen.pair, value))
            found += jump.branches if jump.size else ()
    lines = {branch.at for branch in seen.branches}
    return explanation.branch_sides(model, [branch for branch in found if branch.at not in lines])


def _affected(model: Model, first: FirstJump) -> tuple[str, ...]:
    """What the formulas feed, and what the same code computes under the same branches."""
    given = {name: value for reading in model.readings for name, value in reading.values.items()}
    moved = {branch.test for branch in first.branches}
    for node in postorder(*given.values(), children=operands):
        if not moved.isdisjoint(operands(node)):
            moved.add(node)
    sharing = [name for name, value in given.items() if value in moved and is_number(value)]
    names = and_what_they_feed(model, first.name, *sharing) - {first.name}
    return tuple(sorted(names, key=model.graph.position.__getitem__))
