"""Round the divisions where the text says so, as in "all divisions round down" or "(integer division)"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.patterns import regex
from checker.readers.prose.statement import Link, Operand, Statement
from checker.terms.expr import Expr, Op, apply
from checker.terms.walk import postorder, rewrite

_WHOLE = r"(?:integer|floor|truncating) division|整数除法|整除"
_DECLARED = regex(
    r"(?:\b(?:all|every|each) divisions?\b|(?:^|\. )divisions?\b(?! by| of)|`/`)(?:(?!\bnot?\b|\bnever\b)[^.;=]){0,50}?"
    r"\b(?:integer(?: division|s?\b(?! \w))|round(?:s|ed)? (?:down|up)|truncat|floor|(?:drop|discard)s? the remainder)"
    r"|\b(?:use|uses|using) integer (?:division|arithmetic) throughout"
    r"|(?:^|[，。：]|所有的?|文中?的?|[这此][里处]的?|[以如]下的?|式中的?)(?:除法|`/`) ?[均都一律全部]*(?:[为是指按]"
    r"|表示|采用)?(?:整数除法|整除|向[上下]取整|舍去余数|丢弃余数)",
    re.IGNORECASE,
)
REMARK = regex(rf"(?i)[\s,，(（]*(?:(?:with|using|in|by) |按|使用)?(?:{_WHOLE})(?![\w\s]*[\d=])")


def declared_rounding(blocks: Sequence[Block]) -> Op | None:
    """How the page says that its divisions round, if it does."""
    texts = (block.text for block in blocks if block.shape is BlockKind.PROSE)
    ways = {
        Op.CEIL if re.search(r"\bup$|向上", it[0]) else Op.FLOOR for text in texts for it in _DECLARED.finditer(text)
    }
    return ways.pop() if len(ways) == 1 else None


def with_integer_division(statement: Statement, rounding: Op = Op.FLOOR) -> Statement:
    """Round the statement's divisions. Plain numbers keep the exact reading too, since `7/2 = 3.5` is still right."""

    def changed(term: Operand) -> Operand:
        readings = (*(rounded(it, rounding) for it in term.readings), *(term.readings if term.is_numeric else ()))
        return replace(term, readings=tuple(dict.fromkeys(readings)))

    links = tuple(Link(relation, changed(term)) for relation, term in statement.links)
    return replace(statement, head=statement.head and changed(statement.head), links=links)


def rounded(expr: Expr, rounding: Op = Op.FLOOR) -> Expr:
    """Round each `/`, unless it is already rounded, or divides decimals, times or rates."""

    def is_fractional(node: Expr) -> bool:
        if node.op is Op.MEASURED:
            return bool(node.data.dimension.seconds)
        return node.op is Op.LITERAL and bool(re.search("[.%]", node.spelling or ""))

    def finish(node: Expr, copy: Expr) -> Expr:
        is_whole = node.op is Op.DIV and not any(map(is_fractional, postorder(node)))
        return apply(rounding, copy, at=node.at) if is_whole else copy

    return rewrite(expr, lambda node: node if node.op.is_rounding else None, finish=finish)
