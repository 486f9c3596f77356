"""Run the top level of a module, and put off each statement that takes long, such as one that builds a table.

A statement gets a small allowance of steps. If it overspends that, it is undone and skimmed: each of its loops runs
once on unread items, so only what it writes becomes unread. If even that takes long, its text decides. It is run in
full, with a budget of its own, only once `demand.py` has found that the call depends on it.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from checker.design.claims import Unread
from checker.readers.code.executor import PathEnded, TooMuchWork
from checker.readers.code.python.demand import Demand
from checker.readers.code.python.escapes import skip
from checker.readers.code.python.machine import UNLIMITED, Machine, Overspent
from checker.readers.code.python.syntax import bound_names, own_nodes
from checker.readers.code.python.unrun_code import UnrunCode, statement_footprint
from checker.readers.code.spending import Spending
from checker.readers.code.values import Opaque
from checker.terms.location import Location

ALLOWANCE = 400

_IMPORTS = (ast.Import, ast.ImportFrom)


class TopLevel:
    """`steps` counts all that the modules have spent, none of which is charged to the entry."""

    def __init__(self, py: Machine, demand: Demand, unrun: UnrunCode) -> None:
        self._py, self._demand, self._unrun = py, demand, unrun
        self.steps: float = 0

    def run(self, body: Sequence[ast.stmt]) -> None:
        py, run = self._py, self._py.run
        before = run.steps, run.spending, py.allowance, py.skimming
        self._demand.depth += 1
        try:
            for statement in body:
                if self._unrun.is_pending and not isinstance(statement, _IMPORTS):
                    self._unrun.havoc()
                run.steps, run.spending, py.allowance, py.skimming = 0, Spending(), UNLIMITED, None
                with py.inside(py.frame, statement):
                    self._statement(statement)
                self.steps += run.steps
            self._unrun.havoc()
        finally:
            self._demand.depth -= 1
            run.steps, run.spending, py.allowance, py.skimming = before

    def _statement(self, node: ast.stmt) -> None:
        py, needs = self._py, self._demand.needs
        execute, at = partial(py.execute, [node]), Location(py.frame.module.path, node.lineno)
        if isinstance(node, _IMPORTS):
            return execute()
        if at not in needs:
            py.allowance = ALLOWANCE
            if at not in needs.slow and self._attempt(execute):
                return None
            needs.slow.add(at)
            if self._put_off(node, self._demand.put_off(at, f"the statement at {at} is not read", lambda: [at])):
                return None
            py.allowance, py.skimming = UNLIMITED, None
        if not self._attempt(execute) and not self._skim(node, why := py.run.exhaustion(at)):
            py.run.steps, py.allowance = 0, UNLIMITED
            skip(py, node, why)
        return None

    def _skim(self, node: ast.stmt, why: Unread) -> bool:
        py = self._py
        # A loop on unread items runs its body a few times, until it is known what that writes.
        has_loop = any(isinstance(it, (ast.For, ast.comprehension)) for it in ast.walk(node))
        py.skimming, py.allowance = why, ALLOWANCE * (10 if has_loop else 1)
        return self._attempt(partial(py.execute, [node]))

    def _put_off(self, node: ast.stmt, why: Unread) -> bool:
        py = self._py
        if self._skim(node, why):
            return True
        footprint = statement_footprint(node, py.frame.module)
        if footprint.reflects or any(isinstance(it, _IMPORTS) for it in own_nodes([node])):
            return False
        for name in bound_names([node]):
            py.run.write(py.frame.module, name, Opaque(why, (py.run.read(py.frame.module, name),), havocked=True))
        self._unrun.add(why.at, why.at.path, footprint)
        py.may_raise(why)
        return True

    def _attempt(self, action: Callable[[], None]) -> bool:
        """Keep what the action does, unless it takes too long."""
        run = self._py.run
        self.steps, run.steps = self.steps + run.steps, 0
        with suppress(Overspent, TooMuchWork), run.trial() as trial:
            ends = run.follow(run.state, action)
            trial.kept = True
            if not ends:
                raise PathEnded
        return trial.kept
