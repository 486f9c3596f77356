"""Which chains of a passage are claims, and under which conditions and settings."""

from __future__ import annotations

from dataclasses import dataclass, field

from checker.design.declarations import Condition, Role
from checker.notation.tokens import Kind
from checker.readers.markdown import words
from checker.readers.markdown.chains import Chain, lone_name
from checker.readers.markdown.conditions import Branch, ConditionReader, negated
from checker.readers.markdown.settings import settings_of
from checker.readers.markdown.statement import Form, Term
from checker.readers.markdown.stream import Stream
from checker.readers.markdown.words import Cue
from checker.terms.walk import references

_ENDS_CONDITION = (Cue.COMMA, Cue.STOP, Cue.THEN, Cue.WHEN, Cue.ARROW, Cue.OTHERWISE)
_LONGEST_GAP = 4


@dataclass
class Context:
    """What a passage starts from, and then what it hands on. `history` has the branches that an "otherwise" follows."""

    held: tuple[Branch, ...] = ()
    branches: list[Branch] = field(default_factory=list)
    settings: dict[str, Term] = field(default_factory=dict)
    history: list[Branch] = field(default_factory=list)


@dataclass(eq=False)
class Mention:
    """A chain in its sentence. `form` is None for a claim. `near` are the inputs that the sentence itself sets."""

    chain: Chain
    sentence: int
    form: Form | None = None
    branches: list[Branch] = field(default_factory=list)
    hints: list[Condition] = field(default_factory=list)
    settings: dict[str, Term] = field(default_factory=dict)
    near: set[str] = field(default_factory=set)
    follows_arrow: bool = False


class Sentences:
    """Reads one passage, and leaves in its context what is still open at the end."""

    def __init__(self, stream: Stream, chains: list[Chain], context: Context) -> None:
        self._stream, self._context = stream, context
        self._chains = {chain.start: chain for chain in chains}
        self._conditions = ConditionReader(stream, chains)
        self._mentions: list[Mention] = []
        self._last: Mention | None = None
        self._start_sentence(0)

    def mentions(self) -> list[Mention]:
        place = 0
        while place < len(self._stream):
            place = self._chain(self._chains[place]) if place in self._chains else self._cue(place)
        return self._mentions

    def _start_sentence(self, place: int) -> None:
        self._sentence = self._clause = place
        self._hints: list[Condition] = []
        self._near: set[str] = set()
        self._claims: list[Mention] = []  # of this clause, for a condition that follows them
        self._trailing_from: int | None = None
        self._after_arrow = False
        opening = self._stream.source(place, min(place + _LONGEST_GAP, len(self._stream)))
        is_known = any(self._conditions.named_case(at) for at in range(place, place + 2))
        if not is_known and (case := words.UNSTATED_CASE.search(opening)):
            self._context.branches.append(Branch(doubt=case[0].rstrip(",，:")))

    def _cue(self, place: int) -> int:
        cue = self._stream.cue(place)
        if cue is Cue.STOP:
            self._context.branches = []
            self._start_sentence(place + 1)
        elif cue is Cue.IF or cue is Cue.UNLESS or (cue is Cue.FOR and self._comparison_follows(place + 1)):
            return self._marked_condition(place, cue)
        elif cue is Cue.OTHERWISE:
            self._otherwise(place)
        elif cue is Cue.WHEN and not self._near and not self._conditions_reach(place):
            self._open(self._conditions.branch(self._clause, place), self._clause, place)
        if cue in _ENDS_CONDITION:
            self._clause = place + 1
            self._after_arrow = self._after_arrow or cue is Cue.ARROW
        return place + 1

    def _conditions_reach(self, place: int) -> bool:
        """Whether the clause that ends here was read as a condition already."""
        return self._clause >= place or any(claim.chain.start >= self._clause for claim in self._claims)

    def _comparison_follows(self, place: int) -> bool:
        chain = self._chains.get(self._past_fillers(place))
        return chain is not None and chain.is_order

    def _past_fillers(self, place: int) -> int:
        while self._stream.word(place) in words.FILLERS:
            place += 1
        return place

    def _marked_condition(self, marker: int, cue: Cue) -> int:
        end = self._condition_end(marker + 1)
        branch = self._conditions.branch(marker + 1, end)
        if cue is Cue.UNLESS:
            branch = Branch(doubt=branch.doubt) if branch.doubt else Branch(branch.test and negated(branch.test))
        elif self._stream.word(marker) == "elif":
            branch.rivals = list(self._context.history)
        self._open(branch, marker, end)
        self._clause = end
        return end

    def _condition_end(self, place: int) -> int:
        stream, start, is_complete = self._stream, place, False
        while place < len(stream):
            cue, chain = stream.cue(place), self._chains.get(place)
            if chain is not None:
                if chain.relations and is_complete and not chain.worded:
                    break
                is_complete = is_complete or (bool(chain.relations) and chain.relations != ["is"])
                place = chain.end
                continue
            if cue is Cue.COMMA and self._condition_goes_on(place + 1):
                cue = Cue.AND
            if cue in _ENDS_CONDITION or stream.partners.get(place, place) < start:
                break
            is_complete = is_complete and cue not in (Cue.AND, Cue.OR)
            place += 1
        return place

    def _condition_goes_on(self, place: int) -> bool:
        """After a comma: "…, and S ≤ L2, then", or another input's value."""
        is_joined = self._stream.cue(place) in (Cue.AND, Cue.OR)
        chain = self._chains.get(place + is_joined)
        if chain is None or not chain.relations:
            return False
        if self._roles(chain) == {Role.INPUT}:
            return True
        return chain.is_order and (self._is_premise(chain) or (is_joined and not self._claims))

    def _open(self, branch: Branch, start: int, end: int) -> None:
        """Put the condition between these places on the claims just before it, or else on those to come."""
        context = self._context
        compared = [chain for chain in self._conditions.chains_in(start, end) if chain.relations]
        self._mentions += [Mention(chain, self._sentence, Form.CONDITION) for chain in compared]
        self._note_point(branch, compared, start, end)
        if self._is_trailing(start, end):
            is_remote = branch.test is None and not self._directly_follows_claim(start, end)
            for claim in [] if is_remote else self._claims[-1:] if branch.point else self._claims:
                claim.branches.append(branch)
                branch.subjects.add(lone_name(claim.chain.runs[0]))
            context.branches = [it for it in context.branches if not it.rivals]
        else:
            context.branches = [*(it for it in context.branches if not _gives_way(it, branch)), branch]
            if len(branch.point) > 1:
                context.settings = context.settings | branch.point
        self._claims = []
        context.history.append(branch)

    def _note_point(self, branch: Branch, compared: list[Chain], start: int, end: int) -> None:
        values = [settings_of(self._stream, chain) for chain in compared]
        has_or = any(
            self._stream.cue(place) is Cue.OR or self._stream[place].spells("not") for place in range(start, end)
        )
        is_plain = not has_or and self._stream.cue(start) is not Cue.UNLESS
        if is_plain and all(found and None not in found.values() for found in values):
            branch.point = {name: term for found in values for name, term in found.items() if term}

    def _is_trailing(self, start: int, end: int) -> bool:
        if not self._claims:
            return False
        if start in self._chains and self._qualifies_claim(self._chains[start], end):
            return True
        cues = {self._stream.cue(place) for place in range(self._claims[-1].chain.end, start)}
        if not cues & {Cue.COMMA, Cue.AND, Cue.THEN, Cue.ARROW} and not self._stream.word(start - 1) == "but":
            return not self._starts_line(start) or not self._claim_follows(end)
        is_row = self._stream.word(start - 1) == "&"
        return is_row or not self._claim_follows(end)

    def _directly_follows_claim(self, start: int, end: int) -> bool:
        """Not in "x = 1, which is used when …", nor in "x = 1，运行时不再调整"."""
        stream = self._stream
        is_unfinished = stream.cue(end) is Cue.WHEN and stream[end + 1].kind is Kind.WORD
        return start - self._claims[-1].chain.end <= 2 and not is_unfinished

    def _starts_line(self, place: int) -> bool:
        return place in self._stream.line_starts

    def _claim_follows(self, place: int) -> bool:
        """Whether the sentence goes on to another statement, or to a list or display."""
        stream = self._stream
        for ahead in range(place, len(stream)):
            if stream.cue(ahead) in (Cue.STOP, Cue.OTHERWISE):
                return False
            if ahead in self._chains and self._chains[ahead].relations:
                return True
        return stream.word(len(stream) - 1) == ":"

    def _otherwise(self, place: int) -> None:
        context = self._context
        rivals = list(context.history)
        branch = Branch(doubt="" if rivals else "otherwise", rivals=rivals)
        context.branches = [it for it in context.branches if it not in rivals[-1:] and not it.rivals]
        ahead = (at for at in range(place + 1, place + 3) if self._stream.cue(at) is not Cue.COMMA)
        following = next(ahead, place + 1)
        if self._stream.cue(following) is not Cue.IF:
            context.history.clear()
        is_last = self._stream.cue(place + 1) in (Cue.STOP, Cue.COMMA) or not self._stream[place + 1].text.strip(")")
        if self._claims and is_last and not self._claims[-1].branches and not self._claim_follows(place + 1):
            for claim in self._claims:
                claim.branches.append(branch)
        elif self._claims and self._stream.word(place - 1) == "&":
            self._claims[-1].branches.append(branch)
        else:
            context.branches.append(branch)
        self._claims = []

    def _chain(self, chain: Chain) -> int:
        stream = self._stream
        if not chain.relations:
            if case := self._conditions.named_case(chain.start):
                self._hints.append(case)
            self._elliptical(chain)
        elif self._is_premise(chain):
            end = self._joined_end(chain)
            self._open(self._conditions.branch(self._premise_start(chain), end), self._premise_start(chain), end)
            self._clause = end + 1
            return end
        elif values := settings_of(stream, chain):
            self._set(chain, values)
        elif chain.relations[0] != "is" and not (chain.worded and chain.is_order):
            roles = self._roles(chain)
            if Role.QUANTITY not in roles and Role.INPUT in roles or (chain.is_order and Role.QUANTITY not in roles):
                self._hint(chain)
            self._claim(chain)
            if stream.cue(chain.end) is Cue.ARROW:
                self._hint(chain)
        return chain.end

    def _roles(self, chain: Chain) -> set[Role | None]:
        names = self._stream.names
        return set(map(names.role, names.named_in(chain.tokens)))

    def _premise_start(self, chain: Chain) -> int:
        return chain.start - self._stream[chain.start - 1].spells("not")

    def _joined_end(self, chain: Chain) -> int:
        """The end of the comparisons that "and" and "or" join to this one."""
        for _ in range(_LONGEST_GAP * 4):
            following = self._chains.get(chain.end + 1)
            if self._stream.cue(chain.end) not in (Cue.AND, Cue.OR) or following is None or not following.relations:
                break
            chain = following
        return chain.end

    def _is_premise(self, chain: Chain) -> bool:
        """A comparison with no "if" that is a condition all the same: "C 时", "C: …", "C → …", "Case A: C"."""
        stream, end = self._stream, self._joined_end(chain)
        place = end
        while place < end + _LONGEST_GAP and stream.cue(place) is None and place not in self._chains:
            place += 1
        cue = stream.cue(place)
        if cue is Cue.COMMA and stream.word(place + 1) in ("then", "则", "那么"):
            return True
        if cue is Cue.WHEN:
            return True
        if not chain.is_order:
            return False
        is_close = all(stream[at].spells(")") or stream[at].text in ("个", "") for at in range(end, place))
        is_labelled = words.SCENARIO_LABEL.match(
            stream.source(self._sentence, min(chain.start, self._sentence + 16)).lstrip("*-# ")
        )
        # A colon after "The bound is C" only announces its reason.
        announces = stream.word(place) == ":" and stream.word(chain.start - 1) in words.COPULAS
        leads_on = cue in (Cue.THEN, Cue.ARROW) and is_close and not announces
        return bool(is_labelled and chain.start <= self._sentence + 16) or leads_on or self._qualifies_claim(chain, end)

    def _qualifies_claim(self, chain: Chain, end: int) -> bool:
        """As in `x = 1 (S ≤ L2)`, or a row of a formula and its condition."""
        stream = self._stream
        if not self._claims or self._claims[-1].chain.is_order:
            return False
        claim = self._claims[-1].chain
        gap = "".join(stream[at].text for at in range(claim.end, chain.start))
        is_displayed = stream.is_fenced or stream.span(claim.start) == stream.span(chain.start) != 0
        if gap.lstrip(",") == "(" and stream[end].spells(")"):
            return True
        return gap in ("", ",", "&", ",&") and is_displayed and not self._starts_line(chain.start)

    def _set(self, chain: Chain, values: dict[str, Term | None]) -> None:
        context = self._context
        self._mentions.append(Mention(chain, self._sentence, Form.SETTING))
        if self._claims and self._follows_claim(chain):
            claim = self._claims[-1]
            claim.settings = _updated(claim.settings, values)
            claim.near |= values.keys()
            self._trailing_from = chain.end
        context.settings = _updated(context.settings, values)
        self._near |= values.keys()
        if None in values.values():
            self._hint(chain)

    def _follows_claim(self, chain: Chain) -> bool:
        """Whether a setting belongs to the claim before it, as in "x = 3 at B = 16"."""
        stream, claim = self._stream, self._claims[-1].chain
        if stream.cue(chain.end) is Cue.ARROW:
            return False
        if self._trailing_from is not None and self._trailing_from > claim.end:
            return all(stream.cue(at) in (Cue.COMMA, Cue.AND) for at in range(self._trailing_from, chain.start))
        if stream.word(chain.start - 1) == "(":
            return chain.start - claim.end <= _LONGEST_GAP
        cues = [stream.cue(at) for at in range(claim.end, chain.start)]
        if Cue.FOR not in cues[-_LONGEST_GAP:] and stream.word(chain.start - 1) != "其中":
            return False
        return Cue.AND not in cues and (Cue.COMMA not in cues or not self._claim_in_rest(chain.end))

    def _claim_in_rest(self, place: int) -> bool:
        end = next(
            (at for at in range(place, len(self._stream)) if self._stream.cue(at) is Cue.STOP), len(self._stream)
        )
        return any(it.relations and Role.QUANTITY in self._roles(it) for it in self._conditions.chains_in(place, end))

    def _hint(self, chain: Chain) -> None:
        if condition := self._conditions.comparison(chain):
            self._hints.append(condition)
            for claim in self._claims[-1:]:
                if claim.chain is not chain:
                    claim.hints.append(condition)

    def _claim(self, chain: Chain) -> None:
        context = self._context
        branches = [*context.held, *context.branches]
        mention = Mention(
            chain,
            self._sentence,
            None,
            branches,
            self._hints[-8:],
            context.settings,
            set(self._near),
            self._after_arrow,
        )
        self._mentions.append(mention)
        if self._roles(chain) - {Role.INPUT} and (not chain.is_order or Role.QUANTITY in self._roles(chain)):
            self._claims.append(mention)
            self._last = mention
        for branch in branches:
            branch.subjects.add(lone_name(chain.runs[0]))

    def _elliptical(self, chain: Chain) -> None:
        """A value for the name that was stated last: "…, otherwise 2", "B = 16 → 3"."""
        stream, last = self._stream, self._last
        if last is None or last.chain.is_order or not lone_name(last.chain.runs[0]):
            return
        before = chain.start - 1
        while stream.word(before) in words.FILLERS - {"and"}:
            before -= 1
        opener, closer = stream.cue(before), stream.cue(chain.end)
        is_whole = chain.end == len(stream) or closer in (Cue.COMMA, Cue.STOP, Cue.IF, Cue.OTHERWISE)
        if opener is Cue.ARROW:
            follows_setting = self._mentions[-1].form is Form.SETTING and self._mentions[-1].chain.end == before
            is_value = follows_setting and last.follows_arrow and chain.runs[0].is_number
        else:
            is_arm = opener in (Cue.COMMA, Cue.AND) and closer in (Cue.IF, Cue.OTHERWISE)
            is_value = bool(last.branches) and is_whole and (opener is Cue.OTHERWISE or is_arm)
        if is_value and all(token.kind is not Kind.WORD for token in chain.runs[0].core):
            self._claim(Chain([last.chain.runs[0], *chain.runs], last.chain.relations[:1], is_elliptical=True))


def _updated(settings: dict[str, Term], values: dict[str, Term | None]) -> dict[str, Term]:
    return {name: term for name, term in (settings | values).items() if term}


def _gives_way(earlier: Branch, later: Branch) -> bool:
    """In "if A, x = 1, if B, x = 2" the second condition takes the place of the first, if both test one name."""
    if not earlier.subjects:
        return False
    if earlier.test is None or later.test is None:
        return True
    return bool(set(references(earlier.test.expr)) & set(references(later.test.expr)))
