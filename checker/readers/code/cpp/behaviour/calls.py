"""Symbols for the calls, macros and statements of C++ that cannot be read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import filterfalse

from checker.readers.code.behaviour.recorder import Leaf, Recorder, joined
from checker.readers.code.behaviour.result import Channel, Effect, Loops
from checker.readers.code.behaviour.symbols import Flat, Symbol, SymbolKind
from checker.readers.code.cpp.behaviour.aliases import Aliases
from checker.readers.code.cpp.behaviour.argument_types import TAKES_PLAIN_NUMBERS, ArgumentTypes
from checker.readers.code.cpp.behaviour.flattening import flatten
from checker.readers.code.cpp.behaviour.hand_over import LEFT, hand_over
from checker.readers.code.cpp.behaviour.layouts import changes_in, type_name
from checker.readers.code.cpp.behaviour.lifetimes import Lifetimes
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.behaviour.outputs import leaves
from checker.readers.code.cpp.behaviour.storage import Content, SymbolicMemory, domain_of, spelled
from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.machine import Machine, quoted, unread
from checker.readers.code.cpp.numeric import BOOL
from checker.readers.code.cpp.running.scalars import condition, load
from checker.readers.code.cpp.source.ambiguity import LAUNCH
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import SourceToken, texts_held
from checker.readers.code.cpp.types import Basic, Compound, Type, UnknownType, arithmetic, referred
from checker.readers.code.cpp.values import BLANK, Initializer, Num, Overloads, Place, Pointer, Text, type_of
from checker.readers.code.names import words_of
from checker.readers.code.store import Cell
from checker.readers.code.values import NOTHING, Value, options
from checker.terms.domain import BOOLEANS, REALS
from checker.terms.expr import FALSE, TRUE, Expr, all_of, any_of, literal
from checker.terms.facts import constant_value
from checker.terms.walk import written_inputs

_GETTING = frozenset(
    {"get", "is", "has", "num", "size", "length", "empty", "count", "numel", "dim", "dims", "rank", "shape", "value"}
)
_MEASURES = frozenset(
    {".size", ".length", ".empty", ".numel", ".dim", ".rank", ".element_size"}
)  # They change nothing.
_FILLING = frozenset({"assign", "set", "get", "read", "load", "fetch", "query", "parse", "fill", "init", "alloc"})


class UnreadCalls:
    def __init__(self, m: Machine, run: Recorder, memory: SymbolicMemory, objects: Objects, aliases: Aliases) -> None:
        self._m, self._run, self._memory, self._objects, self._aliases = m, run, memory, objects, aliases
        self.lifetimes, self.argument_types = Lifetimes(objects), ArgumentTypes()
        self._with_results: list[tuple[Symbol, Node, list[Leaf]]] = []
        self._lent: list[tuple[Symbol, Cell, Leaf]] = []  # the stores in inputs that a call could see
        # By its object, each method but a setter that was called for its effect, with the condition that it was.
        self._methods_called: dict[str, list[tuple[str, Expr]]] = {}

    def call(self, name: str, site: Node, handed: Sequence[Value], returns: Type, *, is_discarded: bool) -> Value:
        """`handed` has the arguments, and then any object and functions that the call gets beside them."""
        if TAKES_PLAIN_NUMBERS.fullmatch(name):
            handed = [load(self._m, it, site) if arithmetic(type_of(it)) else it for it in handed]
        values, returns = [it for it in handed if not isinstance(it, Overloads)], referred(returns)
        with self._memory.unchanging():
            kept = self._aliases.kept_by(values)
            made = self._record(name, site, handed, kept, returns, is_discarded=is_discarded)
            self.hand_over([] if self._is_measure(name, is_discarded) else values, made, site)
        is_getter = not is_discarded and _is_getter(name)
        if not is_getter:
            self._aliases.may_change(values, site)
        self.argument_types.note(name if site.get("function") else site.first.text, site, values, is_getter=is_getter)
        if site.get("function"):
            self.lifetimes.called(f"{name.lstrip('.')}(…)", site)
        if is_discarded:
            self.lifetimes.discarded(name, site)
        if kept and self._run.request.loops is not Loops.UNROLLED:
            hand_over(self._objects, kept, made, site, fills=False)
        if not site.get("function"):  # a constructor
            self._aliases.lend(self._objects.place(made), values)
        elif name.startswith(".") and values:
            self._aliases.lend(values[-1], values)
        return NOTHING if returns is Basic.VOID else self.value_of(made, returns, site)

    def _record(
        self, name: str, site: Node, handed: Sequence[Value], kept: list[Value], returns: Type, *, is_discarded: bool
    ) -> Expr:
        """Make the call's symbol, and note what it is handed. Its object has `kept` values from earlier calls."""
        m, run = self._m, self._run
        # A template or an overload may treat a float differently from an equal integer.
        floats = "".join(f" float {place}" for place, it in enumerate(handed) if getattr(type_of(it), "real", False))
        flat = joined(f"{name}({{}}){floats}", (flatten(self._objects, it, site) for it in handed))
        values = [it for it in handed if not isinstance(it, Overloads)]
        if kept:  # A witness presumes that the call has no use for them.
            seen = joined("kept {}", (flatten(self._objects, it, site) for it in kept))
            # The last operand of a method's call must stay its object.
            flat = Flat(flat.shape, (run.view(seen, site.text, site.at, usual=literal(0)), *flat.operands))
        roots = self._roots(name, site, values)
        if self._is_measure(name, is_discarded) and (earlier := self._repeated(flat, roots)):
            earlier.reached = any_of(earlier.reached, run.path)
            return earlier.node
        made = run.unread_call(flat, site.text, site.at, roots, is_discarded=is_discarded, domain=domain_of(returns))
        is_method = name.startswith(".") and not is_discarded
        is_const = is_method and all(it.const or arithmetic(it.type) for it in self._memory.reach(values))
        made.is_measure = is_const or self._is_measure(name, is_discarded)
        m.assume(site.at, f"{quoted(site)} gives the same result on both sides for equal arguments")
        m.unreadable_calls += 1
        if is_discarded:
            self._emit(site, values)
            if kept:
                run.emit(Channel.HANDED, f"what {_callee(site)} sees of earlier arguments", flat.operands[0], site.at)
        else:
            numbers = [it if self._is_amount(it, site) else NOTHING for it in values]
            handed_over = [*self._arguments(site, numbers), *self._filled_in(site, values)]
            if _is_setter(site) or any(constant_value(it.value) is None for it in handed_over):  # not `GetShape(0)`
                self._with_results.append((made, site, handed_over))
        for place in filter(self._is_input, self._memory.reach(values) if is_discarded else ()):
            self._lent += [(made, *it) for it in self._numbers_in(place, site)]
        return made.node

    def _repeated(self, flat: Flat, roots: Sequence[str]) -> Symbol | None:
        """The same measure, if no loop and no call that may change its object has come since."""
        for event in reversed(self._run.events):
            if event.is_measure and (event.head, event.operands) == flat:
                return event
            if event.origin is SymbolKind.STATE or not (event.is_measure or event.roots.isdisjoint(roots)):
                break
        return None

    def _is_measure(self, name: str, is_discarded: bool) -> bool:
        return not is_discarded and name in _MEASURES and name[1:] not in self._run.request.changed

    def _is_amount(self, value: Value, site: Node) -> bool:
        """Whether it is a number, a list in braces, or a pointer that has been moved."""
        held = load(self._m, value, site)
        if isinstance(held, Pointer):
            return held.offset is not None and constant_value(held.offset) != 0
        return isinstance(held, Num | Initializer)

    def logged(self, site: Node) -> None:
        """A call among the arguments of a logging call is made for its result."""
        inside = {id(it) for it in site.tokens}
        self._with_results = [it for it in self._with_results if id(it[1].first) not in inside]

    def pure(self, name: str, operands: Sequence[Value], type_: Type, site: Node) -> Value:
        """The result of something that depends on its operands alone."""
        if callee := site.get("function"):
            name += "".join(callee.joined.partition("<")[1:])  # its template arguments
        flat = joined(f"{name}({{}})", (flatten(self._objects, it, site, stable=False) for it in operands))
        return self.value_of(self._run.view(flat, site.text, site.at, domain_of(type_)), type_, site)

    def value_of(self, symbol: Expr, type_: Type, site: Node) -> Value:
        if isinstance(type_, Compound):
            return self._objects.place(symbol, type_)
        return self._objects.typed(Content(symbol), type_, site) or NOTHING

    def hand_over(self, values: Sequence[Value], call: Expr, site: Node) -> None:
        if self._run.request.loops is Loops.UNROLLED:
            values = list(filter(self._is_fillable, values))
        hand_over(self._objects, [*values, *self._other_views(values, site)], call, site)

    def _is_fillable(self, value: Value) -> bool:
        """A search for a witness presumes that a call changes only pointers' targets, numbers and what has no value."""
        if not isinstance(value, Place):
            return isinstance(value, Pointer)
        return bool(arithmetic(value.type)) or self._memory.content(value) is BLANK

    def _other_views(self, values: Sequence[Value], site: Node) -> list[Value]:
        """What else the values name: their memory as other types, and the handle of a member of unknown type."""
        places = [it for it in self._memory.reach(values) if not it.const]
        members = (it for it in places if it.path and isinstance(it.type, UnknownType))
        handles = filter(self._objects.is_handle, (load(self._m, it, site) for it in members))
        return [*handles, *(view for it in places for view in self._aliases.overlapping(it))]

    def _roots(self, name: str, site: Node, values: Sequence[Value]) -> list[str]:
        """What the call may read or change: the objects that it is handed, and the library of a free function."""
        places = [it for it in self._memory.reach(values) if not arithmetic(it.type)]
        symbols = [self._objects.symbols[it.storage] for it in places if it.storage in self._objects.symbols]
        roots = [root for it in symbols for root in self._run.root_of(it)]
        roots += ["a local object"] * any(
            not (it.const or it.storage in self._objects.symbols or isinstance(it.type, UnknownType)) for it in places
        )
        return roots + ([] if name.startswith(".") else [f"library {name.rpartition('::')[0].partition('::')[0]}"])

    def _emit(self, site: Node, values: Sequence[Value]) -> None:
        run, written = self._run, site.get("arguments")
        receivers = values[len(written.named) :] if written else ()
        run.emit(Channel.HANDED, f"the call {_callee(site)}", self._occasion(site, receivers), site.at)
        for leaf in (*self._arguments(site, values), *self._filled_in(site, receivers)):
            run.fork(leaf.given, partial(run.emit, Channel.HANDED, leaf.path, leaf.value, site.at))

    def _occasion(self, site: Node, receivers: Sequence[Value]) -> Expr:
        """Equal for two calls of a method on the same input. A setter must also follow the same other methods."""
        run, function = self._run, site.get("function")
        if not receivers or function is None or function.kind != "field_expression":
            return TRUE
        earlier = self._methods_called.setdefault(function["argument"].text, [])
        before = {name for name, reached in earlier if _is_setter(site) and run.decide(reached) is not FALSE}
        earlier += [] if _is_setter(site) else [(last_word(function["field"]), run.path)]
        symbol = self._objects.symbol_of(receivers[0], site)
        is_input = symbol and all(it.origin is SymbolKind.INPUT for it in run.symbols_in(symbol))
        head = " ".join(["called after", *sorted(before)]) + self._aliases.copy_used(receivers[0])
        label = f"{_callee(site)} on this object, in this order"
        return run.view(Flat(head, (symbol,) if symbol and is_input else ()), label, site.at, BOOLEANS, usual=TRUE)

    def _filled_in(self, site: Node, values: Sequence[Value]) -> Iterator[Leaf]:
        """The numbers that the code has stored in the local objects that a call is handed."""
        for place in filterfalse(self._is_input, self._memory.reach(values)):
            yield from (leaf for _, leaf in self._numbers_in(place, site))

    def _numbers_in(self, place: Place, site: Node) -> Iterator[tuple[Cell, Leaf]]:
        for path in self._memory.cells_in(place):
            for given, held in options(self._run.read(place.storage, path)):
                if isinstance(held, Num) and not self._was_left(held):
                    name = spelled(path[len(place.path) :]).lstrip(".")
                    yield (place.storage, path), Leaf(f"{name} as handed to {_callee(site)}", held.expr, given)

    def _is_input(self, place: Place) -> bool:
        symbol = self._objects.symbols.get(place.storage)
        return symbol is not None and any(it.origin is SymbolKind.INPUT for it in self._run.symbols_in(symbol))

    def _was_left(self, number: Num) -> bool:
        """Whether an earlier call has been handed it, and so has it as an output."""
        symbol = self._run.symbol_of(number.expr)
        return symbol is not None and symbol.head.startswith(LEFT)

    def _arguments(self, site: Node, values: Sequence[Value]) -> Iterator[Leaf]:
        written = site.get("arguments")
        for place, value in enumerate(values[: len(written.named)] if written else values, 1):
            yield from leaves(self._m, self._objects, f"argument {place} of {_callee(site)}", value, site)

    def handed_for_effect(self, outputs: Sequence[Effect]) -> Iterator[Effect]:
        """What calls were handed and no output shows: the computed arguments of one whose result is only checked or is
        new memory, and the stores in an input that were overwritten after one.
        """
        run, counts = self._run, Counter[str]()
        used, made = set(self._symbols_behind([it.value for it in outputs])), set(run.events)
        # An object that is built only to be handed on, as a kernel's grid is, stands for its arguments.
        handed = {run.symbol_of(it.value) for it in outputs if it.channel is Channel.HANDED}
        built = {call for call, site, _ in self._with_results if call in handed and not site.get("function")}
        # Several calls of one allocator may change places, so they cannot be paired.
        callees = Counter(_callee(site) for _, site, _ in self._with_results)
        sole = {call for call, site, _ in self._with_results if callees[_callee(site)] == 1 and _allocates(site)}
        found = [
            (call, "" if call in sole else "checked", it)
            for call, _, some in self._with_results
            if call not in used - built or call in sole
            for it in some
        ]
        for call, cell, leaf in self._lent:
            if not any(isinstance(it, Num) and self._was_left(it) for _, it in options(run.read(*cell))):
                found += [(call, "earlier", leaf)] * (call not in used)
        for call, kind, leaf in (it for it in found if it[0] in made):
            path = f"{kind} {leaf.path}".lstrip()
            counts[path] += 1
            path += f" #{counts[path]}" * (counts[path] > 1)
            yield Effect(path, Channel.HANDED, leaf.value, call.at, all_of(call.reached, leaf.given))

    def _symbols_behind(self, pending: list[Expr]) -> Iterator[Symbol]:
        symbols, seen = self._run.symbols, set[str]()
        while pending:
            found = [symbols[it] for it in written_inputs(*pending).keys() & symbols.keys() - seen]
            seen.update(it.name for it in found)
            yield from found
            pending = [part for it in found for part in (*it.operands, *it.following, it.continues)]

    def guard(self, name: str, site: Node, handed: Sequence[Value]) -> Value:
        """A check macro of a missing header. It may end the call, by a test that only its arguments decide."""
        m, run = self._m, self._run
        tested = [it for it in handed if not isinstance(it, Text)]
        # `CHECK_IF(test, …)` fires where the test holds. Of any other, not even that is known.
        is_plain = bool(tested) and "if" in words_of(name) and isinstance(load(m, tested[0], site), Num)
        is_negated = not {"not", "error", "failed", "fail", "false"}.isdisjoint(words_of(name))
        usual = condition(m, tested[0], site) if is_plain and not is_negated else FALSE
        flat = joined(
            f"{name}({{}})", (flatten(self._objects, it, site) for it in (tested[:1] if is_plain else tested))
        )
        fires = run.view(flat, site.text, site.at, BOOLEANS, usual=usual)
        m.assume(site.at, f"`{name}` only checks its arguments")
        m.fail(site.at, f"ends in `{name}`", fires)
        return Num(FALSE, BOOL)

    def statement(self, tokens: Sequence[SourceToken], named: Sequence[Value], site: Node) -> Expr:
        """A statement that cannot be read. The same words, on equal variables, do the same."""
        run, at = self._run, tokens[0].at
        words = texts_held(tokens)
        flat = joined(f"{' '.join(words)} {{}}", (flatten(self._objects, it, site) for it in named))
        flat = Flat(" ".join([flat.shape, *(type_name(type_of(it)) for it in named)]), flat.operands)
        if changed := changes_in((it for it in words if not it.endswith('"')), run.request.changed):
            why = unread(site, f"is in a statement that cannot be read, and `{changed[0]}` has changed")
            flat = Flat(flat.shape, (*flat.operands, run.unknowns.new(why, REALS)))
        values = [it for it in named if not isinstance(it, Overloads)]
        made = run.unread_call(flat, " ".join(words), at, self._roots("", site, values), is_discarded=False)
        self.lifetimes.called(" ".join(words[:1]), site)
        self._aliases.may_change(values, site)
        self._m.assume(at, "this statement, which cannot be read, does the same on both sides")
        run.emit(Channel.HANDED, "a statement that cannot be read", made.node, at)
        hand_over(self._objects, [*values, *self._other_views(values, site)], made.node, site)
        return made.node


def only_checks(name: str) -> bool:
    """Whether a check macro leaves its arguments alone, unlike `ASSIGN_OR_RETURN` and `CHECK_GET_ATTR`."""
    return _FILLING.isdisjoint(words_of(name))


def _callee(site: Node) -> str:
    if site.kind == "binary_expression":
        return f"{site.first.text} {site['operator'].text} …"
    name = site.first.text if site.kind == "field_initializer" else (site.get("function") or site).text
    return f"{name.removeprefix(LAUNCH).lstrip(': ')}(…)"


def _allocates(site: Node) -> bool:
    function = site.get("function")
    return function is not None and "alloc" in last_word(function.get("field") or function).lower()


def _is_getter(name: str) -> bool:
    return not _GETTING.isdisjoint(words_of(name.partition("<")[0].rpartition("::")[2])[:1])


def _is_setter(site: Node) -> bool:
    function = site.get("function")
    return function is not None and "set" in words_of(last_word(function.get("field") or function))
