"""An expression as a Python module that needs only the standard library and computes in exact fractions."""

from collections import Counter
from collections.abc import Mapping, Sequence

from checker.terms.definedness import defined
from checker.terms.domain import Domain, Scalar
from checker.terms.expr import TRUE, Expr, Op
from checker.terms.indices import FreeIndices
from checker.terms.printing.layout import Piece
from checker.terms.printing.python_notation import Python, is_plain_name
from checker.terms.walk import operands, postorder

MAX_INLINE_LENGTH = 400  # which also keeps brackets within the nesting that Python's parser allows
MAX_REPEATED_LENGTH = 30


def python(functions: Mapping[str, Expr], *, fixed: Mapping[str, Scalar], order: Sequence[str] = ()) -> str:
    """A module with a function for each name. The keyword parameters are the written inputs, less the `fixed` ones."""
    inputs = {name: _inputs(expr, order) for name, expr in functions.items()}
    notation = Python([*functions, *(it for names in inputs.values() for it in names)])
    blocks = []
    for name, expr in functions.items():
        parameters, lines = _entry(notation, {it: domain for it, domain in inputs[name].items() if it not in fixed})
        lines += [f"{notation.name(it)} = {notation.scalar(fixed[it]).text}" for it in inputs[name] if it in fixed]
        blocks.append(
            "\n    ".join([f"def {notation.name(name)}({parameters}):", *lines, *_Body(expr, notation).lines])
        )
        if not is_plain_name(name):
            blocks.append(f"{notation.tool('globals')}()[{name!r}] = {notation.name(name)}")
    return "\n\n\n".join(filter(None, ["\n".join(sorted(notation.imports)), *notation.helpers, *blocks])) + "\n"


def _inputs(expr: Expr, order: Sequence[str]) -> dict[str, Domain]:
    written = {node.data.name: node.data.domain for node in postorder(expr, children=_used) if node.op is Op.INPUT}
    return {**{name: written[name] for name in order if name in written}, **written}


def _entry(notation: Python, inputs: Mapping[str, Domain]) -> tuple[str, list[str]]:
    """The parameter list, and the lines that make each argument exact."""
    plain = [name for name in inputs if is_plain_name(name)]
    parameters = ["*", *plain] if plain else []
    lines = []
    if len(plain) < len(inputs):
        others = notation.fresh("others")
        parameters.append(f"**{others}")
        lines += [f"{notation.name(name)} = {others}[{name!r}]" for name in inputs if name not in plain]
    numbers = [notation.name(name) for name, domain in inputs.items() if not isinstance(domain.smallest, str | bool)]
    if numbers:
        exact = notation.tool("exact")
        lines.append(", ".join(numbers) + " = " + ", ".join(f"{exact}({it})" for it in numbers))
    return ", ".join(parameters), lines


class _Body:
    """Named, shared and long parts get a line of their own. One that may fail is computed only when it is needed."""

    def __init__(self, root: Expr, notation: Python) -> None:
        self.lines: list[str] = []
        self._notation = notation
        self._always = set(postorder(root, children=_always_evaluated))
        self._indices = FreeIndices()
        self._costly: set[Expr] = set()
        nodes = list(postorder(root, children=_used))
        uses = Counter(arg for node in nodes for arg in _used(node))
        pieces: dict[Expr, Piece] = {}
        for node in nodes:
            self._survey(node)
            piece = notation.piece(node, [pieces[arg] for arg in _used(node)])
            limit = MAX_REPEATED_LENGTH if uses[node] > 1 else MAX_INLINE_LENGTH
            apart = not piece.text.isidentifier() and (node.op is Op.NAMED or len(piece.text) > limit)
            pieces[node] = self._set_apart(node, piece) if apart and node is not root else piece
        self.lines.append(f"return {pieces[root].text}")

    def _survey(self, node: Expr) -> None:
        grows = node.op in (Op.POW, Op.SHIFT_LEFT, Op.EXP, Op.SUM) and node.args[-1].op is not Op.LITERAL
        if grows or not self._costly.isdisjoint(_used(node)):
            self._costly.add(node)

    def _set_apart(self, node: Expr, piece: Piece) -> Piece:
        notation = self._notation
        identifier = notation.fresh(node.data if node.op is Op.NAMED else "part")
        remark = f"  # {repr(str(node.at))[1:-1]}" if node.op is Op.NAMED and node.at else ""
        indices = ", ".join(map(notation.index, sorted(self._indices(node))))
        if not indices and (node in self._always or (node not in self._costly and defined(node) is TRUE)):
            self.lines.append(f"{identifier} = {piece.text}{remark}")
            return Piece(identifier)
        head = f"lambda {indices}".strip()
        self.lines.append(f"{identifier} = {notation.tool('cache')}({head}: {piece.text}){remark}")
        return Piece(f"{identifier}({indices})")


def _used(node: Expr) -> tuple[Expr, ...]:
    if node.op is Op.LOOP:
        return operands(node) if isinstance(node.data, int) else ()
    return node.args[:1] if node.op is Op.BRANCH else node.args


def _always_evaluated(node: Expr) -> tuple[Expr, ...]:
    if node.op is Op.SUM or node.op is Op.LOOP:
        return node.args[2:] if node.op is Op.SUM else ()
    return node.args[:1] if node.op in (Op.ITE, Op.AND, Op.OR, Op.BRANCH) else node.args
