"""Blocks map back to their file, and the reader needs nothing of Markdown."""

import re

import pytest

from checker.design.context import RunContext
from checker.design.declarations import Design, DocumentEntry
from checker.readers.prose.blocks import Block, BlockKind, Markup
from checker.readers.prose.formats.markdown import markdown_blocks
from checker.readers.prose.formats.read import blocks_of
from checker.readers.prose.read import read_statements
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.source_map import map_lines
from checker.terms.location import Location

DOCUMENTS = {
    "paragraph": "one\n   n = 2  \nm = 3",
    "headings": "## n = 2 ##\n\nTitle\n=====\n",
    "nested": "> 1. 1\n>    m = 3\nlazy\n\n- - 分组 D = 4\n",
    "fence": "- x\n\n  ```\n  a = 1\n\n  \tb = 2\n  ```\n",
    "unclosed fence": "```\na = 1",
    "indented": "- x\n\n\t\ta = 1\n\t\tb = 2\n",
    "display": "> $$\n> a\n> + b\n>\n> = 3\n> $$\n",
    "html": "  <div>\n  a = 1\n  </div>\n",
    "table": "> | a | a |\n> |---|---|\n> | 1 \\| 1 | 1 |\n> | | `x` |\n> | 2\n",
    "front matter": "---\nissue: 1\n---\na = 1\r\nb = 2\r\n",
}


@pytest.mark.parametrize("document", DOCUMENTS.values(), ids=DOCUMENTS)
def test_every_character_maps_to_its_place_in_the_file(document):
    lines, places = document.splitlines(), []
    for block in markdown_blocks(document):
        cells = [pair for row in block.rows for pair in zip(row.cells, row.sources, strict=True)]
        for text, source in cells or [(block.text, block.source)]:
            for found in re.finditer(r"\S", text):
                line, column = source.position(found.start())
                assert lines[line - 1][column] == found[0]
                places.append((line, column))
    assert places
    assert places == sorted(set(places))


def test_text_that_repeats_its_marker_maps_to_the_text():
    (block,) = markdown_blocks("1. 1")
    assert block.source.position(0) == (1, 3)


def test_another_format_needs_only_blocks_and_its_own_markup():
    markup = Markup(str, re.compile(r"``(?P<code>.+?)``|:math:`(?P<math>.+?)`"), str)
    text = r"We get :math:`2 \times 3 = 6`, and <!-- ``4 * 5 = 20`` --> too."
    block = Block(BlockKind.PROSE, 2, text, markup, map_lines(text, ["", text], 2))
    entry = DocumentEntry("a.rst", Location("a.rst", 1))
    statements = read_statements([block], [entry], DocumentNames(Design("")), is_issue=False)
    assert [(it.at.line, it.links[0].term.text) for it in statements] == [(2, "6"), (2, "20")]


def test_plain_text_is_read_like_markdown_and_parsed_once(tmp_path):
    (tmp_path / "notes.txt").write_text("Sizes\n=====\n\n    2 * 3 = 6\n")
    context = RunContext(tmp_path)
    blocks = blocks_of(context, "notes.txt")
    assert [block.shape for block in blocks] == [BlockKind.HEADING, BlockKind.FENCE]
    assert blocks_of(context.fork(), "notes.txt") is blocks
