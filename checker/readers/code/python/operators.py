"""Evaluate Python's arithmetic and bit operators, on numbers, strings, containers and objects."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from checker.readers.code.executor import TICK
from checker.readers.code.python import mappings, numpy_scalars
from checker.readers.code.python.comparisons import overloaded
from checker.readers.code.python.float_errors import divide_floats, refuse_overflow
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.lookup import call_special, class_of, is_namespace, special
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.sequences import as_index, change, joined, repeated, sequence_content
from checker.readers.code.python.strings import MAX_LENGTH, as_text, concretely, with_safe_format
from checker.readers.code.python.tallies import note_repeated
from checker.readers.code.python.type_errors import refuse_types
from checker.readers.code.python.values import (
    BOOL,
    CONTENT,
    FLOAT,
    FRACTION,
    INT,
    NOT_IMPLEMENTED,
    Class,
    Dict,
    Infinity,
    Instance,
    Items,
    List,
    Maker,
    Native,
    PyNumber,
    Set,
    Text,
    Types,
    UnreadText,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Value, choose
from checker.terms.expr import FALSE, TRUE, Expr, Op, any_of, apply, ite, literal, negate
from checker.terms.floats import DOUBLE, LIBRARY
from checker.terms.location import Location

# Each operator's node in expressions, and the word in the name of its method.
BINARY: dict[type[ast.operator], tuple[Op | None, str]] = {
    ast.Add: (Op.ADD, "add"),
    ast.Sub: (Op.SUB, "sub"),
    ast.Mult: (Op.MUL, "mul"),
    ast.Div: (Op.DIV, "truediv"),
    ast.FloorDiv: (Op.FLOOR_DIV, "floordiv"),
    ast.Mod: (Op.MOD, "mod"),
    ast.Pow: (Op.POW, "pow"),
    ast.LShift: (Op.SHIFT_LEFT, "lshift"),
    ast.RShift: (Op.SHIFT_RIGHT, "rshift"),
    ast.BitAnd: (Op.BIT_AND, "and"),
    ast.BitOr: (Op.BIT_OR, "or"),
    ast.BitXor: (Op.BIT_XOR, "xor"),
    ast.MatMult: (None, "matmul"),
}
_LOGICAL = {Op.BIT_AND: Op.AND, Op.BIT_OR: Op.OR, Op.BIT_XOR: Op.NE}
_ON_SETS: dict[Op | None, Callable[[Machine, Items, Items], Value]] = {
    Op.BIT_OR: mappings.union,
    Op.BIT_AND: mappings.intersection,
    Op.SUB: mappings.difference,
}


def amount(py: Machine, number: PyNumber) -> Expr:
    """The number as an arithmetic operand. A Boolean that is used as 0 or 1 is marked as a branch."""
    if number.types != BOOL:
        return number.expr
    return ite(py.run.branch(number.expr, py.at), literal(1, py.at), literal(0, py.at), py.at)


def promoted(*numbers: PyNumber) -> Types:
    if any(number.types == FLOAT for number in numbers):
        return FLOAT
    if any(number.types == FRACTION for number in numbers):
        return FRACTION
    return INT | FLOAT if any(float in number.types for number in numbers) else INT


def any_float(*numbers: PyNumber) -> Expr | None:
    """The condition under which one of the numbers is a float, if that is known."""
    conditions = [condition for number in numbers if (condition := number.is_float)]
    return any_of(*conditions) if len(conditions) == len(numbers) else None


def arithmetic(py: Machine, op: Op, left: PyNumber, right: PyNumber, at: Location) -> Value:
    is_known = left.expr in py.known and right.expr in py.known
    py.run.steps += TICK if is_known else 2
    if left.may_be_numpy or right.may_be_numpy:
        return numpy_scalars.arithmetic(py, op, left, right, at, partial(_on_python_numbers, py, op, at=at))
    result = _on_python_numbers(py, op, left, right, at)
    if is_known and isinstance(result, PyNumber) and result.types in (INT, FLOAT):
        return PyNumber(py.known.shortened(result.expr, is_float=result.types == FLOAT), result.types)
    return result


def _on_python_numbers(py: Machine, op: Op, left: PyNumber, right: PyNumber, at: Location) -> Value:
    types = promoted(left, right)
    if op in _LOGICAL and left.types == right.types == BOOL:
        return PyNumber(apply(_LOGICAL[op], left.expr, right.expr, at=at), BOOL)
    if op in _LOGICAL or op.is_shift:
        if None in (as_index(py, left), as_index(py, right)):
            return py.unread_scalar(left, right)
        types = INT | (left.types & right.types & BOOL if op in _LOGICAL else INT)
    elif op is Op.DIV and types != FRACTION:
        types = FLOAT
    elif op is Op.POW and types == INT and py.run.decide(apply(Op.GE, right.expr, 0)) is not TRUE:
        types = INT | FLOAT
    operands, floats = (amount(py, left), amount(py, right)), py.run.floats
    rounds = PyNumber(left.expr, types).rounds
    node = apply(op, *(floats.held(op, *operands) if rounds and op is Op.FLOOR_DIV else operands), at=at)
    if op is Op.POW and any(handler.catches for handler in py.handlers) and float in right.types:
        # A negative base gives a complex number, not an exception.
        py.run.checked(node, at)
    if rounds:
        refuse_overflow(py, node, left, right)
    if rounds and op.is_division and (doubt := divide_floats(py, node, left, right)):
        return doubt
    if not (rounds and op.is_division):
        py.checked(node, "ValueError" if op.is_shift else "ZeroDivisionError")
    if rounds and op is Op.MOD:
        node = floats.remainder(node)
    elif rounds and op is not Op.FLOOR_DIV:
        floats.marked(node, LIBRARY if op is Op.POW else DOUBLE, whole=not (left.rounds or right.rounds))
    floating = any_float(left, right) if types == INT | FLOAT else None
    if floating and op is Op.POW:
        floating = any_of(floating, apply(Op.LT, right.expr, 0))
    return PyNumber(node, types, floating=floating)


def binary(py: Machine, kind: type[ast.operator], left: Value, right: Value, at: Location | None = None) -> Value:
    op, word = BINARY[kind]
    place = at or py.at

    def compute(one: Value, other: Value) -> Value:
        if op and isinstance(one, PyNumber) and isinstance(other, PyNumber):
            return arithmetic(py, op, one, other, place)
        if symbol := py.on_symbols(word, one, other):
            return symbol
        if op is not Op.MOD and NOTHING not in (one, other):
            refuse_types(py, getattr(operator, f"__{word}__"), one, other)
        if op is Op.ADD and all(isinstance(it, (Text, UnreadText)) for it in (one, other)):
            return as_text(concretely(py, operator.add, one, other))
        if isinstance(one, Opaque) or isinstance(other, Opaque):
            may_hold = op in (Op.ADD, Op.MUL, Op.BIT_OR)
            unread = py.unread(one, other) if may_hold else py.unread_scalar(one, other)
            return replace(unread, why=unread.why.besides([other.why])) if isinstance(other, Opaque) else unread
        answer = overloaded(py, one, other, f"__{word}__", f"__r{word}__")
        return py.or_else(answer, lambda: _built_in(py, op, unboxed(one), unboxed(other), place))

    return py.each_of([_copied(py, left), _copied(py, right)], compute)


def _copied(py: Machine, value: Value) -> Value:
    """One list for a choice of lists, which keeps the number of options from doubling with each operation."""
    choices = getattr(value, "options", ())
    return py.new_list(collect(py, value)) if choices and all(type(it) is List for _, it in choices) else value


def _built_in(py: Machine, op: Op | None, left: Value, right: Value, at: Location) -> Value:
    if op and isinstance(left, PyNumber) and isinstance(right, PyNumber):
        return arithmetic(py, op, left, right, at)
    if isinstance(left, (PyNumber, Infinity)) and isinstance(right, (PyNumber, Infinity)):
        return _with_infinity(py, op, left, right)
    if op is Op.BIT_OR and all(isinstance(it, (Class, Native)) or it is NOTHING for it in (left, right)):
        return Items.of([left, right])  # a union of types
    if isinstance(left, Text) and op is Op.MOD:
        return as_text(concretely(py, with_safe_format(operator.mod), left, right))
    if op is Op.MOD:
        refuse_types(py, operator.mod, left, right)
    if NOTHING in (left, right):
        py.fail("TypeError", "does arithmetic on None")
    if isinstance(left, Text) or isinstance(right, Text):
        return _on_strings(py, op, left, right)
    if op is Op.BIT_OR and isinstance(left, Dict) and isinstance(right, Dict):
        made = mappings.new_dict(py)
        made.factory = right.factory if left.factory is NOTHING else left.factory
        update(py, made, left)
        update(py, made, right)
        return made
    if isinstance(left, Set) and isinstance(right, Set) and op in _ON_SETS:
        return mappings.new_set(py, combined(py, _ON_SETS[op], py.run.read(left, CONTENT), py.run.read(right, CONTENT)))
    return _on_sequences(py, op, *((right, left) if op is Op.MUL and isinstance(left, PyNumber) else (left, right)))


def _with_infinity(py: Machine, op: Op | None, left: PyNumber | Infinity, right: PyNumber | Infinity) -> Value:
    if isinstance(left, PyNumber) and isinstance(right, Infinity):
        if op is Op.DIV:
            return PyNumber(literal(0, py.at), FLOAT)
        if op in (Op.ADD, Op.SUB):
            return right if op is Op.ADD else Infinity(-right.sign)
    endless, other = (left, right) if isinstance(left, Infinity) else (right, left)
    if isinstance(endless, Infinity) and isinstance(other, PyNumber):
        if op in (Op.ADD, Op.SUB):
            return endless
        if op in (Op.MUL, Op.DIV):
            return choose(py.run.decide(apply(Op.GT, other.expr, 0)), endless, py.unread())
    return py.unread()


def _on_strings(py: Machine, op: Op | None, left: Value, right: Value) -> Value:
    def times(one: str | int, other: str | int) -> object:
        count = one if isinstance(one, int) else other
        return operator.mul(one, other) if isinstance(count, int) and count <= MAX_LENGTH else NotImplemented

    return (
        concretely(py, operator.add if op is Op.ADD else times, left, right) if op in (Op.ADD, Op.MUL) else py.unread()
    )


def _on_sequences(py: Machine, op: Op | None, left: Value, right: Value) -> Value:
    ours, theirs = sequence_content(py, left), sequence_content(py, right)
    if ours and theirs and op is Op.ADD and type(left) is type(right):
        content = combined(py, joined, ours, theirs)
    elif ours and op is Op.MUL and (times := as_index(py, right)):
        content = py.with_content(ours, lambda items: repeated(py, items, times))
        if isinstance(left, List) and not (isinstance(content, Items) and content.dense):
            note_repeated(py, made := py.new_list(content), ours, times)
            return made
    else:
        return py.unread(left, right)
    return py.new_list(content) if isinstance(left, List) else content


def combined(py: Machine, combine: Callable[[Machine, Items, Items], Value], ours: Value, theirs: Value) -> Value:
    def readable(one: Value, other: Value) -> Value:
        return combine(py, one, other) if isinstance(one, Items) and isinstance(other, Items) else py.unread(one, other)

    return py.each_of([ours, theirs], readable)


def update(py: Machine, mapping: Dict, source: Value) -> None:
    """`dict.update`."""

    def add(pair: Value) -> None:
        if isinstance(pair, Items) and pair.dense and len(pair.entries) == 2:
            mappings.put(py, mapping, *pair.parts())
        else:
            mappings.forget(py, mapping, pair)

    def add_all(one: Value) -> None:
        if isinstance(one, Opaque) and py.on_symbols("update", mapping, one):
            return
        is_dict = isinstance(one, Dict) or is_namespace(one)
        if isinstance(one, (Opaque, Instance)) and not is_dict:
            mappings.forget(py, mapping, one)
        else:
            pairs = py.call(py.attribute(one, "items")) if is_dict else one
            py.iterate(pairs, lambda pair: py.run.each(collect(py, pair), add))

    py.run.each(source, add_all)


def in_place(py: Machine, kind: type[ast.operator], target: Value, operand: Value) -> Value:
    """What `target op= operand` assigns."""
    op, word = BINARY[kind]

    def compute(one: Value) -> Value:
        if isinstance(one, List) and op is Op.ADD:
            more = collect(py, operand)
            change(py, one, lambda items: combined(py, joined, items, more), more)
        elif isinstance(one, Dict) and op is Op.BIT_OR:
            update(py, one, operand)
        elif isinstance(one, (List, Set)) and one.mutable:
            result = binary(py, kind, one, operand)
            py.run.write(
                one, CONTENT, py.run.read(result, CONTENT) if isinstance(result, (List, Set)) else py.unread(result)
            )
        elif isinstance(one, Opaque) and op in (Op.ADD, Op.SUB, Op.MUL, Op.BIT_OR, Op.BIT_AND, Op.BIT_XOR):
            py.escape([one], py.blame(one))
            return binary(py, kind, one, operand)
        elif (method := special(py, one, f"__i{word}__")) is not UNSET:
            answer = py.call(method, operand)
            return py.run.each(answer, lambda it: binary(py, kind, one, operand) if it is NOT_IMPLEMENTED else it)
        else:
            return binary(py, kind, one, operand)
        return one

    return binary(py, kind, target, operand) if isinstance(target, Primitive) else py.run.each(target, compute)


def unary(py: Machine, kind: type[ast.unaryop], operand: Value) -> Value:
    word = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[kind]

    def compute(value: Value) -> Value:
        if class_of(value) and (answer := call_special(py, value, f"__{word}__")) is not UNSET:
            return answer
        match unboxed(value), word:
            case PyNumber() as number, _ if number.may_be_numpy and bool in number.types:
                is_not = word == "invert" and number.types == BOOL and Maker.PYTHON not in number.makers
                return number.with_expr(negate(number.expr)) if is_not else py.unread_scalar(number)
            case PyNumber() as number, _:
                return numpy_scalars.as_scalar(py, _on_number(py, word, number), number.makers, py.at)
            case Infinity() as endless, "neg" | "pos":
                return endless if word == "pos" else Infinity(-endless.sign)
        py.throw("TypeError", "does arithmetic on None", TRUE if value is NOTHING else FALSE)
        refuse_types(py, getattr(operator, word), value)
        return py.unread_scalar(value)

    return py.run.each(operand, compute)


def _on_number(py: Machine, word: str, number: PyNumber) -> Value:
    if word == "invert" and as_index(py, number) is None:
        return py.unread_scalar(number)
    operand = amount(py, number)
    if word == "pos":
        return PyNumber(operand, promoted(number), floating=number.floating)
    negated = apply(Op.NEG, operand, at=py.at)
    if word == "neg":
        return PyNumber(negated, promoted(number), number.loose, floating=number.floating)
    return PyNumber(apply(Op.SUB, negated, 1, at=py.at))
