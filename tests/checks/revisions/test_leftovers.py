"""A change that no row speaks for is named."""

import pytest

from tests.checks.revisions.test_python_changes import side

SIZE = "def size(n): return n * 4\n"
LEFT_OUT = {
    "COST": "COST = {'mm': lambda n: «2¦3» * n}\n",
    "m.py": "if __name__ == '__main__':\n    print(size(«2¦3»))\n",
    "pick": "def pick(cfg): return cfg.«heads¦kv_heads»\n",
    "Large.cores": "class Large(Chip):\n    name = 'large'\n    «pass¦cores = 8»\n",
    "Small": "class Small(«Chip¦Board»): pass\n",
    "Chip.n": "class Chip:\n    @n.setter\n    def n(self, n): self._n = n * «2¦3»\n",
    "hw.json": '--- hw.json\n{"cores": «2¦3»}\n',
}


def notices(diff, text):
    report = diff(*(side(f"--- m.py\n{SIZE}{text}", it) for it in (1, 2)))
    return [it for it in report.get("notices", ()) if it.startswith("Changed")]


@pytest.mark.parametrize("name", LEFT_OUT)
def test_what_is_not_compared_is_named(name, diff):
    assert notices(diff, LEFT_OUT[name]) == [f"Changed, but not compared: `{name}`."]


def test_a_constant_that_a_row_speaks_for_is_not_named(diff):
    assert not notices(diff, "KB = «1024¦2**10»\nMB = KB * KB\n«¦NEW = 1»\ndef f(n): return n * MB\n")


@pytest.mark.parametrize("constructor", ["(self): self.k = «2¦3»", "(self, k=«2¦3»): self.k = k"])
def test_what_a_models_constructor_stores_is_compared(constructor, diff):
    text = f"--- m.py\nclass A:\n    def __init__{constructor}\n    def f(self, n): return n * self.k\n"
    assert diff(side(text, 1), side(text, 2)).alarms == [("mismatch", "A.__init__")]


def test_a_new_subclass_changes_nothing(diff):
    text = "--- m.py\nclass A:\n    K = 1\n    def f(self, n): return n * self.K\n«¦class B(A):\n    K = 2»\n"
    assert not diff(side(text, 1), side(text, 2)).alarms
