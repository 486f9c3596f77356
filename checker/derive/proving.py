"""Decides a SymPy relation over a design's names, for `project.prove`. SymPy only carries the question."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy

from checker.derive.settings import declared, spelled, unknown_name
from checker.derive.subject import Subject, model_for, plain_path, readings_of, scope_of_code, value_of
from checker.design.context import RunContext
from checker.design.declarations import Design
from checker.design.errors import SpecproofError
from checker.design.model import Model
from checker.design.results import Proof
from checker.design.witness import complete
from checker.prover.pairs import PRIME, primed
from checker.prover.portfolio import find, is_proved, prove
from checker.prover.verdict import Verdict
from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.expr import FALSE, TRUE, Expr, ExpressionError, Op, all_of, any_of, ite, negate, ref
from checker.terms.facts import Sort, sort_of
from checker.terms.from_sympy import Untranslatable, from_sympy
from checker.terms.walk import references, rewrite, substitute


def prove_relation(
    constraint: object, when: object, source: str | None, designs: Sequence[Design], context: RunContext
) -> Proof:
    claim, premise = _read(constraint, "the constraint"), TRUE if when is None else _read(when, "`when`")
    source = source and plain_path(source)
    design = _choose_design(designs, references(claim, premise), source)
    model = model_for(design, source, context)
    try:
        exact = _decide(model, claim, premise, source)
        if model.in_ieee is model:
            return exact
        in_floats = _decide(model.in_ieee, claim, premise, source)
    except ExpressionError as error:
        raise SpecproofError(f"cannot prove the constraint: {error}") from None
    return replace(exact, verdict=Verdict.TESTED) if exact and in_floats.verdict is Verdict.UNKNOWN else in_floats


def relation_in(subject: Subject, relation: object) -> Expr:
    """A SymPy relation as a condition over the subject's inputs. None is no condition."""
    written = TRUE if relation is None else _read(relation, "`where`")
    names = {it: declared(subject.model.design, it, "`where`").name for it in references(written)}
    values = {it: value_of(name, subject.model, subject.scope) for it, name in names.items()}
    return _resolved(written, values, "`where`")


def _read(form: Any, role: str) -> Expr:
    if isinstance(form, bool):
        raise SpecproofError(f"{role} is Python's {form}; `==` and `!=` compare at once, so write sympy.Eq or sympy.Ne")
    if not isinstance(form, sympy.Basic):
        raise SpecproofError(f"{role} must be a SymPy relation, such as `Symbol('n') >= 1`, not {type(form).__name__}")
    try:
        return from_sympy(form, lambda symbol: ref(symbol.name))
    except Untranslatable as construct:
        raise SpecproofError(f"{role} has {construct}, which specproof cannot take") from None


def _choose_design(designs: Sequence[Design], spellings: list[str], source: str | None) -> Design:
    """The one design that has all the names, and the code. One that others include comes before those."""
    if not designs:
        raise SpecproofError("the project has no rule file; `specproof init` drafts one")
    wanted = [it.removesuffix(PRIME) for it in spellings]
    for spelling in wanted:
        if not any(spelled(design, spelling) for design in designs):
            raise SpecproofError(unknown_name(spelling, (name for design in designs for name in design.names)))
    found = [design for design in designs if all(spelled(design, it) for it in wanted)]
    if not found:
        raise SpecproofError(f"no one rule file declares all of {', '.join(wanted)}")
    if source:
        files = sorted({plain_path(entry.file) for design in found for entry in design.code})
        found = [design for design in found if any(plain_path(entry.file) == source for entry in design.code)]
        if not found:
            choices = f"choose from {', '.join(files)}" if files else "they list none"
            raise SpecproofError(f"{source} is not under `code` in the rules that declare these names; {choices}")
    owners = [it for it in found if any(it.owns(name.at) for each in wanted if (name := spelled(it, each)))] or found
    if len(owners) > 1 and wanted:
        paths = [design.path for design in owners]
        raise SpecproofError(f"these names are in {' and '.join(paths)}; choose one, as in load(rules={paths[0]!r})")
    return owners[0]


def _decide(model: Model, claim: Expr, premise: Expr, source: str | None) -> Proof:
    written = {it: spelled(model.design, it.removesuffix(PRIME)) for it in references(claim, premise)}
    names = {spelling: name.name for spelling, name in written.items() if name}
    readings = readings_of(model, source)
    scope = scope_of_code(model, list(dict.fromkeys(names.values())), readings) if source else model
    moved = {
        name: primed(model.inputs[name]) for it, name in names.items() if it.endswith(PRIME) and name in model.inputs
    }
    values = {}
    for spelling, name in names.items():
        value = value_of(name, model, scope, "prove anything of")
        if spelling.endswith(PRIME) and not moved:
            raise SpecproofError(f"`{spelling}` is the value at a second point, but no input is primed")
        values[spelling] = substitute(value, moved) if spelling.endswith(PRIME) else value
    claim, premise = _resolved(claim, values, "the constraint"), _resolved(premise, values, "`when`")
    allowed = all_of(model.allowed, any_of(*(it.applies for it in readings)) if source else TRUE)
    applies = all_of(is_met(allowed), substitute(is_met(allowed), moved), is_met(premise))
    given = all_of(applies, *map(defined, values.values()))
    somewhere = find(given)
    if somewhere.proved:
        raise SpecproofError("there is nothing to prove: no allowed input meets `when` and gives every name a value")
    outcome = prove(is_met(claim), given)
    partial = [f"`{it}`" for it, value in values.items() if not is_proved(defined(value), applies)]
    limits = [it.entry.when.text for it in readings if it.entry.when] if all(it.entry.when for it in readings) else []
    conditions = [" or ".join(limits), f"there is a value for {', '.join(partial)}" if partial else ""]
    return Proof(
        Verdict.UNKNOWN if outcome.proved and not somewhere.refuted else outcome.verdict,
        None if outcome.witness is None else complete(model, outcome.witness, claim, premise),
        outcome.points,
        "; ".join(filter(None, conditions)),
        model.assumes(names.values(), *readings),
    )


def _resolved(relation: Expr, values: dict[str, Expr], role: str) -> Expr:
    def finish(_: Expr, node: Expr) -> Expr:
        # SymPy sorts the parts of `And` and `Or`, so any one that settles it must guard the others.
        if node.op not in (Op.AND, Op.OR) or all(defined(arg) is TRUE for arg in node.args):
            return node
        if node.op is Op.OR:
            return ite(any_of(*map(is_met, node.args)), TRUE, node)
        return ite(any_of(*(is_met(negate(arg)) for arg in node.args)), FALSE, node)

    resolved = rewrite(relation, lambda node: values[node.data] if node.op is Op.REF else None, finish)
    if sort_of(resolved) is not Sort.BOOL:
        raise SpecproofError(f"{role} is a value and no relation; compare it with something, as in sympy.Eq(a, b)")
    return resolved
