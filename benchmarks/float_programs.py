"""Seeded functions in Python and C++ in which a float reaches a decision, each with the formula that it spells."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import NamedTuple

Exact = Callable[[int, int], Fraction | int]

_DECIMALS = ("0.1", "0.25", "0.29", "0.3", "0.5", "0.7", "0.75", "0.9", "1.1", "1.5", "1.05", "2.0", "2.5", "0.001")
_WHOLES = (2, 3, 4, 7, 10, 16, 100, 256, 1000, 1024)
_N_RANGES = (20, 200, 1000, 4096, 10**6, 2**24, 2**31, 2**40)
_M_RANGES = (4, 16, 64, 1024, 2**16)
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_ROUNDINGS: dict[str, Callable[[Fraction | int], int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": round,
}


class Piece(NamedTuple):
    code: str
    formula: str
    exact: Exact


class Program(NamedTuple):
    """The function `f{seed}(n, m)`. `language` is "python", or the C++ type that it computes in."""

    seed: int
    language: str
    source: str
    formula: str
    exact: Exact
    most_n: int
    most_m: int

    @property
    def file(self) -> str:
        return f"f{self.seed}.{'py' if self.language == 'python' else 'cpp'}"

    @property
    def rules(self) -> str:
        return (
            f"inputs: {{n: 1..{self.most_n}, m: 1..{self.most_m}}}\n"
            f"quantities:\n  y: {self.formula}\n"
            f'code:\n  - {{file: {self.file}, call: "f{self.seed}(n, m)", gives: {{y: result}}}}\n'
        )


def random_program(seed: int) -> Program:
    return _Writer(seed).program()


class _Writer:
    def __init__(self, seed: int) -> None:
        self._seed, self._random = seed, Random(seed)
        self._language = self._random.choice(("python", "python", "double", "float"))
        self._is_python = self._language == "python"
        self._most_n, self._most_m = self._random.choice(_N_RANGES), self._random.choice(_M_RANGES)

    def program(self) -> Program:
        shapes = (self._rounded, self._compared, self._of_function, self._nested, self._added_up)
        piece = self._random.choices(shapes, (10, 4, 3, 2, 1))[0]()
        body = piece.code if "return" in piece.code else f"return {piece.code}"
        if self._is_python:
            source = f"import math\n\n\ndef f{self._seed}(n, m):\n    {body}\n"
        else:
            source = f"#include <algorithm>\n#include <cmath>\nlong f{self._seed}(long n, long m) {{ {body}; }}\n"
        return Program(self._seed, self._language, source, piece.formula, piece.exact, self._most_n, self._most_m)

    def _call(self, name: str, *arguments: str) -> str:
        prefix = "std::" if not self._is_python else "" if name in ("round", "min", "max") else "math."
        return f"{prefix}{name}({', '.join(arguments)})"

    def _input(self, name: str) -> Piece:
        code = name if self._is_python else f"({self._language}){name}"
        return Piece(code, name, lambda n, m: Fraction(n if name == "n" else m))

    def _constant(self, text: str) -> Piece:
        return Piece(text + "f" * (self._language == "float"), text, lambda n, m: Fraction(text))

    def _factor(self) -> Piece:
        kind = self._random.randrange(5)
        if kind == 0:
            return self._input("m")
        if kind < 3:
            return self._constant(self._random.choice(_DECIMALS))
        whole = self._random.choice(_WHOLES)
        return Piece(str(whole), str(whole), lambda n, m: whole)

    def _amount(self, start: Piece | None = None) -> Piece:
        piece = start or self._input("n")
        for _ in range(self._random.choice((1, 1, 1, 2, 2, 3))):
            sign = self._random.choice("***////+-")
            piece = _combined(sign, piece, self._factor())
        if self._random.randrange(8):
            return piece
        name, limit = self._random.choice(("min", "max")), self._constant(self._random.choice(("1.0", "12.5", "99.9")))
        pick, inner = min if name == "min" else max, piece
        formula = f"{name}({piece.formula}, {limit.formula})"
        return Piece(
            self._call(name, piece.code, limit.code), formula, lambda n, m: pick(inner.exact(n, m), limit.exact(n, m))
        )

    def _rounded(self, start: Piece | None = None) -> Piece:
        amount, name = self._amount(start), self._random.choice(("floor", "ceil", "ceil", "trunc", "round"))
        if name == "trunc":
            code = f"int({amount.code})" if self._is_python else f"(long)({amount.code})"
        else:
            code = self._call("rint" if name == "round" and not self._is_python else name, amount.code)
        return Piece(code, f"{name}({amount.formula})", lambda n, m: _ROUNDINGS[name](amount.exact(n, m)))

    def _nested(self) -> Piece:
        self._most_n = min(self._most_n, 10**6)
        self._most_m = min(self._most_m, 64)
        inner = self._rounded()
        code = inner.code if self._is_python else f"({self._language}){inner.code}"
        return self._rounded(Piece(code, inner.formula, lambda n, m: Fraction(inner.exact(n, m))))

    def _compared(self) -> Piece:
        amount, sign = self._amount(), self._random.choice(list(_TESTS))
        limit = self._constant(self._random.choice(("0.3", "0.6", "1.0", "3.3", "7.0", "12.5", "55.0", "1000.0")))
        test = f"{amount.code} {sign} {limit.code}"
        return Piece(
            f"1 if {test} else 0" if self._is_python else f"{test} ? 1 : 0",
            f"1 if {amount.formula} {sign} {limit.formula} else 0",
            lambda n, m: int(_TESTS[sign](amount.exact(n, m), limit.exact(n, m))),
        )

    def _of_function(self) -> Piece:
        n, up = self._input("n").code, self._random.random() < 0.5
        name, base = "ceil" if up else "floor", self._random.choice((2, 3, 5, 10))
        kind = self._random.choice(("sqrt", "log2", "log10", "quotient"))
        if kind == "sqrt":
            code = self._call(name, self._call("sqrt", n))
            return Piece(code, f"{name}(sqrt(n))", lambda n, m: math.isqrt(n - up) + up)
        base = {"log2": 2, "log10": 10}.get(kind, base)
        quotient = f"{self._call('log', n)} / {self._call('log', self._constant(f'{base}.0').code)}"
        code = self._call(name, quotient if kind == "quotient" else self._call(kind, n))
        return Piece(
            code,
            f"{name}(log(n, {base}))",
            lambda n, m: sum(base**k < n if up else base ** (k + 1) <= n for k in range(64)),
        )

    def _added_up(self) -> Piece:
        self._most_n = min(self._most_n, 1000)
        step = self._constant(self._random.choice(_DECIMALS))
        if self._is_python:
            code = f"total = 0.0\n    for _ in range(n):\n        total += {step.code}\n    return int(total)"
        else:
            code = f"{self._language} total = 0; for (long i = 0; i < n; ++i) total += {step.code}; return (long)total"
        return Piece(code, f"floor(n * {step.formula})", lambda n, m: math.floor(n * step.exact(n, m)))


def _combined(sign: str, left: Piece, right: Piece) -> Piece:
    def exact(n: int, m: int) -> Fraction | int:
        result: Fraction = _OPERATORS[sign](left.exact(n, m), right.exact(n, m))
        return result

    return Piece(f"({left.code} {sign} {right.code})", f"({left.formula} {sign} {right.formula})", exact)
