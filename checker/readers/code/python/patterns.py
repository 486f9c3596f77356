"""Interpret the `match` statement and its patterns."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from functools import partial

from checker.readers.code.executor import Label
from checker.readers.code.python import mappings
from checker.readers.code.python.assignment import unpacked
from checker.readers.code.python.comparisons import equal, identical
from checker.readers.code.python.exceptions import catching
from checker.readers.code.python.expressions import condition
from checker.readers.code.python.kinds import is_instance
from checker.readers.code.python.lookup import class_of, lookup
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.operators import update
from checker.readers.code.python.records import fields_of
from checker.readers.code.python.sequences import length, sequence_content
from checker.readers.code.python.strings import lifted
from checker.readers.code.python.syntax import bound_names
from checker.readers.code.python.values import EXCEPTIONS, Class, Dict, Items, Native, Range, text_of
from checker.readers.code.python.variables import store
from checker.readers.code.values import UNSET, Opaque, Value
from checker.terms.expr import FALSE, TRUE, Expr, Op, apply, negate


def execute_match(py: Machine, node: ast.Match) -> None:
    subject = py.evaluate(node.subject)

    def attempt(case: ast.match_case, done: Label) -> None:
        def taken() -> None:
            py.execute(case.body)
            py.run.leave(done)

        with py.inside(py.frame, case.pattern):
            chosen = py.both(
                _matches(py, case.pattern, subject), lambda: condition(py, case.guard) if case.guard else TRUE
            )
            py.run.fork(py.run.branch(chosen, py.at), taken)

    def cases(done: Label) -> None:
        for case in node.cases:
            attempt(case, done)

    py.run.gather(cases)


def _matches(py: Machine, pattern: ast.pattern, subject: Value) -> Expr:
    """The condition that the pattern matches. Names are bound only where all of it does."""
    before = {name: py.run.read(py.frame.holder(name), name) for name in bound_names([pattern])}
    matched = _match(py, pattern, subject)
    if before:
        py.run.fork(negate(matched), lambda: _bind(py, before))
    return matched


def _bind(py: Machine, variables: dict[str, Value]) -> None:
    for name, value in variables.items():
        store(py, name, value)


def _match(py: Machine, pattern: ast.pattern, subject: Value) -> Expr:
    match pattern:
        case ast.MatchValue():
            return equal(py, subject, py.evaluate(pattern.value))
        case ast.MatchSingleton():
            return identical(py, subject, lifted(py, pattern.value, py.at))
        case ast.MatchOr():
            matched = FALSE
            for alternative in pattern.patterns:
                matched = py.one_of(matched, partial(_match, py, alternative, subject))
            return matched
        case ast.MatchAs() | ast.MatchStar():
            if pattern.name:
                store(py, pattern.name, py.new_list(subject) if isinstance(pattern, ast.MatchStar) else subject)
            return (
                _match(py, pattern.pattern, subject) if isinstance(pattern, ast.MatchAs) and pattern.pattern else TRUE
            )
    return py.ask([subject], partial(_match_parts, py, pattern))


def _match_parts(py: Machine, pattern: ast.pattern, subject: Value) -> Expr:
    cls = class_of(subject)
    if isinstance(subject, (Opaque, Range)) or (cls and len(cls.known) < len(cls.mro)):
        return _unreadable(py, pattern, subject)
    if isinstance(pattern, ast.MatchSequence):
        content = sequence_content(py, subject)
        return py.ask([content], partial(_match_sequence, py, pattern)) if content else FALSE
    if isinstance(pattern, ast.MatchMapping):
        return _match_mapping(py, pattern, subject) if isinstance(subject, Dict) else FALSE
    assert isinstance(pattern, ast.MatchClass)
    kind = py.evaluate(pattern.cls)
    return py.both(is_instance(py, subject, kind), lambda: _match_class(py, pattern, kind, subject))


def _unreadable(py: Machine, pattern: ast.pattern, subject: Value) -> Expr:
    _bind(py, dict.fromkeys(bound_names([pattern]), py.unread(subject)))
    return py.unknown_test(subject)


def _all_match(py: Machine, patterns: Sequence[ast.pattern], values: Iterable[Value]) -> Expr:
    """A value that is `UNSET` is absent, and matches nothing."""
    matched = TRUE
    for pattern, value in zip(patterns, values, strict=True):
        question = partial(lambda pattern, it: FALSE if it is UNSET else _match(py, pattern, it), pattern)
        matched = py.both(matched, partial(py.ask, [value], question))
    return matched


def _match_sequence(py: Machine, pattern: ast.MatchSequence, content: Value) -> Expr:
    if not isinstance(content, Items):
        return _unreadable(py, pattern, content)
    parts = pattern.patterns
    starred = any(isinstance(part, ast.MatchStar) for part in parts)
    fits = apply(Op.GE if starred else Op.EQ, length(content), len(parts) - starred)
    return py.both(fits, lambda: _all_match(py, parts, unpacked(py, parts, content)))


def _match_mapping(py: Machine, pattern: ast.MatchMapping, subject: Dict) -> Expr:
    keys = [py.evaluate(key) for key in pattern.keys]
    if pattern.rest:
        update(py, rest := mappings.new_dict(py), subject)
        for key in keys:
            mappings.put(py, rest, key, UNSET)
        store(py, pattern.rest, rest)
    present = TRUE
    for key in keys:
        present = py.both(present, partial(mappings.has, py, subject, key))
    return py.both(present, lambda: _all_match(py, pattern.patterns, [mappings.get(py, subject, key) for key in keys]))


def _match_class(py: Machine, pattern: ast.MatchClass, kind: Value, subject: Value) -> Expr:
    if isinstance(kind, Native) and len(pattern.patterns) == 1 and not pattern.kwd_attrs:
        return _match(py, pattern.patterns[0], subject)
    names = [*_positional_names(py, kind)[: len(pattern.patterns)], *pattern.kwd_attrs]
    parts = [*pattern.patterns, *pattern.kwd_patterns]
    if len(names) != len(parts) or not all(names):
        return _unreadable(py, pattern, subject)
    absent = EXCEPTIONS["AttributeError"]
    values = [catching(py, absent, partial(py.attribute, subject, name), lambda: UNSET) for name in names]
    return _all_match(py, parts, values)


def _positional_names(py: Machine, kind: Value) -> list[str]:
    if not isinstance(kind, Class):
        return []
    if (declared := lookup(py, kind, "__match_args__")) is UNSET:
        return [name for name, field in fields_of(kind).items() if field.init and not field.keyword_only]
    return [text_of(name) or "" for name in declared.parts()] if isinstance(declared, Items) else []
