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


tiles, t, layout = sympy.symbols("tiles t layout")


def test_prove_gives_a_verdict_and_a_witness(faulty):
    loaded = checker.load()
    assert loaded.prove(16 * tiles < N + 16).verdict == "proved"
    on_code = loaded.prove(16 * tiles < N + 16, source="models/a.py")
    assert (on_code.verdict, on_code.witness, bool(on_code)) == ("refuted", {"N": 16}, False)
    assert loaded.prove(16 * tiles < N + 16, when=sympy.Ne(sympy.Mod(N, 16), 0), source="models/a.py")


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (sympy.Eq(t, 0.032 * sympy.ceiling(N / 16)), "proved"),
        (sympy.Eq(tiles, sympy.Piecewise((N / 16, sympy.Eq(N % 16, 0)), (sympy.floor(N / 16) + 1, True))), "proved"),
        (sympy.Implies(sympy.Eq(layout, sympy.core.symbol.Str("nz")), sympy.Symbol("pitch") > N), "proved"),
        (2 ** sympy.ceiling(sympy.log(N, 2)) < 2 * N, "proved"),
        (sympy.Eq(sympy.Sum(sympy.Symbol("i"), (sympy.Symbol("i"), 1, y)), y * (y + 1) / 2), "proved"),
        (sympy.Symbol("N", integer=True) <= 4095, "refuted"),
        # It has no value at y = 1, so it does not hold there, unless another part settles it.
        (1 / (y - 1) > 0, "refuted"),
        ((1 / (y - 1) > 0) | (y <= 1), "proved"),
    ],
    ids=str,
)
def test_prove_takes_ordinary_sympy(sound, relation, verdict):
    assert checker.load().prove(relation).verdict == verdict


@pytest.mark.parametrize(
    ("relation", "when", "reason"),
    [
        ("N > 0", None, "must be a SymPy relation.*not str"),
        (tiles == N, None, "write sympy.Eq"),
        (N + 1, None, "no relation"),
        (sympy.gamma(N) > 0, None, "`gamma`"),
        (sympy.Function("f")(N) > 0, None, "`f`"),
        (sympy.Eq(N, sympy.I), None, "`I`"),
        (sympy.Symbol("tile") > 0, None, "unknown name `tile`; did you mean `tiles`"),
        (N > 0, N > 5000, "nothing to prove"),
    ],
    ids=str,
)
def test_prove_names_what_it_cannot_take(sound, relation, when, reason):
    with pytest.raises(checker.SpecproofError, match=reason):
        checker.load().prove(relation, when=when)


def test_prove_says_where_a_name_has_no_value_and_rounds_as_the_code_does(project):
    rules = (
        "inputs: {N: 1..500}\nquantities: {share: 1 / (N - 1)}\ncode: [{file: a.py, call: f(N), gives: {c: result}}]"
    )
    project.write({"rules/a.yaml": rules, "a.py": "import math\ndef f(n):\n    return math.ceil(n * 0.07)\n"})
    share = checker.load().prove(sympy.Symbol("share") > 0)
    assert (share.verdict, share.condition) == ("proved", "there is a value for `share`")
    assert checker.load().prove(sympy.Eq(sympy.Symbol("c"), sympy.ceiling(7 * N / 100))).witness == {"N": 100}


def test_the_constraints_of_the_graph_can_be_proved(sound):
    loaded = checker.load()
    constraints = {key: node["constraint"] for key, node in loaded.graph().nodes.items()}
    assert constraints["rule:grows"].free_symbols == {N, sympy.Symbol("N'")}
    assert {key for key, it in constraints.items() if not loaded.prove(it)} == set()


def test_booleans_assumptions_and_names_with_no_value_have_constraints(project):
    rules = """
inputs: {N: {range: 3..63, step: 4}, on: bool}
assume: [N > 7 or on]
quantities: {big: N > 9, q: N + 2 * on + big + (1 if N - 7 else 0), free: {}}
rules: {same: {of: free, independent_of: N}, flag: {of: q, increasing_in: on}}
"""
    nodes = checker.load(project.write({"rules/a.yaml": rules}).root).graph().nodes
    on, big = sympy.symbols("on big")
    assert [bool(nodes["N"]["constraint"].subs(N, it)) for it in (3, 4, 7, 67)] == [True, False, True, False]
    assert nodes["assumption:N > 7 or on"]["constraint"].subs({N: 3, on: False}) is sympy.false
    assert nodes["q"]["constraint"].rhs.subs({N: 11, on: True, big: True}) == 15
    assert {"free", "free'", "N'"} <= set(map(str, nodes["rule:same"]["constraint"].free_symbols))
    assert nodes["rule:flag"]["constraint"].subs({N: 11, on: False, sympy.Symbol("on'"): True}) is sympy.true
    assert nodes["on"]["constraint"].subs(on, True) is sympy.true
