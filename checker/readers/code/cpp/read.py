"""Read one `code` entry whose file is C or C++."""

from __future__ import annotations

from dataclasses import replace

from checker.design.claims import Reading, Unread
from checker.design.declarations import CodeEntry, Snippet
from checker.design.model import Model
from checker.design.sources import Sources
from checker.readers.code.cpp.interpreter import Interpreter
from checker.readers.code.cpp.machine import Context, Watch
from checker.readers.code.cpp.names.index import Unit
from checker.readers.code.cpp.names.lookup import Lobby
from checker.readers.code.cpp.running.scalars import load, loose
from checker.readers.code.cpp.snippets import RULE_NAME, call_tokens, parse_snippet, syntax_key
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.source.preprocess import Preprocessor
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.tokens import tokens_of
from checker.readers.code.cpp.validation import require_callee
from checker.readers.code.executor import Label
from checker.readers.code.names import locate
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import NOTHING, UNSET, Opaque, Record, Value
from checker.terms.facts import constant_value


def read_cpp(entry: CodeEntry, model: Model, sources: Sources) -> Reading:
    reader = EntryReader(entry, model)
    try:
        preprocessor = _preprocessed(reader, sources)
        return _Entry(reader, Unit(preprocessor, entry.file), preprocessor.tested).read()
    except TooLarge as error:
        too_large = Opaque(Unread(error.at, error.reason))
        return reader.conclude(lambda: None, lambda _: too_large)


def _preprocessed(reader: EntryReader, sources: Sources) -> Preprocessor:
    entry = reader.entry
    settings: dict[str, int | None] = {}
    for key, formula in entry.given:
        if (name := key.text.strip()).isidentifier():
            resolved = reader.model.resolve(formula)
            value = resolved and constant_value(resolved)
            settings[name] = value if isinstance(value, int) else None
    preprocessor = Preprocessor(sources, lambda name, beside: locate(sources, [name], beside, entry.search), settings)
    preprocessor.run(entry.file)
    return preprocessor


class _Entry:
    def __init__(self, reader: EntryReader, unit: Unit, tested: set[str]) -> None:
        self._reader, self._unit, entry = reader, unit, reader.entry
        self._wanted = {snippet: self._wanted_node(snippet) for snippet in entry.gives.values()}
        given = reader.index_given(lambda snippet: syntax_key(parse_snippet(unit, snippet)))
        for name in tested:
            reader.given(name)
        words = frozenset(token.text for node in self._wanted.values() for token in node.tokens if token.is_word)
        watch = Watch(words, frozenset(map(syntax_key, self._wanted.values())), reader.run.create(Record()))
        self._m = Interpreter(reader, unit, watch, given)
        self._lobby = Lobby(unit.root)
        self._result: Value = NOTHING

    def _wanted_node(self, snippet: Snippet) -> Node:
        """A macro that is wanted by name is found at its definition."""
        macro = self._unit.macros.table.get(snippet.text.strip())
        at = macro.body[0].at if macro and macro.body else snippet.at
        return parse_snippet(self._unit, snippet, tokens_of(snippet.text, at))

    def read(self) -> Reading:
        return self._reader.conclude(self._call, self._value_of)

    def _call(self) -> None:
        reader, m, call = self._reader, self._m, self._reader.entry.call
        if call is None:
            return
        names = {token.text: reader.declared(token.text, call.at) for token in tokens_of(call.text, call.at)}
        values = {name: value for name, value in names.items() if value is not None}
        self._lobby.bound = {RULE_NAME + name: loose(value) for name, value in values.items()}
        site = m.watch.site = without_brackets(parse_snippet(self._unit, call, call_tokens(call, values)))
        with m.within(Context(self._lobby)):
            why = require_callee(m, site, call)
            self._result = Opaque(why) if why else m.evaluate(site)

    def _value_of(self, snippet: Snippet) -> Value:
        m, watch, node = self._m, self._m.watch, self._wanted[snippet]
        if watch.context is None and isinstance(self._result, Opaque):
            return Opaque(self._result.why if self._result.why.at.path != snippet.at.path else self._not_run())
        context = watch.context or Context(self._lobby)
        scope = Lobby(context.scope)
        locals_ = {token.text: m.run.read(watch.cells, token.text) for token in node.tokens}
        scope.bound = {word: value for word, value in locals_.items() if value is not UNSET or word in watch.cells.keys}
        if self._result is not NOTHING:
            scope.bound["result"] = self._result

        def read(unassigned: Label) -> Value:
            with m.within(Context(scope, context.this, unassigned=unassigned)):
                assigned = m.run.read(watch.cells, (Node, syntax_key(node)))
                return load(m, m.evaluate(node), node) if assigned is UNSET else assigned

        return m.run.gather(read)

    def _not_run(self) -> Unread:
        assert isinstance(self._result, Opaque)
        return replace(self._result.why, at=self._reader.place, given="")
