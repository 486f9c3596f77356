"""Read one call of C or C++ code.

If `given` lets a macro that an `#if` tests take several values, the file is preprocessed and run once for each, and
the results are joined into one choice on that macro.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from checker.design.claims import Reading, Unread
from checker.design.context import RunContext
from checker.design.declarations import Snippet
from checker.readers.code.cpp.entry import EntryRun
from checker.readers.code.cpp.lone.entry import LoneRun
from checker.readers.code.cpp.lone.other_builds import in_any_build
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.parts import parts_of
from checker.readers.code.cpp.snippets import parse_snippet, syntax_key
from checker.readers.code.cpp.source.compiler import changing_types
from checker.readers.code.cpp.source.headers import defines_for_itself, is_tested_anywhere
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.preprocess import Preprocessor
from checker.readers.code.cpp.source.tokens import TESTS_A_MACRO
from checker.readers.code.cpp.units import Settings, preprocess, translation_unit
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import TRUE, Expr, Op, all_of, apply
from checker.terms.facts import Sort, bounds, constant_value, is_integer, sort_of
from checker.terms.location import Location

MAX_CONFIGURATIONS = 16


def read_cpp(reader: EntryReader, context: RunContext) -> Reading:
    entry = reader.entry
    runs: list[tuple[Expr, EntryRun | LoneRun]] = []
    refusals: list[Unread] = []

    def call() -> None:
        try:
            configurations = _configurations(reader, context)
            units = [build.unit(entry.file) for _, build in configurations]
            reader.index_given(lambda snippet: syntax_key(parse_snippet(units[0], snippet)))
            for (condition, build), unit in zip(configurations, units, strict=True):
                build.note_macros(entry.file, unit)
                runs.append((condition, build.start(unit)))
        except TooLarge as error:
            refusals.append(Unread(error.at, error.reason))
        else:
            reader.run.first([(condition, run.call) for condition, run in runs])

    def wanted(snippet: Snippet) -> Value:
        if refusals:
            return Opaque(refusals[0])
        return reader.run.first([(condition, partial(run.value_of, snippet)) for condition, run in runs])

    reader.parts_of = parts_of
    reading = reader.conclude(call, wanted)
    given = {key.text.strip() for key, _ in entry.given}
    return replace(reading, unread={name: _for_a_given_macro(it, given) for name, it in reading.unread.items()})


def _for_a_given_macro(why: Unread, given: set[str]) -> Unread:
    """An `#if` that is undecided although `given` has its macro has been given too many values."""
    if why.given not in given or not why.reason.startswith(TESTS_A_MACRO):
        return why
    return replace(
        why, hint=f"The macros that `#if`s test can take at most {MAX_CONFIGURATIONS} combinations of values."
    )


class _Configuration(NamedTuple):
    """One setting of the macros, under which each source file that the entry needs is read."""

    reader: EntryReader
    context: RunContext
    settings: Settings

    def preprocessed(self, path: str, kept_arms: frozenset[range] = frozenset()) -> Preprocessor:
        entry, stubs = self.reader.entry, [stub.text for stub in self.reader.entry.stubs]
        return preprocess(self.context, path, entry.search, self.settings, self.reader.candidates, stubs, kept_arms)

    def unit(self, path: str) -> TranslationUnit:
        preprocessed = self.preprocessed(path)
        self.reader.run.allowance.charge_unit(preprocessed, len(preprocessed.tokens))
        return translation_unit(self.context, preprocessed, path)

    def start(self, unit: TranslationUnit) -> EntryRun | LoneRun:
        if inside := self.reader.entry.inside:
            preprocessed = partial(self.preprocessed, unit.path)
            return LoneRun(self.reader, in_any_build(self.context, unit.path, inside.text, preprocessed))
        return EntryRun(self.reader, unit, OtherFiles(self.context, unit.original, self.open))

    def note_macros(self, path: str, unit: TranslationUnit) -> None:
        """Count the keys that the file's `#if`s test as used, and list what those tests assume."""
        preprocessed = self.preprocessed(path)
        for name in sorted(preprocessed.tested):
            self.reader.given(name)
        for switch in changing_types(preprocessed.switches):
            self.reader.run.assume(Location(path, 1), f"the compiler's option `{switch}` changes no value")
        unit.assume_defaults(preprocessed.macros_tested, self.reader.run)

    def open(self, path: str) -> TranslationUnit:
        """A key for a macro of the entry's file is not about one of that name which this file defines for itself."""
        own = [name for name in self.settings if defines_for_itself(self.context, path, name)]
        spelled = {it.text for it in self.preprocessed(self.reader.entry.file).tokens} if own else set()
        build = self._replace(
            settings={name: it for name, it in self.settings.items() if name not in spelled.intersection(own)}
        )
        build.note_macros(path, unit := build.unit(path))
        return unit


def _configurations(reader: EntryReader, context: RunContext) -> list[tuple[Expr, _Configuration]]:
    """One for each value that `given` lets the names in the `#if`s take."""
    names = {key.text.strip(): value for key, value in reader.entry.given if key.text.strip().isidentifier()}
    formulas = {name: reader.model.resolve(it) if isinstance(it, Expr) else None for name, it in names.items()}
    choices = {name: _choices(formula) for name, formula in formulas.items()}
    fixed = {name: values[0] if len(values) == 1 else None for name, values in choices.items()}
    first = _Configuration(reader, context, fixed)
    tested = first.preprocessed(reader.entry.file).tested

    def is_tested(name: str) -> bool:
        return name in tested or (looks_like_macro(name) and is_tested_anywhere(context, name))

    varying = {name: it for name, it in formulas.items() if it and len(choices[name]) > 1 and is_tested(name)}
    if not varying or prod(len(choices[name]) for name in varying) > MAX_CONFIGURATIONS:
        return [(TRUE, first)]
    rows = [dict(zip(varying, row, strict=True)) for row in product(*(choices[name] for name in varying))]
    return [
        (
            all_of(*(apply(Op.EQ, varying[name], value) for name, value in row.items())),
            first._replace(settings=fixed | row),
        )
        for row in rows
    ]


def _choices(formula: Expr | None) -> list[int]:
    """The integers or Booleans that a formula may be, if they are few."""
    if formula is None or not is_integer(formula):
        return []
    if isinstance(known := constant_value(formula), int):
        return [known]
    if sort_of(formula) is Sort.BOOL:
        return [False, True]
    listed = formula.data.domain.values if formula.op is Op.INPUT else None
    ends = bounds(formula)
    return list(listed or (range(int(ends.low), int(ends.high) + 1) if ends.width < MAX_CONFIGURATIONS else ()))
