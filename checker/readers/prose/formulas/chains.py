"""Find the chains in a stream of tokens. A chain is formulas joined by relations, as in `a = b = c` or `1 < N ≤ 64`."""

from __future__ import annotations

from dataclasses import dataclass

from checker.design.declarations import Role
from checker.notation.parser import parse_prefix
from checker.notation.tokens import NotationError, Token, TokenKind
from checker.readers.prose.formulas.bounds import read_bounds
from checker.readers.prose.formulas.joins import joined_value
from checker.readers.prose.formulas.runs import Run, run_at
from checker.readers.prose.lexicon import words
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.scanning.stream import BRACKETS, TokenStream

ORDERS = frozenset({"<", "<=", ">", ">=", "!="})
_PLAIN = {"==": "=", "~": "≈"}
_LONGEST_PHRASE = 5
_FIRST_WORDS = frozenset(start for phrase in words.RELATIONS for start in (phrase, phrase.split()[0]))
_LONGEST_CHOICE = 2000  # tokens
_MOST_TESTS = 64  # in one choice; each link of a long chain would otherwise scan all the others


@dataclass(eq=False)
class Chain:
    """Runs of tokens, with a relation between each two. A run is empty where nothing readable follows a relation.

    A chain that is `worded`, as in "x is about 5", may be only prose. One that `is_elliptical` borrows its first run
    from an earlier statement. `extent` is set if it takes in words such as "or more", and it `is_premise` if they make
    it a condition. One that `is_open_ended` may or may not include its bounds.
    """

    runs: list[Run]
    relations: list[str]
    worded: bool = False
    is_elliptical: bool = False
    extent: tuple[int, int] | None = None
    is_premise: bool = False
    is_open_ended: bool = False
    choices: tuple[tuple[str, str], ...] = ()  # each input, and the word that the head is applied to

    @property
    def start(self) -> int:
        if self.extent:
            return self.extent[0]
        return self.runs[1].start - 1 if self.is_elliptical and self.relations else self.runs[0].start

    @property
    def end(self) -> int:
        return self.extent[1] if self.extent else self.runs[-1].end

    @property
    def tokens(self) -> list[Token]:
        return [token for run in self.runs for token in run.tokens]

    @property
    def is_order(self) -> bool:
        return bool(self.relations) and self.relations[0] in ORDERS


def lone_name(run: Run) -> str:
    return run.tokens[0].value if len(run.tokens) == 1 and run.tokens[0].kind is TokenKind.NAME else ""


def find_chains(stream: TokenStream) -> list[Chain]:
    """The chains in order of appearance. A formula that stands by itself is a chain with no relation."""
    chains: list[Chain] = []
    place = 0
    equation: Chain | None = None
    while place < len(stream):
        if stream.is_fenced and stream[place].spells("//"):
            place = stream.line_end(place)
            continue
        if equation and _carries_on(stream, place, equation):
            chain = _chain_from(stream, _carried_on(stream, chains, equation, place), place, None)
        elif value := joined_value(stream, place):
            joined = Chain([Run(place, place + 1, [stream[place]], is_label=True), value], ["="], worded=True)
            chain = _chain_from(stream, joined, value.end, equation)
        elif head := run_at(stream, place):
            chain = _chain_from(stream, _without_arguments(stream, head), head.end, equation)
        else:
            place += 1
            continue
        read_bounds(stream, chain)
        if chain.relations or any(token.kind is not TokenKind.WORD for token in chain.tokens):
            chains.append(chain)
        if chain.relations and not chain.is_order and stream.cue(chain.start - 1) is not Cue.IF:
            equation = chain
        place = max(chain.end, place + 1)
    return [chain for chain in chains if chain.relations or not chain.is_elliptical]


def _carries_on(stream: TokenStream, place: int, equation: Chain) -> bool:
    """Whether a line starts with `=` here, under the equation. In prose, a line may break before any sign."""
    if place not in stream.line_starts or not stream[place].spells("=", "≈") or not equation.runs[-1].tokens:
        return False
    # After "With N = 64:", the `=` starts a calculation of its own.
    if stream[place - 1].spells(":"):
        return False
    is_displayed = stream.is_fenced or stream.span(place) == stream.span(equation.start) != 0
    return stream.line_end(equation.end - 1) == place and (is_displayed or place - equation.end <= 2)


def _carried_on(stream: TokenStream, chains: list[Chain], equation: Chain, place: int) -> Chain:
    """The chain that a line's leading `=` continues.

    If only a remark stands before the `=`, that is the equation itself, which is taken off the list. Otherwise it is a
    new row of the equation.
    """
    between = range(equation.end, place)
    if any(stream[at].kind is TokenKind.RELATION or stream.cue(at) in (Cue.IF, Cue.WHEN, Cue.STOP) for at in between):
        return Chain([equation.runs[0]], [], is_elliptical=True, choices=equation.choices)
    while chains.pop() is not equation:
        pass
    equation.extent = None
    return equation


def _without_arguments(stream: TokenStream, head: Run) -> Chain:
    """Reduce the head of `t(M, N) = …` to `t`. That of `t(half) = …` also chooses a value for an input."""
    first, *rest = head.tokens
    arguments, commas = rest[1:-1:2], rest[2:-1:2]
    if first.kind is not TokenKind.NAME or len(rest) < 3 or not (rest[0].spells("(") and rest[-1].spells(")")):
        return Chain([head], [])
    choices = tuple(
        (stream.names.input_with_value(it.value), it.value) for it in arguments if it.kind is TokenKind.STRING
    )
    inputs = [it for it in arguments if it.kind is TokenKind.NAME and stream.names.role(it.value) is Role.INPUT]
    is_call = len(inputs) + len({name for name, _ in choices if name}) == len(arguments)
    if is_call and all(it.spells(",") for it in commas) and stream.names.role(first.value) is Role.QUANTITY:
        return Chain([Run(head.start, head.end, [first])], [], choices=choices)
    return Chain([head], [])


def _chain_from(stream: TokenStream, chain: Chain, place: int, equation: Chain | None) -> Chain:
    """Adds the relations from this place on. After a remark or a condition, a line's `=` belongs to the `equation`."""
    name = lone_name(chain.runs[0])
    sets_input = stream.names.role(name) is Role.INPUT
    while chain.runs[-1].tokens and (found := _relation_at(stream, place)):
        is_aside = chain.is_order or not chain.relations or stream.cue(chain.start - 1) is Cue.IF
        if equation and is_aside and _carries_on(stream, place, equation):
            break
        relation, start = found
        is_worded = stream[place].kind is not TokenKind.RELATION or stream[place].spells("~")
        value = _choice(stream, name, start) or run_at(stream, start, is_value=True, sets_input=sets_input)
        if is_worded and not (value and _joins_in_words(stream, chain.runs[-1], relation, value)):
            break
        chain.worded = chain.worded or is_worded
        chain.relations.append(relation)
        chain.runs.append(_as_word(stream, name, value) if value else Run(start, start))
        place = chain.end
    return chain


def _as_word(stream: TokenStream, name: str, value: Run) -> Run:
    """Read the `B` of `scenario = B` as a string, even if a name is spelled the same."""
    if lone_name(value) and value.tokens[0].rival and stream.names.is_choice(name):
        value.tokens = list(value.tokens[0].rival)
    return value


def _joins_in_words(stream: TokenStream, left: Run, relation: str, right: Run) -> bool:
    """Whether words relate the two runs. In "the budget is D = …" they only lead up to a statement."""
    if TokenKind.WORD in (left.tokens[0].kind, right.tokens[0].kind):
        return False
    starts_statement = stream[right.end].kind is TokenKind.RELATION
    if relation == "is":
        is_value = right.is_number or (len(right.tokens) == 1 and _is_choice(right.tokens[0]))
        return bool(lone_name(left) and is_value) and not starts_statement
    if not stream.names.named_in(left.tokens):
        return not starts_statement and (
            relation != "≈" or right.is_number or bool(stream.names.named_in(right.tokens))
        )
    return not (starts_statement and lone_name(right))


def _is_choice(token: Token) -> bool:
    return token.kind is TokenKind.STRING or bool(token.rival) or token.spells("True", "False")


def _relation_at(stream: TokenStream, place: int) -> tuple[str, int] | None:
    """The relation that starts here, and the place after it."""
    token = stream[place]
    if token.kind is TokenKind.RELATION:
        relation = _PLAIN.get(token.value, token.value)
        if stream[place + 1].spells("~", "≈") and relation in ("=", "≈"):
            return "≈", place + 2
        hedge = _phrase_at(stream, place + 1)
        if hedge and hedge[0] != "=" and relation in ("=", "≈"):
            return hedge
        # `===`, `<>` and `>>=` are rules and operators.
        return None if stream[place + 1].kind is TokenKind.RELATION else (relation, place + 1)
    if stream.word(place) in words.COPULAS:
        if stream[place + 1].spells("~", "≈"):
            return "≈", place + 2
        return _after_verb(stream, place + 1) or ("is", place + 1)
    if stream.word(place) in words.LASTING:
        return _after_verb(stream, place + 1)
    return _phrase_at(stream, place)


def _after_verb(stream: TokenStream, place: int) -> tuple[str, int] | None:
    relation = words.RELATIONS_AFTER_VERB.get(stream.word(place))
    return (relation, place + 1) if relation else _phrase_at(stream, place)


def _phrase_at(stream: TokenStream, place: int) -> tuple[str, int] | None:
    if stream.word(place) not in _FIRST_WORDS:
        return None
    for end in range(place + _LONGEST_PHRASE, place, -1):
        if relation := words.RELATIONS.get(" ".join(stream.word(at) for at in range(place, end))):
            return relation, end + (stream.word(end) == "the" and stream[end + 1].kind is TokenKind.NAME)
    return None


def _choice(stream: TokenStream, name: str, start: int) -> Run | None:
    """Read a value that holds comparisons: `a if c else b`, `c ? a : b`, or the value of a Boolean."""
    if not name or stream.names.role(name) is Role.INPUT:
        return None
    end, signs, tests = start, set(), 0
    while end < min(len(stream), start + _LONGEST_CHOICE) and stream.span(end) == stream.span(start):
        is_question = stream[end].spells("?") and stream[end].spaced
        if stream.cue(end) in (Cue.COMMA, Cue.STOP, Cue.ARROW) and not is_question:
            break
        if stream[end].spells("=") and stream[start].spells("(") and stream.partners.get(start) == end - 1:
            break
        if end in stream.line_starts and stream[end + 1].spells("="):
            break
        if (tests := tests + (stream[end].kind is TokenKind.RELATION)) > _MOST_TESTS:
            return None
        signs.add(stream.word(end))
        end = stream.partners.get(end, end) + 1 if stream[end].spells(*BRACKETS) else end + 1
    is_test = stream.names.is_boolean(name) or {"?", ":"} <= signs
    if not is_test and not {"if", "else"} <= signs:
        return None
    try:
        parsed = parse_prefix(stream.tokens, stream.names.vocabulary, start, end, condition=is_test)
    except NotationError:
        return None
    tokens = stream.tokens[start : parsed.end]
    is_whole = is_test or any(token.spells("else") for token in tokens)
    return Run(start, parsed.end, tokens) if is_whole and not parsed.error else None
