"""Read the documents that a design lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from checker.design.context import RunContext
from checker.design.declarations import CodeEntry, Design, DocumentEntry
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.comments import comments_of
from checker.readers.code.frontend import is_source_code
from checker.readers.issues import Issue, expected_lines, read_issue
from checker.readers.prose.blocks import Block
from checker.readers.prose.formats import DOCUMENT_SUFFIXES
from checker.readers.prose.formats.read import blocks_of
from checker.readers.prose.formats.source_code import comment_blocks, with_named_results
from checker.readers.prose.layout.listings import listing_comments
from checker.readers.prose.own.read import read_own_statements
from checker.readers.prose.own.statement import OwnStatement
from checker.readers.prose.read import read_statements
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.sharing import SharedReadings, Statements
from checker.readers.prose.statement import Form, Statement
from checker.readers.prose.statements.sums import may_hold_sum
from checker.readers.prose.wording.footnotes import Footnotes
from checker.terms.location import Location


@dataclass(frozen=True)
class Document:
    """`expected` holds the lines of an issue that stand under "Expected". `own` is about the names that it defines."""

    path: str
    statements: Sequence[Statement]
    issue: Issue | None = None
    expected: frozenset[int] = frozenset()
    own: Sequence[OwnStatement] = ()


def read_documents(design: Design, context: RunContext) -> list[Document]:
    """In the order of their first entries. Text that several entries cover is read once, under them all."""
    entries: dict[str, list[DocumentEntry]] = {}
    for entry in design.documents:
        entries.setdefault(entry.path, []).append(entry)
    names, documents = DocumentNames(design), []
    problems: list[Problem] = []
    for path, listing in entries.items():
        try:
            documents.append(_read(path, context, listing, names, design.code))
        except InvalidProject as invalid:
            problems += invalid.problems
    if problems:
        raise InvalidProject(problems)
    return documents


def document_paths(context: RunContext) -> list[str]:
    """The documents that git does not ignore, and the links that may hide more of them."""
    return sorted({path for suffix in DOCUMENT_SUFFIXES for path in context.unignored(suffix)})


def read_without_rules(path: str, context: RunContext) -> Document:
    """A document's sums and its own names. In source code, a comment's names are the code's, so only sums are read."""
    entries, names = [DocumentEntry(path, Location(path, 1))], DocumentNames(Design(""))
    if not is_source_code(path):
        return _read(path, context, entries, names)
    blocks = comment_blocks(it for it in comments_of(context, path) if may_hold_sum(it.text))
    return Document(path, _in_comments(blocks, entries))


def _in_comments(blocks: Sequence[Block], entries: Sequence[DocumentEntry]) -> list[Statement]:
    statements = read_statements(blocks, entries, DocumentNames(Design("")), is_issue=False) if blocks else ()
    return [replace(it, is_terse=True) for it in statements if it.form is Form.SUM]


def _read(
    path: str,
    context: RunContext,
    entries: Sequence[DocumentEntry],
    names: DocumentNames,
    code: Sequence[CodeEntry] = (),
) -> Document:
    blocks = blocks_of(context, path)
    if is_source_code(path):
        blocks = with_named_results(blocks, [entry for entry in code if entry.file == path])
        statements, own = _statements(blocks, entries, names, is_issue=False)
        return Document(path, statements, own=own)
    issue = read_issue(path, context.read(path))
    read = partial(_statements, blocks, entries, is_issue=issue is not None)
    is_whole = not any(entry.section or entry.names or entry.when or entry.ignore for entry in entries)
    statements, own = context.once(_shared_readings, path).statements(names, read) if is_whole else read(names)
    return Document(path, statements, issue, frozenset(expected_lines(blocks) if issue else ()), own)


def _statements(
    blocks: Sequence[Block], entries: Sequence[DocumentEntry], names: DocumentNames, *, is_issue: bool
) -> Statements:
    """An issue is not checked against itself, as it sets wrong formulas beside right ones."""
    own = () if is_issue else read_own_statements(blocks, entries, names)
    stated = read_statements(blocks, entries, names, is_issue=is_issue)
    if comments := [] if is_issue else list(listing_comments(blocks)):
        whole = [replace(it, names={}, when=None) for it in entries if not it.section]
        stated = sorted([*stated, *(_in_comments(comments, whole) if whole else ())], key=lambda it: it.at.line)
    if not (stated or own):
        return stated, own
    notes = Footnotes(blocks)
    doubts = [notes.doubt(*(term.at for term in it.terms)) for it in stated]
    own_doubts = [notes.doubt(*(side.at for side in it.sides if side)) for it in own]
    return (
        [replace(it, unclear=it.unclear or doubt) if doubt else it for it, doubt in zip(stated, doubts, strict=True)],
        [it.doubted(doubt) if doubt else it for it, doubt in zip(own, own_doubts, strict=True)],
    )


def _shared_readings(context: RunContext, path: str) -> SharedReadings:
    """Through `RunContext.once`, this gives each document one store for the run."""
    return SharedReadings()
