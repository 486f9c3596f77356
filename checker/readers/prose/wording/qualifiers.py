"""The words next to a chain that may change what it says, and that no other module reads.

Each function gives those words as written, or "" if there are none. After a value, every word must be on the lists of
`harmless`, up to the first that starts a new part of the sentence:

    n_cnt = 24 full tiles are needed     ""
    n_cnt = 24 tiles short               "short"
    D = L2 / tile size                   "size"

Before a name stand nouns and verbs of any kind, which only introduce it. There the closed classes of words are
looked at: prepositions, multipliers, extremes and denials.
"""

import re

from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.formulas.runs import OPERATORS
from checker.readers.prose.lexicon import harmless, modifiers, words
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.wording.asides import doubtful_aside
from checker.readers.prose.wording.reach import distant_words
from checker.readers.prose.wording.restated import wrongly_restated

_QUOTED = 4  # tokens
_FRAGMENT = 3  # words; what is longer after "and" or a comma is a clause of its own
_ATTRIBUTES = ("size", "count", "length", "width", "height", "depth", "rate", "index")
_CLAUSE_END = regex(r"[,.;，。；=≈<>≤≥\n]")
_PROSE = (TokenKind.WORD, TokenKind.KEYWORD, TokenKind.PRODUCT, TokenKind.STRING, TokenKind.FUNCTION, TokenKind.UNIT)


def unclear_words(stream: TokenStream, chain: Chain) -> str:
    beside = unclear_before(stream, chain.start) or unclear_after(stream, chain)
    return beside or distant_words(stream, chain) or doubtful_aside(stream, chain)


def unclear_before(stream: TokenStream, start: int) -> str:
    before = stream.before(start)
    is_name = stream[start].kind is TokenKind.NAME and start not in stream.line_starts
    found = (
        modifiers.DENIAL.search(before)
        or modifiers.MULTIPLIER.search(before)
        or (is_name and words.QUALIFIER.search(before))
    )
    return found[0].strip() if found else ""


def unclear_around_setting(stream: TokenStream, chain: Chain) -> str:
    """Also "near N = 4096" and "except at N = 4096"."""
    if chain.runs[-1].tokens and chain.runs[-1].tokens[0].spells("True", "False"):
        return ""
    found = modifiers.AWAY_FROM.search(stream.before(chain.start)) or modifiers.EXTENSION.match(stream.after(chain.end))
    return found[0].strip(" ,，(（") if found else unclear_words(stream, chain)


def unclear_after(stream: TokenStream, chain: Chain) -> str:
    after, last = stream.after(chain.end), chain.runs[-1]
    if found := modifiers.REJECTION.match(after) or modifiers.ADJUSTMENT.match(after):
        return found[0].strip(" ,，(（")
    if words.ROUNDED.match(after) and not last.is_number:
        return ""
    if not last.tokens or last.tokens[-1].kind is TokenKind.STRING or last.tokens[-1].spells("True", "False"):
        return ""
    if last.is_number and (found := modifiers.LATE_CHANGE.search(_CLAUSE_END.split(after)[0])):
        return found[0]
    if found := modifiers.LATE_MULTIPLE.match(after):
        return found[1]
    if last.tokens[-1].wordy and len(last.tokens) > 2 and stream.word(chain.end) == "per":
        return stream.source(chain.end - 1, min(len(stream), chain.end + 2))
    if restated := wrongly_restated(stream, last):
        return restated
    place = _first_unclear(stream, chain)
    return "" if place is None else stream.source(place, max(place + 1, _clause_end(stream, place, _QUOTED)))


def _first_unclear(stream: TokenStream, chain: Chain) -> int | None:
    place, last = chain.end, chain.runs[-1]
    if stream[place].kind is TokenKind.WORD and not stream.is_cut(place) and _may_change_value(stream, chain):
        return place
    is_labelled = bool(last.labels) or last.tokens[-1].kind is TokenKind.UNIT
    while not _is_over(stream, place):
        token, word = stream[place], stream[place].text.lower()
        if token.spells(",", "and") and not _is_fragment(stream, place + 1):
            return None
        if token.spells("or"):
            return place if _is_fragment(stream, place + 1) else None
        if word in harmless.PREPOSITIONS or (word == "over" and stream[place + 1].kind is TokenKind.NUMBER):
            return None if _is_plain_phrase(stream, place, is_labelled) else place
        if word in ("above", "below", "times") and not _closes(stream, place + 1):
            return place
        if _is_compound(stream, place):
            while _is_compound(stream, place):
                place += 2
        elif token.spells(",", "and", "-"):
            place += not token.spells(",") and stream.word(place + 1) in harmless.DETERMINERS
        elif (
            token.kind is TokenKind.NAME
            or harmless.is_counted(token.text)
            or harmless.is_description(word, stream[place + 1].text)
        ):
            is_labelled = True
        elif stream.cue(place) not in (None, Cue.BOUND) or harmless.starts_new_part(token.text):
            return None
        elif not (is_labelled and (token.kind is TokenKind.UNIT or harmless.is_state(word))):
            return place
        place += 1
    return None


def _closes(stream: TokenStream, place: int) -> bool:
    """Whether nothing follows that "above" or "times" could take as its object."""
    word = stream[place].text.lower()
    if word in harmless.DETERMINERS or word == "as" or stream[place].kind in (TokenKind.NAME, TokenKind.NUMBER):
        return False
    return stream[place].kind not in _PROSE or word in harmless.PREPOSITIONS or harmless.starts_new_part(word)


def _is_compound(stream: TokenStream, place: int) -> bool:
    """The start of an adjective such as "back-to-back", which describes what is counted."""
    is_joined = stream[place + 1].spells("-") and not stream[place + 1].spaced and not stream[place + 2].spaced
    return is_joined and stream[place].kind in _PROSE and stream.word(place) not in ("half", "worst", "best", "average")


def _may_change_value(stream: TokenStream, chain: Chain) -> bool:
    """A noun may be the rest of a name (`S / page size`), or a unit that we do not know (`L2 = 128 pages`)."""
    last, word = chain.runs[-1], stream[chain.end].text
    if not harmless.is_counted(word) or not word.isascii() or stream[chain.end].apart:
        return False
    if last.tokens[-1].kind is TokenKind.NAME and word in _ATTRIBUTES:
        return True
    if word == "elements" and stream.names.is_amount(lone_name(chain.runs[0])):
        return True
    if last.tokens[-1].wordy:
        return word.islower() and not word.endswith("s") and not harmless.starts_new_part(word)
    is_bare = last.is_number and last.core[-1].kind is TokenKind.NUMBER
    return is_bare and stream.names.is_amount(lone_name(chain.runs[0])) and stream.cue(chain.end) is None


def _is_over(stream: TokenStream, place: int) -> bool:
    """Whether no word stands here that could belong to what came before."""
    token = stream[place]
    if token.spells(",", "-"):
        return token.spells("-") and token.spaced
    if token.kind not in (*_PROSE, TokenKind.NAME) or token.apart or stream[place + 1].kind is TokenKind.RELATION:
        return True
    if token.text in ("\\gg", "\\ll"):
        return True
    if stream.cue(place) is Cue.BOUND and stream[place + 2].spells("="):
        return True
    if place in stream.line_starts:
        return stream.is_fenced or not token.text[:1].islower()
    return bool(stream.span(place)) and stream.span(place) != stream.span(place - 1)


def _clause_end(stream: TokenStream, start: int, most: int) -> int:
    ends = (at for at in range(start + 1, start + most) if stream[at].kind not in _PROSE or stream.cue(at) is Cue.STOP)
    return next(ends, start + most)


def _is_fragment(stream: TokenStream, start: int) -> bool:
    """A few English words with no verb that close the clause, as in ", give or take" and "and a half"."""
    end = _clause_end(stream, start, _FRAGMENT + 1)
    texts = [stream[at].text for at in range(start, end)]
    if TokenKind.RELATION in (stream[end].kind, stream[end + 1].kind) or stream[end].spells(*OPERATORS):
        return False
    if stream[start].kind not in _PROSE or len(texts) > _FRAGMENT or not all(map(str.isascii, texts)):
        return False
    has_verb = any(harmless.starts_new_part(text) and text not in harmless.DETERMINERS for text in texts[1:])
    return not has_verb and (end >= len(stream) or stream.cue(end) is Cue.STOP or stream[start - 1].spells("and", "or"))


def _is_plain_phrase(stream: TokenStream, place: int, is_labelled: bool) -> bool:
    """As in "for each batch" or "in total", and not "on average", "in the worst case" or "50% of L2"."""
    following = stream[place + 1]
    if stream.word(place) == "of" and not is_labelled and following.text not in ("them", "these", "those", "which"):
        return False
    if modifiers.EXTREME.match(stream.after(place + 1)):
        return False
    if (
        following.kind not in _PROSE
        or following.kind is TokenKind.UNIT
        or stream.word(place) in ("per", "of", "for", "with")
    ):
        return True
    word = re.sub("'s$", "", following.text)
    is_phrase = stream[place + 2].kind in (*_PROSE, TokenKind.NAME) or stream[place + 2].spells("-")
    return is_phrase or word in harmless.DETERMINERS or harmless.is_object(word) or harmless.starts_new_part(word)
