"""Work out from its syntax how to call a Python function, and which values it returns or stores."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from keyword import iskeyword

from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.readers.code.frontend import FunctionRef
from checker.readers.code.names import locate
from checker.readers.code.python.collections_read import collections_in
from checker.readers.code.python.excerpt_survey import excerpts_of
from checker.readers.code.python.formulas import Formulas
from checker.readers.code.python.own_arithmetic import computed_in, counts_in, factors_in, terms_in
from checker.readers.code.python.syntax import Def, bound_names, own_nodes, parse_module, read_module, spelling
from checker.readers.code.python.usage import Usage, defaults_of, word_of
from checker.readers.code.summaries.ranges import Guess, InputShape
from checker.readers.code.summaries.source_text import name_for
from checker.readers.code.summaries.survey import Excerpt, PassedScalar, Survey, Wanted

_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)
_LAMBDA = "<lambda>"
_MAKE_FIELDS = ("dataclass", "define", "frozen", "s")
_Parameter = tuple[ast.arg, ast.expr | None]  # with its default


def survey_python(listed: FunctionRef, body: list[ast.stmt], functions: dict[str, Def], context: RunContext) -> Survey:
    """`body` is that of the function's module, and `functions` are all that it defines, by name."""
    imported = list(_imported(body, listed.path, context))
    function, usage = functions[listed.name], Usage(body, imported)
    call = _Call(usage, {it.name: it for it in (*imported, *functions.values()) if isinstance(it, Def)})
    decorators = [word_of(decorator) for decorator in function.decorator_list]
    accessor = ".fget" if "property" in decorators else ".func" if "cached_property" in decorators else ""
    text = f"{listed.name}{accessor}({call.arguments(function, is_method=bool(listed.owner))})"
    name, outer = name_for(function.name), function
    # What a closure gives is what the function computes.
    while closure := _closure(function):
        text, function = f"{text}({call.arguments(closure, is_method=False)})", closure
        name = name if closure.name == _LAMBDA else name_for(closure.name)
    targets = _targets(function)
    stored = [Wanted(name_for(word_of(it)), spelling(it)) for it in targets if not isinstance(it, ast.Name)]
    results = _results(function, name)
    return Survey(
        text,
        call.parameters,
        # What is stored in a variable that is then returned is a part of the result.
        results=[*results, *(it for it in stored if not _is_returned(it.source, function))],
        locals=[Wanted(name_for(it.id), it.id) for it in targets if isinstance(it, ast.Name)],
        guess_for=usage.guesses.get,
        fillable={
            it.id: None
            for it in targets
            if isinstance(it, ast.Name) and isinstance(next(_assigned_to(it.id, function), None), _CONTAINERS)
        },
        tests=usage.tests,
        operands=_operands(function),
        collections=collections_in(outer, (it for it in functions.values() if it is not outer)),
        computed=computed_in(function),
        terms=terms_in(function),
        counts=counts_in(function),
        decorators=_class_decorators(body, outer),
        excerpts=_excerpts(outer, body, listed.path, context),
        remarks=[f"`{name}` is covered only at its default" for name in call.skipped],
    )


def _class_decorators(body: list[ast.stmt], method: Def) -> list[str]:
    owners = (it for it in own_nodes(body) if isinstance(it, ast.ClassDef) and method in it.body)
    return [spelling(it) for owner in owners for it in owner.decorator_list if word_of(it) not in _MAKE_FIELDS]


def _excerpts(function: Def, body: list[ast.stmt], path: str, context: RunContext) -> list[Excerpt]:
    try:
        return excerpts_of(Formulas(function, body), path, context.once(read_module, path).split("\n"))
    except RecursionError:
        return []  # A sum of hundreds of terms is left to the call.


def _imported(body: list[ast.stmt], path: str, context: RunContext) -> Iterator[ast.stmt]:
    """The definitions of the classes and tables that the file takes from others in the project."""
    for node in body:
        if isinstance(node, ast.ImportFrom) and node.module:
            names = {alias.name for alias in node.names if not alias.asname}
            file = locate(context, [f"{node.module.replace('.', '/')}.py"], path, ())
            with suppress(InvalidProject):
                module = parse_module(file, context.once(read_module, file)) if file else []
                yield from (statement for statement in module if not names.isdisjoint(bound_names([statement])))


class _Call:
    """Writes arguments with a `{}` for each scalar, which is added to `parameters`.

    Any other argument is unknown. One whose default is a function or the like keeps that, and is added to `skipped`.
    """

    def __init__(self, usage: Usage, helpers: dict[str, Def]) -> None:
        self._usage, self._helpers = usage, helpers
        self.parameters: list[PassedScalar] = []
        self.skipped: list[str] = []

    def arguments(self, function: Def, *, is_method: bool) -> str:
        signature, decorators = function.args, [word_of(decorator) for decorator in function.decorator_list]
        declared, texts, is_by_name = defaults_of(signature), [], False
        if is_method and "staticmethod" not in decorators:
            declared = declared[1:]
            texts += ["obj()"] * ("classmethod" not in decorators)
        for parameter, default in declared:
            text = self._value(parameter, None if parameter in signature.posonlyargs else default)
            is_by_name |= text is None or parameter in signature.kwonlyargs
            if text is None:
                self.skipped.append(parameter.arg)
            else:
                texts.append(f"{parameter.arg}={text}" if is_by_name else text)
        own = {it.arg for it, _ in defaults_of(signature)}
        for key, (parameter, default) in self._keywords(function, {function}).items():
            if key not in own and (text := self._value(parameter, default)):
                texts.append(f"{key}={text}")
        return ", ".join(texts)

    def _keywords(self, function: Def, seen: set[Def]) -> dict[str, _Parameter]:
        """What the function takes from its `**kwargs`, and what the helpers take to which it passes them on."""
        if function.args.kwarg is None:
            return {}
        mapping = function.args.kwarg.arg
        found: dict[str, _Parameter] = {key: (ast.arg(key), None) for key in _keys_read(function, mapping)}
        for call in (it for it in ast.walk(function) if isinstance(it, ast.Call)):
            helper = self._helpers.get(word_of(call.func))
            if (
                helper
                and helper not in seen
                and any(not it.arg and spelling(it.value) == mapping for it in call.keywords)
            ):
                declared = [it for it in defaults_of(helper.args) if it[0].arg not in ("self", "cls")][len(call.args) :]
                taken = {it[0].arg: it for it in declared} | self._keywords(helper, seen | {helper})
                found |= {key: it for key, it in taken.items() if key not in {each.arg for each in call.keywords}}
        return found

    def _value(self, parameter: ast.arg, default: ast.expr | None) -> str | None:
        usage, name, kind = self._usage, parameter.arg, word_of(parameter.annotation)
        guess = usage.scalar(name, parameter.annotation, default)
        items = [usage.scalar(f"{name} item", None, it) for it in getattr(default, "elts", ())]
        has_none = isinstance(default, ast.Constant) and default.value is None
        if not (guess or kind in usage.fields or (items and all(items)) or default is None or has_none):
            return None
        said = [spelling(it) for it in (parameter.annotation, default) if it]
        may_be_none = any(re.search(r"\b(?:None|Optional)\b", it) for it in said)
        flag = self._add(f"no_{name}", f"{name} is None", Guess(InputShape.TRUTH)) if may_be_none else ""
        prefix = flag and f"None if {flag} else "
        if guess:
            return prefix + self._add(name, name, guess)
        if fields := usage.fields.get(kind):
            guesses = {word: usage.scalar(word, it.annotation, it.value) for word, it in fields.items()}
            scalars = [f"{word}={self._add(word, f'{name}.{word}', it)}" for word, it in guesses.items() if it]
            return f"{prefix}{kind}({', '.join(scalars)})"
        parts = [self._add(f"{name}_{place}", f"{name}[{place}]", it) for place, it in enumerate(items) if it]
        if isinstance(default, ast.Tuple):
            return f"{prefix}({', '.join(parts)}{',' * (len(parts) == 1)})"
        return prefix + (f"[{', '.join(parts)}]" if parts else "_")

    def _add(self, name: str, path: str, guess: Guess) -> str:
        self.parameters.append(PassedScalar(name, path, guess))
        return "{}"


def _operands(function: Def) -> list[str]:
    """The attributes of parameters that the function does arithmetic with, and so must be numbers."""
    parameters = {it.arg for it, _ in defaults_of(function.args)} - set(bound_names(function.body))
    sides = sorted(factors_in(own_nodes(function.body)), key=lambda it: (it.lineno, it.col_offset))
    paths = (spelling(it) for it in sides if isinstance(it, ast.Attribute))
    return list(dict.fromkeys(it for it in paths if re.fullmatch(r"[\w.]+", it) and it.split(".")[0] in parameters))


def _keys_read(function: Def, mapping: str) -> list[str]:
    """The keywords that a function takes from its `**kwargs`."""
    keys = []
    for node in ast.walk(function):
        match node:
            case ast.Subscript(ast.Name(name), key) | ast.Call(ast.Attribute(ast.Name(name), "get" | "pop"), [key, *_]):
                keys += [key.value] if name == mapping and isinstance(key, ast.Constant) else []
    return sorted({key for key in keys if isinstance(key, str) and key.isidentifier() and not iskeyword(key)})


def _returned(function: Def) -> ast.expr | None:
    """The last value that the function returns, other than `None`."""
    returns = (node for node in own_nodes(function.body) if isinstance(node, ast.Return))
    values = [node.value for node in returns if node.value and getattr(node.value, "value", 0) is not None]
    return max(values, key=lambda node: node.lineno, default=None)


def _is_returned(source: str, function: Def) -> bool:
    value = _returned(function)
    is_own = isinstance(value, ast.Name) and isinstance(next(_assigned_to(value.id, function), None), _CONTAINERS)
    return is_own and source.startswith(f"{word_of(value)}[")


def _closure(function: Def) -> Def | None:
    value = _returned(function)
    if isinstance(value, ast.Name):
        inner = (it for it in own_nodes(function.body) if isinstance(it, Def) and it.name == value.id)
        if found := next(inner, None):
            return found
        value = next(_assigned_to(value.id, function), None)
    if not isinstance(value, ast.Lambda):
        return None
    body: list[ast.stmt] = [ast.Return(value.body)]
    return ast.FunctionDef(name=_LAMBDA, args=value.args, body=body, decorator_list=[])  # type: ignore[call-overload,no-any-return,unused-ignore]


def _targets(function: Def) -> list[ast.expr]:
    """What the function assigns, in order: variables, attributes, and items with a fixed key."""
    stored = [
        node
        for node in own_nodes(function.body)
        if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store)
        if word_of(node).strip("_")
    ]
    return list({spelling(node): node for node in sorted(stored, key=lambda it: (it.lineno, it.col_offset))}.values())


def _results(function: Def, name: str) -> list[Wanted]:
    """The items of a tuple that is written out go by their variables. Any other parts are found by reading."""
    value = _returned(function)
    if isinstance(value, ast.Name):
        value = next(_assigned_to(value.id, function), value)
    if not isinstance(value, ast.Tuple) or any(isinstance(item, ast.Starred) for item in value.elts):
        return [Wanted(name, "result")] if value else []
    words = [word_of(item) if isinstance(item, ast.Name | ast.Attribute) else "" for item in value.elts]
    return [Wanted(name_for(word or f"{name}_{place}"), f"result[{place}]") for place, word in enumerate(words)]


def _assigned_to(variable: str, function: Def) -> Iterator[ast.expr]:
    for node in own_nodes(function.body):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                if name == variable:
                    yield value
