"""Choose among the overloads of a name as a compiler does, or choose none if that is not certain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.library import maths
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.arguments import Argument, described
from checker.readers.code.cpp.names.conversions import EXACT, Conversion, Rank, compare, conversion
from checker.readers.code.cpp.names.ordering import is_more_specialized, is_template
from checker.readers.code.cpp.names.signatures import (
    FunctionDeclarations,
    candidates_of,
    functions_of,
    may_take,
    specialized,
)
from checker.readers.code.cpp.names.templates import is_bare_reference
from checker.readers.code.cpp.scopes import Entity
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import (
    TEXTS,
    Array,
    Basic,
    ReferenceTo,
    class_around,
    derives_from,
    is_same,
    referred,
)
from checker.readers.code.cpp.values import Num, Overloads, Place, Text
from checker.readers.code.values import Value


class _Viable(NamedTuple):
    """`conversions` starts with that of the object."""

    function: FunctionDeclarations
    conversions: list[Conversion]


def choose(
    m: Machine,
    overloads: Overloads,
    values: Sequence[Value],
    receiver: Value | None,
    site: Node,
    is_implicit: bool = False,
) -> FunctionDeclarations | None:
    """The rule file's own call may leave arguments out, and its strings are of any kind.

    A conversion that `is_implicit` takes no `explicit` constructor.
    """
    lenient, arguments = m.is_in_rule_file(site), described(m, values, _written_arguments(site, overloads))
    functions, has_undeduced = candidates_of(m, overloads, arguments, lenient)
    functions = [it for it in functions if lenient or not (is_implicit and it.says("explicit"))]
    fitting = [found for it in functions if (found := _viable(m, it, arguments, receiver, lenient))]
    dropped = [it for it in functions if all(it is not other.function for other in fitting)]
    has_undeduced |= any(not it.is_sure and may_take(it.main.entity, len(arguments)) for it in dropped)
    viable = [it for it in fitting if it.function.needed <= len(arguments)] or (fitting if lenient else [])
    viable = [it for it in viable if _is_in_sight(it.function, overloads)] or viable
    viable = [it for it in viable if not any(way.misbinds for way in it.conversions)] or viable
    best = next((it for it in viable if all(it is other or _is_better(it, other) for other in viable)), None)
    if best is None or sum(bool(signature.body) for signature in best.function.signatures) > 1:
        return None
    has_rivals = has_undeduced or (overloads.is_partial and _library_may_fit(best.function, arguments))
    if has_rivals and not lenient and not _is_unbeatable(best):
        return None
    return specialized(m, best.function, overloads)


def takes_list(m: Machine, constructor: Entity, values: Sequence[Value]) -> bool:
    """Whether braces around these values may call a constructor that takes an `initializer_list`."""
    lists = [referred(it.main.types[0]) for it in functions_of(m, Overloads((constructor,)), [])]
    elements = [it.element for it in lists if isinstance(it, Array)]
    return all(conversion(m, argument, element) for element in elements for argument in described(m, values))


def _written_arguments(site: Node, overloads: Overloads) -> Sequence[Node]:
    """None are written for an operator, or for a constructor that some other call runs."""
    callee = site["function"] if site.kind == "call_expression" else None
    is_named = callee and any(last_word(callee.get("field") or callee) == it.word for it in overloads.entities)
    return site["arguments"].named if is_named else ()


def _is_in_sight(function: FunctionDeclarations, overloads: Overloads) -> bool:
    return any(signature.entity not in overloads.unseen for signature in function.signatures)


def _viable(
    m: Machine, function: FunctionDeclarations, arguments: Sequence[Argument], receiver: Value | None, lenient: bool
) -> _Viable | None:
    main = function.main
    conversions = [_of_object(function, receiver)]
    for argument, type_, parameter in zip(arguments, main.types, main.parameters, strict=False):
        is_text = lenient and isinstance(argument.value, Text) and referred(type_) in TEXTS
        if lenient and isinstance(argument.value, Num) and isinstance(type_, ReferenceTo):
            type_ = type_.target  # A variable of that type is made to hold the rule file's value.
        found = EXACT if is_text else conversion(m, argument, type_, is_bare_reference(main.entity, parameter))
        if found is None:
            return None
        conversions.append(found)
    rest = arguments[len(main.types) :]
    if main.has_pack:
        pack = main.parameters[-1]
        type_ = ReferenceTo(Basic.AUTO, pack.is_const, "&&" in pack.owner.text) if pack.is_reference else Basic.AUTO
        conversions += [conversion(m, argument, type_) or EXACT for argument in rest]
    elif main.has_ellipsis:
        conversions += [Conversion(Rank.ELLIPSIS)] * len(rest)
    return _Viable(function, conversions) if len(conversions) > len(arguments) else None


def _of_object(function: FunctionDeclarations, receiver: Value | None) -> Conversion:
    if not isinstance(receiver, Place) or function.says("static"):
        return EXACT
    if function.says("&", "&&"):
        return replace(EXACT, is_certain=False, knows_binding=False)
    is_const = function.main.is_const
    return replace(EXACT, parameter=ReferenceTo(receiver.type, is_const), misbinds=receiver.const and not is_const)


def _is_better(one: _Viable, other: _Viable) -> bool:
    signs = [compare(*pair) for pair in zip(one.conversions, other.conversions, strict=True)]
    if not one.function.is_sure or any(sign is None or sign > 0 for sign in signs):
        return False
    if any(signs):
        return True
    first, second = one.function.main, other.function.main
    if first.entity.node.is_shipped != second.entity.node.is_shipped:
        return second.entity.node.is_shipped  # A stub gives way to the real thing.
    if is_template(first.entity) != is_template(second.entity):
        return not is_template(first.entity)
    if is_template(first.entity) and is_more_specialized(first.entity, second.entity, len(signs) - 1):
        return True
    # A method hides the one of its base that `using` brings in.
    own, base = class_around(first.scope), class_around(second.scope)
    is_overridden = own is not None and base is not None and own is not base and derives_from(own, base)
    return is_overridden and first.types == second.types and not is_template(first.entity)


def _is_unbeatable(best: _Viable) -> bool:
    is_exact = all(way.rank is Rank.EXACT and way.is_certain and not way.penalty for way in best.conversions)
    return is_exact and not is_template(best.function.main.entity)


def _library_may_fit(function: FunctionDeclarations, arguments: Sequence[Argument]) -> bool:
    word = function.main.entity.word
    if word in maths.NAMES:
        return len(arguments) == maths.count_of_arguments(word)
    if word in ("min", "max") and len(arguments) == 2:
        return is_same(arguments[0].type, arguments[1].type) is not False
    return True
