"""A change to one file of a worked design, and what an independent judge makes of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Protocol

ROOT = Path(__file__).parents[2]

Point = dict[str, Fraction]

# Each file, and the rule file through which its edits are judged.
FILES = {
    "models/asw.py": "rules/asw.yaml",
    "models/tridiagonal.cpp": "rules/tridiagonal.yaml",
    "models/topk/host.cpp": "rules/topk.yaml",
    "models/topk/kernel.cpp": "rules/topk.yaml",
    "models/int_math.h": "rules/topk.yaml",
    "specs/asw.md": "rules/asw.yaml",
    "specs/tridiagonal.md": "rules/tridiagonal.yaml",
    "specs/topk.md": "rules/topk.yaml",
}
HEADER, _HEADER_USER = "models/int_math.h", "models/topk/host.cpp"
LANGUAGES = {".py": "Python", ".cpp": "C++", ".h": "C++", ".md": "Markdown"}


def original(path: str) -> str:
    return (ROOT / path).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Edit:
    """`text` is the whole file after the change, which starts on `line`."""

    path: str
    kind: str
    line: int
    text: str

    @classmethod
    def none(cls, path: str) -> "Edit":
        return cls(path, "unchanged", 1, original(path))

    @property
    def language(self) -> str:
        return LANGUAGES[Path(self.path).suffix]

    @property
    def checked_file(self) -> str:
        """The file that the rule file names, and through which the edit is seen."""
        return _HEADER_USER if self.path == HEADER else self.path

    @property
    def lines(self) -> list[int]:
        """Where a finding belongs: on the changed line or, if that defines a macro, on a use of it."""
        lines = self.text.splitlines()
        macro = re.match(r"#define (\w+)", lines[self.line - 1])
        return [number for number, line in enumerate(lines, 1) if macro[1] in line] if macro else [self.line]

    def __str__(self) -> str:
        return f"{self.path}:{self.line} ({self.kind}) {self.text.splitlines()[self.line - 1].strip()}"


class Judgement(NamedTuple):
    """`differing` names the values seen to change. `excused` marks a difference that a document is allowed."""

    differing: frozenset[str] = frozenset()
    excused: bool = False


NO_RETURN = Judgement(frozenset({"the call"}))


class Judge(Protocol):
    def prepare(self, edits: Sequence[Edit]) -> list[Edit]:
        """The edits that leave a well-formed file. Only these can be judged."""

    def judge(self, edit: Edit, points: Sequence[Point]) -> Judgement: ...
