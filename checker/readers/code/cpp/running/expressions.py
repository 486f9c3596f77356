"""Evaluate C++ expressions symbolically, with one rule for each kind of syntax node."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from checker.readers.code.cpp.library.methods import subscript_standard
from checker.readers.code.cpp.literals import number_literal, string_literal
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import resolve, visible
from checker.readers.code.cpp.names.written_types import layout, named_type
from checker.readers.code.cpp.numeric import BOOL, INT, INT64, UINT64, common_type
from checker.readers.code.cpp.running import operators
from checker.readers.code.cpp.running.access import address, dereference, undeclared_field
from checker.readers.code.cpp.running.arithmetic import is_never_negative
from checker.readers.code.cpp.running.calls import NAME_KINDS, call_expression, cast, owner_in
from checker.readers.code.cpp.running.dispatch import call_operator, has_operator
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.running.lambdas import closure
from checker.readers.code.cpp.running.names import as_object, member_value, named_value
from checker.readers.code.cpp.running.packs import fold, pack_in, values_in_order, values_of
from checker.readers.code.cpp.running.scalars import condition, convert, fixed_value, load
from checker.readers.code.cpp.running.unreadable import unreadable_statement
from checker.readers.code.cpp.source.ambiguity import PLAIN_LIST
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS
from checker.readers.code.cpp.types import TEXTS, UNTYPED, Basic, PointerTo, Type, UnknownType, arithmetic, referred
from checker.readers.code.cpp.values import Initializer, Item, Lost, Num, Place, Pointer, Text, in_brackets, type_of
from checker.readers.code.values import Opaque, Value, options
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of, literal, negate
from checker.terms.facts import constant_value

_PLACES = ("__FILE__", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


def evaluate(m: Machine, node: Node) -> Value:
    return _RULES.get(node.kind, _unknown_syntax)(m, node)


def _test(m: Machine, node: Node) -> Expr:
    return condition(m, m.evaluate(node), node)


def _unknown_syntax(m: Machine, node: Node) -> Value:
    why = unread(node, "is a kind of expression that cannot be read")
    return Opaque(why, tuple(unreadable_statement(m, node.tokens, why, may_declare=False)))


def _number(m: Machine, node: Node) -> Value:
    *signs, token = node.tokens
    number = None if signs else number_literal(token.text)
    if number is None:
        return Opaque(unread(node, "is a literal that cannot be read"))
    value = literal(number.value, node.at)
    if number.type.real and number.type.bits != 64:  # Any other fraction is taken as a `double`.
        value = m.run.floats.converted(value, number.type.precision, None)
    return Num(value, number.type)


def _string(m: Machine, node: Node) -> Value:
    # A review compares no place in the source, so there the name of a file or function stands for itself.
    parts = [it.text if m.symbols and it.text in _PLACES else string_literal(it.text) for it in node.tokens]
    if None in parts:
        return m.unknown(Basic.TEXT, unread(node, "is a literal that cannot be read"))
    return Text(literal("".join(part or "" for part in parts), node.at))


def _this(m: Machine, node: Node) -> Value:
    this = m.context.this
    if isinstance(this, Place) and (this.path, this.whole) in this.storage.bases:
        this = replace(this, whole=None)  # The pointer may outlast the base's constructor, and the class then changes.
    return address(m, this) if this else Opaque(unread(node, "has no object"))


def _unary(m: Machine, node: Node) -> Value:
    sign, operand = node["operator"].text, m.evaluate(node["argument"])
    if sign != "!":
        return operators.unary(m, sign, operand, node)
    return call_operator(m, sign, [operand], node) or Num(negate(condition(m, operand, node["argument"])), BOOL)


def _pointer(m: Machine, node: Node) -> Value:
    sign = node["operator"].text
    operand = m.evaluate(node["argument"], is_read=sign == "*")
    if sign == "&":
        return call_operator(m, sign, [operand], node) or address(m, operand)
    return call_operator(m, sign, [operand], node) or dereference(m, operand, node)


def _binary(m: Machine, node: Node) -> Value:
    sign = node["operator"].text
    m.run.step()
    if sign in ("&&", "||"):
        return _logic(m, node, sign == "&&")
    if sign in ("<<", ">>") and not m.unit.is_c:
        left, right = load(m, m.evaluate(node["left"]), node["left"]), m.evaluate(node["right"])
    else:
        left, right = values_of(m, [node["left"], node["right"]], by_value=True)
    return operators.binary(m, sign, load(m, left, node["left"]), right, node, node.around(node["operator"]))


def _logic(m: Machine, node: Node, is_and: bool) -> Value:
    first, sign = m.evaluate(node["left"]), node["operator"].text
    if has_operator(m, sign, first):
        return call_operator(m, sign, [first, m.evaluate(node["right"])], node) or _unknown_syntax(m, node)
    left = m.run.decide(condition(m, first, node["left"]))
    rights = [TRUE if is_and else FALSE]
    m.run.fork(left if is_and else negate(left), lambda: rights.append(_test(m, node["right"])))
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

    chosen = m.run.branch(_test(m, node["condition"]), node["condition"].at)
    result = m.run.fork(chosen, lambda: take(arms[0]), lambda: take(arms[1]))
    first, second = (types.get(arm) or m.static_type(arm) for arm in arms)
    return result if first == second else _in_common_type(m, result, first, second, node)


def _in_common_type(m: Machine, result: Value, first: Type, second: Type, node: Node) -> Value:
    one, other = arithmetic(first), arithmetic(second)
    if one and other:
        return convert(m, result, common_type(one, other), node)
    if first in TEXTS and second in TEXTS:
        return convert(m, result, max(first, second, key=TEXTS.index), node)
    if not (one or other) or not (isinstance(first, UnknownType) or isinstance(second, UnknownType)):
        return result

    def vague(option: Value) -> Value:
        """Whatever the common type is, it holds a number that is not negative."""
        if not isinstance(option, Num) or option.is_loose:
            return option
        if is_never_negative(option.expr):
            return Num(option.expr, UNTYPED)
        if m.symbols:  # A review takes a type that no file defines for `int64_t`.
            return convert(m, option, common_type(one or other or INT64, INT64), node)
        return Opaque(unread(node, "has no known type"))

    return m.run.each(load(m, result, node), vague)


def _assignment(m: Machine, node: Node) -> Value:
    sign, written, at = node["operator"].text, node["left"], node.around(node["operator"])
    reads = m.memory.given_reads
    value = m.evaluate(node["right"])
    if arithmetic(type_of(value)):
        value = load(m, value, node["right"])
    target = m.evaluate(written, is_read=False)
    if (own := call_operator(m, sign, [target, value], node)) is not None:
        return own
    if sign != "=":
        value = operators.binary(m, sign[:-1], _current(m, written, target), value, node, at)
    operators.assign(m, target, value, written, at)
    m.given.assigned(node, target, value if sign == "=" else None, reads)
    return target


def _current(m: Machine, written: Node, target: Value) -> Value:
    return load(m, m.evaluate(written) if m.is_given(written) and not isinstance(target, Place) else target, written)


def _update(m: Machine, node: Node) -> Value:
    sign, written = node["operator"].text, node["argument"]
    is_prefix = node.children[0].role == "operator"
    target, one = m.evaluate(written, is_read=False), Num(literal(1, node.at), INT)
    if (own := call_operator(m, sign, [target] if is_prefix else [target, one], node)) is not None:
        return own
    before = _current(m, written, target)
    operators.assign(m, target, operators.binary(m, sign[0], before, one, node, node.at), written, node.at)
    m.given.assigned(node, target, None, m.memory.given_reads)
    return target if is_prefix else before


def _cast(m: Machine, node: Node) -> Value:
    if node["value"].kind == "assignment_expression":  # The parser groups `(T&)x = y` wrongly.
        return _unknown_syntax(m, node)
    return cast(m, named_type(m, node["type"]), m.evaluate(node["value"]), node)


def _comma(m: Machine, node: Node) -> Value:
    left, right = m.evaluate(node["left"]), m.evaluate(node["right"])
    return call_operator(m, ",", [left, right], node) or right


def _subscript(m: Machine, node: Node) -> Value:
    if len(node["indices"].named) != 1:
        return _unknown_syntax(m, node)
    owner, index = m.evaluate(node["argument"]), m.evaluate(node["indices"].named[0])
    if (own := call_operator(m, "[]", [owner, index], node) or subscript_standard(m, owner, index, node)) is not None:
        return own
    if isinstance(index, Text) and isinstance(table := as_object(m, owner, node), Place):
        word = constant_value(index.expr)
        if (*table.path, word) in table.storage.extras:  # as in a table that `load` gave
            return undeclared_field(m, table, str(word), node)
    position = convert(m, index, arithmetic(type_of(index)) or INT64, node)
    assert isinstance(position, Num)
    return dereference(m, owner, node, position.expr)


def _size(m: Machine, node: Node) -> Value:
    if node.find("...") and (found := pack_in(m, node)):
        return Num(literal(len(found[1].values), node.at), UINT64)
    type_ = type_measured(m, node)
    if isinstance(type_, UnknownType) and type_.why and type_.why.given not in ("", type_.name):
        return m.unknown(UINT64, type_.why)
    if (sizes := layout(m, type_)) is None:
        return m.unknown(UINT64, unread(node, "is the size of a type that is not known in full"))
    return Num(literal(sizes[node.kind == "alignof_expression"], node.at), UINT64)


def type_measured(m: Machine, node: Node) -> Type:
    """The type whose size or alignment the expression is."""
    operand = without_brackets(node.get("type") or node["value"])
    return UNTYPED if node.find("...") else referred(_type_of_operand(m, operand))


def _type_of_operand(m: Machine, operand: Node) -> Type:
    """The parser cannot tell the name of a type from that of a variable."""
    if operand.kind == "type_descriptor":
        return named_type(m, operand)
    meaning = resolve(m, operand) if operand.kind in NAME_KINDS else None
    type_ = meaning if isinstance(meaning, Type) else m.static_type(operand)
    is_test = type_ == BOOL and operand.kind in ("binary_expression", "unary_expression")
    return INT if m.unit.is_c and (is_test or operand.kind == "char_literal") else type_


def _list(m: Machine, node: Node) -> Value:
    items: list[Item] = []
    versions: list[object] = []

    def version(value: Value) -> object:
        return [m.memory.version(it) for _, it in options(value) if isinstance(it, Place)]

    for child in node.named:
        if child.kind != "initializer_pair":
            items += map(Item, values_in_order(m, child))
        elif len(child.named) == 2 and (key := _designator(m, child["designator"])) is not None:
            items.append(Item(m.evaluate(child["value"]), key))
        else:
            return _unknown_syntax(m, node)
        versions += [version(item.value) for item in items[len(versions) :]]
    for place, (value, designator) in enumerate(items):
        if version(value) != versions[place]:
            why = unread(node, "changes a variable that it has listed already")
            items[place] = Item(Lost(why, (value,), True, type_of(value)), designator)
    return Initializer(tuple(items))


def _braced(m: Machine, node: Node) -> Value:
    items = _list(m, node["value"])
    return items if node.first.text == PLAIN_LIST else temporary(m, named_type(m, node["type"]), items, node)


def _designator(m: Machine, node: Node) -> str | int | None:
    if node.kind == "subscript_designator":
        index = fixed_value(m.template_argument(node.named[0]))
        return index if isinstance(index, int) else None
    return node.tokens[-1].text if node.kind.startswith("field_") else None


def _call(m: Machine, node: Node) -> Value:
    """Evaluate a call. A macro of a missing header may run an assignment in its arguments any number of times."""
    name = node["function"].text
    if looks_like_macro(name) and any(it.text in ASSIGNMENTS for it in node.tokens) and visible(m, name) is None:
        why = unread(node, "is a macro of a missing header, with an assignment in it")
        return Opaque(why, tuple(unreadable_statement(m, node.tokens, why, may_declare=False)))
    return call_expression(m, node)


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
    "call_expression": _call,
    "fold_expression": lambda m, node: fold(m, node) or _unknown_syntax(m, node),
    "field_expression": lambda m, node: member_value(m, owner_in(m, node), node["field"], node),
    "subscript_expression": _subscript,
    "cast_expression": _cast,
    "compound_literal_expression": _braced,
    "sizeof_expression": _size,
    "alignof_expression": _size,
    "initializer_list": _list,
    "argument_list": lambda m, node: in_brackets(values_of(m, node.named)),
    "lambda_expression": closure,
}
