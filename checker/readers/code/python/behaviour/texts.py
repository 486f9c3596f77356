"""Make a symbol of a string that is built from values. `%`, `format`, `+` and an f-string all give the same parts."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from string import Formatter

from checker.readers.code.behaviour.recorder import joined
from checker.readers.code.behaviour.symbols import Flat, Symbolic, SymbolKind
from checker.readers.code.python.behaviour.conversions import as_number
from checker.readers.code.python.behaviour.machine import Piece, SymbolicMachine, type_words, varies
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import Items, PyNumber, Text, scalar, text_of
from checker.readers.code.values import Value, options
from checker.terms.expr import Op, ite
from checker.terms.walk import unwrapped

_PERCENT = re.compile(r"%(-?)([+ #]?0?\d*(?:\.\d+)?)([sdirfegx%])")
_SPEC = re.compile(r"(?<=[%:])[-+,\d]*\.\d+[efg%]")


def is_formatted(py: SymbolicMachine, parts: Sequence[Value]) -> bool:
    """Whether a string keeps these parts as outputs. A fixed number is part of its text, unless it is printed."""
    is_printed = isinstance(py.discarded, ast.Call) and dotted_name(py.discarded.func) == "print"
    return any(
        is_formatted(py, it.parts())
        if isinstance(it, Items)
        else isinstance(it, Symbolic) or (isinstance(it, PyNumber) and (is_printed or varies(it.expr)))
        for part in parts
        for _, it in options(part)
    )


def piece(value: Value, spec: str = "", conversion: str = "") -> Piece:
    return Piece(value, f"!{conversion}" * (conversion not in ("", "s")) + re.sub(r"^0(?=\.)|d$", "", spec))


def built(py: SymbolicMachine, operation: str, operands: Sequence[Value], named: Mapping[str, Value] = {}) -> Symbolic:
    """The result of an operator, function or method that makes a string."""
    pieces: list[Piece] | None = None
    if operation == "add" or (operation == "str" and len(operands) == 1 and not named):
        pieces = [piece(it) for it in operands]
    elif operation in ("mod", "format") and operands and (template := text_of(operands[0])) is not None:
        try:
            pieces = list(
                _by_percent(py, template, operands[1])
                if operation == "mod"
                else _by_braces(template, operands[1:], named)
            )
        except (LookupError, ValueError):
            pieces = None
    elif operation == "format" and len(operands) == 2 and (spec := text_of(operands[1])) is not None:
        pieces = [piece(operands[0], spec)]
    elif operation == "join" and len(operands) == 2 and isinstance(items := collect(py, operands[1]), Items):
        is_plain = items.dense and items.ordered
        pieces = [piece(one) for it in items.parts() for one in (operands[0], it)][1:] if is_plain else None
    if pieces is not None:
        return concatenated(py, pieces)
    specs = " ".join(_SPEC.findall(text_of(operands[0]) or "")) if operands and operation != "print" else ""
    return _symbol(py, " ".join([operation, *named]), [*operands, *named.values()], specs, operation != "print")


def _by_percent(py: SymbolicMachine, template: str, given: Value) -> Iterator[Piece]:
    values = list(given.parts()) if isinstance(given, Items) and given.dense else [given]
    if "%" in _PERCENT.sub("", template) or any(isinstance(it, Items) for _, it in options(given) if it is not given):
        raise ValueError(template)
    end = 0
    for field in _PERCENT.finditer(template):
        yield piece(scalar(template[end : field.start()]))
        end, (left, width, kind) = field.end(), field.groups()
        if kind == "%":
            yield piece(scalar("%"))
        elif kind in "sr":
            yield piece(values.pop(0), ("<" if left else ">") * bool(width) + width, kind)
        else:
            value = _whole(py, values.pop(0)) if kind in "di" else values.pop(0)
            yield piece(value, "<" * bool(left) + width + kind.replace("i", "d"))
    if values:
        raise ValueError(template)
    yield piece(scalar(template[end:]))


def _whole(py: SymbolicMachine, value: Value) -> Value:
    """`%d` drops a fraction."""

    def of(one: Value) -> Value:
        is_real = isinstance(one, Symbolic) and any(it.is_real for it in py.run.symbols_in(one.expr))
        is_real |= isinstance(one, PyNumber) and float in one.types
        return py.call(py.builtins.initial["int"], as_number(py, one)) if is_real else one

    return py.run.each(value, of)


def _by_braces(template: str, values: Sequence[Value], named: Mapping[str, Value]) -> Iterator[Piece]:
    count = 0
    for words, field, spec, conversion in Formatter().parse(template):
        yield piece(scalar(words))
        if field is not None:
            if "{" in (spec or ""):
                raise ValueError(template)
            value = values[int(field or count)] if field.isdigit() or not field else named[field]
            count += 1
            yield piece(value, spec or "", conversion or "")


def concatenated(py: SymbolicMachine, pieces: Sequence[Piece]) -> Symbolic:
    for place, (value, spec) in enumerate(pieces):
        node = unwrapped(value.expr) if isinstance(value, Text) else None
        if (
            node
            and node.op is Op.ITE
            and sum(isinstance(it.value, Text) and varies(it.value.expr) for it in pieces) < 3
        ):
            # Each choice of words is a string of its own, as it is where the code has a branch for each.
            arms = ([*pieces[:place], Piece(Text(it), spec), *pieces[place + 1 :]] for it in node.args[1:])
            then, otherwise = (concatenated(py, it).expr for it in arms)
            return py.symbolic(ite(node.args[0], then, otherwise))
    plain: list[Piece] = []
    for one in (it for outer in pieces for it in py.pieces_of(outer)):
        words = None if one.spec else text_of(one.value)
        if words is not None and plain and not plain[-1].spec and (before := text_of(plain[-1].value)) is not None:
            plain[-1] = piece(scalar(before + words))
        elif words != "":
            plain.append(one)
    places = [f"{place}:{it.spec}" for place, it in enumerate(plain) if it.spec]
    shows_types = any(text_of(it.value) is None and not it.spec.endswith((*"efg%",)) for it in plain)
    specs = " ".join(it.spec for it in plain if it.spec)
    made = _symbol(py, " ".join(places), [it.value for it in plain], specs, shows_types)
    py.pieces |= {it.name: plain for it in py.run.symbols_in(made.expr)}
    return made


def _symbol(py: SymbolicMachine, kind: str, parts: Sequence[Value], specs: str, shows_types: bool) -> Symbolic:
    """Its fixed parts are in the head, so that the others can be its outputs.

    If it `shows_types`, it may have `4.0` for a float where it has `4` for an integer.
    """

    def flat(part: Value) -> Flat:
        return Flat(repr(known)) if (known := text_of(part)) is not None else py.flatten(part)

    types = " ".join(type_words(parts)) * shows_types
    node = py.run.view(joined(f"text {kind} {types}({{}})", map(flat, parts)), py.label, py.at, as_written=True)
    if node.op is Op.UNKNOWN:  # Its parts are still outputs, each under its own label.
        why = py.run.unknowns.reason(node.data.name)
        node = py.run.symbol(SymbolKind.UNREAD, Flat(""), why.reason, why.at).node
    for symbol in py.run.symbols_in(node):
        symbol.is_text = True
        py.texts[symbol.name], py.formats[symbol.name] = tuple(parts), specs
        py.showing_types.update([symbol.name] * shows_types)
    return py.symbolic(node)
