"""Name what a change touches and no row of the review speaks for, such as a table, a script or a data file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from checker.checks.revisions.functions.selection import Selection
from checker.design.findings import Check
from checker.prover.verdict import Verdict
from checker.readers.code.behaviour.outline import OutlineItem


def changed_definitions(selection: Selection) -> list[OutlineItem]:
    """Those that only one side has in this form, in whichever file."""
    old, new = (
        {(it.scope, it.words, it.syntax): it for outline in side.values() for it in outline.definitions}
        for side in (selection.old, selection.new)
    )
    return [it for key, it in (old | new).items() if (key in old) != (key in new)]


def not_compared(selection: Selection, rows: Sequence[Check], is_wanted: Callable[[str], bool]) -> list[str]:
    """The edited functions that have no row, and the edited statements that no function with a row uses."""
    verdicts = {(it.at.path, it.subject): it.verdict for it in rows}
    functions = {it: (it.new.path, it.new.function.name) for it in selection.functions if it.new.function}
    names = [
        name
        for it, (path, name) in functions.items()
        if it.is_edited and is_wanted(path) and (path, name) not in verdicts
    ]
    compared = {it.new: verdicts[key] for it, key in functions.items() if key in verdicts}
    used = _used_by(compared, selection)
    reported = _used_by((it for it in compared if compared[it] is not Verdict.PROVED), selection)
    for it in _edited_statements(selection):
        own = it.words - {it.scope}
        # An attribute of the same name may be that of another class.
        is_used = not used.isdisjoint(own) and (not it.scope or not used.isdisjoint([it.scope, f"class {it.scope}"]))
        if is_wanted(it.path) and not is_used and reported.isdisjoint(own):
            names.append(_name(it))
    return list(dict.fromkeys(names))


def _name(statement: OutlineItem) -> str:
    """What it defines, or else its file."""
    defined = (word for word, after in pairwise(statement.syntax) if word in statement.words and after in "=:[(")
    word = min(statement.words - {statement.scope}, default="") if statement.text else next(defined, "")
    return f"{statement.scope}.{word}".lstrip(".") if word else statement.path


def _edited_statements(selection: Selection) -> Iterator[OutlineItem]:
    """A module's new variable changes nothing. A class's may hide that of its base."""
    old, new = (
        {(it.scope, word) for outline in side.values() for it in outline.definitions for word in it.words}
        for side in (selection.old, selection.new)
    )
    kept = old & new
    for it in (it for it in changed_definitions(selection) if it.is_statement):
        is_in_kept_file = it.path in selection.old and it.path in selection.new
        if any(("", word) in kept for word in it.words) or (is_in_kept_file and not it.words):
            yield it


def _used_by(functions: Iterable[OutlineItem], selection: Selection) -> set[str]:
    """The words that they mention, themselves or through other definitions."""
    return {word for it in definitions_used_by(functions, selection) for word in _mentioned(it)}


def definitions_used_by(functions: Iterable[OutlineItem], selection: Selection) -> list[OutlineItem]:
    """The functions, and all that they mention, directly or not. The nearest come first."""
    meanings: defaultdict[str, list[OutlineItem]] = defaultdict(list)
    for outline in (*selection.new.values(), *selection.others.values()):
        for it in outline.definitions:
            for word in it.words:
                meanings[word].append(it)
    found = list(functions)
    for user in found:
        found += [it for word in sorted(_mentioned(user) & meanings.keys()) for it in meanings.pop(word)]
    return list(dict.fromkeys(found))


def _mentioned(user: OutlineItem) -> frozenset[str]:
    return user.mentions - {f"class {user.scope}" * user.is_statement}
