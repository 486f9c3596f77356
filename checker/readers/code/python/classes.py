"""Interpret `def`, `lambda` and `class`, which create functions and classes."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.python.enums import make_members
from checker.readers.code.python.escapes import decorated_unread
from checker.readers.code.python.known_libraries import is_plain_base
from checker.readers.code.python.library.pydantic_models import BASE_MODEL, make_model
from checker.readers.code.python.lookup import lookup, written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.parameters import signature_of
from checker.readers.code.python.records import make_named_tuple
from checker.readers.code.python.syntax import names_of, spelling
from checker.readers.code.python.values import OBJECT, Arguments, Class, Function, Native, Outside, scalar
from checker.readers.code.python.variables import store
from checker.readers.code.values import Opaque, Value

_UNREAD_HOOKS = ("__new__", "__getattribute__", "__del__", "__class_getitem__")
_MIXINS = ("int", "float", "str")


def make_function(py: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
    name = "lambda" if isinstance(node, ast.Lambda) else node.name
    return py.run.create(Function(node, signature_of(py, name, node.args), py.frame))


def define(py: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
    # A decorator or base that `given` names is left out.
    decorators = [(it, py.evaluate(it)) for it in node.decorator_list if py.given(it) is None]
    for parameter in getattr(node, "type_params", ()):  # from Python 3.12
        py.builtins.initial[parameter.name] = py.outside("is a type parameter")
    if isinstance(node, ast.ClassDef):
        written_bases = [base for base in node.bases if py.given(base) is None]
        bases = [py.run.each(py.evaluate(base), partial(_as_base, py, node, base)) for base in written_bases]
        value = py.each_of(bases, lambda *chosen: _make_class(py, node, chosen))
    else:
        value = make_function(py, node)
    for written, decorator in reversed(decorators):
        with py.inside(py.frame, written):
            value = _decorated(py, decorator, value)
    store(py, node.name, value)


def _decorated(py: Machine, decorator: Value, target: Value) -> Value:
    def decorate(one: Value) -> Value:
        if not isinstance(one, Opaque):
            return py.call(one, target)
        return target if not py.is_put_off(one) and py.keeps_decorated(target) else decorated_unread(py, one, target)

    return py.run.each(decorator, decorate)


def _make_class(py: Machine, node: ast.ClassDef, bases: Sequence[Value]) -> Value:
    keywords = {keyword.arg or "": py.evaluate(keyword.value) for keyword in node.keywords}
    metaclass = keywords.pop("metaclass", None)
    is_enum = any(isinstance(base, Class) and base.members is not None for base in bases)
    mixin = next((base.name for base in bases if is_enum and isinstance(base, Native) and base.name in _MIXINS), "")
    parents = [
        base if isinstance(base, (Class, Opaque)) else _outside_base(py, node, plain=True)
        for base in bases
        if not (isinstance(base, Native) and base.name == mixin)
    ]
    ancestors = _linearized(parents or [OBJECT])
    cls = py.run.create(Class(node.name, ancestors or [], node))
    cls.has_abc_meta = isinstance(metaclass, Native) and metaclass.name == "ABCMeta"
    with py.inside(py.frame.inner(cls, names_of(node))):
        py.execute(node.body)
    if unread := next((it for it in (*bases, metaclass) if isinstance(it, Opaque) and py.is_put_off(it)), None):
        return py.hand_over(cls, unread)
    plain_metaclass = metaclass is None or (isinstance(metaclass, Native) and metaclass.name in ("type", "ABCMeta"))
    odd_enum = is_enum and len(cls.known) < len(cls.mro)
    # A metaclass, or a hook of an unread base of the project, may register the new class.
    hidden = [it for it in bases if isinstance(it, Opaque) and any(isinstance(one, Class) for one in it.reaches)]
    makers = [*hidden, *([] if metaclass is None or plain_metaclass else [metaclass])]
    if makers:
        above = [one for it in hidden for held in it.reaches if isinstance(held, Class) for one in held.known[1:]]
        hooks = [py.run.read(it, "__init_subclass__") for it in above if it.node]
        py.escape([*makers, *hooks], Unread(py.at, f"the metaclass or a base of `{node.name}` cannot be read"))
    if not plain_metaclass or ancestors is None or odd_enum or any(hook in cls.keys for hook in _UNREAD_HOOKS):
        reason = f"`{node.name}` has a metaclass, a base or a hook such as `__new__` that cannot be read"
        return Opaque(Unread(py.at, reason), (cls, *makers))
    if any(base.is_tuple and base.fields is None for base in parents if isinstance(base, Class)):
        make_named_tuple(py, cls)
    if is_enum:
        return make_members(py, cls, mixes_in=bool(mixin))
    if BASE_MODEL in cls.known:
        made = make_model(py, cls, keywords)
        _run_hooks(py, cls, {})
        return made
    _run_hooks(py, cls, keywords)
    return cls


def _as_base(py: Machine, node: ast.ClassDef, written: ast.expr, base: Value) -> Value:
    if not isinstance(base, Outside):
        return base
    if is_plain_base(py.qualified(written)):
        return _outside_base(py, node, plain=True)
    name = spelling(written)
    reason = f"`{name}`, a base of `{node.name}`, cannot be read, and may intercept its attributes"
    hint = f"The 0 leaves `{name}` out, which is right if it intercepts nothing."
    return replace(_outside_base(py, node, plain=False), why=Unread(py.at, reason, hint=hint, leave_out=name))


def _outside_base(py: Machine, node: ast.ClassDef, plain: bool) -> Outside:
    base = py.outside(f"may come from a base of {node.name} that cannot be read")
    if plain:
        py.plain_bases.add(base)
    return base


def _linearized(bases: list[Class | Opaque]) -> list[Class | Opaque] | None:
    """The method resolution order of the bases, or None if they have no consistent one."""
    lines: list[list[Class | Opaque]] = [base.mro if isinstance(base, Class) else [base, OBJECT] for base in bases]
    lines.append(bases)
    order: list[Class | Opaque] = []
    while lines := [line for line in lines if line]:
        head = next((line[0] for line in lines if not any(line[0] in other[1:] for other in lines)), None)
        if head is None:
            return None
        order.append(head)
        lines = [line[1:] if line[0] is head else line for line in lines]
    return order


def _run_hooks(py: Machine, cls: Class, keywords: dict[str, Value]) -> None:
    for name in list(cls.keys):
        if isinstance(name, str) and (hook := written_method(py, py.run.read(cls, name), "__set_name__")):
            py.call(hook, cls, scalar(name))
    if isinstance(hook := lookup(py, cls, "__init_subclass__", after=cls), Function):
        py.apply(hook, Arguments([cls], keywords))
