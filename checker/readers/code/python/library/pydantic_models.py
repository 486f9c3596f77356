"""Model pydantic 2's `BaseModel`: fields, defaults, constraints and validators.

A class with a setting, a decorator or a hook that is not modelled here is unread, since that may change any field.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace

from checker.design.claims import Unread
from checker.readers.code.python.attributes import set_plainly, sketch
from checker.readers.code.python.exceptions import catching
from checker.readers.code.python.frames import Frame, TextOrigin
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.library.annotations import (
    CONSTRAINTS,
    REMARKS,
    VALIDATION_ERROR,
    Validator,
    constrained,
    refuse,
)
from checker.readers.code.python.library.iterables import make_dict
from checker.readers.code.python.library.registry import Library, native
from checker.readers.code.python.library.standard import COPY, DATACLASSES
from checker.readers.code.python.lookup import written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import new_dict
from checker.readers.code.python.records import FieldOptions, annotated, compare_fields, flag
from checker.readers.code.python.syntax import own_nodes, spelling
from checker.readers.code.python.values import (
    EXCEPTIONS,
    OBJECT,
    Arguments,
    Bound,
    Class,
    Descriptor,
    Dict,
    DictView,
    Field,
    Function,
    Instance,
    Items,
    List,
    Native,
    scalar,
    text_of,
)
from checker.readers.code.values import NOTHING, UNSET, Marker, Opaque, Value
from checker.terms.expr import Op

BASE_MODEL = Class("BaseModel", [OBJECT])
PYDANTIC = Library({"BaseModel": BASE_MODEL, "ValidationError": VALIDATION_ERROR})

_MODEL = Marker("model")  # the key of the cell in which a class keeps its `_Model`
_SWITCHES = ("frozen", "populate_by_name", "validate_assignment", "validate_default")
_HARMLESS_SETTINGS = ("arbitrary_types_allowed", "protected_namespaces", "title", "json_schema_extra")
_FIELD_SETTINGS = {"default", "default_factory", "alias", *CONSTRAINTS, *REMARKS}
_KEPT = (Function, Descriptor, Class, Opaque)  # what stays in the class, although its name begins with `_`
_UNREAD_METHODS = (
    "construct copy dict json parse_file parse_obj parse_raw schema __iter__ __fields__ model_computed_fields"
    " model_construct model_dump_json model_extra model_fields model_fields_set model_json_schema model_rebuild"
    " model_validate_json model_validate_strings"
)


@dataclass(frozen=True, eq=False)
class _Check(Value):
    """A validator. That of the whole model has no `fields`."""

    function: Value
    fields: tuple[str, ...]
    mode: str


@dataclass(eq=False)
class _Model(Value):
    """What a class declares, with what it inherits. A field's entry has its annotation and the frame of that."""

    fields: dict[str, tuple[ast.expr, Frame, dict[str, Value]]] = field(default_factory=dict)
    private: dict[str, dict[str, Value]] = field(default_factory=dict)
    checks: dict[str, _Check] = field(default_factory=dict)
    switches: dict[str, bool] = field(default_factory=dict)
    extra: str = "ignore"


@PYDANTIC.add("Field", "PrivateAttr", spread=False)
def _field(py: Machine, default: Value | None = None, **settings: Value) -> Value:
    named = [it.value for it in getattr(py.node, "keywords", ()) if it.arg == "default"]
    is_required = list(map(spelling, [*getattr(py.node, "args", ()), *named])) == ["..."]
    return FieldOptions(settings if default is None or is_required else {"default": default, **settings})


@PYDANTIC.add("field_validator", "model_validator")
def _validator(py: Machine, *names: Value, mode: Value | None = None, check_fields: Value = NOTHING) -> Value:
    fields, when = tuple(text_of(it) or "" for it in names), text_of(mode) if mode else "after"
    if not all(fields) or when not in ("before", "after"):
        return Opaque(py.why())
    return native("validator", lambda py, function, /: _Check(function, fields, when))


@PYDANTIC.add("computed_field")
def _computed(py: Machine, method: Value, /) -> Value:
    return Descriptor("property", method) if isinstance(method, Function) else method


PYDANTIC["ConfigDict"] = native("ConfigDict", make_dict)


def make_model(py: Machine, cls: Class, keywords: dict[str, Value]) -> Value:
    """Collect what the body of a subclass of `BaseModel` declared."""
    assert cls.node
    model = _Model()
    for base in reversed(cls.known[1:]):
        if isinstance(inherited := py.run.read(base, _MODEL), _Model):
            for part in ("fields", "private", "checks", "switches"):
                getattr(model, part).update(getattr(inherited, part))
            model.extra = inherited.extra
        elif base.node and (annotated(base) or any(isinstance(py.run.read(base, it), _Check) for it in base.keys)):
            return _unread(py, cls, "takes fields or validators from a class that is no model")
    if _bases_disagree(py, cls):
        return _unread(py, cls, "has several bases with settings or validators of their own")
    if len(cls.known) < len(cls.mro) or any("pydantic" in str(key) for key in cls.keys):
        return _unread(py, cls, "has a base or a hook that cannot be read")
    if problem := _configure(py, model, cls, keywords) or _collect(py, model, cls):
        return _unread(py, cls, problem)
    cls.fields = {
        name: Field(name, settings.get("default"), settings.get("default_factory"), keyword_only=True)
        for name, (_, _, settings) in model.fields.items()
    }
    cls.frozen = model.switches.get("frozen", False) and not model.private
    py.run.write(cls, _MODEL, model)
    return cls


def _bases_disagree(py: Machine, cls: Class) -> bool:
    """pydantic merges settings and validators in an order of its own, and not in that of Python's bases."""
    models = {it: model for it in cls.known[1:] if isinstance(model := py.run.read(it, _MODEL), _Model)}
    direct = [model for it, model in models.items() if not any(it in other.known[1:] for other in models)]
    settings = {(it.extra, *sorted(it.switches.items())) for it in direct}
    return len(settings) > 1 or len({tuple(it.checks.values()) for it in direct if it.checks}) > 1


def _unread(py: Machine, cls: Class, problem: str) -> Opaque:
    return Opaque(Unread(py.at, f"the pydantic model `{cls.name}` {problem}"), (cls,), havocked=True)


def _configure(py: Machine, model: _Model, cls: Class, keywords: dict[str, Value]) -> str:
    written, older = py.run.read(cls, "model_config"), py.run.read(cls, "Config")
    settings = {} if written is UNSET else _keywords(py, written)
    if settings is None or not (older is UNSET or (isinstance(older, Class) and len(older.mro) == 2)):
        return "has settings that cannot be read"
    if isinstance(older, Class):
        settings |= {str(name): py.run.read(older, name) for name in older.keys}
    for name in (settings := settings | keywords):
        if name in _SWITCHES and (is_on := flag(py, settings, name, False)) is not None:
            model.switches[name] = is_on
        elif name == "extra" and (extra := text_of(settings[name])):
            model.extra = extra
        elif name not in _HARMLESS_SETTINGS:
            return f"has the setting `{name}`, which cannot be read"
    return ""


def _collect(py: Machine, model: _Model, cls: Class) -> str:
    assert cls.node
    annotations = {getattr(it.target, "id", ""): it.annotation for it in cls.node.body if isinstance(it, ast.AnnAssign)}
    names = [name for name, kind in annotated(cls) if kind != "ClassVar" and name != "model_config"]
    for name in dict.fromkeys([*names, *(key for key in cls.keys if isinstance(key, str))]):
        value = py.run.read(cls, name)
        settings = value.settings if isinstance(value, FieldOptions) else {} if value is UNSET else {"default": value}
        if isinstance(value, _Check):
            model.checks[name] = value
            py.run.write(cls, name, _as_method(value))
        elif name.startswith("_") and (name in names or not (name.startswith("__") or isinstance(value, _KEPT))):
            model.private[name] = settings
            py.run.write(cls, name, UNSET)
        elif name in names:
            if unknown := sorted(settings.keys() - _FIELD_SETTINGS):
                return f"has `{unknown[0]}` on its field `{name}`, which cannot be read"
            model.fields[name] = annotations[name], py.frame, settings
            py.run.write(cls, name, UNSET)
        elif isinstance(value, Opaque) or name in model.checks:
            return f"has `{name}`, which may be a validator and cannot be read"
    return ""


def _as_method(check: _Check) -> Value:
    takes_class = isinstance(check.function, Function) and check.function.signature.positional[:1] == ("cls",)
    return Descriptor("classmethod", check.function) if takes_class else check.function


def _keywords(py: Machine, mapping: Value) -> dict[str, Value] | None:
    """The content of a dict whose keys are known strings."""
    items = collect(py, DictView(mapping, "items")) if isinstance(mapping, Dict) else None
    if not (isinstance(items, Items) and items.dense):
        return None
    pairs = {text_of(key) or "": value for pair in items.parts() for key, value in [pair.parts()]}
    return None if "" in pairs else pairs


def _model_of(py: Machine, instance: Value) -> _Model | None:
    model = py.run.read(instance.cls, _MODEL) if isinstance(instance, Instance) else None
    return model if isinstance(model, _Model) else None


def _initialize(py: Machine, arguments: Arguments) -> Value:
    instance, *surplus = arguments.positional or [NOTHING]
    model = _model_of(py, instance)
    if surplus:
        py.fail("TypeError", "passes a pydantic model a positional argument")
    if model is None or arguments.rest or not isinstance(instance, Instance):
        return _give_up(py, arguments)
    data: dict[str, Value] | None = dict(arguments.keywords)
    for name, check in reversed(model.checks.items()):
        if data is not None and not check.fields and check.mode == "before":
            data = _keywords(py, _validating(py, py.attribute(instance.cls, name), new_dict(py, _pairs(data))))
    if data is None:
        return _give_up(py, arguments)
    _fill(py, model, instance, data)
    for name, settings in model.private.items():
        py.run.write(instance, name, _default(py, settings, is_private=True))
    if hook := written_method(py, instance, "model_post_init"):
        _validating(py, hook, NOTHING)
    _check_whole(py, model, instance)
    return NOTHING


def _validating(py: Machine, validator: Value, *arguments: Value) -> Value:
    """Call a validator. What it raises to refuse a value becomes a `ValidationError`."""
    if not py.handlers:
        return py.call(validator, *arguments)
    refusals = Items.of([EXCEPTIONS["ValueError"], EXCEPTIONS["AssertionError"]])
    return catching(py, refusals, lambda: py.call(validator, *arguments), lambda: refuse(py, "a validator"))


def _give_up(py: Machine, arguments: Arguments) -> Value:
    py.apply(Opaque(py.why()), arguments)
    return NOTHING


def _pairs(data: dict[str, Value]) -> list[tuple[Value, Value]]:
    return [(scalar(name), value) for name, value in data.items()]


def _fill(py: Machine, model: _Model, instance: Instance, data: dict[str, Value]) -> None:
    has_strangers = not data.keys() <= model.fields.keys()
    for name, (annotation, home, settings) in model.fields.items():
        alias = text_of(settings["alias"]) if "alias" in settings else name
        spellings = [alias, name] if model.switches.get("populate_by_name") else [alias]
        value = next((data.pop(it) for it in spellings if it in data), UNSET)
        is_validated = value is not UNSET or model.switches.get("validate_default")
        is_missing = value is UNSET and (has_strangers or {"default", "default_factory"}.isdisjoint(settings))
        if alias is None or Validator(py, home, name).may_hold_settings(annotation, is_likely=is_missing):
            value = py.unread(value, *data.values())
        elif value is UNSET and (value := _default(py, settings)) is UNSET:
            # In the entry's own text, what is left out is unknown.
            value = py.outside() if py.frame.role is TextOrigin.CALL else UNSET
            if value is UNSET:
                refuse(py, name)
        py.run.write(instance, name, _validated(py, model, instance, name, value) if is_validated else value)
    for name, value in data.items():
        if model.extra == "forbid":
            refuse(py, name)
        elif model.extra == "allow" and name not in model.fields:
            py.run.write(instance, name, value)


def _default(py: Machine, settings: dict[str, Value], is_private: bool = False) -> Value:
    if "default_factory" in settings:
        factory = settings["default_factory"]
        takes_data = isinstance(factory, Function) and factory.signature.positional
        return py.unread(factory) if takes_data else py.call(factory)
    default = settings.get("default", UNSET)
    # A field's default is copied only if it has no hash.
    if isinstance(default, Instance) and not is_private:
        definer = next((it for it in default.cls.known if {"__eq__", "__hash__"} & {*it.keys, *it.initial}), OBJECT)
        if definer is OBJECT or not default.mutable or py.run.read(definer, "__hash__") not in (UNSET, NOTHING):
            return default
    return default if default is UNSET else py.call(COPY["deepcopy"], default)


def _validated(py: Machine, model: _Model, instance: Instance, name: str, value: Value) -> Value:
    annotation, home, settings = model.fields[name]
    checks = [(method, it) for method, it in model.checks.items() if name in it.fields or "*" in it.fields]

    def checked(method: str, check: _Check, value: Value) -> Value:
        function = check.function.function if isinstance(check.function, Descriptor) else check.function
        signature = function.signature if isinstance(function, Function) else None
        method_of = py.attribute(instance.cls, method)
        if signature is None or len(signature.positional) - len(signature.defaults) <= 1 + isinstance(method_of, Bound):
            return _validating(py, method_of, value)
        earlier = {it: held for it in model.fields if it != name and (held := py.run.read(instance, it)) is not UNSET}
        info = sketch(py, {"data": new_dict(py, _pairs(earlier)), "field_name": scalar(name)})
        return _validating(py, method_of, value, info)

    for method, check in reversed(checks):
        value = checked(method, check, value) if check.mode == "before" else value
    value = constrained(py, name, settings, Validator(py, home, name).validated(annotation, value))
    for method, check in checks:
        value = checked(method, check, value) if check.mode == "after" else value
    return value


def _check_whole(py: Machine, model: _Model, instance: Instance) -> None:
    checks = _last_checks(model)
    if not all(map(_returns_self, checks[:-1])):
        _give_up(py, Arguments([instance]))  # The next one is handed some other object.
    for check in checks:
        _validating(py, check, instance)


def _last_checks(model: _Model) -> list[Value]:
    return [it.function for it in model.checks.values() if not it.fields and it.mode == "after"]


def _returns_self(check: Value) -> bool:
    if not (isinstance(check, Function) and isinstance(check.node, ast.FunctionDef) and check.signature.positional):
        return False
    body = check.node.body
    returned = {spelling(it.value) if it.value else "" for it in own_nodes(body) if isinstance(it, ast.Return)}
    return returned == {check.signature.positional[0]} and isinstance(body[-1], (ast.Return, ast.Raise))


def _assign(py: Machine, instance: Value, key: Value, value: Value, /) -> None:
    model, name = _model_of(py, instance), text_of(key) or ""
    validates = bool(model and model.switches.get("validate_assignment") and name in model.fields)
    is_guarded = model and validates and any(not it.fields and it.mode == "before" for it in model.checks.values())
    if not (model and name and isinstance(instance, Instance)) or is_guarded:
        _give_up(py, Arguments([instance, key, value]))
        return
    is_property = any(isinstance(py.run.read(base, name), Descriptor) for base in instance.cls.known)
    is_allowed = name in model.fields or model.extra == "allow"
    if not (name.startswith("_") or is_property or (is_allowed and not model.switches.get("frozen"))):
        py.fail("ValueError", f"assigns `{name}`, which `{instance.cls.name}` does not allow")
    set_plainly(py, instance, name, _validated(py, model, instance, name, value) if validates else value)
    if validates:
        _check_whole(py, model, instance)


def _validate(py: Machine, cls: Value, data: Value, /) -> Value:
    if isinstance(data, Instance) and data.sketch:
        return data
    model = py.run.read(cls, _MODEL) if isinstance(cls, Class) else None
    if not (isinstance(model, _Model) and all(map(_returns_self, _last_checks(model)))):
        return py.apply(Opaque(py.why()), Arguments([data]))
    if isinstance(data, Instance) and cls in data.cls.known:
        _check_whole(py, model, data)  # An instance is not made again, but these still run.
        return data
    keywords = _keywords(py, data)
    made = py.unread(data) if keywords is None else py.apply(cls, Arguments(keywords=keywords))
    if isinstance(data, Dict) and any(not it.fields and it.mode == "before" for it in model.checks.values()):
        # Such a validator is handed the caller's own dict, and may have changed it.
        for key in list(data.keys):
            py.run.write(data, key, py.unread(py.run.read(data, key)))
    return made


def _copy(py: Machine, instance: Value, /, *, update: Value = NOTHING) -> Value:
    changes = {} if update is NOTHING else _keywords(py, update)
    made = py.call(COPY["copy"], instance)
    if changes is None or not isinstance(made, Instance):
        return py.unread(instance, update)
    for name, value in changes.items():
        py.run.write(made, name, value)
    return made


def _equal(py: Machine, left: Value, right: Value, /) -> Value:
    model = _model_of(py, left)
    if model is None or not isinstance(left, Instance) or model.private or model.extra == "allow":
        return py.unread_scalar(left, right)  # Private and extra attributes are compared too.
    return compare_fields(left.cls, Op.EQ, py, left, right)


def _dump(py: Machine, instance: Value, /) -> Value:
    """A model inside another is dumped as the class that the field names, which may be a base of its own."""
    pending = [instance]
    for value in pending:
        if isinstance(value, Instance) and (model := _model_of(py, value)):
            bodies = [base.node for base in value.cls.known if base.node]
            parents = [it for it in value.cls.known[1:] if it.fields and value is not instance]
            if model.extra == "allow" or parents or any("computed_field" in ast.dump(it) for it in bodies):
                return py.unread_scalar(instance)
        held = [py.run.read(value, key) for key in value.keys] if isinstance(value, (Instance, List, Dict)) else []
        pending += [it for it in (*held, *value.parts()) if it not in pending]
    return py.call(DATACLASSES["asdict"], instance) if _model_of(py, instance) else py.unread_scalar(instance)


BASE_MODEL.initial.update(
    {
        **{
            it: Native(it, lambda py, arguments: py.apply(Opaque(py.why()), arguments), binds=True)
            for it in _UNREAD_METHODS.split()
        },
        "__init__": Native("__init__", _initialize, binds=True),
        "__eq__": replace(native("__eq__", _equal), binds=True),
        "__setattr__": replace(native("__setattr__", _assign), binds=True),
        "model_post_init": replace(native("model_post_init", lambda py, instance, context, /: NOTHING), binds=True),
        "model_validate": Descriptor("classmethod", native("model_validate", _validate, spread=True)),
        "model_copy": replace(native("model_copy", _copy), binds=True),
        "model_dump": replace(native("model_dump", _dump), binds=True),
    }
)
