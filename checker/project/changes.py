"""Ask git which source files differ between two sides of `diff`, and which files spell some words."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from checker.checks.revisions.functions.selection import FileChange
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.design.git import git, listed_files
from checker.project.revision import RevisionFiles, commit_of
from checker.readers.code.frontend import CPP_SUFFIXES, PYTHON_SUFFIXES, is_source_code

_DATA_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".csv", ".tsv", ".ini", ".ipynb")
_SOURCES = (*PYTHON_SUFFIXES, *CPP_SUFFIXES)
_NEVER_INCLUDED = (".md", ".rst", ".json", ".yaml", ".yml", ".toml", ".cmake", "cmakelists.txt", "build", ".sh", ".png")
_INCLUDED = re.compile(rb'#\s*include\s*["<](?:[^">\n]*/)?([^">\n]+)')
MAX_WORDS = 400  # in one search, so that the command line stays short
_SPECIAL = re.compile(r"[.\[\\()*+?{|^$]")


class RevisionRange(NamedTuple):
    """The revisions of the two sides, as findings name them. `new` is empty for the work tree."""

    old: str
    new: str = ""


def parse_range(root: Path, text: str) -> RevisionRange:
    """`A`, `A..B`, or `A...B` for what B changed since it left A. As in git, an end that is left out is `HEAD`."""
    old, dots, new = text.partition("..." if "..." in text else "..")
    if not dots or text.startswith(":/"):
        return RevisionRange(text)
    old, new = old or "HEAD", new or "HEAD"
    if dots == "..":
        return RevisionRange(old, new)
    commits = [commit_of(root, it) for it in (old, new)]
    try:
        base = git(root, "merge-base", *commits).decode().strip()
    except SpecproofError:
        raise SpecproofError(
            f"`{old}` and `{new}` have no commit in common; in a shallow clone, fetch the history with "
            "`git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
        ) from None
    is_itself = base == git(root, "rev-parse", commits[0]).decode().strip()
    return RevisionRange(old if is_itself else git(root, "rev-parse", "--short", base).decode().strip(), new)


def has_no_commit(root: Path) -> bool:
    """Whether this is a repository that awaits its first commit."""
    try:
        return not git(root, "rev-list", "--all", "--max-count=1")
    except SpecproofError:
        return False


class FileChanges:
    """Paths start at the project folder. They cover the whole repository, as a helper may lie outside that folder."""

    def __init__(self, old: RunContext, new: RunContext) -> None:
        assert isinstance(old.files, RevisionFiles)
        self._old, self._new, self._top = old, new, old.files.top
        self._commits = [it.files.commit for it in (old, new) if isinstance(it.files, RevisionFiles)]

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        """The old and new path of each tracked file that changed, from the top of the repository."""
        # Refreshing the index would write to it.
        options = "--numstat", "-z", "-M", "--no-ext-diff", "--no-textconv", "--no-relative"
        listing = git(self._top, "-c", "diff.autoRefreshIndex=false", "diff", *options, *self._commits, "--")
        fields = iter(os.fsdecode(listing).split("\0")[:-1])
        pairs = []
        for field in fields:
            added, deleted, path = field.split("\t", 2)
            if not path:
                pairs.append((next(fields), next(fields)))
            elif (added, deleted) != ("0", "0"):
                pairs.append((path, path))
        return pairs

    def data_files(self) -> list[str]:
        """The changed files in which a model may keep numbers. A hidden one is some tool's."""
        paths = (self._relative(new) for _, new in self._pairs if new.lower().endswith(_DATA_SUFFIXES))
        return [it for it in paths if "/." not in f"/{it}" and self._old.is_file(it)]

    def files(self) -> list[FileChange]:
        pairs = list(self._pairs)
        if not self._commits[1:]:
            pairs += [(it, it) for it in listed_files(self._top, "--others")]
        tables = self._included({path for pair in pairs for path in pair if not is_source_code(path)})

        def is_code(path: str) -> bool:
            return is_source_code(path) or posixpath.basename(path) in tables

        found = (
            FileChange(*(path if is_code(path) and side.is_file(path) else "" for side, path in sides))
            for old, new in sorted(set(pairs))
            if is_code(old) or is_code(new)
            for sides in [((self._old, self._relative(old)), (self._new, self._relative(new)))]
        )
        return [it for it in found if any(it)]

    def _included(self, paths: Collection[str]) -> set[str]:
        """The names of those that a C++ file includes, as it may a table."""
        names = {posixpath.basename(it) for it in paths if not it.lower().endswith(_NEVER_INCLUDED)}
        texts = (self._new.read_bytes(it) for it in self.search(names, names, CPP_SUFFIXES) if self._new.is_file(it))
        return names & {os.fsdecode(name) for text in texts for name in _INCLUDED.findall(text)}

    def search(self, words: Collection[str], names: Collection[str], suffixes: Collection[str] = _SOURCES) -> list[str]:
        """The source files of the new side that have one of the words and one of the names."""
        found = self._spelling(words, [f":(icase)*{suffix}" for suffix in suffixes])
        if found and not set(words) <= set(names):
            is_few = len(found) <= MAX_WORDS
            among = [f":(literal){it}" for it in found] if is_few else [f":(icase)*{it}" for it in suffixes]
            found &= self._spelling(names, among)
        return sorted(map(self._relative, found))

    def _spelling(self, words: Collection[str], sources: Collection[str]) -> set[str]:
        found: set[str] = set()
        listed, commit = sorted(words, reverse=True), self._commits[1:]
        for start in range(0, len(listed), MAX_WORDS):
            # Git tries several patterns one by one, which takes minutes for a few hundred.
            pattern = "|".join(_SPECIAL.sub(r"\\\g<0>", word) for word in listed[start : start + MAX_WORDS])
            options = "-l", "-z", "-w", "-E", "--no-color", "--no-textconv", "--no-recurse-submodules"
            try:
                listing = git(self._top, "grep", *options, f"-e{pattern}", *(commit or ["--untracked"]), "--", *sources)
            except SpecproofError as error:
                if str(error):
                    raise
                continue  # With no match, git fails and says nothing.
            found.update(
                it.removeprefix(f"{commit[0]}:") if commit else it for it in os.fsdecode(listing).split("\0")[:-1]
            )
        return found

    def _relative(self, path: str) -> str:
        return Path(os.path.relpath(self._top / path, self._new.root)).as_posix()
