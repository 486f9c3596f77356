"""Parses operands: numbers, names, brackets, calls, and LaTeX's fractions, roots, sums and cases."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from checker.notation.cursor import CasesRow, Cursor
from checker.notation.functions import CallError, arity, call, needs_no_brackets
from checker.notation.numerals import MAX_DIGITS, value_of
from checker.notation.tokens import CLOSING, OPENING, Token, TokenKind
from checker.terms.evaluate import Evaluator
from checker.terms.expr import PI, Expr, Op, any_of, apply, guard, index, literal, measured, ref
from checker.terms.values import MAX_NUMBER_BITS, NoValue, Undecidable
from checker.terms.walk import postorder

if TYPE_CHECKING:
    from checker.notation.grammar import Grammar

_CLOSER = dict(zip(OPENING, CLOSING, strict=True)) | {"|": "|"}
_FENCES = {"⌈": Op.CEIL, "⌊": Op.FLOOR, "|": Op.ABS}
_CONSTANTS = {"True": literal(True), "False": literal(False), "pi": PI}
_BEFORE_CONDITION = ("if", "when", "for", "若", "当", "如果")
_OTHERWISE = ("otherwise", "else", "否则", "其他", "其它", "其余", "其他情况", "其它情况")


def is_numeric(expr: Expr) -> bool:
    """Whether it is made of numbers alone."""
    return not any(node.op is Op.REF or node.op is Op.INDEX for node in postorder(expr))


def power_of(base: Expr, exponent: Expr, cursor: Cursor, sign: Token) -> Expr:
    power = apply(Op.POW, base, exponent, at=cursor.at(sign))
    if is_numeric(exponent):
        try:
            # A name counts as 2, the least base that grows.
            Evaluator({})(power if is_numeric(base) else apply(Op.POW, 2, exponent))
        except Undecidable as error:
            if "large" in str(error):
                raise cursor.error(f"the power is larger than the limit of 2^{MAX_NUMBER_BITS}", sign) from None
        except NoValue:
            pass
    return power


def choice_of(rows: Sequence[CasesRow]) -> Expr:
    """The value of the first row that applies. With no "otherwise", there is none where no row does."""
    tested = [(test, value) for test, value in rows if test is not None]
    rest = [value for test, value in rows if test is None]
    value = rest[0] if rest else tested[-1][1]
    for test, then in reversed(tested if rest else tested[:-1]):
        value = apply(Op.ITE, test, then, value, at=test.at)
    return value if rest else guard(value, any_of(*(test for test, _ in tested)))


def operand(grammar: Grammar) -> Expr:
    cursor = grammar.cursor
    token = cursor.peek()
    if token.text in grammar.indices and token.kind is not TokenKind.STRING:
        return index(cursor.take().text)
    read = _BY_SIGN.get(token.value) if token.kind in (TokenKind.SIGN, TokenKind.KEYWORD) else _BY_KIND.get(token.kind)
    if read is None:
        raise cursor.unexpected("a value")
    return read(grammar, cursor.take())


def _number(grammar: Grammar, token: Token) -> Expr:
    value = value_of(token.value)
    if value is None:
        raise grammar.cursor.error(f"the number has more digits than the limit of {MAX_DIGITS}", token)
    return literal(value, grammar.cursor.at(token), token.value)


def _word(grammar: Grammar, token: Token) -> Expr:
    following = grammar.cursor.peek()
    if following.spells("(") and not following.spaced and not (grammar.keep_unknown and len(token.text) == 1):
        raise grammar.cursor.unknown(token, "function")
    if token.text in grammar.vocabulary.functions:
        raise grammar.cursor.error(f"`{token.text}` is a function; put its arguments in brackets", token)
    if not grammar.keep_unknown:
        raise grammar.cursor.unknown(token)
    return ref(token.value, grammar.cursor.at(token))


def _bracketed(grammar: Grammar, opening: Token) -> Expr:
    cursor = grammar.cursor
    with cursor.nested(bracket=True):
        inside = grammar.expression()
        cursor.close(opening, _CLOSER[opening.value])
    return apply(_FENCES[opening.value], inside, at=cursor.at(opening)) if opening.value in _FENCES else inside


def _call(grammar: Grammar, name: Token) -> Expr:
    cursor = grammar.cursor
    opening = cursor.accept("(", "[", "{")
    if opening is None:
        if not needs_no_brackets(name.value):
            raise cursor.unexpected("`(`")
        with cursor.nested():
            args = [grammar.power()]
    else:
        if name.value == "sum" and "sum" not in grammar.vocabulary.functions:
            args = _sum_arguments(grammar, name)
        elif cursor.peek().spells(")"):
            args = []
        elif arity(name.value, grammar.vocabulary)[0] > 1 and _is_whole_list(cursor):
            inner = cursor.take()
            args = grammar.items()
            cursor.close(inner, _CLOSER[inner.value])
        else:
            args = grammar.items()
        cursor.close(opening, _CLOSER[opening.value])
    try:
        value = call(name.value, args, grammar.vocabulary, cursor.at(name))
    except CallError as error:
        raise cursor.error(str(error), name) from None
    return power_of(value.args[0], value.args[1], cursor, name) if value.op is Op.POW else value


def _after_first_comma(cursor: Cursor, depth: int = 0) -> Token | None:
    """What follows the first comma that is this deep in the brackets ahead."""
    tokens = (token for token in cursor.remaining() if token.kind is not TokenKind.NEWLINE)
    level = 0
    for token in tokens:
        level += token.spells(*OPENING) - token.spells(*CLOSING)
        if level < depth:
            break
        if level == depth and token.spells(","):
            return next(tokens, None)
    return None


def _is_whole_list(cursor: Cursor) -> bool:
    """Whether a call's only argument is a list, as in `max([a, b])`."""
    return cursor.peek().spells("[", "(", "{") and _after_first_comma(cursor, depth=1) is not None


def _is_index(token: Token | None) -> bool:
    return token is not None and token.kind not in (TokenKind.STRING, TokenKind.KEYWORD) and token.text.isidentifier()


def _sum_arguments(grammar: Grammar, name: Token) -> list[Expr]:
    cursor = grammar.cursor
    counter = _after_first_comma(cursor)
    if counter is None or not _is_index(counter):
        raise cursor.error("write a sum as `sum(term, i, first, last)`", name)
    with cursor.nested(bracket=True):
        term = _over(grammar, counter, grammar.expression)
        cursor.close(name, ",")
        cursor.take()
        cursor.close(name, ",")
        return [term, index(counter.text), *grammar.items()]


def _over(grammar: Grammar, counter: Token, read: Callable[[], Expr]) -> Expr:
    grammar.indices.append(counter.text)
    try:
        return read()
    finally:
        grammar.indices.pop()


def _series(grammar: Grammar, sign: Token) -> Expr:
    cursor = grammar.cursor
    opening, counter = cursor.accept("{"), cursor.take()
    if not (opening and _is_index(counter) and cursor.accept("=")):
        raise cursor.error("write a sum's limits as `\\sum_{i=first}^{last}`", sign)
    with cursor.nested(bracket=True):
        first = grammar.arithmetic()
        cursor.close(opening, "}")
        cursor.close(sign, "**")
        last = operand(grammar)
    with cursor.nested():
        term = _over(grammar, counter, grammar.term)
    return apply(Op.SUM, term, index(counter.text), first, last, at=cursor.at(sign))


def _fraction(grammar: Grammar, sign: Token) -> Expr:
    with grammar.cursor.nested():
        return apply(Op.DIV, operand(grammar), operand(grammar), at=grammar.cursor.at(sign))


def _root(grammar: Grammar, sign: Token) -> Expr:
    with grammar.cursor.nested():
        degree = operand(grammar) if grammar.cursor.peek().spells("[") else None
        value = operand(grammar)
    at = grammar.cursor.at(sign)
    return apply(Op.POW, value, apply(Op.DIV, 1, degree, at=at), at=at) if degree else apply(Op.SQRT, value, at=at)


def _cases(grammar: Grammar, opening: Token) -> Expr:
    cursor = grammar.cursor
    rows: list[CasesRow] = []
    with cursor.nested(bracket=True):
        while not rows or (cursor.accept("\\\\") and not cursor.peek().spells("\\end")):
            rows.append(_row(grammar))
        cursor.close(opening, "\\end")
    if sum(test is None for test, _ in rows) > 1:
        raise cursor.error("two rows of `cases` say otherwise", opening)
    value = choice_of(rows)
    cursor.rows[value] = tuple(rows)
    return value


def _row(grammar: Grammar) -> CasesRow:
    cursor = grammar.cursor
    _skip(cursor, "&")
    value = grammar.arithmetic()
    _skip(cursor, ",", "&", ":", ";", "$")
    test = None
    if not _skip(cursor, *_OTHERWISE):
        _skip(cursor, *_BEFORE_CONDITION, "&", "$")
        test = grammar.condition()
        while cursor.peek().spells(",") and not cursor.peek(1).spells("\\\\", "\\end"):
            cursor.take()
            test = apply(Op.AND, test, grammar.condition(), at=test.at)
    _skip(cursor, "$", "时", ",", ".", ";", "。")
    return test, value


def _skip(cursor: Cursor, *texts: str) -> bool:
    before = cursor.consumed
    while cursor.peek().text.lower() in texts:
        cursor.take()
    return cursor.consumed > before


_Reader = Callable[["Grammar", Token], Expr]
_BY_KIND: dict[TokenKind, _Reader] = {
    TokenKind.NUMBER: _number,
    TokenKind.NAME: lambda grammar, token: grammar.vocabulary.reference(token.value, grammar.cursor.at(token)),
    TokenKind.STRING: lambda grammar, token: literal(token.value, grammar.cursor.at(token)),
    TokenKind.UNIT: lambda grammar, token: measured(literal(1, grammar.cursor.at(token)), token.value),
    TokenKind.WORD: _word,
    TokenKind.FUNCTION: _call,
}
_BY_SIGN: dict[str, _Reader] = {
    **dict.fromkeys(_CLOSER, _bracketed),
    **dict.fromkeys(_CONSTANTS, lambda grammar, token: _CONSTANTS[token.value]),
    "\\frac": _fraction,
    "√": _root,
    "∑": _series,
    "\\cases": _cases,
}
