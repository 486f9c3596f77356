"""Translate `while`, `do`, `for` and range-based `for` into the executor's `Loop`."""

from __future__ import annotations

from collections.abc import Callable

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import declared_by
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.numeric import INT64
from checker.readers.code.cpp.running.access import element, length_of, part_of_unread
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.running.scalars import condition, load
from checker.readers.code.cpp.running.variables import clause_value, define
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import TEXTS, UNTYPED, Array, Basic, Class, Map
from checker.readers.code.cpp.values import Initializer, Num, Overloads, Place, type_of
from checker.readers.code.executor import Label
from checker.readers.code.loops import Loop, run_loop
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import TRUE, Expr, Op, apply, literal

Body = Callable[[Label, Label], None]


def _body(m: Machine, node: Node, first: Callable[[], object] = lambda: None) -> Body:
    def body(broken: Label, continued: Label) -> None:
        with m.within(m.context._replace(broken=broken, continued=continued)), m.new_block():
            first()
            m.execute_all([node["body"]])

    return body


def while_loop(m: Machine, node: Node) -> None:
    clause = node["condition"]
    with m.new_block():
        run_loop(m.run, Loop(node.at, lambda: condition(m, clause_value(m, clause), clause["value"]), _body(m, node)))


def do_loop(m: Machine, node: Node) -> None:
    body, test = _body(m, node), node["condition"]

    def whole(broken: Label) -> None:
        m.run.gather(lambda continued: body(broken, continued))
        run_loop(m.run, Loop(node.at, lambda: condition(m, m.evaluate(test), test), body))

    m.run.gather(whole)


def for_loop(m: Machine, node: Node) -> None:
    first, test, update = node.get("initializer"), node.get("condition"), node.get("update")

    def goes_on() -> Expr:
        return condition(m, m.evaluate(test), test) if test else TRUE

    with m.new_block():
        if first:
            m.execute_all([first], ends_block=False) if first.kind == "declaration" else m.evaluate(first)
        run_loop(m.run, Loop(node.at, goes_on, _body(m, node), lambda: update and m.evaluate(update)))


def range_loop(m: Machine, node: Node) -> None:
    with m.new_block():
        if first := node.get("initializer"):
            m.execute_all(first.named, ends_block=False)
        whole = m.evaluate(node["right"])
        if isinstance(whole, Initializer):
            whole = temporary(m, Array(Basic.AUTO, None, "array"), whole, node["right"])
        is_followed = type_of(whole) not in TEXTS and not isinstance(type_of(whole), Map)
        m.run.each(load(m, whole, node["right"]) if is_followed else whole, lambda option: _over(m, node, option))


def _over(m: Machine, node: Node, whole: Value) -> None:
    site, run, declared = node["right"], m.run, declared_by(node)[0]
    length = length_of(m, whole, site) if isinstance(whole, Place) and isinstance(whole.type, Array) else None
    if isinstance(type_of(whole), Class):
        m.memory.havoc([whole, Overloads(())], unread(site, "has its own `begin` and `end`, which are not followed"))
    counter = m.memory.new(INT64)
    m.memory.write(counter, Num(literal(0), INT64))

    def position() -> Expr:
        count = load(m, counter, site)
        assert isinstance(count, Num)
        return count.expr

    def goes_on() -> Expr:
        return run.unknowns.new(_why(whole, site)) if length is None else apply(Op.LT, position(), length, at=node.at)

    def current() -> Value:
        if length is not None and isinstance(whole, Place):
            only_reads = not declared.is_reference or declared.is_const
            is_any = only_reads and not m.symbols and run.unknowns.within(position())
            return element(m, whole, literal(0) if is_any and m.memory.has_equal_elements(whole) else position(), site)
        type_ = type_of(whole)
        return part_of_unread(whole, type_.element if isinstance(type_, Array) else UNTYPED, site)

    def advance() -> None:
        m.memory.write(counter, Num(position() + 1, INT64))

    run_loop(run, Loop(node.at, goes_on, _body(m, node, lambda: define(m, declared, current())), advance))


def _why(whole: Value, site: Node) -> Unread:
    return whole.why if isinstance(whole, Opaque) else unread(site, "has elements that cannot be followed")
