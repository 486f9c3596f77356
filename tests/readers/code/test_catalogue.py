import pytest

from checker.design.context import RunContext
from checker.project.codec import decode, encode
from checker.project.load import load_rules
from checker.readers.code.catalogue import Catalogue, list_file

FILES = {
    "maths.py": "def ceil_div(a, b): return -(-a // b)\ndef label(n): return 'page ' + str(n)",
    "model.py": """
        from maths import ceil_div
        class Pool:
            def __init__(self, pages): self.size = pages * 4096
            @property
            def spare(self): return self.size // 8
            def is_tight(self, n): return 2 * n > self.size
            def blocks(self, n):
                if self.is_tight(n):
                    return 0
                return ceil_div(self.spare, n)
        def even(n): return 1 if n == 0 else odd(n - 1)
        def odd(n): return 0 if n == 0 else even(n - 1)
    """,
    "tiling.cpp": """
        #include "missing.h"
        namespace a::b {
        template <class T, int N = 2> static __device__ T Up(T n) { return (n + N - 1) / N; }
        struct API Plan final : Base<int> {
            Plan(int n) : rows_(n * 2) {}
            int operator()(int n) const { return n + rows_; }
            int Blocks() const;
            int rows_;
        };
        #if 0
        int Unused(int n) { return n * 2; }
        #endif
        int Plan::Blocks() const { return Up<int, 4>(rows_); }
        TEST(Plan, Works) { total = 1 + 2; }
        }
    """,
}


def catalogue_of(project, rules=None):
    context = RunContext(project.write(FILES | ({"rules/a.yaml": rules} if rules else {})).root)
    return Catalogue(it for path in FILES for it in list_file(context, path)), context


def test_a_model_function_is_one_that_no_other_uses(project):
    catalogue, _ = catalogue_of(project)
    assert [it.name for it in catalogue.model_functions()] == [
        *("Pool.__init__", "Pool.blocks", "even"),
        *("a::b::Plan::Plan", "a::b::Plan::operator()", "a::b::Plan::Blocks"),
    ]
    assert decode(encode(catalogue.functions)) == catalogue.functions


@pytest.mark.parametrize(
    ("file", "call", "covered"),
    [
        ("model.py", "Pool.blocks(obj(), n)", {"blocks", "is_tight", "spare", "ceil_div"}),
        ("model.py", "Pool(n).spare", {"__init__", "spare"}),
        ("tiling.cpp", "a::b::Up(n)", {"Up"}),
    ],
)
def test_an_entry_covers_what_it_calls(project, file, call, covered):
    rules = f"inputs: {{n: 1..9}}\ncode:\n  - file: {file}\n    call: {call}\n    gives: {{x: result}}"
    catalogue, context = catalogue_of(project, rules)
    assert {it.word for it in catalogue.covered_by(load_rules(context))} == covered
