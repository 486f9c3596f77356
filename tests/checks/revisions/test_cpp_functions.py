"""`diff` with no rule file, on C++. Each case is a function's body before and after, and what is said about it."""

import pytest

PRELUDE = """\
#include <algorithm>
#include <cstdint>
#include <vector>
#include "sdk/missing.h"

enum class Mode { Small, Large };
struct Shape { int32_t rows, cols; Mode mode; };
struct Plan { int32_t tiles; Shape padded; std::vector<int32_t> sizes; };
template <class T> T Up(T a, T b) { return (a + b - 1) / b; }

struct Tiler : sdk::Base {
    int32_t cores_;
    int64_t f(uint16_t n, const Shape& in, Plan* out, sdk::Context* context, const std::vector<uint16_t>& dims);
};

int64_t Tiler::f(uint16_t n, const Shape& in, Plan* out, sdk::Context* context, const std::vector<uint16_t>& dims)
{
"""


def body(text):
    return f"{PRELUDE}{text}\n}}\n"


@pytest.fixture
def review(diff):
    return lambda before, after: diff({"m.cpp": before}, {"m.cpp": after})


UNCHANGED = {
    "helper": ("return (n + 15) / 16;", "return Up<int>(n, 16);"),
    "members": ("return in.rows * cores_ + n;", "const auto& s = in;\nreturn n + this->cores_ * s.rows;"),
    "stores": (
        "out->tiles = n * 2;\nout->padded = in;\nreturn 0;",
        "out->padded = in;\nout->tiles = n + n;\nreturn 0;",
    ),
    "member of a missing base": ("used_ = n * 4;\nreturn total_ - used_;", "used_ = 4 * n;\nreturn total_ - n * 4;"),
    "chain of unread calls": (
        "auto shape = context->GetShape(0);\nreturn shape->GetDim(1) * 2 + n;",
        "int64_t cols = context->GetShape(0)->GetDim(1);\nreturn n + 2 * cols;",
    ),
    "filled variable": (
        "uint32_t size = 0;\nsdk::Query(sdk::UB, &size);\nreturn size / 2 + n;",
        "uint32_t bytes = 0;\nsdk::Query(sdk::UB, &bytes);\nreturn n + (bytes >> 1);",
    ),
    "setter": ("context->SetBlockDim(n * 2);\nreturn sdk::OK;", "context->SetBlockDim(n + n);\nreturn sdk::OK;"),
    "check macro": (
        'SDK_CHECK_IF(n == 0, SDK_LOGE("none"), return -1);\nreturn 100 / n;',
        'SDK_CHECK_IF(n == 0, SDK_LOGE("no rows"), return -1);\nconst int each = 100 / n;\nreturn each;',
    ),
    "loop over a vector": (
        "int64_t t = 0;\nfor (size_t i = 0; i < dims.size(); ++i) { t += dims[i] * 2; }\nreturn t;",
        "int64_t sum = 0;\nfor (size_t k = 0; k < dims.size(); k++) { sum = sum + 2 * dims[k]; }\nreturn sum;",
    ),
    "loop over an unread range": (
        "int64_t t = 0;\nfor (auto& it : context->Items()) { t += it.size; }\nreturn t + n * 2;",
        "int64_t t = 0;\nfor (auto& item : context->Items()) { t += item.size; }\nreturn t + n + n;",
    ),
    "minimum of an unread value": (
        "return std::min<int64_t>(sdk::Cores(), n * 2);",
        "auto c = sdk::Cores();\nreturn c < n + n ? c : n + n;",
    ),
    "undecided #if": ("#if SDK_V2\nn += 2;\n#endif\nreturn n * 2;", "#if SDK_V2\nn += 2;\n#endif\nreturn n + n;"),
    "appended": ("out->sizes.push_back(n * 2);\nreturn 0;", "out->sizes.push_back(n + n);\nreturn 0;"),
}
CHANGED = {
    "ceiling": ("return (n + 15) / 16;", "return n / 16 + 1;"),
    "member": ("return in.rows * cores_;", "return in.cols * cores_;"),
    "enumeration": ("return in.mode == Mode::Large ? n * 2 : n;", "return in.mode == Mode::Small ? n * 2 : n;"),
    "store through a pointer": ("out->padded.rows = n * 2;\nreturn 0;", "out->padded.rows = n * 3;\nreturn 0;"),
    "member of a missing base": ("used_ = n * 4;\nreturn 0;", "used_ = n * 8;\nreturn 0;"),
    "field of a missing type": ("context->dim = n * 4;\nreturn 0;", "context->dim = n * 8;\nreturn 0;"),
    "use of a call": ("return context->GetShape(0)->GetDim(1) * 2;", "return context->GetShape(0)->GetDim(1) * 3;"),
    "use of a filled variable": (
        "uint32_t size = 0;\nsdk::Query(sdk::UB, &size);\nreturn size / 2;",
        "uint32_t size = 0;\nsdk::Query(sdk::UB, &size);\nreturn size / 4;",
    ),
    "setter": ("context->SetBlockDim(n * 2);\nreturn sdk::OK;", "context->SetBlockDim(n * 3);\nreturn sdk::OK;"),
    "loop over a vector": (
        "int64_t t = 0;\nfor (auto it : dims) { t += it * 2; }\nreturn t;",
        "int64_t t = 0;\nfor (auto it : dims) { t += it * 3; }\nreturn t;",
    ),
    "appended": ("out->sizes.push_back(n * 2);\nreturn 0;", "out->sizes.push_back(n * 3);\nreturn 0;"),
    "element": ("out->sizes[n] = n * 2;\nreturn 0;", "out->sizes[n] = n * 3;\nreturn 0;"),
    "under an undecided #if": (
        "#if SDK_V2\nn += 2;\n#endif\nreturn n * 2;",
        "#if SDK_V2\nn += 3;\n#endif\nreturn n * 2;",
    ),
    "null pointer": (
        "if (out == nullptr) { return n * 2; }\nreturn n;",
        "if (out == nullptr) { return n * 3; }\nreturn n;",
    ),
}
UNDECIDED = {
    "other argument": ("return context->GetDim(0) * 2;", "return context->GetDim(1) * 2;"),
    "constant of a missing header": ("return n * 32;", "return n * sdk::BLOCK;"),
    "other type": ("sdk::Small x = n * 2;\nreturn x;", "sdk::Tiny x = n * 2;\nreturn x;"),
    "read after a call": (
        "int a = out->tiles;\nsdk::Fill(out);\nreturn a * 2;",
        "sdk::Fill(out);\nreturn out->tiles * 2;",
    ),
    "handler": (
        "try { return sdk::Size() * 2; } catch (...) { return 1; }",
        "try { return sdk::Size() * 2; } catch (...) { return 2; }",
    ),
}


@pytest.mark.parametrize("case", UNCHANGED)
def test_unchanged(review, case):
    report = review(*map(body, UNCHANGED[case]))
    assert (report.alarms, report.verdicts("Tiler::f")) == ([], {"proved"})


@pytest.mark.parametrize("case", CHANGED)
def test_changed(review, case):
    report = review(*map(body, CHANGED[case]))
    assert (report.alarms, report.verdicts("Tiler::f")) == ([("mismatch", "Tiler::f")], {"refuted"})
    assert report["findings"][0]["severity"] == "error"


@pytest.mark.parametrize("case", UNDECIDED)
def test_what_rests_on_an_unknown_is_neither_proved_nor_refuted(review, case):
    report = review(*map(body, UNDECIDED[case]))
    assert (report.alarms, report.verdicts("Tiler::f")) == ([("unchecked", "Tiler::f")], {"unknown"})


def test_a_change_that_needs_an_overflow_is_a_warning(review):
    before, after = (
        f"#include <cstdint>\nuint32_t Mid(uint32_t a, uint32_t b) {{ return {it}; }}"
        for it in ("(uint64_t(a) + b) / 2", "(a + b) / 2")
    )
    (finding,) = review(before, after)["findings"]
    assert (finding["severity"], finding["condition"]) == ("warning", "only where an integer overflows")
    assert sum(finding["witness"].values()) >= 2**32


def test_a_constant_in_a_header_reaches_the_functions_of_other_files(diff):
    users = '#include "chip.h"\nint Rows(short n) { return n / kTile; }\nint Area(short n) { return Rows(n) * 2; }\n'
    report = diff(
        {"chip.h": "constexpr int kTile = 16;\n", "src/a.cpp": users}, {"chip.h": "constexpr int kTile = 32;\n"}
    )
    (finding,) = report["findings"]
    assert (finding["subject"], finding["affects"], finding["locations"][0]["path"]) == ("Rows", ["Area"], "chip.h")


def test_templates_constructors_overloads_and_methods_of_a_missing_class(review):
    code = """
        template <class T, int N> T Pad(T n) { return n + N * FACTOR; }
        template <class T> struct Box { T side; T Area() const { return side * FACTOR; } };
        struct Pool { int bytes; Pool(int pages) : bytes(pages * FACTOR) {} };
        int Size(int n) { return n * FACTOR; }
        int Size(int n, int m) { return n * m; }
        void Missing::Plan(int n) { tiles_ = n * FACTOR + base_; }
        """
    report = review(code.replace("FACTOR", "2"), code.replace("FACTOR", "3"))
    subjects = ["Pad", "Box::Area", "Pool::Pool", "Size", "Missing::Plan"]
    assert sorted(report.alarms) == sorted(("mismatch", it) for it in subjects)


def test_new_parameters_and_members_have_their_defaults(review):
    before = "struct Job { int rows; };\nint Bytes(const Job& job) { return job.rows * 4; }"
    after = "struct Job { int rows; int width = 2; };\n"
    after += "int Bytes(const Job& job, int copies = 2) { return job.rows * (job.width * copies); }"
    report = review(before, after)
    assert (report.alarms, report.verdicts("Bytes")) == ([], {"proved"})
