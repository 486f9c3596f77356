"""Read the conditions that a block gets from its headings, or from a `specproof: when` comment before it."""

from dataclasses import replace

from checker.design.declarations import Condition
from checker.notation.parser import parse_text
from checker.notation.tokens import NotationError
from checker.readers.prose.blocks import Block, Directive
from checker.readers.prose.formulas.chains import find_chains
from checker.readers.prose.lexicon.modifiers import DENIAL, REJECTION
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.premises.clauses import Clauses
from checker.readers.prose.premises.conditions import Conditional, ConditionReader
from checker.readers.prose.premises.settings import settings_of
from checker.readers.prose.scanning.masking import clean_prose
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Form, Premise, Statement
from checker.terms.location import Location

_STATES_CASE = regex(
    r"(?i)^[\W\d]*(?:(?:if|unless|without)\b|when (?!to\b)|(?:case|regime) \w+ ?[:.–—-]|for (?:small|large|long|short)"
    r"|(?:the )?(?!general|base|common|use|test|edge|corner|worked|example)[\w-]+ (?:case|regime)$"
    r"|[当若]|如果|(?:场景|情[况形]) ?\w ?[:：])|(?<![同耗延计用超])时$|情况下$"
)


def heading_premise(path: str, block: Block, names: DocumentNames) -> Premise:
    """What the block's headings take for granted.

    "Case 2: S_in > L2" is a condition on the whole section. "FP16 (dt = 2)" is a hint that formulas may rest on.
    "When the cache is cold" is a condition in prose.
    """
    branches, hints = list[Conditional](), list[Condition]()
    for heading in block.headings:
        stream = TokenStream(clean_prose(heading.text, block.markup), Location(path, heading.line), names)
        chains = find_chains(stream)
        reader = ConditionReader(stream, Clauses(stream, chains))
        hints += filter(None, (reader.comparison(chain) for chain in chains if settings_of(stream, chain)))
        orders = [chain for chain in chains if chain.is_order and names.named_in(chain.tokens)]
        if not orders:
            case = reader.named_case(0)
            is_prose = not case and _STATES_CASE.search(heading.text) and not any(chain.relations for chain in chains)
            branches.append(Conditional(case, doubt=heading.text if is_prose else ""))
        elif _is_turned(stream, orders[0].start, orders[-1].end):
            branches.append(Conditional(doubt=heading.text))
        else:
            branches.append(replace(reader.branch(orders[0].start, orders[-1].end), doubt=""))
    granted = tuple(branch.test for branch in branches if branch.test)
    perhaps = tuple(branch.narrow for branch in branches if branch.narrow)
    doubt = next((branch.doubt for branch in branches if branch.doubt), "")
    return Premise(granted=granted, hints=tuple(hints), doubt=doubt, perhaps=perhaps)


def _is_turned(stream: TokenStream, start: int, end: int) -> bool:
    """Whether the words around a comparison may deny it."""
    is_denied = DENIAL.search(stream.before(start)) or REJECTION.match(stream.after(end))
    return bool(is_denied) or stream.cue(start - 1) is Cue.UNLESS


def directive_condition(path: str, directive: Directive, names: DocumentNames) -> Condition | Statement:
    """The condition of `when`, or an unreadable statement."""
    at = Location(path, directive.line)
    reason = "such a comment says `ignore` or `when CONDITION`"
    if directive.verb == "when":
        written = " ".join(directive.text.split()[1:])
        try:
            return Condition(parse_text(written, names.vocabulary, at), written, at)
        except NotationError as error:
            reason = error.message
    return Statement(Form.UNREADABLE, at, f"specproof: {directive.text}", reason=reason)
