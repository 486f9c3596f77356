"""Turn the comparison of a stated value with a real one into a row, and into a finding if they differ."""

from collections.abc import Mapping

from checker.checks.scan.agreement import agrees
from checker.design.findings import Check, Finding, Kind, Report, Severity, Side
from checker.prover.verdict import Verdict
from checker.readers.constants.amounts import code_amount, stated_amount
from checker.readers.constants.values import Holder, NamedValue, StatedValue
from checker.terms.printing.text import show_number


def compare(real: NamedValue, stated: StatedValue, constants: Mapping[str, str], report: Report) -> bool:
    """Add to the report, and return whether the two could be compared."""
    is_right = agrees(real, stated, constants)
    if is_right is not None:
        verdict = Verdict.PROVED if is_right else Verdict.REFUTED
        report.checks.append(Check(real.name, stated.at, real.at.path, verdict))
        report.findings += [] if is_right else [_mismatch(real, stated, constants)]
    return is_right is not None


def _mismatch(real: NamedValue, stated: StatedValue, constants: Mapping[str, str]) -> Finding:
    written = _with_value(real, stated, constants)
    if real.holder is Holder.CONSTANT:
        label, message = "comment", f"`{real.name}` is {written}, but its comment says {stated.text}"
    else:
        label, message = "document", f"`{real.name}` defaults to {written}, but is documented as {stated.text}"
    sides = Side(label, stated.at, computation=f"{stated.text} for {real.text}"), Side("code", real.at)
    return Finding(Kind.MISMATCH, Severity.WARNING, real.name, message, sides[: 1 if stated.at == real.at else 2])


def _with_value(real: NamedValue, stated: StatedValue, constants: Mapping[str, str]) -> str:
    """`48 * 1024 = 49152 (48 KiB)`, if the comment gives a size."""
    amount, theirs = code_amount(real.text, constants), stated_amount(stated.text)
    if not (amount and theirs):
        return real.text
    value = amount.readings[0]
    text = real.text if stated_amount(real.text) == amount._replace(parts=frozenset()) else ""
    text = text or f"{real.text} = {show_number(value)}"
    whole = [(power, unit) for power, unit in enumerate("KMGT", 1) if theirs.is_size and value % 1024**power == 0]
    return f"{text} ({value // 1024 ** whole[-1][0]} {whole[-1][1]}iB)" if whole else text
