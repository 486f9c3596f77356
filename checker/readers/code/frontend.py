"""The interface to a language's front end, through which every command reaches code.

    frontend = frontend_for("models/cost.py", context)
    for function in frontend.functions("models/cost.py"):
        summary = frontend.summarise(function, FullRanges())

`summarise` finds out by itself how to call a function and what its inputs and outputs are. A rule file's `code` entry
states those. Both end in `read`, so `check`, `diff`, `derive` and `init` see the same values.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Protocol

from checker.design.claims import Reading
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.readers.code.names import suggestion

if TYPE_CHECKING:
    from checker.readers.code.behaviour.outline import FileOutline
    from checker.readers.code.behaviour.result import Behaviour, ReadRequest
    from checker.readers.code.behaviour.skeleton import Skeleton
    from checker.readers.code.reading import EntryReader
    from checker.readers.code.summaries.ranges import RangePolicy
    from checker.readers.code.summaries.summary import Summary
    from checker.readers.code.summaries.survey import Survey

PYTHON_SUFFIXES = (".py", ".pyi")
CPP_SUFFIXES = (
    *(".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".hip", ".cce", ".asc"),
    *(".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inc", ".inl", ".ipp", ".tpp", ".tcc"),
)
_MAX_LISTED = 12


@dataclass(frozen=True)
class FunctionRef:
    """A function or method that has a body, as seen from the file `path`.

    `name` is as `init` takes it, such as `Model.evaluate` or `tiling::Tiler::Plan`, and `short_name` is its last part.
    `owner` is the name of its class, or empty. `parameters` leave out `self`. Overloads differ in their `lines`.
    `computes_number` says that by its syntax it is a model function: arithmetic, or a choice of numbers, leaves it.
    """

    path: str
    name: str
    short_name: str
    lines: range
    parameters: tuple[str, ...]
    owner: str = ""
    computes_number: bool = field(default=True, compare=False)


class Frontend(Protocol):
    """Reads the code of one language from `context`. It never imports, compiles or runs that code."""

    context: RunContext

    @abstractmethod
    def functions(self, path: str) -> list[FunctionRef]:
        """The functions and methods that the file itself defines, in its order."""

    @abstractmethod
    def find(self, path: str, name: str) -> FunctionRef:
        """The function that a user means by a name, which may lack its class or namespace. Raises if there is none."""

    @abstractmethod
    def survey(self, function: FunctionRef) -> Survey:
        """What the function's syntax says about how to call it and about what it gives."""

    @abstractmethod
    def outline(self, path: str) -> FileOutline:
        """All that the file defines, and what each definition mentions."""

    @abstractmethod
    def behaviour(self, function: FunctionRef, request: ReadRequest) -> Behaviour:
        """All that the function does, over symbols for its inputs and for what cannot be read."""

    def skeleton(self, function: FunctionRef, request: ReadRequest) -> Skeleton | None:
        """None if the function has none, or if it names something that has changed."""
        return None

    def meanings(self, path: str) -> dict[str, frozenset[str]]:
        """Where each name of the file may come from, if that is not plain from the file's outline."""
        return {}

    @abstractmethod
    def read(self, reader: EntryReader) -> Reading:
        """Runs one call symbolically, for the inputs and outputs that the reader's entry names."""

    def summarise(self, function: FunctionRef, ranges: RangePolicy) -> Summary:
        """The function's inputs, outputs, failures and assumptions, with each input's values chosen by `ranges`.

        A summary has only what is worth a line in a rule file. It leaves out outputs that merely pass on
        what was read, inputs that nothing depends on, and options for which the code always fails. If the function
        gives nothing that can be read, its locals are the outputs.
        """
        from checker.readers.code.summaries.discovery import summarise

        return summarise(function, self.survey(function), ranges, self.context)


def is_source_code(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in (*PYTHON_SUFFIXES, *CPP_SUFFIXES)


def frontend_for(path: str, context: RunContext) -> Frontend | None:
    """The front end for the file's suffix, or None if it is not Python, C or C++."""
    suffix = PurePosixPath(path).suffix.lower()
    if suffix in PYTHON_SUFFIXES:
        from checker.readers.code.python.frontend import PythonFrontend

        return PythonFrontend(context)
    if suffix in CPP_SUFFIXES:
        from checker.readers.code.cpp.frontend import CppFrontend

        return CppFrontend(context)
    return None


def no_such_function(path: str, name: str, known: Iterable[str]) -> SpecproofError:
    known = sorted(set(known))
    listing = f"; it has {', '.join(known[:_MAX_LISTED])}{', …' * (len(known) > _MAX_LISTED)}" if known else ""
    return SpecproofError(f"there is no function `{name}` in {path}{suggestion(name, known) or listing}")
