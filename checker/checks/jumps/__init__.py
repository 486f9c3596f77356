"""Jumps: where a value changes because a branch flips, and not because it grows or is rounded."""
