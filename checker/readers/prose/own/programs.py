"""Tell a listing of code from a fence of formulas. In code, `=` assigns, so a later `x = 3` claims nothing."""

import re

from checker.readers.prose.blocks import Block, BlockKind

_CODE = re.compile(
    r"""(?mx)
      ^[ \t]*(?:(?:def|class|import|from|return|for|while|do|end|function|fn|let|var|const|struct|print|foreach|loop
        |repeat|assert|[#]include|[#]define)\b(?![ \t]*=)|>>>|In[ ]\[|\$[ ]|\[[\w. -]+\][ \t]*$)
    | ^[^#/\n]*(?:[;{][ \t]*(?://.*)?$|[-+*/|&]=|\+\+|←|<-)
    | ^[ \t]*(\w+)[ \t]*=[^=#\n]*\b\1\b
    """
)
_HAS_DEFINITION = re.compile(r"[=＝≈<>≤≥⇔]|\\(?:approx|[lg]eq?|iff)\b")


def is_program(block: Block) -> bool:
    return block.shape is BlockKind.CODE or (block.shape is BlockKind.FENCE and bool(_CODE.search(block.text)))


def may_relate(text: str) -> bool:
    return bool(_HAS_DEFINITION.search(text))
