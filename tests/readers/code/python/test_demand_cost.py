"""What a reading only passes over is not run, although what it may do still counts."""

import pytest

from tests.readers.code.python.harness import read, value
from tests.readers.code.python.test_demand import ran  # noqa: F401

pytestmark = pytest.mark.usefixtures("ran")

JOB = """
import lib, hw
from far import {name}
class Job:
    def work(self): {name}()
def f(a, b, s):
    hw.TILE = 4
    lib.submit(Job())
    return hw.TILE
"""
FILES = {"hw.py": "TILE = 1", "far.py": "import hw\ndef idle(): pass\ndef patch(): hw.TILE = 7"}


def test_an_unread_call_needs_no_module_that_its_operands_only_name(ran):  # noqa: F811
    assert value(read(JOB.format(name="idle"), files=FILES)) == 4
    assert "far.py" not in ran


def test_an_unread_call_may_patch_through_a_method_that_calls_what_was_put_off():
    assert "v" in read(JOB.format(name="patch"), files=FILES).unread


@pytest.mark.parametrize("handed", ["HOOKS", "holder"])
def test_an_unread_call_may_patch_through_a_value_that_was_put_off(handed):
    files = FILES | {"holder.py": "from far import patch\nHOOKS = [patch]"}
    header = "import lib, hw, holder\nfrom far import patch\nHOOKS = [patch]\n"
    source = f"{header}def f(a, b, s):\n    hw.TILE = 4\n    lib.submit({handed})\n    return hw.TILE\n"
    assert "v" in read(source, files=files).unread
