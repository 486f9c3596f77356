"""Put a symbol in all that an unread call can write."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.storage import Content, domain_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    UNTYPED,
    Basic,
    PointerTo,
    Type,
    arithmetic,
    held_by_optional,
)
from checker.readers.code.cpp.values import (
    MapContent,
    Num,
    Pointer,
    Text,
    is_no_value,
)
from checker.readers.code.values import UNSET, Marker, Value, choose
from checker.terms.domain import BOOLEANS
from checker.terms.expr import FALSE, Expr, Op
from checker.terms.facts import constant_value
from checker.terms.walk import unwrapped

LEFT = "left "  # starts the head of what an unread call leaves in a variable


def hand_over(objects: Objects, values: Sequence[Value], call: Expr, site: Node, *, fills: bool = True) -> None:
    """Give all that an unread call can write the value that it leaves there. It seldom does unless it `fills`."""
    run, count = objects.run, 0

    def left(held: Value, type_: Type) -> Value:
        nonlocal count
        count += 1
        if isinstance(held, Content):
            return replace(held, version=call)
        flat, label = Flat(f"{LEFT}{count}", (call,)), f"what {site.text} leaves"
        if is_no_value(held) or (isinstance(held, Num) and any(map(held_by_optional, (held.type, type_)))):
            return Content(run.view(flat, label, site.at, domain_of(type_)))
        if isinstance(held, Pointer) and held.target:  # What it points to is handed over too.
            if not is_pointed_to:
                return held
            is_null = run.view(Flat(f"null {count}", (call,)), label, site.at, BOOLEANS, usual=held.is_null)
            return replace(held, is_null=is_null)
        if not isinstance(held, (Num, Marker, Pointer, Text, MapContent)) or held is UNSET:
            return held
        if type_ is Basic.TEXT and not is_pointed_to:
            return held
        if isinstance(held, Text) and constant_value(held.expr) != "":
            changes = run.view(Flat(f"changes {count}", (call,)), label, site.at, BOOLEANS, usual=FALSE)
            return choose(changes, Content(run.view(flat, label, site.at)), held)
        if not isinstance(held, Num):
            return Content(run.view(flat, label, site.at, domain_of(type_)))
        # A variable that holds only a literal is there to be filled.
        is_filled = fills and unwrapped(held.expr).op is Op.LITERAL and arithmetic(type_) and not is_inside
        name = held.expr.data if held.expr.op is Op.NAMED else label
        return held.with_expr(run.view(flat, name, site.at, held.domain, usual=None if is_filled else held.expr))

    targets = [it.target.storage for it in values if isinstance(it, Pointer) and it.target]
    for place in sorted(objects.memory.reach(values), key=lambda it: it.const):
        is_pointed_to = place.storage in targets and (isinstance(place.type, PointerTo) or place.type is Basic.TEXT)
        for path in () if place.const else (place.path, *objects.memory.cells_in(place)):
            is_inside = path != place.path
            type_ = UNTYPED if is_inside else place.type
            held = objects.memory.content(replace(place, path=path))
            run.write(place.storage, path, run.each(held, lambda it: left(it, type_)))  # noqa: B023
