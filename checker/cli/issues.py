"""`specproof issues pull URL`, the only command that uses the network."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from checker.cli.options import add_folder_argument, project_folder
from checker.design.errors import SpecproofError
from checker.reports.harmless import harmless
from checker.trackers.pull import pull

FOLDER = Path("specs/issues")


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    summary = f"write the issues of a GitHub, Gitea, Forgejo or GitLab repository to {FOLDER.as_posix()}/"
    command = actions.add_parser(
        "pull",
        help=summary,
        description=f"W{summary[1:]}.",
        epilog="A token is read from the environment, and sent only to its own server: GITHUB_TOKEN to github.com, "
        "GITLAB_TOKEN to GITLAB_HOST (default: gitlab.com), GITEA_TOKEN to GITEA_HOST, FORGEJO_TOKEN to FORGEJO_HOST, "
        "GH_ENTERPRISE_TOKEN or GITHUB_ENTERPRISE_TOKEN to GH_HOST.",
        allow_abbrev=False,
    )
    command.add_argument("url", metavar="URL", help="a repository or one issue, as in the browser's address bar")
    add_folder_argument(command)
    command.add_argument("--refresh", action="store_true", help="fetch every issue again, changed or not")


def run(options: Namespace) -> int:
    root = project_folder(options.directory)
    if not root.is_dir():
        raise SpecproofError(f"{root} is not a folder")
    pulled = pull(options.url, root / FOLDER, _notify, refresh=options.refresh)
    for label, files in (("new", pulled.new), ("changed", pulled.changed)):
        for file in files:
            print(harmless(f"{label:8}{file.as_posix()}"))
    print(f"Issues: {len(pulled.new)} new, {len(pulled.changed)} changed, {pulled.unchanged} unchanged.")
    return 0


def _notify(message: str) -> None:
    print(harmless(f"specproof: {message}"), file=sys.stderr, flush=True)
