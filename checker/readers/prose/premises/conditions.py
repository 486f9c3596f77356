"""Parse the condition of an "if", "when" or "otherwise" into an expression, and keep any part that is only words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.design.declarations import Condition
from checker.notation.parser import parse, parse_prefix
from checker.notation.tokens import NotationError, Token, TokenKind
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.formulas.operands import Unreadable, read_term
from checker.readers.prose.lexicon import words
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.premises.clauses import Clauses
from checker.readers.prose.premises.settings import settings_of
from checker.readers.prose.scanning.stream import BRACKETS, TokenStream
from checker.readers.prose.statement import Operand
from checker.readers.prose.wording.caveats import doubtful_value
from checker.readers.prose.wording.qualifiers import unclear_after, unclear_before
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.walk import references

MAX_NESTING = 32
_OPENS_CASE = regex(r"(?:also )?(?:when(?:ever)?|for)\b")
_STRICT = {"<=": "<", ">=": ">"}


@dataclass(eq=False)
class Conditional:
    """One "if" or "otherwise".

    `doubt` is the part of its condition that is no formula. `rivals` are the branches that an "otherwise" may follow.
    `point` is set if the condition only gives inputs their values. `subjects` are the names stated under it so far.
    Where the text can be read in two ways, `test` is the wider reading and `narrow` the other. `marker` is the word
    that opens it, and `extent` its place in `stream`. One that `lingers` may hold beyond its sentence.
    """

    test: Condition | None = None
    doubt: str = ""
    rivals: Sequence[Conditional] = ()
    point: dict[str, Operand] = field(default_factory=dict)
    subjects: set[str] = field(default_factory=set)
    narrow: Condition | None = None
    marker: str = ""
    extent: tuple[int, int] = (0, 0)
    stream: TokenStream | None = None
    lingers: bool = False

    def parts_for(self, subject: str) -> list[Conditional]:
        """All that must hold. "Otherwise" is about the branches that state the same name, or the last."""
        rivals = [it for it in self.rivals if subject in it.subjects] or self.rivals[-1:]
        return [self, *(rival.opposite() for rival in rivals if rival.test or rival.doubt)]

    def opposite(self) -> Conditional:
        if self.doubt or not self.test:
            return Conditional(doubt=f"not {self.doubt}")
        return Conditional(negated(self.narrow or self.test), narrow=self.narrow and negated(self.test))

    def widen(self, other: Conditional) -> None:
        """Hold under the other's condition too."""
        self.point, self.narrow, self.doubt = {}, None, self.doubt or other.doubt
        if self.test and other.test:
            either = any_of(self.test.expr, other.test.expr)
            self.test = Condition(either, f"{self.test.text} or {other.test.text}", self.test.at)
        else:
            self.test = None

    def gives_way_to(self, later: Conditional) -> bool:
        """In "if A, x = 1, if B, x = 2" the second condition takes the place of the first, if both test one name."""
        if not self.subjects or self.test is None or later.test is None:
            return bool(self.subjects)
        return bool(set(references(self.test.expr)) & set(references(later.test.expr)))


def negated(condition: Condition) -> Condition:
    return replace(condition, expr=negate(condition.expr), text=f"not ({condition.text})")


class ConditionReader:
    def __init__(self, stream: TokenStream, clauses: Clauses) -> None:
        self._stream, self._clauses = stream, clauses
        self._leaves_ends_out = False

    def branch(self, start: int, end: int) -> Conditional:
        """The tokens between these places as a condition, with any prose around its comparisons left out."""
        expr, is_whole = self._test(start, end, 0)
        text = self._stream.source(start, end) or "…"
        test = None if expr is TRUE else Condition(expr, text, self._stream.at(start))
        branch = Conditional(test, "" if is_whole else text, point=self._point(start, end), stream=self._stream)
        if test and any(chain.is_open_ended for chain in self._clauses.chains_in(start, end)):
            self._leaves_ends_out = True
            other = self._test(start, end, 0)[0]
            self._leaves_ends_out = False
            branch.test = replace(test, expr=any_of(expr, other))
            branch.narrow = replace(test, expr=all_of(expr, other), text=f"{text}, with its ends left out")
        return branch

    def comparison(self, chain: Chain) -> Condition | None:
        expr, stream = self._comparison(chain), self._stream
        return Condition(expr, stream.source(chain.start, chain.end), stream.at(chain.start)) if expr else None

    def _point(self, start: int, end: int) -> dict[str, Operand]:
        stream = self._stream
        values = [settings_of(stream, chain) for chain in self._clauses.chains_in(start, end) if chain.relations]
        is_plain = not any(stream.cue(at) is Cue.OR or stream[at].spells("not") for at in range(start, end))
        if not is_plain or not all(found and None not in found.values() for found in values):
            return {}
        return {name: term for found in values for name, term in found.items() if term}

    def named_case(self, place: int) -> Condition | None:
        """As in "scenario B" or "scenario A/B", where `scenario` is a name whose values are those words."""
        stream, end, values = self._stream, place + 1, []
        if stream[place].kind is not TokenKind.NAME or not stream.names.is_choice(stream[place].value):
            return None
        while (word := next(iter(stream[end].rival), stream[end])).kind is TokenKind.STRING:
            values.append(word.value)
            end += 2 if stream.word(end + 1) in ("/", "or", "and", "、", "和") else 1
        name = stream.names.vocabulary.reference(stream[place].value)
        test = any_of(*(apply(Op.EQ, name, value) for value in values))
        return Condition(test, stream.source(place, end), stream.at(place)) if values else None

    def _test(self, start: int, end: int, depth: int) -> tuple[Expr, bool]:
        """What is readable of a condition, and whether that is all of it."""
        stream = self._stream
        if start >= end or depth > MAX_NESTING:
            return TRUE, False
        for cues, join in (((Cue.OR,), any_of), ((Cue.AND, Cue.COMMA), all_of)):
            if len(parts := self._split(start, end, cues)) > 1:
                # "When A and when B" names two cases.
                openers = (stream.source(first, last) for first, last in parts[1:] if first < last)
                is_each = all(map(_OPENS_CASE.match, openers))
                results = [self._test(*part, depth + 1) for part in parts if part[0] < part[1]]
                test = (any_of if is_each else join)(*(expr for expr, _ in results))
                return test, all(is_whole for _, is_whole in results)
        if stream[start].spells("not") or stream.word(start) == "非":
            expr, is_whole = self._test(start + 1, end, depth + 1)
            return (negate(expr), True) if is_whole else (TRUE, False)
        if stream[start].spells("(") and stream.partners.get(start) == end - 1:
            return self._test(start + 1, end - 1, depth + 1)
        atom = self._atom(start, end)
        return atom or TRUE, atom is not None

    def _split(self, start: int, end: int, cues: tuple[Cue, ...]) -> list[tuple[int, int]]:
        stream, parts, first, place = self._stream, [], start, start
        while place < end:
            if (chain := self._clauses.chain_at.get(place)) and chain.extent:
                place = chain.end
                continue
            if stream.cue(place) in cues:
                parts.append((first, place))
                first = place + 1
            place = (stream.partners.get(place, place) if stream[place].spells(*BRACKETS) else place) + 1
        return [*parts, (first, end)]

    def _atom(self, start: int, end: int) -> Expr | None:
        stream = self._stream
        chains = self._clauses.chains_in(start, end)
        compared = [chain for chain in chains if chain.relations]
        if len(compared) == 1:
            chain = compared[0]
            prose = stream.source(start, chain.start) + " " + stream.source(chain.end, end)
            is_unclear = (chain.start > start and unclear_before(stream, chain.start)) or (
                chain.end < end and unclear_after(stream, chain)
            )
            return None if is_unclear or words.NEGATION.search(prose) else self._comparison(chain)
        if compared or not chains:
            return None
        if case := self.named_case(chains[0].start):
            return None if words.NEGATION.search(stream.source(start, end)) else case.expr
        try:
            parsed = parse_prefix(stream.tokens, stream.names.vocabulary, chains[0].start, end, condition=True)
        except NotationError:
            return None
        used = stream.tokens[chains[0].start : parsed.end]
        is_flag = stream.names.is_boolean(lone_name(chains[0].runs[0])) and chains[0].start == start
        is_test = is_flag or any(token.spells("in", "∈", "∉") for token in used)
        return parsed.expr if is_test and parsed.end == end and not parsed.error else None

    def _comparison(self, chain: Chain) -> Expr | None:
        stream = self._stream
        if doubtful_value(stream, chain) and not (chain.is_order and stream[chain.end].spells(",", "and", "or")):
            return None
        try:
            read_term(stream, chain.runs[-1])
            tokens = list(chain.runs[0].core if chain.runs[0].is_number else chain.runs[0].tokens)
            for relation, run in zip(chain.relations, chain.runs[1:], strict=True):
                offset = stream[run.start].start
                if self._leaves_ends_out and chain.is_open_ended:
                    relation = _STRICT.get(relation, relation)
                sign = Token(TokenKind.RELATION, "=" if relation == "is" else relation, offset, offset)
                tokens += [sign, *(run.core if run.is_number else run.tokens)]
            return parse(tokens, stream.names.vocabulary, locate=stream.locate)
        except (NotationError, Unreadable):
            return None
