"""The graph's SymPy constraints against the verdicts, on random rules. SymPy evaluates them, as a user would."""

from dataclasses import replace
from random import Random

import pytest
import sympy

import checker
from benchmarks.brute.rules import random_question

SEEDS = range(48)


def truth(constraint, graph, point, other):
    """A primed symbol has its value at the other point, and `q` that which its own constraint gives."""
    values = {sympy.Symbol(name): sympy.Rational(it) for name, it in point.items()}
    values |= {sympy.Symbol(f"{name}'"): sympy.Rational(it) for name, it in other.items()}
    if constraint.has(q := sympy.Symbol("q")):
        values[q] = graph.nodes["q"]["constraint"].rhs.subs(values)
    found = constraint.subs(values)
    return bool(found.doit() if found.has(sympy.Sum) else found)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_constraint_is_false_at_the_witness_and_true_where_it_is_proved(project, seed):
    question = random_question(seed)
    if question.in_code and question.is_about_one_point:
        question = replace(question, in_code=False)
    loaded = checker.load(project.write(question.files()).root, rules="rules.yaml")
    report, graph = loaded.check(), loaded.graph()
    constraint = graph.nodes["rule:rule"]["constraint"]
    verdict = next((it.verdict for it in report.checks if it.subject == "rule"), None)
    lowest = {name: values[0] for name, values in question.inputs.items()}
    cases = list(question.cases())
    sampled = Random(seed).sample(cases, min(len(cases), 5))
    for finding in report.findings:
        if finding.subject == "rule" and finding.kind == "violation" and finding.witness is not None:
            point, other = lowest | finding.witness, lowest | (finding.witness_next or finding.witness)
            assert not truth(constraint, graph, point, other) or (question.is_real and point != other)
    if verdict == "proved" and question.kind == "jumps_at":
        assert truth(constraint, graph, *next(it for it in cases if question.shows(*it)))
    elif verdict == "proved":
        assert all(truth(constraint, graph, *it) for it in sampled)
    if not question.is_real:
        for case in sampled:
            assert truth(constraint, graph, *case) == (question.shows(*case) == (question.kind == "jumps_at")), case
    for point, _ in sampled[:1]:
        given = [it["constraint"] for it in graph.nodes.values() if it["role"] in ("input", "assumption")]
        assert all(truth(it, graph, point, point) for it in given)
