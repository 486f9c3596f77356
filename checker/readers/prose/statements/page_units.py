"""Give bare figures the unit that the text declares for them all, as in "all sizes are in KB" or "时间单位均为 ms"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from checker.notation.units import parse_unit
from checker.readers.prose.blocks import Block, BlockKind, Heading
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.statement import Link, Operand, Statement
from checker.terms.expr import Op
from checker.terms.unit import Unit

_AMOUNTS = r"(?:sizes|times|latencies|durations|bandwidths|capacities|rates|figures|numbers|values|amounts|results)"
_DECLARED = regex(
    rf"(?i)(?:\b(?:all|every) (?:\w+ ){{1,3}}|(?:^|[.(,] ?)(?:the )?{_AMOUNTS} )"
    r"(?:(?:below|here|(?:on|in) this \w+) )?"
    r"(?:is |are )?(?:given |measured |expressed |shown |stated |reported )?in `?(?P<english>[\w/]+)"
    r"|(?:^|[.(] ?)units?(?::| are| is) `?(?P<labelled>[\w/]+)"
    r"|单位(?:[均都]|一律|统一|全部)[为是用]? ?`?(?P<chinese>[A-Za-zμµ/]+|字节|[毫微纳]?秒)"
    r"|(?:^|[。（(]|本[文节页][^，。=]{0,8}|所有[^，。=]{0,8})单位[为是：:] ?`?"
    r"(?P<opening>[A-Za-zμµ/]+|字节|[毫微纳]?秒)"
    r"|(?:[均都]|一律|统一)以 ?`?(?P<by>[A-Za-zμµ/]+|字节|[毫微纳]?秒)`? ?(?:为单位|计)"
)
_IN_TITLE = regex(r"(?:[(（](?:in |单位[为是：:]? ?)?|\bin )([A-Za-zμµ/]{2,}|字节|[毫微纳]?秒)[)）]?[*_]*[:：]?[*_]*$")
_CAPTION = regex(r"[*_]*(?:Table|表) ?\d")
_WHOLE_PAGE = regex(r"(?i)this (?:page|document|note|file)|throughout|本[文页]|全文")
_LONGEST_TITLE = 40  # characters


class PageUnit(NamedTuple):
    """It holds for the blocks under these `headings`, or only for the `lines` that a paragraph introduces."""

    unit: Unit
    headings: tuple[Heading, ...]
    lines: range | None = None


def declared_units(blocks: Sequence[Block]) -> Iterator[PageUnit]:
    for block, following in zip_longest(blocks, blocks[1:]):
        title = block if block.shape is BlockKind.HEADING else block.lead
        if block.rows and following and _CAPTION.match(following.text):
            title = following
        found = _IN_TITLE.search(title.text[-_LONGEST_TITLE:]) if title and "=" not in title.text else None
        if found and (unit := parse_unit(found[1])):
            yield PageUnit(unit, block.headings, None if title is block else block.lines)
        for found in _DECLARED.finditer(block.text) if block.shape is BlockKind.PROSE else ():
            if unit := parse_unit(found[found.lastgroup or 0]):
                yield PageUnit(unit, () if _WHOLE_PAGE.search(block.text) else block.headings)


def with_page_units(statement: Statement, units: Sequence[PageUnit], names: DocumentNames) -> Statement:
    """The last of the units that has a name's dimension applies to its figures."""

    def measured(name: str, term: Operand) -> Operand:
        declared = names.declared.get(name)
        reaching = (it.unit for it in units if it.lines is None or statement.at.line in it.lines)
        fitting = [unit for unit in reaching if declared and unit.dimension == declared.dimension]
        is_bare = term.unit is None and term.expr.op is Op.LITERAL and not term.label
        return replace(term, unit=fitting[-1]) if fitting and is_bare else term

    links = tuple(Link(relation, measured(statement.subject, term)) for relation, term in statement.links)
    settings = {name: measured(name, term) for name, term in statement.premise.settings.items() if names.is_range(name)}
    premise = replace(statement.premise, settings={**statement.premise.settings, **settings})
    return replace(statement, links=links, premise=premise)
