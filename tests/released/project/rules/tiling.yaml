docs: []
inputs:
  n: 1..2^20
  width: 1..2^16
  cores: 1..64
quantities:
  cells: n * width
  per_core: ceil(n / cores)
  tail:
  share: n // cores
  spare:
rules:
  tail-is-short:
    holds: tail < cores
code:
  - file: models/tiling.cpp
    call: Cells(n, width)
    gives: {cells: result}
  - file: models/tiling.cpp
    call: PerCore(n)
    given: {"GetCoreNum()": cores}
    search: [models/include]
    gives: {per_core: result}
  - file: models/tail.py
    call: tail(n, cores)
    gives: {tail: result}
  - file: models/tail.py
    call: share(n, cores)
    gives: {share: result}
  - file: models/tail.py
    call: spare(n)
    gives: {spare: result}
