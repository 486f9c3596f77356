"""Run every check on one design, causes before their effects."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from checker.checks.code.consensus import consensus
from checker.checks.code.idle_rounding import drop_idle_rounding
from checker.checks.code.run import check_code
from checker.checks.code.wraps import drop_idle_wraps
from checker.checks.doubts import with_doubts
from checker.checks.outline import outline
from checker.checks.rounding import merged_by_line
from checker.design.claims import Reading
from checker.design.declarations import CodeEntry, Design
from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.design.findings import Finding, Kind, Report, Side
from checker.design.model import Model
from checker.design.sources import Sources
from checker.design.witness import unit_of
from checker.prover.portfolio import is_unsat
from checker.prover.smt import SolverStuck
from checker.readers.code.candidates import Candidates, read_variants
from checker.readers.code.decoding import source_lines

Progress = Callable[[str], None]


def load_model(design: Design, sources: Sources, progress: Progress | None = None) -> Model:
    """The design with all of its code read."""
    model = Model(design)
    problems: list[Problem] = []
    with _solver_watched():
        for entry in design.code:
            if progress:
                progress(entry.file)
            try:
                model.add_reading(_read(entry, model, sources))
            except InvalidProject as invalid:
                problems += invalid.problems
    if problems:
        raise InvalidProject(problems)
    return model


def _read(entry: CodeEntry, model: Model, sources: Sources) -> Reading:
    from checker.readers.code.read import read_code

    def read(candidates: Candidates) -> Reading:
        reading = drop_idle_wraps(read_code(entry, model, sources, candidates), model.not_ruled_out)
        return drop_idle_rounding(reading, model.not_ruled_out)

    return consensus(*read_variants(read), model.not_ruled_out)


def check_design(design: Design, sources: Sources, progress: Progress | None = None) -> Report:
    from checker.checks.jumps.unasked import check_unasked_jumps
    from checker.checks.rules.run import check_rules
    from checker.checks.structure.run import check_structure

    model = load_model(design, sources, progress)
    report = Report(list(design.findings), outlines=[outline(model)])
    if progress:
        progress(design.path)
    with _solver_watched():
        report.extend(check_structure(model))
        if not _allows_nothing(model, report):
            check_code(model, report)
            report.extend(check_rules(model))
            report.findings = merged_by_line(report.findings)
            report.extend(check_unasked_jumps(model))
            if design.documents:
                from checker.checks.documents.run import check_documents

                check_documents(model, sources, report)
    return finished(with_doubts(model, report), sources, design)


def check_without_rules(sources: Sources) -> Report:
    from checker.checks.documents.run import check_plain_arithmetic
    from checker.readers.prose.files import markdown_paths

    return finished(check_plain_arithmetic(markdown_paths(sources), sources), sources)


def _allows_nothing(model: Model, report: Report) -> bool:
    """Under assumptions that conflict, everything would be proved."""
    return any(finding.kind is Kind.CONFLICT for finding in report.findings) and is_unsat(model.allowed)


def finished(report: Report, sources: Sources, design: Design | None = None) -> Report:
    """The report with what every finding has: its design, its lines' text and its witness's units."""
    path, names = (design.path, design.names) if design else ("", {})
    lines_of = cache(lambda file: source_lines(sources, file) if sources.is_file(file) else [])

    def with_source(side: Side) -> Side:
        return side if side.source else replace(side, source="".join(lines_of(side.at.path)[side.at.line - 1 :][:1]))

    def filled(finding: Finding) -> Finding:
        units = {name: unit for name in finding.witness or () if (unit := unit_of(names.get(name)))}
        return replace(finding, sides=tuple(map(with_source, finding.sides)), units=units, design=path)

    checks = [replace(check, design=path) for check in report.checks]
    return Report(list(map(filled, report.findings)), checks, report.outlines)


@contextmanager
def _solver_watched() -> Iterator[None]:
    try:
        yield
    except SolverStuck as stuck:
        raise SpecproofError(str(stuck)) from None
