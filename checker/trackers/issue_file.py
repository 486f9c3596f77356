"""Writes a pulled issue as Markdown, and reads back the stamp that says which issue a file holds."""

import hashlib
import json
import re
from collections.abc import Sequence
from datetime import UTC
from typing import NamedTuple

from markdown_it import MarkdownIt

from checker.trackers.records import IssueComment, IssueRecord

FORMAT = 1
_STAMP = re.compile(
    r"""---\n(?:(?!---\n).*\n)*?url: ["']?(?P<url>\S+?)["']?\n(?:(?!---\n).*\n)*?pulled: ["']?(?P<revision>v\d+-\w+)"""
)
_COMMENTS = re.compile(r"^# Comment by .+, \d{4}-\d\d-\d\d$(?s:.*)", re.MULTILINE)
_HTML_ENDS = ("-->", "</pre>", "?>", "]]>")


class Stamp(NamedTuple):
    """What marks a file as written by a pull: which issue it holds, and in which state."""

    url: str
    revision: str


def read_stamp(text: str) -> Stamp | None:
    stamp = _STAMP.match(text)
    return Stamp(stamp["url"], stamp["revision"]) if stamp else None


def revision_of(issue: IssueRecord) -> str:
    """Identifies the issue's state. Its time is not enough, since an issue can change twice in one second."""
    digest = hashlib.sha256((issue.model_dump_json() + issue.unfixed_reason).encode()).hexdigest()
    return f"v{FORMAT}-{digest[:16]}"


def render(issue: IssueRecord, comments: Sequence[IssueComment] | None, url: str, earlier: str = "") -> str:
    """If the comments could not be read, those of the `earlier` text stay, and the stamp says that some are missing."""
    title = " ".join("".join(sign if sign.isprintable() else " " for sign in issue.title).split())
    front = (
        "---",
        f"issue: {issue.number}",
        f"state: {'closed' if issue.state == 'closed' else 'open'}",
        *([f"state_reason: {issue.unfixed_reason}"] if issue.unfixed_reason else []),
        f"title: {json.dumps(title, ensure_ascii=False)}",
        f"url: {url}",
        f"pulled: {revision_of(issue)}{'_partial' if comments is None else ''}",
        "---",
    )
    parts = ["\n".join(front), _closed_off(issue.body)]
    if comments is None and (kept := _COMMENTS.search(earlier)):
        parts.append(kept[0].rstrip())
    for comment in comments or ():
        # A top-level heading ends any "Expected" section above it.
        author = re.sub(r"[^\w.-]+", "-", comment.author).strip("-") or "a deleted user"
        parts += [f"# Comment by {author}, {comment.created_at.astimezone(UTC):%Y-%m-%d}", _closed_off(comment.body)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _closed_off(body: str) -> str:
    """The text, with the end of any fence or HTML block that would otherwise swallow the next heading."""
    text = re.sub(r"\r\n?", "\n", body).strip("\n").rstrip()
    parser = MarkdownIt()
    last = parser.parse(f"{text}\n\n# next")[-1]
    if last.type == "fence":
        return f"{text}\n{last.markup}"
    if last.type == "html_block":
        tag = re.match(r"\s*<(script|style|textarea)", last.content, re.IGNORECASE)
        for end in (f"</{tag[1]}>",) if tag else _HTML_ENDS:
            if parser.parse(f"{text}\n{end}\n\n# next")[-1].type == "heading_close":
                return f"{text}\n{end}"
    return text
