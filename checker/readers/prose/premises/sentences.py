"""Walk a passage sentence by sentence, and decide whether each chain is a claim, a condition or a setting.

In "With B = 4, if S ≤ L2 then x = 1", `B = 4` is a setting, `S ≤ L2` is a condition, and `x = 1` is a claim under both.
Each becomes a `Mention`.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from checker.design.declarations import Condition, Role
from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.formulas.joins import is_object
from checker.readers.prose.lexicon import harmless, words
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.premises.clauses import ENDS_CLAUSE, Clauses
from checker.readers.prose.premises.conditions import Conditional, ConditionReader
from checker.readers.prose.premises.contexts import PassageContext
from checker.readers.prose.premises.settings import settings_of
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Form, Operand
from checker.readers.prose.wording.caveats import lists_values

_NEXT_CASE = regex(r"(?:\b(?:or|also)|[,，] ?或者?|时[,，、]? ?(?:以及|[和与及或]|或者))当? ?$")
_OPENING = 8  # tokens
_MAX_HINTS = 8
_MAX_EARLIER = 16


@dataclass(eq=False)
class Mention:
    """A chain in its sentence. `form` is None for a claim. `near` are the inputs that the sentence itself sets.

    `earlier` are the conditions under which its paragraph, list or table has already stated the same name.
    """

    chain: Chain
    sentence: int
    form: Form | None = None
    branches: list[Conditional] = field(default_factory=list)
    hints: list[Condition] = field(default_factory=list)
    settings: dict[str, Operand] = field(default_factory=dict)
    near: set[str] = field(default_factory=set)
    follows_arrow: bool = False
    is_aside: bool = False
    earlier: list[Conditional] = field(default_factory=list)


class Sentences:
    """Reads one passage, and leaves in its context what is still open at the end."""

    def __init__(self, stream: TokenStream, chains: list[Chain], context: PassageContext) -> None:
        self._stream, self._context = stream, context
        self._clauses = Clauses(stream, chains)
        self._conditions = ConditionReader(stream, self._clauses)
        self._mentions: list[Mention] = []
        self._last: Mention | None = None
        self._unused: list[Conditional] = []  # the conditions since the last claim
        self._settings_end = 0  # of those that follow their claim
        self._start_sentence(0, [it for it in context.branches if it.lingers])

    def mentions(self) -> list[Mention]:
        place = 0
        while place < len(self._stream):
            if place > self._sentence and self._starts_afresh(place):
                self._end_sentence(place)
            chain = self._clauses.chain_at.get(place)
            place = self._chain(chain) if chain else self._cue(place)
        if self._context.displays_condition and self._context.branches:
            self._context.branches[-1].lingers = True
        return self._mentions

    @property
    def _claim_before(self) -> Chain | None:
        return self._claims[-1].chain if self._claims else None

    def _starts_afresh(self, place: int) -> bool:
        """Whether a line opens a sentence, though the line before it has no full stop."""
        stream = self._stream
        is_opener = place in stream.line_starts and stream[place].text in words.SENTENCE_OPENERS
        return is_opener and stream.cue(place - 1) is None and not stream.is_fenced

    def _end_sentence(self, following: int) -> None:
        context, ended = self._context, self._context.branches
        goes_on = self._stream.word(following) in ("then", "那么", "则")
        context.branches = [it for it in ended if goes_on and it.marker in words.ASSUMES]
        context.near = frozenset()
        self._start_sentence(following, ended)

    def _start_sentence(self, place: int, ended: list[Conditional]) -> None:
        """Words such as "in that case" take up the conditions that have just `ended`."""
        self._sentence = self._clause = place
        self._hints: list[Condition] = []
        self._claims: list[Mention] = []  # since the last condition, for one that follows them
        self._after_arrow = False
        opening = self._stream.source(place, min(place + _OPENING, len(self._stream)))
        is_known = any(self._conditions.named_case(at) for at in range(place, place + 2))
        if not is_known and (case := words.UNSTATED_CASE.search(opening)):
            is_resumed = words.THAT_CASE.match(opening) and any(it.test and not it.point for it in ended)
            resumed = [it for it in ended if it not in self._context.branches]
            self._context.branches += resumed if is_resumed else [Conditional(doubt=case[0].rstrip(",，:"))]

    def _cue(self, place: int) -> int:
        cue = self._stream.cue(place)
        if cue is Cue.STOP:
            self._end_sentence(place + 1)
        elif cue in (Cue.IF, Cue.UNLESS) and words.IDLE_CONDITION.match(self._stream.after(place + 1)):
            return place + 2 + (self._stream.cue(place + 2) is Cue.OTHERWISE)
        elif cue in (Cue.IF, Cue.UNLESS) or (cue is Cue.FOR and self._clauses.opens_condition(place)):
            return self._marked_condition(place)
        elif self._stream.word(place) == "and conversely" and self._last and self._last.branches:
            self._last.branches[-1].marker = "iff"
        elif cue is Cue.OTHERWISE:
            self._otherwise(place)
        elif cue is Cue.WHEN and self._is_untaken_clause(place):
            self._open(self._conditions.branch(self._clause, place), self._clause, place)
        if self._stream.word(place) in ("but", "yet", "但", "但是"):
            self._hints = []
        if cue is Cue.COMMA and words.CONCEDES.match(self._stream.source(self._clause, self._clause + 2)):
            self._hints, self._context.near = [], frozenset()
        if cue in ENDS_CLAUSE:
            self._clause = place + 1
            self._after_arrow = self._after_arrow or cue is Cue.ARROW
        return place + 1

    def _is_untaken_clause(self, end: int) -> bool:
        """Whether the clause that ends here is neither a condition already, nor part of an example or a claim."""
        claim = self._claim_before
        return not self._context.near and self._clause < end and (claim is None or claim.start < self._clause)

    def _marked_condition(self, marker: int) -> int:
        end = self._clauses.condition_end(marker + 1, self._claim_before)
        branch = self._conditions.branch(marker + 1, end)
        word = self._stream.word(marker)
        if self._stream.cue(marker) is Cue.UNLESS or word == "until":
            branch = branch.opposite()
        elif word == "elif":
            branch.rivals = self._context.rivals()
        elif word == "whether or not":
            branch = Conditional()
        elif word in ("whether", "是否") and not branch.doubt:
            branch = Conditional(narrow=branch.test)
        branch.marker, branch.extent = word, (marker, end)
        is_alone = not self._claims and self._stream.cue(end) is Cue.STOP
        branch.lingers = word in words.ASSUMES and is_alone and bool(branch.test) and not branch.point
        self._open(branch, marker, end)
        self._clause = end
        return end

    def _open(self, branch: Conditional, start: int, end: int) -> None:
        """Put the condition between these places on the claims just before it, or else on those to come."""
        context, clauses, before = self._context, self._clauses, self._claim_before
        if not branch.marker:
            branch.extent = start, end
        compared = (chain for chain in clauses.chains_in(start, end) if chain.relations)
        self._mentions += [Mention(chain, self._sentence, Form.CONDITION) for chain in compared]
        if self._widens(branch, start, end):
            return
        self._unused.append(branch)
        if before and clauses.is_trailing(start, end, before):
            is_remote = branch.test is None and not clauses.is_attached(start, end, before)
            for claim in [] if is_remote else self._claims[-1:] if branch.point else self._claims:
                claim.branches.append(branch)
                branch.subjects.add(lone_name(claim.chain.runs[0]))
            context.branches = [it for it in context.branches if not it.rivals]
        else:
            context.branches = [*(it for it in context.branches if not it.gives_way_to(branch)), branch]
            if len(branch.point) > 1 or context.near:
                context.settings = context.settings | branch.point
        self._claims = []
        context.history.append((context.group, branch))

    def _widens(self, branch: Conditional, start: int, end: int) -> bool:
        """Join a further case to the conditions before it, as in "x = 1 when A, when B, or when C"."""
        if not (self._unused and _NEXT_CASE.search(self._stream.before(start))):
            return False
        first, *others = self._unused
        if first not in self._context.branches and self._clauses.claim_follows(end):
            return False
        for other in (*others, branch):
            first.widen(other)
        self._context.branches = [it for it in self._context.branches if it not in others]
        self._unused = [first]
        return True

    def _otherwise(self, place: int) -> None:
        stream, context = self._stream, self._context
        rivals = context.rivals()
        branch = Conditional(doubt="" if rivals else "otherwise", rivals=rivals)
        context.branches = [it for it in context.branches if it not in rivals[-1:] and not it.rivals]
        if stream.cue(place + 1 + (stream.cue(place + 1) is Cue.COMMA)) is not Cue.IF:
            context.history.clear()
        ends_clause = stream.cue(place + 1) in (Cue.STOP, Cue.COMMA) or stream[place + 1].text in ("", ")")
        is_trailing = stream.word(place - 1) == "&" or (ends_clause and not self._clauses.claim_follows(place + 1))
        if self._claims and is_trailing:
            for claim in self._claims:
                claim.branches = [*(it for it in claim.branches if it not in rivals), branch]
        else:
            context.branches.append(branch)
        self._claims = []

    def _chain(self, chain: Chain) -> int:
        stream = self._stream
        if not chain.relations:
            self._hints += filter(None, [self._conditions.named_case(chain.start)])
            self._elliptical(chain)
        elif stream.word(chain.end) in ("iff", "only if") and self._clauses.roles(chain) == {Role.INPUT}:
            return self._before_marker(chain)
        elif self._clauses.is_premise(chain, self._sentence, self._claim_before):
            start, end = chain.start - stream[chain.start - 1].spells("not"), self._clauses.joined_end(chain)
            self._open(self._conditions.branch(start, end), start, end)
            self._clause = end + 1
            return end
        elif values := settings_of(stream, chain):
            self._set(chain, values)
        elif chain.relations[0] != "is":
            self._claim(chain)
        elif self._states_result(chain):
            chain.relations[0] = "="
            self._claim(chain)
        else:
            self._mentions.append(Mention(chain, self._sentence))
        return chain.end

    def _states_result(self, chain: Chain) -> bool:
        """Whether "x is 8" ends an example whose values its sentence sets, or explains the formula before it."""
        stream, end = self._stream, chain.end + harmless.is_counted(self._stream[chain.end].text)
        is_whole = end >= len(stream) or stream.cue(end) in (Cue.STOP, Cue.COMMA, Cue.AND)
        is_whole = is_whole or stream[end].spells(")")
        is_set = self._context.near or any(branch.point for branch in self._context.branches)
        is_set = is_set or (bool(self._claims) and stream.word(chain.start - 1) in ("where", "其中", "式中", "("))
        return bool(is_whole and is_set and chain.runs[1].is_number) and not is_object(stream, chain.start)

    def _before_marker(self, chain: Chain) -> int:
        """In "N > 64 iff x = 2" the condition comes first. With "only if" it implies what follows."""
        branch = self._conditions.branch(chain.start, chain.end)
        if self._stream.word(chain.end) == "iff":
            branch.marker, branch.extent = "iff", (chain.start, chain.end + 1)
        self._claims = []
        self._open(branch, chain.start, chain.end)
        self._clause = chain.end + 1
        return self._clause

    def _set(self, chain: Chain, values: dict[str, Operand | None]) -> None:
        if earlier := self._earlier_value(chain, values):
            both = self._stream.source(earlier.start, chain.end)
            values = {name: term and replace(term, unclear=both) for name, term in values.items()}
        self._mentions.append(Mention(chain, self._sentence, Form.SETTING))
        if self._claims and self._clauses.sets_up(chain, self._claims[-1].chain, self._settings_end):
            claim = self._claims[-1]
            claim.settings = _updated(claim.settings, values)
            claim.near |= values.keys()
            self._settings_end = chain.end
        self._context.settings = _updated(self._context.settings, values)
        self._context.near |= values.keys()
        if lists_values(self._stream, chain.runs[-1]):
            end = min(len(self._stream), chain.end + 2 * chain.runs[-1].is_number)
            several = Conditional(doubt=self._stream.source(chain.start, end))
            (self._claims[-1] if self._settings_end == chain.end else self._context).branches.append(several)
        elif None in values.values():
            self._hint(chain)

    def _earlier_value(self, chain: Chain, values: dict[str, Operand | None]) -> Chain | None:
        """The first setting of "N = 16 and N = 32", if this is the second."""
        last = self._mentions[-1] if self._mentions else None
        joint = chain.start - 1 - (self._stream.word(chain.start - 1) in ("at", "for", "with"))
        if last is None or last.form is not Form.SETTING or last.chain.end != joint or self._settings_end == joint:
            return None
        is_joined = self._stream.cue(joint) in (Cue.AND, Cue.OR, Cue.COMMA) or self._stream.word(joint) in words.UP_TO
        return last.chain if is_joined and lone_name(last.chain.runs[0]) in values else None

    def _hint(self, chain: Chain) -> None:
        if condition := self._conditions.comparison(chain):
            self._hints.append(condition)
            for claim in self._claims[-1:]:
                claim.hints += [] if claim.chain is chain else [condition]

    def _claim(self, chain: Chain) -> None:
        context, roles = self._context, self._clauses.roles(chain)
        branches, hints = [*context.held, *context.branches], self._hints[-_MAX_HINTS:]
        if not branches and context.history and (latest := context.history[-1][1]).lingers:
            # Nothing marks where the text under a displayed condition, or under an assumption, ends.
            branches = [Conditional(narrow=latest.test)]
        mention = Mention(chain, self._sentence, None, branches, hints, context.settings, set(context.near))
        mention.follows_arrow, mention.is_aside = self._after_arrow, self._clauses.is_aside(chain)
        name, recent = lone_name(chain.runs[0]), [*context.outer[-_MAX_EARLIER:], *context.history[-_MAX_EARLIER:]]
        own = (it for group, it in recent if group == context.group and it not in branches)
        mention.earlier = [it for it in own if name in it.subjects]
        self._mentions.append(mention)
        self._unused = []
        only_compares = Role.QUANTITY not in roles and (chain.is_order or (Role.INPUT in roles and None not in roles))
        if only_compares or mention.is_aside or self._stream.cue(chain.end) is Cue.ARROW:
            self._hint(chain)
        if roles and not only_compares and not (chain.worded and chain.is_order and Role.QUANTITY not in roles):
            self._claims.append(mention)
            self._last = mention
        for branch in branches:
            branch.subjects.add(lone_name(chain.runs[0]))

    def _elliptical(self, chain: Chain) -> None:
        """Read a lone value as one for the name that was stated last: "…, otherwise 2", "B = 16 → 3"."""
        stream, last = self._stream, self._last
        if last is None or last.chain.is_order or not lone_name(last.chain.runs[0]):
            return
        before = chain.start - 1
        while stream.word(before) in words.FILLERS - {"and"}:
            before -= 1
        opener, closer = stream.cue(before), stream.cue(chain.end)
        if opener is Cue.ARROW:
            follows_setting = self._mentions[-1].form is Form.SETTING and self._mentions[-1].chain.end == before
            is_value = follows_setting and last.follows_arrow and chain.runs[0].is_number
        else:
            is_whole = chain.end == len(stream) or closer in (Cue.COMMA, Cue.STOP, Cue.IF, Cue.OTHERWISE)
            is_arm = opener in (Cue.COMMA, Cue.AND) and closer in (Cue.IF, Cue.OTHERWISE)
            is_value = bool(last.branches) and is_whole and (opener is Cue.OTHERWISE or is_arm)
            if opener in (Cue.COMMA, Cue.AND, Cue.OR) and stream[before - 1].spells(")") and last.branches:
                is_value = is_value or self._clauses.qualifies(self._clauses.chain_at.get(chain.end + 1), chain)
        if is_value and all(token.kind is not TokenKind.WORD for token in chain.runs[0].core):
            self._claim(Chain([last.chain.runs[0], *chain.runs], last.chain.relations[:1], is_elliptical=True))


def _updated(settings: dict[str, Operand], values: dict[str, Operand | None]) -> dict[str, Operand]:
    updated = settings | {name: term for name, term in values.items() if term}
    for name in (name for name, term in values.items() if term is None):
        updated.pop(name, None)
    return updated
