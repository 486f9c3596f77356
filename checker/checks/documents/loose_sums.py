"""Recognise a sum whose result is right although it is not written as it was calculated. Such a sum is only a note."""

import re
from collections.abc import Iterator
from itertools import combinations

from checker.checks.documents.numbers import exact_value
from checker.readers.prose.statement import Operand
from checker.terms.expr import Expr, Op, apply
from checker.terms.walk import postorder

_PRECEDENCE = {Op.ADD: 1, Op.SUB: 1, Op.MUL: 2, Op.DIV: 2}
_MAX_OPERANDS = 8
_REMARK = re.compile(r" \([A-Za-z]{2}[^()+*×]*\)")  # brackets that hold words, and group nothing


def with_brackets(term: Operand) -> Iterator[Expr]:
    """The calculation with one more pair of brackets, in each place, and then worked from left to right."""
    if len(re.findall(r"[-+−*×·/÷]", term.text)) >= 2 * _MAX_OPERANDS:
        return
    operands, signs = _row(term.expr)
    groups = sum(node.op in _PRECEDENCE for node in operands)
    has_own = len(re.findall(r"[(（\[]|\\[dt]?frac", _REMARK.sub("", term.text))) > groups
    if has_own and term.expr.op is Op.ADD and term.expr.args[1].op is Op.MUL:
        # In `(a × b) + (c × d) × 2`, the last factor may be meant for both terms.
        one, (other, factor) = term.expr.args[0], term.expr.args[1].args
        yield from [(one + other) * factor] * bool(re.search(r"\) *\+ *\(", term.text))
    if has_own or not 2 < len(operands) <= _MAX_OPERANDS:
        return
    variants = [_from_left(operands, signs)]
    for first, last in combinations(range(len(operands)), 2):
        inner = _worked(operands[first : last + 1], signs[first:last])
        variants.append(_worked([*operands[:first], inner, *operands[last + 1 :]], [*signs[:first], *signs[last:]]))
    yield from (it for it in variants if exact_value(it) is not None)


def last_terms(term: Operand) -> Iterator[Expr]:
    """The calculations that follow each `+`: the `4 × 3` of `3 drafts + 4 × 3 = 12 reviews`."""
    if len(re.findall(r"[-+−*×·/÷]", term.text)) < 2 * _MAX_OPERANDS:
        operands, signs = _row(term.expr)
        starts = (place for place, sign in enumerate(signs[:-1], 1) if sign is Op.ADD)
        yield from (_worked(operands[place:], signs[place:]) for place in starts)


def first_operand(expr: Expr) -> Expr | None:
    """The figure that a calculation starts with: the `c` of `c × d`."""
    is_row = expr.op in _PRECEDENCE and len(list(postorder(expr))) < 8 * _MAX_OPERANDS
    return _row(expr)[0][0] if is_row else None


def _row(expr: Expr, weakest: int = 1) -> tuple[list[Expr], list[Op]]:
    """The operands and signs that stand outside all brackets."""
    precedence = _PRECEDENCE.get(expr.op, 0)
    if precedence < weakest or len(expr.args) != 2:
        return [expr], []
    left, right = _row(expr.args[0], precedence), _row(expr.args[1], precedence + 1)
    return [*left[0], *right[0]], [*left[1], expr.op, *right[1]]


def _from_left(operands: list[Expr], signs: list[Op]) -> Expr:
    value = operands[0]
    for sign, operand in zip(signs, operands[1:], strict=True):
        value = apply(sign, value, operand)
    return value


def _worked(operands: list[Expr], signs: list[Op]) -> Expr:
    """With products before sums."""
    terms, joints = [operands[0]], []
    for sign, operand in zip(signs, operands[1:], strict=True):
        if _PRECEDENCE[sign] == 2:
            terms[-1] = apply(sign, terms[-1], operand)
        else:
            terms.append(operand)
            joints.append(sign)
    return _from_left(terms, joints)
