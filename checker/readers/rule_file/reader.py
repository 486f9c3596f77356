"""Turn one rule file's sections into a `Design`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.design.context import RunContext
from checker.design.declarations import CodeEntry, Condition, DeclaredFunction, Design, DocumentEntry, Name, Role, Rule
from checker.design.findings import Finding, Kind
from checker.design.graph import DependencyGraph, expressions_of
from checker.readers.rule_file import schema
from checker.readers.rule_file.amounts import fixed_value
from checker.readers.rule_file.definitions import define, in_order, parse_constant, parse_quantity
from checker.readers.rule_file.entries import read_entry, read_list, read_table, read_text
from checker.readers.rule_file.formulas import Formulas
from checker.readers.rule_file.functions import read_functions
from checker.readers.rule_file.governed import read_code_entry, read_documents
from checker.readers.rule_file.inputs import define_input, input_entry
from checker.readers.rule_file.meanings import Meaning, Meanings
from checker.readers.rule_file.names import NameTable
from checker.readers.rule_file.problems import Problems
from checker.readers.rule_file.rules import read_rule
from checker.readers.rule_file.tree import YamlNode, YamlScalar, is_blank
from checker.terms.domain import Scalar
from checker.terms.location import Location
from checker.terms.walk import references


@dataclass(frozen=True)
class Loaded:
    """A design, with what else a file that includes it needs to know."""

    design: Design
    meanings: dict[str, Meaning]
    constants: dict[str, Scalar]
    has_docs: bool


class Reader:
    def __init__(self, path: str, sections: dict[str, YamlNode], context: RunContext, problems: Problems) -> None:
        self.path = path
        self.sections = sections
        self.context = context
        self.problems = problems
        self.names = NameTable(problems)
        self.functions: dict[str, DeclaredFunction] = {}
        self.assumptions: list[Condition] = []
        self.known: dict[str, Meaning] = {}
        self.constants: dict[str, Scalar] = {}
        self.ill_typed: set[str] = set()

    def read(self, included: Sequence[tuple[Location, Loaded]]) -> Loaded:
        for at, other in included:
            self._include(other, at)
        entries = self._declare()
        code = [read_entry(schema.Code, node, self.problems) for node in read_list(self.sections.get("code"))]
        for entry in filter(None, code):
            for key in entry.gives:
                self.names.declare_given(key)
        meanings = Meanings(Formulas(self.names.declared, self.functions, self.problems), self.known)
        read_functions(self._table("functions"), self.functions, meanings.formulas)
        self._define(entries, meanings)
        self._assume(meanings)
        rules, ill_typed_rules = self._rules(meanings)
        governed = self._code([entry for entry in code if entry], meanings), self._documents(meanings)
        self.problems.raise_any()
        design = Design(self.path, self.names.declared, self.functions, tuple(self.assumptions), rules, *governed)
        design = replace(design, ill_typed=frozenset(self.ill_typed), ill_typed_rules=ill_typed_rules)
        design = replace(design, findings=_with_affects(meanings.findings, design))
        return Loaded(
            design, self.known, self.constants, "docs" in self.sections and not is_blank(self.sections["docs"])
        )

    def _table(self, section: str) -> dict[YamlScalar, YamlNode]:
        return read_table(self.sections.get(section), f"under `{section}`", self.problems)

    def _include(self, other: Loaded, at: Location) -> None:
        for name in other.design.names.values():
            self.names.include(name, at)
        for function in other.design.functions.values():
            first = self.functions.setdefault(function.name, function)
            if first is not function:
                self.problems.add(at, f"duplicate function `{function.name}`, at {first.at} and at {function.at}")
        self.assumptions = list(dict.fromkeys([*self.assumptions, *other.design.assumptions]))
        self.known |= other.meanings
        self.constants |= other.constants
        self.ill_typed |= other.design.ill_typed

    def _declare(self) -> dict[str, schema.Named]:
        """Declares the names in the file's order, so that of two duplicates the second is reported."""
        roles = {"inputs": Role.INPUT, "constants": Role.CONSTANT, "quantities": Role.QUANTITY}
        entries = {}
        for section in filter(roles.__contains__, self.sections):
            for key, node in self._table(section).items():
                entry = self._entry(roles[section], key, node)
                if self.names.declare(key, roles[section], entry) and entry:
                    entries[str(key)] = entry
        return entries

    def _entry(self, role: Role, key: YamlScalar, node: YamlNode) -> schema.Named | None:
        if is_blank(node):
            if role is not Role.QUANTITY:
                self.problems.add(key.at, f"{role} `{key}` has no value")
            return None
        if role is Role.INPUT:
            return input_entry(node, self.problems)
        if role is Role.CONSTANT:
            return read_entry(schema.Constant, node, self.problems, "value")
        return read_entry(schema.Quantity, node, self.problems, "formula")

    def _define(self, entries: dict[str, schema.Named], meanings: Meanings) -> None:
        """Reads the definitions. Constants come first, because ranges may name them."""
        names, formulas = self.names.declared, meanings.formulas
        parsed = {name: parse_constant(it, formulas) for name, it in entries.items() if isinstance(it, schema.Constant)}
        constants = {name: definition for name, definition in parsed.items() if definition}
        for name in in_order(constants):
            formula = self._keep(*define(names[name], constants[name], meanings)).formula
            text = constants[name].arms[0].then.text
            value = fixed_value(formula, text, self.constants, meanings) if formula else None
            if value is not None:
                self.constants[name] = value
        for name, entry in entries.items():
            if isinstance(entry, schema.Input):
                names[name] = define_input(names[name], entry, self.constants, meanings)
        parsed = {
            n: parse_quantity(names[n], it, formulas) for n, it in entries.items() if isinstance(it, schema.Quantity)
        }
        quantities = {name: definition for name, definition in parsed.items() if definition}
        for name in in_order(quantities):
            self._keep(*define(names[name], quantities[name], meanings))

    def _keep(self, name: Name, is_sound: bool) -> Name:
        self.names.declared[name.name] = name
        if not is_sound:
            self.ill_typed.add(name.name)
        return name

    def _assume(self, meanings: Meanings) -> None:
        for node in read_list(self.sections.get("assume")):
            text, faults = read_text(node, self.problems), len(meanings.findings)
            condition = None if text is None else meanings.condition(text, "")
            if condition and len(meanings.findings) == faults:
                self.assumptions.append(condition)
            elif condition:
                # What the assumption was meant to rule out would be reported as further faults.
                self.ill_typed.update(references(condition.expr))
        inputs = {name for name in self.ill_typed if self.names.declared[name].role is Role.INPUT}
        for name in self.names.declared.values() if inputs else ():
            if name.formula and not inputs.isdisjoint(references(name.formula)):
                self.ill_typed.add(name.name)

    def _rules(self, meanings: Meanings) -> tuple[tuple[Rule, ...], frozenset[str]]:
        rules, ill_typed = [], set()
        for key, node in self._table("rules").items():
            entry, faults = read_entry(schema.RuleSpec, node, self.problems), len(meanings.findings)
            if rule := entry and read_rule(key, entry, self.constants, meanings):
                rules.append(rule)
                if len(meanings.findings) > faults or not self.ill_typed.isdisjoint(references(*expressions_of(rule))):
                    ill_typed.add(rule.name)
                del meanings.findings[faults + 1 :]
        return tuple(rules), frozenset(ill_typed)

    def _code(self, entries: list[schema.Code], meanings: Meanings) -> tuple[CodeEntry, ...]:
        """Reads the `code` entries. An entry with a unit fault is left out, as is such a document."""
        sound = []
        for entry in entries:
            faults = len(meanings.findings)
            code = read_code_entry(entry, self.constants, meanings, self.context)
            sound += [code] * (len(meanings.findings) == faults)
        return tuple(sound)

    def _documents(self, meanings: Meanings) -> tuple[DocumentEntry, ...]:
        kept: dict[object, DocumentEntry] = {}
        for node in read_list(self.sections.get("docs")):
            entry, faults = read_entry(schema.DocumentSpec, node, self.problems, "path"), len(meanings.findings)
            documents = read_documents(entry, meanings, self.context) if entry else []
            is_sound = all(it.kind is Kind.UNCHECKED for it in meanings.findings[faults:])
            for it in documents if is_sound else ():
                kept.setdefault((it.path, it.section, tuple(it.names.items()), it.when, it.ignore), it)
        return tuple(kept.values())


def _with_affects(findings: list[Finding], design: Design) -> tuple[Finding, ...]:
    graph = DependencyGraph(design) if findings else None
    return tuple(
        replace(it, affects=tuple(graph.affects(it.subject))) if graph and it.subject in design.ill_typed else it
        for it in sorted(findings, key=lambda finding: finding.sides[0].at)
    )
