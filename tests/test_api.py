import subprocess
import sys
from fractions import Fraction

import networkx
import pytest
import sympy

import checker

RULES = """
inputs: {N: 1..4096, y: 1..100, layout: [nd, nz]}
constants: {bw: 2 GB/s}
quantities:
  tiles: ceil(N / 16)
  t: {formula: tiles * (64 B) / bw, unit: us}
  stepped: floor(max(8, 8 * y - 32) / 10)
  wrapped: 2 * (N % 4) % 16
  pitch: 2 * N if layout == "nz" else N
rules:
  covers: {holds: 16 * tiles >= N, when: y > 1}
  grows: {of: t, increasing_in: N}
code:
  - {file: models/a.py, call: f(N), gives: {tiles: result}}
"""
N, y = sympy.symbols("N y")


@pytest.fixture
def sound(project):
    return project.write({"rules/a.yaml": RULES, "models/a.py": "def f(n):\n    return (n + 15) // 16\n"})


@pytest.fixture
def faulty(sound):
    return sound.write({"models/a.py": "def f(n):\n    return n // 16 + 1\n"})


def test_check_gives_the_findings(faulty):
    report = checker.load().check()
    (finding,) = report.findings
    assert (finding.kind, finding.severity, finding.subject, finding.witness) == (
        "mismatch",
        "error",
        "tiles",
        {"N": 16},
    )
    assert finding.locations[0] == ("models/a.py", 2)
    assert not report.passes()


def test_a_project_stays_where_it_was_loaded(sound, monkeypatch):
    loaded = checker.load()
    monkeypatch.chdir(sound.root.parent)
    assert loaded.check().summary["proved"] > 0


def test_an_invalid_project_raises(project):
    project.write({"rules/a.yaml": "quantitees: {}"})
    with pytest.raises(checker.SpecproofError, match=r"rules/a\.yaml:1"):
        checker.load(project.root)


def test_derive_gives_ordinary_sympy(sound):
    loaded = checker.load()
    assert loaded.derive("tiles") == sympy.ceiling(N / 16)
    assert loaded.derive("t").subs(N, 17) == Fraction(64, 1000)
    assert loaded.derive("pitch", values={"layout": "nz"}) == 2 * N


def test_derive_from_code(faulty):
    assert checker.load().derive("tiles", source="models/a.py").subs(N, 16) == 2


@pytest.mark.parametrize(("name", "point", "value"), [("stepped", {y: 22}, 14), ("wrapped", {N: 3}, 6)])
def test_terms_that_sympy_would_simplify_wrongly(sound, name, point, value):
    assert checker.load().derive(name).subs(point) == value


def test_the_graph_has_verdicts_and_constraints(sound):
    graph = checker.load().graph()
    assert networkx.descendants(graph, "tiles") == {"t", "rule:covers", "rule:grows"}
    assert graph.nodes["tiles"]["verdict"] == "proved"
    assert graph.nodes["tiles"]["constraint"] == sympy.Eq(sympy.Symbol("tiles"), sympy.ceiling(N / 16))
    covers = graph.nodes["rule:covers"]["constraint"]
    assert [bool(covers.subs({sympy.Symbol("tiles"): 1, N: 17, y: it})) for it in (1, 2)] == [True, False]


def test_several_designs_need_a_choice_of_graph(sound):
    loaded = checker.load(sound.write({"rules/b.yaml": "inputs: {n: 1..9}"}).root)
    with pytest.raises(checker.SpecproofError, match=r"rules/a\.yaml, rules/b\.yaml"):
        loaded.graph()
    assert list(loaded.graph("rules/b.yaml")) == ["n"]


def test_verify_passes_a_sound_project_and_explains_a_faulty_one(sound):
    checker.verify()
    sound.write({"models/a.py": "def f(n):\n    return n // 16 + 1\n"})
    with pytest.raises(AssertionError, match=r"(?s)mismatch.*models/a\.py:2"):
        checker.verify()


def test_verify_does_not_pass_in_the_wrong_folder(project):
    with pytest.raises(checker.SpecproofError, match="nothing to check"):
        checker.verify()


def test_a_cached_check_loads_no_heavy_library(sound):
    heavy = "{'sympy', 'networkx', 'z3', 'pydantic'}"
    program = f"import checker, sys; checker.verify(); print(sorted({heavy} & set(sys.modules)))"
    _, cached = (subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2))
    assert cached == "[]\n"
