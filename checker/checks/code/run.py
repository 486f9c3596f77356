"""Check every `code` entry of a design."""

from checker.checks.code.comparison import Comparison
from checker.checks.code.failures import check_failures
from checker.checks.code.unassigned import check_unassigned
from checker.checks.code.unread import unread_part, unread_value, unused_given, without_formula
from checker.checks.mismatch import Source
from checker.design.claims import Reading
from checker.design.findings import Report
from checker.design.model import Model
from checker.prover.verdict import UNKNOWN


def check_code(model: Model, report: Report) -> None:
    givers: dict[str, list[Reading]] = {}
    for reading in model.readings:
        report.findings += map(unused_given, reading.unused_given)
        report.findings += (unread_part(why, reading) for why in reading.warnings)
        check_failures(model, reading.ieee or reading, report)
        report.findings += check_unassigned(model, reading)
        for name in reading.entry.gives:
            givers.setdefault(name, []).append(reading)
    comparison = Comparison(model, report)
    for name in sorted(givers, key=model.graph.position.__getitem__):
        declared = model.design.names[name]
        stated = declared.formula is not None or declared.domain is not None
        value = model.value(name) if stated else None
        references = [Source("rule", declared.defined_at, value)] if value else []
        if stated and value is None:
            report.findings += without_formula(model, name)
        for reading in givers[name]:
            if name in reading.disputed and comparison.refute_disputed(name, reading, references):
                continue
            if name in reading.unread:
                report.findings.append(unread_value(name, reading))
            else:
                comparison.compare(name, reading, references)
            if name in reading.unread or (stated and value is None):
                comparison.add_row(name, reading, declared.at.path, UNKNOWN)
            elif not stated:
                references = [*references, Source("code", reading.claims[name].at, reading.values[name])]
    comparison.close()
