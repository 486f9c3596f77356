"""Read the statements of one Markdown file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from checker.design.declarations import Condition, DocumentEntry
from checker.notation.parser import parse_text
from checker.notation.tokens import NotationError
from checker.readers.markdown.blocks import Block, Shape
from checker.readers.markdown.chains import find_chains
from checker.readers.markdown.claims import Claims
from checker.readers.markdown.clauses import Clauses
from checker.readers.markdown.conditions import Branch, ConditionReader
from checker.readers.markdown.helpers import Helpers, Placed, helper_spellings
from checker.readers.markdown.ignoring import ignored_mentions
from checker.readers.markdown.masking import MASK, clean_prose, readable
from checker.readers.markdown.names import Names
from checker.readers.markdown.passages import Passage, carry_on, text_passages
from checker.readers.markdown.sections import names_heading
from checker.readers.markdown.sentences import Context, Sentences
from checker.readers.markdown.statement import Form, Premise, Statement
from checker.readers.markdown.stream import Stream
from checker.readers.markdown.sums import may_hold_sum
from checker.readers.markdown.tables import table_passages
from checker.readers.markdown.words import INTRODUCES_HELPER
from checker.terms.location import Location

MAX_LINE_LENGTH = 100_000


def read_statements(
    blocks: Sequence[Block], entries: Sequence[DocumentEntry], names: Names, *, is_issue: bool
) -> list[Statement]:
    """`entries` are all those that list the file."""
    statements = []
    for headings, group in groupby(blocks, key=lambda block: block.headings):
        covering = [
            entry
            for entry in entries
            if entry.section is None or any(names_heading(entry.section, heading.text) for heading in headings)
        ]
        if covering:
            statements += _Section(list(group), covering, names, is_issue).statements()
    return sorted(statements, key=lambda statement: statement.at.line)


class _Section:
    """The blocks under one heading, up to the next. Helpers, and what "otherwise" follows, hold within it."""

    def __init__(self, blocks: list[Block], entries: list[DocumentEntry], names: Names, is_issue: bool) -> None:
        self._path, self._entries, self._is_issue = entries[0].path, entries, is_issue
        self._blocks = [block for block in blocks if names.declared or may_hold_sum(_written(block))]
        self._names = names.local({spelled: name for entry in entries for spelled, name in entry.names.items()})
        self._contexts: dict[Passage, Context] = {}
        self._histories: dict[Passage | None, list[tuple[int, Branch]]] = {}
        self._parents: dict[Passage | None, Passage | None] = {}
        self._placed: list[Placed] = []
        self._premises: dict[Block, Premise] = {}

    def statements(self) -> list[Statement]:
        passages = [it for it in list(self._passages()) if self._names.declared or may_hold_sum(it.text)]
        for passage in passages:
            self._cut_long_lines(passage)
        streams = [self._stream(passage) for passage in passages]
        spellings = [it for stream in streams for it in helper_spellings(stream)] if self._names.declared else []
        if spellings:
            self._names = self._names.local(helpers=spellings)
            streams = [self._stream(passage) for passage in passages]
        granted = (*(entry.when for entry in self._entries if entry.when), *self._heading_conditions())
        count = {block: place for place, block in enumerate(self._blocks)}
        for passage, stream in zip(passages, streams, strict=True):
            if passage.block not in self._premises:
                self._premises[passage.block] = self._directed(passage.block, Premise(granted=granted))
            self._read(passage, stream, count[passage.block])
        return Helpers(self._placed, self._names).statements()

    def _cut_long_lines(self, passage: Passage) -> None:
        lines = passage.text.split("\n")
        for count, line in enumerate(lines):
            if len(line) > MAX_LINE_LENGTH:
                lines[count] = MASK
                at, reason = (
                    Location(self._path, passage.line + count),
                    f"the line is longer than the limit of {MAX_LINE_LENGTH} characters",
                )
                if re.search("[=≈≤≥]", line):
                    self._placed.append(
                        Placed(Statement(Form.UNREADABLE, at, readable(line[:40]) + "…", reason=reason), 0)
                    )
        passage.text = "\n".join(lines)

    def _stream(self, passage: Passage) -> Stream:
        is_fenced = passage.block.shape is Shape.FENCE
        return Stream(passage.text, Location(self._path, passage.line), self._names, is_fenced=is_fenced)

    def _passages(self) -> Iterator[Passage]:
        last_of: dict[Block | None, Passage] = {}
        previous = None
        for block in self._blocks:
            lead = last_of.get(block.lead)
            is_table = block.shape is Shape.TABLE
            for passage in table_passages(block, lead, self._names) if is_table else text_passages(block, lead):
                if previous is None or is_table or not carry_on(previous, passage):
                    previous = passage
                    yield passage
                last_of[block] = previous

    def _heading_conditions(self) -> Iterator[Condition]:
        """A heading such as "Case 2: S_in > L2" names the regime of its section."""
        for heading in self._blocks[0].headings if self._blocks and self._names.declared else ():
            stream = Stream(clean_prose(heading.text), Location(self._path, heading.line), self._names)
            chains = find_chains(stream)
            reader, orders = (
                ConditionReader(stream, Clauses(stream, chains)),
                [chain for chain in chains if chain.is_order],
            )
            test = reader.branch(orders[0].start, orders[-1].end).test if orders else reader.named_case(0)
            if test:
                yield test

    def _directed(self, block: Block, premise: Premise) -> Premise:
        """With the conditions of the block's comments."""
        for text, line in block.directives:
            word, _, written = " ".join(text.split()).partition(" ")
            at = Location(self._path, line)
            if word.lower().rstrip(":,.") == "ignore" or not self._names.declared:
                continue
            try:
                if word.lower().rstrip(":") != "when":
                    raise NotationError("a comment says `ignore` or `when CONDITION`", 0, 0)
                condition = Condition(parse_text(written, self._names.vocabulary, at), written, at)
                premise = replace(premise, granted=(*premise.granted, condition))
            except NotationError as error:
                unreadable = Statement(Form.UNREADABLE, at, f"specproof: {text}", reason=error.message)
                self._placed += (
                    [Placed(unreadable, 0)] if all(it.statement != unreadable for it in self._placed) else []
                )
                premise = replace(premise, doubt=written or word)
        return premise

    def _context(self, passage: Passage) -> Context:
        lead = self._contexts.get(passage.lead) if passage.lead else None
        earlier = self._contexts.get(passage.earlier) if passage.earlier else lead
        context = Context(settings=earlier.settings if earlier else {}, group=passage.block.group)
        if lead and passage.continues:
            context.held, context.branches, context.history = lead.held, list(lead.branches), lead.history
            context.group = lead.group
        else:
            context.held = (*lead.held, *lead.branches) if lead else ()
            # With no condition of its own to nest them under, a lead's items are siblings of what came before.
            parent = passage.lead if lead and lead.branches else self._parents.get(passage.lead)
            context.history = self._histories.setdefault(parent, [])
            self._parents[passage] = parent
        self._parents.setdefault(passage, self._parents.get(passage.lead))
        self._contexts[passage] = context
        return context

    def _read(self, passage: Passage, stream: Stream, block: int) -> None:
        mentions = Sentences(stream, find_chains(stream), self._context(passage)).mentions()
        is_ignored = any(text.lower().startswith("ignore") for text, _ in passage.block.directives)
        ignored = ignored_mentions(stream, mentions, [text for entry in self._entries for text in entry.ignore])
        for mention in mentions:
            if passage.block.shape is Shape.HEADING and mention.chain.is_order:
                continue
            leads = (stream.source(mention.sentence, mention.sentence + 1), stream.before(mention.chain.start))
            lead_ins = (*leads, passage.lead.text[-20:] if passage.lead else "")
            looks_back = any(map(INTRODUCES_HELPER.search, lead_ins))
            claims = Claims(stream, mention, self._premises[passage.block], is_report=self._is_issue)
            for statement in claims.statements():
                if is_ignored or mention in ignored:
                    if statement.form is Form.HELPER:
                        continue
                    statement = Statement(
                        Form.SKIPPED, statement.at, statement.text, statement.subject, reason="ignored"
                    )
                self._placed.append(Placed(statement, block, looks_back))


def _written(block: Block) -> str:
    return block.text or "\n".join(" = ".join(row.cells) for row in block.rows)
