"""Turn any value into a shape and its numbers, by which it can be compared with one of another reading."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from hashlib import sha256

from checker.readers.code.behaviour.recorder import flat_choice, joined
from checker.readers.code.behaviour.symbols import Flat, Symbol, Symbolic
from checker.readers.code.python.behaviour.machine import MAX_DEPTH, SymbolicMachine
from checker.readers.code.python.mappings import DictKey
from checker.readers.code.python.subscripts import Slice
from checker.readers.code.python.syntax import outer_names
from checker.readers.code.python.values import (
    Bound,
    Class,
    Descriptor,
    Dict,
    DictView,
    Function,
    Infinity,
    Instance,
    Items,
    List,
    Module,
    Native,
    PyIterator,
    PyNumber,
    Range,
    Set,
    Text,
)
from checker.readers.code.values import UNSET, Choice, Marker, Opaque, Record, Value
from checker.terms.domain import REALS
from checker.terms.expr import TRUE


def flatten(py: SymbolicMachine, value: Value, around: tuple[Value, ...] = ()) -> Flat:
    """Two values with equal shapes and operands are the same to any code that is handed them."""
    if value in around:
        return Flat(f"outer {around.index(value)}")
    py.run.step()
    inner = (*around, value) if isinstance(value, Record) else around

    def parts(template: str, values: Sequence[Value]) -> Flat:
        return joined(template, (flatten(py, it, inner) for it in values))

    match value:
        case Choice():
            return flat_choice(value, lambda it: flatten(py, it, around))
        case Symbolic() if not (stored := _changed_parts(py, value)) or py.stores in around:
            return Flat("_", (value.expr,))
        case Symbolic():
            held = (flatten(py, py.run.read(py.stores, it.name), (*around, py.stores)) for it in stored)
            return joined(f"_ with {''.join(it.head for it in stored)}: {{}}", [Flat("_", (value.expr,)), *held])
        case PyNumber():
            return Flat("_", (value.expr,))
        case Text():
            return Flat("'_'", (value.expr,))
        case Class() if value.node and value.node.col_offset:  # Its methods have no rows of their own.
            return Flat(f"class {sha256(ast.dump(value.node).encode()).hexdigest()[:12]}")
        case Class() if constants := _changed_constants(py, value):
            return parts(f"{value.name}({{}})", constants)
        case Marker() | Class() | Module() | Native() if not getattr(value, "holds", ()):
            return Flat(value.name)
        case Native():
            return parts(f"{value.name}({{}})", value.holds)
        case Infinity():
            return Flat(f"{value.sign} inf")
        case Range():
            return Flat("range", (value.start, value.stop, value.step))
        case Slice():
            return parts("slice({})", value.bounds)
        case DictKey() | Bound() | DictView():
            return parts(f"{getattr(value, 'shows', '')}<{{}}>", list(value.parts()))
        case Items():
            present = tuple(test for test, _ in value.entries if test is not TRUE)
            marks = "".join("." if test is TRUE else "?" for test, _ in value.entries) * bool(present)
            return joined("({})", [Flat(marks, present), parts("{}", value.parts())])
        case Instance() if value in py.objects:
            return flatten(py, py.symbolic(py.objects[value]), around)
        case Instance() if value.cls.members is not None:
            return Flat(f"{value.cls.name}.{py.member_name(value)}")
        case Instance() if any(_has_changed_member(py, it) for it in value.cls.known):
            pass  # Code that is handed it may call the method that changed.
        case List() | Set() | Dict() | Instance() if len(around) < MAX_DEPTH:
            keys = [key for key in (*value.initial, *value.keys) if py.run.read(value, key) is not UNSET]
            name = f"{value.cls.name}{sorted(map(str, keys))}" if isinstance(value, Instance) else type(value).__name__
            keys = sorted(keys, key=str) if isinstance(value, Instance) else keys
            return parts(f"{name}({{}})", [py.run.read(value, key) for key in keys])
        case PyIterator():
            return Flat("iterator", flatten(py, py.unread(value)).operands)
        case Function() if len(around) < MAX_DEPTH:
            return _flat_function(py, value, inner)
    why = value.why if isinstance(value, Opaque) else py.why("holds a value that cannot be compared")
    return Flat("_", (py.run.unknowns.new(why, REALS),))


def _has_changed_member(py: SymbolicMachine, cls: Class) -> bool:
    """A changed word may be that of another class's member, as `__init__` often is."""
    is_touched = cls.name in py.request.changed or any(scope == cls.name for scope, _ in py.request.changed_members)
    words = py.request.changed.intersection(map(str, cls.keys))
    return bool(words) and (is_touched or not all(it.startswith("__") for it in words))


def _changed_constants(py: SymbolicMachine, cls: Class) -> list[Value]:
    """What code that is handed the class may find changed in it. Its methods have rows of their own."""
    names = {word for scope, word in py.request.changed_members if any(it.name == scope for it in cls.known)}
    values = (py.run.read(base, name) for base in cls.known for name in sorted(names))
    held = (py.run.read(it, "value") if isinstance(it, Instance) and cls.members else it for it in values)
    return [it for it in held if not isinstance(it, (Function, Descriptor, Marker))]


def _flat_function(py: SymbolicMachine, function: Function, around: tuple[Value, ...]) -> Flat:
    name, home = function.signature.name, function.home
    if not any(it.function for it in home.outwards()) and not isinstance(function.node, ast.Lambda):
        is_same = name not in py.request.changed or name in py.request.skipped
        why = py.why(f"uses `{name}`, which has changed, in a way that cannot be followed")
        return Flat(name, () if is_same else (py.run.unknowns.new(why, REALS),))
    names = dict.fromkeys(dotted[0] for dotted in outer_names(function.node))
    captured = [py.run.read(home.outer_holder(it), it) for it in names if home.outer_holder(it) is not home.module]
    if changed := py.request.changed.intersection(it for dotted in outer_names(function.node) for it in dotted):
        captured.append(Opaque(py.why(f"uses `{min(changed)}`, which has changed")))
    digest = sha256(ast.dump(function.node).encode()).hexdigest()[:12]
    return joined(f"function {digest}({{}})", (flatten(py, it, around) for it in captured))


def _changed_parts(py: SymbolicMachine, whole: Symbolic) -> list[Symbol]:
    """An option that only one side declares does not make its object another one, whatever it holds."""
    own = py.request.own_words.intersection(py.request.defaults)
    return [it for it in py.stored_under(whole.expr) if it.head[1:] not in own]
