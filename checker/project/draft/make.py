"""Draft a rule file, and try it out as `check` would until it passes."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from checker.checks.run import check_design, load_model
from checker.design.claims import Reading
from checker.design.declarations import Design
from checker.design.errors import SpecproofError
from checker.design.findings import Report, Severity
from checker.design.sources import Sources
from checker.project.draft.formulas import Writer
from checker.project.draft.keys import DraftKeys, inputs_of
from checker.project.draft.naming import choose_names
from checker.project.draft.narrowing import assumptions_for, thresholds
from checker.project.draft.restate import Restater
from checker.project.draft.sheet import Sheet
from checker.project.draft.survey import InputShape, Survey, Wanted, is_call
from checker.prover.portfolio import is_unsat
from checker.readers.code.read import CPP_SUFFIXES, PYTHON_SUFFIXES
from checker.readers.rule_file.load import load_design
from checker.terms.branches import unrolled_iterations
from checker.terms.expr import FALSE, Op, all_of, apply, variable
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import unwrapped, written_inputs

MAX_GIVEN = 60
MAX_WANTED = 40
MAX_RESTATED_ITERATIONS = 64  # A longer loop is left for the code to define.
# The ends of a guessed range: those that suit most code, then for code that needs large numbers, and small ones.
_ENDS = ((1, 4096), (0, 2**24), (1, 32))
_WIDEST = (0, 2**48)


class Draft(NamedTuple):
    """`remarks` say what the draft does not cover."""

    text: str
    report: Report
    remarks: list[str]


def survey(file: str, function: str, sources: Sources) -> Survey:
    suffix = PurePosixPath(file).suffix.lower()
    if suffix in PYTHON_SUFFIXES:
        from checker.project.draft.python_survey import survey_python

        return survey_python(file, function, sources)
    if suffix in CPP_SUFFIXES:
        from checker.project.draft.cpp_survey import survey_cpp

        return survey_cpp(file, function, sources)
    raise SpecproofError(f"{file} is not Python, C or C++ by its suffix")


def make_draft(file: str, found: Survey, path: str, sources: Sources) -> Draft:
    """The first draft that passes, or else the first that could be made."""
    drafts, refusals = [], []
    for ends in _ENDS:
        try:
            drafts.append(_Drafter(file, found, ends, _WithDraft(sources, path)).run())
        except _AlwaysFails as refusal:
            refusals.append(refusal)
        if drafts and drafts[-1].report.passes():
            return drafts[-1]
    if not drafts:
        raise refusals[0]
    return drafts[0]


class _AlwaysFails(SpecproofError):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"`{name}` fails for every input that was guessed, as {why}; write its rule file by hand")


class _WithDraft(Sources):
    """The project as it will be once the draft is saved."""

    def __init__(self, sources: Sources, path: str) -> None:
        super().__init__(sources.root, sources.boundary)
        self.path = path
        self.text = ""

    def read(self, path: str) -> str:
        return self.text if path == self.path else super().read(path)


class _Drafter:
    def __init__(self, file: str, found: Survey, ends: tuple[int, int], sources: _WithDraft) -> None:
        self.found = found
        self.sources = sources
        self.sheet = Sheet(file, found.call, ends)
        self.keys = DraftKeys(found)

    def run(self) -> Draft:
        sheet = self.sheet
        for name, guess in self.found.parameters:
            sheet.arguments.append(sheet.add_input(guess, name.strip("_") or "value"))
        for source in self.found.members:
            self.keys.add(sheet, source)
        reading = self._read_all(self.found.results) or self._read_all(self.found.locals)
        if reading and self._widen():
            reading = self._read_all([])
        if reading is None:
            why = next((f": {source} is left out, as {why}" for source, why in sheet.left_out.items()), "")
            raise SpecproofError(f"`{self.found.name}` gives no number, Boolean or string that can be read{why}")
        if is_unsat(reading.returns):
            last = reading.failures[-1]
            raise _AlwaysFails(self.found.name, f"the code {last.reason} ({last.at})")
        reading = self._without_needless_inputs(reading)
        return self._with_formulas(reading)

    def _design(self) -> Design:
        self.sources.text = self.sheet.text(f"`{self.found.name}` in {self.sheet.file}")
        return load_design(self.sources.path, self.sources)

    def _read(self) -> Reading:
        return load_model(self._design(), self.sources).readings[0]

    def _read_all(self, wanted: list[Wanted]) -> Reading | None:
        """Makes an input of each thing that the code cannot know. None if no value can be read even so."""
        sheet, keys = self.sheet, self.keys
        for name, source in wanted[:MAX_WANTED]:
            sheet.gives[sheet.fresh(name, f"{name}_out")] = source
        sheet.left_out |= {source: f"a draft has at most {MAX_WANTED} values" for _, source in wanted[MAX_WANTED:]}
        while sheet.gives:
            reading = self._read()
            # A wanted value that is set by `given` would be compared with itself.
            known = {*sheet.given, *sheet.gives.values(), *keys.refused, ""}
            needed = [why.given for why in reading.unread.values() if why.given not in known]
            if needed and len(sheet.given) < MAX_GIVEN:
                for source in needed:
                    keys.add(sheet, source)
            elif key := keys.merging(sheet, reading):
                self._split(key, reading)
            elif reading.unread:
                why = {
                    name: f"{keys.refused.get(it.given, it.reason)} ({it.at})" for name, it in reading.unread.items()
                }
                self._leave_out(why)
            elif pointless := self._pointless(reading):
                self._leave_out(pointless)
            else:
                return reading
        return None

    def _leave_out(self, reasons: dict[str, str]) -> None:
        self.sheet.left_out |= {self.sheet.gives.pop(name): why for name, why in reasons.items()}

    def _split(self, key: str, reading: Reading) -> None:
        """A helper that is given no longer runs, so a value that it set on the side would be wrong."""
        merged = self.sheet.given[key]
        if added := self.keys.split(self.sheet, reading, key):
            lost = [
                name
                for name, claim in self._read().claims.items()
                if name in reading.claims
                and merged in written_inputs(reading.claims[name].value)
                and written_inputs(claim.value).keys().isdisjoint([merged, *added])
            ]
            self._leave_out(dict.fromkeys(lost, f"it depends on several values of `{key}`"))

    def _widen(self) -> bool:
        """Lets the ranges take in the thresholds that the code tests for. Whether any has grown."""
        sheet = self.sheet
        ends, sheet.ends = sheet.ends, _WIDEST
        found = thresholds(self._read(), ends[1])
        sheet.ends = ends
        for name, threshold in found:
            guess = sheet.inputs[name]
            if guess.shape is not InputShape.CHOICE:
                values = (*guess.values, threshold)
                sheet.inputs[name] = guess._replace(values=values) if threshold else guess._replace(needs_zero=True)
        return bool(found)

    def _pointless(self, reading: Reading) -> dict[str, str]:
        """The wanted values in which there is nothing to check, and why."""
        values = {name: claim.value for name, claim in reading.claims.items()}
        empty = [name for name, value in values.items() if value.op is Op.GUARD and value.args[1] is FALSE]
        echoes = [
            name
            for name, value in values.items()
            if unwrapped(value).op is Op.INPUT and unwrapped(value).data.name in self.sheet.given.values()
        ]
        reasons = dict.fromkeys(echoes, "it only passes on a value that the code does not compute")
        return reasons | dict.fromkeys(empty if len(empty) < len(values) else (), "it has no value")

    def _without_needless_inputs(self, reading: Reading) -> Reading:
        """Drops the inputs that nothing depends on, and the words for which the code always fails."""
        sheet, before = self.sheet, deepcopy(self.sheet)
        parts = [part for claim in reading.claims.values() for part in (claim.value, claim.assigned)]
        used = written_inputs(reading.returns, *parts)
        for name, domain in used.items():
            if sheet.inputs[name].shape is InputShape.CHOICE:
                settings = {value: apply(Op.EQ, variable(name, domain), value) for value in domain}
                possible = [value for value, it in settings.items() if not is_unsat(all_of(it, reading.returns))]
                sheet.inputs[name] = sheet.inputs[name]._replace(values=tuple(possible))
        unmatched = {snippet.text for snippet in reading.unused_given}
        matched = {source: name for source, name in sheet.given.items() if source not in unmatched}
        # A call whose value nothing reads may still need its entry, or it would havoc what it is handed.
        needless = {source for source, name in matched.items() if name not in used}
        for dropped in (needless, {source for source in needless if not is_call(source)}, set()):
            given = {source: name for source, name in matched.items() if source not in dropped}
            kept = {name: guess for name, guess in sheet.inputs.items() if name in used or name in given.values()}
            self.sheet = replace(sheet, inputs=kept, given=given)
            shorter = self._read()
            if not (shorter.unread or is_unsat(shorter.returns) or self.keys.merging(self.sheet, shorter)):
                return shorter
        self.sheet = replace(before, given=matched)
        return reading

    def _with_formulas(self, reading: Reading) -> Draft:
        """A formula that is not proved is taken out again, and the code then defines that name."""
        short = {
            name: it for name, it in reading.claims.items() if unrolled_iterations(it.value) <= MAX_RESTATED_ITERATIONS
        }
        assumptions = assumptions_for(reading)
        allowed = all_of(*(each.condition for each in assumptions))
        if is_unsat(allowed):
            raise _AlwaysFails(self.found.name, "it overflows")
        blank, restate = self.sheet, Restater(allowed)
        values = {name: restate(claim.value) for name, claim in short.items()}
        conditions = [restate(each.condition) for each in assumptions]
        blank.example = next((name for name, value in values.items() if sort_of(value) is Sort.NUMBER), "")
        names = choose_names(blank, values, conditions, self.found.lines, allowed)
        while True:
            self.sheet = deepcopy(blank)
            writer = Writer(self.sheet, names)
            for condition, assumption in zip(conditions, assumptions, strict=True):
                writer.assume(condition, assumption.why)
            for name, value in values.items():
                writer.define(name, value)
            report = check_design(self._design(), self.sources)
            faulty = {finding.subject for finding in report.findings if finding.severity is Severity.ERROR}
            faulty |= {check.subject for check in report.checks if check.verdict != "proved"}
            if faulty.isdisjoint(values):
                return Draft(self.sources.text, report, list(self._remarks(reading)))
            values = {name: value for name, value in values.items() if name not in faulty}

    def _remarks(self, reading: Reading) -> Iterator[str]:
        sheet, used = self.sheet, inputs_of(reading)
        yield from (f"`{source}` is left out: {why}" for source, why in sheet.left_out.items())
        yield from self.found.remarks
        yield from (f"`{test}` is assumed, {why}" for test, why in sheet.assumptions.items())
        for source, name in sheet.given.items():
            if name not in used:
                yield f"`{source}` is taken to have no effect on the values"
            elif is_call(source):
                yield f"`{source}` is not looked into: its value is the input `{name}`"
