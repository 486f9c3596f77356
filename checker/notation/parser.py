"""The one formula grammar, for rule files and documents.

    vocabulary = Vocabulary(design.names, design.functions, words=string_values)   # notation.vocabulary
    nearby = vocabulary.local({"bytes": "gm_bytes"}, helpers=["k_eff"])            # cheap; a helper is a REF to itself
    tokens = tokenize(text, nearby)                                                # notation.lexer; never fails
    expr = parse(tokens[3:9], nearby, locate=Locator(text, Location(path, line)))

ASCII, Unicode and LaTeX are read alike and may be mixed; `$`, backticks and `#` are `OTHER` tokens. Trees are as
written: a name is a `REF`, inside `MEASURED` if it has a unit; a number is a `LITERAL` with its `spelling`
(`numerals.last_place` gives its precision), inside `MEASURED` if a unit follows it. Calls of the rule file's functions
are expanded. `=` compares, as `==` does; `≈` and `~` belong to no formula. Line ends count as spaces.
"""

from collections.abc import Sequence
from typing import NamedTuple

from checker.notation.cursor import CasesRow, Cursor
from checker.notation.grammar import Grammar
from checker.notation.lexer import tokenize
from checker.notation.locator import Locator
from checker.notation.tokens import NotationError, Token
from checker.notation.vocabulary import Vocabulary
from checker.terms.expr import Expr
from checker.terms.location import Location

MAX_RETREATS = 32


class Parsed(NamedTuple):
    """`end` is the index of the first token left over.

    `error` is set if the formula went on with something unreadable, as in `a + (b`, and so `expr` is only its start.
    `rows` holds each `(condition, value)` if the whole of it is a LaTeX `cases`; the condition of "otherwise" is None.
    """

    expr: Expr
    end: int
    error: NotationError | None = None
    rows: tuple[CasesRow, ...] = ()


def parse(
    tokens: Sequence[Token], vocabulary: Vocabulary, *, keep_unknown: bool = False, locate: Locator | None = None
) -> Expr:
    """All the tokens as one value or condition, or `NotationError`. `keep_unknown` makes a `REF` of an unknown word."""
    cursor = Cursor(tokens, 0, len(tokens), locate, whole=True)
    expr = Grammar(cursor, vocabulary, keep_unknown).expression()
    cursor.finish()
    return expr


def parse_text(text: str, vocabulary: Vocabulary, at: Location | None = None) -> Expr:
    """A text that starts at `at` and is one value or condition."""
    return parse(tokenize(text, vocabulary), vocabulary, locate=Locator(text, at) if at else None)


def parse_prefix(
    tokens: Sequence[Token],
    vocabulary: Vocabulary,
    start: int = 0,
    end: int | None = None,
    *,
    condition: bool = False,
    keep_unknown: bool = False,
    locate: Locator | None = None,
) -> Parsed:
    """The longest formula at the start of `tokens[start:end]`, or `NotationError` if there is none.

    It stops before a relation, `and` or `or` outside brackets, unless `condition` is set or they are the test of an
    `a if c else b`. It also stops before a remark such as ` (req/s)`, and makes no product across a line end.
    """
    end = len(tokens) if end is None else end
    first_error = None
    for _ in range(MAX_RETREATS):
        cursor = Cursor(tokens, start, end, locate, whole=False)
        grammar = Grammar(cursor, vocabulary, keep_unknown)
        try:
            expr = grammar.expression() if condition else grammar.value()
        except NotationError as error:
            first_error = first_error or error
            end = cursor.retreat()
            if end <= start:
                break
        else:
            return Parsed(expr, cursor.consumed, first_error, cursor.rows.get(expr, ()))
    assert first_error is not None
    raise first_error


def other_reading(tokens: Sequence[Token]) -> list[Token] | None:
    """The tokens with each ambiguous one read the other way (`2B` as a product, not bytes), if there is one."""
    if not any(token.rival for token in tokens):
        return None
    return [part for token in tokens for part in token.rival or (token,)]
