"""Word the findings of a document that disagrees with itself."""

from dataclasses import replace

from checker.checks.documents.findings import DOCUMENT, in_units_of
from checker.checks.documents.fixes import SURE_OF_UNIT, fix_of_sum, ratio
from checker.checks.documents.judgement import Judgement
from checker.checks.documents.numbers import units_in, written_number
from checker.checks.documents.own.algebra import FormulaMatch
from checker.checks.documents.own.scope import Expansion
from checker.design.findings import DEFINITION, Finding, Kind, Severity, Side
from checker.design.witness import format_value
from checker.readers.prose.own.statement import OwnStatement
from checker.readers.prose.statement import Operand
from checker.terms.evaluate import value_at
from checker.terms.location import Location
from checker.terms.printing.text import show
from checker.terms.walk import written_inputs


def stale_result(statement: OwnStatement, formula: Operand, value: Expansion, judgement: Judgement) -> Finding:
    figure, written = judgement.term, judgement.written
    assert figure and written
    subject = statement.name or formula.text
    message = f"`{subject}` is {in_units_of(value.expr, written)} by the document's own definitions, not {figure.text}"
    fix, number = fix_of_sum(value.expr, written), written_number(written)
    if fix and number:
        is_sure = not units_in(written) or ratio(fix.right, number.data) < SURE_OF_UNIT
        is_sure &= statement.prose.is_plain or value.oldest >= statement.group or bool(statement.settings)
        fix = replace(fix, is_safe=is_sure and not value.is_rough and bool(statement.name))
    definition = Side(DEFINITION, formula.at, f"{formula.text} = {show(value.expr)}")
    others = (Side(DEFINITION, at) for at in dict.fromkeys(value.places) if at not in (formula.at, figure.at))
    sides = (Side(DOCUMENT, figure.at), definition, *others)
    return Finding(Kind.ARITHMETIC, Severity.ERROR, statement.name, message, sides, fix=fix)


def differing(name: str, later: tuple[str, Location], earlier: tuple[str, Location], found: FormulaMatch) -> Finding:
    """Two formulas or inequalities, each with its text and place, that should mean the same."""
    inputs = written_inputs(found.ours, found.theirs)
    point = {it: (found.outcome.witness or {}).get(it, domain.smallest) for it, domain in inputs.items()}
    values = [value_at(it, point) for it in (found.ours, found.theirs)]
    ours, theirs = ({True: "true", False: "false"}[it] if isinstance(it, bool) else format_value(it) for it in values)
    message = f"`{later[0]}` is not the same as `{earlier[0]}`: it is {ours} where that is {theirs}"
    sides = (Side(DOCUMENT, later[1], later[0], value=ours), Side(DEFINITION, earlier[1], earlier[0], value=theirs))
    return Finding(Kind.MISMATCH, Severity.ERROR, name, message, sides, witness=point)


def doubted(finding: Finding, doubt: str) -> Finding:
    """A note, if there is a doubt that the text was read as it was meant."""
    if not doubt:
        return finding
    message = f"{finding.message}, but {doubt}"
    return replace(finding, kind=Kind.UNCHECKED, severity=Severity.NOTE, message=message, fix=None)
