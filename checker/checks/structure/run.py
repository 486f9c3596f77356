"""Check a rule file by itself."""

from checker.checks.structure.cases import check_cases
from checker.checks.structure.conflict import all_possible, assumptions_in, check_assumptions, unmet_whens
from checker.checks.structure.cycle import cycles
from checker.checks.structure.undefined import check_undefined
from checker.design.findings import Report
from checker.design.model import Model


def check_structure(model: Model) -> Report:
    report = Report(list(cycles(model)))
    has_inputs, findings = check_assumptions(model)
    report.findings += findings
    if has_inputs:
        given = all_possible(assumptions_in(model, model))
        report.findings += check_undefined(model, given)
        report.findings += check_cases(model, given)
        report.findings += unmet_whens(model)
    return report
