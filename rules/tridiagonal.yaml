# The host side of a batched tridiagonal solver, by cyclic reduction.
docs: [specs/tridiagonal.md]

inputs:
  m: 3..2^30
  batches: 1..2^20
  cores: 1..64
  core: 0..63

assume:
  - core < cores

constants:
  m_max: 2^30
  int32_max: 2^31 - 1
  ub_limit: 2048                # the largest system that stays in the unified buffer
  mean_error: 2^-13
  max_error: 10 * 2^-13

functions:
  align8(x): align_up(x, 8)

quantities:
  levels: ceil(log2(m))
  m_pad: 2^levels
  batch_stride: {formula: align8(m_pad), aka: [batchStride]}
  inner_levels: min(levels, 11)
  outer_levels: levels - inner_levels
  workspace:
    unit: B
    cases:
      - when: m <= ub_limit
        then: 0
      - otherwise: align_up(4 * 4 * (align8(m_pad) + 8 + align8(m_pad / 2) + 8 + m_pad - ub_limit), 128)
  per_row: {formula: workspace / m_pad, unit: B}

  base: batches // cores
  extra: batches % cores
  load: base + 1 if core < extra else base
  first: core * base + min(core, extra)
  next_first: (core + 1) * base + min(core + 1, extra)

rules:
  padding-is-tight:
    says: The padded size is the first power of two that holds the system.
    holds: m <= m_pad < 2 * m
  stride-fits-int32:
    says: The stride holds a padded system, is a multiple of 8, and fits its 32-bit field.
    holds: m_pad <= batch_stride <= int32_max and batch_stride % 8 == 0
  ceiling-comes-from-stride:
    says: The next power of two above the largest system would not fit the stride.
    holds: m_max <= int32_max < 2 * m_max
  small-systems-stay-in-ub:
    when: m <= ub_limit
    holds: workspace == 0 and outer_levels == 0
  outer-levels-reach-ub:
    says: The outer levels halve a large system until it just fills the unified buffer.
    when: m > ub_limit
    holds: m_pad == ub_limit * 2^outer_levels and inner_levels == 11
  leaves-the-unified-buffer:
    says: A system that outgrows the unified buffer needs a workspace in GM.
    of: workspace
    jumps_at: m > ub_limit
  workspace-is-aligned:
    holds: workspace % 128 == 0
  workspace-grows:
    of: workspace
    increasing_in: m
  about-40-per-row:
    says: The published 40 bytes for each padded row is within 5% for large systems only.
    when: m > 8192
    holds: 38 * m_pad <= workspace <= 40 * m_pad

  # Together, these three say that each batch is placed exactly once.
  first-core-starts-at-zero:
    when: core == 0
    holds: first == 0
  shares-are-adjacent:
    holds: first + load == next_first
  last-core-ends-at-total:
    when: core == cores - 1
    holds: first + load == batches
  loads-differ-by-one:
    holds: base <= load <= base + 1
  remainder-goes-first:
    says: The first cores take one batch more than the rest.
    of: load
    jumps_at: core < extra

code:
  - file: models/tridiagonal.cpp
    gives:
      m_max: tridiagonal::kMaxSize
      ub_limit: tridiagonal::kUbLimit
      mean_error: tridiagonal::kMeanError
      max_error: tridiagonal::kMaxError
  - file: models/tridiagonal.cpp
    call: tridiagonal::MakePlan(m)
    gives:
      levels: levels
      m_pad: result.paddedSize
      batch_stride: result.batchStride
      inner_levels: result.innerLevels
      outer_levels: result.outerLevels
      workspace: result.workspaceBytes
  - file: models/tridiagonal.cpp
    call: tridiagonal::ShareOf(batches, cores, core)
    gives:
      first: result.first
      load: result.count
  - file: models/tridiagonal.cpp
    call: tridiagonal::FirstBatch(batches, cores, core + 1)
    gives:
      next_first: result
