"""Take apart what a Python function returns or stores into numbers, Booleans and strings, each named by its path."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checker.readers.code.behaviour.recorder import Leaf, merged_leaves
from checker.readers.code.behaviour.result import Loops
from checker.readers.code.behaviour.symbols import EQUALS, IS_NONE, Symbolic, SymbolKind
from checker.readers.code.python.behaviour.built_keys import has_only_known_keys
from checker.readers.code.python.behaviour.machine import MAX_DEPTH, SymbolicMachine, type_words
from checker.readers.code.python.mappings import DictKey, DictKeys
from checker.readers.code.python.sequences import packed
from checker.readers.code.python.values import (
    CONTENT,
    Dict,
    Instance,
    Items,
    List,
    PyNumber,
    Text,
    constant,
    scalar,
    text_of,
)
from checker.readers.code.values import NOTHING, UNSET, Value, options
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, ite, literal, negate, variable
from checker.terms.printing.text import show
from checker.terms.walk import rewrite, unwrapped

FORMAT = "format"
MAX_KEY = 120
MAX_WORDS = 8  # of the text that names a formatted number


def leaves(py: SymbolicMachine, path: str, value: Value) -> list[Leaf]:
    """What cannot be taken apart, such as a function, is one symbol."""
    found = merged_leaves(_leaves(py, path, value, TRUE, ()))
    return [*found, *_fallbacks(py, found)] if py.request.loops is Loops.UNROLLED else found


def _fallbacks(py: SymbolicMachine, found: Sequence[Leaf]) -> Iterator[Leaf]:
    """Whether a value that is either a symbol or a fixed string, as the name of a search's best item, is the string."""
    texts = {it.path: it for it in found if it.is_text and isinstance(constant(it.value), str)}
    for leaf in found:
        if not leaf.is_text and (text := texts.get(leaf.path)) and py.run.symbols_in(leaf.value):
            word = constant(text.value)
            is_word = any_of(text.given, py.run.test(leaf.value, f"{EQUALS}{word}", py.at))
            yield Leaf(f'whether {leaf.path} is "{word}"', is_word, any_of(text.given, leaf.given))


def _leaves(py: SymbolicMachine, path: str, value: Value, given: Expr, around: tuple[Value, ...]) -> Iterator[Leaf]:
    run = py.run
    for condition, one in options(value):
        here = all_of(given, condition)
        if one is NOTHING or one is UNSET or one in around:
            continue
        if isinstance(one, (PyNumber, Text)):
            yield Leaf(path, one.expr, here, isinstance(one, Text))
        elif isinstance(one, Symbolic):
            yield from _of_symbol(py, path, one.expr, here, around)
        elif isinstance(one, Instance) and one.cls.members is not None:
            yield Leaf(path, literal(py.member_name(one)), here, is_text=True)
        elif one in py.objects:
            yield Leaf(path, py.objects[one], here)
        elif len(around) < MAX_DEPTH and (parts := _parts(py, one)) is not None:
            # Unrolled loops may fill a list with equal items, but with more or fewer of them.
            if isinstance(one, Items) and not one.cls and py.request.loops is Loops.UNROLLED:
                count = sum((ite(present, literal(1), literal(0)) for _, present, _ in parts), literal(0))
                yield Leaf(f"len({path})", count, here)
            for step, present, part in parts:
                yield from _leaves(py, path + step, part, all_of(here, present), (*around, one))
        else:
            yield Leaf(path, run.view(py.flatten(one), path.strip() or "a value", py.at), here)


def _of_symbol(py: SymbolicMachine, path: str, expr: Expr, given: Expr, around: tuple[Value, ...]) -> Iterator[Leaf]:
    node = unwrapped(expr)
    counter = py.counters.get(symbol) if (symbol := py.run.symbol_of(node)) else None
    if counter and node not in py.receivers and not py.is_touched(node):
        yield from _leaves(py, path, counter, given, around)
    elif not (any(it.name in py.texts for it in py.run.symbols_in(node)) or (py.is_counter(node) and not symbol)):
        yield Leaf(path, expr, all_of(given, negate(py.run.test(expr, IS_NONE, py.at, is_asked=False))))
    elif node.op is Op.ITE:
        yield from _of_symbol(py, path, node.args[1], all_of(given, node.args[0]), around)
        yield from _of_symbol(py, path, node.args[2], all_of(given, negate(node.args[0])), around)
    else:
        words, count = "", 0
        parts, spec = py.texts[node.data.name], py.formats[node.data.name]
        if path.startswith("result"):
            parts = tuple(piece for it in parts for piece in _with_numbers_apart(it))
        # The words of a printed line only label its numbers. Those of a string that is handed on are its value.
        has_words = path.startswith("result") and any(map(text_of, parts))
        wording = "".join(text_of(it) or "…" for it in parts) * has_words
        inner = (one for it in parts if isinstance(it, Symbolic) for one in py.run.symbols_in(it.expr))
        is_plain = node.data.name in py.pieces and not any(it.name in py.texts for it in inner)
        if path.startswith("result") and wording:
            # Other words show no change if a part, such as a template that cannot be read, may hold them.
            py.run.unread_types.setdefault(f"the text of `{path}`", set()).add(f"{spec} {wording}")
        if (spec or wording) and (is_plain or not wording):
            yield Leaf(f"{path} {FORMAT}", literal(f"{spec} {wording}".strip()), given, is_text=True)
        if node.data.name in py.showing_types and not path.startswith(" ") and path:
            py.run.unread_types.setdefault(f"a number in `{path}`", set()).add(" ".join(type_words(parts)))
        for part in parts:
            if (known := text_of(part)) is not None:
                spelled = re.sub(r"%[-\d.]*[a-z]|\{[^{}]*\}", "…", known).strip(" :=\n").split()
                words = " ".join(spelled[-MAX_WORDS:]) or words
            else:
                count += 1
                name = f' "{words}"' * bool(words) + f" ({count})" * (count > 1)
                is_text = isinstance(part, Symbolic) and any(it.name in py.texts for it in py.run.symbols_in(part.expr))
                yield from _leaves(py, path + (name or " value" * (not is_text)), part, given, around)


def _with_numbers_apart(part: Value) -> list[Value]:
    """A number among the words of a string is an output, as it is on a side that takes it from a variable."""
    if (known := text_of(part)) is None:
        return [part]
    pieces = re.split(r"(?<!\S)([1-9]\d{0,14}|0)(?!\S)", known)
    return [scalar(int(it) if place % 2 else it) for place, it in enumerate(pieces) if it]


def _parts(py: SymbolicMachine, value: Value) -> list[tuple[str, Expr, Value]] | None:
    """The items or attributes, each with its step and the condition that it is there."""
    run = py.run
    if isinstance(value, Items) and value.ordered:
        fields = [f".{it}" for it in value.cls.fields or ()] if value.cls else []
        steps = fields or [f"[{place}]" for place in range(len(value.entries))]
        return [(step, *entry) for step, entry in zip(steps, packed(py, value).entries, strict=False)]
    if isinstance(value, List):
        return [("", TRUE, run.read(value, CONTENT))]
    if isinstance(value, Instance):
        return [(f".{key}", TRUE, run.read(value, key)) for key in (*value.initial, *value.keys)]
    if not isinstance(value, Dict):
        return None
    contents = [it for _, it in options(run.read(value, CONTENT))]
    computed = [key for it in contents if isinstance(it, DictKeys) for _, key in it.keys if not key.fixed]
    if computed and (
        py.request.loops is not Loops.UNROLLED or not all(isinstance(it.value, PyNumber) for it in computed)
    ):
        return None
    rest = [("", test, it) for test, it in options(run.read(value, CONTENT)) if not isinstance(it, DictKeys)]
    rest = [] if has_only_known_keys(py, value) else rest
    slots = [key for key in value.keys if key is not CONTENT]
    return [*rest, *((f"[{_spelled(py, key)}]", TRUE, run.read(value, key)) for key in slots)]


def _spelled(py: SymbolicMachine, slot: object) -> str:
    """A computed key goes by its formula, with the operands of a string or an item, as each pass has others."""
    if not (isinstance(slot, DictKey) and isinstance(slot.value, PyNumber)):
        return repr(getattr(slot, "name", slot))

    def label(node: Expr) -> Expr | None:
        if not (symbol := node.op is Op.INPUT and py.run.symbol_of(node)):
            return None
        operands = "" if symbol.origin is SymbolKind.INPUT else ", ".join(map(formula, symbol.operands))
        return variable(symbol.label + f" of {operands}" * bool(operands), node.data.domain)

    def formula(expr: Expr) -> str:
        return show(rewrite(expr, label), expand=lambda _: True)[:MAX_KEY]

    return formula(slot.value.expr)
