"""Apply `given` while the code runs.

A key that names storage is left to `storage.py`. Any other, such as a call or a macro, is matched as syntax wherever
it is read.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from checker.design.claims import Unread
from checker.design.declarations import SHIPPED_STUBS
from checker.readers.code.cpp.declarators import word_of
from checker.readers.code.cpp.given.called import called_function
from checker.readers.code.cpp.given.keys import GivenKey, route_of
from checker.readers.code.cpp.given.patterns import Fit, fit_of, last_name
from checker.readers.code.cpp.given.referents import Origin, Referents
from checker.readers.code.cpp.given.storage import GivenStorage, StorageKey
from checker.readers.code.cpp.given.widths import used_as_values
from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.memory import Cell
from checker.readers.code.cpp.names.lookup import resolve, visible
from checker.readers.code.cpp.names.signatures import functions_of
from checker.readers.code.cpp.running.arithmetic import is_never_negative
from checker.readers.code.cpp.running.calls import NAME_KINDS
from checker.readers.code.cpp.running.packs import values_of
from checker.readers.code.cpp.running.scalars import convert, load
from checker.readers.code.cpp.scopes import DeclarationKind
from checker.readers.code.cpp.snippets import nodes_in, syntax_key, without_this
from checker.readers.code.cpp.source.syntax import Node, parse_expression, without_brackets
from checker.readers.code.cpp.source.tokens import ASSIGNMENTS
from checker.readers.code.cpp.types import UNTYPED, Enumeration, Type, arithmetic, class_around, referred
from checker.readers.code.cpp.values import GivenCell, Lost, Num, Overloads, Picked, Place, Pointer, Storage, type_of
from checker.readers.code.names import words_of
from checker.readers.code.values import NOTHING, Opaque, Primitive, Value, options
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, apply
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import operands, unwrapped

_ANSWERS = ("call_expression", "field_expression")
_STORAGE = (*NAME_KINDS, "pointer_expression", "subscript_expression")
_RESIZES = frozenset({"push_back", "emplace_back", "pop_back", "resize", "assign", "clear", "insert", "erase"})
_NO_STORAGE = "is written, and its key in `given` does not name one fixed place"


class EntryGivens:
    def __init__(self, m: Machine, keys: Sequence[GivenKey]) -> None:
        self._m = m
        self._keys = {key.syntax: key for key in keys}
        self._members = {without_this(syntax)[1]: key for syntax, key in self._keys.items()}
        has_getters = any(stub.text in SHIPPED_STUBS for stub in m.reader.entry.stubs)
        routes = {key: route_of(key.node) for key in self._keys.values() if not key.parameters}
        self._stored = {
            key: StorageKey(key, route)
            for key, route in routes.items()
            if route and route.word not in m.unit.macros.table and (has_getters or not route.has_call)
        }
        self._storage = GivenStorage(m, self._stored.values())
        self._referents = Referents(m)
        self._by_last_name: dict[str | None, list[GivenKey]] = {}
        for key in sorted(self._keys.values(), key=lambda it: len(it.parameters)):
            self._by_last_name.setdefault(last_name(key.node), []).append(key)
        self._used_as_values: set[Node] = set()
        self._overwritten: dict[GivenKey, Place] = {}
        self._getters: dict[GivenKey, Node] = {}  # the keys for a method that have been read, each with its object
        self._fields: dict[GivenKey, dict[Cell, Value]] = {}

    def prepare(self, site: Node | None) -> None:
        """Call it before the entry's `setup` and `call` run."""
        if self._keys:
            self._referents.called = called = called_function(self._m, site)
            self._storage.find_homes(called)

    def key_for(self, node: Node) -> GivenKey | None:
        """The key that is spelled as the expression is. A member is the same with and without `this->`."""
        if not self._keys:
            return None
        if key := self._keys.get(syntax_key(node)):
            return key
        word, plain = without_this(syntax_key(node))
        same = self._members.get(plain)
        found = visible(self._m, word) if same and self._m.context.this else None
        return same if isinstance(found, list) and class_around(found[0].scope) else None

    def _syntax_key_for(self, node: Node) -> GivenKey | None:
        key = self.key_for(node)
        return key if key and (key not in self._stored or self._stored[key].is_syntax) else None

    def note_matches(self, body: Node) -> None:
        for node in nodes_in(body) if self._keys else ():
            self._used_as_values.update(used_as_values(node))
            if node.kind == "identifier" or node.kind.endswith(("_expression", "qualified_identifier")):
                for key in self._by_last_name.get(last_name(node), ()):
                    fit = fit_of(key, node)
                    if key.syntax == syntax_key(node) or (fit and not fit.equal and _is_spelled_alike(fit)):
                        key.note_use()

    def constructing(self, place: Place, site: Node) -> None:
        self._storage.constructing(place, site)

    def entered(self, function: Hashable, body: Node) -> None:
        self._storage.entered(function, body)

    def declared(self, name: Node | Unread, word: str, value: Value, is_initialized: bool) -> Value:
        return self._storage.declared(name, word, value, is_initialized)

    # Reading

    def expression(self, node: Node, otherwise: Callable[[], Value]) -> Value:
        """The value of an expression that is read. Where no key matches it as syntax, that is `otherwise()`."""
        value = self._by_keys(node, otherwise)
        setter = _method_call(node) if self._getters else None
        if setter and words_of(setter[1])[:1] == ["set"]:
            self._outdate(node, setter[0], _property(setter[1]))
        elif setter and setter[1] in _RESIZES:
            self._outdate(node, setter[0])
        return value

    def _by_keys(self, node: Node, otherwise: Callable[[], Value]) -> Value:
        m, cases = self._m, []
        for fit in self._fits(node):
            test = all_of(*(self._are_equal(*pair) for pair in fit.equal))
            if test is not FALSE:
                cases.append((test, partial(self._matched, fit, node)))
            if test is TRUE:
                return m.run.first(cases)
        return m.run.first([*cases, (TRUE, otherwise)]) if cases else otherwise()

    def _fits(self, node: Node, *, is_callee: bool = False) -> list[Fit]:
        """The keys that may match, from the one that is spelled as the expression is to the most general."""
        keys = self._by_last_name.get(last_name(node), ()) if self._keys else ()
        wanted = [key for key in keys if is_callee or key not in self._stored or self._stored[key].is_syntax]
        fits = [fit for key in wanted if (fit := fit_of(key, node))]
        meant = [fit for fit in fits if fit.names is None or self._referents.is_meant(*fit.names)]
        return sorted(
            meant, key=lambda fit: (len(fit.bound) + sum(it.text == "_" for it in fit.key.node.tokens), len(fit.equal))
        )

    def _are_equal(self, own: Node, written: Node) -> Expr:
        m = self._m
        with m.run.trial(), m.memory.recording(is_apart=True):
            ends = [m.run.follow(m.run.state, lambda it=it: load(m, m.evaluate(it), it)) for it in (own, written)]  # type: ignore[misc]
        values = [end.value.expr for found in ends for end in found if isinstance(end.value, Primitive)]
        enums = {type_ for found in ends for end in found if isinstance(type_ := type_of(end.value), Enumeration)}
        if len(values) < 2 or len(enums) > 1 or len({sort_of(it) is Sort.TEXT for it in values}) > 1:
            return FALSE
        return m.run.decide(apply(Op.EQ, *values))

    def _matched(self, fit: Fit, node: Node) -> Value:
        m, key = self._m, fit.key
        # The `size` of `rows.size()` is no variable, although one may have that name.
        before = ("", *(it.text for it in node.tokens))
        words = (it for it, sign in zip(node.tokens, before, strict=False) if it.is_word and sign not in (".", "->"))
        self._record(key, tuple(self._identity(visible(m, it.text)) for it in words))
        acting = [it for it in fit.others if self._acts(it)]
        nodes = [*fit.bound.values(), *acting]
        values = [load(m, value, it) for value, it in zip(values_of(m, nodes, by_value=True), nodes, strict=False)]
        values = [self._as_declared(node, *it) for it in zip(nodes, values, strict=False)]
        arguments = {name: it.expr for name, it in zip(fit.bound, values, strict=False) if isinstance(it, Primitive)}
        for name, written, value in zip(fit.bound, nodes, values, strict=False):
            if name not in arguments:
                key.note_use()
                reason = f"is not a number, which `{key.snippet.text}` under `given` needs for `{name}`"
                why = value.why if isinstance(value, Opaque) else replace(unread(written, reason), given="")
                return Lost(why, havocked=True)
        macro = m.unit.macros.table.get(node.text)
        is_constant = macro and macro.parameters is None and not macro.undecided
        body = parse_expression(m.unit.macros.expand(macro.body)) if macro and is_constant else None
        own = m.without_effects(body or node, is_read=body is not None and not self.key_for(body))
        value = self._value(key, type_of(own), node, arguments)
        if macro or node.kind in ("sizeof_expression", "alignof_expression"):
            return value
        if (getter := _method_call(node)) and not m.context.typing:
            self._watch_fields(key, node, getter[0])
        # Such a key has no storage of its own, so after a write through it, it is unread.
        flag = self._flag(key)
        if lost := next((it for _, it in options(m.memory.content(flag)) if isinstance(it, Opaque)), None):
            return Lost(lost.why, havocked=True, type=type_of(value))
        if getter and not m.context.typing:
            self._getters[key] = getter[0]
        if isinstance(value, Num) and node.kind != "call_expression":
            return Picked(value, Lost(unread(node, "is bound to a reference"), (flag, own), True, value.type))
        return value

    def _as_declared(self, call: Node, argument: Node, value: Value) -> Value:
        """A number as the parameter gets it, if the called function has one declaration."""
        m, callee = self._m, call.get("function")
        meaning = resolve(m, callee) if callee and callee.kind in NAME_KINDS and isinstance(value, Num) else None
        if not isinstance(meaning, Overloads) or any(it.templates for it in meaning.entities):
            return value
        functions = functions_of(m, meaning, [])
        types = zip(call["arguments"].named, functions[0].main.types, strict=False) if len(functions) == 1 else ()
        type_ = next((referred(type_) for written, type_ in types if written is argument), UNTYPED)
        return convert(m, value, type_, argument) if arithmetic(type_) else value

    def _acts(self, argument: Node) -> bool:
        """Whether an argument of a given call assigns, or makes a call that can be read and that changes something."""
        m, texts = self._m, {token.text for token in argument.tokens}
        if texts.intersection(ASSIGNMENTS) or "(" not in texts:
            return bool(texts.intersection(ASSIGNMENTS))
        with m.run.trial() as trial, m.memory.recording(is_apart=True) as accesses:
            ends = m.run.follow(m.run.state, lambda: m.evaluate(argument))
            changed = accesses.written.intersection(trial.changes(ends[0].state)) if ends else ()
            m.run.state = ends[0].state if ends else m.run.state
            return any(isinstance(m.run.read(*cell), Primitive | Pointer) for cell in changed)

    def _record(self, key: GivenKey | None, operands: Hashable) -> None:
        if key and not self._m.context.typing:
            self._m.reader.record_use(key.syntax, operands)

    def _identity(self, meaning: object) -> Hashable:
        """Equal for two names that hold the same thing."""
        if isinstance(meaning, list):
            return self._identity(self._m.context.this) if meaning[0].kind is DeclarationKind.FIELD else None
        held = self._m.memory.content(meaning) if isinstance(meaning, Place) else meaning
        if isinstance(held, Primitive):
            return unwrapped(held.expr)
        place = held.target if isinstance(held, Pointer) else meaning
        return (place.storage, place.path) if isinstance(place, Place) else place

    def _value(self, key: GivenKey, type_: Type, site: Node, arguments: Mapping[str, Expr] | None = None) -> Value:
        key.note_use()
        value = key.value_in(type_, site.at, arguments)
        return key.with_width(value, site.at) if self._needs_width(site, value) else value

    def _needs_width(self, site: Node, value: Value) -> bool:
        return site not in self._used_as_values or not isinstance(value, Num) or not is_never_negative(value.expr)

    def _flag(self, key: GivenKey) -> Place:
        if key not in self._overwritten:
            self._overwritten[key] = Place(Storage(), (), UNTYPED)
        return self._overwritten[key]

    def call_by_name(self, call: Node, returns: Type) -> Value | None:
        callee = call.get("function")
        fits = [it for it in (self._fits(callee, is_callee=True) if callee else ()) if not it.equal and not it.bound]
        return self._value(fits[0].key, returns, call) if fits else None

    def copied(self, place: Place, start: Value | None, site: Node) -> None:
        if self._keys:
            self._referents.note_source(place, start, site)

    def origin(self, handed: Sequence[Value]) -> tuple[Value, ...]:
        return (Origin(tuple(map(self._referents.identity, handed))),) if self._keys else ()

    def mend_for(self, call: Node, why: Unread) -> Unread:
        m, key = self._m, self._keys.get(syntax_key(call)) if self._keys else None
        fit = key and fit_of(key, call)
        if not fit or not fit.names or call.kind != "call_expression" or why.given != call.text or m.context.typing:
            return why
        name = fit.names[1]
        other = call.first is name.first and self._referents.other_spelling(name)
        given = other + call.text.removeprefix(name.text) if other else m.run.sites[-1]() if m.run.sites else ""
        return replace(why, reason=f"{why.reason}, and its key in `given` is about another `{name.text}`", given=given)

    def storage(self, node: Node, value: Value, is_read: bool) -> Value:
        """What an expression stands for once the keys that name storage are applied."""
        if not self._stored:
            return value
        if node.kind in NAME_KINDS:
            value = self._storage.named(node, value)
        elif node.kind == "field_expression" and node["argument"].kind == "this" and isinstance(value, Opaque):
            value = self._storage.named(node["field"], value)
        if is_read and isinstance(value, Place) and (key := self.key_for(node)) in self._stored:
            cell = value.storage.given.get(value.path)
            self._record(key, (value.storage, value.path, cell and cell.fills))
        if not is_read and isinstance(value, Place) and value.storage.is_stand_in:
            self._file_under_this(node.get("field") or node, node, value)
        if (
            not is_read
            or not isinstance(value, Place)
            or arithmetic(value.type)
            or value.path not in value.storage.given
        ):
            return value
        # The place has no known type, so the expression takes that of the given value.
        memory, cell = self._m.memory, value.storage.given[value.path]
        content = memory.content(value)
        if content is not cell.value or self._needs_width(node, content):
            content = memory.read_given(value, node.at, self._m.context.typing)
        else:
            memory.note_read(cell)
        if isinstance(content, Num):
            return Picked(content, replace(value, type=content.type))
        return content if isinstance(content, Primitive) else value

    # Writing

    def _file_under_this(self, name: Node, written: Node, stand_in: Place) -> None:
        """A name that no file declares, and that a method assigns, may be a member that a missing base changes."""
        this = self._m.context.this
        is_bare = written.kind == "identifier" or (written is not name and written["argument"].kind == "this")
        if is_bare and isinstance(this, Place) and visible(self._m, name.text) is None:
            this.storage.stand_ins.setdefault((*this.path, name.text), stand_in)

    def _watch_fields(self, key: GivenKey, getter: Node, receiver: Node) -> None:
        """Outdate the key if its method reads a field that readable code has computed since the key was first read."""
        m = self._m
        if receiver.kind not in NAME_KINDS or getter["arguments"].named:
            return
        now = m.memory.cells_behind(m.without_effects(receiver))
        first = self._fields.setdefault(key, now)
        computed = {
            cell
            for cell, held in now.items()
            for _, it in options(held)
            if isinstance(it, Primitive) and not _is_unknown(it.expr)
            if all(it is not old for _, old in options(first.get(cell, NOTHING)))
        }
        if not computed:
            return
        with m.run.trial(), m.memory.recording(is_apart=True) as accesses:
            m.run.follow(m.run.state, lambda: m.evaluate(getter, is_read=False))
        if not computed.isdisjoint(accesses.read):
            why = unread(getter, "reads what the code has changed since its value under `given` was read")
            m.memory.fill(self._flag(key), Opaque(replace(why, given=""), havocked=True))

    def _outdate(self, change: Node, changed: Node, part: Sequence[str] | None = None) -> None:
        """A key gives one value, so it cannot also hold after its object is assigned or that part of it is set."""
        for key, receiver in self._getters.items():
            if syntax_key(receiver) == syntax_key(changed) and part in (None, _property(last_name(key.node) or "")):
                why = unread(change, f"changes what `{key.snippet.text}` gives after its value under `given` was read")
                self._m.memory.fill(self._flag(key), Opaque(replace(why, given=""), havocked=True))

    def assigned(self, assignment: Node, target: Value, value: Value | None, since: int) -> None:
        """Call it after a write. `value` is the right side of a plain `=`, and `since` the reads before it."""
        m, written = self._m, assignment.get("left") or assignment["argument"]
        if key := self._syntax_key_for(written):
            m.memory.fill(self._flag(key), Opaque(replace(unread(written, _NO_STORAGE), given=""), havocked=True))
        self._outdate(assignment, written)
        if isinstance(target, Place) and self._keys:
            self._referents.note_source(target, value or target, written)
        source = _without_casts(assignment["right"]) if value else None

        def settle(place: Value) -> None:
            if not isinstance(place, Place):
                return
            m.memory.drop_stand_ins(place, has_moved=source is None or source.kind == "binary_expression")
            for cell in m.memory.given_in(place):
                if source and cell.last_read <= since and self._is_left_by_unread_code(cell, value, source):
                    cell.fills += not m.context.typing
                    m.memory.write(cell.place, cell.value)

        if self._stored:
            m.run.each(target, settle)

    def _is_left_by_unread_code(self, cell: GivenCell, value: Value | None, source: Node) -> bool:
        """Whether an assignment only passes on what unread code gave. One that computes with it takes effect.

        A copy of a variable is a write like any other once the given value has been read, or if the variable may still
        hold what the project's code computed.
        """
        m = self._m
        held = [option for _, option in options(m.memory.content(cell.place))]
        if not any(
            isinstance(it, Opaque) or (isinstance(it, Primitive) and m.run.unknowns.within(it.expr)) for it in held
        ):
            return False
        if source.is_shipped:  # A stub stands for unread code, so what it cannot work out is left by that.
            return True
        terms = [it for _, it in options(value or NOTHING) if isinstance(it, Primitive)]
        parts = _parts(source)
        if not all(_is_unknown(it.expr) for it in terms) or (cell.last_read and source.kind not in _ANSWERS):
            return False
        if all(part.kind in _ANSWERS for part in parts):
            return True
        reasons = [it.why for _, it in options(value or NOTHING) if isinstance(it, Opaque)]
        reasons += [m.run.unknowns.reason(name) for it in terms for name in m.run.unknowns.written(it.expr)]
        is_copy = all(part.kind in (*_ANSWERS, *_STORAGE) for part in parts) and source.kind != "binary_expression"
        return is_copy and m.may_leave_alone.isdisjoint(reasons)


def _method_call(node: Node) -> tuple[Node, str] | None:
    """The object and the name of the method, if it is such a call."""
    callee = node.get("function") if node.kind == "call_expression" else None
    if callee is None or callee.kind != "field_expression":
        return None
    return without_brackets(callee["argument"]), last_name(callee) or ""


def _property(method: str) -> list[str]:
    """What `GetDim`, `Dim` and `SetDim` have in common."""
    words = words_of(method)
    return words[1:] if words[:1] in (["get"], ["set"]) else words


def _is_unknown(value: Expr) -> bool:
    """Whether no known number has a part in it."""
    parts = value.args[1:] if value.op is Op.ITE else operands(value)
    return value.op is Op.UNKNOWN or (bool(parts) and all(map(_is_unknown, parts)))


def _parts(node: Node) -> list[Node]:
    """The operands of arithmetic, and the arms of a choice."""
    node = _without_casts(node)
    roles = {"binary_expression": ("left", "right"), "conditional_expression": ("consequence", "alternative")}
    return [part for role in roles.get(node.kind, ()) if node.get(role) for part in _parts(node[role])] or [node]


def _is_spelled_alike(fit: Fit) -> bool:
    return fit.names is None or len(set(map(syntax_key, fit.names))) == 1


def _without_casts(node: Node) -> Node:
    node = without_brackets(node)
    if node.kind == "call_expression" and word_of(node["function"]) == "static_cast" and node["arguments"].named:
        return _without_casts(node["arguments"].named[0])
    return _without_casts(node["value"]) if node.kind == "cast_expression" else node
