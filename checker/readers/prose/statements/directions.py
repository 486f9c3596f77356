"""Split a claim under "if and only if" or "only if" into a statement for each direction.

`x = 2 iff C` makes two: `x = 2` where C holds, and its converse, that `x = 2` is false where C does not.
"""

from collections.abc import Callable
from dataclasses import replace

from checker.readers.prose.patterns import regex
from checker.readers.prose.premises.conditions import Conditional
from checker.readers.prose.premises.sentences import Mention
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Form, Statement

_CLAIMS = (Form.EQUATION, Form.INEQUALITY)
# With other words between them, "only" is about something else: "only if C do we split, and then x = 2".
_JOINS = regex(
    r"(?i)(?:[\s,，:(（时才有则会能]|成立|\b(?:then|is|does|do|we|have|get|holds?|true|applies|valid|\w+s)\b)*"
)


def in_each_direction(
    stream: TokenStream, mention: Mention, read: Callable[[Mention], list[Statement]]
) -> list[Statement]:
    """`read` gives the statements of a mention, taking each condition as a plain "if"."""
    forward = read(mention)
    branch = next((it for it in mention.branches if _limits(stream, mention, it)), None)
    if branch is None or mention.form is not None:
        return forward
    if branch.doubt:
        words = stream.source(*branch.extent) if branch.stream is stream else branch.doubt
        return [replace(it, unclear=it.unclear or words) if it.form in _CLAIMS else it for it in forward]
    opposite = branch.opposite()
    if len(branch.subjects) > 1:
        opposite.doubt = "the other statements hold"
    turned = replace(mention, branches=[opposite if it is branch else it for it in mention.branches])
    converse = [replace(it, premise=replace(it.premise, is_converse=True)) for it in read(turned) if it.form in _CLAIMS]
    return [*(forward if branch.marker == "iff" else map(_not_claimed, forward)), *converse]


def _limits(stream: TokenStream, mention: Mention, branch: Conditional) -> bool:
    """Whether the claim is said to hold nowhere but under this branch."""
    if branch.marker == "iff" or branch.stream is not stream:
        return branch.marker == "iff"
    (start, end), chain = branch.extent, mention.chain
    between = stream.source(chain.end, start) + stream.source(end, chain.start)
    return (branch.marker == "only if" or "才" in between) and bool(_JOINS.fullmatch(between))


def _not_claimed(statement: Statement) -> Statement:
    """Of a value, "only if" need not mean "if". Of a formula it nearly always does."""
    if statement.form not in _CLAIMS:
        return statement
    if statement.form is Form.EQUATION and not statement.links[0].term.is_numeric:
        return replace(statement, premise=replace(statement.premise, doubt="only if"))
    return replace(statement, caveat=statement.caveat or "“only if” need not mean “if”")
