"""What text takes for granted because of its headings, or of a comment before its block."""

from collections.abc import Iterable
from dataclasses import replace

from checker.design.declarations import Condition
from checker.notation.parser import parse_text
from checker.notation.tokens import NotationError
from checker.readers.markdown.blocks import Directive
from checker.readers.markdown.chains import find_chains
from checker.readers.markdown.clauses import Clauses
from checker.readers.markdown.conditions import Branch, ConditionReader
from checker.readers.markdown.masking import clean_prose
from checker.readers.markdown.modifiers import DENIAL, REJECTION
from checker.readers.markdown.names import Names
from checker.readers.markdown.sections import Heading
from checker.readers.markdown.settings import settings_of
from checker.readers.markdown.statement import Form, Premise, Statement
from checker.readers.markdown.stream import Stream
from checker.readers.markdown.words import Cue
from checker.terms.location import Location


def heading_premise(path: str, headings: Iterable[Heading], names: Names) -> Premise:
    """A heading such as "Case 2: S_in > L2" names the regime of its section. Formulas may rest on "FP16 (dt = 2)"."""
    branches, hints = list[Branch](), list[Condition]()
    for heading in headings:
        stream = Stream(clean_prose(heading.text), Location(path, heading.line), names)
        chains = find_chains(stream)
        reader = ConditionReader(stream, Clauses(stream, chains))
        hints += filter(None, (reader.comparison(chain) for chain in chains if settings_of(stream, chain)))
        orders = [chain for chain in chains if chain.is_order and names.named_in(chain.tokens)]
        if not orders:
            branches.append(Branch(reader.named_case(0)))
        elif _is_turned(stream, orders[0].start, orders[-1].end):
            branches.append(Branch(doubt=heading.text))
        else:
            branches.append(replace(reader.branch(orders[0].start, orders[-1].end), doubt=""))
    granted = tuple(branch.test for branch in branches if branch.test)
    perhaps = tuple(branch.narrow for branch in branches if branch.narrow)
    doubt = next((branch.doubt for branch in branches if branch.doubt), "")
    return Premise(granted=granted, hints=tuple(hints), doubt=doubt, perhaps=perhaps)


def _is_turned(stream: Stream, start: int, end: int) -> bool:
    """Whether the words around a comparison may deny it."""
    is_denied = DENIAL.search(stream.before(start)) or REJECTION.match(stream.after(end))
    return bool(is_denied) or stream.cue(start - 1) is Cue.UNLESS


def directive_condition(path: str, directive: Directive, names: Names) -> Condition | Statement:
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
