"""Match a call's arguments to a function's parameters, as Python does."""

from __future__ import annotations

import ast
from typing import NoReturn

from checker.design.errors import InvalidProject, Problem
from checker.readers.code.names import suggestion
from checker.readers.code.python.comparisons import as_member
from checker.readers.code.python.frames import TextOrigin
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import new_dict
from checker.readers.code.python.values import Arguments, Class, Function, Items, PyNumber, Signature, Text, scalar
from checker.readers.code.values import Value


def signature_of(py: Machine, name: str, node: ast.arguments) -> Signature:
    """The function's signature, with its defaults evaluated."""
    positional = [arg.arg for arg in (*node.posonlyargs, *node.args)]
    keyword_only = [arg.arg for arg in node.kwonlyargs]
    written = [
        *zip(positional[len(positional) - len(node.defaults) :], node.defaults, strict=True),
        *zip(keyword_only, node.kw_defaults, strict=True),
    ]
    return Signature(
        name,
        tuple(positional),
        tuple(keyword_only),
        {parameter: py.evaluate(default) for parameter, default in written if default},
        len(node.posonlyargs),
        node.vararg.arg if node.vararg else None,
        node.kwarg.arg if node.kwarg else None,
    )


def bind_arguments(py: Machine, signature: Signature, arguments: Arguments) -> dict[str, Value]:
    """Each parameter's value. In the entry's `call`, one that is left out is unknown."""
    bound = dict(zip(signature.positional, arguments.positional, strict=False))
    surplus = arguments.positional[len(signature.positional) :]
    if surplus and not signature.star:
        _refuse(py, f"`{signature.name}` is given {len(surplus)} positional argument(s) too many")
    nameable = (*signature.positional[signature.positional_only :], *signature.keyword_only)
    others: dict[str, Value] = {}
    for name, value in arguments.keywords.items():
        if name in nameable and name in bound:
            _refuse(py, f"`{signature.name}` is given `{name}` twice")
        if name not in nameable and not signature.double_star:
            _refuse(py, f"`{signature.name}` has no parameter `{name}`", suggestion(name, nameable))
        (bound if name in nameable else others)[name] = value
    for name in (*signature.positional, *signature.keyword_only):
        if name not in bound:
            bound[name] = _left_out(py, signature, name, arguments)
    rest = arguments.rest
    if signature.star:
        bound[signature.star] = py.unread(rest, *surplus) if rest else Items.of(surplus)
    if signature.double_star:
        pairs = [(scalar(name), value) for name, value in others.items()]
        bound[signature.double_star] = py.unread(rest, *others.values()) if rest else new_dict(py, pairs)
    return bound


def _left_out(py: Machine, signature: Signature, name: str, arguments: Arguments) -> Value:
    default = signature.defaults.get(name)
    if arguments.rest:
        return py.unread(arguments.rest, *([default] if default else []))
    if default is None and py.frame.role is not TextOrigin.CALL:
        _refuse(py, f"`{signature.name}` is not given `{name}`")
    return default or py.outside()


def as_annotated(py: Machine, function: Function, name: str, value: Value) -> Value:
    """Convert a value from the rule file to a member of the enum that its parameter is annotated with, if any."""
    parameters = (it for it in ast.iter_child_nodes(function.node.args) if isinstance(it, ast.arg) and it.arg == name)
    kind = getattr(next((it.annotation for it in parameters), None), "id", "")
    if not isinstance(value, (PyNumber, Text)) or not value.loose:
        return value
    if kind in ("int", "float", "str"):
        return (
            Text(value.expr) if isinstance(value, Text) else PyNumber(value.expr, value.types, floating=value.floating)
        )
    cls = py.run.read(function.home.holder(kind), kind)
    return as_member(py, value, cls) if isinstance(cls, Class) and cls.members else value


def _refuse(py: Machine, problem: str, advice: str = "") -> NoReturn:
    if py.frame.role is not TextOrigin.CODE:
        raise InvalidProject([Problem(py.at, problem + advice)])
    py.fail("TypeError", f"raises TypeError, as {problem}")
