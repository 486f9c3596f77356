"""Failures whose test cannot be read. A verdict takes for granted that they do not happen, and says so."""

from __future__ import annotations

from checker.design.claims import Unread
from checker.readers.code.executor import Executor
from checker.readers.code.store import State
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, negate
from checker.terms.location import Location
from checker.terms.walk import breadth_first

UNREAD_RAISE = "raises"  # the reason of an exception that unread code may raise


class Guards:
    """`varying` has the unknown tests that are computed from an input."""

    def __init__(self, run: Executor) -> None:
        self.varying: set[Expr] = set()
        self._run = run
        self._tests: dict[Location, dict[Expr, None]] = {}

    def note(self, at: Location, when: Expr) -> None:
        """The code raises here if `when` holds. A bare `raise` has the test of the nearest branch."""
        state: State | None = self._run.state
        while when is TRUE and state is not None:
            when, state = state.condition, state.parent
        self._tests.setdefault(at, {})[when] = None

    def report(self) -> None:
        """Call this when the run is over, as failures that were met in trials are gone by then."""
        run, unknowns, warned = self._run, self._run.unknowns, set()
        for failure in list(run.failures):
            names = unknowns.written(failure.condition)
            if not names or failure.reason == UNREAD_RAISE or failure.at in warned:
                continue
            doubtful = all_of(unknowns.possibly(failure.condition), negate(unknowns.certainly(failure.condition)))
            if run.decide(doubtful) is FALSE:
                continue
            tests = self._tests.get(failure.at, ())
            if any(self.reads_input(test) for test in tests):
                if run.effort.prove(negate(doubtful), run.assumed)[0]:
                    continue
                why = unknowns.reason(max(names, key=unknowns.order))
                reason = f"cannot tell whether the code {failure.reason} for an allowed input: {why.reason}"
                run.warnings.append(Unread(failure.at, reason, why.given, why.hint))
                warned.add(failure.at)
            run.assume(failure.at, f"no unread test leads to where the code {failure.reason}")

    def reads_input(self, expr: Expr) -> bool:
        return any(node.op is Op.INPUT or node in self.varying for node in breadth_first(expr))
