"""Evaluate a name, or a member of an object, to the value or place that it stands for."""

from __future__ import annotations

from typing import Any

from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import resolve, undeclared
from checker.readers.code.cpp.running.access import field_of, part_of_unread, undeclared_field
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import InStub
from checker.readers.code.cpp.types import UNTYPED, Class, UnknownType
from checker.readers.code.cpp.values import Num, Place, type_of
from checker.readers.code.values import UNSET, Choice, Opaque, Value
from checker.terms.expr import Op, named


def named_value(m: Machine, name: Node, meaning: Any) -> Value:
    this = m.context.this
    if isinstance(meaning, Entity):
        return field_of(m, this or Opaque(unread(name, "has no object")), meaning, name)
    if isinstance(meaning, Place):
        return meaning.named_by(name)
    if isinstance(meaning, Num) and meaning.expr.op is Op.NAMED and isinstance(meaning.expr.at, InStub):
        # A shipped stub's constant has no line, so it is placed where it is named.
        return meaning.with_expr(named(meaning.expr.data, meaning.expr.args[0], name.at))
    if isinstance(meaning, Value):
        return m.run.each(meaning, lambda option: load(m, option, name) if option is UNSET else option)
    if meaning is not None:
        return Opaque(unread(name, "is not a value"))
    if isinstance(this, Place) and (*this.path, name.text) in this.storage.extras:
        return undeclared_field(m, this, name.text, name)
    is_undecided = name.text in m.unit.macros.table
    return Opaque(undeclared(m, name), havocked=is_undecided)


def as_object(m: Machine, owner: Value, site: Node) -> Value:
    """A variable of an unknown type may hold an object that `obj` made."""
    if isinstance(owner, Place) and isinstance(owner.type, UnknownType):
        content = m.memory.content(owner)
        return load(m, owner, site) if isinstance(content, Place) else owner
    return owner


def member_value(m: Machine, owner: Value, field: Node, site: Node) -> Value:
    if isinstance(owner, Choice):
        return m.run.each(owner, lambda option: member_value(m, option, field, site))
    owner = as_object(m, owner, site)
    type_ = type_of(owner)
    meaning = resolve(m, field, type_) if isinstance(type_, Class) else None
    if isinstance(meaning, Entity):
        return field_of(m, owner, meaning, site)
    if isinstance(meaning, Opaque):
        return part_of_unread(meaning, UNTYPED, site)
    return meaning if isinstance(meaning, Value) else undeclared_field(m, owner, last_word(field), site)
