"""Model `dataclasses`, `collections`, `functools`, `copy` and similar standard modules."""

from __future__ import annotations

from copy import copy as shallow_copy
from dataclasses import replace
from functools import partial

from checker.readers.code.executor import TICK
from checker.readers.code.python.attributes import set_plainly, sketch
from checker.readers.code.python.comparisons import ORDERINGS, equal, truth, unequal
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.kinds import is_instance
from checker.readers.code.python.library.iterables import BUILTINS, make_dict
from checker.readers.code.python.library.registry import Library, native, pure
from checker.readers.code.python.lookup import call_special, class_of, lookup, written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import DictKey, new_dict
from checker.readers.code.python.records import FieldOptions, field_values, fields_of, make_dataclass, make_named_tuple
from checker.readers.code.python.values import (
    NOT_IMPLEMENTED,
    OBJECT,
    Arguments,
    Class,
    Descriptor,
    Dict,
    Field,
    Function,
    Instance,
    Items,
    List,
    Native,
    Set,
    boolean,
    scalar,
    text_of,
)
from checker.readers.code.values import NOTHING, REST, UNSET, Bundle, Choice, Marker, Opaque, Primitive, Record, Value
from checker.terms.expr import Op, negate

DATACLASSES, COLLECTIONS, FUNCTOOLS, COPY, TYPES = Library(), Library(), Library(), Library(), Library()

IDENTITY = native("identity", lambda py, value, /: value)
NAMESPACE = Class("SimpleNamespace", [OBJECT])


@DATACLASSES.add("dataclass")
def _dataclass(py: Machine, cls: Value | None = None, /, **options: Value) -> Value:
    return make_dataclass(options, py, cls) if cls else native("dataclass", partial(make_dataclass, options))


DATACLASSES.add("field")(lambda py, **settings: FieldOptions(settings))


@DATACLASSES.add("replace")
def _replace(py: Machine, record: Value, /, **changes: Value) -> Value:
    if not isinstance(record, Instance) or record.sketch or not fields_of(record.cls):
        return py.unread(record, *changes.values())
    names = [name for name, field in fields_of(record.cls).items() if field.init and name not in changes]
    return py.apply(record.cls, Arguments(keywords={name: py.attribute(record, name) for name in names} | changes))


@DATACLASSES.add("fields")
def _fields(py: Machine, record: Value, /) -> Value:
    cls = record if isinstance(record, Class) else class_of(record)
    if cls is None or not fields_of(cls):
        return py.unread_scalar(record)
    return Items.of(sketch(py, {"name": scalar(name)}) for name, field in fields_of(cls).items() if field.stored)


def _copy(py: Machine, value: Value, done: dict[Value, Value] | None, as_dicts: bool = False) -> Value:
    """`done` has the copies made so far, or is None for a shallow copy. `as_dicts` turns dataclasses into dicts."""

    def inner(part: Value) -> Value:
        return part if done is None else _copy(py, part, done, as_dicts)

    def copy(one: Value) -> Value:
        py.run.step(TICK)
        if isinstance(one, Items):
            return replace(one, entries=tuple((present, inner(item)) for present, item in one.entries))
        if isinstance(one, Opaque):
            return py.unread(one) if done is None else py.on_symbols("deepcopy", one) or py.unread_scalar(one)
        if as_dicts and isinstance(one, Instance) and fields_of(one.cls):
            return new_dict(py, [(scalar(name), inner(it)) for name, it in field_values(py, one, one.cls).items()])
        if not isinstance(one, (List, Dict, Set, Instance)) or (isinstance(one, Instance) and one.cls.members):
            return (
                one
                if isinstance(one, (Primitive, Marker, DictKey, Function, Class, Native, Instance))
                else py.unread(one)
            )
        if any(written_method(py, one, hook) for hook in _COPY_HOOKS):
            return py.call(Opaque(py.why()), one)
        if done and one in done:
            return done[one]
        made = py.run.create(shallow_copy(one))
        made.initial, made.keys = {}, {}
        if done is not None and not as_dicts:
            done[one] = made
        for key in (*one.initial, *one.keys):
            held = py.run.read(one, key)
            py.run.write(made, key, held if key is REST else inner(held))
        return made

    if done is not None and isinstance(value, Choice) and any(isinstance(it, Record) for it in value.parts()):
        # A copy that only some paths make could not be shared with the others.
        return py.unread_scalar(value) if any(it in done for it in value.parts()) else py.run.each(value, copy)
    return py.run.each(value, copy)


_COPY_HOOKS = ("__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")

COPY.add("copy")(lambda py, value, /: _copy(py, value, None))
COPY.add("deepcopy")(lambda py, value, /: _copy(py, value, {}))
DATACLASSES.add("asdict")(lambda py, record, /: _copy(py, record, {}, as_dicts=True))
DATACLASSES.add_pure("astuple is_dataclass")


@COLLECTIONS.add("namedtuple")
def _namedtuple(py: Machine, typename: Value, field_names: Value, *, defaults: Value | None = None) -> Value:
    listed, values = collect(py, field_names), collect(py, defaults or Items())
    text = text_of(field_names)
    names = text.replace(",", " ").split() if text else [text_of(name) or "" for name in listed.parts()]
    if not (all(names) and isinstance(values, Items) and values.dense and (text or getattr(listed, "dense", False))):
        return py.unread(listed, values)
    given = dict(zip(reversed(names), reversed(values.parts()), strict=False))
    cls = py.run.create(Class(text_of(typename) or "tuple", [OBJECT]))
    return make_named_tuple(py, cls, [Field(name, given.get(name)) for name in names])


@COLLECTIONS.add("defaultdict")
def _defaultdict(py: Machine, factory: Value = NOTHING, /, *sources: Value, **named: Value) -> Value:
    made = py.apply(BUILTINS["dict"], Arguments(list(sources), named))
    if isinstance(made, Dict):
        made.factory = factory
    return made


COLLECTIONS["OrderedDict"] = native("OrderedDict", make_dict)


def _fill_namespace(py: Machine, namespace: Value, /, **attributes: Value) -> None:
    for name, value in attributes.items():
        set_plainly(py, namespace, name, value)


NAMESPACE.initial["__init__"] = replace(native("__init__", _fill_namespace), binds=True)
NAMESPACE.initial["__eq__"] = replace(pure("__eq__"), binds=True)
TYPES["SimpleNamespace"] = NAMESPACE
TYPES["MappingProxyType"] = IDENTITY

SUPPRESS = Class("suppress", [OBJECT])
for _name, _method in (
    ("__init__", lambda py, manager, *kinds: py.run.write(manager, "kinds", Items.of(kinds))),
    ("__enter__", lambda py, manager: NOTHING),
    (
        "__exit__",
        lambda py, manager, kind, error, trace: boolean(is_instance(py, error, py.run.read(manager, "kinds"))),
    ),
):
    SUPPRESS.initial[_name] = replace(native(_name, _method), binds=True)


def module_registry(py: Machine, project: Bundle) -> Instance:
    """`sys.modules`, whose items may be any of the project's modules."""
    cls = Class("dict", [OBJECT])
    for name in ("__getitem__", "__setitem__", "__contains__", "get"):
        cls.initial[name] = Native(name, lambda py, arguments: Opaque(py.why(), (project,)))
    registry = Instance(cls)
    registry.initial[REST] = py.outside()
    return registry


@FUNCTOOLS.add("total_ordering")
def _total_ordering(py: Machine, cls: Value, /) -> Value:
    written = [op for op, name in ORDERINGS.items() if isinstance(cls, Class) and lookup(py, cls, name) is not UNSET]
    if not isinstance(cls, Class) or not written:
        return py.unread(cls)
    for op, name in ORDERINGS.items():
        if op not in written:
            py.run.write(cls, name, replace(native(name, partial(_derived_order, written[0], op)), binds=True))
    return cls


def _derived_order(root: Op, op: Op, py: Machine, left: Value, right: Value, /) -> Value:
    def derive(answer: Value) -> Value:
        if answer is NOT_IMPLEMENTED:
            return answer
        same_side = (root in (Op.LT, Op.LE)) == (op in (Op.LT, Op.LE))
        holds = truth(py, answer) if same_side else negate(truth(py, answer))
        takes_equal, wants_equal = (root in (Op.LE, Op.GE)) == same_side, op in (Op.LE, Op.GE)
        if takes_equal == wants_equal:
            return boolean(holds)
        if wants_equal:
            return boolean(py.one_of(holds, lambda: equal(py, left, right)))
        return boolean(py.both(holds, lambda: unequal(py, left, right, py.at)))

    return py.run.each(call_special(py, left, ORDERINGS[root], right), derive)


FUNCTOOLS.add("wraps")(lambda py, wrapped, /: IDENTITY)
FUNCTOOLS.add("cached_property")(lambda py, function, /: Descriptor("cached_property", function))


@FUNCTOOLS.add("partial", spread=False)
def _partial(py: Machine, function: Value, /, *first: Value, **named: Value) -> Value:
    def action(py: Machine, arguments: Arguments) -> Value:
        return py.apply(function, replace(arguments.after(*first), keywords=named | arguments.keywords))

    return Native("partial", action, holds=(function, *first, *named.values()))
