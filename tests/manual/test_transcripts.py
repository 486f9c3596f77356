"""On pages that show some files and then a command, the command prints what the page says."""

import re
import shlex

import pytest

from tests.manual.test_first_examples import files_in
from tests.programs import CHECKOUT


@pytest.mark.parametrize("name", ["scan.md", "fixing.md", "formats.md"])
def test_the_output_is_real(project, name):
    page = (CHECKOUT / "docs" / name).read_text("utf-8")
    ((command, shown),) = re.findall(r"(?ms)^```console\n\$ (.*?)\n(.*?)^```", page)
    assert project.write(files_in(page)).run(*shlex.split(command)[1:]).out == shown
