"""The C and C++ front end: list a file's functions and methods, survey one, and read a call."""

from __future__ import annotations

from dataclasses import replace

from checker.design.claims import Reading
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.readers.code.behaviour.outline import FileOutline
from checker.readers.code.behaviour.result import Behaviour, ReadRequest
from checker.readers.code.behaviour.skeleton import Skeleton
from checker.readers.code.cpp.definitions import Definitions, FunctionBody
from checker.readers.code.cpp.lone.other_builds import in_any_build
from checker.readers.code.cpp.model_functions import Body, model_functions
from checker.readers.code.cpp.read import read_cpp
from checker.readers.code.cpp.source.headers import source_text
from checker.readers.code.cpp.source.macros import TooLarge
from checker.readers.code.cpp.survey import survey_cpp, with_search
from checker.readers.code.cpp.units import preprocess
from checker.readers.code.frontend import Frontend, FunctionRef
from checker.readers.code.reading import EntryReader
from checker.readers.code.summaries.survey import Survey


class CppFrontend(Frontend):
    def __init__(self, context: RunContext) -> None:
        self.context = context
        self._files: dict[str, Definitions] = {}

    def functions(self, path: str) -> list[FunctionRef]:
        own = self._definitions(path).own
        bodies = {it: _body(it) for it in own}
        models = model_functions(list(bodies.values()))
        return [replace(_function(path, it), computes_number=bodies[it] in models) for it in own]

    def find(self, path: str, name: str) -> FunctionRef:
        """The file's own functions come before those of its headers, and the first of several overloads is taken."""
        try:
            function = _function(path, self._definitions(path).named(name)[0])
        except SpecproofError:
            return _function(path, self._in_any_build(path, name).named(name)[0])
        return next((it for it in self.functions(path) if it == function), function)

    def survey(self, function: FunctionRef) -> Survey:
        path, definitions = function.path, self._definitions(function.path)
        anywhere = self._in_any_build(path, function.name)
        if found := [it for it in definitions.namesakes(function.short_name) if _function(path, it) == function]:
            survey = survey_cpp(found[0], definitions, anywhere)
        else:
            skipped = anywhere.named(function.name)[0]
            arm = skipped.entity.node.first.undecided
            why = f"this build skips the `#if` around it ({arm.at if arm else path})"
            survey = replace(survey_cpp(skipped, anywhere, anywhere), stubs=definitions.stubs, obstacle=why)
        return with_search(survey, path, self.context)

    def outline(self, path: str) -> FileOutline:
        from checker.readers.code.cpp.behaviour.outline import outline

        return outline(path, source_text(self.context, path))

    def behaviour(self, function: FunctionRef, request: ReadRequest) -> Behaviour:
        from checker.readers.code.cpp.behaviour.read import read_behaviour

        return read_behaviour(function, request, self.context)

    def skeleton(self, function: FunctionRef, request: ReadRequest) -> Skeleton | None:
        from checker.readers.code.cpp.behaviour.read import read_skeleton

        return read_skeleton(function, request, self.context)

    def meanings(self, path: str) -> dict[str, frozenset[str]]:
        from checker.readers.code.cpp.behaviour.visibility import meanings

        return meanings(self.context, path)

    def read(self, reader: EntryReader) -> Reading:
        return read_cpp(reader, self.context)

    def _in_any_build(self, path: str, name: str) -> Definitions:
        stubs = self._definitions(path).stubs
        try:
            return in_any_build(
                self.context, path, name, lambda arms: preprocess(self.context, path, stubs=stubs, kept_arms=arms)
            )
        except TooLarge as error:
            raise SpecproofError(f"{error.at}: {error.reason}") from None

    def _definitions(self, path: str) -> Definitions:
        if path not in self._files:
            try:
                self._files[path] = Definitions(path, self.context)
            except TooLarge as error:
                raise SpecproofError(f"{error.at}: {error.reason}") from None
        return self._files[path]


def _function(path: str, definition: FunctionBody) -> FunctionRef:
    entity = definition.entity
    last = (definition.tokens or [entity.node.first])[-1]
    parameters = tuple(it.word for it in definition.parameters)
    owner = definition.qualifiers[-1] if definition.is_member and definition.qualifiers else ""
    return FunctionRef(
        path, definition.name, entity.word, range(entity.node.at.line, last.at.line + 1), parameters, owner
    )


def _body(definition: FunctionBody) -> Body:
    node = definition.entity.node
    initializers = [token for it in node.named if it.kind == "field_initializer_list" for token in it.tokens]
    return Body(definition.name, node.at.line, definition.is_member, initializers, definition.tokens)
