include: [rules/chip.yaml]
docs:
  - path: specs/traffic.md
    names: {rows: M}
    ignore: [obsolete]
inputs:
  M: {range: 16..65536, step: 16, aka: [行数]}
  K: 16..131072
  dt: {values: [1, 2, 4], unit: B}
  fused: bool
  layout: [nd, nz]
  hit: {range: 0..1, type: real}
assume:
  - K <= 64 * M
quantities:
  s_in: M * align8(K) * dt
  reads:
    cases:
      - when: s_in <= L2
        then: 1
      - otherwise: 2
  passes:
    cases:
      - when: K < 1024
        then: 1
      - when: K > 1024
        then: 1
  t_load: {formula: reads * s_in / bw, unit: us}
  missed: (1 - hit) * s_in
  blocks: ceil(M / block)
  padded: blocks * block
rules:
  covers:
    says: The blocks cover every row.
    holds: padded >= M
  fits:
    holds: s_in <= L2
    when: fused and layout == "nz"
    severity: warning
  more-rows-more-bytes: {of: s_in, increasing_in: M}
  blocks-ignore-depth: {of: blocks, independent_of: K}
code:
  - file: models/traffic.py
    call: plan(M)
    gives: {blocks: blocks, padded: result}
