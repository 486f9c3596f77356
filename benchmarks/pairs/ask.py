"""Ask one library about one pair, and print its answer: `python -m benchmarks.pairs.ask LIBRARY VARIANT`.

Each library is imported only when it is asked, so that no process pays for another's.
"""

import sys

from benchmarks.pairs import models
from benchmarks.pairs.terms import Library

DIFFERENT, EQUAL, UNDECIDED = "shows a difference", "proves them equal", "undecided"
BUDGET_SECONDS = 20
RANGES = {"b": (1, 4096), "m": (16, 65536), "n": (16, 65536), "k": (16, 131072)}
ELEMENT_SIZES = (1, 2, 4)
_EXAMPLES = 10_000


def ask_hypothesis(variant: str) -> str:
    from hypothesis import find, settings, strategies
    from hypothesis.errors import NoSuchExample

    ranges = [strategies.integers(*ends) for ends in RANGES.values()]
    inputs = strategies.tuples(*ranges, strategies.sampled_from(ELEMENT_SIZES))
    how = settings(max_examples=_EXAMPLES, derandomize=True, database=None)
    try:
        find(inputs, lambda point: models.reference(*point) != getattr(models, variant)(*point), settings=how)
    except NoSuchExample:
        return UNDECIDED
    return DIFFERENT


def ask_z3(variant: str) -> str:
    import z3

    # Every divisor is positive, and then Z3's division is Python's.
    library = Library(lambda a, b: a / b, lambda a, b: z3.If(a >= b, a, b), z3.If)
    inputs = {name: z3.Int(name) for name in (*RANGES, "dt")}
    solver = z3.Solver()
    solver.add(*(z3.And(low <= inputs[name], inputs[name] <= high) for name, (low, high) in RANGES.items()))
    solver.add(z3.Or(*(inputs["dt"] == size for size in ELEMENT_SIZES)))
    solver.add(library.term("reference", inputs) != library.term(variant, inputs))
    return {"sat": DIFFERENT, "unsat": EQUAL}.get(str(solver.check()), UNDECIDED)


def ask_sympy(variant: str) -> str:
    import sympy

    library = Library(lambda a, b: sympy.floor(a / b), sympy.Max, lambda c, a, b: sympy.Piecewise((a, c), (b, True)))
    inputs = {name: sympy.Symbol(name, integer=True, positive=True) for name in (*RANGES, "dt")}
    # What is left over may be 0 in another spelling, so it shows no difference.
    return (
        EQUAL if sympy.simplify(library.term("reference", inputs) - library.term(variant, inputs)) == 0 else UNDECIDED
    )


if __name__ == "__main__":
    print({"hypothesis": ask_hypothesis, "z3": ask_z3, "sympy": ask_sympy}[sys.argv[1]](sys.argv[2]))
