"""Find the clauses of a sentence: where a condition ends, and which claim a condition or setting belongs to."""

from bisect import bisect_left

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.lexicon import words
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.scanning.stream import TokenStream

ENDS_CLAUSE = (Cue.COMMA, Cue.STOP, Cue.THEN, Cue.WHEN, Cue.ARROW, Cue.OTHERWISE)
_JOINS = (Cue.AND, Cue.OR)
_NEAR = 4  # tokens
_FAR = 16


class Clauses:
    """Answers questions about one passage. `claim` is always the last claim since the sentence's last condition."""

    def __init__(self, stream: TokenStream, chains: list[Chain]) -> None:
        self._stream = stream
        self._chains = chains
        self._starts = [chain.start for chain in chains]
        self.chain_at = dict(zip(self._starts, chains, strict=True))

    def chains_in(self, start: int, end: int) -> list[Chain]:
        return self._chains[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def roles(self, chain: Chain) -> set[Role | None]:
        names = self._stream.names
        return set(map(names.role, names.named_in(chain.tokens)))

    def opens_condition(self, place: int) -> bool:
        """Whether a word such as "for" is followed at once by a comparison: "for M > 64", "at S = L2"."""
        stream, word = self._stream, self._stream.word(place)
        place += 1
        while stream.word(place) in words.FILLERS:
            place += 1
        chain = self.chain_at.get(place)
        if chain is None or not chain.relations:
            return False
        is_boundary = (word == "at" and not self._gives_formula(chain)) or stream[chain.end].text.startswith("处")
        return chain.is_order or (is_boundary and Role.QUANTITY in self.roles(chain) and not chain.runs[-1].is_number)

    def _gives_formula(self, chain: Chain) -> bool:
        """Whether the chain defines a value, as in "a row starts at offset = row × width", and is no condition."""
        names, value = self._stream.names, chain.runs[-1].core
        is_formula = len(value) > 1 and Role.INPUT in map(names.role, names.named_in(value))
        return is_formula and not self.claim_follows(chain.end)

    def condition_end(self, start: int, claim: Chain | None) -> int:
        """Where the condition that follows a word such as "if" ends."""
        stream, place, is_complete = self._stream, start, False
        while place < len(stream):
            cue, chain = stream.cue(place), self.chain_at.get(place)
            if chain is not None:
                if chain.relations and is_complete and not chain.worded:
                    break
                is_complete = is_complete or chain.relations not in ([], ["is"])
                place = chain.end
                continue
            if cue is Cue.COMMA and self._condition_goes_on(place + 1, claim):
                cue = Cue.AND
            if cue is Cue.AND and claim and self._is_next_arm(self.chain_at.get(place + 1), claim):
                break
            if stream.word(place) == ":" and words.ANNOUNCES_TEST.fullmatch(stream.source(start, place)):
                cue = None
            if cue is Cue.AND and is_complete and not claim and self._is_consequence(place):
                break
            if cue in ENDS_CLAUSE or stream.partners.get(place, place) < start:
                break
            is_complete = is_complete and cue not in _JOINS
            place += 1
        return place

    def _is_consequence(self, joint: int) -> bool:
        """Whether an "and" starts the conclusion, as in "if C everything fits and x = 1", with no statement after."""
        chain = self.chain_at.get(joint + 1)
        if chain is None or chain.relations != ["="] or self._stream[joint - 1].kind is not TokenKind.WORD:
            return False
        return Role.QUANTITY in self.roles(chain) and self._stream.cue(chain.end) is Cue.STOP

    def is_aside(self, chain: Chain) -> bool:
        """As in "small shapes (S ≤ L2) have x = 1", where the comparison may say which case is meant."""
        stream = self._stream
        is_bracketed = stream[chain.start - 1].spells("(") and stream[self.joined_end(chain)].spells(")")
        return chain.is_order and is_bracketed and self.claim_follows(self.joined_end(chain))

    def _is_next_arm(self, chain: Chain | None, claim: Chain) -> bool:
        """Whether the chain starts another case, as the second `x` of "x = 1 for C and x = 2 for D" does."""
        if chain is not None and not chain.relations:
            return self._stream.cue(chain.end) in (Cue.IF, Cue.OTHERWISE)
        return chain is not None and chain.relations == ["="] and lone_name(chain.runs[0]) == lone_name(claim.runs[0])

    def _condition_goes_on(self, place: int, claim: Chain | None) -> bool:
        """Whether a condition continues after a comma, with "and S ≤ L2, then" or another input's value."""
        is_joined = self._stream.cue(place) in _JOINS
        chain = self.chain_at.get(place + is_joined)
        if chain is None or not chain.relations:
            return False
        if self.roles(chain) == {Role.INPUT}:
            return True
        return chain.is_order and ((is_joined and claim is None) or self._leads_on(chain))

    def joined_end(self, chain: Chain) -> int:
        """The end of the comparisons that "and" and "or" join to this one."""
        for _ in range(_FAR):
            following = self.chain_at.get(chain.end + 1)
            if self._stream.cue(chain.end) not in _JOINS or following is None or not following.relations:
                break
            chain = following
        return chain.end

    def is_premise(self, chain: Chain, sentence: int, claim: Chain | None) -> bool:
        """Whether a comparison with no "if" is a condition all the same."""
        if chain.is_premise or self._leads_on(chain) or self.qualifies(chain, claim):
            return True
        if self.is_aside(chain) and Role.QUANTITY not in self.roles(chain):
            return True
        is_early = chain.is_order and chain.start <= sentence + _FAR
        return is_early and bool(words.SCENARIO_LABEL.match(self._stream.source(sentence, chain.start).lstrip("*-# ")))

    def _leads_on(self, chain: Chain) -> bool:
        """Whether the words after a chain lead to a conclusion, as in "C 时", "C, then …", "C: …" and "C → …"."""
        stream = self._stream
        place = end = self.joined_end(chain)
        while place < end + _NEAR and stream.cue(place) is None and place not in self.chain_at:
            place += 1
        cue = stream.cue(place)
        if chain.is_order and stream.word(end) in ("后", "之后", "以后"):
            return True
        if cue is Cue.WHEN or (cue is Cue.COMMA and stream.word(place + 1) in ("then", "则", "那么")):
            return True
        is_close = all(stream[at].spells(")") for at in range(end, place))
        # A colon after "The bound is C" only announces its reason.
        announces = stream.word(place) == ":" and stream.word(chain.start - 1) in words.COPULAS
        return chain.is_order and cue in (Cue.THEN, Cue.ARROW) and is_close and not announces

    def qualifies(self, chain: Chain | None, claim: Chain | None) -> bool:
        """Whether the chain is the claim's condition, as in `x = 1 (S ≤ L2)` or later in the same displayed row."""
        stream = self._stream
        if chain is None or claim is None or claim.is_order or not chain.is_order or chain.start - claim.end > _NEAR:
            return False
        gap = "".join(stream[at].text for at in range(claim.end, chain.start))
        if gap.lstrip(",") == "(":
            return stream[self.joined_end(chain)].spells(")")
        is_displayed = stream.is_fenced or stream.span(claim.start) == stream.span(chain.start) != 0
        return gap in ("", ",", "&", ",&") and is_displayed and chain.start not in stream.line_starts

    def is_trailing(self, start: int, end: int, claim: Chain) -> bool:
        """Whether the condition between these places belongs to the claim before it, and not to those after it."""
        stream = self._stream
        if self.qualifies(self.chain_at.get(start), claim) or stream.word(start - 1) == "&":
            return True
        cues = {stream.cue(place) for place in range(claim.end, start)}
        is_apart = cues & {Cue.COMMA, Cue.AND, Cue.THEN, Cue.ARROW} or stream.word(start - 1) == "but"
        return not ((is_apart or start in stream.line_starts) and self.claim_follows(end))

    def is_attached(self, start: int, end: int, claim: Chain) -> bool:
        """Whether a condition limits the claim. Not in "x = 1, which is used when …" or "…，运行时不再调整"."""
        is_unfinished = self._stream.cue(end) is Cue.WHEN and self._stream[end + 1].kind is TokenKind.WORD
        return start - claim.end <= 2 and not is_unfinished

    def claim_follows(self, place: int, role: Role | None = None) -> bool:
        """Whether the sentence goes on to another statement, or to a list or display."""
        stream = self._stream
        for ahead in range(place, len(stream)):
            if stream.cue(ahead) in (Cue.STOP, Cue.OTHERWISE):
                return False
            chain = self.chain_at.get(ahead)
            if chain and chain.relations and (role is None or role in self.roles(chain)):
                return True
        return stream.word(len(stream) - 1) == ":"

    def sets_up(self, setting: Chain, claim: Chain, earlier_end: int) -> bool:
        """Whether a setting belongs to the claim before it, as in "x = 3 at B = 16".

        `earlier_end` is the end of the last setting that did.
        """
        stream = self._stream
        if stream.cue(setting.end) is Cue.ARROW:
            return False
        if earlier_end > claim.end:
            return all(stream.cue(at) in (Cue.COMMA, Cue.AND) for at in range(earlier_end, setting.start))
        if setting.start - claim.end > _FAR:
            return False
        opens_line = any(at in stream.line_starts for at in range(claim.end, setting.start + 1))
        if stream.word(setting.start - 1) == "(" and not (
            opens_line and self.claim_follows(setting.end, Role.QUANTITY)
        ):
            return setting.start - claim.end <= _NEAR
        cues = [stream.cue(at) for at in range(claim.end, setting.start)]
        if Cue.AND in cues or (Cue.FOR not in cues[-_NEAR:] and stream.word(setting.start - 1) != "其中"):
            return False
        is_apart = Cue.COMMA in cues or opens_line or stream.cue(setting.end) in (Cue.THEN, Cue.WHEN)
        return not (is_apart and self.claim_follows(setting.end, Role.QUANTITY))
