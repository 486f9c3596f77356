"""Read one `code` entry, with the front end that its file's suffix picks."""

from pathlib import PurePosixPath

from checker.design.claims import Reading
from checker.design.declarations import CodeEntry
from checker.design.errors import InvalidProject, Problem
from checker.design.model import Model
from checker.design.sources import Sources
from checker.readers.code.candidates import Candidates, read_variants
from checker.readers.code.consensus import consensus
from checker.readers.code.idle_rounding import drop_idle_rounding
from checker.readers.code.names import require_file
from checker.readers.code.wraps import drop_idle_wraps

PYTHON_SUFFIXES = (".py", ".pyi")
DATA_SUFFIXES = (".json", ".yaml", ".yml", ".toml")
CPP_SUFFIXES = (
    *(".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".hip", ".cce", ".asc"),
    *(".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inc", ".inl", ".ipp", ".tpp", ".tcc"),
)


def read_entry(entry: CodeEntry, model: Model, sources: Sources) -> Reading:
    """What the entry's code computes, whichever way each unknown header or width turns out."""

    def read(candidates: Candidates) -> Reading:
        reading = drop_idle_wraps(read_code(entry, model, sources, candidates), model.not_ruled_out)
        return drop_idle_rounding(reading, model.not_ruled_out)

    return consensus(*read_variants(read), model.not_ruled_out)


def read_code(entry: CodeEntry, model: Model, sources: Sources, candidates: Candidates | None = None) -> Reading:
    from checker.readers.code.reading import EntryReader

    reader = EntryReader(entry, model, candidates or Candidates())
    require_file(sources, entry.file, entry.at)
    suffix = PurePosixPath(entry.file).suffix.lower()
    if suffix in CPP_SUFFIXES:
        from checker.readers.code.cpp.read import read_cpp

        return read_cpp(reader, sources)
    if entry.given_types:
        message = "`type` under `given` is a C++ type, and this file is not C or C++"
        raise InvalidProject([Problem(stated.at, message) for stated in entry.given_types.values()])
    if suffix in PYTHON_SUFFIXES or suffix in DATA_SUFFIXES:
        from checker.readers.code.python.read import read_data, read_python

        return (read_data if suffix in DATA_SUFFIXES else read_python)(reader, sources)
    message = f"`{entry.file}` is not Python, C, C++, JSON, YAML or TOML by its suffix"
    raise InvalidProject([Problem(entry.at, message)])
