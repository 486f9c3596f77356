"""Write the report as Markdown for an issue or a comment. Users' text is escaped, so it makes no link or mention."""

import re
from collections.abc import Iterator

from checker.design.findings import Finding, Report, Side
from checker.prover.verdict import Verdict
from checker.reports.harmless import harmless
from checker.reports.review import ReviewRow, review_rows
from checker.reports.setting import Setting
from checker.reports.wording import (
    by_severity,
    count,
    excerpt,
    notices,
    quoted_parts,
    remarks,
    severity_counts,
    verdict_counts,
)

# GitHub refuses a comment of more than 65,536 characters.
MAX_COMMENT_LENGTH = 60_000
MAX_ROWS = 100
MAX_DETAIL = 200

_BAR, _ESCAPED_BAR = re.compile(r"\\?\|"), r"\\|"
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])|#")
# A backslash does not stop trackers from linking these.
_LINKED_WORD = re.compile(r"((?<!\S)(?=\S*?(?:@|[#!]\d|://|www\.|:\w+:))\S+)", re.IGNORECASE)


def render(report: Report, setting: Setting) -> str:
    blocks = [f"## specproof: {severity_counts(report).lower()}", f"{verdict_counts(report)}."]
    blocks[1:1] = ["\n".join(_table(rows))] if (rows := review_rows(report)) else []
    length = sum(map(len, blocks)) * bool(rows)
    sections = ["\n\n".join(_finding(finding)) for finding in by_severity(report)]
    sections += [f"Note: {prose(notice)}" for notice in notices(report, setting)]
    for shown, section in enumerate(sections):
        length += len(section) + 2
        if length > MAX_COMMENT_LENGTH and shown:
            blocks.append(f"{count(len(sections) - shown, 'more item')} did not fit. `--format html` shows them all.")
            break
        blocks.append(section)
    return "\n\n".join(blocks) + "\n"


def _table(rows: list[ReviewRow]) -> Iterator[str]:
    yield "| Function | File | Verdict | Why |"
    yield "|---|---|---|---|"
    for row in rows[:MAX_ROWS]:
        verdict = row.verdict if row.check.verdict is Verdict.PROVED else f"**{row.verdict}**"
        cells = code(row.check.subject), code(str(row.check.at)), verdict, prose(row.detail[:MAX_DETAIL])
        # Even in a code span, a bar would end the cell.
        yield f"| {' | '.join(_BAR.sub(_ESCAPED_BAR, it) for it in cells)} |"
    if rows[MAX_ROWS:]:
        yield f"| {count(len(rows) - MAX_ROWS, 'more function')} | | | |"


def _finding(finding: Finding) -> Iterator[str]:
    yield f"### {finding.severity.capitalize()}: {finding.kind} {code(finding.subject)}".rstrip()
    # Without the escapes, a message could open a list.
    yield re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", prose(finding.message).lstrip())
    yield from map(_side, finding.sides)
    if labelled := remarks(finding):
        yield "\n".join(f"- **{label.capitalize()}:** {prose(text)}" for label, text in labelled)


def _side(side: Side) -> str:
    said = (f": {code(side.formula)}" if side.formula else "") + (f" → {code(side.value)}" if side.value else "")
    heading = f"**{prose(side.label.capitalize() or 'At')}** {code(str(side.at))}{said}"
    source = harmless(excerpt(side.source))
    fence = _longer_fence(source, at_least=3)
    return f"{heading}\n\n{fence}\n{source}\n{fence}" if source else heading


def prose(text: str) -> str:
    parts: list[tuple[str, bool]] = []
    for part, quoted in quoted_parts(harmless(text)):
        pieces = [(part, True)] if quoted else [(p, bool(n % 2)) for n, p in enumerate(_LINKED_WORD.split(part))]
        for piece, is_code in pieces:
            # Two code spans that touch would run their backticks together.
            if is_code and parts and parts[-1][1]:
                parts[-1] = (parts[-1][0] + piece, True)
            elif piece:
                parts.append((piece, is_code))
    return "".join(code(part) if is_code else _MARKUP.sub(r"\\\g<0>", part) for part, is_code in parts)


def code(text: str) -> str:
    text = harmless(text)
    fence, padding = _longer_fence(text, at_least=1), " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def _longer_fence(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
