"""One small design that the scenarios write documents against."""

import pytest

from checker.checks.documents.run import check_documents, check_plain_arithmetic
from checker.design.context import RunContext
from checker.design.findings import Report
from checker.design.model import Model
from checker.readers.rule_file.load import load_design

RULES = """
inputs:
  B: {range: 1..256, aka: [batch count]}
  M: 16..16384
  N: 16..16384
  K: 16..16384
  dt: {values: [1, 2, 4], unit: B}
  hit: {range: 0..1, type: real}
  offload: bool
  layout: [nd, nz]
constants:
  L2: {value: 128 MiB, aka: [L2 capacity, L2 容量]}
  tile: 176
  cores: 32
  bw_gm: {value: 1.6 TB/s, aka: [GM bandwidth, GM 带宽]}
  alpha: {value: 5 us, unit: us}
functions:
  align8(x): align_up(x, 8)
quantities:
  m_cnt: ceil(M / tile)
  n_cnt: {formula: ceil(N / tile), aka: [列块数]}
  s_in: {formula: (M + N) * K * dt, unit: B, aka: [input size, 单 batch 输入量]}
  D: {formula: floor(L2 / (K * dt)), aka: [分组预算]}
  r_in: {formula: 1 if s_in <= L2 else 2, aka: [重读倍率]}
  level: 1 if M <= 64 else 2 if M <= 1024 else 3
  fits: s_in <= L2
  scenario: "'small' if s_in <= L2 else 'large'"
  gm_bytes: {formula: B * r_in * s_in, unit: B}
  t_gm: {formula: gm_bytes / bw_gm, unit: us}
  t_all: {formula: t_gm + alpha, unit: us}
  pad: 8 if layout == "nz" else 0
  spill: K if offload else 0
  miss: 1 - hit
  pitch: align8(N)
  double: 2 * B
rules:
  spills:
    of: r_in
    jumps_at: s_in <= L2
  first-level:
    of: level
    jumps_at: M <= 64
  second-level:
    of: level
    jumps_at: M <= 1024
"""


def outcome_of(report):
    """What was said, in short: `proved D`, `mismatch D@3`. A refuted row goes with its finding, so is left out."""
    said = [f"{row.verdict} {row.subject}".strip() for row in report.checks if row.verdict != "refuted"]
    for finding in report.findings:
        note = "note " if finding.severity == "note" else ""
        said.append(f"{note}{finding.kind} {finding.subject}".strip() + f"@{finding.locations[0].line}")
    return ", ".join(said) or "nothing"


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    root = tmp_path_factory.mktemp("design")
    (root / "gemm.yaml").write_text(RULES + "docs: [doc.md]", encoding="utf-8")
    (root / "doc.md").touch()
    return Model(load_design("gemm.yaml", RunContext(root)))


@pytest.fixture
def outcome(model, tmp_path):
    """Checks a document alone, which is many times quicker than the whole design."""

    def of(text, *, with_rules=True):
        (tmp_path / "doc.md").write_bytes(text.encode())
        if not with_rules:
            return outcome_of(check_plain_arithmetic(["doc.md"], RunContext(tmp_path)))
        report = Report()
        check_documents(model, RunContext(tmp_path), report)
        return outcome_of(report)

    return of


@pytest.fixture
def gemm(project):
    """Writes the design, with more keys, and one document."""
    return lambda text, more="": project.write({"rules/gemm.yaml": RULES + more, "specs/doc.md": text})
