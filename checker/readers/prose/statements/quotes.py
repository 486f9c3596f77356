"""Read the faults that an issue quotes as code, or shows with no name.

Such a statement always has a caveat: it is only looked for in the code.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.readers.prose.blocks import Block, BlockKind
from checker.readers.prose.formulas.chains import Chain, find_chains, lone_name
from checker.readers.prose.formulas.operands import Unreadable, read_term
from checker.readers.prose.layout.passages import Passage
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import clean_code, plain_forms
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Form, Link, Operand, Statement

_RECENT = 3  # quantities that a formula with no name may be about
_NO_PART_OF_FORMULA = regex(
    r"""(?mx)
      ^[-+](?=[ \t]*(?:[\w.:<> ]+=(?!=)|return\b))                        # a line of a diff
    | \b(?:[A-Za-z_]\w*(?:\.|->|::))+(?=[A-Za-z_])                        # what a member belongs to
    | \b(?:return|const(?:expr)?|static|auto|let|var|unsigned|long|u?int(?:\d+_t)?|size_t|float|double)[ ](?!\()
    | \bstatic_cast<[\w: ]+> | :[ ]*(?:int|float)(?=[ ]*=) | (?<=\d)(?:U?LL?|U)\b | \\$ | ;
    """
)
_PROGRAM_COMMENT = regex(r"#.*|(?<=;)[ \t]*//.*|^[ \t]*//.*|/\*.*?\*/", re.MULTILINE)
_CARRIES_ON = regex(r"\s*(?:[*/×·÷)]|[-+] )")
_IS_OPEN = regex(r"[-+*/×·÷(=,]\s*$")


def listing_passages(block: Block) -> Iterator[Passage]:
    """The statements of a fence, with all that is no part of a formula blanked out."""
    text = plain_forms(block.text)
    for pattern in (_PROGRAM_COMMENT, _NO_PART_OF_FORMULA):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    passage = None
    for line, written in enumerate(map(clean_code, text.split("\n")), block.line):
        if passage and written.strip() and (_CARRIES_ON.match(written) or _IS_OPEN.search(passage.text[-80:])):
            passage.text += f"\n{written}"
            continue
        if passage:
            yield passage
        passage = Passage(block, written, line) if written.strip() else None
    if passage:
        yield passage


class Quotes:
    """Follows one issue, and remembers the quantities that it mentioned last."""

    def __init__(self) -> None:
        self._mentioned: list[str] = []

    def statements(self, stream: TokenStream, block: Block) -> Iterator[Statement]:
        """Call it for each passage in order."""
        done = 0
        for chain in find_chains(stream):
            self._note(stream, done, chain.start)
            done = chain.start
            yield from self._quoted(stream, chain, block)
        self._note(stream, done, len(stream))

    def _note(self, stream: TokenStream, start: int, end: int) -> None:
        for token in stream.tokens[start:end]:
            if token.kind is TokenKind.NAME and stream.names.role(token.value) is Role.QUANTITY:
                self._mentioned = [*(it for it in self._mentioned if it != token.value), token.value][-_RECENT:]

    def _quoted(self, stream: TokenStream, chain: Chain, block: Block) -> Iterator[Statement]:
        is_code, name = block.shape is BlockKind.CODE, lone_name(chain.runs[0])
        is_shown = stream.is_fenced or is_code or bool(stream.span(chain.start))
        if chain.relations == ["="] and is_code and stream.names.role(name) in (Role.QUANTITY, Role.CONSTANT):
            subjects, caveat = [name], "it is quoted as code"
        elif is_shown and (not chain.relations or (chain.relations == ["="] and _is_unknown(stream, chain))):
            subjects, caveat = self._mentioned, "it is shown with no name"
        else:
            return
        run = chain.runs[-1]
        try:
            value = read_term(stream, run)
        except Unreadable:
            return
        named = stream.names.named_in(run.core)
        is_formula = len(run.core) > 1 and named and all(map(stream.names.role, named))
        if not is_formula and not (subjects == [name] and stream.names.role(name) is Role.CONSTANT and not named):
            return
        blank = Statement(Form.EQUATION, stream.at(chain.start), stream.source(chain.start, chain.end), caveat=caveat)
        for subject in (it for it in reversed(subjects) if it not in named):
            head = Operand(subject, blank.at, (stream.names.vocabulary.reference(subject),))
            yield replace(blank, subject=subject, head=head, links=(Link("=", value),), is_quotation=True)


def _is_unknown(stream: TokenStream, chain: Chain) -> bool:
    """Whether the formula is assigned to a variable that the rule file does not know."""
    return len(chain.runs[0].tokens) == 1 and not stream.names.role(lone_name(chain.runs[0]))
