"""Define and expand macros. The tokens that a macro produces are located at its use."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.tokens import (
    ASSIGNMENTS,
    JUMPS,
    SourceToken,
    UndecidedIf,
    closing,
    spelled,
    text_at,
    tokens_of,
)
from checker.terms.location import covering
from checker.terms.memo import per_run

MAX_EXPANDED_TOKENS = 1_000_000
MAX_MACRO_NESTING = 200

_SPECIFIERS = ("inline", "static", "extern", "constexpr")


class TooLarge(Exception):
    """Preprocessing has passed a limit at this token."""

    def __init__(self, token: SourceToken, reason: str) -> None:
        self.at, self.reason = token.at, reason


@dataclass(frozen=True)
class Macro:
    """`parameters` is None for a macro with no brackets. The last parameter of a `variadic` one takes the rest.

    Under an undecided `#if`, `arms` has the definitions that it may have.
    """

    body: Sequence[SourceToken]
    parameters: tuple[str, ...] | None = None
    variadic: bool = False
    undecided: UndecidedIf | None = None
    arms: tuple[Macro, ...] = ()

    @property
    def acts(self) -> bool:
        return any(token.text in ASSIGNMENTS or token.text in JUMPS for token in self.body)

    @property
    def is_specifier(self) -> bool:
        words = [token.text for token in self.body if token.is_word]
        return self.parameters is None and bool(words) and (words[0] in _SPECIFIERS or words[0].startswith("__"))


def parse_definition(line: Sequence[SourceToken], undecided: UndecidedIf | None) -> Macro:
    """The macro that the tokens after `#define NAME` spell."""
    if text_at(line, 0) != "(" or line[0].spaced:
        return Macro(line, undecided=undecided)
    end = closing(line, 0)
    parameters = [token.text for token in line[1:end] if token.is_word]
    variadic = text_at(line, end - 1) == "..."
    if variadic and not line[end - 2].is_word:
        parameters.append("__VA_ARGS__")
    return Macro(line[end + 1 :], tuple(parameters), variadic, undecided)


class Macros:
    """The macros that are defined so far. Those in `kept` stay as names, because `given` sets them."""

    def __init__(self, kept: frozenset[str] = frozenset()) -> None:
        self.table: dict[str, Macro] = {}
        self.kept = kept
        self._budget = MAX_EXPANDED_TOKENS

    def expand(self, tokens: Sequence[SourceToken], depth: int = 0, is_test: bool = False) -> list[SourceToken]:
        """In the test of an `#if`, the operand of `defined` stays as it is."""
        done: list[SourceToken] = []
        pending = list(reversed(tokens))
        while pending:
            token = pending.pop()
            macro = self.table.get(token.text)
            if (
                macro is None
                or token.text in token.hidden
                or token.text in self.kept
                or (is_test and [it.text for it in done[-2:] if it.text != "("][-1:] == ["defined"])
            ):
                done.append(token)
            elif macro.undecided and macro.undecided != token.undecided and not macro.acts:
                # It stays a name with no known value. A mere specifier says nothing either way.
                is_type = numeric_named(token.text) is not None
                done += [] if macro.is_specifier else [token._replace(undecided=macro.undecided) if is_type else token]
            elif macro.parameters is None:
                pending += reversed(self._replacement(token, macro, {}, depth))
            elif (taken := _take_arguments(pending, macro)) is not None:
                arguments, closer = taken
                use = token._replace(at=covering(token.at, closer.at))
                pending += reversed(self._replacement(use, macro, arguments, depth))
            else:
                done.append(token)
        return done

    def _replacement(
        self, use: SourceToken, macro: Macro, arguments: dict[str, list[SourceToken]], depth: int
    ) -> list[SourceToken]:
        if depth > MAX_MACRO_NESTING:
            raise TooLarge(use, f"macros nest more than {MAX_MACRO_NESTING} deep")
        body = _without_optional(macro, arguments)
        written: list[SourceToken] = []
        left_is_empty = False
        for position, token in enumerate(body):
            before, after = text_at(body, position - 1), text_at(body, position + 1)
            if token.text == "##" or (token.text == "#" and after in arguments):
                continue
            if token.text not in arguments:
                part = [SourceToken(token.text, use.at, token.spaced, undecided=use.undecided)]
            elif before == "#":
                part = [use._replace(text=json.dumps(spelled(arguments[token.text]), ensure_ascii=False))]
            elif "##" in (before, after):
                part = arguments[token.text]
            else:
                part = self.expand(arguments[token.text], depth + 1)
            pasted = before == "##" and not left_is_empty
            if pasted:
                _paste(written, part)
            else:
                written += part
            left_is_empty = not part and not pasted
        self._budget -= len(written) + 1
        if self._budget < 0:
            raise TooLarge(use, f"macros expand to more than {MAX_EXPANDED_TOKENS:,} tokens")
        hidden = _joined(use.hidden, frozenset([use.text]))
        return [
            SourceToken(it.text, it.at, it.spaced, _joined(it.hidden, hidden), it.undecided or macro.undecided)
            for it in written
        ]


@per_run
def _joined(names: frozenset[str], others: frozenset[str]) -> frozenset[str]:
    """Shared, as every token of an expansion has one."""
    return names | others


def _take_arguments(
    pending: list[SourceToken], macro: Macro
) -> tuple[dict[str, list[SourceToken]], SourceToken] | None:
    """Takes a use's arguments and closing bracket off the reversed tokens, if they are there and fit."""
    if not pending or pending[-1].text != "(":
        return None
    names = macro.parameters or ()
    arguments: list[list[SourceToken]] = [[]]
    depth = 0
    for position in range(len(pending) - 2, -1, -1):
        token = pending[position]
        depth += (token.text == "(") - (token.text == ")")
        if depth < 0:
            break
        if token.text == "," and not depth and not (macro.variadic and len(arguments) == len(names)):
            arguments.append([])
        else:
            arguments[-1].append(token)
    if macro.variadic and len(arguments) == len(names) - 1:
        arguments.append([])
    if depth >= 0 or (len(arguments) != len(names) and (names or arguments != [[]])):
        return None
    del pending[position:]
    return dict(zip(names, arguments, strict=False)), token


def _without_optional(macro: Macro, arguments: dict[str, list[SourceToken]]) -> Sequence[SourceToken]:
    """The body, with each `__VA_OPT__(…)` kept or dropped."""
    body = macro.body
    for start in reversed(range(len(body) if macro.variadic else 0)):
        if body[start].text == "__VA_OPT__" and text_at(body, start + 1) == "(":
            end = closing(body, start + 1)
            inside = body[start + 2 : end] if arguments.get("__VA_ARGS__") else []
            body = [*body[:start], *inside, *body[end + 1 :]]
    return body


def _paste(written: list[SourceToken], right: list[SourceToken]) -> None:
    if written and written[-1].text == ",":
        # GNU's `, ##__VA_ARGS__` drops the comma before an empty list.
        written[-1:] = [written[-1], *right] if right else []
    elif written and right:
        left = written.pop()
        written += [token._replace(undecided=left.undecided) for token in tokens_of(left.text + right[0].text, left.at)]
        written += right[1:]
    else:
        written += right
