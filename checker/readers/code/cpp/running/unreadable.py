"""Allow for calls and statements that cannot be read: havoc what they could reach, and take any jump they may make."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.machine import Machine, quoted
from checker.readers.code.cpp.memory import Cell
from checker.readers.code.cpp.names.index import held_by
from checker.readers.code.cpp.names.linking import unread_body
from checker.readers.code.cpp.names.lookup import visible
from checker.readers.code.cpp.names.written_types import layout
from checker.readers.code.cpp.running.macro_names import ends_the_call, is_guard, may_return, only_logs
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.running.start_up import has_variables
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS, SourceToken, text_at
from checker.readers.code.cpp.source.vocabulary import KEYWORDS, ends_a_type
from checker.readers.code.cpp.types import UNTYPED, Array, Type, arithmetic
from checker.readers.code.cpp.values import Closure, GivenCell, Lost, Num, Overloads, Picked, Place, Pointer
from checker.readers.code.names import words_of
from checker.readers.code.values import Marker, Opaque, Primitive, Value, options
from checker.terms.expr import Expr, Op, apply
from checker.terms.walk import unwrapped

_ON_BYTES = re.compile(r"(?:mem(?:set|cpy|move)(?:_s)?|bzero)$")
_PRINTS_TO_A_BUFFER = re.compile(r"v?(?:s|sn|as)w?printf(?:_s)?")
_MAY_END = frozenset({"throw", "abort", "exit", "assert", "FATAL"})
_AFTER_A_DECLARED_NAME = frozenset("=;,{([")


def _callee_name(site: Node) -> str:
    callee = site.get("function") or site
    return "".join(token.text if token.is_word else "." for token in _outside_brackets(callee.tokens))


def _outside_brackets(tokens: Sequence[SourceToken]) -> Iterator[SourceToken]:
    depth = 0
    for token in tokens:
        depth -= token.text in (")", "]", ">")
        if depth <= 0:
            yield token
        depth += token.text in ("(", "[", "<")


def with_callee(m: Machine, callee: Value, arguments: Sequence[Value]) -> list[Value]:
    """What an unread call is handed. A review counts its arguments from the start, and `_overrun` from the end."""
    return [*arguments, callee] if m.symbols else [callee, *arguments]


def unreadable_call(
    m: Machine,
    site: Node,
    handed: Sequence[Value],
    returns: Type = UNTYPED,
    why: Unread | None = None,
    word: str = "",
    is_stub: bool = False,
) -> Value:
    """`why` is for a function that exists but cannot be followed. `word` is the name that declares it, if one does.

    If that declaration `is_stub`, the function is the vendor's, whatever bodies of its name the project has.
    """
    if (given := m.given.call_by_name(site, returns)) is not None:
        return given
    callee, reason = site.get("function"), f"{quoted(site)} cannot be read"
    if is_stub:
        why = why or Unread(
            site.at, f"{quoted(site)} is the vendor's, and its stub does not say what it gives", site.written
        )
    word = word or (last_word(callee.get("field") or callee) if callee else "")
    is_macro = callee is not None and callee.text == word and looks_like_macro(word) and visible(m, word) is None
    varies, origin = any(holds_input(m, value) for value in handed), m.given.origin(handed)
    is_logged = callee is not None and not why and only_logs(_callee_name(site), word)
    is_logged = is_logged and (is_macro or not _body_elsewhere(m, site, word))
    is_ended = is_macro and ends_the_call(site.tokens) and not is_guard(site.tokens)
    symbols = None if (is_logged and not (is_macro and may_return(word))) or is_ended else m.symbols
    if symbols and (symbol := symbols.unread_call(site, handed, returns, is_macro=is_macro)):
        return symbol
    if is_macro and is_guard(site.tokens):
        _guard(m, site, varies)
        if "assign" in words_of(word):
            _run_unread(m, site, handed, Unread(site.at, f"{reason}, and may assign to its arguments", word), "")
    elif is_macro and ends_the_call(site.tokens):
        m.fail(site.at, f"ends in {quoted(site)}")
    elif callee and is_logged:
        m.assume(site.at, f"`{callee.text}` only logs")
        if m.symbols:
            m.symbols.logged(site)
        if _PRINTS_TO_A_BUFFER.fullmatch(word):
            m.memory.havoc(handed[:1], Unread(site.at, f"{reason}, and writes to its first argument", site.text))
    else:
        is_own = why is not None and any(isinstance(it, Overloads) for it in handed)  # The reason is known already.
        changed = why or Unread(site.at, f"{reason}, and may change what it is handed", site.written)
        _run_unread(m, site, handed, m.given.mend_for(site, changed), "" if is_macro or is_stub or is_own else word)
    why = why or Unread(site.at, f"{reason}: no file that was found defines what it calls", site.written)
    why = m.given.mend_for(site, why)
    if varies:
        m.run.unknowns.feed(why)
    return Lost(why, (*handed, *origin), type=returns)


def holds_input(m: Machine, value: Value) -> bool:
    """Whether an argument is known to be computed from an input."""
    held = m.memory.content(value) if isinstance(value, Place) else value
    unknowns = m.run.unknowns
    return any(
        unknowns.reads_input(it.expr)
        if isinstance(it, Primitive)
        else isinstance(it, Opaque) and unknowns.is_fed(it.why)
        for _, it in options(held)
    )


def _guard(m: Machine, site: Node, varies: bool) -> None:
    m.unreadable_calls += 1
    name = site.first.text
    m.assume(site.at, f"{quoted(site)} does not end the call")
    if varies and not m.context.typing:
        reason = f"{quoted(site)} may end the call, and is a macro of a missing header whose test cannot be read"
        m.run.warnings.append(Unread(site.at, reason, name))


def _run_unread(m: Machine, site: Node, handed: Sequence[Value], why: Unread, word: str) -> None:
    m.unreadable_calls += 1
    callee = site.get("function")
    handed = [it.place if isinstance(it, Picked) and _is_given(it.place) else it for it in handed]
    reached = [*handed, *_overrun(m, site, handed)]
    if m.memory.escaped and any(_may_be_an_address(m, it) for it in handed):
        reached += m.memory.escaped
    reached += [Overloads(())] if callee and _may_run_own_code(m, callee.tokens) else []
    may_matter = m.memory.retained or has_variables(m) or _hands_storage(handed)
    if word and not may_matter:
        m.unsearched_calls.setdefault((word, _is_method(site)), site)
    if word and may_matter and (body := _body_elsewhere(m, site, word)):
        # The project's own code may change its variables, and use what an earlier call handed to it.
        why = unread_body(site, body)
        m.memory.retained |= {it.merge_key(): it for it in handed if isinstance(it, Pointer | Closure)}
        reached += [Overloads(()), *m.memory.retained.values()]
    elif not site.is_shipped and not any(isinstance(it, Overloads) for it in reached):
        m.assume(site.at, f"{quoted(callee or site)} changes only what it is handed")
    targets = [it.target for it in handed if isinstance(it, Pointer) and it.target]
    outputs = [target.storage.given.get(target.path) for target in targets]
    for argument in handed:
        if isinstance(argument, Place) and _is_given(argument):
            m.memory.note_read(argument.storage.given[argument.path])
    variables = [it for it in handed if isinstance(it, Place) and not it.const and not it.path and _is_given(it)]
    for cell in () if m.context.typing else filter(None, (*outputs, *(it.storage.given[()] for it in variables))):
        cell.fills += 1
    awaited = [it for it in (*handed, *targets) if isinstance(it, Place) and _awaits_a_value(m, it)]
    m.memory.havoc(reached, why, lambda cell, held: cell.value if cell in outputs else _left_in(cell, held))
    m.may_leave_alone.add(why)
    for place in awaited:  # A key for the call would say that it changes nothing, so the variable is what to give.
        if place.origin and not place.origin.is_shipped and isinstance(left := m.memory.content(place), Opaque):
            m.run.write(place.storage, place.path, replace(left, why=replace(why, given=place.origin.text)))


def _awaits_a_value(m: Machine, place: Place) -> bool:
    """Whether it is a number that has no value yet or only a literal, as one has that a call is to fill."""
    if place.const or _is_given(place) or not arithmetic(place.type):
        return False
    with m.memory.recording(is_apart=True):
        held = m.memory.content(place)
    return isinstance(held, Marker) or (isinstance(held, Num) and unwrapped(held.expr).op is Op.LITERAL)


def _body_elsewhere(m: Machine, site: Node, word: str) -> str | None:
    return m.others.defining(word, _is_method(site))


def _is_method(site: Node) -> bool:
    callee = site.get("function")
    return callee is not None and callee.kind == "field_expression"


def _hands_storage(handed: Sequence[Value]) -> bool:
    return any(isinstance(it, Pointer | Closure) for it in handed)


def _is_given(place: Value) -> bool:
    return isinstance(place, Place) and place.path in place.storage.given


def _may_be_an_address(m: Machine, value: Value) -> bool:
    held = m.memory.content(value) if isinstance(value, Place) else value
    return any(isinstance(it, Primitive) and m.run.unknowns.within(it.expr) for _, it in options(held))


def _left_in(cell: GivenCell, held: Value) -> Value | None:
    """Unread code leaves the given value. But it may as well leave alone a value that the project's code computed."""

    def is_plain(value: Value) -> bool:
        if isinstance(value, Primitive) and isinstance(cell.value, Primitive):
            return value.expr is cell.value.expr or unwrapped(value.expr).op is Op.LITERAL
        return isinstance(value, Marker) or value is cell.value

    return cell.value if all(is_plain(option) for _, option in options(held)) else None


def _overrun(m: Machine, site: Node, handed: Sequence[Value]) -> Iterator[Place]:
    """The whole variable, where a function on raw bytes may write past the part of it that it is handed."""
    listed = site.get("arguments")
    if not listed or not _ON_BYTES.search(_callee_name(site)):
        return
    arguments = [value for value in handed if value is not m.context.this][-len(listed.named) :]
    for _, first in options(arguments[0]) if arguments else ():
        part = first.target if isinstance(first, Pointer) else first
        if isinstance(part, Place) and part.path and (part is not first or isinstance(part.type, Array)):
            offset = first.offset if isinstance(first, Pointer) else None
            if not _stays_inside(m, part.type, offset, load(m, arguments[-1], site)):
                yield Place(part.storage, (), UNTYPED)


def _stays_inside(m: Machine, type_: Type, offset: Expr | None, count: Value) -> bool:
    if isinstance(type_, Array) and type_.template == "vector":
        return True  # Its elements are not in the variable.
    room, element = layout(m, type_), layout(m, type_.element if isinstance(type_, Array) else type_)
    if not isinstance(count, Num) or room is None or element is None:
        return False
    end = count.expr if offset is None else count.expr + offset * element[0]
    return m.run.surely(apply(Op.LE, end, room[0]))


def _may_run_own_code(m: Machine, callee: Sequence[SourceToken]) -> bool:
    return any(token.text in m.unit.function_pointers for token in callee) or names_active_class(m, callee[1:])


def names_active_class(m: Machine, tokens: Sequence[SourceToken], prefix: str = "") -> bool:
    """Whether they name a class that declares a constructor or a destructor, or with the prefix `~` a destructor."""
    found = [visible(m, token.text) for token in tokens if token.is_word and token.text not in KEYWORDS]
    classes = [
        it for entities in found if isinstance(entities, list) for it in entities if it.kind is DeclarationKind.CLASS
    ]
    return any(
        f"{prefix} {it.word} (" in " " + " ".join(token.text for token in held_by(body))
        or it.node.find("base_class_clause")
        for it in classes
        if (body := it.node.get("body"))
    )


def maybe_return(m: Machine, why: Unread) -> None:
    label, returns = m.context.returned, m.context.returns
    if label is not None:
        result = Lost(why, havocked=True, type=returns)
        m.run.fork(m.run.unknowns.new(why), lambda: m.run.leave(label, result))


def maybe_jump(m: Machine, jumps: Collection[str], why: Unread) -> None:
    if "return" in jumps:
        maybe_return(m, why)
    for _, label in m.context.exits(jumps):
        m.run.fork(m.run.unknowns.new(why), lambda label=label: m.run.leave(label))  # type: ignore[misc]


def unreadable_statement(
    m: Machine, tokens: Sequence[SourceToken], why: Unread, may_declare: bool = True, written: Collection[Cell] = ()
) -> list[Value]:
    """Havoc every variable that the tokens name, and take each jump that they spell. Gives those variables.

    Given storage keeps its value, unless the tokens assign it or it is among the cells that are known to be `written`.
    """
    m.unreadable_calls += 1
    words = {token.text for token in tokens}
    named = variables_named(m, tokens) + ([Overloads(())] if "delete" in words else [])
    jumps = words | {"return"} if "co_return" in words or any(map(may_return, words)) else words
    if m.symbols and tokens and not m.context.typing:
        declared = list(declared_in(tokens)) if may_declare and isinstance(m.scope, BlockScope) else []
        m.symbols.unread_statement(tokens, named, declared, jumps)
        return named
    assigned = {before.text for before, after in pairwise(tokens) if after.text in ASSIGNMENTS}
    assigned |= {after.text for before, after in pairwise(tokens) if before.text in ("++", "--")}

    def leaves(cell: GivenCell, held: Value) -> Value | None:
        is_written = cell.words & assigned or (cell.place.storage, cell.place.path) in written
        return None if is_written else _left_in(cell, held)

    if words & _MAY_END:
        m.assume(why.at, "this statement, which cannot be read, does not end the call")
        if "try" not in words and not m.context.typing and any(holds_input(m, value) for value in named):
            m.run.warnings.append(replace(why, reason=f"{why.reason}, and it may end the call"))
    m.memory.havoc(named, why, leaves)
    for word in declared_in(tokens) if may_declare and isinstance(m.scope, BlockScope) else ():
        m.scope.bound[word] = m.given.declared(why, word, Opaque(why, tuple(named), havocked=True), True)
    maybe_jump(m, jumps, why)
    return named


def variables_named(m: Machine, tokens: Sequence[SourceToken]) -> list[Value]:
    """What code of these tokens could write."""
    words = dict.fromkeys(token.text for token in tokens if token.is_word)
    return [value for word in words for value in _reached_by(m, word)]


def _reached_by(m: Machine, word: str) -> list[Value]:
    found = visible(m, word) if word not in KEYWORDS else None
    this = [m.context.this] if m.context.this else []
    if isinstance(found, Value):
        return [found]
    if not isinstance(found, list):
        return this if word == "this" else []
    entities: list[Entity] = found
    if all(entity.kind is DeclarationKind.FIELD for entity in entities):
        return [_field(owner, entities[0]) for value in this for _, owner in options(value)]
    acts = any(
        entity.kind in (DeclarationKind.FUNCTION, DeclarationKind.UNREAD, DeclarationKind.CLASS, DeclarationKind.IMPORT)
        for entity in entities
    )
    meaning = m.realize(entities, None)
    return [Overloads(()), *this] if acts else [meaning] if isinstance(meaning, Value) else []


def _field(owner: Value, field: Entity) -> Value:
    return replace(owner.part(field, UNTYPED), const=False) if isinstance(owner, Place) else owner


def declared_in(tokens: Sequence[SourceToken]) -> Iterator[str]:
    """The names that a statement may declare for those after it."""
    depth = 0
    is_declaration = False
    for position, token in enumerate(tokens):
        before = text_at(tokens, position - 1)
        if token.text == "=" and not is_declaration and not depth:
            return
        if token.is_word and text_at(tokens, position + 1) in (*_AFTER_A_DECLARED_NAME, "]"):
            is_declaration |= not depth and ends_a_type(before)
            is_bound = before in ("[", ",") and any(it.text == "auto" for it in tokens[:2])
            if is_bound or (is_declaration and not depth and (ends_a_type(before) or before == ",")):
                yield token.text
        depth += (token.text in ("(", "{")) - (token.text in (")", "}"))
