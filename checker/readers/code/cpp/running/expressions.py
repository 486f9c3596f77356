"""One rule for each kind of expression."""

from __future__ import annotations

from collections.abc import Callable

from checker.readers.code.cpp.library.methods import subscript_standard
from checker.readers.code.cpp.literals import number_literal, string_literal
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import resolve
from checker.readers.code.cpp.names.written_types import layout, named_type
from checker.readers.code.cpp.numeric import BOOL, INT, INT64, UINT64, common_type
from checker.readers.code.cpp.running import operators
from checker.readers.code.cpp.running.access import address, dereference
from checker.readers.code.cpp.running.arithmetic import is_never_negative
from checker.readers.code.cpp.running.calls import NAME_KINDS, call_expression, call_operator, cast, owner_in
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.running.lambdas import closure
from checker.readers.code.cpp.running.names import member_value, named_value
from checker.readers.code.cpp.running.scalars import condition, convert, fixed_value, load
from checker.readers.code.cpp.running.unreadable import unreadable_statement
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import UNTYPED, Basic, PointerTo, Type, UnknownType, arithmetic, referred
from checker.readers.code.cpp.values import Initializer, Item, Num, Pointer, Text, in_brackets, type_of
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of, literal, negate


def evaluate(m: Machine, node: Node) -> Value:
    return _RULES.get(node.kind, _unknown_syntax)(m, node)


def test(m: Machine, node: Node) -> Expr:
    return condition(m, m.evaluate(node), node)


def _unknown_syntax(m: Machine, node: Node) -> Value:
    why = unread(node, "is a kind of expression that cannot be read")
    return Opaque(why, tuple(unreadable_statement(m, node.tokens, why, may_declare=False)))


def _number(m: Machine, node: Node) -> Value:
    *signs, token = node.tokens
    number = None if signs else number_literal(token.text)
    if number is None:
        return Opaque(unread(node, "is a literal that cannot be read"))
    return Num(literal(number.value, node.at), number.type)


def _string(m: Machine, node: Node) -> Value:
    parts = [string_literal(token.text) for token in node.tokens]
    if None in parts:
        return m.unknown(Basic.TEXT, unread(node, "is a literal that cannot be read"))
    return Text(literal("".join(part or "" for part in parts), node.at))


def _this(m: Machine, node: Node) -> Value:
    return address(m, m.context.this) if m.context.this else Opaque(unread(node, "has no object"))


def _unary(m: Machine, node: Node) -> Value:
    sign, operand = node["operator"].text, m.evaluate(node["argument"])
    if sign != "!":
        return operators.unary(m, sign, operand, node)
    return call_operator(m, sign, [operand], node) or Num(negate(condition(m, operand, node["argument"])), BOOL)


def _pointer(m: Machine, node: Node) -> Value:
    sign = node["operator"].text
    operand = m.evaluate(node["argument"], is_read=sign == "*")
    if sign == "&":
        return address(m, operand)
    return call_operator(m, sign, [operand], node) or dereference(m, operand, node)


def _binary(m: Machine, node: Node) -> Value:
    sign = node["operator"].text
    if sign in ("&&", "||"):
        return _logic(m, node, sign == "&&")
    left = load(m, m.evaluate(node["left"]), node["left"])
    return operators.binary(m, sign, left, m.evaluate(node["right"]), node, node["operator"].at)


def _logic(m: Machine, node: Node, is_and: bool) -> Value:
    left = m.run.decide(test(m, node["left"]))
    rights = [TRUE if is_and else FALSE]
    m.run.fork(left if is_and else negate(left), lambda: rights.append(test(m, node["right"])))
    return Num(all_of(left, rights[-1]) if is_and else any_of(left, rights[-1]), BOOL)


def _conditional(m: Machine, node: Node) -> Value:
    if node.get("consequence") is None:
        return _unknown_syntax(m, node)
    arms = node["consequence"], node["alternative"]
    types: dict[Node, Type] = {}

    def take(arm: Node) -> Value:
        value = m.evaluate(arm)
        types[arm] = type_of(value)
        return value

    chosen = m.run.branch(test(m, node["condition"]), node["condition"].at)
    result = m.run.fork(chosen, lambda: take(arms[0]), lambda: take(arms[1]))
    first, second = (types.get(arm) or m.static_type(arm) for arm in arms)
    return result if first == second else _in_common_type(m, result, first, second, node)


def _in_common_type(m: Machine, result: Value, first: Type, second: Type, node: Node) -> Value:
    one, other = arithmetic(first), arithmetic(second)
    if one and other:
        return convert(m, result, common_type(one, other), node)
    if not (one or other) or not (isinstance(first, UnknownType) or isinstance(second, UnknownType)):
        return result

    def vague(option: Value) -> Value:
        """Whatever the common type is, it holds a number that is not negative."""
        if not isinstance(option, Num) or option.is_loose:
            return option
        return (
            Num(option.expr, UNTYPED) if is_never_negative(option.expr) else Opaque(unread(node, "has no known type"))
        )

    return m.run.each(load(m, result, node), vague)


def _assignment(m: Machine, node: Node) -> Value:
    sign, written, at = node["operator"].text, node["left"], node["operator"].at
    value = m.evaluate(node["right"])
    if arithmetic(type_of(value)):
        value = load(m, value, node["right"])
    target = m.evaluate(written, is_read=False)
    if (own := call_operator(m, sign, [target, value], node)) is not None:
        return own
    if sign != "=":
        value = operators.binary(m, sign[:-1], _current(m, written, target), value, node, at)
    operators.assign(m, target, value, written, at)
    return target


def _current(m: Machine, written: Node, target: Value) -> Value:
    return load(m, m.evaluate(written) if m.is_given(written) else target, written)


def _update(m: Machine, node: Node) -> Value:
    sign, written = node["operator"].text, node["argument"]
    is_prefix = node.children[0].role == "operator"
    target, one = m.evaluate(written, is_read=False), Num(literal(1, node.at), INT)
    if (own := call_operator(m, sign, [target] if is_prefix else [target, one], node)) is not None:
        return own
    before = _current(m, written, target)
    operators.assign(m, target, operators.binary(m, sign[0], before, one, node, node.at), written, node.at)
    return target if is_prefix else before


def _comma(m: Machine, node: Node) -> Value:
    m.evaluate(node["left"])
    return m.evaluate(node["right"])


def _subscript(m: Machine, node: Node) -> Value:
    if len(node["indices"].named) != 1:
        return _unknown_syntax(m, node)
    owner, index = m.evaluate(node["argument"]), m.evaluate(node["indices"].named[0])
    if (own := call_operator(m, "[]", [owner, index], node) or subscript_standard(m, owner, index, node)) is not None:
        return own
    position = convert(m, index, arithmetic(type_of(index)) or INT64, node)
    assert isinstance(position, Num)
    return dereference(m, owner, node, position.expr)


def _size(m: Machine, node: Node) -> Value:
    operand = without_brackets(node.get("type") or node["value"])
    written = operand["type"] if operand.kind == "type_descriptor" and not operand.get("declarator") else operand
    meaning = resolve(m, written) if written.kind in (*NAME_KINDS, "type_identifier") else None
    if isinstance(meaning, Type):
        type_ = meaning
    elif operand.kind != "type_descriptor":
        type_ = m.static_type(operand)
    else:
        type_ = type_of(named_value(m, written, meaning)) if meaning else named_type(m, operand)
    sizes = None if node.find("...") else layout(m, referred(type_))
    if sizes is None:
        return m.unknown(UINT64, unread(node, "is the size of a type that is not known in full"))
    return Num(literal(sizes[node.kind == "alignof_expression"], node.at), UINT64)


def _list(m: Machine, node: Node) -> Value:
    items = []
    for child in node.named:
        if child.kind != "initializer_pair":
            items.append(Item(m.evaluate(child)))
            continue
        designator = child["designator"]
        key = (
            designator.tokens[-1].text
            if designator.kind != "subscript_designator"
            else fixed_value(m.template_argument(designator.named[0]))
        )
        if len(child.named) != 2 or not isinstance(key, str | int):
            return _unknown_syntax(m, node)
        items.append(Item(m.evaluate(child["value"]), key))
    return Initializer(tuple(items))


_RULES: dict[str, Callable[[Machine, Node], Value]] = {
    **dict.fromkeys(NAME_KINDS, lambda m, node: named_value(m, node, resolve(m, node))),
    "number_literal": _number,
    "char_literal": _number,
    "string_literal": _string,
    "concatenated_string": _string,
    "true": lambda m, node: Num(TRUE, BOOL),
    "false": lambda m, node: Num(FALSE, BOOL),
    "null": lambda m, node: Pointer(PointerTo(Basic.VOID), is_null=TRUE),
    "this": _this,
    "unary_expression": _unary,
    "pointer_expression": _pointer,
    "binary_expression": _binary,
    "conditional_expression": _conditional,
    "assignment_expression": _assignment,
    "update_expression": _update,
    "comma_expression": _comma,
    "call_expression": call_expression,
    "field_expression": lambda m, node: member_value(m, owner_in(m, node), node["field"], node),
    "subscript_expression": _subscript,
    "cast_expression": lambda m, node: cast(m, named_type(m, node["type"]), m.evaluate(node["value"]), node),
    "compound_literal_expression": lambda m, node: temporary(
        m, named_type(m, node["type"]), _list(m, node["value"]), node
    ),
    "sizeof_expression": _size,
    "alignof_expression": _size,
    "initializer_list": _list,
    "argument_list": lambda m, node: in_brackets(m.evaluate(child) for child in node.named),
    "lambda_expression": closure,
}
