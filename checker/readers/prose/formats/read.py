"""Choose the adapter for a file, and parse the file once in a run."""

import posixpath
from collections.abc import Sequence

from checker.design.context import RunContext
from checker.readers.code.comments import comments_of
from checker.readers.code.frontend import is_source_code
from checker.readers.prose.blocks import Block
from checker.readers.prose.formats.markdown import markdown_blocks
from checker.readers.prose.formats.notebook import notebook_blocks
from checker.readers.prose.formats.source_code import comment_blocks


def blocks_of(context: RunContext, path: str) -> Sequence[Block]:
    """The blocks of a document. All callers share them, so none may change them."""
    return context.once(_parse, path)


def _parse(context: RunContext, path: str) -> Sequence[Block]:
    if is_source_code(path):
        return comment_blocks(comments_of(context, path))
    text, suffix = context.read(path), posixpath.splitext(path)[1].lower()
    if suffix == ".rst":
        from checker.readers.prose.formats.restructured import restructured_blocks

        return restructured_blocks(text)
    # Plain text is read as Markdown, since people write the same headings, lists and tables in it.
    return notebook_blocks(text, path) if suffix == ".ipynb" else markdown_blocks(text)
