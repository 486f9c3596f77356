"""Read the `rules` section of a rule file: conditions that must hold, and properties of quantities."""

from collections.abc import Mapping
from dataclasses import replace

from checker.design.declarations import Role, Rule, RuleKind
from checker.design.findings import Severity
from checker.notation.dimensions import Measure
from checker.notation.units import describe
from checker.readers.rule_file import schema
from checker.readers.rule_file.amounts import read_tolerance
from checker.readers.rule_file.meanings import Meanings
from checker.readers.rule_file.problems import listed, quoted
from checker.readers.rule_file.sorts import FormulaSort
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.domain import Scalar

_TOLERANT = (RuleKind.INDEPENDENT_OF, RuleKind.CONTINUOUS_IN, RuleKind.SMOOTH_IN)


def read_rule(
    name: YamlScalar, entry: schema.RuleSpec, constants: Mapping[str, Scalar], meanings: Meanings
) -> Rule | None:
    kinds = [kind for kind in RuleKind if getattr(entry, kind) is not None]
    if fault := _wrong_keys(entry, kinds):
        meanings.formulas.problems.add(name.at, f"rule `{name}` {fault}")
    when, condition = (
        None if text is None else meanings.condition(text, str(name))
        for text in (entry.when, entry.jumps_at if entry.holds is None else entry.holds)
    )
    of = None if entry.of is None else meanings.read(entry.of, str(name))
    within = read_tolerance(entry.within, constants, meanings)
    if not kinds:
        return None
    kind, says = kinds[0], " ".join((entry.says or "").split())
    severity = Severity(entry.severity or Severity.ERROR)
    rule = Rule(str(name), kind, name.at, says, condition, within=within, when=when, severity=severity)
    if isinstance(inputs := getattr(entry, kind), list):
        rule = replace(rule, along=tuple(dict.fromkeys(filter(None, (_input(it, kind, meanings) for it in inputs)))))
    if of is None or entry.of is None:
        return rule
    if of.meaning.sort is FormulaSort.STRING and (within or kind not in (RuleKind.INDEPENDENT_OF, RuleKind.JUMPS_AT)):
        meanings.formulas.problems.add(entry.of.at, f"{quoted(entry.of)} is a string, which has no size to compare")
    rule = replace(rule, of=of.expr, of_text=" ".join(entry.of.split()), of_dimension=of.meaning.measure.own)
    if entry.within is not None:
        _check_tolerance(rule, of.meaning.measure, entry.within, meanings)
    return rule


def _wrong_keys(entry: schema.RuleSpec, kinds: list[RuleKind]) -> str:
    if not kinds:
        return f"states nothing; give it one of {listed(RuleKind)}"
    if len(kinds) > 1:
        return f"has {listed(kinds)}; make a rule of each"
    kind = kinds[0]
    if (entry.of is None) != (kind is RuleKind.HOLDS):
        return f"needs `of` beside `{kind}`" if entry.of is None else "has `holds`, which takes no `of`"
    if entry.within is not None and kind not in _TOLERANT:
        return f"has `within`, which goes only with {listed(_TOLERANT)}"
    return f"names no input under `{kind}`" if getattr(entry, kind) == [] else ""


def _input(spelling: YamlScalar, kind: RuleKind, meanings: Meanings) -> str | None:
    name = meanings.formulas.find(spelling, "input")
    if name is None:
        return None
    if name.role is not Role.INPUT:
        fault = f"an input, but `{name.name}` is a {name.role}"
    elif kind is not RuleKind.INDEPENDENT_OF and name.domain and isinstance(name.domain.smallest, str):
        fault = f"a number, but the values of `{name.name}` are words"
    elif kind is RuleKind.SMOOTH_IN and name.domain and name.domain.is_real:
        fault = f"an integer input, but `{name.name}` is real; use `continuous_in`"
    else:
        return name.name
    meanings.formulas.problems.add(spelling.at, f"`{kind}` takes {fault}")
    return None


def _check_tolerance(rule: Rule, measure: Measure, text: YamlScalar, meanings: Meanings) -> None:
    unit = rule.within and rule.within.unit
    if unit and not measure.free and unit.dimension not in measure.readings():
        message = f"`{rule.of_text}` is {describe(measure.dimension)}, but `within` is {describe(unit.dimension)}"
        places = {text.at: f"within: {text}", rule.at: rule.of_text}
        meanings.fault(rule.name, message, places, measure.dimension, unit.dimension)
