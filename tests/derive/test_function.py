"""`derive FILE::FUNCTION`, with no rule file."""

import shutil

import pytest
import sympy

import checker

PYTHON = """
BW = 1.6e12


def pad(n):
    return (n + 15) // 16 * 16


class Model:
    def cost(self, cfg, tokens):
        flops = 2 * cfg.hidden * tokens**2
        return {"flops": flops, "time": flops / 3e14 + pad(tokens) * cfg.hidden / BW}


def chunked(n, chunk):
    return -(-n // chunk) * 100 + chunk


def silent(n):
    pass
"""
CPP = """#include <cstdint>
namespace tiling {
constexpr uint32_t kBlock = 32;
uint32_t Bytes(uint32_t rows, uint32_t cols) { return rows * ((cols * 2 + kBlock - 1) / kBlock * kBlock) + 1024; }
}
"""


@pytest.fixture
def code(project, derive):
    shutil.rmtree(project.root / "rules")
    project.write({"m.py": PYTHON, "k.cpp": CPP, "notes.txt": ""})
    return derive


def test_a_functions_result(code):
    assert code.regimes("m.py::pad") == [("True", "16·⌈n/16⌉")]
    assert code.module("m.py::pad")["pad"](n=17) == 32
    assert checker.load(".").derive("m.py::pad") == 16 * sympy.ceiling(sympy.Symbol("n") / 16)


def test_attributes_are_inputs_and_one_of_several_values_can_be_chosen(code):
    text = code("m.py::Model.cost")
    assert text.startswith("time, as m.py::Model.cost computes it")
    assert "cfg.hidden" in text and "also gives flops; choose one with --value" in text
    assert code.regimes("m.py::cost", "--value", "flops", "--set", "cfg.hidden=4096") == [("True", "8192·tokens^2")]


def test_design_questions(code):
    found = code.json("m.py::Model.cost", "--value", "flops", "--growth", "tokens", "--sensitivity")
    assert found["growth"]["cases"][0]["term"] == "2·hidden·tokens^2"
    assert [(it["name"], it["value"]) for it in found["sensitivity"]["regimes"][0]["ranking"]] == [
        ("tokens", 2),
        ("hidden", 1),
    ]
    assert "chunk = 10·sqrt(n)" in code("m.py::chunked", "--minimize", "chunk")
    best = code.json("m.py::chunked", "--minimize", "chunk", "--set", "n=10000")["optimum"]["best"]
    assert (best["point"], best["value"], best["verdict"]) == ({"chunk": 1000}, 2000, "proved")
    assert "chunked along chunk" in code("m.py::chunked", "--plot", "chunk", "--set", "n=10000")


def test_cpp_is_derived_where_nothing_overflows_unless_the_set_point_does(code):
    text = code("k.cpp::tiling::Bytes", "--set", "rows=100", "--growth", "cols")
    assert "Bytes = 3200·⌈cols/16⌉ + 1024" in text and "Bytes ~ 200·cols" in text
    assert text.count("where no integer overflows, which uint32_t can at k.cpp:4") == 1
    assert code.json("k.cpp::Bytes", "--set", "rows=cols=2^16")["regimes"][0]["value"] == 1024


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("n.py::pad", "there is no file n.py"),
        ("m.py::pda", "there is no function `pda`"),
        ("m.py::", "write the function as FILE::FUNCTION"),
        ("notes.txt::f", "not Python, C or C++"),
        ("m.py::silent", "gives no number"),
        ("m.py::cost --value tim", "it gives flops, time"),
        ("m.py::pad --set n=-1", "n takes 0..2^48 (m.py:4)"),
        ("m.py::pad --from m.py", "--from does not go with FILE::FUNCTION"),
        ("pad", "`derive FILE::FUNCTION` needs none"),
    ],
)
def test_bad_input(code, call, reason):
    assert reason in code.refusal(*call.split())
