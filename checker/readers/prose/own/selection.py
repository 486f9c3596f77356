"""Choose the blocks that are worth reading for a document's own names, by quick tests on their text.

Listings of code are never chosen. There `=` assigns, so a later `x = 3` claims nothing.
"""

import re
from collections.abc import Iterable, Sequence

from checker.notation.plain import make_plain
from checker.notation.vocabulary import ATOM, lookup_forms, word_form
from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.lexicon.derivations import AMOUNT_WORD, STEP_WORDS
from checker.readers.prose.patterns import regex
from checker.readers.prose.section_text import MAX_LINE_LENGTH

_CODE = regex(
    r"""(?mx)
      ^[ \t]*(?:(?:def|class|import|from|return|for|while|do|end|function|fn|let|var|const|struct|print|foreach|loop
        |repeat|assert|[#]include|[#]define)\b(?![ \t]*=)|>>>|In[ ]\[|\$[ ]|\[[\w. -]+\][ \t]*$)
    | ^[^#/\n]*(?:[;{][ \t]*(?://.*)?$|[-+*/|&]=|\+\+|←|<-)
    | ^[ \t]*(\w+)[ \t]*=[^=#\n]*\b\1\b
    """
)
_NOT_TEXT = regex(
    r"</?[A-Za-z][^<>\n]{0,400}>|\]\([^()\s]{1,400}\)|https?://\S+|[-=]>|^[ \t]*>|\*\*(?![\d (])", re.MULTILINE
)
_RELATION = regex(r"[=＝≈<>≤≥⇔]|\\(?:approx|[lg]eq?|iff)|等于|equals")
_OPERATOR = regex(
    r"[+*/×·⋅÷^⌈⌊−＋＊／]|\s[-%]\s|\\(?:[dt]?frac|times|cdot|sqrt)|\$[^$]*\d ?[A-Za-z]|\b(?:max|min|ceil|floor)\(| x "
)
_JOIN = r"(?:[:：]|\b(?:is|are|to|by|as|therefore|thus|about)\b|[\u4e00-\u9fff])"
_FIGURE = regex(r"[\s*`$≈~]*-?\d[\d,.]*[^\d]{0,12}")
_NEAR = 30  # characters
_SIGN_OR_JOIN = regex(rf"{_RELATION.pattern}|{_JOIN}[\s*~]*[\d`$]")
FIGURE_FOLLOWS = regex(rf"(?:{_RELATION.pattern}|{_JOIN})[\s*~`$&]*(?:about |约)?(?:\\frac\{{|[-(])*\d")
_FORMULA_FOLLOWS = regex(
    r"(?:[\s,，:：]|just|simply|the following|如下|下式)*(?:$|[`$\\]|[^\n,，.。]{1,30}[-+*/×·=<>≤≥])"
)
_AMOUNT = regex(rf"{AMOUNT_WORD.pattern}|(?<![A-Za-z\d.])\d+")
_SIGN = r"(?:[=＝≈]|\\approx|等于|equals)"
_DEFINES = regex(rf"{_SIGN}[^=\n]{{0,200}}?(?:{_OPERATOR.pattern}|\d\\?[A-Za-z])|[+*/×·÷^][^=\n]{{1,80}}{_SIGN}")
_LABELS_FORMULA = regex(r"[\w `]{1,40}[:：] *[`$]")


def text_of(block: Block) -> str:
    return _NOT_TEXT.sub(" ", block.text or "\n".join(" | ".join(row.cells) for row in block.rows))


def may_be_read(block: Block) -> bool:
    if block.shape is BlockKind.CODE or block.directives or len(block.text) > MAX_LINE_LENGTH * 10:
        return False
    if max(map(len, block.text.split("\n"))) > MAX_LINE_LENGTH:
        return False
    return not (block.shape is BlockKind.FENCE and _CODE.search(block.text))


def may_hold_formula(block: Block, text: str) -> bool:
    if block.is_display or not _OPERATOR.search(text):
        return block.is_display
    return bool(_LABELS_FORMULA.match(text) or _RELATION.search(text) or may_hold_step(text))


def may_define(block: Block, text: str) -> bool:
    """Whether a formula in the block may get a name, or be a side of a chain."""
    return block.is_display or bool(_LABELS_FORMULA.match(text) or _DEFINES.search(text))


def may_hold_step(text: str) -> bool:
    """Whether the words of a step end the text, or come before a formula."""
    return any(_FORMULA_FOLLOWS.match(text, found.end()) for found in STEP_WORDS.finditer(text))


def may_set_value(text: str) -> bool:
    return bool(re.search("[=＝≈]", text))


class BlockFilter:
    """Chooses the blocks that may state something about some names."""

    def __init__(self, spellings: Iterable[str], joins: re.Pattern[str] = _SIGN_OR_JOIN) -> None:
        self._joins = joins
        self._forms = {form for spelling in spellings for form in lookup_forms(spelling)}

    def may_state(self, block: Block, text: str) -> bool:
        """Whether one of the names comes just before a sign or a join, or labels a figure in a table."""
        ends = (found.start() + 1 for found in self._joins.finditer(text))
        labels = [text[max(0, end - _NEAR) : end] for end in ends]
        for row in block.rows[1:]:
            columns = [at for at, cell in enumerate(row.cells) if _FIGURE.fullmatch(cell)]
            labels += (label for at in columns for label in (block.rows[0].cells[at], *row.cells[: min(at, 3)]))
        return self._mentions(" ".join(it for it in dict.fromkeys(labels) if len(it) <= 2 * _NEAR))

    def _may_change(self, block: Block, text: str) -> bool:
        """Whether one of the names stands close to a figure or a word of amount."""
        amounts = _AMOUNT.finditer(text) if block.shape is BlockKind.PROSE else ()
        return self._mentions(" ".join(text[max(0, it.start() - _NEAR) : it.end() + _NEAR] for it in amounts))

    def _mentions(self, text: str) -> bool:
        return not self._forms.isdisjoint(map(word_form, set(ATOM.findall(make_plain(text).text))))

    def chosen(self, blocks: Sequence[Block]) -> set[Block]:
        """With the paragraphs that lead to them, and the words of a step after them."""
        chosen: set[Block] = set()
        for previous, block in zip([None, *blocks], blocks, strict=False):
            text = text_of(block)
            is_step = previous in chosen and STEP_WORDS.search(text[:200])
            is_wanted = is_step or may_hold_formula(block, text) or self.may_state(block, text)
            if may_be_read(block) and (is_wanted or self._may_change(block, text)):
                chosen.update([block, *filter(may_be_read, block.leads)])
        return chosen
