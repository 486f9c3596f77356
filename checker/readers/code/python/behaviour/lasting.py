"""Put symbols in place of the state that outlives a call: variables of modules, classes and closures that change."""

from __future__ import annotations

from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.symbols import Flat, Symbolic, SymbolKind
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.state import (
    changed_inside,
    changed_state,
)
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.outer_writes import is_cached
from checker.readers.code.python.values import (
    FLOAT,
    Class,
    Dict,
    Function,
    Instance,
    Items,
    List,
    Module,
    Native,
    Outside,
    PyNumber,
    Set,
)
from checker.readers.code.values import UNSET, Opaque, Primitive, Record, Value


def on_entry(py: SymbolicMachine, holder: Value, name: str, label: str, value: Value) -> Value:
    """An input in place of a variable of a module or class that some function changes."""
    module = holder if isinstance(holder, Module) else py.homes.get(holder) if isinstance(holder, Class) else None
    if not (module and module.path and py.is_calling) or isinstance(value, (Symbolic, Outside, Class, Module)):
        return value
    # An unread first value does not matter, unless it has changed or the call itself made it unread.
    assert isinstance(holder, Record)
    if isinstance(value, Opaque) and (name in py.request.changed or py.entry_state.read((holder, name)) is not value):
        return value
    if (
        not _is_state(py, module, name, value, holder.name if isinstance(holder, Class) else "")
        or (holder, name) in py.globals_set
    ):
        return value
    py.defaults[label] = value
    if _is_under_cache(py):
        node = py.run.view(Flat(f"cached {label}"), f"the {label} of an earlier call", py.at)
    else:
        node = py.run.view(Flat(f"global {label}"), label, py.at, origin=SymbolKind.INPUT)
    for symbol in py.run.symbols_in(node):
        symbol.is_real |= isinstance(value, PyNumber) and value.types == FLOAT
        if isinstance(value, Instance) and value.cls.node:
            py.classes[symbol.name] = value.cls
    if pauses := py.handed_to(py.surroundings):
        node = py.run.view(
            joined("resumed {}", map(py.flatten, [py.symbolic(node), *pauses])), label, py.at, usual=node
        )
    return py.symbolic(node)


def note_assignment(py: SymbolicMachine, holder: Record, name: str) -> None:
    """The call is about to assign a shared variable. On other paths it keeps its value on entry."""
    cell, state = (holder, name), py.run.state
    if cell not in py.globals_set and (first := state.read(cell)) is not UNSET:
        label = f"{holder.name}.{name}" if isinstance(holder, Class) else name
        entry = in_closure(py, holder, name, on_entry(py, holder, name, label, first))
        while cell not in state.cells and state.parent:
            state = state.parent
        state.cells[cell] = entry
    py.globals_set[cell] = py.at


def _is_under_cache(py: SymbolicMachine) -> bool:
    frame: Frame | None = py.frame
    while frame and not (frame.function and is_cached(frame.function.node)):
        frame = frame.caller
    return frame is not None


def unless_state(py: SymbolicMachine, value: Value) -> Value:
    """A symbol in place of an object that is part of a changing variable, but is reached under another name."""
    module = py.frame.module
    if not (isinstance(value, (List, Dict, Set, Instance)) and module.path) or value in py.objects:
        return value
    if module not in py.state_objects:
        py.state_objects[module] = _objects_in(py, module)
    if (path := py.state_objects[module].get(value)) is None:
        return value
    py.defaults[path] = value
    return py.symbolic(py.run.view(Flat(f"alias of {path}"), py.label, py.at))


def _objects_in(py: SymbolicMachine, module: Module) -> dict[Value, str]:
    """The mutable objects that the module's changing variables hold, each with its path."""
    names = sorted(py.files.once(changed_state, module.path).intersection(module.keys))
    pending = [(it, py.run.state.read((module, it))) for it in names if (module, it) not in py.globals_set]
    found: dict[Value, str] = {}
    for path, value in pending:
        is_member = isinstance(value, Instance) and value.cls.members is not None
        if isinstance(value, (List, Dict, Set, Instance)) and value.mutable and not (is_member or value in found):
            found[value] = path
            pending += [(f"{path}[{getattr(it, 'name', it)}]", py.run.state.read((value, it))) for it in value.keys]
        elif isinstance(value, Items):
            pending += [(f"{path}[{place}]", it) for place, it in enumerate(value.parts())]
    return found


def is_changed_state(py: SymbolicMachine, function: Function, attribute: str = "") -> bool:
    """Whether any code changes this attribute of the function, or else the objects that its cache holds."""
    words = {function.signature.name, *[f".{attribute}"] * bool(attribute)}
    return bool(function.home.module.path) and words <= py.files.once(changed_state, function.home.module.path)


def in_closure(py: SymbolicMachine, holder: Record, name: str, value: Value) -> Value:
    """A symbol in place of a variable that outlives the call which made it, if an inner function changes it."""
    frame = py.closures.get(holder)
    if not (frame and frame.function) or isinstance(value, Opaque) or (holder, name) in py.globals_set:
        return value
    if changed_inside(frame.function.node).isdisjoint([name, f"nonlocal {name}"]):
        return value
    maker = frame.function.signature.name
    alike = [cells for cells, it in py.closures.items() if it.function and it.function.signature.name == maker]
    py.defaults[f"{maker}.{name}"] = value
    node = py.run.view(Flat(f"{name} of {maker} {alike.index(holder)}"), name, py.at)
    for symbol in py.run.symbols_in(node):
        symbol.is_real |= isinstance(value, PyNumber) and value.types == FLOAT
    return py.symbolic(node)


def _is_state(py: SymbolicMachine, module: Module, name: str, value: Value, cls: str) -> bool:
    """An object that was imported by name is still that of its own module."""
    origin, word = py.importer.copied_from.get((module, name), (None, ""))
    is_imported = isinstance(origin, Module) and origin.path and origin is not module
    is_shared = is_imported and isinstance(value, (Record, Native))
    state = py.files.once(changed_state, module.path)
    if isinstance(value, Function):
        return not cls and f"global {name}" in state
    if isinstance(value, Primitive) and not cls:
        return not state.isdisjoint([f"global {name}", f"= {name}", ".*"])
    if isinstance(value, Opaque):
        return not cls and f"global {name}" in state
    is_changed = not state.isdisjoint([f".{name}", f"{cls}.*"] if cls else [name, ".*"])
    return is_changed or bool(is_shared and word in py.files.once(changed_state, getattr(origin, "path", "")))
