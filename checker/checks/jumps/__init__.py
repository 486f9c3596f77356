"""Report the jumps that `checker.discontinuities` finds: the `jump` warning, and what the continuity rules share with
it.
"""
