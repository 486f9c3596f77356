"""Spot a sum that a page shows without vouching for it: one that it marks as wrong, or quotes from a conversation."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.patterns import regex
from checker.readers.prose.statement import Form, Statement

_MARKED_WRONG = regex(
    r"(?i)[✗✘❌](?![\W ]*(?:still )?(?:too |exceeds|oom\b|(?:does|will|wo)(?: not|n.t) fit|超[出过]|不够|放不下|溢出))"
    r"|^\W*(?:wrong|incorrect|错误|反例)\W*[:：]"
    r"|\d[^=\d]{0,20}[(（←—,，] ?(?:(?:should be|应该?[是为]) ?\d|(?:wrong|incorrect|sic)\b"
    r"|(?:error|mistake|oops|bug) ?[!)）]|错误?[)）！!])"
)
_SPEAKS = regex(r"""^\W*[\w ]{1,20}["']?[:：] *["“][^"”]*=""")
_TRANSCRIPT = regex(
    r"""(?im)</?(?:think|answer|reasoning|tool_call)>|<\|\w+\|>|\[/?INST\]|["']role["'] ?:"""
    r"|^\W*(?:assistant|human|thought|observation|completion|助手)[*\d ]*[:：]"
)
_LEADS_TO_OUTPUT = regex(
    r"(?i)\b(?:completions?|rollouts?|(?:model|llm)(?:'s)? (?:response|answer|repl)\w*)\b|回[答复]"
)
_LEAD = 80  # characters


def with_shown_sums(statements: Sequence[Statement], blocks: Sequence[Block]) -> list[Statement]:
    """The statements, with a `doubt` on each sum of that kind."""
    is_transcript = cache(_is_transcript)

    def doubt(statement: Statement) -> str:
        line = statement.terms[-1].at.line
        block = blocks[max(0, bisect_right(blocks, line, key=lambda it: it.line) - 1)]
        written = block.written_lines.get(line, (0, ""))[1]
        if _MARKED_WRONG.search(written):
            return "does not hold, but may be shown as a mistake"
        is_quoted = re.search(rf"[\"“「]{re.escape(statement.text)}\.?[\"”」]", written) or _SPEAKS.match(written)
        return "does not hold, but may be quoted" * bool(is_quoted or is_transcript(block))

    sums = (doubt(it) if it.form is Form.SUM and not it.basis else "" for it in statements)
    return [replace(it, doubt=found) if found else it for it, found in zip(statements, sums, strict=True)]


def _is_transcript(block: Block) -> bool:
    is_output = block.shape is BlockKind.FENCE and block.lead and _LEADS_TO_OUTPUT.search(block.lead.text[-_LEAD:])
    return bool(is_output or _TRANSCRIPT.search(block.text))
