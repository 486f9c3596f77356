inputs:
  axis_len: 1..8192
  k: 1..8192
  dt: {values: [2, 4, 8], unit: B}
  row: 0..2^20

assume:
  - k <= axis_len

quantities:
  row_offset: {formula: row * axis_len * dt, unit: B}
  row_gap:
    formula: max(0, align_up(axis_len * dt, 32) - align_up(k * 4, 32))
    unit: B

code:
  - file: models/copy.cpp
    call: RowOffset(row, axis_len, dt)
    gives:
      row_offset: result
  - file: models/copy.cpp
    call: RowGap(axis_len, k, dt)
    gives:
      row_gap: result
