"""Execute a `switch` statement, including fall-through between its cases."""

from __future__ import annotations

from checker.design.claims import Unread
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.running.operators import binary
from checker.readers.code.cpp.running.scalars import condition, load
from checker.readers.code.cpp.running.unreadable import unreadable_statement
from checker.readers.code.cpp.running.variables import clause_value
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.executor import Label
from checker.terms.expr import FALSE, TRUE, Expr, any_of, negate


def switch(m: Machine, node: Node) -> None:
    cases = node["body"].named
    if any(case.kind != "case_statement" or any(map(_has_label, case.named)) for case in cases):
        why = Unread(node.at, "this `switch` has a label inside a block, or a statement before its first label")
        unreadable_statement(m, node.tokens, why, may_declare=False)
        return
    with m.new_block():
        clause = node["condition"]
        subject = load(m, clause_value(m, clause), clause["value"])

        def matches(label: Node) -> Expr:
            return condition(m, binary(m, "==", subject, m.evaluate(label), label, label.at), label)

        tests = {case: matches(label) for case in cases if (label := case.get("value"))}
        m.run.gather(lambda broken: _run_cases(m, cases, tests, broken))


def _has_label(node: Node) -> bool:
    is_statement = node.kind.endswith(("_statement", "_clause", "_loop")) and node.kind != "switch_statement"
    return node.kind == "case_statement" or (is_statement and any(map(_has_label, node.named)))


def _run_cases(m: Machine, cases: list[Node], tests: dict[Node, Expr], broken: Label) -> None:
    """Each run of statements is entered by its own labels, and by those of the runs that fall through to it."""
    run, entered = m.run, FALSE
    labels: list[Expr] = []
    with m.within(m.context._replace(broken=broken)):
        for case in cases:
            labels.append(tests[case] if case in tests else negate(any_of(*tests.values())))
            statements = [child for child in case.named if child.role != "value"]
            if not statements:
                continue
            takes_the_rest = case is cases[-1] and len(tests) < len(cases)
            entered = TRUE if takes_the_rest else any_of(entered, run.branch(any_of(*labels), case.at))
            labels = []
            if not _falls_through(m, entered, statements):
                entered = FALSE


def _falls_through(m: Machine, entered: Expr, statements: list[Node]) -> bool:
    ended = []

    def body() -> None:
        m.execute_all(statements)
        ended.append(True)

    m.run.fork(entered, body)
    return bool(ended)
