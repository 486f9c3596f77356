"""What a report depends on, beside the findings."""

from pathlib import Path
from typing import NamedTuple


class Setting(NamedTuple):
    root: Path = Path()
    strict: bool = False
    colour: bool = False
