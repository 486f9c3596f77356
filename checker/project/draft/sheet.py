"""A rule file in the making, and its text."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

import yaml

from checker.notation.symbols import KEYWORDS
from checker.project.draft.survey import Guess, InputShape
from checker.terms.domain import Number, Scalar
from checker.terms.printing.text import show_number

_RESERVED = frozenset({*KEYWORDS, "_", "obj", "pi", "true", "false", "null", "result"})
_COMMENT_COLUMN = 40


@dataclass
class Sheet:
    """`ends` are those of a guessed range. `call` has a `{}` for each of `arguments`: an input, or else unknown."""

    file: str
    call: str
    ends: tuple[int, int]
    arguments: list[str] = field(default_factory=list)
    inputs: dict[str, Guess] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    assumptions: dict[str, str] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)
    gives: dict[str, str] = field(default_factory=dict)
    given: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    example: str = ""

    def fresh(self, *wishes: str, taken: Iterable[str] = ()) -> str:
        """The first of the wishes that no name has, or else the last with a number."""
        used = {*_RESERVED, *self.inputs, *self.constants, *self.formulas, *self.gives, *taken}
        numbered = (f"{wishes[-1]}_{count}" for count in range(2, len(used) + 3))
        return next(name for name in (*wishes, *numbered) if name not in used)

    def add_input(self, guess: Guess, *wishes: str) -> str:
        name = self.fresh(*wishes)
        self.inputs[name] = guess
        return name

    def text(self, title: str) -> str:
        inputs = [
            _row(name, self._domain(it), "" if it.shape is InputShape.TRUTH else "guessed")
            for name, it in self.inputs.items()
        ]
        quantities = [_row(name, _scalar(formula)) for name, formula in self.formulas.items()]
        quantities += [
            _row(name, "{}", "no formula: the code defines it") for name in self.gives if name not in self.formulas
        ]
        sections = [
            [f"# Drafted from {' '.join(title.split())}.", *_ADVICE],
            [_commented("docs: []", "list the documents that state these formulas")],
            _section("inputs", inputs),
            _section("constants", [_row(name, _scalar(value)) for name, value in self.constants.items()]),
            _section("assume", [_commented(f"  - {_scalar(test)}", why) for test, why in self.assumptions.items()]),
            _section("quantities", quantities),
            self._example_rule(),
            self._code(),
        ]
        return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"

    def _domain(self, guess: Guess) -> str:
        if guess.shape is InputShape.TRUTH:
            return "bool"
        if guess.shape is InputShape.CHOICE:
            return f"[{', '.join(map(_item, guess.values))}]"
        numbers = [value for value in guess.values if isinstance(value, (int, Fraction))]
        low, high = 0 if guess.needs_zero else self.ends[0], self.ends[1]
        if guess.shape is InputShape.REAL and numbers and all(0 <= number <= 1 for number in numbers) and any(numbers):
            return "{range: 0..1, type: real}"
        high = max([high, *(1 << int(number).bit_length() + 1 for number in numbers if number >= high)])
        high = min(high, guess.most or high)
        ends = f"{_end(min([low, *(0 for number in numbers if 0 < number < 1)]))}..{_end(high)}"
        return f"{{range: {ends}, type: real}}" if guess.shape is InputShape.REAL else ends

    def _example_rule(self) -> list[str]:
        counts = [name for name, guess in self.inputs.items() if guess.shape in (InputShape.WHOLE, InputShape.REAL)]
        if not counts or not self.example:
            return []
        return [
            "# rules:",
            "#   an-example:",
            f"#     of: {self.example}",
            f"#     increasing_in: {counts[0]}",
        ]

    def _code(self) -> list[str]:
        call = self.call.format(*(name if name in self.inputs else "_" for name in self.arguments))
        given = [f"      {_scalar(source)}: {name}" for source, name in self.given.items()]
        return [
            "code:",
            f"  - file: {_scalar(self.file)}",
            f"    call: {_scalar(call)}",
            *_section("    given", given),
            *_section("    gives", [f"      {name}: {_scalar(source)}" for name, source in self.gives.items()]),
            *(f"      # {' '.join(f'{source} is left out: {why}'.split())}" for source, why in self.left_out.items()),
        ]


_ADVICE = (
    "# The formulas say what the code does today. Mend any that the design means otherwise, and add its rules.",
    "# A proof covers only the values under `inputs`, so check each that is marked as guessed.",
)


def _section(key: str, rows: list[str]) -> list[str]:
    return [f"{key}:", *rows] if rows else []


def _row(name: str, value: str, comment: str = "") -> str:
    return _commented(f"  {name}: {value}", comment)


def _commented(line: str, comment: str) -> str:
    return f"{line:{_COMMENT_COLUMN - 2}}  # {' '.join(comment.split())}" if comment else line


def _end(number: Number) -> str:
    is_power = number > 2**16 and number.numerator.bit_count() == 1
    return f"2^{number.numerator.bit_length() - 1}" if is_power else str(number)


def _item(value: Scalar) -> str:
    if not isinstance(value, str):
        return show_number(value)
    return (
        value
        if value.isidentifier() and value.lower() not in ("true", "false")
        else json.dumps(value, ensure_ascii=False)
    )


def _scalar(text: str) -> str:
    """In quotes only if YAML would read it otherwise."""
    try:
        is_plain = yaml.load(f"{text}: {text}", yaml.BaseLoader) == {text: text}
    except yaml.YAMLError:
        is_plain = False
    return text if is_plain else json.dumps(text, ensure_ascii=False)
