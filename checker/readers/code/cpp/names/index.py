"""Build the symbol table of a translation unit: every declaration, by its scope and name."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from checker.design.claims import Unread
from checker.readers.code.cpp.declarators import Declarator, declared_by, name_parts, word_of
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.scopes import BlockScope, DeclarationKind, Entity, Namespace, Scope
from checker.readers.code.cpp.source.ambiguity import unambiguous
from checker.readers.code.cpp.source.noise import changes_layout, without_annotations, without_noise
from checker.readers.code.cpp.source.outline import declarations_in, names_declared
from checker.readers.code.cpp.source.preprocess import Preprocessor
from checker.readers.code.cpp.source.syntax import Node, parse
from checker.readers.code.cpp.source.tokens import SourceToken, UndecidedIf
from checker.readers.code.cpp.source.vocabulary import WordRoles, vocabulary_of
from checker.readers.code.cpp.types import Class
from checker.readers.code.executor import Executor

CLASS_KINDS = ("struct_specifier", "class_specifier", "union_specifier")
FRIEND = "friend"  # with a name, the key of the functions that a class defines as its friends

INHERITED = "inherited"  # with a base's name, the key of the `using` that inherits its constructors

_SILENT = ("static_assert_declaration", "template_instantiation", "concept_definition", "access_specifier")
_DECLARATIONS = ("declaration", "field_declaration", "function_definition", "type_definition")


class TemplateInstance(BlockScope):
    """The scope that binds a template's parameters.

    A member that is defined outside its class does not see those of the class's parameters that it has `renamed`.
    """

    renamed: frozenset[str] = frozenset()

    def __init__(self, entity: Entity, bound: dict[str, Any] | None = None) -> None:
        super().__init__(entity.scope, horizon=entity.order)
        self.bound.update(bound or {})


class DeclarationPoint(BlockScope):
    """A place in a block, for code that is read later, as a lambda's is. It sees only the `words` declared so far."""

    def __init__(self, block: Scope) -> None:
        super().__init__(block)
        self.entities, self.usings = block.entities, block.usings
        self.words = {*block.bound, *block.entities}


class _ParsedBody(NamedTuple):
    """`tokens` is kept so that no other list can take its `id`."""

    tokens: Sequence[SourceToken]
    declarations: list[tuple[list[SourceToken], Node | None]]


class TranslationUnit:
    """`outside` has the members that are defined outside their class, by its name and theirs.

    Running code adds to the index, as when it opens a class. So each entry works on a `copy` of the `original`.
    """

    def __init__(self, preprocessed: Preprocessor, path: str) -> None:
        self.original = self
        self.macros = preprocessed.macros
        self.tokens = without_noise(preprocessed.tokens)
        self.path, self.files = path, preprocessed.files
        self.is_c = path.endswith(".c")
        self._preprocessed = preprocessed
        self.missing_headers = preprocessed.missing
        self.misses_headers = bool(preprocessed.missing)
        # Only `<math.h>` puts the overloads for `float` outside `std`. GPU compilers include it unasked.
        self.has_global_overloads = (
            preprocessed.has_math_h or self.misses_headers or path.endswith((".cu", ".cuh", ".hip"))
        )
        self.early_function = _early_function(preprocessed.tokens)
        self.has_managed_variables = any(token.text == "__managed__" for token in preprocessed.tokens)
        self.root = Namespace(None)
        self.namespaces = [self.root]
        self.opened: dict[Scope, int] = {}  # the order of each namespace's first declaration
        self.class_templates: set[str] = set()
        self.aliases: set[str] = set()
        self.outside: defaultdict[tuple[str, str], list[Entity]] = defaultdict(list)
        self.has_gaps = sum((token.text in "({") - (token.text in ")}") for token in self.tokens) != 0
        self._next_order = 0
        self._parses: dict[tuple[int, int, bool], _ParsedBody] = {}
        self._times_opened: Counter[int] = Counter()
        self.add_all(self.tokens, self.root)

    def copy(self) -> TranslationUnit:
        """A unit with scopes and entities of its own, over the same tokens and syntax trees."""
        unit = copy(self)
        scopes: dict[Scope, Namespace] = {}
        for space in dict.fromkeys(self.namespaces):
            scopes[space] = Namespace(space.parent and scopes[space.parent], space.name)
        entities: dict[Entity, Entity] = {}

        def moved(it: Entity) -> Entity:
            if it not in entities:
                fields: dict[str, Any] = vars(it) | {"scope": scopes[it.scope]}
                entities[it] = Entity(**fields)  # This is several times as fast as `replace`.
            return entities[it]

        for old, new in scopes.items():
            new.bound = {word: scopes[inner] for word, inner in old.bound.items()}
            new.entities.update((key, list(map(moved, found))) for key, found in old.entities.items())
            new.usings = list(map(moved, old.usings))
        unit.root, unit.namespaces = scopes[self.root], [scopes[it] for it in self.namespaces]
        unit.opened = {scopes[it]: order for it, order in self.opened.items()}
        unit.outside = defaultdict(list, {key: list(map(moved, found)) for key, found in self.outside.items()})
        unit.class_templates, unit.aliases = set(self.class_templates), set(self.aliases)
        unit.macros, unit._times_opened = copy(self.macros), self._times_opened.copy()
        return unit

    @cached_property
    def is_packed(self) -> bool:
        if self.original is not self:
            return self.original.is_packed
        return self._preprocessed.is_packed or changes_layout(self._preprocessed.tokens)

    @cached_property
    def words(self) -> WordRoles:
        return vocabulary_of(self.tokens)

    @cached_property
    def function_pointers(self) -> set[str]:
        """The names in `void (*name)()`, which the parser may take for an expression and so declare nothing."""
        if self.original is not self:
            return self.original.function_pointers
        texts = [token.text for token in self.tokens]
        return {
            texts[place + 3]
            for place in range(len(texts) - 4)
            if texts[place + 1] == "(" and texts[place + 2] == "*" and texts[place + 4] in (")", "[")
            if texts[place] == "void" or numeric_named(texts[place])
        }

    def assume_defaults(self, macros: Set[str], run: Executor) -> None:
        """Record each of these macros that has the value of its `#ifndef`, unless a missing header set it first."""
        defaults = self._preprocessed.defaults
        for name in sorted(macros & defaults.keys()):
            run.assume(defaults[name].at, defaults[name].text)

    def add_all(
        self,
        tokens: Sequence[SourceToken],
        scope: Scope,
        undecided: UndecidedIf | None = None,
        is_internal: bool = False,
    ) -> None:
        """Index the declarations among the tokens. `undecided` is the undecided `#if` around the scope itself."""
        for declaration, node in self._declarations(tokens, scope):
            order = self._next_order if isinstance(scope, Namespace) else scope.horizon or 0
            self._next_order += isinstance(scope, Namespace)
            own = next(
                (token.undecided for token in declaration if token.undecided and token.undecided != undecided), None
            )
            why = own.unread if own else None
            # With only its first arms it may parse. It is unread even so, but what it holds can then be found.
            shown = node or (self._parse(_first_arms(declaration), scope) if own else None)
            arm = own if node and all(token.undecided == own for token in declaration) else None
            is_added = shown is not None and self.add(
                shown,
                Entity(DeclarationKind.UNREAD, "", Declarator(shown), scope, order, (), why, False, is_internal, arm),
            )
            if node is None or not is_added:
                self._add_unread(declaration, scope, order)

    def add_before(self, tokens: Sequence[SourceToken]) -> None:
        """Index declarations that all of the file sees."""
        following, self._next_order = self._next_order, -len(tokens)
        self.add_all(tokens, self.root)
        self._next_order = following

    def add_local(self, node: Node, scope: Scope, why: Unread | None = None) -> bool:
        point = DeclarationPoint(scope)
        setting = Entity(DeclarationKind.UNREAD, "", Declarator(node), point, scope.horizon or 0, why=why)
        is_known = self.add(node, setting)
        if node.kind == "union_specifier" and not (node.get("name") or node.role):
            for word in _members_of(node):
                self._file(replace(setting, word=word, why=Unread(node.at, "the variables of this union overlap")))
        point.words |= scope.entities.keys()
        return is_known

    def _declarations(self, tokens: Sequence[SourceToken], scope: Scope) -> list[tuple[list[SourceToken], Node | None]]:
        """Copies share their parses. Each instance of a template has its own, as nodes tell its members apart."""
        self._times_opened[id(tokens)] += 1
        key = id(tokens), self._times_opened[id(tokens)], isinstance(scope, Class)
        if key not in self._parses:
            self._parses[key] = _ParsedBody(tokens, [(it, self._parse(it, scope)) for it in declarations_in(tokens)])
        return self._parses[key].declarations

    def _parse(self, declaration: list[SourceToken], scope: Scope) -> Node | None:
        if node := self._parse_as_it_is(declaration, scope):
            return node
        plain = without_annotations(declaration)
        return self._parse_as_it_is(plain, scope) if len(plain) < len(declaration) else None

    def _parse_as_it_is(self, declaration: list[SourceToken], scope: Scope) -> Node | None:
        tokens = unambiguous(declaration, self.words)
        if not isinstance(scope, Class):
            return parse(tokens)
        holder = parse(tokens, "struct __holder {", "} ;")
        members = holder["body"].named if holder and holder.get("body") else []
        return members[0] if len(members) == 1 else None

    def _add_unread(self, declaration: list[SourceToken], scope: Scope, order: int) -> None:
        first, self.has_gaps = declaration[0], True
        stand_in = parse(first.beside("int x ;"))
        assert stand_in is not None
        if isinstance(scope, Class):
            scope.has_gaps = True
        for owner, word in names_declared(declaration):
            why = Unread(first.at, f"the declaration of `{word}` does not parse", word)
            entity = Entity(DeclarationKind.UNREAD, word, Declarator(stand_in), scope, order, why=why)
            (self.outside[owner, word] if owner else scope.entities[word]).append(entity)

    def add(self, node: Node, setting: Entity) -> bool:
        """Index what one node declares, or return False for an unknown kind of node.

        `setting` has its scope, order, templates and any undecided `#if`.
        """
        kind, scope = node.kind, setting.scope
        if kind == "template_declaration":
            templates = (*setting.templates, node["parameters"])
            is_constrained = any(token.text == "requires" for token in node.tokens)
            return self.add(node.named[-1], replace(setting, templates=templates, is_constrained=is_constrained))
        if kind == "namespace_definition":
            is_internal = setting.is_internal or not node.get("name")
            self.add_all(held_by(node["body"]), self._namespace(node, scope, setting.order), is_internal=is_internal)
        elif kind == "linkage_specification" and node["body"].kind == "declaration_list":
            self.add_all(held_by(node["body"]), scope, is_internal=setting.is_internal)
        elif kind == "linkage_specification":
            return self.add(node["body"], setting)
        elif kind == "using_declaration":
            self._add_using(node, setting)
        elif kind in ("alias_declaration", "namespace_alias_definition"):
            what = DeclarationKind.ALIAS if kind == "alias_declaration" else DeclarationKind.IMPORT
            declared = (
                declared_by(node["type"])[0] if what is DeclarationKind.ALIAS else Declarator(node, node.named[-1])
            )
            self._add_type(declared.owner.get("type"), setting)
            self._file(replace(setting, kind=what, word=node["name"].text, declared=declared))
        elif kind == "friend_declaration":
            self._add_friend(node.named[-1], setting)
        elif kind in _DECLARATIONS:
            self._add_declarators(node, setting)
        else:
            return self._add_type(node, setting) or kind in _SILENT
        return True

    def _namespace(self, node: Node, scope: Scope, order: int) -> Scope:
        """The members of an unnamed or inline namespace are filed as those of the one around it."""
        name = node.get("name")
        for word in [part.text for part in name_parts(name)] if name else []:
            if word not in scope.bound:
                scope.bound[word] = scope if node.first.text == "inline" else Namespace(scope, word)
                self.namespaces.append(scope.bound[word])
                self.opened.setdefault(scope.bound[word], -1 if scope is scope.bound[word] else order)
            scope = scope.bound[word]
        return scope

    def _add_using(self, node: Node, setting: Entity) -> None:
        declared = Declarator(node, node.named[-1])
        entity = replace(setting, kind=DeclarationKind.IMPORT, word=declared.word, declared=declared)
        if node.says("namespace", "enum"):
            setting.scope.usings.append(entity)
        elif [word_of(part) for part in name_parts(node.named[-1])[-2:]] == [entity.word] * 2:
            setting.scope.entities[INHERITED, entity.word].append(entity)
        else:
            self._file(entity)

    def _add_friend(self, node: Node, setting: Entity) -> None:
        if node.kind == "function_definition":
            declared = declared_by(node)[0]
            entity = replace(setting, kind=DeclarationKind.FUNCTION, word=declared.word, declared=declared)
            setting.scope.entities[FRIEND, declared.word].append(entity)

    def _add_type(self, node: Node | None, setting: Entity) -> bool:
        """File a class or an enum under its name, and under its own node, as it may have no name."""
        if node is None or node.kind not in (*CLASS_KINDS, "enum_specifier"):
            return False
        body, declared = node.get("body"), Declarator(node, node.get("name"))
        self.class_templates |= {declared.word} if setting.templates else set()
        if body is None:
            if setting.templates:
                self._add_named(replace(setting, kind=DeclarationKind.CLASS, word=declared.word, declared=declared))
            return True
        kind = DeclarationKind.CLASS if node.kind in CLASS_KINDS else DeclarationKind.ENUM
        entity = replace(setting, kind=kind, word=declared.word, declared=declared)
        setting.scope.entities[node].append(entity)
        if declared.name:
            self._add_named(entity)
        if kind is DeclarationKind.ENUM and not is_scoped(node):
            for member in body.named:
                self._file(replace(entity, kind=DeclarationKind.ENUMERATOR, word=member.first.text))
        return True

    def _add_declarators(self, node: Node, setting: Entity) -> None:
        written, scope = node.get("type"), setting.scope
        if written and (written.get("body") or not node.get("declarator")):
            self._add_type(written, setting)
            if isinstance(scope, Class) and not written.get("name") and not node.get("declarator"):
                scope.has_gaps |= written.kind in CLASS_KINDS
                scope.unnamed_parts.update(_members_of(written) if written.kind in CLASS_KINDS else ())
        for declared in declared_by(node):
            if declared.name is None:
                continue
            if node.kind == "type_definition":
                kind = DeclarationKind.ALIAS
            elif declared.signature:
                kind = DeclarationKind.FUNCTION
            else:
                kind = (
                    DeclarationKind.FIELD
                    if isinstance(scope, Class) and not node.says("static")
                    else DeclarationKind.VARIABLE
                )
            entity = replace(setting, kind=kind, word=declared.word, declared=declared)
            if kind is DeclarationKind.FIELD and isinstance(scope, Class):
                scope.fields.append(entity)
            self._add_named(entity)

    def _add_named(self, entity: Entity) -> None:
        assert entity.declared.name is not None
        qualifiers = [word_of(part) for part in name_parts(entity.declared.name)[:-1]]
        for start in entity.scope.outwards() if qualifiers else [entity.scope]:
            home: object = start
            for word in qualifiers:
                home = home.bound.get(word) if isinstance(home, Namespace) else None
            if isinstance(home, Scope):
                self._file(replace(entity, scope=home) if qualifiers else entity)
                return
        self.outside[qualifiers[-1], entity.word].append(entity)

    def _file(self, entity: Entity) -> None:
        if entity.kind is DeclarationKind.ALIAS and not entity.why:
            self.aliases.add(entity.word)
        entity.scope.entities[entity.word].append(entity)


def _members_of(unnamed: Node) -> Iterator[str]:
    """The names that a union or struct with no name may add to the scope around it."""
    tokens = held_by(unnamed["body"]) if unnamed.get("body") else ()
    every = [it for token in tokens for it in (token, *(token.holds or ()))]
    return (it.text for it, after in pairwise(every) if it.is_word and after.text in (";", ",", "[", ":", "="))


def _first_arms(declaration: Sequence[SourceToken]) -> list[SourceToken]:
    """Without the `#else` of an undecided `#if` that starts inside it."""
    marks = {it.undecided for it in declaration}
    return [
        it for it in declaration if not it.undecided or it.undecided._replace(arm=it.undecided.arm - 1) not in marks
    ]


def _early_function(tokens: Sequence[SourceToken]) -> Unread | None:
    """The first attribute that makes a function run before `main`."""
    for position, token in enumerate(tokens):
        if token.text in ("constructor", "__constructor__"):
            before = {it.text for it in tokens[max(position - 6, 0) : position]}
            if before & {"__attribute__", "gnu"}:
                return Unread(token.at, "this function runs before `main`, and may change any variable")
    return None


def held_by(body: Node) -> Sequence[SourceToken]:
    """The tokens between a body's braces."""
    return body.tokens[1:-1] if body.first.holds is None else body.first.holds


def is_scoped(enum: Node) -> bool:
    return enum.says("class", "struct")
