"""Decide whether a disagreement is an error. Nobody declared these names, so it takes evidence that we read them right.

Each function gives the doubt that remains, or "" if there is none. A disagreement with a doubt is only a note.
"""

import re

from checker.checks.documents.label_readings import dimension_of
from checker.checks.documents.numbers import exact_value
from checker.checks.documents.own.algebra import FormulaMatch
from checker.checks.documents.own.scope import Expansion, OwnFormula
from checker.design.edits import DIGITS
from checker.notation.units import NUMBER
from checker.readers.prose.own.statement import OwnStatement
from checker.readers.prose.statement import Operand
from checker.terms.printing.text import show

_ARITHMETIC = re.compile(r"[-+*/×·⋅÷−<>≤≥\d]|\\(?:[dt]?frac|times|cdot|[lg]eq?)\b|m(?:in|ax)")
_POWER_OF_NAME = re.compile(r"\b[A-Z][a-z](?:\^|\*\*|[²³])")
_CONSTANT = re.compile(r"[φϕ]|\\(?:var)?phi\b")
_TYPE = re.compile(r"(?i)(?:b?f(?:p|loat)?|u?int|tf)\d+")
_NOT_NUMBERS = "its section has notation of more than plain numbers"


def doubt_of_formulas(statement: OwnStatement, found: FormulaMatch) -> str:
    if statement.is_among_other_maths:
        return _NOT_NUMBERS
    written = " ".join(it.text for it in (statement, statement.follows) if it)
    if not _ARITHMETIC.search(re.sub(r"_\{?\w+", "", written)) and not statement.prose.recalls:
        return "its letters only stand side by side, so they may be no numbers"
    if _CONSTANT.search(written):
        return "one of its letters may be a constant with laws of its own"
    if _POWER_OF_NAME.search(written):
        return "its power may be that of a whole name, and not of the last letter"
    if all(map(_TYPE.fullmatch, re.findall(r"[^\W\d]\w*", written))):
        return "its names may be types, and no numbers"
    if found.drops_name and any(it and it.follows_case for it in (statement, statement.follows)):
        return "the text before it may give the missing name a value"
    return "" if found.is_slip else "no one slip explains that, so it may rest on something that the text says"


def doubt_of_result(statement: OwnStatement, formula: OwnFormula, value: Expansion) -> str:
    """The formula and each value must be close to the result, or else be the only meaning that its name has had."""
    is_near = value.oldest >= statement.group
    if statement.is_among_other_maths and not is_near:
        return _NOT_NUMBERS
    if formula.is_rough and not statement.sides[1:]:
        return "its formula may be only a rule of thumb"
    given = formula.statement
    if given.is_listed and given.group == statement.group and given.at != statement.at and statement.prose.is_other:
        return "its formula was given in the row of another case"
    group, cases = min(value.rivalled_at, formula.rivalled_at)
    if group < statement.group and cases < statement.cases - bool(statement.prose.case):
        return "one of its names has several meanings, and another may be meant here"
    is_led_up_to = statement.prose.has_words and statement.prose.is_plain
    is_tied = is_led_up_to or statement.settings or len(statement.sides) > 1 or is_near
    if not is_tied and statement.headings != formula.statement.headings:
        return "it may be a new value, as it stands under another heading"
    return ""


def doubt_of_figure(side: Operand, value: Expansion) -> str:
    """A stale figure still measures what its formula does, and one slip adds at most one number to a calculation."""
    if (exact_value(value.expr) or 0) < 0 < (exact_value(side.shown) or 0):
        return "the formula may not be meant for values that make it negative"
    if (dimension_of(value.expr) or NUMBER).bytes > 1:
        return "its formula multiplies sizes, so may be about the things that have them"
    ours, theirs = (len(DIGITS.findall(text)) for text in (side.text, show(value.expr)))
    return "it has several more numbers, so may follow another formula" if ours > theirs + 1 else ""
