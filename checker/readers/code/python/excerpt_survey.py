"""Describe the formulas of a Python function whose values may leave it, so that a draft can state each on its own."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from checker.readers.code.names import is_logging
from checker.readers.code.python.formulas import RESULT, TESTS, Formula, Formulas, start_of
from checker.readers.code.python.spans import span_of
from checker.readers.code.python.syntax import FUNCTIONS, Def, dotted_name, names_of, operator_line, spelling
from checker.readers.code.summaries.source_text import is_call, name_for, words_of
from checker.readers.code.summaries.survey import Excerpt, Operand
from checker.terms.location import Span

_WARNS = re.compile(r"(?i)\bwarn")


def excerpts_of(formulas: Formulas, path: str, lines: Sequence[str]) -> list[Excerpt]:
    function, described = formulas.function, dict[ast.expr, Excerpt]()

    def operand(node: ast.expr, is_test: bool) -> Operand:
        text, value = spelling(node), formulas.definition(node)
        version = start_of(node) if _may_vary(formulas, node) else formulas.version(node)
        # A variable that holds a plain number has no formula.
        assigned = described.get(value, Excerpt(text, "", (), ())) if value else None
        return Operand(
            formulas.key(node),
            text,
            (text, version),
            version == 0,
            is_test,
            assigned,
            in_the_file=formulas.constants.source(node),
        )

    for formula in formulas.all:
        node = formula.node
        spans = (span_of(path, lines, it, operator_line(it.left, it.right, lines)) for it in formulas.operations(node))
        operands = tuple(operand(*it) for it in formulas.operands(node))
        described[node] = Excerpt(
            _name(formulas, formula),
            formulas.source(formula),
            tuple(it for it in spans if isinstance(it, Span)),
            operands,
            spelling(node),
            formulas.is_index(node) or _steers(formula.statement) or not operands,
        )
    live = _live_statements(function)
    kept = (it for it in formulas.all if it.statement in live and not _only_counts(it))
    return [described[it.node] for it in kept if not formulas.joins_sequences(it.node)]


def _may_vary(formulas: Formulas, operand: ast.expr) -> bool:
    """Whether it may have another value each time. A function of `math` gives the same for the same operands."""
    if isinstance(operand, ast.Call) and formulas.library_name(operand.func) and not operand.keywords:
        return any(_may_vary(formulas, it.node) for each in operand.args for it in formulas.operands(each))
    return is_call(spelling(operand))


def _name(formulas: Formulas, formula: Formula) -> str:
    if formula.label in TESTS:
        other = formulas.bounded_by(formula.node)
        return f"{name_for(words_of(spelling(other))[-1])}_limit" if other else f"{formula.label}_part"
    word = name_for(formulas.function.name if formula.label == RESULT else words_of(formula.label)[-1])
    return word if formula.is_whole else f"{word}_{'index' if formulas.is_index(formula.node) else 'part'}"


def _steers(statement: ast.stmt) -> bool:
    """Whether it is a loop or a guard. A call takes those in as counts and as limits on its inputs."""
    is_a_guard = isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Raise)
    return is_a_guard or isinstance(statement, (ast.For, ast.While, ast.Assert))


def _only_counts(formula: Formula) -> bool:
    statement = formula.statement
    return isinstance(statement, ast.AugAssign) and getattr(statement.value, "value", None) == 1


def _live_statements(function: Def) -> set[ast.stmt]:
    """All but those that only log or raise, and the assignments to variables that only those read."""
    statements = [it for it in ast.walk(function) if isinstance(it, ast.stmt) and not _only_reports(it)]
    own = {name for it in ast.walk(function) if isinstance(it, FUNCTIONS) for name in names_of(it).local}
    live: set[ast.stmt] = set()
    read: set[str] = set()
    while more := [it for it in statements if it not in live and not _sets_only(it, own - read)]:
        live.update(more)
        parts = (it for each in more for it in ast.iter_child_nodes(each) if not isinstance(it, ast.stmt))
        read |= {it.id for part in parts for it in ast.walk(part) if isinstance(it, ast.Name)}
    return live


def _only_reports(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(callee)):
            return is_logging(dotted_name(callee)) or bool(_WARNS.search(dotted_name(callee)))
        case ast.If(_, then, otherwise):
            return all(_only_reports(it) and not isinstance(it, ast.Raise) for it in (*then, *otherwise))
    return isinstance(statement, ast.Raise)


def _sets_only(statement: ast.stmt, unused: set[str]) -> bool:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.AugAssign(ast.Name(name)):
            return name in unused
    return False
