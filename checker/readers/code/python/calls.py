"""Interpret calls. The project's functions and classes are followed, and any other call havocs what it is handed."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.executor import Label
from checker.readers.code.names import is_logging
from checker.readers.code.python.class_rules import refuse_abstract
from checker.readers.code.python.enums import member_with_value
from checker.readers.code.python.escapes import give_up_on
from checker.readers.code.python.footprints import LOADERS, RUNNERS
from checker.readers.code.python.frames import Frame, TextOrigin
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.lookup import bind, intercepting_base, lookup, special
from checker.readers.code.python.machine import Machine, keep, reachable
from checker.readers.code.python.parameters import as_annotated, bind_arguments
from checker.readers.code.python.records import TYPED_DICT, make_tuple
from checker.readers.code.python.sequences import each_length
from checker.readers.code.python.syntax import dotted_name, names_of, spelling
from checker.readers.code.python.type_errors import refuse_types
from checker.readers.code.python.values import (
    EXCEPTIONS,
    OBJECT,
    Arguments,
    Bound,
    Class,
    Consumer,
    Descriptor,
    Dict,
    DictView,
    Function,
    Instance,
    Items,
    Native,
    Outside,
    PyIterator,
    Signature,
    scalar,
    text_of,
)
from checker.readers.code.python.where import where_arguments
from checker.readers.code.values import NOTHING, REST, UNSET, Bundle, Keeper, Opaque, Record, Value
from checker.terms.location import Location

_BY_NAME = re.compile(rf"\b(?:{'|'.join((*LOADERS, *RUNNERS))}|patch|patch\.dict|setattr)$")


def evaluate_call(py: Machine, node: ast.Call, awaited: bool = False) -> Value:
    logs = bool(py.handlers) and is_logging(dotted_name(node.func))
    with py.never_raising(logs):
        callee = py.evaluate(node.func)
    written = [(None, it) for it in node.args] + [(it.arg or "**", it.value) for it in node.keywords]
    if given := py.given_result(node, callee):
        return given
    name = callee.name if isinstance(callee, Native) else ""
    if name == "sum" and node.args and isinstance(node.args[0], ast.ListComp):
        # The list is of no other use, and a generator's sum can have a closed form.
        written[0] = None, ast.copy_location(ast.GeneratorExp(node.args[0].elt, node.args[0].generators), node.args[0])
    if name == "where" and len(written) == 3 and not any(key or isinstance(it, ast.Starred) for key, it in written):
        return apply(py, callee, Arguments(where_arguments(py, node.args)), awaited)
    with py.never_raising(logs and (isinstance(callee, Opaque) or name == "print")):
        pieces = [_piece(py, keyword, argument) for keyword, argument in written]
    return _spread(py, pieces, Arguments(), lambda arguments: apply(py, callee, arguments, awaited))


def _piece(py: Machine, name: str | None, node: ast.expr) -> tuple[str | None, Value]:
    if isinstance(node, ast.Starred):
        return "*", collect(py, py.evaluate(node.value))
    value = py.evaluate(node)
    if name == "**" and not isinstance(value, Dict):
        value = py.on_symbols("items", value) or py.call(py.builtins.initial["dict"], value)
    return name, collect(py, DictView(value, "items")) if name == "**" and isinstance(value, Dict) else value


def _spread(
    py: Machine, pieces: list[tuple[str | None, Value]], done: Arguments, finish: Callable[[Arguments], Value]
) -> Value:
    """Unpack `*` and `**`, once for each number of arguments that they can stand for."""
    done = Arguments(list(done.positional), dict(done.keywords), done.rest)
    for place, (name, value) in enumerate(pieces):
        if name in ("*", "**"):
            return py.run.each(value, lambda it: _unpack(py, name, it, pieces[place + 1 :], done, finish))  # noqa: B023
        if name:
            done.keywords[name] = value
        elif done.rest:
            done.rest = py.spread(done.rest, value)
        else:
            done.positional.append(value)
    return finish(done)


def _unpack(
    py: Machine,
    star: str | None,
    content: Value,
    later: list[tuple[str | None, Value]],
    done: Arguments,
    finish: Callable[[Arguments], Value],
) -> Value:
    def unreadable() -> Value:
        return _spread(
            py, later, replace(done, rest=py.spread(content, scalar(star or ""), *filter(None, [done.rest]))), finish
        )

    def unpacked(values: list[Value]) -> Value:
        if star == "*":
            return _spread(py, [*((None, value) for value in values), *later], done, finish)
        pairs = [(text_of(parts[0]), parts[1]) for it in values if isinstance(it, Items) and (parts := it.parts())]
        readable = len(pairs) == len(values) and all(name and name not in ("*", "**") for name, _ in pairs)
        return _spread(py, [*pairs, *later], done, finish) if readable else unreadable()

    return each_length(py, content, unpacked) if isinstance(content, Items) and content.ordered else unreadable()


def apply(py: Machine, callee: Value, arguments: Arguments, awaited: bool = False) -> Value:
    def call(one: Value) -> Value:
        match one:
            case Function():
                return _call_function(py, one, arguments, awaited)
            case Bound():
                return apply(py, one.function, arguments.after(one.receiver), awaited)
            case Native():
                return one.action(py, arguments)
            case Class():
                return _construct(py, one, arguments)
            case Descriptor(kind="staticmethod"):
                return apply(py, one.function, arguments)
        if one is NOTHING:
            py.fail("TypeError", "calls None")
        if not getattr(one, "loose", False):
            refuse_types(py, operator.call, one)
        if (method := special(py, one, "__call__")) is not UNSET:
            return apply(py, method, arguments)
        return unreadable_call(py, one, arguments)

    return py.run.each(callee, call)


def unreadable_call(py: Machine, callee: Value, arguments: Arguments) -> Value:
    why, node = py.why(), py.node
    name = dotted_name(node.func) if isinstance(node, ast.Call) else ""
    receivers = [callee.receiver] if isinstance(callee, Outside) and callee.receiver else []
    handed = [callee, *receivers, *arguments.values]
    if name.endswith("__subclasses__"):
        handed += [heir for it in reachable(handed) if isinstance(it, Class) for heir in it.heirs]
    if isinstance(callee, Opaque) and not isinstance(callee, Outside) and not _is_method_of_known(callee):
        # The cause lies where the callee became unread.
        result_why = callee.why if callee.havocked or not why.given else replace(callee.why, given=why.given)
    else:
        result_why = why
    if isinstance(node, ast.Call) and py.qualified(node.func) in ("os.abort", "os._exit"):
        py.run.fail(py.at, "ends the process")
    varies = py.varies(handed)
    if is_logging(name) and "out" not in arguments.keywords and not _may_have_body(py, callee, name):
        py.assume("only logs, and changes nothing")
        py.escape([it for it in arguments.values if isinstance(it, PyIterator)], why)
    else:
        py.assume("changes only what it can reach from what it is handed")
        if name.endswith("__init__") and py.frame.owner:
            why = _base_constructor(py, py.frame.owner)
        # A call that is unreadable only because its callee was havocked keeps the blame on what havocked it.
        inherits = isinstance(callee, Opaque) and callee.havocked and not py.base_constructors & {why, result_why}
        py.escape(handed, result_why if inherits else why)
        if isinstance(node, ast.Call) and _BY_NAME.search(spelling(node.func)):
            py.reach_by_name(spelling(node))
        keep(callee, arguments.values)
        py.may_raise(why)
    reaches = reachable(handed)
    keeps = () if any(isinstance(it, Bundle) for it in reaches) else (Bundle(),)
    return Opaque(result_why, (*reaches, *keeps), varies=varies)


def _base_constructor(py: Machine, cls: Class) -> Unread:
    """The reason to report for what an unread base's constructor havocs. That of a plain base spares the methods."""
    if base := intercepting_base(py, cls):
        return base.why
    py.base_constructors.add(why := py.why())
    return why


def _may_have_body(py: Machine, callee: Value, name: str) -> bool:
    """Whether the unread callee may be the project's: decorated, on a havocked object, or in an unread module."""
    if isinstance(callee, Opaque) and callee.why in py.unread_modules:
        return True
    reached, last = reachable([callee]), name.rpartition(".")[2]
    kept = (it for bundle in reached if isinstance(bundle, Bundle) for it in bundle.values)
    is_kept = any(isinstance(it, Keeper) or (isinstance(it, Function) and it.signature.name == last) for it in kept)
    return is_kept or any(isinstance(it, (Function, Keeper)) for it in reached)


def _is_method_of_known(callee: Opaque) -> bool:
    return not callee.havocked and any(isinstance(it, (Instance, Class)) for it in callee.reaches)


def _call_function(py: Machine, function: Function, arguments: Arguments, awaited: bool) -> Value:
    node, names = function.node, names_of(function.node)

    def cut_off(predicate: str = "is past the limit on recursion") -> Value:
        why = py.run.exhaustion(py.at) if py.run.budget_exhausted else py.why(predicate)
        give_up_on(py, [function, *arguments.values], why)
        py.may_raise(why)
        return Opaque(why, (function, *reachable(arguments.values)), havocked=True)

    if py.run.read(function, REST) is not UNSET:
        return cut_off("is of a function that was changed")
    if isinstance(node, ast.AsyncFunctionDef) and (names.yields or not (awaited or py.frame.role is TextOrigin.CALL)):
        return cut_off("makes a coroutine, which may run at any time")
    bound = bind_arguments(py, function.signature, arguments)
    frame = function.home.inner(py.run.create(Record()), names)
    frame.function, frame.caller = function, py.frame
    for name, value in bound.items():
        py.run.write(
            frame.cells, name, as_annotated(py, function, name, value) if py.frame.role is TextOrigin.CALL else value
        )

    site = py.node if py.frame.role is TextOrigin.CODE and isinstance(py.node, ast.Call | ast.Attribute) else None

    def run_body(frame: Frame) -> Value:
        def body(end: Label) -> Value:
            frame.exit = end
            py.entered(frame)
            with py.inside(frame, node):
                if isinstance(node, ast.Lambda):
                    return py.evaluate(node.body)
                py.execute(node.body)
                return NOTHING

        def whole() -> Unread:
            return Unread(Location(function.home.module.path, node.lineno), f"`{function.signature.name}`")

        call = partial(py.run.call, node, body, cut_off, lambda: spelling(site) if site else "")
        return py.run.spend(py.spender(is_call=True) if site else whole, call)

    def produce(consume: Consumer, any_order: bool) -> None:
        outcome = run_body(replace(frame, consumer=consume, loops=[]))
        if isinstance(outcome, Opaque) and outcome.havocked:
            py.iterate(outcome, consume)

    return py.run.create(PyIterator(produce, bound.values())) if names.yields else run_body(frame)


def _construct(py: Machine, cls: Class, arguments: Arguments) -> Value:
    if cls.members is not None:
        return member_with_value(py, cls, arguments)
    if any(base.is_tuple for base in cls.known):
        return make_tuple(py, cls, arguments)
    if TYPED_DICT in cls.known:
        return apply(py, py.builtins.initial["dict"], arguments)
    refuse_abstract(py, cls)
    instance = py.run.create(Instance(cls))

    def refuse_result(result: Value) -> None:
        if result is not NOTHING and not isinstance(result, Opaque):
            py.fail("TypeError", f"makes a `{cls.name}`, whose `__init__` returns a value")

    def initialize(found: Value) -> None:
        if isinstance(found, Opaque) and (why := _base_constructor(py, cls)) not in py.base_constructors:
            py.escape([instance], why)
        if found is not OBJECT.initial["__init__"]:
            py.run.each(apply(py, bind(py, found, instance, cls), arguments), refuse_result)
        elif EXCEPTIONS["BaseException"] in cls.known:
            py.run.write(instance, "args", Items.of(arguments.positional))
        else:
            bind_arguments(py, Signature(cls.name, ()), arguments)

    py.run.each(lookup(py, cls, "__init__"), initialize)
    return instance
