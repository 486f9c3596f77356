"""Find the sums in a chain: neighbouring sides that hold only numbers, as in `4096 × 2 B = 8 KiB`."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from checker.notation.tokens import Token, TokenKind
from checker.readers.prose.formulas.chains import Chain
from checker.readers.prose.formulas.runs import Run
from checker.readers.prose.lexicon import modifiers, words
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Form, Link, Operand, Statement
from checker.readers.prose.wording.caveats import caveat_after, caveat_before, lists_values
from checker.readers.prose.wording.qualifiers import unclear_after, unclear_before
from checker.readers.prose.wording.sum_edges import with_its_edges

_UNITS_WITHIN = 400  # tokens
_SHAPE = regex(r"\d+(?:[x×]\d+)+")
_BITS = regex(r"(?<![\d.,_])(?<![eE][-+])(?<![eE])0\d|\d \^ \d")
_HAS_BASE = regex(r"(?<![\w.])\d+(?:_\{?\(?(?:2|8|10|16)\b|[₂-₉])")
_MIXED_NUMBER = regex(r"(?<![\w.^])\d+ ?\\[dt]?frac\{?\d+\}?\{?\d+\}?(?![\w.^])")
_STARTS_FIGURE = regex(r"\d,$|\d ?(?:h|hrs?|hours?|min|minutes?|days?|小时|分钟?|天) ?$")  # `1,5 GB`, `1 h 30 min`
_BY_PERCENT = regex(r"[\d,.]+ ?[A-Za-z]* ?[-+−] ?[\d.]+% ?[=≈]")
_AFTER_CEILING = regex(rf"(?:{words.ROUNDED_UP}|⌈)[^=,，;；。]*= ?$")
_SETS_FACTOR = regex(r"[×*→] ?[A-Za-z_]\w*=$")  # `16 × cols=16 × 2 B`
_FOR_EACH = regex(r"/[a-z]{4,} ?[=≈]")
_LISTS_SETTINGS = regex(r"\w=[\w.]+ / \w+=\w")  # `4K=900 / 8K=1100`
_CHANGE = regex(r"(?i) ?(?:sav|reduc|improve|increase|overhead|的?(?:节省|降|减|提升|增))")
_RELATION = regex(
    r"(?:[=＝≈≃≅≒≡~～∼约]|等于|about|approx|roughly|around|equal|\\sim|&asymp;)(?=[^\d\"=]{0,40}\d)", re.IGNORECASE
)
_ENDS_IN_NUMBER = regex(rf"(?:\d|[×*] ?(?:{'|'.join(words.COUNTS)}|[两二三四五六七八九十]))[^\d=]{{0,60}}\Z")
_OPERATOR_WITHIN = 12  # tokens


def may_hold_sum(text: str) -> bool:
    """A quick test that spares most of a repository from being read."""
    return any(_ENDS_IN_NUMBER.search(text, max(0, it.start() - 60), it.start()) for it in _RELATION.finditer(text))


def find_sums(stream: TokenStream, chain: Chain, numbers: Mapping[int, Operand]) -> Iterator[Statement]:
    """The chain's sums. `numbers` has its numeric sides by index. A link with a caveat becomes a sum of its own."""

    def caveat(place: int) -> str | None:
        is_joined = place - 1 in numbers and chain.relations[place - 1] in ("=", "≈")
        if not is_joined or not _calculates(chain.runs[place - 1], chain.runs[place]):
            return None
        return _caveat(stream, chain, place)

    for reason, group in groupby(numbers, key=caveat):
        if reason is None:
            continue
        places = list(group)
        start, end = chain.runs[places[0] - 1].start, chain.runs[places[-1]].end
        around = (*stream.tokens[max(0, start - _UNITS_WITHIN) : start], *stream.tokens[end : end + _UNITS_WITHIN])
        head, *terms = (
            with_its_edges(stream, chain.runs[place].start, chain.runs[place].end, numbers[place], is_first=not place)
            for place in (places[0] - 1, *places)
        )
        unclear = unclear_before(stream, start) or (unclear_after(stream, chain) if end == chain.end else "")
        if "dozen" in stream.source(start, end) or _STARTS_FIGURE.search(stream.before(start)):
            unclear = unclear or reason
        yield Statement(
            Form.SUM,
            head.at,
            stream.source(start, end),
            head=head,
            links=tuple(Link(chain.relations[place - 1], term) for place, term in zip(places, terms, strict=True)),
            caveat=reason,
            unclear=unclear,
            nearby_units=tuple(dict.fromkeys(token.value for token in around if token.kind is TokenKind.UNIT)),
        )


def _calculates(left: Run, right: Run) -> bool:
    """Two lone numbers are a sum only if one has a unit: `0 = 0` and `200 = 404` are none."""
    sides = [[token for token in run.core if not token.spells(*"+-()[]{}")] for run in (left, right)]
    if any(token.kind is TokenKind.STRING or token.spells("True", "False") for side in sides for token in side):
        return False
    if not all(any(token.kind is TokenKind.NUMBER for token in side) for side in sides):
        return False
    return any(sum(map(_is_step, side)) > 1 for side in sides) or all(map(_is_amount, sides))


def _is_step(token: Token) -> bool:
    return token.kind in (TokenKind.NUMBER, TokenKind.FUNCTION) or token.spells("√", "⌈", "⌊", "pi")


def _is_amount(tokens: list[Token]) -> bool:
    return tokens[-1].kind is TokenKind.UNIT or bool(re.search(r"\de", str(tokens[0].value)))


def caveat_before_sum(stream: TokenStream, start: int) -> str:
    """Also looks past words for an operator, as in `a 8 + b (2 × 4) = 16`."""
    is_bitwise = stream[start - 1].spells("|", "&") and (
        stream[start - 2].kind is TokenKind.NUMBER or stream[start - 2].spells(")")
    )
    if is_bitwise:
        return "it may be about bits"
    if stream[start].spells("(") and re.search(r"[A-Za-z_\d]$", stream.before(start)) and not stream.is_cut(start):
        return "its first bracket may hold a function's argument"
    if re.search(r"[\w\])] ?[-+*/]= ?$", stream.before(start)):
        return "its result may be that of the assignment before it"
    if _STARTS_FIGURE.search(stream.before(start)) and stream[start].kind is TokenKind.NUMBER:
        return "its first number may be the end of a figure"
    place = start - 1
    while place > max(0, start - _OPERATOR_WITHIN) and not stream.is_cut(place + 1) and not stream.cue(place):
        token = stream[place]
        follows_value = stream[place - 1].kind in (TokenKind.NUMBER, TokenKind.UNIT) or stream[place - 1].spells(")")
        if (token.spells("+", "*") and follows_value) or (token.text == "×" and token.spaced):
            return "it may be the end of a longer expression"
        if token.kind is TokenKind.RELATION or (token.spells("(") and stream.partners.get(place, 0) > start):
            break
        place = min(place, stream.partners.get(place, place)) - 1
    return caveat_before(stream, start)


def caveat_of_notation(stream: TokenStream, start: int, end: int) -> str:
    """Why the signs among these tokens may not be those of arithmetic."""
    text = stream.source(start, end)
    if _BITS.search(text) or re.match(r"0x\w{4,} ?=.*\d\.\d", text):
        return "it may be about bits"
    if _HAS_BASE.search(text):
        return "its numbers may be in another base"
    if _MIXED_NUMBER.search(text):
        return "a number before a fraction may be added to it"
    if re.search(r"\b0x\d", text) and re.search(r"\b[1-9]\d*x\d", text):
        return "its `0x` may be a product"
    has_cells = "&" in text or "\\\\" in text
    if "matrix}" in stream.text or (has_cells and "array}" in stream.text):
        return "its numbers may be those of a matrix"
    if stream.before(start).endswith("<") and stream[start].spells("-"):
        return "its `-` may be a part of an arrow"
    if _SETS_FACTOR.search(stream.before(start)):
        return "it may be the end of a longer expression"
    if _LISTS_SETTINGS.search(stream.before(start)[-2:] + text):
        return "it may join several settings"
    if _BY_PERCENT.match(text):
        return "its percentage may be one of the other terms"
    if re.match(r" : [\d(]", stream.after(end)) or re.search(r"[\d)] : $", stream.before(start)):
        return "it may be a part of a proportion"
    return ""


def _caveat(stream: TokenStream, chain: Chain, place: int) -> str:
    left, right = chain.runs[place - 1 : place + 1]
    texts = [stream.source(run.start, run.end) for run in (left, right)]
    if any(run.labels and not run.is_number for run in (left, right)):
        return "its numbers have labels, which may be units"
    if any(token.kind is TokenKind.WORD for token in left.core):
        return "a figure such as `8k` may be rounded"
    if reason := caveat_of_notation(stream, left.start, right.end):
        return reason
    if "/" in texts[0] and place > 1 and _AFTER_CEILING.search(stream.before(left.start)):
        return "the side before it is rounded up"
    if texts[1].endswith("%") and _CHANGE.match(stream.after(right.end)):
        return "its result may be a change, and not a share"
    if left.is_number and stream[left.start - 1].spells("-") and not stream.is_cut(left.start - 1):
        return "it may be the end of a longer expression"
    if left.is_number and _FOR_EACH.search(stream.source(left.start, right.start)) and "/" not in texts[1]:
        return "its result may be for a count that it does not give"
    if "=" in texts[0]:
        return "it holds another statement"
    if re.match(r"[\d.,]+ \(", texts[1]):
        return "the bracket after its result may be a remark"
    is_range = stream[left.end].spells("~") and (not stream[left.end].spaced or left.is_number)
    if _SHAPE.fullmatch(texts[1]) or lists_values(stream, left) or is_range:
        return "its numbers may be a shape or a range"
    if modifiers.PARTS.match(stream.after(right.end)):
        return "its result may count parts of another size"
    label = stream[right.end]
    if label.kind is TokenKind.WORD and not stream.is_cut(right.end) and words.SYMBOL.fullmatch(label.text):
        return f"`{label.text}` may be a unit or a factor"
    if words.ROUNDED_SOMEHOW.match(stream.after(right.end)):
        return "it is rounded in words"
    ends = (right.end, right.end + (label.kind is TokenKind.WORD and not stream.is_cut(right.end)))
    if any(it.match(stream.after(end)) for end in ends for it in (modifiers.REJECTION, modifiers.ADJUSTMENT)):
        return "the words after it deny or adjust it"
    return (caveat_before_sum(stream, left.start) if place == 1 else "") or caveat_after(stream, right, in_sum=True)
