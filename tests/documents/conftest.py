"""One small design that the scenarios write documents against."""

import pytest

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


def outcome_of(report, path):
    """What was said of a document: `proved D`, `mismatch D@3`. A refuted row goes with its finding, so is left out."""
    rows = [(c["line"], f"{c['verdict']} {c['subject']}".strip()) for c in report["checks"] if c["path"] == path]
    said = [text for _, text in sorted(rows, key=lambda row: row[0]) if not text.startswith("refuted")]
    for finding in report["findings"]:
        name = f"{finding['kind']} {finding['subject']}".strip()
        note = "note " if finding["severity"] == "note" else ""
        said.append(f"{note}{name}@{finding['locations'][0]['line']}")
    return ", ".join(said) or "nothing"


@pytest.fixture
def check(project):
    """Checks a document against the design, and returns the report."""
    return lambda text, docs="": project.check({"rules/gemm.yaml": RULES + docs, "specs/doc.md": text})


@pytest.fixture
def outcome(check):
    return lambda text, docs="": outcome_of(check(text, docs), "specs/doc.md")


@pytest.fixture
def outcome_without_rules(project):
    return lambda text: outcome_of(project.check({"notes.md": text}), "notes.md")
