"""Solves a condition for one input, as bounds in the other inputs or as ranges of numbers."""

from __future__ import annotations

from dataclasses import dataclass

from checker.derive.conditions import Shortener, chained, conjuncts
from checker.derive.intervals import Runs, condition_of, runs_of
from checker.derive.isolate import CannotIsolate, Isolator
from checker.derive.physical import with_units
from checker.derive.settings import declared, parse_condition
from checker.derive.steps import Working
from checker.derive.subject import Subject
from checker.design.declarations import Design
from checker.design.errors import SpecproofError
from checker.prover.portfolio import prove, surely
from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.domain import Scalar
from checker.terms.expr import FALSE, Expr, Op, all_of, apply, negate
from checker.terms.facts import Sort, inputs_of, sort_of
from checker.terms.printing.text import show_number
from checker.terms.walk import substitute, written_inputs


@dataclass(frozen=True)
class Solution:
    """Among allowed inputs, `where` holds exactly if `answer` does, unless `doubt` says how far that is known.

    `spans` has the first and last value of each unbroken run, if the answer is one in numbers.
    """

    unknown: str
    where: Expr
    answer: Expr
    spans: tuple[tuple[Scalar, Scalar | None], ...] | None = None
    doubt: str = ""


def solve(subject: Subject, spelling: str, text: str) -> Solution:
    unknown, where = _unknown(subject, spelling), condition_in(subject, text)
    name = unknown.data.name
    condition = substitute(where, subject.settings)
    if name not in written_inputs(condition):
        raise SpecproofError(f"cannot solve for {name}: `{text}` does not depend on it")
    working = Working(subject, where)
    simple = working.closed(where)
    if set(written_inputs(simple)) <= {name}:
        own_limits = [it for it in conjuncts(subject.allowed) if set(inputs_of(it)) <= {name}]
        others = {it: each.smallest for it, each in written_inputs(condition, *own_limits).items() if it != name}
        exact = surely(apply(Op.EQ, is_met(condition), is_met(simple)), subject.allowed)
        if (exact or not others) and (runs := runs_of(substitute(all_of(*own_limits, condition), others), unknown)):
            return _from_runs(runs, unknown, where, subject.model.design)
    try:
        answer = working.simplify(Isolator(working.simplify, name, subject.allowed)(simple))
    except CannotIsolate as reason:
        raise SpecproofError(f"cannot solve `{text}` for {name}: {reason}") from None
    given = all_of(subject.allowed, defined(condition))
    answer = working.simplify(all_of(*Shortener(working.simplify, given)(answer)))
    if surely(negate(answer), given):
        answer = FALSE
    shown = chained(answer) if working.is_physical else with_units(chained(answer), subject.model.design)
    return Solution(name, where, shown, doubt=_doubt(condition, answer, given, f"`{text}` for {name}"))


def _unknown(subject: Subject, spelling: str) -> Expr:
    name = declared(subject.model.design, spelling, f"--solve {spelling}")
    if name.domain is None:
        raise SpecproofError(f"cannot solve for {name.name}: it is a {name.role}, and --solve takes an input")
    if name.name in subject.settings:
        raise SpecproofError(f"cannot solve for {name.name}: --set has given it a value")
    return subject.model.inputs[name.name]


def condition_in(subject: Subject, text: str) -> Expr:
    """What `--where` says, over the inputs."""
    where = subject.resolve(parse_condition(text, subject.model.design))
    if sort_of(where) is not Sort.BOOL:
        raise SpecproofError(f"--where `{text}` is no condition; write one such as `{subject.name} <= 100`")
    return where


def _from_runs(runs: Runs, unknown: Expr, where: Expr, design: Design) -> Solution:
    name = unknown.data.name
    doubt = "" if runs.until is None else f"It covers {name} up to {show_number(runs.until)} only."
    return Solution(name, where, with_units(condition_of(runs, unknown), design), runs.spans, doubt)


def _doubt(condition: Expr, answer: Expr, given: Expr, question: str) -> str:
    outcome = prove(apply(Op.EQ, condition, is_met(answer)), given)
    if outcome.proved:
        return ""
    if not outcome.points:
        raise SpecproofError(f"cannot solve {question}: the prover does not confirm the answer; set more inputs")
    return f"It agrees with the condition at {outcome.points} points, but is not proved."
