"""Explain a YAML syntax error by what the author typed, in place of the parser's own message."""

import re
import unicodedata

import yaml

from checker.design.errors import InvalidProject, Problem
from checker.terms.location import Location

# YAML refuses the first kind, ends a line at the second, and takes the third for part of a key.
_ODD = re.compile(
    r"(?P<control>[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff\u2028\u2029])"
    r"|^ *(?:- +)?(?P<indent>[\u00a0\u2000-\u200b\u3000\ufeff])(?=.*\S)"
    r"|^[ -]*\w[\w-]*:(?P<after>[\u00a0\u2000-\u200b\u3000])",
    re.MULTILINE,
)
_CAUSES = (
    (r"^(?:<{7}|={7}|>{7})", "this is a merge conflict's marker; resolve the conflict"),
    (r"^```", "this is a Markdown fence, pasted with the rules; remove it"),
    (r"^ *\t", "the line is indented with a tab; YAML needs spaces"),
    (r"^[ -]*[\w-]+：", "the colon is full-width (`：`); write `: `"),
    (r"[{\[][^#]*[，｝］]", "a comma or bracket is full-width; write it in ASCII"),
    (r"^[ -]*[\w-]+:[^\s:]", "a key's colon needs a space after it"),
    (r"""(?::|^ *-) +(["']).*?\1 *[^\s#,}\]]""", "YAML takes the first quotes for its own; quote this whole value"),
    (r"\{[^#]*[\w)] ?[\[{]", "YAML split this formula at a bracket or a comma; quote this"),
    (r"(?::|^ *-) +[*&|>%@`]", "YAML gives this value's first sign a meaning of its own; quote this"),
    (r": +[^{#]*: ", "YAML reads the second `: ` as another key; quote this"),
    (r"(?::|^ *-) +\[.*\] *[^\s#,}]", "YAML reads a leading `[` as a list; quote this"),
)


def refuse_odd_characters(path: str, source: str) -> None:
    if odd := _ODD.search(source):
        character = odd[odd.lastgroup or 0]
        name = f"U+{ord(character):04X} {unicodedata.name(character, 'control character').lower()}"
        advice = "remove it, and save the file as UTF-8" if odd["control"] else "YAML needs a plain space here"
        at = Location(path, source.count("\n", 0, odd.start()) + 1)
        raise InvalidProject([Problem(at, f"the line holds {name}; {advice}")])


def explain(path: str, source: str, error: yaml.MarkedYAMLError) -> Problem:
    lines = source.rstrip("\n").split("\n")
    marks = [min(mark.line, len(lines) - 1) for mark in (error.problem_mark, error.context_mark) if mark] or [0]
    if "depth" in str(error.problem):
        return Problem(Location(path, marks[0] + 1), "the YAML is nested deeper than the limit")
    for number in (*marks, max(marks[0] - 1, 0)):
        for pattern, cause in _CAUSES:
            if re.search(pattern, lines[number][:1000]) and not lines[number].lstrip().startswith("#"):
                return Problem(Location(path, number + 1), f"not valid YAML: {cause}")
    context = error.context or ""
    if "flow" in context or "quoted" in context:
        cause = "a bracket or quote that opens here is not closed; if it is part of a formula, quote this"
        return Problem(Location(path, marks[-1] + 1), f"not valid YAML: {cause}")
    number = marks[-1] if "simple key" in context else marks[0]
    return Problem(Location(path, number + 1), f"not valid YAML: {error.problem}; check the indentation and colons")
