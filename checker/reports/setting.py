"""What a report depends on, beside the findings."""

from pathlib import Path
from typing import NamedTuple


class Setting(NamedTuple):
    """`notices` are sentences about the run, such as what a baseline left out."""

    root: Path = Path()
    strict: bool = False
    colour: bool = False
    notices: tuple[str, ...] = ()
    verbose: bool = False

    def folder_in_repository(self) -> Path:
        """The project's place in its git repository, from which GitHub reads every path."""
        root = self.root.resolve()
        top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
        return root.relative_to(top)
