"""The normal form, in which different spellings of one value become the same object.

A term is a sparse polynomial with exact coefficients. Its unknowns are atoms: inputs, floors, choices and the like.
For positive integers, `(n + b - 1) // b` and `ceil(n / b)` both become `⌊(n - 1)/b⌋ + 1`, which proves them equal.

Start at `lower.py`, which turns an expression into a term, and `term.py`, which defines terms. The other modules
each build one family of operations in normal form.
"""
