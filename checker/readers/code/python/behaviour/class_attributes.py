"""Tell what a class of the project declares about an attribute, and whether its objects hold their own."""

from __future__ import annotations

import ast
from collections import defaultdict

from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.state import is_placeholder
from checker.readers.code.python.lookup import written_method
from checker.readers.code.python.outer_writes import CONSTRUCTORS
from checker.readers.code.python.syntax import assigned_attributes, dotted_name
from checker.readers.code.python.values import (
    Class,
    Descriptor,
    Field,
    Function,
    Instance,
    Native,
)
from checker.readers.code.values import NOTHING, UNSET, Primitive, Value
from checker.terms.memo import per_run


def in_class(py: SymbolicMachine, cls: Class, name: str) -> Value:
    """What the project's own classes have under a name."""
    return next((it for base in cls.known if (it := py.run.read(base, name)) is not UNSET), UNSET)


def holds(py: SymbolicMachine, instance: Instance, name: str) -> bool:
    """Whether the attribute is the object's own, and not one of its class."""
    found, known = in_class(py, instance.cls, name), instance.cls.known
    # The object may be of a subclass, so what one overrides is not known.
    function = found.function if isinstance(found, Descriptor) else found
    is_for_heirs = found is NOTHING or (isinstance(function, Function) and is_placeholder(function.node))
    if is_for_heirs or py.is_overridden(instance.cls, name):
        return True
    if name.startswith("__") or isinstance(found, (Function, Native, Descriptor)):
        return False
    is_set = any(name in (it.fields or ()) or (it.node and name in assigned_attributes(it.node)) for it in known)
    if found is UNSET:
        return is_set or not written_method(py, instance, "__getattr__")
    is_set = is_set or (isinstance(found, Primitive) and py.may_be_assigned(instance.cls, name))
    # A base that cannot be read may make fields of what is annotated, as pydantic's does.
    return is_set or (len(known) < len(instance.cls.mro) and any(_annotation(it, name) for it in known))


def _annotation(cls: Class, name: str) -> ast.AnnAssign | None:
    body = cls.node.body if cls.node else []
    return next((it for it in body if isinstance(it, ast.AnnAssign) and dotted_name(it.target) == name), None)


def note_default(py: SymbolicMachine, cls: Class, name: str) -> None:
    """Make an output of the value that a class gives an attribute."""
    field = next((base.fields[name] for base in cls.known if base.fields and name in base.fields), Field(name))
    value = field.default or in_class(py, cls, name)
    if field.factory:
        with py.importing():
            value = py.call(field.factory)
    if not isinstance(value, (Function, Descriptor)):
        py.defaults[f"{cls.name}.{name}"] = value


@per_run
def attribute_declarations(cls: ast.ClassDef) -> dict[str, list[tuple[ast.expr | None, ast.expr | None]]]:
    """Each annotation and first value that the class gives each attribute, in its body or its constructor."""
    found: defaultdict[str, list[tuple[ast.expr | None, ast.expr | None]]] = defaultdict(list)
    for member in cls.body:
        if isinstance(member, ast.AnnAssign):
            found[dotted_name(member.target)].append((member.annotation, None))
        if not (isinstance(member, ast.FunctionDef) and member.name in CONSTRUCTORS):
            continue
        signature = member.args
        defaults = dict(zip(reversed(signature.args), reversed(signature.defaults), strict=False))
        parameters = {it.arg: (it.annotation, defaults.get(it)) for it in (*signature.args, *signature.kwonlyargs)}
        for node in ast.walk(member):
            match node:
                case ast.AnnAssign(ast.Attribute(ast.Name(), name), annotation):
                    found[name].append((annotation, None))
                case ast.Assign([ast.Attribute(ast.Name(), name)], value):
                    made = value.func if isinstance(value, ast.Call) and dotted_name(value.func) else None
                    found[name].append(parameters.get(getattr(value, "id", ""), (made, value)))
    return dict(found)


def lacks(py: SymbolicMachine, instance: Instance, name: str) -> bool:
    """Whether only an object of a subclass has the attribute."""
    cls = instance.cls
    is_declared = in_class(py, cls, name) is not UNSET or any(name in (it.fields or ()) for it in cls.known)
    is_open = len(cls.known) < len(cls.mro) or written_method(py, instance, "__getattr__")
    return not (is_declared or is_open or py.may_be_assigned(cls, name))
