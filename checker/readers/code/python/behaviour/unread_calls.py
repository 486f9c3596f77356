"""Record a call that is not read: its symbol, what it may change, and the arguments that are outputs."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from functools import partial

from checker.readers.code.behaviour.clocks import CLOCKS
from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.result import Channel, Loops
from checker.readers.code.behaviour.symbols import Symbolic, SymbolKind
from checker.readers.code.names import is_logging
from checker.readers.code.python.behaviour.machine import SymbolicMachine, key_text
from checker.readers.code.python.behaviour.outputs import leaves
from checker.readers.code.python.behaviour.parts import hand_over, kept_by, lend, may_raise
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.outer_writes import CHANGING
from checker.readers.code.python.syntax import declares_outer, dotted_name, spelling
from checker.readers.code.python.values import (
    FLOAT,
    Arguments,
    Dict,
    Function,
    Instance,
    PyIterator,
    PyNumber,
    text_of,
)
from checker.readers.code.values import NOTHING, Value
from checker.terms.expr import TRUE, Expr

# Those that only measure an array or a group, or lay out a string.
_MEASURES = frozenset({"size", "numel", "nelement", "dim", "element_size", "ljust", "rjust", "center", "zfill"})
_BUILDER = re.compile(r"[A-Z][a-z]\w*|(?:as_?)?(?:tensor|array)")  # It keeps what it is handed.
_GETTER = re.compile(r"\._*get\w+")
_CONSUMING = re.compile(r"(?:next|pop|read|recv|send|step|advance|reset|flush|get_nowait)(?:left|item|lines?|_\w+)?")


def unread_call(
    py: SymbolicMachine,
    name: str,
    receivers: Sequence[Value],
    arguments: Arguments,
    is_discarded: bool,
    *,
    is_own: bool = False,
) -> Value:
    """The project's own functions may reach each other through the variables of its modules."""
    run, node = py.run, py.node
    written = dotted_name(node.func) if isinstance(node, ast.Call) else ""
    logs = is_logging(written) or is_logging(name) or name == "warnings.warn"
    if node is py.discarded and logs and not _keeps_something(py, name.removeprefix("."), written):
        py.assume("only logs, and changes nothing")
        return NOTHING
    if name in ("os.abort", "os._exit"):
        run.fail(py.at, "ends the process")
    keywords = dict(sorted(arguments.keywords.items()))
    rest = py.spreads.get(arguments.rest, (arguments.rest,)) if arguments.rest else ()
    given = [*arguments.positional, *keywords.values(), *rest]
    given = [collect(py, it) if isinstance(it, PyIterator) else it for it in given]
    handed = [*receivers, *given]
    flat = joined(f"{name}({{}}; {', '.join([*keywords, *'*' * len(rest)])})", map(py.flatten, handed))
    roots = [root for it in flat.operands for root in run.root_of(it) if _is_object(py, it)]
    roots += [] if receivers else [name.partition(".")[0]]
    roots += ["the project"] * is_own
    # An equal float is not the same to the callee as an integer.
    floats = (place for place, it in enumerate(given) if isinstance(it, PyNumber) and it.types == FLOAT)
    flat = flat._replace(shape=flat.shape + "".join(f" float {it}" for it in floats))
    if kept := kept_by(py, receivers):  # This event makes a proof rest on them, and costs no witness.
        run.unread_call(joined("kept {}", map(py.flatten, kept)), py.label, py.at, roots, is_discarded=True)
    made = run.unread_call(flat, py.label, py.at, roots, is_discarded=is_discarded)
    if name == "collections.Counter" and len(given) == 1 and isinstance(given[0], Dict):
        py.counters[made] = py.call(py.builtins.initial["dict"], given[0])
    lend(py, given, [*receivers, py.symbolic(made.node)])
    py.receivers.update(py.stable(it.expr) for it in handed if isinstance(it, Symbolic) and py.is_counter(it.expr))
    made.is_clock = name in CLOCKS
    made.is_measure = bool(receivers) and name[1:] in _MEASURES - py.request.changed and not is_discarded
    if made.is_measure:
        py.assume("changes nothing")
    if not (made.is_clock or made.is_measure):
        py.note_shield(made)
    made.is_change = not is_discarded and _changes_input(py, name.removeprefix("."), receivers)
    has_numbers = not all(isinstance(it, Symbolic) or key_text(it) for it in given)
    made.is_query = not (has_numbers or made.is_clock or is_discarded) and name.lstrip(".") not in py.request.changed
    made.is_setting = seems_getter(py, name, given) and not is_discarded
    py.assume("gives the same result on both sides for equal arguments")
    if is_discarded:
        count = len(arguments.positional)
        emit_arguments(
            py,
            item_store(py, receivers[0]) if name == "[]=" else name,
            given[:count],
            dict(zip(keywords, given[count:], strict=False)),
        )
    elif node in py.returned and made not in py.counters and _BUILDER.fullmatch(name.rpartition(".")[2]):
        # A unit or an option may make up for another number, so only calls that have the same ones are paired.
        options = ", ".join([*filter(None, (_option(py, it) for it in given)), *keywords])
        for place, value in enumerate(given, 1):
            emit(
                py,
                Channel.HANDED,
                f"argument {place} of {written}({options or '…'})",
                NOTHING if _option(py, value) else value,
            )
    if py.request.loops is not Loops.UNROLLED and not made.is_measure:
        hand_over(py, [*handed, *kept, *[py.symbolic(py.surroundings)] * is_own], made.node)
    if callbacks := [it for it in (*given, *kept) if isinstance(it, Function) and declares_outer(it.node)]:
        py.escape(callbacks, py.why())
    may_raise(py, made.node)
    return py.symbolic(made.node)


def _changes_input(py: SymbolicMachine, method: str, receivers: Sequence[Value]) -> bool:
    symbols = (one for it in receivers if isinstance(it, Symbolic) for one in py.run.symbols_in(py.stable(it.expr)))
    is_input = any(it.origin is SymbolKind.INPUT for it in symbols)
    return is_input and (method in CHANGING or bool(_CONSUMING.fullmatch(method)) or py.is_storing_method(method))


def seems_getter(py: SymbolicMachine, method: str, keys: Sequence[Value]) -> bool:
    """Whether it seems to look up a setting by a fixed name."""
    return bool(_GETTER.fullmatch(method) and keys) and all(map(text_of, keys)) and method[1:] not in py.request.changed


def _option(py: SymbolicMachine, value: Value) -> str:
    """The spelling of a fixed string, of a member of an enum, or of a library's constant."""
    if isinstance(value, Instance):
        return py.member_name(value)
    if isinstance(value, Symbolic) and (symbol := py.run.symbol_of(value.expr)):
        return symbol.label if [symbol, *py.owners(symbol)][-1].head in py.libraries else ""
    return text_of(value) or ""


def spelled_callee(py: SymbolicMachine, otherwise: str) -> str:
    return spelling(py.node.func) if isinstance(py.node, ast.Call) else otherwise


def emit_arguments(py: SymbolicMachine, name: str, positional: Sequence[Value], keywords: Mapping[str, Value]) -> None:
    # A function goes by its full name, which stays when its import is written in another way.
    is_full = re.fullmatch(r"\w+(?:\.\w+)+", name)
    callee = f"{name if is_full else spelled_callee(py, name)}(…)"
    py.run.emit(Channel.HANDED, f"the call {callee}", TRUE, py.at)
    for place, value in (*enumerate(positional, 1), *keywords.items()):
        emit(py, Channel.HANDED, f"argument {place} of {callee}", value)


def item_store(py: SymbolicMachine, whole: Value) -> str:
    """The name of a store at a computed index. That of an input tells it from the stores in other objects."""
    symbol = py.run.symbol_of(py.stable(whole.expr)) if isinstance(whole, Symbolic) else None
    return f"{symbol.label}[]=" if symbol and symbol.origin is SymbolKind.INPUT else "[]="


def _keeps_something(py: SymbolicMachine, method: str, written: str) -> bool:
    """Whether a call that is named like logging is none, as `self.trace.append(t)` and the project's `meter.log(t)`."""
    return method in CHANGING or (not is_logging(written.rpartition(".")[0]) and py.is_storing_method(method))


def _is_object(py: SymbolicMachine, operand: Expr) -> bool:
    return any(it.name not in py.run.numbers for it in py.run.symbols_in(operand))


def emit(py: SymbolicMachine, channel: Channel, path: str, value: Value) -> None:
    for leaf in leaves(py, path, value):
        py.run.fork(leaf.given, partial(py.run.emit, channel, leaf.path, leaf.value, py.at))
