"""A key of `given` stands for what it means, however that is spelled, and not for what only shares its spelling."""

import pytest

from tests.readers.code.python.harness import read, value

HELPERS = "import lib\ndef size(x): return x.numel()\ndef count(xs): return len(xs)\n"


def reading(body):
    given = {"x.numel()": "a", "len(xs)": "a", "lib.pad(n)": "a"}
    return read(f"{HELPERS}def f(x, w, xs, n):\n    {body}\n", "f(_, _, _, b)", given=given)


@pytest.mark.parametrize(
    "body",
    [
        "return x.numel() + size(w)",
        "return size(x) + size(w)",
        "t = x.numel(); x = x.half(); return t + x.numel()",
        "t = lib.pad(n); n *= 2; return t + lib.pad(n)",
    ],
)
def test_with_other_operands_it_is_unread(body):
    assert "v" in reading(body).unread


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return x.numel() + size(x)", 6),
        ("x = x.half(); return x.numel() + x.numel()", 6),
        ("return len(xs) + count([1, 2])", 5),
        ("xs = [1]; t = len(xs); xs.append(1); return t + len(xs)", 5),
        ("t = len(xs); xs = [1]; return t + len(xs)", 4),
        ("return sum(lib.pad(n) for n in range(4))", 12),
    ],
)
def test_with_its_own_operands_it_is_given(body, expected):
    assert value(reading(body)) == expected


def test_the_finding_does_not_ask_for_the_key_again():
    why = reading("return x.numel() + size(w)").unread["v"]
    assert not why.given and "other values" in why.hint


@pytest.mark.parametrize(
    ("key", "body"),
    [
        ("parallel.world()", "parallel.world() + parallel.twice()"),
        ("world()", "world() + 2 * parallel.world()"),
        ("c.size()", "c.size() + c.twice() + 0 * Part().twice()"),
        ("c.size()", "c.size() + Part().twice() + 4"),
        ("BASE['k']", "BASE['k'] + COPY['k'] + TOTAL"),
        ("c.k", "c.k + 2 * c.copied"),
        ("parallel.world()", "parallel.world() + parallel.AT_IMPORT"),
        ("c.size()", "c.size() + 2 * c.first"),
        ("parallel.ways('tp')", "parallel.ways('tp') + parallel.both() + 2"),
        ("parallel.WAYS", "parallel.WAYS + 2 * RENAMED"),
        ("LIST[0]", "LIST[0] + 2 * SUMS[0]"),
        ("TUPLE[0]", "TUPLE[0] + 2 * SUMS[1]"),
        ("NESTED['x']['k']", "NESTED['x']['k'] + 2 * DEEP['x']['k']"),
    ],
)
def test_a_key_holds_however_the_code_reaches_it(key, body):
    source = f"""
        import copy, parallel
        from parallel import world, WAYS as W
        LIST, TUPLE, NESTED, RENAMED = [1], (1,), dict(x=dict(k=1)), W
        SUMS, DEEP = (sum(LIST), sum(TUPLE)), copy.deepcopy(NESTED)
        BASE = dict(k=1)
        COPY, TOTAL = dict(BASE), sum(BASE.values())
        class Part:
            def __init__(self):
                self.k = 1
                self.copied = vars(self)["k"]
                self.first = self.size()
            def size(self): return 1
            def twice(self): return 2 * self.size()
        def f(c): return {body}
    """
    parallel = """
        WAYS = 1
        def world(): return 1
        def twice(): return 2 * world()
        def ways(group): return 1
        def both(): return ways("tp") + ways("pp")
        AT_IMPORT = twice()
    """
    files = {"parallel.py": parallel}
    assert value(read(source, "f(Part())", files=files, given={key: "a"})) == 9


def test_an_array_may_truncate_a_float():
    source = "import numpy\ndef f(a):\n    x = numpy.zeros(2, dtype=int)\n    x[0] = a / 2\n    x[1] = a\n"
    assert list(read(source, "f(a)", {"v": "x[0]", "w": "x[1]"}).unread) == ["v"]


@pytest.mark.parametrize("setting", ["self.__dict__.update(more)", "[setattr(self, n, v) for n, v in more.items()]"])
def test_a_skipped_constructor_may_set_any_attribute_by_name(setting):
    source = f"class M:\n    k = 1\n    def __init__(self, **more): {setting}\n    def size(self): return self.k\n"
    assert "v" in read(source, "M.size(obj())").unread
