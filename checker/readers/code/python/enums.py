"""Model `enum` classes. Each member is an immutable instance."""

from __future__ import annotations

from checker.design.claims import Unread
from checker.readers.code.python.comparisons import equal, identical
from checker.readers.code.python.lookup import lookup, written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import new_dict
from checker.readers.code.python.sequences import select
from checker.readers.code.python.values import (
    OBJECT,
    Arguments,
    Class,
    Descriptor,
    Function,
    Instance,
    Items,
    integer_of,
    scalar,
)
from checker.readers.code.values import NOTHING, UNSET, Marker, Opaque, Primitive, Value
from checker.terms.domain import BOOLEANS
from checker.terms.expr import FALSE, TRUE, Expr, Op, any_of, apply

AUTO = Marker("auto")


def _base(name: str, *ancestors: Class) -> Class:
    cls = Class(name, [*ancestors, OBJECT])
    cls.members, cls.frozen = {}, True
    return cls


ENUM = _base("Enum")
INT_ENUM = _base("IntEnum", ENUM)
STR_ENUM = _base("StrEnum", ENUM)
FLAG = _base("Flag", ENUM)


def make_members(py: Machine, cls: Class, mixes_in: bool) -> Value:
    """Turn the class's attributes into members."""
    members: dict[str, Instance] = {}
    cls.members, cls.mutable = members, False
    cls.mixes_in = mixes_in or any(base.mixes_in or base in (INT_ENUM, STR_ENUM) for base in cls.known)
    unread = Opaque(Unread(py.at, f"the members of `{cls.name}` cannot be read"))
    if FLAG in cls.known or any(
        name in base.keys for base in cls.known for name in ("_generate_next_value_", "_ignore_")
    ):
        return unread
    last = 0
    for name in [key for key in cls.keys if isinstance(key, str) and not _is_reserved(cls, key)]:
        value = py.run.read(cls, name)
        if isinstance(value, (Function, Descriptor)) or value is UNSET:
            continue
        if value is AUTO:
            value = scalar(name.lower() if STR_ENUM in cls.known else last + 1, py.at)
        last = max(last, integer_of(value) or 0)
        aliases = {py.run.decide(equal(py, py.run.read(it, "_value_"), value)): it for it in members.values()}
        if aliases.keys() - {TRUE, FALSE} or isinstance(value, Opaque) or AUTO in value.parts():
            return unread
        members[name] = aliases.get(TRUE) or _member(py, cls, name, value)
        py.run.write(cls, name, members[name])
    py.run.write(cls, "__members__", new_dict(py, ((scalar(name), member) for name, member in members.items())))
    return cls


def _is_reserved(cls: Class, name: str) -> bool:
    return name.startswith(f"_{cls.name}__") or (name.startswith("_") and name.endswith("_"))


def _member(py: Machine, cls: Class, name: str, value: Value) -> Instance:
    member = py.run.create(Instance(cls))
    member.plain = value if cls.mixes_in and isinstance(value, Primitive) else None
    for key, part in (("name", scalar(name, py.at)), ("value", value)):
        py.run.write(member, key, part)
        py.run.write(member, f"_{key}_", part)
    if initializer := written_method(py, member, "__init__"):
        py.call(initializer, *(value.parts() if isinstance(value, Items) else [value]))
    return member


def member_with_value(py: Machine, cls: Class, arguments: Arguments) -> Value:
    """Look up a member, as `Enum(value)` does."""
    if not cls.members or len(arguments.values) != 1 or arguments.rest:
        return py.unread(*arguments.values)

    def invalid(value: Value) -> Value:
        hook = lookup(py, cls, "_missing_")
        found = NOTHING if hook is UNSET else py.call(py.attribute(cls, "_missing_"), value)
        reason = f"raises ValueError, as `{cls.name}` has no such value"
        py.throw("ValueError", reason, identical(py, found, NOTHING))
        return found

    def find(value: Value) -> Value:
        if isinstance(value, Opaque):
            return py.on_symbols("member", cls, value) or py.unread(value)
        tests = [(_has_value(py, member, value), member) for member in (cls.members or {}).values()]
        return py.run.fork(any_of(*(test for test, _ in tests)), lambda: select(py, tests), lambda: invalid(value))

    return py.run.each(arguments.values[0], find)


def _has_value(py: Machine, member: Instance, value: Value) -> Expr:
    if isinstance(value, Instance) and value.cls is member.cls:
        return TRUE if value is member else FALSE
    return py.run.decide(equal(py, py.run.read(member, "_value_"), value))


def as_term(py: Machine, member: Instance) -> Value:
    """A member as a result of the entry, which equals both its value and its name."""
    name, value = py.run.read(member, "_name_"), py.run.read(member, "_value_")
    if not isinstance(name, Primitive):
        return member
    if not isinstance(value, Primitive):
        return name
    is_fraction = value.domain not in (None, BOOLEANS) and integer_of(value) is None
    return value if is_fraction else Primitive(apply(Op.ENUM, value.expr, name.expr, at=name.expr.at))
