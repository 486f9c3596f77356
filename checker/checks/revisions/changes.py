"""Prove each value unchanged since a revision, or report how it changed.

The comparison engine compares the values and groups inherited changes. This module adds what only `diff` needs: changes
in the rounding of floats, and inputs at which only one revision has a value.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from operator import itemgetter

from checker.checks.code.against_formulas import output_of
from checker.checks.code.failures import values_lost
from checker.checks.code.unread import unread_value
from checker.checks.compare.pair import Expected, Pair
from checker.checks.evidence import side, undecided
from checker.checks.revisions.against_revision import AgainstRevision
from checker.checks.revisions.inputs import CommonInputs, converted
from checker.checks.revisions.revision import Revision
from checker.checks.rounding import explained, find_slip
from checker.design.claims import Failure, Reading
from checker.design.findings import Check, Finding, Kind, Report, Severity, Side
from checker.design.lemmas import Lemmas
from checker.design.model import Model
from checker.design.witness import complete, format_value
from checker.prover.portfolio import is_unsat, prove
from checker.prover.verdict import UNKNOWN, Outcome, Verdict, weakest
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply
from checker.terms.location import Location


@dataclass(frozen=True)
class _Versions:
    """One name's value then and now, both over the new inputs, with the conditions under which each has one.

    Where floats may round, the values are those in floats, and `exact` has the others.
    """

    name: str
    before: Reading
    now: Reading
    old: Expr
    new: Expr
    had_value: Expr
    has_value: Expr
    given: Expr
    exact: _Versions | None = None

    @property
    def both(self) -> Expr:
        return all_of(self.given, self.had_value, self.has_value)


class Changes:
    """Call `compare` on each value before those that are computed from it, and then `close`."""

    def __init__(self, revision: Revision, old: Model, new: Model, inputs: CommonInputs, report: Report) -> None:
        self._revision = revision
        self._old = old
        self._new = new
        self._inputs = inputs
        self._report = report
        self._comparer = AgainstRevision(new, revision)
        self._failures: dict[Location, list[tuple[int, Finding]]] = {}
        self._lemmas: dict[tuple[int, int], Lemmas] = {}

    def compare(self, name: str, before: Reading, now: Reading) -> None:
        if name in now.unread:
            outcome = self._unchecked(unread_value(name, now))
        elif name in before.unread:
            unread = unread_value(name, before)
            sides = tuple(self._revision.side(it.label, it.at) for it in unread.sides)
            outcome = self._unchecked(
                replace(unread, message=f"at {self._revision.name}, {unread.message}", sides=sides)
            )
        else:
            value = self._versions(name, before, now)
            if before.ieee or now.ieee:
                value = replace(self._versions(name, before.ieee or before, now.ieee or now), exact=value)
            outcome = self._decide(value)
        at = now.claims[name].at if name in now.claims else now.unread[name].at
        place = at if at.path == now.entry.file else Location(now.entry.file, 1)
        conditions = [it.entry.when.text for it in (now, before) if it.entry.when]
        against = self._revision.place(Location(before.entry.file, 1)).path
        row = Check(name, place, against, outcome.verdict, " and ".join(dict.fromkeys(conditions)), outcome.points)
        earlier = [replace(it, at=self._revision.place(it.at)) for it in before.assumes if it not in now.assumes]
        self._report.checks.append(replace(row, assumes=tuple(sorted({*now.assumes, *earlier}))))

    def close(self) -> None:
        self._report.findings += self._comparer.findings()
        for ranked in self._failures.values():
            first, *others = (finding for _, finding in sorted(ranked, key=itemgetter(0)))
            affects = dict.fromkeys(it.subject for it in others if it.subject != first.subject)
            self._report.findings.append(replace(first, affects=tuple(affects)))

    def _versions(self, name: str, before: Reading, now: Reading) -> _Versions:
        restated = self._inputs.restated
        old = converted(restated(before.claims[name].value), self._old.design.names[name], self._new.design.names[name])
        given = all_of(self._inputs.allowed, now.applies, restated(before.applies))
        had_value, has_value = restated(defined(before.values[name])), defined(now.values[name])
        return _Versions(name, before, now, old, now.claims[name].value, had_value, has_value, given)

    def _decide(self, value: _Versions) -> Outcome:
        name, at, since = value.name, value.now.claims[value.name].at, self._revision.name
        if is_unsat(all_of(value.given, any_of(value.had_value, value.has_value))):
            message = f"`{name}` was not compared: no input that both revisions allow gives it a value"
            return self._unchecked(Finding(Kind.UNCHECKED, Severity.ERROR, name, message, (Side("code", at),)))
        gone, added = self._inputs.unmatched(value.old, value.new)
        if gone and added:
            message = (
                f"`{name}` was not compared: it rested on {', '.join(gone)} at {since}, and now on {', '.join(added)}"
            )
            hint = f"If an input was renamed, keep its old name beside it: `aka: [{gone[0]}]`."
            return self._unchecked(
                Finding(Kind.UNCHECKED, Severity.ERROR, name, message, (Side("code", at),), hint=hint)
            )
        values = self._same_value(value)
        extent = prove(apply(Op.EQ, value.has_value, value.had_value), value.given)
        if value.exact and values.verdict is Verdict.UNKNOWN and self._same_value(value.exact).proved:
            values = Outcome(Verdict.TESTED)
        blame = self._blame_in_floats if value.exact else self._blame
        reported = values.witness is not None and blame(value, values.witness)
        if extent.witness is not None and not reported:
            self._blame_failure(value, extent.witness)
        outcome = weakest(values, extent)
        if outcome.verdict is Verdict.UNKNOWN:
            self._unchecked(undecided(name, at, f"whether `{name}` has changed since {since}", Severity.ERROR))
        return outcome

    def _same_value(self, value: _Versions) -> Outcome:
        key = id(value.before), id(value.now)
        if key not in self._lemmas:
            self._lemmas[key] = Lemmas(
                all_of(value.given, value.now.returns, self._inputs.restated(value.before.returns))
            )
        actual, expected, region = self._pair(value)
        outcome = self._comparer.compare(actual._replace(value=self._lemmas[key].restated(value.new)), expected, region)
        if outcome.proved and all(it.claims[value.name].assigned is TRUE for it in (value.before, value.now)):
            self._lemmas[key].learn(value.new, value.old)
        return outcome

    def _unchecked(self, finding: Finding) -> Outcome:
        self._report.findings.append(finding)
        return UNKNOWN

    def _blame_in_floats(self, value: _Versions, witness: Point) -> bool:
        """Report a change of formula if there is one, and otherwise the rounding on one side. Returns whether it is
        new.
        """
        exact = value.exact or value
        unrounded = all_of(value.both, apply(Op.EQ, value.new, exact.new), apply(Op.EQ, value.old, exact.old))
        exact = replace(exact, given=unrounded)
        if (plain := prove(apply(Op.EQ, exact.new, exact.old), exact.both).witness) is not None:
            return self._blame(exact, plain)
        name, model, since = value.name, self._new, self._revision.name
        point = complete(model, witness, value.new, value.old, value.both)
        now_at, was_at = value.now.claims[name].at, value.before.claims[name].at
        is_new, was = find_slip(value.new, point), find_slip(value.old, point)
        slip = is_new or was
        lines, cause, hint = explained(model, slip, point, now_at) if slip else ([], "", "")
        for fault in self._comparer.faults:
            if cause and fault.finding.cause.endswith(cause):
                fault.add_heir(name)
                return False
        got, had = (format_value(value_at(it, point), model.design.names[name]) for it in (value.new, value.old))
        ours, theirs = (side(model, "code", now_at, it, name=name) for it in (exact.new, exact.old))
        earlier = self._revision.side(f"code at {since}", was_at)
        finding = Finding(
            Kind.MISMATCH,
            Severity.ERROR,
            name,
            f"`{name}` is {got} in the code, but {had} in the code at {since}",
            (
                *(lines if is_new else ()),
                replace(ours, value=got),
                replace(earlier, formula=theirs.formula, mathml=theirs.mathml, value=had),
            ),
            cause=cause if is_new or not cause else f"at {since}, {cause}",
            hint=hint if is_new else "",
            witness=point,
        )
        self._comparer.record(self._pair(value), finding)
        return True

    def _blame(self, value: _Versions, witness: Point) -> bool:
        return self._comparer.blame(self._pair(value), witness)

    def _pair(self, value: _Versions) -> Pair:
        was = Expected(f"code at {self._revision.name}", value.before.claims[value.name].at, value.old)
        return Pair(output_of(value.now, value.name), was, value.both)

    def _blame_failure(self, value: _Versions, witness: Point) -> None:
        """Report an input at which only one side has a value. All values that one line stops share a finding."""
        name, since = value.name, self._revision.name
        point = complete(self._new, witness, value.new, value.old, value.has_value, value.had_value, value.given)
        fails_now = not value_at(value.has_value, point)
        model, reading = (self._new, value.now) if fails_now else (self._old, value.before)
        failure = self._failure(reading, name, point, restate=not fails_now)
        at, reason = failure.at, failure.reason
        shown = format_value(value_at(value.old if fails_now else value.new, point), self._new.design.names[name])
        if fails_now:
            message = f"`{name}` was {shown} at {since}, but now has no value"
            sides = (Side("code", at), self._revision.side(f"code at {since}", value.before.claims[name].at))
        else:
            message = f"`{name}` had no value at {since}, but now is {shown}"
            ours = side(self._new, "code", value.now.claims[name].at, value.new, name=name, point=point)
            sides = (ours, self._revision.side(f"code at {since}", at))
        cause = f"the code {'' if fails_now else f'at {since} '}{reason}"
        finding = Finding(Kind.MISMATCH, Severity.ERROR, name, message, sides, cause=cause, witness=point)
        rank = values_lost(model, reading, failure).index(name)
        self._failures.setdefault(sides[not fails_now].at, []).append((rank, finding))

    def _failure(self, reading: Reading, name: str, point: Point, *, restate: bool) -> Failure:
        for failure in reading.failures:
            if value_at(self._inputs.restated(failure.condition) if restate else failure.condition, point):
                return failure
        return Failure(
            TRUE, reading.claims[name].at, f"does not assign `{reading.entry.gives[name].text}` for this input"
        )
