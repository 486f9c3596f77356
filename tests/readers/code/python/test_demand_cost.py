"""What a reading only passes over is not run, although what it may do still counts."""

import pytest

from checker.readers.code.python import demand, unrun_code
from tests.readers.code.python.harness import read, value
from tests.readers.code.python.test_demand import HW, OTHERS, PATCHES, ran  # noqa: F401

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
    files = FILES | {"holder.py": "from far import patch as hook\nN = 1"}
    header = (
        "import lib, hw, holder\nfrom far import patch\nHOOKS = [patch]\n"
        if handed == "HOOKS"
        else "import lib, hw, holder\n"
    )
    source = f"{header}def f(a, b, s):\n    hw.TILE = 4\n    lib.submit({handed})\n    return hw.TILE\n"
    assert "v" in read(source, files=files).unread


def test_the_packages_around_the_entry_are_not_run(ran):  # noqa: F811
    files = {"pkg/__init__.py": "from . import sub\nN = 1", "pkg/sub/__init__.py": "from .m import f"}
    assert value(read("def f(a, b, s): return a + 1", files=files, file="pkg/sub/m.py")) == 4
    assert ran == {"pkg/sub/m.py"}


def test_a_package_may_still_patch_the_entry():
    files = {"pkg/__init__.py": "from . import m\nm.N = 7"}
    assert value(read("N = 1\ndef f(a, b, s): return N", files=files, file="pkg/m.py")) == 7


@pytest.mark.parametrize("copy", ["list(SIZES)", "tuple(SIZES)", "np.asarray(SIZES)"])
def test_copying_a_table_does_not_make_a_module_needed(copy, ran):  # noqa: F811
    files = {"hw.py": "SIZES = [5]", "far.py": f"import numpy as np\nfrom hw import SIZES\nX = {copy}"}
    assert value(read("import hw, far\ndef f(a, b, s): return hw.SIZES[0]", files=files)) == 5
    assert "far.py" not in ran


@pytest.mark.parametrize(
    "reset",
    [
        "hw.TABLE['k'] = 1",
        "hw.TABLE = {'k': 1}",
        "if lib.flag():\n    hw.TABLE['k'] = 1\n    idle()\nelse:\n    hw.TABLE['k'] = 1",
    ],
)
def test_what_is_written_between_two_havocs_is_havocked_again(reset):
    files = {"hw.py": "TABLE = {'k': 0}", "far.py": "import hw\ndef idle(): pass\ndef patch(): hw.TABLE['k'] = 7"}
    source = f"import lib, hw\nfrom far import idle, patch\npatch()\n{reset}\npatch()\n"
    assert value(read(f"{source}def f(a, b, s): return hw.TABLE['k']", files=files)) == 7


@pytest.mark.parametrize("limit", ["MAX_SUSPECTED", "MAX_HAVOC_STEPS"])
def test_a_value_is_unread_if_too_much_code_may_patch_it(limit, monkeypatch):
    monkeypatch.setattr(demand, limit, -1)
    files = {"hw.py": "TILE = 1", "far.py": "import hw\nhw.TILE = 7", "idle.py": ""}
    why = read("import idle, hw, far\ndef f(a, b, s): return hw.TILE", files=files).unread["v"]
    assert "sets an attribute of `hw`" in why.reason
    assert "--effort" in why.hint


@pytest.mark.parametrize("patch", PATCHES)
def test_no_patch_is_missed_past_that_limit(patch, monkeypatch):
    files = {"hw.py": HW, "far.py": patch, **OTHERS}
    source = "import far, hw\ndef f(a, b, s): return hw.total()"
    expected = value(read(source, files=files))
    monkeypatch.setattr(demand, "MAX_SUSPECTED", 0)
    reading = read(source, files=files)
    assert "v" in reading.unread or value(reading) == expected


CALLED_BACK = """
import lib, hw, idle
SIZES, ROWS = [1], [2]
def hook():
    SIZES[0] = ROWS.copy().pop()
def f(a, b, s):
    lib.register(hook)
    return {}
"""


@pytest.mark.parametrize(("result", "runs"), [("a", False), ("ROWS[0] + 1", True)])
def test_a_callback_is_run_only_if_the_call_reads_what_it_names(result, runs, monkeypatch):
    called, call_back = [], unrun_code.call_back
    monkeypatch.setattr(unrun_code, "call_back", lambda *operands: called.append(call_back(*operands)))
    assert value(read(CALLED_BACK.format(result), files={"hw.py": "", "idle.py": ""})) == 3
    assert bool(called) == runs


def test_what_a_callback_assigns_is_unread():
    assert "v" in read(CALLED_BACK.format("SIZES[0]"), files={"hw.py": "", "idle.py": ""}).unread


@pytest.mark.parametrize("use", ["lib.show(Kind.A.value.hw)", "lib.show(hw=1)"])
def test_an_attribute_or_keyword_that_is_spelled_like_a_module_does_not_pass_it_on(use, ran):  # noqa: F811
    files = {"hw.py": "TILE = 4", "far.py": f"import lib, hw\nfrom kinds import Kind\n{use}", "kinds.py": ""}
    assert value(read("import hw, far\ndef f(a, b, s): return hw.TILE", files=files)) == 4
    assert "far.py" not in ran


@pytest.mark.parametrize(
    "far",
    ["import pkg\nm = pkg.hw", "import pkg as p\nm = p.hw", "from box import p\nm = p.hw", "import box\nm = box.p.hw"],
)
def test_a_module_that_is_passed_on_as_an_attribute_of_its_package_may_be_patched(far):
    files = {"pkg/__init__.py": "from . import hw", "pkg/hw.py": "TILE = 4", "box.py": "import pkg\np = pkg"}
    source = "from pkg import hw\nimport far\ndef f(a, b, s): return hw.TILE"
    assert value(read(source, files=files | {"far.py": f"{far}\nm.TILE = 7"})) == 7
