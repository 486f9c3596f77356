from fractions import Fraction

import pytest

from checker.design.findings import Check, Curve, Finding, GraphNode, Kind, Outline, Plot, Report, Severity, Side
from checker.prover.verdict import Verdict
from checker.terms.location import Location

DESIGN = "rules/a.yaml"
CODE, FORMULA = Location("models/a.py", 41), Location(DESIGN, 8)


@pytest.fixture
def report():
    """A warning, then an error with every part that a finding can have."""
    mismatch = Finding(
        Kind.MISMATCH,
        Severity.ERROR,
        "D",
        "the code and the rule give `D` different values",
        (
            Side(
                "code",
                CODE,
                "⌊L2/(B·K)⌋",
                '<math><mrow class="differs"><mi>B</mi></mrow></math>',
                "4 B",
                "  d = l2 // (b * k)",
            ),
            Side("rule", FORMULA, "⌊L2/K⌋", "<math><mi>K</mi></math>", "8 B", "  D: floor(L2 / K)"),
        ),
        cause="extra factor 1/B",
        witness={"B": 2, "K": 1, "hit": Fraction(1, 3), "share": Fraction(1, 10), "fast": True, "layout": "nd"},
        units={"K": "KiB"},
        affects=("r_in",),
        plot=Plot("B", "D (B)", (1, 2, 3), (Curve("code", (8, 4, None)), Curve("rule", (8, 8, 8))), 2),
        design=DESIGN,
    )
    jump = Finding(
        Kind.JUMP,
        Severity.WARNING,
        "r_in",
        "`r_in` doubles",
        (Side("branch", Location("models/a.py", 7), source="if big:"),),
        witness={"B": 8, "K": 1},
        witness_next={"B": 9, "K": 1},
        plot=Plot("B", "r_in", (7, 8, 9, 10), (Curve("code", (1, 1, 2, 2)),), 8, 9),
        design=DESIGN,
    )
    checks = [
        Check("D", CODE, DESIGN, Verdict.REFUTED, design=DESIGN),
        Check("D", Location("specs/a.md", 3), DESIGN, Verdict.PROVED, design=DESIGN),
        Check("wave", CODE, DESIGN, Verdict.TESTED, points=1000, design=DESIGN),
    ]
    nodes = [GraphNode(name, "input", FORMULA) for name in "BK"]
    nodes += [
        GraphNode(name, "quantity", FORMULA, needs)
        for name, needs in [("D", ("K",)), ("r_in", ("D", "B")), ("wave", ("B",)), ("spare", ("K",))]
    ]
    return Report([jump, mismatch], checks, [Outline(DESIGN, tuple(nodes), ("models/a.py", "specs/a.md"))])


@pytest.fixture
def report_of():
    """A report that holds this text wherever a user's text can stand."""

    def build(text):
        at = Location(f"{text}.py", 1)
        finding = Finding(
            Kind.MISMATCH,
            Severity.ERROR,
            text,
            f"{text} and `{text}`",
            (Side("code", at, text, "", text, text), Side("rule", at._replace(line=2), source=text)),
            cause=text,
            hint=text,
            witness={text: text},
            units={text: text},
            affects=(text,),
            reported_in=(at,),
            plot=Plot(text, text, (1, 2), (Curve(text, (1, 2)),), 1),
            design=text,
        )
        nodes = (GraphNode(text, "quantity", at, (), text, text), GraphNode(text, "rule", at, (text,)))
        check = Check(text, at, text, Verdict.REFUTED, text, design=text)
        return Report([finding], [check], [Outline(text, nodes, (at.path, text))])

    return build
