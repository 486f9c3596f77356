from fractions import Fraction

import pytest

from checker.design.declarations import Role, RuleKind
from checker.design.model import Model
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.evaluate import value_at


def value(design, name, **point):
    return value_at(Model(design).value(name), point)


@pytest.mark.parametrize(
    ("written", "domain"),
    [
        ("1..4096", Domain(1, 4096)),
        ("1..", Domain(1, None)),
        ("-2^30 .. 2^30 - 1", Domain(-(2**30), 2**30 - 1)),
        ("1..65,536", Domain(1, 65536)),
        ("1..1e6", Domain(1, 10**6)),
        ("1..cores", Domain(1, 32)),
        ("1 KiB..1 MiB", Domain(1024, 2**20)),
        ("{range: 1 MiB..1 GiB, unit: MiB}", Domain(1, 1024)),
        ("{range: 3..20, step: 8}", Domain(3, 19, 8)),
        ("{range: 0..1, step: 0.25}", Domain(0, 1, Fraction(1, 4))),
        ("{range: 0.1..1, type: real}", Domain(Fraction(1, 10), 1, None)),
        ("bool", BOOLEANS),
        ("[false, true]", BOOLEANS),
        ("{values: [0.5, 1, 2^10], unit: B}", Domain(values=(Fraction(1, 2), 1, 1024))),
        ("[on, off, no, null, cores, ms]", Domain(values=("on", "off", "no", "null", "cores", "ms"))),
        ("[2d, 1x1, '8', 4k]", Domain(values=("2d", "1x1", "8", "4k"))),
    ],
)
def test_domains(load, written, domain):
    assert load(f"constants: {{cores: 32}}\ninputs:\n  x: {written}").names["x"].domain == domain


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("128 MiB", 2**27),
        ("5.2e12", 52 * 10**11),
        ("{value: 2.4 TB/s, unit: GB/s}", 2400),
        ("{value: 5, unit: us}", 5),
        ("5 us", Fraction(5, 10**6)),
        ("2 B", 2),
        ("2^20 B", 2**20),
        ("(2 + 2) B", 4),
        ("1/8 B", Fraction(1, 8)),
        ("1/4 ms", Fraction(1, 4000)),
        ("4 B/s", 4),
        ("2 * later", 6),
        ("010", 10),
        ("true", True),
        ("\"'fast'\"", "fast"),
    ],
)
def test_a_constant_is_a_bare_number_in_its_unit(load, written, number):
    design = load(f"inputs: {{B: 1..8, s: 1..8}}\nconstants:\n  c: {written}\n  later: 3")
    assert value(design, "c") == number


def test_formulas_relate_physical_values(load):
    design = load("""
        inputs:
          size: {range: 1..64, unit: MiB}
          n: 1..64
        constants: {bw: 1 GiB/s}
        quantities:
          t: {formula: size / bw, unit: ms}
          plain: size / bw
          counted: {formula: 2 * n, unit: KiB}
          padded: {formula: size + 1024, unit: KiB}
          wait:
            unit: us
            cases:
              - {when: n == 1, then: 5}
              - otherwise: t
    """)
    assert not design.findings
    values = [value(design, name, size=1, n=2) for name in ("t", "plain", "counted", "padded", "wait")]
    assert values == [Fraction(1000, 1024), Fraction(1, 1024), 4, 1025, Fraction(10**6, 1024)]
    assert value(design, "wait", size=1, n=1) == 5


def test_the_notations_of_documents_work(load):
    design = load(r"""
        inputs: {M: {range: 1..9, aka: [row count]}, N: 1..9}
        quantities:
          a: $\left\lceil \frac{M}{2} \right\rceil$
          b: 2MN − row count²
          c: align_up(1,500, 8)
    """)
    assert [value(design, name, M=3, N=5) for name in "abc"] == [2, 21, 1504]


def test_and_and_or_of_numbers_are_pythons(load):
    design = load("inputs: {n: 0..8}\nquantities: {a: n or 4, b: n and 7, c: n > 1 and n < 4}")
    assert [value(design, name, n=n) for name in "abc" for n in (0, 2)] == [4, 2, 0, 7, False, True]


def test_functions_keep_their_names_apart(load):
    design = load("""
        inputs: {x: {range: 1..9, unit: KiB}}
        functions:
          outer(x): inner(1) * x
          inner(y): y + x
          total(n): sum(n * i, i, 1, 2)
          对齐(n): align_up(n, 8)
        quantities:
          a: outer(2)
          b: sum(total(i), i, 1, 3)
          c: 对齐(3)
    """)
    assert [value(design, name, x=1) for name in "abc"] == [2050, 18, 8]


def test_cases_with_no_otherwise_have_no_value_in_a_gap(load):
    design = load("inputs: {n: 1..9}\nquantities: {y: {cases: [{when: n < 3, then: 1}, {when: n > 3, then: 2}]}}")
    assert [value(design, "y", n=n) for n in (2, 3, 4)] == [1, None, 2]


def test_a_unit_fault_is_one_finding_and_spoils_its_name(load):
    design = load("""
        inputs: {size: {range: 1..9, unit: B}}
        constants: {delay: 5 us}
        quantities:
          t: size + delay
          twice: {formula: 2 * t, unit: us}
          wrong: {formula: size, unit: us}
        rules:
          inherits: {holds: t < 1 ms}
          own: {holds: size < delay}
          tolerance: {of: delay, smooth_in: size, within: 1 B}
    """)
    found = [(finding.subject, finding.locations[0].line, finding.affects) for finding in design.findings]
    assert found == [("t", 4, ("twice",)), ("wrong", 6, ()), ("own", 9, ()), ("tolerance", 10, ())]
    assert design.ill_typed == {"t", "wrong"}
    assert design.ill_typed_rules == {"inherits", "own", "tolerance"}


def test_what_only_code_defines_may_have_any_dimension(load):
    text = """
        constants: {bw: 1 GB/s}
        quantities:
          t: {formula: moved / bw, unit: us}
        code: [{file: m.py, gives: {moved: result}}]
    """
    design = load(text, {"m.py": ""})
    assert not design.findings
    assert (design.names["moved"].role, design.names["moved"].formula) == (Role.QUANTITY, None)


def test_rules(load):
    design = load("""
        inputs: {M: {range: 1..9, aka: rows}, N: 1..9}
        rules:
          a: {of: M * N, smooth_in: [rows, N], within: 25%, when: N > 1, severity: warning}
          b: {of: M * 1 B, independent_of: N, within: 1 KiB}
    """)
    a, b = design.rules
    assert (a.kind, a.along, a.severity, a.when.text) == (RuleKind.SMOOTH_IN, ("M", "N"), "warning", "N > 1")
    assert [(rule.within.amount, rule.within.relative) for rule in (a, b)] == [(Fraction(1, 4), True), (1024, False)]


def test_given_formulas_are_over_bare_numbers(load):
    text = """
        inputs: {t: {range: 1..9, unit: ms}}
        code: [{file: ./m.py, gives: {y: result}, given: {self.t: t + 1}}]
    """
    design = load(text, {"m.py": ""})
    (entry,) = design.code
    assert (entry.file, value_at(entry.given[0][1], {"t": 3})) == ("m.py", 4)


def test_includes_share_names_but_not_checks_or_default_documents(load_all):
    designs = load_all(
        {
            "lib/base.yaml": "inputs: {n: 1..9}\nfunctions: {f(x): 2 * x}\nassume: n > 2\nrules: {r: {holds: n > 0}}",
            "rules/left.yaml": "include: [lib/base.yaml]",
            "rules/right.yaml": "include: [./lib/base.yaml]",
            "rules/top.yaml": "include: [rules/left.yaml, rules/right.yaml]\nquantities: {y: f(n)}",
            "specs/deep/a.md": "",
        }
    )
    top = designs["rules/top.yaml"]
    assert (value(top, "y", n=3), len(top.assumptions), top.rules) == (6, 1, ())
    assert len(designs["lib/base.yaml"].rules) == 1
    assert [path for path, design in designs.items() if design.documents] == ["rules/top.yaml"]


def test_a_section_picks_the_files_that_have_it(load):
    files = {"specs/a.md": "# Output writes\n", "specs/b.md": "# Other\n"}
    design = load('docs: ["specs/*.md#output-writes", specs/b.md, specs/b.md]', files)
    assert [(it.path, it.section) for it in design.documents] == [("specs/a.md", "output-writes"), ("specs/b.md", None)]


def test_anchors_and_merges(load):
    design = load("inputs:\n  M: &size {range: 1..9, unit: B}\n  N: *size\n  K: {<<: *size, range: 2..3}")
    assert [(it.domain.high, it.unit.spelling) for it in design.names.values()] == [(9, "B"), (9, "B"), (3, "B")]


@pytest.mark.parametrize("text", ["# nothing yet\n", "---\ninputs:\nrules: {}\ncode: []\n...\n"])
def test_empty_sections_are_fine(load, text):
    assert not load(text).names


def test_a_long_chain_declared_backwards(load):
    rows = [f"  q{count}: q{count - 1} + 1" for count in range(2000, 0, -1)]
    design = load("\n".join(["constants: {q0: 1 B}", "quantities:", *rows]))
    assert design.names["q2000"].dimension.bytes == 1
