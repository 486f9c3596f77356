"""Guess which variable of an old loop each variable of a new one is. The matching then confirms each guess."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from checker.checks.revisions.functions.domains import NEW, OLD
from checker.readers.code.behaviour.result import Behaviour
from checker.readers.code.behaviour.symbols import Symbol, SymbolKind
from checker.terms.walk import written_inputs

_Loop = list[Symbol]  # its variables


def _aligned(
    old: list[_Loop], new: list[_Loop], old_keys: Sequence[Hashable], new_keys: Sequence[Hashable]
) -> list[tuple[list[_Loop], list[_Loop]]]:
    """The runs with equal keys, and those between them."""
    runs = SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes()
    return [(old[start:end], new[new_start:new_end]) for _, start, end, new_start, new_end in runs]


def paired_states(sides: Sequence[Behaviour]) -> dict[Symbol, Symbol]:
    """A guess at the old variable for each variable of a new loop: by name, by what it uses, and then in order."""
    loops: list[dict[int, list[Symbol]]] = [{}, {}]
    for side, behaviour in enumerate(sides):
        for symbol in (behaviour.symbols[name] for name in behaviour.events):
            if symbol.origin is SymbolKind.STATE:
                loops[side].setdefault(symbol.loop, []).append(symbol)
    old, new = (list(it.values()) for it in loops)

    def names(loop: list[Symbol]) -> frozenset[str]:
        return frozenset(it.label for it in loop)

    def uses(side: int, loop: list[Symbol]) -> frozenset[str]:
        """Many loops have no other variable than `i`, so what their passes read tells them apart."""
        read = written_inputs(loop[0].continues).keys() - written_inputs(loop[0].reached).keys()
        read |= written_inputs(*(part for it in loop for part in it.following)).keys()
        return names(loop) | {sides[side].symbols[it].label for it in read}

    pairs: dict[Symbol, Symbol] = {}
    for olds, news in _aligned(old, new, [uses(OLD, it) for it in old], [uses(NEW, it) for it in new]):
        runs = _aligned(olds, news, list(map(names, olds)), list(map(names, news)))
        for before, now in (pair for run in runs for pair in zip(*run, strict=False)):
            for key in _KEYS:
                for symbol in (it for it in now if it not in pairs):
                    free = (it for it in before if it not in pairs.values() and key(it) == key(symbol))
                    if partner := next(free, None):
                        pairs[symbol] = partner
    return pairs


def _form(state: Symbol) -> Hashable:
    """This tells a counter from a total, and both from an item."""
    used = written_inputs(*state.following)
    return state.head, state.name in used, len(used) > 1


_KEYS: list[Callable[[Symbol], Hashable]] = [
    lambda it: (it.label, _form(it)),
    lambda it: (it.label or it, it.head),
    _form,
    lambda it: it.head,
]
