"""Rewrite an expression from code in the design's own names, for printing in a finding.

If the design declares `rows = ceil(n / 16)`, the code's `ceil(n / 16) * m` is shown as `rows·m`. To "open" a variable
is to print its definition in place of its name.
"""

from itertools import islice

from checker.design.declarations import Role
from checker.design.model import Model
from checker.terms.domain import magnitude
from checker.terms.expr import Expr, ExpressionError, Op, named
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Term
from checker.terms.printing.text import show
from checker.terms.printing.view import Expand
from checker.terms.walk import breadth_first, operands, postorder, rewrite

MAX_RENAMED_PARTS = 600
MAX_OPENED_LENGTH = 200  # A longer formula reads better in the code's own variables.
MAX_REOPENINGS = 4
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TELLING_LITERAL = 1000  # A smaller number may equal a constant by chance.


def in_design_names(model: Model, expr: Expr, name: str, copies: dict[Expr, Expr]) -> Expr:
    """Puts a declared name in place of each part that the code gives for it, or that equals it. Fills `copies`."""
    near = list(islice(breadth_first(expr, lambda node: _inside(model, node, name)), MAX_RENAMED_PARTS))
    if not any(node.at and node.at.path not in model.rule_files for node in near):
        return expr
    top, within = _outer_wrappers(expr), set(near)
    given = {claim.value: wanted for reading in model.readings for wanted, claim in reading.claims.items()}
    by_form = _names_by_form(model, name)

    def replace(node: Expr) -> Expr | None:
        if node not in within or (node.args and not _inside(model, node, name)):
            return node
        if (name and node in top) or node.op is Op.INPUT or node.op is Op.BRANCH or node.normal is None:
            return None
        if node.op is Op.LITERAL and abs(node.normal.constant) < _TELLING_LITERAL:
            return None
        known = given.get(node) or by_form.get(node.normal)
        is_itself = known is None or known == name or (bool(name) and node.normal is expr.normal)
        return None if is_itself else model.marker(known or name, node)

    return rewrite(expr, replace, done=copies)


def opening(model: Model, expr: Expr, name: str) -> Expand:
    """Which variables to open: the name itself and, if the result stays short, the variables of code."""
    outer = {node for node in _outer_wrappers(expr) if name and node.op is Op.NAMED and not model.declares(node)}

    def opens_itself(node: Expr) -> bool:
        return node in outer or node.data == name

    def opens_variables(node: Expr) -> bool:
        return opens_itself(node) or not model.declares(node)

    return opens_variables if len(show(expr, expand=opens_variables)) <= MAX_OPENED_LENGTH else opens_itself


def told_apart(
    model: Model, expr: Expr, expand: Expand, copies: dict[Expr, Expr], name: str = ""
) -> tuple[Expr, Expand]:
    """The expression and what to open in it, so that no name in it, nor `name` itself, stands for two values.

    A variable that code assigns twice is opened. If that gets long, its values are numbered: `rate₁`, `rate₂`.
    """
    opened: set[Expr] = set()

    def opens(node: Expr) -> bool:
        return node in opened or expand(node)

    clashing = first = _clashing(model, expr, expand, name)
    for _ in range(MAX_REOPENINGS):
        if clashing:
            opened.update(clashing)
            clashing = _clashing(model, expr, opens, name)
    if not first or (not clashing and len(show(expr, expand=opens)) <= MAX_OPENED_LENGTH):
        return expr, opens
    numbers: dict[str, dict[object, int]] = {}
    renamed = {}
    for node in first:
        seen = numbers.setdefault(node.data, {})
        number = seen.setdefault(_value_of(node), len(seen) + 1)
        renamed[node] = named(node.data + str(number).translate(_SUBSCRIPTS), node.args[0], node.at)
    closed = set(renamed.values())

    def replace(node: Expr) -> Expr | None:
        return renamed.get(node) or (node if node.op is Op.NAMED and not expand(node) else None)

    return rewrite(expr, replace, done=copies), lambda node: node not in closed and expand(node)


def _clashing(model: Model, expr: Expr, expand: Expand, name: str) -> list[Expr]:
    """The variables that are shown under a name which something else has too. The design's own name keeps it."""

    def shown(node: Expr) -> tuple[Expr, ...]:
        return () if node.op is Op.NAMED and not expand(node) else operands(node)

    groups: dict[str, list[Expr]] = {name: [expr]}
    for node in postorder(expr, children=shown):
        if node.op is Op.INPUT or (node.op is Op.NAMED and not expand(node)):
            groups.setdefault(node.data.name if node.op is Op.INPUT else node.data, []).append(node)
    clashing = []
    for label, nodes in groups.items():
        if len(nodes) > 1 and len(set(map(_value_of, nodes))) > 1:
            stated = model.value(label) if label != name and label in model.design.names else None
            kept = stated and _value_of(stated)
            clashing += [it for it in nodes if it.op is Op.NAMED and it is not expr and _value_of(it) is not kept]
    return clashing


def _value_of(node: Expr) -> object:
    try:
        return lower(node)
    except ExpressionError:
        return node


def _outer_wrappers(expr: Expr) -> set[Expr]:
    return set(postorder(expr, children=lambda node: node.args[:1] if _is_wrapper(node) else ()))


def _is_wrapper(node: Expr) -> bool:
    return node.op.is_transparent or node.op.is_unit_conversion


def _inside(model: Model, node: Expr, name: str) -> tuple[Expr, ...]:
    if node.op is Op.NAMED and node.data != name and model.declares(node):
        return ()
    return node.args[:1] if _is_wrapper(node) else node.args


def _names_by_form(model: Model, name: str) -> dict[Term, str | None]:
    """The declared name for each normal form. A name that the formula reads is preferred, and a constant that several
    other names share gets none.
    """
    needed = model.graph.needs(name) if name in model.design.names else []
    names: dict[Term, str | None] = {}
    for other in (*needed, *model.graph.order):
        declared, value = model.design.names[other], model.value(other)
        if value is None or declared.role is Role.INPUT or other == name:
            continue
        try:
            form = lower(value)
        except ExpressionError:
            continue
        if form.is_constant and other not in needed and (form in names or magnitude(form.constant) <= 8):
            names[form] = names.get(form) if names.get(form) in needed else None
        elif form.args or form.is_constant:
            names.setdefault(form, other)
    return names
