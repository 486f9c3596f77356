"""Read, write and delete attributes (`x.name`), following Python's rules for instances, classes and descriptors."""

from __future__ import annotations

from dataclasses import replace

from checker.readers.code.python.class_rules import require_slot
from checker.readers.code.python.library.methods import method_of
from checker.readers.code.python.library.namespaces import view_of
from checker.readers.code.python.library.registry import native
from checker.readers.code.python.lookup import bind, class_of, intercepting_base, lookup, written_method
from checker.readers.code.python.machine import Machine, keep
from checker.readers.code.python.records import fields_of
from checker.readers.code.python.sequences import item_at
from checker.readers.code.python.subscripts import write_through
from checker.readers.code.python.syntax import assigned_attributes, assigns_any_attribute
from checker.readers.code.python.values import (
    EXCEPTIONS,
    OBJECT,
    Class,
    Descriptor,
    Function,
    Instance,
    Items,
    Module,
    Native,
    Outside,
    Super,
    scalar,
)
from checker.readers.code.python.variables import settled
from checker.readers.code.values import NOTHING, REST, UNSET, Opaque, Record, Value, options
from checker.terms.expr import literal


def get_attribute(py: Machine, value: Value, name: str) -> Value:
    return py.run.each(value, lambda one: py.or_else(_find(py, one, name), lambda: _missing(py, one, name)))


def _missing(py: Machine, value: Value, name: str) -> Value:
    if hook := written_method(py, value, "__getattr__"):
        return py.call(hook, scalar(name))
    if isinstance(value, Module) and "__getattr__" in value.keys:
        return py.call(py.run.read(value, "__getattr__"), scalar(name))
    cls = value if isinstance(value, Class) else class_of(value)
    records = [*([value] if isinstance(value, Record) else []), *(cls.known if cls else [])]
    owner = cls.name if cls else getattr(value, "name", "the object")
    known = [*(key for record in records for key in record.keys), *(fields_of(cls) if cls else ())]
    return py.missing("AttributeError", f"`{owner}`", name, known)


def _find(py: Machine, value: Value, name: str) -> Value:
    match value:
        case Opaque():
            return py.part_of(value)
        case Instance() if name == "__class__" and not value.sketch:
            return value.cls
        case Instance() | Module() if name == "__dict__":
            return view_of(py, value)
        case Instance():
            return _of_instance(py, value, name)
        case Items(cls=Class() as cls) if name in (cls.fields or ()):
            return item_at(py, value, literal(list(cls.fields or ()).index(name)))
        case Items(cls=Class() as cls):
            return py.or_else(_bound(py, lookup(py, cls, name), value, cls), lambda: method_of(py, value, name))
        case Class() if name in ("__name__", "__qualname__"):
            return scalar(value.name)
        case Class():
            found = _bound(py, lookup(py, value, name), None, value)
            return py.or_else(found, lambda: _unless_built_in(py, value, name))
        case Module():
            return py.run.each(settled(py, py.cell(value, name)), lambda it: _of_module(py, value, name, it))
        case Super():
            return _of_super(py, value, name)
        case Function():
            own = py.or_else(py.run.read(value, name), lambda: _unless_built_in(py, value, name))
            return scalar(value.signature.name) if name == "__name__" and name not in value.keys else own
        case Descriptor(kind="property") if name in ("setter", "fget"):
            with_setter = native("setter", lambda py, setter: Descriptor("property", value.function, setter))
            return value.function if name == "fget" else with_setter
        case Descriptor(kind="cached_property") if name == "func":
            return value.function
    if value is NOTHING and not name.startswith("__"):
        py.fail("AttributeError", f"reads `{name}` of None")
    return method_of(py, value, name)


def _of_module(py: Machine, module: Module, name: str, found: Value) -> Value:
    if found is UNSET:
        return _unless_built_in(py, module, name)
    return py.part_of(found) if isinstance(found, Outside) else found


def _unless_built_in(py: Machine, value: Value, name: str) -> Value:
    """Handle a missing attribute. One that every object has, such as `__dict__`, exists but is unread."""
    is_exception = isinstance(value, Instance) and EXCEPTIONS["BaseException"] in value.cls.known
    if not name.startswith("__") and name != "mro" and not is_exception:
        return UNSET
    return py.unread_scalar() if name in ("__doc__", "__file__", "__module__") else py.unread(value)


def _bound(py: Machine, found: Value, receiver: Value | None, cls: Class) -> Value:
    return py.run.each(found, lambda one: bind(py, one, receiver, cls))


def _of_super(py: Machine, proxy: Super, name: str) -> Value:
    def find(receiver: Value) -> Value:
        cls = receiver if isinstance(receiver, Class) else class_of(receiver)
        if cls is None or proxy.after not in cls.known:
            return py.unread(receiver)
        found = _bound(py, lookup(py, cls, name, proxy.after), None if receiver is cls else receiver, cls)
        return py.or_else(found, lambda: py.unread(receiver))

    return py.run.each(proxy.receiver, find)


def _is_data_descriptor(py: Machine, found: Value) -> bool:
    return found.kind == "property" if isinstance(found, Descriptor) else bool(written_method(py, found, "__set__"))


def _of_instance(py: Machine, instance: Instance, name: str) -> Value:
    cls = instance.cls

    def inherited(found: Value, rest: Value) -> Value:
        if isinstance(rest, Opaque) and _may_be_own(py, instance, name, found, rest):
            part = py.part_of(rest)
            keep(part, [found])
            return replace(part, receiver=instance) if isinstance(part, Outside) else part
        if isinstance(found, Descriptor) and found.kind == "cached_property":
            py.run.write(instance, name, value := py.call(found.function, instance))
            return value
        if found is UNSET and instance.plain:
            return method_of(py, instance.plain, name)
        return _unless_built_in(py, instance, name) if found is UNSET else bind(py, found, instance, cls)

    def resolve(found: Value) -> Value:
        if _is_data_descriptor(py, found) and not (instance.sketch and name in instance.initial):
            return bind(py, found, instance, cls)
        own = py.run.read(instance, name)
        return py.or_else(own, lambda: py.run.each(py.run.read(instance, REST), lambda rest: inherited(found, rest)))

    return py.run.each(lookup(py, cls, name), resolve)


def _may_be_own(py: Machine, instance: Instance, name: str, found: Value, rest: Opaque) -> bool:
    """Whether an object with unknown attributes may have one that hides what its class has."""
    is_method = isinstance(found, (Function, Native, Descriptor))
    if rest.havocked:
        return not (is_method and rest.why in py.base_constructors)
    if found is UNSET or isinstance(found, Opaque):
        return True
    known = instance.cls.known
    is_field = any(name in (base.fields or ()) for base in known)
    # A base that cannot be read may make fields of class attributes, as pydantic's does. So may `setattr`.
    has_unnamed = len(known) < len(instance.cls.mro) or any(it.node and assigns_any_attribute(it.node) for it in known)
    maybe_field = has_unnamed and not is_method
    return is_field or maybe_field or any(base.node and name in assigned_attributes(base.node) for base in known)


def sketch(py: Machine, attributes: dict[str, Value]) -> Instance:
    """Make the object that `obj(...)` describes. Its other attributes are unknown."""
    made = py.run.create(Instance(OBJECT, sketch=True))
    made.initial.update(attributes.items())
    made.initial[REST] = py.outside("is not set by `obj(...)`")
    return made


def set_attribute(py: Machine, target: Value, name: str, value: Value) -> None:
    """Assign `target.name`. Setting `UNSET` deletes the attribute."""

    def assign(one: Value) -> None:
        if hook := written_method(py, one, "__delattr__" if value is UNSET else "__setattr__"):
            py.call(hook, scalar(name), *([] if value is UNSET else [value]))
        elif one is NOTHING or isinstance(one, Items):
            py.fail("AttributeError", f"assigns `{name}` of something that cannot change")
        elif isinstance(one, Instance) and not one.mutable and (one.cls.frozen or name in fields_of(one.cls)):
            py.fail("AttributeError", f"assigns `{name}` of a frozen dataclass")
        else:
            set_plainly(py, one, name, value)

    py.run.each(target, assign)


def set_plainly(py: Machine, target: Value, name: str, value: Value) -> None:
    """Assign an attribute as `object.__setattr__` does."""

    def assign(instance: Instance, found: Value) -> None:
        if not _is_data_descriptor(py, found):
            require_slot(py, instance, name)
            py.run.write(instance, name, _unless_hidden(py, instance, name, found, value))
        elif value is UNSET:
            write_through(py, instance, value)
        elif not isinstance(found, Descriptor):
            py.call(py.attribute(found, "__set__"), instance, value)
        elif found.setter is NOTHING:
            py.fail("AttributeError", f"assigns the property `{name}`, which has no setter")
        else:
            py.call(found.setter, instance, value)

    if name in ("__class__", "__dict__", "__bases__", "__code__", "__defaults__", "__kwdefaults__"):
        if isinstance(target, Function):
            py.run.write(target, REST, py.unread())
        write_through(py, both := py.unread(target, value), value)
        if name == "__dict__":
            py.shared_dicts[target] = both
    elif isinstance(target, Instance):
        py.run.each(lookup(py, target.cls, name), lambda found: assign(target, found))
    elif isinstance(target, (Class, Module, Function)):
        py.run.write(target, name, value)
    else:
        write_through(py, target, value)


def _unless_hidden(py: Machine, instance: Instance, name: str, found: Value, value: Value) -> Value:
    """An unknown base decides what is stored, and so does a descriptor, which an unreadable call may have made."""
    if shared := py.shared_dicts.get(instance):
        write_through(py, shared, value)
        return replace(shared, havocked=True)
    if base := intercepting_base(py, instance.cls):
        return replace(py.unread(value), why=base.why, havocked=True)
    declared = any(name in base.keys and name not in (base.fields or ()) for base in instance.cls.known)
    made = any(isinstance(it, Opaque) and not isinstance(it, Outside) for _, it in options(found))
    return py.unread(found, value) if declared and made else value
