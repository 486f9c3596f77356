"""Read the `inputs` section of a rule file: the range or the list of values that each input may take."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from checker.design.declarations import Name
from checker.notation.dimensions import Measure
from checker.notation.parser import parse_text
from checker.notation.tokens import NotationError
from checker.notation.units import BYTES, describe
from checker.notation.vocabulary import Vocabulary
from checker.readers.rule_file import schema
from checker.readers.rule_file.amounts import read_amount
from checker.readers.rule_file.entries import read_entry
from checker.readers.rule_file.meanings import Meaning, Meanings
from checker.readers.rule_file.problems import Problems, quoted
from checker.readers.rule_file.sorts import FormulaSort, sort_of_value
from checker.readers.rule_file.tree import YamlList, YamlNode, YamlScalar
from checker.terms.domain import BOOLEANS, Domain, Number, Scalar, tidy
from checker.terms.location import Location

_BOOLEANS = {"true": True, "false": False}
_DOTS = re.compile(r"\.\.|．．")
_FORMS = "write a range such as `1..4096`, a list such as `[1, 2, 4]`, or `bool`"


class _Invalid(Exception):
    """The input's values cannot be read. Without a message, the problem has been reported already."""

    def __init__(self, at: Location, message: str = "") -> None:
        self.at = at
        self.message = message


def input_entry(node: YamlNode, problems: Problems) -> schema.Input | None:
    is_type = node in ("bool", "int", "integer", "real", "float")
    return read_entry(
        schema.Input, node, problems, "values" if isinstance(node, YamlList) else "type" if is_type else "range"
    )


def define_input(name: Name, entry: schema.Input, constants: Mapping[str, Scalar], meanings: Meanings) -> Name:
    reader = _DomainReader(name, constants, meanings)
    try:
        domain = reader.read(entry)
    except _Invalid as invalid:
        if invalid.message:
            meanings.formulas.problems.add(invalid.at, f"input `{name.name}`: {invalid.message}")
        return name
    meanings.known[name.name] = Meaning(Measure.of(reader.dimension), sort_of_value(domain.smallest))
    return replace(name, domain=domain, dimension=reader.dimension)


class _DomainReader:
    def __init__(self, name: Name, constants: Mapping[str, Scalar], meanings: Meanings) -> None:
        self.name = name
        self.constants = constants
        self.meanings = meanings
        self.dimension = name.dimension

    def read(self, entry: schema.Input) -> Domain:
        if entry.values is not None:
            if entry.range is not None or entry.step is not None:
                raise _Invalid(self.name.at, "`values` leaves no room for `range` or `step`")
            domain = self._values(entry.values)
        elif entry.type == "bool":
            if entry.range is not None or entry.step is not None:
                raise _Invalid(self.name.at, "a `bool` has no `range` or `step`")
            domain = BOOLEANS
        elif entry.range is None and entry.type is None:
            raise _Invalid(self.name.at, f"it has no `range` or `values`; {_FORMS}")
        else:
            domain = self._range(entry)
        if self.name.unit and sort_of_value(domain.smallest) is not FormulaSort.NUMBER:
            raise _Invalid(self.name.at, "only numbers have a unit")
        return domain

    def _values(self, texts: list[YamlScalar]) -> Domain:
        values = [self._value(text) for text in texts]
        if not values:
            raise _Invalid(self.name.at, "the list of values is empty")
        for text, value in zip(texts, values, strict=True):
            if sort_of_value(value) is not sort_of_value(values[0]):
                advice = "they must be all numbers, all words or all Booleans; quote a number to make it a word"
                raise _Invalid(text.at, f"{quoted(texts[0])} and {quoted(text)} are of different kinds; {advice}")
        return Domain(values=tuple(dict.fromkeys(values)))

    def _value(self, text: YamlScalar) -> Scalar:
        if text.is_quoted:
            return text[1:-1] if re.fullmatch(r"""(["']).*\1""", text) else str(text)
        if text.lower() in _BOOLEANS:
            return _BOOLEANS[text.lower()]
        if "，" in text or "、" in text:
            raise _Invalid(text.at, f"the comma in {quoted(text)} is full-width; write `,`, or quote this")
        if _DOTS.search(text):
            raise _Invalid(text.at, f"a list holds single values; write the range {quoted(text)} with no brackets")
        if re.fullmatch("0[0-9]{2}", text):
            raise _Invalid(text.at, f"YAML split a number at the comma before `{text}`; leave the comma out")
        return self._number(text) if _is_number(text) else str(text)

    def _range(self, entry: schema.Input) -> Domain:
        is_real = entry.type in ("real", "float")
        if entry.range is None:
            if entry.step is not None:
                raise _Invalid(entry.step.at, "`step` needs a `range`")
            return Domain(step=None if is_real else 1)
        text = entry.range
        ends = [end.strip() for end in _DOTS.split(text)]
        if len(ends) != 2 or "..." in text:
            advice = self.meanings.formulas.problems.advice(text, ["bool"], _FORMS)
            raise _Invalid(text.at, f"{quoted(text)} is no range{advice}")
        low, high = (self._number(text.part(end)) if end not in ("", "inf", "-inf", "∞") else None for end in ends)
        if low is not None and high is not None and low > high:
            raise _Invalid(text.at, f"the range {quoted(text)} is empty")
        if entry.step is not None:
            return self._stepped(low, high, entry.step)
        if not is_real and any(isinstance(end, Fraction) for end in (low, high)):
            raise _Invalid(text.at, f"the ends of {quoted(text)} are not whole; add `type: real`, a `step` or a `unit`")
        return Domain(low, high, None if is_real else 1)

    def _stepped(self, low: Number | None, high: Number | None, text: YamlScalar) -> Domain:
        step = self._number(text)
        if step <= 0 or low is None:
            raise _Invalid(text.at, "`step` must be above 0, and counts from the range's lower end")
        return Domain(low, None if high is None else tidy(high - (high - low) % step), step)

    def _number(self, text: YamlScalar) -> Number:
        """The text as a bare number in the input's own unit."""
        amount = read_amount(text, self.constants, self.meanings)
        if amount is None:
            raise _Invalid(text.at)
        value, dimension = amount
        if dimension is None:
            return value
        if self.dimension not in (None, dimension):
            raise _Invalid(text.at, f"{quoted(text)} is {describe(dimension)}, but the input is not")
        if not self.name.unit and dimension != BYTES and isinstance(value, Fraction):
            raise _Invalid(text.at, f"add a `unit` in which to count {quoted(text)}")
        self.dimension = dimension
        return tidy(value / self.name.unit.scale) if self.name.unit else value


def _is_number(text: str) -> bool:
    """`2^10` and `4 KiB` are numbers; `2d` and `1x1` are words."""
    if not re.match(r"[-+(]*\.?\d", text) or re.search(r"\d[xh]\d*$", text[1:] if text.startswith("0x") else text):
        return False
    try:
        parse_text(text, Vocabulary())
    except NotationError as error:
        return "limit" in error.message
    return True
