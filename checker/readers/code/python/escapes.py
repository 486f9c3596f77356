"""Account for values that escape to code which is not read.

After `lib.register(obj, callback)`, the library may have changed `obj` and called `callback` any number of times. So
all that either can reach is havocked, which means that it becomes unknown.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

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
from checker.readers.code.values import UNSET, Bundle, Opaque, Value
from checker.terms.memo import per_run


class Escaped(NamedTuple):
    """`callbacks` are the functions and generators whose running may change more than was havocked."""

    callbacks: list[Value]
    modules: set[Module]


def let_go(py: Machine, values: list[Value], why: Unread) -> Escaped:
    """Havoc the objects, and find what the code that gets them may run."""
    reached = py.run.havoc(values, why)
    classes = dict.fromkeys(base for it in reached if isinstance(it, Instance) for base in it.cls.known)
    methods = [py.run.read(cls, name) for cls in classes if cls.members is None for name in cls.keys]
    py.run.havoc([shared for shared in methods if isinstance(shared, (List, Dict, Set, Instance))], why)
    if any(sets_own_class(it) for method in methods for it in _unwrapped(method)):
        py.run.havoc([cls for cls in classes if cls.members is None], why)
    modules = {value for value in reached if isinstance(value, Module) and value.path}
    callbacks, is_reached = [], set(reached).__contains__
    for value in dict.fromkeys(it for held in (*reached, *methods) for it in _unwrapped(held)):
        if isinstance(value, Function) and (modules or value.home.cells is value.home.owner):
            # What these can change through their arguments is havocked already.
            runs = value in values or _acts_outside(py, value)
        else:
            runs = isinstance(value, (Bound, Function, PyIterator)) and is_reached(value)
        if runs:
            callbacks.append(value)
    return Escaped(callbacks, modules)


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
            found = [outer_value(py, one, node) for node in outer_names(one.node)]
            if put_off := next((it for it in found if isinstance(it, Opaque) and py.is_put_off(it)), None):
                with py.inside(one.home):
                    py.hand_over(one, put_off)  # Its text tells what it may do through that.
        elif isinstance(one, Class):
            found = [py.run.read(base, key) for base in one.known if base.members is None for key in base.keys]
        elif not isinstance(one, (Module, Opaque)):
            found = _unwrapped(one) if isinstance(one, Descriptor) else list(one.parts())
        pending |= dict.fromkeys(it for it in found if it not in seen)
    return False


def outer_value(py: Machine, function: Function, dotted: tuple[str, ...]) -> Value:
    """What a name such as `config.SIZES` means in the function, through any modules."""
    value = py.run.read(function.home.outer_holder(dotted[0]), dotted[0])
    for name in dotted[1:]:
        value = py.run.read(value, name) if isinstance(value, Module) else value
    return value


def _sets_shared_attribute(py: Machine, function: Function) -> bool:
    owners = (outer_value(py, function, dotted) for dotted in attribute_owners(function.node))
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
        py.escape([target], why)
    return Opaque(why, (decorator, target))


def call_back(py: Machine, callback: Value, why: Unread) -> None:
    """Run a function or generator any number of times, with unknown arguments."""

    def once() -> None:
        if isinstance(callback, PyIterator):
            callback.produce(py.here(lambda item: py.escape([item], why)), True)
        else:
            py.escape([py.apply(callback, Arguments(rest=Opaque(why, havocked=True)))], why)

    if callback not in py.calling_back:
        py.calling_back.add(callback)
        try:
            repeat_unread(py.run, partial(py.run.fork, py.run.unknowns.new(why), once), why)
        finally:
            py.calling_back.remove(callback)


def give_up_on(py: Machine, values: Iterable[Value], why: Unread) -> None:
    """Havoc all that the functions among the values name, directly or not, without reading them."""
    reached = Bundle()
    reached.add(havoc_named(py, values, Opaque(why, (reached,), havocked=True), {reached: None}))


def havoc_named(py: Machine, values: Iterable[Value], unread: Opaque, done: dict[Value, None]) -> list[Value]:
    """The same, with the arguments and the result of `Executor.havoc_more`."""
    pending, passed = list(values), list[Value]()
    while pending:
        reached = py.run.havoc_more(pending, unread, done)
        passed += reached
        pending = []
        for value in reached:
            if isinstance(value, Function):
                pending += _named_by(py, value.node, value.home, unread.why)
            elif isinstance(value, Instance):
                pending += [py.run.read(base, key) for base in value.cls.known for key in base.keys]
            elif isinstance(value, Descriptor):
                pending += [value.function, value.setter]
    return passed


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
    statements, names, declarations = _mentions(code)
    py.run.steps += statements
    values = [py.run.read(holder, name) for name in names for holder in (frame.holder(name), frame.module)]
    for node in declarations:
        for name in node.names:
            holder = frame.module if isinstance(node, ast.Global) else frame.holder(name)
            values.append(py.run.read(holder, name))
            py.run.write(holder, name, Opaque(why, havocked=True))
    return [it for it in dict.fromkeys(values) if it is not UNSET and (not isinstance(it, Module) or it.path)]


@per_run
def _mentions(code: ast.AST) -> tuple[int, list[str], list[ast.Global | ast.Nonlocal]]:
    """The number of its statements, its names, and its `global` and `nonlocal` statements."""
    nodes = list(ast.walk(code))
    return (
        sum(isinstance(it, ast.stmt) for it in nodes),
        list(dict.fromkeys(it.id for it in nodes if isinstance(it, ast.Name))),
        [it for it in nodes if isinstance(it, (ast.Global, ast.Nonlocal))],
    )
