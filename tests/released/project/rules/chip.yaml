constants:
  L2: 128 MiB
  bw: {value: 1.6 TB/s, aka: [bandwidth, 带宽]}
  block: 32
functions:
  align8(x): align_up(x, 8)
code:
  - file: models/chip.json
    gives: {block: 'result["block"]'}
