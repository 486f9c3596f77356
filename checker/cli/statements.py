"""`specproof statements`: list the statements found in the documents, and how each was read."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter

from checker.checks.documents.listing import ListedStatement, list_statements
from checker.cli.options import add_output_argument, add_project_arguments, open_context, tell_of_skipped, write_output
from checker.design.findings import Kind
from checker.project.load import load_rules
from checker.reports.harmless import harmless
from checker.reports.json import dump

FORMAT_VERSION = 1


def add_arguments(parser: ArgumentParser) -> None:
    add_project_arguments(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    add_output_argument(parser)


def run(options: Namespace) -> int:
    context = open_context(options)
    designs = load_rules(context, options.rules)
    tell_of_skipped(context, options.rules, {design.path for design in designs})
    for message in sorted({it.message for design in designs for it in design.findings if it.kind is Kind.UNCHECKED}):
        print(harmless(f"specproof: {message}"), file=sys.stderr)
    entries = list_statements(designs, context)
    write_output(_as_json(entries) if options.format == "json" else _as_text(entries), options.output, context)
    return 0


def _as_json(entries: list[ListedStatement]) -> str:
    listed = [entry._asdict() for entry in entries]
    return dump({"version": FORMAT_VERSION, "statements": listed})


def _as_text(entries: list[ListedStatement]) -> str:
    lines = []
    for entry in entries:
        lines.append(f"{entry.path}:{entry.line}: {entry.kind}: {entry.text}")
        reading = entry.reading if "".join(entry.reading.split()) != "".join(entry.text.split()) else ""
        details = (("read as", reading), ("if", entry.condition), ("at", entry.inputs), ("note", entry.note))
        lines += [f"    {label}: {text}" for label, text in details if text]
    counts = Counter(entry.kind for entry in entries)
    total = ", ".join(f"{kind} {count}" for kind, count in sorted(counts.items()))
    return "".join(
        harmless(line) + "\n" for line in (*lines, f"Read: {total}." if entries else "No statement was found.")
    )
