"""docs/limits.md states the limits that the code has."""

import pkgutil
import re

from tests.programs import CHECKOUT

LIMITS = {
    "Size of any file": "design.file_queries:MAX_FILE_BYTES",
    "Nesting of a rule file": "readers.rule_file.tree:MAX_DEPTH",
    "Values that a rule file": "readers.rule_file.tree:MAX_ALIASED_VALUES",
    "Nesting of `include`": "readers.rule_file.load:MAX_INCLUDE_DEPTH",
    "Nesting of a formula": "notation.cursor:MAX_NESTING",
    "Operations that": "notation.functions:MAX_EXPANDED_NODES",
    "Digits": "notation.numerals:MAX_DIGITS",
    "Bits": "terms.values:MAX_NUMBER_BITS",
    "Iterations of a loop": "readers.code.loops:MAX_ITERATIONS",
    "Iterations of such a loop": "readers.code.loops:MAX_FIXED_ITERATIONS",
    "Operations in one run": "terms.routine:MAX_WORK",
    "Depth of recursion": "readers.code.executor:MAX_RECURSION",
    "Depth of calls": "readers.code.executor:MAX_CALL_DEPTH",
    "Steps": "readers.code.executor:MAX_STEPS",
    "Python: steps for one statement": "readers.code.executor:MAX_STEPS",
    "Python: steps to allow": "readers.code.python.demand:MAX_HAVOC_STEPS",
    "Keys that one hint": "readers.code.mends:MAX_ROUNDS",
    "Alternatives": "readers.code.executor:MAX_OPTIONS",
    "Python: items": "readers.code.python.sequences:MAX_ITEMS",
    "C++: elements": "readers.code.cpp.running.access:MAX_INDEX_CHOICES",
    "C++: tokens": "readers.code.cpp.source.macros:MAX_EXPANDED_TOKENS",
    "C++: nesting of macros": "readers.code.cpp.source.macros:MAX_MACRO_NESTING",
    "C++: nesting of `#include`": "readers.code.cpp.source.preprocess:MAX_INCLUDE_DEPTH",
    "Characters in a line": "readers.prose.read:MAX_LINE_LENGTH",
    "Helpers": "readers.prose.statements.helpers:MAX_HELPERS",
    "Lines in a display": "readers.prose.formats.markdown:MAX_DISPLAY_LINES",
    "Cases": "prover.search:MAX_CASES",
    "Z3's steps": "prover.search:SOLVER_BUDGET",
    "Terms of a sum": "terms.evaluate:MAX_SUM_TERMS",
    "Search for undeclared jumps: each": "checks.jumps.first_jumps:MAX_SEARCHED_NODES",
    "Search for undeclared jumps: one value's operations times its": "checks.jumps.first_jumps:MAX_LOOP_WORK",
    "Search for undeclared jumps: one value's operations times the": "checks.jumps.first_jumps:MAX_UNDECIDED_WORK",
    "Random points": "prover.portfolio:TESTED_POINTS",
    "Regimes that": "derive.regimes:MAX_REGIMES",
    "Crossings": "derive.questions.plot:MAX_BOUNDARIES",
    "Regimes for which": "derive.questions.sensitivity:MAX_REGIMES",
    "Python calls": "derive.symbolic:MAX_CALLS",
    "Names drawn": "reports.page.layers:MAX_NODES_DRAWN",
    "Characters of findings": "reports.markdown:MAX_COMMENT_LENGTH",
    "Characters shown": "reports.wording:MAX_LINE_SHOWN",
}


def test_each_stated_limit_is_the_one_in_the_code():
    rows = re.findall(r"(?m)^\| (.+) \| ([\d,]+)( MiB)? \|$", (CHECKOUT / "docs/limits.md").read_text("utf-8"))
    stated = {
        next(name for start, name in LIMITS.items() if label.startswith(start)): int(number.replace(",", ""))
        << (20 if mib else 0)
        for label, number, mib in rows
    }
    assert stated == {name: pkgutil.resolve_name(f"checker.{name}") for name in LIMITS.values()}
