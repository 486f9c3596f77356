"""Check one design: read its code, then check its structure, code, rules, jumps and documents, in that order.

A fault that an earlier check finds often causes others, and the order lets the later checks leave those out.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from checker.checks.documents.reuse import check_edited_documents
from checker.checks.outline import outline
from checker.checks.parts import Parts, files_read
from checker.checks.rounding import merged_by_line
from checker.checks.undecided_searches import with_weakened_verdicts
from checker.design.context import RunContext
from checker.design.declarations import Design
from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.design.findings import Finding, Kind, Report, Side
from checker.design.model import Model, UndecidedSearch
from checker.design.witness import unit_of
from checker.prover.portfolio import is_unsat
from checker.prover.smt import SolverStuck
from checker.readers.code.decoding import source_lines
from checker.readers.code.frontend import is_source_code
from checker.readers.code.read import read_entry

Progress = Callable[[str], None]


def load_model(design: Design, context: RunContext, progress: Progress | None = None) -> Model:
    """The design with all of its code read."""
    model = Model(design)
    problems: list[Problem] = []
    with _solver_watched():
        for entry in design.code:
            if progress:
                progress(entry.file)
            try:
                model.add_reading(read_entry(entry, model, context))
            except InvalidProject as invalid:
                problems += invalid.problems
    if problems:
        raise InvalidProject(problems)
    return model


def check_design(
    design: Design, context: RunContext, progress: Progress | None = None, parts: Parts | None = None
) -> Report:
    """Every finding and check of the design. What `parts` has a result for is not checked again."""
    parts = parts or Parts()
    model = load_model(design, context, progress)
    code = files_read(context)
    if progress:
        progress(design.path)
    with _solver_watched():
        report = _recall_or_check_model(model, parts, code)
        if design.documents and not _allows_nothing(model, report):
            check_edited_documents(model, context, report, parts, code)
    return finished(with_weakened_verdicts(model, report), context, design)


def _recall_or_check_model(model: Model, parts: Parts, code: str) -> Report:
    """The undecided searches are stored with the report, as they weaken the documents' verdicts too."""
    if known := parts.recall(code):
        result, searches = known
        model.undecided_searches = [
            UndecidedSearch(outcome, frozenset(subjects), None if place is None else model.readings[place])
            for outcome, subjects, place in searches
        ]
    else:
        result = _check_model(model)
        places = {id(reading.entry): place for place, reading in enumerate(model.readings)}
        searches = [
            (it.outcome, sorted(it.subjects), it.reading and places[id(it.reading.entry)])
            for it in model.undecided_searches
        ]
        parts.keep((result, searches), code)
    report = Report()
    report.extend(result)
    return report


def _check_model(model: Model) -> Report:
    """All but the documents."""
    from checker.checks.code.run import check_code
    from checker.checks.jumps.unasked import check_unasked_jumps
    from checker.checks.rules.run import check_rules
    from checker.checks.structure.run import check_structure

    report = Report(list(model.design.findings), outlines=[outline(model)])
    report.extend(check_structure(model))
    if not _allows_nothing(model, report):
        check_code(model, report)
        report.extend(check_rules(model))
        report.findings = merged_by_line(report.findings)
        report.extend(check_unasked_jumps(model))
    return report


def check_without_rules(context: RunContext) -> Report:
    from checker.checks.documents.run import check_plain_arithmetic
    from checker.readers.prose.files import document_paths

    return finished(check_plain_arithmetic(document_paths(context), context), context)


def _allows_nothing(model: Model, report: Report) -> bool:
    """Under assumptions that conflict, everything would be proved."""
    return any(finding.kind is Kind.CONFLICT for finding in report.findings) and is_unsat(model.allowed)


def finished(report: Report, context: RunContext, design: Design | None = None) -> Report:
    """The report with what every finding has: its design, its lines' text and its witness's units."""
    path, names = (design.path, design.names) if design else ("", {})
    lines_of = cache(lambda file: source_lines(context, file) if context.is_file(file) else [])

    def with_source(side: Side) -> Side:
        return side if side.source else replace(side, source="".join(lines_of(side.at.path)[side.at.line - 1 :][:1]))

    def filled(finding: Finding) -> Finding:
        units = {name: unit for name in finding.witness or () if (unit := unit_of(names.get(name)))}
        fix = None if finding.fix and is_source_code(finding.fix.at.path) else finding.fix
        return replace(finding, sides=tuple(map(with_source, finding.sides)), units=units, design=path, fix=fix)

    checks = [replace(check, design=path) for check in report.checks]
    return replace(report, findings=list(map(filled, report.findings)), checks=checks)


@contextmanager
def _solver_watched() -> Iterator[None]:
    try:
        yield
    except SolverStuck as stuck:
        raise SpecproofError(str(stuck)) from None
