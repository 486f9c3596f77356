"""Read one call of C or C++ code.

If `given` lets a macro that an `#if` tests take several values, the file is preprocessed and run once for each, and
the results are joined into one choice on that macro.
"""

from __future__ import annotations

from functools import partial
from itertools import product
from math import prod

from checker.design.claims import Reading, Unread
from checker.design.context import RunContext
from checker.design.declarations import Snippet
from checker.readers.code.cpp.entry import EntryRun
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.snippets import parse_snippet, syntax_key
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.source.preprocess import Preprocessor
from checker.readers.code.cpp.units import Settings, preprocess, translation_unit
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import TRUE, Expr, Op, all_of, apply
from checker.terms.facts import Sort, bounds, constant_value, is_integer, sort_of

MAX_CONFIGURATIONS = 16


def read_cpp(reader: EntryReader, context: RunContext) -> Reading:
    entry = reader.entry
    runs: list[tuple[Expr, EntryRun]] = []
    refusals: list[Unread] = []

    def call() -> None:
        try:
            configurations = _configurations(reader, context)
            units = [translation_unit(context, preprocessed, entry.file) for _, preprocessed in configurations]
            reader.index_given(lambda snippet: syntax_key(parse_snippet(units[0], snippet)))
            for (condition, preprocessed), unit in zip(configurations, units, strict=True):
                runs.append((condition, EntryRun(reader, unit, OtherFiles(context, unit.original))))
                for name in preprocessed.tested:
                    reader.given(name)
                unit.assume_defaults(preprocessed.macros_tested, reader.run)
        except TooLarge as error:
            refusals.append(Unread(error.at, error.reason))
        else:
            reader.run.first([(condition, run.call) for condition, run in runs])

    def wanted(snippet: Snippet) -> Value:
        if refusals:
            return Opaque(refusals[0])
        return reader.run.first([(condition, partial(run.value_of, snippet)) for condition, run in runs])

    return reader.conclude(call, wanted)


def _configurations(reader: EntryReader, context: RunContext) -> list[tuple[Expr, Preprocessor]]:
    """The preprocessed file, once for each value that `given` lets the names in its `#if`s take."""
    entry = reader.entry
    formulas = {key.text.strip(): reader.model.resolve(formula) for key, formula in entry.given}
    choices = {name: _choices(formula) for name, formula in formulas.items() if name.isidentifier()}

    def preprocessed(settings: Settings) -> Preprocessor:
        return preprocess(context, entry.file, entry.search, settings, reader.candidates)

    fixed = {name: values[0] if len(values) == 1 else None for name, values in choices.items()}
    first = preprocessed(fixed)
    varying = {name: it for name, it in formulas.items() if it and name in first.tested and len(choices[name]) > 1}
    if not varying or prod(len(choices[name]) for name in varying) > MAX_CONFIGURATIONS:
        return [(TRUE, first)]
    rows = [dict(zip(varying, row, strict=True)) for row in product(*(choices[name] for name in varying))]
    return [
        (all_of(*(apply(Op.EQ, varying[name], value) for name, value in row.items())), preprocessed(fixed | row))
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
