"""Read a revision's code through a rule file that is newer than the revision."""

from dataclasses import replace

from checker.checks.run import load_model
from checker.design.context import RunContext
from checker.design.declarations import CodeEntry, Design, Snippet
from checker.design.errors import InvalidProject
from checker.design.model import Model


def borrowed_model(design: Design, context: RunContext) -> tuple[Model, dict[Snippet, str]]:
    """The design with as much of its `code` as fits the old files.

    Each wanted name that does not fit is listed by its expression under `gives`, with the reason.
    """
    try:
        return load_model(design, context), {}
    except InvalidProject:
        pass
    fitting: list[CodeEntry] = []
    misfits: dict[Snippet, str] = {}
    for entry in design.code:
        reasons = dict.fromkeys(entry.gives, _misfit(design, [*fitting, entry], context))
        if any(reasons.values()) and len(entry.gives) > 1:
            singles = {name: replace(entry, gives={name: it}) for name, it in entry.gives.items()}
            reasons = {name: _misfit(design, [*fitting, single], context) for name, single in singles.items()}
        misfits |= {entry.gives[name]: reason for name, reason in reasons.items() if reason}
        if gives := {name: it for name, it in entry.gives.items() if not reasons[name]}:
            fitting.append(replace(entry, gives=gives))
    return load_model(replace(design, code=tuple(fitting)), context), misfits


def _misfit(design: Design, entries: list[CodeEntry], context: RunContext) -> str:
    try:
        load_model(replace(design, code=tuple(entries)), context)
    except InvalidProject as invalid:
        return invalid.problems[0].message
    return ""
