"""Read and write the attributes and items of symbols, which come into being when they are first read.

`cfg.hidden` is a symbol of its own. If `cfg` is annotated with a class of the project, its methods and properties are
followed, and only what an object of that class would hold is a symbol.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from checker.readers.code.behaviour.symbols import EQUALS, Flat, Symbol, Symbolic, SymbolKind
from checker.readers.code.guards import UNREAD_RAISE
from checker.readers.code.python.attributes import get_attribute
from checker.readers.code.python.behaviour.implicit_uses import words_in
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.new_fields import may_be_field
from checker.readers.code.python.behaviour.state import assigned_later, is_placeholder
from checker.readers.code.python.comparisons import equal
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.lookup import written_method
from checker.readers.code.python.outer_writes import CONSTRUCTORS
from checker.readers.code.python.syntax import assigned_attributes, dotted_name, parse
from checker.readers.code.python.values import (
    CONTENT,
    Arguments,
    Class,
    Descriptor,
    Dict,
    Field,
    Function,
    Instance,
    Items,
    List,
    Module,
    Native,
    PyNumber,
    Raised,
    Set,
    Text,
)
from checker.readers.code.store import Cell
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Value, options
from checker.terms.domain import BOOLEANS
from checker.terms.expr import TRUE, Expr, Op
from checker.terms.memo import per_run
from checker.terms.walk import rewrite, unwrapped, written_inputs


def each_symbol(py: SymbolicMachine, expr: Expr, action: Callable[[Expr], Value]) -> Value:
    """Run the action on each symbol that the expression may be, on its own path."""
    node = unwrapped(expr)
    if node.op is Op.ITE:
        return py.run.fork(node.args[0], *(partial(each_symbol, py, arm, action) for arm in node.args[1:]))
    return action(node)


def declare(
    py: SymbolicMachine, node: Expr, module: Module | None, annotation: ast.expr | None, default: Value
) -> None:
    """Note what an annotation or a default says of a symbol's type."""
    symbol = py.run.symbol_of(node)
    if symbol is None:
        return
    names = list(_type_names(annotation))
    py.reordered |= py.request.reordered.intersection(words_in(annotation) if annotation else ())
    if names and module and isinstance(cls := named(py, module, names[0]), Class) and cls.node and len(names) == 1:
        py.classes[symbol.name] = cls
    kinds = {it.__name__ for it in default.types} if isinstance(default, PyNumber) else set()
    kinds = {*names} or ({"str"} if isinstance(default, Text) else kinds)
    symbol.is_real |= "float" in kinds
    symbol.is_boolean |= kinds == {"bool"}
    symbol.is_text |= kinds == {"str"}
    if names and all(it.rpartition(".")[2].lower() in ("list", "tuple", "sequence") for it in names):
        py.sequences.add(node)
    inner = {dotted_name(it) for it in ast.walk(annotation) if isinstance(it, ast.Name)} if annotation else set()
    if "float" in inner - kinds and "int" not in inner:
        py.holding_floats.add(node)


def _type_names(annotation: ast.expr | None) -> Iterator[str]:
    match annotation:
        case ast.Constant(str() as text) if text.replace(".", "_").isidentifier():
            yield text
        case ast.BinOp(left, _, right):
            yield from (*_type_names(left), *_type_names(right))
        case ast.Subscript(outer, inner) if dotted_name(outer).endswith(("Optional", "Union")):
            for each in inner.elts if isinstance(inner, ast.Tuple) else [inner]:
                yield from _type_names(each)
        case ast.Name() | ast.Attribute():
            yield dotted_name(annotation)
        case ast.Subscript(outer):
            yield dotted_name(outer)


def named(py: SymbolicMachine, module: Module, dotted: str) -> Value:
    """What a name in an annotation means. One that is imported only for type checkers means nothing."""
    found: list[Value] = []
    with py.run.trial() as trial, py.inside(Frame(module, module)):
        ends = py.run.follow(py.run.state, lambda: py.evaluate_plainly(parse_text(dotted)))
        found += [it.value for it in ends]
        trial.kept = bool(ends) and not trial.failures and not trial.jumps
    return found[0] if trial.kept else UNSET


def parse_text(text: str) -> ast.expr:
    tree = parse(text, "eval")
    return tree.body if isinstance(tree, ast.Expression) else ast.Constant(None)


def as_object(py: SymbolicMachine, value: Value) -> Value:
    """An object in place of each symbol whose class is known."""

    def made(node: Expr) -> Value:
        symbol = py.run.symbol_of(node)
        cls = py.classes.get(symbol.name) if symbol else None
        if cls is None:
            return py.symbolic(node)
        if cls.members:
            members = dict.fromkeys(cls.members.values())
            return py.run.first([(equal(py, py.symbolic(node), it), partial(lambda it: it, it)) for it in members])
        return _object_of(py, cls, node)

    if not isinstance(value, Symbolic) or not any(
        it.name in py.classes for it in py.run.symbols_in(py.stable(value.expr))
    ):
        return value
    return each_symbol(py, py.stable(value.expr), made)


def attribute(py: SymbolicMachine, owner: Value, name: str) -> Value:
    def of(one: Value) -> Value:
        if isinstance(one, Symbolic):
            return read_part(py, one.expr, f".{name}", name)
        if isinstance(one, Instance) and one in py.objects and holds(py, one, name):
            return py.or_else(py.run.read(one, name), lambda: _field(py, one, name))
        is_receiver = one is py.receiver and isinstance(py.node, ast.Attribute) and dotted_name(py.node.value) == "cls"
        if is_receiver and isinstance(one, Class) and py.is_overridden(one, name):
            return py.symbolic(py.run.view(Flat(f"cls.{name}"), f"cls.{name}", py.at, origin=SymbolKind.INPUT))
        value = get_attribute(py, one, name)
        if isinstance(one, Function) and py.is_calling and py.is_changed_state(one, name):
            py.defaults[label := f"{one.signature.name}.{name}"] = value
            return py.symbolic(py.run.view(Flat(f"global {label}"), label, py.at))
        holder = one.cls if isinstance(one, Instance) and name not in one.keys else one
        is_shared = isinstance(holder, Module) or (
            isinstance(holder, Class) and not isinstance(in_class(py, holder, name), (Function, Descriptor))
        )
        label = name if isinstance(holder, Module) else f"{getattr(holder, 'name', '')}.{name}"
        return py.on_entry(holder, name, label, value) if is_shared else value

    def of_any(one: Value) -> Value:
        one = one if hasattr(int, name) or hasattr(float, name) or name == "item" else py.array(one)
        if isinstance(one, Symbolic):
            py.run.need(one.expr, py.at, f"reads `{name}` of None")
        return py.run.each(py.run.each(as_object(py, one), partial(_as_heir, py, name)), of)

    return py.run.each(owner, of_any)


def _as_heir(py: SymbolicMachine, name: str, value: Value) -> Value:
    """An input may be of a subclass. It is read as one of each subclass whose own member of this name has changed.

    What any other subclass has in place of a changed member is not known.
    """
    if (
        name not in py.request.changed
        or name.startswith("__")
        or not (isinstance(value, Instance) and value in py.objects)
    ):
        return value
    node = py.objects[value]
    heirs = {it.name: it for it in value.cls.heirs if (it.name, name) in py.request.changed_members}
    others = sorted(py.overriders(value.cls, name) - heirs.keys())[:1]
    if not (heirs or others):
        return value
    kind = py.run.part(node, "type", py.at, spelled="type({})")
    objects: dict[str, Callable[[], Value]] = {it: partial(_object_of, py, cls, node) for it, cls in heirs.items()}
    objects |= dict.fromkeys(others, partial(py.symbolic, node))
    cases = [(py.run.test(kind, EQUALS + it, py.at), made) for it, made in objects.items()]
    if _lacks(py, value, name):
        reason = f"raises AttributeError, as `{value.cls.name}` has no `{name}`"
        return py.run.first([*cases, (TRUE, lambda: py.fail("AttributeError", reason))])
    return py.run.first([*cases, (TRUE, lambda: value)])


def _lacks(py: SymbolicMachine, instance: Instance, name: str) -> bool:
    """Whether only an object of a subclass has the attribute."""
    cls = instance.cls
    is_declared = in_class(py, cls, name) is not UNSET or any(name in (it.fields or ()) for it in cls.known)
    is_open = len(cls.known) < len(cls.mro) or written_method(py, instance, "__getattr__")
    return not (is_declared or is_open or py.may_be_assigned(cls, name))


def _object_of(py: SymbolicMachine, cls: Class, node: Expr) -> Value:
    known = (it for it, expr in py.objects.items() if expr is node and isinstance(it, Instance) and it.cls is cls)
    found = next(known, None) or Instance(cls)
    py.objects[found] = node
    return found


def in_class(py: SymbolicMachine, cls: Class, name: str) -> Value:
    """What the project's own classes have under a name."""
    return next((it for base in cls.known if (it := py.run.read(base, name)) is not UNSET), UNSET)


def holds(py: SymbolicMachine, instance: Instance, name: str) -> bool:
    """Whether the attribute is the object's own, and not one of its class."""
    found, known = in_class(py, instance.cls, name), instance.cls.known
    # The object may be of a subclass, so what one overrides is not known.
    function = found.function if isinstance(found, Descriptor) else found
    is_for_heirs = found is NOTHING or (isinstance(function, Function) and is_placeholder(function.node))
    if is_for_heirs or py.is_overridden(instance.cls, name):
        return True
    if name.startswith("__") or isinstance(found, (Function, Native, Descriptor)):
        return False
    is_set = any(name in (it.fields or ()) or (it.node and name in assigned_attributes(it.node)) for it in known)
    if found is UNSET:
        return is_set or not written_method(py, instance, "__getattr__")
    is_set = is_set or (isinstance(found, Primitive) and py.may_be_assigned(instance.cls, name))
    # A base that cannot be read may make fields of what is annotated, as pydantic's does.
    return is_set or (len(known) < len(instance.cls.mro) and any(_annotation(it, name) for it in known))


def _annotation(cls: Class, name: str) -> ast.AnnAssign | None:
    body = cls.node.body if cls.node else []
    return next((it for it in body if isinstance(it, ast.AnnAssign) and dotted_name(it.target) == name), None)


def _field(py: SymbolicMachine, instance: Instance, name: str) -> Value:
    whole, cls = py.objects[instance], instance.cls
    part = py.run.part(whole, f".{name}", py.at)
    field = next((base.fields[name] for base in cls.known if name in (base.fields or ()) and base.fields), None)
    default = field.default or UNSET if field else in_class(py, cls, name)
    is_new = part not in py.declared
    py.declared.add(part)
    for base in reversed(cls.known) if is_new else ():
        for annotation, value in _declarations(base.node).get(name, ()) if base.node else ():
            own = py.evaluate_plainly(value) if isinstance(value, ast.Constant) else UNSET
            # A counter that starts as 0 says little of what it holds later.
            declare(py, part, py.homes.get(base), annotation, own if default is UNSET else default)

    def on_entry() -> Value:
        if name in py.request.own_words and (fixed := _constructed(py, instance, name, default)) is not UNSET:
            py.run.fixed[f"`{py.run.symbols_in(part)[0].label}` is as a new object has it"] = None
            return fixed
        if (field and isinstance(default, Primitive)) or name in py.request.changed:
            _note_default(py, cls, name)
        return _current(py, part)

    return py.or_else(py.run.read(py.stores, py.run.symbols_in(part)[0].name), on_entry)


def _note_default(py: SymbolicMachine, cls: Class, name: str) -> None:
    """Make an output of the value that a class gives an attribute."""
    field = next((base.fields[name] for base in cls.known if base.fields and name in base.fields), Field(name))
    value = field.default or in_class(py, cls, name)
    if field.factory:
        with py.importing():
            value = py.call(field.factory)
    if not isinstance(value, (Function, Descriptor)):
        py.defaults[f"{cls.name}.{name}"] = value


@per_run
def _declarations(cls: ast.ClassDef) -> dict[str, list[tuple[ast.expr | None, ast.expr | None]]]:
    """Each annotation and first value that the class gives each attribute, in its body or its constructor."""
    found: defaultdict[str, list[tuple[ast.expr | None, ast.expr | None]]] = defaultdict(list)
    for member in cls.body:
        if isinstance(member, ast.AnnAssign):
            found[dotted_name(member.target)].append((member.annotation, None))
        if not (isinstance(member, ast.FunctionDef) and member.name in CONSTRUCTORS):
            continue
        signature = member.args
        defaults = dict(zip(reversed(signature.args), reversed(signature.defaults), strict=False))
        parameters = {it.arg: (it.annotation, defaults.get(it)) for it in (*signature.args, *signature.kwonlyargs)}
        for node in ast.walk(member):
            match node:
                case ast.AnnAssign(ast.Attribute(ast.Name(), name), annotation):
                    found[name].append((annotation, None))
                case ast.Assign([ast.Attribute(ast.Name(), name)], value):
                    made = value.func if isinstance(value, ast.Call) and dotted_name(value.func) else None
                    found[name].append(parameters.get(getattr(value, "id", ""), (made, value)))
    return dict(found)


def _constructed(py: SymbolicMachine, instance: Instance, name: str, default: Value) -> Value:
    """The value that a constructor gives an attribute that only this side has, in terms of the other attributes."""
    cls, run, own_words = instance.cls, py.run, py.request.own_words
    setters = [
        it.name
        for base in cls.known
        for it in (base.node.body if base.node else ())
        if isinstance(it, ast.FunctionDef) and name in assigned_attributes(it)  # type: ignore[arg-type]
    ]
    if not setters:
        return default
    constructor = in_class(py, cls, setters[0])
    if instance in py.constructing or not set(setters) <= set(CONSTRUCTORS) or not isinstance(constructor, Function):
        return UNSET
    if any(it.node and name in assigned_attributes(it.node) for it in cls.heirs):
        return UNSET
    signature = constructor.signature
    arguments = {
        it: signature.defaults[it]
        if it in own_words | py.request.new_keys and it in signature.defaults
        else py.symbolic(run.view(Flat(f"{cls.name}({it})"), it, py.at))
        for it in (*signature.positional[1:], *signature.keyword_only)
    }
    start = py.objects[instance]
    py.constructing.add(instance)
    with run.trial():
        ends = run.follow(run.state, lambda: py.apply(constructor, Arguments([instance], arguments)))
        held = {it: run.read(py.stores, it.name) for it in py.stored_under(start)} if ends else {}
    py.constructing.remove(instance)
    kept = {
        unwrapped(it.expr): part.node
        for part, it in held.items()
        if isinstance(it, (Symbolic, Primitive)) and run.symbol_of(it.expr) and part.head[1:] not in own_words
    }

    def restated(node: Expr) -> Expr | None:
        symbol = run.symbol_of(node) if node.op is Op.INPUT else None
        if node in kept or symbol is None or not symbol.operands or symbol.origin is SymbolKind.CALL:
            return kept.get(node)
        operands = tuple(rewrite(it, restated) for it in symbol.operands)
        if symbol.origin is SymbolKind.TEST:
            return run.test(operands[0], symbol.head, symbol.at, is_asked=symbol.is_asked)
        is_part = symbol.head.startswith((".", "[")) and len(operands) == 1
        return run.part(operands[0], symbol.head, symbol.at) if is_part else None

    def again(value: Value) -> Value:
        if isinstance(value, Symbolic):
            return py.symbolic(rewrite(value.expr, restated))
        return value.with_expr(rewrite(value.expr, restated)) if isinstance(value, Primitive) else value

    value = next((it for part, it in held.items() if part.head == f".{name}"), UNSET)
    cases = [(rewrite(test, restated), it) for test, it in options(value)]
    if not all(isinstance(it, (Symbolic, Primitive)) or it is NOTHING for _, it in cases):
        return UNSET
    # It keeps its first value when a method assigns what it was computed from.
    later = {f".{word}" for base in cls.known if base.node for word in assigned_later(base.node)}
    values = (again(it) for _, it in cases)
    sources = written_inputs(*(it.expr for it in values if isinstance(it, (Symbolic, Primitive))))
    if any(it in run.symbols and run.symbols[it].head in later for it in sources):
        return UNSET
    return run.first([(test, partial(again, it)) for test, it in cases])


def read_part(py: SymbolicMachine, whole: Expr, step: str, word: str = "") -> Value:
    """An attribute or a fixed item of a symbol. `word` is its name or key."""

    def of(node: Expr) -> Value:
        part = py.run.part(node, step, py.at)
        symbol = py.run.symbol_of(part)
        if symbol is None:
            return py.symbolic(part)
        return py.or_else(py.run.read(py.stores, symbol.name), partial(on_entry, symbol))

    def on_entry(symbol: Symbol) -> Value:
        is_option = word in py.request.own_words and word in py.request.defaults and symbol.origin is SymbolKind.INPUT
        if is_option and not py.is_set_elsewhere(word):
            if not may_be_field(py.request.declared, word, symbol.label, py.frame.module.lines):
                why = py.why("is named as a field that only one side declares, but its object may be of another class")
                return Opaque(replace(why, given="", hint="Annotate the object with its class."))
            py.run.fixed[f"`{symbol.label}` has its default, {py.request.defaults[word]}"] = None
            return py.evaluate_plainly(parse_text(py.request.defaults[word]))
        if word in py.request.defaults and symbol.origin is SymbolKind.INPUT:
            py.defaults[symbol.label] = py.evaluate_plainly(parse_text(py.request.defaults[word]))
            declare(py, symbol.node, None, None, py.defaults[symbol.label])
        for cls in py.homes if word in py.request.changed and symbol.origin is SymbolKind.INPUT else ():
            if (cls.name, word) in py.request.changed_members:  # The object may be of this class.
                _note_default(py, cls, word)
        may_raise(py, symbol.node)
        if step.startswith(".") and py.stored_under(symbol.operands[0]) and py.is_property(word):
            # It may be computed from what was stored.
            flat = py.as_now(f"later {word}({{}})", [py.symbolic(symbol.operands[0])])
            return py.symbolic(py.run.view(flat, symbol.label, py.at, usual=symbol.node))
        return _current(py, symbol.node)

    return each_symbol(py, py.stable(whole), of)


def _current(py: SymbolicMachine, part: Expr) -> Value:
    """The part as it is now, which is another symbol once unread code was handed what holds it."""
    symbol = py.run.symbols_in(part)[0]
    versions = [it for owner in py.owners(symbol) if (it := py.run.read(py.versions, owner.name)) is not UNSET]
    if not versions:
        return py.symbolic(part)
    flat = py.flatten(Items.of([py.symbolic(py.stable(part)), *versions]))
    later = py.run.view(flat._replace(shape=f"later {flat.shape}"), symbol.label, py.at, usual=part)
    for made in py.run.symbols_in(later):
        made.is_real, made.is_text = symbol.is_real, symbol.is_text
    return py.symbolic(later)


def may_raise(py: SymbolicMachine, cause: Expr) -> None:
    """Let a handler catch what reading or calling a symbol may raise."""
    if any(handler.catches for handler in py.handlers):
        raises = py.run.view(Flat("raises", (cause,)), f"{py.label} raises", py.at, BOOLEANS)
        error = py.run.view(Flat("error of", (cause,)), f"the error of {py.label}", py.at)
        py.propagate(Raised(py.symbolic(error), py.at, UNREAD_RAISE), raises)


def write_part(py: SymbolicMachine, whole: Expr, step: str, value: Value) -> None:
    def store(node: Expr) -> Value:
        for symbol in py.run.symbols_in(py.run.part(node, step, py.at)):
            py.stored_at[symbol.name] = py.at
            py.run.write(py.stores, symbol.name, value)
        return NOTHING

    each_symbol(py, py.stable(whole), store)


def shared_with_copy(py: SymbolicMachine, part: Symbol) -> Expr | None:
    """`c.m` for `copy(c).m`, since a shallow copy holds the very objects that its original does."""
    path = [part, *py.owners(part)]
    place = next((place for place, it in enumerate(path) if it.head.startswith(("copy(", ".copy(", "dict("))), 0)
    if not (place and path[place].operands):
        return None
    original = py.stable(path[place].operands[0])
    for step in reversed(path[:place]):
        original = py.run.part(original, step.head, py.at)
    return original


def hand_over(py: SymbolicMachine, values: list[Value], call: Expr) -> None:
    """Give all that an unread call can reach the value that it leaves there."""
    run, pending, seen = py.run, list(values), set[Value]()
    count = 0

    def left(value: Value) -> Value:
        nonlocal count
        count += 1
        flat, usual = Flat(f"left {count}", (call,)), getattr(value, "expr", None)
        if isinstance(value, PyNumber):
            return value.with_expr(run.view(flat, py.label, py.at, value.domain or BOOLEANS, usual=usual))
        is_replaced = isinstance(value, (Symbolic, Items))
        return py.symbolic(run.view(flat, f"what {py.label} leaves", py.at, usual=usual)) if is_replaced else value

    while pending:
        value = pending.pop(0)
        if value in seen or isinstance(value, (Primitive, Class, Module, Function)):
            continue
        seen.add(value)
        whole = value.expr if isinstance(value, Symbolic) else py.objects.get(value)
        cells: list[Cell] = [(py.stores, it.name) for it in py.stored_under(whole)] if whole else []
        for symbol in run.symbols_in(py.stable(whole)) if whole else ():
            if symbol.name not in run.numbers:
                run.write(py.versions, symbol.name, PyNumber(call))
        if isinstance(value, (List, Set, Dict, Instance)) and not (isinstance(value, Instance) and value.cls.members):
            cells += [(value, key) for key in value.keys]
        pending += value.parts()
        for record, key in cells:
            pending.append(held := run.read(record, key))
            if record.mutable and not (isinstance(held, Items) and key is not CONTENT):
                run.write(record, key, run.each(held, left))
