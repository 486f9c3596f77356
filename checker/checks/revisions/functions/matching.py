"""Give the symbols of two behaviours common variables, so that their outputs can be compared.

    old: free = lib.free(device)            new: free = lib.free(gpu)

If `device` was renamed to `gpu`, both calls have equal operands, and get the one variable `lib.free(gpu)`.

There are two ways to match. For a proof, two calls are the same only if the calls before them are, and what unread code
was handed may have changed. For a witness, the code that cannot be read is presumed to do nothing surprising.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from checker.checks.revisions.functions.domains import LENGTH, NEW, OLD, SymbolUsage, Usages
from checker.checks.revisions.functions.elements import mark_elements
from checker.checks.revisions.functions.loop_pairs import paired_states
from checker.checks.revisions.functions.one_sided import mark_one_sided
from checker.checks.revisions.functions.parts import part_limits
from checker.checks.revisions.functions.type_tests import type_limits
from checker.prover.portfolio import prove, surely
from checker.prover.search import Effort
from checker.readers.code.behaviour.result import Behaviour
from checker.readers.code.behaviour.symbols import EQUALS, IS_NONE, RAISES, SAME_TEXT, Symbol, SymbolKind
from checker.readers.code.frontend import PYTHON_SUFFIXES
from checker.terms.conditions import plainly_equal
from checker.terms.definedness import defined
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import (
    FALSE,
    TRUE,
    Expr,
    ExpressionError,
    Op,
    all_of,
    any_of,
    apply,
    guard,
    ite,
    literal,
    negate,
    variable,
)
from checker.terms.facts import interchangeable
from checker.terms.walk import rewrite, unwrapped, written_inputs
from checker.terms.work import Allowance

MATCHING_WORK = 800_000  # for the proofs that operands are equal
ORDERING_WORK = 400_000  # for those that calls are made on the same paths
MAX_GUARDS = 3
HIDDEN = "#"  # ends the name of a variable that only tells one object or string from another


@dataclass(eq=False)
class Shared:
    """One variable, and the `sides` that have it. `text` and `is_none` are its other values, if it has any."""

    symbol: Symbol
    usage: SymbolUsage
    node: Expr
    text: Expr | None
    is_none: Expr
    operands: tuple[Expr, ...] = ()
    reached: Expr = TRUE
    sides: set[int] = field(default_factory=set)
    members: tuple[list[Symbol], list[Symbol]] = field(default_factory=lambda: ([], []))  # of each side
    is_element: bool = False  # of an input, at a computed index
    is_replaced: bool = False  # an attribute of one side, where the other has others that may hold the same data
    is_switch: bool = False  # a call or constant of one side, which only adds a branch or a term that the other lacks
    is_valueless: bool = False

    @property
    def is_known(self) -> bool:
        """Whether a witness may give it a value."""
        is_input = self.symbol.origin is SymbolKind.INPUT or self.is_element
        is_shared = len(self.sides) == 2 and not self.is_valueless
        return (is_input and not self.is_replaced) or self.is_switch or is_shared

    @property
    def forms(self) -> list[str]:
        return list(dict.fromkeys(it.form for side in self.members for it in side if it.form))

    @property
    def names(self) -> list[str]:
        return [it.data.name for it in (self.node, self.text, self.is_none) if it and it.op is Op.INPUT]


class Matching:
    """`allowed` is what the variables' domains do not say. `shared` has the owner of each variable, by its name.

    If it `aligns`, a call with other operands on each side gets one variable too, and only the inputs for which those
    operands are equal are allowed. That serves witnesses alone.
    """

    def __init__(self, sides: Sequence[Behaviour], usages: Usages, *, for_proof: bool, aligns: bool = False) -> None:
        self._aligns = aligns
        self._sides, self._usages, self._for_proof = sides, usages, for_proof
        self._work, self._ordering = Allowance(MATCHING_WORK), Allowance(ORDERING_WORK)
        self._partners = paired_states(sides)
        clocks = [[one for name in it.events if (one := it.symbols[name]).is_clock] for it in sides]
        # A witness tells the readings of a clock apart if the sides have equally many, and else lets no time pass.
        is_timed = not for_proof and len(clocks[OLD]) == len(clocks[NEW])
        self._turns = {it: turn for side in clocks for turn, it in enumerate(side) if is_timed}
        while True:
            self._match()
            differing = [now for now, before in self._partners.items() if not self._loops_alike(before, now)]
            if not differing:
                break
            self._partners = {now: before for now, before in self._partners.items() if now not in differing}
        if not for_proof:
            self.limits += mark_elements(self.shared)
            if sides[NEW].at.path.endswith(PYTHON_SUFFIXES):
                mark_one_sided(self.shared)
                self.limits += [*part_limits(self.shared), *self._plain_strings()]
            for it in dict.fromkeys(self.shared.values()):
                it.is_replaced |= len(it.forms) > 1
                it.is_valueless = it.symbol.is_nan or len(it.forms) > 1
                if it.symbol.head == RAISES and not it.is_known:  # What only one side has in a `try` is taken to pass.
                    it.is_switch = True
                    self.limits.append(negate(it.node))
            for earlier, later in pairwise(clocks[NEW] if is_timed else ()):
                if earlier.head == later.head:
                    self.limits.append(apply(Op.LT, self._values[earlier], self._values[later]))
        self.limits += [it for it in type_limits(self, sides, for_proof=for_proof) if it is not TRUE]
        lone = (it for it in self.shared.values() if it.is_known and len(it.sides) == 1)
        unpaired = [it for it in lone if usages.is_unpaired(min(it.sides), it.symbol)]
        if len({min(it.sides) for it in unpaired}) == 2 and all(self._feeds(side, unpaired) for side in (OLD, NEW)):
            for it in unpaired:
                it.is_replaced = True

    def _plain_strings(self) -> Iterator[Expr]:
        """A witness presumes that `lower` and the like change nothing, so it may have only such strings there."""
        for symbol, value in self._values.items():
            is_plain = symbol.usual and symbol.head in SAME_TEXT and (node := unwrapped(value)).op is Op.INPUT
            if is_plain and (owner := self.shared[node.data.name]).text and owner.is_known:
                changed = (it for it in owner.usage.strings if getattr(it, symbol.head)() != it)
                yield from (apply(Op.NE, owner.text, it) for it in changed)

    def _feeds(self, side: int, wanted: Sequence[Shared]) -> bool:
        """Whether the value of an output is computed from one of them."""
        symbols, seen = self._sides[side].symbols, set[str]()
        pending = [it.value for it in self._sides[side].outputs]
        while pending:
            found = [symbols[it] for it in written_inputs(*pending).keys() - seen]
            seen.update(it.name for it in found)
            pending = [part for it in found for part in (*it.operands, *it.following, it.continues)]
        values = (self._values[symbols[it]] for it in seen if symbols[it] in self._values)
        return any(self.shared[name] in wanted for name in written_inputs(*values))

    def _match(self) -> None:
        self.shared: dict[str, Shared] = {}
        self.limits: list[Expr] = []
        self._by_head: defaultdict[object, list[Shared]] = defaultdict(list)
        self._values: dict[Symbol, Expr] = {}
        self._done: list[dict[Expr, Expr]] = [{}, {}]
        self._calls: list[list[tuple[Shared, Symbol, Expr]]] = [[], []]
        # The new side goes first, so that variables have its names.
        for side in (NEW, OLD):
            behaviour = self._sides[side]
            for symbol in behaviour.symbols.values():
                if symbol.origin is SymbolKind.INPUT and not symbol.operands:
                    self._value(side, symbol)
            for name in behaviour.events:
                self._value(side, behaviour.symbols[name])
            for expr in _expressions(behaviour):
                self.restated(side, expr)

    @property
    def allowed(self) -> Expr:
        return all_of(*self.limits)

    def restated(self, side: int, expr: Expr) -> Expr:
        """An expression of one side over the common variables."""
        symbols = self._sides[side].symbols

        def replace(node: Expr) -> Expr | None:
            return self._value(side, symbols[node.data.name]) if node.op is Op.INPUT else None

        return rewrite(expr, replace, folded, self._done[side])

    def unknown_in(self, *exprs: Expr) -> list[Shared]:
        """The variables that only one side has, and that are no inputs."""
        owners = dict.fromkeys(self.shared[name] for name in written_inputs(*exprs))
        return [it for it in owners if not it.is_known]

    def without_unknowns(self, value: Expr, done: dict[Expr, Expr] | None = None) -> Expr:
        """The value, with none where it rests on something that only one side has."""
        lone = {name for it in self.unknown_in(value) for name in it.names}

        def replace_lone(node: Expr) -> Expr | None:
            is_lone = node.op is Op.INPUT and node.data.name in lone
            return guard(literal(node.data.domain.smallest), FALSE) if is_lone else None

        return rewrite(value, replace_lone, done=done) if lone else value

    def counterpart(self, lone: Shared) -> Shared | None:
        """The same call or operation on the other side, with other operands."""
        peers = (
            it
            for it in self.shared.values()
            if it.symbol.head == lone.symbol.head and it.sides == {OLD, NEW} - lone.sides
        )
        return next(peers, None)

    def _value(self, side: int, symbol: Symbol) -> Expr:
        if symbol not in self._values:
            self._values[symbol] = self._resolve(side, symbol)
        return self._values[symbol]

    def _resolve(self, side: int, symbol: Symbol) -> Expr:
        if symbol.usual and not self._for_proof:
            return self.restated(side, symbol.usual)
        if symbol.origin is SymbolKind.STATE:
            partner = next((now for now, before in self._partners.items() if before is symbol), None)
            state = self.shared[self._value(NEW, partner).data.name] if partner else self._new(side, symbol)
            state.sides.add(side)
            return state.node
        operands = tuple(self.restated(side, it) for it in symbol.operands)
        if symbol.origin is SymbolKind.TEST:
            return self._test(symbol.head, operands[0])
        reached = self.restated(side, symbol.reached)
        head = self._usages.head(side, symbol), self._turns.get(symbol)
        peers = self._by_head[head, symbol.origin is SymbolKind.CALL, len(operands)]
        is_ordered = symbol.origin is SymbolKind.CALL and self._for_proof
        candidates = [] if symbol.origin is SymbolKind.UNREAD or (is_ordered and side == NEW) else peers
        if is_ordered:
            # Each is taken once, unless by calls that exclude each other. The one on the same path is the likeliest.
            candidates = sorted(
                (it for it in candidates if NEW in it.sides), key=lambda it: not plainly_equal(it.reached, reached)
            )
        plain = (it for it in candidates if all(map(plainly_equal, it.operands, operands)))
        others = (it for it in candidates if it.sides == {1 - side} and symbol.origin is not SymbolKind.INPUT)
        proved = (
            it
            for it in others
            if self._equal(
                zip(it.operands, operands, strict=True), all_of(reached, self._past_guards(symbol, it.symbol))
            )
        )
        found = next((it for it in chain(plain, proved) if not is_ordered or self._is_next(it, symbol, reached)), None)
        is_part = symbol.origin is not SymbolKind.CALL and symbol.head.startswith((".", "[", LENGTH))
        if found is None and self._aligns and not (is_part or symbol.origin is SymbolKind.INPUT):
            found = self._aligned_with([it for it in candidates if it.sides == {1 - side}], operands, reached)
        if found is None:
            peers.append(found := self._new(side, symbol))
            found.operands, found.reached = operands, reached
        found.sides.add(side)
        found.members[side].append(symbol)
        if is_ordered:
            self._calls[side].append((found, symbol, reached))
        return found.node

    def _aligned_with(self, peers: Sequence[Shared], operands: Sequence[Expr], reached: Expr) -> Shared | None:
        """The first of the other side's lone symbols whose operands can equal these. They must from now on."""
        for peer in peers:
            pairs = [it for it in zip(peer.operands, operands, strict=True) if not plainly_equal(*it)]
            if all(interchangeable(*it) for it in pairs):
                equal = self.without_unknowns(all_of(*(apply(Op.EQ, *it) for it in pairs)))
                # At 0, a factor that moved into the call would seem to be lost.
                numbers = (self.shared[name].node for name, it in written_inputs(equal).items() if it.is_range)
                holds = all_of(defined(equal), equal, *(apply(Op.NE, it, 0) for it in numbers))
                if not plainly_equal(holds, FALSE):
                    self.limits.append(holds if self.unknown_in(reached) else any_of(negate(reached), holds))
                    return peer
        return None

    def _equal(self, pairs: Iterable[tuple[Expr, Expr]], given: Expr) -> bool:
        def is_proved(one: Expr, other: Expr) -> bool:
            is_plain = all(not unwrapped(it).args for it in (one, other)) and given is TRUE
            try:
                if is_plain or not interchangeable(one, other):
                    return False
            except ExpressionError:
                return False
            claim, region = apply(Op.EQ, one, other), all_of(self.allowed, given)
            return self._work.attempt(lambda: prove(claim, region, Effort.HUNT).proved, False, MATCHING_WORK // 4)

        return all(is_proved(*pair) for pair in pairs if not plainly_equal(*pair))

    def _past_guards(self, old: Symbol, new: Symbol) -> Expr:
        """The condition that the last guards before two calls, or in two passes, have let both sides go on."""
        passed = []
        for side, symbol in ((OLD, old), (NEW, new)):
            guards = [it for it in self._sides[side].failures[: symbol.failures_before] if it.culprit is None]
            passed += [negate(self.restated(side, it.condition)) for it in guards[-MAX_GUARDS:]]
        return all_of(*passed)

    def _is_next(self, peer: Shared, call: Symbol, reached: Expr) -> bool:
        """Whether the calls that may affect this old one, so far, are just those before the new side's `peer`."""
        both = all_of(reached, peer.reached)
        if not plainly_equal(reached, peer.reached) and self._surely(negate(reached), peer.reached):
            return False
        earlier = self._calls[NEW][: [it for it, _, _ in self._calls[NEW]].index(peer)]
        made: defaultdict[Shared, list[list[Expr]]] = defaultdict(lambda: [[], []])
        for side, calls, roots in ((NEW, earlier, peer.symbol.roots), (OLD, self._calls[OLD], call.roots)):
            for shared, symbol, condition in calls:
                is_affected = roots & symbol.roots or call.is_clock or call.is_pause or symbol.is_pause
                if shared is peer or (is_affected and not symbol.is_measure):
                    made[shared][side].append(condition)
        return all(
            plainly_equal(one := any_of(*old), other := any_of(*new)) or self._surely(apply(Op.EQ, one, other), both)
            for old, new in made.values()
        )

    def _surely(self, claim: Expr, given: Expr) -> bool:
        return self._ordering.attempt(lambda: surely(claim, given), False, ORDERING_WORK // 8)

    def _loops_alike(self, before: Symbol, now: Symbol) -> bool:
        old, new = (
            [self.restated(side, it) for it in (*one.operands, *one.following, one.continues, one.reached)]
            for side, one in ((OLD, before), (NEW, now))
        )
        if before.head != now.head or len(old) != len(new):
            return False
        pairs, starts = list(zip(old, new, strict=True)), len(now.operands)
        reached = all_of(*pairs[-1])
        if not self._equal([*pairs[:starts], pairs[-2]], reached):
            return False
        return self._equal(pairs[starts:-2], all_of(*pairs[-2], self._past_guards(before, now)))

    def _new(self, side: int, symbol: Symbol) -> Shared:
        usage = self._usages.of(side, symbol)
        label = symbol.label if symbol.origin is not SymbolKind.UNREAD else "unread"
        label = f"final({label or 'value'})" if symbol.origin is SymbolKind.STATE else label
        if symbol.origin is SymbolKind.INPUT and side == OLD:
            label = self._usages.label(label)
        name = next(
            it for it in (label + "'" * count for count in range(len(self.shared) + 1)) if it not in self.shared
        )
        domain, beyond = usage.numbers(symbol, for_proof=self._for_proof)
        is_text = bool(usage.strings) and not usage.is_number
        if beyond and domain.low is not None and domain.high is not None:
            node = variable(name, Domain(min(0, beyond[0]), max(domain.high, beyond[-1]), domain.step))
            if beyond != [-1] or domain.is_real:
                usual = all_of(apply(Op.GE, node, 0), apply(Op.LE, node, domain.high))
                self.limits.append(any_of(usual, *(apply(Op.EQ, node, it) for it in beyond)))
        else:
            node = variable(name + HIDDEN * is_text, domain)
        text = variable(name if is_text else f"{name} as text", usage.choices) if usage.choices else None
        made = Shared(symbol, usage, node, text, variable(f"{name} is None", BOOLEANS) if usage.may_be_none else FALSE)
        made.sides.add(side)
        self.shared |= dict.fromkeys([name, *made.names], made)
        return made

    def _test(self, head: str, subject: Expr) -> Expr:
        node = unwrapped(subject)
        if node.op is Op.ITE:
            return ite(node.args[0], self._test(head, node.args[1]), self._test(head, node.args[2]))
        shared = self.shared[node.data.name] if node.op is Op.INPUT else None
        is_none = shared.is_none if shared else FALSE
        if head == IS_NONE:
            return is_none
        if head.startswith(EQUALS):
            matches = apply(Op.EQ, shared.text, head.removeprefix(EQUALS)) if shared and shared.text else FALSE
        elif shared and shared.text and not shared.usage.is_number:
            matches = apply(Op.NE, shared.text, "")
        elif shared and is_none is not FALSE and _is_pointer(shared.usage):
            matches = TRUE
        elif shared and shared.usage.length and shared.symbol.origin is SymbolKind.INPUT:
            matches = apply(Op.NE, self._value(*shared.usage.length), 0)
        else:
            matches = node if shared and node.data.domain == BOOLEANS else apply(Op.NE, node, 0)
        return all_of(negate(is_none), matches)


def _is_pointer(usage: SymbolUsage) -> bool:
    return any(it.may_be_pointer for it in usage.symbols)


def _expressions(behaviour: Behaviour) -> Iterable[Expr]:
    yield from (part for it in behaviour.outputs for part in (it.value, it.given, it.written))
    yield from (it.condition for it in behaviour.failures)
    yield from chain(*behaviour.unfinished)


def folded(node: Expr, copy: Expr) -> Expr:
    """Drops the tests that have turned out to be constant."""
    if copy is node or (TRUE not in copy.args and FALSE not in copy.args):
        return copy
    if copy.op is Op.ITE:
        return ite(copy.args[0], copy.args[1], copy.args[2], copy.at)
    if copy.op is Op.BRANCH and copy.args[0] in (TRUE, FALSE):
        return copy.args[0]
    join = {Op.AND: all_of, Op.OR: any_of, Op.NOT: negate}.get(copy.op)
    return join(*copy.args) if join else copy  # type: ignore[operator]
