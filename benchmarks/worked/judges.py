"""One judge for the edits of every language."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks.worked.cpp_judge import CppJudge
from benchmarks.worked.document_judge import DocumentJudge
from benchmarks.worked.edits import FILES, Edit, Judge, Judgement
from benchmarks.worked.python_judge import PythonJudge
from benchmarks.worked.rulebook import rulebook


class Judges:
    def __init__(self, folder: Path) -> None:
        self._judges: dict[str, Judge] = {"Python": PythonJudge(), "C++": CppJudge(folder), "Markdown": DocumentJudge()}

    def prepare(self, edits: Sequence[Edit]) -> list[Edit]:
        """The edits that leave a well-formed file, in their order."""
        kept: set[Edit] = set()
        for language, judge in self._judges.items():
            kept.update(judge.prepare([edit for edit in edits if edit.language == language]))
        return [edit for edit in edits if edit in kept]

    def judge(self, edit: Edit, witnesses: Sequence[Mapping[str, Any]] = ()) -> Judgement:
        """Witnesses are only further points to try: a difference counts if the judge sees it there itself."""
        book = rulebook(FILES[edit.path])
        suggested = [point for witness in witnesses for point in book.around(witness, 10)]
        return self._judges[edit.language].judge(edit, [*book.points, *suggested])
