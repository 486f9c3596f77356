"""Find from its syntax the formulas that a Python function writes out, and what each is computed from.

    rows = lib.rows(cfg)
    size = rows * 4 + lib.pad(rows + 1)     # two formulas for `size`: the whole sum, and `rows + 1`
    return Cost(flops=2 * size)             # one for `flops`

A formula is a largest piece of arithmetic. Its operands are the variables, attributes, items and calls in it.
"""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache, cached_property
from keyword import iskeyword
from typing import NamedTuple

from checker.readers.code.python.file_constants import FileConstants
from checker.readers.code.python.model_functions import has_no_number
from checker.readers.code.python.syntax import (
    CHANGING,
    FUNCTIONS,
    Def,
    bound_names,
    chain,
    declares_outer,
    dotted_name,
    name_bound_by,
    names_of,
    own_nodes,
    spelling,
)

RESULT = "result"
TESTS = ("if", "while", "assert", "match")  # the labels of what a statement tests, which no variable can have
Position = tuple[int, int]

_BUILT_IN = ("min", "max", "abs", "int", "float", "round")
_TAKE_SEQUENCES = ("list", "tuple", "set", "len", "sorted", "reversed", "enumerate", "zip", "join", "extend")
_FROM_MATH = ("ceil", "floor")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (*FUNCTIONS, ast.ClassDef, *_COMPREHENSIONS)
# These run code that is not written out as a call: an iterator's, a context manager's, a module's or a decorator's.
_RUN_CODE_ABOVE = (ast.For, ast.AsyncFor, ast.With, ast.AsyncWith, ast.ClassDef, ast.Match, *_COMPREHENSIONS)
_RUN_CODE = (ast.AugAssign, ast.Yield, ast.YieldFrom, ast.Await, ast.Starred, ast.Import, ast.ImportFrom)
_ANYWHERE = (0, 0)  # the place of a write that another function may make


class Formula(NamedTuple):
    """The formula `number`, counted from 1, of those that are computed for `label`.

    It `is_whole` if it is all of the value that goes there. `statement` is the one that it stands in.
    """

    label: str
    number: int
    node: ast.expr
    is_whole: bool
    statement: ast.stmt


class Operand(NamedTuple):
    """It `is_test` if only its truth matters."""

    node: ast.expr
    is_test: bool


class Formulas:
    """Those of one function, with the functions inside it. `module` is the body of its file.

    `libraries` has the dotted name that each of the file's names stands for, if that is in `math` or a builtin.
    """

    def __init__(self, function: Def, module: Sequence[ast.stmt]) -> None:
        self.function = function
        self.libraries = _libraries(function, module)
        self._parents = {child: node for node in ast.walk(function) for child in ast.iter_child_nodes(node)}
        self._writes = list(_writes(function))
        own = {*names_of(function).local, *(text for _, text in self._writes), *_declared_global(module)}
        self.constants = FileConstants(function, module, own)
        self._counts: Counter[str] = Counter()
        statements = (it for it in ast.walk(function) if isinstance(it, ast.stmt))
        self.all = [found for it in sorted(statements, key=start_of) for found in self._in_statement(it)]
        self.key = cache(self._key)
        self.definition = cache(self._definition)
        self._read_by = cache(self._all_read_by)

    def source(self, formula: Formula) -> str:
        """How `gives` names it."""
        return f"formula({formula.label}{f', {formula.number}' * (self._counts[formula.label] > 1)})"

    def operands(self, node: ast.expr, *, is_test: bool = False) -> Iterator[Operand]:
        if parts := self._parts(node, is_test=is_test):
            for part in parts:
                yield from self.operands(part.node, is_test=part.is_test)
        elif not _is_number(node):
            yield Operand(node, is_test)

    def operations(self, node: ast.expr, *, is_test: bool = False) -> Iterator[ast.BinOp]:
        parts = self._parts(node, is_test=is_test)
        if parts and isinstance(node, ast.BinOp):
            yield node
        for part in parts:
            yield from self.operations(part.node, is_test=part.is_test)

    def _key(self, operand: ast.expr) -> str:
        """Its spelling with `_` for each formula in it, which stays the same when one of those is edited."""
        copies: dict[int, object] = {id(it.node): ast.Name("_") for it in self.all if it.node is not operand}
        return ast.unparse(deepcopy(operand, copies))

    def version(self, operand: ast.expr) -> int:
        """How many writes to it, or to a part of it, stand before it."""
        words = _spellings(operand)
        # An attribute may be assigned through another name for its object.
        attributes = tuple(f".{it.attr}" for it in ast.walk(operand) if isinstance(it, ast.Attribute))
        earlier = (text for place, text in self._writes if place <= start_of(operand))
        return sum(text in words or text.endswith(attributes) for text in earlier)

    def _definition(self, use: ast.expr) -> ast.expr | None:
        """The arithmetic or number that a variable is sure to hold here, and whose operands are still as they were."""
        if not isinstance(use, ast.Name) or (found := self._last_assignment(use)) is None:
            return None
        statement, value, end = found
        operands = self._read_by(value)
        words = {word for it in operands for word in _spellings(it)}
        for place, text in self._writes:
            if text in words and start_of(statement) <= place <= end:
                return None
            if text == use.id and (_end_of(statement) < place <= end or place == _ANYWHERE):
                return None
        # One key would stand for both values of an attribute, item or call that is read before and after a change.
        first = min((start_of(it) for it in operands if self._may_be_read_again(it)), default=None)
        last = max(end, self._end_of_formula(use))
        return None if first and any(first <= it < last for it in self._changes) else value

    def _all_read_by(self, formula: ast.expr) -> set[ast.expr]:
        """Its operands, and those of the formulas that its variables hold."""
        operands = {it.node for it in self.operands(formula)}
        return operands.union(*(self._read_by(value) for it in operands if (value := self.definition(it))))

    def _may_be_read_again(self, operand: ast.expr) -> bool:
        if isinstance(operand, ast.Name) and operand.id in names_of(self.function).local:
            return False
        arguments = operand.args if isinstance(operand, ast.Call) else []
        return self._times_read[self.key(operand)] > 1 or not all(isinstance(it, ast.Name) for it in arguments)

    @cached_property
    def _times_read(self) -> Counter[str]:
        return Counter(self.key(operand.node) for it in self.all for operand in self.operands(it.node))

    @cached_property
    def _changes(self) -> list[Position]:
        """Where each operation ends that may change an object, under any of its names."""
        nodes = [it for it in ast.walk(self.function) if isinstance(it, ast.expr | ast.stmt)]
        heads = [it for node in nodes if isinstance(node, _RUN_CODE_ABOVE) for it in _head_of(node)]
        return [_end_of(it) for it in (*heads, *filter(self._may_change, nodes))]

    def _may_change(self, node: ast.expr | ast.stmt) -> bool:
        if isinstance(node, ast.Call):
            return not self.library_name(node.func)
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.Delete)):
            targets = [node.target] if isinstance(node, ast.AnnAssign) else node.targets
            return not all(isinstance(it, ast.Name) for it in targets)
        return isinstance(node, (*_RUN_CODE, *_RUN_CODE_ABOVE)) or bool(getattr(node, "decorator_list", ()))

    def _end_of_formula(self, use: ast.expr) -> Position:
        """Where the outermost formula around it ends."""
        around: list[ast.AST] = [use]
        while not isinstance(around[-1], ast.stmt):
            around.append(self._parents[around[-1]])
        ends = [_end_of(it.node) for it in self.all if it.node in around]
        return _end_of(around[-1]) if isinstance(around[-1], ast.AugAssign) or not ends else max(ends)

    def rebound_in(self, formula: ast.expr) -> str:
        """A variable that the formula reads both before and after it assigns it with `:=`, if there is one."""
        names = [it for it in ast.walk(formula) if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Load)]
        for node in (it for it in ast.walk(formula) if isinstance(it, ast.NamedExpr)):
            if len({start_of(it) < _end_of(node) for it in names if it.id == node.target.id}) > 1:
                return node.target.id
        return ""

    def is_index(self, node: ast.AST) -> bool:
        parent = self._parents.get(node)
        if isinstance(parent, (ast.Slice, ast.Tuple)):
            return self.is_index(parent)
        return isinstance(parent, ast.Subscript) and parent.slice is node

    def bounded_by(self, node: ast.expr) -> ast.expr | None:
        """The variable or attribute that it is a limit for, as `used` in `used < 2 * size`."""
        match self._parents.get(node):
            case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
                return next((it for it in (left, right) if isinstance(it, (ast.Name, ast.Attribute))), None)
        return None

    def joins_sequences(self, node: ast.expr) -> bool:
        """Whether it is a sum that its place shows to be of lists, tuples or texts, as in `list(head + tail)`."""
        match self._parents.get(node):
            case ast.BinOp(_, ast.Add()) as whole:
                is_a_sequence = has_no_number(whole)
            case ast.Call(callee, [first, *_]):
                is_a_sequence = first is node and dotted_name(callee).rpartition(".")[2] in _TAKE_SEQUENCES
            case ast.For(_, items) | ast.comprehension(_, items) | ast.Starred(items):
                is_a_sequence = items is node
            case _:
                is_a_sequence = False
        return is_a_sequence and all(isinstance(it.op, ast.Add) for it in self.operations(node))

    def _last_assignment(self, use: ast.Name) -> tuple[ast.stmt, ast.expr, Position] | None:
        """One that always runs before the use, its value, and the last place that may run between the two."""
        node: ast.AST = use
        end = start_of(use)
        while (parent := self._parents.get(node)) is not None:
            blocks = (it for _, it in ast.iter_fields(parent) if isinstance(it, list) and node in it)
            block = next(blocks, []) if isinstance(node, ast.stmt) else []
            for statement in reversed(block[: block.index(node)] if block else []):
                match statement:
                    case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                        if name == use.id:
                            return (statement, value, end) if _is_number(value) or self._is_formula(value) else None
            if isinstance(parent, _SCOPES):
                return None
            if isinstance(parent, (ast.For, ast.AsyncFor, ast.While)):
                end = _end_of(parent)
            node = parent
        return None

    def _in_statement(self, statement: ast.stmt) -> Iterator[Formula]:
        for label, value in _destinations(statement):
            for name, node, is_whole in self._within(label, value, is_whole=not isinstance(statement, ast.For)):
                self._counts[name] += 1
                yield Formula(name, self._counts[name], node, is_whole, statement)

    def _within(self, label: str, node: ast.AST, *, is_whole: bool = False) -> Iterator[tuple[str, ast.expr, bool]]:
        match node:
            case ast.expr() if self._is_formula(node):
                yield label, node, is_whole
                for operand in self.operands(node):
                    yield from self._within(label, operand.node)
            case ast.keyword(str(name), value):
                yield from self._within(name, value, is_whole=True)
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    word = key.value if isinstance(key, ast.Constant) else None
                    is_named = isinstance(word, str) and _is_a_name(word)
                    yield from self._within(str(word) if is_named else label, value, is_whole=is_named)
            case _:
                for child in ast.iter_child_nodes(node):
                    yield from self._within(label, child)

    def _is_formula(self, node: ast.expr) -> bool:
        if isinstance(node, ast.IfExp) and not all(
            _is_number(it) or self._parts(it) for it in (node.body, node.orelse)
        ):
            return False
        return not isinstance(node, ast.BoolOp) and any(self.operations(node))

    def _parts(self, node: ast.expr, *, is_test: bool = False) -> list[Operand]:
        """What the operation is directly computed from. It is empty unless the node is arithmetic or a test of it."""
        numbers: Sequence[ast.expr] = ()
        match node:
            case ast.BinOp(left, operator, right) if not isinstance(operator, (ast.BitOr, ast.MatMult)):
                numbers = left, right
            case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
                numbers = (operand,)
            case ast.UnaryOp(ast.Not(), operand) if is_test:
                return [Operand(operand, True)]
            case ast.BoolOp(_, values) if is_test:
                return [Operand(it, True) for it in values]
            case ast.BoolOp(ast.Or(), values):
                numbers = values
            case ast.Compare(left, operators, rights) if is_test and all(
                isinstance(it, _ORDERINGS) for it in operators
            ):
                numbers = left, *rights
                if isinstance(operators[0], (ast.Eq, ast.NotEq)) and not any(map(self._is_numeric, numbers)):
                    return []
            case ast.IfExp(test, then, otherwise) if not any(map(_is_no_number, (then, otherwise))):
                return [Operand(then, False), Operand(test, True), Operand(otherwise, False)]
            case ast.Call(callee, arguments, []):
                word = self.library_name(callee).rpartition(".")[2]
                if word in (*_BUILT_IN, *_FROM_MATH) and (len(arguments) > 1) == (word in ("min", "max")):
                    numbers = arguments
        return [] if any(map(_is_no_number, numbers)) else [Operand(it, False) for it in numbers]

    def _is_numeric(self, node: ast.expr) -> bool:
        return _is_number(node) or bool(self._parts(node))

    def library_name(self, node: ast.expr) -> str:
        """`math.ceil` or `builtins.max` for a name that is sure to mean it. It is empty for any other."""
        if isinstance(node, ast.Attribute):
            return f"math.{node.attr}" if self.library_name(node.value) == "math" else ""
        return self.libraries.get(node.id, "") if isinstance(node, ast.Name) else ""


def start_of(node: ast.expr | ast.stmt) -> Position:
    return node.lineno, node.col_offset


def _end_of(node: ast.expr | ast.stmt) -> Position:
    return node.end_lineno or 0, node.end_col_offset or 0


def _head_of(node: ast.AST) -> list[ast.expr]:
    """The expressions after which a statement or a comprehension runs other code, before its body."""
    match node:
        case ast.With(items) | ast.AsyncWith(items):
            return [it.context_expr for it in items]
        case ast.For(_, items) | ast.AsyncFor(_, items) | ast.Match(items):
            return [items]
    return [it.iter for it in getattr(node, "generators", ())]


def _is_a_name(word: str) -> bool:
    return word.isidentifier() and word.isascii() and not iskeyword(word)


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _is_no_number(node: ast.expr) -> bool:
    is_other_constant = isinstance(node, ast.Constant) and not _is_number(node)
    return is_other_constant or isinstance(node, ast.Starred) or has_no_number(node)


def _spellings(node: ast.expr) -> set[str]:
    return {spelling(it) for it in ast.walk(node) if isinstance(it, (ast.Name, ast.Attribute, ast.Subscript))}


def _label(target: ast.expr) -> str:
    """The target as far as it is fixed: `self.sizes` for `self.sizes[i + 1]`, and `rows` for `rows, columns`."""
    while isinstance(target, (ast.Tuple, ast.List, ast.Starred)):
        target = target.value if isinstance(target, ast.Starred) else (target.elts or [ast.Name("_")])[0]
    links = chain(target)
    label = links.pop()
    for link in reversed(links):
        if isinstance(link, ast.Call) or not isinstance(getattr(link, "slice", ast.Constant(0)), ast.Constant):
            break
        label = link
    return spelling(label) if isinstance(label, (ast.Name, ast.Attribute, ast.Subscript)) else "_"


def _destinations(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    """Each value that the statement computes, after the label of where it goes."""
    match statement:
        case ast.Return(ast.expr() as value) | ast.Expr(ast.Yield(ast.expr() as value)):
            yield RESULT, value
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            yield from zip(map(_label, targets), values, strict=True)
        case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value) | ast.For(target, value):
            yield _label(target), value
        case ast.AugAssign(target, operator, value):
            old = deepcopy(target)
            old.ctx = ast.Load()
            yield _label(target), ast.copy_location(ast.BinOp(old, operator, value), statement)
        case ast.Expr(ast.Call(ast.Attribute(owner, method)) as call) if method in CHANGING:
            yield _label(owner), call
        case ast.Expr(ast.Call(callee) as call):
            yield _label(callee), call
        case ast.Expr(ast.Await(value) | ast.YieldFrom(value)):
            yield (RESULT if isinstance(statement.value, ast.YieldFrom) else _label(value)), value
        case ast.With(items):
            yield from ((_label(it.optional_vars or it.context_expr), it.context_expr) for it in items)
        case ast.If(test) | ast.While(test) | ast.Assert(test) | ast.Match(test):
            yield type(statement).__name__.lower(), test


def _writes(function: Def) -> Iterator[tuple[Position, str]]:
    """Where each variable, attribute or container may get another value. An inner scope's do so at both its ends."""
    pending: list[tuple[ast.AST, Position]] = [(it, start_of(it)) for it in function.body]
    for node, place in pending:
        if isinstance(node, (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)):
            has_walrus = any(isinstance(it, ast.NamedExpr) for it in ast.walk(node))
            yield from ((start_of(node), it) for it in bound_names([node]) if has_walrus)
            place = _end_of(node)
        elif isinstance(node, ast.stmt):
            place = start_of(node)
        if isinstance(node, _SCOPES):
            yield from ((end, it) for it in names_of(node).local for end in (start_of(node), _end_of(node)))
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                yield from ((_ANYWHERE, it) for it in names)
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                yield place, spelling(node)
            case ast.Subscript(owner, _, ast.Store() | ast.Del()):
                yield place, spelling(owner)
            case ast.Call(ast.Attribute(owner, method)) if method in CHANGING:
                yield place, spelling(owner)
            case _ if name := name_bound_by(node):
                yield place, name
        pending += [(it, place) for it in ast.iter_child_nodes(node)]


def _declared_global(module: Sequence[ast.stmt]) -> set[str]:
    return {name for it in module if declares_outer(it) for node in ast.walk(it) for name in _global_names(node)}


def _global_names(node: ast.AST) -> list[str]:
    return node.names if isinstance(node, ast.Global) else []


def _libraries(function: Def, module: Sequence[ast.stmt]) -> dict[str, str]:
    """A name counts if the file and the function bind it in no other way."""
    meanings: defaultdict[str, set[str]] = defaultdict(set)
    for node in (*own_nodes(module), *ast.walk(function)):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            prefix = f"{'.' * node.level}{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                meanings[name_bound_by(alias)].add(prefix + alias.name)
        elif not isinstance(node, ast.alias):
            meanings[node.arg if isinstance(node, ast.arg) else name_bound_by(node)].add("")
    for name in _declared_global(module):
        meanings[name].add("")
    if "*" in meanings:
        return {}
    only = {name: next(iter(it)) for name, it in meanings.items() if len(it) == 1}
    built_in = {name: f"builtins.{name}" for name in _BUILT_IN if name not in meanings}
    return built_in | {name: it for name, it in only.items() if it.partition(".")[0] == "math"}
