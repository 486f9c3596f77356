"""Run the checker, in this process, on a copy of the worked designs with one edit."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks.worked.edits import FILES, ROOT, Edit, original
from checker.checks.code.run import check_code
from checker.checks.documents.run import check_documents
from checker.checks.run import check_design, load_model
from checker.design.context import RunContext
from checker.design.declarations import Design
from checker.design.findings import Report
from checker.readers.rule_file.load import load_design


class Workbench:
    def __init__(self, folder: Path) -> None:
        self._root = folder / "project"
        for part in ("rules", "specs", "models"):
            shutil.copytree(ROOT / part, self._root / part)
        self._designs = {path: load_design(path, RunContext(self._root)) for path in set(FILES.values())}

    def check(self, edit: Edit) -> Report:
        """Every check that reaches the edited file, with the rules and the search for jumps."""
        return self._run(check_design, edit)

    def compare(self, edit: Edit) -> Report:
        """Only the edited file against the formulas, which takes far less time."""
        return self._run(_compare, edit)

    def _run(self, checks: Callable[[Design, RunContext], Report], edit: Edit) -> Report:
        design = self._designs[FILES[edit.path]]
        design = replace(
            design,
            code=tuple(entry for entry in design.code if entry.file == edit.checked_file),
            documents=tuple(entry for entry in design.documents if entry.path == edit.path),
        )
        file = self._root / edit.path
        file.write_text(edit.text, encoding="utf-8")
        try:
            return checks(design, RunContext(self._root))
        finally:
            file.write_text(original(edit.path), encoding="utf-8")


def _compare(design: Design, context: RunContext) -> Report:
    model, report = load_model(design, context), Report()
    check_code(model, report)
    check_documents(model, context, report)
    return report
