"""Match the inputs of two revisions, so that old and new values can be compared on those that both allow."""

from __future__ import annotations

from collections.abc import Iterator

from checker.design.declarations import Name
from checker.design.model import Model
from checker.terms.domain import Domain
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply
from checker.terms.facts import inputs_of
from checker.terms.walk import substitute


class CommonInputs:
    """Restates the old design's expressions over the new one's inputs.

    `allowed` is what both allow. `changed` has each new name whose values are not those of its old self.
    """

    def __init__(self, old: Model, new: Model) -> None:
        self._values: dict[str, Expr] = {}
        self._done: dict[Expr, Expr] = {}
        self._old_only, self._new_only = set(old.inputs), set(new.inputs)
        self.changed: list[tuple[Name, Name]] = []
        limits, pinned = [], []
        for before, now in _namesakes(old, new):
            value = new.value(now.name)
            if value is None or (before.domain is None and (now.domain is None or not old.value(before.name))):
                continue
            value = converted(value, now, before)
            self._old_only.discard(before.name)
            self._new_only.discard(now.name)
            if before.domain is None:
                pinned.append((value, old.value(before.name) or value))
            elif before.domain == now.domain and value is new.inputs[now.name]:
                self._values.update({} if before.name == now.name else {before.name: value})
                continue
            else:
                self._values[before.name] = value
                limits.append(_within(value, before.domain, now.domain))
            self.changed.append((before, now))
        limits += [apply(Op.EQ, value, self.restated(fixed)) for value, fixed in pinned]
        both = all_of(*limits)
        self.allowed = FALSE if both is FALSE else all_of(new.allowed, both, self.restated(old.allowed))

    def restated(self, old_expr: Expr) -> Expr:
        return substitute(old_expr, self._values, self._done) if self._values else old_expr

    def unmatched(self, old_value: Expr, new_value: Expr) -> tuple[list[str], list[str]]:
        """The inputs of each value that the other revision does not declare."""
        if not self._old_only and not self._new_only:
            return [], []
        return sorted(self._old_only & {*inputs_of(old_value)}), sorted(self._new_only & {*inputs_of(new_value)})


def converted(value: Expr, source: Name, target: Name) -> Expr:
    """A bare number in one name's unit, in the other's. A unit on one side only says what the number always meant."""
    if source.unit and target.unit and source.unit.dimension == target.unit.dimension:
        factor = source.unit.scale / target.unit.scale
        return value if factor == 1 else value * factor
    return value


def _namesakes(old: Model, new: Model) -> Iterator[tuple[Name, Name]]:
    """A name that was changed is known by the `aka` that keeps its old spelling."""
    aliases = {aka: it for it in new.design.names.values() if it.name not in old.design.names for aka in it.aka}
    for before in old.design.names.values():
        if now := new.design.names.get(before.name) or aliases.get(before.name):
            yield before, now


def _within(value: Expr, domain: Domain, own: Domain | None) -> Expr:
    if own and isinstance(own.smallest, str) != isinstance(domain.smallest, str):
        return FALSE
    if domain.values is not None:
        return any_of(*(apply(Op.EQ, value, it) for it in domain.values))
    return all_of(
        TRUE if domain.low is None else apply(Op.GE, value, domain.low),
        TRUE if domain.high is None else apply(Op.LE, value, domain.high),
        TRUE if domain.step is None else apply(Op.EQ, apply(Op.MOD, value - (domain.low or 0), domain.step), 0),
    )
