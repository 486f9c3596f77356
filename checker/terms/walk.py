"""Visit and rewrite shared, deep expressions without recursion."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Protocol, Self, TypeVar

from checker.terms.domain import Domain, Scalar
from checker.terms.expr import Expr, Op, literal
from checker.terms.work import spend


class _Node(Protocol):
    @property
    def args(self) -> tuple[Self, ...]: ...


Node = TypeVar("Node", bound=_Node)


def postorder(*roots: Node, children: Callable[[Node], Iterable[Node]] | None = None) -> Iterator[Node]:
    """Each node once, after its children, from left to right."""
    seen: set[Node] = set()
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        parent, pending = stack[-1]
        for node in pending:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(children(node) if children else node.args)))
                break
        else:
            stack.pop()
            if parent is not None:
                yield parent
    spend(2 * len(seen))


def operands(expr: Expr) -> tuple[Expr, ...]:
    """The arguments that make up the value, without the side conditions of a branch, guard or loop."""
    return expr.args[:1] if expr.op.is_wrapper else expr.args[:-1] if expr.op is Op.LOOP else expr.args


def breadth_first(root: Expr, children: Callable[[Expr], Iterable[Expr]] = operands) -> Iterator[Expr]:
    """Each node once, those nearest to the root first."""
    seen, pending = {root}, deque([root])
    while pending:
        yield (node := pending.popleft())
        for child in children(node):
            if child not in seen:
                seen.add(child)
                pending.append(child)


def rewrite(
    expr: Expr,
    replace: Callable[[Expr], Expr | None] | None = None,
    finish: Callable[[Expr, Expr], Expr] | None = None,
    done: dict[Expr, Expr] | None = None,
) -> Expr:
    """Copy an expression, keeping what does not change.

    `replace(node)` may give a node's replacement, which is not looked into. `finish(node, copy)` gives the result for
    every other node, once its arguments are rewritten. Pass one `done` to several calls to keep their sharing.
    """
    results = {} if done is None else done

    def children(node: Expr) -> tuple[Expr, ...]:
        if node in results:
            return ()
        if replace and (replacement := replace(node)) is not None:
            results[node] = replacement
            return ()
        return node.args

    for node in postorder(expr, children=children):
        if node not in results:
            copy = node.with_args(tuple(results[arg] for arg in node.args))
            results[node] = finish(node, copy) if finish else copy
    return results[expr]


def substitute(expr: Expr, values: Mapping[str, Expr | Scalar], done: dict[Expr, Expr] | None = None) -> Expr:
    """Put values in place of the inputs, unknowns and references of those names."""
    nodes = {name: value if isinstance(value, Expr) else literal(value) for name, value in values.items()}

    def replace(node: Expr) -> Expr | None:
        if node.op is Op.REF:
            return nodes.get(node.data)
        return nodes.get(node.data.name) if node.op is Op.INPUT or node.op is Op.UNKNOWN else None

    return rewrite(expr, replace, done=done)


def bind_index(term: Expr, name: str, value: Expr) -> Expr:
    """The term of a sum, at one value of its index."""

    def replace(node: Expr) -> Expr | None:
        if node.op is Op.SUM and node.args[1].data == name:
            return node.with_args((*node.args[:2], *(bind_index(end, name, value) for end in node.args[2:])))
        return value if node.op is Op.INDEX and node.data == name else None

    return rewrite(term, replace)


def references(*exprs: Expr) -> list[str]:
    """The declared names that are written in the expressions, in order."""
    return list(dict.fromkeys(node.data for node in postorder(*exprs) if node.op is Op.REF))


def written_inputs(*exprs: Expr) -> dict[str, Domain]:
    """The inputs that resolved expressions mention, even where they cancel."""
    return {node.data.name: node.data.domain for node in postorder(*exprs) if node.op is Op.INPUT}


def unwrapped(expr: Expr) -> Expr:
    """The expression under any names, branch marks and guards."""
    while expr.op.is_wrapper:
        expr = expr.args[0]
    return expr
