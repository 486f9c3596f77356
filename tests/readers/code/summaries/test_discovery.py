import pytest

from checker.design.context import RunContext
from checker.readers.code.frontend import frontend_for
from checker.readers.code.read import read_entry
from checker.readers.code.summaries import discovery
from checker.readers.code.summaries.ranges import FullRanges, GuessedRanges
from checker.readers.code.summaries.summary import InputOrigin
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.evaluate import value_at

FULL = Domain(0, 2**48)


@pytest.fixture
def summarise(project):
    def summary_of(source, name="f", ranges=None):
        path = "m.py" if "def " in source else "m.cpp"
        frontend = frontend_for(path, RunContext(project.write({path: source}).root))
        return frontend.summarise(frontend.find(path, name), ranges or FullRanges())

    return summary_of


def inputs(summary):
    return {it.path: it for it in summary.inputs.values()}


def outputs_at(summary, point):
    values = {inputs(summary)[path].name: value for path, value in point.items()}
    return {it.path: value_at(it.claim.value, values) for it in summary.outputs.values()}


def test_parameters_attributes_keys_and_unread_calls_are_inputs(summarise):
    summary = summarise("""
        import sdk
        def f(cfg, tokens):
            used = tokens * cfg.hidden * cfg.extra["layers"]
            return {"used": used, "spare": sdk.free_bytes() - used}
    """)
    assert {path: (it.origin, it.domain) for path, it in inputs(summary).items()} == {
        "tokens": (InputOrigin.ARGUMENT, FULL),
        "cfg.hidden": (InputOrigin.STORAGE, FULL),
        "cfg.extra['layers']": (InputOrigin.STORAGE, FULL),
        "sdk.free_bytes()": (InputOrigin.CALL, FULL),
    }
    point = {"tokens": 2, "cfg.hidden": 3, "cfg.extra['layers']": 5, "sdk.free_bytes()": 100}
    assert outputs_at(summary, point) == {"result['used']": 30, "result['spare']": 70}
    assert all(summary.model.value(name) is not None for name in summary.outputs)


def test_a_method_s_outputs_are_what_it_stores(summarise):
    summary = summarise("""
        class Pool:
            def f(self, tokens):
                self.pages = -(-tokens // self.page)
    """)
    assert outputs_at(summary, {"tokens": 9, "self.page": 4}) == {"self.pages": 3}
    assert [it.reason for it in summary.failures] == ["divides by zero"]


def test_cpp_members_and_output_arguments(summarise):
    summary = summarise("""
        #include <cstdint>
        struct Split { uint32_t perCore, tail; };
        struct Tiler {
            void f(uint16_t rows, Split &out) const { out.perCore = rows / cores_; out.tail = rows % cores_; }
            uint32_t cores_;
        };
    """)
    assert {path: it.domain.high for path, it in inputs(summary).items()} == {"rows": 2**16 - 1, "cores_": 2**32 - 1}
    assert outputs_at(summary, {"rows": 11, "cores_": 4}) == {"out.perCore": 2, "out.tail": 3}


def test_cpp_types_are_looked_up_as_the_compiler_would(summarise):
    summary = summarise("""
        #include <cstdint>
        namespace other { enum class Mode { kOnly }; }
        enum class Mode { kRow = 1 << 2, kColumn };
        using Count = uint8_t;
        int64_t f(Count n, Mode mode) { return mode == Mode::kRow ? n : 2 * n; }
    """)
    assert [it.domain for it in summary.inputs.values()] == [Domain(0, 255), Domain(values=(4, 5))]


def test_a_field_and_a_test_for_none_have_their_paths(summarise):
    summary = summarise("""
        from dataclasses import dataclass
        @dataclass
        class Shape:
            rows: int
        def f(shape: Shape, limit=None):
            return shape.rows if limit is None else min(shape.rows, limit)
    """)
    assert {path: it.domain for path, it in inputs(summary).items()} == {
        "shape.rows": FULL,
        "limit is None": BOOLEANS,
        "limit": FULL,
    }


def test_the_caller_chooses_the_ranges(summarise):
    source = "def f(n, k):\n  return k if n > 5000 else 2 * k"
    guessed = summarise(source, ranges=GuessedRanges(1, 64))
    assert [it.domain for it in guessed.inputs.values()] == [Domain(1, 2**14), Domain(1, 64)]
    assert [it.domain for it in summarise(source).inputs.values()] == [FULL, FULL]


def test_a_summary_drops_echoes_and_failing_options(summarise):
    source = """
        def f(cfg, n, idle, mode="a"):
            if mode != "a":
                raise ValueError(mode)
            return {"echo": cfg.rows, "twice": 2 * n}
    """
    summary = summarise(source)
    assert (list(summary.outputs), list(summary.inputs)) == (["twice"], ["n", "idle", "mode"])
    assert summary.inputs["mode"].domain.values == ("a",)


def test_an_output_that_cannot_be_read_is_named_with_its_line(summarise):
    summary = summarise("import sdk\ndef f(n):\n  return sdk.draw() - sdk.draw()")
    assert (summary.outputs, list(summary.inputs)) == ({}, ["n"])
    assert (summary.unread["result"].at.line, "several values" in summary.left_out["result"]) == (3, True)


def test_the_locals_stand_in_for_a_missing_result(summarise):
    assert list(summarise("def f(n):\n  size = 2 * n").outputs) == ["size"]


def test_assumptions_point_at_the_code(summarise):
    summary = summarise("import sdk\ndef f(cfg):\n  assert sdk.is_ready()\n  return 2 * cfg.rows")
    assert {str(it.at) for it in summary.assumes} == {"m.py:3"}


def test_the_attributes_of_a_helper_are_found_together(summarise, monkeypatch):
    readings = []
    monkeypatch.setattr(discovery, "read_entry", lambda *given: readings.append(given) or read_entry(*given))
    summary = summarise("def size(c): return c.a * c.b + c.d * (c.e if c.wide else c.g)\ndef f(c): return size(c)")
    assert (len(summary.inputs), len(readings)) == (6, 3)
