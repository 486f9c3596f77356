"""Recognise a Markdown report that specproof wrote. It quotes faults, so it must not be read as a document."""

from checker.readers.prose.patterns import regex

_OPENING = regex(r"## specproof: (?:no findings|\d+ \w+.*)\r?\n\r?\n\d+ checks?: \d+ proved")


def is_own_report(text: str) -> bool:
    return bool(_OPENING.match(text))
