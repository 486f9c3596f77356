"""Choose the values that a symbol takes, from what the code of both sides shows of it.

Integers run from 0 to 2^48, or to the top of their type. A symbol also takes each value that a side tests it for.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from checker.checks.revisions.functions.renames import Renames
from checker.readers.code.behaviour.result import LARGEST, Behaviour
from checker.readers.code.behaviour.symbols import EQUALS, IS_NONE, IS_TRUE, Symbol, SymbolKind
from checker.readers.code.behaviour.thresholds import thresholds
from checker.terms.domain import BOOLEANS, Domain, Number
from checker.terms.expr import Expr, Op
from checker.terms.facts import constant_value
from checker.terms.walk import operands, postorder

OLD, NEW = 0, 1
ANOTHER = "other"  # stands for every string that the code does not mention
LENGTH = "length"


@dataclass
class SymbolUsage:
    """How the two sides use one symbol. `tested` are the numbers that they compare it with."""

    symbols: list[Symbol] = field(default_factory=list)
    is_real: dict[int, bool] = field(default_factory=dict)
    tops: dict[int, Number] = field(default_factory=dict)  # the largest value of its type, on each side
    strings: dict[str, None] = field(default_factory=dict)
    tested: set[Number] = field(default_factory=set)
    is_number: bool = False
    may_be_none: bool = False
    is_asked_true: bool = False
    length: tuple[int, Symbol] | None = None

    @property
    def choices(self) -> Domain | None:
        """The strings that it takes, if it is compared with any."""
        strings = [*self.strings, *[""] * self.is_asked_true, ANOTHER]
        return Domain(values=tuple(dict.fromkeys(strings))) if self.strings else None

    def numbers(self, symbol: Symbol, *, for_proof: bool = False) -> tuple[Domain, list[Number]]:
        """Its usual range, and the values beyond that which it takes too."""
        own: list[Domain] = [it.node.data.domain for it in self.symbols or [symbol]]
        is_real = (all(self.is_real.values()) and bool(self.is_real)) or all(it.is_real for it in own)
        is_real |= any(it.is_ratio for it in self.symbols)
        is_flag = self.is_asked_true and not (self.is_number or self.strings or self.length or is_real)
        is_flag |= not for_proof and any(it.seems_boolean for it in self.symbols)
        if all(it == BOOLEANS for it in own) or (
            symbol.origin is not SymbolKind.STATE and (is_flag or any(it.is_boolean for it in self.symbols))
        ):
            return BOOLEANS, []
        if symbol.origin in (SymbolKind.STATE, SymbolKind.UNREAD) or symbol.node.data.domain.values:
            return symbol.node.data.domain, []
        low = max((it.low for it in own if it.low is not None), default=None)
        high = min((it.high for it in own if it.high is not None), default=None)
        top = LARGEST if high is None else min(high, LARGEST)
        beyond = (it for it in sorted(self.tested) if not 0 <= it <= top and (is_real or isinstance(it, int)))
        fitting = [it for it in beyond if (low is None or it >= low) and (high is None or it <= high)]
        return Domain(0, top, None if is_real else 1), [] if symbol.head == LENGTH else fitting


class Usages:
    """Symbols that may be the same on both sides share one `SymbolUsage`."""

    def __init__(self, sides: Sequence[Behaviour], renames: Renames) -> None:
        self._sides, self._renames = sides, renames
        self._keys: dict[Symbol, Hashable] = {}
        self._usages: dict[Hashable, SymbolUsage] = {}
        self._new_keys = {self._key(NEW, it) for it in sides[NEW].symbols.values()} if renames.attributes else set()
        for side, behaviour in enumerate(sides):
            for symbol in behaviour.symbols.values():
                self._note(side, symbol)
            for output in behaviour.outputs:
                for symbol in self._chosen(side, output.value):
                    self.of(side, symbol).is_number |= not self.of(side, symbol).strings
            self._note_comparisons(side, behaviour)

    def of(self, side: int, symbol: Symbol) -> SymbolUsage:
        return self._usages.setdefault(self._key(side, symbol), SymbolUsage())

    def head(self, side: int, symbol: Symbol) -> str:
        """The head as the new side spells it."""
        if side == NEW or symbol.origin is SymbolKind.TEST:
            return symbol.head
        if symbol.origin is SymbolKind.INPUT and not symbol.operands:
            return self._renames.path(symbol.head)
        renamed = self._renames.step(symbol.head)
        if renamed == symbol.head or not (owner := symbol.operands and self._named(side, symbol.operands[0])):
            return renamed
        # Another object may keep the old name, as `cfg` does in `self.bandwidth = cfg.bw`.
        has_old, has_new = ((it, self._key(side, owner)) in self._new_keys for it in (symbol.head, renamed))
        return symbol.head if has_old and not has_new else renamed

    def is_unpaired(self, side: int, symbol: Symbol) -> bool:
        """Whether it is reached through an attribute that the other side's code does not have."""
        steps = re.findall(r"\w+", symbol.head) if symbol.operands else []
        owner = self._named(side, symbol.operands[0]) if symbol.operands else None
        return not self._renames.unpaired[side].isdisjoint(steps) or bool(owner and self.is_unpaired(side, owner))

    def label(self, old_label: str) -> str:
        return self._renames.path(old_label)

    def _named(self, side: int, expr: Expr) -> Symbol | None:
        while expr.op.is_transparent:
            expr = expr.args[0]
        return self._sides[side].symbols.get(expr.data.name) if expr.op is Op.INPUT else None

    def _chosen(self, side: int, expr: Expr) -> Iterator[Symbol]:
        nodes = postorder(expr, children=lambda it: it.args[1:] if it.op is Op.ITE else it.args[: it.op.is_transparent])
        return filter(None, (self._named(side, it) for it in nodes if it.op is Op.INPUT))

    def _key(self, side: int, symbol: Symbol) -> Hashable:
        if symbol not in self._keys:
            usual = symbol.usual and self._named(side, symbol.usual)
            owner = self._named(side, symbol.operands[0]) if symbol.operands else None
            if symbol.origin in (SymbolKind.STATE, SymbolKind.UNREAD):
                self._keys[symbol] = symbol.origin, symbol.label, symbol.node.data.domain
            elif symbol.is_setting and owner:
                self._keys[symbol] = symbol.head, self._key(side, owner), *map(constant_value, symbol.operands[1:])
            else:
                self._keys[symbol] = (
                    self._key(side, usual) if usual else (self.head(side, symbol), owner and self._key(side, owner))
                )
        return self._keys[symbol]

    def _note(self, side: int, symbol: Symbol) -> None:
        usage = self.of(side, symbol)
        usage.symbols.append(symbol)
        usage.is_real[side] = usage.is_real.get(side, False) or symbol.is_real
        if (high := symbol.node.data.domain.high) is not None and not symbol.node.data.domain.values:
            usage.tops[side] = min(high, usage.tops.get(side, LARGEST))
        usage.is_number |= symbol.name in self._sides[side].numbers
        subject = self._named(side, symbol.operands[0]) if symbol.operands else None
        if subject and symbol.head == LENGTH:
            self.of(side, subject).length = side, symbol
        if subject and symbol.origin is SymbolKind.TEST and symbol.is_asked:
            tested = self.of(side, subject)
            tested.may_be_none |= symbol.head == IS_NONE
            tested.is_asked_true |= symbol.head == IS_TRUE
            tested.strings |= {symbol.head.removeprefix(EQUALS): None} if symbol.head.startswith(EQUALS) else {}

    def _note_comparisons(self, side: int, behaviour: Behaviour) -> None:
        roots = [part for it in behaviour.outputs for part in (it.value, it.given)]
        roots += [
            part
            for name in behaviour.events
            for part in (*behaviour.symbols[name].operands, behaviour.symbols[name].reached)
        ]
        # A value that is only refused would add nothing to compare, so the failures are not searched.
        for node in postorder(*roots, children=operands):
            for tested, number in thresholds(node):
                if symbol := self._named(side, tested):
                    self.of(side, symbol).tested.add(number)
