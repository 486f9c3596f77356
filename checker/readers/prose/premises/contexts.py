"""Carry conditions, settings and the branches before an "otherwise" from one passage to the next."""

from dataclasses import dataclass, field

from checker.readers.prose.layout.passages import Passage
from checker.readers.prose.premises.conditions import Conditional
from checker.readers.prose.statement import Operand

History = list[tuple[int, Conditional]]  # each branch with the group of its block


@dataclass
class PassageContext:
    """What a passage starts from, and then what it hands on.

    `held` lasts throughout, and `branches` to the end of the sentence. `near` are the inputs that the sentence sets.
    """

    history: History
    group: int
    held: tuple[Conditional, ...] = ()
    branches: list[Conditional] = field(default_factory=list)
    settings: dict[str, Operand] = field(default_factory=dict)
    near: frozenset[str] = frozenset()
    displays_condition: bool = False
    outer: History = field(default_factory=list)  # that of its lead, if it is nested under a condition

    def rivals(self) -> list[Conditional]:
        """What an "otherwise" follows: the branches of its own paragraph, list or table, if there are any."""
        own = [branch for group, branch in self.history if group == self.group]
        return own or [branch for _, branch in self.history]


class Contexts:
    """The contexts of one section's passages. Call `start` for each in order, once the earlier ones are read."""

    def __init__(self) -> None:
        self._contexts: dict[Passage | None, PassageContext] = {}
        self._history: History = []
        self._nested: dict[Passage | None, History] = {}

    def start(self, passage: Passage) -> PassageContext:
        lead = self._contexts.get(passage.lead)
        if lead is None:
            context = PassageContext(self._history, passage.block.group)
        elif passage.continues:
            context = PassageContext(lead.history, lead.group, lead.held, list(lead.branches), near=lead.near)
        else:
            # With no condition to nest them under, a lead's items are siblings of what came before it.
            history = self._nested.setdefault(passage.lead, []) if lead.branches else lead.history
            context = PassageContext(history, passage.block.group, (*lead.held, *lead.branches), near=lead.near)
            context.outer = lead.history if lead.branches else lead.outer
        if earlier := self._contexts.get(passage.earlier or passage.lead):
            context.settings = earlier.settings
        context.displays_condition = passage.displays_condition
        self._contexts[passage] = context
        return context
