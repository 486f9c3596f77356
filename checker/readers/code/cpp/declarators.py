"""Take a declaration apart into its name, its pointer, reference and array layers, and its initializer."""

from __future__ import annotations

from dataclasses import dataclass

from checker.readers.code.cpp.source.syntax import Node


@dataclass(frozen=True, eq=False)
class Declarator:
    """One declarator of `owner`. `layers` are its pointers, references and arrays, in the order in which they apply."""

    owner: Node
    name: Node | None = None
    layers: tuple[Node, ...] = ()
    signature: Node | None = None
    value: Node | None = None
    bits: Node | None = None
    is_pack: bool = False
    cast: Node | None = None

    @property
    def word(self) -> str:
        return last_word(self.name) if self.name else ""

    @property
    def specifiers(self) -> Node:
        """The node that has its type: for `operator int()` that is the name."""
        return self.cast or self.owner

    @property
    def is_reference(self) -> bool:
        return any(layer.kind.endswith("reference_declarator") for layer in self.layers)

    @property
    def is_const(self) -> bool:
        """Whether the variable itself, or what the reference names, cannot be written."""
        pointers = [layer for layer in self.layers if layer.kind.endswith("pointer_declarator")]
        return self.owner.says("constexpr") or (pointers[-1] if pointers else self.owner).says("const")


def declared_by(owner: Node) -> list[Declarator]:
    """What a declaration, parameter or written type declares. One with no declarator gives one with no name."""
    groups: list[list[Node]] = []
    for child in owner.children:
        if child.role == "declarator":
            groups.append([child])
        elif groups and (child.role in ("default_value", "value") or child.kind == "bitfield_clause"):
            groups[-1].append(child)
    return [_declared(owner, *group) for group in groups] or [Declarator(owner, value=owner.get("default_value"))]


def _declared(owner: Node, node: Node | None, *extras: Node) -> Declarator:
    value = next((extra for extra in extras if extra.role), None)
    bits = next((extra.named[0] for extra in extras if not extra.role), None)
    layers: list[Node] = []
    is_pack = False
    while node and node.kind.endswith("_declarator") and node.kind != "structured_binding_declarator":
        if node.kind == "init_declarator":
            value = node["value"]
        elif node.kind == "variadic_declarator":
            is_pack = True
        elif "parenthesized" not in node.kind:
            layers.append(node)
        node = _inner(node)
    cast = node and _conversion(node)
    if cast:
        inner = _declared(owner, cast["declarator"])
        return Declarator(owner, node, inner.layers, inner.signature, cast=cast)
    signature = layers.pop() if layers and layers[-1].kind.endswith("function_declarator") else None
    return Declarator(owner, node, tuple(layers), signature, value, bits, is_pack)


def _inner(node: Node) -> Node | None:
    has_no_field = any(kind in node.kind for kind in ("reference", "parenthesized", "variadic", "attributed"))
    return next(iter(node.named), None) if has_no_field else node.get("declarator")


def _conversion(name: Node) -> Node | None:
    last = name_parts(name)[-1]
    return last if last.kind == "operator_cast" else None


def name_parts(name: Node) -> list[Node]:
    """The steps of `a::B<T>::c`."""
    parts = []
    while name.kind in ("qualified_identifier", "dependent_name", "dependent_type"):
        scope = name.get("scope")
        parts += name_parts(scope) if scope else []
        name = name.named[-1]
    if name.kind == "nested_namespace_specifier":
        return [part for child in name.named for part in name_parts(child)]
    return [*parts, name]


def word_of(part: Node) -> str:
    """One step of a name, without its template arguments."""
    if part.kind == "operator_cast":
        return "operator cast"
    name = part.get("name") if part.kind.startswith("template_") else None
    return (name or part).joined


def last_word(name: Node) -> str:
    return word_of(name_parts(name)[-1])


def template_arguments(part: Node) -> list[Node] | None:
    return part["arguments"].named if part.kind.startswith("template_") else None


def parameters_of(signature: Node | None) -> list[Declarator]:
    listed = signature and signature.get("parameters")
    parameters = [declared_by(node)[0] for node in listed.named] if listed else []
    return [] if [it.owner.text for it in parameters] == ["void"] else parameters
