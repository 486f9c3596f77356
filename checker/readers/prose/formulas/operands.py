"""Parse one side of a relation into an `Operand`, with each reading that the text allows and any unit named nearby."""

import re
import unicodedata
from fractions import Fraction
from functools import partial

from checker.notation.parser import other_reading, parse
from checker.notation.tokens import CLOSING, NotationError, Token, TokenKind
from checker.notation.units import NUMBER, parse_unit
from checker.readers.prose.formulas.runs import OPERATORS, Run
from checker.readers.prose.lexicon import words
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import MASK
from checker.readers.prose.scanning.names import NAMES
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Operand
from checker.terms.expr import Expr, Op, apply, measured
from checker.terms.unit import Unit

_MULTIPLES = {"k": 1, "K": 1, "M": 2, "G": 3, "B": 3, "T": 4}
_PUNCTUATION = frozenset(",;.:!?、。→—#\"'`$「」『』《》|&≫≪") | {"\\\\", "\\end", "//"}
_UP_BEFORE = regex(rf"(?i)(?:{words.ROUNDED_UP})[后得]?[,，:：]\s*[^=,，;；。]{{1,30}}=\s*$")
_UP_AFTER = regex(rf"(?i)\s*[(（](?:{words.ROUNDED_UP})[)）]")
_UNIT_BEFORE = regex(r"(?:\bIn |以 ?)([\w/]+?)(?: ?为单位)?[,，]\s*[^=,，;；。]{1,30}=\s*$")
_UNIT_AFTER = regex(r"[\s,，]*(?:(?:measured |expressed )?in |单位[为是:：]? ?)([\w/]+)\s*(?:[.,;。，；]|$)")


class Unreadable(Exception):
    """The text is no formula. The message says why."""


def read_term(stream: TokenStream, run: Run) -> Operand:
    if not run.tokens:
        raise Unreadable("no formula follows the sign")
    readings, errors = [], []
    for tokens in _token_readings(run):
        try:
            readings += _parsed(stream, tokens)
        except NotationError as error:
            errors.append(error.message)
    if not readings:
        raise Unreadable(errors[0])
    readings = [reading if run.is_label else _as_continued(stream, run, reading) for reading in readings]
    label = stream[run.end].text if stream[run.end].kind is TokenKind.WORD and not stream.is_cut(run.end) else ""
    unit = run.unit or _unit_in_words(stream, run)
    return Operand(stream.source(run.start, run.end), stream.extent(run.start, run.end), tuple(readings), unit, label)


def _unit_in_words(stream: TokenStream, run: Run) -> Unit | None:
    """The unit that the sentence names, as in "x = …, in KiB" and "In bits, x = …"."""
    found = _UNIT_AFTER.match(stream.after(run.end)) or _UNIT_BEFORE.search(stream.before(run.start))
    return parse_unit(found[1]) if found and run.tokens[-1].kind is not TokenKind.UNIT else None


def _parsed(stream: TokenStream, tokens: list[Token]) -> list[Expr]:
    """Parse the tokens. A unit at the end may apply to the whole formula, as in `size / 2^20 MiB`."""
    read = partial(parse, vocabulary=stream.names.vocabulary, locate=stream.locate)
    *formula, last = tokens
    if last.kind is not TokenKind.UNIT or not stream.names.named_in(formula) or formula[-1].spells(*OPERATORS):
        return [read(tokens)]
    value = read(formula)
    # A name directly under a unit would look like one that is declared with it.
    whole = measured(value * 1 if value.op is Op.REF else value, last.value)
    if formula[-1].kind in NAMES:
        return [whole]
    is_factor = len(formula) > 1 and any(token.spells("*", "/") for token in formula[-4:-1])
    return [read(tokens), whole] if is_factor or formula[-1].kind is not TokenKind.NUMBER else [read(tokens)]


def _token_readings(run: Run) -> list[list[Token]]:
    """The ways to read a run's tokens, the likeliest first."""
    core, whole = _with_final_unit(run.core), _with_final_unit(run.tokens)
    is_counted = (len(core) <= 2 and core[0].kind is TokenKind.NUMBER) or whole[-1].spells(")")
    readings = ([core, whole] if is_counted else [whole, core]) if run.labels else [whole]
    # A name that is also one of the design's strings is no string in a calculation.
    rivals = [token._replace(rival=()) if token.kind is TokenKind.NAME else token for token in core]
    others = (other_reading(rivals), _scaled(core, 1000), _scaled(core, 1024), _with_fractions(core))
    # In `7B × 2B`, the first is billions and the last is bytes.
    in_bytes = _scaled(core[:-1], 1000) if core[-1].text == "B" else None
    return [*readings, *filter(None, others), *([[*in_bytes, core[-1]]] if in_bytes else [])]


def _with_fractions(tokens: list[Token]) -> list[Token] | None:
    """Read `1/8 MB/s` as an eighth of the unit. None if there is no such fraction."""
    grouped = list(tokens)
    for place in reversed(range(len(tokens) - 3)):
        above, sign, below, unit = tokens[place : place + 4]
        is_fraction = above.kind is below.kind is TokenKind.NUMBER and sign.spells("/") and unit.kind is TokenKind.UNIT
        if is_fraction and not (place and tokens[place - 1].spells("/", "**")):
            grouped[place : place + 3] = [sign._replace(value="("), above, sign, below, sign._replace(value=")")]
    return grouped if len(grouped) > len(tokens) else None


def _with_final_unit(tokens: list[Token]) -> list[Token]:
    """The lexer takes the `B` of `2B=16` for a name. At the end of a formula it may as well be bytes."""
    last = tokens[-1]
    follows_number = (
        len(tokens) > 1 and tokens[-2].kind is TokenKind.NUMBER and not (tokens[-3:-2] and tokens[-3].spells("**"))
    )
    unit = parse_unit(last.text) if last.kind is TokenKind.NAME and last.text == "B" and follows_number else None
    return (
        [*tokens[:-1], last._replace(kind=TokenKind.UNIT, value=unit, rival=(last._replace(rival=()),))]
        if unit
        else tokens
    )


def _scaled(tokens: list[Token], base: int) -> list[Token] | None:
    """Read `3.5M` and `8k` as multiples. None if there are no such numbers."""
    scaled = list(tokens)
    for place, token in enumerate(tokens[1:], 1):
        is_suffix = token.kind in (TokenKind.WORD, TokenKind.UNIT) and token.text in _MULTIPLES and not token.spaced
        if is_suffix and tokens[place - 1].kind is TokenKind.NUMBER and (token.text != "B" or base == 1000):
            unit = Unit(token.text, Fraction(base ** _MULTIPLES[token.text]), NUMBER)
            scaled[place] = token._replace(kind=TokenKind.UNIT, value=unit)
    return scaled if scaled != tokens else None


def _as_continued(stream: TokenStream, run: Run, value: Expr) -> Expr:
    """Apply a rounding that the next words state. Raises `Unreadable` if they continue the formula in another way."""
    after = stream.after(run.end)
    if not run.is_number and (rounded := words.ROUNDED.match(after)):
        return apply(
            Op.CEIL if (rounded["way"] or rounded["向"]).lower() in ("up", "上") else Op.FLOOR, value, at=value.at
        )
    # Beside `(n + d - 1) / d`, these words only say what the formula does.
    is_quotient = value.op is Op.DIV and value.args[0].op not in (Op.ADD, Op.SUB) and stream.names.named_in(run.core)
    if is_quotient and (_UP_AFTER.match(after) or _UP_BEFORE.search(stream.before(run.start))):
        value = apply(Op.CEIL, value, at=value.at)
    if (not run.is_number and words.ROUNDED_SOMEHOW.match(after)) or not _ends_cleanly(stream, run):
        rest = " ".join(after.replace(MASK, "…").partition("\n")[0].split()[:4])
        raise Unreadable(f"it goes on with `{rest}`")
    return value


def _ends_cleanly(stream: TokenStream, run: Run) -> bool:
    place = run.end
    token, word = stream[place], stream.word(place)
    if token.kind is TokenKind.WORD and not token.text.startswith("\\"):
        takes_operand = word in words.OPERATOR_WORDS and (
            token.text.isascii() or stream[place + 1].kind is not TokenKind.WORD
        )
        is_multiple = run.is_number and word in ("x", "times") and stream[place + 1].kind is not TokenKind.NAME
        return (
            is_multiple
            or (run.is_number and run.core[-1].kind is TokenKind.UNIT)
            or not (takes_operand or (words.GOES_ON.match(word) and not run.is_number))
        )
    if stream.is_cut(place):
        return True
    if token.spells(*CLOSING):
        return place in stream.partners or not (stream.span(place) or stream.is_fenced)
    if token.spells("<<", ">>") or word in ("\\gg", "\\ll"):
        return stream[place + 1].kind in (TokenKind.NUMBER, *NAMES)
    if token.spells(*OPERATORS) and word != "//":
        is_dash = word == "-" and token.spaced and not stream.span(place) and not stream.is_cut(place + 1)
        return is_dash or (word == "*" and not token.spaced) or (word == "/" and stream[place + 2].spells("="))
    if token.kind is TokenKind.NUMBER:
        return token.apart
    if word == "!" and not token.spaced and (stream.span(place) or stream[place + 1].spells(*OPERATORS)):
        return False
    if word in (".", "!", ":") and not token.spaced and not stream[place + 1].spaced and not stream.is_cut(place + 1):
        return not stream[place + 1].text.isascii()
    if token.kind is not TokenKind.OTHER and not token.text.startswith("\\"):
        return not token.spells("|") or token.spaced
    is_pictogram = unicodedata.category(token.text[0]) == "So" or re.fullmatch("[←↔⇐]", word)
    return word in _PUNCTUATION or bool(is_pictogram) or (word == MASK and token.spaced)
