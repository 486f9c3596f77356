"""List each statement in the documents and how it was read, for `specproof statements`."""

from collections.abc import Sequence
from typing import NamedTuple

from checker.checks.documents.own.run import check_own_statements
from checker.checks.documents.sums import judge_sum
from checker.checks.documents.target import lone_name
from checker.design.context import RunContext
from checker.design.declarations import Design, Role
from checker.design.errors import InvalidProject
from checker.design.model import Model
from checker.readers.prose.files import Document, document_paths, read_documents, read_without_rules
from checker.readers.prose.own.statement import OwnStatement
from checker.readers.prose.statement import Form, Statement
from checker.terms.printing.text import show


class ListedStatement(NamedTuple):
    """`text` is as written, and `reading` as understood. `design` is the rule file that lists the document."""

    path: str
    line: int
    kind: str
    subject: str
    text: str
    reading: str
    condition: str
    inputs: str
    note: str
    design: str


def list_statements(designs: Sequence[Design], context: RunContext) -> list[ListedStatement]:
    documents = [(design, document) for design in designs for document in read_documents(design, context)]
    entries = [entry for design, document in documents for entry in _entries(design, document)]
    for path in () if designs else document_paths(context):
        try:
            document = read_without_rules(path, context)
            entries += _entries(Design(""), document)
        except InvalidProject as invalid:
            entries += [
                ListedStatement(*at, Form.UNREADABLE, "", path, "", "", "", why, "") for at, why in invalid.problems
            ]
    return entries


def _entries(design: Design, document: Document) -> list[ListedStatement]:
    """A statement that is checked against the document itself is not also listed as skipped."""
    results = list(check_own_statements(Model(design), document.own))
    checked, used = [it.statement for it in results], {at for result in results for at in result.places}
    listed = [it for it in document.statements if it.form is not Form.SKIPPED or it.at not in used]
    known = {(it.at, it.text) for it in listed if it.form is not Form.SUM}
    entries = [_entry(design, document, it) for it in listed]
    entries += [_own_entry(design, it) for it in checked if (it.at, it.text) not in known]
    return sorted(entries, key=lambda entry: entry.line)


def _own_entry(design: Design, statement: OwnStatement) -> ListedStatement:
    is_example = any(side and side.is_numeric for side in statement.sides)
    kind = "step" if statement.follows else "example" if is_example else "formula"
    settings = ", ".join(f"{name} = {side.text}" for name, side in statement.settings.items())
    note = "is checked against the document's own definitions"
    if statement.follows:
        note = f"must mean the same as `{statement.follows.text}`"
    return ListedStatement(*statement.at, kind, statement.name, statement.text, "", "", settings, note, design.path)


def _entry(design: Design, document: Document, statement: Statement) -> ListedStatement:
    premise, kind = statement.premise, _kind(design, statement)
    head = show(statement.head.expr) if statement.head else statement.subject
    links = [f"{relation} {show(term.shown if term.is_numeric else term.expr)}" for relation, term in statement.links]
    uses_settings = any(link.term.is_numeric for link in statement.links) and kind != "constant"
    settings = (f"{name} = {term.text}" for name, term in premise.settings.items() if uses_settings)
    unclear = judge_sum(statement).reason if statement.form is Form.SUM else ""
    notes = (
        statement.reason or unclear,
        statement.basis,
        statement.caveat and f"is no finding if it is wrong, as {statement.caveat}",
        *(f"is not proved, as “{it}” may change its meaning" for it in _unclear(statement, uses_settings)),
        "must be false under this condition" * premise.is_converse,
        premise.doubt and f"the condition “{premise.doubt}” cannot be read",
        "expected" * (statement.at.line in document.expected),
    )
    return ListedStatement(
        *statement.at,
        kind,
        statement.subject,
        statement.text,
        " ".join([head, *links]) if links else "",
        premise.text,
        ", ".join(settings),
        "; ".join(filter(None, notes)),
        design.path,
    )


def _unclear(statement: Statement, uses_settings: bool) -> list[str]:
    settings = statement.premise.settings.values() if uses_settings else ()
    return list(dict.fromkeys(filter(None, (statement.unclear, *(term.unclear for term in settings)))))


def _kind(design: Design, statement: Statement) -> str:
    if statement.form is not Form.EQUATION:
        return statement.form.value
    name = lone_name(statement.terms[0].expr)
    if name and design.names[name].role is Role.CONSTANT:
        return "constant"
    is_example = all(link.term.is_numeric for link in statement.links) and not statement.premise.conditions
    return "example" if is_example else "formula"
