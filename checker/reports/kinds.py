"""What each kind of finding means, for readers who meet it outside the manual."""

from typing import NamedTuple

from checker.design.findings import Kind


class About(NamedTuple):
    title: str
    meaning: str
    mend: str


KINDS = {
    Kind.MISMATCH: About(
        "Two sources disagree",
        "Two sources give one name different values for an allowed input.",
        "Change the side that is wrong. If the witness cannot occur, rule it out under `assume`.",
    ),
    Kind.VIOLATION: About(
        "A rule fails",
        "A rule fails for an allowed input, on the formulas or on the code.",
        "Mend the formula or the code. If the rule is not meant for that input, give it a `when`.",
    ),
    Kind.CONFLICT: About(
        "Conditions cannot hold together",
        "No input meets all of these assumptions or rules.",
        "Loosen or remove one of those named.",
    ),
    Kind.GAP: About(
        "No case applies",
        "For an allowed input, none of a quantity's cases applies.",
        "Widen a condition, add a case, or end the cases with `otherwise`.",
    ),
    Kind.OVERLAP: About(
        "Two cases disagree",
        "For an allowed input, two of a quantity's cases apply and give different values.",
        "Narrow one of the conditions: cases have no order.",
    ),
    Kind.UNDEFINED: About(
        "No value",
        "An allowed input leads to a division by zero, a raise, a failed assert or no value.",
        "Handle the input, or rule it out with its range or under `assume`.",
    ),
    Kind.OVERFLOW: About(
        "Integer overflow",
        "C++ arithmetic wraps or narrows, and so changes a wanted value.",
        "Widen an operand before the operation, or narrow the inputs.",
    ),
    Kind.ROUNDING: About(
        "Float rounding",
        "The rounding of a float changes a floor, a cast or a comparison, so a value breaks its formula or a rule.",
        "Decide in integers, or accept the difference with `within`.",
    ),
    Kind.UNIT: About(
        "Units disagree",
        "Two different dimensions meet, or a decimal prefix is written for a binary one.",
        "Mend the formula, or the unit that is declared or written.",
    ),
    Kind.ARITHMETIC: About(
        "Wrong arithmetic",
        "A worked example or a sum in a document does not give the number that is written.",
        "Correct the number, or the inputs that it was computed from.",
    ),
    Kind.CYCLE: About(
        "Circular formulas",
        "Formulas depend on each other, so none of them has a value.",
        "Make one of them an input, or write it without the others.",
    ),
    Kind.REGRESSION: About(
        "A closed issue is back",
        "The code does what a closed issue reported as wrong.",
        "Apply that issue's fix again.",
    ),
    Kind.JUMP: About(
        "Undeclared jump",
        "A value jumps by more than 10% where a branch flips, and no rule declares it.",
        "Mend the branch, or declare the jump with a `jumps_at` rule.",
    ),
    Kind.UNCHECKED: About(
        "Not checked",
        "Code or a statement could not be read, or a question could not be decided.",
        "Give unreadable code a value under `given`; reword an unreadable statement, or ignore it.",
    ),
}
