"""A drafted rule file: a function's summary with formulas added. It can be checked as it is, or printed as YAML."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from itertools import count

import yaml

from checker.design.declarations import Design, Name, Role
from checker.notation.dimensions import Measure
from checker.readers.code.summaries.summary import Summary
from checker.readers.rule_file.definitions import Arm, Definition, Written, define, in_order
from checker.readers.rule_file.formulas import Formulas
from checker.readers.rule_file.meanings import Meaning, Meanings
from checker.readers.rule_file.problems import Problems
from checker.readers.rule_file.sorts import sort_of_value
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.domain import BOOLEANS, Domain, Number, Scalar
from checker.terms.location import Location
from checker.terms.printing.text import show_number

_COMMENT_COLUMN = 40


@dataclass
class Sheet:
    """`constants` and `formulas` map names to texts, and `assumptions` map a text to the reason for it.

    `example` is the quantity that the commented-out rule is about.
    """

    summary: Summary
    example: str = ""
    constants: dict[str, str] = field(default_factory=dict)
    assumptions: dict[str, str] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)

    def design(self) -> Design:
        """What the saved file will declare. Formulas are parsed from their text, so that what is printed is checked."""
        design, problems = self.summary.harness.design(), Problems()
        lines = count(max(it.at.line for it in design.code[0].gives.values()) + len(design.code[0].given) + 1)

        def placed(text: str) -> YamlScalar:
            scalar = YamlScalar(text)
            scalar.at = Location(design.path, next(lines))
            return scalar

        texts = {name: placed(text) for name, text in (self.constants | self.formulas).items()}
        roles = dict.fromkeys(self.constants, Role.CONSTANT)
        names = {**design.names, **{it: Name(it, roles.get(it, Role.QUANTITY), texts[it].at) for it in texts}}
        inputs = self.summary.inputs.values()
        known = {it.name: Meaning(Measure.of(None), sort_of_value(it.domain.smallest)) for it in inputs}
        parser = Formulas(names, {}, problems)
        meanings = Meanings(parser, known)
        definitions = {
            name: Definition([Arm(Written(text, expr))])
            for name, text in texts.items()
            if (expr := parser.parse_value(text) if name in self.constants else parser.parse(text))
        }
        for name in in_order(definitions):
            names[name], _ = define(names[name], definitions[name], meanings)
        assumptions = tuple(filter(None, (meanings.condition(placed(text), "") for text in self.assumptions)))
        problems.raise_any()
        return replace(design, names=names, assumptions=assumptions, findings=tuple(meanings.findings))

    def text(self) -> str:
        function = self.summary.function
        title = f"`{function.short_name}` in {function.path}"
        inputs = [
            _row(it.name, _domain(it.domain), "" if it.domain is BOOLEANS else "guessed")
            for it in self.summary.inputs.values()
        ]
        quantities = [_row(name, _scalar(formula)) for name, formula in self.formulas.items()]
        quantities += [
            _row(name, "{}", "no formula: the code defines it")
            for name in self.summary.outputs
            if name not in self.formulas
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

    def _example_rule(self) -> list[str]:
        counts = [name for name, it in self.summary.inputs.items() if it.domain.is_range]
        if not counts or not self.example:
            return []
        return [
            "# rules:",
            "#   an-example:",
            f"#     of: {self.example}",
            f"#     increasing_in: {counts[0]}",
        ]

    def _code(self) -> list[str]:
        harness, left_out = self.summary.harness, self.summary.left_out
        given = [f"      {_scalar(source)}: {name}" for source, name in harness.given.items()]
        return [
            "code:",
            f"  - file: {_scalar(harness.file)}",
            f"    call: {_scalar(harness.call)}",
            *_section("    given", given),
            *_section("    gives", [f"      {name}: {_scalar(source)}" for name, source in harness.gives.items()]),
            *(f"      # {' '.join(f'{source} is left out: {why}'.split())}" for source, why in left_out.items()),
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


def _domain(domain: Domain) -> str:
    if domain.values is not None:
        return "bool" if domain is BOOLEANS else f"[{', '.join(map(_item, domain.values))}]"
    ends = "..".join("" if end is None else _end(end) for end in (domain.low, domain.high))
    return f"{{range: {ends}, type: real}}" if domain.is_real else ends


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
    """The text, in quotes only if YAML would read it as something else."""
    try:
        is_plain = yaml.load(f"{text}: {text}", yaml.BaseLoader) == {text: text}
    except yaml.YAMLError:
        is_plain = False
    return text if is_plain else json.dumps(text, ensure_ascii=False)
