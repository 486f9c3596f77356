"""Turn Python's truth tests and comparisons (`is`, `==`, `<`, `in` and the rest) into conditions on the inputs."""

from __future__ import annotations

import operator
from functools import partial

from checker.readers.code.python.lookup import call_special, class_of
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.sequences import length, packed, range_length, select, sequence_content
from checker.readers.code.python.strings import concretely
from checker.readers.code.python.tallies import tallied_length
from checker.readers.code.python.type_errors import refuse_types
from checker.readers.code.python.values import (
    BOOL,
    CONTENT,
    NOT_IMPLEMENTED,
    Bound,
    Class,
    Dict,
    DictView,
    Infinity,
    Instance,
    Items,
    List,
    Maker,
    PyNumber,
    Range,
    Set,
    Text,
    boolean,
    text_of,
    unboxed,
)
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Value
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, literal, negate
from checker.terms.floats import SINGLE
from checker.terms.location import Location
from checker.terms.walk import unwrapped

ORDERINGS = {Op.LT: "__lt__", Op.LE: "__le__", Op.GT: "__gt__", Op.GE: "__ge__"}


def truth(py: Machine, value: Value) -> Expr:
    if isinstance(value, PyNumber):
        return value.expr if value.types == BOOL else _compared(py, Op.NE, value, PyNumber(literal(0)), py.at)
    return py.ask([value], partial(_truth, py))


def _truth(py: Machine, value: Value) -> Expr:
    match value:
        case PyNumber():
            return truth(py, value)
        case Text():
            return apply(Op.NE, value.expr, "", at=py.at)
        case Opaque():
            return py.relation("true", value)
        case List() if count := tallied_length(py, value):
            return apply(Op.GT, count, 0, at=py.at)
        case List() | Set() | Dict():
            return truth(py, py.run.read(value, CONTENT))
        case DictView():
            return truth(py, value.mapping)
        case Range():
            return apply(Op.GT, range_length(value), 0)
    answer = py.or_else(call_special(py, value, "__bool__"), lambda: call_special(py, value, "__len__"))
    if answer is not UNSET:
        return truth(py, answer)
    if isinstance(value, Items):
        return any_of(*(present for present, _ in value.entries))
    return literal(value is not NOTHING) if unboxed(value) is value else truth(py, unboxed(value))


def identical(py: Machine, left: Value, right: Value) -> Expr:
    def question(one: Value, other: Value) -> Expr:
        _note_comparison(py, one, other)
        if isinstance(one, Opaque) or isinstance(other, Opaque):
            return py.relation("is", one, other)
        if (named := _spells_member(py, one, other)) is not None:
            return named
        if isinstance(one, PyNumber) and isinstance(other, PyNumber):
            if one.may_be_numpy or other.may_be_numpy:
                return FALSE if one.makers.isdisjoint(other.makers) else py.unknown_test(one, other)
            if one.types == other.types == BOOL:
                return _equal_terms(py, one, other, py.at)
            if not one.types & other.types:
                return FALSE
        # Whether two equal numbers, strings or tuples are one object is up to the interpreter.
        if type(one) is type(other) and isinstance(one, (Primitive, Items, Infinity, Range, Bound)):
            return py.both(equal(py, one, other), py.unknown_test)
        return literal(one is other)

    return py.ask([left, right], question)


def equal(py: Machine, left: Value, right: Value, at: Location | None = None) -> Expr:
    return py.ask([left, right], lambda one, other: _equal(py, one, other, at or py.at))


def unequal(py: Machine, left: Value, right: Value, at: Location) -> Expr:
    def question(one: Value, other: Value) -> Expr:
        if isinstance(one, Primitive) and type(one) is type(other) and isinstance(other, Primitive):
            _note_comparison(py, one, other)
            return _compared(py, Op.NE, one, other, at)
        answer = overloaded(py, one, other, "__ne__", "__ne__")
        return truth(py, py.or_else(answer, lambda: boolean(negate(equal(py, one, other, at)))))

    return py.ask([left, right], question)


def same_or_equal(py: Machine, left: Value, right: Value) -> Expr:
    """Identity or equality, which is how containers compare their items."""
    return TRUE if left is right and not isinstance(left, Opaque) else equal(py, left, right)


def _note_comparison(py: Machine, left: Value, right: Value) -> None:
    """A summary learns from these that an input may be `None` or a string."""
    for one, other in ((left, right), (right, left)):
        is_literal = isinstance(other, Text) and unwrapped(other.expr).op is Op.LITERAL
        if (is_literal or other is NOTHING) and isinstance(one, Primitive) and unwrapped(one.expr).op is Op.INPUT:
            py.run.compared[unwrapped(one.expr).data.name, text_of(other)] = None


def _equal(py: Machine, left: Value, right: Value, at: Location) -> Expr:
    _note_comparison(py, left, right)
    if isinstance(left, Primitive) and isinstance(right, Primitive):
        return _equal_terms(py, left, right, at)
    if isinstance(left, Opaque) or isinstance(right, Opaque):
        return py.relation("==", left, right)
    if (named := _spells_member(py, left, right)) is not None:
        return named
    answer = overloaded(py, left, right, "__eq__", "__eq__")
    return truth(py, py.or_else(answer, lambda: boolean(_equal_by_content(py, unboxed(left), unboxed(right), at))))


def _equal_terms(py: Machine, left: Primitive, right: Primitive, at: Location) -> Expr:
    return _compared(py, Op.EQ, left, right, at) if type(left) is type(right) else FALSE


def _compared(py: Machine, op: Op, left: Primitive, right: Primitive, at: Location) -> Expr:
    floats = [isinstance(it, PyNumber) and it.rounds for it in (left, right)]
    if any(floats):
        sides = [left.expr, right.expr]
        if any(isinstance(it, PyNumber) and Maker.JAX in it.makers for it in (left, right)):
            sides = [py.run.floats.converted(it, SINGLE, at) for it in sides]
        test = py.run.floats.comparison(op, sides[0], sides[1], at, of_floats=all(floats))
        return py.run.floats.infinities.in_comparison(op, left.expr, right.expr, test)
    return apply(op, left.expr, right.expr, at=at)


def _spells_member(py: Machine, left: Value, right: Value) -> Expr | None:
    """Whether a value of the rule file is an enum's member. None unless one is compared with the other."""
    for member, term in ((left, right), (right, left)):
        is_member = isinstance(member, Instance) and member.cls.members is not None
        if is_member and isinstance(term, (PyNumber, Text)) and term.loose:
            return any_of(*(equal(py, py.attribute(member, part), term) for part in ("_name_", "_value_")))
    return None


def _equal_by_content(py: Machine, left: Value, right: Value, at: Location) -> Expr:
    if isinstance(left, Primitive) and isinstance(right, Primitive):
        return _equal_terms(py, left, right, at)
    if isinstance(left, Infinity) and isinstance(right, Infinity):
        return literal(left.sign == right.sign)
    if left is right:
        return TRUE
    if type(left) is type(right) and (ours := sequence_content(py, left)) and (theirs := sequence_content(py, right)):
        return py.ask([ours, theirs], partial(_equal_items, py))
    if isinstance(left, Dict) and isinstance(right, Dict) and (same := _equal_dicts(py, left, right)):
        return same
    compound = (Dict, Set, DictView, Range, Bound)
    sketched = any(isinstance(it, Instance) and it.sketch for it in (left, right)) and NOTHING not in (left, right)
    return py.unknown_test() if sketched or (isinstance(left, compound) and isinstance(right, compound)) else FALSE


def _equal_dicts(py: Machine, left: Dict, right: Dict) -> Expr | None:
    """None unless both have the same keys for all inputs. An `OrderedDict` would mind their order, too."""
    contents = [py.run.read(it, CONTENT) for it in (left, right)]
    if not all(isinstance(it, Items) and it.dense and getattr(it, "fixed", False) for it in contents):
        return None
    ours, theirs = ([getattr(key, "slot", None) for key in it.parts()] for it in contents)
    if set(ours) != set(theirs):
        return FALSE
    values = (Items.of([py.run.read(it, slot) for slot in ours]) for it in (left, right))
    return _equal_items(py, *values) if ours == theirs else None


def _equal_items(py: Machine, left: Value, right: Value) -> Expr:
    if not (isinstance(left, Items) and isinstance(right, Items)):
        return py.unknown_test(left, right)
    answer = py.run.decide(apply(Op.EQ, length(left), length(right)))
    for (here, one), (_, other) in zip(packed(py, left).entries, packed(py, right).entries, strict=False):
        answer = py.both(answer, partial(py.one_of, negate(here), partial(same_or_equal, py, one, other)))
    return answer


def overloaded(py: Machine, left: Value, right: Value, method: str, reflected: str) -> Value:
    """The result of the operands' own comparison methods. `UNSET` where neither gives one."""
    attempts = [(left, method, right), (right, reflected, left)]
    ours, theirs = class_of(left), class_of(right)
    if ours is None and theirs is None:
        return UNSET
    if theirs and ours is not theirs and ours in theirs.known and (reflected in theirs.keys or reflected[2] != "r"):
        attempts.reverse()

    def attempt(receiver: Value, name: str, operand: Value) -> Value:
        return py.run.each(call_special(py, receiver, name, operand), lambda it: UNSET if it is NOT_IMPLEMENTED else it)

    return py.or_else(attempt(*attempts[0]), lambda: attempt(*attempts[1]))


def ordered(py: Machine, op: Op, left: Value, right: Value, at: Location | None = None) -> Expr:
    return py.ask([left, right], lambda one, other: _ordered(py, op, one, other, at or py.at))


def _ordered(py: Machine, op: Op, left: Value, right: Value, at: Location) -> Expr:
    if isinstance(left, PyNumber) and isinstance(right, PyNumber):
        return _compared(py, op, left, right, at)
    if isinstance(left, Opaque) or isinstance(right, Opaque):
        return py.relation(op.name, left, right)
    if (meant := [_like(py, left, right), _like(py, right, left)]) != [left, right]:
        return ordered(py, op, meant[0], meant[1], at)
    answer = overloaded(py, left, right, ORDERINGS[op], ORDERINGS[op.mirrored])
    return truth(py, py.or_else(answer, lambda: boolean(_ordered_by_content(py, op, left, right, at))))


def as_member(py: Machine, value: Value, enum: Class) -> Value:
    """The enum member that a value from the rule file names, or else the value itself."""
    members = dict.fromkeys((enum.members or {}).values())
    return select(py, [*((equal(py, member, value), member) for member in members), (TRUE, value)])


def _like(py: Machine, value: Value, peer: Value) -> Value:
    """A value of the rule file, as a member of the enum to which the peer belongs."""
    if not (isinstance(peer, Instance) and peer.cls.members and isinstance(value, (PyNumber, Text)) and value.loose):
        return value
    if isinstance(value, PyNumber) and isinstance(peer.plain, PyNumber):
        return value
    return py.run.each(as_member(py, value, peer.cls), lambda it: py.unread() if it is value else it)


def _ordered_by_content(py: Machine, op: Op, left: Value, right: Value, at: Location) -> Expr:
    left, right = unboxed(left), unboxed(right)
    if isinstance(left, PyNumber) and isinstance(right, PyNumber):
        return _compared(py, op, left, right, at)
    if isinstance(left, (PyNumber, Infinity)) and isinstance(right, (PyNumber, Infinity)):
        return py.run.decide(apply(op, *(it.sign if isinstance(it, Infinity) else 0 for it in (left, right))))
    if isinstance(left, Text) and isinstance(right, Text):
        return truth(py, concretely(py, getattr(str, ORDERINGS[op]), left, right))
    if NOTHING in (left, right):
        py.fail("TypeError", "compares with None")
    if type(left) is type(right) and (ours := sequence_content(py, left)) and (theirs := sequence_content(py, right)):
        return py.ask([ours, theirs], lambda one, other: _lexicographic(py, op, one, other, 0))
    refuse_types(py, getattr(operator, ORDERINGS[op]), left, right)
    stands_in = any(getattr(it, "sketch", False) or getattr(it, "loose", False) for it in (left, right))
    if not stands_in and (unordered := next((it for it in (left, right) if isinstance(it, Instance)), None)):
        py.fail("TypeError", f"compares a `{unordered.cls.name}`, which has no order")
    return py.unknown_test()


def _lexicographic(py: Machine, op: Op, left: Value, right: Value, place: int) -> Expr:
    if not (isinstance(left, Items) and isinstance(right, Items) and left.dense and right.dense):
        return py.unknown_test(left, right)
    if place >= min(len(left.entries), len(right.entries)):
        return py.run.decide(apply(op, len(left.entries), len(right.entries)))
    one, other = left.entries[place][1], right.entries[place][1]
    tied = same_or_equal(py, one, other)
    later = py.both(tied, lambda: _lexicographic(py, op, left, right, place + 1))
    return any_of(later, py.both(negate(tied), lambda: ordered(py, op, one, other)))


def among(py: Machine, value: Value, items: Items) -> Expr:
    py.run.step(len(items.entries) // 4)
    tests = (all_of(present, py.run.decide(same_or_equal(py, item, value))) for present, item in items.entries)
    return any_of(*tests)
