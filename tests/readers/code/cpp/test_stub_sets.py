"""The stub sets that ship with specproof, and the examples of their page."""

import json
import re
import shutil
import subprocess
from importlib.resources import files

import pytest

from checker.terms.evaluate import value_at
from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs" / "stub-sets.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```\w+\n(?://|#) (\S+)\n(.*?)```", PAGE, re.DOTALL))
HEADERS = '#include "register/op_impl_registry.h"\n#include "log/log.h"\n'
SHAPE = "context->GetInputShape(0)->GetStorageShape()"


def test_the_examples_are_proved(project):
    report = project.check(EXAMPLES)
    assert report.alarms == []
    assert [report.verdicts(name) for name in ("per_core", "used", "blocks")] == [{"proved"}] * 3


def test_a_slip_in_a_helper_is_found_at_its_call(project):
    slipped = {name: text.replace("Base::CeilDiv(rows", "Base::FloorDiv(rows") for name, text in EXAMPLES.items()}
    finding = next(it for it in project.check(slipped)["findings"] if it["subject"] == "per_core")
    at = next(it for it in finding["locations"] if it["path"].endswith(".cpp"))
    assert "FloorDiv" in slipped[at["path"]].splitlines()[at["line"] - 1]


def tiling(body, before=""):
    source = f"{HEADERS}{before}\nint64_t f(gert::TilingContext* context, int64_t a, int64_t b) {{ {body} }}"
    return {"source": source, "call": "f(_, a, b)", "stubs": ["cann"]}


PLATFORM = "auto chip = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());"
UB = f"{PLATFORM} uint64_t size = 0; chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, size); return size;"
FIELDS = """BEGIN_TILING_DATA_DEF(Data) TILING_DATA_FIELD_DEF(uint8_t, n); TILING_DATA_FIELD_DEF_ARR(int, 2, v);
END_TILING_DATA_DEF; REGISTER_TILING_DATA_CLASS(Op, Data)"""


@pytest.mark.parametrize(
    ("body", "given", "expected"),
    [
        (f"const gert::Shape s = {SHAPE}; return s.GetShapeSize() + s[1] + s.GetDimNum();", {SHAPE: "[a, b]"}, 26),
        (f"auto s = {SHAPE}; return s.GetDim(1);", {f"{SHAPE}.GetDim(1)": "b"}, 3),
        (
            f"auto s = {SHAPE}; s.SetDim(1, 9); return s.GetDim(1) * 10 + {SHAPE}.GetDim(1);",
            {f"{SHAPE}.GetDim(1)": "b"},
            93,
        ),
        (f"auto& s = {SHAPE}; return s.GetDim(s.GetDimNum() - 1);", {"s.GetDimNum()": 2, "s.GetDim(1)": "b"}, 3),
        (f"auto& s = {SHAPE}; int i = 1; return s.GetDim(i);", {"s.GetDim(i)": "b"}, 3),
        (f"return Ops::Base::EnsureNotScalar({SHAPE}).GetDim(0);", {SHAPE: "[]"}, 1),
        (f"auto s = Ops::Base::EnsureNotScalar({SHAPE}); return s.GetDim(0);", {"s.GetDim(0)": "a"}, 7),
        (
            "uint32_t n; return ge::TypeUtils::GetDataTypeLength(context->GetInputDesc(0)->GetDataType(), n) ? n : 0;",
            {"n": "b"},
            3,
        ),
        (
            "context->SetBlockDim(a); auto* t = context->GetTilingData<Info>();"
            "if (memset_s(t, sizeof(Info), 0, sizeof(Info)) != EOK) return 0; return context->GetBlockDim();",
            {},
            7,
        ),
        ("auto* p = context->GetInputShape(0); OP_CHECK_NULL_WITH_CONTEXT(context, p); return a;", {}, 7),
        ("return context->GetOptionalInputShape(2) ? 1 : 0;", {"context->GetOptionalInputShape(2)": "a > 5"}, 1),
        ("return context->GetOptionalInputShape(2) ? 1 : 0;", {"context->GetOptionalInputShape(2)": "None"}, 0),
        (
            "return ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());",
            {"context->GetInputDesc(0)->GetDataType()": '"DT_BF16"'},
            2,
        ),
        ("auto type = context->GetInputDesc(0)->GetDataType(); return ge::GetSizeByDataType(type);", {"type": 9}, 8),
        (
            "auto* at = context->GetAttrs(); return *at->GetAttrPointer<int>(1);",
            {"*at->GetAttrPointer<int>(1)": "a"},
            7,
        ),
        ("const int64_t* p = context->GetAttrs()->GetInt(0); return p ? *p : 0;", {"*p": "a"}, 7),
        (
            "auto* v = context->GetAttrs()->GetListInt(0); return v->GetData()[1] * v->GetSize();",
            {"context->GetAttrs()->GetListInt(0)": "[a, b]"},
            6,
        ),
        (f"{PLATFORM} return chip.GetCoreNumAiv();", {"chip.GetCoreNumAiv()": "b"}, 3),
        (f"{PLATFORM} return Ops::Base::GetAivCoreNum(context);", {"chip.GetCoreNumAiv()": "b"}, 3),
        (
            "uint32_t n = 0; ge::TypeUtils::GetDataTypeLength(context->GetInputDesc(0)->GetDataType(), n); return n;",
            {"n": "b"},
            3,
        ),
        (UB, {"size": "a"}, 7),
        (UB, {"context->GetPlatformInfo()": "obj(ub=a)"}, 7),
        ("auto* i = reinterpret_cast<const Info*>(context->GetCompileInfo()); return i ? i->n : 0;", {"i->n": "a"}, 7),
        ("return context->GetCompileInfo<Info>()->n;", {"context->GetCompileInfo<Info>()": "obj(n=a)"}, 7),
        ("context->GetTilingData<Info>()->n = a; return context->GetTilingData<Info>()->n;", {}, 7),
        (
            "Data d; d.set_n(a + 256); d.SaveToBuffer(context->GetRawTilingData()->GetData(), 8); return d.get_n();",
            {},
            7,
        ),
        ("size_t* w = context->GetWorkspaceSizes(1); w[0] = a; return context->GetWorkspaceSizes(1)[0];", {}, 7),
        ('OP_CHECK_IF(a > b, OP_LOGE(context->GetNodeName(), "no"), return -1); return 0;', {}, -1),
        ("\n#ifdef DEBUG_TILING\nreturn 0;\n#endif\nreturn a;", {}, 7),
    ],
)
def test_cann(value, body, given, expected):
    assert value(**tiling(body, f"struct Info {{ int n; }};\n{FIELDS}"), given=given) == expected


@pytest.mark.parametrize(
    ("body", "key"),
    [
        (f"auto s = {SHAPE}; return s.GetDim(1);", "s.GetDim(1)"),
        (f"return {SHAPE}.GetShapeSize();", f"{SHAPE}.GetShapeSize()"),
        (f"{PLATFORM} return chip.GetCoreNumAiv();", "chip.GetCoreNumAiv()"),
        (UB, "size"),
        ("return context->GetOptionalInputShape(2) ? 1 : 0;", "context->GetOptionalInputShape(2)"),
        ("return Ops::Base::GetVRegSize(context);", "Ops::Base::GetVRegSize(context)"),
    ],
)
def test_what_varies_is_unknown_and_named_as_the_code_does(read, body, key):
    why = read(**tiling(body)).unread["x"]
    assert (why.given, why.at.line) == (key, 4)
    assert not read(**tiling(body), given={key: "a > 5" if "Optional" in key else "a"}).unread


def test_a_helper_that_gets_two_shapes_has_a_key_for_each(read, value):
    other = SHAPE.replace("(0)", "(1)")
    entry = tiling(
        f"long n = Rank({SHAPE}); return n * 10 + Rank({other});",
        "long Rank(const gert::Shape& s) { return s.GetDimNum(); }",
    )
    key = read(**entry, given={"s.GetDimNum()": "a"}).unread["x"].given
    assert value(**entry, given={"s.GetDimNum()": "a", key: "b"}) == 73


def test_a_constant_is_placed_where_it_is_named(read):
    entry = tiling("return 0;", "ge::graphStatus g() { return ge::GRAPH_FAILED; }") | {"call": "g()"}
    assert read(**entry).claims["x"].at.line == 3


def test_rounding_helpers(read):
    gives = {name: f"Ops::Base::{name}(a, b)" for name in ("CeilDiv", "FloorDiv", "CeilAlign", "FloorAlign")}
    reading = read(**tiling("return 0;"), gives=gives, inputs={"a": "-9..9", "b": "0..4"})
    at = {
        (a, b): [value_at(reading.values[it], {"a": a, "b": b}) for it in gives]
        for a, b in ((7, 4), (8, 4), (0, 4), (-7, 4), (7, 0))
    }
    assert at == {
        (7, 4): [2, 1, 8, 4],
        (8, 4): [2, 2, 8, 8],
        (0, 4): [0] * 4,
        (-7, 4): [-1, -1, -4, -4],
        (7, 0): [7, 7, 0, 0],
    }


def test_the_projects_own_definitions_win(value):
    own = """namespace Ops::Base {
    template <class T> auto CeilDiv(T x, T y) -> std::enable_if_t<std::is_signed_v<T>, T> { return 50; } }
    enum class NpuArch { DAV_3510 = 1 };"""
    assert value(**tiling("return Ops::Base::CeilDiv(a, b) + int(NpuArch::DAV_3510);", own)) == 51


def test_setup_may_build_the_context(read, value):
    entry = tiling(f"return {SHAPE}.GetDimNum();") | {"call": "f(&context, a, b)"}
    assert read(**entry, setup="gert::TilingContext context;").unread
    assert value(**entry, setup="gert::TilingContext context; context.inputs[0].shape.storage = {a, b};") == 2


def launch(body):
    source = f"#include <cuda_runtime.h>\n__global__ void K(float* p, int n) {{}}\nlong f(int a, int b) {{ {body} }}"
    return {"source": source, "file": "m.cu", "stubs": ["cuda"]}


PROPERTIES = (
    "cudaDeviceProp p{}; if (cudaGetDeviceProperties(&p, 0) != cudaSuccess) return 0; return p.warpSize * p.major;"
)
ATTRIBUTE = "int n = 0; cudaDeviceGetAttribute(&n, cudaDevAttrMultiProcessorCount, 0); return n;"


@pytest.mark.parametrize(
    ("body", "given", "expected"),
    [
        ("dim3 g((a + 1) / 2, b), t = 32; K<<<g, t, 0>>>(nullptr, a); return g.x * g.y * g.z * t.x + a;", {}, 391),
        (PROPERTIES, {"p.major": "b"}, 96),
        (PROPERTIES.replace("p{}", "p"), {"p.major": "b"}, 96),
        (ATTRIBUTE, {"n": "a"}, 7),
        ("struct S { char c; float4 v; }; return sizeof(S) + sizeof(half);", {}, 34),
        ("return min(a, 4u) + max(a, b);", {}, 11),
        ("return blockIdx.x * blockDim.x;", {"blockIdx.x": "a", "blockDim.x": "b"}, 21),
    ],
)
def test_cuda(value, body, given, expected):
    assert value(**launch(body), given=given) == expected


@pytest.mark.parametrize(
    ("body", "key"), [(PROPERTIES, "p.major"), (ATTRIBUTE, "n"), ("return blockDim.x;", "blockDim.x")]
)
def test_a_device_is_unknown(read, body, key):
    assert read(**launch(body)).unread["x"].given == key


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
@pytest.mark.parametrize("name", ["cann", "cuda"])
def test_a_set_is_valid_cpp(name):
    headers = sorted((files("checker.readers.code.cpp") / "stubs" / name).glob("*.h"))
    text = "".join(
        f"#include <{it}>\n" for it in ("cstdint", "cstddef", "cstring", "limits", "string", "vector", *headers)
    )
    command = ["g++", "-std=c++17", "-fsyntax-only", "-DOtherProperties=int", "-D__builtin_is_unset=!", "-xc++", "-"]
    assert subprocess.run(command, input=text, capture_output=True, text=True).stderr == ""


MANY = """#include "sdk/all.h"
uint32_t Plan(sdk::Context* context, uint32_t rows)
{
    SDK_CHECK_NULL(context);
    uint64_t ub = 0;
    context->Memory(sdk::UB, ub);
    RETURN_IF_BAD(rows, ub);
    const uint32_t cores = context->Cores("vector", 0);
#if USE_WIDE
    rows *= 2;
#endif
    return (rows + cores) * (ub > 0) + Helper(context);
}
"""


@pytest.mark.parametrize("stubs", [[], ["cann"]])
def test_one_pasted_hint_mends_the_entry(project, stubs):
    source = (
        MANY
        if not stubs
        else tiling(UB.replace("return size", f"return size + chip.GetCoreNumAic() + {SHAPE}[0]"))["source"]
    )
    call = "f(_, rows, 1)" if stubs else "Plan(_, rows)"
    entry = f"inputs: {{rows: 1..9}}\nquantities: {{x: }}\ncode:\n- file: m.cpp\n  call: {call}\n"
    entry += f"  stubs: {json.dumps(stubs)}\n  gives: {{x: result}}\n"
    (finding,) = project.check({"m.cpp": source, "rules/r.yaml": entry})["findings"]
    pasted = re.search(r"`(given: \{.*?\})`", finding["hint"])[1].replace("FORMULA", "1")
    assert project.check({"m.cpp": source, "rules/r.yaml": f"{entry}  {pasted}\n"})["findings"] == []
