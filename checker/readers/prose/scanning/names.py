"""The names that one section of a document may use: those of the design, their aliases, and the section's helpers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from copy import copy
from functools import cached_property

from checker.design.declarations import Design, Name, Role
from checker.notation.functions import function_named
from checker.notation.lexer import tokenize
from checker.notation.parser import parse
from checker.notation.tokens import NotationError, Token, TokenKind
from checker.notation.vocabulary import Vocabulary, lookup_forms
from checker.terms.domain import REALS
from checker.terms.expr import Op
from checker.terms.location import Location
from checker.terms.walk import postorder, unwrapped

NAMES = (TokenKind.NAME, TokenKind.PRODUCT)


class DocumentNames:
    def __init__(self, design: Design) -> None:
        self.declared = design.names
        formulas = (name.formula for name in design.names.values() if name.formula is not None)
        values = [node.data for node in postorder(*formulas) if node.op is Op.LITERAL]
        values += [value for name in design.names.values() if name.domain for value in name.domain.values or ()]
        self.vocabulary = Vocabulary(design.names, design.functions, (it for it in values if isinstance(it, str)))

    def local(self, spellings: Mapping[str, str] | None = None, helpers: Iterable[str] = ()) -> DocumentNames:
        nearby = copy(self)
        nearby.vocabulary = self.vocabulary.local(spellings, helpers)
        return nearby

    def with_own(self, computed: Iterable[str], others: Iterable[str]) -> DocumentNames:
        """With a document's own names, as if they were declared: as quantities if `computed`, and else as inputs."""
        nowhere = Location("", 0)
        own = {name: Name(name, Role.INPUT, nowhere, domain=REALS) for name in others}
        own |= {name: Name(name, Role.QUANTITY, nowhere) for name in computed}
        nearby = self.local(helpers=own)
        nearby.declared = {**own, **self.declared}
        return nearby

    def watched(self, looked_up: set[str]) -> DocumentNames:
        """The same names, which add each word that is looked up to the set."""
        watched = copy(self)
        watched.vocabulary = self.vocabulary.watched(looked_up)
        return watched

    def meanings_of(self, looked_up: Set[str]) -> object:
        """Equal for two designs only if a text that looked up these words is read alike under both."""
        return bool(self.declared), [it for forms, it in self._meanings if not forms or not forms.isdisjoint(looked_up)]

    @cached_property
    def _meanings(self) -> list[tuple[set[str], object]]:
        """All that this object can tell a reader, each under the lookups that lead to it. With none, any text does."""
        spellings = [(it, name) for name, declared in self.declared.items() for it in (name, *declared.aka)]
        meanings: list[tuple[set[str], object]] = [
            (lookup_forms(it), (it, self._traits(name))) for it, name in spellings
        ]
        for word in sorted(self.vocabulary.words):
            owner = self.input_with_value(word)
            meanings.append((lookup_forms(word), (word, None, owner and self._traits(owner))))
        for name, function in self.vocabulary.functions.items():
            # A symbol can stand for a built-in function, and a name in another script can start inside a word.
            is_looked_up = name.isascii() and name != "sum" and not function_named(name, Vocabulary())
            meanings.append((lookup_forms(name) if is_looked_up else set(), function))
        return meanings

    def _traits(self, name: str) -> object:
        declared = self.declared[name]
        is_range = self.is_range(name)
        kind = declared.role, declared.unit, declared.dimension, declared.aka
        return name, kind, is_range, self.is_amount(name), type(self._sample(name))

    def tokenize(self, text: str) -> list[Token]:
        return tokenize(text, self.vocabulary)

    def role(self, name: str) -> Role | None:
        """The role of a declared name. None for a helper."""
        return self.declared[name].role if name in self.declared else None

    def named_in(self, tokens: Iterable[Token]) -> list[str]:
        """The declared names and helpers among the tokens."""
        groups = (
            token.value if token.kind is TokenKind.PRODUCT else [token.value] for token in tokens if token.kind in NAMES
        )
        return [name for group in groups for name in group]

    def is_range(self, name: str) -> bool:
        domain = self.declared[name].domain
        return domain is not None and domain.is_range

    def has_unit(self, token: Token) -> bool:
        return (
            token.kind is TokenKind.NAME
            and token.value in self.declared
            and self.declared[token.value].unit is not None
        )

    def is_amount(self, name: str) -> bool:
        """Whether it is declared with a unit, or is a constant that is written with one."""
        declared = self.declared.get(name)
        if declared is None or declared.unit is not None:
            return declared is not None
        parts = postorder(declared.formula) if declared.formula and declared.role is Role.CONSTANT else ()
        return any(node.op is Op.MEASURED for node in parts)

    def is_boolean(self, name: str) -> bool:
        return isinstance(self._sample(name), bool)

    def is_choice(self, name: str) -> bool:
        """Whether its values are words or truth values."""
        return isinstance(self._sample(name), (bool, str))

    def input_with_value(self, word: str) -> str:
        """The one input that lists this word among its values, if there is just one."""
        if self.vocabulary.looked_up is not None:
            self.vocabulary.looked_up |= lookup_forms(word)
        owners = [name for name, it in self.declared.items() if it.domain and word in (it.domain.values or ())]
        return owners[0] if len(owners) == 1 else ""

    def _sample(self, name: str) -> object:
        """A value of the name's type, where its declaration shows that without evaluation."""
        declared = self.declared.get(name)
        if declared is None or declared.formula is None:
            return declared and declared.domain and declared.domain.smallest
        value = unwrapped(declared.formula)
        while value.op is Op.ITE:
            value = value.args[1]
        return value.op.is_condition or (value.data if value.op is Op.LITERAL else None)

    def is_formula(self, text: str) -> bool:
        try:
            parse(self.tokenize(text.lstrip("=≈~约 ")), self.vocabulary)
        except NotationError:
            return False
        return True
