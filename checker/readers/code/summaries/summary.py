"""The summary of one function: its inputs, outputs, failures and assumptions.

def spare(cfg, tokens):                 inputs    tokens, cfg.hidden, sdk.free_bytes()
    used = tokens * cfg.hidden          outputs   result = free_bytes - tokens * hidden
    assert used < 2**40                 failures  where tokens * hidden >= 2^40
    return sdk.free_bytes() - used
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from checker.design.claims import Claim, Failure, Reading, Unread
from checker.design.findings import Assumption
from checker.design.model import Model
from checker.readers.code.frontend import FunctionRef
from checker.readers.code.summaries.harness import NO_FILE, Harness
from checker.readers.code.summaries.ranges import InputShape
from checker.terms.domain import Domain


class InputOrigin(Enum):
    ARGUMENT = auto()  # passed by the call: `n`, a dataclass's `shape.rows`, or `limit is None`
    STORAGE = auto()  # read from an attribute, key, member or variable, or a test of one
    CALL = auto()  # the result of a call that is not read


@dataclass(frozen=True)
class SummaryInput:
    """`name` is the input's name in expressions, such as `hidden`, and `path` the code's, such as `cfg.hidden`."""

    name: str
    path: str
    origin: InputOrigin
    shape: InputShape
    domain: Domain


@dataclass(frozen=True)
class Output:
    """`path` says where the value leaves the function, such as `result['query']`, `self.pages` or `out.tail`."""

    name: str
    path: str
    claim: Claim


@dataclass(frozen=True)
class Summary:
    """`inputs` and `outputs` go by name. `reading` has the same outputs in the form that the checks take.

    `left_out` says in words why each other output, by its path, is not here. Those that could not be read are also in
    `unread`. `remarks` say what the call fixes, and `harness` is that call. A summary of formulas that are read on
    their own has several `entries`, among which the harness's outputs are shared out.
    """

    function: FunctionRef
    inputs: Mapping[str, SummaryInput]
    outputs: Mapping[str, Output]
    left_out: Mapping[str, str]
    unread: Mapping[str, Unread]
    remarks: tuple[str, ...]
    harness: Harness
    reading: Reading
    entries: tuple[Harness, ...] = ()

    @property
    def failures(self) -> tuple[Failure, ...]:
        return self.reading.failures

    @property
    def assumes(self) -> tuple[Assumption, ...]:
        """What the reading took for granted about the code, other than that each input stands for its path."""
        return tuple(it for it in self.reading.assumes if it.at.path != NO_FILE)

    @cached_property
    def model(self) -> Model:
        """A model in which the code defines each output, as a rule file with no formulas would give."""
        model = Model(self.harness.design())
        model.add_reading(self.reading)
        return model
