"""Scan one file. The result depends on that file alone, so it can come from another process, or from the cache."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from checker.checks.documents.run import check_plain_arithmetic
from checker.checks.scan.findings import compare
from checker.checks.scan.result import FileScan
from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.design.findings import Finding, Kind, Report, Severity, Side
from checker.prover.verdict import Verdict
from checker.readers.code.catalogue import is_test_file, list_file
from checker.readers.code.comments import comments_of
from checker.readers.code.decoding import source_lines
from checker.readers.code.frontend import PYTHON_SUFFIXES, is_source_code
from checker.readers.code.python.syntax import parse_module, read_module
from checker.readers.constants.cpp import registered_attributes
from checker.readers.constants.python import Described, python_defaults
from checker.readers.constants.tables import MENTIONS_DEFAULT, stated_in_tables
from checker.readers.constants.trailing import constants_in, value_comments
from checker.readers.constants.values import Holder, NamedValue, StatedValue
from checker.readers.constants.wording import stated_default
from checker.readers.prose.formats.read import blocks_of

_BEFORE_RESULT = re.compile(r"\d[^\d=]*(?:[=＝≈~]|等于)[\s~约`*-]*$")
_CARRIED_ON = re.compile(r"\s*(?://+|#|\*)?\s*[-+×] ")


def scan_file(path: str, context: RunContext) -> FileScan:
    if not is_source_code(path):
        return _scan_document(path, context)
    try:
        return _scan_source(path, context)
    except InvalidProject as invalid:
        at, reason = invalid.problems[0]
        side = Side("code", at, source=" ")
        note = Finding(Kind.UNCHECKED, Severity.NOTE, "", f"{path} was not scanned: {reason}", (side,))
        return FileScan(Report([note]), is_read=False)


def _scan_document(path: str, context: RunContext) -> FileScan:
    report = check_plain_arithmetic([path], context)
    try:
        blocks, text = blocks_of(context, path), context.read(path)
    except InvalidProject:
        return FileScan(report, is_read=False)
    return FileScan(report, tables=list(stated_in_tables(blocks, text, path)) if MENTIONS_DEFAULT.search(text) else [])


def _scan_source(path: str, context: RunContext) -> FileScan:
    comments, lines = comments_of(context, path), source_lines(context, path)
    report = _sums(path, context, lines)
    defaults = list(_defaults(path, context, lines))
    pairs = [*value_comments(comments, path), *_documented(defaults, path)]
    constants = constants_in(lines, path) if pairs else {}
    left_open = sum(not compare(real, stated, constants, report) for real, stated in pairs)
    report.findings = _merged(report.findings)
    # A parameter matters only as a rival for a table's row, and then only if its default can be compared.
    values = [it for it, _ in defaults if it.holder is not Holder.PARAMETER or it.text != "None"]
    return FileScan(report, left_open, values, functions=[] if is_test_file(path) else list_file(context, path))


def _sums(path: str, context: RunContext, lines: Sequence[str]) -> Report:
    """Comments are terse, so only a plain sum with one figure for its result counts as wrong, and only as a warning."""
    report = check_plain_arithmetic([path], context)
    wrong = [
        replace(it, severity=Severity.WARNING)
        for it in report.findings
        if it.kind is Kind.ARITHMETIC and it.severity is Severity.ERROR and _ends_in_result(it, lines)
    ]
    reported = {side.at for finding in wrong for side in finding.sides}
    return Report(wrong, [it for it in report.checks if it.verdict is Verdict.PROVED or it.at in reported])


def _ends_in_result(finding: Finding, lines: Sequence[str]) -> bool:
    """Whether the wrong figure follows its calculation, all of which was read."""
    if not finding.fix:
        return False
    at, first = finding.fix.at, min(side.at.line for side in finding.sides)
    before = " ".join([*lines[first - 1 : at.line - 1], lines[at.line - 1][: at.start]])
    return bool(_BEFORE_RESULT.search(before)) and not (first < at.line and _CARRIED_ON.match(before))


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """A line that was copied makes one finding, which lists the copies."""
    merged: dict[str, Finding] = {}
    for finding in findings:
        first = merged.setdefault(finding.message, finding)
        merged[finding.message] = first if first is finding else replace(first, sides=first.sides + finding.sides)
    return list(merged.values())


def _defaults(path: str, context: RunContext, lines: Sequence[str]) -> Iterable[Described]:
    if not path.lower().endswith(PYTHON_SUFFIXES):
        return ((it, []) for it in registered_attributes("\n".join(lines), path))
    text = context.once(read_module, path)
    return python_defaults(parse_module(path, text), text.split("\n"), path)


def _documented(defaults: Iterable[Described], path: str) -> Iterator[tuple[NamedValue, StatedValue]]:
    for real, description in defaults:
        if description and (stated := stated_default(real.name, description, path)):
            yield real, stated
