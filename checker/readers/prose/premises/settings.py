"""Read settings: the values that a worked example gives to inputs, as in `M = N = 4096`."""

from contextlib import suppress
from dataclasses import replace

from checker.design.declarations import Role
from checker.notation.parser import parse
from checker.notation.tokens import NotationError, TokenKind
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.formulas.operands import Unreadable, read_term
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Operand
from checker.readers.prose.wording.caveats import lists_values
from checker.readers.prose.wording.qualifiers import unclear_around_setting


def settings_of(stream: TokenStream, chain: Chain) -> dict[str, Operand | None]:
    """The inputs that the chain sets, if any. A value is None where it is not one plain number."""
    values = _shape(stream, chain) or _values(stream, chain)
    unclear = unclear_around_setting(stream, chain) if values else ""
    return {name: term and replace(term, unclear=unclear) for name, term in values.items()}


def _values(stream: TokenStream, chain: Chain) -> dict[str, Operand | None]:
    names = stream.names
    inputs = []
    for run, relation in zip(chain.runs, chain.relations, strict=False):
        if names.role(lone_name(run)) is not Role.INPUT or relation not in ("=", "≈", "is"):
            break
        inputs.append(lone_name(run))
    if not inputs:
        return {}
    value = _value(stream, chain, len(inputs))
    return {} if value is None and chain.worded else dict.fromkeys(inputs, value)


def _shape(stream: TokenStream, chain: Chain) -> dict[str, Operand | None]:
    """`(M, N) = (16, 32)` or `M × N = 16 × 32`."""
    if chain.relations != ["="]:
        return {}
    names, values = ([token for token in run.tokens if not token.spells(*"()[]")] for run in chain.runs)
    is_shape = len(names) == len(values) > 1 and all(token.spells(",", "*") for token in (*names[1::2], *values[1::2]))
    pairs = list(zip(names[::2], values[::2], strict=True)) if is_shape else []
    if not all(
        name.kind is TokenKind.NAME and stream.names.role(name.value) is Role.INPUT and value.kind is TokenKind.NUMBER
        for name, value in pairs
    ):
        return {}
    at, vocabulary = stream.at(chain.start), stream.names.vocabulary
    with suppress(NotationError):
        return {name.value: Operand(value.text, at, (parse([value], vocabulary),)) for name, value in pairs}
    return {}


def _value(stream: TokenStream, chain: Chain, place: int) -> Operand | None:
    run = chain.runs[place]
    if "≈" in chain.relations or lists_values(stream, chain.runs[-1]):
        return None
    try:
        term = read_term(stream, run)
    except Unreadable:
        return None
    roles = set(map(stream.names.role, stream.names.named_in(run.core)))
    # `4k` is 4000 to some and 4096 to others.
    if roles - {Role.CONSTANT} or any(token.kind is TokenKind.WORD for token in run.core):
        return None
    # A switch that is set in words has no text of its own for its value.
    text = run.tokens[0].text if len(run.tokens) == 1 and run.tokens[0].spells("True", "False") else term.text
    return replace(term, text=text, unit=term.unit or chain.runs[0].unit)
