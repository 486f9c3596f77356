"""Read the `functions` section of a rule file. A function may call one that is declared after it."""

import re
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from checker.design.declarations import DeclaredFunction
from checker.notation.lexer import tokenize
from checker.notation.symbols import KEYWORDS
from checker.notation.tokens import TokenKind
from checker.readers.rule_file.entries import read_text
from checker.readers.rule_file.formulas import Formulas
from checker.readers.rule_file.problems import quoted
from checker.readers.rule_file.tree import YamlNode, YamlScalar
from checker.terms.expr import literal

_HEAD = re.compile(r"\s*(\w+)\s*[(（](.*)[)）]\s*")


def read_functions(
    section: dict[YamlScalar, YamlNode], functions: dict[str, DeclaredFunction], formulas: Formulas
) -> None:
    """Adds the file's functions to `functions`, where the formulas' vocabulary finds them."""
    bodies: dict[str, YamlScalar] = {}
    for head, node in section.items():
        function = _declare(head, functions, formulas)
        if function:
            functions[function.name] = function
            if body := read_text(node, formulas.problems):
                bodies[function.name] = body
    calls = {
        name: [
            it.value
            for it in tokenize(body, formulas.vocabulary)
            if it.kind is TokenKind.FUNCTION and it.value in bodies
        ]
        for name, body in bodies.items()
    }
    try:
        order = list(TopologicalSorter(calls).static_order())
    except CycleError as error:
        path = error.args[1][::-1]
        formulas.problems.add(functions[path[0]].at, f"a function cannot call itself: {' → '.join(path)}")
        return
    for name in order:
        function = functions[name]
        spellings = {parameter.partition(".")[2]: parameter for parameter in function.parameters}
        expr = formulas.parse(bodies[name], formulas.vocabulary.local(spellings))
        functions[name] = replace(function, body=expr or function.body)


def _declare(head: YamlScalar, functions: dict[str, DeclaredFunction], formulas: Formulas) -> DeclaredFunction | None:
    match = _HEAD.fullmatch(head)
    parameters = [part.strip() for part in re.split("[,，]", match[2])] if match and match[2].strip() else []
    if not match or not all(word.isidentifier() and word not in KEYWORDS for word in (match[1], *parameters)):
        problem = f"{quoted(head)} is no function's head; write it as `name(x, y)`"
    elif len(set(parameters)) < len(parameters):
        problem = f"{quoted(head)} has two parameters of one name"
    elif earlier := functions.get(match[1]) or formulas.names.get(match[1]):
        problem = f"duplicate name `{match[1]}`; the first is at {earlier.at}"
    else:
        # With the function's name before it, no parameter can be taken for a declared name of the same spelling.
        return DeclaredFunction(match[1], tuple(f"{match[1]}.{word}" for word in parameters), literal(0), head.at)
    formulas.problems.add(head.at, problem)
    return None
