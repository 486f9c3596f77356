"""Summarise, each on its own, the formulas of a function that the summary of its call does not cover.

    for shard in lib.flatten(shards): ...       # No key tells the passes apart, so the call gives nothing.
    return size // count                        # This is still `size // count`, with both as inputs.

They become entries with `inside`. One key cannot stand for two values in an entry, so a variable that is assigned
between two formulas, or a call that both make, puts them into separate entries.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from checker.design.claims import Claim, Reading
from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.design.model import Model
from checker.readers.code.allowance import MAX_WORK, Allowance, OutOfWork
from checker.readers.code.candidates import WIDTH_MATTERS
from checker.readers.code.frontend import FunctionRef
from checker.readers.code.read import read_entry
from checker.readers.code.summaries.coverage import fit_ranges
from checker.readers.code.summaries.evidence import Evidence
from checker.readers.code.summaries.harness import SOME_WIDTH, Harness
from checker.readers.code.summaries.keys import KeyChooser
from checker.readers.code.summaries.ranges import WIDEST, Guess, GuessedRanges, InputShape
from checker.readers.code.summaries.source_text import name_for, words_of
from checker.readers.code.summaries.summary import InputOrigin, Output, Summary, SummaryInput
from checker.readers.code.summaries.survey import Excerpt, Operand, Survey
from checker.terms.expr import Expr
from checker.terms.facts import Sort, constant_value, sort_of
from checker.terms.location import Span
from checker.terms.walk import postorder, written_inputs

MAX_EXCERPTS = 60
_WORK_FOR_CONSTANTS = MAX_WORK // 3

Keys = dict[str, Operand | None]  # None stands for a variable whose assignment is read, so it must have no key.


def not_among(excerpts: Sequence[Excerpt], values: Collection[Expr]) -> list[Excerpt]:
    """The formulas that have an operation which is no part of these values."""
    seen = {_columns(it.at) for it in postorder(*values) if isinstance(it.at, Span)}
    return [it for it in excerpts if not seen.issuperset(map(_columns, it.operations))]


def _is_a_constant(value: Expr) -> bool:
    """A 0 is more likely a counter's start, or a setting that the program fills in."""
    return sort_of(value) is Sort.NUMBER and constant_value(value) != 0


def _columns(span: Span) -> Hashable:
    return *span, span.start, span.end


class ExcerptSummariser:
    """`taken` are names that the rule file has for other things. `shared` has, by their paths, inputs to use again."""

    def __init__(
        self,
        function: FunctionRef,
        survey: Survey,
        ranges: GuessedRanges,
        context: RunContext,
        taken: Collection[str],
        shared: Mapping[str, tuple[str, Guess]],
    ) -> None:
        self._function, self._survey, self._ranges, self._context = function, survey, ranges, context
        self._taken, self._shared = frozenset(taken), dict(shared)
        self._states_types = False
        self._keys = KeyChooser(survey, Evidence(context, function.path))

    @cached_property
    def _constants(self) -> dict[str, Claim]:
        """The file's variables in the formulas that hold a known number, if the file is quick to read."""
        survey, allowance = self._survey, Allowance(_WORK_FOR_CONSTANTS, is_scanned=True)
        texts = dict.fromkeys(it.in_the_file for each in survey.excerpts for it in each.operands if it.in_the_file)
        gives = {f"?{place}": text for place, text in enumerate(texts)}
        design = Harness(self._function.path, "", self._ranges, survey.stubs, survey.search, gives=gives).design()
        allowance.is_enforced = True
        with suppress(OutOfWork, InvalidProject), allowance.charging(self._context) as context:
            reading = read_entry(design.code[0], Model(design), context) if texts else Reading(design.code[0])
            claims = {} if reading.failures or reading.warnings or reading.ieee else reading.claims
            return {gives[name]: it for name, it in claims.items() if _is_a_constant(it.value)}
        return {}

    def summarise(self, wanted: Sequence[Excerpt]) -> Summary:
        left_out = {it.source: f"at most {MAX_EXCERPTS} formulas are read" for it in wanted[MAX_EXCERPTS:]}
        groups: list[tuple[Keys, list[Excerpt]]] = []
        for excerpt in wanted[:MAX_EXCERPTS]:
            if (keys := _keys_for(excerpt, {it.source for it in wanted})) is None:
                left_out[excerpt.source] = "it makes the same call twice, and no `given` key can tell them apart"
                continue
            group = next((it for it in groups if _agree(it[0], keys)), None)
            if group is None:
                groups.append(group := ({}, []))
            group[0].update(keys)
            group[1].append(excerpt)
        return self._summary(groups, left_out)

    def _summary(self, groups: list[tuple[Keys, list[Excerpt]]], left_out: dict[str, str]) -> Summary:
        whole, entries, paths = self._harnesses(groups)
        before = dict(whole.inputs)
        fit_ranges(whole, self._read([replace(it, ranges=WIDEST) for it in entries]), grow=True)
        whole.inputs.update({name: before[name] for name in self._taken & before.keys()})
        reading = self._read(entries)
        if not self._states_types and any(WIDTH_MATTERS in why.reason for why in reading.unread.values()):
            self._states_types = True
            return self._summary(groups, left_out)
        if unread := {whole.gives[name]: why.reason for name, why in reading.unread.items()}:
            wanted = [it for _, excerpts in groups for it in excerpts if it.source not in unread]
            rest = self.summarise(sorted(wanted, key=self._survey.excerpts.index))
            return replace(rest, left_out={**left_out, **unread, **rest.left_out})
        # What is assumed against a failure would narrow a shared input for the call too.
        if failing := self._taken.intersection(written_inputs(reading.returns)):
            self._shared = {path: it for path, it in self._shared.items() if it[0] not in failing}
            return self._summary(groups, left_out)
        inputs = {
            name: SummaryInput(name, paths[name], InputOrigin.STORAGE, it.shape, whole.domain(name))
            for name, it in whole.inputs.items()
        }
        outputs = {name: Output(name, source, reading.claims[name]) for name, source in whole.gives.items()}
        remarks = tuple(dict.fromkeys(remark for it in entries for remark in it.remarks_on_types))
        unchecked = dict.fromkeys(it.in_the_file for keys, _ in groups for it in keys.values() if it and it.in_the_file)
        remarks += tuple(
            f"`{it}` is an input of the lone formulas, so its value is not checked"
            for it in unchecked
            if it not in self._constants
        )
        return Summary(self._function, inputs, outputs, left_out, {}, remarks, whole, reading, tuple(entries))

    def _harnesses(self, groups: list[tuple[Keys, list[Excerpt]]]) -> tuple[Harness, list[Harness], dict[str, str]]:
        """One with all names, one for each entry, and the code's text for each input. All share their `inputs`."""
        function, survey = self._function, self._survey
        whole = Harness(
            function.path, "", self._ranges, survey.stubs, survey.search, inside=function.name, taken=self._taken
        )
        excerpts = sorted((it for _, each in groups for it in each), key=self._survey.excerpts.index)
        operands = [it for keys, _ in groups for it in keys.values() if it]
        used = {text: self._constants[text] for it in operands if (text := it.in_the_file) in self._constants}
        constants = {}
        for text in used:
            constants[text] = whole.fresh(name_for(words_of(text)[-1]))
            whole.gives[constants[text]] = text
        of_the_file = replace(whole, inside="", gives=dict(whole.gives))
        for excerpt in excerpts:
            whole.gives[whole.fresh(excerpt.name)] = excerpt.source
        numbers = {it.identity for excerpt in excerpts for it in excerpt.operands if not it.is_test}
        names = {it.identity: constants[it.in_the_file] for it in operands if it.in_the_file in constants}
        for operand in operands:
            if operand.identity not in names:
                names[operand.identity] = self._input(whole, operand, is_number=operand.identity in numbers)
        entries = [
            replace(
                whole,
                constants={constants[text]: claim.value for text, claim in used.items()},
                given={key: names[it.identity] for key, it in keys.items() if it},
                types={key: SOME_WIDTH for key, it in keys.items() if it and self._states_types and _is_untyped(it)},
                gives={name: source for name, source in whole.gives.items() if source in {it.source for it in each}},
            )
            for keys, each in groups
        ]
        return whole, entries + [of_the_file] * bool(constants), {names[it.identity]: it.text for it in operands}

    def _input(self, whole: Harness, operand: Operand, *, is_number: bool) -> str:
        if operand.is_as_on_entry and operand.text in self._shared:
            name, guess = self._shared[operand.text]
            if guess.is_number or (guess.shape is InputShape.TRUTH and not is_number):
                whole.inputs[name] = guess
                return name
        guess, wishes = self._keys.described(whole, operand.text)
        guess = next((it.guess for it in self._survey.arguments if it.path == operand.text and it.guess.usual), guess)
        if (own := operand.guess) and own.is_declared:
            guess = guess if (guess.shape, guess.most) == (own.shape, own.most) else own
        if not (is_number and guess.is_number):
            guess = Guess(InputShape.WHOLE if is_number else InputShape.TRUTH)
        return whole.add_input(guess, *wishes)

    def _read(self, entries: Sequence[Harness]) -> Reading:
        designs = [it.design() for it in entries or [Harness(self._function.path, "", self._ranges)]]
        readings = [
            read_entry(design.code[0], Model(design), self._context)
            if harness.inside
            else Reading(design.code[0], claims={name: self._constants[it] for name, it in harness.gives.items()})
            for harness, design in zip(entries, designs, strict=False)
        ]
        joined = _joined(Reading(designs[0].code[0]), readings)
        has_rounding = any(it.ieee for it in readings)
        return replace(joined, ieee=_joined(joined, [it.ieee or it for it in readings])) if has_rounding else joined


def _joined(base: Reading, readings: Sequence[Reading]) -> Reading:
    return replace(
        base,
        claims={name: claim for it in readings for name, claim in it.claims.items()},
        unread={name: why for it in readings for name, why in it.unread.items()},
        failures=tuple(failure for it in readings for failure in it.failures),
    )


def _keys_for(excerpt: Excerpt, wanted: Collection[str]) -> Keys | None:
    """Keys that tell its operands apart, if there are any. The best follow its variables, and have no arithmetic."""
    for followed, is_exact in ((wanted, False), (wanted, True), ((), False), ((), True)):
        keys: Keys = {}
        for operand, is_followed in _operands(excerpt.operands, followed):
            one = {operand.text if is_exact else operand.key: None if is_followed else operand}
            if not _agree(keys, one):
                break
            keys |= one
        else:
            return keys
    return None


def _operands(operands: Sequence[Operand], followed: Collection[str]) -> Iterator[tuple[Operand, bool]]:
    """Each operand, and whether its assignment is read. That is so for a constant, and for one of `followed`."""
    pending = dict.fromkeys(operands)
    done: set[Operand] = set()
    while pending:
        done.add(operand := next(iter(pending)))
        del pending[operand]
        assigned = operand.assigned
        is_followed = assigned is not None and (not assigned.operands or assigned.source in followed)
        yield operand, is_followed
        if assigned and is_followed:
            pending |= dict.fromkeys(it for it in assigned.operands if it not in done)


def _is_untyped(operand: Operand) -> bool:
    return operand.guess is not None and not operand.guess.is_declared


def _agree(one: Keys, other: Keys) -> bool:
    return all(_identity(one[key]) == _identity(it) for key, it in other.items() if key in one)


def _identity(operand: Operand | None) -> Hashable:
    return operand and operand.identity
