inputs:
  axis_len: 1..2^24
  k: 1..2^24

assume:
  - k <= axis_len

constants:
  small_axis: 8192
  merge_k: 1024

quantities:
  route:
    cases:
      - when: axis_len <= 64
        then: "'insertion'"
      - when: 64 < axis_len <= 512
        then: "'direct'"
      - when: axis_len > small_axis and k <= merge_k
        then: "'merge'"
      - when: axis_len > small_axis and k > merge_k
        then: "'radix'"

code:
  - file: models/routes.cpp
    call: ChooseRoute(axis_len, k)
    gives:
      route: result
