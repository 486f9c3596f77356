"""Keep users' text from steering a terminal, or from reordering the text around it."""

import re

CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """One line, with each control character spelled out."""
    one_line = re.sub(r"[ \t]*\n\s*", " ", text) if "\n" in text else text
    return CONTROLS.sub(lambda control: ascii(control[0])[1:-1], one_line.replace("\t", "    "))
