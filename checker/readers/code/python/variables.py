"""Read, write and delete Python variables in their scopes."""

from dataclasses import replace

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import EXCEPTIONS, Class, Module, Outside
from checker.readers.code.values import REST, UNSET, Choice, Opaque, Primitive, Record, Value
from checker.terms.expr import named

_UNREAD_BUILTINS = ("__import__", "Ellipsis", "aiter", "anext", "breakpoint", "bytearray", "compile", "memoryview")
# Python itself binds these, in a module or in the body of a class.
_IMPLICIT = ("__annotations__", "__builtins__", "__cached__", "__loader__", "__module__", "__qualname__")


def load(py: Machine, name: str) -> Value:
    def missing() -> Value:
        known = [key for frame in py.frame.outwards() for key in frame.cells.keys]
        local = py.frame.holder(name) is not py.frame.module
        py.missing("UnboundLocalError" if local else "NameError", f"`{py.frame.module.path}`", name, known)

    return settled(py, py.or_else(find(py, name), missing))


def find(py: Machine, name: str) -> Value:
    """The variable's value, or `UNSET` where the name is not bound."""
    frame = py.frame
    holder = frame.holder(name)
    value = py.cell(holder, _key(py, holder, name)) if holder is not frame.module else UNSET
    return py.or_else(value, lambda: _global(py, name)) if isinstance(holder, (Class, Module)) else value


def _global(py: Machine, name: str) -> Value:
    def unbound(rest: Value) -> Value:
        """Unread code, or an import of all that a foreign library has, may have hidden a builtin."""
        hides = isinstance(rest, Opaque) and rest.havocked and name not in EXCEPTIONS
        if rest is UNSET and name in _UNREAD_BUILTINS:
            rest = py.outside("is a builtin that cannot be read")
        elif rest is UNSET and name in _IMPLICIT:
            rest = py.outside()
        return rest if hides else py.or_else(py.cell(py.builtins, name), lambda: rest)

    module = py.frame.module
    return py.or_else(py.run.read(module, name), lambda: py.run.each(py.run.read(module, REST), unbound))


def settled(py: Machine, value: Value) -> Value:
    """A variable's value at a use. If it is unknown, this place and name become the reason that is reported."""
    if isinstance(value, Choice) and any(_is_pending(option) for _, option in value.options):
        return py.run.each(value, lambda option: settled(py, option))
    if isinstance(value, Outside) and not value.why.given:
        why = py.blame(value)
        return replace(value, why=why) if why.given else value
    return value


def _is_pending(value: Value) -> bool:
    return isinstance(value, Outside) and not value.why.given


def store(py: Machine, name: str, value: Value) -> None:
    holder = py.frame.holder(name)
    py.write_variable(holder, _key(py, holder, name), value)


def delete(py: Machine, name: str) -> None:
    load(py, name)
    store(py, name, UNSET)


def with_name(py: Machine, name: str, value: Value) -> Value:
    """The value, marked as assigned here."""
    if isinstance(value, Choice):
        return Choice(tuple((guard, with_name(py, name, option)) for guard, option in value.options))
    return value.with_expr(named(name, value.expr, py.at)) if isinstance(value, Primitive) else value


def _key(py: Machine, holder: Record, name: str) -> str:
    return py.frame.mangled(name) if isinstance(holder, Class) else name
