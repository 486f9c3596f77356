"""A tactic that asks Z3. Its budget counts steps and never time, so an answer does not depend on the machine's load."""

import time
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from checker.prover.program import compiled, ordered_variables
from checker.prover.smt_text import Script, is_nonlinear
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict
from checker.terms.domain import Point, Scalar, tidy
from checker.terms.normal.term import Sort, Term, TermKind
from checker.terms.work import spend

WATCHDOG_SECONDS = 60
_START_COST = 8_000


class SolverStuck(Exception):
    """Z3 ran far past its budget. The run ends, since any verdict would depend on the clock."""


def solve(
    goal: Term, budget: int, is_opaque: Callable[[Term], bool] = lambda node: False, *, linear: bool = False
) -> Outcome:
    import z3

    script = Script(goal, is_opaque, linear=linear)
    # Z3's default strategies switch on timers, and a shared context remembers earlier queries.
    solver = z3.SimpleSolver(ctx=z3.Context())
    if (model := checked(solver, script.text, budget)) is None or model is False:
        return UNKNOWN if model is None else PROVED
    point = _point(model, goal, script)
    return Outcome(Verdict.REFUTED, point) if compiled(goal)(point) else UNKNOWN


def checked(solver: Any, text: str, budget: int) -> Any:
    """A model of the SMT-LIB text, False if it has none, or None if the budget did not settle that."""
    import z3

    solver.set("rlimit", budget, "timeout", 1000 * WATCHDOG_SECONDS, "ctrl_c", False)
    solver.from_string(text)
    started = time.monotonic()
    answer = solver.check()
    spend(_START_COST + len(text) + solver.statistics().get_key_value("rlimit count") // 2)
    if answer != z3.unknown:
        return answer == z3.sat and solver.model()
    if time.monotonic() - started >= WATCHDOG_SECONDS:
        raise SolverStuck(f"the solver gave no answer in {WATCHDOG_SECONDS} s")
    return None


def shared_subterms(goal: Term) -> set[Term]:
    """Nonlinear atoms that the goal uses more than once: often both sides of a comparison have them."""
    uses = Counter(arg for node in compiled(goal).nodes for arg in node.args)
    hard: set[Term] = set()
    for node in compiled(goal).nodes:
        if is_nonlinear(node) or not hard.isdisjoint(node.args):
            hard.add(node)
    atoms = (node for node in hard if node.sort is Sort.NUMBER and node.kind not in (TermKind.SUM, TermKind.PRODUCT))
    return {node for node in atoms if uses[node] > 1}


def _point(model: Any, goal: Term, script: Script) -> Point:
    found = {declared.name(): model[declared] for declared in model.decls()}
    texts = list(script.texts)
    return {each.data.name: _value(found.get(script.names[each]), each, texts) for each in ordered_variables(goal)}


def _value(found: Any, each: Term, texts: list[str]) -> Scalar:
    import z3

    if found is None:
        return each.data.domain.smallest  # type: ignore[no-any-return]
    if each.sort is Sort.BOOL:
        return bool(z3.is_true(found))
    number = tidy(Fraction((found.approx(20) if z3.is_algebraic_value(found) else found).as_string()))
    value = texts[int(number)] if each.sort is Sort.TEXT else number
    return value if value in each.data.domain else each.data.domain.smallest
