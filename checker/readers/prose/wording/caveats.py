"""Spot text that looks like a claim but may not be one, such as a question, a list of values or a program's option.

A statement with such a caveat is reported as proved if it is right, and is not reported if it is wrong.
"""

import re

from checker.design.declarations import Role
from checker.notation.tokens import Token, TokenKind
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.formulas.runs import OPERATORS, Run
from checker.readers.prose.lexicon import modifiers, words
from checker.readers.prose.lexicon.derivations import is_introduction
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import MASK
from checker.readers.prose.scanning.stream import TokenStream

_FIELDS_WITHIN = 24  # tokens
_QUESTION_WITHIN = 12
_BEFORE_CLAUSE = (words.Cue.STOP, words.Cue.COMMA, words.Cue.THEN, words.Cue.WHEN, words.Cue.ARROW)
_THEREFORE = ("so", "thus", "hence", "therefore", "因此", "所以", "故")
_LABELS_VALUE = regex(r"(?:\bor|\band|或) ?[\d.]+ ?[(（]$")
_LABELLED_RIVAL = regex(r" ?[(（][^()（）=<>≤≥]{1,30}[)）] ?(?:or|或者?) ?\d")
_ALTERNATIVES = regex(r"[\d.]+(?: ?/ ?[\d.]+){2,}(?: ?[^\d\s]+)?")


def lists_values(stream: TokenStream, run: Run) -> bool:
    """Whether a range or list stands where one value should: `10-20`, `1 or 2`, `8/16/64`, `1, 3, 12`."""
    text = stream.source(run.start, run.end)
    ends = words.RANGE.fullmatch(text)
    if (ends and float(ends[1]) < float(ends[2])) or _ALTERNATIVES.fullmatch(text):
        return True
    if run.is_number and _LABELLED_RIVAL.match(stream.after(run.end)):
        return True
    joint, following = stream.word(run.end), stream[run.end + 1]
    if _is_word_value(stream[run.end - 1]) and _is_word_value(following) and joint in (",", "and", "和", "与", "、"):
        return stream[run.end + 2].kind is not TokenKind.RELATION
    if run.is_number and stream[run.end].kind is TokenKind.NUMBER and run.end + 1 == len(stream):
        return True
    if not run.is_number or following.kind is not TokenKind.NUMBER:
        return False
    if joint in (",", "、", "and", "和"):
        return stream.cue(run.end + 2) not in (None, words.Cue.IF, words.Cue.OTHERWISE) or run.end + 2 == len(stream)
    return joint in words.RANGE_WORDS


def _is_word_value(token: Token) -> bool:
    return token.kind is TokenKind.STRING or (
        token.kind is TokenKind.WORD and any(it.kind is TokenKind.STRING for it in token.rival)
    )


def caveat_of(stream: TokenStream, chain: Chain) -> str:
    if "!=" in chain.relations:
        return "`≠` may only deny a formula"
    if chain.worded and chain.is_order and not _states_bound(stream, chain):
        return "a comparison in words may only describe a case"
    if chain.is_order and _LABELS_VALUE.search(stream.before(chain.start)):
        return "it may only say which case is meant"
    ahead = range(chain.end, min(chain.end + _QUESTION_WITHIN, len(stream)))
    ends = (at for at in ahead if stream.cue(at) in _BEFORE_CLAUSE or at in stream.line_starts)
    if stream.word(next(ends, -1)) == "?":
        return "it is a question"
    if _is_option(stream, chain):
        return "it may be an option of a command, or a field of a log"
    if _is_tilde_range(stream, chain):
        return "it gives a range of values"
    if _value_goes_on(stream, chain):
        return "its figure may be only a part of the value, or an earlier one"
    return caveat_before(stream, chain.start) or caveat_after(stream, chain.runs[-1])


def _states_bound(stream: TokenStream, chain: Chain) -> bool:
    """Whether the clause starts "x is at most …" or "x is between …"."""
    before = chain.start - 1 - (stream.word(chain.start - 1) == "the")
    opens_clause = before < 0 or stream.cue(before) in _BEFORE_CLAUSE or stream.word(before) in _THEREFORE
    return opens_clause and chain.relations[0] in ("<=", ">=") and not stream.word(chain.end).startswith("的")


def doubtful_value(stream: TokenStream, chain: Chain) -> str:
    """The chain's text if it is only part of a list of values or of a longer expression. Else empty."""
    if lists_values(stream, chain.runs[-1]) and not chain.extent:
        return stream.source(chain.runs[-1].start, min(len(stream), chain.end + 2 * chain.runs[-1].is_number))
    if rest := _value_goes_on(stream, chain) or _shares_value(stream, chain):
        return rest
    is_whole = (
        chain.is_elliptical
        or chain.is_premise
        or stream.word(chain.start - 1) == MASK
        or _starts_cleanly(stream, chain.start)
    )
    return "" if is_whole else stream.source(max(0, chain.start - 2), chain.start)


def _value_goes_on(stream: TokenStream, chain: Chain) -> str:
    """The words after a figure that add to it or replace it: "23 full tiles + 1 partial", "128 → 176"."""
    name = lone_name(chain.runs[0])
    if not (name and chain.runs[-1].is_number) or chain.is_elliptical or stream.names.role(name) is Role.INPUT:
        return ""
    after = stream.after(chain.end)
    found = modifiers.FURTHER_PART.match(after) or re.match(rf" (to {re.escape(name)}) ?=", after)
    return next(filter(None, found.groups())) if found else ""


def _shares_value(stream: TokenStream, chain: Chain) -> str:
    """The first name of "m_cnt and n_cnt = 20", which the chain leaves out."""
    first = chain.start - 2
    is_joined = stream.word(first + 1) in ("and", ",", "和", "与", "、") and stream[first].kind is TokenKind.NAME
    if not (is_joined and lone_name(chain.runs[0])) or stream.names.role(stream[first].value) is not Role.QUANTITY:
        return ""
    opens_clause = first == 0 or stream.cue(first - 1) in _BEFORE_CLAUSE or stream.word(first - 1) == "both"
    return stream.source(first, chain.start) if opens_clause else ""


def caveat_before(stream: TokenStream, start: int) -> str:
    before = stream.before(start)
    if modifiers.DENIAL.search(before):
        return "the text denies it"
    if stream[start].kind is TokenKind.NAME and not stream.is_cut(start):
        if words.QUALIFIER.search(before) or modifiers.MULTIPLIER.search(before):
            return "the word before it may make it another quantity"
        if words.TYPE_WORD.match(stream.word(start - 1)):
            return "it is a line of code"
    return "" if _starts_cleanly(stream, start) else "it may be the end of a longer expression"


def caveat_after(stream: TokenStream, last: Run, *, in_sum: bool = False) -> str:
    if lists_values(stream, last):
        return "it gives a range or a list of values"
    following = stream[last.end]
    labels = [*last.labels, *([following] if following.kind is TokenKind.WORD and not stream.is_cut(last.end) else [])]
    for label in labels if last.is_number else ():
        if words.COMPARATIVE.match(label.text) or (in_sum and words.SCALE_WORD.match(label.text)):
            return f"`{label.text}` may change what the number means"
    return ""


def _is_option(stream: TokenStream, chain: Chain) -> bool:
    """Whether `name=value` in code is an option: in capitals, after a program's name, or beside an undeclared field."""
    start, name, value = chain.start, lone_name(chain.runs[0]), chain.runs[-1]
    is_pair = bool(name) and len(chain.runs) == 2 and len(value.tokens) <= 2 and not stream[start + 1].spaced
    if not is_pair or not (stream.is_fenced or stream.span(start)):
        return False
    written, previous = stream[start].text, stream[start - 1]
    follows_word = not stream.is_cut(start) and (
        previous.spells("]")
        or (previous.kind is TokenKind.WORD and previous.text.isascii() and not stream.cue(start - 1))
    )
    if follows_word or (written.isupper() and written != name and name.islower() and len(name) > 2):
        return True
    near = range(max(0, start - _FIELDS_WITHIN), min(len(stream), chain.end + _FIELDS_WITHIN))
    keys = (
        at
        for at in near
        if stream[at + 1].spells("=") and not stream[at + 1].spaced and stream.span(at) == stream.span(start)
    )
    return any(
        stream[at].kind is TokenKind.NAME and not stream.names.role(stream[at].value) and len(stream[at].text) > 2
        for at in keys
    )


def _is_tilde_range(stream: TokenStream, chain: Chain) -> bool:
    low, high = chain.runs[-2:]
    return low.is_number and high.is_number and stream[low.end].spells("~") and len(low.core) <= len(high.core)


def _starts_cleanly(stream: TokenStream, start: int) -> bool:
    token, previous, word = stream[start], stream[start - 1], stream.word(start - 1)
    if start == 0 or (stream.is_cut(start) and not previous.spells(*OPERATORS)):
        return True
    if previous.spells(*OPERATORS):
        is_bullet = word in ("-", "*", "+", "//") and token.spaced and (start == 1 or stream.is_cut(start - 1))
        return (
            is_bullet or (word in ("-", "//") and token.spaced and previous.spaced) or _follows_setting(stream, start)
        )
    if previous.kind is TokenKind.NUMBER:
        # The number ends a setting or a label, as in "M=64 B=2" and "in step 5 D = …". That of `2 tile` is a factor.
        is_ended = stream[start - 2].kind in (TokenKind.RELATION, TokenKind.WORD) and not stream.is_cut(start - 1)
        is_introduced = stream.cue(start - 2) or is_introduction(stream.word(start - 2) or "?")
        is_year = bool(re.fullmatch(r"(?:19|20)\d\d", previous.text))
        return token.apart or (token.kind is TokenKind.NAME and (is_year or (is_ended and not is_introduced)))
    if (
        word in words.OPERATOR_WORDS
        and stream[start - 2].kind is TokenKind.NAME
        and stream.names.role(stream[start - 2].value)
    ):
        return False
    if word in words.OPERATOR_WORDS or word == "of":
        return stream[start - 2].kind is not TokenKind.NUMBER and (word == "of" or token.kind is TokenKind.NAME)
    is_symbol = previous.kind is TokenKind.OTHER or previous.text.startswith("\\")
    if word == "." or (is_symbol and word not in words.CUES and word not in "\"'“「《#•"):
        return token.spaced and (token.kind is TokenKind.NAME or word in (MASK, "."))
    return not (word == ":" and stream[start - 2].kind is TokenKind.NUMBER and not token.spaced)


def _follows_setting(stream: TokenStream, start: int) -> bool:
    """Whether this place follows the `/` between two settings, or between two spans."""
    is_next = (
        stream[start - 3].spells("=")
        or stream[start - 4].spells("=")
        or stream.span(start - 2) not in (0, stream.span(start))
    )
    return stream.word(start - 1) == "/" and stream[start].kind is TokenKind.NAME and is_next
