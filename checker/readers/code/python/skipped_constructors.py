"""Havoc what a constructor that `Cls.method(obj(...))` skips would have changed outside its object."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.readers.code.python.escapes import outer_value
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.outer_writes import CONSTRUCTORS, OuterWrites
from checker.readers.code.python.syntax import outer_names, parse_module, read_module
from checker.readers.code.python.values import Class, Descriptor, Dict, Function, Instance, List, Module, Native, Set
from checker.readers.code.values import UNSET, Opaque, Record, Value
from checker.terms.location import Location
from checker.terms.memo import per_run

_MAKERS = (*CONSTRUCTORS, "__new__", "__attrs_post_init__", "model_post_init")


def skip_constructor(py: Machine, cls: Class, context: RunContext) -> None:
    for function, owner in _reached(py, cls):
        path = function.home.module.path
        if not isinstance(function.node, ast.Lambda) and (words := context.once(_writes, path).of(function.node)):
            reason = f"`obj(...)` skips the constructor of `{cls.name}`, which may change this value"
            hint = "Call the constructor under `call`, or set the value under `given`."
            _havoc(py, function, owner, words, Unread(Location(path, function.node.lineno), reason, hint=hint))


def _writes(context: RunContext, path: str) -> OuterWrites:
    return OuterWrites(parse_module(path, context.once(read_module, path)))


def _reached(py: Machine, cls: Class) -> Iterator[tuple[Function, Class | None]]:
    """The constructors and the functions that they name, directly or not, each with the class of its `self`."""
    pending: list[tuple[Value, Class | None]] = [(cls, None)]
    seen: set[tuple[Value, Class | None]] = set()
    for one, owner in pending:
        if (one, owner) in seen:
            continue
        seen.add((one, owner))
        if isinstance(one, Class):
            pending += [(py.run.state.read((base, name)), one) for base in one.known for name in _MAKERS]
        elif isinstance(one, Descriptor):
            pending += [(one.function, owner), (one.setter, owner)]
        elif isinstance(one, Native):
            pending += [(it, owner) for it in one.holds]
        elif isinstance(one, Function):
            yield one, owner
            named = [outer_value(py, one, dotted) for dotted in outer_names(one.node)]
            if put_off := next((it for it in named if isinstance(it, Opaque) and py.is_put_off(it)), None):
                with py.inside(one.home):
                    py.hand_over(one, put_off)
            pending += [(it, None) for it in named]
            classes = [it.cls if isinstance(it, Instance) else it for it in (owner, *named)]
            for holder in (it for it in classes if isinstance(it, Class)):
                cells = ((base, name) for base in holder.known for name in _attributes(one.node) if name in base.keys)
                pending += [(py.run.state.read(it), holder) for it in cells]


@per_run
def _attributes(function: ast.AST) -> list[str]:
    return sorted({it.attr for it in ast.walk(function) if isinstance(it, ast.Attribute)})


def _havoc(py: Machine, function: Function, owner: Class | None, words: set[str], why: Unread) -> None:
    run, home = py.run, function.home
    changed = [outer_value(py, function, it) for it in outer_names(function.node) if it[0] in words]
    roots = [run.read(home.holder(it), it) for it in sorted(words) if it.isidentifier()]
    holders = [it for it in (*roots, *changed) if isinstance(it, Class) or (isinstance(it, Module) and it.path)]
    cells: list[tuple[Record, str]] = []
    for word in sorted(words):
        if word.startswith(("global ", "nonlocal ")):
            kind, name = word.split()
            cells.append((home.module if kind == "global" else home.holder(name), name))
        elif word.endswith(".*"):
            run.havoc([run.read(home.module, word[:-2]) if word[:-2] else home.module], why)
        elif word.startswith("."):
            cells += [(it, word[1:]) for it in holders]
            for base in (it for it in (owner.known if owner else ()) if word[1:] in it.keys):
                if not isinstance(run.read(base, word[1:]), (Function, Descriptor)):
                    cells.append((base, word[1:]))
    changed += [*roots, *(run.read(*it) for it in cells)]
    run.havoc([it for it in changed if isinstance(it, (List, Dict, Set, Instance, Native))], why)
    for cell in cells:
        held = run.read(*cell)
        run.write(*cell, Opaque(why, () if held is UNSET else (held,), havocked=True))
