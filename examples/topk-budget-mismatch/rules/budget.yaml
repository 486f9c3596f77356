inputs:
  index_bytes: {values: [4, 8], unit: B}

constants:
  ub_size: 248 KiB
  simt_share: 32 KiB

quantities:
  reserve:
    formula: 7168 if index_bytes == 8 else 4096
    unit: B
  ub_budget: {formula: ub_size - simt_share - reserve, unit: B}

code:
  - file: models/host.cpp
    call: HostBudget(index_bytes)
    gives: {reserve: scratch, ub_budget: result}
  - file: models/kernel.cpp
    call: KernelBudget(index_bytes)
    gives: {reserve: reserved, ub_budget: result}
