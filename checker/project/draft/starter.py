"""The rule file that `init` writes when it is given no function."""

STARTER = """\
# One model: its inputs, its formulas and its rules. Replace this example with your own, then run `specproof check`.
# To start from code instead, run `specproof init FILE::FUNCTION`.

docs: []                                # Markdown whose formulas must agree, such as [specs/*.md]

inputs:                                 # every check covers all of these values
  rows: 1..65536
  width: 1..4096
  item_size: {values: [1, 2, 4], unit: B}

constants:
  page: 4 KiB
  bandwidth: 25 GB/s

quantities:
  data: rows * width * item_size
  pages: ceil(data / page)
  load_time: {formula: pages * page / bandwidth, unit: us}

rules:
  pages-hold-the-data:
    holds: pages * page >= data
  more-rows-are-never-faster:
    of: load_time
    increasing_in: rows

# code:                                 # Python or C++ that must compute the same; it is read, never run
#   - file: models/paging.py
#     call: page_count(rows, width, item_size)
#     gives:
#       pages: result
"""
