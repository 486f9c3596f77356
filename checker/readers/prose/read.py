"""Read the statements in one document's blocks, section by section."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from checker.design.declarations import Condition, DocumentEntry, Role
from checker.readers.prose.arithmetic.read import with_arithmetic
from checker.readers.prose.blocks import Block, BlockKind, Directive, Heading
from checker.readers.prose.formulas.chains import Chain, find_chains
from checker.readers.prose.formulas.runs import OPERATORS
from checker.readers.prose.layout.passages import Passage, text_passages
from checker.readers.prose.lexicon.words import INTRODUCES_HELPER
from checker.readers.prose.own.surroundings import Surroundings
from checker.readers.prose.premises.contexts import Contexts
from checker.readers.prose.premises.granted import directive_condition, heading_premise
from checker.readers.prose.premises.listed import ListedValues
from checker.readers.prose.premises.sentences import Mention, Sentences
from checker.readers.prose.premises.settings import settings_of
from checker.readers.prose.scanning.masking import MASK, readable
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.section_text import MAX_LINE_LENGTH, SectionText
from checker.readers.prose.sections import covered_sections
from checker.readers.prose.statement import Form, Premise, Statement
from checker.readers.prose.statements.claims import Claims
from checker.readers.prose.statements.directions import in_each_direction
from checker.readers.prose.statements.divisions import declared_rounding, with_integer_division
from checker.readers.prose.statements.helpers import UNUSED, Helpers, Placed, helper_spellings
from checker.readers.prose.statements.ignoring import ignored_mentions
from checker.readers.prose.statements.page_units import declared_units, with_page_units
from checker.readers.prose.statements.quotes import Quotes, listing_passages
from checker.readers.prose.statements.sums import may_hold_sum
from checker.readers.prose.wording.shown_sums import with_shown_sums
from checker.readers.prose.wording.stance import (
    AIM_HEADING,
    OTHER_DESIGN_HEADING,
    Stance,
    label_before,
    stance_of,
    supposes,
)
from checker.terms.location import Location


def read_statements(
    blocks: Sequence[Block], entries: Sequence[DocumentEntry], names: DocumentNames, *, is_issue: bool
) -> list[Statement]:
    """The statements in the sections that the `docs` entries cover. `entries` are all those that list the file."""
    statements: list[Statement] = []
    sections: dict[tuple[Heading, ...], _Section] = {}
    quotes, units = Quotes(), list(declared_units(blocks)) if names.declared else []
    for part, covering in covered_sections(blocks, entries):
        headings = part[0].headings
        above = (sections.get(headings[:depth]) for depth in reversed(range(1, len(headings))))
        section = sections[headings] = _Section(part, covering, names, is_issue, next(filter(None, above), None))
        reaching = [it for it in units if headings[: len(it.headings)] == it.headings]
        stated = [with_page_units(it, reaching, names) if reaching else it for it in section.statements()]
        statements += with_shown_sums(with_arithmetic(stated, part, covering), part)
        statements += section.quotations(quotes) if is_issue and names.declared else ()
    used = {at for statement in statements for term in statement.terms for at in term.helpers}
    statements = [it for it in statements if it.reason != UNUSED or it.at not in used]
    if statements and (rounding := declared_rounding(blocks)):
        statements = [with_integer_division(statement, rounding) for statement in statements]
    return sorted(statements, key=lambda statement: statement.at.line)


class _Section:
    """The blocks under one heading, up to the next. What "otherwise" follows holds within it.

    Its helpers and listed values also reach the sections that have it as their `outer` one.
    """

    def __init__(
        self,
        blocks: list[Block],
        entries: list[DocumentEntry],
        names: DocumentNames,
        is_issue: bool,
        outer: _Section | None,
    ) -> None:
        self._path, self._entries, self._is_issue = entries[0].path, entries, is_issue
        self._blocks = [block for block in blocks if names.declared or may_hold_sum(_written(block))]
        self._outer, self._helpers = outer, Helpers((), names)
        self._listed: ListedValues = ListedValues(outer._listed if outer else None)
        self._design_names = names
        self._names: DocumentNames = (outer._names if outer else names).local(
            {spelled: name for entry in entries for spelled, name in entry.names.items()}
        )
        self._text, self._contexts = SectionText(self._path, self._blocks), Contexts()
        self._placed: list[Placed] = []
        self._labels: dict[tuple[int, str], dict[str, list[int]]] = {}  # the places of a list's claims on one name
        self._directives: dict[Directive, Condition | Statement] = {}
        self._supposed: dict[Passage | None, tuple[str, ...]] = {}

    def statements(self) -> list[Statement]:
        has_names = bool(self._names.declared)
        passages = [passage for passage in self._text.passages(self._names) if has_names or may_hold_sum(passage.text)]
        for passage in passages:
            self._cut_long_lines(passage)
        streams = [self._text.stream(it, self._names) for it in passages]
        if has_names and (spellings := [it for stream in streams for it in helper_spellings(stream)]):
            self._names = self._names.local(helpers=spellings)
            streams = [self._text.stream(it, self._names) for it in passages]
        base = heading_premise(self._path, self._blocks[0], self._names) if has_names else Premise()
        base = replace(base, granted=(*(entry.when for entry in self._entries if entry.when), *base.granted))
        count = {block: place for place, block in enumerate(self._blocks)}
        for passage, stream in zip(passages, streams, strict=True):
            self._read(passage, stream, self._premise(passage.block, base), count[passage.block])
        self._doubt_labelled_cases()
        unreadable = [it for it in self._directives.values() if isinstance(it, Statement) and has_names]
        self._listed.close()
        self._helpers = Helpers(self._placed, self._names, self._outer._helpers if self._outer else None)
        return [*unreadable, *self._helpers.statements()]

    def quotations(self, quotes: Quotes) -> Iterator[Statement]:
        """The formulas that an issue quotes as code, or shows with no name."""
        names = self._design_names.local({it: name for entry in self._entries for it, name in entry.names.items()})
        for block in self._blocks:
            if block.shape is BlockKind.TABLE or block.directives or len(block.text) > MAX_LINE_LENGTH:
                continue
            is_listing = block.shape in (BlockKind.CODE, BlockKind.FENCE)
            for passage in listing_passages(block) if is_listing else text_passages(block, None):
                quoted = quotes.statements(self._text.stream(passage, names), block)
                ignored = [text for entry in self._entries for text in entry.ignore]
                yield from (it for it in quoted if not any(text in it.text for text in ignored))

    def _cut_long_lines(self, passage: Passage) -> None:
        lines = passage.text.split("\n")
        for count, line in enumerate(lines, passage.line):
            if len(line) > MAX_LINE_LENGTH and re.search("[=≈≤≥]", line):
                at, start = Location(self._path, count), f"{readable(line[:40])}…"
                reason = f"the line is longer than the limit of {MAX_LINE_LENGTH} characters"
                self._placed.append(Placed(Statement(Form.UNREADABLE, at, start, reason=reason), 0))
        passage.text = "\n".join(MASK if len(line) > MAX_LINE_LENGTH else line for line in lines)

    def _premise(self, block: Block, base: Premise) -> Premise:
        """With the conditions of the block's comments."""
        directives = [directive for directive in block.directives if directive.verb != "ignore"]
        for directive in directives:
            if directive not in self._directives:
                self._directives[directive] = directive_condition(self._path, directive, self._names)
        read = [self._directives[directive] for directive in directives]
        doubt = next((it.text for it in read if isinstance(it, Statement)), base.doubt)
        return replace(base, granted=(*base.granted, *(it for it in read if isinstance(it, Condition))), doubt=doubt)

    def _read(self, passage: Passage, stream: TokenStream, premise: Premise, block: int) -> None:
        if passage.skipped:
            statement = Statement(Form.SKIPPED, stream.at(0), readable(passage.text), reason=passage.skipped)
            self._placed.append(Placed(statement, block))
            return
        chains = find_chains(stream)
        mentions = Sentences(stream, chains, self._contexts.start(passage)).mentions()
        around = self._note_values(passage, stream, chains, mentions)
        if any(directive.verb == "ignore" for directive in passage.block.directives):
            ignored = set(mentions)
        else:
            texts = [text for entry in self._entries for text in entry.ignore]
            ignored = ignored_mentions(stream, mentions, texts, passage.block.markup)
        self._placed += (Placed(it, block) for it in _lone_formulas(stream, chains, mentions) if not self._is_issue)
        tried = [
            it for it in mentions if not it.form and not self._is_issue and supposes(stream, it.chain, it.sentence)
        ]
        inherited = self._supposed.get(passage.lead, ())
        self._supposed[passage] = (*inherited, *(stream.source(it.chain.start, it.chain.end) for it in tried))
        for mention in mentions:
            if passage.block.shape is BlockKind.HEADING and mention.chain.is_order:
                continue
            statements = self._statements(passage, stream, mention, premise)
            if around and not around.sentences[around.sentence_of(mention.chain.start)].case:
                statements = list(map(self._listed.completed, statements))
            if supposed := self._supposed[passage][
                : len(inherited) + sum(it.sentence <= mention.sentence for it in tried)
            ]:
                statements = [replace(it, supposed=supposed) for it in statements]
            if mention in ignored:
                statements = [_set_aside(it) for it in statements if it.form is not Form.HELPER]
            looks_back = _follows_where(passage, stream, mention)
            label = "" if self._is_issue else label_before(stream, mention.chain, mention.sentence)
            for statement in statements:
                if label and statement.form is Form.EQUATION and not statement.premise.conditions:
                    labels = self._labels.setdefault((passage.block.group, statement.subject), {})
                    labels.setdefault(label, []).append(len(self._placed))
                self._placed.append(Placed(statement, block, looks_back))

    def _note_values(
        self, passage: Passage, stream: TokenStream, chains: list[Chain], mentions: list[Mention]
    ) -> Surroundings | None:
        """Returns the prose around the passage's claims, if listed values may apply to them."""
        if self._is_issue or not self._names.declared:
            return None
        named = [it for it in mentions if stream.names.named_in(it.chain.tokens)]
        values = [item for it in named if it.form for item in settings_of(stream, it.chain).items()]
        is_result = any(it.form is Form.CONDITION or _is_result(stream, it) for it in named)
        self._listed.note(passage.block.group, values, has_claim=is_result)
        return Surroundings(stream, chains) if is_result else None

    def _doubt_labelled_cases(self) -> None:
        """Labels are conditions in prose where they tell apart several statements of one name, as in a list."""
        rivals = (labels for labels in self._labels.values() if len(labels) > 1)
        for label, place in ((label, at) for labels in rivals for label, places in labels.items() for at in places):
            statement = self._placed[place].statement
            if not (statement.premise.settings or statement.premise.doubt):
                doubted = replace(statement, premise=replace(statement.premise, doubt=label))
                self._placed[place] = self._placed[place]._replace(statement=doubted)

    def _statements(self, passage: Passage, stream: TokenStream, mention: Mention, premise: Premise) -> list[Statement]:
        if mention.form is not None or not stream.names.named_in(mention.chain.tokens):
            return Claims(stream, mention, premise, Stance(), is_report=self._is_issue).statements()
        lead_in = re.split(r"[.;。；](?!\d)", readable(passage.lead.text[-200:]))[-1] if passage.lead else ""
        stance = stance_of(stream, mention.chain, mention.sentence, "" if mention.sentence else lead_in)
        for heading in passage.block.headings[-1:] if mention.chain.is_order else ():
            if AIM_HEADING.fullmatch(heading.text):
                stance = stance._replace(aim=heading.text)
        if any(OTHER_DESIGN_HEADING.fullmatch(heading.text) for heading in passage.block.headings):
            stance = stance._replace(is_unreal=True)
        claims = partial(Claims, stream, base=premise, stance=stance, is_report=self._is_issue)
        return in_each_direction(stream, mention, lambda it: claims(it).statements())


def _lone_formulas(stream: TokenStream, chains: list[Chain], mentions: list[Mention]) -> Iterator[Statement]:
    """The displays over declared names that are set equal to nothing."""
    is_alone = len(chains) == 1 and not mentions and (chains[0].start, chains[0].end) == (0, len(stream))
    if is_alone and (stream.is_fenced or stream.span(0)) and stream.holds(0, len(stream), *OPERATORS, "\\frac"):
        for name in list(filter(stream.names.role, stream.names.named_in(chains[0].tokens)))[:1]:
            reason = "it is a formula that is set equal to nothing"
            yield Statement(Form.SKIPPED, stream.at(0), stream.source(0, len(stream)), name, reason=reason)


def _is_result(stream: TokenStream, mention: Mention) -> bool:
    return mention.form is None and Role.QUANTITY in map(stream.names.role, stream.names.named_in(mention.chain.tokens))


def _set_aside(statement: Statement) -> Statement:
    return Statement(Form.SKIPPED, statement.at, statement.text, statement.subject, reason="ignored")


def _follows_where(passage: Passage, stream: TokenStream, mention: Mention) -> bool:
    first_word = stream.source(mention.sentence, mention.sentence + 1)
    lead_ins = (first_word, stream.before(mention.chain.start), passage.lead.text[-20:] if passage.lead else "")
    return any(map(INTRODUCES_HELPER.search, lead_ins))


def _written(block: Block) -> str:
    return block.text or "\n".join(" = ".join(row.cells) for row in block.rows)
