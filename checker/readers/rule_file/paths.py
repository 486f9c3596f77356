"""Find the files that a rule file's paths and patterns name, and report those that match nothing."""

import posixpath
import re

from checker.design.context import RunContext
from checker.design.errors import Problem
from checker.design.findings import Finding, Kind, Severity, Side
from checker.readers.rule_file.problems import Problems, quoted
from checker.readers.rule_file.tree import YamlScalar


def matching_files(pattern: YamlScalar, context: RunContext, problems: Problems) -> list[str]:
    """The readable matches. An unreadable one goes to `sources.skipped`, and is a problem if it is the only one."""
    paths = context.glob(str(pattern)) if pattern else []
    if not paths:
        problems.add(pattern.at, missing_file(pattern, context, problems))
    return paths


def not_read(skipped: Problem) -> str:
    return f"{quoted(skipped.at.path)} is not read: {skipped.message}"


def skipped_documents(pattern: str, context: RunContext) -> list[Finding]:
    """A warning for each link that the pattern covers and that cannot be followed."""
    return [
        Finding(Kind.UNCHECKED, Severity.WARNING, "", not_read(it), (Side("document", it.at, source=" "),))
        for it in context.skipped(pattern)
    ]


def missing_file(path: YamlScalar, context: RunContext, problems: Problems) -> str:
    if skipped := context.skipped(str(path)):
        return not_read(skipped[0])
    if "\\" in path:
        return f"there is no file {quoted(path)}; write paths with `/`"
    if not path.isprintable() or re.search(r"[*?[]", path):
        return f"{quoted(path)} matches no file; paths start at the project folder"
    if context.is_folder(str(path)):
        return f"{quoted(path)} is a folder; name the files in it"
    ending = posixpath.splitext(path)[1]
    namesakes = context.ending_with(f"/{posixpath.basename(path)}")
    advice = problems.advice(path, namesakes or context.ending_with(ending), "paths start at the project folder")
    if len(namesakes) == 1:
        advice = f"; paths start at the project folder, so did you mean `{namesakes[0]}`?"
    return f"there is no file {quoted(path)}{advice}"
