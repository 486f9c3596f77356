"""Parses operators, with Python's precedence. An implicit product such as `2n` binds tighter than `*` and `/`."""

from itertools import islice

from checker.notation.cursor import Cursor
from checker.notation.operands import is_numeric, operand, power_of
from checker.notation.tokens import NotationError, Token, TokenKind
from checker.notation.vocabulary import UNSPACED_START, Vocabulary
from checker.terms.expr import Expr, Op, apply, measured

_RELATIONS = {"=": Op.EQ, "==": Op.EQ, "!=": Op.NE, "<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE}
_BINARY = {
    "<<": (1, Op.SHIFT_LEFT),
    ">>": (1, Op.SHIFT_RIGHT),
    "+": (2, Op.ADD),
    "-": (2, Op.SUB),
    "*": (3, Op.MUL),
    "/": (3, Op.DIV),
    "//": (3, Op.FLOOR_DIV),
    "%": (3, Op.MOD),
}
_PRODUCT_LEVEL = 3
_MAX_TEST_TOKENS = 64  # before the `?` of `c ? a : b`
_BRACKET_PAIRS = {"[": "]", "(": ")", "{": "}"}


class Grammar:
    def __init__(self, cursor: Cursor, vocabulary: Vocabulary, keep_unknown: bool) -> None:
        self.cursor: Cursor = cursor
        self.vocabulary: Vocabulary = vocabulary
        self.keep_unknown = keep_unknown
        self.indices: list[str] = []

    def expression(self) -> Expr:
        return self._choice(self.cursor.peek(), self.condition(), conditions=True)

    def value(self) -> Expr:
        """Parses a value. It has no comparison outside brackets, other than the test of a choice."""
        start = self.cursor.consumed
        if any(token.spells("?") for token in islice(self.cursor.remaining(), _MAX_TEST_TOKENS)):
            try:
                if (choice := self.expression()).op is Op.ITE:
                    return choice
            except NotationError:
                pass
            self.cursor.consumed = start
        return self._choice(self.cursor.peek(), self.arithmetic(), conditions=False)

    def _choice(self, first: Token, value: Expr, *, conditions: bool) -> Expr:
        """Parses `a if c else b`. It loops instead of recursing, because `else` chains can be long."""
        cursor = self.cursor
        arms: list[tuple[Expr, Expr, Token, Token]] = []
        while (token := cursor.peek()).spells("if", "?"):
            before = cursor.consumed
            cursor.take()
            try:
                with cursor.nested():
                    middle = self.condition() if token.value == "if" else self.expression()
                if not cursor.accept("else" if token.value == "if" else ":"):
                    raise cursor.unexpected("`else`" if token.value == "if" else "`:`")
            except NotationError:
                if not cursor.in_prose or arms:
                    raise
                cursor.consumed = before
                break
            arms.append((middle, value, token, first) if token.value == "if" else (value, middle, token, first))
            first = cursor.peek()
            value = self.condition() if conditions or token.value == "?" else self.arithmetic()
        for test, then, token, start in reversed(arms):
            value = apply(Op.ITE, test, then, value, at=cursor.at(token, start))
        return value

    def condition(self) -> Expr:
        first = self.cursor.peek()
        alternatives = [[self._negation()]]
        while token := self.cursor.accept("and", "or"):
            if token.value == "or":
                alternatives.append([])
            alternatives[-1].append(self._negation())
        whole = _joined(Op.OR, [_joined(Op.AND, parts) for parts in alternatives])
        if whole is not alternatives[0][0]:
            whole.at = self.cursor.since(first, whole.at)
        return whole

    def _negation(self) -> Expr:
        cursor = self.cursor
        if token := cursor.accept("not"):
            with cursor.nested():
                return apply(Op.NOT, self._negation(), at=cursor.at(token))
        first = start = cursor.peek()
        left = self.arithmetic()
        links = []
        while token := cursor.accept(*_RELATIONS):
            following, right = cursor.peek(), self.arithmetic()
            links.append(apply(_RELATIONS[token.value], left, right, at=cursor.at(token, start)))
            start, left = following, right
        if membership := self._membership(left, start):
            links.append(membership)
        if len(links) > 1:
            return apply(Op.AND, *links, at=cursor.since(first, links[0].at))
        return links[0] if links else left

    def _membership(self, member: Expr, first: Token) -> Expr | None:
        """`in` takes a list. So does `∈` with braces; with other brackets and two ends, it takes an interval."""
        cursor = self.cursor
        negated = cursor.peek().spells("not")
        if not (cursor.peek(negated).spells("in", "∈", "∉") and cursor.peek(negated + 1).spells(*_BRACKET_PAIRS)):
            return None
        cursor.accept("not")
        sign, opening = cursor.take(), cursor.take()
        items = self.items()
        is_interval = sign.value != "in" and opening.value != "{" and len(items) == 2
        closing = cursor.close(opening, *(("]", ")") if is_interval else (_BRACKET_PAIRS[opening.value],)))
        at = cursor.at(sign, first)
        if is_interval:
            above = apply(Op.LE if opening.value == "[" else Op.LT, items[0], member, at=at)
            below = apply(Op.LE if closing.value == "]" else Op.LT, member, items[1], at=at)
            test = _joined(Op.AND, [above, below])
        else:
            test = _joined(Op.OR, [apply(Op.EQ, member, item, at=at) for item in items])
        cursor.note_operand()
        return apply(Op.NOT, test, at=at) if negated or sign.value == "∉" else test

    def items(self) -> list[Expr]:
        """What stands between brackets, separated by commas."""
        with self.cursor.nested(bracket=True):
            items = [self.expression()]
            while self.cursor.accept(",") and not self.cursor.peek().spells(*_BRACKET_PAIRS.values()):
                items.append(self.expression())
        return items

    def arithmetic(self, least: int = 1) -> Expr:
        cursor = self.cursor
        first, left = cursor.peek(), self.product()
        while (token := cursor.peek()).spells(*_BINARY) and _BINARY[token.value][0] >= least:
            level, op = _BINARY[cursor.take().value]
            right = self.product() if level == _PRODUCT_LEVEL else self.arithmetic(level + 1)
            left = apply(op, left, right, at=cursor.at(token, first))
        return left

    def term(self) -> Expr:
        return self.arithmetic(_PRODUCT_LEVEL)

    def product(self) -> Expr:
        """Factors with no sign between them, each perhaps with a unit."""
        cursor = self.cursor
        if token := cursor.accept("-", "+"):
            with cursor.nested():
                value = self.product()
            return apply(Op.NEG, value, at=cursor.at(token)) if token.value == "-" else value
        first, value = cursor.peek(), self.power()
        while True:
            token = cursor.peek()
            if token.kind is TokenKind.UNIT and not cursor.at_line_end and (not cursor.in_prose or is_numeric(value)):
                value = measured(value, cursor.take().value)
                value.at = cursor.since(first, value.at)
            cursor.note_operand()
            factor = self._next_factor(value)
            if factor is None:
                return value
            value = apply(Op.MUL, value, factor, at=cursor.since(first, value.at))

    def power(self) -> Expr:
        """Parses a power. In `BD^2`, only D is squared."""
        cursor = self.cursor
        token = cursor.peek()
        if token.kind is TokenKind.PRODUCT and token.text not in self.indices:
            cursor.take()
            factors = [self.vocabulary.reference(name, cursor.at(token)) for name in token.value]
        else:
            factors = [operand(self)]
        if sign := cursor.accept("**"):
            with cursor.nested():
                factors[-1] = power_of(factors[-1], self._exponent(), cursor, sign)
            factors[-1].at = cursor.at(sign, token)
        value = factors[0]
        for factor in factors[1:]:
            value = apply(Op.MUL, value, factor, at=value.at)
        return value

    def _exponent(self) -> Expr:
        token = self.cursor.accept("-", "+")
        value = self.power()
        return apply(Op.NEG, value, at=self.cursor.since(token, value.at)) if token and token.value == "-" else value

    def _next_factor(self, left: Expr) -> Expr | None:
        cursor = self.cursor
        token = cursor.peek()
        is_broken_off = cursor.in_prose if cursor.at_line_end else token.apart
        if is_broken_off:
            return None
        if token.spells("("):
            return self._bracket_or_remark() if cursor.in_prose else self.power()
        return self.power() if self._starts_factor(token, left) else None

    def _starts_factor(self, token: Token, left: Expr) -> bool:
        cursor = self.cursor
        if token.kind is TokenKind.WORD:
            if token.text in self.indices:
                return True
            attached = not token.spaced and not UNSPACED_START.match(token.text)
            return attached or (self.keep_unknown and not cursor.in_prose)
        if token.kind in (TokenKind.NAME, TokenKind.PRODUCT):
            return not cursor.in_prose or not self._starts_prose(token, left)
        if token.kind is TokenKind.NUMBER:
            return cursor.peek(1).spells("**") and cursor.previous.kind is not TokenKind.NUMBER and not cursor.in_prose
        if token.spells("["):
            return cursor.previous.kind is not TokenKind.NAME and not token.spaced
        return token.kind is TokenKind.FUNCTION or token.spells("⌈", "⌊", "√", "∑", "\\frac", "\\cases", "pi", "{")

    def _starts_prose(self, token: Token, left: Expr) -> bool:
        """Whether the formula ends here, as before `cores` in `32 cores`, or before `N` in `M=16 N=32`."""
        following = self.cursor.peek(1)
        if token.wordy and (token.spaced or UNSPACED_START.match(token.text)):
            return not following.spells(*_BINARY, "**")
        is_setting = following.spells("=") and self.cursor.peek(2).kind in (TokenKind.NUMBER, TokenKind.STRING)
        return token.spaced and is_setting and (is_numeric(left) or not following.spaced)

    def _bracket_or_remark(self) -> Expr | None:
        """`2 (M + N)` is a product. `(req/s)`, `(B = 8)` and the `(64 + 32)` of `96 (64 + 32)` are remarks."""
        cursor = self.cursor
        before, previous, opening, first = cursor.consumed, cursor.previous, cursor.peek(), cursor.peek(1)
        keep_unknown, self.keep_unknown = self.keep_unknown, self.keep_unknown and not opening.spaced
        try:
            factor = self.power()
        except NotationError:
            is_label = first.kind in (TokenKind.WORD, TokenKind.UNIT, TokenKind.RELATION) and not cursor.peek(1).spells(
                "+", "-", "*"
            )
            if not (opening.spaced or is_label):
                raise
            cursor.consumed = before
            return None
        finally:
            self.keep_unknown = keep_unknown
        goes_on = cursor.peek().spells(*_BINARY) and not cursor.at_line_end
        if factor.op.is_comparison or factor.op is Op.AND or first.kind is TokenKind.UNIT:
            is_factor = goes_on
        elif is_numeric(factor):
            is_factor = goes_on or (
                not opening.spaced and previous.kind is not TokenKind.UNIT and factor.op is not Op.MEASURED
            )
        else:
            is_factor = goes_on or not opening.spaced or cursor.consumed - before > len("(x)")
        if not is_factor:
            cursor.consumed = before
        return factor if is_factor else None


def _joined(op: Op, parts: list[Expr]) -> Expr:
    return parts[0] if len(parts) == 1 else apply(op, *parts, at=parts[0].at)
