"""Word what a comparison found that is no change of a value: outputs and guards on one side only, and doubts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.checks.revisions.functions.domains import NEW, OLD
from checker.checks.revisions.functions.matching import Shared
from checker.checks.revisions.functions.outputs import PairedOutputs
from checker.checks.revisions.functions.proofs import Proofs
from checker.checks.revisions.functions.renames import Renames
from checker.checks.revisions.functions.view import PairView
from checker.checks.revisions.revision import Revision
from checker.design.claims import Failure
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.witness import complete
from checker.prover.search import Effort
from checker.readers.code.behaviour.result import Channel, Effect
from checker.readers.code.behaviour.symbols import IS_BOOL, SymbolKind
from checker.terms.conditions import met_at, plainly_equal
from checker.terms.domain import BOOLEANS, Point
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, apply, negate
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.walk import written_inputs
from checker.terms.work import Allowance

MAX_LISTED = 6
MAX_CONDITION = 120
MAX_PRESENCE_QUESTIONS = 6
NOTES_WORK = 1_000_000
TOO_LARGE = "its formulas are past the limit on the work for one function"
MORE_EFFORT = "`--effort N` multiplies the limit."


class Notes:
    def __init__(
        self, subject: str, view: PairView, revisions: Sequence[Revision], at: Location, proofs: Proofs
    ) -> None:
        self._proofs = proofs
        self._subject, self._view, self._revisions, self._at = subject, view, revisions, at
        self._since = revisions[OLD].name
        self._texts: list[Finding] = []

    def all(self, paired: PairedOutputs, renames: Renames, effort: Effort) -> list[Finding]:
        searched = Allowance(NOTES_WORK).attempt(lambda: [*self._presence(paired, effort), *self._guards(effort)], None)
        if searched is None or self._proofs.work.left < 0:
            words = "is too large for a full search for guards that were added or removed"
            searched = [*(searched or ()), replace(self._note(words, Side("code", self._at)), hint=MORE_EFFORT)]
        return [
            *self._renamed(paired, renames),
            *self._one_sided(paired),
            *searched,
            *self._texts[:1],
        ]

    def where(self, condition: Expr) -> str:
        shown = show(condition, expand=lambda _: True)
        return f"where {shown}" if len(shown) <= MAX_CONDITION and condition is not TRUE else ""

    def _side(self, side: int, at: Location) -> Side:
        return Side("code", at) if side == NEW else self._revisions[OLD].side(f"code at {self._since}", at)

    def _note(self, predicate: str, side: Side, witness: Point | None = None, condition: str = "") -> Finding:
        shown = witness and self._view.shown(witness)
        message = f"`{self._subject}` {predicate}"
        return Finding(
            Kind.UNCHECKED, Severity.NOTE, self._subject, message, (side,), witness=shown, condition=condition
        )

    def _renamed(self, paired: PairedOutputs, renames: Renames) -> Iterator[Finding]:
        old, new = self._view.outputs
        inputs = [it.symbol for it in self._view.matching.shared.values() if it.symbol.origin is SymbolKind.INPUT]
        words = {it.head.strip(".[]'") for it in inputs} | {it.path.rpartition(".")[2] for it in new}
        pairs = [*renames.parameters.items(), *(it for it in renames.attributes.items() if it[1] in words)]
        pairs += [
            (old[before].path, new[now].path)
            for before, now in paired.pairs
            if new[now].path not in (old[before].path, renames.path(old[before].path))
            and new[now].channel is not Channel.MESSAGE
        ]
        if pairs:
            listing = listed([f"`{now}` for `{before}`" for before, now in pairs])
            yield self._note(f"was compared with {listing}", Side("code", self._at))

    def _one_sided(self, paired: PairedOutputs) -> Iterator[Finding]:
        for side, places, words in (
            (NEW, paired.added, "has a new output"),
            (OLD, paired.removed, "has lost an output"),
        ):
            outputs = [it for place in places if (it := self._view.outputs[side][place]).channel is not Channel.DEFAULT]
            calls = [it.path.removeprefix("the call ") for it in outputs if it.path.startswith("the call ")]
            outputs = [
                it for it in outputs if not (it.path.startswith("argument ") and any(call in it.path for call in calls))
            ]
            if outputs := [it for it in outputs if it.channel is not Channel.MESSAGE]:
                yield self._note(
                    f"{words}: {listed([f'`{it.path}`' for it in outputs])}", self._side(side, outputs[0].at)
                )

    def _presence(self, paired: PairedOutputs, effort: Effort) -> Iterator[Finding]:
        """The first output that one side gives for more inputs than the other."""
        view = self._view
        pairs = [(view.outputs[OLD][before], view.outputs[NEW][now]) for before, now in paired.pairs]
        differing = [it for it in pairs if not plainly_equal(it[OLD].given, self._proofs.as_old(it[NEW].given))]
        for old, new in differing[:MAX_PRESENCE_QUESTIONS]:
            same = view.without_unknowns(apply(Op.EQ, old.given, new.given))
            if (witness := self._proofs.ask(same, view.compared, effort).witness) is not None:
                point = complete(view.model, witness, same)
                words = "now also gives" if met_at(new.given, point) else "no longer gives"
                yield self._note(f"{words} `{new.path}` for some inputs", Side("code", new.at), point)
                return

    def _guards(self, effort: Effort) -> Iterator[Finding]:
        view = self._view
        for side in (NEW, OLD):
            added = "has a new guard" if side == NEW else "has lost a guard"
            # A new failure that is no guard is a change, and one that is gone is worth a note.
            stops = view.fails_by(
                side,
                [it for it in view.own_failures(side, self._proofs.as_old) if side == OLD or view.is_guard(side, it)],
            )
            question = all_of(view.finishing, view.returns[1 - side], stops)
            if (
                question is not FALSE
                and (witness := self._proofs.ask(negate(question), TRUE, effort).witness) is not None
            ):
                point = complete(view.model, witness, question)
                failure = next(it for it in view.failures[side] if met_at(it.condition, point))
                words = (
                    f"{added}: it {failure.reason}"
                    if side == NEW
                    else f"has a result where the code at {self._since} {failure.reason}"
                )
                yield self._note(words, self._side(side, failure.at), point, self.where(failure.condition))
            elif unread := [
                it
                for it in view.unread_guards[side]
                if view.is_guard(side, it) and it.reason != "raises" and self._is_own(side, it)
            ]:
                yield self._note(f"{added}, whose test cannot be read", self._side(side, unread[0].at))
            declines = all_of(view.both_return, view.known(view.declines(side), FALSE))
            if (
                declines is not FALSE
                and (witness := self._proofs.ask(negate(declines), TRUE, effort).witness) is not None
            ):
                words = "it declines inputs that it took" if side == NEW else "it takes inputs that it declined"
                yield self._note(f"{added}: {words}", Side("code", self._at), complete(view.model, witness, declines))

    def _is_own(self, side: int, guard: Failure) -> bool:
        lines = (self._revisions[1 - side].line(it.at).strip() for it in self._view.unread_guards[1 - side])
        return self._revisions[side].line(guard.at).strip() not in lines

    def other_text(self, new: Effect) -> None:
        self._texts.append(self._note(f"has another text as {new.path}", Side("code", new.at)))

    def not_compared(self, reason: str) -> Finding:
        message = f"`{self._subject}` was not compared with {self._since}: {reason}"
        return Finding(Kind.UNCHECKED, Severity.WARNING, self._subject, message, (Side("code", self._at),))

    def unchecked(self, output: Effect, proof: PairView, claim: Expr) -> Finding:
        """Why an output is neither proved unchanged nor shown to differ."""
        message = f"cannot tell whether `{self._subject}` has changed since {self._since}"
        shared = [proof.matching.shared[name] for name in written_inputs(claim)]
        lone = [it for it in shared if not it.is_known]
        lone = sorted(lone, key=lambda it: (it.symbol.origin is not SymbolKind.UNREAD, it.sides != {NEW}))
        flags = [it for it in shared if it.symbol.seems_boolean and it.node.data.domain != BOOLEANS]
        if flags and all(it.symbol.head == IS_BOOL for it in lone):
            cause = f"for `{output.path}`, that depends on whether `{flags[0].symbol.label}` is always True or False"
            place, hint = Side("code", output.at), "Annotate it as `bool`."
            return Finding(Kind.UNCHECKED, Severity.WARNING, self._subject, message, (place,), cause, hint)
        if reformed := next((it for it in shared if it.forms[1:]), None):
            cause = f"`{reformed.symbol.label}` is {reformed.forms[-1]}, but was {reformed.forms[0]}"
            return Finding(Kind.UNCHECKED, Severity.WARNING, self._subject, message, (Side("code", output.at),), cause)
        owners = (self._view.matching.shared.get(name) for name in written_inputs(claim))
        if not lone and (respelled := next((it for it in owners if it and it.is_replaced), None)):
            cause = f"`{output.path}` rests on `{respelled.symbol.label}`, which only one side reads, and which may"
            cause += " follow from what the other side reads"
            return Finding(Kind.UNCHECKED, Severity.WARNING, self._subject, message, (Side("code", output.at),), cause)
        if not lone:
            cause = (
                "the prover gave up"
                if all(it.symbol.origin is SymbolKind.INPUT for it in shared)
                else "that depends on what unread code does"
            )
            return Finding(
                Kind.UNCHECKED,
                Severity.WARNING,
                self._subject,
                message,
                (Side("code", output.at),),
                cause=f"for `{output.path}`, {cause}",
            )
        first = _first_cause(lone[0], proof)
        side = min(first.sides)
        cause = f"`{output.path}` rests on {self._described(first, proof)}"
        return Finding(
            Kind.UNCHECKED, Severity.WARNING, self._subject, message, (self._side(side, first.symbol.at),), cause=cause
        )

    def _described(self, lone: Shared, proof: PairView) -> str:
        symbol, there = lone.symbol, "the new code" if NEW in lone.sides else f"the code at {self._since}"
        if symbol.origin is SymbolKind.UNREAD:
            return f"something that is not read: {symbol.label}"
        if symbol.origin is SymbolKind.STATE:
            return "this loop, which has no closed form, and is not the same on both sides"
        if lone.is_replaced:
            rivals = (it for it in proof.matching.shared.values() if it.is_replaced and it.sides != lone.sides)
            others = listed(list(dict.fromkeys(f"`{it.symbol.label}`" for it in rivals)))
            return f"`{symbol.label}`, which only {there} has, and which may hold what the other has in {others}"
        if symbol.doubt:
            return f"`{symbol.label}`, {symbol.doubt}"
        if symbol.usual:
            return f"`{symbol.label}` after a call that may change it, and that is not the same on both sides"
        peer = proof.matching.counterpart(lone)
        if peer is None:
            return f"`{symbol.label}`, which cannot be read, and which only {there} has"
        for ours, theirs in zip(lone.operands, peer.operands, strict=False):
            if not plainly_equal(ours, theirs) and not proof.matching.unknown_in(ours, theirs):
                new, old = (ours, theirs) if NEW in lone.sides else (theirs, ours)
                formulas = [show(it, expand=lambda _: True)[:MAX_CONDITION] for it in (new, old)]
                return (
                    f"`{symbol.label}`, which cannot be read, and is handed `{formulas[0]}` in place of `{formulas[1]}`"
                )
        return f"`{symbol.label}`, which cannot be read, and does not come after the same calls on both sides"


def _first_cause(lone: Shared, proof: PairView) -> Shared:
    """The unknown from which the others in this one follow."""
    if lone.symbol.origin is SymbolKind.STATE:
        loop = (*lone.symbol.operands, *lone.symbol.following, lone.symbol.continues)
        parts = (proof.matching.restated(min(lone.sides), it) for it in loop)
        return next((it for it in proof.matching.unknown_in(*parts) if it.symbol.origin is SymbolKind.UNREAD), lone)
    while inner := proof.matching.unknown_in(*lone.operands):
        lone = inner[0]
    return lone


def listed(items: Sequence[str]) -> str:
    return ", ".join(items[:MAX_LISTED]) + f" and {len(items) - MAX_LISTED} more" * (len(items) > MAX_LISTED)
