"""Call a C++ function with a symbol for each parameter and for its object, and collect what it returns and stores."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from checker.design.claims import Unread
from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.design.findings import Assumption
from checker.readers.code.behaviour.loops import LoopReader
from checker.readers.code.behaviour.recorder import Recorder
from checker.readers.code.behaviour.result import Behaviour, Channel, Effect, Loops, ReadRequest
from checker.readers.code.behaviour.skeleton import Skeleton
from checker.readers.code.behaviour.symbols import SymbolKind
from checker.readers.code.cpp.behaviour.builds import text_of_test
from checker.readers.code.cpp.behaviour.changed_files import ChangedFiles
from checker.readers.code.cpp.behaviour.instances import Instances, input_symbol
from checker.readers.code.cpp.behaviour.interpreter import BehaviourInterpreter
from checker.readers.code.cpp.behaviour.loop_cells import LoopCells
from checker.readers.code.cpp.behaviour.moved_members import certain_moves, spellings
from checker.readers.code.cpp.behaviour.objects import THIS
from checker.readers.code.cpp.behaviour.outputs import in_order_of_writing, leaves
from checker.readers.code.cpp.behaviour.purity import Purity
from checker.readers.code.cpp.behaviour.skeleton import skeleton_of
from checker.readers.code.cpp.behaviour.storage import Content
from checker.readers.code.cpp.behaviour.vendor_maths import missing_helpers
from checker.readers.code.cpp.definitions import Definitions, FunctionBody
from checker.readers.code.cpp.literals import string_literal
from checker.readers.code.cpp.machine import Activation
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.names.lookup import EntryScope
from checker.readers.code.cpp.names.signatures import FunctionDeclarations
from checker.readers.code.cpp.numeric import INT64
from checker.readers.code.cpp.running.functions import body_of, invoke
from checker.readers.code.cpp.running.initialization import temporary
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.bodies import parse_body
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.source.preprocess import Preprocessor
from checker.readers.code.cpp.source.vocabulary import vocabulary_of
from checker.readers.code.cpp.types import UNTYPED, Basic, Class, ReferenceTo, Type, arithmetic, referred
from checker.readers.code.cpp.units import preprocess, translation_unit
from checker.readers.code.cpp.values import Num, Place, Storage, in_brackets
from checker.readers.code.frontend import FunctionRef
from checker.readers.code.values import NOTHING, UNSET, Value, options
from checker.terms.expr import TRUE, Expr, any_of
from checker.terms.location import Location


def read_skeleton(function: FunctionRef, request: ReadRequest, context: RunContext) -> Skeleton | None:
    try:
        preprocessed = _preprocessed(context, function.path, request)
    except (TooLarge, InvalidProject):
        return None
    known, purity = context.once(_definitions, function.path, preprocessed)
    if (definition := _definition(function, known)) is None or definition.entity.node["body"].first.holds is None:
        return None
    opener, held = definition.entity.node["body"].first, definition.tokens
    words = {it.text for it in held}
    roles = vocabulary_of([*definition.entity.node.tokens, *held], purity.unit.words)
    if (body := parse_body(opener, roles)) is None:
        return None
    moved = {old: new for old, new in certain_moves(dict(request.moved), known).items() if new.isidentifier()}
    found = skeleton_of(definition, body, purity, moved, partial(text_of_test, context))
    if not request.changed.isdisjoint(words.intersection(found.words)):
        return None
    taken = [Assumption(body.at, _taken_for(old, new)) for old, new in moved.items() if old in words or new in words]
    undefined = frozenset(preprocessed.names_used - preprocessed.macros.table.keys())
    pragmas = preprocessed.pragmas_over(function.path, function.lines.stop)
    return replace(found, words=(*found.words, *pragmas), assumes=(*found.assumes, *taken), undefined_macros=undefined)


def _taken_for(old: str, new: str) -> str:
    return f"`{new}` holds what `{old}` held, as it is assigned the same"


def _definition(function: FunctionRef, known: Definitions) -> FunctionBody | None:
    own = ((it, it.entity.node["body"].at) for it in known.functions if it.entity.word == function.short_name)
    lines = range(function.lines.start, function.lines.stop + 1)
    return next((it for it, at in own if at.path == function.path and at.line in lines), None)


def read_behaviour(function: FunctionRef, request: ReadRequest, context: RunContext) -> Behaviour:
    path, at = function.path, Location(function.path, function.lines.start)
    try:
        known, _ = context.once(_definitions, path, _preprocessed(context, path, request))
    except TooLarge as error:
        return Behaviour(at, Unread(error.at, error.reason))
    if (definition := _definition(function, known)) is None:
        return Behaviour(at, Unread(at, "its declaration does not parse, or the preprocessor leaves it out"))
    run = Recorder(request)
    reader = run.reader_for(path)
    undefined: set[str] = set()

    def open_(file: str) -> TranslationUnit:
        preprocessed = _preprocessed(context, file, request)
        undefined.update(preprocessed.names_used - preprocessed.macros.table.keys())
        return translation_unit(context, preprocessed, file)

    unit = open_(path)
    helpers = missing_helpers(context, unit, _preprocessed(context, path, request).missing)
    if helpers and request.loops is Loops.UNROLLED:
        unit.add_before([token for it in helpers for token in it.tokens])
    others = ChangedFiles(context, unit.original, open_, request)
    m = BehaviourInterpreter(reader, unit, others, context)
    call = _Call(m, definition, known, at)
    m.pragmas[None] = _preprocessed(context, path, request).pragmas_over(path, function.lines.stop)
    behaviour = run.conclude(reader, at, call.outputs)
    words = {it.word for it in helpers}
    calls = {it.label for it in behaviour.symbols.values() if it.head.partition("(")[0].rpartition("::")[2] in words}
    taken = (it for it in helpers if it.word in behaviour.entered)
    assumes = [Assumption(at, f"`{it.word}` is as the stub set `{it.stub_set}` defines it") for it in taken]
    behaviour = replace(
        behaviour,
        has_open_loops=behaviour.has_open_loops or bool(calls),
        stubbed_calls=frozenset(calls),
        assumes=(*behaviour.assumes, *(assumes if request.loops is Loops.UNROLLED else ())),
    )
    return replace(behaviour, unread=call.unread or behaviour.unread, undefined_macros=frozenset(undefined))


def _definitions(context: RunContext, path: str, preprocessed: Preprocessor) -> tuple[Definitions, Purity]:
    known = Definitions(path, context, preprocessed)
    return known, Purity(translation_unit(context, preprocessed, path), known)


def _preprocessed(context: RunContext, path: str, request: ReadRequest) -> Preprocessor:
    return preprocess(context, path, settings={request.switch: 1} if request.switch else None)


class _Call:
    def __init__(self, m: BehaviourInterpreter, definition: FunctionBody, known: Definitions, at: Location) -> None:
        self._m, self._definition, self._known, self._at = m, definition, known, at
        self._site = m.site = definition.entity.declared.name or definition.entity.node
        self._instances = Instances(m, definition, known, at)
        self._defaults: list[tuple[str, Value]] = []
        self.unread: Unread | None = None

    def outputs(self) -> list[Effect]:
        m, definition = self._m, self._definition
        with m.within(Activation(EntryScope(m.unit.root))):
            m.prepare_given(None)
            m.run.read_loop = LoopReader(m.run, LoopCells(m.objects, lambda: m.site))
            function, owner = self._instances.find()
            if function is None or body_of(m, function.main.entity) is None:
                reason = "its body does not parse, or has a `goto` back or into a block"
                self.unread = Unread(self._at, reason if function else "it is a template that cannot be instantiated")
                return []
            compared = (
                it for sign, it in pairwise(definition.tokens) if sign.text in ("==", "!=") and it.text[0] == '"'
            )
            m.compared_texts = list(dict.fromkeys(filter(None, (string_literal(it.text) for it in compared))))
            moved = certain_moves(dict(m.run.request.moved), self._known)
            m.objects.moved = dict(spellings(m, moved, self._known, self._instances.meaning, self._instances.parsed))
            is_method = definition.is_member and not function.says("static")
            this = m.objects.place(input_symbol(m, THIS, UNTYPED, self._at), owner or UNTYPED) if is_method else None
            arguments = [self._argument(function, place, type_) for place, type_ in enumerate(function.main.types)]
            if this and owner and definition.entity.word == owner.name:
                m.construct(this, in_brackets(arguments), self._site)
                result: Value = NOTHING
            else:
                result = invoke(m, function, arguments, self._site, this)
            if isinstance(result, Num):
                m.precisions.stored("its result", result.type)
            last = Location(self._at.path, (definition.tokens or [self._site.first])[-1].at.line)
            outputs = [*self._outputs(Channel.RETURNED, "result", result, last), *self._stored()]
            for name, value in (*self._instances.defaults.items(), *self._defaults):
                outputs += self._outputs(Channel.DEFAULT, f"the default of {name}", value, self._at)
            for name, place, at in list(m.names.first_values):
                outputs += self._outputs(Channel.DEFAULT, f"the first value of {name}", place, at)
            for field, type_ in list(m.objects.defaulted.items()):
                if arithmetic(type_) and (start := field.declared.value):
                    with m.within(Activation(field.scope)):
                        value = temporary(m, type_, m.evaluate(start), start)
                    outputs += self._outputs(Channel.DEFAULT, f"the default of {field.word}", value, start.at)
            for old, new in moved.items():
                if any(f".{new}" in it for it in (*m.objects.moved_used, *(it.path for it in outputs))):
                    m.assume(self._at, _taken_for(old, new))
            m.missing_types.derived(owner)
            m.run.unread_types |= m.missing_types.found
            m.run.premises |= m.premises()
            return [*outputs, *m.calls.handed_for_effect([*outputs, *m.run.emissions()])]

    def _argument(self, function: FunctionDeclarations, place: int, type_: Type) -> Value:
        m, name = self._m, function.main.parameters[place].word or f"argument {place + 1}"
        default = None
        if found := function.default(place):
            with m.within(Activation(found[0].scope)):
                default = m.evaluate(found[1])
        passed = m.run.request.passed.get(name)
        if passed is not None and (default or passed):
            m.run.fixed[f"`{name}` has its default" if default else f"`{name}` is {passed}, as its callers pass"] = None
            return default or m.evaluate(self._instances.parsed(passed))
        self._defaults += [(name, default)] if default else []
        own = UNTYPED if referred(type_) is Basic.AUTO else referred(type_)
        symbol = input_symbol(m, name, own, self._at)
        if isinstance(type_, ReferenceTo) or isinstance(own, Class):
            return m.objects.place(symbol, own)
        return m.calls.value_of(symbol, own, self._site)

    def _outputs(self, channel: Channel, path: str, value: Value, at: Location) -> Iterator[Effect]:
        for leaf in leaves(self._m, self._m.objects, path, value, self._site):
            yield Effect(self._m.objects.as_moved(leaf.path), channel, leaf.value, at, leaf.given, is_text=leaf.is_text)

    def _on_entry(self, place: Place) -> Expr | None:
        """What it held before the call, if the other side has it too. A member of a missing class may be renamed."""
        m, last = self._m, place.path[-1] if place.path else None
        whole = m.objects.symbols[place.storage]
        is_fetched = any(it.origin is SymbolKind.CALL for it in m.run.symbols_in(whole))
        if m.objects.moved or not (isinstance(last, Entity | int) or (is_fetched and last is None)):
            return None
        if not m.run.request.own_words.isdisjoint(re.findall(r"\w+", m.objects.label(place))):
            return None
        entry = m.objects.typed(Content(whole, place.path), arithmetic(place.type) or INT64, self._site, ())
        return entry.expr if isinstance(entry, Num) else None

    def _stored(self) -> Iterator[Effect]:
        m, found = self._m, dict[tuple[str, bool], dict[Storage, Effect]]()
        names = {it.storage: f"the global variable {place + 1}" for place, it in enumerate(m.memory.globals)}
        for cell, place in list(m.symbolic_memory.written.items()):
            held = m.run.read(*cell)
            if (
                held is UNSET
                or place.storage not in (*m.objects.symbols, *names)
                or (cell[1] in cell[0].initial and held is cell[0].initial[cell[1]])
            ):
                continue
            is_global = place.storage in names
            path = (
                (place.origin.text if place.origin else names[place.storage]) if is_global else m.objects.label(place)
            )
            written = any_of(*(test for test, it in options(held) if it is not UNSET and not isinstance(it, Content)))
            at = place.origin.at if place.origin else self._at
            for output in self._outputs(Channel.STORED, path, place, at):
                namesakes = found.setdefault((output.path, output.is_text), {})
                entry = None if is_global or output.path != path else self._on_entry(place)
                namesakes.setdefault(place.storage, replace(output, written=TRUE if is_global else written, cell=entry))
        return (it for namesakes in found.values() for it in in_order_of_writing(m, list(namesakes.values())))
