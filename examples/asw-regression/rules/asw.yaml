# Batched matmul, split over M and N.
include: [rules/chip.yaml]

docs:
  - specs/asw.md
  - specs/issues/*.md

inputs:
  B: 1..4096
  M: 16..65536
  N: 16..65536
  K: 16..131072
  dt: {values: [1, 2, 4], unit: B}

constants:
  tile: 176
  acc_bytes: 4 B                # sums are kept in FP32
  k_block: 32 B                 # how much of K a core takes in a cycle

quantities:
  m_cnt: ceil(M / tile)
  n_cnt: ceil(N / tile)
  s_in: {formula: (M + N) * K * dt, unit: B}
  s_out: {formula: M * N * dt, unit: B}
  scenario:
    cases:
      - when: s_in + s_out <= L2
        then: "'A'"
      - when: s_in <= L2 < s_in + s_out
        then: "'B'"
      - when: s_in > L2
        then: "'C'"
  D: floor(L2 / (K * dt))
  group: max(1, floor(D / (2 * tile)))
  r_in:
    cases:
      - when: scenario != "C"
        then: 1
      - otherwise: (ceil(n_cnt / group) * M + ceil(m_cnt / group) * N) / (M + N)
  gm_bytes: {formula: B * r_in * s_in, unit: B}
  l2_read_bytes:
    formula: B * (n_cnt * M + m_cnt * N) * K * dt - gm_bytes
    unit: B
  case_bytes: {formula: B * (s_in + s_out), unit: B}
  bw_fix:
    unit: B/s
    cases:
      - when: case_bytes <= L2
        then: bw_l2_write
      - otherwise: bw_gm
  waves: ceil(m_cnt * n_cnt / cores)
  tile_cycles: (tile / cube_side)^2 * ceil(K * dt / k_block)
  t_cube: {formula: B * waves * tile_cycles / freq, unit: us}
  t_gm: {formula: gm_bytes / bw_gm, unit: us}
  t_l2: {formula: l2_read_bytes / bw_l2_read, unit: us}
  t_load: {formula: t_gm + t_l2, unit: us}
  t_fix: {formula: B * s_out / bw_fix, unit: us}
  t_total:
    formula: max(t_cube, t_load, t_fix)
    unit: us
  bottleneck:
    cases:
      - when: t_cube >= t_load and t_cube >= t_fix
        then: "'cube'"
      - when: t_load > t_cube and t_load >= t_fix
        then: "'load'"
      - otherwise: "'fixpipe'"

rules:
  tile-fills-l0c:
    says: The tile is the largest multiple of 16 whose square of sums fits twice in L0C.
    holds: tile % cube_side == 0 and 2 * tile^2 * acc_bytes <= L0C < 2 * (tile + cube_side)^2 * acc_bytes

  # 1. Duplicate reads
  duplicate-reads-hit-l2:
    says: A resident block costs one GM read, and one L2 read for each further tile that uses it.
    when: s_in <= L2
    holds: l2_read_bytes == B * ((n_cnt - 1) * M + (m_cnt - 1) * N) * K * dt
  reads-cover-input:
    says: GM traffic is never below the size of the input.
    holds: gm_bytes >= B * s_in

  # 2. Budget per single batch
  traffic-per-batch:
    says: One batch is active at a time, so its input traffic does not depend on how many there are.
    of: gm_bytes / B
    independent_of: B
  input-outgrows-l2:
    says: Once a batch's input no longer fits, blocks are read from GM again.
    of: r_in
    jumps_at: s_in > L2

  # 3. Fixpipe
  output-goes-to-l2:
    says: While the whole case fits, output is timed on the write port of L2.
    when: case_bytes <= L2
    holds: t_fix == B * s_out / bw_l2_write
  inputs-claim-l2-first:
    says: Output never pushes out an input that fits.
    when: s_in <= L2
    holds: gm_bytes == B * s_in
  output-spills:
    says: Output goes straight to GM when the whole case does not fit.
    of: bw_fix
    jumps_at: case_bytes > L2

code:
  - file: models/asw.py
    call: Model(Chip()).evaluate(Case(batch=B, m=M, n=N, k=K, dtype_bytes=dt))
    gives:
      tile: self.tile
      m_cnt: m_cnt
      n_cnt: n_cnt
      s_in: case.input_bytes
      s_out: case.output_bytes
      scenario: result.scenario
      D: budget
      group: group
      r_in: result.r_in
      gm_bytes: result.gm_bytes
      l2_read_bytes: result.l2_read_bytes
      bw_fix: fixpipe_bandwidth
      t_cube: result.cube_us
      t_load: result.load_us
      t_fix: result.fixpipe_us
      t_total: result.total_us
      bottleneck: result.bottleneck
