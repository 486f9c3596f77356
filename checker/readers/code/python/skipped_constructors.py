"""Havoc what a constructor that `Cls.method(obj(...))` skips would have changed outside its object."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.readers.code.python.escapes import outer_value
from checker.readers.code.python.machine import Machine, keep
from checker.readers.code.python.outer_writes import CONSTRUCTORS, OuterWrites
from checker.readers.code.python.syntax import outer_names, parse_module, read_module
from checker.readers.code.python.values import Class, Descriptor, Dict, Function, Instance, List, Module, Native, Set
from checker.readers.code.values import REST, UNSET, Opaque, Record, Value
from checker.terms.location import Location
from checker.terms.memo import per_run

_MAKERS = (*CONSTRUCTORS, "__new__", "__attrs_post_init__", "model_post_init")


def skip_constructor(py: Machine, sketch: Instance, context: RunContext) -> None:
    cls = sketch.cls
    reached = list(_reached(py, cls))
    callees: dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]] = defaultdict(list)
    for function, owner in reached:
        if not isinstance(node := function.node, ast.Lambda):
            callees[owner.name if owner and node.name == "__init__" else node.name].append(node)
    for function, owner in reached:
        if isinstance(node := function.node, ast.Lambda):
            continue
        home, writes = function.home, context.once(_writes, function.home.module.path)
        reason = f"`obj(...)` skips the constructor of `{cls.name}`, which may change this value"
        hint = "Call the constructor under `call`, or set the value under `given`."
        why = Unread(Location(home.module.path, node.lineno), reason, hint=hint)
        _havoc(py, function, owner, writes.of(node, callees.__getitem__), why)
        kept = [py.run.read(home.outer_holder(it), it) for it in sorted(writes.kept_by(node))]
        keep(sketch.initial[REST], [it for it in kept if isinstance(it, (List, Dict, Set, Instance))])
        # A plain function may be handed the object, and hide a constant of its class.
        for name in sorted(_stored(node) - sketch.initial.keys()) if owner is None else ():
            if any(name in it.keys for it in cls.known):
                sketch.initial[name] = Opaque(why)


@per_run
def _stored(function: ast.AST) -> set[str]:
    return {it.attr for it in ast.walk(function) if isinstance(it, ast.Attribute) and isinstance(it.ctx, ast.Store)}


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
    if not words:
        return
    run, home = py.run, function.home
    changed = [outer_value(py, function, it) for it in outer_names(function.node) if it[0] in words]
    roots = [run.read(home.outer_holder(it), it) for it in sorted(words) if it.isidentifier()]
    holders = [it for it in (*roots, *changed) if isinstance(it, Class) or (isinstance(it, Module) and it.path)]
    cells: list[tuple[Record, str]] = []
    for word in sorted(words):
        if word.startswith(("global ", "nonlocal ")):
            kind, name = word.split()
            cells.append((home.module if kind == "global" else home.outer_holder(name), name))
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
