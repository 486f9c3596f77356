"""Read the joins between a name and its value that have no sign.

Index size: 2 * S * W
the size is therefore 2 * S * W
工作区 24000 字节
"""

import re

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.notation.vocabulary import UNSPACED_START
from checker.readers.prose.formulas.runs import OPERATORS, Run, run_at
from checker.readers.prose.lexicon import harmless
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream

_THEREFORE = r"(?:(?:therefore|thus|hence|then|simply|just|exactly|so) )"
_IS = regex(
    rf"{_THEREFORE}?(?:is|are|(?:comes|amounts|works out|adds up|evaluates) to|will be) {_THEREFORE}?"
    r"(?:(?:given|computed|calculated|defined|obtained|expressed) (?:by|as) |equal to )?(?:: )?"
    r"|(?:因此|所以|于是|则 ?|即|就|也就|便)?(?:可以?)?(?:的?计算公式|的?公式|表示|定义|计算)?[为是] (?:: )?"
    r"|取值?为? "
)
_LONGEST_JOIN = 6  # tokens
_TAKES = regex(r"(?:一?共|总共|总计|合计)?(?:需要?|占用?|有|达到?)?")
# What follows the figure in "tile: 2 dimensions", which describes the name and gives it no value.
_KINDS = regex(
    r"(?:dimension|dim|kind|type|sort|variant|option|mode|level|way|choice|form|case|field|part|version|setting|value)s"
    r"|axes|个?(?:维度?|种|类|级|档)"
)
_ENDS = (Cue.COMMA, Cue.STOP, Cue.IF, Cue.FOR, Cue.WHEN, Cue.AND, Cue.ARROW)
_OPENS = (Cue.COMMA, Cue.STOP, Cue.WHEN, Cue.THEN, Cue.ARROW)


def joined_value(stream: TokenStream, place: int) -> Run | None:
    """The value that follows the name at this place, if they are joined in one of these ways."""
    if stream[place].kind is not TokenKind.NAME:
        return None
    value = _after_colon(stream, place) or _after_verb(stream, place) or _chinese_figure(stream, place)
    starts_statement = value and not _holds_formula(stream, value) and stream[value.end].kind is TokenKind.RELATION
    return None if starts_statement else value


def _value_at(stream: TokenStream, name: int, start: int) -> Run | None:
    sets_input = stream.names.role(stream[name].value) is Role.INPUT
    return run_at(stream, start, is_value=True, sets_input=sets_input)


def _holds_formula(stream: TokenStream, run: Run) -> bool:
    """Whether the run calculates with names and numbers alone."""
    has_word = any(token.kind in (TokenKind.WORD, TokenKind.OTHER) for token in run.core)
    calculates = any(it.spells(*OPERATORS, "\\frac", "⌈", "⌊") or it.kind is TokenKind.FUNCTION for it in run.core)
    is_set_apart = stream.span(run.start) and (len(run.core) > 1 or run.core[0].kind is TokenKind.PRODUCT)
    is_hyphenated = not stream.span(run.start) and len(run.core) == 3 and not run.core[1].spaced
    is_compared = stream[run.end].kind is TokenKind.RELATION and not stream[run.end].spells("=", "≈")
    return bool(calculates or is_set_apart) and not (has_word or run.is_number or is_hyphenated or is_compared)


def _closes_clause(stream: TokenStream, run: Run) -> bool:
    end = run.end + harmless.is_counted(stream[run.end].text)
    return end >= len(stream) or end in stream.line_starts or stream.cue(end) in _ENDS or stream[end].spells("(", ")")


def _is_formula_of(stream: TokenStream, place: int, run: Run) -> bool:
    is_input = stream.names.role(stream[place].value) is Role.INPUT
    is_equation = stream[run.end].kind is TokenKind.RELATION and stream[run.end + 1].kind is not TokenKind.NUMBER
    named = stream.names.named_in(run.core)
    return _holds_formula(stream, run) and not (is_input or is_equation or stream[place].value in named)


def _after_colon(stream: TokenStream, place: int) -> Run | None:
    """The name must be the whole label. In a fence, `tile: 128` is a line of some file of settings."""
    before = place - 1 - (stream.word(place - 1) == "the")
    is_label = before < 0 or before + 1 in stream.line_starts or stream.cue(before) in (Cue.STOP, Cue.COMMA)
    if not (is_label and stream[place + 1].spells(":")) or place + 2 in stream.line_starts:
        return None
    run = _value_at(stream, place, place + 2)
    if run is None or (stream.span(place) and stream.span(place) == stream.span(place + 1)):
        return None
    is_figure = run.is_number and not stream.is_fenced and _closes_clause(stream, run)
    # In "L2: 64 B lines", the size is that of a part.
    is_sized_part = run.tokens[-1].kind is TokenKind.UNIT and re.fullmatch("[a-z]+s", stream.word(run.end))
    is_figure = is_figure and not _KINDS.fullmatch(stream.word(run.end))
    is_figure = is_figure and (not is_sized_part or run.end in stream.line_starts)
    return run if is_figure or _is_formula_of(stream, place, run) else None


def _after_verb(stream: TokenStream, place: int) -> Run | None:
    """A plain "is 8" may only describe the name, so `chains` reads that as a weaker relation."""
    if is_object(stream, place):
        return None
    spelled = ""
    joins = []
    for at in range(place + 1, place + 1 + _LONGEST_JOIN):
        if not stream.word(at):
            break
        spelled += f"{stream.word(at)} "
        joins += [at + 1] * bool(_IS.fullmatch(spelled))
    run = _value_at(stream, place, joins[-1]) if joins else None
    if run is None:
        return None
    is_figure = run.is_number and (
        joins[-1] > place + 2 or len(stream.word(place + 1)) > 1 + stream.word(place + 1).isascii()
    )
    is_figure = (is_figure and stream.word(place + 1) != "are") or (run.is_number and stream.word(place + 1) == "取")
    return run if (is_figure and _closes_clause(stream, run)) or _is_formula_of(stream, place, run) else None


def is_object(stream: TokenStream, place: int) -> bool:
    """In "the cost of a tile is 2·n", the verb is not about `tile`."""
    before = place - 1 - (stream.word(place - 1) in harmless.DETERMINERS)
    is_value_of = stream.word(before) == "of" and stream.word(before - 1) in ("value", "number")
    return stream.word(before) in harmless.PREPOSITIONS and not is_value_of


def _chinese_figure(stream: TokenStream, place: int) -> Run | None:
    """The name opens its clause, and the figure, which has a unit or a measure word, closes it."""
    start = place + 1 + bool(stream.word(place + 1) and _TAKES.fullmatch(stream.word(place + 1)))
    if stream[start].kind is not TokenKind.NUMBER or start in stream.line_starts or stream.is_fenced:
        return None
    is_chinese = UNSPACED_START.search(stream.source(max(0, place - 1), min(len(stream), start + 2)))
    run = _value_at(stream, place, start) if is_chinese else None
    if run is None or not run.is_number or not _closes_clause(stream, run) or stream.cue(run.end) is Cue.WHEN:
        return None
    is_counted = len(run.tokens) > 1 or harmless.is_counted(stream[run.end].text)
    follows_premise = stream.cue(place - 1) in (Cue.WHEN, Cue.THEN, Cue.ARROW)
    opens_clause = place == 0 or place in stream.line_starts or stream.cue(place - 1) in _OPENS
    return run if opens_clause and (is_counted or follows_premise or start > place + 1) else None
