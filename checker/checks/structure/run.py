"""Check a rule file by itself."""

from checker.checks.structure.cases import check_cases
from checker.checks.structure.conflict import check_assumptions
from checker.checks.structure.cycle import cycles
from checker.checks.structure.undefined import check_undefined
from checker.checks.structure.unmet import Whens
from checker.design.findings import Report
from checker.design.model import Model


def check_structure(model: Model) -> Report:
    report = Report(list(cycles(model)))
    has_inputs, findings = check_assumptions(model)
    report.findings += findings
    if has_inputs:
        whens = Whens(model)
        report.findings += check_undefined(model, whens.given)
        report.findings += check_cases(model, whens)
        report.findings += whens.check_entries()
    return report
