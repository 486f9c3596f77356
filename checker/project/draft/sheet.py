"""A drafted rule file: a function's summary with formulas added. It can be checked as it is, or printed as YAML."""

from __future__ import annotations

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import yaml

from checker.design.context import RunContext
from checker.design.declarations import Design
from checker.readers.code.summaries.harness import NO_FILE, Harness
from checker.readers.code.summaries.summary import Summary
from checker.readers.rule_file.load import parse_design
from checker.reports.wording import listed
from checker.terms.domain import BOOLEANS, Domain, Number, Scalar
from checker.terms.printing.text import show_number

_COMMENT_COLUMN = 40
_WIDTH = 116
_MAX_NAMED = 12


class DraftedRule(NamedTuple):
    """`says` is a sentence with no full stop, and `keys` are the rule's other keys."""

    name: str
    says: str
    keys: dict[str, str | list[str]]

    def lines(self) -> list[str]:
        keys = {"says": f"{self.says.replace('`', '')}.", **self.keys} if self.says else self.keys
        texts = {key: _scalar(it) if isinstance(it, str) else f"[{', '.join(it)}]" for key, it in keys.items()}
        return [f"{self.name}:", *(f"  {key}: {text}" for key, text in texts.items())]


class Doubt(NamedTuple):
    """A rule that is proved outside a `regime`, and fails in it. `likewise` are other inputs for which that is so."""

    rule: DraftedRule
    regime: str
    witness: str
    likewise: tuple[str, ...] = ()

    def sentences(self) -> list[str]:
        others = listed([f"`{it}`" for it in self.likewise], "and")
        likewise = [f"The same goes for {others}."] if others else []
        return [f"{self.rule.says}, except {self.regime}.", f"There {self.witness}.", *likewise]


@dataclass
class Sheet:
    """`constants` and `formulas` map names to texts, and `assumptions` map a text to the reason for it."""

    summary: Summary
    no_formula: dict[str, str] = field(default_factory=dict)  # why, for some of the outputs that have none
    constants: dict[str, str] = field(default_factory=dict)
    assumptions: dict[str, str] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)
    rules: list[DraftedRule] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def design(self, context: RunContext) -> Design:
        """What the saved file will declare. It is parsed from the text, so that what is printed is what is checked."""
        return parse_design(NO_FILE, self.text(), context)

    @property
    def names(self) -> set[str]:
        return {*self.summary.inputs, *self.summary.outputs, *self.constants, *self.formulas}

    def text(self, *more: Sheet) -> str:
        """The rule file with this sheet and any `more` of the same function, which share only inputs with it."""
        function, sheets = self.summary.function, (self, *more)
        title = f"`{function.short_name}` in {function.path}"
        parts = [it._sections() for it in sheets]
        sections = [
            [f"# Drafted from {' '.join(title.split())}.", *_ADVICE],
            [_commented("docs: []", "list the documents that state these formulas")],
            _section("inputs", list(dict.fromkeys(row for it in sheets for row in it._inputs()))),
            *(_section(key, [row for it in parts for row in it[key]]) for key in parts[0]),
        ]
        return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"

    def left_out(self, quote: str) -> Iterator[str]:
        """A sentence on each value that is left out. Many with one reason share a sentence."""
        by_reason: defaultdict[str, list[str]] = defaultdict(list)
        for source, why in self.summary.left_out.items():
            by_reason[why].append(f"{quote}{source}{quote}")
        for why, sources in by_reason.items():
            if len(sources) > _MAX_NAMED:
                yield f"{', '.join(sources[:3])} and {len(sources) - 3} more are left out: {why}"
            else:
                yield from (f"{it} is left out: {why}" for it in sources)

    def _inputs(self) -> list[str]:
        return [
            _row(it.name, _domain(it.domain), "" if it.domain is BOOLEANS else self._origin(it.name))
            for it in self.summary.inputs.values()
        ]

    def _sections(self) -> dict[str, list[str]]:
        quantities = [_row(name, _scalar(formula)) for name, formula in self.formulas.items()]
        quantities += [
            _row(name, "{}", "no formula: the code defines it")
            for name in self.summary.outputs
            if name not in self.formulas
        ]
        return {
            "constants": [_row(name, _scalar(value)) for name, value in self.constants.items()],
            "assume": [_commented(f"  - {_scalar(test)}", why) for test, why in self.assumptions.items()],
            "quantities": quantities,
            "rules": self._rules(),
            "code": self._code(),
        }

    def _origin(self, name: str) -> str:
        sources = self.summary.harness.inputs[name].sources
        return f"guessed from {listed(sources, 'and')}" if sources else "guessed"

    def _rules(self) -> list[str]:
        lines = [f"  {line}" for rule in self.rules for line in rule.lines()]
        for doubt in self.doubts:
            first, *others = doubt.sentences()
            words = (line for it in (f"This may be a bug: {first}", *others) for line in textwrap.wrap(it, _WIDTH))
            lines += ["", *(f"  # {line}" for line in (*words, *doubt.rule.lines()))]
        return lines

    def _code(self) -> list[str]:
        summary = self.summary
        return [
            *([f"  # {_ON_THEIR_OWN}"] if summary.entries else []),
            *(line for harness in summary.entries or [summary.harness] for line in _entry(harness)),
            *(f"      # {' '.join(it.split())}" for it in self.left_out("")),
        ]


def _entry(harness: Harness) -> list[str]:
    values = {source: _scalar(text) for source, text in harness.given_texts.items()}
    values |= {source: f"{{value: {values[source]}, type: {it}}}  # guessed" for source, it in harness.types.items()}
    given = [f"      {_scalar(source)}: {text}" for source, text in values.items()]
    return [
        f"  - file: {_scalar(harness.file)}",
        *([f"    stubs: [{', '.join(harness.stubs)}]"] if harness.stubs else []),
        *([f"    search: [{', '.join(map(_in_a_list, harness.search))}]  # guessed"] if harness.search else []),
        *([f"    inside: {_scalar(harness.inside)}"] if harness.inside else []),
        *([f"    call: {_scalar(harness.call)}"] if harness.template else []),
        *_section("    given", given),
        *_section("    gives", [f"      {name}: {_scalar(source)}" for name, source in harness.gives.items()]),
    ]


_ON_THEIR_OWN = "With `inside`, each formula is checked on its own, and not the code that leads to it or uses it."
_ADVICE = (
    "# The formulas and rules say what the code does today. Mend any that the design means otherwise, and add more.",
    "# A proof covers only the values under `inputs`, so check each that is marked as guessed.",
)


def _in_a_list(text: str) -> str:
    return text if re.fullmatch(r"[\w./-]+", text) and _scalar(text) == text else json.dumps(text, ensure_ascii=False)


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
    digits = str(number)
    if number > 2**16 and number.numerator.bit_count() == 1:
        return f"2^{number.numerator.bit_length() - 1}"
    return f"1e{len(digits) - 1}" if number > 2**16 and digits.rstrip("0") == "1" else digits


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
