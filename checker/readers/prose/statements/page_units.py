"""Give bare figures the unit that the text declares for them all, as in "all sizes are in KB" or "时间单位均为 ms"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.notation.units import parse_unit
from checker.readers.prose.blocks import Block, BlockKind, Heading
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.statement import Link, Operand, Statement
from checker.terms.expr import Op
from checker.terms.unit import Unit

_AMOUNTS = r"(?:sizes|times|latencies|durations|bandwidths|capacities|rates|figures|numbers|values|amounts|results)"
_DECLARED = re.compile(
    rf"(?i)(?:\b(?:all|every) (?:\w+ ){{1,3}}|(?:^|[.(,] ?)(?:the )?{_AMOUNTS} )"
    r"(?:(?:below|here|(?:on|in) this \w+) )?"
    r"(?:is |are )?(?:given |measured |expressed |shown |stated |reported )?in `?(?P<english>[\w/]+)"
    r"|(?:^|[.(] ?)units?(?::| are| is) `?(?P<labelled>[\w/]+)"
    r"|单位(?:[均都]|一律|统一|全部)[为是用]? ?`?(?P<chinese>[A-Za-zμµ/]+|字节|[毫微纳]?秒)"
    r"|(?:^|[。（(]|本[文节页][^，。=]{0,8}|所有[^，。=]{0,8})单位[为是：:] ?`?"
    r"(?P<opening>[A-Za-zμµ/]+|字节|[毫微纳]?秒)"
    r"|(?:[均都]|一律|统一)以 ?`?(?P<by>[A-Za-zμµ/]+|字节|[毫微纳]?秒)`? ?(?:为单位|计)"
)
_WHOLE_PAGE = re.compile(r"(?i)this (?:page|document|note|file)|throughout|本[文页]|全文")


class PageUnit(NamedTuple):
    """It holds for the blocks under these `headings`."""

    unit: Unit
    headings: tuple[Heading, ...]


def declared_units(blocks: Sequence[Block]) -> Iterator[PageUnit]:
    for block in (it for it in blocks if it.shape is BlockKind.PROSE):
        for found in _DECLARED.finditer(block.text):
            if unit := parse_unit(found[found.lastgroup or 0]):
                yield PageUnit(unit, () if _WHOLE_PAGE.search(block.text) else block.headings)


def with_page_units(statement: Statement, units: Sequence[Unit], names: DocumentNames) -> Statement:
    """The last of the units that has a name's dimension applies to its figures."""

    def measured(name: str, term: Operand) -> Operand:
        declared = names.declared.get(name)
        fitting = [unit for unit in units if declared and unit.dimension == declared.dimension]
        is_bare = term.unit is None and term.expr.op is Op.LITERAL and not term.label
        return replace(term, unit=fitting[-1]) if fitting and is_bare else term

    links = tuple(Link(relation, measured(statement.subject, term)) for relation, term in statement.links)
    settings = {name: measured(name, term) for name, term in statement.premise.settings.items() if names.is_range(name)}
    premise = replace(statement.premise, settings={**statement.premise.settings, **settings})
    return replace(statement, links=links, premise=premise)
