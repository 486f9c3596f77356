"""A small sound project, and the edit that makes it faulty."""

RULES = """
docs: [specs/*.md]
inputs:
  n: 1..4096
  tile: 1..256
quantities:
  tiles: ceil(n / tile)
  padded: tiles * tile
rules:
  covers:
    holds: padded >= n
code:
  - file: models/tiling.py
    call: plan(n, tile)
    gives:
      tiles: tiles
      padded: result
"""
CODE = """
from rounding import ceil_div

def plan(n, tile):
    tiles = ceil_div(n, tile)
    return tiles * tile
"""
SOUND = {
    "rules/tiling.yaml": RULES,
    "models/tiling.py": CODE,
    "models/rounding.py": "def ceil_div(a, b):\n    return (a + b - 1) // b\n",
    "specs/tiling.md": "# Tiling\n\nThe work is split so that `tiles = ceil(n / tile)`.\n",
}
FAULTY = {**SOUND, "models/tiling.py": CODE.replace("ceil_div(n, tile)", "ceil_div(n, tile) + 1")}
