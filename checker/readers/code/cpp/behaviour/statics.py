"""Static locals, and the functions that use one to cache a setting."""

from __future__ import annotations

from checker.readers.code.behaviour.result import Channel
from checker.readers.code.behaviour.symbols import Flat, SymbolKind
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.outputs import leaves
from checker.readers.code.cpp.behaviour.storage import domain_of
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import texts_held
from checker.readers.code.cpp.values import Num, Place
from checker.readers.code.values import Value
from checker.terms.expr import Expr


class Statics:
    def __init__(self, objects: Objects) -> None:
        self._objects, self._run = objects, objects.run
        self._numbers: dict[Node, int] = {}
        self._fetched: set[Expr] = set()  # those that start as what an unread call gives

    def variable(self, first: Place, name: Node) -> Place:
        """It holds what earlier calls left in it. `first` has the value that it starts with, which is an output."""
        objects, run, is_new = self._objects, self._run, name not in self._numbers
        flat = Flat(f"static {self._numbers.setdefault(name, len(self._numbers))} {name.text}")
        symbol = run.view(flat, name.text, name.at, domain_of(first.type))
        for leaf in leaves(objects.m, objects, f"the first value of {name.text}", first, name) if is_new else ():
            run.emit(Channel.HANDED, leaf.path, leaf.value, name.at)
            self._fetched.update([symbol] * self._is_fetched(leaf.value))
        return objects.place(symbol, first.type)

    def setting(self, result: Value, body: Node, site: Node) -> Value:
        """The result of a function with no parameters. If that caches what an unread call gives, a witness takes the
        function itself for such a call.
        """
        if not isinstance(result, Num) or "static" not in (words := texts_held(body.tokens)):
            return result
        if not self._is_fetched(result.expr):
            return result
        run, head = self._run, " ".join([site.text, *words])
        call = run.view(Flat(head), site.text, site.at, result.domain, origin=SymbolKind.CALL)
        return result.with_expr(
            run.view(Flat(f"cached {head}", (result.expr,)), site.text, site.at, result.domain, usual=call)
        )

    def _is_fetched(self, value: Expr) -> bool:
        return any(it.origin is SymbolKind.CALL or it.node in self._fetched for it in self._run.symbols_in(value))
