"""Translates a goal to SMT-LIB for Z3. Every name is generated, so none of a user's text reaches the solver.

What cannot be translated exactly is over-approximated. So "unsatisfiable" is a proof, while a model is only a
candidate that must be evaluated.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from checker.prover.program import compiled
from checker.terms import values
from checker.terms.domain import Number
from checker.terms.floats import Accuracy
from checker.terms.normal.term import Sort, Term, TermKind
from checker.terms.walk import postorder

_MAX_TABULATED_EXPONENT = 130
_MAX_BITS = 64
# Z3 does not keep to its budget on higher powers.
_MAX_DEGREE = 14
_MAX_EXPONENT = 6
_MAX_ORDERED = 4
_NONLINEAR = frozenset(
    {
        TermKind.PRODUCT,
        TermKind.POWER,
        TermKind.LOG,
        TermKind.FUNCTION,
        TermKind.ROUNDED,
        TermKind.SERIES,
        TermKind.LOOP,
        TermKind.BIT_AND,
    }
)


def is_nonlinear(node: Term) -> bool:
    return node.kind in _NONLINEAR or (node.kind is TermKind.FLOOR and not node.args[1].is_constant)


def is_linear(goal: Term) -> bool:
    return not any(map(is_nonlinear, compiled(goal).nodes))


def _on_exponential(node: Term) -> tuple[Term | None, Term, Term] | None:
    """A power or a logarithm as a point on a rising exponential: its base (None for e), exponent and value."""
    if not node.total:
        return None
    if node.kind is TermKind.POWER and node.args[0].range.low > 1:
        return node.args[0], node.args[1], node
    if node.kind is TermKind.LOG:
        return (node.args[1] if node.args[1:] else None), node, node.args[0]
    return (None, node.args[0], node) if node.kind is TermKind.FUNCTION and node.data == "exp" else None


def _number(value: Number, *, real: bool) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)" if real else str(abs(value))
    return f"(- {size})" if value < 0 else size


class Script:
    """A node for which `is_opaque` is true keeps only its range.

    A `linear` script takes products and quotients as unknown functions of their operands, with a few linear facts.
    """

    def __init__(self, goal: Term, is_opaque: Callable[[Term], bool], *, linear: bool = False) -> None:
        self._linear = linear
        self.names: dict[Term, str] = {}
        self.texts: dict[str, int] = {}
        self._lines: list[str] = []
        self._functions: dict[str, str] = {}
        self._is_int: dict[Term, bool] = {}
        self._degrees: dict[Term, int] = {}
        self._exponentials: dict[Term | None, list[tuple[str, str]]] = {}

        def children(node: Term) -> tuple[Term, ...]:
            return () if node.kind in (TermKind.SERIES, TermKind.LOOP) or is_opaque(node) else node.args

        for node in postorder(*sorted(goal.variables), goal, children=children):
            self._add(node, opaque=bool(node.args) and not children(node))
        self.text = "\n".join([*self._lines, f"(assert {self.names[goal]})"])

    def _add(self, node: Term, *, opaque: bool) -> None:
        is_int = node.integer or node.sort is Sort.TEXT
        if node.kind is TermKind.SUM:
            is_int = all(self._is_int[arg] for arg in node.args) if not opaque else is_int
            is_int = is_int and all(k.denominator == 1 for k in (node.constant, *node.parts.values()))
        self._is_int[node] = is_int
        if node.is_constant:
            self.names[node] = self._constant(node.data)
            return
        name = self.names[node] = f"t{len(self.names)}"
        sort = "Bool" if node.sort is Sort.BOOL else "Int" if is_int else "Real"
        body = None if opaque or node.kind is TermKind.VARIABLE else self._body(node)
        self._degrees[node] = self._degree(node) if body else 1
        self._lines.append(f"(define-fun {name} () {sort} {body})" if body else f"(declare-const {name} {sort})")
        if node.kind is TermKind.VARIABLE:
            self._limit_variable(node)
        elif is_nonlinear(node) or opaque:
            if not opaque:
                self._define(node)
            # Where a divisor is 0 the range need not hold, and that point may matter on another branch.
            if node.total:
                self._limit(node, node.range.low, node.range.high)

    def _degree(self, node: Term) -> int:
        """The polynomial degree. It matters because Z3 multiplies out nested products before it counts any steps."""
        degrees = [self._degrees.get(arg, 0) for arg in node.args]
        if node.kind is TermKind.PRODUCT:
            return sum(degree * abs(exponent) for degree, exponent in zip(degrees, node.data, strict=True))
        return max(degrees) if node.kind is TermKind.SUM or node.kind is TermKind.GROUP else 1

    def _constant(self, value: Number | bool | str) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, str):
            return str(self.texts.setdefault(value, len(self.texts)))
        return _number(value, real=value.denominator != 1)

    def _as(self, node: Term, like: Term | None = None) -> str:
        """The node in the sort of another, or as a real."""
        name, wanted = self.names[node], like is not None and self._is_int[like]
        if self._is_int[node] == wanted:
            return name
        return f"(to_int {name})" if wanted else f"(to_real {name})"

    def _literal(self, value: Number, like: Term) -> str:
        return _number(value, real=not self._is_int[like])

    def _assert(self, fact: str) -> None:
        self._lines.append(f"(assert {fact})")

    def _limit(self, node: Term, low: Number | float | None, high: Number | float | None) -> None:
        for relation, end in ((">=", low), ("<=", high)):
            if end is not None and not isinstance(end, float):
                self._assert(f"({relation} {self.names[node]} {self._literal(end, node)})")

    def _limit_variable(self, node: Term) -> None:
        domain = node.data.domain
        if domain.values is None:
            self._limit(node, domain.low, domain.high)
        elif node.sort is not Sort.BOOL:
            options = (self._constant(v) if isinstance(v, str) else self._literal(v, node) for v in domain.values)
            self._assert(f"(or {' '.join(f'(= {self.names[node]} {option})' for option in options)})")

    def _body(self, node: Term) -> str | None:
        kind, args = node.kind, node.args
        names = [self.names[arg] for arg in args]
        if kind is TermKind.SUM:
            terms = (f"(* {self._literal(k, node)} {self._as(part, node)})" for part, k in node.parts.items())
            return f"(+ {self._literal(node.constant, node)} {' '.join(terms)})"
        if kind is TermKind.PRODUCT and not self._linear:
            return self._product(node)
        if kind is TermKind.GROUP:
            return self._as(args[0], node)
        if kind is TermKind.FLOOR and args[1].is_constant:
            if self._is_int[args[0]] and args[1].integer and args[1].constant > 0:
                return f"(div {names[0]} {names[1]})"
            return f"(to_int (/ {self._as(args[0])} {self._as(args[1])}))"
        if kind is TermKind.MIN or kind is TermKind.MAX:
            body, relation = self._as(args[0], node), "<=" if kind is TermKind.MIN else ">="
            for arg in args[1:]:
                body = f"(let ((a {body}) (b {self._as(arg, node)})) (ite ({relation} a b) a b))"
            return body
        if kind is TermKind.ITE:
            return f"(ite {names[0]} {self._as(args[1], node)} {self._as(args[2], node)})"
        if kind is TermKind.AT_MOST_ZERO or kind is TermKind.IS_ZERO:
            return f"({'<=' if kind is TermKind.AT_MOST_ZERO else '='} {names[0]} {self._literal(0, args[0])})"
        if kind in (TermKind.SAME_TEXT, TermKind.NOT, TermKind.AND):
            return f"({'=' if kind is TermKind.SAME_TEXT else kind.name.lower()} {' '.join(names)})"
        return self._call(f"{kind.name}{node.data}", node, *args) if args else None

    def _call(self, label: str, result: Term | None, *args: Term) -> str:
        """An uninterpreted function, so that equal operands give equal results."""
        sorts = ["Int" if each is not None and self._is_int[each] else "Real" for each in (*args, result)]
        signature = f"({' '.join(sorts[:-1])}) {sorts[-1]}"
        if label + signature not in self._functions:
            function = self._functions[label + signature] = f"f{len(self._functions)}"
            self._lines.append(f"(declare-fun {function} {signature})")
        return f"({self._functions[label + signature]} {' '.join(self.names[arg] for arg in args)})"

    def _product(self, node: Term) -> str | None:
        if self._degree(node) > _MAX_DEGREE or max(map(abs, node.data)) > _MAX_EXPONENT:
            return None
        factors = []
        for base, exponent in node.factors.items():
            factor = self._as(base, node)
            if exponent < 0:
                inverse = self._call("inverse", None, base)
                self._assert(f"(or (= {factor} 0.0) (= (* {factor} {inverse}) 1.0))")
                factor = inverse
            factors += [factor] * abs(exponent)
        return f"(* {self._literal(1, node)} {' '.join(factors)})"

    def _define(self, node: Term) -> None:
        if node.kind is TermKind.FLOOR:
            like = node if all(self._is_int[arg] for arg in node.args) else None
            top, bottom, quotient = (self._as(each, like) for each in (*node.args, node))
            rest, zero = f"(- {top} (* {bottom} {quotient}))", "0" if like else "0.0"
            if self._linear:
                self._assert(f"(=> (> {bottom} {zero}) (= (< {quotient} {zero}) (< {top} {zero})))")
                self._assert(f"(=> (> {bottom} {zero}) (= (> {quotient} {zero}) (>= {top} {bottom})))")
                return
            self._assert(f"(=> (> {bottom} {zero}) (and (<= {zero} {rest}) (< {rest} {bottom})))")
            self._assert(f"(=> (< {bottom} {zero}) (and (>= {zero} {rest}) (> {rest} {bottom})))")
        elif node.kind is TermKind.POWER:
            self._define_power(node)
        elif node.kind is TermKind.BIT_AND:
            self._define_bits(node)
        elif node.kind is TermKind.ROUNDED and node.data.accuracy is not Accuracy.UNKNOWN:
            self._define_rounded(node)
        if (point := _on_exponential(node)) is not None:
            self._define_exponential(*point)

    def _define_rounded(self, node: Term) -> None:
        """Assert that a float is close to its exact result, has its sign, and equals it if it is a small integer."""
        precision, exact, result = node.data, self._as(node.args[0]), self._as(node)
        size = f"(ite (< {exact} 0.0) (- {exact}) {exact})"
        limits = (precision.relative_error, Fraction(1, 2**120), min(precision.limit, 2**256), 2**precision.digits)
        relative, underflow, overflow, whole = (_number(limit, real=True) for limit in limits)
        error = f"(+ (* {relative} {size}) {underflow})"
        self._assert(f"(=> (< {size} {overflow}) (<= (- {exact} {error}) {result} (+ {exact} {error})))")
        for relation in ("<=", ">="):
            self._assert(f"(=> ({relation} {exact} 0.0) ({relation} {result} 0.0))")
        if node.args[0].integer:
            self._assert(f"(=> (<= {size} {whole}) (= {result} {exact}))")

    def _define_exponential(self, base: Term | None, exponent: Term, value: Term) -> None:
        """Assert that the exponential is increasing, and that e^x lies above its tangent at 0."""
        x, y = self._as(exponent), self._as(value)
        steps = -math.floor(exponent.constant)
        if base and base.is_constant and 0 < values.bit_length(base.constant) * abs(steps) < values.MAX_NUMBER_BITS:
            # The normal form has moved whole steps out of the exponent, which hides its order among the others.
            x = f"(+ {x} {_number(steps, real=True)})"
            y = f"(* {y} {_number(Fraction(base.constant) ** steps, real=True)})"
        earlier = self._exponentials.setdefault(base, [])
        for other_x, other_y in [("0.0", "1.0"), *earlier[-_MAX_ORDERED:]]:
            for relation in ("<", "="):
                self._assert(f"(= ({relation} {x} {other_x}) ({relation} {y} {other_y}))")
        earlier.append((x, y))
        if base is None:
            self._assert(f"(>= {y} (+ 1.0 {x}))")

    def _define_power(self, node: Term) -> None:
        base, exponent = node.args
        result = self._as(node)
        if exponent.is_constant and 0 < exponent.constant.numerator < 8 and exponent.constant.denominator < 8:
            powers = (exponent.constant.denominator, exponent.constant.numerator)
            left, right = (
                f"(* 1.0 {' '.join([each] * n)})" for each, n in zip((result, self._as(base)), powers, strict=True)
            )
            self._assert(f"(=> (>= {self._as(base)} 0.0) (and (>= {result} 0.0) (= {left} {right})))")
        elif (
            base.is_constant
            and base.constant
            and exponent.integer
            and abs(exponent.range).high < _MAX_TABULATED_EXPONENT
        ):
            for count in range(int(exponent.range.low), int(exponent.range.high) + 1):
                if values.bit_length(base.constant) * abs(count) < values.MAX_NUMBER_BITS:
                    value = _number(Fraction(base.constant) ** count, real=True)
                    self._assert(
                        f"(=> (= {self.names[exponent]} {self._literal(count, exponent)}) (= {result} {value}))"
                    )

    def _define_bits(self, node: Term) -> None:
        reach = max(abs(arg.range).high for arg in node.args)
        if reach > 2**_MAX_BITS or not node.total:
            return
        weights = [1 << bit for bit in range(int(reach).bit_length())]
        weights.append(-(1 << len(weights)))
        bits = [[f"{self.names[node]}_{side}_{place}" for place in range(len(weights))] for side in "ab"]
        self._lines += [f"(declare-const {bit} Bool)" for side in bits for bit in side]
        both = [f"(and {a} {b})" for a, b in zip(*bits, strict=True)]
        for each, tests in zip((*node.args, node), (*bits, both), strict=True):
            terms = (f"(ite {test} {_number(k, real=False)} 0)" for test, k in zip(tests, weights, strict=True))
            self._assert(f"(= {self._as(each, node)} (+ 0 {' '.join(terms)}))")
