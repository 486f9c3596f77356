"""Account for values that escape to code which is not read.

After `lib.register(obj, callback)`, the library may have changed `obj` and called `callback` any number of times. So
all that either can reach is havocked, which means that it becomes unknown.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.loops import repeat_unread
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.syntax import attribute_owners, bound_names, declares_outer, outer_names
from checker.readers.code.python.values import (
    Arguments,
    Bound,
    Class,
    Descriptor,
    Dict,
    Function,
    Instance,
    List,
    Module,
    PyIterator,
    Set,
)
from checker.readers.code.values import Opaque, Value


def escape(py: Machine, values: Iterable[Value], why: Unread) -> None:
    """Havoc the objects. Run the functions and generators any number of times, with unknown arguments."""
    values = list(values)
    reached = py.run.havoc(values, why)
    classes = dict.fromkeys(base for it in reached if isinstance(it, Instance) for base in it.cls.known)
    methods = [py.run.read(cls, name) for cls in classes if cls.members is None for name in cls.keys]
    py.run.havoc([shared for shared in methods if isinstance(shared, (List, Dict, Set, Instance))], why)
    if any(sets_own_class(it) for method in methods for it in _unwrapped(method)):
        py.run.havoc([cls for cls in classes if cls.members is None], why)
    whole_module = any(isinstance(value, Module) and value.path for value in reached)
    for value in (it for held in (*reached, *methods) for it in _unwrapped(held)):
        if isinstance(value, Function) and (whole_module or value.home.cells is value.home.owner):
            # What these can change through their arguments is havocked already.
            runs = value in values or _acts_outside(py, value)
        else:
            runs = isinstance(value, (Bound, Function, PyIterator)) and value in reached
        if runs:
            _call_back(py, value, why)


def _acts_outside(py: Machine, function: Function) -> bool:
    """Whether it, or code that it names, assigns an outer variable or a class attribute, or names a mutable object."""
    pending: dict[Value, None] = {function: None}
    seen: set[Value] = set()
    while pending:
        one, _ = pending.popitem()
        seen.add(one)
        found: list[Value] = []
        if isinstance(one, (List, Dict, Set)) or (
            isinstance(one, Instance) and one.mutable and one.cls.members is None
        ):
            return True
        if isinstance(one, Function):
            if declares_outer(one.node) or _sets_shared_attribute(py, one):
                return True
            found = [_outer_value(py, one, node) for node in outer_names(one.node)]
        elif isinstance(one, Class):
            found = [py.run.read(base, key) for base in one.known if base.members is None for key in base.keys]
        elif not isinstance(one, (Module, Opaque)):
            found = _unwrapped(one) if isinstance(one, Descriptor) else list(one.parts())
        pending |= dict.fromkeys(it for it in found if it not in seen)
    return False


def _outer_value(py: Machine, function: Function, dotted: tuple[str, ...]) -> Value:
    """What a name such as `config.SIZES` means in the function, through any modules."""
    value = py.run.read(function.home.holder(dotted[0]), dotted[0])
    for name in dotted[1:]:
        value = py.run.read(value, name) if isinstance(value, Module) else value
    return value


def _sets_shared_attribute(py: Machine, function: Function) -> bool:
    owners = (_outer_value(py, function, dotted) for dotted in attribute_owners(function.node))
    return any(isinstance(owner, (Class, Module)) for owner in owners)


def sets_own_class(method: Value) -> bool:
    owners = attribute_owners(method.node) if isinstance(method, Function) else []
    return any({"cls", "type", "__class__"} & {*dotted} for dotted in owners)


def _unwrapped(value: Value) -> list[Value]:
    return [value.function, value.setter] if isinstance(value, Descriptor) else [value]


def decorated_unread(py: Machine, decorator: Opaque, target: Value) -> Opaque:
    """Apply an unread decorator. The result is unknown, and calling it has the effects of the decorated function."""
    why = py.why("is a decorator that cannot be read")
    if py.is_put_off(decorator):
        return py.hand_over(target, decorator)
    if isinstance(target, Function) and declares_outer(target.node):
        escape(py, [target], why)
    return Opaque(why, (decorator, target))


def _call_back(py: Machine, callback: Value, why: Unread) -> None:
    def once() -> None:
        if isinstance(callback, PyIterator):
            callback.produce(py.here(lambda item: escape(py, [item], why)), True)
        else:
            escape(py, [py.apply(callback, Arguments(rest=Opaque(why, havocked=True)))], why)

    if callback not in py.calling_back:
        py.calling_back.add(callback)
        try:
            repeat_unread(py.run, partial(py.run.fork, py.run.unknowns.new(why), once), why)
        finally:
            py.calling_back.remove(callback)


def give_up_on(py: Machine, values: Iterable[Value], why: Unread) -> None:
    """Havoc all that the functions among the values name, directly or not, without reading them."""
    pending, seen = list(values), set[Value]()
    while pending:
        reached = [value for value in py.run.havoc(pending, why) if value not in seen]
        seen.update(reached)
        pending = []
        for value in reached:
            if isinstance(value, Function):
                pending += _named_by(py, value.node, value.home, why)
            elif isinstance(value, Instance):
                pending += [py.run.read(base, key) for base in value.cls.known for key in base.keys]
            elif isinstance(value, Descriptor):
                pending += [value.function, value.setter]


def skip(py: Machine, node: ast.stmt, why: Unread) -> Opaque:
    """Skip a statement that cannot be read, and havoc what it names and assigns."""
    give_up_on(py, _named_by(py, node, py.frame, why), why)
    unread = Opaque(why, havocked=True)
    for name in bound_names([node]):
        py.run.write(py.frame.holder(name), name, unread)
    py.may_raise(why)
    return unread


def _named_by(py: Machine, code: ast.AST, frame: Frame, why: Unread) -> list[Value]:
    """The values of the outer names in the code. Those that it may rebind become unread."""
    values = []
    for node in ast.walk(code):
        py.run.steps += isinstance(node, ast.stmt)
        if isinstance(node, ast.Name):
            values += [py.run.read(holder, node.id) for holder in (frame.holder(node.id), frame.module)]
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            for name in node.names:
                holder = frame.module if isinstance(node, ast.Global) else frame.holder(name)
                values.append(py.run.read(holder, name))
                py.run.write(holder, name, Opaque(why, havocked=True))
    return [value for value in values if not isinstance(value, Module) or value.path]
