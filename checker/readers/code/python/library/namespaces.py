"""Model `vars(x)`, `x.__dict__` and `globals()`, which show an object's attributes as a dict."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from checker.readers.code.python import mappings
from checker.readers.code.python.library.registry import Implementation, native
from checker.readers.code.python.machine import Machine, reachable
from checker.readers.code.python.subscripts import write_through
from checker.readers.code.python.values import NAMESPACE_VIEW, Arguments, Instance, Items, Module, scalar, text_of
from checker.readers.code.values import NOTHING, REST, UNSET, Opaque, Record, Value

_OWNER = "<owner>"


def view_of(py: Machine, owner: Instance | Module) -> Instance:
    """Any use of it but those below is an unreadable call on the owner."""
    view = py.run.create(Instance(NAMESPACE_VIEW))
    view.initial.update({_OWNER: owner, REST: Opaque(py.why(), (owner,))})
    view.mutable = False
    return view


def _owner(view: Value) -> Record:
    owner = view.initial[_OWNER] if isinstance(view, Instance) else None
    assert isinstance(owner, Record)
    return owner


def _snapshot(py: Machine, view: Value) -> Value:
    owner = _owner(view)
    # pydantic keeps a model's private attributes elsewhere.
    is_model = isinstance(owner, Instance) and any("model_dump" in base.initial for base in owner.cls.known)
    hides = is_model and any(str(key).startswith("_") for key in owner.keys)
    if hides or isinstance(owner, Module) or py.run.read(owner, REST) is not UNSET:
        return Opaque(py.why(), reachable(py.run.read(owner, key) for key in (*owner.initial, *owner.keys, REST)))
    made = mappings.new_dict(py)
    for name in [key for key in (*owner.initial, *owner.keys) if isinstance(key, str)]:
        py.run.each(py.run.read(owner, name), partial(mappings.put, py, made, scalar(name)))
    return made


def _set(py: Machine, view: Value, key: Value, value: Value, /) -> None:
    if (name := text_of(key)) is None or _owner(view) in py.shared_dicts:
        write_through(py, py.unread(key, _owner(view)), value)
    else:
        py.run.write(_owner(view), name, value)


def _get(py: Machine, view: Value, key: Value, default: Value = NOTHING, /) -> Value:
    if (name := text_of(key)) is None:
        return py.call(py.attribute(_snapshot(py, view), "get"), key, default)
    found = py.run.each(
        py.cell(_owner(view), name), lambda it: py.unread(it, default) if isinstance(it, Opaque) else it
    )
    return py.or_else(found, lambda: default)


def _item(py: Machine, view: Value, key: Value, /) -> Value:
    return py.or_else(_get(py, view, key, UNSET), lambda: py.fail("KeyError", "raises KeyError"))


def _update(py: Machine, view: Value, /, *sources: Value, **named: Value) -> None:
    def assign(pair: Value) -> None:
        key, value = pair.parts() if isinstance(pair, Items) else (pair, pair)
        _set(py, view, key, value)

    merged = py.apply(py.builtins.initial["dict"], Arguments(list(sources), named))
    py.iterate(py.call(py.attribute(merged, "items")), assign)


def _keys(py: Machine, view: Value, /) -> Value:
    snapshot = _snapshot(py, view)
    return py.unread_scalar(snapshot) if isinstance(snapshot, Opaque) else snapshot


def _on_snapshot(name: str, py: Machine, view: Value, /) -> Value:
    snapshot = _snapshot(py, view)
    return snapshot if isinstance(snapshot, Opaque) else py.call(py.attribute(snapshot, name))


_METHODS: dict[str, Implementation] = {
    "__getitem__": _item,
    "__setitem__": _set,
    "__iter__": _keys,
    "__len__": lambda py, view: py.call(py.builtins.initial["len"], _keys(py, view)),
    "get": _get,
    "update": _update,
    **{name: partial(_on_snapshot, name) for name in ("keys", "values", "items", "copy")},
    **dict.fromkeys(("__eq__", "__or__", "__ror__"), lambda py, view, other: py.unread(view, other)),
}
NAMESPACE_VIEW.initial.update({name: replace(native(name, it), binds=True) for name, it in _METHODS.items()})
