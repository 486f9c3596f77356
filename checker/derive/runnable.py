"""Exports a derived value for programs to use, as a Python module or as SymPy expressions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from checker.checks.rules.stating import RuleConstraints, name_constraint
from checker.derive.simplify import Simplifier
from checker.derive.solve import Solution
from checker.derive.subject import Subject
from checker.design.model import Model
from checker.discontinuities.conversions import sort_if_any
from checker.prover.portfolio import surely
from checker.terms.definedness import defined
from checker.terms.expr import Expr, Op, negate
from checker.terms.facts import Sort
from checker.terms.printing.python import python
from checker.terms.walk import operands, postorder, rewrite, substitute


def python_functions(subject: Subject, solution: Solution | None, others: Mapping[str, Expr]) -> str:
    """`def NAME`, and for a solution `def X_solves`, which says whether a value of X is one, and the `others`."""
    functions = {subject.name: _without_idle_checks(subject)}
    if solution:
        functions[f"{solution.unknown}_solves"] = solution.answer
    return python({**functions, **others}, fixed=subject.settings, order=list(subject.model.inputs))


def sympy_expression(subject: Subject, expr: Expr | None = None) -> Any:
    """The subject's value, or another expression, with the set inputs and the constants put in."""
    from checker.terms.sympy_form import to_sympy

    return to_sympy(
        Simplifier(subject.settings, subject.allowed, lambda _: False, amounts=False)(expr or subject.value)
    )


def sympy_constraints(model: Model) -> dict[tuple[str, str], Any]:
    """The constraint of each node of the graph that has one, by the node's role and name."""
    import sympy

    from checker.terms.sympy_form import to_sympy

    design, rules = model.design, RuleConstraints(model)
    truths = {name for name in design.names if (value := model.value(name)) and sort_if_any(value) is Sort.BOOL}
    stated: dict[tuple[str, str], Expr | None] = {("rule", it.name): rules.condition(it) for it in design.rules}
    stated |= {("assumption", it.text): it.expr for it in design.assumptions}
    stated |= {(it.role, it.name): name_constraint(it) for it in design.names.values() if it.domain}
    forms = {key: to_sympy(negate(negate(it)), truths) for key, it in stated.items() if it}
    for name, it in design.names.items():
        if it.formula:
            forms[it.role, name] = sympy.Eq(sympy.Symbol(name), to_sympy(it.formula, truths), evaluate=False)
    return forms


def _without_idle_checks(subject: Subject) -> Expr:
    """Code's value comes with a test that its call returns. It is left out if it cannot fail, or needs more inputs."""
    if not subject.model.readings:
        return subject.value
    used = {node.data.name for node in postorder(subject.value, children=operands) if node.op is Op.INPUT}
    fixed: dict[Expr, Expr] = {}

    def finish(node: Expr, copy: Expr) -> Expr:
        if node.op is Op.GUARD:
            test = substitute(node.args[1], subject.settings, fixed)
            asks_for_more = any(it.op is Op.INPUT and it.data.name not in used for it in postorder(test))
            if asks_for_more or (surely(defined(test), subject.allowed) and surely(test, subject.allowed)):
                return copy.args[0]
        return copy

    return rewrite(subject.value, finish=finish)
