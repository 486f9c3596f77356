"""Resolves a request to its subject: one name's value in one design, from its formulas or from one file's code."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.checks.run import load_model
from checker.derive.settings import parse_ranges, parse_settings, spelled, unknown_name
from checker.design.claims import Claim, Reading
from checker.design.context import RunContext
from checker.design.declarations import Design, Name, Role
from checker.design.errors import SpecproofError
from checker.design.graph import DependencyGraph
from checker.design.model import Model, Valuation
from checker.prover.portfolio import is_unsat
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, ite, named
from checker.terms.walk import references, substitute


@dataclass(frozen=True)
class Request:
    """`settings` and `ranges` map an input or a constant to its value or range as the user wrote it.

    `unknown` is the input that is solved for or plotted, and `varied` are those that calculus is done on. `output`
    chooses among a function's values.
    """

    name: str
    settings: Mapping[str, str] = field(default_factory=dict)
    source: str | None = None
    unknown: str | None = None
    varied: Sequence[str] = ()
    ranges: Mapping[str, str] = field(default_factory=dict)
    output: str | None = None


@dataclass(frozen=True)
class Subject:
    """`value` is over all the inputs, and `allowed` has the `settings` put in.

    `claims` are the values that are taken from code, each from one entry. `when`, in the rule file's own names,
    is where the entries of the `source` apply. With no rule file, `function` is the one that is read there.

    `ranged_constants` have become inputs. The subject `is_bare` if its formulas may not relate physical values.
    """

    name: str
    model: Model
    scope: Valuation
    value: Expr
    settings: Point
    set_constants: Mapping[str, Name]
    claims: Mapping[str, Claim]
    allowed: Expr
    source: str | None
    when: Expr
    function: str | None = None
    ranged_constants: frozenset[str] = frozenset()
    is_bare: bool = False
    remarks: tuple[str, ...] = ()

    def states(self, node: Expr) -> bool:
        """Whether the node is a declared name's value, and not a variable of the code."""
        is_known = node.op is Op.NAMED and node.data in self.model.design.names
        return is_known and node in (self.scope.value(node.data), self.model.value(node.data))

    def resolve(self, expr: Expr) -> Expr:
        for name in references(expr):
            value_of(name, self.model, self.scope)
        return self.scope.resolve(expr) or expr


def find_subject(question: Request, designs: Sequence[Design], context: RunContext) -> Subject:
    source = question.source and plain_path(question.source)
    design, name = _choose_design(designs, question, source)
    if question.output is not None:
        raise SpecproofError("--value goes with FILE::FUNCTION; with a rule file, name the value itself")
    ranged = parse_ranges(question.ranges, design)
    freed = frozenset(it for it in ranged if design.names[it].role is Role.CONSTANT)
    design = _with_inputs(design, ranged)
    settings, constants = parse_settings(question.settings, design)
    model = model_for(replace(design, names={**design.names, **constants}), source, context)
    return replace(subject_in(model, name, settings, source, question), set_constants=constants, ranged_constants=freed)


def _with_inputs(design: Design, inputs: Mapping[str, Name]) -> Design:
    """A constant that is computed from one of these new inputs becomes a quantity."""
    if not inputs:
        return design
    moving = {it: replace(design.names[it], role=Role.QUANTITY) for it in DependencyGraph(design).affects(*inputs)}
    return replace(design, names={**design.names, **moving, **inputs})


def subject_in(model: Model, name: str, settings: Point, source: str | None, question: Request) -> Subject:
    design = model.design
    readings = readings_of(model, source)
    scope = scope_of_code(model, [name], readings) if source else model
    value = value_of(name, model, scope)
    applies = any_of(*(it.applies for it in readings)) if source else TRUE
    allowed = substitute(all_of(model.allowed, applies), settings)
    if allowed is not TRUE and is_unsat(allowed):
        limits = f"`assume` in {design.path}" + (f" and the `when` of {source}" if applies is not TRUE else "")
        raise SpecproofError(f"no input {'with these --set values ' if settings else ''}meets {limits}")
    taken = [it for reading in readings or model.readings for it in reading.claims.items()]
    givers = Counter(wanted for wanted, _ in taken if source or wanted in model.code_definitions)
    claims = {wanted: claim for wanted, claim in taken if givers[wanted] == 1}
    when = any_of(*(it.entry.applies for it in readings)) if source else TRUE
    # A formula for an input would otherwise be in another unit than its range.
    units = (it.unit for spelling in question.varied if (it := spelled(design, spelling)))
    is_bare = any(unit and unit.scale != 1 for unit in units)
    rounds = any(it.ieee for it in readings)
    remarks = ("The code's floats are taken as exact, although their rounding may change a decision.",) * rounds
    return Subject(
        name, model, scope, value, settings, {}, claims, allowed, source, when, is_bare=is_bare, remarks=remarks
    )


def plain_path(file: str) -> str:
    return posixpath.normpath(file.replace("\\", "/"))


def model_for(design: Design, source: str | None, context: RunContext) -> Model:
    """Code is slow to read, and a formula rests on it only through a quantity that has none."""
    needs_code = source or any(it.formula is None and it.role is not Role.INPUT for it in design.names.values())
    return load_model(design if needs_code else replace(design, code=()), context)


def readings_of(model: Model, source: str | None) -> list[Reading]:
    return [it for it in model.readings if plain_path(it.entry.file) == source]


def _choose_design(designs: Sequence[Design], question: Request, source: str | None) -> tuple[Design, str]:
    """The one design that has the name, and the name's declared spelling."""
    if not designs:
        raise SpecproofError(
            "the project has no rule file; `specproof init` drafts one, and `derive FILE::FUNCTION` needs none"
        )
    spelling = question.name
    exact = [design for design in designs if spelling in design.names]
    found = [(design, it) for design in exact or designs if (it := spelled(design, spelling))]
    if not found:
        raise SpecproofError(unknown_name(spelling, (name for design in designs for name in design.names)))
    if source:
        files = sorted({posixpath.normpath(entry.file) for design, _ in found for entry in design.code})
        found = [it for it in found if any(posixpath.normpath(entry.file) == source for entry in it[0].code)]
        if not found:
            choices = f"choose from {', '.join(files)}" if files else "they list none"
            raise SpecproofError(f"{source} is not under `code` in the rules that declare {spelling}; {choices}")
    others = [*question.settings, *filter(None, [question.unknown]), *question.varied, *question.ranges]
    found = [it for it in found if all(spelled(it[0], other) for other in others)] or found
    found = [(design, name) for design, name in found if design.owns(name.at)] or found
    if len({name.at for _, name in found}) > 1:
        paths = [design.path for design, _ in found]
        raise SpecproofError(f"{spelling} is declared in {' and '.join(paths)}; choose one, as in --rules {paths[0]}")
    return found[0][0], found[0][1].name


def scope_of_code(model: Model, names: Sequence[str], readings: Sequence[Reading]) -> Valuation:
    """Where a file has several entries, each fills in the inputs for which the earlier ones give no value."""
    given = {it for reading in readings for it in reading.entry.gives}
    if given.isdisjoint(it for name in names for it in (name, *model.graph.rests_on(name))):
        file, wanted = readings[0].entry.file, ", ".join(names)
        raise SpecproofError(
            f"{file} gives neither {wanted} nor anything that it rests on, only {', '.join(sorted(given))}"
        )
    values: dict[str, Expr | None] = {}
    for reading in readings:
        for wanted, value in reading.values.items():
            later, earlier = named(wanted, value, reading.claims[wanted].at), values.get(wanted)
            values[wanted] = later if earlier is None else ite(defined(earlier), earlier, later)
    return Valuation(model, {**values, **{it: None for reading in readings for it in reading.unread}})


def value_of(name: str, model: Model, scope: Valuation, aim: str = "derive") -> Expr:
    if (value := scope.value(name)) is not None:
        return value
    culprit = next(it for it in [*model.graph.rests_on(name), name] if scope.value(it) is None)
    which = "it" if culprit == name else f"it rests on {culprit}, which"
    raise SpecproofError(f"cannot {aim} {name}: {which} {_why_no_value(model, culprit)}")


def _why_no_value(model: Model, name: str) -> str:
    if name in model.graph.cyclic:
        return "is part of a cycle; `specproof check` shows it"
    if name in model.design.ill_typed:
        return "has units that disagree; `specproof check` shows where"
    if unread := next((it.unread[name] for it in model.readings if name in it.unread), None):
        mend = f"; add `{unread.given}` under `given`" if unread.given else ""
        return f"cannot be read from the code: {unread.at}: {unread.reason}{mend}"
    return "has no formula, and no code gives it"
