"""Read the code that one entry calls. The entry comes from a rule file, or is made for a function's summary."""

from pathlib import PurePosixPath

from checker.design.claims import Reading
from checker.design.context import RunContext
from checker.design.declarations import CodeEntry, GivenOptional
from checker.design.errors import InvalidProject, Problem
from checker.design.model import Model
from checker.readers.code.candidates import Candidates, read_variants
from checker.readers.code.consensus import consensus
from checker.readers.code.frontend import CPP_SUFFIXES, PYTHON_SUFFIXES, frontend_for
from checker.readers.code.idle_rounding import drop_idle_rounding
from checker.readers.code.mends import with_mends
from checker.readers.code.names import require_file
from checker.readers.code.summaries.harness import NO_FILE
from checker.readers.code.wraps import drop_idle_wraps

DATA_SUFFIXES = (".json", ".yaml", ".yml", ".toml")


def read_entry(entry: CodeEntry, model: Model, context: RunContext) -> Reading:
    """What the entry's code computes, and what it needs if some of that cannot be read."""
    reading = _agreed(entry, model, context)
    if entry.at.path == NO_FILE:
        return reading  # A summary adds the keys itself.
    return with_mends(reading, lambda mended: read_code(mended, model, context))


def _agreed(entry: CodeEntry, model: Model, context: RunContext) -> Reading:
    """What holds whichever way each unknown header or width turns out."""

    def read(candidates: Candidates) -> Reading:
        reading = drop_idle_wraps(read_code(entry, model, context, candidates), model.not_ruled_out)
        return drop_idle_rounding(reading, model.not_ruled_out)

    return consensus(*read_variants(read), model.not_ruled_out)


def read_code(entry: CodeEntry, model: Model, context: RunContext, candidates: Candidates | None = None) -> Reading:
    """One reading, under one choice of candidates and with all of its wraps and rounding."""
    from checker.readers.code.reading import EntryReader

    reader = EntryReader(entry, model, candidates or Candidates())
    require_file(context, entry.file, entry.at)
    suffix = PurePosixPath(entry.file).suffix.lower()
    if entry.given_types and suffix not in CPP_SUFFIXES:
        message = "`type` under `given` is a C++ type, and this file is not C or C++"
        raise InvalidProject([Problem(stated.at, message) for stated in entry.given_types.values()])
    if suffix in CPP_SUFFIXES and (keys := [key for key, value in entry.given if isinstance(value, GivenOptional)]):
        message = "`None if … else …` is for Python; in C++, give the test itself, as in `p == nullptr: no_p`"
        raise InvalidProject([Problem(key.at, message) for key in keys])
    if entry.inside and suffix in DATA_SUFFIXES:
        raise InvalidProject([Problem(entry.inside.at, "`inside` names a function, and this file holds only data")])
    if entry.inside and suffix in PYTHON_SUFFIXES and (entry.stubs or entry.search):
        raise InvalidProject([Problem(entry.inside.at, "`inside` runs no Python, so it takes no `stubs` or `search`")])
    if frontend := frontend_for(entry.file, context):
        return frontend.read(reader)
    if suffix in DATA_SUFFIXES:
        from checker.readers.code.python.read import read_data

        return read_data(reader, context)
    message = f"`{entry.file}` is not Python, C, C++, JSON, YAML or TOML by its suffix"
    raise InvalidProject([Problem(entry.at, message)])
