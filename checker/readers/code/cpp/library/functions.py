"""Model the standard library's functions, such as `std::min`. A call for which a model gives None is unreadable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

from checker.readers.code.cpp.library import maths
from checker.readers.code.cpp.library.methods import call_standard_method
from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.names.lookup import visible
from checker.readers.code.cpp.numeric import BOOL, DOUBLE, FLOAT, INT, Numeric, common_type
from checker.readers.code.cpp.running.access import dereference, element, tuple_part
from checker.readers.code.cpp.running.initialization import bind, temporary
from checker.readers.code.cpp.running.scalars import condition, convert, fixed_value, load
from checker.readers.code.cpp.running.special import acts_when_copied, copiers, is_mover, types_inside
from checker.readers.code.cpp.running.unreadable import unreadable_call
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Array,
    Basic,
    Class,
    Map,
    ReferenceTo,
    Tuple,
    Type,
    arithmetic,
    decayed,
    held_by_pointer,
)
from checker.readers.code.cpp.values import (
    BLANK,
    Initializer,
    Num,
    Overloads,
    Picked,
    Place,
    Standard,
    Text,
    in_brackets,
    type_of,
)
from checker.readers.code.loops import Loop, run_loop
from checker.readers.code.values import NOTHING, Opaque, Value, choose, options
from checker.terms.expr import Expr, Op, apply, ite, literal, negate


@dataclass(frozen=True)
class Call:
    m: Machine
    name: str
    written: tuple[Any, ...]
    arguments: Sequence[Value]
    site: Node

    def unread(self, values: Sequence[Value]) -> Value:
        """The result of a function that changes nothing, on values that cannot be read."""
        lost = [it for value in values for _, it in options(load(self.m, value, self.site)) if isinstance(it, Opaque)]
        return Opaque(lost[0].why if lost else unread(self.site, "has arguments that cannot be read"))

    def numbers(self, values: Sequence[Value], type_: Type | None = None) -> list[Num] | None:
        targets = [type_ or type_of(value) for value in values]
        if not all(map(arithmetic, targets)):
            return None
        converted = [convert(self.m, value, it, self.site) for value, it in zip(values, targets, strict=True)]
        return [number for number in converted if isinstance(number, Num)]


def call_standard(m: Machine, callee: Standard, arguments: Sequence[Value], site: Node) -> Value | None:
    counts, rule = _RULES.get(callee.name, ((), None))
    return rule(Call(m, callee.name, callee.arguments, arguments, site)) if rule and len(arguments) in counts else None


def is_standard_function(name: str, uses_std: bool) -> bool:
    """Whether a name that nothing declares is the library's. C's names, `min` and `max` need no `std::`."""
    return name in _RULES and (uses_std or name in maths.NAMES or name in _GLOBAL or name.startswith("__builtin"))


def _calculate(call: Call) -> Value | None:
    if len(call.arguments) != maths.count_of_arguments(call.name):
        return None
    numbers = call.numbers(call.arguments)
    if numbers and _may_be_for_int(call, numbers[0]):
        return Opaque(unread(call.site, "may be C's `abs`, which takes an `int`, unless it is `std::abs`"))
    result = numbers and maths.calculate(call.m, call.name, numbers, call.site.at, overloaded=_sees_overloads(call))
    return result or call.unread(call.arguments)


def _sees_overloads(call: Call) -> bool:
    """Whether a function of `<cmath>` has its versions for `float`, or is C's, which takes a `double`."""
    return not call.m.unit.is_c and (call.m.unit.has_global_overloads or not _is_bare(call))


def _is_bare(call: Call) -> bool:
    """Whether the name is written without `std::`, and no `using` supplies that."""
    m, name = call.m, call.name
    if call.site["function"].text not in (name, f"::{name}") or visible(m, name) is not None:
        return False
    return not any(it.word == "std" for scope in m.scope.outwards() for it in scope.usings)


def _may_be_for_int(call: Call, argument: Num) -> bool:
    """Whether a bare `abs` has an argument that an `int` cannot hold. Which one it is depends on the headers."""
    m, type_, expr = call.m, argument.type, argument.expr
    if call.name != "abs" or not isinstance(type_, Numeric) or not _is_bare(call):
        return False
    if type_.real or m.unit.is_c or INT.holds(type_):
        return type_.real
    return not m.run.surely(apply(Op.LE, apply(Op.ABS, expr), INT.width.high))


def _extreme(call: Call) -> Value:
    first = call.arguments[0]
    values = first.values if isinstance(first, Initializer) and len(call.arguments) == 1 else call.arguments
    types = list(dict.fromkeys(call.written[:1] or map(type_of, values)))
    known = list(filter(None, map(arithmetic, types)))
    # `std::min` takes one type, so an argument whose type is not known has that of the others.
    type_ = (
        types[0] if len(types) == 1 else reduce(common_type, known) if len(known) > 1 else next(iter(known), UNTYPED)
    )
    numbers = call.numbers(values, type_)
    if not numbers:
        return call.unread(values)
    exprs, at = [number.expr for number in numbers], call.site.at
    if call.name == "min" and isinstance(type_, Numeric) and type_.real:
        exprs = call.m.run.floats.infinities.in_minimum(exprs)
    if call.name == "clamp":
        call.m.fail(at, "clamps to a range whose ends are the wrong way round", apply(Op.GT, exprs[1], exprs[2]))
        result = apply(Op.MIN, apply(Op.MAX, exprs[0], exprs[1], at=at), exprs[2], at=at)
    else:
        result = apply(Op.MIN if call.name == "min" else Op.MAX, *exprs, at=at) if exprs[1:] else exprs[0]
    number = Num(apply(Op.NE, result, 0) if type_ == BOOL else result, numbers[0].type)
    places = [
        it if type_of(it) == type_ and not isinstance(it, Num) else own for it, own in zip(values, numbers, strict=True)
    ]
    if len(call.arguments) == 1 or all(isinstance(it, Num) for it in places):
        return number
    picked = places[-1]
    for place, expr in reversed(list(zip(places[:-1], exprs, strict=False))):
        picked = choose(apply(Op.EQ, expr, result), place, picked)
    return Picked(number, picked)


_REAL_LIMITS = {FLOAT: (24, 128), DOUBLE: (53, 1024)}


def _limit(call: Call) -> Value | None:
    type_, which = next(iter(call.written), None), call.name.split("::")[1]
    if not isinstance(type_, Numeric) or type_ == BOOL or (type_.real and type_ not in _REAL_LIMITS):
        return None
    if not type_.real:
        limit = {"max": type_.width.high, "epsilon": 0}.get(which, type_.width.low)
        return Num(literal(limit, call.site.at), type_)
    digits, exponent = _REAL_LIMITS[type_]
    largest = (2**digits - 1) * 2 ** (exponent - digits)
    small = {"min": Fraction(1, 2 ** (exponent - 2)), "epsilon": Fraction(1, 2 ** (digits - 1))}
    return Num(literal(small.get(which, largest if which == "max" else -largest), call.site.at), type_)


def _make_tuple(call: Call) -> Value:
    types = [type_of(argument) for argument in call.arguments]
    parts = [ReferenceTo(it) for it in types] if call.name == "tie" else call.written or map(decayed, types)
    return temporary(call.m, Tuple(tuple(parts)), in_brackets(call.arguments), call.site)


def _get(call: Call) -> Value | None:
    m, index = call.m, fixed_value(next(iter(call.written), None))

    def part(whole: Value) -> Value:
        if isinstance(whole, Place) and isinstance(index, int):
            if isinstance(whole.type, Tuple) and index < len(whole.type.parts):
                return tuple_part(m, whole, index, call.site)
            if isinstance(whole.type, Array):
                return element(m, whole, literal(index), call.site)
        return Opaque(whole.why if isinstance(whole, Opaque) else unread(call.site, "cannot be read"), (whole,))

    return m.run.each(call.arguments[0], part)


def _move(call: Call) -> Value | None:
    """Read as a copy, so what a move would do otherwise is unread."""
    m, (value,) = call.m, call.arguments
    inside = types_inside(m, type_of(value))
    if any(is_mover(it) for owner in inside if isinstance(owner, Class) for it in copiers(m, owner)):
        return unreadable_call(m, call.site, [value, Overloads(())])
    if held_by_pointer(inside[0]):
        return unreadable_call(m, call.site, [value])  # It may be left null.
    if not any(isinstance(it, Map) or (isinstance(it, Array) and it.template == "vector") for it in inside):
        return m.run.each(value, lambda it: it.named_by(call.site) if isinstance(it, Place) else it)
    copy = temporary(m, type_of(value), value, call.site)
    m.memory.havoc([value], unread(call.site, "may leave its argument empty"))
    return copy


def _as_const(value: Value) -> Value:
    return replace(value, const=True) if isinstance(value, Place) else value


def _swap(call: Call) -> Value:
    (one, other), m = call.arguments, call.m
    if acts_when_copied(m, type_of(one)):
        return unreadable_call(m, call.site, [one, other, Overloads(())])
    kept = bind(m, Basic.AUTO, one, call.site)
    m.assign(one, other, call.site["arguments"].named[0])
    m.assign(other, kept, call.site["arguments"].named[1])
    return NOTHING


def _assert(call: Call) -> Value:
    tested = call.site["arguments"].named[0]
    call.m.fail(
        call.site.at, f"fails the assertion {quoted(tested)}", negate(condition(call.m, call.arguments[0], tested))
    )
    return NOTHING


def _abort(call: Call) -> Value:
    call.m.fail(call.site.at, f"calls `{call.name}`")
    return NOTHING


def _compare_strings(call: Call) -> Value:
    one, other = (load(call.m, argument, call.site) for argument in call.arguments)
    if not isinstance(one, Text) or not isinstance(other, Text):
        return call.unread(call.arguments)
    sign = call.m.run.unknowns.new(unread(call.site, "is read only as zero or not"))
    size = call.m.run.unknowns.new(unread(call.site, "is read only as zero or not"), replace(INT.domain, low=1))
    return Num(ite(apply(Op.EQ, one.expr, other.expr), literal(0), ite(sign, size, -size)), INT)


def _over_range(call: Call, visit: Callable[[Value], object]) -> None:
    m, site = call.m, call.site
    cursor, end = bind(m, Basic.AUTO, call.arguments[0], site), load(m, call.arguments[1], site)

    def goes_on() -> Expr:
        return condition(m, m.operate("!=", cursor, end, site), site)

    def advance() -> None:
        m.assign(cursor, m.operate("+", cursor, Num(literal(1), INT), site), site)

    run_loop(m.run, Loop(site.at, goes_on, lambda *_: visit(dereference(m, cursor, site)), advance))


def _accumulate(call: Call) -> Value:
    m, site = call.m, call.site
    total = bind(m, Basic.AUTO, call.arguments[2], site)

    def add(item: Value) -> None:
        step = call.arguments[3:]
        m.assign(total, m.call(step[0], [total, item], site) if step else m.operate("+", total, item, site), site)

    _over_range(call, add)
    return load(m, total, site)


def _fill(call: Call) -> Value:
    _over_range(call, lambda item: call.m.assign(item, call.arguments[2], call.site))
    return NOTHING


def _operator_object(call: Call) -> Value:
    """`std::multiplies<T>()` makes the object, which is then called on two values."""
    if not call.arguments:
        return Standard(call.name, call.written)
    m, site = call.m, call.site
    operands = [convert(m, it, call.written[0], site) if call.written else it for it in call.arguments]
    result = m.operate("*" if call.name == "multiplies" else "+", operands[0], operands[1], site)
    return convert(m, result, call.written[0], site) if call.written else result


def _is_unset(call: Call) -> Value:
    (variable,) = call.arguments
    held = call.m.memory.content(variable) if isinstance(variable, Place) else variable
    return Num(literal(held is BLANK or isinstance(held, Opaque)), BOOL)


def _as_method(call: Call) -> Value | None:
    return call_standard_method(call.m, call.arguments[0], call.name, [], call.site)


_Rule = tuple[Sequence[int], Callable[[Call], Value | None] | None]
_ANY = range(64)
_GLOBAL = frozenset(
    {"min", "max", "assert", "abort", "exit", "_Exit", "_exit", "quick_exit", "strcmp", "strlen", "isnan", "isinf"}
)
_RULES: dict[str, _Rule] = {
    **dict.fromkeys(maths.NAMES, ((1, 2), _calculate)),
    **dict.fromkeys(("min", "max"), ((1, 2), _extreme)),
    **{f"numeric_limits::{which}": ((0,), _limit) for which in ("min", "max", "lowest", "epsilon")},
    **dict.fromkeys(("make_pair", "make_tuple", "tie", "pair", "tuple"), (_ANY, _make_tuple)),
    **dict.fromkeys(("move", "forward"), ((1,), _move)),
    "as_const": ((1,), lambda call: call.m.run.each(call.arguments[0], _as_const)),
    **dict.fromkeys(
        ("abort", "exit", "_Exit", "_exit", "quick_exit", "terminate", "__builtin_trap", "__builtin_unreachable"),
        ((0, 1), _abort),
    ),
    **dict.fromkeys(("size", "empty", "begin", "end", "data"), ((1,), _as_method)),
    **dict.fromkeys(("multiplies", "plus"), ((0, 2), _operator_object)),
    **dict.fromkeys(("to_string", "strlen", "isnan", "isinf"), ((1,), lambda call: call.unread(()))),
    "clamp": ((3,), _extreme),
    "get": ((1,), _get),
    "swap": ((2,), _swap),
    **dict.fromkeys(("assert", "__builtin_assume"), ((1,), _assert)),
    "strcmp": ((2,), _compare_strings),
    "accumulate": ((3, 4), _accumulate),
    "fill": ((3,), _fill),
    # For shipped stubs: whether a variable has no value on any path.
    "__builtin_is_unset": ((1,), _is_unset),
    **dict.fromkeys(
        ("__builtin_expect", "__builtin_expect_with_probability"),
        ((2, 3), lambda call: load(call.m, call.arguments[0], call.site)),
    ),
}
