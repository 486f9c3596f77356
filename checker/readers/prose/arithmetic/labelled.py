"""State the sums that have words among their numbers, such as `3 days × 2,000 requests/hour = 144,000 requests`.

The words may only say what is counted, or they may be units. So each side gets several readings: with `k` as 1000 and
as 1024, with `B` as bytes and as a billion, and with days and hours as mere labels and as spans of time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from checker.notation.parser import parse
from checker.notation.tokens import NotationError, Token, TokenKind
from checker.notation.units import BYTES, NUMBER, SECONDS, times
from checker.readers.prose.arithmetic.amounts import Amount, SumSide, side_at
from checker.readers.prose.arithmetic.labels import MULTIPLES, are_alike, is_rate, seconds_in, stem
from checker.readers.prose.formulas.chains import Chain
from checker.readers.prose.formulas.runs import OPERATORS, Run
from checker.readers.prose.lexicon import modifiers, words
from checker.readers.prose.lexicon.functions import FUNCTIONS
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import MASK
from checker.readers.prose.scanning.stream import BRACKETS, TokenStream
from checker.readers.prose.statement import Form, Link, Operand, Statement
from checker.readers.prose.statements.sums import caveat_before_sum, caveat_of_notation
from checker.readers.prose.wording.caveats import lists_values
from checker.readers.prose.wording.qualifiers import unclear_after, unclear_before
from checker.readers.prose.wording.sum_edges import with_its_edges
from checker.terms.expr import Expr
from checker.terms.unit import Unit

_TIME_FACTORS = frozenset({"24", "60", "1440", "3600", "86400"})
_PREFIXED = regex(r"(?i:kilo|mega|giga|tera|milli(?!on)|micro(?!-?batch)|nano)|[兆吉毫微]")
_SHORT_UNIT = regex(r"[cdkmn]m|[km]g|[kmMG]Wh?|[kmnp]J|m[AV]h?|[mM][Ll]")
_RANGE = regex(r"\d[kKMB%]?[-–]\d")


class _Reading(NamedTuple):
    """`time` is "labels", "spans", or "counts" if even the unit of `24 h` is only a label."""

    base: int
    in_billions: bool
    time: str


def labelled_sums(stream: TokenStream) -> Iterator[Statement]:
    place = 0
    while place < len(stream):
        first = side_at(stream, place, may_start_with_name=stream[place + 1].spells("("))
        if first is None:
            place += 1
            continue
        sides, relations = [first], []
        while (found := _relation_at(stream, sides[-1].end)) and (
            side := side_at(stream, found[1], may_start_with_name=False)
        ):
            relations.append("≈" if sides[-1].is_rough else found[0])
            sides.append(side)
        yield from _statements(stream, sides, relations)
        last = sides[-1]
        # A word after the last number may be the name of the next sum's first.
        is_name = stream[last.end].spells("(") and stream[last.end - 1].kind is TokenKind.WORD
        place = max(place + 1, last.end - is_name)


def _relation_at(stream: TokenStream, start: int) -> tuple[str, int] | None:
    """`=` or `≈`, and the place after it. `= ~`, `~=` and "= about" are all `≈`."""
    signs = []
    for token in stream.tokens[start : start + 2]:
        sign = token.value if token.spells("=", "≈", "~") else words.RELATIONS.get(token.text)
        if sign not in ("=", "≈", "~"):
            break
        signs.append(sign)
    return ("=" if set(signs) == {"="} else "≈", start + len(signs)) if set(signs) - {"~"} else None


def _statements(stream: TokenStream, sides: list[SumSide], relations: list[str]) -> Iterator[Statement]:
    """One for each stretch of links that calculate."""
    start = 0
    for end in range(len(sides)):
        if end + 1 == len(sides) or not _calculates(sides[end], sides[end + 1], is_first=end == start):
            chosen = sides[start : end + 1]
            has_words = any(it.words or it.token.wordy for side in chosen for it in side.amounts)
            if len(chosen) > 1 and (has_words or any(side.is_rough for side in chosen[:-1])):
                yield from _statement(stream, chosen, relations[start:end], is_first=start == 0)
            start = end + 1


def _calculates(left: SumSide, right: SumSide, *, is_first: bool) -> bool:
    """`1 node = 8 GPUs × 2` only says what a node is, but `16 GPUs = 8 GPUs × 2` is a sum."""
    if left.calculates or not right.calculates:
        return left.calculates
    own = left.amounts[0]
    is_alike = any(are_alike(own.label, it.label) or _have_like_units(own, it) for it in right.amounts)
    return not is_first or (is_alike and own.token.value != "1")


def _have_like_units(one: Amount, other: Amount) -> bool:
    return bool(one.unit and other.unit and one.unit.dimension == other.unit.dimension)


def _statement(
    stream: TokenStream, sides: list[SumSide], relations: list[str], *, is_first: bool
) -> Iterator[Statement]:
    if any(_is_algebra(*pair) for pair in pairwise(sides)):
        return
    try:
        operands = [_operand(stream, side, is_last=side is sides[-1]) for side in sides]
    except NotationError:
        return
    start, last = sides[0].start, sides[-1]
    head, *terms = (
        with_its_edges(stream, side.start, side.end, operand, is_first=is_first and side is sides[0])
        for side, operand in zip(sides, operands, strict=True)
    )
    result = Run(last.start, last.amounts[-1].figure_end, stream.tokens[last.start : last.amounts[-1].figure_end])
    is_plain = not last.amounts[-1].words or last.calculates
    amounts = [it for side in sides[:-1] for it in side.amounts]
    function = next(filter(None, (_function_in(stream, side) for side in sides)), "")
    yield Statement(
        Form.SUM,
        head.at,
        stream.source(start, _end_of(stream, last)),
        head=head,
        links=tuple(map(Link, relations, terms)),
        caveat=(_caveat_at_start(stream, start) if is_first else "")
        or _caveat_after(stream, last, result)
        or caveat_of_notation(stream, start, last.end)
        or f"`{function}` may be a function" * bool(function)
        or next(filter(None, (_caveat_within(stream, *pair) for pair in pairwise(sides))), ""),
        unclear=function
        or unclear_before(stream, start)
        or (unclear_after(stream, Chain([result], [])) if is_plain else _cancelled_label(sides[-2], last)),
        labels=(*(word for it in amounts for word in it.words), *_open_rates(amounts, last)) or ("",),
    )


def _function_in(stream: TokenStream, side: SumSide) -> str:
    """The `tanh` of `2 × tanh(3)`. Such a word labels only a size, or all counts, as in `rows(8) × cols(4)`."""
    amounts = [it for it in side.amounts if it.token.kind is TokenKind.NUMBER]
    names, written = [it.name for it in amounts], stream.source(side.start, side.end)
    are_labels = all(names) and len(names) > 1 and FUNCTIONS.isdisjoint(map(str.lower, names))
    are_counts = are_labels and not any("." in it.token.value for it in amounts)
    for amount in (it for it in amounts if it.name and re.search(rf"{re.escape(it.name)} ?[(（]", written)):
        is_applied = f"{amount.name}(" in written and amount.name.isascii()
        is_size = amount.unit or amount.multiple or amount.label or amount.token.value.endswith("%")
        if names.count(amount.name) > 1 or (is_applied and not (is_size or are_counts)):
            return amount.name
    return ""


def _open_rates(amounts: list[Amount], result: SumSide) -> list[str]:
    """Each "/row" whose rows the sum neither counts nor keeps in its result."""
    counted = [word for it in (*amounts, *result.amounts) for word in (it.label, it.name) if word]
    counted += [word for it in result.amounts for word in it.per]
    rates = (word for it in amounts for word in it.per if not seconds_in(word))
    return [f"/{word}" for word in rates if not any(are_alike(word, it) for it in counted)]


def _cancelled_label(left: SumSide, result: SumSide) -> str:
    """The "token" of `4 KB/token × 8 tokens = 32 KB/token`, which the calculation has cancelled."""
    kept = [word for it in result.amounts for word in (it.label, *it.per)]
    for word in (word for it in left.amounts for word in it.per if left.operators == {"*"} and not seconds_in(word)):
        counts = sum(are_alike(word, it.label) for it in left.amounts)
        if counts == 1 and any(stem(word) == stem(it) for it in kept):
            return word
    return ""


def _is_algebra(left: SumSide, right: SumSide) -> bool:
    """Whether an `x` may be an unknown, as in `1 + 2x = 3`."""
    has_x, gives_x = (any(it.is_factor for it in side.amounts) for side in (left, right))
    return (has_x or gives_x) and (not left.operators & {"*", "/"} or (has_x and bool(left.operators & {"+", "-"})))


def _end_of(stream: TokenStream, side: SumSide) -> int:
    """A result's first word is kept with it. The rest may be the sentence going on."""
    last = side.amounts[-1]
    if side.calculates or last.per:
        return side.end
    is_short = stream[last.figure_end].text.isascii() or len(stream[last.figure_end].text) <= 3
    return last.figure_end + bool(last.label and not (last.unit or last.is_factor) and is_short)


def _operand(stream: TokenStream, side: SumSide, *, is_last: bool) -> Operand:
    amounts = side.amounts
    has_time_factor = side.calculates and any(it.token.value in _TIME_FACTORS for it in amounts)
    spans = {seconds_in(it.label or (it.unit.spelling if it.unit else "")) for it in amounts}
    adds_spans = side.operators <= {"+", "-"} and len(spans) > 1 and None not in spans  # `2 weeks + 3 days`
    times_ = ["spans"] if adds_spans else ["labels", "spans", *["counts"] * has_time_factor]
    ways = product((1000, 1024), (False, True), times_)
    # `7B` is bytes only if nothing else in the sum is.
    counts_first = any(it.multiple == "B" and (it.label or "." in it.token.value) for it in amounts) or any(
        it.unit and it.unit.spelling.lower().startswith("byte") for it in amounts
    )
    readings = (_Reading(base, in_billions != counts_first, time) for base, in_billions, time in ways)
    spellings = dict.fromkeys(tuple(_tokens(side, reading)) for reading in readings)
    exprs: list[Expr] = [parse(it, stream.names.vocabulary, locate=stream.locate) for it in spellings]
    end = _end_of(stream, side) if is_last else side.end
    label = "" if side.calculates else "x" if amounts[0].is_factor else amounts[0].label
    return Operand(stream.source(side.start, end), stream.extent(side.start, end), tuple(exprs), label=label)


def _tokens(side: SumSide, reading: _Reading) -> Iterator[Token]:
    # `7B × 2B` is never a square of billions: the last is the bytes of each.
    sizes = [it for it in side.amounts if it.multiple == "B"][1:][-1:] if side.operators == {"*"} else []
    for part in side.parts:
        if isinstance(part, Token):
            yield part
            continue
        yield part.token
        if unit := _unit_of(part, reading._replace(in_billions=False) if part in sizes else reading):
            yield part.token._replace(kind=TokenKind.UNIT, value=unit, text=unit.spelling, rival=())


def _unit_of(amount: Amount, reading: _Reading) -> Unit | None:
    """All that scales the amount, as one unit."""
    factors: list[Unit] = []
    if amount.multiple == "B" and not (reading.in_billions or amount.unit):
        factors.append(Unit("B", Fraction(1), BYTES))
    elif amount.multiple:
        power, is_letter = MULTIPLES[amount.multiple], amount.multiple in "kKMGT"
        factors.append(
            Unit(amount.multiple, Fraction(reading.base ** (power // 3) if is_letter else 10**power), NUMBER)
        )
    unit = amount.unit
    if unit and not (reading.time == "counts" and unit.dimension == SECONDS and unit.scale >= 1):
        factors.append(unit)
    if reading.time == "spans":
        if not unit and (span := seconds_in(amount.label.partition(" ")[0])):
            factors.append(Unit(amount.label, Fraction(span), SECONDS))
        for word in (*amount.per, *"s" * is_rate(amount.label)):
            if span := seconds_in(word):
                factors.append(Unit(f"/{word}", Fraction(1, span), times(NUMBER, SECONDS, -1)))
    while len(factors) > 1:
        one, other, *rest = factors
        spelling = f"{one.spelling} {other.spelling}".replace(" /", "/")
        factors = [Unit(spelling, one.scale * other.scale, times(one.dimension, other.dimension)), *rest]
    return factors[0] if factors else None


def _caveat_at_start(stream: TokenStream, start: int) -> str:
    """In `5 Tier 1 regions × 80`, the 1 is a part of a label."""
    if stream[start].spells("~") and stream[start - 1].kind in (TokenKind.NUMBER, TokenKind.UNIT):
        return "its numbers may be a shape or a range"
    if re.search(r"\d [A-Z][A-Za-z]+ $|[A-Za-z]-$", stream.before(start)):
        return "its first number may be a part of a name"
    return caveat_before_sum(stream, start)


def _caveat_after(stream: TokenStream, last: SumSide, result: Run) -> str:
    amount, following = last.amounts[-1], stream[last.end]
    ends = dict.fromkeys((amount.figure_end, last.end))
    if any(it.match(stream.after(end)) for end in ends for it in (modifiers.REJECTION, modifiers.ADJUSTMENT)):
        return "the words after it deny or adjust it"
    if any(words.ROUNDED_SOMEHOW.match(stream.after(end)) for end in ends):
        return "it is rounded in words"
    is_bound = any(stream.cue(end) is words.Cue.BOUND or stream[end].spells("~") for end in ends)
    if is_bound or lists_values(stream, result):
        return "it gives a range or a list of values"
    if not amount.is_factor and words.COMPARATIVE.match(amount.label.partition(" ")[0]):
        return f"`{amount.label}` may change what the number means"
    if _PREFIXED.match(amount.label):
        return f"`{amount.label}` may be a unit"
    if modifiers.PARTS.match(stream.after(amount.figure_end)):
        return "its result may count parts of another size"
    if stream.is_cut(last.end) and not last.operators & {"-", "/"}:
        return ""
    is_dash = following.spells("-") and following.spaced
    is_joined = not following.spaced and (following.spells(*BRACKETS) and stream.text[following.start] != "（")
    is_bare = last.end == amount.figure_end and not (amount.unit or amount.is_factor)
    is_symbol = is_bare and (words.SYMBOL.fullmatch(following.text) or words.SCALE_WORD.match(following.text))
    is_letter = following.kind is TokenKind.WORD and following.text.isascii() and not following.spaced
    goes_on = (following.spells(*OPERATORS) and not is_dash) or (following.kind is TokenKind.NUMBER and is_bare)
    if last.operators & {"-", "/"} or goes_on or is_joined or is_symbol or is_letter or following.text == MASK:
        return "its right side may go on"
    return ""


def _caveat_within(stream: TokenStream, left: SumSide, right: SumSide) -> str:
    if _RANGE.search(stream.source(left.start, left.end)) and "(" not in stream.source(left.start, left.end):
        return "its numbers may be a shape or a range"
    if re.fullmatch(r"\d+/\d+ [a-z]+", stream.source(left.start, left.end)) and right.amounts[-1].label:
        return "its numbers may be a shape or a range"
    end = left.amounts[-1]
    is_key = re.search(r"[a-z][A-Z]|[^ -~] ?[A-Za-z]", end.label) or (end.label and end.token.spells("]"))
    follows_key = end.label and end.label.isascii() and re.search(r"\w=$", stream.before(left.start))
    if (is_key or follows_key) and not stream[left.end].spaced:
        return f"it may set `{stream[left.end - 1].text}`"
    amounts = [it for it in left.amounts if it.token.kind is TokenKind.NUMBER]
    labels = [word for it in (*left.amounts, *right.amounts) for word in (it.label, it.name) if word]
    shared = [word for it in right.amounts for word in it.per]
    for word in (word for it in left.amounts for word in it.per):
        is_plain = seconds_in(word) or re.fullmatch(r"[a-z ]{3,}|[CGNT]PU|[^ -~]{1,3}(?<![数度小量])", word)
        if not is_plain and not any(are_alike(word, it) for it in (*labels, *shared)):
            return f"`{word}` may be a divisor"
    names = [it.name for it in amounts if it.name]
    is_product = left.operators == {"*"} and len(set(names)) == len(names)
    if not is_product and any(it.name and not (it.unit or it.multiple) for it in amounts):
        return "a number after a word may be a part of its name"
    return _unlike_terms(left, right.amounts[-1])


def _unlike_terms(left: SumSide, result: Amount) -> str:
    """Why the terms that are added may not all count the same thing."""
    terms: list[list[Amount]] = [[]]
    depth, first_sign = 0, ""
    for part in left.parts:
        if isinstance(part, Amount):
            terms[-1].append(part)
            depth -= part.token.kind is not TokenKind.NUMBER
        elif part.spells("+", "-") and not depth:
            terms.append([])
            first_sign = first_sign or part.value
        else:
            depth += part.spells(*BRACKETS)
    if len(terms) == 1:
        return ""
    opener = terms[0][-1]
    is_title = opener.label and not opener.unit and not are_alike(opener.label, result.label)
    if first_sign == "-" and is_title and (len(terms) > 2 or len(terms[1]) > 1):
        return "its `-` may be a dash"
    if len({it.label for term in terms for it in term if _SHORT_UNIT.fullmatch(it.label)}) > 1:
        return "its labels may be units"
    has_unit = [any(it.unit or it.multiple for it in term) for term in terms]
    if any(has_unit) and not all(has_unit):
        return "only some of its terms have a unit"
    if any(len(term) == 1 and term[0].token.value.endswith("%") for term in terms[1:]):
        return "" if terms[0][0].token.value.endswith("%") else "its percentage may be one of the other terms"
    return ""
