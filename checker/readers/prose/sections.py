"""A document's headings, and the lines that stand under them."""

import re
import unicodedata
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline").use(front_matter_plugin)


class Heading(NamedTuple):
    text: str
    level: int
    line: int


def block_tokens(text: str) -> list[Token]:
    """Blocks only: inline markup is left as written, because `a*b*c` is a product here."""
    return _MARKDOWN.parse(text)


def headings_of(tokens: list[Token]) -> list[Heading]:
    return [
        Heading(tokens[count + 1].content, int(token.tag[1]), token.map[0] + 1)
        for count, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    ]


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", unicodedata.normalize("NFKC", heading))
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text.strip().lower()))


def names_heading(wanted: str, heading: str) -> bool:
    return wanted.strip() == heading or slug(wanted) == slug(heading) != ""


def has_section(text: str, heading: str) -> bool:
    """Whether some heading has this text or slug."""
    return any(names_heading(heading, found.text) for found in headings_of(block_tokens(text)))
