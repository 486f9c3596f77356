"""The part of reading one call that is the same in every language.

`EntryReader` gives a front end the values of the call's inputs and of the `given` keys. After the front end has run the
call, it turns each wanted value into a `Claim`, or into an `Unread` if the value depends on something unknown.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from checker.design.claims import NO_SCALAR, Claim, Failure, Part, Reading, Unread, Use
from checker.design.declarations import CodeEntry, GivenValue, Snippet
from checker.design.model import Model, Valuation
from checker.prover.portfolio import is_proved
from checker.prover.search import Effort
from checker.readers.code.candidates import Candidates
from checker.readers.code.executor import Executor, PathEnded, TooMuchWork
from checker.readers.code.guards import certain_failures, note_unread_guards
from checker.readers.code.results import Results
from checker.readers.code.unknowns import Unknowns
from checker.readers.code.values import NOTHING, UNBOUND, UNSET, Opaque, Primitive, Record, Value, options
from checker.terms.definedness import defined
from checker.terms.expr import (
    FALSE,
    TRUE,
    Expr,
    ExpressionError,
    Op,
    all_of,
    any_of,
    apply,
    guard,
    ite,
    literal,
    named,
    negate,
)
from checker.terms.facts import sort_of, unknowns_of
from checker.terms.location import Location

MAX_CANCELLED = 24
MAX_PYTHON_FRAMES = 60_000  # The front ends recurse as the code nests.


class EntryReader:
    """The state of one reading. A front end runs the code on the executor `run`, and returns `conclude(...)`."""

    def __init__(self, entry: CodeEntry, model: Model, candidates: Candidates) -> None:
        self.entry = entry
        self.candidates = candidates
        self.model = model
        self.applies = model.resolve(entry.applies)
        self.run = Executor(all_of(model.not_ruled_out, self.applies or TRUE))
        # Where a value with no line of its own is reported. The front end sets it to the called function.
        self.place = Location(entry.file, 1)
        # The parts of a value that is no scalar, given its expression. The front end sets this too.
        self.parts_of: Callable[[Value, str], Iterable[Part]] = lambda value, source: ()
        self._given: dict[Hashable, tuple[Snippet, GivenValue]] = {}
        self._matched: set[Hashable] = set()
        self._call = self.run.create(Record())
        self._uses: list[Use] = []

    def declared(self, name: str, at: Location) -> Expr | Opaque | None:
        """The value of a name in the arguments of `call`, or None if the rule file does not declare it."""
        if name not in self.model.design.names:
            return None
        value = self.model.value(name)
        if value is None and self.model.design.names[name].formula is None and name in self.entry.gives:
            return None  # This very entry defines it, so the name is the file's.
        return self._as_computed(name) or value or Opaque(Unread(at, f"`{name}` has no value in the rule file"))

    def _as_computed(self, name: str) -> Expr | None:
        """The float that one earlier entry computed for the name, which has been rounded at each operation."""
        match [it for it in self.model.readings if name in it.claims and name in self.model.code_definitions]:
            case [earlier] if name in earlier.as_computed:
                return self.run.floats.adopted(named(name, earlier.as_computed[name], earlier.claims[name].at))
        return None

    def index_given(self, key_of: Callable[[Snippet], Hashable]) -> list[Hashable]:
        """File each `given` under a key that is equal for equal syntax. Returns the keys."""
        self._given = {key_of(snippet): (snippet, value) for snippet, value in self.entry.given}
        return list(self._given)

    def given(self, key: Hashable) -> tuple[Snippet, GivenValue] | None:
        """The key of `given` for this source expression and its value as written, if any. It then counts as matched."""
        if key not in self._given:
            return None
        self._matched.add(key)
        snippet = self._given[key][0]
        self.run.assume(snippet.at, f"`{snippet.text}` is what `given` says")
        return self._given[key]

    @property
    def has_unused_given(self) -> bool:
        return not self._matched.issuperset(self._given)

    def resolve(self, formula: Expr, at: Location, arguments: Mapping[str, Expr] | None = None) -> Expr | Opaque:
        """A formula of `given` over the inputs. `arguments` has a value for each of its key's parameters."""
        if formula.op is Op.REF and (computed := self._as_computed(formula.data)):
            return computed
        scope = Valuation(self.model, arguments) if arguments else self.model
        return scope.resolve(formula) or Opaque(Unread(at, "this formula has no value in the rule file"))

    def note_result(self, result: Value) -> None:
        """Record what the call returns, on the paths that have no result yet."""
        noted = self.run.read(self._call, "result")
        self.run.write(self._call, "result", self.run.each(noted, lambda it: result if it is UNSET else it))

    def record_use(self, key: Hashable, operands: Hashable) -> None:
        """Record one evaluation of a key. A summary learns from these whether the key stands for several unknowns."""
        caller = self.run.sites[-1]() if self.run.sites else ""
        self._uses.append(Use(self._given[key][0].text, self.run.path, caller, operands))

    def conclude(self, call: Callable[[], object], wanted: Callable[[Snippet], Value]) -> Reading:
        """Run `call()`, then `wanted(snippet)` for each of `gives`.

        `wanted` gives a `Primitive`, an `Opaque`, `UNSET` where a member was not assigned, `UNBOUND` where a local
        was not, `NOTHING` where it has no value, or a `Choice` of those.
        """
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, MAX_PYTHON_FRAMES))
        try:
            results = self._results(call, wanted)
        finally:
            sys.setrecursionlimit(limit)
        reading = Reading(
            self.entry,
            self.applies or TRUE,
            claims={name: result for name, result in results.items() if isinstance(result, Claim)},
            unread={name: result for name, result in results.items() if isinstance(result, Unread)},
            failures=tuple(certain_failures(self.run)),
            unused_given=tuple(snippet for key, (snippet, _) in self._given.items() if key not in self._matched),
            assumes=tuple(self.run.assumes),
            uses=tuple(self._uses),
            compared=tuple(self.run.compared),
            warnings=tuple(dict.fromkeys(self.run.warnings)),
        )
        return self.run.floats.concluded(reading)

    def _results(self, call: Callable[[], object], wanted: Callable[[Snippet], Value]) -> dict[str, Claim | Unread]:
        gives = self.entry.gives
        if self.applies is None:
            return self._nothing_read(Unread(self.entry.at, "a name in `when` has no value in the rule file"))
        try:
            call()
            if self.run.budget_exhausted:
                self._matched.update(self._given)  # The code that was cut off may read them.
            self.run.steps = 0
            results = {name: self._result(name, snippet, wanted) for name, snippet in gives.items()}
            note_unread_guards(self.run)
            return results
        except PathEnded:
            return dict.fromkeys(gives, self._never_returns())
        except (TooMuchWork, RecursionError):
            if self.run.budget_exhausted:
                return self._nothing_read(self.run.exhaustion(self.place))
            return self._nothing_read(Unread(self.place, "the code nests too deeply, or has too many alternatives"))
        except ExpressionError as error:
            return self._nothing_read(Unread(self.place, str(error)))

    def _nothing_read(self, why: Unread) -> dict[str, Claim | Unread]:
        self._matched.update(self._given)
        return dict.fromkeys(self.entry.gives, why)

    def _never_returns(self) -> Claim | Unread:
        failures = list(certain_failures(self.run))
        if failures and self.run.surely(any_of(*(failure.condition for failure in failures))):
            return Claim(guard(literal(0), FALSE), failures[0].at)
        return Unread(self.place, "the call never returns")

    def _result(self, name: str, snippet: Snippet, wanted: Callable[[Snippet], Value]) -> Claim | Unread:
        run = self.run
        with run.trial() as trial:
            ends = run.follow(run.state, lambda: wanted(snippet))
            failures = trial.failures
        run.failures += failures
        if not ends:
            return Claim(guard(literal(0), FALSE), self.place)
        terms: list[tuple[Expr, Expr]] = []
        unassigned: dict[Value, Expr] = {}
        for condition, value in options(ends[0].value):
            if isinstance(value, Primitive):
                terms.append((condition, value.expr))
            elif value is UNSET or value is UNBOUND:
                unassigned[value] = condition
            elif value is NOTHING and not run.unknowns.within(condition):
                run.failures.append(Failure(condition, self.place, f"gives no value for `{snippet.text}`"))
            elif condition is TRUE or not run.surely(negate(condition)):
                return self._why_unread(value, condition, snippet).besides(self._all_reasons(ends[0].value))
        assigned = negate(any_of(*unassigned.values()))
        if not terms:
            never = Unread(self.place, f"`{snippet.text}` is never assigned")
            return never if unassigned else Claim(guard(literal(0), FALSE), self.place)
        claim = self._claim(terms, assigned)
        if isinstance(claim, Unread):
            return claim.besides(self._all_reasons(ends[0].value))
        if UNSET not in unassigned:
            return claim
        missing = self._missing(snippet, unassigned[UNSET], assigned)
        return missing if isinstance(missing, Unread) else replace(claim, missing=missing)

    def _missing(self, snippet: Snippet, unassigned: Expr, assigned: Expr) -> Expr | Unread:
        """The inputs that leave a member unassigned, although the call does not decline."""
        run, unknowns = self.run, self.run.unknowns
        if (result := run.read(self._call, "result")) is UNSET:
            return FALSE  # Nothing was called.
        results = Results(run, result, assigned)
        if (unread := results.unread_everywhere()) and not run.surely(negate(unknowns.certainly(unassigned))):
            reason = f"cannot tell whether the call declines where it leaves `{snippet.text}` unassigned"
            run.warnings.append(replace(unread.why, reason=f"{reason}: {unread.why.reason}"))
        is_in_result = re.search(r"\bresult\b", snippet.text) is not None
        missing = all_of(unassigned, negate(results.declining(is_read=is_in_result)))
        certain = unknowns.certainly(missing)
        if unknowns.written(missing) and not is_proved(certain, all_of(run.survived, missing), Effort.HUNT):
            why = unknowns.reason(unknowns.written(missing)[0])
            return replace(why, reason=f"whether the code assigns it depends on an unknown: {why.reason}")
        return certain

    def _all_reasons(self, value: Value) -> Iterator[Unread]:
        unknowns = self.run.unknowns
        for condition, option in options(value):
            parts = (condition, option.expr) if isinstance(option, Primitive) else (condition,)
            yield from (unknowns.reason(name) for part in parts for name in unknowns.written(part))
            if isinstance(option, Opaque):
                yield option.why

    def _why_unread(self, value: Value, condition: Expr, snippet: Snippet) -> Unread:
        if isinstance(value, Opaque):
            return value.why
        if unknowns := self.run.unknowns.written(condition):
            return self.run.unknowns.reason(unknowns[0])
        parts = tuple(self.parts_of(value, snippet.text))
        return Unread(self.place, f"`{snippet.text}` {NO_SCALAR}", parts=parts)

    def _claim(self, terms: list[tuple[Expr, Expr]], assigned: Expr) -> Claim | Unread:
        value = terms[-1][1]
        for condition, other in reversed(terms[:-1]):
            value = ite(condition, other, value)
        if (tangled := self._tangled_unknown(value)) is not None:
            return tangled
        try:
            sort_of(value)  # A number that is too large shows here.
            known = self._without_unknowns(value, assigned)
        except ExpressionError as error:
            return Unread(self._last_assignment(value), str(error))
        if isinstance(known, Unread):
            return known
        return Claim(known, self._last_assignment(known), self.run.decide(self.run.unknowns.possibly(assigned)))

    def _tangled_unknown(self, value: Expr) -> Unread | None:
        """Why the value is unread, if it has so many unknowns that it is not worth asking whether they cancel."""
        names = self.run.unknowns.written(value)
        return self.run.unknowns.reason(min(names, key=Unknowns.order)) if len(names) > MAX_CANCELLED else None

    def _without_unknowns(self, value: Expr, assigned: Expr) -> Expr | Unread:
        unknowns = self.run.unknowns
        if not unknowns.within(value):
            return value
        left = unknowns_of(value)
        for truth in (False, True):
            candidate = unknowns.fixed(value, truth)
            is_equal = not left or self.run.surely(any_of(negate(assigned), apply(Op.EQ, value, candidate)))
            if is_equal and self._keeps_a_value(value, candidate, assigned):
                return candidate
        return unknowns.reason(min(left or unknowns.written(value), key=unknowns.order))

    def _keeps_a_value(self, value: Expr, candidate: Expr, assigned: Expr) -> bool:
        """With 1 for `u`, `n / (u - 1)` has no value, and so would seem equal to anything."""
        unknowns = self.run.unknowns
        if defined(candidate) is TRUE or not (unknowns.written(value) and unknowns.written(defined(value))):
            return True
        return self.run.surely(any_of(negate(assigned), negate(defined(value)), defined(candidate)))

    def _last_assignment(self, value: Expr) -> Location:
        rule_files = {self.model.design.path, self.entry.at.path}
        places, pending, seen = [], [value], set()
        while pending:
            node = pending.pop()
            if node in seen:
                continue
            seen.add(node)
            declared = self.model.design.names.get(node.data) if node.op is Op.NAMED else None
            if node.op is Op.ITE:
                pending += node.args[1:]
            elif node.at and node.at.path not in rule_files and not (declared and declared.defined_at == node.at):
                places.append(node.at)
            elif node.op is not Op.NAMED:
                pending += node.args
        return max(places, key=lambda at: (at.path == self.place.path, at), default=self.place)
