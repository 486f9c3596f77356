import pytest

from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.readers.code.frontend import frontend_for

FILES = {
    "m.py": """
        def pages(n, /, size=4, *, pad):
            def inner(): return 1
            return n // size
        class Pool:
            def reserve(self, tokens): self.pages = tokens
            @staticmethod
            def cost(n): return n
            class Inner:
                def cost(self): return 1
    """,
    "util.h": "inline int Twice(int n) { return 2 * n; }",
    "m.cpp": """
        #include "util.h"
        namespace tiling {
        struct Tiler {
            bool Plan(int rows, int &out);
            struct Step { int Size() const { return 4; } };
        };
        int Up(int n) { return n; }
        int Up(int n, int step) { return n + step; }
        }
        bool tiling::Tiler::Plan(int rows, int &out) {
            out = rows;
            return true;
        }
        int Declared(int n);
    """,
}


@pytest.fixture
def frontend(project):
    project.write(FILES)
    return lambda path: frontend_for(path, RunContext(project.root))


def listed(frontend, path):
    return [(it.name, it.lines.start, it.parameters, it.owner) for it in frontend(path).functions(path)]


def test_a_python_file_lists_its_functions_and_methods(frontend):
    assert listed(frontend, "m.py") == [
        ("pages", 1, ("n", "size", "pad"), ""),
        ("Pool.reserve", 5, ("tokens",), "Pool"),
        ("Pool.cost", 7, ("n",), "Pool"),
        ("Pool.Inner.cost", 9, (), "Pool.Inner"),
    ]


def test_a_cpp_file_lists_the_bodies_that_it_holds_itself(frontend):
    assert listed(frontend, "m.cpp") == [
        ("tiling::Tiler::Step::Size", 5, (), "Step"),
        ("tiling::Up", 7, ("n",), ""),
        ("tiling::Up", 8, ("n", "step"), ""),
        ("tiling::Tiler::Plan", 10, ("rows", "out"), "Tiler"),
    ]


@pytest.mark.parametrize(
    ("path", "name", "meant"),
    [
        ("m.py", "reserve", "Pool.reserve"),
        ("m.py", "Pool::cost", "Pool.cost"),
        ("m.cpp", "Tiler.Plan", "tiling::Tiler::Plan"),
        ("m.cpp", "Twice", "Twice"),
    ],
)
def test_a_name_may_lack_its_qualifiers(frontend, path, name, meant):
    assert frontend(path).find(path, name).name == meant


def test_a_method_of_two_classes_needs_its_class(frontend):
    with pytest.raises(SpecproofError, match=r"Pool\.cost"):
        frontend("m.py").find("m.py", "cost")


def test_other_files_have_no_front_end(frontend):
    assert frontend("m.json") is None
