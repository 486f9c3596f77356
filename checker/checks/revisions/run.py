"""Match each design and each `code` entry with its counterpart in the old revision, and compare what they give."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from checker.checks.outline import outline
from checker.checks.revisions.borrowing import borrowed_model
from checker.checks.revisions.changes import Changes
from checker.checks.revisions.functions.selection import Touched
from checker.checks.revisions.inputs import CommonInputs
from checker.checks.revisions.revision import Revision
from checker.checks.run import finished
from checker.design.claims import Reading
from checker.design.declarations import Name, Snippet
from checker.design.findings import Finding, Kind, Report, Severity
from checker.design.model import Model
from checker.prover.portfolio import is_unsat
from checker.readers.code.catalogue import Catalogue, list_file
from checker.readers.code.frontend import is_source_code
from checker.terms.expr import TRUE, Expr, Op, all_of
from checker.terms.location import Location
from checker.terms.walk import operands, postorder


def compare_revisions(old: Revision, new: Revision) -> Report:
    report, unpaired = Report(), list(old.models)
    for model, before in _paired_designs(old.models, new.models):
        own = Report(outlines=[outline(model)])
        if before:
            unpaired.remove(before)
            _compare_designs(old, before, new, model, own, {})
        else:
            before, misfits = borrowed_model(model.design, old.context)
            lent = old._replace(borrowed=model.rule_files, lender=new.context)
            _compare_designs(lent, before, new, model, own, misfits)
        report.extend(finished(own, new.context, model.design))
    report.findings += [_is_gone(name, it, old) for model in unpaired for name, it in _wanted(model)]
    return report


def _paired_designs(old: list[Model], new: list[Model]) -> Iterator[tuple[Model, Model | None]]:
    """By path; a rule file that was moved, by the names that it wants."""
    paths = {model.design.path for model in new}
    by_path = {model.design.path: model for model in old}
    moved = [model for model in old if model.design.path not in paths]
    for model in new:
        before = by_path.get(model.design.path)
        if before is None:
            names = {name for name, _ in _wanted(model)}
            shared = [len(names & {name for name, _ in _wanted(other)}) for other in moved]
            before = moved.pop(shared.index(max(shared))) if any(shared) else None
        yield model, before


def _compare_designs(
    old: Revision, before: Model, new: Revision, model: Model, report: Report, misfits: Mapping[Snippet, str]
) -> None:
    """`misfits` are the wanted names that a borrowed rule file could not find in the old code."""
    inputs = CommonInputs(before, model)
    report.findings += [_input_changed(was, now, old, new) for was, now in inputs.changed]
    changes = Changes(old, before, model, inputs, report)
    old_givers, new_givers = _givers(before), _givers(model)
    compared = set()
    for name, reading in _upstream_first(model):
        partners = old_givers.get(name, [])
        if old.borrowed:
            partners = [it for it in partners if it.entry.gives[name] is reading.entry.gives[name]]
        else:
            partners = _partners(reading, new_givers[name], partners, inputs)
        if not partners:
            report.findings.append(_is_new(name, reading, old, new, misfits.get(reading.entry.gives[name], "")))
        for partner in partners:
            compared.add((name, id(partner)))
            if old.borrowed and name in partner.unread and name not in reading.unread:
                report.findings.append(_does_not_fit(name, partner, old))
            else:
                changes.compare(name, partner, reading)
    changes.close()
    report.findings += [_is_gone(name, it, old) for name, it in _wanted(before) if (name, id(it)) not in compared]


def _wanted(model: Model) -> list[tuple[str, Reading]]:
    return [(name, reading) for reading in model.readings for name in reading.entry.gives]


def _givers(model: Model) -> dict[str, list[Reading]]:
    givers: dict[str, list[Reading]] = {}
    for name, reading in _wanted(model):
        givers.setdefault(name, []).append(reading)
    return givers


def _upstream_first(model: Model) -> list[tuple[str, Reading]]:
    """In the order of the code's own flow of data, as the names may have no formulas to order them."""
    values = [claim.value for reading in model.readings for claim in reading.claims.values()]
    place = {node: count for count, node in enumerate(postorder(*values, children=operands))}

    def position(wanted: tuple[str, Reading]) -> int:
        claim = wanted[1].claims.get(wanted[0])
        return place[_computed(claim.value)] if claim else -1

    return sorted(_wanted(model), key=position)


def _computed(value: Expr) -> Expr:
    """Under the names that a value takes on its way out of the call."""
    while value.op is Op.NAMED:
        value = value.args[0]
    return value


def _partners(
    reading: Reading, rivals: list[Reading], candidates: list[Reading], inputs: CommonInputs
) -> list[Reading]:
    """The old entries that are most like this one, among those that apply to some of its inputs."""

    def meet(now: Reading, before: Reading) -> bool:
        both = all_of(now.applies, inputs.restated(before.applies))
        return both is TRUE or not is_unsat(both)

    meeting = [it for it in candidates if meet(reading, it)]
    free = [
        it
        for it in meeting
        if not any(_likeness(rival, it) > _likeness(reading, it) and _overlap(rival, reading) for rival in rivals)
    ]
    return [
        it
        for it in free
        if not any(_likeness(reading, other) > _likeness(reading, it) and _overlap(other, it) for other in free)
    ]


def _overlap(one: Reading, other: Reading) -> bool:
    return not is_unsat(all_of(one.applies, other.applies))


def _likeness(now: Reading, before: Reading) -> tuple[bool, bool, int]:
    calls = [it.entry.call and "".join(it.entry.call.text.split()) for it in (now, before)]
    return (
        now.entry.file == before.entry.file,
        calls[0] == calls[1],
        -len(now.entry.gives.keys() ^ before.entry.gives.keys()),
    )


def _is_new(name: str, reading: Reading, old: Revision, new: Revision, misfit: str) -> Finding:
    message = f"`{name}` from {reading.entry.file} is new since {old.name}, so there is nothing to compare it with"
    sides = (new.side("wanted", reading.entry.gives[name].at),)
    return Finding(Kind.UNCHECKED, Severity.NOTE, name, message, sides, cause=misfit and f"at {old.name}, {misfit}")


def _does_not_fit(name: str, before: Reading, old: Revision) -> Finding:
    """Only a warning, as the rule file was not written for the old code."""
    unread = before.unread[name]
    message = f"`{name}` was not compared: the rule file is newer than {old.name}, and cannot read the value there"
    sides = (old.side(f"code at {old.name}", unread.at),)
    return Finding(Kind.UNCHECKED, Severity.WARNING, name, message, sides, cause=unread.reason)


def _is_gone(name: str, reading: Reading, old: Revision) -> Finding:
    message = f"`{name}` was given by {reading.entry.file} at {old.name}, and no longer is"
    return Finding(Kind.UNCHECKED, Severity.NOTE, name, message, (old.side("wanted", reading.entry.gives[name].at),))


def _input_changed(before: Name, now: Name, old: Revision, new: Revision) -> Finding:
    message = f"`{now.name}` took other values at {old.name}; only those that both revisions allow are compared"
    sides = (new.side("now", now.at), old.side("before", before.at))
    return Finding(Kind.UNCHECKED, Severity.NOTE, now.name, message, sides)


def unreached(touched: Sequence[Touched], new: Revision) -> list[Finding]:
    """A note for each changed function that no `code` entry reaches."""
    readings = [reading for model in new.models for reading in model.readings]
    values = [part for it in readings for part in (it.returns, *(claim.value for claim in it.claims.values()))]
    lines = {(node.at.path, node.at.line) for node in postorder(*values) if node.at}
    paths = sorted({*(it.entry.file for it in readings), *(it.new.path for it in touched)})
    catalogue = Catalogue(it for path in paths if is_source_code(path) for it in list_file(new.context, path))
    covered = {(it.path, it.name) for it in catalogue.covered_by(model.design for model in new.models)}
    hint = "`specproof diff --all` compares it too."
    return [
        Finding(
            Kind.UNCHECKED,
            Severity.NOTE,
            function.name,
            f"`{function.name}` has changed, but no `code` entry reaches it",
            (new.side("code", Location(function.path, function.lines.start)),),
            hint=hint,
        )
        for it in touched
        if (function := it.new.function) and (it.is_edited or it.is_reached)
        if (function.path, function.name) not in covered
        and lines.isdisjoint((function.path, line) for line in function.lines)
    ]
