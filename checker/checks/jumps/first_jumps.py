"""Find, for each branch, the first quantity that it makes jump by more than 10%.

    rate = 100 if size <= cache else 10
    time = size / rate

Both quantities jump at `size <= cache`, but only `rate` is reported. The search walks the values in the order in which
they are computed, and carries along the branches that are still "live". A branch is dropped once it is reported or
shown to make no jump. One that makes only a small jump stays live, since a later quantity may magnify it.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction

from checker.checks.evidence import undecided
from checker.checks.jumps.exemptions import Exemption, and_what_they_feed, deciding, exemptions
from checker.design.declarations import RuleKind, Tolerance
from checker.design.findings import Finding, Severity
from checker.design.model import Valuation
from checker.discontinuities.branches import Branch, branches_in_loop
from checker.discontinuities.conversions import is_number
from checker.discontinuities.crossings import Crossing, Crossings
from checker.discontinuities.rounding import is_kink
from checker.discontinuities.search import Jump, JumpSearch, Region, Threshold, jumps
from checker.prover.portfolio import surely
from checker.prover.search import Effort
from checker.prover.verdict import Verdict
from checker.terms.branches import unrolled_iterations
from checker.terms.budgets import budget
from checker.terms.conditions import met_at
from checker.terms.expr import Expr, Op, all_of, any_of, apply, negate
from checker.terms.location import Location
from checker.terms.loop import LoopForm, loops_in
from checker.terms.printing.text import show
from checker.terms.walk import operands, postorder, rewrite, unwrapped, written_inputs

WORTH_A_WARNING = Threshold(Tolerance(Fraction(1, 10), relative=True, text="10%"), plain=True, effort=Effort.HUNT)
MAX_FOLLOWED = 16  # numbers that a small jump is followed through; after those, only the ones that nothing reads
MAX_SEARCHED_NODES = 150_000  # for each kind of pass, with a number's nodes counted once for each branch
MAX_LOOP_WORK = 40_000  # for one number: its nodes, times the iterations of its unrolled loops
MAX_UNDECIDED_WORK = 10_000  # for one number: its nodes, times the questions that stay undecided

_LONG_LOOP = "it rests on too many iterations of a loop"
_RULES_ABOUT_JUMPS = (RuleKind.JUMPS_AT, RuleKind.CONTINUOUS_IN, RuleKind.SMOOTH_IN)


class _Pass(Enum):
    """A branch is first tried on the number that it chooses. Following a small jump further matters less."""

    FIRST = ("whether their own branches make", Severity.WARNING)
    FOLLOWING = ("whether a small jump further up makes", Severity.NOTE)


@dataclass(frozen=True)
class FirstJump:
    """The first number that a branch makes jump, and the inputs along which it does. The culprit leads `branches`."""

    name: str
    scope: Valuation
    value: Expr
    jump: Jump
    branches: list[Branch]
    inputs: list[str]


class FirstJumps:
    """Collects the jumps in `found`. `unchecked` has a finding for each undecided branch, and each limit reached."""

    def __init__(self, crossings: Crossings) -> None:
        self.found: list[FirstJump] = []
        self.unchecked: dict[Branch | _Pass | str, Finding] = {}
        self._model = crossings.model
        self._crossings = crossings
        self._lines: dict[Location | None, set[Hashable]] = {}
        self._looks: Counter[Branch] = Counter()
        self._live: dict[Expr, dict[Branch, None]] = {}
        self._entry_whens = {entry.when.at for entry in self._model.design.code if entry.when}
        self._work: Counter[_Pass] = Counter()
        self._undecided: Counter[Expr] = Counter()
        self._cut_short: set[_Pass] = set()
        self._loops: set[LoopForm] = set()
        self._exemptions: list[Exemption] = []
        self._reported: list[Exemption] = []

    def search(self, scope: Valuation, names: list[str]) -> None:
        """Search these quantities, with their values from the formulas or from one reading of code."""
        values = {name: value for name in names if (value := scope.value(name)) and is_number(value)}
        numbers: dict[Expr, list[str]] = {}
        for name, value in values.items():
            self._crossings.branches.scan(value)
            numbers.setdefault(unwrapped(value), []).append(name)
        self._exemptions = list(exemptions(self._crossings, scope, *_RULES_ABOUT_JUMPS))
        for node in postorder(*values.values(), children=lambda node: () if node in self._live else operands(node)):
            if node in self._live:
                continue
            live = self._live[node] = self._carried_to(node)
            for name in numbers.get(node, []):
                live = self._live[node] = self._examine(scope, name, values[name], live)

    def _carried_to(self, node: Expr) -> dict[Branch, None]:
        """The branches that may make this node jump. Nodes share one table while nothing is added."""
        own = [branch for branch in self._crossings.branches.choosing(node) if self._is_sought(branch)]
        tables = [self._live[arg] for arg in operands(node) if self._live[arg]]
        if own and not (node.op is Op.ITE and is_kink(node)):
            tables.insert(0, dict.fromkeys(own))
        if tables and all(table is tables[0] for table in tables):
            return tables[0]
        return {branch: None for table in tables for branch in table}

    def _is_sought(self, branch: Branch) -> bool:
        """Whether to search this branch. An included file is checked by itself, and an entry's `when` declares its
        boundary.
        """
        at = branch.at
        if at in self._entry_whens or not self._crossings.across(branch.test):
            return False
        return at is None or self._model.design.owns(at) or at.path not in self._model.rule_files

    def _examine(self, scope: Valuation, name: str, value: Expr, live: dict[Branch, None]) -> dict[Branch, None]:
        """Report the branches that make this number jump, and give those that may yet make another."""
        loops = {it for it in loops_in(value) if any(branches_in_loop(it, along) for along in written_inputs(it))}
        if forms := set(map(LoopForm.of, loops)):
            if not forms <= self._loops:
                self._note_skipped(name, value, _LONG_LOOP)
            self._loops |= forms
            return {}
        if not live:
            return live
        if self._loops_too_long(name, value):
            return {}
        due = self._due(name, value, live)
        choosing = deciding(self._crossings, value) if due else []
        settled = set()
        for branch in due:
            self._looks[branch] += 1
            if self._is_reported(branch) or self._settles(scope, name, value, branch, choosing):
                settled.add(branch)
        if _Pass.FOLLOWING in self._cut_short:
            return {}
        return {branch: None for branch in live if branch not in settled} if settled else live

    def _loops_too_long(self, name: str, value: Expr) -> bool:
        """Whether to skip the number, with a note. Each unrolled iteration lengthens all later conditions, so one
        search can take minutes.
        """
        iterations = 0 if _Pass.FIRST in self._cut_short else unrolled_iterations(value)
        if not iterations or iterations * _size(value) <= MAX_LOOP_WORK:
            return False
        self._note_skipped(name, value, _LONG_LOOP)
        return True

    def _note_skipped(self, name: str, value: Expr, cause: str) -> None:
        note = undecided(name, self._line_of(name, value), f"whether `{name}` jumps", Severity.NOTE)
        self.unchecked[name] = replace(note, cause=cause, hint="Narrow the inputs.")

    def _due(self, name: str, value: Expr, live: dict[Branch, None]) -> list[Branch]:
        """The branches to try on this number, within the limits that keep a long chain linear."""
        is_last = not any(isinstance(user, str) for user in self._model.graph.digraph.successors(name))
        due, size = [], 0
        for branch in live:
            kind = _Pass.FOLLOWING if self._looks[branch] else _Pass.FIRST
            if kind in self._cut_short or (self._looks[branch] >= MAX_FOLLOWED and not is_last):
                continue
            size = size or _size(value)
            self._work[kind] += size
            if self._work[kind] <= MAX_SEARCHED_NODES:
                due.append(branch)
            else:
                self._cut_short.add(kind)
                self.unchecked[kind] = self._gave_up(name, value, kind)
        return due

    def _settles(self, scope: Valuation, name: str, value: Expr, branch: Branch, choosing: list[Branch]) -> bool:
        """Whether the branch is done with: it is reported here, or makes no jump of any size."""

        def region(crossing: Crossing) -> Expr:
            covered = (each.covers(crossing, [name], choosing) for each in (*self._exemptions, *self._reported))
            return all_of(crossing.at_both(self._model.allowed), negate(any_of(*covered)))

        inputs = self._open_inputs(value, branch, region)
        patience = budget(MAX_UNDECIDED_WORK) / _size(value) - self._undecided[value] if inputs else 0
        search = JumpSearch(self._crossings, value, region, WORTH_A_WARNING, patience)
        found = {along: search.along(along, [branch]) for along in inputs}
        self._undecided[value] += search.undecided
        seen = {along: each.jump for along, each in found.items() if each.jump}
        if not seen:
            if search.gave_up:
                self._note_skipped(name, value, "it rests on too many branches")
            elif any(each.outcome.verdict is Verdict.UNKNOWN for each in found.values()):
                what = f"whether `{name}` jumps where `{show(branch.test)}` flips"
                self.unchecked.setdefault(branch, undecided(name, branch.at or self._line_of(name, value), what))
            # What is too hard here is harder still in the numbers that this one feeds.
            return not inputs or not all(each.outcome.proved for each in found.values())
        jump = next(iter(seen.values()))
        flipping = [each for each in jump.branches if each in choosing]
        culprit = next((each for each in (branch, *flipping) if self._matters(value, jump, each)), branch)
        self._report(FirstJump(name, scope, value, jump, self._blamed(jump, culprit), list(seen)), culprit)
        return culprit is branch or self._settles(scope, name, value, branch, choosing)

    def _open_inputs(self, value: Expr, branch: Branch, region: Region) -> list[str]:
        """The inputs along which a quick look cannot rule out a jump of some size."""
        names: dict[str, None] = {}
        for crossing in self._crossings.across(branch.test):
            given = all_of(crossing.inside, region(crossing))
            ways = (way for way in crossing.ways(branch) if not surely(negate(way), given))
            if any(not surely(negate(all_of(way, jumps(value, crossing))), given) for way in ways):
                names[crossing.name] = None
        return list(names)

    def _matters(self, value: Expr, jump: Jump, branch: Branch) -> bool:
        """Whether the value at the jump would change with this branch alone."""
        if self._is_reported(branch):
            return False
        inverted = rewrite(value, lambda node: negate(node) if node is branch.test else None)
        differs = apply(Op.NE, value, inverted)
        return any(met_at(differs, point) for point in (jump.point, jump.next_point))

    def _blamed(self, jump: Jump, culprit: Branch) -> list[Branch]:
        """The branches that flip, with those that the culprit merely repeats first, as when it tests a label that they
        chose.
        """
        behind = set(self._crossings.branches.of(culprit.test))
        return sorted(jump.branches, key=lambda branch: branch not in behind)

    def _report(self, first: FirstJump, culprit: Branch) -> None:
        self.found.append(first)
        self._lines.setdefault(culprit.at, set()).add(self._spelling(culprit))
        fed = and_what_they_feed(self._model, first.name)
        # The other end of `a < x <= b` is left to the case beyond it.
        jump, test = first.jump, culprit.test.args[0] if culprit.test.op is Op.BRANCH else culprit.test
        ends = test.args if test.op is Op.AND else ()
        boundary = next((end for end in ends if met_at(jump.crossing.changes(end), jump.pair)), test)
        self._reported.append(Exemption(frozenset({culprit}), fed, boundary))

    def _is_reported(self, branch: Branch) -> bool:
        """Whether this test in the source is reported already. Code that runs twice makes two branches of one line."""
        return branch.at in self._lines and self._spelling(branch) in self._lines[branch.at]

    def _spelling(self, branch: Branch) -> Hashable:
        """What tells the branches on one line apart. In code, the values that reach the line do not."""
        if branch.at is None or branch.at.path in self._model.rule_files:
            return show(branch.test)
        nodes = postorder(branch.test, children=lambda node: operands(node) if node.at == branch.at else ())
        return tuple((node.op, node.data) for node in nodes if node.at == branch.at)

    def _line_of(self, name: str, value: Expr) -> Location:
        return value.at or self._model.design.names[name].defined_at

    def _gave_up(self, name: str, value: Expr, kind: _Pass) -> Finding:
        what, severity = kind.value
        note = undecided(name, self._line_of(name, value), f"{what} `{name}` or a later quantity jump", severity)
        return replace(note, cause="they rest on too many branches", hint="Split the design into several rule files.")


def _size(value: Expr) -> int:
    return sum(1 for _ in postorder(value, children=operands))
