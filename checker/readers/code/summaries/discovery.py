"""Find a function's inputs and outputs by reading it again and again.

The first reading has only the parameters as inputs. Each value that it cannot read names what is missing, and that
becomes an input of the next reading:

    def weights(cfg): return cfg.hidden * cfg.heads

    1. `cfg.hidden` is unknown    2. `cfg.heads` is unknown    3. result = hidden * heads

An output that no new input can mend is left out, with the reason. Nothing is ever pinned to one value.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from checker.design.claims import Reading, Unread
from checker.design.context import RunContext
from checker.design.declarations import Design
from checker.design.errors import InvalidProject, Problem
from checker.design.model import Model
from checker.prover.portfolio import is_unsat
from checker.readers.code.frontend import FunctionRef
from checker.readers.code.read import read_entry
from checker.readers.code.summaries.coverage import fit_ranges
from checker.readers.code.summaries.evidence import Evidence
from checker.readers.code.summaries.harness import NO_FILE, Harness
from checker.readers.code.summaries.keys import KeyChooser, inputs_of
from checker.readers.code.summaries.ranges import WIDEST, GuessedRanges, InputShape, RangePolicy
from checker.readers.code.summaries.source_text import is_call, name_for
from checker.readers.code.summaries.summary import Input, InputOrigin, Output, Summary
from checker.readers.code.summaries.survey import Survey, Wanted
from checker.terms.expr import FALSE, Op, all_of, apply, variable
from checker.terms.location import Location
from checker.terms.walk import unwrapped, written_inputs

MAX_GIVEN = 60
MAX_OUTPUTS = 40
_MAX_DEPTH = 3
_WORTH_A_READING = 3


def summarise(function: FunctionRef, survey: Survey, ranges: RangePolicy, context: RunContext) -> Summary:
    """See `Frontend.summarise`. If nothing can be read, the summary has no outputs."""
    return _Discovery(function, survey, ranges, context).run()


class _Discovery:
    def __init__(self, function: FunctionRef, survey: Survey, ranges: RangePolicy, context: RunContext) -> None:
        self.function = function
        self.survey = survey
        self.context = context
        self.harness = Harness(function.path, survey.call, ranges, survey.stubs)
        self.evidence = Evidence(context, function.path)
        self.remarks = list(survey.remarks)
        self.keys = KeyChooser(survey, self.evidence)
        self.left_out: dict[str, str] = {}
        self._depths: dict[str, int] = {}  # of the outputs that are parts of others
        self._tries: set[str] = set()
        self._readings: dict[tuple[object, ...], Reading] = {}
        self.unread: dict[str, Unread] = {}

    def run(self) -> Summary:
        harness = self.harness
        for name, _, guess in self.survey.arguments:
            harness.arguments.append(harness.add_input(self.evidence.refined(name, guess), name.strip("_") or "value"))
        for source in self.survey.null_tests:
            self.keys.add(harness, source)
        reading = self._read_all(self.survey.results)
        if reading is None:
            reading = self._read_all(self.survey.locals)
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

    def _read(self, harness: Harness) -> Reading:
        design = harness.design()
        domains = (it.domain for it in design.names.values())
        key = harness.call, *harness.given_texts.items(), *harness.gives.items(), *design.names, *domains
        if key not in self._readings:
            self._readings[key] = self._read_anew(design)
        return self._readings[key]

    def _read_anew(self, design: Design) -> Reading:
        try:
            reading = read_entry(design.code[0], Model(design), self.context)
        except InvalidProject as invalid:
            raise InvalidProject([Problem(self._in_the_code(it.at), it.message) for it in invalid.problems]) from None
        return replace(reading, failures=tuple(replace(it, at=self._in_the_code(it.at)) for it in reading.failures))

    def _read_all(self, wanted: Sequence[Wanted]) -> Reading | None:
        """Adds the outputs, and an input for each unknown that they need. None if no output can be read even so."""
        harness, keys = self.harness, self.keys
        self._want(wanted)
        self._add_operands()
        while harness.gives:
            reading = self._read(harness)
            if self._add_needed(reading) or self._want_parts(reading):
                continue
            if key := keys.merging(harness, reading):
                self._split(key, reading)
            elif reading.unread:
                for name, why in () if self._add_items(reading) else reading.unread.items():
                    self._leave_unread(name, why)
            elif pointless := self._pointless(reading):
                self._leave_out(pointless)
            else:
                return reading
        return None

    def _add_operands(self) -> None:
        """Asks for many attributes in one reading, where each output would name only the first that it lacks."""
        sources = [it for it in self.survey.operands if it not in self.harness.given]
        if len(sources) >= _WORTH_A_READING and self.harness.gives:
            probe = replace(self.harness, gives={f"?{place}": it for place, it in enumerate(sources[:MAX_GIVEN])})
            for name, why in self._read(probe).unread.items():
                if why.given == probe.gives[name] and why.given not in self.harness.gives.values():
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
        """As a last resort, gives a list that the code goes through a few items. Returns whether there was one."""
        lines = {why.at.line for why in reading.unread.values() if why.at.path == self.function.path}
        tried = {*self._tries, *self.harness.given}
        found = [it for it in self.survey.collections if it.source not in tried and not lines.isdisjoint(it.lines)]
        # A list that the function makes itself is no input.
        found = [it for it in found if it.source not in self.survey.fillable]
        for collection in found[:1]:
            self._tries.add(collection.source)
            fields = (word for it in self.survey.collections if it.source == collection.source for word in it.fields)
            self.keys.add_items(self.harness, collection._replace(fields=tuple(dict.fromkeys(fields))))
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
        # A list is no number, and its items are tried last.
        needed = [it for it in needed if all(it != collection.source for collection in self.survey.collections)]
        for source in needed if len(harness.given) < MAX_GIVEN else ():
            self.keys.add(harness, source)
        return self.keys.learn_types(harness, reading) or not harness.given.keys() <= known

    def _pointless(self, reading: Reading) -> dict[str, str]:
        """The outputs in which there is nothing to check, and why."""
        values = {name: claim.value for name, claim in reading.claims.items()}
        empty = [name for name, value in values.items() if value.op is Op.GUARD and value.args[1] is FALSE]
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
        for dropped in (needless, {source for source in needless if not is_call(source)}, set()):
            kept = {name for source, name in matched.items() if source not in dropped}
            smaller = harness.without_given(unmatched).keeping({*kept, *used, *self._idle_parameters()})
            shorter = self._read(smaller)
            if not (shorter.unread or is_unsat(shorter.returns) or self.keys.merging(smaller, shorter)):
                self.harness = smaller
                return shorter
        self.harness = self.harness.without_given(unmatched)
        return reading

    def _idle_parameters(self) -> list[str]:
        """A parameter stays an input although nothing depends on it, unless it is handed to a call that is given."""
        handed = {word for source in self.harness.given for word in re.findall(r"\w+", source)}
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
                self.remarks.append(f"`{source}` is covered only with {len(items.rows)} items")
        inputs = {
            name: Input(name, *paths[name], it.shape, harness.domain(name)) for name, it in harness.inputs.items()
        }
        outputs = {name: Output(name, harness.gives[name], claim) for name, claim in reading.claims.items()}
        remarks = tuple(self.remarks)
        return Summary(self.function, inputs, outputs, self.left_out, self.unread, remarks, harness, reading)
