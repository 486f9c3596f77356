"""Read a column's header or a row's label, such as "M ≤ 64" or "nz", as the condition that it stands for."""

import re

from checker.design.declarations import Role
from checker.readers.prose.formulas.chains import find_chains
from checker.readers.prose.layout.labels import label_of
from checker.readers.prose.lexicon.modifiers import DENIAL, REJECTION
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.patterns import regex
from checker.readers.prose.premises.settings import settings_of
from checker.readers.prose.scanning.masking import readable
from checker.readers.prose.scanning.names import DocumentNames
from checker.readers.prose.scanning.stream import TokenStream
from checker.terms.location import Location

_STATED = regex(r"([^=≈<>≤≥]+?) ?[=≈]")
_MAX_LENGTH = 400


def stated_case(cell: str, names: DocumentNames) -> str:
    """The condition in a cell that holds an input's value, a comparison or a setting, less any title. Else empty."""
    text = readable(cell)
    if choice := names.input_with_value(text):
        return f'if {choice} = "{text}"'
    if not names.declared or len(text) > _MAX_LENGTH:
        return ""
    stream = TokenStream(cell, Location("", 0), names)
    chains = [chain for chain in find_chains(stream) if chain.relations and names.named_in(chain.tokens)]
    tests = [chain for chain in chains if chain.is_order or settings_of(stream, chain)]
    if not tests:
        return ""
    start, end = tests[0].start, tests[-1].end
    if DENIAL.search(stream.before(start)) or REJECTION.match(stream.after(end)):
        return prose_case(cell)
    marker = "unless" if stream.cue(start - 1) is Cue.UNLESS else "if"
    is_example = marker == "if" and not any(chain.is_order for chain in tests)
    return text if is_example else f"{marker} {stream.source(start, end)}"


def prose_case(cell: str) -> str:
    """A cell's words as a condition. Their punctuation is dropped, as it would end the condition."""
    return f"if {re.sub(r'[,;:.，。]+(?![0-9])', ' ', cell)}" if re.search(r"[^\W\d]", cell) else ""


def stated_name(cell: str, names: DocumentNames) -> str:
    """The quantity or constant, if the cell is `name = …`."""
    found = _STATED.match(readable(cell))
    listed = label_of(found[1], names).names if found else ()
    return listed[0] if listed and names.role(listed[0]) is not Role.INPUT else ""
