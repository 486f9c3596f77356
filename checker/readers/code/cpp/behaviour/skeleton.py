"""Reduce a C++ function to its skeleton: leave out logging, asserts and what only serves those, and number its locals.

if (verbose) std::cout << tiles;        // gone, with its `if`
assert(rows % 16 == 0);                 // gone, and noted as a guard
long tiles = rows / 16;                 // long ‹1› = ‹0› / 16;
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from checker.design.findings import Assumption
from checker.readers.code.behaviour.skeleton import Skeleton
from checker.readers.code.cpp.behaviour.calls import only_checks
from checker.readers.code.cpp.behaviour.purity import Purity
from checker.readers.code.cpp.declarators import Declarator, declared_by
from checker.readers.code.cpp.definitions import FunctionBody
from checker.readers.code.cpp.running.macro_names import ends_the_call, is_guard, may_return, only_logs
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import SourceToken, UndecidedIf, closing, text_at
from checker.terms.location import Location

_STREAMS = ("cout", "cerr", "clog")
_BLOCKS = ("compound_statement", "lambda_expression", "catch_clause")
_HEADED = ("if_statement", "for_statement", "for_range_loop", "while_statement", "switch_statement")
_PLAIN_TYPES = ("primitive_type", "sized_type_specifier", "placeholder_type_specifier")
_BEFORE_A_MEMBER = (".", "->", "::", "template", "~")


@dataclass(eq=False)
class _Local:
    """A parameter or a local variable."""

    declaration: Node | None


_Word = str | _Local


@dataclass
class _Part:
    """What is kept of some code, and the statements that are left out of it, each with the words before it."""

    words: list[_Word] = field(default_factory=list)
    guards: list[tuple[int, list[_Word], Location]] = field(default_factory=list)
    divisions: list[list[_Word]] = field(default_factory=list)

    def add(self, other: _Part) -> None:
        self.guards += [(len(self.words) + place, words, at) for place, words, at in other.guards]
        self.divisions += other.divisions
        self.words += other.words


def skeleton_of(
    function: FunctionBody, body: Node, purity: Purity, members: Mapping[str, str], test: Callable[[UndecidedIf], str]
) -> Skeleton:
    """`members` has the present name of each member that was renamed. `test` gives the text of an `#if`."""
    unused: set[Node] = set()
    while True:
        reducer = _Reducer(function, body, purity, members, test, unused)
        whole = reducer.whole()
        uses = Counter([*whole.words, *(word for _, words, _ in whole.guards for word in words)])
        found = {it.declaration for it, count in uses.items() if isinstance(it, _Local) and count == 1}
        if not (more := {it for it in found - unused if it and reducer.is_idle(it)}):
            break
        unused |= more
    numbers: dict[_Local, int] = {}

    def spelled(words: Sequence[_Word]) -> tuple[str, ...]:
        return tuple(it if isinstance(it, str) else f"‹{numbers.setdefault(it, len(numbers))}›" for it in words)

    words = spelled(whole.words)
    guards: dict[Hashable, Location] = {(place, spelled(guard)): at for place, guard, at in whole.guards}
    return Skeleton(words, guards, frozenset(map(spelled, whole.divisions)), tuple(reducer.assumes))


class _Reducer:
    def __init__(
        self,
        function: FunctionBody,
        body: Node,
        purity: Purity,
        members: Mapping[str, str],
        test: Callable[[UndecidedIf], str],
        unused: set[Node],
    ) -> None:
        self._function, self._body, self._purity = function, body, purity
        self._members, self._test, self._unused = members, test, unused
        self._scopes: list[dict[str, _Local]] = [{it.word: _Local(None) for it in function.parameters if it.word}]
        self._declaring: dict[int, Node | None] = {}  # by the `id` of the token that names the variable
        self._before = ""
        self.assumes: list[Assumption] = []

    def whole(self) -> _Part:
        part = _Part([token.text for it in self._function.entity.templates for token in it.tokens])
        for child in (it for it in self._function.entity.node.children if it.role != "body"):
            part.add(self._reduced(child))
        part.add(self._reduced(self._body))
        return part

    def is_idle(self, declaration: Node) -> bool:
        """Whether it does nothing but give one variable a value."""
        texts = {it.text for it in declaration.tokens}
        return (
            len(declared_by(declaration)) == 1
            and declaration["type"].kind in _PLAIN_TYPES
            and texts.isdisjoint(("(", "{", "<<"))
            and self._purity.only_reads(declaration.tokens[[it.text for it in declaration.tokens].index("=") + 1 :])
            if "=" in texts
            else False
        )

    def _reduced(self, node: Node) -> _Part:
        if node.first.pragma:
            return self._kept_whole(node)
        if node.kind == "expression_statement" or node in self._unused:
            return self._statement(node)
        if node.kind == "static_assert_declaration":
            return _Part()
        if node.kind not in (*_BLOCKS, *_HEADED):
            return self._kept(node)
        self._scopes.append({})
        part = self._block(node.named) if node.kind == "compound_statement" else self._headed(node)
        self._scopes.pop()
        if node.kind == "compound_statement" and node.tokens[-1].pragma:
            part.words.append(f"#pragma {node.tokens[-1].pragma}")
        return part

    def _kept_whole(self, node: Node) -> _Part:
        """Nothing is left out at a pragma, which would then seem to govern the next statement."""
        is_scope = node.kind in (*_BLOCKS, *_HEADED)
        self._scopes += [{}] * is_scope
        part = self._kept(node)
        del self._scopes[len(self._scopes) - is_scope :]
        return part

    def _kept(self, node: Node) -> _Part:
        if node.kind == "declaration" and not node.says("extern"):
            self._declare(declared_by(node), node)
        if not node.children or node.kind.endswith("_literal"):
            return _Part([word for it in node.tokens for word in self._words(it, node.kind)])
        part = _Part([token.text for it in self._function.entity.templates for token in it.tokens])
        for child in node.children:
            part.add(self._reduced(child))
        return part

    def _declare(self, declared: Sequence[Declarator], declaration: Node | None) -> None:
        """The parser takes `f(x) = 0;` for a declaration too."""
        if not any(it.role == "declarator" and it.first.text == "(" for it in declared[0].owner.children):
            names = (it.name for it in declared if it.name and it.name.kind == "identifier" and not it.signature)
            self._declaring |= {id(it.first): declaration for it in names}

    def _words(self, token: SourceToken, kind: str) -> Iterator[_Word]:
        before, self._before = self._before, token.text
        if token.pragma:
            yield f"#pragma {token.pragma}"
        if token.undecided:
            yield self._test(token.undecided)
        if id(token) in self._declaring:
            self._scopes[-1][token.text] = _Local(self._declaring[id(token)])
        if kind == "field_identifier" or before in _BEFORE_A_MEMBER:
            yield self._members.get(token.text, token.text)
        else:
            yield next((it[token.text] for it in reversed(self._scopes) if token.text in it), token.text)
        for held in token.holds or ():
            yield from self._words(held, "")

    def _block(self, statements: Sequence[Node]) -> _Part:
        inner = _Part()
        for statement in statements:
            inner.add(self._reduced(statement))
        part = _Part(["{"] * bool(inner.words))
        part.add(inner)
        part.words += ["}"] * bool(inner.words)
        return part

    def _headed(self, node: Node) -> _Part:
        """A statement with a head and bodies. It is left out if nothing is left of those, and its head only reads."""
        children = list(node.children)
        if node.kind == "for_range_loop":  # The range does not see the variable.
            self._declare(declared_by(node), None)
            children.sort(key=lambda it: it.role not in ("initializer", "right"))
        part, heads, is_empty = _Part(), list[SourceToken](), True
        for child in children:
            if child.role not in ("body", "consequence", "alternative"):
                part.add(self._reduced(child))
                heads += child.tokens if child.named or child.kind == "identifier" else ()
                continue
            statement = child.named[0] if child.role == "alternative" else child
            self._scopes.append({})
            inner = self._block(statement.named if statement.kind == "compound_statement" else [statement])
            self._scopes.pop()
            is_empty &= not inner.words
            part.words += [child.role] * bool(inner.words)
            part.add(inner)
            part.words += [";"] * (not inner.words and child.role != "alternative")
        if node.kind not in ("if_statement", "for_range_loop") or not is_empty or not self._purity.only_reads(heads):
            return part
        guards = [(0, [*part.words, str(place), *words], at) for place, words, at in part.guards]
        return _Part([], guards, [[*part.words, *it] for it in part.divisions] + _dividing(part.words))

    def _statement(self, node: Node) -> _Part:
        part, tokens = self._kept(node), node.tokens
        name = tokens[0].text
        if self._is_guard(tokens) and self._purity.only_reads(tokens[1:]):
            if name != "assert":
                self.assumes.append(Assumption(node.at, f"`{name}` only checks its arguments"))
            return _Part([], [(0, part.words, node.at)])
        is_discarded = [it.text for it in tokens[:3]] == ["(", "void", ")"] and len(tokens) == 5
        if name == ";" or is_discarded or node in self._unused or self._logs(node):
            return _Part([], [], _dividing(part.words))
        return part

    def _is_guard(self, tokens: Sequence[SourceToken]) -> bool:
        name = tokens[0].text
        is_call = text_at(tokens, 1) == "(" and closing(tokens, 1) == len(tokens) - 2
        is_check = name == "assert" or (looks_like_macro(name) and is_guard(tokens) and only_checks(name))
        is_caught = any(it.text == "try" for it in self._body.tokens) if is_call and is_check else False
        return is_call and is_check and not is_caught and not self._purity.is_declared(name)

    def _logs(self, node: Node) -> bool:
        tokens = node.tokens[2:] if [it.text for it in node.tokens[:2]] == ["std", "::"] else node.tokens
        name, after = tokens[0].text, text_at(tokens, 1)
        if self._purity.is_declared(name) or any(name in it for it in self._scopes):
            return False
        if name in _STREAMS:
            return after == "<<" and self._purity.only_reads(tokens[1:])
        if after != "(" or not only_logs(name, name) or may_return(name) or ends_the_call(tokens):
            return False
        # `sprintf` and its kin fill their first argument, and any other function may keep what it is handed.
        if not (looks_like_macro(name) or name in ("printf", "fprintf")) or not self._purity.only_reads(tokens[1:]):
            return False
        self.assumes.append(Assumption(node.at, f"`{name}` only logs"))
        return True


def _dividing(words: list[_Word]) -> list[list[_Word]]:
    return [words] if "/" in words or "%" in words else []
