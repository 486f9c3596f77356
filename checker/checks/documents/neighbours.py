"""Judge the sums of one document, each in the light of those around it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from checker.checks.documents.judgement import FaultKind, Judgement
from checker.checks.documents.sum_evidence import Neighbours
from checker.checks.documents.sums import NO_CALCULATION, judge_sum
from checker.readers.prose.statement import Form, Statement
from checker.terms.memo import after_each_run

_REACH = 8  # lines

_SUMS: dict[int, tuple[Statement, Judgement]] = {}
after_each_run(_SUMS.clear)


class DocumentSums:
    def __init__(self, statements: Iterable[Statement]) -> None:
        written = [(it, _alone(it)) for it in statements if it.form is Form.SUM and not it.basis]
        self._right = sorted(it.at.line for it, found in written if found.holds)
        self._doubted = sorted(it.at.line for it, found in written if found.reason == NO_CALCULATION and not it.caveat)

    def judge(self, statement: Statement) -> Judgement:
        alone = _alone(statement)
        is_doubted = alone.reason == NO_CALCULATION
        if statement.basis or not (is_doubted or alone.fault is FaultKind.WRONG_SUM):
            return alone
        right, doubted = (_count_near(lines, statement.at.line) for lines in (self._right, self._doubted))
        return judge_sum(statement, Neighbours(right, max(0, doubted - is_doubted)))


def _count_near(lines: list[int], line: int) -> int:
    return bisect_right(lines, line + _REACH) - bisect_left(lines, line - _REACH)


def _alone(statement: Statement) -> Judgement:
    """Designs that share a document share its statements. Keeping the statement keeps its `id` from being reused."""
    if id(statement) not in _SUMS:
        _SUMS[id(statement)] = statement, judge_sum(statement)
    return _SUMS[id(statement)][1]
