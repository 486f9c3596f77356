"""The engine on bare expressions, with no rule file."""

from checker.checks.compare.engine import Comparer
from checker.checks.compare.pair import Actual, Expected, Pair
from checker.design.findings import Finding, Kind, Severity, Side
from checker.terms.domain import Domain
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Op, apply, variable
from checker.terms.location import Location

N, M = variable("n", Domain(1, 1000, 1)), variable("m", Domain(1, 1000, 1))


def line(number):
    return Location("m.py", number)


OLD_ROWS = apply(Op.FLOOR_DIV, N + 15, 16, at=line(1))
NEW_ROWS = apply(Op.FLOOR_DIV, N, 16, at=line(1))


class Plain(Comparer):
    def describe(self, pair, witness, aim):
        sides = (Side("code", pair.actual.at),)
        return Finding(Kind.MISMATCH, Severity.ERROR, pair.actual.name, "differs", sides, witness=witness)


def pair(name, new, old, region=TRUE):
    return Pair(Actual(name, new, new, new.at, "m.py"), Expected("old code", old.at, old), region)


def faults(*later):
    comparer = Plain(defaults={"n": 1, "m": 1})
    for each in (pair("rows", NEW_ROWS, OLD_ROWS), *later):
        if (outcome := comparer.compare(*each)).refuted:
            comparer.blame(each, outcome.witness)
    return {fault.wrong.name: fault for fault in comparer.faults}


def area(rows):
    return apply(Op.MUL, rows, M, at=line(2))


def test_the_region_decides_the_verdict():
    aligned = apply(Op.EQ, apply(Op.MOD, N, 16), 0)
    assert Plain().compare(*pair("rows", NEW_ROWS, OLD_ROWS, aligned)).proved
    assert Plain().compare(*pair("rows", NEW_ROWS, OLD_ROWS)).refuted


def test_a_value_that_only_reads_a_fault_is_its_heir():
    found = faults(pair("area", area(NEW_ROWS), area(OLD_ROWS)))
    assert {name: fault.heirs for name, fault in found.items()} == {"rows": ["area"]}


def test_a_second_fault_gets_a_witness_that_the_first_does_not_explain():
    def capped(rows):
        return apply(Op.MUL, rows, apply(Op.MIN, M, 500), at=line(2))

    found = faults(pair("area", capped(NEW_ROWS), area(OLD_ROWS)))
    witness = found["area"].finding.witness
    assert value_at(capped(OLD_ROWS), witness) != value_at(area(OLD_ROWS), witness)
    assert found["rows"].heirs == []


def test_the_same_mistake_on_another_line_is_a_fault_of_its_own():
    again = apply(Op.FLOOR_DIV, N, 16, at=line(2))
    found = faults(pair("area", area(again), area(OLD_ROWS)))
    assert [fault.finding.sides[0].at for fault in found.values()] == [line(1), line(2)]
