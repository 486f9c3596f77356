"""Checks the names that a design question is about, and says what is wrong with them."""

from __future__ import annotations

from dataclasses import replace

from checker.derive.settings import declared
from checker.derive.subject import Subject
from checker.design.declarations import Role
from checker.design.errors import SpecproofError
from checker.prover.portfolio import find, is_unsat
from checker.terms.definedness import defined
from checker.terms.domain import Domain, Number
from checker.terms.expr import Expr, Op, all_of, apply
from checker.terms.facts import Sort, inputs_of, sort_of
from checker.terms.walk import substitute, written_inputs

_FAR = 2**128


def require_number(subject: Subject, flag: str) -> None:
    if (sort := sort_of(subject.value)) is not Sort.NUMBER:
        what = "true or false" if sort is Sort.BOOL else "a word"
        raise SpecproofError(f"{flag}: {subject.name} is {what}, not a number")


def require_value(subject: Subject, flag: str) -> Expr:
    """The condition that the inputs are allowed and the name has a value, with the set inputs put in."""
    given = all_of(subject.allowed, defined(substitute(subject.value, subject.settings)))
    if is_unsat(given):
        which = "with these --set values" if subject.settings else "for any allowed input"
        raise SpecproofError(f"{flag}: {subject.name} has no value {which}")
    return given


def varied_input(subject: Subject, spelling: str, flag: str, *, ordered: bool = True) -> Expr:
    """The input that a question moves. If it must be `ordered`, it is a number."""
    flag = f"{flag} {spelling}"
    name = declared(subject.model.design, spelling, flag)
    if name.role is Role.QUANTITY:
        raise SpecproofError(f"{flag}: {name.name} is a quantity, and only inputs and constants can be varied")
    if name.domain is None:
        raise SpecproofError(f"{flag}: {name.name} is a constant; give it a range, as in --over {name.name}=16..256")
    if name.name in subject.settings:
        raise SpecproofError(f"{flag}: --set has given {name.name} a value")
    if ordered and isinstance(name.domain.smallest, str | bool):
        raise SpecproofError(f"{flag}: {name.name} is not a number")
    if name.name in subject.ranged_constants and name.name not in written_inputs(subject.value) and subject.source:
        advice = "pass it in the entry's `call` or `given`"
        raise SpecproofError(f"{flag}: {subject.source} does not take {name.name} from the rule file; {advice}")
    return subject.model.inputs[name.name]


def closed_domain(unknown: Expr, given: Expr, flag: str) -> Domain:
    """The input's domain, with each open end where `given` puts it."""
    name, domain = unknown.data
    if not domain.is_range:
        return Domain(values=domain.values)
    ends: dict[str, Number] = {}
    for end, word, op, sign in (("low", "lower", Op.LT, -1), ("high", "upper", Op.GT, 1)):
        if getattr(domain, end) is not None:
            continue
        far = max(_FAR, 2 * abs(domain.smallest))
        if name not in inputs_of(given) or not is_unsat(all_of(given, apply(op, unknown, sign * far))):
            advice = f"give it a range, as in --over {name}=1..4096"
            raise SpecproofError(f"{flag} {name}: {name} has no {word} end; {advice}")
        reached, limit = -far, far
        while limit - reached > 1:
            middle = (reached + limit) // 2
            is_beyond = find(all_of(given, apply(op, unknown, sign * middle))).proved
            reached, limit = (reached, middle) if is_beyond else (middle, limit)
        ends[end] = sign * limit
    closed: Domain = replace(domain, **ends)
    if closed.step and closed.low is not None and closed.high is not None:
        return replace(closed, high=closed.high - (closed.high - closed.low) % closed.step)
    return closed
