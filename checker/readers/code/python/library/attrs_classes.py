"""Model attrs classes, in both spellings: `attrs.define` with `field`, and `attr.s` with `attr.ib`.

Converters and validators are called as attrs calls them. A class with a setting that is not modelled is unread.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.python.attributes import set_plainly, sketch
from checker.readers.code.python.comparisons import ORDERINGS, ordered
from checker.readers.code.python.iteration import contains
from checker.readers.code.python.kinds import is_instance
from checker.readers.code.python.library.registry import Library, native, pure
from checker.readers.code.python.library.standard import DATACLASSES
from checker.readers.code.python.lookup import lookup, written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.parameters import bind_arguments
from checker.readers.code.python.records import annotated, compare_fields, field_values, fields_of, flag
from checker.readers.code.python.values import (
    OBJECT,
    Arguments,
    Class,
    Field,
    Function,
    Instance,
    Items,
    List,
    Native,
    Set,
    Signature,
    scalar,
    text_of,
)
from checker.readers.code.values import NOTHING, UNSET, Marker, Opaque, Value, options
from checker.terms.expr import Expr, Op, negate

ATTRS, VALIDATORS = Library(), Library()

_ATTRIBUTE = Class("Attribute", [OBJECT])  # what `field(...)` returns
_LEFT_OUT = Marker("left out")
_FIELD_SETTINGS = {"default", "factory", "converter", "validator", "init", "kw_only", "eq", "alias"}
_FIELD_REMARKS = {"repr", "type", "metadata", "hash"}
_CLASS_REMARKS = {"repr", "str", "hash", "unsafe_hash", "cache_hash", "weakref_slot", "match_args"}
_CLASSIC = {"auto_attribs": False, "frozen": False, "slots": False, "kw_only": False, "eq": True, "order": True}
_MODERN = _CLASSIC | {"slots": True, "order": False}


@dataclass(frozen=True, eq=False)
class _Factory(Value):
    function: Value
    takes_self: bool = False


@dataclass(frozen=True)
class _AttrsField(Field):
    """`alias` is the name of its parameter, which for `_size` is `size`."""

    alias: str = ""
    converter: Value = NOTHING
    validator: Value = NOTHING


@ATTRS.add("field", "ib", "attrib", spread=False)
def _field(py: Machine, default: Value | None = None, **settings: Value) -> Value:
    made = py.run.create(Instance(_ATTRIBUTE))
    for name, value in (settings | ({"default": default} if default else {})).items():
        py.run.write(made, f"<{name}>", value)
    return made


@ATTRS.add("Factory")
def _factory(py: Machine, factory: Value, takes_self: Value = NOTHING) -> Value:
    is_method = flag(py, {"": takes_self}, "", False)
    return py.unread(factory) if is_method is None else _Factory(factory, is_method)


def _add_default(py: Machine, attribute: Instance, method: Value, /) -> Value:
    py.run.write(attribute, "<default>", _Factory(method, takes_self=True))
    return method


def _add_validator(py: Machine, attribute: Instance, method: Value, /) -> Value:
    earlier = py.run.read(attribute, "<validator>")
    py.run.write(attribute, "<validator>", method if earlier is UNSET else Items.of([earlier, method]))
    return method


for _name, _method in (("default", _add_default), ("validator", _add_validator)):
    _ATTRIBUTE.initial[_name] = replace(native(_name, _method), binds=True)


def _decorator(
    defaults: dict[str, bool], is_modern: bool, py: Machine, cls: Value | None = None, /, **options: Value
) -> Value:
    def decorate(py: Machine, cls: Value, /) -> Value:
        flags = {name: flag(py, options, name, default) for name, default in defaults.items()}
        if not (isinstance(cls, Class) and cls.node):
            return py.unread(cls)
        odd = [name for name in options if flags.get(name) is None and name not in _CLASS_REMARKS]
        if is_modern and "auto_attribs" not in options:
            flags["auto_attribs"] = {*_declared(py, cls)} <= {name for name, _ in annotated(cls)}
        parents = [it for it in cls.known[1:] if it.fields]
        if not is_modern and any(it not in parents[0].known for it in parents):
            odd.append("the order of the bases")  # `attr.s` does not take their fields in Python's order.
        if not odd and not (odd := _collect(py, cls, bool(flags["auto_attribs"]), bool(flags["kw_only"]))):
            return _complete(py, cls, {name for name, is_on in flags.items() if is_on}, is_modern)
        return Opaque(
            Unread(py.at, f"`{odd[0]}` of the attrs class `{cls.name}` cannot be read"), (cls,), havocked=True
        )

    return decorate(py, cls) if cls else native("attrs", decorate)


ATTRS.add("s", "attrs", "attributes")(partial(_decorator, _CLASSIC, False))
ATTRS.add("dataclass")(partial(_decorator, _CLASSIC | {"auto_attribs": True}, False))
ATTRS.add("define", "mutable")(partial(_decorator, _MODERN, True))
ATTRS.add("frozen")(partial(_decorator, _MODERN | {"frozen": True}, True))


def _declared(py: Machine, cls: Class) -> dict[str, Instance]:
    held = {key: py.run.read(cls, key) for key in cls.keys if isinstance(key, str)}
    return {name: it for name, it in held.items() if isinstance(it, Instance) and it.cls is _ATTRIBUTE}


def _collect(py: Machine, cls: Class, by_annotation: bool, keyword_only: bool) -> list[str]:
    """Set the class's fields. Returns the settings that are not modelled."""
    declared = _declared(py, cls)
    names = [name for name, kind in annotated(cls) if kind != "ClassVar"] if by_annotation else list(declared)
    inherited = (it for base in reversed(cls.known[1:]) for it in (base.fields or {}).values())
    fields: dict[str, Field] = {it.name: it for it in inherited if isinstance(it, _AttrsField) and it.name not in names}
    # An unread value in the body may be a field that a helper made.
    odd = [str(key) for key in cls.keys if isinstance(py.run.read(cls, key), Opaque) and key not in names]
    for name in names:
        written = py.run.read(cls, name)
        settings = {} if written is UNSET else {"default": written}
        if name in declared:
            settings = {str(key).strip("<>"): py.run.read(declared[name], key) for key in declared[name].keys}
        switches = [flag(py, settings, *it) for it in (("init", True), ("kw_only", keyword_only), ("eq", True))]
        alias = text_of(settings["alias"]) if "alias" in settings else name.lstrip("_")
        odd += sorted(settings.keys() - _FIELD_SETTINGS - _FIELD_REMARKS)
        odd += ["eq"] if isinstance(settings.get("eq"), (Function, Native, Class)) else []
        odd += [name] if None in (*switches, alias) or isinstance(written, Opaque) else []
        default = _Factory(settings["factory"]) if "factory" in settings else settings.get("default")
        init, is_named, compare = map(bool, switches)
        checks = settings.get("converter", NOTHING), settings.get("validator", NOTHING)
        fields[name] = _AttrsField(name, default, None, init, is_named, compare, True, alias or "", *checks)
        py.run.write(cls, name, UNSET)
    cls.fields = fields
    return odd


def _complete(py: Machine, cls: Class, flags: set[str], is_modern: bool) -> Value:
    cls.frozen = "frozen" in flags or any(base.frozen for base in cls.known)
    methods = {
        "__attrs_init__" if is_modern and "__init__" in cls.keys else "__init__": Native(
            "__init__", partial(_initialize, cls)
        )
    }
    comparisons = {Op.EQ: "__eq__", **(ORDERINGS if "order" in flags else {})} if "eq" in flags else {}
    methods |= {
        name: native(name, partial(compare_fields, cls, op))
        for op, name in comparisons.items()
        if not (is_modern and name in cls.keys)
    }
    if is_modern and not cls.frozen and "__setattr__" not in cls.keys:
        methods["__setattr__"] = native("__setattr__", partial(_assign, cls))
    elif isinstance(lookup(py, cls, "__setattr__"), Native) and not cls.frozen:
        methods["__setattr__"] = native("__setattr__", partial(_assign, OBJECT))  # A base's converters stop here.
    if cls.frozen:
        methods["__setattr__"] = native("__setattr__", _refuse_assignment)
    if cls.frozen and "__hash__" not in cls.keys:
        methods["__hash__"] = pure("__hash__")
    for name, method in methods.items():
        py.run.write(cls, name, replace(method, binds=True))
    if "slots" in flags:
        py.run.write(cls, "__slots__", Items.of(map(scalar, cls.fields or ())))
    return cls


def _refuse_assignment(py: Machine, instance: Value, key: Value, value: Value, /) -> None:
    """Unlike a frozen dataclass, it also refuses a new attribute of a plain subclass."""
    py.fail("AttributeError", f"assigns `{text_of(key)}` of a frozen object")


def _fields(cls: Class) -> list[_AttrsField]:
    return [it for it in fields_of(cls).values() if isinstance(it, _AttrsField)]


def _initialize(cls: Class, py: Machine, arguments: Arguments) -> Value:
    parameters = [it for it in _fields(cls) if it.init]
    signature = Signature(
        cls.name,
        ("<self>", *(it.alias for it in parameters if not it.keyword_only)),
        tuple(it.alias for it in parameters if it.keyword_only),
        {it.alias: _LEFT_OUT for it in parameters if it.default},
    )
    bound = bind_arguments(py, signature, arguments)
    instance = bound["<self>"]
    if hook := written_method(py, instance, "__attrs_pre_init__"):
        py.apply(hook, Arguments(rest=py.unread(*bound.values())))
    assigned = [it for it in _fields(cls) if it.init or it.default]
    for field in assigned:
        value = bound[field.alias] if field.init else _LEFT_OUT
        if value is _LEFT_OUT:
            value = field.default or NOTHING
            if isinstance(value, _Factory):
                value = py.call(value.function, *[instance] * value.takes_self)
        set_plainly(py, instance, field.name, _converted(py, field, value))
    for field in assigned:
        _validate(py, field.validator, instance, field.name, py.attribute(instance, field.name))
    if hook := written_method(py, instance, "__attrs_post_init__"):
        py.call(hook)
    return NOTHING


def _converted(py: Machine, field: _AttrsField, value: Value) -> Value:
    held = [value]
    _for_each(py, field.converter, lambda converter: held.append(py.call(converter, held[-1])))
    return held[-1]


def _validate(py: Machine, validator: Value, instance: Value, name: str, value: Value) -> None:
    _for_each(py, validator, lambda one: py.call(one, instance, sketch(py, {"name": scalar(name)}), value))


def _for_each(py: Machine, functions: Value, action: Callable[[Value], object]) -> None:
    """For a setting that is None, a function, or a list of those."""
    listed = py.call(py.builtins.initial["tuple"], functions) if isinstance(functions, List) else functions
    if isinstance(listed, Items) and listed.dense:
        for part in listed.parts():
            _for_each(py, part, action)
    elif listed is not NOTHING:
        action(listed)


def _assign(cls: Class, py: Machine, instance: Value, key: Value, value: Value, /) -> None:
    for field in _fields(cls):
        if field.name == text_of(key):
            value = _converted(py, field, value)
            _validate(py, field.validator, instance, field.name, value)
    py.call(OBJECT.initial["__setattr__"], instance, key, value)


@ATTRS.add("evolve")
def _evolve(py: Machine, record: Value, /, **changes: Value) -> Value:
    if not isinstance(record, Instance) or record.sketch or not _fields(record.cls):
        return py.unread(record, *changes.values())
    kept = {
        it.alias: py.attribute(record, it.name) for it in _fields(record.cls) if it.init and it.alias not in changes
    }
    return py.apply(record.cls, Arguments(keywords=kept | changes))


@ATTRS.add("asdict")
def _as_dict(py: Machine, record: Value, /) -> Value:
    """The two spellings differ in whether a tuple or a set becomes a list."""
    held = field_values(py, record, record.cls).values() if isinstance(record, Instance) else ()
    if any(isinstance(one, (Items, Set)) for it in held for _, one in options(it)):
        return py.unread_scalar(record)
    return py.call(DATACLASSES["asdict"], record)


def _requiring(error: str, test: Callable[[Machine, Value, Value], Expr], py: Machine, operand: Value, /) -> Value:
    def validate(py: Machine, instance: Value, attribute: Value, value: Value, /) -> None:
        name = text_of(py.attribute(attribute, "name"))
        py.throw(error, f"raises {error}, as a validator refuses `{name}`", negate(test(py, value, operand)))

    return native("validator", validate)


for _op in ORDERINGS:
    VALIDATORS.add(_op.name.lower())(
        partial(_requiring, "ValueError", partial(lambda op, py, *pair: ordered(py, op, *pair), _op))
    )
VALIDATORS.add("instance_of")(partial(_requiring, "TypeError", is_instance))
VALIDATORS.add("in_")(partial(_requiring, "ValueError", lambda py, value, allowed: contains(py, allowed, value)))
VALIDATORS.add("and_")(lambda py, *validators: Items.of(validators))


@VALIDATORS.add("optional")
def _optional(py: Machine, validator: Value, /) -> Value:
    def validate(py: Machine, instance: Value, attribute: Value, value: Value, /) -> None:
        if value is not NOTHING:
            _for_each(py, validator, lambda one: py.call(one, instance, attribute, value))

    return native("optional", validate, spread=True)
