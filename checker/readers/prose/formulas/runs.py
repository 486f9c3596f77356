"""Find where a formula starts and ends in running text. The tokens between are a run, which the grammar parses later.

In "so D = L2 / (K × dt) (in rows) for large K", the run after `=` is `L2 / (K × dt)`. The second bracket is a remark.
"""

import re
from dataclasses import dataclass, field

from checker.design.declarations import Role
from checker.notation.tokens import Token, TokenKind
from checker.notation.units import parse_unit
from checker.readers.prose.lexicon import words
from checker.readers.prose.lexicon.modifiers import REMARK_CALCULATES
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.names import NAMES
from checker.readers.prose.scanning.stream import BRACKETS, TokenStream
from checker.terms.unit import Unit

OPERATORS = ("+", "-", "*", "/", "//", "%", "**", "<<", ">>")
_RELATIONS = ("=", "==", "!=", "<", "<=", ">", ">=", "≈", "~")
_PREFIXES = ("-", "+", "√", "∑", "\\frac")
_VALUES = (TokenKind.NUMBER, TokenKind.UNIT, TokenKind.STRING, *NAMES)
_WORD_LIKE = regex(r"[a-z ]{3,}|[\u3400-\u9fff]+")


@dataclass(eq=False)
class Run:
    """The tokens from `start` up to `end`, less any remarks.

    `labels` are those that may only say what is counted, as in "24 tiles". `unit` is one that a remark names.
    """

    start: int
    end: int
    tokens: list[Token] = field(default_factory=list)
    labels: list[Token] = field(default_factory=list)
    unit: Unit | None = None
    is_label: bool = False  # whether it is a name that its value follows with no sign

    @property
    def core(self) -> list[Token]:
        # The tokens of one `\text{…}` all have its place.
        labels = {(token.start, token.text) for token in self.labels}
        return [it for it in self.tokens if (it.start, it.text) not in labels] if labels else self.tokens

    @property
    def is_number(self) -> bool:
        if len(self.tokens) - len(self.labels) > 2:
            return False
        return [token.kind for token in self.core] in ([TokenKind.NUMBER], [TokenKind.NUMBER, TokenKind.UNIT])


def run_at(stream: TokenStream, start: int, *, is_value: bool = False, sets_input: bool = False) -> Run | None:
    """The run that starts here, if any.

    `is_value` says that a relation precedes it, and `sets_input` that an input precedes that relation.
    """
    return _Walk(stream, start, is_value, sets_input).run()


def _is_letter(token: Token) -> bool:
    """A lone Latin or Greek letter, which is a symbol even if nothing declares it."""
    return token.kind is TokenKind.WORD and bool(re.fullmatch("[A-Za-zΑ-ω]", token.value))


class _Walk:
    def __init__(self, stream: TokenStream, start: int, is_value: bool, sets_input: bool) -> None:
        self._stream, self._is_value, self._sets_input = stream, is_value, sets_input
        self._run = Run(start, start)

    def run(self) -> Run | None:
        end = self._operand_end(self._run.start)
        if end is None:
            return None
        self._take(end)
        while self._extend():
            pass
        return self._run

    def _take(self, end: int, *, as_label: bool = False) -> bool:
        taken = self._stream.tokens[self._run.end : end]
        self._run.tokens += taken
        self._run.labels += taken if as_label else ()
        self._run.end = end
        return True

    def _operand_end(self, place: int) -> int | None:
        stream = self._stream
        is_first = place == self._run.start and not self._is_value
        if is_first and stream[place].spells("-", "+") and stream[place + 1].spaced:
            return None
        while stream[place].spells(*_PREFIXES) or self._is_applied(place):
            place += 1
        token = stream[place]
        if token.spells(*BRACKETS):
            return self._group_end(place, is_first)
        if token.spells("|"):
            closers = (at for at in range(place + 2, min(place + 40, len(stream))) if stream[at].spells("|"))
            return next((at + 1 for at in closers if not self._holds_statement(place, at)), None)
        is_word = token.kind in (TokenKind.WORD, TokenKind.FUNCTION) and (
            token.value == "a" or stream.cue(place) is None
        )
        is_dotted = token.kind is TokenKind.OTHER and token.value[-1].isalnum()
        return (
            place + 1 if token.kind in _VALUES or is_word or is_dotted or token.spells("True", "False", "pi") else None
        )

    def _is_applied(self, place: int) -> bool:
        following = self._stream[place + 1]
        if self._stream[place].kind is not TokenKind.FUNCTION or self._stream.is_cut(place + 1):
            return False
        is_formula = self._is_value or bool(self._stream.span(place))
        return following.spells(*BRACKETS) or (is_formula and following.kind in _VALUES)

    def _group_end(self, place: int, is_first: bool) -> int | None:
        stream = self._stream
        closer = stream.partners.get(place)
        if closer is None:
            # Taken in, so that the formula is seen to be broken.
            is_prose = is_first and stream[place - 1].kind is not TokenKind.FUNCTION
            return None if is_prose else self._operand_end(place + 1) or place + 1
        is_plain = stream[place].spells("(", "[") and stream[place - 1].kind is not TokenKind.FUNCTION
        is_plain = is_plain or stream.before(place).endswith("\\boxed")
        is_test = is_first and stream.holds(place, closer, *_RELATIONS)
        if is_plain and (is_test or self._holds_statement(place, closer)):
            return closer + 1 if self._is_value and place == self._run.start else None
        return closer + 1

    def _holds_statement(self, start: int, end: int) -> bool:
        stream = self._stream
        return stream.holds(start, end, "=", "≈") and not stream.holds(start, end, "else", "∑", "\\cases")

    def _extend(self) -> bool:
        stream, place = self._stream, self._run.end
        token = stream[place]
        if token.spells(*OPERATORS):
            return self._operation(place)
        if stream.is_cut(place) and not (stream.span(place) and stream.span(place) == stream.span(place - 1)):
            return (
                token.spells("(")
                and token.spaced
                and stream[place + 1].kind is not TokenKind.NEWLINE
                and self._aside(place)
            )
        if self._starts_next(place) or self._is_prose(place - 1) or (token.apart and not token.spells("(")):
            return False
        if token.spells("(", "["):
            return self._bracketed(place)
        if token.kind is TokenKind.UNIT or (stream.word(place) == "_" and not token.spaced):
            return self._take(place + 1)
        return self._adjacent(place)

    def _starts_next(self, place: int) -> bool:
        """Whether a name here begins a statement of its own, as in `M=4096 B=16`."""
        stream = self._stream
        token, relation = stream[place], stream[place + 1]
        if not relation.spells("=") or not token.spaced or not self._is_value:
            return False
        if token.kind is TokenKind.UNIT:
            return self._sets_input and bool(token.rival) and not stream.names.has_unit(stream[self._run.start - 2])
        is_closed = stream[place - 1].kind is TokenKind.NUMBER or stream[place - 1].spells(")", "⌉", "⌋")
        is_subject = is_closed and not stream.span(place) and stream.names.role(token.value) is Role.QUANTITY
        return token.kind in (TokenKind.NAME, TokenKind.WORD) and (
            self._sets_input or is_subject or not relation.spaced
        )

    def _is_prose(self, place: int) -> bool:
        """Whether this is an ordinary word, which only an operator can join to a formula."""
        token, following = self._stream[place], self._stream[place + 1]
        return (
            token.kind is TokenKind.WORD
            and (not token.value.isascii() or following.spaced)
            and not self._in_span(place)
        )

    def _in_span(self, place: int) -> bool:
        return bool(self._stream.span(place)) and self._stream[place].value.isascii() and self._is_value

    def _operation(self, place: int) -> bool:
        stream = self._stream
        end = self._operand_end(place + 1)
        if end is None or self._is_punctuation(place, end):
            return False
        is_rate = stream[place].spells("/") and stream[place - 1].kind is TokenKind.UNIT and self._is_label(place + 1)
        is_suffix = stream[place].spells("-") and not stream[place].spaced and self._is_label(place + 1)
        ends_here = not stream[end].spells(*OPERATORS, "(")
        return self._take(end, as_label=self._run.is_number and ends_here and (is_rate or is_suffix))

    def _is_punctuation(self, place: int, end: int) -> bool:
        """Whether an operator is really a dash, a comment's `//`, a `/` between settings, or the `×` of "3× faster"."""
        stream = self._stream
        sign, operand = stream[place], stream[place + 1]
        if self._sets_input and sign.spells("/") and operand.kind is TokenKind.NAME and stream[end].spells("="):
            return True
        if sign.spells("/") and self._separates_settings(place, end):
            return True
        if sign.spells("+") and sign.spaced and self._joins_settings(place, end):
            return True
        if sign.spells("<<", ">>") and self._compares(place):
            return True
        leaves_span = stream.span(place - 1) and stream.is_cut(place)
        if leaves_span and self._is_value and (operand.kind is TokenKind.WORD or stream[end].spells("=")):
            return True
        is_phrase = operand.kind is TokenKind.WORD and (
            (
                stream[end].kind in (TokenKind.WORD, TokenKind.KEYWORD, TokenKind.NUMBER, *NAMES)
                and not stream.is_cut(end)
            )
            or not operand.value.isascii()
        )
        if sign.spells("//"):
            return sign.spaced and self._is_comment(place)
        if sign.spells("*") and not sign.spaced and operand.spaced:
            return operand.kind is TokenKind.WORD
        if not (sign.spells("-") and sign.spaced and operand.spaced):
            return False
        in_prose = not stream.span(place)
        is_title = stream[place - 1].kind is TokenKind.WORD or (
            stream[place - 1].kind is TokenKind.NUMBER and stream.word(place - 2) in words.NUMBERED
        )
        follows_word = is_title and len(self._run.tokens) == 1 and not self._is_value
        return in_prose and (is_phrase or follows_word or (bool(leaves_span) and operand.kind is not TokenKind.NUMBER))

    def _separates_settings(self, place: int, end: int) -> bool:
        """As in `first=1s / cap=1 minute`, where a name and its own `=` follow a plain value."""
        stream = self._stream
        operand, is_spaced = stream[place + 1], stream[place].spaced
        if not (self._run.is_number and stream[end].spells("=")) or operand.kind not in (
            TokenKind.WORD,
            TokenKind.NAME,
        ):
            return False
        if stream.names.role(operand.value):
            return self._is_value and is_spaced and not stream[end].spaced
        return (is_spaced or not stream[end].spaced) and (self._is_value or operand.kind is TokenKind.WORD)

    def _joins_settings(self, place: int, end: int) -> bool:
        """As in `replicas=2 + acks=all`, where each `=` binds more closely than the `+`."""
        stream = self._stream
        is_set = self._is_value and self._run.is_number and not stream[self._run.start].spaced
        return (
            is_set
            and stream[place + 1].kind is not TokenKind.NUMBER
            and stream[end].spells("=")
            and not stream[end].spaced
        )

    def _compares(self, place: int) -> bool:
        """Whether `>>` means "much greater": nobody shifts by a size, a fraction or hundreds of bits."""
        stream = self._stream
        operand = stream[place + 1]
        if operand.kind is not TokenKind.NUMBER:
            return operand.kind is TokenKind.NAME and stream.names.is_amount(operand.value)
        is_shift = re.fullmatch(r"[0-5]?\d|6[0-4]", operand.value) and stream[place + 2].kind is not TokenKind.UNIT
        return not is_shift and stream[place - 1].text != "1"

    def _is_comment(self, place: int) -> bool:
        """`//` starts a comment before text that is no formula."""
        stream = self._stream
        end = place + 1
        while (operand := self._operand_end(end)) is not None:
            is_call = stream[end].kind is TokenKind.WORD and stream[operand].spells("(") and not stream[operand].spaced
            if is_call or stream[end].kind is TokenKind.WORD:
                return not is_call and end == place + 1 and not (stream.span(place) and stream.is_cut(operand))
            if stream[end].spells("(") and self._is_remark(end, operand - 1):
                return end == place + 1
            end = operand + (stream[operand].kind is TokenKind.UNIT)
            if not stream[end].spells(*OPERATORS) or stream[end].spells("//") or stream.is_cut(end):
                break
            end += 1
        if not stream.is_fenced or stream.is_cut(end):
            return False
        if stream[end].kind is TokenKind.RELATION:
            return stream.before(place).endswith("  ")
        is_prose = stream[end].kind in (TokenKind.WORD, TokenKind.NAME) or stream[end].spells(
            ":", "in", "and", "or", "not"
        )
        return is_prose or (stream[end].spells(",") and stream[end + 1].kind in (TokenKind.WORD, TokenKind.KEYWORD))

    def _bracketed(self, place: int) -> bool:
        """Take a bracket as a call, a factor or a remark."""
        stream = self._stream
        closer, previous = stream.partners.get(place), stream[place - 1]
        is_apart = stream[place].spaced or stream.text[stream[place].start] == "（"
        if closer is None:
            return not is_apart and self._take(self._group_end(place, False) or place + 1)
        if is_apart and parse_unit(stream.source(place + 1, closer)) and previous.kind is not TokenKind.WORD:
            return self._aside(place)
        if not is_apart and (previous.kind is TokenKind.WORD or not self._is_remark(place, closer)):
            return self._take(closer + 1)
        is_word = previous.kind is TokenKind.WORD and not (_is_letter(previous) and self._in_span(place - 1))
        if self._is_remark(place, closer) or is_word:
            return self._aside(place)
        inside = stream.tokens[place + 1 : closer]
        if stream[closer + 1].spells(*OPERATORS) or any(token.spells("+", "-") for token in inside):
            return self._take(closer + 1)
        if self._run.is_number and not any(token.kind in NAMES for token in inside):
            return self._aside(place)
        return self._take(closer + 1, as_label=all(token.kind in NAMES or token.spells("/") for token in inside))

    def _is_remark(self, place: int, closer: int) -> bool:
        stream = self._stream
        inside = stream.tokens[place + 1 : closer]
        if stream.holds(place, closer, *_RELATIONS):
            return not stream.holds(place, closer, "else")
        if len(inside) <= 2 and all(token.kind in (TokenKind.NUMBER, TokenKind.UNIT) for token in inside):
            return stream[place].spaced
        prose = [at for at in range(place + 1, closer) if stream[at].kind in (TokenKind.WORD, TokenKind.OTHER)]
        calculates = any(token.spells("+", "*") or (token.spells("-") and token.spaced) for token in inside)
        has_name = any(token.kind in NAMES or _is_letter(token) for token in inside)
        is_phrase = any(
            stream[at + 1].kind in (TokenKind.WORD, *NAMES)
            or not (stream[at].value.isascii() or _is_letter(stream[at]))
            for at in prose
        )
        is_joined = not stream[place].spaced and stream.text[stream[place].start] != "（"
        return bool(prose) and (is_phrase or not (is_joined or (calculates and has_name)))

    def _aside(self, place: int) -> bool:
        """Step over a remark if it names a unit, or if the formula goes on after it."""
        stream = self._stream
        closer = stream.partners.get(place)
        if closer is None or stream.holds(place, closer, *_RELATIONS):
            return False
        if REMARK_CALCULATES.search(stream.source(place + 1, closer)):
            return False
        if stream[place - 1].kind is TokenKind.WORD and not self._is_value:
            return False
        unit = parse_unit(re.sub(r"^(?:in |单位:?)", "", stream.source(place + 1, closer)))
        following = stream[closer + 1]
        goes_on = following.kind is TokenKind.RELATION or (
            following.spells("+", "*", "/") and not stream.is_cut(closer + 1)
        )
        if unit is None and not goes_on:
            return False
        self._run.unit = self._run.unit or unit
        self._run.end = closer + 1
        return True

    def _adjacent(self, place: int) -> bool:
        """Handle two operands with no sign between them."""
        stream = self._stream
        token, previous = stream[place], stream[place - 1]
        end = None if token.spells("-", "+") else self._operand_end(place)
        if end is None or (
            token.kind is TokenKind.WORD and stream.word(place) in words.OPERATOR_WORDS and token.spaced
        ):
            return False
        is_counted = previous.kind in (TokenKind.NUMBER, TokenKind.UNIT) and self._is_label(place)
        goes_on = stream[end].spells(*OPERATORS) and not stream.is_cut(end) and stream[end].spaced == token.spaced
        if is_counted and (goes_on or (stream[end].kind is TokenKind.RELATION and len(self._run.tokens) > 2)):
            return self._take(end, as_label=True)
        if token.kind is TokenKind.WORD:
            is_symbol = _is_letter(token) and token.value != "a"
            is_joined = (token.value.isascii() or is_symbol) and not token.spaced
            return (is_joined or (self._in_span(place) and (is_symbol or not is_counted))) and self._take(end)
        if token.kind in (TokenKind.NUMBER, TokenKind.STRING) or token.spells("|"):
            return not token.spaced and token.kind is TokenKind.NUMBER and self._take(end)
        if not token.spaced or self._is_value or stream.span(place):
            is_last = not stream[end].spells(*OPERATORS) and not stream.span(place)
            return self._take(end, as_label=is_counted or (is_last and self._is_label(place)))
        # Before a relation, "in step 5 D" is prose, and only the name is the formula.
        return stream[end].kind is not TokenKind.RELATION and self._take(end)

    def _is_label(self, place: int) -> bool:
        token = self._stream[place]
        if token.kind is TokenKind.WORD:
            return not _is_letter(token)
        return token.kind in (TokenKind.NAME, TokenKind.STRING) and bool(_WORD_LIKE.fullmatch(token.text))
