# TopK along the last axis: the host's route and tiling, and the kernel's view of the same buffer.
docs: [specs/topk.md]

inputs:
  axis_len: 1..2^24
  k: 1..2^24
  dt: {values: [2, 4, 8], unit: B}              # 8 is a 64-bit integer
  index_bytes: {values: [4, 8], unit: B}
  rows: 1..2^20
  row: 0..2^20
  runs: 1..4096                                 # sorted segments that enter a merge pass
  run_len: 1..2^24                              # the length of each

assume:
  - k <= axis_len
  - row < rows

constants:
  max_cores: 64
  small_axis: 8192
  threshold_k: 32
  insertion_axis: 64            # this and the next two are this model's own choice
  two_stage_k: 128
  merge_k: 1024
  ub_size: 248 KiB
  simt_share: 32 KiB
  reserve_int32: 4096 B
  reserve_int64: 7168 B
  block: 32 B
  ways: 4
  pair_bytes: 8 B
  list_step: 32

quantities:
  few_wide_keys: dt == 8 and k <= threshold_k
  many_rows_small_k: rows >= max_cores and k <= two_stage_k
  route:                        # no `otherwise`, so a gap or an overlap between the routes is a finding
    cases:
      - when: few_wide_keys
        then: "'threshold'"
      - when: not few_wide_keys and axis_len <= insertion_axis
        then: "'insertion'"
      - when: not few_wide_keys and insertion_axis < axis_len <= small_axis and many_rows_small_k
        then: "'two_stage'"
      - when: not few_wide_keys and insertion_axis < axis_len <= small_axis and not many_rows_small_k
        then: "'direct'"
      - when: not few_wide_keys and axis_len > small_axis and k <= merge_k
        then: "'merge'"
      - when: axis_len > small_axis and k > merge_k
        then: "'radix'"

  reserve:
    formula: reserve_int64 if index_bytes == 8 else reserve_int32
    unit: B
  ub_budget: {formula: ub_size - simt_share - reserve, unit: B}

  slice_len: min(axis_len, small_axis)
  value_row:
    formula: align_up(slice_len * dt, block)
    unit: B
  index_row:
    formula: align_up(min(k, slice_len) * index_bytes, block)
    unit: B
  row_pitch:
    formula: max(value_row, index_row)
    unit: B
  row_gap: {formula: row_pitch - index_row, unit: B}
  row_offset: {formula: row * axis_len * dt, unit: B}

  cores_used: min(rows, max_cores)
  batch_rows: min(floor(ub_budget / row_pitch), max(1, floor(rows / max_cores)))
  batches: ceil(rows / batch_rows)
  last_rows: rows - (batches - 1) * batch_rows

  list_len: align_down(floor(ub_budget / (ways * pair_bytes)), list_step)
  segments: ceil(axis_len / list_len)
  runs_out: ceil(runs / ways)
  run_len_out: min(k, ways * run_len)

rules:
  wide-keys-take-threshold:
    when: dt == 8 and k <= 32
    holds: route == "threshold"
  small-axis-is-sorted-whole:
    says: Since the limit rose from 512 to 8192, no row up to that length is cut into segments.
    when: axis_len <= 8192
    holds: route != "merge" and route != "radix"

  no-idle-core:
    says: Every core that is started has a row, and a batch, to work on.
    holds: 1 <= cores_used <= rows and cores_used <= 64 and cores_used <= batches
  rows-are-aligned:
    holds: row_pitch % block == 0 and row_gap % block == 0
  gap-is-not-negative:
    says: The gap is kept in an unsigned field.
    holds: row_gap >= 0
  batch-fits-ub:
    holds: batch_rows * row_pitch <= ub_budget
  last-batch-is-short:
    holds: 1 <= last_rows <= batch_rows
  batches-sum-to-total:
    holds: (batches - 1) * batch_rows + last_rows == rows

  lists-fill-ub:
    says: The four lists are as long as the budget allows, in multiples of 32 elements.
    holds: list_len % 32 == 0 and 4 * list_len * pair_bytes <= ub_budget < 4 * (list_len + 32) * pair_bytes
  merging-ends:
    when: runs > 1
    holds: runs_out < runs
  merging-keeps-at-most-k:
    holds: run_len_out <= k

code:
  - file: models/topk/host.cpp
    call: topk::MakeTiling(rows, axis_len, k, dt, index_bytes)
    gives:
      route: result.route
      ub_budget: budget
      value_row: valueRow
      index_row: indexRow
      row_pitch: result.rowPitch
      row_gap: result.rowGap
      cores_used: result.coresUsed
      batch_rows: result.batchRows
      batches: result.batches
      last_rows: result.lastRows
      list_len: listLen
      segments: result.segments
  - file: models/topk/kernel.cpp
    call: topk::kernel::MergeListLength(index_bytes)
    gives:
      ub_budget: usable
      list_len: result
  - file: models/topk/kernel.cpp
    call: topk::kernel::RowOffset(row, axis_len, dt)
    gives:
      row_offset: result
  - file: models/topk/kernel.cpp
    call: topk::kernel::MergePass(runs, run_len, k)
    gives:
      runs_out: result.count
      run_len_out: result.length
