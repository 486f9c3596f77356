"""Choose the adapter for a file, and parse the file once in a run."""

import posixpath
from collections.abc import Callable, Sequence

from checker.design.context import RunContext
from checker.readers.prose.blocks import Block
from checker.readers.prose.formats.markdown import markdown_blocks

ADAPTERS: dict[str, Callable[[str], Sequence[Block]]] = {".md": markdown_blocks, ".markdown": markdown_blocks}


def blocks_of(context: RunContext, path: str) -> Sequence[Block]:
    """The blocks of a document. All callers share them, so none may change them."""
    return context.once(_parse, path)


def _parse(context: RunContext, path: str) -> Sequence[Block]:
    # Plain text is read as Markdown, since people write the same headings, lists and tables in it.
    adapter = ADAPTERS.get(posixpath.splitext(path)[1].lower(), markdown_blocks)
    return adapter(context.read(path))
