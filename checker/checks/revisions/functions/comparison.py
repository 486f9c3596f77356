"""Compare two behaviours of one function, and word what differs.

Each pair of outputs is first put to the prover over the variables for proofs. If that fails, a witness is sought over
the variables for witnesses. If neither is found, the function is `unchecked`, and the finding says what is unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from checker.checks.compare.pair import Actual, Expected, Pair
from checker.checks.execution_path import line_that_ran
from checker.checks.revisions.against_revision import AgainstRevision
from checker.checks.revisions.functions.climbing import climb_outputs, worth_climbing
from checker.checks.revisions.functions.conditions import condition_of_change
from checker.checks.revisions.functions.domains import NEW, OLD, Usages
from checker.checks.revisions.functions.edges import at_an_edge
from checker.checks.revisions.functions.evidence import plainer, with_variable_at_fault
from checker.checks.revisions.functions.gaps import gap, may_lack_item
from checker.checks.revisions.functions.notes import MORE_EFFORT, TOO_LARGE, Notes
from checker.checks.revisions.functions.outputs import pair_with_entry, paired_outputs
from checker.checks.revisions.functions.proofs import Proofs, is_hard, is_large
from checker.checks.revisions.functions.renames import Renames
from checker.checks.revisions.functions.samples import SmallInputs, smaller
from checker.checks.revisions.functions.unseen import unseen_differences
from checker.checks.revisions.functions.view import EXACT_IN_FLOATS, PairView
from checker.checks.revisions.revision import Revision
from checker.checks.rounding import explained, find_slip, unrounded
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.witness import complete, format_value
from checker.prover.search import Effort
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict, weakest
from checker.readers.code.behaviour.result import Behaviour, Channel, Effect
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.readers.code.summaries.harness import NO_FILE
from checker.terms.conditions import met_at, plainly_equal
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, apply, negate
from checker.terms.facts import Sort, constant_value, sort_of
from checker.terms.walk import operands, postorder, unwrapped, written_inputs
from checker.terms.work import Allowance

_COMPUTING = frozenset({Op.MUL, Op.DIV, Op.FLOOR_DIV, Op.SUB, Op.CEIL, Op.FLOOR, Op.TRUNC})
_RESULTS = ("result", "result(…)")  # of the function, and of an inner one that it returns
MAX_FAULTS = 4  # in one function. Further outputs that differ are listed under `affects`.
COMPARING_WORK = 2_500_000  # for what is no question to the prover
EDGE_WORK = 1_500_000
CLIMBING_WORK = 3_000_000
WORDING_WORK = 1_500_000
WORK_AFTER_A_CHANGE = 600_000  # for further changes, and again for the notes


class _AgainstOldCode(AgainstRevision):
    def describe(self, pair: Pair, witness: Point, aim: Expr) -> Finding:
        old = pair.expected
        is_its_own = [negate(pair.agree(expected=aim))] * (aim is not old.value)
        point = plainer(witness, all_of(pair.region, negate(pair.agree()), *is_its_own))
        at = line_that_ran(old.value, point, [NO_FILE]) or old.at
        return super().describe(pair._replace(expected=old._replace(at=at)), point, aim)

    def record_plainly(self, pair: Pair, witness: Point) -> None:
        """Add a fault whose finding has the lines and the witness, but no formula and no cause."""
        sides = Side("code", pair.actual.at), self._revision.side(pair.expected.label, pair.expected.at)
        self.record(pair, Finding(Kind.MISMATCH, Severity.ERROR, pair.actual.name, "", sides, witness=witness))


class FunctionReview:
    """`findings` are the changes and doubts, and `notes` what is worth knowing beside them.

    It `rests_on_loops` if a loop that was read as symbols may be why it is not proved.
    """

    def __init__(
        self,
        subject: str,
        sides: Sequence[Behaviour],
        renames: Renames,
        revisions: Sequence[Revision],
        *,
        aligns: bool = False,
    ) -> None:
        self._subject, self._revisions, self._at = subject, revisions, sides[NEW].at
        sides = [it.ieee or it for it in sides]
        usages = Usages(sides, renames)
        self.proof = PairView(sides, usages, revisions, for_proof=True)
        self.view = PairView(sides, usages, revisions, for_proof=False, aligns=aligns)
        self._unseen = next(unseen_differences(sides, self.proof.matching, self.view.matching), "")
        self._paired = paired_outputs(self.view.outputs[OLD], self.view.outputs[NEW], renames)
        pair_with_entry(self._paired, [self.proof, self.view], [it.at for it in sides])
        self._comparer = _AgainstOldCode(self.view.model, revisions[OLD], Effort.HUNT)
        self._proofs = Proofs(self.proof.matching.allowed)
        self._notes = Notes(subject, self.view, revisions, self._at, self._proofs)
        self._samples = SmallInputs(self.view)
        self._work, self._wording = Allowance(COMPARING_WORK), Allowance(WORDING_WORK)
        self._edge_work = Allowance(EDGE_WORK)
        self._has_changed = False
        self._is_searched_in_full = True
        self._hints: list[Point] = []
        self._doubts: list[Finding] = []
        self._others: list[Finding] = []
        self.rests_on_loops = False
        self.has_outputs = any(it.channel is not Channel.DEFAULT for side in sides for it in side.outputs)
        outcomes = [self._in_budget(it) for it in (self._compare_all, self._new_failures, self._overlap)]
        outcomes += [self._in_budget(self._mended)] if sides[OLD].is_broken else []
        is_changed = bool(self._comparer.faults)
        self.outcome = weakest(*outcomes, self._narrowing(), *[Outcome(Verdict.REFUTED, {})] * is_changed)
        changes = [*(self._worded(it.finding, it.heirs) for it in self._comparer.faults), *self._others]
        self.findings = changes or self._doubts[:1]
        self._proofs.work = Allowance(WORK_AFTER_A_CHANGE)
        effort, is_broken = Effort.QUICK if changes else Effort.HUNT, any(it.is_broken for it in sides)
        self.notes = [] if is_broken else self._notes.all(self._paired, renames, effort)

    @property
    def may_align(self) -> bool:
        """Whether an output rests on a call that both sides make, with other arguments."""
        matching = self.view.matching
        parts = (part for it in self.view.outputs[NEW] for part in (it.value, it.given))
        return any(map(matching.counterpart, matching.unknown_in(*parts)))

    @property
    def has_same_calls(self) -> bool:
        calls = (it for it in self.proof.matching.shared.values() if it.symbol.origin is SymbolKind.CALL)
        return all(len(it.sides) == 2 for it in calls)

    def _in_budget(self, step: Callable[[], Outcome]) -> Outcome:
        if (outcome := self._work.attempt(step, None)) is None:
            self._doubts.append(replace(self._notes.not_compared(TOO_LARGE), hint=MORE_EFFORT))
        return outcome or UNKNOWN

    def _upstream_first(self) -> list[tuple[int, int]]:
        outputs = self.view.outputs[NEW]
        place = {node: count for count, node in enumerate(postorder(*(it.value for it in outputs), children=operands))}

        def position(pair: tuple[int, int]) -> int:
            value = outputs[pair[NEW]].value
            while value.op is Op.NAMED:
                value = value.args[0]
            return place[value]

        return sorted(self._paired.pairs, key=position)

    def _compare_all(self) -> Outcome:
        """Samples are tried first: once one output has changed, no other needs a proof."""
        pairs = [it for it in self._upstream_first() if not self._is_plainly_same(*it)]
        old, new = self.view.outputs
        sampled = [(before, now) for before, now in pairs if self._samples.differ(old[before], new[now])]
        self._has_changed = any(self._seek(*it, Effort.QUICK) for it in sampled)
        if not self._has_changed and (climbed := self._climb(pairs)):
            self._has_changed, sampled = True, [climbed]
        self._has_changed = self._has_changed or any(self._seek(*it, Effort.QUICK) for it in pairs if it not in sampled)
        if self._has_changed:
            self._proofs.work.cut_to(WORK_AFTER_A_CHANGE)
        outcomes = [PROVED]
        for before, now in pairs:
            if (before, now) in sampled and self._has_enough_faults(new[now].value):
                self._comparer.faults[-1].add_heir(new[now].path)
            elif (before, now) in sampled or not self._comparer.faults or self._proofs.work.left > 0:
                outcomes.append(self._compare(before, now))
        return weakest(*outcomes)

    def _climb(self, pairs: Sequence[tuple[int, int]]) -> tuple[int, int] | None:
        """The first pair of large outputs for which hill climbing finds a witness."""
        work = Allowance(CLIMBING_WORK)
        for before, now in work.attempt(partial(worth_climbing, self.view, pairs), [], CLIMBING_WORK // 4):
            if work.left <= 0:
                break
            point = work.attempt(partial(climb_outputs, self.view, before, now), None, CLIMBING_WORK // 2)
            if point and self._seek(before, now, Effort.QUICK, point):
                return before, now
        return None

    def _has_enough_faults(self, value: Expr) -> bool:
        count = len(self._comparer.faults)
        return count >= MAX_FAULTS or (count > 0 and (self._wording.left <= 0 or is_hard(value)))

    def _is_plainly_same(self, before: int, now: int) -> bool:
        old, new = self.proof.outputs[OLD][before], self.proof.outputs[NEW][now]
        if plainly_equal(old.value, new.value):
            return True
        is_label = new.channel is Channel.HANDED and new.is_text and all(constant_value(it.value) for it in (old, new))
        if is_label:
            self._notes.other_text(new)
        return is_label

    def _compare(self, before: int, now: int) -> Outcome:
        old, new = self.proof.outputs[OLD][before], self.proof.outputs[NEW][now]
        if self._has_changed or self._comparer.faults:
            return Outcome(Verdict.REFUTED, {}) if self._seek(before, now, Effort.HUNT) else UNKNOWN
        region = all_of(self.proof.compared, old.given, new.given) if new.channel is not Channel.DEFAULT else TRUE
        equal = apply(Op.EQ, old.value, new.value)
        if self._doubts and is_large(equal) and self.proof.matching.unknown_in(equal):
            self.rests_on_loops = True
            return UNKNOWN  # The function cannot be proved any more, and this output is the least likely to refute it.
        outcome = self._proofs.equal(old.value, new.value, region)
        if outcome.proved:
            return outcome
        has_unknowns = bool(self.proof.matching.unknown_in(equal))
        self.rests_on_loops |= has_unknowns or self.proof.rests_on_loops(equal)
        if outcome.refuted and self._seek(before, now, Effort.FULL, outcome.witness):
            return outcome
        exact = unrounded(old.value), unrounded(new.value)
        edge = self._edge(before, now) if exact != (old.value, new.value) and not has_unknowns else None
        if edge and self._seek(before, now, Effort.FULL, edge):
            return Outcome(Verdict.REFUTED, edge)
        if outcome.verdict is Verdict.TESTED and not has_unknowns:
            return outcome
        doubt = self._notes.unchecked(new, self.proof, equal)
        is_first = not (has_unknowns or self._doubts)
        if is_first and exact != (old.value, new.value) and self._proofs.same_parts(*exact):
            doubt = replace(doubt, cause=f"`{new.path}` has the same formula, but floats may round it differently")
        self._doubts.append(doubt)
        return UNKNOWN

    def _edge(self, before: int, now: int) -> Point | None:
        old, new = self.view.outputs[OLD][before], self.view.outputs[NEW][now]
        given = all_of(self.view.compared, old.given, new.given)
        if (
            base := self._samples.meeting(all_of(given, *(apply(Op.EQ, it.value, it.value) for it in (old, new))))
        ) is None:
            return None
        shows = all_of(apply(Op.NE, old.value, new.value), given)
        return self._edge_work.attempt(lambda: at_an_edge(old.value, new.value, base, shows), None, EDGE_WORK // 3)

    def _seek(self, before: int, now: int, effort: Effort, hint: Point | None = None) -> bool:
        """Look for a witness. A quick search only keeps it as a hint, and only a full one goes past ordinary inputs."""
        view, self._is_searched_in_full = self.view, True
        old, new = view.outputs[OLD][before], view.outputs[NEW][now]
        values = view.without_unknowns(old.value), view.without_unknowns(new.value)
        given = all_of(view.matching.allowed, *(view.without_unknowns(it.given) for it in (old, new)))
        region = all_of(view.compared, given, *map(defined, values)) if new.channel is not Channel.DEFAULT else TRUE
        exact = unrounded(values[OLD]), unrounded(values[NEW])
        if region is FALSE or plainly_equal(*(values if effort is Effort.FULL else exact)):
            return False
        self.rests_on_loops |= view.rests_on_loops(*values)
        before_loops, now_loops = map(view.loop_results, values)
        if before_loops - now_loops and now_loops - before_loops:
            return False  # Two variables of a loop may end equal, which only running it shows.
        small = [apply(Op.LE, apply(Op.ABS, it), EXACT_IN_FLOATS) for it in values if sort_of(it) is Sort.NUMBER]
        regions = {Severity.ERROR: all_of(region, view.ordinary(*values), *small), Severity.WARNING: region}
        for severity, within in list(regions.items())[: 1 + (effort is Effort.FULL)]:
            for tried in dict.fromkeys([exact, values] if effort is Effort.FULL else [exact]):
                is_right = (apply(Op.EQ, *it) for it in zip(tried, values, strict=True) if it[0] is not it[1])
                actual = Actual(new.path, tried[NEW], new.value, new.at, self._at.path)
                expected = Expected(f"code at {self._revisions[OLD].name}", old.at, tried[OLD])
                pair = Pair(actual, expected, all_of(within, *is_right))
                if (witness := self._witness(pair, effort, hint)) is not None and self._needs_no_guess(pair, witness):
                    self._hints.append(witness)
                    if effort is not Effort.QUICK:
                        self._blame(pair, witness, severity, in_floats=tried is not exact, region=given)
                    return True
        return False

    def _needs_no_guess(self, pair: Pair, witness: Point) -> bool:
        """Whether the values also differ somewhere for each likely value of each constant that is not known."""
        shows, shared = all_of(pair.region, negate(pair.agree())), self.view.matching.shared
        cases = ((name, it) for name in written_inputs(shows) for it in shared[name].symbol.likely)
        return all(
            met_at(shows, {**witness, name: it})
            or self._proofs.ask(
                pair.agree(), all_of(pair.region, apply(Op.EQ, shared[name].node, it)), Effort.QUICK
            ).refuted
            for name, it in cases
        )

    def _witness(self, pair: Pair, effort: Effort, hint: Point | None) -> Point | None:
        shows = all_of(pair.region, negate(pair.agree()))
        question = pair.agree(), pair.region, Effort.HUNT if effort is Effort.FULL else effort
        points = (complete(self.view.model, it, shows) for it in (*self._hints, hint) if it is not None)
        known = next((it for it in points if met_at(shows, it)), None)
        sample = self._samples.meeting(shows) if known is None else None
        if sample and met_at(shows, sample) and (is_large(shows) or not self._proofs.ask(*question).refuted):
            return self._wording.attempt(lambda: smaller(sample, shows), sample, WORDING_WORK // 4)
        if known is not None:
            return known
        outcome = self._proofs.ask(*question)
        self._is_searched_in_full &= outcome.proved or outcome.refuted
        return outcome.witness

    def _blame(self, pair: Pair, witness: Point, severity: Severity, *, in_floats: bool, region: Expr) -> None:
        comparer, since = self._comparer, self._revisions[OLD].name
        is_costly, count = is_hard(pair.actual.value), len(comparer.faults)
        if self._has_enough_faults(pair.actual.value):
            comparer.faults[-1].add_heir(pair.actual.name)
            return
        self.view.model.share(pair.expected.value, pair.actual.value)
        is_new = self._wording.attempt(lambda: comparer.blame(pair, witness), None)
        if is_new is None and not count:
            comparer.record_plainly(pair, witness)
        elif not is_new:
            if is_new is None:
                comparer.faults[-1].add_heir(pair.actual.name)
            return
        fault = comparer.faults[-1]
        if earlier := next(
            (it for it in comparer.faults[:-1] if it.finding.sides[0].at == fault.finding.sides[0].at), None
        ):
            earlier.add_heir(comparer.faults.pop().wrong.name)
            return
        finding, was, now = fault.finding, pair.expected.value, pair.actual.value
        point = finding.witness or witness
        got, had = (format_value(value_at(it, point)) for it in (now, was))
        message = f"`{self._subject}` changed: {_quoted(pair.actual.name)} is {got}, but was {had} at {since}"
        # The finding is whole from here on, in case the work runs out.
        finding = fault.finding = replace(finding, severity=severity, message=message)
        finding = with_variable_at_fault(finding, was, now, self.view.model, self._revisions[OLD])
        if in_floats and (slip := find_slip(now, point) or find_slip(was, point)):
            _, cause, hint = explained(self.view.model, slip, point, pair.actual.at)
            is_new = find_slip(now, point) is not None
            finding = replace(finding, cause=cause if is_new else f"at {since}, {cause}", hint=hint * is_new)
        is_ordinary = severity is Severity.ERROR
        within = all_of(region, self.view.above_zero(was, now)) if is_ordinary else region
        search = partial(condition_of_change, self.view.model, was, now, within, point, above_zero=is_ordinary)
        condition = "" if in_floats or is_costly else self._wording.attempt(search, "", WORDING_WORK // 2)
        if not is_ordinary:
            extreme = self._extreme(point, was, now)
            extreme += "" if self._is_searched_in_full else ", as far as a search shows"
            condition = f"{condition}, and {extreme}" if condition.startswith(("whenever", "only")) else extreme
        fault.finding = replace(finding, condition=condition)

    def _extreme(self, point: Point, *values: Expr) -> str:
        if not met_at(self.view.above_zero(*values), point):
            return "only where an input is 0"
        has_wraps = any(node.op is Op.WRAP for node in postorder(*values, children=operands))
        overflows = has_wraps and not met_at(self.view.ordinary(*values), point)
        return "only where an integer overflows" if overflows else "only past 2^53"

    def _worded(self, finding: Finding, heirs: Sequence[str]) -> Finding:
        witness = self.view.shown(finding.witness or {})
        return replace(finding, subject=self._subject, witness=witness, affects=tuple(heirs))

    def _new_failures(self) -> Outcome:
        """Look for an input at which the old code has a result, and the new code fails by accident."""
        view, since = self.view, self._revisions[OLD].name
        fails = view.fails_by(
            NEW, [it for it in view.own_failures(NEW, self._proofs.as_old) if not view.is_guard(NEW, it)]
        )
        if fails is FALSE or plainly_equal(*view.returns):
            return PROVED
        question = all_of(view.finishing, view.returns[OLD], fails)
        outcome = self._proofs.ask(negate(question), TRUE, Effort.QUICK if self._comparer.faults else Effort.FULL)
        if outcome.witness is None:
            if outcome.verdict is Verdict.UNKNOWN:
                self._doubts.append(self._notes.not_compared("the prover gave up on whether it fails for more inputs"))
            return outcome
        ordinary = self._proofs.ask(negate(question), view.ordinary(fails), Effort.HUNT).witness
        point = complete(view.model, ordinary or outcome.witness, question, *(it.value for it in view.outputs[OLD][:1]))
        point = plainer(point, question)
        failure = next(it for it in view.failures[NEW] if met_at(it.condition, point))
        if ordinary is None and any(it.finding.sides[0].at == failure.at for it in self._comparer.faults):
            return outcome
        if ordinary is None and may_lack_item(view, failure.condition):
            self._doubts.append(self._notes.not_compared(f"it {failure.reason}, where an index may have failed before"))
            return UNKNOWN
        self.rests_on_loops |= view.rests_on_loops(question)
        old_at = next((it.at for it in view.outputs[OLD]), self._at)
        finding = Finding(
            Kind.MISMATCH,
            Severity.WARNING if ordinary is None else Severity.ERROR,
            self._subject,
            f"`{self._subject}` changed: it {failure.reason}, but had a result at {since}",
            (Side("code", failure.at), self._revisions[OLD].side(f"code at {since}", old_at)),
            cause=f"the code {failure.reason}",
            witness=view.shown(point),
            condition=self._notes.where(failure.condition),
        )
        self._others.append(finding)
        return outcome

    def _mended(self) -> Outcome:
        """The old code failed for every input, so any at which the new code has a result shows a change."""
        view, since = self.view, self._revisions[OLD].name
        question = all_of(view.finishing, view.returns[NEW], view.fails_by(OLD, view.failures[OLD]))
        outcome = self._proofs.ask(negate(question), TRUE, Effort.HUNT)
        if outcome.witness is None:
            return UNKNOWN
        point = complete(view.model, outcome.witness, question, *(it.value for it in view.outputs[NEW][:1]))
        failure = next(it for it in view.failures[OLD] if met_at(it.condition, point))
        sides = Side("code", self._at), self._revisions[OLD].side(f"code at {since}", failure.at)
        message = f"`{self._subject}` changed: it has a result, but had none for any input at {since}"
        cause = f"the code at {since} {failure.reason}"
        self._others.append(
            Finding(Kind.MISMATCH, Severity.NOTE, self._subject, message, sides, cause, witness=view.shown(point))
        )
        return outcome

    def _narrowing(self) -> Outcome:
        """Only the values that both sides can hold are compared, so an input must not have lost any."""
        for name, shared in self.view.matching.shared.items():
            tops = shared.usage.tops
            if shared.symbol.origin is SymbolKind.INPUT and len(tops) == 2 and tops[NEW] < tops[OLD]:
                reason = f"`{name}` has a narrower type, which cannot hold its values above {tops[NEW]}"
                self._doubts.append(self._notes.not_compared(reason))
                return UNKNOWN
        return PROVED

    def _overlap(self) -> Outcome:
        """A function is not called unchanged if nothing that it gives was compared."""
        view, paired = self.view, self._paired
        gone, come = (
            [view.outputs[side][it] for it in places] for side, places in ((OLD, paired.removed), (NEW, paired.added))
        )
        if reshaped := self._reshaped(gone, come):
            return reshaped
        if not (reason := gap(view, paired, gone, come) or self._unseen):
            return PROVED
        self.rests_on_loops = True
        self._doubts.append(self._notes.not_compared(reason))
        return UNKNOWN

    def _reshaped(self, gone: Sequence[Effect], come: Sequence[Effect]) -> Outcome | None:
        """Find an input at which one side returns a number that it computed, and the other a dict or a sequence."""
        view, since = self.view, self._revisions[OLD].name
        for old, new in product(gone, come):
            whole, part = sorted((old, new), key=lambda it: len(it.path))
            is_number = whole.path in _RESULTS and not whole.is_text and unwrapped(whole.value).op in _COMPUTING
            both = all_of(view.compared, old.given, new.given)
            if not (is_number and part.path.startswith(f"{whole.path}[")) or view.matching.unknown_in(both):
                continue
            if (witness := self._proofs.ask(negate(both), TRUE, Effort.QUICK).witness) is None:
                return None
            was, now = ("a number" if it is whole else f"a collection, with `{it.path}`" for it in (old, new))
            message = f"`{self._subject}` changed: the result is {now}, but was {was} at {since}"
            sides = Side("code", new.at), self._revisions[OLD].side(f"code at {since}", old.at)
            shown = view.shown(complete(view.model, witness, both))
            cause = "the result has another form"
            self._others.append(
                Finding(Kind.MISMATCH, Severity.WARNING, self._subject, message, sides, cause, witness=shown)
            )
            return Outcome(Verdict.REFUTED, witness)
        return None


def _quoted(path: str) -> str:
    return (
        path
        if path.startswith(("the ", "argument ", "whether "))
        else "the result"
        if path == "result"
        else f"`{path}`"
    )
