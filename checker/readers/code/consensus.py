"""Merge the readings of one entry under several candidates, such as two headers, into what holds under all."""

from collections.abc import Sequence
from dataclasses import replace

from checker.design.claims import Claim, Failure, Reading, Unread
from checker.prover.portfolio import is_proved
from checker.readers.code.candidates import Variant
from checker.terms.definedness import defined
from checker.terms.expr import Expr, Op, all_of, any_of, apply, negate


def consensus(variants: Sequence[Variant], unexplored: Unread | None, allowed: Expr) -> Reading:
    """A value on which the variants differ is unread. On the inputs where they agree, it can still be refuted."""
    exact = _merged(variants, unexplored, allowed)
    if len(variants) == 1 or not any(it.reading.ieee for it in variants):
        return exact
    ieee = _merged([it._replace(reading=it.reading.ieee or it.reading) for it in variants], unexplored, allowed)
    unread = {**ieee.unread, **exact.unread}
    exact, ieee = (
        replace(it, claims={name: claim for name, claim in it.claims.items() if name not in unread}, unread=unread)
        for it in (exact, ieee)
    )
    return replace(exact, ieee=ieee)


def _merged(variants: Sequence[Variant], unexplored: Unread | None, allowed: Expr) -> Reading:
    first, *others = (variant.reading for variant in variants)
    if not others:
        return first
    claims: dict[str, Claim] = {}
    disputed: dict[str, Claim] = {}
    unread = {name: why for it in reversed([first, *others]) for name, why in it.unread.items()}
    for name in first.entry.gives:
        if name in unread:
            if not all(name in variant.reading.unread for variant in variants):
                unread[name] = _choice_that_hides(name, variants) or unread[name]
        elif (why := _deciding_choice(name, variants, all_of(allowed, first.applies)) or unexplored) is None:
            claims[name] = first.claims[name]
        else:
            unread[name] = why
            if unexplored is None:
                agreed = all_of(*(_agree(name, first, other) for other in others))
                disputed[name] = replace(first.claims[name], assigned=all_of(first.claims[name].assigned, agreed))
    return replace(
        first,
        claims=claims,
        unread=unread,
        disputed=disputed,
        failures=() if unexplored else _common_failures(first, others),
        unused_given=tuple(key for key in first.unused_given if all(key in it.unused_given for it in others)),
        assumes=tuple(dict.fromkeys(each for it in (first, *others) for each in it.assumes)),
        warnings=tuple(dict.fromkeys(each for it in (first, *others) for each in it.warnings)),
    )


def _choice_that_hides(name: str, variants: Sequence[Variant]) -> Unread | None:
    """The choice under which the value is read with one option and not with another."""
    return next(why for it, parent, why in variants if (name in it.unread) != (name in variants[parent].reading.unread))


def _deciding_choice(name: str, variants: Sequence[Variant], region: Expr) -> Unread | None:
    """The first choice that is not proved to leave the value as it is."""
    for reading, parent, why in variants[1:]:
        if not is_proved(_agree(name, variants[parent].reading, reading), region):
            return why
    return None


def _agree(name: str, one: Reading, other: Reading) -> Expr:
    """The inputs on which both readings give the same value, or neither gives one."""
    a, b = one.values[name], other.values[name]
    equal = apply(Op.EQ, one.claims[name].value, other.claims[name].value)
    neither = all_of(negate(defined(a)), negate(defined(b)), apply(Op.EQ, one.returns, other.returns))
    return any_of(neither, all_of(defined(a), defined(b), equal))


def _common_failures(first: Reading, others: Sequence[Reading]) -> tuple[Failure, ...]:
    all_fail = all_of(*(negate(other.returns) for other in others))
    return tuple(replace(failure, condition=all_of(failure.condition, all_fail)) for failure in first.failures)
