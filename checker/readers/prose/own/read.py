"""Read a document's statements about its own names, in order."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from checker.design.declarations import Condition, DocumentEntry
from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.formulas.chains import Chain, find_chains, lone_name
from checker.readers.prose.formulas.joins import is_object
from checker.readers.prose.formulas.operands import Unreadable, read_term
from checker.readers.prose.formulas.runs import Run
from checker.readers.prose.layout.passages import Passage
from checker.readers.prose.lexicon import modifiers
from checker.readers.prose.lexicon.derivations import NO_IDENTITY, step_in
from checker.readers.prose.lexicon.words import ROUNDED_SOMEHOW, Cue
from checker.readers.prose.own.scalars import holds_other_maths, is_scalar
from checker.readers.prose.own.selection import (
    FIGURE_FOLLOWS,
    BlockFilter,
    may_be_read,
    may_define,
    may_hold_formula,
    may_hold_step,
    may_set_value,
    text_of,
)
from checker.readers.prose.own.spellings import Spellings, is_set_off
from checker.readers.prose.own.statement import OwnStatement, Prose
from checker.readers.prose.own.surroundings import Surroundings, changed_names, may_open_case
from checker.readers.prose.patterns import regex
from checker.readers.prose.premises.contexts import Contexts
from checker.readers.prose.premises.sentences import Mention, Sentences
from checker.readers.prose.premises.settings import settings_of
from checker.readers.prose.scanning.masking import OPEN, readable
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.section_text import SectionText
from checker.readers.prose.sections import covered_sections
from checker.readers.prose.statement import Form, Operand
from checker.readers.prose.statements.ignoring import ignored_mentions
from checker.readers.prose.wording.caveats import caveat_of, doubtful_value
from checker.readers.prose.wording.qualifiers import unclear_words
from checker.readers.prose.wording.stance import stance_of
from checker.terms.expr import Op
from checker.terms.walk import postorder

_SETS_BY_HAND = regex(
    r"(?i)(?:\b(?:set(?:s|ting)?|overrid\w+ (?:\w+ ){0,2}with|forc\w+|pass(?:ing)?|cho[os]+e|pick|try"
    r"|(?:us|tak)(?:e|ing))|设置?为?|指定|配置|选[择用取]|固定|令)\s*$"
)
_STEP_WITHIN = 160  # characters between two formulas


def read_own_statements(
    blocks: Sequence[Block], entries: Sequence[DocumentEntry], names: DocumentNames
) -> list[OwnStatement]:
    path, sections = entries[0].path, list(covered_sections(blocks, entries))
    names = names.local({spelled: name for entry in entries for spelled, name in entry.names.items()})
    texts = {block: text_of(block) for part, _ in sections for block in part if may_be_read(block)}
    formulas = [block for block, text in texts.items() if may_hold_formula(block, text)]
    if not any(may_define(it, texts[it]) for it in formulas) and not (formulas and _has_steps(texts.values())):
        return []
    spellings = Spellings()
    spellings.take(_streams(path, formulas, names))
    has_steps = bool(spellings.in_formulas or names.declared) and _has_steps(texts.values())
    results = BlockFilter(spellings.computed, joins=FIGURE_FOLLOWS)
    has_results = spellings.computed and any(results.may_state(block, text) for block, text in texts.items())
    if not (spellings.has_claims or has_steps or has_results):
        return []
    declared = (spelling for it in names.declared.values() for spelling in (it.name, *it.aka))
    selection, known = BlockFilter([*spellings.in_formulas, *declared]), set(formulas)
    values = [
        it for it, text in texts.items() if it not in known and may_set_value(text) and selection.may_state(it, text)
    ]
    spellings.take(_streams(path, values, names))
    reader = _Reader(path, names.with_own(spellings.computed, spellings.others(names)))
    for part, covering in sections:
        reader.read(part, selection.chosen(part), [text for entry in covering for text in entry.ignore])
    return reader.statements


def _has_steps(texts: Iterable[str]) -> bool:
    return any(map(may_hold_step, texts))


def _streams(path: str, blocks: list[Block], names: DocumentNames) -> Iterator[TokenStream]:
    text = SectionText(path, blocks)
    passages = text.passages(names)
    return (
        text.stream(it, names)
        for it in passages
        if may_set_value(it.text) or may_hold_formula(it.block, it.text) or OPEN in it.text
    )


class _Reader:
    def __init__(self, path: str, names: DocumentNames) -> None:
        self._path, self._names = path, names
        self.statements: list[OwnStatement] = []
        self._cases = 0
        self._values: dict[str, str] = {}  # the figure that each name was last set to
        self._has_other_maths = False
        self._previous: OwnStatement | None = None  # the last formula, from which a step may lead on
        self._between = ""  # the text since then

    def read(self, blocks: list[Block], chosen: set[Block], ignored: list[str]) -> None:
        """Read one section. Of a block that is not `chosen`, it only matters whether it may open another case."""
        text, contexts = SectionText(self._path, [it for it in blocks if it in chosen]), Contexts()
        leads: dict[Passage | None, Prose] = {}
        start, unread = len(self.statements), deque(blocks)
        places = {block: place for place, block in enumerate(blocks)}
        self._previous = None
        self._has_other_maths = any(holds_other_maths(it.text) for it in blocks if may_be_read(it))
        for passage in text.passages(self._names):
            while unread and places[unread[0]] <= places[passage.block]:
                if (block := unread.popleft()) not in chosen and block.shape is not BlockKind.HEADING:
                    self._previous = None
                    self._cases += block.shape is not BlockKind.PROSE or may_open_case(text_of(block))
            stream = text.stream(passage, self._names)
            chains = find_chains(stream)
            mentions = Sentences(stream, chains, contexts.start(passage)).mentions()
            around = Surroundings(stream, chains)
            lead = leads.get(passage.lead, Prose())
            leads[passage] = around.last.after(lead)
            if not passage.skipped:
                self._passage(passage, stream, chains, mentions, around, lead, ignored)
        self.statements[start:] = _without_rivals(self.statements[start:])

    def _passage(
        self,
        passage: Passage,
        stream: TokenStream,
        chains: list[Chain],
        mentions: list[Mention],
        around: Surroundings,
        lead: Prose,
        ignored: list[str],
    ) -> None:
        by_chain, done = {mention.chain: mention for mention in mentions}, 0
        set_aside = ignored_mentions(stream, mentions, ignored, passage.block.markup)
        cases = [self._cases]
        for words in around.sentences:
            cases.append(cases[-1] + bool(words.case))
        self._cases = cases[-1]
        formulas = [it for it in chains if _is_formula(stream, it)]
        stated = [it for it in formulas if it.relations != ["is"]]
        changed = deque(changed_names(stream, stated, self._values))
        group = (passage.block.leads or [passage.block])[-1].group

        def forget_before(end: int) -> None:
            while changed and changed[0] < end:
                token, at = stream[changed[0]], stream.at(changed.popleft())
                unset = OwnStatement(at, token.text, passage.block.headings, group, token.value, is_setting=True)
                self.statements.append(unset)

        for chain in formulas:
            forget_before(chain.start + 1)
            sentence, mention = around.sentence_of(chain.start), by_chain.get(chain) or Mention(chain, chain.start)
            prose = around.sentences[sentence].after(Prose() if sentence else lead)
            blank = OwnStatement(
                stream.at(chain.start),
                stream.source(chain.start, chain.end),
                passage.block.headings,
                group,
                prose=prose,
                cases=cases[sentence + 1],
                follows_case=cases[sentence + 1] > cases[0] or bool(lead.case),
                is_listed=passage.block.shape in (BlockKind.FENCE, BlockKind.TABLE),
                is_among_other_maths=self._has_other_maths,
                caveat="ignored" * (mention in set_aside),
            )
            self._between += stream.source(done, chain.start)
            done = chain.end
            if mention.form is Form.SETTING:
                settings = list(_settings(stream, chain, blank))
                self.statements += settings
                self._values |= {it.name: side.text.split()[0] for it in settings for side in it.sides if side}
            else:
                statement = _statement(stream, mention, blank, passage)
                self._add(statement, stream.after(chain.end), is_condition=mention.form is Form.CONDITION)
        forget_before(len(stream))
        self._between = f"{self._between} {stream.source(done, len(stream))} "[-_STEP_WITHIN - 1 :]

    def _add(self, statement: OwnStatement, after: str, *, is_condition: bool) -> None:
        if self._previous and len(self._between) <= _STEP_WITHIN and (step := step_in(self._between, after)):
            statement = replace(statement, follows=self._previous, only_explains=bool(step["explains"]))
        self._previous, self._between = replace(statement, follows=None), ""
        if is_condition and statement.name:
            return
        self.statements.append(statement)


def _is_formula(stream: TokenStream, chain: Chain) -> bool:
    """A chain that holds a name, unless it is only a name in passing."""
    if not stream.names.named_in(chain.tokens):
        return False
    return bool(chain.relations) or (len(chain.tokens) > 1 and is_set_off(stream, chain))


def _settings(stream: TokenStream, chain: Chain, blank: OwnStatement) -> Iterator[OwnStatement]:
    for name, value in settings_of(stream, chain).items():
        is_known = (
            value
            and is_scalar(stream, chain.runs[-1])
            and not (value.unclear or blank.caveat or _is_unreal(stream, chain))
        )
        sides = (value,) if is_known else ()
        yield replace(blank, name=name, sides=sides, relations=("=",) * len(sides), is_setting=True)


def _is_unreal(stream: TokenStream, chain: Chain) -> bool:
    stance = stance_of(stream, chain, max(0, chain.start - 12), "")
    return stance.is_unreal or bool(stance.aim)


def _statement(stream: TokenStream, mention: Mention, blank: OwnStatement, passage: Passage) -> OwnStatement:
    chain = mention.chain
    name = lone_name(chain.runs[0]) if chain.relations[:1] in (["="], ["≈"], ["is"]) else ""
    runs = chain.runs[bool(name) :]
    relations = tuple("=" if it == "is" else it for it in ([] if name else [""]) + chain.relations)
    is_row = passage.block.shape is BlockKind.TABLE
    settings = {it: value for it, value in mention.settings.items() if is_row or it in mention.near}
    conditions, case = list[Condition](), blank.prose.case
    for branch in mention.branches:
        settings |= branch.point
        for part in [] if branch.point else branch.parts_for(name):
            conditions += filter(None, [part.test])
            case = case or part.doubt
    if name and chain.runs[-1].is_number and len(chain.runs) == 2 and _SETS_BY_HAND.search(stream.before(chain.start)):
        blank = replace(blank, caveat="it chooses a value")
    if any(value.unclear for value in settings.values()):
        blank = replace(blank, caveat="the words around a value may change it")
    return replace(
        blank,
        name=name,
        sides=tuple(_side(stream, run, chain.runs[0]) for run in runs),
        relations=relations,
        settings=settings,
        conditions=tuple(conditions),
        prose=blank.prose._replace(case=case),
        caveat=blank.caveat or _caveat(stream, mention, passage),
    )


def _caveat(stream: TokenStream, mention: Mention, passage: Passage) -> str:
    chain = mention.chain
    if not chain.relations:
        return doubtful_value(stream, chain)
    if chain.relations[0] == "is" and is_object(stream, chain.start):
        return "the verb is about another thing"
    if _joins_settings(stream, chain):
        return "it may join several settings"
    if ROUNDED_SOMEHOW.match(stream.after(chain.end)):
        return "it is rounded in words"
    if any(_ends_case(stream, run) for run in chain.runs[1:-1]):
        return "each of its lines may be another case"
    if len(chain.runs) > 2 and not chain.runs[-1].is_number and (found := NO_IDENTITY.match(stream.after(chain.end))):
        solved = re.search(r"([A-Za-z]\w*) ?=", found[0])
        if not solved or solved[1] in stream.names.named_in(chain.runs[-1].tokens):
            return "its sides need not be equal for every value"
    lead_in = readable(passage.lead.text[-200:]) if passage.lead and not mention.sentence else ""
    stance = stance_of(stream, chain, mention.sentence, re.split(r"[.;。；](?!\d)", lead_in)[-1])
    if stance.is_unreal or stance.aim or stance.denial or modifiers.REJECTION.match(stream.after(chain.end)):
        return "it may be an aim, or wrong on purpose"
    return caveat_of(stream, chain) or doubtful_value(stream, chain) or unclear_words(stream, chain)


def _joins_settings(stream: TokenStream, chain: Chain) -> bool:
    """As in `rows=64 × cols=128`, where each `=` binds more tightly than the operator."""
    name = lone_name(chain.runs[0])
    if name and any(len(run.tokens) > 1 and run.tokens[-1].value == name for run in chain.runs[1:-1]):
        return True  # `TP = 4/TP = 8`
    has_tight = len(chain.runs) > 2 and not all(stream[run.end].spaced for run in chain.runs[1:-1])
    return has_tight and any(it.spaced for run in chain.runs[1:-1] for it in run.tokens[1:])


def _ends_case(stream: TokenStream, run: Run) -> bool:
    """Whether words such as "for FP16" follow a side on its line."""
    return stream.cue(run.end) in (Cue.FOR, Cue.IF, Cue.OTHERWISE) and run.end not in stream.line_starts


def _side(stream: TokenStream, run: Run, head: Run) -> Operand | None:
    if not is_scalar(stream, run):
        return None
    try:
        term = read_term(stream, run)
    except Unreadable:
        return None
    is_set_apart = stream.span(run.start) or (stream.is_fenced and not run.is_number)
    if is_set_apart and any(it.text == "B" and not it.spaced for it in run.tokens[1:]) and stream.names.role("B"):
        term = replace(
            term,
            readings=tuple(sorted(term.readings, key=lambda it: any(node.op is Op.MEASURED for node in postorder(it)))),
        )
    return replace(term, unit=term.unit or head.unit)


def _without_rivals(statements: list[OwnStatement]) -> Iterator[OwnStatement]:
    """A name that one list or table gives several values has none after it."""
    counts: Counter[str] = Counter()
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        yield statement
        is_value = (
            len(statement.sides) == 1 and statement.is_listed and all(it and it.is_numeric for it in statement.sides)
        )
        counts[statement.name] += statement.is_setting or bool(statement.name and is_value)
        if following is None or following.group != statement.group:
            blank = OwnStatement(statement.at, "", statement.headings, statement.group, is_setting=True)
            yield from (replace(blank, name=name) for name, count in counts.items() if count > 1)
            counts.clear()
