"""Know a Markdown report that an earlier run left among the documents. It quotes faults, and claims nothing."""

import re

_OPENING = re.compile(r"## specproof: (?:no findings|\d+ \w+.*)\r?\n\r?\n\d+ checks?: \d+ proved")


def is_own_report(text: str) -> bool:
    return bool(_OPENING.match(text))
