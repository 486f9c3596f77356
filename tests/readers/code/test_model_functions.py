import pytest

from checker.design.context import RunContext
from checker.readers.code.frontend import frontend_for

PYTHON = """
def yes_pages(n): return (n + 4095) // 4096
def yes_width(half): return 2 if half else 4
def yes_through(n): return yes_pages(n)
def yes_fits(n): return n <= 4096
def yes_stored(self, n):
    size = n * 4
    self.size = size
def yes_printed(n): print(f"{n / 2**30} GiB")
def no_index(items): return items[len(items) - 1]
def no_text(n): return "page " + str(n)
def no_log(n): logger.info(n * 2)
def no_tensor(n): return torch.zeros(n * 2)
def no_getter(self): return self.size
"""
CPP = """
int yes_pages(int n) { return (n + 4095) / 4096; }
int yes_area(int m, int n) { return m * n; }
int yes_width(bool half) { if (half) return 2; return 4; }
int yes_through(int n) { return yes_pages(n); }
void yes_stored(int n, int &out) { out = n << 2; }
struct yes_Made { int size; yes_Made(int n) : size(n * 4) {} };
int no_index(int *items, int n) { return items[n - 1]; }
Node *no_pointer(Tree *tree) { Node *root = tree->root; return root; }
void no_loop(int n) { for (int i = 0; i < n - 1; i += 2) Visit(i); }
"""


@pytest.mark.parametrize(("file", "source"), [("m.py", PYTHON), ("m.cpp", CPP)])
def test_the_listing_says_which_functions_compute_a_number(tmp_path, file, source):
    (tmp_path / file).write_text(source)
    listed = frontend_for(file, RunContext(tmp_path)).functions(file)
    assert len(listed) >= 9
    assert [it.name for it in listed if it.computes_number != it.name.startswith("yes")] == []
