"""Evaluate Python expressions symbolically, with one rule for each kind of syntax node."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial

from checker.readers.code.python import mappings
from checker.readers.code.python.assignment import assign
from checker.readers.code.python.calls import evaluate_call
from checker.readers.code.python.classes import make_function
from checker.readers.code.python.comparisons import equal, identical, ordered, truth, unequal
from checker.readers.code.python.frames import TextOrigin
from checker.readers.code.python.iteration import collect, contains, listed
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.numpy_scalars import makers_of
from checker.readers.code.python.operators import binary, combined, unary, update
from checker.readers.code.python.sequences import joined
from checker.readers.code.python.strings import formatted_string, formatted_value, lifted
from checker.readers.code.python.subscripts import Slice, get_item
from checker.readers.code.python.syntax import names_of, operator_line
from checker.readers.code.python.values import BOOL, PYTHON, Consumer, Items, Maker, PyIterator, PyNumber, boolean
from checker.readers.code.python.variables import load
from checker.readers.code.values import NOTHING, Opaque, Record, Value
from checker.terms.expr import FALSE, TRUE, Expr, Op, negate
from checker.terms.location import Location

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_ORDERINGS: dict[type[ast.cmpop], Op] = {ast.Lt: Op.LT, ast.LtE: Op.LE, ast.Gt: Op.GT, ast.GtE: Op.GE}


def evaluate(py: Machine, node: ast.expr) -> Value:
    match node:
        case ast.Name():
            return load(py, node.id)
        case ast.Constant():
            return lifted(py, node.value, py.at, loose=py.frame.role is TextOrigin.CALL)
        case ast.BinOp():
            left, right = py.evaluate(node.left), py.evaluate(node.right)
            return binary(py, type(node.op), left, right, _between(py, node.left, node.right, node))
        case ast.Attribute():
            return py.attribute(py.evaluate(node.value), py.frame.mangled(node.attr))
        case ast.Call():
            return evaluate_call(py, node)
        case ast.Subscript():
            return get_item(py, py.evaluate(node.value), py.evaluate(node.slice))
        case ast.Compare():
            return _comparison(py, node)
        case ast.BoolOp():
            return _either_value(py, isinstance(node.op, ast.And), node.values)
        case ast.UnaryOp(op=ast.Not()):
            return boolean(negate(condition(py, node.operand)))
        case ast.UnaryOp():
            return unary(py, type(node.op), py.evaluate(node.operand))
        case ast.IfExp():
            return py.run.fork(test(py, node.test), lambda: py.evaluate(node.body), lambda: py.evaluate(node.orelse))
        case ast.Tuple():
            return _elements(py, node.elts)
        case ast.List():
            return py.new_list(_elements(py, node.elts))
        case ast.Set():
            return mappings.new_set(py, _elements(py, node.elts))
        case ast.Dict():
            return _dict(py, node)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return _comprehension(py, node)
        case ast.Slice():
            lower, upper, step = (py.evaluate(it) if it else NOTHING for it in (node.lower, node.upper, node.step))
            return Slice((lower, upper, step))
        case ast.Lambda():
            return make_function(py, node)
        case ast.NamedExpr():
            assign(py, node.target, value := py.evaluate(node.value))
            return value
        case ast.JoinedStr():
            return formatted_string(py, node)
        case ast.FormattedValue():
            return formatted_value(py, node)
        case ast.Yield() | ast.YieldFrom() if py.frame.consumer:
            return _yield(py, node, py.frame.consumer)
        case ast.Await(value=ast.Call() as call) if py.given(call) is None:
            with py.inside(py.frame, call):
                return evaluate_call(py, call, awaited=True)
    operands = [py.evaluate(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    py.escape(operands, py.why())
    return py.unread(*operands)


def test(py: Machine, node: ast.expr) -> Expr:
    """The test of an `if`, marked as a branch."""
    return py.run.branch(condition(py, node), py.span(node))


def condition(py: Machine, node: ast.expr) -> Expr:
    if isinstance(node, ast.BoolOp) and py.given(node) is None:
        join = py.both if isinstance(node.op, ast.And) else py.one_of
        answer = condition(py, node.values[0])
        for operand in node.values[1:]:
            answer = join(answer, partial(condition, py, operand))
        return answer
    value = py.evaluate(node)
    with py.inside(py.frame, node):
        return truth(py, value)


def _either_value(py: Machine, is_and: bool, operands: Sequence[ast.expr]) -> Value:
    """Evaluate `and` or `or`, whose result is one of its operands."""
    first = py.evaluate(operands[0])
    if len(operands) == 1:
        return first

    def decide(value: Value) -> Value:
        holds, settled = truth(py, value), value
        if isinstance(value, PyNumber) and value.types == BOOL:
            settled = value.with_expr(FALSE if is_and else TRUE)
        later = partial(_either_value, py, is_and, operands[1:])
        marked = holds if settled is not value else py.run.branch(holds, py.at)
        return py.run.fork(marked, *((later, lambda: settled) if is_and else (lambda: settled, later)))

    return py.run.each(first, decide)


def _between(py: Machine, left: ast.expr, right: ast.expr, whole: ast.expr) -> Location:
    """The span of the whole operation, on the line of the operator between two of its operands."""
    return py.span(whole, operator_line(left, right, py.frame.module.lines))


def _comparison(py: Machine, node: ast.Compare) -> Value:
    makers: set[Maker] = set()

    def links(left: Value, before: ast.expr, place: int) -> Expr:
        written = node.comparators[place]
        right = py.evaluate(written)
        if not isinstance(node.ops[place], (ast.Is, ast.IsNot, ast.In, ast.NotIn)):
            makers.update(Maker.NUMPY if maker is Maker.FLOAT32 else maker for maker in makers_of(left, right))
        holds = _compared(py, node.ops[place], left, right, _between(py, before, written, node))
        return holds if place + 1 == len(node.ops) else py.both(holds, lambda: links(right, written, place + 1))

    holds = links(py.evaluate(node.left), node.left, 0)
    return PyNumber(holds, BOOL, makers=frozenset(makers) or PYTHON)


def _compared(py: Machine, op: ast.cmpop, left: Value, right: Value, at: Location) -> Expr:
    match op:
        case ast.Eq():
            return equal(py, left, right, at)
        case ast.NotEq():
            return unequal(py, left, right, at)
        case ast.Is() | ast.IsNot():
            holds = identical(py, left, right)
        case ast.In() | ast.NotIn():
            holds = contains(py, right, left)
        case _:
            return ordered(py, _ORDERINGS[type(op)], left, right, at)
    return holds if isinstance(op, (ast.Is, ast.In)) else negate(holds)


def _elements(py: Machine, nodes: Sequence[ast.expr]) -> Value:
    if not any(isinstance(node, ast.Starred) for node in nodes):
        return Items.of([py.evaluate(node) for node in nodes])
    content: Value = Items()
    for node in nodes:
        more = collect(py, py.evaluate(node.value)) if isinstance(node, ast.Starred) else Items.of([py.evaluate(node)])
        content = combined(py, joined, content, more)
    return content


def _dict(py: Machine, node: ast.Dict) -> Value:
    pairs = list(zip(node.keys, node.values, strict=True))
    if all(node.keys):
        return mappings.new_dict(py, [(py.evaluate(key), py.evaluate(value)) for key, value in pairs if key])
    made = mappings.new_dict(py)
    for key, value in pairs:
        if key:
            mappings.put(py, made, py.evaluate(key), py.evaluate(value))
        else:
            update(py, made, py.evaluate(value))
    return made


def _comprehension(py: Machine, node: Comprehension) -> Value:
    source = py.evaluate(node.generators[0].iter)
    frame = py.frame.inner(py.run.create(Record()), names_of(node))

    def produce(consume: Consumer, any_order: bool) -> None:
        def emit() -> None:
            consume(_elements(py, [node.key, node.value]) if isinstance(node, ast.DictComp) else py.evaluate(node.elt))

        with py.inside(frame, node):
            _clauses(py, node.generators, source, emit, any_order)

    stream = py.run.create(PyIterator(produce, [source]))
    if isinstance(node, ast.GeneratorExp):
        return stream
    if isinstance(node, ast.DictComp):
        update(py, made := mappings.new_dict(py), stream)
        return made
    if isinstance(node, ast.ListComp):
        return listed(py, stream)
    return mappings.new_set(py, collect(py, stream, any_order=True))


def _clauses(
    py: Machine, clauses: Sequence[ast.comprehension], source: Value, emit: Callable[[], None], any_order: bool
) -> None:
    def passing(filters: Sequence[ast.expr]) -> None:
        if filters:
            py.run.fork(test(py, filters[0]), lambda: passing(filters[1:]))
        elif clauses[1:]:
            _clauses(py, clauses[1:], py.evaluate(clauses[1].iter), emit, any_order)
        else:
            emit()

    def iteration(item: Value) -> None:
        assign(py, clauses[0].target, item)
        passing(clauses[0].ifs)

    with py.inside(py.frame, clauses[0].iter):
        py.iterate(source, iteration, any_order)


def _yield(py: Machine, node: ast.Yield | ast.YieldFrom, consume: Consumer) -> Value:
    """Nothing can `send` to a generator without havocking it, so a `yield` gives None."""
    value = py.evaluate(node.value) if node.value else NOTHING
    if isinstance(node, ast.Yield):
        consume(value)
        return NOTHING
    py.iterate(value, consume)
    return Opaque(py.why())
