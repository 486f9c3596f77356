"""Model dataclasses and named tuples: their fields, and the methods that Python generates for them."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from checker.readers.code.python.comparisons import ORDERINGS, equal, ordered, truth
from checker.readers.code.python.library.registry import native, pure
from checker.readers.code.python.lookup import written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import new_dict
from checker.readers.code.python.parameters import bind_arguments
from checker.readers.code.python.syntax import dotted_name, spelling
from checker.readers.code.python.values import (
    NOT_IMPLEMENTED,
    OBJECT,
    Arguments,
    Class,
    Dict,
    Field,
    Instance,
    Items,
    List,
    Native,
    Set,
    Signature,
    boolean,
    scalar,
)
from checker.readers.code.values import NOTHING, UNSET, Marker, Value
from checker.terms.expr import FALSE, TRUE, Op

NAMED_TUPLE = Class("NamedTuple", [OBJECT])
NAMED_TUPLE.is_tuple = True
TYPED_DICT = Class("TypedDict", [OBJECT])

_FROM_FACTORY = Marker("from factory")


@dataclass(frozen=True, eq=False)
class FieldOptions(Value):
    """What `field(...)` returns."""

    settings: dict[str, Value]


def annotated(cls: Class) -> list[tuple[str, str]]:
    """Each annotated name in the class's body, with the outermost name of its type."""
    statements = [it for it in (cls.node.body if cls.node else []) if isinstance(it, ast.AnnAssign)]
    kinds = [dotted_name(it.annotation) or spelling(it.annotation).strip("'\"").partition("[")[0] for it in statements]
    pairs = zip(statements, kinds, strict=True)
    return [(it.target.id, kind.rpartition(".")[2]) for it, kind in pairs if isinstance(it.target, ast.Name)]


def flag(py: Machine, options: dict[str, Value], name: str, default: bool) -> bool | None:
    """The value of a Boolean option. None if it depends on the inputs, or is unread."""
    decided = py.run.decide(truth(py, options.get(name, scalar(default))))
    return True if decided is TRUE else False if decided is FALSE else None


def make_dataclass(options: dict[str, Value], py: Machine, cls: Value, /) -> Value:
    defaults = {"init": True, "eq": True, "order": False, "frozen": False, "kw_only": False}
    flags = {name: flag(py, options, name, default) for name, default in defaults.items()}
    if not isinstance(cls, Class) or cls.node is None or None in flags.values():
        return py.unread(cls)
    fields = {name: it for base in reversed(cls.known[1:]) for name, it in (base.fields or {}).items()}
    keyword_only = bool(flags["kw_only"])
    for name, kind in annotated(cls):
        if kind == "KW_ONLY":
            keyword_only = True
        elif kind != "ClassVar":
            fields[name] = _field(py, cls, Field(name, keyword_only=keyword_only, stored=kind != "InitVar"))
    cls.fields, cls.frozen = fields, bool(flags["frozen"])
    _refuse_defaults(py, [it for it in fields.values() if it.stored], has_init=bool(flags["init"]))
    if flag(py, options, "slots", False):
        py.run.write(cls, "__slots__", Items.of(map(scalar, fields)))
    methods = {"__init__": Native("__init__", partial(_initialize, cls), binds=True)} if flags["init"] else {}
    for op, name in {**({Op.EQ: "__eq__"} if flags["eq"] else {}), **(ORDERINGS if flags["order"] else {})}.items():
        methods[name] = replace(native(name, partial(compare_fields, cls, op)), binds=True)
    if flag(py, options, "unsafe_hash", False) is not False:
        methods["__hash__"] = replace(pure("__hash__"), binds=True)
    for name, method in methods.items():
        if name not in cls.keys:
            py.run.write(cls, name, method)
    return cls


def _refuse_defaults(py: Machine, fields: list[Field], has_init: bool) -> None:
    for field in fields:
        if isinstance(field.default, (List, Dict, Set)) and field.default.mutable:
            py.fail("ValueError", f"gives the field `{field.name}` a mutable default")
    for before, field in pairwise(it for it in fields if has_init and it.init and not it.keyword_only):
        if (before.default or before.factory) and not (field.default or field.factory):
            py.fail("TypeError", f"puts the field `{field.name}`, which has no default, after one that has")


def _field(py: Machine, cls: Class, field: Field) -> Field:
    inherited = (py.run.read(base, field.name) for base in cls.known)
    written = next((value for value in inherited if value is not UNSET), None)
    if not isinstance(written, FieldOptions):
        return replace(field, default=written)
    options = written.settings
    py.run.write(cls, field.name, options.get("default", UNSET))
    return replace(
        field,
        default=options.get("default"),
        factory=options.get("default_factory"),
        init=flag(py, options, "init", True) is not False,
        keyword_only=bool(flag(py, options, "kw_only", field.keyword_only)),
        compare=flag(py, options, "compare", True) is not False,
    )


def _signature(cls: Class, fields: dict[str, Field], *first: str) -> Signature:
    parameters = [field for field in fields.values() if field.init]
    return Signature(
        cls.name,
        (*first, *(field.name for field in parameters if not field.keyword_only)),
        tuple(field.name for field in parameters if field.keyword_only),
        {it.name: default for it in parameters if (default := _FROM_FACTORY if it.factory else it.default)},
    )


def _initialize(cls: Class, py: Machine, arguments: Arguments) -> Value:
    fields = cls.fields or {}
    bound = bind_arguments(py, _signature(cls, fields, "<self>"), arguments)
    instance = bound["<self>"]
    assign = py.attribute(OBJECT, "__setattr__") if cls.frozen else py.builtins.initial["setattr"]
    for field in fields.values():
        value = bound.get(field.name, _FROM_FACTORY if field.factory else field.default)
        if value and field.stored:
            value = py.call(field.factory) if value is _FROM_FACTORY and field.factory else value
            py.call(assign, instance, scalar(field.name), value)
    if any("__post_init__" in base.keys for base in cls.known):
        hook = written_method(py, instance, "__post_init__") or py.attribute(instance, "__post_init__")
        py.call(hook, *(bound[field.name] for field in fields.values() if not field.stored and field.init))
    elif len(cls.known) < len(cls.mro):
        py.call(py.attribute(instance, "__post_init__"))
    return NOTHING


def field_values(py: Machine, instance: Value, cls: Class) -> dict[str, Value]:
    return {name: py.attribute(instance, name) for name, field in fields_of(cls).items() if field.stored}


def fields_of(cls: Class) -> dict[str, Field]:
    return next((base.fields for base in cls.known if base.fields is not None), {})


def compare_fields(cls: Class, op: Op, py: Machine, left: Value, right: Value) -> Value:
    if not (isinstance(left, Instance) and isinstance(right, Instance) and left.cls is right.cls):
        return NOT_IMPLEMENTED
    compared = [name for name, field in fields_of(cls).items() if field.compare and field.stored]
    ours, theirs = (Items.of(py.attribute(it, name) for name in compared) for it in (left, right))
    return boolean(equal(py, ours, theirs) if op is Op.EQ else ordered(py, op, ours, theirs))


def make_named_tuple(py: Machine, cls: Class, fields: list[Field] | None = None) -> Class:
    """The fields are those that the class annotates, unless they are given."""
    if fields is None:
        defaults = {name: py.run.read(cls, name) for name, _ in annotated(cls)}
        fields = [Field(name, None if default is UNSET else default) for name, default in defaults.items()]
    cls.fields, cls.is_tuple = {field.name: field for field in fields}, True
    py.run.write(cls, "_fields", Items.of(map(scalar, cls.fields)))
    for name, method in (("_replace", _replaced), ("_asdict", _as_dict)):
        py.run.write(cls, name, replace(native(name, method), binds=True))
    return cls


def make_tuple(py: Machine, cls: Class, arguments: Arguments) -> Value:
    if cls is NAMED_TUPLE:
        return py.unread(*arguments.values)
    cls.fields = fields_of(cls)
    bound = bind_arguments(py, _signature(cls, cls.fields), arguments)
    return Items.of((bound[name] for name in cls.fields), cls)


def _replaced(py: Machine, record: Value, /, **changes: Value) -> Value:
    if not isinstance(record, Items) or record.cls is None:
        return py.unread(record, *changes.values())
    return make_tuple(py, record.cls, Arguments(keywords=field_values(py, record, record.cls) | changes))


def _as_dict(py: Machine, record: Value) -> Value:
    if not isinstance(record, Items) or record.cls is None:
        return py.unread(record)
    return new_dict(py, ((scalar(name), value) for name, value in field_values(py, record, record.cls).items()))
