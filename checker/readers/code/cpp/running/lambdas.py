"""Create a lambda's closure from what it captures, and call it."""

from __future__ import annotations

from collections.abc import Sequence

from checker.readers.code.cpp.declarators import declared_by, parameters_of
from checker.readers.code.cpp.machine import Activation, Machine, unread
from checker.readers.code.cpp.names.index import DeclarationPoint
from checker.readers.code.cpp.names.signatures import parameter_types
from checker.readers.code.cpp.running.functions import ReadyBody, run_routine
from checker.readers.code.cpp.running.initialization import bind
from checker.readers.code.cpp.running.unreadable import unreadable_call, with_callee
from checker.readers.code.cpp.scopes import BlockScope
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Array, Basic, ReferenceTo
from checker.readers.code.cpp.values import OMITTED, Closure, type_of
from checker.readers.code.values import Opaque, Value


def closure(m: Machine, node: Node) -> Value:
    captures, signature = node["captures"], node.get("declarator")
    is_mutable = bool(signature and signature.says("mutable"))
    default = captures.find("lambda_default_capture")
    written = {it.first.text: it for it in captures.named}
    scope, this = BlockScope(DeclarationPoint(m.scope)), m.context.this
    for word in dict.fromkeys(token.text for token in node.tokens if token.is_word):
        local = _local(m, word)
        if local is not None:
            is_copy = (
                _sign_before(captures, written[word]) != "&" if word in written else default and default.text == "="
            )
            scope.bound[word] = _copy(m, local, node, is_mutable) if is_copy else local
    for capture in captures.named:
        if capture.kind == "lambda_capture_initializer":
            value, word = m.evaluate(capture["right"]), capture["left"].text
            is_reference = capture.first.text == "&"
            type_ = ReferenceTo(Basic.AUTO) if is_reference else Basic.AUTO
            scope.bound[word] = bind(m, type_, value, capture, const=not (is_mutable or is_reference))
        elif capture.kind == "this" and this and _sign_before(captures, capture) == "*":
            this = _copy(m, this, node, is_mutable)
    made = Closure(node, scope, this, is_mutable)
    return Opaque(unread(node, "is a template"), (made,)) if node.get("template_parameters") else made


def _local(m: Machine, word: str) -> Value | None:
    blocks = (scope for scope in m.scope.outwards() if isinstance(scope, BlockScope))
    found = next((block.bound[word] for block in blocks if word in block.bound), None)
    return found if isinstance(found, Value) else None


def _sign_before(captures: Node, capture: Node) -> str:
    return captures.children[captures.children.index(capture) - 1].text


def _copy(m: Machine, value: Value, site: Node, is_mutable: bool) -> Value:
    type_ = type_of(value)
    return bind(m, type_ if isinstance(type_, Array) else Basic.AUTO, value, site, const=not is_mutable)


def call_closure(m: Machine, callee: Closure, arguments: Sequence[Value], site: Node) -> Value:
    node, signature = callee.node, callee.node.get("declarator")
    parameters = parameters_of(signature)
    if len(arguments) > len(parameters) or any(parameter.is_pack for parameter in parameters):
        return unreadable_call(m, site, with_callee(m, callee, arguments))
    trailing = signature and signature.find("trailing_return_type")
    with m.within(Activation(callee.scope)):
        types = parameter_types(m, parameters)
        returns = m.declared_type(declared_by(trailing.named[0])[0]) if trailing else Basic.AUTO
        defaults = [m.evaluate(it.value) if it.value else OMITTED for it in parameters[len(arguments) :]]
    routine = ReadyBody(node, node["captures"], callee.scope, parameters, types, returns, node["body"], callee.this)
    return run_routine(m, routine, [*arguments, *defaults], site)
