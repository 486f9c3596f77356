"""Run the lambdas and blocks that unread code is handed. A search for a witness presumes that each runs once."""

from __future__ import annotations

from functools import partial

from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.result import Channel
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.outputs import leaves
from checker.readers.code.cpp.declarators import parameters_of
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.source.bodies import UNREADABLE, parse_body
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS, closing, text_at
from checker.readers.code.cpp.source.vocabulary import vocabulary_of
from checker.readers.code.cpp.values import Closure
from checker.terms.domain import BOOLEANS


def hands_a_lambda(node: Node) -> bool:
    """Whether it is a call with a lambda, outside of which it assigns nothing. Even a macro is then read as a call."""
    arguments = node["arguments"].named if node.kind == "call_expression" else []
    others = [it for it in arguments if it.kind != "lambda_expression"]
    return others != arguments and not any(token.text in ASSIGNMENTS for it in others for token in it.tokens)


def is_marked_block(node: Node) -> bool:
    """Whether it is a block behind a macro of a missing header that takes no arguments."""
    held = node.first.holds if node.kind == "expression_statement" and node.first.text == UNREADABLE else None
    return bool(
        held and looks_like_macro(held[0].text) and text_at(held, 1) == "{" and closing(held, 1) == len(held) - 1
    )


def unmarked(m: Machine, node: Node) -> Node:
    _, opener, *held, _ = node.first.holds or ()
    return parse_body(opener._replace(holds=held), vocabulary_of(held, m.unit.words)) or node


def call_back(m: Machine, objects: Objects, callback: Closure, name: str, site: Node) -> None:
    """Run a lambda that unread code is handed. Its arguments are unknown unless both sides hand one over there."""
    run = m.run
    assert isinstance(run, Recorder)
    words = [it.word for it in parameters_of(callback.node.get("declarator"))]
    symbols = [run.view(Flat(f"parameter {place} of {name}"), it, site.at) for place, it in enumerate(words)]

    def call() -> None:
        result = m.call(callback, list(map(objects.place, symbols)), site)
        for leaf in leaves(m, objects, f"the result of {name}", result, site):
            run.fork(leaf.given, partial(run.emit, Channel.HANDED, leaf.path, leaf.value, site.at))

    run.fork(run.view(Flat(f"{name} is called"), f"{name} is called", site.at, BOOLEANS), call)
