"""Find a function's inputs and outputs by reading it again and again.

The first reading has only the parameters as inputs. Each value that it cannot read names what is missing, and that
becomes an input of the next reading:

    def weights(cfg): return cfg.hidden * cfg.heads

    1. `cfg.hidden` is unknown    2. `cfg.heads` is unknown    3. result = hidden * heads

Where no such input helps, a list gets a few items, and then a term of the function's own arithmetic, such as the call
of a helper, becomes an input as a whole. An output that is still unread is left out, with the reason, and the variables
that it is made from stand in for it. Nothing is ever pinned to one value.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from checker.design.claims import Reading, Unread
from checker.design.context import RunContext
from checker.design.declarations import Design
from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.design.model import Model
from checker.prover.portfolio import is_unsat
from checker.readers.code.allowance import UNLIMITED, Allowance, OutOfWork
from checker.readers.code.candidates import WIDTH_MATTERS
from checker.readers.code.frontend import FunctionRef
from checker.readers.code.read import read_entry
from checker.readers.code.summaries.coverage import fit_ranges
from checker.readers.code.summaries.evidence import Evidence
from checker.readers.code.summaries.harness import NO_FILE, SOME_WIDTH, Harness
from checker.readers.code.summaries.keys import KeyChooser, inputs_of
from checker.readers.code.summaries.ranges import WIDEST, Guess, GuessedRanges, InputShape, RangePolicy
from checker.readers.code.summaries.source_text import is_call, name_for
from checker.readers.code.summaries.summary import InputOrigin, Output, Summary, SummaryInput
from checker.readers.code.summaries.survey import Collection, Survey, Wanted
from checker.terms.expr import FALSE, Expr, Op, all_of, apply, variable
from checker.terms.location import Location
from checker.terms.walk import postorder, unwrapped, written_inputs

MAX_GIVEN = 60
MAX_OUTPUTS = 40
_MAX_DEPTH = 3
_WORTH_A_READING = 3
_TOO_LONG = "reading the call takes too long for a draft (`--effort 4` allows four times as much)"
_PATH = r"\w+(?:\[\d+\])?(?:(?:\.|->)\w+(?:\[\d+\])?)+"


def summarise(
    function: FunctionRef, survey: Survey, ranges: RangePolicy, context: RunContext, allowance: Allowance | None = None
) -> Summary:
    """See `Frontend.summarise`. If nothing can be read, the summary has no outputs.

    Once the allowance is spent, the summary has what was read by then. It is exceeded only to have anything at all.
    """
    if survey.obstacle:
        raise SpecproofError(f"`{function.short_name}` cannot be called, as {survey.obstacle}")
    discovery = _Discovery(function, survey, ranges, context, allowance or Allowance(UNLIMITED))
    try:
        return discovery.run()
    except OutOfWork:
        return discovery.so_far()


def _has_no_value(value: Expr) -> bool:
    return value.op is Op.GUARD and value.args[1] is FALSE


class _Discovery:
    def __init__(
        self,
        function: FunctionRef,
        survey: Survey,
        ranges: RangePolicy,
        context: RunContext,
        allowance: Allowance,
    ) -> None:
        self._allowance = allowance
        self._last: tuple[Harness, Reading, dict[str, str], dict[str, Unread]] | None = None  # that was true
        self.function = function
        self.survey = survey
        self.context = context
        self.harness = Harness(function.path, survey.call, ranges, survey.stubs, survey.search)
        self.evidence = Evidence(context, function.path)
        self.remarks = list(survey.remarks)
        self.keys = KeyChooser(survey, self.evidence)
        self.left_out: dict[str, str] = {}
        self._depths: dict[str, int] = {}  # of the outputs that are parts of others
        self._tries: set[str] = set()
        self._terms: list[str] = []  # those that became inputs
        self._avoided: dict[str, str] = {}  # why each was made an input, although it can be read
        self._readings: dict[tuple[object, ...], Reading] = {}
        self.unread: dict[str, Unread] = {}

    def run(self) -> Summary:
        harness = self.harness
        for name, _, guess in self.survey.arguments:
            harness.arguments.append(harness.add_input(self.evidence.refined(name, guess), name.strip("_") or "value"))
        for source in self.survey.null_tests:
            self.keys.add(harness, source)
        self._add_operands()
        reading = self._read_all(self.survey.results) or self._with_short_loops()
        if lost := self._lost_variables(reading):
            reading = self._read_all(lost)
        reading = reading or self._read_all([it for it in self.survey.locals if it not in lost])
        harness = self.harness
        if reading and isinstance(harness.ranges, GuessedRanges):
            reading = self._with_fitted_ranges(reading, grow=harness.ranges.grow)
        if reading is None:
            reading = Reading(harness.design().code[0])
        elif not is_unsat(reading.returns):
            reading = self._without_needless_inputs(reading)
        elif reading.unused_given:
            self.harness = harness.without_given(key.text for key in reading.unused_given)
            reading = replace(reading, entry=self.harness.design().code[0], unused_given=())
        return self._summary(reading)

    def _keep(self, reading: Reading) -> None:
        """Remembers a reading whose values are true, in case the allowance runs out before a better one."""
        pointless = self._pointless(reading)
        values = [it.value for name, it in reading.claims.items() if name not in pointless]
        if not all(map(_has_no_value, values)):
            self._last = deepcopy(self.harness), reading, dict(self.left_out), dict(self.unread)
            self._allowance.is_enforced = True

    def so_far(self) -> Summary:
        """The summary of the last reading that was kept, which takes no further one."""
        if self._last is None:
            at = Location(self.function.path, self.function.lines.start)
            self.unread = {it.source: Unread(at, _TOO_LONG) for it in self.survey.results[:1]}
            self.left_out, self.harness.gives = dict.fromkeys(self.unread or ["the call"], _TOO_LONG), {}
            return self._summary(Reading(self.harness.design().code[0]))
        self.harness, reading, self.left_out, self.unread = self._last
        for name, why in reading.unread.items():
            self._leave_unread(name, replace(why, reason=_TOO_LONG))
        self._leave_out(self._pointless(reading))
        claims = {name: it for name, it in reading.claims.items() if name in self.harness.gives}
        # A key that only an output read, which is now left out, would never be read.
        used = inputs_of(replace(reading, claims=claims))
        idle = [it for it, name in self.harness.given.items() if it in self.left_out and name not in used]
        self.harness = self.harness.without_given([*idle, *(key.text for key in reading.unused_given)])
        self.remarks.append(f"the ranges may not reach every branch, as {_TOO_LONG}")
        ieee = reading.ieee and replace(reading.ieee, claims={name: reading.ieee.claims[name] for name in claims})
        return self._summary(replace(reading, claims=claims, unread={}, unused_given=(), ieee=ieee))

    def _read(self, harness: Harness) -> Reading:
        design = harness.design()
        domains = (it.domain for it in design.names.values())
        key = (
            harness.call,
            *harness.given_texts.items(),
            *harness.types,
            *harness.gives.items(),
            *design.names,
            *domains,
        )
        if key not in self._readings:
            self._readings[key] = self._read_anew(design)
        return self._readings[key]

    def _read_anew(self, design: Design) -> Reading:
        try:
            with self._allowance.charging(self.context) as context:
                reading = read_entry(design.code[0], Model(design), context)
        except InvalidProject as invalid:
            raise InvalidProject([Problem(self._in_the_code(it.at), it.message) for it in invalid.problems]) from None
        return replace(reading, failures=tuple(replace(it, at=self._in_the_code(it.at)) for it in reading.failures))

    def _read_all(self, wanted: Sequence[Wanted]) -> Reading | None:
        """Adds the outputs, and an input for each unknown that they need. None if no output can be read even so."""
        keys = self.keys
        self._want(wanted)
        while (harness := self.harness).gives:
            reading = self._read(harness)
            if self._add_queries(reading) or self._state_widths(reading):
                continue
            if self._add_needed(reading) or self._want_parts(reading):
                continue
            if key := keys.merging(harness, reading):
                self._split(key, reading)
                continue
            if merged := keys.merged_lists(harness, reading):
                self.harness = harness.without_given(merged)
                continue
            self._keep(reading)
            if reading.unread and not reading.claims and self._drop_decorators(reading):
                continue
            if reading.unread:
                if not (self._add_items(reading) or self._shorten_lists(reading) or self._add_terms(reading)):
                    for name, why in reading.unread.items():
                        self._leave_unread(name, why)
            elif self._avoid_failure(reading):
                continue
            elif pointless := self._pointless(reading):
                self._leave_out(pointless)
            else:
                return reading
        return None

    def _add_queries(self, reading: Reading) -> bool:
        """Stops looking into other objects, if that has taken half the allowance. Returns whether any key is new."""
        harness, survey, before = self.harness, self.survey, len(self.harness.given)
        for query in survey.queries if reading.unread and self._allowance.is_half_spent else ():
            if query not in self._tries and survey.guess_of(query):
                self._tries.add(query)
                self.keys.add(harness, query)
        return len(harness.given) > before

    def _state_widths(self, reading: Reading) -> bool:
        """States a width for each key on whose undeclared type a value depends. Returns whether there was one."""
        reasons = [why.reason for why in reading.unread.values() if WIDTH_MATTERS in why.reason]
        untyped = [it for it in self.harness.given if any(f"`{it}`" in reason for reason in reasons)]
        is_new = not self.harness.types.keys() >= set(untyped)
        self.harness.types |= dict.fromkeys(untyped, SOME_WIDTH)
        return is_new

    def _avoid_failure(self, reading: Reading) -> bool:
        """Makes an input of a look-up or a helper that ends every call. Returns whether there was one.

        Such code wants what the call lacks: a key of another type, a subclass, or a global that the program sets up.
        """
        harness = self.harness
        if not all(map(_has_no_value, (it.value for it in reading.claims.values()))):
            return False
        for failure in reversed(reading.failures):
            for key in (it for it in failure.keys if it not in (*self._avoided, *harness.given)):
                self._avoided[key] = f"the code {failure.reason} there for every input that was guessed ({failure.at})"
                self.harness = harness.without_given(it for it in harness.given if key.startswith(f"{it}["))
                self.keys.add(self.harness, key)
                return True
        return False

    def _drop_decorators(self, reading: Reading) -> bool:
        """Takes out the class's decorators, as one that registers it, if no key mends the call and that helps."""
        untried = [it for it in self.survey.decorators if it not in self._tries]
        if not untried or any(why.key for why in reading.unread.values()):
            return False
        self._tries.update(untried)
        without = deepcopy(self.harness)
        for decorator in untried:
            self.keys.add(without, decorator)
        if self._read(without).unread == reading.unread:
            return False
        self.harness = without
        return True

    def _with_short_loops(self) -> Reading | None:
        """Reads the results with loops that run at most once, if their passes have unknowns that no key tells apart."""
        harness, keys = self.harness, self.keys
        in_a_loop = any("loop" in why.reason or why.key in keys.refused for why in self.unread.values())
        if not (in_a_loop and keys.refused and self.survey.counts and isinstance(harness.ranges, GuessedRanges)):
            return None
        before, once = deepcopy((harness, self.left_out, self.unread, keys.refused)), Guess(InputShape.CHOICE, (0, 1))
        passed = {it.path: name for name, it in zip(harness.arguments, self.survey.arguments, strict=True)}
        lacking = [it for it in self.survey.counts if it in keys.refused]
        keys.try_again()
        self._tries -= {*self.survey.terms}
        for source in lacking:
            keys.add(harness, source)
        counts = {it: name for it in self.survey.counts if (name := harness.given.get(it) or passed.get(it))}
        harness.inputs |= dict.fromkeys(counts.values(), once)
        self.left_out, self.unread = {}, {}
        if counts and (reading := self._read_all(self.survey.results)):
            self.remarks += [f"`{it}` is covered only up to 1, as each pass of its loop has unknowns" for it in counts]
            return reading
        self.harness, self.left_out, self.unread, keys.refused = before
        return None

    def _shorten_lists(self, reading: Reading) -> bool:
        """Leaves one item in each list, if no key can tell their unknowns apart. Returns whether any had more."""
        harness, keys = self.harness, self.keys
        fixed = {it.source for it in self.survey.collections if it.length}
        long = [source for source, items in harness.built.items() if items.rows[1:] and source not in fixed]
        if not (long and all(why.key in keys.refused for why in reading.unread.values())):
            return False
        for source in long:
            for name in harness.built.pop(source).paths(source):
                del harness.inputs[name]
            keys.add_items(harness, Collection(source, range(0), parts=("",)))
        keys.try_again()
        return True

    def _lost_variables(self, reading: Reading | None) -> list[Wanted]:
        """The computed variables that no output covers, as they go into one that is left out or into a given call."""
        values = (claim.value for claim in reading.claims.values()) if reading else ()
        covered = {node.data for node in postorder(*values) if node.op is Op.NAMED}
        variables = [it for it in self.survey.locals if it.source in self.survey.computed - covered]
        is_cut = self._terms or self.left_out or not reading
        return [it for it in variables if is_cut or it.source in self._handed()]

    def _handed(self) -> set[str]:
        return {word for source in self.harness.given for word in re.findall(r"\w+", source)}

    def _add_terms(self, reading: Reading) -> bool:
        """Makes an input of each term of the arithmetic that is unread as a whole. Returns whether there was one."""
        harness = self.harness
        tried = {*self._tries, *harness.given, *harness.built, *self.keys.refused}
        tried |= {it.source for it in self.survey.results}
        terms = {f"?{place}": it for place, it in enumerate(self.survey.terms[:MAX_GIVEN]) if it not in tried}
        if not terms or all(why.is_no_scalar for why in reading.unread.values()):
            return False
        probe, before = self._read(replace(harness, gives=terms)), len(harness.given)
        unread = {terms[name]: why.key for name, why in probe.unread.items() if not why.is_no_scalar}
        # One that a key may mend is better read in full, so it comes last.
        stuck = [term for term, key in unread.items() if key in ("", term, *tried, *self.survey.counters)]
        for term in stuck or unread:
            self._tries.add(term)
            self.keys.add(harness, term)
        self._terms += list(harness.given)[before:]
        return len(harness.given) > before

    def _add_operands(self) -> None:
        """Asks for many attributes in one reading, where each output would name only the first that it lacks."""
        stored = {it.source for it in self.survey.results}
        sources = [it for it in self.survey.operands if it not in self.harness.given]
        if len(sources) >= _WORTH_A_READING:
            probe = replace(self.harness, gives={f"?{place}": it for place, it in enumerate(sources[:MAX_GIVEN])})
            for name, why in self._read(probe).unread.items():
                if why.given == probe.gives[name] and why.given not in stored:
                    self.keys.add(self.harness, why.given)

    def _want(self, wanted: Sequence[Wanted]) -> None:
        gives = self.harness.gives
        for name, source in wanted:
            if len(gives) < MAX_OUTPUTS and source not in gives.values():
                gives[self.harness.fresh(name, f"{name}_out")] = source
            elif source not in gives.values():
                self.left_out[source] = f"at most {MAX_OUTPUTS} values are read"

    def _want_parts(self, reading: Reading) -> bool:
        """Replaces each output that is a tuple, a dict or an object by its parts. Returns whether there was any."""
        gives = self.harness.gives
        wholes = {name: why.parts for name, why in reading.unread.items() if why.parts}
        wholes = {name: parts for name, parts in wholes.items() if self._depths.get(gives[name], 0) < _MAX_DEPTH}
        for name, parts in wholes.items():
            depth = self._depths.get(gives.pop(name), 0)
            self._depths |= {part.source: depth + 1 for part in parts}
            words = (f"{name}_{it.word}" if it.word.isdigit() or depth else it.word for it in parts)
            self._want([Wanted(name_for(word), part.source) for word, part in zip(words, parts, strict=True)])
        return bool(wholes)

    def _add_items(self, reading: Reading) -> bool:
        """Gives a list that the code goes through a few items. Returns whether there was one."""
        lines = {why.at.line for why in reading.unread.values() if why.at.path == self.function.path}
        tried = {*self._tries, *self.harness.given}
        keys = {why.key for why in reading.unread.values()}
        if any(why.is_no_scalar for why in reading.unread.values()):
            lines.update(self.function.lines)  # A list that the function builds has parts once its length is fixed.
        found = [it for it in self.survey.collections if it.source not in tried]
        found = [it for it in found if {it.source, f"len({it.source})"} & keys or not lines.isdisjoint(it.lines)]
        # A list that the function makes itself is no input.
        found = [it for it in found if it.source not in self.survey.fillable]
        for collection in found[:1]:
            self._tries.add(collection.source)
            same = [it for it in self.survey.collections if it.source == collection.source]
            fields = tuple(dict.fromkeys(word for it in same for word in it.fields))
            parts = max((it.parts for it in same), key=len)
            self.keys.add_items(self.harness, collection._replace(fields=fields, parts=parts))
            if parts:
                self.keys.try_again()
        return bool(found)

    def _leave_out(self, reasons: dict[str, str]) -> None:
        self.left_out |= {self.harness.gives.pop(name): why for name, why in reasons.items()}

    def _leave_unread(self, name: str, why: Unread) -> None:
        why = replace(why, at=self._in_the_code(why.at), reason=self.keys.refused.get(why.given, why.reason))
        self.unread[self.harness.gives[name]] = why
        self._leave_out({name: f"{why.reason} ({why.at})"})

    def _in_the_code(self, at: Location) -> Location:
        """The user never sees the call's own text, so a place in it is reported at the function."""
        return Location(self.function.path, self.function.lines.start) if at.path == NO_FILE else at

    def _split(self, key: str, reading: Reading) -> None:
        """Replaces a key that stands for several unknowns by the calls of the helper around it.

        That helper then no longer runs, so an output that it set as a side effect would be wrong, and is left out.
        """
        merged = self.harness.given[key]
        if added := self.keys.split(self.harness, reading, key):
            lost = [
                name
                for name, claim in self._read(self.harness).claims.items()
                if name in reading.claims
                and merged in written_inputs(reading.claims[name].value)
                and written_inputs(claim.value).keys().isdisjoint([merged, *added])
            ]
            why = f"it depends on several values of `{key}`"
            self.unread |= {self.harness.gives[name]: Unread(reading.claims[name].at, why) for name in lost}
            self._leave_out(dict.fromkeys(lost, why))

    def _with_fitted_ranges(self, narrow: Reading, *, grow: bool) -> Reading | None:
        """Reads again with the limits that the code's guards set, and with ranges that reach each of its branches."""
        before, wide = deepcopy((self.harness, self.left_out, self.unread)), self._read_wide(narrow)
        with self._allowance.charging(self.context):
            remarks = fit_ranges(self.harness, wide, grow=grow)
        if self.harness == before[0]:
            return narrow
        fitted = self._read_all([])
        if fitted and fitted.claims.keys() >= narrow.claims.keys():
            self.remarks += remarks
            return fitted
        why = next((why for source, why in self.left_out.items() if source not in before[1]), "")
        self.remarks.append(f"the ranges do not reach every branch, since with wider ones {why}")
        self.harness, self.left_out, self.unread = before
        return narrow

    def _read_wide(self, narrow: Reading) -> Reading:
        """A reading over all numbers, since any other drops the branches that its ranges rule out."""
        while True:
            wide = self._read(replace(self.harness, ranges=WIDEST))
            if not self._add_needed(wide):
                return replace(wide, claims={**narrow.claims, **wide.claims})

    def _add_needed(self, reading: Reading) -> bool:
        """Adds an input for each unknown that keeps a value unread. Returns whether there was any."""
        harness = self.harness
        known = {*harness.given, *harness.built, *self.keys.refused, ""}
        needed = [why.key for why in (*reading.unread.values(), *reading.warnings) if why.key not in known]
        # A reading of a large program is slow, so storage that is sure to be asked for next is not left for the next.
        later = (it for why in reading.unread.values() if why.key in needed for it in why.later)
        needed += [it for it in dict.fromkeys(later) if it not in known and re.fullmatch(_PATH, it)]
        # A member that only some paths assign keeps the value that it had.
        kept = (harness.gives[name] for name, it in reading.claims.items() if not is_unsat(it.missing))
        needed += [it for it in kept if it not in known and not it.startswith("result")]
        # A list is no number, and its items are tried last.
        lists = {it.source for it in self.survey.collections}
        lists |= {f"len({it.source})" for it in self.survey.collections if it.lines.start in self.function.lines}
        needed = [it for it in needed if it not in lists]
        for source in needed if len(harness.given) < MAX_GIVEN else ():
            self.keys.add(harness, source)
        return self.keys.learn_types(harness, reading) or not harness.given.keys() <= known

    def _pointless(self, reading: Reading) -> dict[str, str]:
        """The outputs in which there is nothing to check, and why."""
        values = {name: claim.value for name, claim in reading.claims.items()}
        empty = [name for name, value in values.items() if _has_no_value(value)]
        given = self.harness.given.values()
        echoes = [
            name
            for name, value in values.items()
            if unwrapped(value).op is Op.INPUT and unwrapped(value).data.name in given
        ]
        reasons = dict.fromkeys(echoes, "it only passes on a value that the code does not compute")
        return reasons | dict.fromkeys(empty if len(empty) < len(values) else (), "it has no value")

    def _without_needless_inputs(self, reading: Reading) -> Reading:
        """Drops the inputs that nothing depends on, and the options for which the code always fails."""
        harness, used = deepcopy(self.harness), inputs_of(reading)
        for name, domain in used.items():
            if harness.inputs[name].shape is InputShape.CHOICE and domain.values:
                settings = {value: apply(Op.EQ, variable(name, domain), value) for value in domain}
                possible = [value for value, it in settings.items() if not is_unsat(all_of(it, reading.returns))]
                harness.inputs[name] = harness.inputs[name]._replace(values=tuple(possible))
        unmatched = {snippet.text for snippet in reading.unused_given}
        matched = {source: name for source, name in harness.given.items() if source not in unmatched}
        # A call whose value nothing reads may still need its input, or it would havoc what it is handed.
        needless = {source for source, name in matched.items() if name not in used}
        needless |= {source for source, it in harness.built.items() if used.keys().isdisjoint(it.paths(source))}
        needless -= {source for source, it in harness.built.items() if not it.paths(source) and not self._terms}
        for dropped in (
            needless,
            needless - harness.built.keys(),
            {it for it in needless & matched.keys() if not is_call(it)},
            set(),
        ):
            kept = {name for source, name in matched.items() if source not in dropped}
            smaller = harness.without_given(unmatched | (dropped & harness.built.keys())).keeping(
                {*kept, *used, *self._idle_parameters()}
            )
            shorter = self._read(smaller)
            if not (shorter.unread or is_unsat(shorter.returns) or self.keys.merging(smaller, shorter)):
                self.harness = smaller
                return shorter
        self.harness = self.harness.without_given(unmatched)
        return reading

    def _idle_parameters(self) -> list[str]:
        """A parameter stays an input although nothing depends on it, unless it is handed to a call that is given."""
        handed = self._handed()
        passed = zip(self.harness.arguments, self.survey.arguments, strict=True)
        return [name for name, it in passed if re.fullmatch(r"\w+(\[\d+\])?", it.path) and it.path not in handed]

    def _summary(self, reading: Reading) -> Summary:
        harness = self.harness
        passed = zip(harness.arguments, self.survey.arguments, strict=True)
        paths = {name: (argument.path, InputOrigin.ARGUMENT) for name, argument in passed}
        for source, name in harness.given.items():
            paths[name] = source, InputOrigin.CALL if is_call(source) else InputOrigin.STORAGE
        paths |= {flag: (f"{paths[name][0]} is None", paths[name][1]) for name, flag in harness.absent.items()}
        for source, items in harness.built.items():
            paths |= {name: (path, InputOrigin.STORAGE) for name, path in items.paths(source).items()}
            if not any(it.length for it in self.survey.collections if it.source == source):
                count = f"{len(items.rows)} items" if items.rows[1:] else "one item"
                self.remarks.append(f"`{source}` is covered only with {count}")
        self.remarks += harness.remarks_on_types
        variables = (it for it in self._terms if it.isidentifier() and it in harness.given)
        self.remarks += [f"`{it}` is an input, since what is assigned to it cannot be read" for it in variables]
        self.remarks += [f"`{it}` is an input, since {why}" for it, why in self._avoided.items() if it in harness.given]
        inputs = {
            name: SummaryInput(name, *paths[name], it.shape, harness.domain(name))
            for name, it in harness.inputs.items()
        }
        outputs = {name: Output(name, harness.gives[name], claim) for name, claim in reading.claims.items()}
        remarks = tuple(self.remarks)
        return Summary(self.function, inputs, outputs, self.left_out, self.unread, remarks, harness, reading)
