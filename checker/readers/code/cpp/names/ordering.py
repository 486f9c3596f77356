"""Partial ordering: which of two templates is the more specialized.

One is at least as specialized as another if the other's parameters can be deduced from its own types.
That is decided on their spelling: `Box<T>*` is an instance of the pattern `U*`, and `U*` is none of `Box<T>*`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from checker.readers.code.cpp.declarators import Declarator, parameters_of
from checker.readers.code.cpp.names.templates import template_parameters
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node

Pattern = tuple[str, ...]  # the words of each type, with `$0` for the template's first parameter


def is_template(entity: Entity) -> bool:
    return bool(entity.templates) or any(map(_is_auto, parameters_of(entity.declared.signature)))


def _is_auto(parameter: Declarator) -> bool:
    written = parameter.owner.get("type")
    return written is not None and written.kind == "placeholder_type_specifier"


def _spelled(entity: Entity, words: Sequence[str]) -> str:
    numbers = {it.word: f"${place}" for place, it in enumerate(template_parameters(entity))}
    return " ".join(numbers.get(word, word) for word in words).replace(">>", "> >")


def pattern_of_arguments(entity: Entity, arguments: Sequence[Node]) -> Pattern:
    return tuple(_spelled(entity, [token.text for token in node.tokens]) for node in arguments)


def pattern_of_function(entity: Entity, count: int) -> Pattern:
    """Its first parameters, without references and outermost `const`. One that is no pattern is `_`."""
    parameters = parameters_of(entity.declared.signature)
    parameters += parameters[-1:] * count if parameters and parameters[-1].is_pack else []
    return tuple(_pattern(entity, parameter, place) for place, parameter in enumerate(parameters[:count]))


def _pattern(entity: Entity, parameter: Declarator, place: int) -> str:
    layers = [layer for layer in parameter.layers if "reference" not in layer.kind]
    written = parameter.owner.get("type")
    words = [token.text for token in written.tokens] if written else []
    words = [f"$own{place}"] if _is_auto(parameter) or (parameter.is_pack and len(words) == 1) else words
    words = ["const", *words] if layers and parameter.owner.says("const") else words
    for layer in layers:
        size = layer.get("size")
        words += ["[", size.text, "]"] if size and parameter.is_reference else ["*"]
    spelled = _spelled(entity, words)
    return spelled if "$" in spelled else "_"


def is_instance(special: Pattern, general: Pattern) -> bool:
    """Whether the parameters of `general` can be deduced from `special`."""
    seen: set[str] = set()

    def matcher(word: str) -> str:
        if not word.startswith("$"):
            return re.escape(word)
        is_new = word not in seen
        seen.add(word)
        return f"(?P<p{word[1:]}>[^;]+)" if is_new else f"(?P=p{word[1:]})"

    expression = ";".join(" ".join(map(matcher, part.split())) for part in general)
    return re.fullmatch(expression, ";".join(special)) is not None


def is_more_specialized(one: Entity, other: Entity, count: int) -> bool:
    """For two function templates that are called with `count` arguments."""
    first, second = pattern_of_function(one, count), pattern_of_function(other, count)
    if not is_instance(first, second):
        return False
    if not is_instance(second, first):
        return True
    own, others = parameters_of(one.declared.signature), parameters_of(other.declared.signature)
    pairs = [
        (binding(a), binding(b)) for a, b in zip(own[:count], others, strict=False) if a.is_reference and b.is_reference
    ]
    if any(a != b for a, b in pairs):
        return all(a >= b for a, b in pairs)
    return sum(it.is_pack for it in own) < sum(it.is_pack for it in others) or (
        all(it[-1].is_pack for it in (own, others) if it) and len(own) > len(others) > 0
    )


def binding(parameter: Declarator) -> tuple[bool, bool]:
    """`T&` is more specialized than `T&&`, and `const T&` than `T&`."""
    return parameter.layers[-1].first.text == "&", parameter.is_const
