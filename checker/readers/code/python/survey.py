"""Work out from its syntax how to call a Python function, and which values it returns or stores."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.readers.code.frontend import Function
from checker.readers.code.names import locate
from checker.readers.code.python.syntax import bound_names, own_nodes, parse_module, read_module, spelling
from checker.readers.code.python.usage import Usage, defaults_of, word_of
from checker.readers.code.summaries.ranges import Guess, InputShape
from checker.readers.code.summaries.source_text import name_for
from checker.readers.code.summaries.survey import Argument, Survey, Wanted

_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)


def survey_python(
    listed: Function, body: list[ast.stmt], functions: dict[str, ast.FunctionDef], context: RunContext
) -> Survey:
    """`body` is that of the function's module, and `functions` are all that it defines, by name."""
    function, usage = functions[listed.name], Usage(body, list(_imported(body, listed.path, context)))
    parameters: list[Argument] = []
    skipped: list[str] = []
    arguments = ", ".join(_arguments(function, bool(listed.owner), usage, parameters, skipped))
    decorators = [word_of(decorator) for decorator in function.decorator_list]
    accessor = ".fget" if "property" in decorators else ".func" if "cached_property" in decorators else ""
    targets = _targets(function)
    stored = [Wanted(name_for(word_of(it)), spelling(it)) for it in targets if not isinstance(it, ast.Name)]
    return Survey(
        f"{listed.name}{accessor}({arguments})",
        parameters,
        results=[*_results(function, name_for(function.name), functions, usage), *stored],
        locals=[Wanted(name_for(it.id), it.id) for it in targets if isinstance(it, ast.Name)],
        guess_for=usage.guesses.get,
        fillable={
            it.id: None
            for it in targets
            if isinstance(it, ast.Name) and isinstance(next(_assigned_to(it.id, function), None), _CONTAINERS)
        },
        tests=usage.tests,
        remarks=[f"`{name}` is covered only at its default" for name in skipped],
    )


def _imported(body: list[ast.stmt], path: str, context: RunContext) -> Iterator[ast.stmt]:
    """The definitions of the classes and tables that the file takes from others in the project."""
    for node in body:
        if isinstance(node, ast.ImportFrom) and node.module:
            names = {alias.name for alias in node.names if not alias.asname}
            file = locate(context, [f"{node.module.replace('.', '/')}.py"], path, ())
            with suppress(InvalidProject):
                module = parse_module(file, context.once(read_module, file)) if file else []
                yield from (statement for statement in module if not names.isdisjoint(bound_names([statement])))


def _arguments(
    function: ast.FunctionDef, is_method: bool, usage: Usage, parameters: list[Argument], skipped: list[str]
) -> Iterator[str]:
    """The text of each argument, with a `{}` for each scalar, which is added to `parameters`.

    Any other argument is unknown. If it has a default it keeps that, and is added to `skipped`.
    """
    signature, decorators = function.args, [word_of(decorator) for decorator in function.decorator_list]
    declared = defaults_of(signature)
    if is_method and "staticmethod" not in decorators:
        declared = declared[1:]
        if "classmethod" not in decorators:
            yield "obj()"
    for parameter, default in declared:
        keyword = f"{parameter.arg}=" if skipped or parameter in signature.kwonlyargs else ""
        fields = usage.fields.get(word_of(parameter.annotation))
        if guess := usage.scalar(parameter.arg, parameter.annotation, default):
            said = [spelling(it) for it in (parameter.annotation, default) if it] + usage.tests[parameter.arg]
            may_be_none = any(re.search(r"\b(?:None|Optional)\b", it) for it in said)
            if may_be_none:
                parameters.append(Argument(f"no_{parameter.arg}", f"{parameter.arg} is None", Guess(InputShape.TRUTH)))
            parameters.append(Argument(parameter.arg, parameter.arg, guess))
            yield keyword + ("None if {} else {}" if may_be_none else "{}")
        elif fields:
            scalars = {
                name: guess for name, it in fields.items() if (guess := usage.scalar(name, it.annotation, it.value))
            }
            parameters += [Argument(name, f"{parameter.arg}.{name}", guess) for name, guess in scalars.items()]
            yield f"{keyword}{word_of(parameter.annotation)}({', '.join(name + '={}' for name in scalars)})"
        elif default is None or parameter in signature.posonlyargs:
            yield keyword + "_"
        else:
            skipped.append(parameter.arg)


def _targets(function: ast.FunctionDef) -> list[ast.expr]:
    """What the function assigns, in order: variables, attributes, and items with a fixed key."""
    stored = [
        node
        for node in own_nodes(function.body)
        if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store)
        if word_of(node).strip("_")
    ]
    return list({spelling(node): node for node in sorted(stored, key=lambda it: (it.lineno, it.col_offset))}.values())


def _results(function: ast.FunctionDef, name: str, functions: dict[str, ast.FunctionDef], usage: Usage) -> list[Wanted]:
    returned = [node for node in own_nodes(function.body) if isinstance(node, ast.Return) and node.value]
    value = max(returned, key=lambda node: node.lineno).value if returned else None
    if isinstance(value, ast.Name):
        value = next(_assigned_to(value.id, function), value)
    match value:
        case None:
            return []
        case ast.Call(callee, _, keywords):
            word, given = word_of(callee), [keyword.arg for keyword in keywords if keyword.arg]
            if word == "dict":
                return [Wanted(key, f"result[{key!r}]") for key in given]
            if fields := list(usage.fields.get(word, given if word[:1].isupper() else ())):
                return [Wanted(each, f"result.{each}") for each in fields]
            others = {full: it for full, it in functions.items() if it is not function}
            if helper := next((it for it in others.values() if it.name == word), None):
                return _results(helper, name, others, usage)
    return list(_parts(value, name, "result"))


def _parts(value: ast.expr, name: str, source: str) -> Iterator[Wanted]:
    """The scalars in a tuple, list or dictionary that is written out."""
    match value:
        case ast.Tuple(items) | ast.List(items):
            for place, item in enumerate(items):
                is_named = source == "result" and isinstance(item, (ast.Name, ast.Attribute))
                yield from _parts(item, word_of(item) if is_named else f"{name}_{place}", f"{source}[{place}]")
        case ast.Dict(keys, items):
            for key, item in zip(keys, items, strict=True):
                if isinstance(key, ast.Constant) and isinstance(key.value, str):
                    yield from _parts(item, key.value, f"{source}[{key.value!r}]")
        case _:
            yield Wanted(name_for(name), source)


def _assigned_to(variable: str, function: ast.FunctionDef) -> Iterator[ast.expr]:
    for node in own_nodes(function.body):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                if name == variable:
                    yield value
