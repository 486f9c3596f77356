"""Note where a function rounds floats. Its formulas are over the reals, so another precision shows in none of them."""

import re
from fractions import Fraction

from checker.readers.code.cpp.numeric import FLOAT
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.types import Type, arithmetic
from checker.readers.code.cpp.values import Num
from checker.terms.facts import constant_value

# Casts, suffixes, brackets and spaces, without which an operation is spelled alike in every precision.
_OF_PRECISION = re.compile(r"static_cast\s*<[^<>]*>|\b(?:float|double)\b|(?<=[\d.])[fF]\b|[()\s]")


class Precisions:
    def __init__(self) -> None:
        self._used: set[Type] = set()
        self._of: dict[str, set[object]] = {}  # by what the code calls the value

    def computed(self, node: Node, value: Num) -> None:
        if value.precision and _may_round(node, value):
            self._used.add(value.type)
            self._of.setdefault(f"`{_OF_PRECISION.sub('', node.text)}`", set()).add(value.type)

    def stored(self, subject: str, type_: Type) -> None:
        """A `float` rounds integers too, which a `double` holds as far as an input goes."""
        if arithmetic(type_):
            self._of.setdefault(subject, set()).add(arithmetic(type_) == FLOAT)

    def premises(self) -> dict[str, object]:
        each: dict[str, object] = {f"{it} has another precision than it had": types for it, types in self._of.items()}
        return each | ({"its floats have another precision than they had": self._used} if self._used else {})


def _may_round(node: Node, value: Num) -> bool:
    """Whether it is an operation, or a literal such as 0.1 that no float holds exactly."""
    known = constant_value(value.expr) if node.kind == "number_literal" else None
    return node.kind == "binary_expression" or (isinstance(known, Fraction) and known.denominator.bit_count() > 1)
