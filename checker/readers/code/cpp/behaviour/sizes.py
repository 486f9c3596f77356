"""Sizes and offsets that depend on a type which no file defines."""

from __future__ import annotations

from functools import partial

from checker.design.declarations import SHIPPED_STUBS
from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.cpp.behaviour.layouts import changes_in, type_name
from checker.readers.code.cpp.machine import Activation, Machine
from checker.readers.code.cpp.names.lookup import member, visible
from checker.readers.code.cpp.names.written_types import layout
from checker.readers.code.cpp.numeric import UINT64
from checker.readers.code.cpp.running.expressions import type_measured
from checker.readers.code.cpp.scopes import Namespace
from checker.readers.code.cpp.source.stub_sets import expanded_set, stands_for
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.types import Type, UnknownType, unqualified
from checker.readers.code.cpp.values import Num, type_of
from checker.readers.code.values import Value
from checker.terms.expr import TRUE, Expr, Op, apply, literal

TYPE_SIZES = ("sizeof_expression", "alignof_expression")
OPEN_TYPE = "Any"  # starts the name of a type that stands for any argument of a template
# A witness must not hang on a guess at a size, so the change has to show for each of these.
LIKELY_SIZES = (1, 2, 4, 8, 12, 16, 64)


class UnknownSizes:
    def __init__(self, m: Machine, run: Recorder) -> None:
        self._m, self._run = m, run

    def of(self, node: Node) -> Num | None:
        """A size or an offset that is not known, but is the same on both sides."""
        m, run = self._m, self._run
        # The type of a part of an object may be unknown, and then that of the object stands for it.
        named = (visible(m, it.text) for it in node.tokens if it.is_word)
        measured = type_measured(m, node) if node.kind in TYPE_SIZES else None
        types = [*(type_of(it) for it in named if isinstance(it, Value)), *filter(None, [measured])]
        texts = [node.text, *map(type_name, types)]
        if changes_in(texts, run.request.changed):
            return None
        word = measured and (type_name(measured) or without_brackets(node.get("type") or node["value"]).text)
        usual = self._in_a_stub_set(word, node) if word and isinstance(measured, UnknownType) else None
        size = run.view(Flat(" ".join(texts)), node.text, node.at, UINT64.domain, usual=usual)
        if symbol := run.symbol_of(size):
            run.unfinished += [(TRUE, apply(Op.EQ, size, 0))] * (measured is not None and not usual)  # No size is 0.
            symbol.doubt = "which is not known, and is not the same on both sides"
            if not usual and not (word or "").startswith(OPEN_TYPE):
                symbol.likely = LIKELY_SIZES
                m.assume(node.at, f"`{node.text}` is not known, so a witness gives it some value")
        return Num(size, UINT64)

    def _in_a_stub_set(self, word: str, node: Node) -> Expr | None:
        """What a shipped set says, if it stands for a missing header. Only a witness rests on that."""
        m = self._m
        for name in SHIPPED_STUBS if word.isidentifier() else ():
            if not any(stands_for(name, it) for it in (*m.unit.missing_headers, *m.unit.files)):
                continue
            space = m.once((UnknownSizes, name), partial(self._declarations, name), Namespace(None))
            with m.within(Activation(space)):
                found = member(m, space, word)
                known = unqualified(m.realize(found, None)) if isinstance(found, list) else None
                sizes = layout(m, known) if isinstance(known, Type) else None
            if sizes:
                m.assume(node.at, f"`{word}` is as the stub set `{name}` defines it")
                return literal(sizes[node.kind == "alignof_expression"], node.at)
        return None

    def _declarations(self, name: str) -> Namespace:
        space = Namespace(None)
        self._m.unit.add_all(expanded_set(name, self._m.unit.path), space)
        return space
