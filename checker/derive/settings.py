"""Parses the `--set` values and the conditions that a user gives to `derive`, using the design's names and units."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from checker.design.declarations import Design, Name, Role
from checker.design.errors import SpecproofError
from checker.notation.dimensions import DimensionError, Measure, infer
from checker.notation.parser import parse_text
from checker.notation.tokens import NotationError
from checker.notation.units import NUMBER, describe
from checker.notation.vocabulary import Vocabulary
from checker.readers.rule_file.problems import nearest
from checker.terms.domain import Domain, Number, Point, Scalar, tidy
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, bare
from checker.terms.printing.text import show_number
from checker.terms.walk import postorder

_RANGE = re.compile(r"(.*?)\.\.(.*?)(?:(?::|,?\s*\bstep\b|\bin steps of\b)(.+))?")


def spelled(design: Design, spelling: str) -> Name | None:
    """The name with this spelling, or else with this `aka`."""
    return design.names.get(spelling) or next((it for it in design.names.values() if spelling in it.aka), None)


def declared(design: Design, spelling: str, flag: str) -> Name:
    if found := spelled(design, spelling):
        return found
    raise SpecproofError(f"{flag}: {unknown_name(spelling, design.names, f' in {design.path}')}")


def unknown_name(spelling: str, names: Iterable[str], where: str = "") -> str:
    meant = nearest(spelling, names)
    return f"unknown name `{spelling}`{where}" + (f"; did you mean `{meant}`?" if meant else "")


def parse_settings(written: Mapping[str, str], design: Design) -> tuple[Point, dict[str, Name]]:
    """The inputs' bare numbers in the order of their declarations, and the constants with their new values."""
    inputs: Point = {}
    constants = {}
    for spelling, text in written.items():
        flag = f"--set {spelling}={text}"
        name = declared(design, spelling, flag)
        if name.name in inputs or name.name in constants:
            raise SpecproofError(f"{flag}: {name.name} is set twice")
        if name.role is Role.QUANTITY:
            raise SpecproofError(f"{flag}: {name.name} is a quantity, and only inputs and constants can be set")
        if name.domain is None:
            constants[name.name] = replace(name, formula=_amount(text, name, flag))
            continue
        value = inputs[name.name] = _value(text, name, name.domain, flag)
        if value not in name.domain:
            raise SpecproofError(f"{flag} is out of range: {name.name} takes {domain_text(name)} ({name.at})")
    return {name: inputs[name] for name in design.names if name in inputs}, constants


def parse_ranges(written: Mapping[str, str], design: Design) -> dict[str, Name]:
    """Each name of `--over` as an input. A constant becomes one, and an input keeps only its values in the range."""
    ranged = {}
    for spelling, text in written.items():
        flag = f"--over {spelling}={text}"
        name = declared(design, spelling, flag)
        if name.role is Role.QUANTITY:
            raise SpecproofError(f"{flag}: {name.name} is a quantity, and only inputs and constants can be varied")
        if name.domain and isinstance(name.domain.smallest, str | bool):
            raise SpecproofError(f"{flag}: {name.name} is not a number")
        domain = _range(text, name, flag)
        domain = _narrowed(name, name.domain, domain, flag) if name.domain else domain
        ranged[name.name] = replace(name, role=Role.INPUT, domain=domain, formula=None, formula_at=None, cases=())
    return ranged


def _range(text: str, name: Name, flag: str) -> Domain:
    """`16..176`, `16..176 step 16` or `16, 32, 64`. It is of real numbers if an end, or the constant, is not whole."""

    def number(part: str) -> Number:
        value = value_at(_amount(part, name, flag), {})
        if isinstance(value, bool) or not isinstance(value, int | Fraction):
            raise SpecproofError(f"{flag}: `{part.strip()}` is not an exact number")
        return value

    parts = _RANGE.fullmatch(text := unicodedata.normalize("NFKC", text).strip("[] "))
    if parts is None:
        if "," not in text:
            raise SpecproofError(
                f"{flag}: write a range such as 16..176 or `16..176 step 16`, or a list such as 16,32,64"
            )
        return Domain(values=tuple(dict.fromkeys(map(number, text.split(",")))))
    low, high, step = (number(it) if it and it.strip() else None for it in parts.groups())
    if low is None or (high is not None and high < low) or (step is not None and step <= 0):
        raise SpecproofError(f"{flag}: a range needs a lower end that is not above its upper one, and a step above 0")
    present = name.formula and value_at(name.formula, {})
    if step is None and not any(isinstance(it, Fraction) for it in (low, high, present)):
        step = 1
    return Domain(low, high if high is None or step is None else tidy(high - (high - low) % step), step)


def _narrowed(name: Name, whole: Domain, part: Domain, flag: str) -> Domain:
    if part.values is not None:
        kept = part if all(it in whole for it in part.values) else None
    elif whole.values is not None:
        values = tuple(it for it in whole.values if it in replace(part, step=None))
        kept = Domain(values=values) if values else None
    elif part.step not in (None, 1):
        is_on_grid = part.smallest in whole and (whole.step is None or part.step % whole.step == 0)
        kept = part if is_on_grid and (whole.high is None if part.high is None else part.high in whole) else None
    else:
        low, high = part.smallest, whole.high if part.high is None else part.high
        assert not isinstance(low, str)
        is_inside = all(it is None or it in replace(whole, step=None) for it in (low, high))
        if whole.step:
            origin = whole.low or 0
            low, high = low + (origin - low) % whole.step, high and high - (high - origin) % whole.step
        kept = (
            Domain(tidy(low), high and tidy(high), whole.step) if is_inside and (high is None or low <= high) else None
        )
    if kept is None:
        raise SpecproofError(f"{flag} is out of range: {name.name} takes {domain_text(name)} ({name.at})")
    return kept


def parse_condition(text: str, design: Design) -> Expr:
    return _parse(text, design, f"--where `{text}`")[0]


def domain_text(name: Name) -> str:
    """An input's values, as in `16..4096 in steps of 16`."""
    domain, unit = name.domain, f" {name.unit.spelling}" if name.unit else ""
    assert domain is not None
    if domain.values is not None:
        *others, last = map(show_number, domain.values)
        return " or ".join(filter(None, (", ".join(others), last))) + unit
    span = "..".join("" if end is None else _end(end) for end in (domain.low, domain.high)) + unit
    if domain.step is None:
        return f"any real value in {span}"
    return span + ("" if domain.step == 1 else f" in steps of {show_number(domain.step)}")


def _end(end: Number) -> str:
    return (
        f"2^{end.bit_length() - 1}"
        if isinstance(end, int) and end >= 2**32 and end.bit_count() == 1
        else show_number(end)
    )


def _value(text: str, name: Name, domain: Domain, flag: str) -> Scalar:
    word = text.strip("\"'")
    if isinstance(domain.smallest, str):
        return word
    if isinstance(domain.smallest, bool):
        return {"true": True, "1": True, "false": False, "0": False}.get(word.lower(), word)
    value = value_at(_amount(text, name, flag), {})
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        raise SpecproofError(f"{flag}: this is not an exact number, and {name.name} takes {domain_text(name)}")
    return value


def _amount(text: str, name: Name, flag: str) -> Expr:
    """A number is the name's bare number, unless it comes with a unit."""
    amount, measure = _parse(text, Design(""), flag)
    if value_at(amount, {}) is None:
        raise SpecproofError(f"{flag}: this has no value")
    if not any(node.op is Op.MEASURED for node in postorder(amount)):
        return amount
    wanted = name.dimension or NUMBER
    if measure.dimension != wanted:
        raise SpecproofError(f"{flag}: this is {describe(measure.dimension)}, but {name.name} is {describe(wanted)}")
    return bare(amount, name.unit) if name.unit else amount


def _parse(text: str, design: Design, flag: str) -> tuple[Expr, Measure]:
    values = (value for it in design.names.values() if it.domain for value in it.domain.values or ())
    vocabulary = Vocabulary(design.names, design.functions, words=(it for it in values if isinstance(it, str)))
    try:
        expr = parse_text(text, vocabulary)
        return expr, infer(expr, lambda name: Measure.of(design.names[name].dimension))
    except NotationError as error:
        reason = unknown_name(error.unknown, design.names) if error.unknown and design.names else error.message
    except DimensionError as error:
        reason = f"{describe(error.left)} meets {describe(error.right)}; write each number with its unit"
    raise SpecproofError(f"{flag}: {reason}")
