"""Decide whether one function has changed: read both sides, compare them, and read their loops again if that helps."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from checker.checks.revisions.functions.comparison import FunctionReview
from checker.checks.revisions.functions.domains import NEW, OLD
from checker.checks.revisions.functions.matching import HIDDEN
from checker.checks.revisions.functions.notes import MORE_EFFORT, TOO_LARGE
from checker.checks.revisions.functions.renames import Pairing, Renames
from checker.checks.revisions.functions.selection import Touched
from checker.checks.revisions.functions.skeletons import equal_skeletons, proved_row, skeleton_notes
from checker.checks.revisions.revision import Revision
from checker.design.claims import Unread
from checker.design.errors import InvalidProject, SpecproofError
from checker.design.findings import Assumption, Check, Finding, Kind, Severity, Side
from checker.prover.memory import start_afresh
from checker.prover.verdict import Verdict
from checker.readers.code.behaviour.result import LARGEST, PASSES, Behaviour, Channel, Loops, ReadRequest
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.readers.code.frontend import PYTHON_SUFFIXES, FunctionRef, frontend_for
from checker.terms.budgets import budget
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import FALSE, ExpressionError
from checker.terms.location import Location
from checker.terms.printing.text import show_number
from checker.terms.work import Allowance, if_work_is_left

MAX_INPUTS_NAMED = 12
SHORT_LINES = 30  # of a function that is read even if its skeleton is unchanged, as that gives witnesses for the notes
MAX_SOLVED_VARIABLES = 16  # in the loops of one side. Closed forms for more take long, and are seldom all found.
NESTED_PASSES = ((2, 2, 2), (1, 3))  # at each depth, if one pass of the inner loops shows no change
MAX_HANDED = 150  # outputs of one side, past which its helpers that did not change are taken as unread calls
READING_WORK = 1_500_000  # on formulas, for one side. The reader counts its statements itself.
CLOSING_WORK = 50_000  # for the row of a function that is decided
PAIRING_WORK = 2_500_000  # for giving both sides common variables


@dataclass
class Review:
    """What was found for one function. It has no `row` if nothing leaves it. It ran the functions `helpers`."""

    row: Check | None
    findings: list[Finding] = field(default_factory=list)
    helpers: frozenset[str] = frozenset()
    undefined_macros: frozenset[str] = frozenset()
    unread_members: frozenset[str] = frozenset()  # the attributes and methods that are symbols
    is_inert: bool = False  # It does just what it did, whatever it is handed.


class Reviewer:
    def __init__(self, old: Revision, new: Revision, pairing: Pairing, *, is_shallow: bool = False) -> None:
        self._revisions, self._pairing, self._is_shallow = (old, new), pairing, is_shallow

    def shallow(self) -> Reviewer:
        """One that takes the helpers which did not change as unread calls from the start."""
        return Reviewer(*self._revisions, self._pairing, is_shallow=True)

    def review(self, touched: Touched, skipped: frozenset[str] = frozenset()) -> Review:
        """The helpers named in `skipped` count as unread calls."""
        old, new = touched.old.function, touched.new.function
        assert old and new
        row = self._row(old, new)
        moved = list(self._moved(old, new, row.at))
        touched = touched._replace(is_reached=touched.is_reached or self._pairing.has_new_neighbours(touched))
        if not (touched.is_edited or touched.is_reached):
            return Review(row, moved)
        try:
            found = self._in_each_build(partial(self._decide, touched, (old, new), row, skipped))
        except (ExpressionError, RecursionError) as error:
            reason = str(error) if isinstance(error, ExpressionError) else "it nests too deeply"
            found = self._unread(row, NEW, Unread(row.at, reason))
        except (AssertionError, AttributeError, LookupError, StopIteration, TypeError, ValueError) as error:
            # One function that trips up the reader must not cost the review of the others.
            if os.environ.get("SPECPROOF_DEBUG"):
                raise
            reason = f"specproof failed on it ({type(error).__name__})"
            hint = "Please report this, with the output under SPECPROOF_DEBUG=1."
            found = self._unread(row, NEW, Unread(row.at, reason, hint=hint))
        found.findings += moved if found.row else []
        return found

    def too_large(self, touched: Touched) -> Review:
        assert touched.old.function and touched.new.function
        row = self._row(touched.old.function, touched.new.function)
        return self._unread(row, NEW, Unread(row.at, TOO_LARGE, hint=MORE_EFFORT))

    def _row(self, old: FunctionRef, new: FunctionRef) -> Check:
        against = self._revisions[OLD].place(Location(old.path, 1)).path
        return Check(new.name, Location(new.path, new.lines.start), against, Verdict.PROVED)

    def _in_each_build(self, decide: Callable[[str], Review]) -> Review:
        """What is unchanged in the default build is compared again with each macro that switches changed code on."""
        plain = decide("")
        is_proved = plain.row and plain.row.verdict is Verdict.PROVED
        for switch in (it for it in self._pairing.switches if is_proved and it in plain.undefined_macros):
            other = decide(switch)
            # A function that was not read at all has no condition. That build leaves it out.
            if other.row and other.row.verdict is not Verdict.PROVED and other.row.condition:
                worded = [replace(it, message=f"{it.message}, with `{switch}` defined") for it in other.findings]
                return replace(other, findings=worded)
        return plain

    def _decide(
        self, touched: Touched, functions: Sequence[FunctionRef], row: Check, skipped: frozenset[str], switch: str
    ) -> Review:
        requests = [replace(it, switch=switch) for it in self._pairing.requests(touched)[1:]]
        if touched.is_edited and row.at.path.endswith(PYTHON_SUFFIXES):
            # If no other edit reaches it, then all that it uses is unchanged if it is itself.
            alone = self._by_skeleton(functions, row, [replace(it, changed=frozenset()) for it in requests])
            if alone and alone.is_inert and self._pairing.stands_apart(touched):
                return alone
        read = partial(self._by_reading, touched, functions, row, skipped, switch)
        found = read() if len(functions[NEW].lines) <= SHORT_LINES or touched.is_reached else None
        if found and (touched.is_reached or not found.row or found.row.verdict in (Verdict.PROVED, Verdict.REFUTED)):
            return found
        return self._by_skeleton(functions, row, requests) or found or read()

    def _by_skeleton(
        self, functions: Sequence[FunctionRef], row: Check, requests: Sequence[ReadRequest]
    ) -> Review | None:
        if not (sides := equal_skeletons(self._revisions, functions, requests)):
            return None
        old, macros = self._revisions[OLD], sides[OLD].undefined_macros | sides[NEW].undefined_macros
        notes = list(skeleton_notes(row, sides, functions, old))
        is_inert = not notes and list(sides[OLD].guards) == list(sides[NEW].guards)
        return Review(proved_row(row, sides, old), notes, undefined_macros=macros, is_inert=is_inert)

    def _by_reading(
        self, touched: Touched, functions: Sequence[FunctionRef], row: Check, skipped: frozenset[str], switch: str
    ) -> Review:
        """A witness may not give one value to an attribute that holds other values than it did, as in another unit."""
        renames, *requests = self._pairing.requests(touched)
        requests = [replace(it, skipped=skipped, switch=switch, is_shallow=self._is_shallow) for it in requests]
        found = self._compare(functions, row, renames, requests)
        witnesses = (it.witness or {} for it in found.findings if it.kind is Kind.MISMATCH)
        shown = {name.rpartition(".")[2] for witness in witnesses for name in witness if "." in name}
        if recomputed := self._pairing.recomputed(shown, found.helpers | {functions[NEW].short_name}):
            return self._compare(functions, row, renames, [replace(it, recomputed=recomputed) for it in requests])
        return found

    def _compare(
        self, functions: Sequence[FunctionRef], row: Check, renames: Renames, requests: Sequence[ReadRequest]
    ) -> Review:
        start_afresh()
        work = Allowance(PAIRING_WORK)

        def compare(sides: Sequence[Behaviour], *, aligns: bool = False) -> FunctionReview | None:
            return work.attempt(
                lambda: FunctionReview(row.subject, sides, renames, self._revisions, aligns=aligns), None
            )

        def read(
            loops: Loops, lowest: int, passes: tuple[int, ...] = PASSES, *, is_shallow: bool = False
        ) -> list[Behaviour]:
            """Both sides, or the new one twice if that cannot be read."""
            old, new = (
                replace(it, loops=loops, lowest=lowest, passes=passes, is_shallow=it.is_shallow or is_shallow)
                for it in requests
            )
            now = _behaviour(self._revisions[NEW], functions[NEW], new)
            return [now if now.unread else _behaviour(self._revisions[OLD], functions[OLD], old), now]

        sides = read(Loops.AS_SYMBOLS, -LARGEST)
        if any(it.is_too_large for it in sides):
            requests = [replace(it, is_shallow=True) for it in requests]
            sides = read(Loops.AS_SYMBOLS, -LARGEST)
        if (highest := max(it.highest_tested for it in sides)) > LARGEST:
            requests = [replace(it, highest=highest) for it in requests]
            sides = read(Loops.AS_SYMBOLS, -highest)
        for side in (NEW, OLD):
            if why := sides[side].unread or (all(it.is_broken for it in sides) and sides[side].doubt):
                return self._unread(row, side, why)
        best, modes = None, [Loops.UNROLLED, Loops.SOLVED]
        # With other arguments for such a call, only the reading that follows it is likely to decide.
        if sides[OLD].stubbed_calls != sides[NEW].stubbed_calls:
            again = read(modes.pop(0), -max(highest, LARGEST))
            other = None if any(it.unread for it in again) else compare(again)
            best, sides, modes = (other, again, []) if other and other.outcome.refuted else (None, sides, modes)
        best = best or compare(sides)
        if best is None and not requests[NEW].is_shallow:
            return self._compare(functions, row, renames, [replace(it, is_shallow=True) for it in requests])
        if best is None:
            return self._unread(row, NEW, Unread(row.at, TOO_LARGE, hint=MORE_EFFORT))
        doubts = [(side, why) for side in (NEW, OLD) if (why := sides[side].doubt)]
        if not (best.has_outputs or doubts):
            return Review(None)
        if best.outcome.verdict is Verdict.UNKNOWN and (getters := sides[OLD].getters | sides[NEW].getters):
            # How a getter finds a setting may be past reading. A witness only needs the settings themselves.
            plainer = [replace(it, skipped=it.skipped | getters) for it in requests]
            if (found := self._compare(functions, row, renames, plainer)).row and found.row.verdict is Verdict.REFUTED:
                return found
        lowest = min(
            (
                int(it.node.data.domain.low or 0)
                for it in best.view.matching.shared.values()
                if it.symbol.origin is SymbolKind.INPUT
            ),
            default=0,
        )
        # A few passes give a real witness soonest.
        is_nested = False
        alignable = sides if best.may_align and not any(it.has_open_loops for it in sides) else []
        for loops, passes in [*((it, PASSES) for it in modes), *((Loops.UNROLLED, it) for it in NESTED_PASSES)]:
            if best.outcome.proved or (passes is not PASSES and not is_nested):
                break
            if passes is PASSES and not (best.rests_on_loops and any(it.has_open_loops for it in sides)):
                continue
            if loops is Loops.SOLVED and not 0 < max(map(_loop_variables, sides)) <= budget(MAX_SOLVED_VARIABLES):
                continue
            # A change that was found must not be lost to the search for a plainer one.
            reserve = CLOSING_WORK if best.outcome.refuted else None
            if (reread := if_work_is_left(partial(read, loops, min(lowest, 0), passes), reserve)) is None:
                break
            again = reread
            if any(it.unread or it.is_broken for it in again):
                continue
            is_nested |= any(it.has_nested_loops for it in again)
            if (other := if_work_is_left(partial(compare, again), reserve)) is None:
                break
            alignable = alignable or (again if loops is Loops.UNROLLED and other.may_align else [])
            is_decided = other.outcome.refuted or (
                loops is Loops.SOLVED
                and other.outcome.verdict is not Verdict.UNKNOWN
                and not any(it.doubt for it in again)
            )
            if _has_error(other) or (is_decided and not best.outcome.refuted):
                if loops is Loops.UNROLLED:
                    other.findings = [_in_terms_of_the_loop(it, best.findings) for it in other.findings]
                best, sides = other, again
            # One pass of an inner loop may show a change only where an input is 0, and more passes for any input.
            if _has_error(other) or (other.outcome.refuted and not is_nested):
                break
        if best.outcome.verdict is Verdict.UNKNOWN and alignable:
            aligned = compare(alignable, aligns=True)
            best, sides = (aligned, alignable) if aligned and _has_error(aligned) else (best, sides)
        is_open = best.outcome.verdict is Verdict.UNKNOWN or (doubts and not best.outcome.refuted)
        if is_open and _may_be_lost_in_a_helper(sides, requests[NEW]):
            # The same calls of a helper that did not change do the same, whether or not it can be read.
            again = read(Loops.AS_SYMBOLS, -LARGEST, is_shallow=True)
            other = None if any(it.unread or it.doubt for it in again) else compare(again)
            if other and other.outcome.proved and other.has_outputs and other.has_same_calls:
                best, sides, doubts = other, again, []
        if doubts and not best.outcome.refuted:
            return self._unread(row, *doubts[0])
        row = replace(
            row,
            verdict=best.outcome.verdict,
            points=best.outcome.points,
            condition="; ".join([*_ranges(best), *dict.fromkeys(text for it in sides for text in it.fixed)]),
            assumes=self._assumes(sides),
        )
        helpers, macros = sides[NEW].entered - {functions[NEW].short_name}, (it.undefined_macros for it in sides)
        members = frozenset(it.head[1:] for it in sides[NEW].symbols.values() if it.head.startswith("."))
        return Review(row, [*best.findings, *best.notes], helpers, frozenset[str]().union(*macros), members)

    def _assumes(self, sides: Sequence[Behaviour]) -> tuple[Assumption, ...]:
        texts = {it.text for it in sides[NEW].assumes}
        earlier = (
            replace(it, at=self._revisions[OLD].place(it.at)) for it in sides[OLD].assumes if it.text not in texts
        )
        return tuple(sorted({*sides[NEW].assumes, *earlier}))

    def _unread(self, row: Check, side: int, why: Unread) -> Review:
        since = self._revisions[OLD].name
        place = Side("code", why.at) if side == NEW else self._revisions[OLD].side(f"code at {since}", why.at)
        message = f"`{row.subject}` was not compared, as it cannot be read{f' at {since}' * (side == OLD)}"
        finding = Finding(Kind.UNCHECKED, Severity.WARNING, row.subject, message, (place,), why.reason, why.hint)
        return Review(replace(row, verdict=Verdict.UNKNOWN), [finding])

    def _moved(self, old: FunctionRef, new: FunctionRef, at: Location) -> Iterator[Finding]:
        if (old.name, old.path) != (new.name, new.path):
            place = f" in {old.path}" * (old.path != new.path)
            message = f"`{new.name}` was compared with `{old.name}`{place} at {self._revisions[OLD].name}"
            yield Finding(Kind.UNCHECKED, Severity.NOTE, new.name, message, (Side("code", at),))


def _has_error(comparison: FunctionReview) -> bool:
    return any(it.severity is Severity.ERROR for it in comparison.findings)


def _may_be_lost_in_a_helper(sides: Sequence[Behaviour], request: ReadRequest) -> bool:
    new = sides[NEW]
    is_lost = bool(new.doubt) or any(it.origin is SymbolKind.UNREAD for it in new.symbols.values())
    has_helpers = new.at.path.endswith(PYTHON_SUFFIXES) and bool(new.entered - request.changed)
    return is_lost and has_helpers and not request.is_shallow


def _loop_variables(behaviour: Behaviour) -> int:
    return sum(behaviour.symbols[it].origin is SymbolKind.STATE for it in behaviour.events)


def _in_terms_of_the_loop(unrolled: Finding, on_symbols: Sequence[Finding]) -> Finding:
    """The witness of an unrolled loop is real, but formulas are plainer with the loop's results as names."""
    output = unrolled.message.rpartition(" is ")[0]
    plain = next((it for it in on_symbols if output and it.message.startswith(f"{output} is ")), None)
    if plain is None:
        return unrolled
    sides = tuple(replace(it, value="") for it in plain.sides)
    return replace(unrolled, sides=sides, cause=plain.cause, condition=plain.condition, plot=None)


def _behaviour(revision: Revision, function: FunctionRef, request: ReadRequest) -> Behaviour:
    frontend, at = frontend_for(function.path, revision.context), Location(function.path, function.lines.start)
    assert frontend
    try:
        too_large = Behaviour(at, Unread(at, TOO_LARGE, hint=MORE_EFFORT), is_too_large=True)
        found = Allowance(READING_WORK).attempt(lambda: frontend.behaviour(function, request), too_large)
        is_talkative = sum(it.channel is Channel.HANDED for it in found.outputs) > budget(MAX_HANDED)
        is_first = request.loops is Loops.AS_SYMBOLS and not request.is_shallow
        return too_large if is_talkative and is_first else found
    except InvalidProject as invalid:
        return Behaviour(at, Unread(at, invalid.problems[0].message))
    except SpecproofError as error:
        return Behaviour(at, Unread(at, str(error)))


def _ranges(comparison: FunctionReview) -> Iterator[str]:
    """The values of the inputs, in words."""
    groups: dict[str, list[str]] = {}
    for shared in dict.fromkeys(comparison.view.matching.shared.values()):
        usage, domain = shared.usage, shared.node.data.domain
        is_input = shared.symbol.origin is SymbolKind.INPUT and (usage.strings or domain == BOOLEANS)
        if is_input or (usage.is_number and shared.symbol.origin in (SymbolKind.INPUT, SymbolKind.CALL)):
            values = [] if shared.node.data.name.endswith(HIDDEN) else [_spelled(*usage.numbers(shared.symbol))]
            values += [f'"{it}"' for it in usage.strings] + ["another string"] * bool(usage.strings)
            values += ["None"] * (shared.is_none is not FALSE)
            groups.setdefault(" or ".join(values), []).append(shared.node.data.name.removesuffix(HIDDEN))
    for spelled, names in groups.items():
        more = f" and {len(names) - MAX_INPUTS_NAMED} more" * (len(names) > MAX_INPUTS_NAMED)
        yield f"{', '.join(names[:MAX_INPUTS_NAMED])}{more}: {spelled}"


def _spelled(domain: Domain, beyond: Sequence[object]) -> str:
    if domain.values is not None:
        return "true or false" if domain == BOOLEANS else " or ".join(map(show_number, domain.values))
    top = int(domain.high or 0)
    high = "2^48" if top == LARGEST else f"2^{top.bit_length()} - 1" if top > 255 and top & (top + 1) == 0 else str(top)
    return " or ".join([f"{'reals' if domain.is_real else 'integers'} from 0 to {high}", *map(str, beyond)])
