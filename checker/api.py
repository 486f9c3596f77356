"""The Python API. What `checker` exports is stable; every other module may change."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack

from checker.design.errors import SpecproofError
from checker.design.findings import Check, Finding, Report
from checker.design.results import Extremum, Proof
from checker.project.check import check_project
from checker.project.folder import find_project
from checker.project.load import load_rules, open_project

if TYPE_CHECKING:
    import networkx
    import sympy

    from checker.derive.subject import Subject

__all__ = ["Check", "Extremum", "Finding", "Project", "Proof", "Report", "SpecproofError", "load", "verify"]

_Path: TypeAlias = str | os.PathLike[str]
_Paths: TypeAlias = _Path | Sequence[_Path]
_Values: TypeAlias = Mapping[str, int | float | Fraction | str]
_Name: TypeAlias = "str | sympy.Symbol"
_Where: TypeAlias = "str | sympy.Basic | None"


class _Options(TypedDict, total=False):
    """As for `derive`. `over` is `--over`: each range is its text, a `range` or a list."""

    values: _Values | None
    source: str | None
    output: str | None
    over: Mapping[str, str | Sequence[int | float | Fraction]] | None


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
        self, name: str, *, values: _Values | None = None, source: str | None = None, output: str | None = None
    ) -> sympy.Basic:
        """The name's bare number, over a plain `Symbol` for each input. The name may be `FILE::FUNCTION`.

        `values` is `--set`, `source` is `--from`, and `output` is `--value`.
        """
        from checker.derive.runnable import sympy_expression

        with self._subject(name, values, source, output) as subject:
            return sympy_expression(subject)

    def growth(self, name: str, along: _Name, **options: Unpack[_Options]) -> sympy.Basic:
        """The leading term of the name as an input grows. It raises if exact values do not confirm the term."""
        from checker.derive.questions.export import leading_term
        from checker.derive.questions.growth import growth
        from checker.derive.runnable import sympy_expression

        with self._subject(name, varied=[along], **options) as subject:
            found = growth(subject, str(along))
            if not all(case.confirmed for case in found.cases):
                raise SpecproofError(f"the leading term of {name} is not confirmed; `derive --growth` shows it")
            return sympy_expression(subject, leading_term(subject, found))

    def sensitivity(self, name: str, **options: Unpack[_Options]) -> dict[str, sympy.Basic]:
        """For each input and constant, the strongest first, the percentage by which the name moves for 1% of it."""
        from checker.derive.questions.export import elasticities
        from checker.derive.questions.sensitivity import sensitivity
        from checker.derive.runnable import sympy_expression

        with self._subject(name, **options) as subject:
            return {it: sympy_expression(subject, each) for it, each in elasticities(sensitivity(subject)).items()}

    def minimize(self, name: str, *unknowns: _Name, where: _Where = None, **options: Unpack[_Options]) -> Extremum:
        """The values of these inputs at which the name is least. `where` is a SymPy relation, or text for `--where`."""
        return self._optimize(name, unknowns, where, options, maximizes=False)

    def maximize(self, name: str, *unknowns: _Name, where: _Where = None, **options: Unpack[_Options]) -> Extremum:
        """As `minimize`, for the greatest value."""
        return self._optimize(name, unknowns, where, options, maximizes=True)

    def plot(self, name: str, along: _Name, **options: Unpack[_Options]) -> str:
        """The name along an input, as the text of an SVG picture."""
        from checker.derive.derivation import derive
        from checker.derive.questions.plot import curve
        from checker.reports.derivation.svg import picture

        with self._subject(name, varied=[along], **options) as subject:
            derivation = derive(subject)
            return picture(derivation, curve(subject, str(along), derivation.regimes))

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

    def _optimize(
        self, name: str, unknowns: Sequence[_Name], where: _Where, options: _Options, *, maximizes: bool
    ) -> Extremum:
        from checker.derive.proving import relation_in
        from checker.derive.questions.export import extremum
        from checker.derive.questions.optimum import optimum
        from checker.derive.solve import condition_in

        if not unknowns:
            raise SpecproofError(f"name the inputs to vary, as in minimize({name!r}, 'tile')")
        with self._subject(name, varied=unknowns, **options) as subject:
            limit = condition_in(subject, where) if isinstance(where, str) else relation_in(subject, where)
            return extremum(subject, optimum(subject, list(map(str, unknowns)), limit, maximizes=maximizes))

    @contextmanager
    def _subject(
        self,
        name: str,
        values: _Values | None = None,
        source: str | None = None,
        output: str | None = None,
        over: Mapping[str, str | Sequence[int | float | Fraction]] | None = None,
        varied: Sequence[_Name] = (),
    ) -> Iterator[Subject]:
        from checker.derive.function import function_subject
        from checker.derive.subject import Request, find_subject

        settings = {str(it): str(value) for it, value in (values or {}).items()}
        ranges = {str(it): _range_text(each) for it, each in (over or {}).items()}
        request = Request(name, settings, source, None, list(map(str, varied)), ranges, output)
        with open_project(self.root, self.allow_paths) as context:
            if "::" in name:
                yield function_subject(request, context)
            else:
                yield find_subject(request, load_rules(context, self.rules), context)


def _range_text(values: str | Sequence[int | float | Fraction]) -> str:
    if isinstance(values, range) and values:
        first, last = sorted((values[0], values[-1]))
        return f"{first}..{last} step {abs(values.step)}"
    return values if isinstance(values, str) else ",".join(map(str, [*values, *values[:1]]))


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
