import pytest
import yaml


@pytest.fixture
def draft(project):
    """Drafts a rule file, checks that it passes with all of it proved, and returns its content."""

    def draft_of(file, function, source):
        run = project.write({file: source}).run("init", f"{file}::{function}")
        assert run.status == 0, run.err
        report = project.check()
        assert [finding for finding in report["findings"] if finding["kind"] != "jump"] == []
        assert report["summary"]["proved"] == len(report["checks"])
        (written,) = project.root.glob("rules/*.yaml")
        return yaml.load(written.read_text(encoding="utf-8"), yaml.BaseLoader)

    return draft_of


def test_the_starter_passes_beside_documents_that_use_its_names(project):
    assert project.write({"specs/a.md": "pages = rows + 1"}).run("init").status == 0
    report = project.check()
    assert (report["findings"], report["summary"]["proved"]) == ([], 2)


@pytest.mark.parametrize("target", [(), ("m.py::model",)])
def test_nothing_is_overwritten(project, target):
    run = project.write({"rules/model.yaml": "mine", "m.py": "def model(x): return x + 1"}).run("init", *target)
    assert (run.status, (project.root / "rules/model.yaml").read_text()) == (2, "mine")
    assert "--output" in run.err


def test_a_file_outside_the_default_folder_comes_with_its_option(project):
    assert "specproof check --rules design/a.yaml" in project.run("init", "--output", "design/a.yaml").out


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("m.py::", "FILE::FUNCTION"),
        ("mm.py::pages", "did you mean `m.py`?"),
        ("m.py::page", "did you mean `pages`?"),
        ("m.py::show", "gives no number"),
        ("m.py::refuse", "fails for every input"),
        ("broken.py::f", "broken.py:1"),
        ("m.cpp::Absent", "no function `Absent`"),
        ("m.txt::f", "not Python, C or C++"),
    ],
)
def test_a_bad_target_is_refused_and_writes_nothing(project, target, message):
    source = "def pages(n): return n // 4\ndef show(n): print(n)\ndef refuse(n):\n  assert n < n\n  return n"
    run = project.write({"m.py": source, "broken.py": "def f(:", "m.cpp": "", "m.txt": ""}).run("init", target)
    assert run.status == 2
    assert message in run.err
    assert not (project.root / "rules").exists()


def test_a_function_becomes_formulas_that_catch_a_later_slip(project, draft):
    source = """
        PAGE = 4096
        def get_pages(rows, width):
            size = rows * width
            return (size + PAGE - 1) // PAGE
    """
    rules = draft("m.py", "get_pages", source)
    assert rules["inputs"] == {"rows": "1..4096", "width": "1..4096"}
    assert (rules["constants"], rules["quantities"]) == (
        {"PAGE": "4096"},
        {"size": "rows * width", "pages": "ceil(size / PAGE)"},
    )
    assert "1..4096                         # guessed" in (project.root / "rules/get_pages.yaml").read_text()
    assert project.check({"m.py": source.replace(" - 1", "")}).alarms == [("mismatch", "pages")]


def test_the_kind_of_each_input_is_guessed_from_its_use(draft):
    source = """
        WIDTHS = {"fp16": 2, "fp32": 4}
        def cost(n, dtype, causal, log, share=0.5, *, mode="train"):
            log.info("start")
            work = n * WIDTHS[dtype] * share
            if causal:
                work /= 2
            return 3 * work if mode == "train" else work
    """
    assert draft("m.py", "cost", source)["inputs"] == {
        "n": "1..4096",
        "dtype": ["fp16", "fp32"],
        "causal": "bool",
        "share": {"range": "0..1", "type": "real"},
        "mode": ["train", "other"],
    }


def test_a_method_takes_what_it_reads_as_given(draft):
    source = """
        import dist
        class Layer:
            def __init__(self, path):
                self.cfg = load(path)
            @property
            def width(self):
                return self.cfg.heads * self.cfg["head_dim"]
            def memory(self, tokens):
                weights = self.width * self.width / dist.get_world_size()
                return weights, tokens * self.width
    """
    (entry,) = draft("m.py", "Layer.memory", source)["code"]
    assert entry["call"] == "Layer.memory(obj(), tokens)"
    assert sorted(entry["given"].values()) == ["head_dim", "heads", "world_size"]
    assert entry["gives"] == {"weights": "result[0]", "memory_1": "result[1]"}


def test_assumptions_rule_out_what_the_code_refuses(draft):
    source = """
        def share(total, used, parts):
            if total % parts:
                raise ValueError("uneven")
            return total / (total - used)
    """
    assert draft("m.py", "share", source)["assume"] == ["total % parts == 0", "total - used != 0"]


def test_code_that_needs_large_numbers_gets_a_wider_range(draft):
    source = "def f(n):\n  assert n * n > 10**10\n  return n + 1"
    assert draft("m.py", "f", source)["inputs"] == {"n": "1..2^18"}


def test_a_loop_is_summed_or_left_for_the_code_to_define(draft):
    source = """
        def plan(n):
            padded = 1
            while padded < n:
                padded *= 2
            return {"padded": padded, "size": 4 * padded, "pairs": sum(i for i in range(n))}
    """
    quantities = draft("m.py", "plan", source)["quantities"]
    assert (quantities["padded"], quantities["size"]) == ({}, "4 * padded")
    assert quantities["pairs"]


def test_names_that_mean_something_in_a_formula_are_safe(draft):
    source = "def f(B, s, pi, max, true, 行数):\n  return 2 * B / s + pi * max + true * 行数"
    assert len(draft("m.py", "f", source)["inputs"]) == 6


def test_cpp_is_narrowed_to_where_it_does_not_overflow(draft):
    source = """
        namespace tiling {
        void Split(uint32_t m, uint32_t n, uint32_t k, uint32_t &size, uint32_t *rest) {
            size = (m * n * k + 31) & ~31u;
            *rest = m - n;
        }}
    """
    rules = draft("m.cpp", "Split", source)
    assert rules["code"][0]["call"] == "tiling::Split(m, n, k, _, _)"
    assert rules["quantities"] == {"size_part": "m * n * k", "size": "align_up(size_part, 32)", "rest": "m - n"}
    assert "rest >= 0" in rules["assume"]


def test_a_cpp_method_takes_its_members_as_given(draft):
    source = """
        enum class Mode { kRow, kColumn = 4 };
        class Tiler {
            bool Plan(Mode mode);
            int64_t Blocks() const { return (args_.m + tile_ - 1) / tile_; }
            struct { int64_t m = 0; } args_;
            int64_t tile_ = 0, blocks_ = 0;
            bool twice = false;
        };
        bool Tiler::Plan(Mode mode) {
            blocks_ = mode == Mode::kRow || twice ? 2 * Blocks() : Blocks();
            return true;
        }
    """
    rules = draft("m.cpp", "Tiler::Plan", source)
    assert rules["inputs"] == {"mode": ["0", "4"], "twice": "bool", "m": "1..4096", "tile": "1..4096"}
    assert rules["code"][0]["gives"] == {"blocks": "blocks_"}
    assert rules["quantities"]["blocks"]


KINDS_OF_METHOD = """
    from dataclasses import dataclass
    from enum import Enum
    from functools import cached_property
    from typing import NamedTuple
    class Phase(Enum):
        PREFILL = 1
        DECODE = 2
    class Cost(NamedTuple):
        reads: int
        writes: int
    @dataclass
    class Model:
        layers: int = 2
        def __post_init__(self):
            self.blocks = 2 * self.layers
        @property
        def size(self):
            return 3 * self.layers
        @cached_property
        def cached(self):
            return 3 * self.layers
        @classmethod
        def of_class(cls, n, /, *rest, scale=2, **options):
            return n * scale
        @staticmethod
        def cost(n, phase: Phase, limit=None):
            tokens = n if phase == Phase.PREFILL else 1
            return Cost(tokens if limit is None else min(tokens, limit), 2 * tokens)
"""


@pytest.mark.parametrize(
    ("method", "formulas"),
    [
        ("__post_init__", {"blocks": "2 * layers"}),
        ("size", {"size": "3 * layers"}),
        ("cached", {"cached": "3 * layers"}),
        ("of_class", {"of_class": "n * scale"}),
        (
            "cost",
            {
                "tokens": "n if phase == 'PREFILL' else 1",
                "reads": "tokens if no_limit else min(tokens, limit)",
                "writes": "2 * tokens",
            },
        ),
    ],
)
def test_each_kind_of_method(draft, method, formulas):
    assert draft("m.py", method, KINDS_OF_METHOD)["quantities"] == formulas


KINDS_OF_CPP_FUNCTION = """
    struct Shape { int64_t rows; double share; };
    template <typename T> T Blocks(T n, T block) { return (n + block - 1) / block; }
    template <typename T, int kAlign> int64_t Padded(int64_t n) { return n * sizeof(T) / kAlign; }
    struct Plan { static double Kept(const Shape &shape) { return shape.rows * shape.share; } };
    template <class T> struct Buffer { int64_t Bytes(int64_t n) { return n * sizeof(T); } };
"""


@pytest.mark.parametrize(
    ("function", "formula"),
    [("Blocks", "ceil(n / block)"), ("Padded", "floor(n * 4 / kAlign)"), ("Kept", "rows * share"), ("Bytes", "n * 4")],
)
def test_each_kind_of_cpp_function(draft, function, formula):
    assert draft("m.h", function, KINDS_OF_CPP_FUNCTION)["quantities"] == {function: formula}


@pytest.mark.parametrize(
    ("function", "formulas"),
    [
        ("Pool", {"pages": "ceil(n / 16)"}),
        ("Pool::operator()", {"value": "pages * n"}),
        ("Pool::operator+=", {"pages": "pages_in + n"}),
        ("Pool::Sum", {"Sum": "sizes_0 + sizes_1 + sizes_2"}),
        ("operator*", {"rows": "a_rows * b_rows"}),
        ("Timer", {"Timer": "size / rate"}),
        ("Split", {"Split_0": "floor(n / 4)", "Split_1": "n % 4"}),
        ("Grow", {"n": "n_in * 2"}),
        ("Passes", {"Passes": "3 * n if mode == 'train' else n"}),
    ],
)
def test_constructors_operators_and_closures_in_cpp(draft, function, formulas):
    source = """
        #include <string>
        #include <vector>
        struct Pool {
            Pool(long n) : pages_((n + 15) / 16) {}
            long operator()(long n) const { return pages_ * n; }
            Pool &operator+=(long n) { pages_ += n; return *this; }
            long Sum() const { long all = 0; for (long size : sizes_) all += size; return all; }
            long pages_;
            std::vector<long> sizes_;
        };
        struct Shape { long rows; };
        Shape operator*(const Shape &a, const Shape &b) { return {a.rows * b.rows}; }
        auto Timer(double rate) { return [rate](long size) { return size / rate; }; }
        std::pair<long, long> Split(long n) { return {n / 4, n % 4}; }
        void Grow(long &n) { n *= 2; }
        long Passes(const std::string &mode, long n) { return mode == "train" ? 3 * n : n; }
    """
    assert draft("m.cpp", function, source)["quantities"] == formulas


def test_a_missing_header_that_a_shipped_stub_stands_for_is_stubbed(draft):
    source = "#include <cuda_runtime.h>\nint Warps(const cudaDeviceProp &p, int n) { return n / p.warpSize; }"
    assert draft("m.cu", "Warps", source)["code"][0]["stubs"] == ["cuda"]


def test_tables_and_classes_of_other_files_are_looked_up(project, draft):
    project.write({"chips.py": "RATES = {'small': 2, 'large': 8}"})
    source = "from chips import RATES\ndef f(n, chip):\n  return {'time': [n / RATES[chip], n + 1]}"
    rules = draft("m.py", "f", source)
    assert rules["inputs"]["chip"] == ["small", "large"]
    assert rules["code"][0]["gives"] == {"time_0": "result['time'][0]", "time_1": "result['time'][1]"}


@pytest.mark.parametrize(("function", "formula"), [("Code::Size", "n * 8"), ("Cost", "n * 3")])
def test_an_explicit_specialization_is_called_with_its_own_arguments(draft, function, formula):
    source = """
        namespace lib {
        enum class Level { PLAIN, WIDE };
        template <Level L> struct Code;
        template <> struct Code<Level::WIDE> { int n; int Size() const { return n * 8; } };
        template <Level L> long Cost(long n);
        template <> long Cost<Level::PLAIN>(long n) { return n * 3; }
        }
    """
    assert list(draft("m.h", function, source)["quantities"].values()) == [formula]
