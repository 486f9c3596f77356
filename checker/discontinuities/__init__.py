"""Find where a value jumps because a branch flips, as opposed to growing or being rounded.

`branches` lists the tests in a value, `crossings` pairs each point with its neighbour along an input, and `search` asks
the prover for a pair across which a test flips and the value jumps. Along a real input the neighbour is a one-sided
limit (`limits`). The `jump` warning, the continuity rules and `derive` all use this package, which makes no findings.
"""
