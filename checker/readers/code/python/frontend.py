"""The Python front end: list a module's functions and methods, survey one, and read a call."""

from __future__ import annotations

import ast

from checker.design.claims import Reading
from checker.design.context import RunContext
from checker.design.errors import InvalidProject, Problem, SpecproofError
from checker.readers.code.behaviour.outline import FileOutline
from checker.readers.code.behaviour.result import Behaviour, ReadRequest
from checker.readers.code.behaviour.skeleton import Skeleton
from checker.readers.code.frontend import Frontend, FunctionRef, no_such_function
from checker.readers.code.python.excerpts import read_excerpts
from checker.readers.code.python.formulas import Formulas
from checker.readers.code.python.model_functions import definitions, model_functions
from checker.readers.code.python.read import read_python
from checker.readers.code.python.survey import survey_python
from checker.readers.code.python.syntax import Def, parse_module, read_module
from checker.readers.code.python.usage import word_of
from checker.readers.code.reading import EntryReader
from checker.readers.code.summaries.survey import Survey


class PythonFrontend(Frontend):
    """Of two definitions with one name, the later counts. A function inside another is not listed."""

    def __init__(self, context: RunContext) -> None:
        self.context = context

    def functions(self, path: str) -> list[FunctionRef]:
        defined = dict(definitions(self._module(path)))
        models = model_functions(defined)
        listed = (_function(path, name, node, name in models) for name, node in defined.items())
        return sorted(listed, key=lambda it: it.lines.start)

    def find(self, path: str, name: str) -> FunctionRef:
        functions, wanted = {it.name: it for it in self.functions(path)}, name.replace("::", ".")
        matches = [wanted] if wanted in functions else [full for full in functions if full.endswith(f".{wanted}")]
        # A class stands for its constructor, and an inner function for the one that returns it.
        others = (f"{wanted}.__init__", f"{wanted}.__post_init__", wanted.rpartition(".")[0])
        matches = matches or [it for it in others if it in functions][:1]
        if len(matches) != 1:
            raise no_such_function(path, name, matches or functions)
        return functions[matches[0]]

    def survey(self, function: FunctionRef) -> Survey:
        body = self._module(function.path)
        return survey_python(function, body, dict(definitions(body)), self.context)

    def outline(self, path: str) -> FileOutline:
        from checker.readers.code.python.behaviour.outline import outline

        return outline(path, self._module(path), self.context.once(read_module, path), self.functions(path))

    def behaviour(self, function: FunctionRef, request: ReadRequest) -> Behaviour:
        from checker.readers.code.python.behaviour.read import read_behaviour

        node = dict(definitions(self._module(function.path)))[function.name]
        return read_behaviour(function, node, request, self.context)

    def skeleton(self, function: FunctionRef, request: ReadRequest) -> Skeleton | None:
        from checker.readers.code.python.behaviour.skeleton import skeleton

        return skeleton(
            function.path, dict(definitions(self._module(function.path)))[function.name], request, self.context
        )

    def read(self, reader: EntryReader) -> Reading:
        if (inside := reader.entry.inside) is None:
            return read_python(reader, self.context)
        path = reader.entry.file
        body = self._module(path)
        try:
            formulas = Formulas(dict(definitions(body))[self.find(path, inside.text).name], body)
        except RecursionError:
            raise InvalidProject([Problem(inside.at, f"`{inside.text}` nests too deeply to be read")]) from None
        except SpecproofError as error:
            raise InvalidProject([Problem(inside.at, str(error))]) from None
        return read_excerpts(reader, formulas, self.context)

    def _module(self, path: str) -> list[ast.stmt]:
        return parse_module(path, self.context.once(read_module, path))


def _function(path: str, name: str, node: Def, computes_number: bool) -> FunctionRef:
    owner, signature = name.rpartition(".")[0], node.args
    has_receiver = bool(owner) and "staticmethod" not in map(word_of, node.decorator_list)
    parameters = [*[*signature.posonlyargs, *signature.args][has_receiver:], *signature.kwonlyargs]
    lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
    return FunctionRef(path, name, node.name, lines, tuple(it.arg for it in parameters), owner, computes_number)
