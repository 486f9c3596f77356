"""What text takes for granted because of its headings, or of a comment before its block."""

from collections.abc import Iterable, Iterator

from checker.design.declarations import Condition
from checker.notation.parser import parse_text
from checker.notation.tokens import NotationError
from checker.readers.markdown.blocks import Directive
from checker.readers.markdown.chains import find_chains
from checker.readers.markdown.clauses import Clauses
from checker.readers.markdown.conditions import ConditionReader
from checker.readers.markdown.masking import clean_prose
from checker.readers.markdown.names import Names
from checker.readers.markdown.sections import Heading
from checker.readers.markdown.settings import settings_of
from checker.readers.markdown.statement import Form, Statement
from checker.readers.markdown.stream import Stream
from checker.terms.location import Location


def heading_conditions(path: str, headings: Iterable[Heading], names: Names) -> Iterator[Condition]:
    """A heading such as "Case 2: S_in > L2" names the regime of its section."""
    for heading in headings:
        stream = Stream(clean_prose(heading.text), Location(path, heading.line), names)
        chains = find_chains(stream)
        orders = [chain for chain in chains if chain.is_order]
        reader = ConditionReader(stream, Clauses(stream, chains))
        if test := reader.branch(orders[0].start, orders[-1].end).test if orders else reader.named_case(0):
            yield test


def heading_settings(path: str, headings: Iterable[Heading], names: Names) -> Iterator[Condition]:
    """The formulas under a heading such as "FP16 (dt = 2)" may rest on that value."""
    for heading in headings:
        stream = Stream(clean_prose(heading.text), Location(path, heading.line), names)
        chains = find_chains(stream)
        reader = ConditionReader(stream, Clauses(stream, chains))
        yield from filter(None, (reader.comparison(chain) for chain in chains if settings_of(stream, chain)))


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
