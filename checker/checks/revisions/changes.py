"""Prove one value unchanged, or report where it changed. What only inherits a change is listed under it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from operator import itemgetter

from checker.checks.code.failures import casualties
from checker.checks.code.faults import Allowance, Fault
from checker.checks.code.unread import unread_value
from checker.checks.evidence import side, undecided
from checker.checks.mismatch import Source, mismatch
from checker.checks.paths import line_that_ran
from checker.checks.provenance import Provenance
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
from checker.terms.evaluate import Evaluator, value_at
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply
from checker.terms.location import Location


@dataclass(frozen=True)
class _Pair:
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
    exact: _Pair | None = None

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
        self._faults: list[Fault] = []
        self._failures: dict[Location, list[tuple[int, Finding]]] = {}
        self._rewriters: dict[Hashable, tuple[Allowance, Allowance]] = {}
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
            pair = self._pair(name, before, now)
            if before.ieee or now.ieee:
                pair = replace(self._pair(name, before.ieee or before, now.ieee or now), exact=pair)
            outcome = self._decide(pair)
        at = now.claims[name].at if name in now.claims else now.unread[name].at
        place = at if at.path == now.entry.file else Location(now.entry.file, 1)
        conditions = [it.entry.when.text for it in (now, before) if it.entry.when]
        against = self._revision.place(Location(before.entry.file, 1)).path
        row = Check(name, place, against, outcome.verdict, " and ".join(dict.fromkeys(conditions)), outcome.points)
        earlier = [replace(it, at=self._revision.place(it.at)) for it in before.assumes if it not in now.assumes]
        self._report.checks.append(replace(row, assumes=tuple(sorted({*now.assumes, *earlier}))))

    def close(self) -> None:
        for fault in self._faults:
            self._report.findings.append(replace(fault.finding, affects=tuple(dict.fromkeys(fault.heirs))))
        for ranked in self._failures.values():
            first, *others = (finding for _, finding in sorted(ranked, key=itemgetter(0)))
            affects = dict.fromkeys(it.subject for it in others if it.subject != first.subject)
            self._report.findings.append(replace(first, affects=tuple(affects)))

    def _pair(self, name: str, before: Reading, now: Reading) -> _Pair:
        restated = self._inputs.restated
        old = converted(restated(before.claims[name].value), self._old.design.names[name], self._new.design.names[name])
        given = all_of(self._inputs.allowed, now.applies, restated(before.applies))
        had_value, has_value = restated(defined(before.values[name])), defined(now.values[name])
        return _Pair(name, before, now, old, now.claims[name].value, had_value, has_value, given)

    def _decide(self, pair: _Pair) -> Outcome:
        name, at, since = pair.name, pair.now.claims[pair.name].at, self._revision.name
        if is_unsat(all_of(pair.given, any_of(pair.had_value, pair.has_value))):
            message = f"`{name}` was not compared: no input that both revisions allow gives it a value"
            return self._unchecked(Finding(Kind.UNCHECKED, Severity.ERROR, name, message, (Side("code", at),)))
        gone, added = self._inputs.unmatched(pair.old, pair.new)
        if gone and added:
            message = (
                f"`{name}` was not compared: it rested on {', '.join(gone)} at {since}, and now on {', '.join(added)}"
            )
            hint = f"If an input was renamed, keep its old name beside it: `aka: [{gone[0]}]`."
            return self._unchecked(
                Finding(Kind.UNCHECKED, Severity.ERROR, name, message, (Side("code", at),), hint=hint)
            )
        values = self._same_value(pair)
        extent = prove(apply(Op.EQ, pair.has_value, pair.had_value), pair.given)
        if pair.exact and values.verdict is Verdict.UNKNOWN and self._same_value(pair.exact).proved:
            values = Outcome(Verdict.TESTED)
        blame = self._blame_in_floats if pair.exact else self._blame
        reported = values.witness is not None and blame(pair, values.witness)
        if extent.witness is not None and not reported:
            self._blame_failure(pair, extent.witness)
        outcome = weakest(values, extent)
        if outcome.verdict is Verdict.UNKNOWN:
            self._unchecked(undecided(name, at, f"whether `{name}` has changed since {since}", Severity.ERROR))
        return outcome

    def _same_value(self, pair: _Pair) -> Outcome:
        for fault in self._faults:
            if fault.at_witness.get(all_of(pair.both, apply(Op.NE, pair.new, pair.old))):
                return Outcome(Verdict.REFUTED, fault.finding.witness)
        key = id(pair.before), id(pair.now)
        if key not in self._lemmas:
            self._lemmas[key] = Lemmas(all_of(pair.given, pair.now.returns, self._inputs.restated(pair.before.returns)))
        outcome = prove(apply(Op.EQ, self._lemmas[key].restated(pair.new), pair.old), pair.both)
        if outcome.proved and all(it.claims[pair.name].assigned is TRUE for it in (pair.before, pair.now)):
            self._lemmas[key].learn(pair.new, pair.old)
        return outcome

    def _unchecked(self, finding: Finding) -> Outcome:
        self._report.findings.append(finding)
        return UNKNOWN

    def _blame_in_floats(self, pair: _Pair, witness: Point) -> bool:
        """A change of formula is the plainer cause. Failing that, it is the rounding of one side."""
        exact = pair.exact or pair
        unrounded = all_of(pair.both, apply(Op.EQ, pair.new, exact.new), apply(Op.EQ, pair.old, exact.old))
        exact = replace(exact, given=unrounded)
        if (plain := prove(apply(Op.EQ, exact.new, exact.old), exact.both).witness) is not None:
            return self._blame(exact, plain)
        name, model, since = pair.name, self._new, self._revision.name
        point = complete(model, witness, pair.new, pair.old, pair.both)
        now_at, was_at = pair.now.claims[name].at, pair.before.claims[name].at
        is_new, was = find_slip(pair.new, point), find_slip(pair.old, point)
        slip = is_new or was
        lines, cause, hint = explained(model, slip, point, now_at) if slip else ([], "", "")
        for fault in self._faults:
            if cause and fault.finding.cause.endswith(cause):
                fault.heirs += [] if fault.name == name else [name]
                return False
        got, had = (format_value(value_at(it, point), model.design.names[name]) for it in (pair.new, pair.old))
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
        everywhere = complete(model, point, *model.inputs.values())
        provenance = Provenance(pair.new, finding.sides[0].at, model.rule_files)
        self._faults.append(Fault(name, pair.now, pair.new, pair.old, finding, Evaluator(everywhere), provenance))
        return True

    def _blame(self, pair: _Pair, witness: Point) -> bool:
        """Report the change, unless the changes that are reported already explain it."""
        aim = pair.old
        if causes := tuple(fault for fault in self._faults if fault.reaches(pair.name, pair.now)):
            undo, redo = self._allowances(pair, causes)
            undone, aim = undo.mended_code(pair.new), redo.mended_code(pair.old)
            excuses = [apply(Op.EQ, *it) for it in ((pair.new, pair.old), (undone, pair.old), (pair.new, aim))]
            own = prove(any_of(*(all_of(defined(it), it) for it in excuses)), pair.both)
            if own.witness is None:
                for fault in causes:
                    fault.heirs += [] if fault.name == pair.name else [pair.name]
                return False
            witness = own.witness
        label, was_at = f"code at {self._revision.name}", pair.before.claims[pair.name].at
        at = line_that_ran(pair.new, witness, self._new.rule_files) or pair.now.claims[pair.name].at
        actual, expected = Source("code", at, pair.new), Source(label, was_at, pair.old)
        finding = mismatch(self._new, pair.name, actual, expected, witness, pair.both, aim=aim)
        *ours, theirs = finding.sides
        theirs = replace(
            self._revision.side(label, was_at), formula=theirs.formula, mathml=theirs.mathml, value=theirs.value
        )
        finding = replace(finding, sides=(*ours, theirs))
        point = complete(self._new, finding.witness or {}, *self._new.inputs.values())
        provenance = Provenance(pair.new, finding.sides[0].at, self._new.rule_files)
        self._faults.append(Fault(pair.name, pair.now, pair.new, pair.old, finding, Evaluator(point), provenance))
        return True

    def _allowances(self, pair: _Pair, causes: tuple[Fault, ...]) -> tuple[Allowance, Allowance]:
        """One takes the changes out of new code. The other puts them into old code, unless the value repeats them."""
        repeated = tuple(fault for fault in causes if fault.provenance.is_repeated_in(pair.new))
        key = id(pair.now), causes, repeated
        if key not in self._rewriters:
            swapped = [replace(it, wrong=it.right, right=it.wrong) for it in causes if it not in repeated]
            undo, redo = (Allowance(self._new, faults, (), pair.now) for faults in (causes, swapped))
            self._rewriters[key] = undo, redo
        return self._rewriters[key]

    def _blame_failure(self, pair: _Pair, witness: Point) -> None:
        """One side has a value and the other has none. All that one line stops is one finding."""
        name, since = pair.name, self._revision.name
        point = complete(self._new, witness, pair.new, pair.old, pair.has_value, pair.had_value, pair.given)
        fails_now = not value_at(pair.has_value, point)
        model, reading = (self._new, pair.now) if fails_now else (self._old, pair.before)
        failure = self._failure(reading, name, point, restate=not fails_now)
        at, reason = failure.at, failure.reason
        value = format_value(value_at(pair.old if fails_now else pair.new, point), self._new.design.names[name])
        if fails_now:
            message = f"`{name}` was {value} at {since}, but now has no value"
            sides = (Side("code", at), self._revision.side(f"code at {since}", pair.before.claims[name].at))
        else:
            message = f"`{name}` had no value at {since}, but now is {value}"
            ours = side(self._new, "code", pair.now.claims[name].at, pair.new, name=name, point=point)
            sides = (ours, self._revision.side(f"code at {since}", at))
        cause = f"the code {'' if fails_now else f'at {since} '}{reason}"
        finding = Finding(Kind.MISMATCH, Severity.ERROR, name, message, sides, cause=cause, witness=point)
        rank = casualties(model, reading, failure).index(name)
        self._failures.setdefault(sides[not fails_now].at, []).append((rank, finding))

    def _failure(self, reading: Reading, name: str, point: Point, *, restate: bool) -> Failure:
        for failure in reading.failures:
            if value_at(self._inputs.restated(failure.condition) if restate else failure.condition, point):
                return failure
        return Failure(
            TRUE, reading.claims[name].at, f"does not assign `{reading.entry.gives[name].text}` for this input"
        )
