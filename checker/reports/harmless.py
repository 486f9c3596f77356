"""Escape users' text, so that it cannot send commands to a terminal or a CI job, or reorder the text around it."""

import re

CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions obeys `##[error]` anywhere in a line of its log, as Azure Pipelines does `##vso[task.complete]`.
COMMAND_BRACKET = re.compile(r"(?:(?<=##)|(?<=##vso))\[", re.IGNORECASE)
# It also obeys `::error::` at the start of a line. The names keep C++'s `::std::size` as it is.
_COMMAND_COLON = re.compile(
    r"^(\s*):(?=:(?:\w+-\w|(?:debug|notice|warning|error|group|endgroup|echo)\b))", re.IGNORECASE
)


def harmless(text: str) -> str:
    """One line, with each control character, and the sign that would start a workflow command, spelled out."""
    one_line = re.sub(r"[ \t]*\n\s*", " ", text) if "\n" in text else text
    visible = CONTROLS.sub(lambda control: ascii(control[0])[1:-1], one_line.replace("\t", "    "))
    return COMMAND_BRACKET.sub(r"\\x5b", _COMMAND_COLON.sub(r"\1\\x3a", visible))
