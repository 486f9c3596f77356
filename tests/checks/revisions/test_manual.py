import re

import pytest

from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs/diff.md").read_text(encoding="utf-8")
SECTIONS = {text.partition("\n")[0]: text for text in re.split(r"(?m)^#{1,2} (?=[A-Z])", PAGE) if "```console" in text}


@pytest.mark.parametrize("title", SECTIONS)
def test_the_manuals_examples(project, commit, title):
    """A section's last file is the change, and the others are committed before it."""
    *before, after = re.findall(r"(?ms)^`(\S+)`:\n\n```\w+\n(.*?)^```$", SECTIONS[title])
    commit(dict(before))
    project.write(dict([after]))
    for command, lines, shown in re.findall(
        r"(?ms)^\$ specproof (.*?)(?: \| head -(\d+))?\n(.*?)^```$", SECTIONS[title]
    ):
        printed = project.run(*command.split()).out.splitlines(keepends=True)
        assert "".join(printed[: int(lines or len(printed))]) == shown
