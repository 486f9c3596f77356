"""Run an entry's `call` on one translation unit, and then read its `gives`."""

from __future__ import annotations

from dataclasses import replace

from checker.design.claims import Unread
from checker.design.declarations import Snippet
from checker.readers.code.cpp.interpreter import Interpreter
from checker.readers.code.cpp.machine import Activation, Watch
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.names.lookup import EntryScope, visible
from checker.readers.code.cpp.other_files import OtherFiles
from checker.readers.code.cpp.running.scalars import load, loose
from checker.readers.code.cpp.scopes import BlockScope
from checker.readers.code.cpp.snippets import RULE_NAME, call_tokens, called_in, parse_setup, parse_snippet, syntax_key
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.source.tokens import tokens_of
from checker.readers.code.cpp.types import Class
from checker.readers.code.cpp.validation import require_callee
from checker.readers.code.cpp.values import Place
from checker.readers.code.executor import Label
from checker.readers.code.names import suggestion
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import NOTHING, UNSET, Opaque, Record, Value, options


class EntryRun:
    """Use `call` once, and then `value_of` for each wanted expression."""

    def __init__(self, reader: EntryReader, unit: TranslationUnit, others: OtherFiles) -> None:
        self._reader, self._unit = reader, unit
        self._wanted = {snippet: self._wanted_node(snippet) for snippet in reader.entry.gives.values()}
        words = frozenset(token.text for node in self._wanted.values() for token in node.tokens if token.is_word)
        watch = Watch(words, frozenset(map(syntax_key, self._wanted.values())), reader.run.create(Record()))
        self._m = Interpreter(reader, unit, watch, others)
        self._entry_scope = EntryScope(unit.root)
        self._setup_scope = BlockScope(self._entry_scope)
        self._result: Value = NOTHING

    def _wanted_node(self, snippet: Snippet) -> Node:
        """A macro that is wanted by name is found at its definition."""
        macro = self._unit.macros.table.get(snippet.text.strip())
        at = macro.body[0].at if macro and macro.body else snippet.at
        return parse_snippet(self._unit, snippet, tokens_of(snippet.text, at))

    def call(self) -> None:
        reader, m, call, setup = self._reader, self._m, self._reader.entry.call, self._reader.entry.setup
        written = [token for it in (setup, call) if it for token in tokens_of(it.text, it.at)]
        names = {token.text: reader.declared(token.text, token.at) for token in written}
        values = {name: value for name, value in names.items() if value is not None}
        self._entry_scope.bound = {RULE_NAME + name: loose(value) for name, value in values.items()}
        statements = parse_setup(self._unit, setup, values) if setup else []
        # `given` must be ready before `setup` runs, and needs the types of its variables to find the called function.
        with m.within(Activation(BlockScope(self._entry_scope))):
            with m.run.trial(), m.within(m.context._replace(typing=True)):
                m.run.follow(m.run.state, lambda: m.execute_all(statements, ends_block=False))
            whole = parse_snippet(self._unit, call, call_tokens(call, values, m.scope.bound)) if call else None
            site = m.watch.site = whole and called_in(without_brackets(whole))
            why = require_callee(m, site, call) if site and call else None
            m.prepare_given(None if why else site)
        with m.within(Activation(self._setup_scope)):
            m.execute_all(statements, ends_block=False)
            if whole:
                self._result = Opaque(why) if why else m.evaluate(whole)
                reader.note_result(load(m, self._result, whole))

    def value_of(self, snippet: Snippet) -> Value:
        m, watch, node = self._m, self._m.watch, self._wanted[snippet]
        if watch.context is None and isinstance(self._result, Opaque):
            return Opaque(self._in_the_code(self._result.why))
        assigned = m.run.read(watch.cells, (Node, syntax_key(node)))
        if assigned is not UNSET:
            return assigned
        context = self._context(node)

        def read(unassigned: Label) -> Value:
            with m.within(context._replace(unassigned=unassigned)):
                return self._never_declared(node) or load(m, m.evaluate(node), node)

        return m.run.each(m.run.gather(read), self._placed)

    def _context(self, wanted: Node) -> Activation:
        """The called function's scope, as it returns. For a constructor that the compiler writes, its class's."""
        m, watch, result = self._m, self._m.watch, self._result
        inner = watch.context or Activation(self._entry_scope)
        if watch.context is None and isinstance(result, Place) and isinstance(result.type, Class):
            inner = Activation(result.type, result)
        scope = EntryScope(inner.scope)
        with m.within(inner):
            variables = {word.removeprefix(RULE_NAME): it for word, it in self._setup_scope.bound.items()}
            scope.bound = {word: it for word, it in variables.items() if not watch.context or visible(m, word) is None}
        scope.bound |= {
            it.text: m.run.read(watch.cells, it.text) for it in wanted.tokens if it.text in watch.cells.keys
        }
        if result is not NOTHING:
            scope.bound["result"] = result
        return Activation(scope, inner.this)

    def _never_declared(self, node: Node) -> Value | None:
        m, word = self._m, node.text
        if node.kind != "identifier" or word in m.unit.macros.table or m.is_given(node) or visible(m, word) is not None:
            return None
        if isinstance(m.context.this, Place) and (*m.context.this.path, word) in m.context.this.storage.extras:
            return None
        unread = [it.why for _, it in options(self._result) if isinstance(it, Opaque)]
        words = {token.text for token in m.unit.tokens if token.is_word}
        hint = "" if word in words else suggestion(word, words)
        return Opaque(unread[0] if unread and word in words else Unread(node.at, f"`{word}` is never assigned{hint}"))

    def _placed(self, value: Value) -> Value:
        return Opaque(self._in_the_code(value.why)) if isinstance(value, Opaque) else value

    def _in_the_code(self, why: Unread) -> Unread:
        """Moves a reason that lies in the entry's own text to the called function. No `given` can mend such a one."""
        is_in_rules = why.at.path == self._reader.entry.at.path
        reason = why.reason.replace(RULE_NAME, "")
        at, given = (self._reader.place, "") if is_in_rules else (why.at, why.given)
        return replace(why, at=at, reason=reason, given="" if RULE_NAME in given else given)
