"""The options and facts of a run that a report needs beside its findings."""

from pathlib import Path
from typing import NamedTuple

from checker.design.git import repository_top


class Setting(NamedTuple):
    """`notices` are sentences about the run, such as what a baseline left out.

    `if_empty` replaces the usual sentence about a run that compared nothing.
    """

    root: Path = Path()
    strict: bool = False
    colour: bool = False
    notices: tuple[str, ...] = ()
    verbose: bool = False
    if_empty: str = ""

    def folder_in_repository(self) -> Path:
        """The project's place in its git repository, from which GitHub reads every path."""
        root = self.root.resolve()
        return root.relative_to(repository_top(root) or root)
