"""An executor that makes symbols for what it cannot know, and keeps a record of calls and of what is printed."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from checker.design.claims import Claim, Failure, Reading, Unread
from checker.design.declarations import CodeEntry, Design
from checker.design.model import Model
from checker.readers.code.behaviour.clocks import without_idle_clocks
from checker.readers.code.behaviour.result import Behaviour, Channel, Effect, ReadRequest
from checker.readers.code.behaviour.symbols import IS_NONE, Flat, Symbol, SymbolKind
from checker.readers.code.behaviour.thresholds import thresholds
from checker.readers.code.candidates import Candidates
from checker.readers.code.executor import Executor, PathEnded, TooMuchWork, Trial
from checker.readers.code.reading import MAX_PYTHON_FRAMES, EntryReader
from checker.readers.code.summaries.harness import NO_FILE
from checker.readers.code.values import UNSET, Opaque, Primitive, Record, Value, options
from checker.terms.budgets import budget
from checker.terms.conditions import normal_form
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, any_of, ite, literal, variable
from checker.terms.facts import Sort, sort_of
from checker.terms.location import Location
from checker.terms.walk import postorder, rewrite, unwrapped, written_inputs
from checker.terms.work import charge

MAX_LABEL = 60
MAX_STEPS = 30_000  # A commit may touch many functions, and each is read on both sides.
MAX_STEPS_AT_ONCE = 10
STEP_WORK = 80  # the units of work that a step is worth
_MISTAKES = ("raises TypeError", "raises NameError", "raises UnboundLocalError", "raises NotImplementedError")


class Recorder(Executor):
    """`events` are the calls and loop variables in the order of execution. A trial that is undone forgets its own.

    `emitted` has a cell for each number that is printed or handed over, so that branches merge those as they do others.
    """

    def __init__(self, request: ReadRequest, reals: set[tuple[str, str]] | None = None) -> None:
        super().__init__(TRUE)
        self.request = request
        self.symbols: dict[str, Symbol] = {}
        self.events: list[Symbol] = []
        self.needed: list[tuple[Expr, Failure]] = []
        self.unfinished: list[tuple[Expr, Expr]] = []
        self.loop_depth = 0
        self.spared: Callable[[Record, Opaque], Iterable[Hashable]] = lambda *_: ()  # the cells that havoc leaves
        self.numbers: set[str] = set()
        self.entered: set[str] = set()
        self.getters: set[str] = set()
        self.fixed: dict[str, None] = {}
        self.unread_types: dict[str, set[str]] = {}
        self.premises: dict[str, object] = {}
        self.emitted = Record()
        self.has_open_loops = self.has_nested_loops = False
        self.whole_numbers = Domain(request.lowest, request.highest)
        self._real_numbers = Domain(request.lowest, request.highest, None)
        self._highest_tested = 0
        self._reals = set() if reals is None else reals  # by head and label. The readings of a function share them.
        self._charged: float = 0
        self._views: dict[Hashable, Expr] = {}
        self._chosen: dict[Expr, list[Symbol]] = {}
        self._emitted_at: dict[Hashable, Location] = {}

    def reader_for(self, path: str) -> EntryReader:
        """The reader through which a front end's interpreter reaches this executor."""
        reader = EntryReader(CodeEntry(path, Location(NO_FILE, 1), None, {}), Model(Design(NO_FILE)), Candidates())
        reader.run = self
        return reader

    @contextmanager
    def trial(self) -> Iterator[Trial]:
        records: list[list[Any]] = [self.events, self.needed, self.unfinished]
        lengths = [len(it) for it in records]
        with super().trial() as trial:
            try:
                yield trial
            finally:
                for record, length in () if trial.kept else zip(records, lengths, strict=True):
                    del record[length:]

    def step(self, count: float = 1) -> None:
        super().step(count)
        if self.read_loop and self.steps > budget(MAX_STEPS):
            raise TooMuchWork  # This work is not done, so it is not charged.
        # Expressions add to the steps between two calls, and a front end may put back an earlier count.
        charge(int(max(count, min(self.steps - self._charged, MAX_STEPS_AT_ONCE)) * STEP_WORK))
        self._charged = self.steps

    def decide(self, condition: Expr) -> Expr:
        self._note_thresholds(unwrapped(condition))
        return super().decide(condition)

    def _havoc_cells(self, record: Record, unread: Opaque) -> list[Value]:
        kept = {(record, key): self.state.read((record, key)) for key in self.spared(record, unread)}
        reached = super()._havoc_cells(record, unread)
        self.state.cells.update(kept)
        return reached

    def _note_thresholds(self, *nodes: Expr) -> None:
        numbers = (math.ceil(max(number, -number)) for node in nodes for _, number in thresholds(node))
        self._highest_tested = max([self._highest_tested, *numbers])

    # Symbols

    def symbol(self, origin: SymbolKind, flat: Flat, label: str, at: Location, domain: Domain | None = None) -> Symbol:
        label = " ".join(label.split())
        label = label if len(label) <= MAX_LABEL or origin is SymbolKind.INPUT else f"{label[:MAX_LABEL]}…"
        usual = self._real_numbers if (flat.shape, label) in self._reals else self.whole_numbers
        node = variable(f"§{len(self.symbols)}", domain or usual)
        made = self.symbols[node.data.name] = Symbol(node, origin, flat.shape, flat.operands, label, at)
        made.is_real, made.is_boolean = node.data.domain.is_real, domain == BOOLEANS
        return made

    def finds_reals(self) -> bool:
        """Note the symbols that were taken for integers and turned out to be floats. If there are any, the reading is
        void, as it may have left out the branches that only a fraction takes.
        """
        taken = (it for it in self.symbols.values() if it.is_real and it.node.data.domain == self.whole_numbers)
        found = {(it.head, it.label) for it in taken} - self._reals
        self._reals |= found
        return bool(found)

    def symbol_of(self, expr: Expr) -> Symbol | None:
        """The symbol that the expression merely names."""
        node = unwrapped(expr)
        return self.symbols.get(node.data.name) if node.op is Op.INPUT else None

    def symbols_in(self, expr: Expr) -> list[Symbol]:
        """The symbols among which the expression chooses."""
        if expr not in self._chosen:
            arms = postorder(expr, children=lambda it: it.args[1:] if it.op is Op.ITE else it.args[: it.op.is_wrapper])
            self._chosen[expr] = [symbol for it in arms if it.op is Op.INPUT and (symbol := self.symbol_of(it))]
        return self._chosen[expr]

    def for_each(self, expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
        """The same choice, with the change made to each thing that is chosen."""
        done: dict[Expr, Expr] = {}

        def changed(node: Expr) -> Expr:
            if node not in done:
                inner = unwrapped(node)
                is_choice = inner.op is Op.ITE
                done[node] = ite(inner.args[0], *map(changed, inner.args[1:])) if is_choice else change(inner)  # type: ignore[arg-type]
            return done[node]

        return changed(expr)

    def view(
        self,
        flat: Flat,
        label: str,
        at: Location,
        domain: Domain | None = None,
        *,
        origin: SymbolKind = SymbolKind.VIEW,
        usual: Expr | None = None,
        as_written: bool = False,
    ) -> Expr:
        """The symbol for something that is the same whenever its operands are.

        With `as_written`, no work is spent on finding an earlier one whose operands are only equal. A loop needs
        that work, as each reading of its pass must make the same symbols.
        """
        as_written &= not self.loop_depth
        for operand in flat.operands:
            if self.unknowns.within(operand) and (names := self.unknowns.written(operand)):
                return self.unknowns.new(self.unknowns.reason(names[0]), domain or self.whole_numbers)
        key = (flat.shape, domain == BOOLEANS, *(flat.operands if as_written else map(normal_form, flat.operands)))
        if key not in self._views:
            made = self.symbol(origin, flat, label, at, domain)
            made.usual, self._views[key] = usual, made.node
        return self._views[key]

    def part(self, whole: Expr, step: str, at: Location, domain: Domain | None = None, spelled: str = "") -> Expr:
        """An attribute or an item with a fixed key, such as `.hidden` or `[0]`. That of an input is an input too."""

        def of(one: Expr) -> Expr:
            owner = self.symbol_of(one)
            origin = SymbolKind.INPUT if owner and owner.origin is SymbolKind.INPUT else SymbolKind.VIEW
            name = owner.label if owner else "(…)"
            label = spelled.replace("{}", name, 1) if spelled else name + step
            return self.view(Flat(step, (one,)), label, at, domain, origin=origin)

        return self.for_each(whole, of)

    def test(self, subject: Expr, head: str, at: Location, *, is_asked: bool = True) -> Expr:
        def of(one: Expr) -> Expr:
            owner = self.symbol_of(one)
            node = self.view(
                Flat(head, (one,)), f"{owner.label if owner else '(…)'} {head}", at, BOOLEANS, origin=SymbolKind.TEST
            )
            if test := self.symbol_of(node):
                test.is_asked |= is_asked
            return node

        return self.for_each(subject, of)

    def need(self, subject: Expr, at: Location, reason: str) -> None:
        """Record that the code fails here if the subject is None. That matters only if some side tests for None."""
        self.step(0.5)
        test = self.test(subject, IS_NONE, at, is_asked=False)
        if not any(it is test and failure.condition in (TRUE, self.path) for it, failure in self.needed[-64:]):
            self.needed.append((test, Failure(self.path, at, reason)))

    def unread_call(
        self,
        flat: Flat,
        label: str,
        at: Location,
        roots: Iterable[str],
        *,
        is_discarded: bool,
        domain: Domain | None = None,
    ) -> Symbol:
        """Record a call that is not read. The arguments of one that is made for its effect are outputs."""
        made = self.symbol(SymbolKind.CALL, flat, label, at, domain)
        made.reached, made.roots, made.is_discarded = self.path, frozenset(roots), is_discarded
        made.failures_before = len(self.failures)
        self.events.append(made)
        return made

    def is_later(self, expr: Expr | None, events: int) -> bool:
        """Whether the value comes from a call or a loop that is not among the first so many events."""
        pending, earlier = [expr] if expr else [], set(self.events[:events] if expr else ())
        seen: set[str] = set()
        while pending:
            for name in (it for it in written_inputs(pending.pop()) if it in self.symbols and it not in seen):
                symbol = self.symbols[name]
                if (symbol.origin is SymbolKind.CALL or symbol.loop >= 0) and symbol not in earlier:
                    return True
                seen.add(name)
                pending += symbol.operands
        return False

    def root_of(self, expr: Expr) -> list[str]:
        """The parameters, libraries and calls from which a value is reached."""
        roots: list[str] = []
        for symbol in self.symbols_in(expr):
            if symbol.origin is SymbolKind.CALL:
                roots += symbol.roots
            else:
                roots += self.root_of(symbol.operands[0]) if symbol.operands else [symbol.head.partition(".")[0]]
        return roots

    # Outputs

    def emit(self, channel: Channel, path: str, value: Expr, at: Location) -> None:
        """Record one number that is printed or handed over."""
        keys = ((channel, path, _is_text(value), place) for place in count())
        key = next(it for it in keys if self.read(self.emitted, it) is UNSET)
        self._emitted_at.setdefault(key, at)
        self.write(self.emitted, key, Primitive(value))

    def emit_from_loop(self, key: Hashable, state: Expr, depth: int) -> None:
        """Record all that the passes of a loop emit under this key, as one of the loop's variables."""
        assert isinstance(key, tuple)
        channel = Channel.PRINTED if key[0] is Channel.MESSAGE else key[0]
        where = "a loop" if depth == 1 else f"a loop at depth {depth}"
        self.emit(channel, f"{key[1]} in {where}", state, self._emitted_at[key])

    def emissions(self) -> Iterator[Effect]:
        for key in self.emitted.keys:
            assert isinstance(key, tuple)
            channel, path, is_text, place = key
            path, at = f"{path} #{place + 1}" if place else path, self._emitted_at[key]
            for given, value in options(self.read(self.emitted, key)):
                if isinstance(value, Primitive) and channel is Channel.MESSAGE:
                    yield Effect(path, channel, given, at)
                elif isinstance(value, Primitive):
                    yield Effect(path, channel, value.expr, at, given, is_text=is_text)

    def conclude(self, reader: EntryReader, at: Location, read: Callable[[], Sequence[Effect]]) -> Behaviour:
        """Run `read`, which calls the function at `at` and gives what it returned and stored."""
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, MAX_PYTHON_FRAMES))
        try:
            outputs = (*read(), *self.emissions())
        except PathEnded:
            why = f"it always {self.failures[-1].reason} ({self.failures[-1].at})" if self.failures else "it never ends"
            is_broken = any(it.reason.startswith(_MISTAKES) for it in self.failures)
            if is_broken and self.read_loop:
                broken = replace(self._behaviour(at, ()), doubt=Unread(at, why), is_broken=True)
                return self._in_both_arithmetics(reader, broken)
            return self._behaviour(at, (), Unread(at, why))
        except (TooMuchWork, RecursionError):
            why = f"it nests too deeply, or takes more than the limit of {budget(MAX_STEPS):,} steps to read"
            return Behaviour(at, Unread(at, why, hint="`--effort N` multiplies the limit."), is_too_large=True)
        except ExpressionError as error:
            return Behaviour(at, Unread(at, str(error)))
        finally:
            sys.setrecursionlimit(limit)
        for choice, _ in reader.candidates.open.values():
            self.assume(choice.at, f"the first candidate is meant where {choice.reason}")
        return self._in_both_arithmetics(reader, self._behaviour(at, outputs))

    def _behaviour(self, at: Location, outputs: Sequence[Effect], unread: Unread | None = None) -> Behaviour:
        self._note_thresholds(*postorder(*(part for it in outputs for part in (it.value, it.given))))
        behaviour = Behaviour(
            at,
            unread,
            tuple(outputs),
            self.symbols,
            tuple(it.name for it in self.events),
            tuple(self.failures),
            frozenset(self.numbers),
            tuple(self.needed),
            tuple(self.unfinished),
            self.has_open_loops,
            tuple(it for it in self.assumes if it.at.path != NO_FILE),
            tuple(self.fixed),
            frozenset(self.entered),
            unread_types=self.unread_types,
            premises=self.premises,
            highest_tested=self._highest_tested,
            getters=frozenset(self.getters),
            has_nested_loops=self.has_nested_loops,
        )
        unknowns: dict[str, Symbol] = {}
        done: dict[Expr, Expr] = {}

        def as_symbol(node: Expr) -> Expr | None:
            if node.op is not Op.UNKNOWN:
                return None if self.unknowns.within(node) else node
            name, why = node.data.name, self.unknowns.reason(node.data.name)
            unknowns.setdefault(name, Symbol(variable(*node.data), SymbolKind.UNREAD, "", (), why.reason, why.at))
            return unknowns[name].node

        behaviour = behaviour.rewritten(lambda expr: rewrite(expr, as_symbol, done=done))
        return without_idle_clocks(replace(behaviour, symbols={**unknowns, **behaviour.symbols}))

    def _in_both_arithmetics(self, reader: EntryReader, behaviour: Behaviour) -> Behaviour:
        """Take the marks off the float operations. `Floats` does that for the claims of a `Reading`."""
        names: dict[Expr, str] = {}
        behaviour.rewritten(lambda expr: (names.setdefault(expr, str(len(names))), expr)[1])
        claims = {name: Claim(expr, behaviour.at) for expr, name in names.items()}
        exact = self.floats.concluded(Reading(reader.entry, claims=claims))
        if why := next(iter(exact.unread.values()), None):
            return Behaviour(behaviour.at, why)

        def version(reading: Reading) -> Behaviour:
            return behaviour.rewritten(lambda expr: reading.claims[names[expr]].value)

        return replace(version(exact), ieee=version(exact.ieee) if exact.ieee else None)


class Leaf(NamedTuple):
    """One scalar, which is there where `given` holds."""

    path: str
    value: Expr
    given: Expr
    is_text: bool = False


def merged_leaves(leaves: Iterable[Leaf]) -> list[Leaf]:
    """One leaf for each path, from those of several branches."""
    groups: dict[tuple[str, bool], list[tuple[Expr, Expr]]] = {}
    for leaf in leaves:
        groups.setdefault((leaf.path, leaf.is_text), []).append((leaf.given, leaf.value))
    return [Leaf(path, *chosen(cases)[::-1], is_text) for (path, is_text), cases in groups.items()]


def chosen(cases: Sequence[tuple[Expr, Expr]]) -> tuple[Expr, Expr]:
    """The condition that one of the cases applies, and its value there."""
    value = cases[-1][1]
    for condition, other in reversed(cases[:-1]):
        value = ite(condition, other, value)
    return any_of(*(condition for condition, _ in cases)), value


def flat_choice(value: Value, flatten: Callable[[Value], Flat]) -> Flat:
    """A choice among values, in a form that does not depend on the order in which its branches were written."""
    groups: dict[str, list[tuple[Expr, Flat]]] = {}
    for condition, option in options(value):
        flat = flatten(option)
        groups.setdefault(flat.shape, []).append((condition, flat))
    operands: list[Expr] = []
    for shape in sorted(groups):
        conditions, flats = zip(*groups[shape], strict=True)
        rows = zip(*(it.operands for it in flats), strict=True)
        columns = [chosen(list(zip(conditions, row, strict=True)))[1] for row in rows]
        if len(groups) > 1:
            applies = any_of(*conditions)
            columns = [applies, *(ite(applies, it, literal("") if _is_text(it) else FALSE) for it in columns)]
        operands += columns
    return Flat(" or ".join(sorted(groups)), tuple(operands))


def joined(template: str, parts: Iterable[Flat]) -> Flat:
    """The parts as one, whose shape has theirs in place of the template's last `{}`."""
    parts = list(parts)
    before, _, after = template.rpartition("{}")
    return Flat(
        before + ", ".join(it.shape for it in parts) + after, tuple(it for part in parts for it in part.operands)
    )


def _is_text(value: Expr) -> bool:
    node = unwrapped(value)
    while node.op is Op.ITE:
        node = unwrapped(node.args[1])
    return node.op is Op.LITERAL and sort_of(node) is Sort.TEXT
