"""The Python API. What `checker` exports is stable; every other module may change."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from checker.design.errors import SpecproofError
from checker.design.findings import Check, Finding, Report
from checker.design.proof import Proof
from checker.project.check import check_project
from checker.project.folder import find_project
from checker.project.load import load_rules, open_project

if TYPE_CHECKING:
    import networkx
    import sympy

__all__ = ["Check", "Finding", "Project", "Proof", "Report", "SpecproofError", "load", "verify"]

_Path: TypeAlias = str | os.PathLike[str]
_Paths: TypeAlias = _Path | Sequence[_Path]


@dataclass(frozen=True)
class Project:
    """A project's folder and rule files. Each method reads the files as they are when it is called."""

    root: Path
    rules: tuple[str, ...] = ()
    allow_paths: tuple[Path, ...] = ()
    effort: int = 1

    def check(self, *, cache: bool = True) -> Report:
        """What `specproof check` finds."""
        with open_project(self.root, self.allow_paths, self.effort) as context:
            return check_project(context, self.rules, cache=cache)

    def derive(
        self,
        name: str,
        *,
        values: Mapping[str, int | float | Fraction | str] | None = None,
        source: str | None = None,
    ) -> sympy.Basic:
        """The name's bare number, over a plain `Symbol` for each input. `values` is `--set`; `source`, `--from`."""
        from checker.derive.runnable import sympy_expression
        from checker.derive.subject import Request, find_subject

        request = Request(name, {it: str(value) for it, value in (values or {}).items()}, source)
        with open_project(self.root, self.allow_paths, self.effort) as context:
            return sympy_expression(find_subject(request, load_rules(context, self.rules), context))

    def prove(self, constraint: sympy.Basic, *, when: sympy.Basic | None = None, source: str | None = None) -> Proof:
        """Whether a SymPy relation between the bare numbers of names holds for every allowed input that meets `when`.

        It is asked of the formulas, or of what the code in the file `source` computes.
        """
        from checker.derive.proving import prove_relation

        with open_project(self.root, self.allow_paths) as context:
            return prove_relation(constraint, when, source, load_rules(context, self.rules), context)

    def graph(self, design: str | None = None, *, cache: bool = True) -> networkx.DiGraph[str]:
        """One rule file's names and rules, with an edge from each name to all that reads it."""
        import networkx

        from checker.derive.runnable import sympy_constraints
        from checker.derive.subject import model_for
        from checker.reports.graph.json import attributes, key
        from checker.reports.graph.view import only_view

        view = only_view(self.check(cache=cache), design)
        graph: networkx.DiGraph[str] = networkx.DiGraph(design=view.design)
        graph.add_nodes_from((key(row), attributes(row)) for row in view.rows)
        graph.add_edges_from((key(view.rows[start]), key(view.rows[end])) for start, end in view.edges())
        with open_project(self.root, self.allow_paths, self.effort) as context:
            declarations = next(it for it in load_rules(context, self.rules) if it.path == view.design)
            constraints = sympy_constraints(model_for(declarations, None, context))
        for row in view.rows:
            graph.nodes[key(row)]["constraint"] = constraints.get((row.node.role, row.node.name))
        return graph


def load(
    directory: _Path | None = None, *, rules: str | Sequence[str] = (), allow_paths: _Paths = (), effort: int = 1
) -> Project:
    """Raises `SpecproofError` if the rule files are invalid. The arguments are `DIR` and the flags of their names."""
    project = _project(directory, rules, allow_paths, effort)
    with open_project(project.root, project.allow_paths, project.effort) as context:
        load_rules(context, project.rules)
    return project


def verify(
    directory: _Path | None = None,
    *,
    rules: str | Sequence[str] = (),
    strict: bool = False,
    allow_paths: _Paths = (),
    effort: int = 1,
) -> None:
    """For a test suite: raises `AssertionError`, with the text report, where `specproof check` would exit with 1."""
    __tracebackhide__ = True
    from checker.reports.setting import Setting
    from checker.reports.text import render

    project = _project(directory, rules, allow_paths, effort)
    report = project.check()
    if not (report.checks or report.findings or report.outlines):
        raise SpecproofError(f"there is nothing to check in {project.root}; is that the project's folder?")
    if not report.passes(strict=strict):
        raise AssertionError("\n" + render(report, Setting(project.root, strict)))


def _project(directory: _Path | None, rules: str | Sequence[str], allow_paths: _Paths, effort: int) -> Project:
    globs = (rules,) if isinstance(rules, str) else tuple(rules)
    allowed = (allow_paths,) if isinstance(allow_paths, str | os.PathLike) else allow_paths
    root = find_project(globs).resolve() if directory is None else Path(directory).absolute()
    return Project(root, globs, tuple(Path(path).expanduser().absolute() for path in allowed), effort)
