"""A function that unread code may run changes what it names, and not only what it is handed."""

import pytest

from tests.readers.code.python.harness import program, read, value

HEADER = """
import lib, other
TABLE, COUNT = {"k": 1}, 1
def change(table):
    table["k"] = 2
def change_table():
    TABLE["k"] = 2
class Counter:
    def bump(self):
        global COUNT
        COUNT += 1
"""
FILES = {"other.py": "SIZES = [1]\ndef grow():\n    SIZES.append(2)\n"}


def with_method(statement):
    return f"class K:\n    n = 1\n    def run(self): {statement}\nlib.use(K())\n"


CHANGED = {
    "a decorated function": "@lib.wrap\ndef g(): TABLE['k'] = 2\ng()\nreturn TABLE['k']",
    "a function in a list": "lib.use([change_table])\nreturn TABLE['k']",
    "a method": with_method("TABLE['k'] = 2") + "return TABLE['k']",
    "a method that hands it on": with_method("change(TABLE)") + "return TABLE['k']",
    "a method that calls a function": with_method("change_table()") + "return TABLE['k']",
    "a method of another class": with_method("Counter().bump()") + "return COUNT",
    "a function of another module": with_method("other.grow()") + "return len(other.SIZES)",
    "a class by its name": with_method("K.n += 1") + "return K.n",
    "a class through its object": with_method("type(self).n += 1") + "return K.n",
    "a static method": "class K:\n    @staticmethod\n    def g(): change_table()\nlib.use(K())\nreturn TABLE['k']",
    "__new__": "class K:\n    def __new__(cls): change_table()\nK()\nreturn TABLE['k']",
    "__del__": "xs = [1]\nclass K:\n    def __del__(self): xs[0] = 2\nK()\nreturn xs[0]",
    "a moving alias": "x, y = [0], [0]\np = x\nfor i in range(lib.N):\n    p[0] += 1\n    p = y\nreturn y[0]",
}


@pytest.mark.parametrize("name", CHANGED)
def test_what_it_may_change_is_unread(name):
    assert "v" in read(program(CHANGED[name], HEADER), files=FILES).unread


def test_what_it_only_reads_is_still_read():
    assert value(read(program(with_method("return TABLE['k'] + 1") + "return TABLE['k']", HEADER), files=FILES)) == 1
